/* Local damage, as the floors above see it. */
#ifndef BRZ_RIGID_LOCAL_H
#define BRZ_RIGID_LOCAL_H

#include "rigid/rigid.h"

/* An oriented box in which a static local Rigid is held, or in which nothing holds it. */
typedef struct HoldZone {
    Pose pose;
    Vec3 half_extents;
    bool holds;
} HoldZone;

static inline bool is_local(const Rigid *rigid) {
    return rigid->demolition == BRZ_DEMOLITION_LOCAL;
}

/* As the public calls. Places are in the world. */
brz_status brz_prepare_local(Rigid *rigid);
brz_status brz_add_hold_zone(Rigid *rigid, HoldZone zone);
brz_status brz_break_region(Rigid *rigid, Vec3 centre, double radius);
brz_status brz_damage_locally(Rigid *rigid, double amount, Vec3 point, bool *has_broken);

/* Whether anything of a damaged one is within `reach` of a point in the world. */
bool brz_is_left_near(const Rigid *rigid, Vec3 point, double reach);

#endif
