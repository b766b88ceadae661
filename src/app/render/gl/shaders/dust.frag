in vec2 corner;
flat in float heat;
flat in vec4 puff;

uniform sampler2D light;

out vec4 result;

void main() {
    float billow = noise(vec3(2.2 * corner, 0.0) + 97.0 * puff.w);
    float body = max(1.0 - dot(corner, corner), 0.0);
    // Thins out where a surface cuts through the puff.
    float room = (read_pixel(light, gl_FragCoord.xy).z - puff.x) / puff.y;
    float opacity = puff.z * body * body * (0.35 + billow) * clamp(0.5 + 0.5 * room, 0.0, 1.0);
    vec3 color = vec3(0.86, 0.81, 0.73) * (0.92 + 0.1 * corner.y + 0.06 * billow);
    color = mix(color, vec3(1.0, 0.35 + 0.5 * body * billow, 0.1), min(1.5 * heat, 1.0));
    result = vec4(color, 1.0) * min(opacity, 1.0);
}
