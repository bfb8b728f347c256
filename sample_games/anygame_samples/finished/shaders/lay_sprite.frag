uniform sampler2D sprite;
uniform vec2 used;     // the share of the texture that the sprite takes up
uniform float spread;  // a quarter of a pixel, in texels
uniform vec4 halo;
uniform vec4 tint;
uniform float opacity;
uniform float distance;
in vec2 uv;
out vec4 result;

void main() {
    vec2 texel = 1.0 / vec2(textureSize(sprite, 0));
    vec4 color = vec4(0.0);
    for (int tap = 0; tap < 4; tap++) {
        vec2 offset = (vec2(tap & 1, tap >> 1) * 2.0 - 1.0) * spread * texel;
        color += texture(sprite, min(uv * used + offset, used - 0.5 * texel)) / 4.0;
    }
    vec3 paint = mix(hazed(color.rgb / max(color.a, 1e-4), distance), tint.rgb, tint.a);
    float glow = halo.a * pow(1.0 - smoothstep(0.05, 0.5, length(uv - 0.5)), 1.5);
    result = mix(vec4(halo.rgb, 1.0) * glow, vec4(paint, 1.0), color.a) * opacity;
}
