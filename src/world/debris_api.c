#include "base/def.h"
#include "physics/physics.h"
#include "physics/query.h"
#include "world/world.h"

brz_status brz_world_set_debris(brz_world *world, const brz_debris_def *def) {
    REQUIRE_PHYSICS(world);
    REQUIRE(&world->context, def);
    return world->physics->debris.owner->configure(world->physics, def);
}

brz_status brz_world_get_debris_state_sized(brz_world *world, brz_debris_state *state,
                                            size_t size) {
    REQUIRE_PHYSICS(world);
    REQUIRE(&world->context, state);
    const Debris *debris = &world->physics->debris;
    brz_debris_state result = {debris->freezes, debris->thaws, debris->awake.count,
                               debris->frozen.count};
    brz_copy_result(state, size, &result, sizeof result);
    return BRZ_OK;
}

brz_status brz_world_wake(brz_world *world, brz_dvec3 low, brz_dvec3 high) {
    REQUIRE_PHYSICS(world);
    TRY(brz_check_vector(&world->context, "low", low));
    TRY(brz_check_vector(&world->context, "high", high));
    if (low.x > high.x || low.y > high.y || low.z > high.z) {
        return FAIL(&world->context, BRZ_ERROR_ARGUMENT, "low is above high on some axis");
    }
    brz_wake_in_box(world->physics, (Box){low, high});
    return BRZ_OK;
}
