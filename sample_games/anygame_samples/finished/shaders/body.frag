// Soft toon shading: two steps of warm light over cool shade, a rim and a painted highlight.
in vec3 v_position;
in vec3 v_normal;
in vec3 v_color;
in vec4 v_finish;  // occlusion, gloss, glow, facets
out vec4 result;

const vec3 SUN = normalize(vec3(-0.55, 0.58, 0.62));
const vec3 GLINT = normalize(SUN + vec3(0.0, 0.0, 0.75));

void main() {
    vec3 facet = normalize(cross(dFdx(v_position), dFdy(v_position)));
    vec3 normal = normalize(mix(v_normal, facet, v_finish.w));
    float sun = dot(normal, SUN);
    float lit = 0.62 * smoothstep(0.06, 0.3, sun) + 0.38 * smoothstep(0.3, 0.85, sun);
    lit = mix(lit, smoothstep(0.1, 1.0, sun), v_finish.w);  // no two facets share a step
    lit *= 1.0 - 0.8 * v_finish.x;
    vec3 shade = v_color * mix(vec3(0.60, 0.56, 0.74), v_color, 0.22) + vec3(0.03, 0.02, 0.06);
    vec3 color = mix(shade, v_color * vec3(1.06, 1.03, 0.95) + 0.02, lit);
    color *= 1.0 - v_finish.x * vec3(0.18, 0.24, 0.2);

    float rim = smoothstep(0.42, 0.75, 1.0 - normal.z) * (1.0 - v_finish.x) * (1.0 - 0.7 * v_finish.w);
    color += rim * smoothstep(0.1, 0.6, sun) * vec3(0.20, 0.17, 0.08);
    color += rim * smoothstep(0.2, 0.9, normal.x) * vec3(0.07, 0.11, 0.15);
    float glint = smoothstep(0.93, 0.97, dot(normal, GLINT));
    color = mix(color, vec3(1.0, 0.99, 0.93), glint * v_finish.y);
    result = vec4(mix(color, v_color, v_finish.z), 1.0);
}
