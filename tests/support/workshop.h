/* A level in five corners, each of which makes a snapshot of a few kilobytes that has something
 * under way. The snapshots under tests/compat and tests/fuzz are of this level: add corners to it,
 * and change nothing that is there. */
#ifndef BRZ_TESTS_WORKSHOP_H
#define BRZ_TESTS_WORKSHOP_H

#include "support/rigids.h"

#include <brisance/bullet_car.h>
#include <brisance/bullet_joint.h>

enum {
    CORNER_RIGIDS = 1,
    CORNER_STRUCTURES = 2,
    CORNER_PROPS = 4,
    CORNER_VEHICLES = 8,
    CORNER_TOOLS = 16,
    ALL_CORNERS = 31
};

enum { CUBE_KEY = 1, COLUMN_KEY = 2, WORKSHOP_STEPS = 6 };

/* Whatever takes user data has the address of `workshop_user_data`. */
typedef struct Workshop {
    brz_world *world;
    uint32_t corners;
    brz_mesh cube;    /* of 0.5 m */
    brz_model column; /* of four such cubes */
    brz_rigid fading, caching, prefragmented, hinged;
    brz_bullet_joint hinge;
    brz_structure tower;
    brz_prop barrel, held;
    brz_vehicle vehicle;
    brz_bullet_car car;
    brz_part bumper;
    brz_gun gun;
    brz_bomb bomb;
    brz_blade blade;
    brz_activator activator;
    brz_visual sign;
    brz_material felt;
} Workshop;

extern int workshop_user_data;

/* With no corners it has only a floor, the cube and the column. */
Workshop build_workshop(brz_world *world, uint32_t wanted);
/* Sets things off in each corner, and takes WORKSHOP_STEPS steps of 1/60 s. From the start:
 *   `fading` and `hinged` are in three pieces each, and those of `fading` go at 0.5 s
 *   `caching` breaks in its 20th step
 *   the upper two cubes of `tower` are a cluster, and its last bond goes at 0.5 s
 *   `barrel` is dead, and explodes at 0.3 s; `held` is picked up
 *   `vehicle` is being dented until 0.25 s, and has a flat tyre and a light out
 *   `gun` fires at 0, 0.2, 0.4 and 0.6 s, `bomb` goes off at 0.4 s, `activator` travels for 1 s */
void wreck_workshop(const Workshop *shop);

#endif
