#version 330 core
// Put before every shader. Colours stay in sRGB, as a painter mixes them, and alpha is premultiplied.

const vec3 SHADOW = vec3(0.10, 0.13, 0.24);

vec3 hazed(vec3 color, float metres) {
    return mix(color, vec3(0.76, 0.87, 0.84), 0.62 * metres * metres / (metres * metres + 12000.0));
}

// From the window's -1..1 to a texture whose rows run downwards.
vec2 window_uv(vec2 window) {
    return window * vec2(0.5, -0.5) + 0.5;
}

// A corner of a unit square drawn as two triangles.
vec2 corner(int vertex) {
    return vec2((0x16 >> vertex) & 1, (0x34 >> vertex) & 1);
}
