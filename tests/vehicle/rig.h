/* A plain test vehicle: a box of 1.8 x 0.6 x 4 m and 1,500 kg that faces +z. */
#ifndef BRZ_TESTS_VEHICLE_RIG_H
#define BRZ_TESTS_VEHICLE_RIG_H

#include "support/bullet.h"

#include <brisance/brisance.h>
#include <brisance/bullet_car.h>
#include <brisance/vehicle.h>

#define RIG_MASS 1500.0
#define RIG_HALF v3(0.9, 0.3, 2)
#define RIG_NOSE v3(0, 0, 2)
#define TYRE_RADIUS 0.33

enum { FRONT_LEFT, FRONT_RIGHT, REAR_LEFT, REAR_RIGHT, MOST_EVENTS = 256 };

typedef struct Rig {
    brz_world *world;
    brz_body chassis;
    brz_vehicle vehicle;
    brz_mesh mesh; /* of its one body panel, with edges of 0.15 m at most */
    brz_bullet_car car;
} Rig;

/* `damage` may be null. */
Rig add_rig(brz_world *world, Vec3 position, const brz_vehicle_damage_def *damage);
/* At the origin of a world of its own, with no gravity. */
Rig floating_rig(const brz_vehicle_damage_def *damage);
/* With four drawn wheels, settled on a floor. */
Rig driving_rig(const brz_vehicle_damage_def *damage);
/* Gives it a speed where it is. */
void launch(const Rig *rig, Vec3 velocity);
/* A static wall across +z, `gap` m ahead of the chassis's nose. */
brz_body add_wall(const Rig *rig, double gap);
/* At a point in the chassis's frame. */
void hit(const Rig *rig, Vec3 point, double strength);

brz_mesh fine_box(brz_world *world, Vec3 half_extents);
/* A lid on the nose, which hinges at its back and opens by up to 1 rad. */
brz_part_def hood_def(const Rig *rig);
/* A bar that stands 0.2 m proud of the nose. */
brz_part_def bumper_def(const Rig *rig);
/* On the left (+x) side; it hinges at its front and opens by up to 1.3 rad. */
brz_part_def door_def(const Rig *rig);
brz_part add_part(brz_world *world, const brz_part_def *def);

brz_vehicle_state vehicle_state(const Rig *rig);
brz_part_state part_state(brz_world *world, brz_part part);
brz_wheel_state wheel_state(const Rig *rig, uint32_t index);
brz_light_state light_state(const Rig *rig, uint32_t index);
brz_visual_state visual_state(brz_world *world, brz_visual visual);
brz_visual_state panel_visual(const Rig *rig, uint32_t index);
brz_mesh_view mesh_view(brz_world *world, brz_mesh mesh);
/* The panel's mesh as it is drawn now. */
brz_mesh_view panel_view(const Rig *rig, uint32_t index);

typedef struct Events {
    brz_event items[MOST_EVENTS];
    uint32_t count;
} Events;

/* Empties the queue, and keeps the events of one kind. Their strings are not valid. */
Events take_events(brz_world *world, brz_event_kind kind);

/* The curve that the manual gives: 1 - 3t^2 + 2t^3. */
static inline double smooth_falloff(double distance, double radius) {
    double t = distance / radius;
    return t < 1 ? 1 - 3 * t * t + 2 * t * t * t : 0;
}

#endif
