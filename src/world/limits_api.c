#include "rigid/embody.h"
#include "rigid/rigids.h"
#include "world/world.h"

void brz_limits_def_init(brz_limits_def *def, size_t size) {
    brz_def_fill(&brz_limits_def_type, def, size);
}

brz_status brz_world_set_limits(brz_world *world, const brz_limits_def *def) {
    REQUIRE_WORLD(world);
    Rigids *rigids = world->stage.rigids;
    brz_limits_def limits;
    TRY(brz_def_read(&world->context, &brz_limits_def_type, def, &limits));
    if (limits.max_piece_mass > 0 && limits.min_piece_mass > limits.max_piece_mass) {
        return FAIL(&world->context, BRZ_ERROR_ARGUMENT,
                    "brz_limits_def.min_piece_mass is more than max_piece_mass");
    }
    Vec3 extent = v3_sub(v3_widen(limits.bounds_high), v3_widen(limits.bounds_low));
    if (has_bounds(&limits) && smaller(extent.x, smaller(extent.y, extent.z)) <= 0) {
        return FAIL(&world->context, BRZ_ERROR_ARGUMENT,
                    "brz_limits_def.bounds_high must be above bounds_low on every axis");
    }
    rigids->limits = limits;
    for (uint32_t i = 0; i < rigids->all.count; i++) {
        brz_refresh_role(rigids->all.items[i]);
    }
    return BRZ_OK;
}

brz_status brz_world_set_visibility_test(brz_world *world, brz_visibility_fn *test, void *user) {
    REQUIRE_WORLD(world);
    world->stage.rigids->is_visible = test;
    world->stage.rigids->visibility_user = user;
    return BRZ_OK;
}

brz_status brz_check_planes(Context *context, const brz_plane *planes, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        REQUIRE(context, planes);
        TRY(brz_check_vector(context, "a plane's position", planes[i].position));
        TRY(brz_check_direction(context, "a plane's normal", planes[i].normal));
    }
    return BRZ_OK;
}

brz_status brz_world_set_frustum(brz_world *world, const brz_plane *planes, uint32_t count) {
    REQUIRE_WORLD(world);
    TRY(brz_check_range(&world->context, "count", count, 0, MAX_FRUSTUM_PLANES));
    TRY(brz_check_planes(&world->context, planes, count));
    Rigids *rigids = world->stage.rigids;
    for (uint32_t i = 0; i < count; i++) {
        Vec3 outward = v3_scale(v3_normalize(planes[i].normal), -1);
        rigids->frustum[i] = (Plane){outward, v3_dot(outward, planes[i].position)};
    }
    rigids->frustum_count = count;
    return BRZ_OK;
}

brz_status brz_world_get_counters_sized(brz_world *world, brz_counters *counters, size_t size) {
    REQUIRE_WORLD(world);
    REQUIRE(&world->context, counters);
    const Rigids *rigids = world->stage.rigids;
    brz_counters result = rigids->counters;
    result.events_lost = world->stage.events.lost_in_all;
    result.rigids = rigids->all.count;
    result.live_pieces = rigids->pieces.count;
    for (uint32_t i = 0; i < rigids->queue.count; i++) {
        result.waiting_demolitions += rigids->queue.items[i] != NULL;
    }
    result.damage_ms = world->phase_ms[PHASE_DAMAGE];
    result.break_ms = world->phase_ms[PHASE_BREAK];
    result.split_ms = world->phase_ms[PHASE_SPLIT];
    result.fade_ms = world->phase_ms[PHASE_FADE];
    brz_copy_result(counters, size, &result, sizeof result);
    return BRZ_OK;
}
