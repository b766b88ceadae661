/* Render materials and their textures. */
#include "io/file.h"
#include "io/import.h"

#include <assimp/material.h>
#include <stdlib.h>
#include <string.h>

static float unit(float value) {
    return (float)clamp(value, 0, 1);
}

static float read_factor(const struct aiMaterial *material, const char *key, unsigned type,
                         unsigned index, float fallback) {
    float value = fallback;
    (void)aiGetMaterialFloatArray(material, key, type, index, &value, NULL);
    return unit(value);
}

static const struct aiTexture *find_embedded(const struct aiScene *scene, const char *path) {
    for (uint32_t i = 0; i < scene->mNumTextures; i++) {
        const struct aiTexture *texture = scene->mTextures[i];
        bool named = *path == '*'
                         ? strtoul(path + 1, NULL, 10) == i
                         : strcmp(brz_file_name(texture->mFilename.data), brz_file_name(path)) == 0;
        if (named && texture->mHeight == 0 && texture->mWidth > 0) {
            return texture;
        }
    }
    return NULL;
}

static bool names_an_image(const char *path) {
    static const char *const extensions[] = {".png", ".jpg", ".jpeg", ".tga",  ".bmp",  ".gif",
                                             ".psd", ".dds", ".tif",  ".tiff", ".webp", ".ktx2"};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        found |= brz_has_extension(path, extensions[i]);
    }
    return found;
}

/* A texture that cannot be read keeps its path, and has no bytes. */
static brz_status add_textured(Import *import, brz_model_look_def def, const char *path) {
    const struct aiTexture *embedded = find_embedded(import->scene, path);
    char found[PATH_SIZE];
    Bytes bytes = {0};
    def.texture_path = *path == '*' ? NULL : path;
    if (embedded) {
        def.texture = embedded->pcData;
        def.texture_size = embedded->mWidth;
    } else if (names_an_image(path) && brz_find_beside(import->source->path, path, found)) {
        if (brz_read_file(import->context, found, &bytes.data, &bytes.size) == BRZ_ERROR_MEMORY) {
            return BRZ_ERROR_MEMORY;
        }
        def.texture_path = found;
        def.texture = bytes.data;
        def.texture_size = bytes.size;
    }
    if (def.texture && import->source->format == FORMAT_FBX) {
        def.color = (brz_vec3){1, 1, 1}; /* there a texture replaces the colour */
    }
    brz_status status = brz_add_look(import->context, import->model, &def);
    brz_free(import->context, bytes.data);
    return status;
}

static brz_status add_look(Import *import, const struct aiMaterial *material) {
    struct aiString name = {0};
    struct aiString texture = {0};
    struct aiColor4D color = {0.8F, 0.8F, 0.8F, 1};
    (void)aiGetMaterialString(material, AI_MATKEY_NAME, &name);
    (void)aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &color);
    brz_model_look_def def = brz_model_look_def_default();
    def.name = strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) == 0 ? "" : name.data;
    def.color = (brz_vec3){unit(color.r), unit(color.g), unit(color.b)};
    def.opacity = read_factor(material, AI_MATKEY_OPACITY, 1);
    if (import->source->gltf) {
        struct aiString mode = {0};
        (void)aiGetMaterialString(material, "$mat.gltf.alphaMode", 0, 0, &mode);
        def.opacity = strcmp(mode.data, "BLEND") == 0 ? def.opacity : 1;
        def.roughness = read_factor(material, AI_MATKEY_ROUGHNESS_FACTOR, def.roughness);
        def.metallic = read_factor(material, AI_MATKEY_METALLIC_FACTOR, def.metallic);
    } else if (def.opacity == 0) {
        def.opacity = 1; /* exporters disagree on which end is opaque, and none means invisible */
    }
    if (aiGetMaterialString(material, AI_MATKEY_TEXTURE_DIFFUSE(0), &texture) != aiReturn_SUCCESS) {
        (void)aiGetMaterialString(material, AI_MATKEY_TEXTURE(aiTextureType_BASE_COLOR, 0),
                                  &texture);
    }
    return texture.length > 0 ? add_textured(import, def, texture.data)
                              : brz_add_look(import->context, import->model, &def);
}

/* Materials that no mesh uses are left out. */
brz_status brz_import_looks(Arena *arena, Import *import) {
    const struct aiScene *scene = import->scene;
    import->looks = SCRATCH_ZEROED(arena, uint32_t, scene->mNumMaterials + 1);
    for (uint32_t i = 0; i < scene->mNumMeshes; i++) {
        if (scene->mMeshes[i]->mMaterialIndex >= scene->mNumMaterials) {
            return REFUSE(import->source, "a mesh uses a material that is not in the file");
        }
        import->looks[scene->mMeshes[i]->mMaterialIndex] = 1;
    }
    for (uint32_t i = 0; i < scene->mNumMaterials; i++) {
        if (import->looks[i]) {
            import->looks[i] = import->model->looks.count;
            TRY(add_look(import, scene->mMaterials[i]));
        }
    }
    return BRZ_OK;
}
