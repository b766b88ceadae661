/* A Rigid's body: making it, moving it, and giving it the motion that its simulation type asks. */
#include "rigid/internal.h"

#include "physics/material.h"
#include "physics/query.h"
#include "rigid/inherit.h"
#include "rigid/local/internal.h"

static Physics *physics_of(const Rigid *rigid) {
    return stage_of(rigid)->physics;
}

/* A host's body keeps its own, unless it has lost mass and must turn about its new centre. What
 * does not move keeps the one that it has. */
static Pose wanted_frame(const Rigid *rigid) {
    if (is_carved(rigid) && brz_motion_of_rigid(rigid) != MOTION_DYNAMIC) {
        return local_of(rigid)->frame;
    }
    return adoption_of(rigid) && !is_carved(rigid) ? pose_identity()
                                                   : brz_principal_frame_of_rigid(rigid);
}

Pose brz_frame_of_rigid_body(const Rigid *rigid) {
    return local_of(rigid) ? local_of(rigid)->frame : wanted_frame(rigid);
}

Motion brz_motion_of_rigid(const Rigid *rigid) {
    return rigid->simulation == BRZ_SIMULATION_STATIC      ? MOTION_STATIC
           : rigid->simulation == BRZ_SIMULATION_KINEMATIC ? MOTION_KINEMATIC
                                                           : MOTION_DYNAMIC;
}

static bool has_gravity(const Rigid *rigid) {
    return rigid->simulation == BRZ_SIMULATION_DYNAMIC && def_of(rigid)->use_gravity;
}

static brz_status check_weight(const Rigid *rigid) {
    if (brz_motion_of_rigid(rigid) == MOTION_DYNAMIC && !(brz_weight_of_rigid(rigid) > 0)) {
        return FAIL(stage_of(rigid)->context, BRZ_ERROR_ARGUMENT,
                    "a dynamic Rigid has no mass: its material's density is 0");
    }
    return BRZ_OK;
}

brz_status brz_make_rigid_shape(Rigid *rigid, Shape **shape) {
    if (brz_rigid_needs_hulls(rigid)) {
        TRY(brz_fit_rigid_collider(rigid));
    }
    ShapePart part;
    *shape = NULL;
    if (!brz_part_of_rigid(rigid, pose_inverse(brz_frame_of_rigid_body(rigid)), &part)) {
        return BRZ_OK;
    }
    part.material = NULL;
    return brz_create_shape(physics_of(rigid), &part, 1, shape);
}

static void bind(Rigid *rigid, Body *body) {
    brz_touch_visual(stage_of(rigid), &rigid->visual);
    rigid->body = body;
    rigid->visual.body = body;
    rigid->visual.pose = pose_inverse(brz_frame_of_rigid_body(rigid));
    body->owner = rigid;
    brz_refresh_role(rigid);
}

brz_status brz_make_rigid_body(Rigid *rigid, Layer layer) {
    TRY(check_weight(rigid));
    if (local_of(rigid)) {
        local_of(rigid)->frame = wanted_frame(rigid);
    }
    double weight = brz_weight_of_rigid(rigid);
    BodySetup setup = {.material = rigid->settings->contact_material,
                       .pose = pose_mul(brz_pose_of_rigid(rigid), brz_frame_of_rigid_body(rigid)),
                       .mass = weight,
                       .moments = v3_scale(v3_widen(rigid->moments), weight),
                       .motion = brz_motion_of_rigid(rigid),
                       .layer = layer,
                       .has_gravity = has_gravity(rigid),
                       .is_debris = rigid->is_piece || rigid->piece_slot != NO_SLOT};
    TRY(brz_make_rigid_shape(rigid, &setup.shape));
    spend_work(&stage_of(rigid)->budget, WORK_PER_NEW_BODY);
    Body *body;
    brz_status status = brz_create_body(physics_of(rigid), &setup, &body);
    brz_release_shape(physics_of(rigid), setup.shape);
    if (status == BRZ_OK) {
        bind(rigid, body);
    }
    return status;
}

