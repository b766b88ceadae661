/* Render materials and their textures, in glTF's terms. */
#include "io/assimp/reader.h"
#include "io/file.h"
#include "io/images.h"

#include <assimp/commonMetaData.h>
#include <assimp/material.h>
#include <stdlib.h>
#include <string.h>

typedef struct Material {
    AssimpReader *reader;
    const struct aiMaterial *given;
    ModelLook *look;
    LookImage **embedded; /* for each of the scene's textures, once it is used */
    bool is_from_blender; /* whose FBX keeps metal as reflection, and roughness as shininess */
    uint32_t used_types;  /* a bit for each aiTextureType that has found a place */
} Material;

static float unit(float value) {
    return (float)clamp(value, 0, 1);
}

static float read_factor(const Material *material, const char *key, unsigned type, unsigned index,
                         float fallback) {
    float value = fallback;
    (void)aiGetMaterialFloatArray(material->given, key, type, index, &value, NULL);
    return unit(value);
}

static brz_vec3 read_color(const Material *material, const char *key, unsigned type, unsigned index,
                           float fallback, double most) {
    struct aiColor4D color = {fallback, fallback, fallback, 1};
    (void)aiGetMaterialColor(material->given, key, type, index, &color);
    return v3_narrow(v3(clamp(color.r, 0, most), clamp(color.g, 0, most), clamp(color.b, 0, most)));
}

static brz_status find_image(Material *material, const char *path, LookImage **image) {
    const struct aiScene *scene = material->reader->scene;
    Import *import = material->reader->import;
    for (uint32_t i = 0; i < scene->mNumTextures; i++) {
        const struct aiTexture *texture = scene->mTextures[i];
        bool named = *path == '*'
                         ? strtoul(path + 1, NULL, 10) == i
                         : strcmp(brz_file_name(texture->mFilename.data), brz_file_name(path)) == 0;
        if (named && texture->mHeight == 0 && texture->mWidth > 0) {
            if (!material->embedded[i]) {
                TRY(brz_import_image(import, NULL, *path == '*' ? NULL : path, texture->pcData,
                                     texture->mWidth, &material->embedded[i]));
            }
            *image = material->embedded[i];
            return BRZ_OK;
        }
    }
    return brz_import_image_file(import, NULL, path, image);
}

/* Assimp's v points up. */
static void place_map(const Material *material, enum aiTextureType type, LookMap *map) {
    float given[5] = {0, 0, 1, 1, 0}; /* an aiUVTransform */
    unsigned count = 5;
    int set = 0;
    (void)aiGetMaterialFloatArray(material->given, AI_MATKEY_UVTRANSFORM(type, 0), given, &count);
    (void)aiGetMaterialIntegerArray(material->given, AI_MATKEY_UVWSRC(type, 0), &set, NULL);
    if (isnormal(given[2] * given[3]) && isfinite(given[0] + given[1])) {
        const float transform[] = {given[2], 0, 0, given[3], given[0], 1 - given[3] - given[1]};
        memcpy(map->transform, transform, sizeof transform);
    }
    map->uv_set = set == 1;
}

/* The material's texture of the first type, or else of the second. map->image may stay null. */
static brz_status read_map(Material *material, enum aiTextureType first, enum aiTextureType second,
                           LookMap *map) {
    struct aiString path = {0};
    enum aiTextureType type = aiGetMaterialTextureCount(material->given, first) ? first : second;
    *map = (LookMap){0};
    if (type == aiTextureType_NONE ||
        aiGetMaterialString(material->given, AI_MATKEY_TEXTURE(type, 0), &path) !=
            aiReturn_SUCCESS ||
        path.length == 0) {
        return BRZ_OK;
    }
    material->used_types |= 1U << first | 1U << second;
    LookImage *image = NULL;
    TRY(find_image(material, path.data, &image));
    *map = brz_plain_map(image);
    place_map(material, type, map);
    return BRZ_OK;
}

