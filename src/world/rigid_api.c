#include "world/rigid_api.h"
#include "geometry/model/model.h"
#include "rigid/create.h"
#include "rigid/embody.h"
#include "rigid/form.h"
#include "rigid/judge.h"
#include "rigid/local.h"
#include "rigid/rigids.h"
#include "rigid/standing.h"
#include "world/world.h"

enum { ALL_RESET_FLAGS = BRZ_RESET_KEEP_POSE | BRZ_RESET_KEEP_DAMAGE | BRZ_RESET_KEEP_BONDS };

brz_status brz_open_rigid(brz_world *world, brz_rigid handle, Rigid **rigid) {
    REQUIRE_WORLD(world);
    *rigid = brz_resolve_rigid(&world->stage, handle, "rigid");
    return *rigid ? BRZ_OK : BRZ_ERROR_HANDLE;
}

void brz_rigid_def_init(brz_rigid_def *def, size_t size) {
    brz_def_fill(&brz_rigid_def_type, def, size);
}

brz_status brz_rigid_create(brz_world *world, const brz_rigid_def *def, brz_rigid *rigid) {
    REQUIRE_PHYSICS(world);
    Rigid *made;
    TRY(brz_create_rigid(&world->stage, def, 0, &made));
    if (rigid) {
        rigid->bits = made->handle;
    }
    return BRZ_OK;
}

brz_status brz_rigid_set_def(brz_world *world, brz_rigid rigid, const brz_rigid_def *def) {
    Rigid *found;
    TRY(brz_open_rigid(world, rigid, &found));
    return brz_edit_rigid(found, def);
}

brz_status brz_rigid_initialize(brz_world *world, brz_rigid rigid) {
    Rigid *found;
    TRY(brz_open_rigid(world, rigid, &found));
    return brz_command_rigid(found, COMMAND_INITIALIZATION, BRZ_CAUSE_CALL);
}

brz_status brz_rigid_destroy(brz_world *world, brz_rigid rigid) {
    Rigid *found;
    TRY(brz_open_rigid(world, rigid, &found));
    brz_begin_batch(world->physics);
    brz_status status = brz_command_rigid(found, COMMAND_DESTRUCTION, BRZ_CAUSE_CALL);
    brz_end_batch(world->physics);
    return status;
}

static const char *name_of(const Rigid *rigid) {
    return rigid->node == BRZ_NODE_NONE || !brz_model_of_rigid(rigid)
               ? ""
               : brz_model_of_rigid(rigid)->nodes.items[rigid->node].name;
}

static brz_rigid_state state_of(const Rigid *rigid) {
    const Rigid *root = rigid;
    while (root->parent) {
        root = root->parent;
    }
    Velocity velocity = brz_velocity_of_rigid(rigid);

    return (brz_rigid_state){.id = rigid->visual.id,
                             .parent = {rigid->parent ? rigid->parent->handle : 0},
                             .root = {root->handle},
                             .body = {rigid->body ? rigid->body->handle : 0},
                             .visual = {rigid->visual.handle},
                             .user_data = rigid->visual.user_data,
                             .name = name_of(rigid),
                             .pose = pose_narrow(brz_pose_of_rigid(rigid)),
                             .centre = brz_centre_of_rigid(rigid),
                             .mass = brz_weight_of_rigid(rigid),
                             .volume = rigid->is_measured ? rigid->volume : 0,
                             .velocity = velocity.linear,
                             .angular_velocity = velocity.angular,
                             .size = (float)brz_size_of_rigid(rigid),
                             .damage = rigid->damage,
                             .phase = rigid->phase,
                             .simulation = rigid->simulation,
                             .generation = rigid->generation,
                             .child_count = brz_count_children(rigid),
                             .is_unyielding = rigid->is_unyielding,
                             .is_prepared = brz_is_prepared(rigid)};
}

brz_status brz_rigid_get_state_sized(brz_world *world, brz_rigid rigid, brz_rigid_state *state,
                                     size_t size) {
    Rigid *found;
    TRY(brz_open_rigid(world, rigid, &found));
    REQUIRE(&world->context, state);
    brz_rigid_state result = state_of(found);
    brz_copy_result(state, size, &result, sizeof result);
    return BRZ_OK;
}

