in vec3 position;
in vec3 normal;
in vec3 local_position;

uniform sampler2D light;
uniform vec4 base_color; // linear
uniform vec4 finish;     // roughness, metalness, the strength of the grain, and transmission
uniform vec3 emission;
uniform bool is_glass;

out vec4 result;

// An emission of 1 is as bright as white in the sun.
const float GLOW = 2.0;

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

#ifdef MAPPED
in vec4 tangent;

// Without tangents, the directions come from how the UVs change across the screen. In glTF, v runs
// down the image, and green points up it.
vec3 bend_normal(vec3 plain) {
    if (map_sets[NORMAL_MAP] < 0) {
        return plain;
    }
    vec2 uv = map_coordinates(NORMAL_MAP);
    vec3 across = cross(dFdy(position), plain), along = cross(plain, dFdx(position));
    float side = sign(dot(dFdx(position), across));
    vec3 right = side * (across * dFdx(uv.x) + along * dFdy(uv.x));
    vec3 top = -side * (across * dFdx(uv.y) + along * dFdy(uv.y));
    if (tangent.w != 0.0) {
        right = tangent.xyz;
        top = cross(plain, right) * sign(tangent.w);
    }
    vec3 bent = 2.0 * texture(normal_map, uv).xyz - 1.0;
    vec3 lean = bent.x * right / max(length(right), 1e-30) + bent.y * top / max(length(top), 1e-30);
    return normalize(map_strengths.x * lean + max(bent.z, 0.01) * plain);
}
#endif

void main() {
    // Models are often open or inside out, so each face is lit on the side that is seen.
    vec3 facing = normalize(normal);
    float side = dot(facing, cross(dFdx(position), dFdy(position))) < 0.0 ? -1.0 : 1.0;
    vec3 toward_eye = -normalize(position);
    float roughness = finish.x, metal = finish.y;
    vec3 glow = emission;
    vec2 seen = is_glass ? vec2(1.0) : read_light(light, gl_FragCoord.xy, dot(position, forward.xyz));
#ifdef MAPPED
    facing = bend_normal(facing);
    vec4 shares = read_map(metal_map, METAL_MAP);
    roughness *= shares.g;
    metal *= shares.b;
    glow *= read_map(emission_map, EMISSION_MAP).rgb;
    seen.x *= mix(1.0, read_map(occlusion_map, OCCLUSION_MAP).r, map_strengths.y);
#endif
    facing *= side;

    vec4 paint = base_color * color_or_hole();
    vec3 albedo = paint.rgb;
    if (finish.z > 0.0) {
        vec3 point = local_position / grid_size;
        albedo *= 1.0 + finish.z * (0.6 * noise(9.0 * point) + noise(47.0 * point) - 0.8);
    }
    // Dark, frosted or metallic glass lets less through, and shows more of its own colour.
    float clearness = max(albedo.r, max(albedo.g, albedo.b));
    float cover = paint.a * (1.0 - finish.w * (1.0 - metal) * (0.45 + 0.4 * clearness) * (1.0 - 0.5 * roughness));

    vec3 sunlight = SUNLIGHT * max(dot(facing, sun.xyz), 0.0) * seen.y;
    vec3 diffuse = albedo * (1.0 - 0.85 * metal) *
                   (ambient_light(facing) * seen.x + sunlight * (0.6 + 0.4 * seen.x));
    float grazing = pow(1.0 - clamp(dot(facing, toward_eye), 0.0, 1.0), 5.0) * (1.0 - roughness);
    vec3 mirror = mix(mix(vec3(is_glass ? 0.1 : 0.04), albedo, metal), vec3(1.0), grazing);
    mirror *= paint.a / max(base_color.a, 1e-6); // where a texture fades, so does its shine
    vec3 specular = mirror * (reflected_light(reflect(-toward_eye, facing), roughness) * seen.x +
                              sunlight * highlight(facing, toward_eye, roughness));

    float opacity = is_glass ? mix(cover, 1.0, min(mirror.g + 0.2 * specular.g, 1.0)) : 1.0;
    vec3 emitted = (diffuse * cover + specular + GLOW * glow * paint.a) / max(opacity, 1e-4);
    // Less haze than the ground has, which must melt into the sky.
    result = vec4(develop(add_haze(emitted, 0.3 * length(position))), 1.0) * opacity;
}