static brz_status keep_map(Material *material, brz_map_kind kind, LookMap map) {
    if (map.image) {
        TRY(brz_set_map(material->reader->import->context, material->look, kind, map.image));
        map.uv_set = kind == BRZ_MAP_COLOR ? 0 : map.uv_set;
        material->look->maps[kind] = map;
    }
    return BRZ_OK;
}

static brz_status add_map(Material *material, brz_map_kind kind, enum aiTextureType first,
                          enum aiTextureType second) {
    LookMap map;
    TRY(read_map(material, first, second, &map));
    return keep_map(material, kind, map);
}

/* Writes the red of `from`, which may be of another size or have no data, into a channel. */
static void copy_channel(Pixels to, size_t channel, Pixels from) {
    LookMap plain = brz_plain_map(NULL);
    for (int y = 0; y < to.height; y++) {
        for (int x = 0; x < to.width; x++) {
            float u = ((float)x + 0.5F) / (float)to.width;
            float v = ((float)y + 0.5F) / (float)to.height;
            to.data[4 * ((size_t)y * (size_t)to.width + (size_t)x) + channel] =
                from.data ? *brz_sample_map(&plain, from, u, v) : 255;
        }
    }
}

/* glTF has roughness and metal in one image. */
static brz_status pack_metal_and_roughness(Material *material, LookMap metal, LookMap rough) {
    Pixels metals = brz_decode_image(metal.image);
    Pixels roughs = brz_decode_image(rough.image);
    LookMap map = roughs.data ? rough : metal;
    Pixels packed = brz_decode_image(map.image);
    brz_status status = BRZ_OK;
    if (packed.data) {
        copy_channel(packed, 1, roughs);
        copy_channel(packed, 2, metals);
        material->look->roughness = roughs.data ? 1 : material->look->roughness;
        material->look->metallic = metals.data ? 1 : material->look->metallic;
        status = brz_encode_image(material->reader->import->context, packed, NULL, &map.image);
        if (status == BRZ_OK) {
            status = keep_map(material, BRZ_MAP_METAL_ROUGHNESS, map);
            brz_release_image(map.image);
        }
    } else if (map.image && map.image->bytes) {
        material->used_types &=
            ~(1U << aiTextureType_METALNESS | 1U << aiTextureType_DIFFUSE_ROUGHNESS);
    }
    free(metals.data);
    free(roughs.data);
    free(packed.data);
    return status;
}

static brz_status warn_of_other_maps(const Material *material) {
    for (enum aiTextureType type = aiTextureType_DIFFUSE; type < aiTextureType_UNKNOWN; type++) {
        struct aiString path = {0};
        if (!(material->used_types >> type & 1) &&
            aiGetMaterialString(material->given, AI_MATKEY_TEXTURE(type, 0), &path) ==
                aiReturn_SUCCESS) {
            TRY(WARN(material->reader->import,
                     "the map '%s' of material '%s' is left out: a look has no place for its kind",
                     brz_file_name(path.data), material->look->name));
        }
    }
    return BRZ_OK;
}

static brz_status read_maps(Material *material) {
    ModelLook *look = material->look;
    LookMap metal;
    LookMap rough;
    LookMap opacity;
    TRY(add_map(material, BRZ_MAP_COLOR, aiTextureType_DIFFUSE, aiTextureType_BASE_COLOR));
    TRY(add_map(material, BRZ_MAP_NORMAL, aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA));
    TRY(add_map(material, BRZ_MAP_OCCLUSION, aiTextureType_AMBIENT_OCCLUSION,
                aiTextureType_LIGHTMAP));
    TRY(add_map(material, BRZ_MAP_EMISSION, aiTextureType_EMISSIVE, aiTextureType_EMISSION_COLOR));
    TRY(read_map(material, aiTextureType_METALNESS, aiTextureType_NONE, &metal));
    TRY(read_map(material, aiTextureType_DIFFUSE_ROUGHNESS,
                 material->is_from_blender ? aiTextureType_SHININESS : aiTextureType_NONE, &rough));
    TRY(pack_metal_and_roughness(material, metal, rough));
    TRY(read_map(material, aiTextureType_OPACITY, aiTextureType_NONE, &opacity));
    if (opacity.image && opacity.image == look->maps[BRZ_MAP_COLOR].image) {
        look->alpha_mode = BRZ_ALPHA_BLEND;
    } else {
        material->used_types &= ~(1U << aiTextureType_OPACITY);
    }
    /* In these formats a texture replaces the colour. */
    Format format = material->reader->import->source->format;
    if (look_image(look, BRZ_MAP_COLOR) && format != FORMAT_OBJ && format != FORMAT_PLY) {
        look->color = (brz_vec3){1, 1, 1};
    }
    if (look_image(look, BRZ_MAP_EMISSION) && v3_length(v3_widen(look->emission)) == 0) {
        look->emission = (brz_vec3){1, 1, 1};
    }
    return warn_of_other_maps(material);
}