void brz_drop_rigid_body(Rigid *rigid, bool keep) {
    Body *body = brz_any_body_of(rigid);
    brz_drop_annexes(rigid);
    brz_attach_visual(stage_of(rigid), &rigid->visual, NULL);
    if (!body) {
        return;
    }
    if ((keep || adoption_of(rigid)) && brz_extras_of(rigid)) {
        if (rigid->body) {
            brz_remove_body(physics_of(rigid), body);
        }
        rigid->extras->parked = body;
    } else {
        brz_destroy_body(physics_of(rigid), body);
        if (rigid->extras) {
            rigid->extras->parked = NULL;
        }
    }
    rigid->body = NULL;
}

brz_status brz_reshape_rigid(Rigid *rigid) {
    if (adoption_of(rigid) && !is_carved(rigid)) {
        return brz_reshape_adopted(rigid);
    }
    Shape *shape;
    TRY(brz_make_rigid_shape(rigid, &shape));
    if (shape) {
        brz_set_body_shape(physics_of(rigid), rigid->body, shape);
        brz_release_shape(physics_of(rigid), shape);
    }
    return BRZ_OK;
}

/* A host's body cannot be moved to the principal frame: it takes the diagonal about its own. */
static Vec3 moments_of(const Rigid *rigid, double weight) {
    const Adoption *adoption = adoption_of(rigid);
    if (!adoption || is_carved(rigid)) {
        return v3_scale(v3_widen(rigid->moments), weight);
    }
    if (adoption->original.mass > 0) {
        return v3_scale(adoption->original.moments, weight / adoption->original.mass);
    }
    MassProperties mass = brz_mass_of_rigid(rigid);
    Vec3 squares = v3_scale(v3_mul(mass.centre, mass.centre), weight);
    return v3(mass.inertia.rows[0].x + squares.y + squares.z,
              mass.inertia.rows[1].y + squares.x + squares.z,
              mass.inertia.rows[2].z + squares.x + squares.y);
}

void brz_apply_motion(Rigid *rigid) {
    brz_touch_visual(stage_of(rigid), &rigid->visual);
    double weight = brz_weight_of_rigid(rigid);
    brz_set_body_motion(physics_of(rigid), rigid->body, brz_motion_of_rigid(rigid), weight,
                        moments_of(rigid, weight));
    if (adoption_of(rigid)) {
        adoption_of(rigid)->changed_motion = true;
    }
}

static bool choose_itself(void *body, Vec3 pivot, Body **recipient) {
    (void)pivot;
    *recipient = body;
    return true;
}

/* The mesh stays where it is, and each of its points moves as it did. */
static void shift_body(Rigid *rigid, Pose before) {
    Physics *physics = physics_of(rigid);
    BodyState state = brz_read_body(physics, rigid->body);
    Pose frame = brz_frame_of_rigid_body(rigid);
    Pose pose = pose_mul(pose_mul(state.pose, pose_inverse(before)), frame);
    uint32_t dropped;
    brz_place_body(physics, rigid->body, pose);
    brz_set_body_velocity(
        physics, rigid->body,
        shift_velocity(state.velocity, v3_sub(pose.position, state.pose.position)));
    rigid->visual.pose = pose_inverse(frame);
    brz_warn_about(rigid, brz_move_chosen_joints(physics, rigid->body, state.pose, choose_itself,
                                                 rigid->body, &dropped));
}

brz_status brz_refit_rigid_body(Rigid *rigid) {
    Local *local = local_of(rigid);
    Adoption *adoption = adoption_of(rigid);
    if (!rigid->body || !local) {
        return BRZ_OK;
    }
    if (adoption && adoption->changed_shape && !is_carved(rigid)) {
        brz_set_body_shape(physics_of(rigid), rigid->body, NULL);
    }
    if (adoption) {
        adoption->changed_shape = is_carved(rigid);
    }
    Pose before = local->frame;
    local->frame = wanted_frame(rigid);
    brz_status status = brz_reshape_rigid(rigid);
    if (status != BRZ_OK) {
        local->frame = before;
        return status;
    }
    if (memcmp((const char *)&before, (const char *)&local->frame, sizeof before) != 0) {
        shift_body(rigid, before);
    }
    if (brz_motion_of_rigid(rigid) == MOTION_DYNAMIC) {
        brz_apply_motion(rigid);
    }
    return BRZ_OK;
}

