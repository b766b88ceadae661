/* The geometry of a kit's parts: meshes, lower details, colliders, inertia and edges. */
#include "prop/kit.h"

#include "fracture/fracture.h"

#include <string.h>

typedef struct HullList {
    ARRAY(Hull) hulls;
} HullList;

/* Adds the collider's hulls, moved by `pose`. They share its topology, so it must outlast them. */
static void add_hulls(Arena *arena, HullList *list, const Collider *collider, Pose pose) {
    for (uint32_t h = 0; h < collider->hull_count; h++) {
        Hull hull = collider->hulls[h];
        brz_vec3 *vertices = SCRATCH(arena, brz_vec3, hull.vertex_count);
        HullFace *faces = SCRATCH(arena, HullFace, hull.face_count);
        for (uint32_t v = 0; v < hull.vertex_count; v++) {
            vertices[v] = v3_narrow(pose_apply(pose, v3_widen(hull.vertices[v])));
        }
        for (uint32_t f = 0; f < hull.face_count; f++) {
            Vec3 normal = quat_rotate(pose.rotation, v3_widen(hull.faces[f].normal));
            faces[f].normal = v3_narrow(normal);
            faces[f].offset = (float)(hull.faces[f].offset + v3_dot(normal, pose.position));
        }
        hull.vertices = vertices;
        hull.faces = faces;
        SCRATCH_PUSH(arena, &list->hulls, hull);
    }
}

static bool belongs_to(const Kit *kit, const KitNode *helper, const KitPart *part) {
    if (part != &kit->alive) {
        return helper->owner == part->node;
    }
    return !helper->is_dead &&
           (helper->owner == NONE || kit->nodes.items[helper->owner].role == BRZ_PROP_MAIN);
}

/* Leaves the collider null if the part has no proxy. */
static brz_status read_proxies(Arena *arena, Kit *kit, KitPart *part) {
    HullList list = {0};
    for (uint32_t i = 0; i < kit->helpers.count; i++) {
        const KitNode *node = &kit->nodes.items[kit->helpers.items[i]];
        if (node->role != BRZ_PROP_COLLIDER || !belongs_to(kit, node, part)) {
            continue;
        }
        Mesh *mesh;
        Collider *fitted;
        TRY(brz_place_node(kit->context, node->model, node->index, &mesh));
        if (brz_fit_collider(kit->context, mesh, &fitted) != BRZ_OK) {
            return FAIL(kit->context, kit->context->error.status, "node '%s': %s",
                        node->source->name, kit->context->error.message);
        }
        add_hulls(arena, &list, fitted,
                  pose_mul(pose_inverse(part->pose), node->source->model_pose));
    }
    return list.hulls.count == 0 ? BRZ_OK
                                 : brz_collider_from_hulls(kit->context, list.hulls.items,
                                                           list.hulls.count, &part->collider);
}

static brz_status fit_collider(Kit *kit, KitPart *part, const Model *model) {
    Collider *fitted;
    TRY(brz_fit_collider(kit->context, part->mesh, &fitted));
    part->collider = retain_collider(fitted);
    if (model->bonds.count > 0) {
        return BRZ_OK; /* baked, so there is no artist to tell */
    }
    return brz_add_fault(kit, BRZ_PROP_FAULT_NO_COLLIDER, part->node,
                         "to choose its collider, give it a simple child mesh named proxy",
                         "has no collider, so one is fitted to its mesh");
}

/* One mesh for each level, of all the part's nodes of that level. */
static brz_status read_lods(Arena *arena, Kit *kit, KitPart *part, const Model *model) {
    uint32_t *members = SCRATCH(arena, uint32_t, kit->helpers.count + 1);
    for (int done = -2;;) {
        int level = INT32_MAX;
        uint32_t count = 0;
        for (uint32_t i = 0; i < kit->helpers.count; i++) {
            const KitNode *node = &kit->nodes.items[kit->helpers.items[i]];
            if (node->role == BRZ_PROP_LOD && node->level > done && node->level <= level &&
                belongs_to(kit, node, part)) {
                count = node->level < level ? 0 : count;
                level = node->level;
                members[count++] = node->index;
            }
        }
        if (count == 0) {
            return BRZ_OK;
        }
        if (!ARRAY_RESERVE(kit->context, &part->lods, 1)) {
            return BRZ_ERROR_MEMORY;
        }
        Mesh *mesh;
        TRY(brz_merge_nodes(kit->context, model, members, count, part->pose, &mesh));
        ARRAY_APPEND(&part->lods, mesh);
        done = level;
    }
}

