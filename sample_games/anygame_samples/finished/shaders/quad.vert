uniform vec4 rect;  // left, bottom, right, top
out vec2 uv;
out vec2 window;

void main() {
    uv = corner(gl_VertexID);
    window = mix(rect.xy, rect.zw, uv);
    gl_Position = vec4(window, 0.0, 1.0);
}
