#include "base/def.h"
#include "geometry/model/skin.h"
#include "physics/material.h"
#include "prop/def.h"
#include "prop/prop.h"
#include "world/world.h"

brz_status brz_prop_create(brz_world *world, const brz_prop_def *def, brz_prop *prop) {
    REQUIRE_PHYSICS(world);
    Context *context = &world->context;
    REQUIRE(context, prop);
    Props *props = brz_use_component(world, COMPONENT_PROPS, &brz_props_component);
    if (!props) {
        return BRZ_ERROR_MEMORY;
    }
    brz_prop_def read;
    Model **models;
    TRY(brz_read_prop_def(context, def, &read, &models));
    Material *material;
    Prop *made = NULL;
    brz_status status = brz_resolve_optional_material(world->physics, read.material,
                                                      "brz_prop_def.material", &material);
    if (status == BRZ_OK) {
        status = brz_create_prop(props, &read, models, material, &made);
    }
    brz_free(context, models);
    TRY(status);
    prop->bits = made->handle;
    return BRZ_OK;
}

static brz_status find(brz_world *world, brz_prop handle, Prop **prop) {
    REQUIRE_WORLD(world);
    *prop = brz_handle_resolve(&world->context, &brz_prop_kind, handle.bits, "prop");
    return *prop ? BRZ_OK : BRZ_ERROR_HANDLE;
}

static brz_status find_alive(brz_world *world, brz_prop handle, Prop **prop) {
    TRY(find(world, handle, prop));
    return (*prop)->phase != PROP_DEAD
               ? BRZ_OK
               : FAIL(&world->context, BRZ_ERROR_STATE, "the prop is dead: reset it first");
}

static brz_status find_grab(brz_world *world, brz_prop handle, uint32_t grab, Prop **prop) {
    TRY(find(world, handle, prop));
    return brz_check_index(&world->context, "the grab point", grab, (*prop)->kit->grabs.count);
}

brz_status brz_prop_destroy(brz_world *world, brz_prop prop) {
    Prop *found;
    TRY(find(world, prop, &found));
    brz_destroy_prop(found);
    return BRZ_OK;
}

brz_status brz_prop_get_state_sized(brz_world *world, brz_prop prop, brz_prop_state *state,
                                    size_t size) {
    Prop *found;
    TRY(find(world, prop, &found));
    REQUIRE(&world->context, state);
    bool is_dead = found->phase == PROP_DEAD;
    brz_prop_state result = {.id = found->visual.id,
                             .body = {is_dead ? 0 : found->body->handle},
                             .visual = {found->visual.handle},
                             .user_data = found->def.user_data,
                             .pose = pose_narrow(brz_pose_of_prop(found)),
                             .mass = brz_mass_of_prop(found),
                             .damage = (float)found->damage,
                             .is_dead = is_dead,
                             .piece_count = found->piece_count,
                             .grab_count = found->kit->grabs.count};
    brz_copy_result(state, size, &result, sizeof result);
    return BRZ_OK;
}

brz_status brz_prop_get_piece_sized(brz_world *world, brz_prop prop, uint32_t index,
                                    brz_prop_piece *piece, size_t size) {
    Prop *found;
    TRY(find(world, prop, &found));
    REQUIRE(&world->context, piece);
    TRY(brz_check_index(&world->context, "index", index, found->piece_count));
    const PropPiece *own = &found->pieces[index];
    const Rigid *rigid = brz_rigid_of_piece(found, own);
    const Body *body = brz_body_of_piece(found, own);
    brz_prop_piece result = {.name = kit_name(found->kit, own->part->node),
                             .body = {body ? body->handle : 0},
                             .visual = {rigid ? rigid->visual.handle : own->visual.handle},
                             .rigid = {rigid ? rigid->handle : 0},
                             .mass = own->mass,
                             .scale = (float)own->scale,
                             .role = own->role};
    brz_copy_result(piece, size, &result, sizeof result);
    return BRZ_OK;
}

brz_status brz_body_get_prop(brz_world *world, brz_body body, brz_prop *prop) {
    REQUIRE_PHYSICS(world);
    REQUIRE(&world->context, prop);
    const Body *found = brz_resolve_body(world->physics, body, "body");
    if (!found) {
        return BRZ_ERROR_HANDLE;
    }
    bool is_ours = found->role == &brz_prop_body_role || found->role == &brz_prop_piece_role;
    prop->bits = is_ours ? ((const Prop *)found->owner)->handle : 0;
    return BRZ_OK;
}

brz_status brz_prop_apply_damage(brz_world *world, brz_prop prop, float amount, brz_dvec3 point,
                                 brz_dvec3 impulse, brz_bool *killed) {
    Prop *found;
    TRY(find(world, prop, &found));
    REQUIRE_SAY(world);
    TRY(brz_check_range(&world->context, "amount", amount, 0, HUGE_VALUE));
    TRY(brz_check_vector(&world->context, "point", point));
    TRY(brz_check_vector(&world->context, "impulse", impulse));
    bool was_dead = found->phase == PROP_DEAD;
    TRY(brz_damage_prop(found, amount, point, impulse));
    if (killed) {
        *killed = !was_dead && found->phase == PROP_DEAD;
    }
    return BRZ_OK;
}

