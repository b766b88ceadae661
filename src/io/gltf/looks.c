/* A material becomes a look: its JSON whole, as material.h describes, and the fields of it that a
 * simple renderer needs. */
#include "io/gltf/material.h"
#include "io/gltf/reader.h"
#include "io/images.h"
#include "io/text.h"

#include <string.h>

typedef struct Material {
    GltfReader *reader;
    json_t *json; /* a copy, which is changed to stand alone */
    ModelLook *look;
    int *uv_sets; /* the colour's, and another or -1 */
} Material;

static int uv_set_of(json_t *reference) {
    json_int_t set = gltf_whole(brz_uv_set_owner(reference), "texCoord", 0);
    return set > 0 ? (int)set : 0;
}

static brz_status note_uv_set(void *user, json_t *reference, bool *is_kept) {
    Material *material = user;
    int set = uv_set_of(reference);
    if (set != material->uv_sets[0] && material->uv_sets[1] < 0) {
        material->uv_sets[1] = set;
    }
    *is_kept = set == material->uv_sets[0] || set == material->uv_sets[1];
    return *is_kept ? BRZ_OK
                    : WARN(material->reader->import,
                           "a map of material '%s' is left out: it needs a third set of UVs",
                           material->look->name);
}

static brz_status set_member(const Material *material, json_t *owner, const char *key,
                             json_t *value) {
    return json_object_set_new(owner, key, value) == 0
               ? BRZ_OK
               : source_out_of_memory(material->reader->source);
}

/* Of a texture, or of one of its extensions. */
static brz_status take_source(const Material *material, json_t *owner) {
    json_int_t source = gltf_whole(owner, "source", -1);
    if (source < 0) {
        (void)json_object_del(owner, "source");
        return BRZ_OK;
    }
    LookImage *image = NULL;
    uint32_t index = 0;
    TRY(brz_fetch_image(material->reader, source, &image));
    TRY(brz_hold_image(material->reader->import->context, material->look, image, &index));
    return set_member(material, owner, "source", json_integer(index));
}

static brz_status take_texture(void *user, json_t *reference, bool *is_kept) {
    Material *material = user;
    GltfReader *reader = material->reader;
    json_int_t index = gltf_whole(reference, "index", -1);
    json_t *stored = gltf_item(reader, "textures", index);
    *is_kept = stored != NULL;
    if (!stored) {
        return index < 0
                   ? BRZ_OK
                   : WARN(reader->import, "material '%s' uses a texture that is not in the file",
                          material->look->name);
    }
    if (json_object_get(brz_uv_set_owner(reference), "texCoord")) {
        int *sets = material->uv_sets;
        bool is_second = uv_set_of(reference) == (sets[0] > sets[1] ? sets[0] : sets[1]);
        TRY(set_member(material, brz_uv_set_owner(reference), "texCoord", json_integer(is_second)));
        TRY(set_member(material, reference, "texCoord", json_integer(is_second)));
    }
    TRY(set_member(material, reference, "index", json_deep_copy(stored)));
    json_t *texture = json_object_get(reference, "index");
    json_t *sampler = gltf_item(reader, "samplers", gltf_whole(texture, "sampler", -1));
    (void)json_object_del(texture, "sampler");
    TRY(sampler ? set_member(material, texture, "sampler", json_deep_copy(sampler)) : BRZ_OK);
    const char *name;
    json_t *extension;
    json_object_foreach(json_object_get(texture, "extensions"), name, extension) {
        TRY(take_source(material, extension));
    }
    return take_source(material, texture);
}

/* These refer to lists of the file that are not kept. */
static brz_status drop_foreign_extensions(const Material *material) {
    static const char *const names[] = {"KHR_techniques_webgl", "KHR_xmp_json_ld", "KHR_xmp",
                                        "MSFT_lod", "NV_materials_mdl"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (json_object_del(json_object_get(material->json, "extensions"), names[i]) == 0) {
            TRY(WARN(material->reader->import, "the extension %s of materials is left out",
                     names[i]));
        }
    }
    return BRZ_OK;
}

static double number_or(const json_t *value, double fallback) {
    return json_is_number(value) ? json_number_value(value) : fallback;
}

/* A value outside 0 to 1 is also corrected in the JSON, where it would be an error. */
static float take_share(json_t *value, double fallback) {
    double share = clamp(number_or(value, fallback), 0, 1);
    (void)json_real_set(value, share);
    (void)json_integer_set(value, (json_int_t)share);
    return (float)share;
}

