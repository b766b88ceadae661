/* Fixtures for tests of Rigids and of what acts on them. */
#ifndef BRZ_TESTS_RIGIDS_H
#define BRZ_TESTS_RIGIDS_H

#include "support/bullet.h"

#include <brisance/brisance.h>

#define CONCRETE_DENSITY 2400.0

brz_mesh box_mesh(brz_world *world, Vec3 size);
/* A box that does not break. */
brz_rigid_def box_def(brz_world *world, Vec3 position, Vec3 size);
/* A cube of 1 m that breaks at run time. */
brz_rigid_def cube_def(brz_world *world, Vec3 position);
brz_rigid new_rigid(brz_world *world, const brz_rigid_def *def);
/* Adds a node with a box, or with a size of 0 an empty one. */
uint32_t add_box_node(brz_world *world, brz_model model, const char *name, uint32_t parent,
                      Vec3 position, Vec3 size);
brz_model new_model(brz_world *world);

brz_rigid_state rigid_state(brz_world *world, brz_rigid rigid);
brz_rigid child_at(brz_world *world, brz_rigid rigid, uint32_t index);
brz_rigid_state child_state(brz_world *world, brz_rigid rigid, uint32_t index);
bool is_broken(brz_world *world, brz_rigid rigid);
brz_counters counters_of(brz_world *world);
/* The bounds of its visual's vertices, in the world. */
Box drawn_bounds(brz_world *world, brz_rigid rigid);
Box drawn_bounds_of_children(brz_world *world, brz_rigid rigid);

/* Sums over dynamic bodies, from what the engine holds. Angular momentum is about the origin, and
 * the energy includes height times TEST_GRAVITY in `potential`. */
typedef struct Totals {
    double mass, kinetic, potential, top_speed;
    Vec3 momentum, angular_momentum;
} Totals;

/* Of every Rigid, and of `extra` unless that is null. */
Totals totals_of(brz_world *world, brz_body extra);

/* Empties the queue, and counts the events of one kind. `last` may be null; its lists and strings
 * are not kept. */
uint32_t drain_events(brz_world *world, brz_event_kind kind, brz_event *last);

#endif
