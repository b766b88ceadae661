/* What the geometry tests share. */
#ifndef BRZ_TESTS_GEOMETRY_FIXTURES_H
#define BRZ_TESTS_GEOMETRY_FIXTURES_H

#include "base/random.h"
#include "geometry/solid.h"

/* Group fixtures that put a world with no physics in *state. */
int open_world(void **state);
int close_world(void **state);

/* `usual`, times BRZ_TEST_EFFORT if that is set. */
uint64_t seed_count(uint64_t usual);
/* Any rotation, at `distance` from the origin. */
Pose random_pose(Random *random, double distance);

Mesh *mesh_of(brz_world *world, brz_mesh mesh);
Solid *solid_of(brz_world *world, brz_mesh mesh);
/* A copy, scaled and then posed. */
brz_mesh placed(brz_world *world, brz_mesh mesh, Pose pose, float scale);
/* The report, after a check of all that solid.h promises. */
brz_mesh_report checked_report(brz_world *world, brz_mesh mesh);

/* Within the limits, closed, convex, and with each plane on its face. */
void assert_valid_hull(const Hull *hull);
/* The greatest height of the point above a face: negative inside. */
double hull_distance(const Hull *hull, Vec3 point);

#endif
