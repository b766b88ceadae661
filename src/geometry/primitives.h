/* Meshes of simple shapes about the origin. Each function checks its sizes. Round shapes have 32
 * segments, and UVs that wrap once; flat faces of a box each show the whole texture. */
#ifndef BRZ_GEOMETRY_PRIMITIVES_H
#define BRZ_GEOMETRY_PRIMITIVES_H

#include "geometry/mesh.h"

typedef enum RoundKind { ROUND_SPHERE, ROUND_CYLINDER, ROUND_CONE, ROUND_CAPSULE } RoundKind;

typedef struct RoundShape {
    RoundKind kind;
    double radius;
    double height; /* 0 for a sphere; for a capsule, between the centres of its ends */
    brz_axis axis; /* a cone points along it */
} RoundShape;

brz_status brz_make_box_mesh(Context *context, Vec3 half_extents, uint32_t material, Mesh **mesh);
brz_status brz_make_round_mesh(Context *context, RoundShape shape, uint32_t material, Mesh **mesh);
/* With flat faces and one UV unit a metre. Fails with BRZ_ERROR_MESH if the points are flat. */
brz_status brz_make_hull_mesh(Context *context, const brz_vec3 *points, uint32_t count,
                              uint32_t material, Mesh **mesh);

#endif