/* All that can fail in taking on a simulation type. */
static brz_status prepare_simulation(Rigid *rigid, bool changes_motion) {
    if (changes_motion && brz_motion_of_rigid(rigid) == MOTION_DYNAMIC && rigid->own_mass == 0) {
        TRY(brz_weigh_rigid(rigid));
    }
    TRY(check_weight(rigid));
    if (changes_motion && is_carved(rigid)) {
        TRY(brz_gather_local(rigid));
        TRY(brz_refit_rigid_body(rigid));
    } else if (changes_motion &&
               (adoption_of(rigid) || def_of(rigid)->collider == BRZ_COLLIDER_TRIANGLES)) {
        TRY(brz_reshape_rigid(rigid));
    }
    return brz_watch_rigid(rigid);
}

brz_status brz_simulate_rigid(Rigid *rigid, brz_simulation simulation) {
    Physics *physics = physics_of(rigid);
    BodyState state = brz_read_body(physics, rigid->body);
    uint8_t before = rigid->simulation;
    rigid->simulation = (uint8_t)simulation;
    Motion motion = brz_motion_of_rigid(rigid);
    brz_status status = prepare_simulation(rigid, motion != state.motion);
    if (status != BRZ_OK) {
        rigid->simulation = before;
        return status;
    }
    if (motion != state.motion ||
        (motion == MOTION_DYNAMIC && fabs(state.mass / brz_weight_of_rigid(rigid) - 1) > 1e-6)) {
        brz_apply_motion(rigid);
    }
    /* A host's own choice of gravity stands, unless the type or the def takes it away. */
    Adoption *adoption = adoption_of(rigid);
    bool is_hosts_choice = adoption && adoption->original.motion == MOTION_DYNAMIC;
    bool gravity = has_gravity(rigid) && (!is_hosts_choice || adoption->original.has_gravity);
    if (motion == MOTION_DYNAMIC && (gravity != state.has_gravity || motion != state.motion)) {
        if (gravity) {
            brz_give_gravity_back(rigid);
        } else {
            brz_set_body_gravity(physics, rigid->body, false);
        }
    }
    if (simulation == BRZ_SIMULATION_SLEEPING) {
        brz_set_body_awake(physics, rigid->body, false);
    }
    brz_refresh_role(rigid);
    return BRZ_OK;
}

void brz_move_rigid(Rigid *rigid, Pose pose) {
    brz_touch_visual(stage_of(rigid), &rigid->visual);
    if (rigid->body) {
        brz_place_body(physics_of(rigid), rigid->body,
                       pose_mul(pose, brz_frame_of_rigid_body(rigid)));
        brz_bring_annexes(rigid);
    } else {
        rigid->visual.body = NULL;
        rigid->visual.pose = pose;
    }
}

void brz_set_rigid_velocity(Rigid *rigid, Velocity velocity) {
    if (brz_motion_of_rigid(rigid) != MOTION_DYNAMIC) {
        return;
    }
    if (adoption_of(rigid) && !is_carved(rigid)) {
        Vec3 arm = quat_rotate(brz_pose_of_rigid(rigid).rotation, v3_widen(rigid->centre));
        velocity = shift_velocity(velocity, v3_scale(arm, -1));
    }
    brz_set_body_velocity(physics_of(rigid), rigid->body, velocity);
}

Layer brz_layer_of_rigid(const Rigid *rigid) {
    const brz_rigid_def *def = def_of(rigid);
    if (def->group != 0 || !adoption_of(rigid)) {
        return (Layer){def->group, def->mask};
    }
    return dynamic_layer(adoption_of(rigid)->original.layer);
}

void brz_stow_rigid(Rigid *rigid, Body *carrier) {
    brz_drop_rigid_body(rigid, false);
    brz_attach_visual(stage_of(rigid), &rigid->visual, carrier);
}

