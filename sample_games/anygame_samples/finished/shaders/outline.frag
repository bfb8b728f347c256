// Warm ink, which takes on a glowing part's own colour.
in vec3 v_color;
in vec4 v_finish;
out vec4 result;

void main() {
    vec3 deep = v_color * v_color;
    result = vec4(mix(vec3(0.16, 0.08, 0.08) + 0.12 * deep, 0.72 * deep, v_finish.z * v_finish.z), 1.0);
}
