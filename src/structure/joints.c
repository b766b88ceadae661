/* A joint on a compound belongs to the shard nearest its pivot, and goes where that shard goes. */
#include "structure/structure.h"

#include "physics/shape.h"
#include "rigid/form.h"

typedef struct Leavers {
    const Carrier *carrier;
    const uint32_t *shards;
    uint32_t count;
    Body *recipient;
} Leavers;

/* Bounds overlap, so the distance to the centre settles between those that hold the point. */
static double distance_to(const Rigid *rigid, Vec3 point) {
    Vec3 local = pose_unapply(brz_pose_of_rigid(rigid), point);
    return v3_distance(local, box_nearest(brz_bounds_of_rigid(rigid), local)) +
           1e-3 * v3_distance(local, v3_widen(rigid->centre));
}

static Body *nearest_piece(const Rigid *rigid, Vec3 point) {
    Body *nearest = NULL;
    double least = INFINITY;
    for (uint32_t i = 0; i < brz_count_children(rigid); i++) {
        const Rigid *piece = brz_child_of(rigid, i);
        double distance = piece->body ? distance_to(piece, point) : INFINITY;
        nearest = distance < least ? piece->body : nearest;
        least = smaller(distance, least);
    }
    return nearest;
}

static bool choose_recipient(void *user, Vec3 pivot, Body **recipient) {
    const Leavers *leavers = user;
    const Shard *shards = leavers->carrier->structure->shards.items;
    double least = INFINITY;
    for (uint32_t i = 0; i < leavers->count; i++) {
        least = smaller(least, distance_to(shards[leavers->shards[i]].rigid, pivot));
    }
    const Shape *shape = leavers->carrier->body->shape;
    for (uint32_t i = 0; shape && i < shape->part_count; i++) {
        uint32_t tag = shape->parts[i].tag;
        if (tag < leavers->carrier->structure->shards.count &&
            shards[tag].carrier == leavers->carrier &&
            distance_to(shards[tag].rigid, pivot) < least) {
            return false;
        }
    }
    *recipient = leavers->recipient ? leavers->recipient
                                    : nearest_piece(shards[leavers->shards[0]].rigid, pivot);
    return true;
}

static void report(const Structure *structure, brz_status status, uint32_t dropped) {
    brz_warn_of_structure(structure, status);
    if (dropped > 0) {
        brz_event event = event_of_structure(structure, BRZ_EVENT_JOINT_DROPPED, BRZ_CAUSE_NONE);
        event.index = dropped;
        brz_emit(structure->stage, event);
    }
}

void brz_pass_joints(Structure *structure, Body *from, Pose pose, Body *const *recipients,
                     uint32_t count) {
    uint32_t dropped;
    brz_status status =
        brz_move_joints(structure->stage->physics, from, pose, recipients, count, &dropped);
    report(structure, status, dropped);
}

void brz_take_joints_along(Structure *structure, const uint32_t *shards, uint32_t count,
                           Body *recipient) {
    Physics *physics = structure->stage->physics;
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        const Carrier *carrier = structure->shards.items[shards[first]].carrier;
        while (end < count && structure->shards.items[shards[end]].carrier == carrier) {
            end++;
        }
        if (carrier) {
            Leavers leavers = {carrier, shards + first, end - first, recipient};
            uint32_t dropped;
            brz_status status = brz_move_chosen_joints(physics, carrier->body,
                                                       brz_read_body_pose(physics, carrier->body),
                                                       choose_recipient, &leavers, &dropped);
            report(structure, status, dropped);
        }
    }
}
