#include "app/command/bake_warnings.h"

#include "io/images.h"

#include <stdlib.h>

static brz_status note_node_losses(Context *context, Model *source, bool is_glb) {
    const ModelNode *nodes = source->nodes.items;
    const char *left_out = NULL;
    uint32_t count = 0;
    bool has_drawn_mesh = false;
    bool has_extras = false;
    for (uint32_t i = 0; i < source->nodes.count; i++) {
        const Mesh *mesh = nodes[i].mesh;
        has_drawn_mesh |= mesh && nodes[i].use == BRZ_NODE_DRAWN;
        has_extras |=
            nodes[i].properties.count > 0 || (mesh && (mesh->tangents || mesh->second_uvs));
    }
    for (uint32_t i = 0; i < source->nodes.count; i++) {
        bool is_leaf = i + 1 == source->nodes.count || nodes[i + 1].parent != i;
        if (nodes[i].mesh ? has_drawn_mesh && nodes[i].use != BRZ_NODE_DRAWN
                          : is_leaf && source->joints.count == 0) {
            left_out = count++ == 0 ? nodes[i].name : left_out;
        }
    }
    if (count > 0) {
        TRY(brz_add_warning(
            context, source,
            "colliders, lower details and nodes with no mesh are left out: '%s' and %u more",
            left_out, count - 1));
    }
    if (source->joints.count + source->clips.count > 0) {
        TRY(brz_add_warning(
            context, source,
            "skins and clips are left out: the pieces are in the model's own pose"));
    }
    return has_extras && !is_glb
               ? brz_add_warning(
                     context, source,
                     "OBJ has no place for properties, tangents or second UVs: write a GLB")
               : BRZ_OK;
}

static bool fits_obj(const ModelLook *look) {
    return !look_image(look, BRZ_MAP_METAL_ROUGHNESS) && !look_image(look, BRZ_MAP_OCCLUSION) &&
           look->maps[BRZ_MAP_NORMAL].uv_set == 0 && look->maps[BRZ_MAP_EMISSION].uv_set == 0 &&
           look->alpha_mode != BRZ_ALPHA_MASK && look->transmission == 0;
}

static bool fits_glb(const LookImage *image) {
    if (!image || brz_is_common_image(image)) {
        return true;
    }
    Pixels pixels = brz_decode_image(image);
    bool is_decoded = pixels.data;
    free(pixels.data);
    return is_decoded;
}

brz_status brz_note_bake_losses(Context *context, Model *source, bool is_glb) {
    for (uint32_t i = 0; i < source->looks.count; i++) {
        const ModelLook *look = &source->looks.items[i];
        if (!is_glb && !fits_obj(look)) {
            TRY(brz_add_warning(context, source,
                                "OBJ cannot hold all of material '%s': write a GLB", look->name));
        }
        for (brz_map_kind kind = 0; is_glb && kind <= BRZ_MAP_EMISSION; kind++) {
            if (!fits_glb(look_image(look, kind))) {
                TRY(brz_add_warning(context, source,
                                    "a texture of material '%s' cannot be read, and is left out: "
                                    "save it as PNG or JPEG",
                                    look->name));
            }
        }
    }
    return note_node_losses(context, source, is_glb);
}
