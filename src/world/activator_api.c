#include "trigger/activator.h"
#include "world/world.h"

/* Declares `found`, or fails the enclosing function. */
#define RESOLVE(world, activator)                                                                  \
    REQUIRE_WORLD(world);                                                                          \
    Activator *found =                                                                             \
        brz_handle_resolve(&(world)->context, &brz_activator_kind, (activator).bits, "activator"); \
    if (!found) {                                                                                  \
        return BRZ_ERROR_HANDLE;                                                                   \
    }

void brz_activator_def_init(brz_activator_def *def, size_t size) {
    brz_def_fill(&brz_activator_def_type, def, size);
}

void brz_travel_def_init(brz_travel_def *def, size_t size) {
    brz_def_fill(&brz_travel_def_type, def, size);
}

brz_status brz_activator_create(brz_world *world, const brz_activator_def *def,
                                brz_activator *activator) {
    REQUIRE_PHYSICS(world);
    REQUIRE(&world->context, activator);
    Activator made = {.scale = 1};
    TRY(brz_def_read_optional(&world->context, &brz_activator_def_type, def, &made.def));
    bool has_bodys_shape = made.def.shape == BRZ_ACTIVATOR_BODY;
    if ((made.def.body.bits != 0 || has_bodys_shape) &&
        !brz_resolve_body(world->physics, made.def.body, "brz_activator_def.body")) {
        return BRZ_ERROR_HANDLE;
    }
    if (!brz_locate_activator(&world->stage, &made, &made.pose)) {
        return FAIL(&world->context, BRZ_ERROR_STATE, "brz_activator_def.body is not in the world");
    }
    Tools *activators = brz_use_component(world, COMPONENT_ACTIVATORS, &brz_activator_component);
    return !activators ? BRZ_ERROR_MEMORY
                       : brz_add_tool(activators, &brz_activator_kind, &made.tool, sizeof made,
                                      made.def.key, &activator->bits);
}

brz_status brz_activator_destroy(brz_world *world, brz_activator activator) {
    RESOLVE(world, activator)
    brz_remove_activator(world->components[COMPONENT_ACTIVATORS].state, found);
    return BRZ_OK;
}

brz_status brz_activator_set_pose(brz_world *world, brz_activator activator, brz_pose pose) {
    RESOLVE(world, activator)
    TRY(brz_check_pose(&world->context, "pose", pose));
    found->def.pose = pose;
    found->travel.is_running = false;
    return BRZ_OK;
}

brz_status brz_activator_travel(brz_world *world, brz_activator activator,
                                const brz_travel_def *def) {
    RESOLVE(world, activator)
    Context *context = &world->context;
    brz_travel_def travel;
    TRY(brz_def_read(context, &brz_travel_def_type, def, &travel));
    if (travel.point_count > 0 && !travel.points) {
        return FAIL(context, BRZ_ERROR_ARGUMENT, "brz_travel_def.points is null");
    }
    for (uint32_t i = 0; i < travel.point_count; i++) {
        TRY(brz_check_vector(context, "brz_travel_def.points", travel.points[i]));
    }
    if (found->def.shape == BRZ_ACTIVATOR_BODY && travel.growth != 1) {
        return FAIL(context, BRZ_ERROR_ARGUMENT,
                    "brz_travel_def.growth must be 1 for an Activator with a body's shape");
    }
    TRY(brz_check_range(context, "the Activator's scale after brz_travel_def.growth",
                        found->scale * travel.growth, 1e-6, 1e6));
    return brz_start_travel(&world->stage, found, &travel);
}

brz_status brz_activator_get_state_sized(brz_world *world, brz_activator activator,
                                         brz_activator_state *state, size_t size) {
    RESOLVE(world, activator)
    REQUIRE(&world->context, state);
    brz_activator_state result = {.id = found->tool.id,
                                  .activated_count = found->activated_count,
                                  .pose = pose_narrow(found->pose),
                                  .scale = (float)found->scale,
                                  .is_travelling = found->travel.is_running};
    for (uint32_t i = 0; i < found->meetings.count; i++) {
        result.waiting_count += isfinite(found->meetings.items[i].due) != 0;
    }
    result.inside_count = found->meetings.count - result.waiting_count;
    brz_copy_result(state, size, &result, sizeof result);
    return BRZ_OK;
}