brz_status brz_rigid_get_child(brz_world *world, brz_rigid rigid, uint32_t index,
                               brz_rigid *child) {
    Rigid *found;
    TRY(brz_open_rigid(world, rigid, &found));
    REQUIRE(&world->context, child);
    TRY(brz_check_index(&world->context, "index", index, brz_count_children(found)));
    child->bits = brz_child_of(found, index)->handle;
    return BRZ_OK;
}

brz_status brz_body_get_rigid(brz_world *world, brz_body body, brz_rigid *rigid) {
    REQUIRE_PHYSICS(world);
    REQUIRE(&world->context, rigid);
    const Body *found = brz_resolve_body(world->physics, body, "body");
    if (!found) {
        return BRZ_ERROR_HANDLE;
    }
    rigid->bits = brz_rigid_of_body(found) ? brz_rigid_of_body(found)->handle : 0;
    return BRZ_OK;
}

uint32_t brz_world_rigid_count(const brz_world *world) {
    return world ? world->stage.rigids->all.count : 0;
}

brz_rigid brz_world_rigid_at(const brz_world *world, uint32_t index) {
    bool exists = index < brz_world_rigid_count(world);
    return (brz_rigid){exists ? world->stage.rigids->all.items[index]->handle : 0};
}

brz_status brz_rigid_set_pose(brz_world *world, brz_rigid rigid, brz_pose pose) {
    Rigid *found;
    TRY(brz_open_rigid(world, rigid, &found));
    TRY(brz_check_pose(&world->context, "pose", pose));
    if (found->holder && is_whole(found)) {
        TRY(found->holder->move(found->holder, found));
    }
    if (!found->body || found->phase == BRZ_RIGID_INERT) {
        return FAIL(&world->context, BRZ_ERROR_STATE,
                    "the Rigid has no body to move: it is a root, inert or broken");
    }
    if (found->simulation == BRZ_SIMULATION_KINEMATIC) {
        brz_drive_body(world->physics, found->body,
                       pose_mul(pose_widen(pose), pose_inverse(found->visual.pose)));
    } else {
        brz_note_standing_change(found);
        brz_move_rigid(found, pose_widen(pose));
        brz_note_standing_change(found);
    }
    return BRZ_OK;
}

brz_status brz_rigid_set_joints(brz_world *world, brz_rigid rigid, const float *matrices,
                                uint32_t count) {
    Rigid *found;
    TRY(brz_open_rigid(world, rigid, &found));
    REQUIRE(&world->context, matrices);
    return brz_pose_skin(found, matrices, count, 0, 0);
}

brz_status brz_rigid_set_clip(brz_world *world, brz_rigid rigid, uint32_t clip, double time) {
    Rigid *found;
    TRY(brz_open_rigid(world, rigid, &found));
    TRY(brz_check_range(&world->context, "time", time, -HUGE_VALUE, HUGE_VALUE));
    return brz_pose_skin(found, NULL, 0, clip, time);
}

brz_status brz_act_on_rigid(Rigid *rigid, RigidAction *action, const void *arguments) {
    Physics *physics = stage_of(rigid)->physics;
    brz_begin_batch(physics);
    bool is_group = is_root(rigid) && brz_count_children(rigid) > 0;
    brz_status status = is_group ? BRZ_ERROR_STATE : action(rigid, arguments);
    for (uint32_t i = 0; is_group && i < brz_count_children(rigid); i++) {
        brz_status own = action(brz_child_of(rigid, i), arguments);
        status = status == BRZ_OK ? BRZ_OK : own;
    }
    brz_end_batch(physics);
    return status;
}

brz_status brz_require_whole(const Rigid *rigid) {
    if (!is_whole(rigid) || is_root(rigid)) {
        return FAIL(stage_of(rigid)->context, BRZ_ERROR_STATE, "the Rigid is %s",
                    rigid->phase == BRZ_RIGID_INERT ? "not initialized"
                                                    : "broken or fading already");
    }
    return BRZ_OK;
}

