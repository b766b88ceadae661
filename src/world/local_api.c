#include "rigid/local.h"
#include "structure/structure.h"
#include "world/rigid_api.h"

#include <brisance/local.h>

static brz_status require_local(const Rigid *rigid) {
    TRY(brz_require_whole(rigid));
    if (!is_local(rigid)) {
        return FAIL(stage_of(rigid)->context, BRZ_ERROR_STATE,
                    "the Rigid's demolition is not BRZ_DEMOLITION_LOCAL");
    }
    return BRZ_OK;
}

typedef struct Region {
    Vec3 point;
    double radius;
} Region;

static brz_status break_region(Rigid *rigid, const void *arguments) {
    const Region *region = arguments;
    TRY(require_local(rigid));
    return brz_break_region(rigid, region->point, region->radius);
}

brz_status brz_rigid_demolish_region(brz_world *world, brz_rigid rigid, brz_dvec3 point,
                                     float radius) {
    Rigid *found;
    TRY(brz_open_rigid(world, rigid, &found));
    TRY(brz_check_vector(&world->context, "point", point));
    TRY(brz_check_range(&world->context, "radius", radius, TINY, HUGE_VALUE));
    REQUIRE_SAY(world);
    return brz_act_on_rigid(found, break_region, &(Region){point, radius});
}

static brz_status prepare(Rigid *rigid, const void *unused) {
    (void)unused;
    TRY(require_local(rigid));
    return brz_prepare_local(rigid);
}

brz_status brz_rigid_prepare(brz_world *world, brz_rigid rigid) {
    Rigid *found;
    TRY(brz_open_rigid(world, rigid, &found));
    return brz_act_on_rigid(found, prepare, NULL);
}

static brz_status add_zone(Rigid *rigid, const void *zone) {
    TRY(require_local(rigid));
    if (rigid->simulation != BRZ_SIMULATION_STATIC) {
        return FAIL(stage_of(rigid)->context, BRZ_ERROR_STATE,
                    "the Rigid is not static, so no zone can hold it");
    }
    return brz_add_hold_zone(rigid, *(const HoldZone *)zone);
}

brz_status brz_rigid_add_zone(brz_world *world, brz_rigid rigid, const brz_zone_def *def) {
    Rigid *found;
    brz_zone_def read;
    TRY(brz_open_rigid(world, rigid, &found));
    TRY(brz_def_read(&world->context, &brz_zone_def_type, def, &read));
    if (read.activatable) {
        return FAIL(&world->context, BRZ_ERROR_ARGUMENT,
                    "brz_zone_def.activatable is on, which is for a structure only");
    }
    return brz_act_on_rigid(
        found, add_zone,
        &(HoldZone){pose_widen(read.pose), v3_widen(read.half_extents), read.unyielding});
}
