/* The compounds in which shards ride: static ones of neighbours, and one for each cluster. */
#include "structure/structure.h"

#include "base/sort.h"
#include "geometry/box_tree.h"
#include "rigid/create.h"
#include "rigid/embody.h"
#include "rigid/form.h"
#include "rigid/inherit.h"
#include "rigid/rigids.h"
#include "structure/batches.h"

/* Each body that touches a compound pays for all its parts, and each compound costs a little in
 * every step. This size keeps both small. */
enum { SHARDS_PER_COMPOUND = 256 };

static void mark_stale(Carrier *carrier) {
    if (!carrier->is_stale) {
        carrier->is_stale = true;
        carrier->next_stale = carrier->structure->first_stale;
        carrier->structure->first_stale = carrier;
    }
}

static void leave_carrier(Structure *structure, uint32_t index) {
    Shard *shard = &structure->shards.items[index];
    Carrier *carrier = shard->carrier;
    if (!carrier) {
        return;
    }
    shard->carrier = NULL;
    shard->next_leaving = carrier->first_leaving;
    carrier->first_leaving = index;
    carrier->shard_count--;
    mark_stale(carrier);
}

void brz_leave_carrier(Structure *structure, uint32_t index) {
    if (structure->shards.items[index].carrier) {
        brz_unbatch_shard(structure, index);
    }
    leave_carrier(structure, index);
}

static void remove_parts(Carrier *carrier) {
    Structure *structure = carrier->structure;
    while (carrier->first_leaving != NO_INDEX) {
        uint32_t tags[SHARDS_PER_COMPOUND];
        uint32_t count = 0;
        for (; carrier->first_leaving != NO_INDEX && count < COUNT_OF(tags); count++) {
            tags[count] = carrier->first_leaving;
            carrier->first_leaving = structure->shards.items[tags[count]].next_leaving;
        }
        if (carrier->body->shape) {
            brz_remove_body_parts(structure->stage->physics, carrier->body, tags, count);
        }
    }
}

static void destroy_carrier(Carrier *carrier) {
    Structure *structure = carrier->structure;
    if (carrier->body) {
        Pose pose = brz_read_body_pose(structure->stage->physics, carrier->body);
        brz_pass_joints(structure, carrier->body, pose, structure->made.items,
                        structure->made.count);
        brz_destroy_body(structure->stage->physics, carrier->body);
    }
    structure->carriers.items[structure->carriers.count - 1]->slot = carrier->slot;
    ARRAY_SWAP_REMOVE(&structure->carriers, carrier->slot);
    brz_free(context_of_structure(structure), carrier);
}

void brz_tidy_carriers(Structure *structure, bool destroy_empty) {
    Carrier *next = structure->first_stale;
    structure->first_stale = NULL;
    while (next) {
        Carrier *carrier = next;
        next = carrier->next_stale;
        carrier->is_stale = false;
        if (carrier->shard_count > 0) {
            remove_parts(carrier);
        } else if (destroy_empty) {
            destroy_carrier(carrier);
        } else {
            if (carrier->body && carrier->first_leaving != NO_INDEX) {
                brz_remove_body(structure->stage->physics, carrier->body);
            }
            carrier->first_leaving = NO_INDEX;
            mark_stale(carrier);
        }
    }
}

/* Its shards get another compound at the end of the next substep. */
void brz_forget_carrier_body(Carrier *carrier) {
    Structure *structure = carrier->structure;
    for (uint32_t i = 0; i < structure->shards.count; i++) {
        Shard *shard = &structure->shards.items[i];
        if (shard->carrier == carrier) {
            brz_stow_rigid(shard->rigid, NULL);
            brz_leave_carrier(structure, i);
            if (shard->phase == BRZ_SHARD_CLUSTERED) {
                mark_island_changed(&structure->graph, structure->graph.nodes[i].island);
            }
        }
    }
    carrier->body = NULL;
    structure->has_homeless = true;
}