/* A colour with too few channels, or too many, is corrected too. False if memory ran out. */
static bool fit_color(json_t *list, size_t channels) {
    while (json_array_size(list) > channels) {
        (void)json_array_remove(list, channels);
    }
    while (list && json_array_size(list) < channels) {
        if (json_array_append_new(list, json_integer(channels == 4)) != 0) {
            return false;
        }
    }
    return true;
}

static brz_vec3 take_color(const json_t *list, double fallback) {
    return (brz_vec3){take_share(json_array_get(list, 0), fallback),
                      take_share(json_array_get(list, 1), fallback),
                      take_share(json_array_get(list, 2), fallback)};
}

static brz_wrap read_wrap(const json_t *sampler, const char *key) {
    json_int_t wrap = gltf_whole(sampler, key, GLTF_REPEAT);
    return wrap == GLTF_CLAMP_TO_EDGE     ? BRZ_WRAP_CLAMP
           : wrap == GLTF_MIRRORED_REPEAT ? BRZ_WRAP_MIRROR
                                          : BRZ_WRAP_REPEAT;
}

static void read_transform(const json_t *transform, float *matrix) {
    json_t *offset = json_object_get(transform, "offset");
    json_t *scale = json_object_get(transform, "scale");
    double angle = number_or(json_object_get(transform, "rotation"), 0);
    double x = number_or(json_array_get(scale, 0), 1);
    double y = number_or(json_array_get(scale, 1), 1);
    const double values[] = {x * cos(angle),
                             -x * sin(angle),
                             y * sin(angle),
                             y * cos(angle),
                             number_or(json_array_get(offset, 0), 0),
                             number_or(json_array_get(offset, 1), 0)};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        matrix[i] = (float)clamp(values[i], -1e12, 1e12);
    }
}

/* The plain source, which is PNG or JPEG, is preferred to those of extensions. */
static brz_status read_map(const Material *material, brz_map_kind kind, json_t *reference) {
    Import *import = material->reader->import;
    ModelLook *look = material->look;
    json_t *texture = json_object_get(reference, "index");
    json_int_t source = gltf_whole(texture, "source", -1);
    json_int_t webp = gltf_whole(gltf_extension(texture, "EXT_texture_webp"), "source", -1);
    if (source < 0 && webp >= 0 && !brz_reads_webp()) {
        return FAIL(import->context, BRZ_ERROR_UNSUPPORTED,
                    "cannot read '%s': it uses WebP textures, and this build of Brisance has no "
                    "libwebp (Debian: libwebp-dev)",
                    import->source->path);
    }
    source = source >= 0 ? source : webp;
    if (source < 0) {
        return json_object_size(json_object_get(texture, "extensions")) == 0
                   ? BRZ_OK
                   : WARN(
                         import,
                         "a map of material '%s' is in a format that is not decoded, such as KTX2: "
                         "a GLB keeps it, but pictures do not show it",
                         look->name);
    }
    json_t *sampler = json_object_get(texture, "sampler");
    LookMap *map = &look->maps[kind];
    *map = brz_plain_map(look->images.items[source]);
    map->uv_set = (uv_set_of(reference) == 1) != look->swaps_uvs;
    map->wrap_u = read_wrap(sampler, "wrapS");
    map->wrap_v = read_wrap(sampler, "wrapT");
    map->is_nearest = gltf_whole(sampler, "magFilter", 0) == GLTF_NEAREST;
    map->strength = (float)clamp(
        number_or(json_object_get(reference, kind == BRZ_MAP_NORMAL ? "scale" : "strength"), 1),
        -1e6, 1e6);
    read_transform(gltf_extension(reference, "KHR_texture_transform"), map->transform);
    return BRZ_OK;
}

/* The older model of specular and glossiness stands in for the usual one where a file has it. */
static json_t *color_member(const json_t *json, const char *usual, const char *older) {
    json_t *value =
        json_object_get(gltf_extension(json, "KHR_materials_pbrSpecularGlossiness"), older);
    return value ? value : json_object_get(json_object_get(json, "pbrMetallicRoughness"), usual);
}

