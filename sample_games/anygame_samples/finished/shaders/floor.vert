uniform mat4 to_clip;
out vec2 uv;
out vec4 clip;

void main() {
    uv = corner(gl_VertexID);
    clip = to_clip * vec4(uv * 2.0 - 1.0, 0.0, 1.0);
    gl_Position = clip;
}
