#include "base/def.h"
#include "physics/records.h"
#include "rigid/embody.h"
#include "stage/drawing.h"
#include "world/world.h"

static brz_status resolve(brz_world *world, brz_body handle, Body **body) {
    REQUIRE_PHYSICS(world);
    *body = brz_resolve_body(world->physics, handle, "body");
    return *body ? BRZ_OK : BRZ_ERROR_HANDLE;
}

/* For the calls that change a body. */
static brz_status resolve_present(brz_world *world, brz_body handle, Body **body) {
    TRY(resolve(world, handle, body));
    if (!brz_body_is_present(world->physics, *body)) {
        return FAIL(&world->context, BRZ_ERROR_STATE, "body is not in the physics world");
    }
    return BRZ_OK;
}

brz_status brz_body_get_state_sized(brz_world *world, brz_body body, brz_body_state *state,
                                    size_t size) {
    Body *found = NULL;
    TRY(resolve(world, body, &found));
    REQUIRE(&world->context, state);
    BodyState read = brz_read_body(world->physics, found);
    Box bounds = brz_body_bounds(world->physics, found);
    Layer layer = brz_effective_layer(found, read.layer);
    brz_body_state result = {.id = found->id,
                             .pose = pose_narrow(read.pose),
                             .velocity = read.velocity.linear,
                             .angular_velocity = read.velocity.angular,
                             .moments = read.moments,
                             .low = bounds.low,
                             .high = bounds.high,
                             .mass = read.mass,
                             .material = {found->material ? found->material->handle : 0},
                             .motion = (brz_motion)read.motion,
                             .group = layer.group,
                             .mask = layer.mask,
                             .is_awake = read.is_awake,
                             .is_frozen = found->rest.is_frozen,
                             .in_world = read.in_world};
    brz_copy_result(state, size, &result, sizeof result);
    return BRZ_OK;
}

void *brz_body_native(brz_world *world, brz_body body) {
    const Body *found = world && world->physics ? brz_find_body(world->physics, body) : NULL;
    return found ? found->native : NULL;
}

brz_status brz_body_set_pose(brz_world *world, brz_body body, brz_pose pose) {
    Body *found = NULL;
    TRY(resolve_present(world, body, &found));
    TRY(brz_check_pose(&world->context, "pose", pose));
    if (brz_read_body(world->physics, found).motion == MOTION_KINEMATIC) {
        brz_drive_body(world->physics, found, pose_widen(pose));
    } else {
        brz_place_body(world->physics, found, pose_widen(pose));
        brz_set_body_awake(world->physics, found, true);
    }
    Rigid *rigid = brz_rigid_of_body(found);
    if (rigid) {
        brz_touch_visual(&world->stage, &rigid->visual);
    }
    brz_requeue_visuals_on(&world->stage, found);
    return BRZ_OK;
}

static brz_status resolve_dynamic(brz_world *world, brz_body handle, Body **body) {
    TRY(resolve_present(world, handle, body));
    if (brz_read_body(world->physics, *body).motion != MOTION_DYNAMIC) {
        return FAIL(&world->context, BRZ_ERROR_STATE, "body is not dynamic");
    }
    return BRZ_OK;
}

brz_status brz_body_set_velocity(brz_world *world, brz_body body, brz_dvec3 velocity,
                                 brz_dvec3 angular_velocity) {
    Body *found = NULL;
    TRY(resolve_dynamic(world, body, &found));
    TRY(brz_check_vector(&world->context, "velocity", velocity));
    TRY(brz_check_vector(&world->context, "angular_velocity", angular_velocity));
    brz_set_body_velocity(world->physics, found, (Velocity){velocity, angular_velocity});
    brz_set_body_awake(world->physics, found, true);
    return BRZ_OK;
}

brz_status brz_body_apply_impulse(brz_world *world, brz_body body, brz_dvec3 impulse,
                                  brz_dvec3 point) {
    Body *found = NULL;
    TRY(resolve_dynamic(world, body, &found));
    TRY(brz_check_vector(&world->context, "impulse", impulse));
    TRY(brz_check_vector(&world->context, "point", point));
    brz_push_body(world->physics, found, impulse, point);
    return BRZ_OK;
}