static brz_status read_fields(const Material *material) {
    ModelLook *look = material->look;
    json_t *json = material->json;
    json_t *surface = json_object_get(json, "pbrMetallicRoughness");
    json_t *specular = gltf_extension(json, "KHR_materials_pbrSpecularGlossiness");
    json_t *color = color_member(json, "baseColorFactor", "diffuseFactor");
    json_t *sides = json_object_get(json, "doubleSided");
    look->is_double_sided = json_is_true(sides) || json_number_value(sides) != 0;
    TRY(sides ? set_member(material, json, "doubleSided", json_boolean(look->is_double_sided))
              : BRZ_OK);
    if (!fit_color(color, 4) || !fit_color(json_object_get(json, "emissiveFactor"), 3)) {
        return source_out_of_memory(material->reader->source);
    }
    float alpha = take_share(json_array_get(color, 3), 1);
    const char *mode = gltf_text(json, "alphaMode", "");
    look->color = take_color(color, 1);
    look->metallic = take_share(json_object_get(surface, "metallicFactor"), specular ? 0 : 1);
    look->roughness =
        take_share(json_object_get(surface, "roughnessFactor"),
                   specular ? 1 - take_share(json_object_get(specular, "glossinessFactor"), 1) : 1);
    look->alpha_mode = strcmp(mode, "BLEND") == 0  ? BRZ_ALPHA_BLEND
                       : strcmp(mode, "MASK") == 0 ? BRZ_ALPHA_MASK
                                                   : BRZ_ALPHA_OPAQUE;
    look->opacity = look->alpha_mode == BRZ_ALPHA_BLEND ? alpha : 1;
    look->alpha_cutoff = (float)clamp(
        number_or(json_object_get(json, "alphaCutoff"), 0.5) / larger(alpha, 1e-6), 0, 2);
    look->transmission = take_share(
        json_object_get(gltf_extension(json, "KHR_materials_transmission"), "transmissionFactor"),
        0);
    double strength =
        number_or(json_object_get(gltf_extension(json, "KHR_materials_emissive_strength"),
                                  "emissiveStrength"),
                  1);
    look->emission = v3_narrow(v3_scale(
        v3_widen(take_color(json_object_get(json, "emissiveFactor"), 0)), clamp(strength, 0, 1e6)));
    TRY(read_map(material, BRZ_MAP_COLOR,
                 color_member(json, "baseColorTexture", "diffuseTexture")));
    TRY(read_map(material, BRZ_MAP_METAL_ROUGHNESS,
                 json_object_get(surface, "metallicRoughnessTexture")));
    TRY(read_map(material, BRZ_MAP_NORMAL, json_object_get(json, "normalTexture")));
    TRY(read_map(material, BRZ_MAP_OCCLUSION, json_object_get(json, "occlusionTexture")));
    return read_map(material, BRZ_MAP_EMISSION, json_object_get(json, "emissiveTexture"));
}

static brz_status fill_look(Material *material) {
    ModelLook *look = material->look;
    int *sets = material->uv_sets;
    sets[0] = uv_set_of(color_member(material->json, "baseColorTexture", "diffuseTexture"));
    sets[1] = -1;
    TRY(drop_foreign_extensions(material));
    TRY(brz_visit_textures(material->json, note_uv_set, material));
    sets[1] = sets[1] >= 0 ? sets[1] : sets[0] == 0;
    look->swaps_uvs = sets[0] > sets[1];
    TRY(brz_visit_textures(material->json, take_texture, material));
    TRY(read_fields(material));
    char *text = json_dumps(material->json, JSON_COMPACT);
    look->gltf = text ? brz_copy_string(material->reader->import->context, text) : NULL;
    brz_free_json_text(text);
    return look->gltf ? BRZ_OK : source_out_of_memory(material->reader->source);
}

brz_status brz_read_gltf_material(GltfReader *reader, int material) {
    Model *model = reader->import->model;
    json_t *stored = gltf_item(reader, "materials", material);
    if (material >= 0 && !stored) {
        return REFUSE(reader->source, "a mesh uses a material that is not in the file");
    }
    GltfLook *known = gltf_look(reader, material);
    if (known->is_read) {
        return BRZ_OK;
    }
    *known = (GltfLook){.is_read = true, .look = model->looks.count};
    ModelLook plain = brz_plain_look();
    plain.name = (char *)gltf_text(stored, "name", "");
    TRY(brz_copy_look(reader->import->context, model, &plain));
    Material made = {reader, stored ? json_deep_copy(stored) : json_object(),
                     &model->looks.items[known->look], known->uv_sets};
    brz_status status = made.json ? fill_look(&made) : source_out_of_memory(reader->source);
    json_decref(made.json);
    return status;
}
