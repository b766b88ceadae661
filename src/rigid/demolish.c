/* Swaps a Rigid for its pieces. All that can fail comes first, so a failure leaves it whole. */
#include "rigid/internal.h"

#include "impact/blast.h"
#include "impact/impacts.h"
#include "physics/material.h"
#include "physics/query.h"
#include "rigid/local/internal.h"

typedef struct Demolition {
    Rigid *rigid;
    const Order *order;
    RigidList pieces;
    Pose pose;         /* of the Rigid's mesh, at the moment it breaks */
    Vec3 centre;       /* of its mass, then */
    Velocity velocity; /* of that centre */
    Body **bodies;     /* of the pieces that have one */
    uint32_t body_count;
    brz_rigid *handles;
} Demolition;

/* After a collision, the pieces start where the Rigid was when it first touched. */
static void find_moment(Demolition *demolition) {
    const Rigid *rigid = demolition->rigid;
    const Contact *contact = demolition->order->contact;
    demolition->pose = brz_pose_of_rigid(rigid);
    demolition->centre = brz_centre_of_rigid(rigid);
    demolition->velocity = brz_velocity_of_rigid(rigid);
    if (contact && rigid->body == contact->body) {
        BodyState then = brz_rewind_to_impact(stage_of(rigid), contact);
        demolition->pose = pose_mul(then.pose, rigid->visual.pose);
        demolition->centre = pose_apply(demolition->pose, v3_widen(rigid->centre));
        demolition->velocity =
            shift_velocity(then.velocity, v3_sub(demolition->centre, then.pose.position));
    }
}

static Velocity velocity_of_piece(const Demolition *demolition, const Rigid *piece) {
    const Rigid *rigid = demolition->rigid;
    Vec3 local = pose_apply(piece->home, v3_widen(piece->centre));
    Vec3 arm = v3_sub(pose_apply(demolition->pose, local), demolition->centre);
    Velocity velocity = shift_velocity(demolition->velocity, arm);
    if (rigid->extras->skin) {
        Velocity skin = brz_velocity_of_skin(rigid, local);
        Quat turn = demolition->pose.rotation;
        velocity.linear = v3_add(velocity.linear, quat_rotate(turn, skin.linear));
        velocity.angular = v3_add(velocity.angular, quat_rotate(turn, skin.angular));
    }
    double dampening = def_of(rigid)->dampening;
    return (Velocity){v3_scale(velocity.linear, dampening), v3_scale(velocity.angular, dampening)};
}

static brz_status lay_out_piece(Demolition *demolition, uint32_t index) {
    Rigid *piece = demolition->pieces.items[index];
    TRY(brz_place_piece(demolition->rigid, piece, demolition->pose,
                        velocity_of_piece(demolition, piece)));
    demolition->handles[index].bits = piece->handle;
    if (piece->body) {
        demolition->bodies[demolition->body_count++] = piece->body;
    }
    return BRZ_OK;
}

static void announce(const Demolition *demolition) {
    const Rigid *rigid = demolition->rigid;
    const Order *order = demolition->order;
    const brz_material_def *material = &rigid->settings->material->def;
    brz_event event = event_about(
        rigid, order->plane_count > 0 ? BRZ_EVENT_SLICE : BRZ_EVENT_DEMOLITION, order->cause);
    event.source = order->source;
    event.other = order->other;
    event.other_native = order->other_native;
    event.point =
        order->has_point ? pose_apply(demolition->pose, order->point) : demolition->centre;
    event.normal = order->normal;
    event.speed = (float)order->speed;
    event.strength = (float)order->strength;
    event.pieces = demolition->handles;
    event.piece_count = demolition->pieces.count;
    event.name = material->surface;
    event.effect = event.piece_count > 0 ? material->breakage_effect : material->destroy_effect;
    brz_emit(stage_of(rigid), event);
}

static void hand_over_joints(const Demolition *demolition) {
    Rigid *rigid = demolition->rigid;
    Body *body = brz_any_body_of(rigid);
    if (!body) {
        return;
    }
    Pose pose = rigid->body ? pose_mul(demolition->pose, pose_inverse(rigid->visual.pose))
                            : demolition->pose;
    uint32_t dropped = 0;
    brz_warn_about(rigid, brz_move_joints(stage_of(rigid)->physics, body, pose, demolition->bodies,
                                          demolition->body_count, &dropped));
    if (dropped > 0) {
        brz_event event = event_about(rigid, BRZ_EVENT_JOINT_DROPPED, demolition->order->cause);
        event.index = dropped;
        brz_emit(stage_of(rigid), event);
    }
}

