#include "io/import.h"

#include "base/def.h"
#include "io/file.h"

#include <brisance/io.h>

#include <string.h>

static const brz_import_def import_defaults = {.scale = 1, .up = BRZ_AXIS_Y};
static const DefField import_fields[] = {
    FIELD(brz_import_def, first_material, UINT, 0, 0xf0000000U),
    FIELD(brz_import_def, scale, FLOAT, TINY, HUGE_VALUE),
    FIELD(brz_import_def, up, UINT, BRZ_AXIS_X, BRZ_AXIS_Z),
};
static const DefType import_type = DEF_TYPE(brz_import_def, import_defaults, import_fields);

void brz_import_def_init(brz_import_def *def, size_t size) {
    brz_def_fill(&import_type, def, size);
}

brz_status brz_import_node(Import *import, const char *name, uint32_t parent, const Affine *local) {
    TRY(brz_add_node(import->context, import->model, name, parent, local, NULL));
    const ModelNode *added = &import->model->nodes.items[import->model->nodes.count - 1];
    if (!affine_is_finite(&added->transform)) {
        return FAIL(import->context, BRZ_ERROR_MESH,
                    "cannot read '%s': the transform of node '%s' holds NaN or infinity",
                    import->source->path, added->name);
    }
    return BRZ_OK;
}

brz_status brz_blame_node(const Import *import, uint32_t node, brz_status status) {
    return status == BRZ_OK ? BRZ_OK
                            : FAIL(import->context, status, "cannot read '%s', node '%s': %s",
                                   import->source->path, import->model->nodes.items[node].name,
                                   import->context->error.message);
}

brz_status brz_import_image(Import *import, const char *name, const char *path, const void *bytes,
                            size_t size, LookImage **image) {
    if (!ARRAY_RESERVE(import->context, &import->images, 1)) {
        return BRZ_ERROR_MEMORY;
    }
    *image = brz_new_image(import->context, name, path, bytes, size);
    if (!*image) {
        return BRZ_ERROR_MEMORY;
    }
    ARRAY_APPEND(&import->images, *image);
    return BRZ_OK;
}

static bool names_an_image(const char *path) {
    static const char *const extensions[] = {".png",  ".jpg",  ".jpeg", ".tga", ".bmp",
                                             ".gif",  ".psd",  ".dds",  ".tif", ".tiff",
                                             ".webp", ".ktx2", ".avif"};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        found |= brz_has_extension(path, extensions[i]);
    }
    return found;
}

brz_status brz_import_image_file(Import *import, const char *name, const char *path,
                                 LookImage **image) {
    char found[PATH_SIZE];
    bool is_found = names_an_image(path) && brz_find_beside(import->source->path, path, found);
    path = is_found ? found : path;
    for (uint32_t i = 0; i < import->images.count; i++) {
        *image = import->images.items[i];
        if ((*image)->path && strcmp((*image)->path, path) == 0) {
            return BRZ_OK;
        }
    }
    Bytes bytes = {0};
    if (is_found &&
        brz_read_file(import->context, found, &bytes.data, &bytes.size) == BRZ_ERROR_MEMORY) {
        return BRZ_ERROR_MEMORY;
    }
    brz_status status = brz_import_image(import, name, path, bytes.data, bytes.size, image);
    brz_free(import->context, bytes.data);
    return status != BRZ_OK || bytes.size > 0
               ? status
               : WARN(import, "texture '%s' was not found: put it beside the model", path);
}

/* A node of its own does the turning, since a clip may set the poses of the file's roots. */
static brz_status turn_upright(Import *import, brz_axis up) {
    static const Affine turns[] = {[BRZ_AXIS_X] = {{{0, 1, 0}, {-1, 0, 0}, {0, 0, 1}}, {0, 0, 0}},
                                   [BRZ_AXIS_Z] = {{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}, {0, 0, 0}}};
    import->top = up == BRZ_AXIS_Y ? BRZ_NODE_NONE : 0;
    return up == BRZ_AXIS_Y ? BRZ_OK
                            : brz_import_node(import, "upright", BRZ_NODE_NONE, &turns[up]);
}

static brz_status import_file(Import *import, const char *path, const brz_import_def *def) {
    TRY(brz_open_source(import->context, path, import->source));
    import->model = brz_new_model(import->context, brz_file_name(path), def->first_material);
    if (!import->model) {
        return BRZ_ERROR_MEMORY;
    }
    TRY(turn_upright(import, def->up));
    Format format = import->source->format;
    TRY(format == FORMAT_GLTF || format == FORMAT_GLB ? brz_read_gltf(import)
                                                      : brz_read_with_assimp(import));
    for (uint32_t i = 0; i < import->model->nodes.count; i++) {
        if (import->model->nodes.items[i].mesh) {
            return BRZ_OK;
        }
    }
    return brz_check_file_triangles(import->source, 0);
}

brz_status brz_model_import(brz_world *world, const char *path, const brz_import_def *def,
                            brz_model *model) {
    if (!world) {
        return BRZ_ERROR_ARGUMENT;
    }
    Context *context = context_of(world);
    REQUIRE(context, path);
    REQUIRE(context, model);
    brz_import_def read;
    TRY(brz_def_read_optional(context, &import_type, def, &read));
    Source source;
    Import import = {.context = context, .source = &source, .scale = read.scale};
    brz_status status = import_file(&import, path, &read);
    brz_free(context, source.bytes.data);
    for (uint32_t i = 0; i < import.images.count; i++) {
        brz_release_image(import.images.items[i]);
    }
    ARRAY_FREE(context, &import.images);
    if (status != BRZ_OK) {
        brz_release_model(context, import.model);
        return status == BRZ_ERROR_MEMORY ? source_out_of_memory(&source) : status;
    }
    return brz_give_model(context, import.model, model);
}