brz_status brz_body_wake(brz_world *world, brz_body body) {
    Body *found = NULL;
    TRY(resolve_present(world, body, &found));
    brz_set_body_awake(world->physics, found, true);
    return BRZ_OK;
}

brz_status brz_body_set_filter(brz_world *world, brz_body body, uint32_t group, uint32_t mask) {
    Body *found = NULL;
    TRY(resolve_present(world, body, &found));
    brz_set_body_layer(world->physics, found, (Layer){group, mask});
    return BRZ_OK;
}

static brz_status follow_density(Physics *physics, Body *body) {
    bool follows = body->weighs_by_density && brz_read_body(physics, body).motion == MOTION_DYNAMIC;
    return follows ? brz_apply_density(physics, body) : BRZ_OK;
}

brz_status brz_body_set_material(brz_world *world, brz_body body, brz_material material) {
    Body *found = NULL;
    Material *chosen = NULL;
    TRY(resolve_present(world, body, &found));
    TRY(brz_resolve_optional_material(world->physics, material, "material", &chosen));
    Material *before = retain_material(found->material);
    brz_set_body_material(world->physics, found, chosen);
    brz_status status = follow_density(world->physics, found);
    if (status != BRZ_OK) {
        brz_set_body_material(world->physics, found, before);
    }
    brz_release_material(world->physics, before);
    return status;
}

static brz_status count_child(void *user, const LeafOutline *leaf) {
    uint32_t *count = user;
    *count = leaf->leaf >= *count ? leaf->leaf + 1 : *count;
    return BRZ_OK;
}

static brz_status check_child(Physics *physics, Body *body, uint32_t child) {
    uint32_t count = 0;
    if (body->shape) {
        count = body->shape->by_tag[body->shape->leaf_count - 1].tag + 1;
    } else {
        TRY(physics->backend->outline(physics->engine, body, count_child, &count));
    }
    return brz_check_index(physics->context, "child", child, count);
}

brz_status brz_body_set_child_material(brz_world *world, brz_body body, uint32_t child,
                                       brz_material material) {
    Body *found = NULL;
    Material *chosen = NULL;
    TRY(resolve_present(world, body, &found));
    Physics *physics = world->physics;
    TRY(brz_resolve_optional_material(physics, material, "material", &chosen));
    TRY(check_child(physics, found, child));
    Material *before = retain_material(brz_part_override(found, child));
    brz_status status = brz_set_part_material(physics, found, child, chosen);
    if (status == BRZ_OK) {
        status = follow_density(physics, found);
        if (status != BRZ_OK) {
            (void)brz_set_part_material(physics, found, child, before); /* its entry is there */
        }
    }
    brz_release_material(physics, before);
    return status;
}

brz_status brz_body_use_density(brz_world *world, brz_body body, brz_bool use_density) {
    Body *found = NULL;
    TRY(resolve_dynamic(world, body, &found));
    TRY(brz_check_range(&world->context, "use_density", use_density, 0, 1));
    if (use_density) {
        TRY(brz_apply_density(world->physics, found));
    }
    found->weighs_by_density = use_density;
    return BRZ_OK;
}

brz_status brz_body_create_mesh(brz_world *world, brz_body body, brz_mesh *mesh) {
    Body *found = NULL;
    TRY(resolve_present(world, body, &found));
    REQUIRE(&world->context, mesh);
    Mesh *made = NULL;
    TRY(brz_mesh_from_body(world->physics, found, &made));
    return brz_give_mesh(&world->context, made, mesh);
}

brz_status brz_body_release(brz_world *world, brz_body body) {
    Body *found = NULL;
    TRY(resolve(world, body, &found));
    if (found->is_made) {
        return FAIL(&world->context, BRZ_ERROR_STATE,
                    "body is not the host's: destroy it, or what it belongs to");
    }
    brz_lose_body(world->physics, found);
    return BRZ_OK;
}
