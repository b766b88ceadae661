/* The faults of a model that do not stop it from working, and take geometry to find. */
#include "prop/kit.h"

#include "physics/material.h"
#include "prop/overlap.h"

static brz_status check_empty_nodes(Arena *arena, Kit *kit) {
    const KitNode *nodes = kit->nodes.items;
    bool *is_needed = SCRATCH_ZEROED(arena, bool, kit->nodes.count);
    for (uint32_t i = 0; i < kit->nodes.count; i++) {
        uint32_t parent = nodes[i].parent;
        if (parent != NONE) {
            is_needed[parent] = true;
            is_needed[i] |= nodes[parent].source->joint != NONE;
        }
        if (nodes[i].bone != NONE) {
            is_needed[nodes[i].bone] = true;
        }
    }
    for (uint32_t i = 0; i < kit->nodes.count; i++) {
        const ModelNode *source = nodes[i].source;
        if (!is_needed[i] && !source->mesh && source->joint == NONE &&
            nodes[i].role != BRZ_PROP_GRAB) {
            TRY(brz_add_fault(kit, BRZ_PROP_FAULT_EMPTY, i, "delete it, or give it a mesh",
                              "has no triangles, and is left out"));
        }
    }
    return BRZ_OK;
}

static brz_status check_overlaps(Arena *arena, Kit *kit) {
    Occupant *occupants = SCRATCH(arena, Occupant, kit->parts.count + 1);
    uint32_t *nodes = SCRATCH(arena, uint32_t, kit->parts.count + 1);
    uint32_t count = 0;
    for (uint32_t i = 0; i < kit->parts.count; i++) {
        const KitPart *part = &kit->parts.items[i];
        if (is_fixed_piece(&part->traits) && kit->nodes.items[part->node].model->bonds.count == 0) {
            nodes[count] = part->node;
            occupants[count++] =
                (Occupant){.collider = part->collider, .pose = part->pose, .scale = 1};
        }
    }
    brz_measure_overlaps(arena, occupants, count);
    for (uint32_t i = 0; i < count; i++) {
        if (occupants[i].depth > 0.02) {
            TRY(brz_add_fault(kit, BRZ_PROP_FAULT_OVERLAP, nodes[i],
                              "move or shrink their proxies; until then they are cut back",
                              "has a collider that overlaps that of '%.120s' by %.0f%% of its size",
                              kit_name(kit, nodes[occupants[i].other]), 100 * occupants[i].depth));
        }
    }
    return BRZ_OK;
}

static brz_status check_masses(Kit *kit) {
    double whole = part_mass(&kit->alive, 0);
    double sum = 0;
    bool is_stated = false;
    for (uint32_t i = 0; i < kit->parts.count; i++) {
        const KitPart *part = &kit->parts.items[i];
        sum += part_mass(part, whole / kit->alive.mass.mass) * larger(part->traits.copies, 1);
        is_stated |= part->traits.mass > 0 || part->traits.density > 0;
    }
    if (whole > 0 && is_stated && fabs(sum / whole - 1) > 0.05) {
        return brz_add_fault(kit, BRZ_PROP_FAULT_MASS, kit->alive.node,
                             "change the masses, or remove them from the pieces",
                             "weighs %.4g kg, but its pieces add up to %.4g kg", whole, sum);
    }
    return BRZ_OK;
}

static double distance_to(Box box, Vec3 point) {
    return v3_distance(box_nearest(box, point), point);
}

