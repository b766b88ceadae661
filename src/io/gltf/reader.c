#include "io/gltf/reader.h"

#include <string.h>

/* Extensions that put something into a scene for which a model has no place. */
static brz_status warn_of_losses(GltfReader *reader) {
    static const char *const losses[][2] = {
        {"KHR_lights_punctual", "lights are left out"},
        {"KHR_materials_variants", "material variants are left out: the default is kept"},
        {"MSFT_lod", "the levels of detail of MSFT_lod are left out"}};
    size_t i;
    json_t *used;
    json_array_foreach(gltf_list(reader, "extensionsUsed"), i, used) {
        for (size_t k = 0; json_is_string(used) && k < COUNT_OF(losses); k++) {
            if (strcmp(json_string_value(used), losses[k][0]) == 0) {
                TRY(WARN(reader->import, "%s", losses[k][1]));
            }
        }
    }
    return BRZ_OK;
}

static size_t length_of(const GltfReader *reader, const char *list) {
    return json_array_size(gltf_list(reader, list));
}

static brz_status read_stages(Arena *arena, void *data) {
    GltfReader *reader = data;
    TRY(brz_parse_gltf(reader));
    reader->import->model->is_from_blender =
        strstr(gltf_text(gltf_list(reader, "asset"), "generator", ""), "Blender");
    reader->buffers = SCRATCH_ZEROED(arena, Span, length_of(reader, "buffers") + 1);
    reader->views = SCRATCH_ZEROED(arena, Span, length_of(reader, "bufferViews") + 1);
    reader->images = SCRATCH_ZEROED(arena, LookImage *, length_of(reader, "images") + 1);
    reader->looks = SCRATCH_ZEROED(arena, GltfLook, length_of(reader, "materials") + 1);
    TRY(brz_read_gltf_nodes(arena, reader));
    TRY(brz_read_gltf_meshes(arena, reader));
    TRY(brz_read_gltf_clips(arena, reader));
    TRY(brz_read_gltf_bonds(arena, reader));
    return warn_of_losses(reader);
}

brz_status brz_read_gltf(Import *import) {
    Context *context = import->context;
    GltfReader reader = {.import = import, .source = import->source};
    brz_status status = brz_arena_run(&context->scratch, read_stages, &reader);
    (void)brz_unpack_draco(&reader, NULL);
    for (uint32_t i = 0; i < reader.blocks.count; i++) {
        brz_free(context, reader.blocks.items[i]);
    }
    ARRAY_FREE(context, &reader.blocks);
    brz_gltf_free(reader.document);
    json_decref(reader.root);
    return status;
}
