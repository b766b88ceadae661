/* Looks as glTF materials, with their textures, samplers and images. */
#include "io/gltf/material.h"
#include "io/gltf/writer.h"
#include "io/images.h"
#include "io/text.h"

#include <math.h>
#include <string.h>

typedef struct Material {
    Glb *glb;
    const ModelLook *look;
    GlbMaterial needs;
} Material;

/* For a list that stays short. Takes over `value`. */
static json_int_t append_once(Glb *glb, const char *list, json_t *value) {
    size_t i;
    json_t *old;
    json_array_foreach(json_object_get(glb->root, list), i, old) {
        if (json_equal(old, value)) {
            json_decref(value);
            return (json_int_t)i;
        }
    }
    return brz_glb_append(glb, glb->root, list, value);
}

/* A texture's plain source must be PNG or JPEG, so other images are converted for it. Returns -1
 * for an image that cannot be written. */
static json_int_t add_image(Glb *glb, LookImage *image, bool is_plain_source) {
    bool converts = is_plain_source && !brz_is_common_image(image);
    for (uint32_t i = 0; i < glb->images.count; i++) {
        const LookImage *old = glb->images.items[i].source;
        if (glb->images.items[i].is_converted == converts && image->bytes &&
            old->size == image->size &&
            (old == image || memcmp(old->bytes, image->bytes, image->size) == 0)) {
            return i;
        }
    }
    LookImage *converted = NULL;
    if (converts && brz_make_common_image(glb->context, image, &converted) != BRZ_OK) {
        glb->status = BRZ_ERROR_MEMORY;
    }
    const LookImage *written = converts ? converted : image;
    const char *type = written ? brz_image_type(written->bytes, written->size) : NULL;
    json_int_t index = -1;
    if (type && !ARRAY_PUSH(glb->context, &glb->images, (GlbImage){image, converts})) {
        glb->status = BRZ_ERROR_MEMORY;
    } else if (type) {
        json_t *made =
            json_pack("{sI ss}", "bufferView",
                      brz_glb_add_view(glb, written->bytes, written->size, 0), "mimeType", type);
        if (image->name) {
            brz_glb_set(glb, made, "name", brz_json_text(image->name));
        }
        index = brz_glb_append(glb, glb->root, "images", made);
    }
    brz_release_image(converted);
    return index;
}

/* Of a texture, or of one of its extensions. False if it is left with no source. */
static bool place_source(Material *material, json_t *owner, bool is_plain_source) {
    json_t *source = json_object_get(owner, "source");
    json_int_t image =
        source ? add_image(material->glb, material->look->images.items[json_integer_value(source)],
                           is_plain_source)
               : -1;
    if (image < 0) {
        (void)json_object_del(owner, "source");
        return false;
    }
    return json_integer_set(source, image) == 0;
}

/* Lists the extensions at any depth of `owner` as used. */
static void declare_extensions(Glb *glb, json_t *owner) {
    const char *key;
    json_t *value;
    json_t *extensions = json_object_get(owner, "extensions");
    json_object_foreach(extensions, key, value) {
        append_once(glb, "extensionsUsed", json_string(key));
    }
    if (extensions && json_object_size(extensions) == 0) {
        (void)json_object_del(owner, "extensions");
    }
    json_object_foreach(owner, key, value) {
        if (strcmp(key, "extras") != 0) {
            declare_extensions(glb, value);
        }
    }
}

static brz_status place_texture(void *user, json_t *reference, bool *is_kept) {
    Material *material = user;
    Glb *glb = material->glb;
    json_t *texture = json_object_get(reference, "index");
    json_t *extensions = json_object_get(texture, "extensions");
    bool has_plain_source = *is_kept = place_source(material, texture, true);
    const char *name;
    void *next;
    json_t *extension;
    json_object_foreach_safe(extensions, next, name, extension) {
        if (!json_object_get(extension, "source")) {
            continue;
        }
        if (!place_source(material, extension, false)) {
            (void)json_object_del(extensions, name);
        } else if (!has_plain_source) {
            append_once(glb, "extensionsRequired", json_string(name));
            *is_kept = true;
        }
    }
    if (!*is_kept) {
        return BRZ_OK;
    }
    declare_extensions(glb, texture);
    json_t *sampler = json_incref(json_object_get(texture, "sampler"));
    if (sampler) {
        brz_glb_set(glb, texture, "sampler", json_integer(append_once(glb, "samplers", sampler)));
    }
    brz_glb_set(glb, reference, "index",
                json_integer(append_once(glb, "textures", json_incref(texture))));
    material->needs.uvs[json_integer_value(json_object_get(reference, "texCoord")) == 1] = true;
    return BRZ_OK;
}

