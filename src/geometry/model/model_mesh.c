/* Meshes made from a model's nodes: placed, merged and posed. */
#include "geometry/extras.h"
#include "geometry/model/skin.h"

#include <string.h>

typedef struct Merge {
    const Model *model;
    const uint32_t *nodes; /* null for `root` and all below it */
    uint32_t count;
    uint32_t root;
    const Affine *joints;
    Pose frame;
    Mesh *mesh;
} Merge;

/* Returns the bounds. The arrays may be null; `tangents` holds those at rest. */
static Box pose_node(const Model *model, uint32_t index, const Affine *joints, Pose frame,
                     brz_vec3 *positions, brz_vec3 *normals, float *tangents) {
    const ModelNode *node = &model->nodes.items[index];
    Affine into_frame = affine_of_pose(pose_inverse(frame));
    Affine posed = brz_posed_node(model, index, joints);
    Affine transform = affine_mul(&into_frame, &posed);
    Box bounds = box_empty();
    for (uint32_t v = 0; node->mesh && v < node->mesh->vertex_count; v++) {
        if (node->influences) {
            posed = brz_posed_vertex(model, index, v, joints);
            transform = affine_mul(&into_frame, &posed);
        }
        Vec3 point = affine_point(&transform, v3_widen(node->mesh->positions[v]));
        if (positions) {
            positions[v] = v3_narrow(point);
            point = v3_widen(positions[v]);
        }
        if (normals) {
            normals[v] = v3_narrow(brz_affine_normal(&transform, v3_widen(node->mesh->normals[v])));
        }
        if (tangents) {
            brz_transform_tangent(&tangents[4 * (size_t)v], &transform);
        }
        bounds = box_include(bounds, point);
    }
    return bounds;
}

/* Judged at rest, so that every pose has the same triangles. */
static bool is_mirrored(const Model *model, uint32_t index) {
    const ModelNode *node = &model->nodes.items[index];
    Affine rest = node->influences ? brz_posed_vertex(model, index, 0, NULL) : node->transform;
    return affine_determinant(&rest) < 0;
}

static void copy_attributes(Mesh *to, size_t first, const Mesh *from) {
    size_t count = from->vertex_count;
    if (to->uvs && from->uvs) {
        memcpy(to->uvs + 2 * first, from->uvs, 2 * count * sizeof(float));
    } else if (to->uvs) {
        memset(to->uvs + 2 * first, 0, 2 * count * sizeof(float));
    }
    if (to->colors && from->colors) {
        memcpy(to->colors + 4 * first, from->colors, 4 * count);
    } else if (to->colors) {
        memset(to->colors + 4 * first, 255, 4 * count);
    }
    brz_copy_extras(to, first, from);
}

static uint32_t find_range(const brz_mesh_range *ranges, uint32_t count, brz_mesh_range like) {
    uint32_t i = 0;
    while (i < count && (ranges[i].material != like.material || ranges[i].is_cut != like.is_cut)) {
        i++;
    }
    return i;
}

/* Each of the merged mesh's ranges grows from empty as the nodes are added. */
static void add_triangles(Mesh *to, uint32_t first_vertex, const Mesh *from, bool mirrored) {
    for (uint32_t r = 0; r < from->range_count; r++) {
        brz_mesh_range source = from->ranges[r];
        brz_mesh_range *range = &to->ranges[find_range(to->ranges, to->range_count, source)];
        const uint32_t *in = from->indices + source.first_index;
        uint32_t *out = to->indices + range->first_index + range->index_count;
        for (uint32_t i = 0; i < source.index_count; i += 3) {
            out[i] = first_vertex + in[i];
            out[i + 1] = first_vertex + in[i + (mirrored ? 2 : 1)];
            out[i + 2] = first_vertex + in[i + (mirrored ? 1 : 2)];
        }
        range->index_count += source.index_count;
    }
}

