// For each pixel: how much of the sky it sees, how much of the sun, and its depth.
uniform sampler2D surfaces;
uniform sampler2DArrayShadow shadows;

out vec4 result;

const int SKY_SAMPLES = 8;
const int SUN_SAMPLES = 12;
const float PENUMBRA = 3.0; // texels
const mat2 GOLDEN_TURN = mat2(-0.73737, 0.67549, -0.67549, -0.73737);

vec4 surface_at(vec2 pixel) {
    vec4 surface = read_pixel(surfaces, pixel);
    float ground_depth = depth_of_ground(ray_through(pixel));
    return ground_depth < surface.w ? vec4(0.0, 1.0, 0.0, ground_depth) : surface;
}

// Looks along a spiral for surfaces that rise above this one. The spiral turns from pixel to pixel
// in a 3 by 3 pattern, which the blur then averages away.
float see_sky(vec3 position, vec3 normal, float depth) {
    ivec2 cell = ivec2(gl_FragCoord.xy) % 3;
    float phase = (float(cell.x + 3 * cell.y) + 0.5) / 9.0;
    float reach = 0.2 * focus * length(up.xyz);
    float pixels = 0.1 * resolution.y * min(focus / depth, 2.0);
    vec2 direction = vec2(cos(25.1327 * phase), sin(25.1327 * phase));
    float hidden = 0.0;
    for (int i = 0; i < SKY_SAMPLES; i++) {
        float share = (float(i) + phase) / float(SKY_SAMPLES);
        vec2 pixel = floor(gl_FragCoord.xy + direction * (1.5 + pixels * share * share)) + 0.5;
        pixel = clamp(pixel, vec2(0.5), resolution - 0.5);
        vec3 offset = ray_through(pixel) * min(surface_at(pixel).w, 2.0 * depth) - position;
        float distance = length(offset) + 1e-4 * depth;
        hidden += max(dot(offset, normal) / distance - 0.08, 0.0) *
                  (1.0 - smoothstep(0.5 * reach, 1.6 * reach, distance));
        direction = GOLDEN_TURN * direction;
    }
    return max(1.0 - 2.7 * hidden / float(SKY_SAMPLES), 0.12);
}

vec3 shadow_coordinates(int map, vec3 position, vec3 normal) {
    vec3 lifted = position + shadow_texels[map] * ((PENUMBRA + 0.7) * normal + 0.5 * sun.xyz);
    return 0.5 + 0.5 * (shadow_maps[map] * vec4(lifted, 1.0)).xyz;
}

bool is_in_map(vec3 at) {
    return all(lessThan(abs(at.xy - 0.5), vec2(0.495)));
}

float see_sun(vec3 position, vec3 normal) {
    vec3 at = shadow_coordinates(0, position, normal);
    float map = 0.0;
    if (!is_in_map(at) && shadow_texels.y > 0.0) {
        at = shadow_coordinates(1, position, normal);
        map = 1.0;
    }
    if (!is_in_map(at)) {
        return 1.0;
    }
    vec2 spoke = vec2(PENUMBRA / float(textureSize(shadows, 0).x), 0.0);
    float lit = 0.0;
    for (int i = 0; i < SUN_SAMPLES; i++) {
        vec2 offset = spoke * sqrt((float(i) + 0.5) / float(SUN_SAMPLES));
        spoke = GOLDEN_TURN * spoke;
        lit += texture(shadows, vec4(at.xy + offset, map, min(at.z, 1.0)));
    }
    return lit / float(SUN_SAMPLES);
}

void main() {
    vec4 surface = surface_at(gl_FragCoord.xy);
    result = vec4(1.0, 1.0, surface.w, 0.0);
    if (surface.w < 50.0 * focus) {
        vec3 position = ray_through(gl_FragCoord.xy) * surface.w;
        result.xy = vec2(see_sky(position, surface.xyz, surface.w), see_sun(position, surface.xyz));
    }
}
