// Put before the fragment shaders that draw meshes. MAPPED is defined for looks with textures.

#ifdef MAPPED
const int COLOR_MAP = 0, METAL_MAP = 1, NORMAL_MAP = 2, OCCLUSION_MAP = 3, EMISSION_MAP = 4;

in vec4 uvs; // the first set, and the second
in vec4 color;

uniform sampler2D color_map, metal_map, normal_map, occlusion_map, emission_map;
uniform mat3x2 map_transforms[5];
uniform int map_sets[5];    // -1 where there is no map
uniform vec2 map_strengths; // of normals and of occlusion
uniform vec3 alpha_rule;    // the least alpha that is drawn, the least that is not, and 1 to blend

vec2 map_coordinates(int map) {
    return map_transforms[map] * vec3(map_sets[map] == 1 ? uvs.zw : uvs.xy, 1.0);
}

vec4 read_map(sampler2D image, int map) {
    return map_sets[map] < 0 ? vec4(1.0) : texture(image, map_coordinates(map));
}

// The colour of the vertices and the map. Call it after all else that takes derivatives.
vec4 color_or_hole() {
    vec4 texel = color * read_map(color_map, COLOR_MAP);
    if (texel.a < alpha_rule.x || texel.a >= alpha_rule.y) {
        discard;
    }
    return vec4(texel.rgb, mix(1.0, texel.a, alpha_rule.z));
}
#else
in vec4 color;

vec4 color_or_hole() {
    return vec4(color.rgb, 1.0);
}
#endif