static brz_status unpark(Rigid *rigid, brz_simulation simulation) {
    Pose pose = brz_pose_of_rigid(rigid);
    bind(rigid, rigid->extras->parked);
    rigid->extras->parked = NULL;
    brz_move_rigid(rigid, pose);
    brz_add_body(physics_of(rigid), rigid->body);
    TRY(brz_refit_rigid_body(rigid));
    return brz_simulate_rigid(rigid, simulation);
}

static Layer own_layer(const Rigid *rigid) {
    const brz_rigid_def *def = def_of(rigid);
    return is_freed(rigid) && def->piece_group != 0 ? (Layer){def->piece_group, def->piece_mask}
                                                    : brz_layer_of_rigid(rigid);
}

/* A shard's body may be from before it was freed, or from before a reset. */
static brz_status suit_shard_body(Rigid *rigid) {
    if (rigid->holder && def_of(rigid)->piece_group != 0) {
        brz_set_body_layer(physics_of(rigid), rigid->body, own_layer(rigid));
    }
    bool is_changed = is_freed(rigid) && !adoption_of(rigid) && brz_has_piece_collider(rigid);
    return is_changed ? brz_reshape_rigid(rigid) : BRZ_OK;
}

static brz_status make_own_body(Rigid *rigid, brz_simulation simulation) {
    Legacy legacy = brz_legacy_of(rigid);
    uint8_t before = rigid->simulation;
    rigid->simulation = (uint8_t)simulation;
    brz_status status = brz_make_rigid_body(rigid, own_layer(rigid));
    if (status != BRZ_OK) {
        rigid->simulation = before;
        return status;
    }
    brz_inherit(physics_of(rigid), rigid->body, &legacy);
    brz_add_body(physics_of(rigid), rigid->body);
    return BRZ_OK;
}

brz_status brz_unstow_rigid(Rigid *rigid, brz_simulation simulation) {
    if (rigid->body) {
        TRY(rigid->simulation != simulation ? suit_shard_body(rigid) : BRZ_OK);
        return brz_simulate_rigid(rigid, simulation);
    }
    Velocity velocity = brz_velocity_of_rigid(rigid);
    if (brz_any_body_of(rigid)) {
        TRY(unpark(rigid, simulation));
        TRY(suit_shard_body(rigid));
    } else {
        TRY(make_own_body(rigid, simulation));
    }
    brz_set_rigid_velocity(rigid, velocity);
    if (simulation == BRZ_SIMULATION_SLEEPING) {
        brz_set_body_awake(physics_of(rigid), rigid->body, false);
    }
    return brz_watch_rigid(rigid);
}

brz_status brz_unstow_or_stay(Rigid *rigid, brz_simulation simulation) {
    bool was_stowed = !rigid->body;
    Body *carrier = rigid->visual.body;
    uint8_t before = rigid->simulation;
    brz_status status = brz_unstow_rigid(rigid, simulation);
    if (status != BRZ_OK && was_stowed) {
        brz_stow_rigid(rigid, carrier);
        rigid->simulation = before;
    }
    return status;
}

brz_status brz_shrink_rigid_body(Rigid *rigid, double factor) {
    Physics *physics = physics_of(rigid);
    ShapePart part;
    if (!brz_part_of_rigid(rigid, rigid->visual.pose, &part)) {
        return BRZ_OK;
    }
    if (brz_has_piece_collider(rigid) && part.kind != SHAPE_HULLS) {
        /* A piece's box or sphere follows its inertia, which knows nothing of the shrinking. */
        part.scale = v3_scale(part.scale, factor);
        part.pose = pose_identity();
    }
    Shape *shape;
    TRY(brz_create_shape(physics, &part, 1, &shape));
    brz_set_body_shape(physics, rigid->body, shape);
    brz_release_shape(physics, shape);
    brz_set_body_awake(physics, rigid->body, true);
    return BRZ_OK;
}

Body *brz_any_body_of(const Rigid *rigid) {
    return rigid->body ? rigid->body : rigid->extras ? rigid->extras->parked : NULL;
}