static brz_status add_look(Material material) {
    Import *import = material.reader->import;
    struct aiString name = {0};
    (void)aiGetMaterialString(material.given, AI_MATKEY_NAME, &name);
    ModelLook look = brz_plain_look();
    look.name = strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) == 0 ? NULL : name.data;
    look.color = read_color(&material, AI_MATKEY_COLOR_DIFFUSE, 0.8F, 1);
    look.emission = read_color(&material, AI_MATKEY_COLOR_EMISSIVE, 0, 1e6);
    look.opacity = read_factor(&material, AI_MATKEY_OPACITY, 1);
    /* Exporters disagree on which end is opaque, and none means invisible. */
    look.opacity = look.opacity == 0 ? 1 : look.opacity;
    look.alpha_mode = look.opacity < 1 ? BRZ_ALPHA_BLEND : BRZ_ALPHA_OPAQUE;
    look.roughness = read_factor(&material, AI_MATKEY_ROUGHNESS_FACTOR, look.roughness);
    look.roughness =
        read_factor(&material, "$raw.3dsMax|Parameters|roughness", 0, 0, look.roughness);
    look.metallic = material.is_from_blender ? read_factor(&material, AI_MATKEY_REFLECTIVITY, 0)
                                             : read_factor(&material, AI_MATKEY_METALLIC_FACTOR, 0);
    look.metallic = read_factor(&material, "$raw.3dsMax|Parameters|metalness", 0, 0, look.metallic);
    TRY(brz_copy_look(import->context, import->model, &look));
    material.look = &import->model->looks.items[import->model->looks.count - 1];
    return read_maps(&material);
}

/* Materials that no mesh uses are left out. */
brz_status brz_read_assimp_looks(Arena *arena, AssimpReader *reader) {
    const struct aiScene *scene = reader->scene;
    const struct aiString *generator =
        brz_find_metadata(scene->mMetaData, AI_METADATA_SOURCE_GENERATOR, AI_AISTRING);
    Material material = {.reader = reader,
                         .embedded = SCRATCH_ZEROED(arena, LookImage *, scene->mNumTextures + 1),
                         .is_from_blender = reader->import->source->format == FORMAT_FBX &&
                                            generator && strstr(generator->data, "Blender")};
    reader->import->model->is_from_blender = material.is_from_blender;
    reader->looks = SCRATCH_ZEROED(arena, uint32_t, scene->mNumMaterials + 1);
    for (uint32_t i = 0; i < scene->mNumMeshes; i++) {
        if (scene->mMeshes[i]->mMaterialIndex >= scene->mNumMaterials) {
            return REFUSE(reader->import->source, "a mesh uses a material that is not in the file");
        }
        reader->looks[scene->mMeshes[i]->mMaterialIndex] = 1;
    }
    for (uint32_t i = 0; i < scene->mNumMaterials; i++) {
        if (reader->looks[i]) {
            reader->looks[i] = reader->import->model->looks.count;
            material.given = scene->mMaterials[i];
            TRY(add_look(material));
        }
    }
    return BRZ_OK;
}
