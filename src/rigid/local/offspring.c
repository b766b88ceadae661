/* The pieces that come out of a local Rigid, and what their going does to it. */
#include "rigid/local/internal.h"

#include "base/random.h"
#include "physics/material.h"
#include "physics/query.h"
#include "rigid/mixture.h"
#include "stage/reports.h"

brz_status brz_add_offspring(Rigid *rigid, Offspring *offspring, RigidForm form,
                             MassProperties mass, uint32_t substance, float mean_density) {
    /* A demolition of all of it numbers its pieces from the id itself. */
    uint64_t id =
        mix_seeds(~rigid->visual.id, local_of(rigid)->pieces_made + offspring->pieces.count);
    form.mass = &mass;
    form.scale = v3(1, 1, 1);
    form.node = BRZ_NODE_NONE;
    TRY(brz_allocate_piece(rigid, &form, id, &offspring->pieces));
    Rigid *piece = offspring->pieces.items[offspring->pieces.count - 1];
    piece->generation = 1;
    brz_take_settings(piece, settings_of_substance(rigid->settings, substance));
    piece->mean_density = mean_density;
    piece->own_mass = rigid->own_mass * bulk_of(piece, rigid) / rigid->volume;
    brz_limit_piece_mass(piece);
    return BRZ_OK;
}

brz_status brz_bring_forth(Arena *arena, Rigid *rigid, Offspring *offspring) {
    const RigidList *pieces = &offspring->pieces;
    offspring->bodies = SCRATCH(arena, Body *, pieces->count);
    offspring->handles = SCRATCH(arena, brz_rigid, pieces->count);
    TRY(brz_embody_pieces(rigid, pieces));
    Pose pose = brz_pose_of_rigid(rigid);
    Velocity velocity = brz_velocity_of_rigid(rigid);
    double dampening = def_of(rigid)->dampening;
    velocity =
        (Velocity){v3_scale(velocity.linear, dampening), v3_scale(velocity.angular, dampening)};
    for (uint32_t i = 0; i < pieces->count; i++) {
        Rigid *piece = pieces->items[i];
        Vec3 arm =
            v3_sub(pose_apply(piece->home, v3_widen(piece->centre)), v3_widen(rigid->centre));
        TRY(brz_place_piece(rigid, piece, pose,
                            shift_velocity(velocity, quat_rotate(pose.rotation, arm))));
        offspring->handles[i].bits = piece->handle;
        offspring->bodies[offspring->body_count++] = piece->body;
    }
    for (uint32_t i = 0; i < offspring->body_count; i++) {
        brz_add_body(stage_of(rigid)->physics, offspring->bodies[i]);
    }
    return BRZ_OK;
}

void brz_withdraw_offspring(Rigid *rigid, Offspring *offspring, bool was_carved) {
    brz_discard_pieces(stage_of(rigid)->context, &offspring->pieces);
    if (!was_carved) {
        brz_drop_carving(rigid);
    }
}

typedef struct Parting {
    const Rigid *rigid;
    const Offspring *offspring;
} Parting;

static bool choose_nearer(void *user, Vec3 pivot, Body **recipient) {
    const Parting *parting = user;
    double least = INFINITY;
    for (uint32_t i = 0; i < parting->offspring->pieces.count; i++) {
        const Rigid *piece = parting->offspring->pieces.items[i];
        Vec3 point = pose_unapply(brz_pose_of_rigid(piece), pivot);
        for (uint32_t k = 0; k < piece->collider->hull_count; k++) {
            double distance =
                v3_distance(point, brz_nearest_in_hull(&piece->collider->hulls[k], point));
            *recipient = distance < least ? piece->body : *recipient;
            least = smaller(distance, least);
        }
    }
    return !brz_is_left_near(parting->rigid, pivot, least + TOUCHING);
}

static void hand_over_joints(Rigid *rigid, const Offspring *offspring, brz_cause cause) {
    Stage *stage = stage_of(rigid);
    uint32_t dropped = 0;
    if (rigid->body) {
        brz_warn_about(
            rigid, brz_move_chosen_joints(stage->physics, rigid->body,
                                          brz_read_body_pose(stage->physics, rigid->body),
                                          choose_nearer, &(Parting){rigid, offspring}, &dropped));
    }
    if (dropped > 0) {
        brz_event event = event_about(rigid, BRZ_EVENT_JOINT_DROPPED, cause);
        event.index = dropped;
        brz_emit(stage, event);
    }
}

void brz_part_with(Rigid *rigid, const Offspring *offspring, Box removed, brz_cause cause) {
    Local *local = local_of(rigid);
    local->pieces_made += offspring->pieces.count;
    brz_count_pieces_made(stage_of(rigid), offspring->pieces.count);
    hand_over_joints(rigid, offspring, cause);
    if (rigid->simulation != BRZ_SIMULATION_DYNAMIC && removed.low.x <= removed.high.x) {
        brz_note_changed_box(stage_of(rigid), box_transform(removed, brz_pose_of_rigid(rigid)));
    }
    brz_note_harm(rigid, removed);
    if (local->carving.chunk_count == 0) {
        brz_finish_broken(rigid, cause);
        return;
    }
    brz_wear_or_warn(rigid);
    if (rigid->holder) {
        rigid->holder->reshaped(rigid->holder, rigid,
                                box_transform(removed, brz_pose_of_rigid(rigid)), cause);
    }
    brz_take_recoil(rigid, offspring->recoil);
}

void brz_announce_crumbs(const Rigid *rigid, brz_cause cause, double volume, Vec3 centre) {
    if (volume > 0) {
        brz_event event = event_about(rigid, BRZ_EVENT_EFFECT, cause);
        event.name = rigid->settings->material->def.surface;
        event.effect = rigid->settings->material->def.breakage_effect;
        event.point = centre;
        event.points = &centre;
        event.point_count = 1;
        event.volume = volume;
        event.mass = (float)(volume * rigid->settings->material->def.density);
        brz_emit(stage_of(rigid), event);
    }
}
