/* What the geometry tests share. */
#ifndef BRZ_TESTS_GEOMETRY_FIXTURES_H
#define BRZ_TESTS_GEOMETRY_FIXTURES_H

#include "geometry/collider.h"

/* Group fixtures that put a world with no physics in *state. */
int open_world(void **state);
int close_world(void **state);

/* Within the limits, closed, convex, and with each plane on its face. */
void assert_valid_hull(const Hull *hull);
/* The greatest height of the point above a face: negative inside. */
double hull_distance(const Hull *hull, Vec3 point);

#endif
