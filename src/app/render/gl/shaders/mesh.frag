in vec3 position;
in vec3 normal;
in vec3 local_position;
in vec2 uv;
in vec4 color;

uniform sampler2D light;
uniform sampler2D image;
uniform vec4 base_color; // linear
uniform vec3 finish;     // roughness, metalness, and the strength of the grain
uniform bool is_textured;

out vec4 result;

// Sharp on a polished surface, and an even glow on a rough one.
vec3 reflected_light(vec3 direction, float roughness) {
    float above = smoothstep(-0.02 - roughness, 0.02 + roughness, direction.y);
    vec3 sharp = mix(1.6 * GROUND_COLOR, sky_color(direction), above);
    return mix(sharp, ambient_light(direction), roughness);
}

// The GGX distribution with Kelemen's visibility term, times pi.
float highlight(vec3 facing, vec3 toward_eye, float roughness) {
    vec3 halfway = normalize(toward_eye + sun.xyz);
    float spread = max(roughness * roughness * roughness * roughness, 2e-4);
    float alignment = max(dot(facing, halfway), 0.0);
    float lobe = alignment * alignment * (spread - 1.0) + 1.0;
    float grazing = dot(sun.xyz, halfway);
    return spread / (4.0 * lobe * lobe * max(grazing * grazing, 0.1));
}

void main() {
    // Models are often open or inside out, so each face is lit on the side that is seen.
    vec3 facing = normalize(normal);
    facing *= dot(facing, cross(dFdx(position), dFdy(position))) < 0.0 ? -1.0 : 1.0;
    vec3 toward_eye = -normalize(position);
    bool is_glass = base_color.a < 1.0;

    vec3 albedo = base_color.rgb * color.rgb;
    if (is_textured) {
        albedo *= texture(image, uv).rgb;
    }
    if (finish.z > 0.0) {
        vec3 point = local_position / grid_size;
        albedo *= 1.0 + finish.z * (0.6 * noise(9.0 * point) + noise(47.0 * point) - 0.8);
    }

    vec2 seen = vec2(1.0);
    if (!is_glass) {
        seen = read_light(light, gl_FragCoord.xy, dot(position, forward.xyz));
    }
    vec3 sunlight = SUNLIGHT * max(dot(facing, sun.xyz), 0.0) * seen.y;
    vec3 diffuse = albedo * (1.0 - 0.85 * finish.y) *
                   (ambient_light(facing) * seen.x + sunlight * (0.6 + 0.4 * seen.x));
    float grazing = pow(1.0 - clamp(dot(facing, toward_eye), 0.0, 1.0), 5.0) * (1.0 - finish.x);
    vec3 mirror = mix(mix(vec3(is_glass ? 0.1 : 0.04), albedo, finish.y), vec3(1.0), grazing);
    vec3 specular = mirror * (reflected_light(reflect(-toward_eye, facing), finish.x) * seen.x +
                              sunlight * highlight(facing, toward_eye, finish.x));

    float opacity = is_glass ? mix(base_color.a, 1.0, min(mirror.g + 0.2 * specular.g, 1.0)) : 1.0;
    vec3 emitted = (diffuse * base_color.a + specular) / opacity;
    // Less haze than the ground has, which must melt into the sky.
    result = vec4(develop(add_haze(emitted, 0.3 * length(position))), 1.0) * opacity;
}
