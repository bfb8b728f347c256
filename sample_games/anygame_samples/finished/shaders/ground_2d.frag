// One material, laid over those below it with a lip that shades them, or foams where they are water.
uniform sampler2D field;  // the nearby share of: this layer or above, this layer, water below it
uniform sampler2D tile;
uniform vec4 span;        // the window's corner and size, in tiles
uniform float lip;        // how far it stands above its neighbours, 0 to 1
in vec2 window;
out vec4 result;

void main() {
    vec2 uv = window_uv(window);
    vec3 near = texture(field, uv).rgb;
    vec2 pixel = 1.0 / vec2(textureSize(field, 0));
    float sunward = texture(field, uv - vec2(0.7, 1.5) * pixel).r;
    vec3 color = texture(tile, span.xy + uv * span.zw, -0.6).rgb;

    float soft = 0.13 * abs(dFdx(uv.x)) / pixel.x;
    float cover = smoothstep(0.5 - soft, 0.5 + soft, near.r);
    float edge = 1.0 - smoothstep(0.66, 0.8, near.r);
    color *= 1.0 - lip * edge * vec3(0.34, 0.24, 0.20);
    color += lip * (1.0 - edge) * (1.0 - smoothstep(0.86, 0.98, near.r)) * vec3(0.07, 0.06, 0.01);

    float wet = smoothstep(0.3, 0.7, near.b / max(1.0 - near.r, 0.01));
    vec4 shadow = vec4(0.2, 0.12, 0.16, 1.0) * 0.3 * lip * smoothstep(0.15, 0.55, max(sunward, near.r * 0.8));
    vec4 foam = vec4(0.62, 0.92, 0.88, 1.0) * 0.55 * smoothstep(0.0, 0.07, near.r);
    foam = mix(foam, vec4(0.95, 0.99, 0.96, 1.0), 0.92 * smoothstep(0.15, 0.24, near.r));
    result = mix(mix(shadow, foam, wet), vec4(color, 1.0), cover) * smoothstep(0.0, 0.02, near.g);
}