brz_status brz_prop_kill(brz_world *world, brz_prop prop) {
    Prop *found;
    TRY(find(world, prop, &found));
    REQUIRE_SAY(world);
    if (found->phase == PROP_DEAD) {
        return BRZ_OK;
    }
    DeathBlow blow = {.cause = BRZ_CAUSE_CALL,
                      .point = brz_read_body_pose(world->physics, found->body).position};
    return brz_kill_prop(found, &blow);
}

brz_status brz_prop_reset(brz_world *world, brz_prop prop) {
    Prop *found;
    TRY(find(world, prop, &found));
    REQUIRE_SAY(world);
    return brz_reset_prop(found);
}

brz_status brz_prop_set_pose(brz_world *world, brz_prop prop, brz_pose pose) {
    Prop *found;
    TRY(find_alive(world, prop, &found));
    TRY(brz_check_pose(&world->context, "pose", pose));
    brz_move_prop(found, pose_widen(pose));
    return BRZ_OK;
}

typedef struct Posing {
    Prop *prop;
    const float *matrices; /* or null for a clip */
    uint32_t count, clip;
    double time;
} Posing;

static brz_status pose_character(Arena *arena, void *data) {
    const Posing *posing = data;
    Context *context = arena->context;
    const Model *model = posing->prop->kit->models.items[0];
    if (model->joints.count == 0) {
        return FAIL(context, BRZ_ERROR_STATE, "model '%s' has no skeleton", model->name);
    }
    Affine *joints = SCRATCH(arena, Affine, model->joints.count);
    TRY(posing->matrices
            ? brz_read_joint_matrices(context, model, posing->matrices, posing->count, joints)
            : brz_sample_clip(context, model, posing->clip, posing->time, joints));
    return brz_pose_character(posing->prop, joints);
}

brz_status brz_prop_set_joints(brz_world *world, brz_prop prop, const float *matrices,
                               uint32_t count) {
    Posing posing = {.matrices = matrices, .count = count};
    TRY(find_alive(world, prop, &posing.prop));
    REQUIRE(&world->context, matrices);
    return brz_arena_run(&world->context.scratch, pose_character, &posing);
}

brz_status brz_prop_set_clip(brz_world *world, brz_prop prop, uint32_t clip, double time) {
    Posing posing = {.clip = clip, .time = time};
    TRY(find_alive(world, prop, &posing.prop));
    TRY(brz_check_range(&world->context, "time", time, -HUGE_VALUE, HUGE_VALUE));
    return brz_arena_run(&world->context.scratch, pose_character, &posing);
}

brz_status brz_prop_get_grab_sized(brz_world *world, brz_prop prop, uint32_t index,
                                   brz_prop_grab *grab, size_t size) {
    Prop *found;
    TRY(find_grab(world, prop, index, &found));
    REQUIRE(&world->context, grab);
    const KitNode *node = &found->kit->nodes.items[found->kit->grabs.items[index]];
    Pose grip;
    Body *body = brz_locate_grab(found, index, &grip);
    Pose pose = body ? pose_mul(brz_read_body_pose(world->physics, body), grip) : pose_identity();
    brz_prop_grab result = {.name = node->source->name,
                            .body = {body ? body->handle : 0},
                            .pose = pose_narrow(pose),
                            .is_two_handed = node->is_two_handed,
                            .is_held = brz_grab_is_held(found, index)};
    brz_copy_result(grab, size, &result, sizeof result);
    return BRZ_OK;
}

brz_status brz_prop_pick_up(brz_world *world, brz_prop prop, uint32_t grab, brz_pose hand) {
    Prop *found;
    TRY(find_grab(world, prop, grab, &found));
    TRY(brz_check_pose(&world->context, "hand", hand));
    return brz_pick_up_prop(found, grab, pose_widen(hand));
}

brz_status brz_prop_drop(brz_world *world, brz_prop prop, uint32_t grab) {
    Prop *found;
    TRY(find_grab(world, prop, grab, &found));
    return brz_let_go_of_prop(found, grab, NULL);
}

brz_status brz_prop_throw(brz_world *world, brz_prop prop, uint32_t grab, brz_dvec3 velocity,
                          brz_dvec3 angular_velocity) {
    Prop *found;
    TRY(find_grab(world, prop, grab, &found));
    Velocity thrown = {velocity, angular_velocity};
    TRY(brz_check_vector(&world->context, "velocity", thrown.linear));
    TRY(brz_check_vector(&world->context, "angular_velocity", thrown.angular));
    return brz_let_go_of_prop(found, grab, &thrown);
}
