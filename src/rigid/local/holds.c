/* What a static local Rigid touches: things that hold it, and other local Rigids. */
#include "rigid/local/internal.h"

#include "geometry/convex_cast.h"
#include "physics/material.h"
#include "physics/query.h"

bool brz_stands_locally(const Rigid *rigid) {
    return is_local(rigid) && is_whole(rigid) && rigid->body && !rigid->holder &&
           rigid->simulation == BRZ_SIMULATION_STATIC;
}

static bool is_a_hold(Physics *physics, Body *body) {
    const Rigid *rigid = brz_rigid_of_body(body);
    if (rigid) {
        return rigid->simulation == BRZ_SIMULATION_STATIC &&
               (!brz_is_breakable(rigid) || !rigid->settings->material->def.breakable);
    }
    return !body->role && !body->is_debris && brz_read_body(physics, body).motion == MOTION_STATIC;
}

typedef struct Feeler {
    const Rigid *rigid;
    const Body *only; /* or null */
} Feeler;

static bool may_matter(void *user, Body *body) {
    const Feeler *feeler = user;
    const Rigid *other = brz_rigid_of_body(body);
    if (feeler->only || other == feeler->rigid) {
        return body == feeler->only;
    }
    return (other && brz_stands_locally(other)) ||
           is_a_hold(stage_of(feeler->rigid)->physics, body);
}

static const Chunk *chunk_of(Member member) {
    return member.slot == NO_INDEX ? NULL
                                   : local_of(member.rigid)->carving.chunks.items[member.slot];
}

static Probe probe_of_box(const Rigid *rigid, Box box) {
    return (Probe){.kind = SHAPE_BOX,
                   .size = v3_add(v3_scale(box_extent(box), 0.5), v3(TINY, TINY, TINY)),
                   .pose = pose_mul(brz_pose_of_rigid(rigid), pose_at(box_centre(box))),
                   .margin = TOUCHING};
}

/* The list is the world's, and good until the next call. */
static brz_status feel(Rigid *rigid, Probe probe, const Body *only, const FoundList **found) {
    Stage *stage = stage_of(rigid);
    probe.accept = may_matter;
    probe.user = &(Feeler){rigid, only};
    *found = &stage->rigids->found;
    return brz_probe(stage->physics, &probe, &stage->rigids->found);
}

static brz_status feel_around(Member member, const Body *only, const FoundList **found) {
    Rigid *rigid = member.rigid;
    if (member.slot == NO_INDEX) {
        Probe probe = {.body = rigid->body,
                       .pose = brz_read_body_pose(stage_of(rigid)->physics, rigid->body),
                       .margin = TOUCHING};
        return feel(rigid, probe, only, found);
    }
    PlacedChunk placed = {chunk_of(member), brz_pose_of_rigid(rigid)};
    Convex convex = {brz_support_of_chunk, &placed, 0};
    Probe probe = probe_of_box(rigid, placed.chunk->bounds);
    probe.convex = &convex;
    return feel(rigid, probe, only, found);
}

static Vec3 corner_of_zone(const void *zone, Vec3 direction) {
    const HoldZone *own = zone;
    Vec3 way = quat_unrotate(own->pose.rotation, direction), half = own->half_extents;
    return pose_apply(
        own->pose, v3(copysign(half.x, way.x), copysign(half.y, way.y), copysign(half.z, way.z)));
}

/* Whether the latest of the zones from `first` on that has the point is one that holds nothing. */
static bool is_let_go_at(const Local *local, uint32_t first, Vec3 point) {
    for (uint32_t i = local ? local->zones.count : 0; i-- > first;) {
        const HoldZone *zone = &local->zones.items[i];
        Vec3 inside = pose_unapply(zone->pose, point);
        if (box_overlaps(
                box_expand((Box){v3_scale(zone->half_extents, -1), zone->half_extents}, TOUCHING),
                (Box){inside, inside})) {
            return !zone->holds;
        }
    }
    return false;
}

static bool is_held_by_zone(const Rigid *rigid, const Convex *convex) {
    const Local *local = local_of(rigid);
    for (uint32_t i = 0; local && i < local->zones.count; i++) {
        const HoldZone *zone = &local->zones.items[i];
        CastHit hit;
        if (zone->holds &&
            brz_cast_convex(convex, v3(0, 0, 0), &(Convex){corner_of_zone, zone, 0}, &hit) &&
            !is_let_go_at(local, i, hit.point)) {
            return true;
        }
    }
    return rigid->is_unyielding;
}