static Vec3 corner_of(const Solid *solid, uint32_t edge, uint32_t step) {
    return v3_widen(solid->points[solid->triangles[edge - edge % 3 + (edge + step) % 3]]);
}

static Vec3 face_normal(const Solid *solid, uint32_t edge) {
    Vec3 a = corner_of(solid, edge, 0);
    return v3_normalize(
        v3_cross(v3_sub(corner_of(solid, edge, 1), a), v3_sub(corner_of(solid, edge, 2), a)));
}

/* Long, sharp edges weigh most, and the diagonal of a flat face weighs nothing. */
static double edge_weight(const Solid *solid, uint32_t edge) {
    if (solid->twins[edge] < edge) {
        return 0;
    }
    double bend = 1 - v3_dot(face_normal(solid, edge), face_normal(solid, solid->twins[edge]));
    return clamp(bend, 0, 1) * v3_distance(corner_of(solid, edge, 0), corner_of(solid, edge, 1));
}

/* Spaces the points evenly along the weighted edges. */
static void sample_edges(Arena *arena, const Solid *solid, brz_vec3 *points) {
    uint32_t count = 3 * solid->triangle_count;
    double *weights = SCRATCH(arena, double, count);
    double total = 0;
    for (uint32_t edge = 0; edge < count; edge++) {
        weights[edge] = edge_weight(solid, edge);
        total += weights[edge];
    }
    uint32_t edge = 0;
    double before = 0;
    for (int i = 0; i < EDGE_POINTS; i++) {
        double wanted = total * (i + 0.5) / EDGE_POINTS;
        while (edge + 1 < count && before + weights[edge] <= wanted) {
            before += weights[edge++];
        }
        double along = weights[edge] > 0 ? smaller((wanted - before) / weights[edge], 1) : 0;
        points[i] = v3_narrow(v3_lerp(corner_of(solid, edge, 0), corner_of(solid, edge, 1), along));
    }
}

/* Files do not say which way a bone points. It is toward the child that is most nearly along its x
 * or y axis, which are the ones that tools use; the last of a chain points as its parent does. */
static Vec3 bone_direction(const Model *model, uint32_t bone) {
    for (; bone != NONE; bone = model->nodes.items[bone].parent) {
        Vec3 best = {0};
        double best_fit = -2;
        for (uint32_t i = bone + 1; i < model->nodes.count; i++) {
            const ModelNode *child = &model->nodes.items[i];
            Vec3 way = v3_normalize(child->pose.position);
            double fit = larger(way.x, way.y) + (child->joint != NONE ? 4 : 0);
            if (child->parent == bone && !child->mesh && v3_length(way) > 0 && fit > best_fit) {
                best = way;
                best_fit = fit;
            }
        }
        if (best_fit > -2) {
            return best;
        }
    }
    return v3_axis(1);
}

/* The shortest turn from the x axis to a unit vector. */
static Quat turn_x_to(Vec3 way) {
    return way.x < -0.999999 ? (Quat){0, 0, 1, 0}
                             : quat_normalize((Quat){0, -way.z, way.y, 1 + way.x});
}

static bool same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

/* Its render material is the one with most triangles on the outside. */
static brz_status choose_surface(Kit *kit, KitPart *part, const Model *model) {
    const brz_mesh_range *most = part->mesh->ranges;
    for (uint32_t r = 1; r < part->mesh->range_count; r++) {
        const brz_mesh_range *range = &part->mesh->ranges[r];
        if (range->is_cut != most->is_cut ? most->is_cut : range->index_count > most->index_count) {
            most = range;
        }
    }
    const ModelLook *look = brz_outer_look(model, brz_find_look(model, most->material));
    KitSurface surface = {part->traits.surface, look ? look->name : NULL};
    for (part->surface = 0; part->surface < kit->surfaces.count; part->surface++) {
        const KitSurface *old = &kit->surfaces.items[part->surface];
        if (same_text(old->named, surface.named) && same_text(old->look, surface.look)) {
            return BRZ_OK;
        }
    }
    return ARRAY_PUSH(kit->context, &kit->surfaces, surface) ? BRZ_OK : BRZ_ERROR_MEMORY;
}