static brz_status make_shape(Structure *structure, Arena *arena, const uint32_t *shards,
                             uint32_t count, BodySetup *setup) {
    ArenaMark mark = arena_mark(arena);
    ShapePart *parts = SCRATCH(arena, ShapePart, count);
    uint32_t part_count = 0;
    Pose to_body = pose_inverse(setup->pose);
    for (uint32_t i = 0; i < count; i++) {
        Rigid *rigid = structure->shards.items[shards[i]].rigid;
        ShapePart *part = &parts[part_count];
        TRY(brz_measure_rigid(rigid));
        if (!brz_part_of_rigid(rigid, pose_mul(to_body, brz_pose_of_rigid(rigid)), part)) {
            continue;
        }
        if (part->kind == SHAPE_TRIANGLES && setup->motion == MOTION_DYNAMIC) {
            part->kind = SHAPE_HULLS;
            part->collider = rigid->collider;
        }
        part->tag = shards[i];
        part_count++;
    }
    brz_status status = BRZ_OK;
    if (part_count > 0) {
        status = brz_create_shape(structure->stage->physics, parts, part_count, &setup->shape);
    }
    brz_arena_rewind(arena, mark);
    return status;
}

/* Changes nothing if it fails. */
static brz_status make_carrier(Structure *structure, Arena *arena, const uint32_t *shards,
                               uint32_t count, BodySetup setup, Carrier model) {
    Context *context = context_of_structure(structure);
    Physics *physics = structure->stage->physics;
    if (!ARRAY_RESERVE(context, &structure->carriers, 1)) {
        return BRZ_ERROR_MEMORY;
    }
    TRY(make_shape(structure, arena, shards, count, &setup));
    spend_work(&structure->stage->budget, WORK_PER_NEW_BODY + count * WORK_PER_PART);
    Carrier *carrier = NEW(context, Carrier);
    brz_status status = carrier ? brz_create_body(physics, &setup, &model.body) : BRZ_ERROR_MEMORY;
    brz_release_shape(physics, setup.shape);
    if (status != BRZ_OK) {
        brz_free(context, carrier);
        return status;
    }
    *carrier = model;
    carrier->structure = structure;
    carrier->slot = structure->carriers.count;
    carrier->shard_count = count;
    carrier->first_leaving = NO_INDEX;
    carrier->body->role = brz_role_of_carrier(structure, carrier->is_cluster);
    carrier->place = pose_mul(pose_inverse(structure->frame), setup.pose);
    carrier->body->owner = carrier;
    ARRAY_APPEND(&structure->carriers, carrier);
    brz_add_body(physics, carrier->body);
    if (!carrier->is_cluster) {
        brz_warn_of_structure(structure, brz_pass_through_ground(structure, carrier->body));
    }
    brz_take_joints_along(structure, shards, count, carrier->body);
    for (uint32_t i = 0; i < count; i++) {
        Shard *shard = &structure->shards.items[shards[i]];
        Body *own = brz_any_body_of(shard->rigid);
        /* A host's body that waits outside the world has its joints back after a reset. */
        if (own && !shard->carrier) {
            Pose pose = shard->rigid->body ? brz_read_body_pose(physics, own)
                                           : brz_pose_of_rigid(shard->rigid);
            brz_pass_joints(structure, own, pose, &carrier->body, 1);
        }
        brz_stow_rigid(shard->rigid, carrier->body);
        leave_carrier(structure, shards[i]);
        shard->carrier = carrier;
    }
    return BRZ_OK;
}

/* An engine grows a compound's tree a part at a time. Neighbours in a row would make that a long
 * chain, so the middle one comes first, then the middles of the halves, and so on. */
static void scatter(const uint32_t *shards, uint32_t count, uint32_t *scattered) {
    for (uint32_t step = SHARDS_PER_COMPOUND; step > 0; step /= 2) {
        for (uint32_t i = step - 1; i < count; i += 2 * step) {
            *scattered++ = shards[i];
        }
    }
}

