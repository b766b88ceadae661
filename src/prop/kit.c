#include "prop/kit.h"

#include "geometry/solid.h"

static void free_part(Context *context, KitPart *part) {
    for (uint32_t i = 0; i < part->lods.count; i++) {
        brz_release_mesh(context, part->lods.items[i]);
    }
    ARRAY_FREE(context, &part->lods);
    brz_release_mesh(context, part->mesh);
    brz_release_collider(context, part->collider);
}

void brz_free_kit(Kit *kit) {
    if (!kit) {
        return;
    }
    Context *context = kit->context;
    free_part(context, &kit->alive);
    for (uint32_t i = 0; i < kit->parts.count; i++) {
        free_part(context, &kit->parts.items[i]);
    }
    for (uint32_t i = 0; i < kit->faults.count; i++) {
        brz_free(context, kit->faults.items[i].message);
    }
    for (uint32_t i = 0; i < kit->models.count; i++) {
        brz_release_model(context, kit->models.items[i]);
    }
    ARRAY_FREE(context, &kit->models);
    ARRAY_FREE(context, &kit->nodes);
    ARRAY_FREE(context, &kit->alive_nodes);
    ARRAY_FREE(context, &kit->parts);
    ARRAY_FREE(context, &kit->helpers);
    ARRAY_FREE(context, &kit->grabs);
    ARRAY_FREE(context, &kit->surfaces);
    ARRAY_FREE(context, &kit->faults);
    brz_free(context, kit);
}

static brz_status add_model(Kit *kit, Model *model) {
    if (!ARRAY_RESERVE(kit->context, &kit->models, 1) ||
        !ARRAY_RESERVE(kit->context, &kit->nodes, model->nodes.count)) {
        return BRZ_ERROR_MEMORY;
    }
    uint32_t first = kit->nodes.count;
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        const ModelNode *source = &model->nodes.items[i];
        KitNode node = {.model = model,
                        .source = source,
                        .index = i,
                        .parent = source->parent == NONE ? NONE : first + source->parent,
                        .owner = NONE,
                        .bone = NONE,
                        .part = NONE,
                        .is_dead = kit->models.count > 0};
        ARRAY_APPEND(&kit->nodes, node);
    }
    ARRAY_APPEND(&kit->models, retain_model(model));
    return BRZ_OK;
}

static brz_status find_alive(Kit *kit, Box *bounds) {
    *bounds = box_empty();
    for (uint32_t i = 0; i < kit->nodes.count; i++) {
        if (kit->nodes.items[i].is_alive) {
            *bounds = box_union(*bounds, brz_node_bounds(kit->models.items[0], i));
            if (!ARRAY_PUSH(kit->context, &kit->alive_nodes, i)) {
                return BRZ_ERROR_MEMORY;
            }
        }
    }
    return kit->alive_nodes.count > 0
               ? BRZ_OK
               : FAIL(kit->context, BRZ_ERROR_MESH,
                      "model '%s' has no mesh to show while it is alive: name one 'main'",
                      kit_name(kit, NONE));
}

/* A piece with less than `least_volume` could not be seen, and would only trouble the solver. */
static brz_status add_piece(Arena *arena, Kit *kit, uint32_t index, double least_volume) {
    KitNode *node = &kit->nodes.items[index];
    Mesh *mesh;
    Solid *solid = NULL;
    TRY(brz_place_node(kit->context, node->model, node->index, &mesh));
    brz_status status = brz_make_solid(kit->context, mesh, &solid);
    if (status == BRZ_ERROR_MESH || (status == BRZ_OK && solid->mass.mass < least_volume)) {
        node->role = BRZ_PROP_UNUSED;
        return brz_add_fault(kit, BRZ_PROP_FAULT_EMPTY, index,
                             "delete it, or join it to a neighbour",
                             "is a sliver with next to no volume, and is left out");
    }
    TRY(status);
    kit->piece_count += node->traits.copies > 0 ? node->traits.copies : 1;

    if (!ARRAY_RESERVE(kit->context, &kit->parts, 1)) {
        return BRZ_ERROR_MEMORY;
    }
    node->part = kit->parts.count;
    KitPart part = {.node = index,
                    .traits = node->traits,
                    .pose = node->source->model_pose,
                    .mesh = retain_mesh(mesh)};
    ARRAY_APPEND(&kit->parts, part);
    return brz_prepare_dead_part(arena, kit, &kit->parts.items[node->part]);
}

