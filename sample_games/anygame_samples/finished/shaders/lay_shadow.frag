uniform sampler2D shadow;
uniform vec4 limit;  // the rectangle of the window that it must stay within
uniform float opacity;
in vec2 uv;
in vec4 clip;
out vec4 result;

void main() {
    vec2 inside = (clip.xy / clip.w - limit.xy) / (limit.zw - limit.xy);
    vec2 fade = smoothstep(0.0, 0.04, min(inside, 1.0 - inside));
    result = vec4(SHADOW, 1.0) * 0.4 * texture(shadow, uv).r * fade.x * fade.y * opacity;
}
