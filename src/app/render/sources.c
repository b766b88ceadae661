#include "app/render/sources.h"

#include "io/file.h"

#include <string.h>

static char *copy_text(Arena *arena, const char *text, size_t length) {
    return memcpy(SCRATCH_ZEROED(arena, char, length + 1), text, length);
}

static Box placed_bounds(const ModelNode *node) {
    Affine from_model = affine_of_pose(pose_inverse(node->model_pose));
    Affine transform = affine_mul(&from_model, &node->transform);
    Box bounds = box_empty();
    for (uint32_t v = 0; v < node->mesh->vertex_count; v++) {
        bounds = box_include(bounds, affine_point(&transform, v3_widen(node->mesh->positions[v])));
    }
    return bounds;
}

void brz_note_source_nodes(Arena *arena, const Model *model, SourceNodes *nodes) {
    const char *stem =
        copy_text(arena, model->name, (size_t)(brz_file_extension(model->name) - model->name));
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        const ModelNode *node = &model->nodes.items[i];
        if (!node->mesh || node->use != BRZ_NODE_DRAWN) {
            continue;
        }
        ModelProperty *properties = SCRATCH(arena, ModelProperty, node->properties.count + 1);
        for (uint32_t k = 0; k < node->properties.count; k++) {
            ModelProperty own = node->properties.items[k];
            properties[k] =
                (ModelProperty){copy_text(arena, own.key, strlen(own.key)),
                                copy_text(arena, own.value, strlen(own.value)), own.is_json};
        }
        uint32_t count = node->mesh->range_count;
        brz_mesh_range *ranges = SCRATCH(arena, brz_mesh_range, count);
        SourceNode noted = {.name = *node->name ? copy_text(arena, node->name, strlen(node->name))
                                                : stem,
                            .model_name = stem,
                            .properties = properties,
                            .property_count = node->properties.count,
                            .ranges = memcpy(ranges, node->mesh->ranges, count * sizeof *ranges),
                            .range_count = count,
                            .bounds = {placed_bounds(node), brz_node_bounds(model, i)}};
        SCRATCH_PUSH(arena, nodes, noted);
    }
}

static bool shares_a_material(const SourceNode *node, const brz_mesh_view *mesh) {
    for (uint32_t r = 0; r < mesh->range_count; r++) {
        for (uint32_t k = 0; k < node->range_count; k++) {
            if (node->ranges[k].material == mesh->ranges[r].material) {
                return true;
            }
        }
    }
    return false;
}

static bool has_bounds(const brz_mesh_view *mesh, Box bounds) {
    return v3_distance(v3_widen(mesh->low), bounds.low) +
               v3_distance(v3_widen(mesh->high), bounds.high) <
           1e-4 * v3_length(box_extent(bounds));
}

Provenance brz_trace_mesh(const SourceNodes *nodes, const brz_mesh_view *mesh, uint32_t *uses) {
    const SourceNode *kin = NULL;
    uint32_t kin_count = 0;
    uint32_t same = nodes->count;
    for (uint32_t i = 0; i < nodes->count; i++) {
        const SourceNode *node = &nodes->items[i];
        if (!shares_a_material(node, mesh)) {
            continue;
        }
        kin = node;
        kin_count++;
        if ((has_bounds(mesh, node->bounds[0]) || has_bounds(mesh, node->bounds[1])) &&
            (same == nodes->count || uses[i] < uses[same])) {
            same = i;
        }
    }
    if (same < nodes->count) {
        uses[same]++;
        return (Provenance){nodes->items[same].name, &nodes->items[same], false};
    }
    Provenance found = {kin_count == 1 ? kin->name
                        : kin          ? kin->model_name
                                       : NULL,
                        kin_count == 1 ? kin : NULL, false};
    for (uint32_t r = 0; r < mesh->range_count; r++) {
        found.is_piece |= mesh->ranges[r].is_cut != 0;
    }
    return found;
}