/* Nodes may share a mesh, so a small file can hold far more than it seems to. */
static brz_status check_size(const Kit *kit) {
    uint64_t pieces = 0;
    uint64_t triangles = 0;
    for (uint32_t i = 0; i < kit->nodes.count; i++) {
        const KitNode *node = &kit->nodes.items[i];
        if (is_dead_role(node->role) && node->source->mesh) {
            pieces += node->traits.copies > 0 ? node->traits.copies : 1;
            triangles += node->source->mesh->index_count / 3;
        }
    }
    if (pieces > MAX_PROP_PIECES || triangles > MESH_MAX_TRIANGLES) {
        return FAIL(
            kit->context, BRZ_ERROR_LIMIT, "model '%s' has more than %s", kit_name(kit, NONE),
            pieces > MAX_PROP_PIECES ? "100,000 pieces" : "5 million triangles in its pieces");
    }
    return BRZ_OK;
}

static brz_status list_helpers(Kit *kit) {
    for (uint32_t i = 0; i < kit->nodes.count; i++) {
        brz_prop_role role = kit->nodes.items[i].role;
        if ((role == BRZ_PROP_COLLIDER || role == BRZ_PROP_LOD) &&
            !ARRAY_PUSH(kit->context, &kit->helpers, i)) {
            return BRZ_ERROR_MEMORY;
        }
    }
    return BRZ_OK;
}

static brz_status build(Arena *arena, void *data) {
    Kit *kit = data;
    TRY(brz_assign_roles(kit));
    TRY(check_size(kit));
    TRY(list_helpers(kit));
    Box bounds;
    TRY(find_alive(kit, &bounds));
    double size = v3_length(box_extent(bounds));
    for (uint32_t i = 0; i < kit->nodes.count; i++) {
        const KitNode *node = &kit->nodes.items[i];
        ArenaMark mark = arena_mark(arena);
        if (is_dead_role(node->role) && node->source->mesh) {
            TRY(add_piece(arena, kit, i, 1e-9 * size * size * size));
        }
        brz_arena_rewind(arena, mark);
        if (node->role == BRZ_PROP_GRAB && !ARRAY_PUSH(kit->context, &kit->grabs, i)) {
            return BRZ_ERROR_MEMORY;
        }
    }
    return brz_prepare_alive_part(arena, kit);
}

brz_status brz_make_kit(Context *context, Model *const *models, uint32_t count, Kit **kit) {
    Kit *made = NEW(context, Kit);
    if (!made) {
        return BRZ_ERROR_MEMORY;
    }
    made->context = context;
    made->alive.node = NONE;
    brz_status status = BRZ_OK;
    for (uint32_t i = 0; status == BRZ_OK && i < count; i++) {
        status = add_model(made, models[i]);
    }
    if (status == BRZ_OK) {
        status = brz_arena_run(&context->scratch, build, made);
    }
    if (status != BRZ_OK) {
        brz_free_kit(made);
        return status;
    }
    *kit = made;
    return BRZ_OK;
}

Box brz_part_bounds(const KitPart *part) {
    Box bounds = box_empty();
    for (uint32_t v = 0; v < part->mesh->vertex_count; v++) {
        bounds = box_include(bounds, pose_apply(part->pose, v3_widen(part->mesh->positions[v])));
    }
    return bounds;
}