/* Finds the size of the merged mesh, and its ranges: one for each material. */
static brz_status measure(Arena *arena, const Merge *merge, MeshSize *size,
                          brz_mesh_range **merged_ranges) {
    ARRAY(brz_mesh_range) ranges = {0};
    for (uint32_t i = 0; i < merge->count; i++) {
        const Mesh *mesh = merge->model->nodes.items[merge->nodes[i]].mesh;
        if (!mesh) {
            continue;
        }
        size->vertex_count += mesh->vertex_count;
        size->index_count += mesh->index_count;
        size->has_uvs |= mesh->uvs != NULL;
        size->has_colors |= mesh->colors != NULL;
        size->extras |= mesh->extras;
        if (size->index_count > 15000000 || size->vertex_count > 1U << 30) {
            return FAIL(arena->context, BRZ_ERROR_LIMIT,
                        "model '%s' has more than 5 million triangles", merge->model->name);
        }
        for (uint32_t r = 0; r < mesh->range_count; r++) {
            uint32_t found = find_range(ranges.items, ranges.count, mesh->ranges[r]);
            if (found >= ranges.count) {
                SCRATCH_PUSH(arena, &ranges, mesh->ranges[r]);
            } else {
                ranges.items[found].index_count += mesh->ranges[r].index_count;
            }
        }
    }
    if (ranges.count == 0) {
        return FAIL(arena->context, BRZ_ERROR_MESH, "model '%s' has no triangles%s",
                    merge->model->name, merge->count < merge->model->nodes.count ? " there" : "");
    }
    size->range_count = ranges.count;
    *merged_ranges = ranges.items;
    return BRZ_OK;
}

static bool has_drawn_mesh(const Model *model, uint32_t root) {
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        const ModelNode *node = &model->nodes.items[i];
        if (node->mesh && node->use == BRZ_NODE_DRAWN && brz_node_is_under(model, i, root)) {
            return true;
        }
    }
    return false;
}

static bool is_merged(const Model *model, uint32_t node, uint32_t root, bool drawn_only) {
    return (!drawn_only || model->nodes.items[node].use == BRZ_NODE_DRAWN) &&
           brz_node_is_under(model, node, root);
}

static brz_status merge_job(Arena *arena, void *data) {
    Merge *merge = data;
    const Model *model = merge->model;
    if (!merge->nodes) {
        uint32_t *nodes = SCRATCH(arena, uint32_t, model->nodes.count + 1);
        bool drawn_only = has_drawn_mesh(model, merge->root);
        for (uint32_t i = 0; i < model->nodes.count; i++) {
            nodes[merge->count] = i;
            merge->count += is_merged(model, i, merge->root, drawn_only);
        }
        merge->nodes = nodes;
    }
    MeshSize size = {0};
    brz_mesh_range *ranges = NULL;
    TRY(measure(arena, merge, &size, &ranges));
    Mesh *mesh = merge->mesh = brz_allocate_mesh(arena->context, size);
    if (!mesh) {
        return BRZ_ERROR_MEMORY;
    }
    for (uint32_t r = 0, first = 0; r < size.range_count; first += ranges[r++].index_count) {
        mesh->ranges[r] = (brz_mesh_range){first, 0, ranges[r].material, ranges[r].is_cut};
    }
    mesh->bounds = box_empty();
    for (uint32_t i = 0, first = 0; i < merge->count; i++) {
        const Mesh *part = model->nodes.items[merge->nodes[i]].mesh;
        if (!part) {
            continue;
        }
        copy_attributes(mesh, first, part);
        Box bounds = pose_node(model, merge->nodes[i], merge->joints, merge->frame,
                               mesh->positions + first, mesh->normals + first,
                               part->tangents ? mesh->tangents + 4 * (size_t)first : NULL);
        mesh->bounds = box_union(mesh->bounds, bounds);
        add_triangles(mesh, first, part, is_mirrored(model, merge->nodes[i]));
        first += part->vertex_count;
    }
    brz_finish_tangents(mesh);
    return BRZ_OK;
}