static brz_status activate(Rigid *rigid, const void *unused) {
    (void)unused;
    TRY(brz_require_whole(rigid));
    if (brz_can_activate_rigid(rigid, BRZ_CAUSE_CALL)) {
        return brz_activate_rigid(rigid, BRZ_CAUSE_CALL);
    }
    if (rigid->simulation == BRZ_SIMULATION_DYNAMIC) {
        return BRZ_OK;
    }
    return FAIL(
        stage_of(rigid)->context, BRZ_ERROR_STATE, "the Rigid cannot be activated: it is %s",
        rigid->simulation == BRZ_SIMULATION_STATIC ? "static" : "unyielding, and not activatable");
}

brz_status brz_rigid_activate(brz_world *world, brz_rigid rigid) {
    Rigid *found;
    TRY(brz_open_rigid(world, rigid, &found));
    REQUIRE_SAY(world);
    return brz_act_on_rigid(found, activate, NULL);
}

static brz_status demolish(Rigid *rigid, const void *point) {
    TRY(brz_require_whole(rigid));
    return brz_demolish_rigid(rigid, point, BRZ_CAUSE_CALL);
}

brz_status brz_rigid_demolish(brz_world *world, brz_rigid rigid, const brz_dvec3 *point) {
    Rigid *found;
    TRY(brz_open_rigid(world, rigid, &found));
    if (point) {
        TRY(brz_check_vector(&world->context, "point", *point));
    }
    REQUIRE_SAY(world);
    return brz_act_on_rigid(found, demolish, point);
}

typedef struct Slicing {
    const brz_plane *planes;
    uint32_t count;
} Slicing;

static brz_status slice(Rigid *rigid, const void *arguments) {
    const Slicing *slicing = arguments;
    TRY(brz_require_whole(rigid));
    return brz_slice_rigid(rigid, slicing->planes, slicing->count,
                           brz_order_at(rigid, &slicing->planes[0].position, BRZ_CAUSE_CALL));
}

brz_status brz_rigid_slice(brz_world *world, brz_rigid rigid, const brz_plane *planes,
                           uint32_t count) {
    Rigid *found;
    TRY(brz_open_rigid(world, rigid, &found));
    TRY(brz_check_range(&world->context, "count", count, 1, 100000));
    TRY(brz_check_planes(&world->context, planes, count));
    REQUIRE_SAY(world);
    return brz_act_on_rigid(found, slice, &(Slicing){planes, count});
}

typedef struct Damage {
    double amount;
    Vec3 point;
    brz_bool *demolished;
} Damage;

static brz_status damage(Rigid *rigid, const void *arguments) {
    const Damage *given = arguments;
    TRY(brz_require_whole(rigid));
    if (!def_of(rigid)->use_damage && !is_local(rigid)) {
        return FAIL(stage_of(rigid)->context, BRZ_ERROR_STATE, "the Rigid has use_damage off");
    }
    Order order = brz_order_at(rigid, &given->point, BRZ_CAUSE_DAMAGE);
    order.strength = given->amount;
    bool demolished;
    TRY(brz_damage_rigid(rigid, given->amount, &order, &demolished));
    *given->demolished |= demolished;
    return BRZ_OK;
}

brz_status brz_rigid_apply_damage(brz_world *world, brz_rigid rigid, float amount, brz_dvec3 point,
                                  brz_bool *demolished) {
    Rigid *found;
    TRY(brz_open_rigid(world, rigid, &found));
    TRY(brz_check_range(&world->context, "amount", amount, 0, HUGE_VALUE));
    TRY(brz_check_vector(&world->context, "point", point));
    brz_bool result = false;
    REQUIRE_SAY(world);
    TRY(brz_act_on_rigid(found, damage, &(Damage){amount, point, &result}));
    if (demolished) {
        *demolished = result;
    }
    return BRZ_OK;
}

brz_status brz_rigid_reset(brz_world *world, brz_rigid rigid, uint32_t keep) {
    Rigid *found;
    TRY(brz_open_rigid(world, rigid, &found));
    TRY(brz_check_range(&world->context, "keep", keep, 0, ALL_RESET_FLAGS));
    REQUIRE_SAY(world);
    return brz_reset_rigid(found, keep);
}