/* Cuts a tree of the shards' centres into subtrees that are small enough. */
static brz_status house_layer(Structure *structure, Arena *arena, const Keyed *shards,
                              uint32_t count, Layer layer) {
    Box *points = SCRATCH(arena, Box, count);
    for (uint32_t i = 0; i < count; i++) {
        points[i].low = points[i].high = brz_centre_of_shard(structure, shards[i].item);
    }
    BoxTree tree = brz_build_box_tree(arena, points, count);
    for (uint32_t at = 0; at < tree.node_count;) {
        const BoxNode *top = &tree.nodes[at];
        if (top->end - at > 2 * SHARDS_PER_COMPOUND) {
            at++;
            continue;
        }
        uint32_t members[SHARDS_PER_COMPOUND];
        uint32_t member_count = 0;
        for (; at < top->end; at++) {
            if (tree.nodes[at].item != BOX_TREE_BRANCH) {
                members[member_count++] = shards[tree.nodes[at].item].item;
            }
        }
        uint32_t scattered[SHARDS_PER_COMPOUND];
        scatter(members, member_count, scattered);
        BodySetup setup = {.pose = pose_at(box_centre(box_of_node(top))),
                           .motion =
                               structure->def.ground.bits != 0 ? MOTION_KINEMATIC : MOTION_STATIC,
                           .layer = layer};
        TRY(make_carrier(structure, arena, scattered, member_count, setup, (Carrier){0}));
    }
    return BRZ_OK;
}

static bool needs_static_carrier(const Structure *structure, const Shard *shard) {
    bool waits = shard->phase == BRZ_SHARD_WAITING && !shard->rigid->body &&
                 shard->rigid->phase == BRZ_RIGID_WHOLE;
    return !shard->carrier && structure->def.kind == BRZ_STRUCTURE_CONNECTIVITY &&
           (shard->phase == BRZ_SHARD_STANDING || waits);
}

brz_status brz_house_standing(Structure *structure, Arena *arena) {
    Keyed *order = SCRATCH(arena, Keyed, structure->shards.count);
    uint32_t count = 0;
    structure->has_homeless = true;
    for (uint32_t i = 0; i < structure->shards.count; i++) {
        if (needs_static_carrier(structure, &structure->shards.items[i])) {
            Layer layer = brz_layer_of_rigid(structure->shards.items[i].rigid);
            order[count++] = (Keyed){(uint64_t)layer.group << 32 | layer.mask, i};
        }
    }
    brz_sort_keyed(arena, order, count);
    uint32_t *housed = SCRATCH(arena, uint32_t, count);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && order[end].key == order[first].key) {
            housed[end] = order[end].item;
            end++;
        }
        Layer layer = {(uint32_t)(order[first].key >> 32), (uint32_t)order[first].key};
        TRY(house_layer(structure, arena, order + first, end - first, layer));
    }
    structure->has_homeless = false;
    brz_batch_shards(structure, housed, count);
    return BRZ_OK;
}

/* Sums over a cluster's shards, about a point near them. */
typedef struct Totals {
    Pose frame; /* of the first shard's mesh */
    MassProperties mass;
    Vec3 momentum, angular_momentum;
    Box bounds;
    double volume;
} Totals;

static void add_to_totals(Totals *totals, const Shard *shard) {
    const Rigid *rigid = shard->rigid;
    Pose pose = pose_mul(pose_inverse(totals->frame), brz_pose_of_rigid(rigid));
    MassProperties own = brz_mass_of_rigid(rigid);
    own = brz_mass_transform(&own, pose, v3(1, 1, 1));
    Velocity velocity = brz_velocity_of_shard(shard);
    Vec3 momentum = v3_scale(quat_unrotate(totals->frame.rotation, velocity.linear), own.mass);
    Vec3 spin = mat3_apply(&own.inertia, quat_unrotate(totals->frame.rotation, velocity.angular));
    totals->momentum = v3_add(totals->momentum, momentum);
    totals->angular_momentum =
        v3_add(totals->angular_momentum, v3_add(spin, v3_cross(own.centre, momentum)));
    if (own.mass > 0) {
        totals->mass = totals->mass.mass > 0 ? brz_mass_add(&totals->mass, &own) : own;
    }
    totals->bounds = box_union(totals->bounds, box_transform(brz_bounds_of_rigid(rigid), pose));
    totals->volume += rigid->volume;
}

