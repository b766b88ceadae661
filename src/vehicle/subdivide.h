/* Gives coarse panels enough vertices to dent. */
#ifndef BRZ_VEHICLE_SUBDIVIDE_H
#define BRZ_VEHICLE_SUBDIVIDE_H

#include "geometry/mesh.h"

/* About the most triangles that subdivision adds to a mesh; past it, edges are left longer. */
enum { SUBDIVIDE_MAX_TRIANGLES = 250000 };

/* The same surface with no edge longer than `longest` after `scale`. The mesh's own vertices keep
 * their numbers. */
brz_status brz_subdivide_mesh(Context *context, const Mesh *mesh, Vec3 scale, double longest,
                              Mesh **fine);

#endif