/* For a look that came from no glTF file, and whose maps are therefore not turned. */
static void describe_map(Glb *glb, const ModelLook *look, brz_map_kind kind, json_t *owner,
                         const char *key) {
    const LookMap *map = &look->maps[kind];
    const float *t = map->transform;
    json_int_t source = 0;
    if (!map->image) {
        return;
    }
    while (look->images.items[source] != map->image) {
        source++;
    }
    json_t *reference = json_pack("{s{sI}}", "index", "source", source);
    if (map->uv_set == 1) {
        brz_glb_set(glb, reference, "texCoord", json_integer(1));
    }
    if (t[0] != 1 || t[3] != 1 || t[4] != 0 || t[5] != 0) {
        brz_glb_set(glb, reference, "extensions",
                    json_pack("{s{s[ff] s[ff]}}", "KHR_texture_transform", "offset", t[4], t[5],
                              "scale", t[0], t[3]));
    }
    brz_glb_set(glb, owner, key, reference);
}

static json_t *describe_look(Glb *glb, const ModelLook *look) {
    brz_vec3 color = look->color;
    brz_vec3 light = look->emission;
    float strength = fmaxf(fmaxf(light.x, light.y), fmaxf(light.z, 1));
    json_t *made = json_object();
    json_t *extensions = json_object();
    json_t *surface =
        json_pack("{s[ffff] sf sf}", "baseColorFactor", color.x, color.y, color.z, look->opacity,
                  "metallicFactor", look->metallic, "roughnessFactor", look->roughness);
    describe_map(glb, look, BRZ_MAP_COLOR, surface, "baseColorTexture");
    describe_map(glb, look, BRZ_MAP_METAL_ROUGHNESS, surface, "metallicRoughnessTexture");
    brz_glb_set(glb, made, "pbrMetallicRoughness", surface);
    describe_map(glb, look, BRZ_MAP_NORMAL, made, "normalTexture");
    describe_map(glb, look, BRZ_MAP_OCCLUSION, made, "occlusionTexture");
    describe_map(glb, look, BRZ_MAP_EMISSION, made, "emissiveTexture");
    if (light.x + light.y + light.z > 0) {
        brz_glb_set(glb, made, "emissiveFactor",
                    json_pack("[fff]", light.x / strength, light.y / strength, light.z / strength));
    }
    if (strength > 1) {
        brz_glb_set(glb, extensions, "KHR_materials_emissive_strength",
                    json_pack("{sf}", "emissiveStrength", strength));
    }
    if (look->transmission > 0) {
        brz_glb_set(glb, extensions, "KHR_materials_transmission",
                    json_pack("{sf}", "transmissionFactor", look->transmission));
    }
    brz_glb_set(glb, made, "extensions", extensions);
    if (look->alpha_mode == BRZ_ALPHA_BLEND) {
        brz_glb_set(glb, made, "alphaMode", json_string("BLEND"));
    }
    if (look->is_double_sided) {
        brz_glb_set(glb, made, "doubleSided", json_true());
    }
    return made;
}

uint32_t brz_glb_add_material(Glb *glb, const ModelLook *look) {
    Material material = {glb, look, {.swaps_uvs = look->swaps_uvs}};
    json_t *made = look->gltf ? json_loads(look->gltf, 0, NULL) : describe_look(glb, look);
    (void)json_object_del(made, "name");
    if (look->name && *look->name) {
        brz_glb_set(glb, made, "name", brz_json_text(look->name));
    }
    (void)brz_visit_textures(made, place_texture, &material);
    declare_extensions(glb, made);
    if (!ARRAY_PUSH(glb->context, &glb->materials, material.needs)) {
        glb->status = BRZ_ERROR_MEMORY;
    }
    return brz_glb_append(glb, glb->root, "materials", made);
}