static BodySetup set_up_body(const Totals *totals, const Rigid *first) {
    BodySetup setup = {.mass = totals->mass.mass,
                       .motion = MOTION_DYNAMIC,
                       .layer = brz_layer_of_rigid(first),
                       .has_gravity = first->settings->def.use_gravity,
                       .is_debris = true};
    Pose principal = brz_mass_principal_frame(&totals->mass, &setup.moments);
    setup.pose = pose_mul(totals->frame, principal);
    Vec3 spin =
        quat_unrotate(principal.rotation, v3_sub(totals->angular_momentum,
                                                 v3_cross(totals->mass.centre, totals->momentum)));
    setup.velocity.angular =
        quat_rotate(setup.pose.rotation, v3(spin.x / setup.moments.x, spin.y / setup.moments.y,
                                            spin.z / setup.moments.z));
    setup.velocity.linear =
        quat_rotate(totals->frame.rotation, v3_scale(totals->momentum, 1 / setup.mass));
    return setup;
}

/* As opposed to being a whole cluster as the user made it. */
static bool clusters_are_pieces(const Structure *structure) {
    return structure->def.kind != BRZ_STRUCTURE_CLUSTER || structure->graph.broken_count > 0;
}

void brz_remove_stray_clusters(Structure *structure) {
    Stage *stage = structure->stage;
    if (!has_bounds(&stage->rigids->limits) || !clusters_are_pieces(structure)) {
        return;
    }
    for (uint32_t i = 0; i < structure->carriers.count; i++) {
        const Carrier *carrier = structure->carriers.items[i];
        if (!carrier->is_cluster || !carrier->body || !brz_has_strayed(stage, carrier->body)) {
            continue;
        }
        for (uint32_t k = 0; k < structure->shards.count; k++) {
            const Shard *shard = &structure->shards.items[k];
            if (shard->carrier == carrier) {
                brz_warn_of_structure(
                    structure, brz_command_rigid(shard->rigid, COMMAND_REMOVAL, BRZ_CAUSE_BOUNDS));
            }
        }
    }
}

brz_status brz_house_cluster(Structure *structure, Arena *arena, const uint32_t *shards,
                             uint32_t count) {
    uint32_t first = shards[0];
    for (uint32_t i = 1; i < count; i++) {
        first = shards[i] < first ? shards[i] : first;
    }
    const Shard *leader = &structure->shards.items[first];
    Totals totals = {.frame = brz_pose_of_rigid(leader->rigid), .bounds = box_empty()};
    for (uint32_t i = 0; i < count; i++) {
        add_to_totals(&totals, &structure->shards.items[shards[i]]);
    }
    if (!(totals.mass.mass > 0)) {
        return FAIL(context_of_structure(structure), BRZ_ERROR_ARGUMENT,
                    "a cluster has no mass: the density of each of its shards is 0");
    }
    Carrier model = {.is_cluster = true,
                     .is_demolishable = structure->def.demolishable && !leader->is_sturdy,
                     .first_shard = first,
                     .volume = totals.volume,
                     .size = v3_length(box_extent(totals.bounds)),
                     .born = structure->stage->time};
    bool has_parent = leader->carrier && leader->carrier->is_cluster;
    model.first_size = has_parent ? leader->carrier->first_size : model.size;
    if (!leader->carrier && leader->phase == BRZ_SHARD_CLUSTERED) {
        model.born = -INFINITY; /* a cluster from the start is no new piece */
    }
    BodySetup setup = set_up_body(&totals, leader->rigid);
    setup.layer = clusters_are_pieces(structure) ? brz_layer_of_pieces(leader->rigid) : setup.layer;
    Legacy legacy = brz_legacy_of(leader->rigid);
    TRY(make_carrier(structure, arena, shards, count, setup, model));
    brz_inherit(structure->stage->physics, structure->shards.items[first].carrier->body, &legacy);
    brz_batch_shards(structure, shards, count);
    return BRZ_OK;
}