/* The two sides of the cut part at the blade's speed, and their momenta cancel. */
static void part_halves(Physics *physics, const Demolition *demolition) {
    const Hit *hit = &demolition->order->hit;
    const brz_plane *cut = &demolition->order->planes[0];
    Vec3 position = pose_apply(demolition->pose, cut->position);
    Vec3 normal = v3_normalize(quat_rotate(demolition->pose.rotation, cut->normal));
    double masses[2] = {0, 0};
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < demolition->body_count; i++) {
            BodyState state = brz_read_body(physics, demolition->bodies[i]);
            int side = v3_dot(v3_sub(state.pose.position, position), normal) > 0;
            if (pass == 0) {
                masses[side] += state.mass;
                continue;
            }
            double share = (side ? masses[0] : -masses[1]) / (masses[0] + masses[1]);
            double impulse = state.mass * share * v3_length(hit->velocity.linear);
            brz_push_body(physics, demolition->bodies[i], v3_scale(normal, impulse),
                          state.pose.position);
        }
    }
}

/* What sets the pieces in motion, besides the velocity that they inherit. */
static brz_status push_pieces(Stage *stage, const Demolition *demolition, bool was_dynamic) {
    const Order *order = demolition->order;
    if (order->yield) {
        order->yield->energy = order->energy;
        return brz_add_to_yield(stage, order->yield, demolition->bodies, demolition->body_count);
    }
    if (order->cause == BRZ_CAUSE_BLADE && order->plane_count > 0) {
        part_halves(stage->physics, demolition);
    } else if (order->is_late && !was_dynamic && order->hit.impulse > 0) {
        brz_push_late_pieces(stage, &order->hit, demolition->bodies, demolition->body_count);
    }
    return BRZ_OK;
}

static brz_status swap(void *subject, Command *command) {
    Demolition *demolition = subject;
    Rigid *rigid = demolition->rigid;
    find_moment(demolition);
    for (uint32_t i = 0; i < demolition->pieces.count; i++) {
        TRY(lay_out_piece(demolition, i));
    }

    for (uint32_t i = 0; i < demolition->body_count; i++) {
        brz_add_body(stage_of(rigid)->physics, demolition->bodies[i]);
    }
    hand_over_joints(demolition);
    announce(demolition);
    brz_describe_pieces(rigid, &demolition->pieces, command);
    brz_drop_prepared(rigid, brz_keeps_piece_meshes(rigid));
    brz_finish_broken(rigid, demolition->order->cause);
    return BRZ_OK;
}

static brz_status demolish(Arena *arena, void *data) {
    Demolition *demolition = data;
    const Rigid *rigid = demolition->rigid;
    Stage *stage = stage_of(rigid);
    uint32_t count = demolition->pieces.count;
    demolition->bodies = SCRATCH(arena, Body *, count);
    demolition->handles = SCRATCH(arena, brz_rigid, count);
    brz_event subject = event_about(rigid, BRZ_EVENT_WARNING, BRZ_CAUSE_NONE);
    bool was_dynamic = rigid->body && brz_motion_of_rigid(rigid) == MOTION_DYNAMIC;
    TRY(brz_issue_command(stage, brz_command_of_order(rigid, COMMAND_DEMOLITION, demolition->order),
                          swap, demolition));
    brz_warn(stage, push_pieces(stage, demolition, was_dynamic), subject);

    stage->rigids->counters.demolitions++;
    brz_count_pieces_made(stage, count);
    return BRZ_OK;
}

static brz_status get_pieces(Rigid *rigid, const Order *order, RigidList *pieces) {
    RigidList *spares = &rigid->extras->spares;
    if (order->plane_count == 0 && spares->count > 0) {
        TRY(order->command ? brz_compare_pieces(rigid, order->command, spares) : BRZ_OK);
        *pieces = *spares;
        *spares = (RigidList){0};
        return BRZ_OK;
    }
    TRY(brz_gather_local(rigid));
    brz_status status = brz_make_pieces(rigid, order, pieces);
    rigid->is_unbreakable = status == BRZ_ERROR_MESH;
    TRY(status);
    return order->command ? brz_compare_pieces(rigid, order->command, pieces) : BRZ_OK;
}

static brz_status carry_out(Rigid *rigid, void *data) {
    const Order *order = data;
    Stage *stage = stage_of(rigid);
    RigidExtras *extras = rigid->extras;
    Demolition demolition = {.rigid = rigid, .order = order};
    bool was_prepared = extras->prepared || extras->job || extras->spares.count > 0;
    brz_status status = get_pieces(rigid, order, &demolition.pieces);
    brz_begin_batch(stage->physics);
    if (status == BRZ_OK) {
        status = brz_arena_run(&stage->context->scratch, demolish, &demolition);
    }
    if (status != BRZ_OK) {
        brz_discard_pieces(stage->context, &demolition.pieces);
    }
    if (status != BRZ_OK && !was_prepared) {
        brz_drop_prepared(rigid, false); /* the next order may be for another point */
    }
    brz_end_batch(stage->physics);
    ARRAY_FREE(stage->context, &demolition.pieces);
    return status;
}

brz_status brz_carry_out_order(Rigid *rigid, const Order *order) {
    Order own = *order;
    return brz_remove_support(rigid, carry_out, &own);
}
