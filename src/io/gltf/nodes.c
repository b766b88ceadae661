/* The scene's tree, with GPU instances as nodes of their own. */
#include "io/gltf/reader.h"

#include <stdio.h>
#include <string.h>

/* Trees are walked by recursion. */
enum { DEEPEST_NODE = 500 };
enum { MOST_INSTANCES = 1000000 };

typedef struct Placement {
    float translation[3], rotation[4], scale[3];
} Placement;

static const Placement at_origin = {.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};

/* In floats, as glTF's own numbers are. The shape of pieces depends on this rounding. */
static Affine affine_of_placement(const Placement *placement) {
    const float *q = placement->rotation;
    const float x = q[0], y = q[1], z = q[2], w = q[3];
    const float axes[3][3] = {{1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)},
                              {2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)},
                              {2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)}};
    float matrix[16] = {[15] = 1};
    for (int i = 0; i < 3; i++) {
        for (int k = 0; k < 3; k++) {
            matrix[4 * i + k] = axes[i][k] * placement->scale[i];
        }
        matrix[12 + i] = placement->translation[i];
    }
    return brz_affine_read(matrix);
}

static void narrow_numbers(GltfNumbers numbers, float *floats) {
    for (size_t i = 0; i < numbers.count; i++) {
        floats[i] = (float)numbers.items[i];
    }
}

static Affine local_transform(const GltfNode *node) {
    Placement placement = at_origin;
    float matrix[16];
    narrow_numbers(node->matrix, matrix);
    narrow_numbers(node->translation, placement.translation);
    narrow_numbers(node->rotation, placement.rotation);
    narrow_numbers(node->scale, placement.scale);
    return node->matrix.count > 0 ? brz_affine_read(matrix) : affine_of_placement(&placement);
}

/* It gets the properties of the file's node, over those of its mesh. */
static brz_status add_node(Arena *arena, GltfReader *reader, const char *name, uint32_t parent,
                           Affine local, GltfOrigin origin) {
    Import *import = reader->import;
    local.origin = v3_scale(local.origin, import->scale);
    TRY(brz_import_node(import, name, parent, &local));
    SCRATCH_PUSH(arena, &reader->origins, origin);
    ModelNode *added = &import->model->nodes.items[import->model->nodes.count - 1];
    TRY(brz_import_extras(arena, added,
                          json_object_get(gltf_item(reader, "meshes", origin.mesh), "extras")));
    return brz_import_extras(arena, added,
                             json_object_get(gltf_item(reader, "nodes", origin.node), "extras"));
}

static brz_status add_instances(Arena *arena, GltfReader *reader, const json_t *attributes,
                                const char *name, GltfOrigin origin) {
    static const char *const keys[] = {"TRANSLATION", "ROTATION", "SCALE"};
    Floats lists[3] = {{0}};
    uint32_t count = 0;
    for (int k = 0; k < 3; k++) {
        json_int_t accessor = gltf_whole(attributes, keys[k], -1);
        if (accessor >= 0) {
            TRY(brz_read_floats(arena, reader, plain_floats(keys[k], accessor, k == 1 ? 4 : 3),
                                &lists[k]));
            if (count > 0 && lists[k].count != count) {
                return REFUSE(reader->source, "the instances of node %d differ in number",
                              origin.node);
            }
            count = lists[k].count;
        }
    }
    if (reader->origins.count + (size_t)count > MOST_INSTANCES) {
        return FAIL(reader->import->context, BRZ_ERROR_LIMIT,
                    "cannot read '%s': it has more than a million instances", reader->source->path);
    }
    size_t size = strlen(name) + 16;
    char *numbered = SCRATCH(arena, char, size);
    for (uint32_t i = 0; i < (count > 0 ? count : 1); i++) {
        Placement placement = at_origin;
        float *fields[] = {placement.translation, placement.rotation, placement.scale};
        for (int k = 0; k < 3; k++) {
            size_t width = (size_t)lists[k].width;
            if (lists[k].values) {
                memcpy(fields[k], lists[k].values + width * i, width * sizeof(float));
            }
        }
        (void)snprintf(numbered, size, "%s.%03u", name, i + 1);
        TRY(add_node(arena, reader, numbered, reader->nodes[origin.node],
                     affine_of_placement(&placement), origin));
    }
    return BRZ_OK;
}

/* Those of the mesh, or with `is_default`, the look of its primitives that have none. */
static brz_status read_materials(GltfReader *reader, int mesh, bool is_default) {
    size_t count = mesh >= 0 ? brz_gltf_mesh(reader->document, (size_t)mesh).primitive_count : 0;
    for (size_t p = 0; p < count; p++) {
        int material = brz_gltf_primitive(reader->document, (size_t)mesh, p).material;
        if (brz_is_gltf_surface(reader, (size_t)mesh, p) && (material < 0) == is_default) {
            TRY(brz_read_gltf_material(reader, material));
        }
    }
    return BRZ_OK;
}

