uniform sampler2D source;
in vec2 uv;
out vec4 result;

void main() {
    vec2 texel = 2.0 / vec2(textureSize(source, 0));
    result = vec4(0.0);
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            result += texture(source, uv + vec2(x, y) * texel) / 9.0;
}
