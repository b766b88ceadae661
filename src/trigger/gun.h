#ifndef BRZ_TRIGGER_GUN_H
#define BRZ_TRIGGER_GUN_H

#include "base/random.h"
#include "trigger/tools.h"

#include <brisance/gun.h>

typedef struct Gun {
    Tool tool;
    brz_gun_def def;
    Random random;
    Vec3 origin, direction; /* the direction is of unit length */
    uint32_t rounds_left;
    double next_round; /* s */
} Gun;

extern const DefType brz_gun_def_type;
extern const HandleKind brz_gun_kind;
extern const Component brz_gun_component;

/* Starts a burst along the gun's aim. */
brz_status brz_fire_gun(Tools *guns, Gun *gun, brz_shot *shot);

#endif