/* Exporters may turn and scale a whole file, so a piece is compared with main. */
static brz_status check_pivot(Kit *kit, const KitPart *part, Box bounds) {
    const KitNode *node = &kit->nodes.items[part->node];
    const ModelNode *main = kit->nodes.items[kit->alive_nodes.items[0]].source;
    Vec3 pivot = part->pose.position;
    double size = v3_length(box_extent(bounds));
    bool is_shared = v3_length(pivot) < 1e-3 * size ||
                     v3_distance(pivot, main->model_pose.position) < 1e-3 * size;
    if (distance_to(bounds, pivot) > 0.5 * size && (part->traits.bone || !is_shared)) {
        TRY(brz_add_fault(kit, BRZ_PROP_FAULT_PIVOT, part->node,
                          "put its origin inside it; for a bone's piece, where the bone starts",
                          "has its pivot %.3g m away from its mesh", distance_to(bounds, pivot)));
    }
    if (node->is_dead || !is_fixed_piece(&part->traits)) {
        return BRZ_OK;
    }
    double difference = 0;
    for (int i = 0; i < 3; i++) {
        Vec3 axis = main->transform.axes[i];
        difference += v3_distance(node->source->transform.axes[i], axis) / v3_length(axis);
    }
    if (difference > 0.01) {
        Quat turn = quat_mul(quat_inverse(main->model_pose.rotation), part->pose.rotation);
        TRY(brz_add_fault(kit, BRZ_PROP_FAULT_PIVOT, part->node,
                          "apply or freeze its rotation and scale", "has a %s that was not reset",
                          fabs(turn.w) < 0.999999 ? "rotation" : "scale"));
    }
    return BRZ_OK;
}

static brz_status check_main(Kit *kit, Box bounds) {
    double away = distance_to(bounds, v3(0, 0, 0));
    if (away > v3_length(box_extent(bounds))) {
        TRY(brz_add_fault(kit, BRZ_PROP_FAULT_PIVOT, kit->alive.node,
                          "move the whole prop to the origin, which is its pivot in the game",
                          "lies %.3g m away from the origin", away));
    }
    /* Quarter turns are how exporters change the up axis. */
    Mat3 turn = mat3_from_quat(kit->alive.pose.rotation);
    double sum = 0;
    for (int i = 0; i < 3; i++) {
        sum += fabs(turn.rows[i].x) + fabs(turn.rows[i].y) + fabs(turn.rows[i].z);
    }
    return sum < 3.01 ? BRZ_OK
                      : brz_add_fault(kit, BRZ_PROP_FAULT_PIVOT, kit->alive.node,
                                      "apply or freeze its rotation and scale",
                                      "has a rotation that was not reset");
}

static brz_status check(Arena *arena, void *data) {
    Kit *kit = data;
    Box whole = brz_part_bounds(&kit->alive);
    TRY(check_empty_nodes(arena, kit));
    TRY(check_overlaps(arena, kit));
    TRY(check_masses(kit));
    TRY(check_main(kit, whole));
    for (uint32_t i = 0; i < kit->parts.count; i++) {
        const KitPart *part = &kit->parts.items[i];
        Box bounds = brz_part_bounds(part);
        double beyond = larger(distance_to(whole, bounds.low), distance_to(whole, bounds.high));
        TRY(check_pivot(kit, part, bounds));
        if (is_fixed_piece(&part->traits) && beyond > 0.05 * v3_length(box_extent(whole))) {
            TRY(brz_add_fault(kit, BRZ_PROP_FAULT_OUTSIDE, part->node,
                              "move it to its place in main, or make it generic",
                              "reaches %.3g m outside main", beyond));
        }
    }
    return BRZ_OK;
}

brz_status brz_check_kit(Kit *kit) {
    return brz_arena_run(&kit->context->scratch, check, kit);
}

brz_status brz_check_surfaces(Kit *kit, Physics *physics) {
    for (uint32_t i = 0; i < kit->nodes.count; i++) {
        const KitNode *node = &kit->nodes.items[i];
        if (node->traits.surface && brz_find_property(node->source, "surface") &&
            !brz_find_material(physics, node->traits.surface)) {
            TRY(brz_add_fault(kit, BRZ_PROP_FAULT_UNKNOWN_SURFACE, i,
                              "use a preset's name, or create a material with that surface first",
                              "has surface = '%.60s', but no physics material has that name",
                              node->traits.surface));
        }
    }
    return BRZ_OK;
}