static brz_status run_merge(Context *context, Merge merge, Mesh **mesh) {
    TRY(brz_arena_run(&context->scratch, merge_job, &merge));
    *mesh = merge.mesh;
    return BRZ_OK;
}

brz_status brz_pose_nodes(Context *context, const Model *model, const uint32_t *nodes,
                          uint32_t count, const Affine *joints, Pose frame, Mesh **mesh) {
    static const uint32_t no_nodes[1];
    Merge merge = {model, nodes ? nodes : no_nodes, count, BRZ_NODE_NONE, joints, frame, NULL};
    return run_merge(context, merge, mesh);
}

brz_status brz_merge_nodes(Context *context, const Model *model, const uint32_t *nodes,
                           uint32_t count, Pose frame, Mesh **mesh) {
    return brz_pose_nodes(context, model, nodes, count, NULL, frame, mesh);
}

brz_status brz_merge_subtree(Context *context, const Model *model, uint32_t node, Pose frame,
                             Mesh **mesh) {
    return run_merge(context, (Merge){.model = model, .root = node, .frame = frame}, mesh);
}

brz_status brz_pose_model(Context *context, const Model *model, const Affine *joints, Mesh **mesh) {
    Merge all = {.model = model, .root = BRZ_NODE_NONE, .joints = joints, .frame = pose_identity()};
    return run_merge(context, all, mesh);
}

brz_status brz_merge_under(Context *context, Model *model, uint32_t node, Mesh **mesh) {
    Mesh **kept = &model->nodes.items[node].merged;
    TRY(*kept ? BRZ_OK : brz_merge_subtree(context, model, node, pose_identity(), kept));
    *mesh = *kept;
    return BRZ_OK;
}

brz_status brz_merge_model(Context *context, Model *model, Mesh **mesh) {
    if (!model->merged) {
        TRY(brz_pose_model(context, model, NULL, &model->merged));
    }
    *mesh = model->merged;
    return BRZ_OK;
}

/* True if model_pose alone places the mesh, to the precision of its floats. */
static bool is_unscaled(const ModelNode *node) {
    Affine rigid = affine_of_pose(node->model_pose);
    for (int i = 0; i < 3; i++) {
        if (v3_distance(rigid.axes[i], node->transform.axes[i]) > 3e-7) {
            return false;
        }
    }
    return !node->influences;
}

brz_status brz_place_node(Context *context, Model *model, uint32_t node, Mesh **mesh) {
    ModelNode *found = &model->nodes.items[node];
    if (!found->mesh) {
        return FAIL(context, BRZ_ERROR_ARGUMENT, "node '%s' has no mesh", found->name);
    }
    if (!found->placed && is_unscaled(found)) {
        found->placed = retain_mesh(found->mesh);
    } else if (!found->placed) {
        TRY(brz_merge_nodes(context, model, &node, 1, found->model_pose, &found->placed));
    }
    *mesh = found->placed;
    return BRZ_OK;
}

void brz_pose_vertices(const Model *model, const Affine *joints, brz_vec3 *positions,
                       brz_vec3 *normals) {
    bool drawn_only = has_drawn_mesh(model, BRZ_NODE_NONE);
    for (uint32_t i = 0, first = 0; i < model->nodes.count; i++) {
        const Mesh *mesh = model->nodes.items[i].mesh;
        if (mesh && is_merged(model, i, BRZ_NODE_NONE, drawn_only)) {
            pose_node(model, i, joints, pose_identity(), positions + first,
                      normals ? normals + first : NULL, NULL);
            first += mesh->vertex_count;
        }
    }
}

Box brz_node_bounds(const Model *model, uint32_t node) {
    return pose_node(model, node, NULL, pose_identity(), NULL, NULL, NULL);
}

Box brz_subtree_bounds(const Model *model, uint32_t node) {
    Box bounds = box_empty();
    bool drawn_only = has_drawn_mesh(model, node);
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        if (is_merged(model, i, node, drawn_only)) {
            bounds = box_union(bounds, brz_node_bounds(model, i));
        }
    }
    return bounds;
}
