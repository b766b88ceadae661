// The sky, and endless ground with a faint grid that gives the scale.
uniform sampler2D light;

out vec4 result;

float grid_lines(vec2 cells) {
    vec2 blur = fwidth(cells);
    vec2 line = 1.0 - min(abs(fract(cells + 0.5) - 0.5) / blur, 1.0);
    return max(line.x, line.y) * (1.0 - smoothstep(0.02, 0.25, max(blur.x, blur.y)));
}

void main() {
    vec3 ray = ray_through(gl_FragCoord.xy);
    float depth = min(depth_of_ground(ray), 1e4 * focus);
    vec2 cells = (ray.xz * depth - grid_origin) / grid_size;
    vec3 albedo = GROUND_COLOR * (1.0 - 0.13 * grid_lines(cells) - 0.1 * grid_lines(0.2 * cells));
    vec2 seen = read_light(light, gl_FragCoord.xy, depth);
    vec3 lit = albedo * (ambient_light(vec3(0, 1, 0)) * seen.x +
                         SUNLIGHT * sun.y * seen.y * (0.6 + 0.4 * seen.x));
    vec3 color = ray.y < 0.0 ? add_haze(lit, depth * length(ray)) : sky_color(normalize(ray));
    result = vec4(develop(color), 1.0);
}
