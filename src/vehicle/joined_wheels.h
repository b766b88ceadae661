/* Artists often model an axle's two wheels, or all four, as one mesh. */
#ifndef BRZ_VEHICLE_JOINED_WHEELS_H
#define BRZ_VEHICLE_JOINED_WHEELS_H

#include "vehicle/survey.h"

enum { MOST_JOINED_WHEELS = 4 };

/* Whether the box could be that of one wheel. */
bool brz_is_round(Box box);

/* The bounds, in the model, of two or four round things that lie apart in the meshes that `leader`
 * leads. Returns how many, or 0 if the meshes are not so. */
uint32_t brz_find_joined_wheels(const Model *model, const NodeUse *uses, uint32_t leader,
                                Box wheels[MOST_JOINED_WHEELS]);

/* A new mesh of the triangles that lie in wheels[index], or for an index of `count`, of those that
 * lie in none, such as an axle's. It is null if there are none. `mesh` is in the model's
 * coordinates. */
brz_status brz_take_joined_wheel(Arena *arena, const Mesh *mesh, const Box *wheels, uint32_t count,
                                 uint32_t index, Mesh **taken);

#endif