static brz_status finish_part(Arena *arena, Kit *kit, KitPart *part, const Model *model) {
    part->frame = brz_mass_principal_frame(&part->mass, &part->moments);
    TRY(read_lods(arena, kit, part, model));
    return choose_surface(kit, part, model);
}

brz_status brz_prepare_dead_part(Arena *arena, Kit *kit, KitPart *part) {
    const KitNode *node = &kit->nodes.items[part->node];
    Solid *solid;
    TRY(brz_make_solid(kit->context, part->mesh, &solid));
    part->mass = solid->mass;
    sample_edges(arena, solid, part->edge_points);
    if (node->bone != NONE) {
        part->along_bone = turn_x_to(bone_direction(kit->models.items[0], node->bone));
    }
    TRY(read_proxies(arena, kit, part));
    if (!part->collider) {
        TRY(fit_collider(kit, part, node->model));
    }
    return finish_part(arena, kit, part, node->model);
}

/* The pieces' own colliders, or one hull where they fill it. */
static brz_status assemble(Arena *arena, Kit *kit) {
    KitPart *alive = &kit->alive;
    HullList list = {0};
    for (uint32_t i = 0; i < kit->parts.count; i++) {
        const KitPart *part = &kit->parts.items[i];
        if (kit->nodes.items[part->node].is_alive) {
            Pose pose = pose_mul(pose_inverse(alive->pose), part->pose);
            MassProperties mass = brz_mass_transform(&part->mass, pose, v3(1, 1, 1));
            alive->mass = list.hulls.count > 0 ? brz_mass_add(&alive->mass, &mass) : mass;
            add_hulls(arena, &list, part->collider, pose);
        }
    }
    if (list.hulls.count == 0) {
        return FAIL(kit->context, BRZ_ERROR_MESH, "model '%s' has no mesh with any volume",
                    kit_name(kit, NONE));
    }
    if (alive->collider) {
        return BRZ_OK;
    }
    Hull outline = brz_hull_of_points(arena, alive->mesh->positions, alive->mesh->vertex_count);
    if (fabs(alive->mass.mass / brz_mass_of_hull(&outline).mass - 1) < 0.05) {
        return brz_collider_from_hulls(kit->context, &outline, 1, &alive->collider);
    }
    return brz_collider_from_hulls(kit->context, list.hulls.items, list.hulls.count,
                                   &alive->collider);
}

/* Several meshes that are all main add up their masses. */
static void gather_main(Kit *kit) {
    KitPart *alive = &kit->alive;
    for (uint32_t i = 0; i < kit->nodes.count; i++) {
        const KitNode *node = &kit->nodes.items[i];
        if (node->role == BRZ_PROP_MAIN && !node->is_dead) {
            alive->node = alive->node == NONE ? i : alive->node;
            alive->traits.mass += node->traits.mass;
            alive->traits.density =
                alive->traits.density > 0 ? alive->traits.density : node->traits.density;
            alive->traits.surface =
                alive->traits.surface ? alive->traits.surface : node->traits.surface;
        }
    }
}

brz_status brz_prepare_alive_part(Arena *arena, Kit *kit) {
    KitPart *alive = &kit->alive;
    Model *model = kit->models.items[0];
    const uint32_t *nodes = kit->alive_nodes.items;
    gather_main(kit);
    alive->pose = model->nodes.items[nodes[0]].model_pose;
    if (kit->alive_nodes.count == 1) {
        Mesh *placed;
        TRY(brz_place_node(kit->context, model, nodes[0], &placed));
        alive->mesh = retain_mesh(placed);
    } else {
        alive->pose.rotation = quat_identity();
        TRY(brz_merge_nodes(kit->context, model, nodes, kit->alive_nodes.count, alive->pose,
                            &alive->mesh));
    }
    TRY(read_proxies(arena, kit, alive));
    if (kit->is_assembled) {
        TRY(assemble(arena, kit));
    } else {
        Solid *solid;
        TRY(brz_make_solid(kit->context, alive->mesh, &solid));
        alive->mass = solid->mass;
        TRY(alive->collider ? BRZ_OK : fit_collider(kit, alive, model));
    }
    return finish_part(arena, kit, alive, model);
}