/* Looks are numbered as they are met, with a node's after those of its children, and the default
 * last. */
static brz_status add_tree(Arena *arena, GltfReader *reader, int index, uint32_t parent) {
    GltfNode node = brz_gltf_node(reader->document, (size_t)index);
    json_t *stored = gltf_item(reader, "nodes", index);
    json_t *instances =
        json_object_get(gltf_extension(stored, "EXT_mesh_gpu_instancing"), "attributes");
    const char *name =
        gltf_text(stored, "name", gltf_text(gltf_item(reader, "meshes", node.mesh), "name", ""));
    reader->nodes[index] = reader->import->model->nodes.count;
    TRY(add_node(arena, reader, name, parent, local_transform(&node),
                 (GltfOrigin){index, instances ? -1 : node.mesh}));
    if (instances && node.mesh >= 0) {
        TRY(add_instances(arena, reader, instances, name, (GltfOrigin){index, node.mesh}));
    }
    for (size_t i = 0; i < node.children.count; i++) {
        TRY(add_tree(arena, reader, node.children.items[i], reader->nodes[index]));
    }
    return read_materials(reader, node.mesh, false);
}

/* Fills each node's parent + 1. */
static brz_status check_tree(const GltfReader *reader, size_t *parents) {
    const GltfCounts *counts = &reader->counts;
    for (size_t i = 0; i < counts->nodes; i++) {
        GltfNode node = brz_gltf_node(reader->document, i);
        bool lacks_mesh = node.mesh >= 0 && (size_t)node.mesh >= counts->meshes;
        if (lacks_mesh || (node.skin >= 0 && (size_t)node.skin >= counts->skins)) {
            return REFUSE(reader->source, "node %zu has a %s that is not in the file", i,
                          lacks_mesh ? "mesh" : "skin");
        }
        for (size_t k = 0; k < node.children.count; k++) {
            size_t child = (size_t)node.children.items[k];
            if (child >= counts->nodes || parents[child]) {
                return REFUSE(reader->source, "a child of node %zu is missing, or has two parents",
                              i);
            }
            parents[child] = i + 1;
        }
    }
    for (size_t i = 0; i < counts->nodes; i++) {
        int depth = 0;
        for (size_t up = parents[i]; up; up = parents[up - 1]) {
            if (++depth == DEEPEST_NODE) {
                return REFUSE(reader->source, "its nodes form a loop, or are nested over %d deep",
                              depth);
            }
        }
    }
    return BRZ_OK;
}

/* Each tree that the scene reaches into is taken whole, and once. With no scene, all are. */
brz_status brz_read_gltf_nodes(Arena *arena, GltfReader *reader) {
    size_t count = reader->counts.nodes;
    size_t *parents = SCRATCH_ZEROED(arena, size_t, count + 1);
    TRY(check_tree(reader, parents));
    reader->nodes = SCRATCH(arena, uint32_t, count + 1);
    for (size_t i = 0; i < count; i++) {
        reader->nodes[i] = BRZ_NODE_NONE;
    }
    if (reader->import->top != BRZ_NODE_NONE) {
        SCRATCH_PUSH(arena, &reader->origins, (GltfOrigin){-1, -1});
    }
    json_t *scene = gltf_item(reader, "scenes", gltf_whole(reader->root, "scene", 0));
    json_t *listed = json_object_get(scene, "nodes");
    for (size_t i = 0; i < (scene ? json_array_size(listed) : count); i++) {
        size_t root = scene ? (size_t)json_integer_value(json_array_get(listed, i)) : i;
        if (root >= count) {
            return REFUSE(reader->source, "its scene has a node that is not in the file");
        }
        while (parents[root]) {
            root = parents[root] - 1;
        }
        if (reader->nodes[root] == BRZ_NODE_NONE) {
            TRY(add_tree(arena, reader, (int)root, reader->import->top));
        }
    }
    for (uint32_t i = 0; i < reader->origins.count; i++) {
        TRY(read_materials(reader, reader->origins.items[i].mesh, true));
    }
    if (json_object_size(json_object_get(scene, "extras")) > 0) {
        TRY(WARN(reader->import, "the scene's own properties are left out: put them on a node"));
    }
    size_t scenes = json_array_size(gltf_list(reader, "scenes"));
    return scene && scenes > 1
               ? WARN(reader->import, "of its %zu scenes only the default one is read", scenes)
               : BRZ_OK;
}