static bool is_box_held_by_zone(const Rigid *rigid, Box box) {
    HoldZone bounds = {pose_at(box_centre(box)), v3_scale(box_extent(box), 0.5), false};
    return is_held_by_zone(rigid, &(Convex){corner_of_zone, &bounds, 0});
}

brz_status brz_has_neighbours(Rigid *rigid, Box box, bool *has_any) {
    const FoundList *found;
    *has_any = false;
    if (brz_stands_locally(rigid)) {
        TRY(feel(rigid, probe_of_box(rigid, box), NULL, &found));
        *has_any = found->count > 0 || is_box_held_by_zone(rigid, box);
    }
    return BRZ_OK;
}

brz_status brz_is_box_held(Rigid *rigid, Box box, bool *is_held) {
    const FoundList *found;
    TRY(feel(rigid, probe_of_box(rigid, box), NULL, &found));
    *is_held = is_box_held_by_zone(rigid, box);
    for (uint32_t i = 0; i < found->count; i++) {
        const Found *part = &found->items[i];
        const Rigid *other = brz_rigid_of_body(part->body);
        *is_held |=
            !(other && brz_stands_locally(other) && other->settings->has_stress) &&
            !is_let_go_at(local_of(rigid), 0, pose_unapply(brz_pose_of_rigid(rigid), part->point));
    }
    return BRZ_OK;
}

brz_status brz_list_locals_near(Arena *arena, Rigid *rigid, Box box, RigidList *near) {
    const FoundList *found;
    TRY(feel(rigid, probe_of_box(rigid, box), NULL, &found));
    for (uint32_t i = 0; i < found->count; i++) {
        Rigid *other = brz_rigid_of_body(found->items[i].body);
        if (other && brz_stands_locally(other)) {
            SCRATCH_PUSH(arena, near, other);
        }
    }
    return BRZ_OK;
}

/* Adds those chunks of a carved Rigid that touch the member. */
static brz_status find_chunks_at(Arena *arena, Member member, Rigid *other, Suspects *suspects) {
    const Carving *carving = &local_of(other)->carving;
    Pose pose = pose_mul(pose_inverse(brz_pose_of_rigid(other)), brz_pose_of_rigid(member.rigid));
    IndexArray slots = {0};
    if (member.slot != NO_INDEX) {
        brz_find_touching(arena, carving, (PlacedChunk){chunk_of(member), pose}, TOUCHING, NO_INDEX,
                          &slots);
    } else {
        brz_find_chunks(
            arena, carving,
            box_expand(box_transform(brz_bounds_of_rigid(member.rigid), pose), TOUCHING), &slots);
    }
    for (uint32_t i = 0; i < slots.count; i++) {
        const FoundList *found = NULL;
        Member near = {other, slots.items[i]};
        TRY(member.slot == NO_INDEX ? feel_around(near, member.rigid->body, &found) : BRZ_OK);
        if (!found || found->count > 0) {
            SCRATCH_PUSH(arena, &suspects->members, near);
        }
    }
    return BRZ_OK;
}

brz_status brz_suspect_neighbours(Arena *arena, Member member, Suspects *suspects) {
    Rigid *rigid = member.rigid;
    const FoundList *found;
    TRY(feel_around(member, NULL, &found));
    PlacedChunk placed = {chunk_of(member), pose_identity()};
    suspects->has_hold |= placed.chunk
                              ? is_held_by_zone(rigid, &(Convex){brz_support_of_chunk, &placed, 0})
                              : is_box_held_by_zone(rigid, brz_bounds_of_rigid(rigid));
    RigidList others = {0};
    for (uint32_t k = 0; k < found->count; k++) {
        const Found *part = &found->items[k];
        Rigid *other = brz_rigid_of_body(part->body);
        if (is_let_go_at(local_of(rigid), 0, pose_unapply(brz_pose_of_rigid(rigid), part->point))) {
            continue;
        }
        if (!other || !brz_stands_locally(other)) {
            suspects->has_hold = true;
        } else if (others.count == 0 || others.items[others.count - 1] != other) {
            SCRATCH_PUSH(arena, &others, other);
        }
    }
    for (uint32_t i = 0; i < others.count; i++) {
        if (is_carved(others.items[i])) {
            TRY(find_chunks_at(arena, member, others.items[i], suspects));
        } else {
            SCRATCH_PUSH(arena, &suspects->members, (Member){others.items[i], NO_INDEX});
        }
    }
    return BRZ_OK;
}

bool brz_may_hold_others(const Rigid *rigid) {
    return rigid->body && is_whole(rigid) && stage_of(rigid)->has_local_damage &&
           stage_of(rigid)->gate.depth == 0 &&
           (brz_stands_locally(rigid) || is_a_hold(stage_of(rigid)->physics, rigid->body));
}
