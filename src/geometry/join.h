/* One mesh out of many that are in place already, at the speed of copying them. */
#ifndef BRZ_GEOMETRY_JOIN_H
#define BRZ_GEOMETRY_JOIN_H

#include "geometry/mesh.h"

/* The meshes have the same kinds of vertex data. The result has one range for each material and
 * kind of face. `count` is 1 or more. */
brz_status brz_join_meshes(Arena *arena, const Mesh *const *meshes, uint32_t count, Mesh **joined);

#endif
