// Smooths the sky light, but not across outlines.
uniform sampler2D light;

out vec4 result;

void main() {
    result = read_pixel(light, gl_FragCoord.xy);
    vec2 sum = vec2(0.0);
    for (int i = 0; i < 9; i++) {
        vec4 other = read_pixel(light, gl_FragCoord.xy + vec2(i % 3 - 1, i / 3 - 1));
        sum += abs(other.z - result.z) <= 0.025 * result.z ? vec2(other.x, 1.0) : vec2(0.0);
    }
    result.x = sum.x / sum.y;
}
