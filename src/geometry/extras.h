/* What a vertex may carry besides its position, normal, UV and colour: a tangent, a second UV and
 * the user's floats. Code that makes vertices blends these linearly, and leaves a tangent zero
 * where it knows none; brz_finish_tangents() then completes the mesh. */
#ifndef BRZ_GEOMETRY_EXTRAS_H
#define BRZ_GEOMETRY_EXTRAS_H

#include "geometry/affine.h"
#include "geometry/mesh.h"

typedef struct VertexExtras {
    float tangent[4]; /* the last is the sign of the bitangent */
    float second_uv[2];
    float user[4];
} VertexExtras;

/* Zero for what the mesh lacks. */
VertexExtras brz_vertex_extras(const Mesh *mesh, size_t vertex);
/* Stores those that the mesh has. */
void brz_set_extras(Mesh *mesh, size_t vertex, const VertexExtras *extras);
/* Those of all of `from`'s vertices, into `to` from `first` on. Zero for what `from` lacks. */
void brz_copy_extras(Mesh *to, size_t first, const Mesh *from);

/* `second` and `third` are the weights of `b` and `c`. */
VertexExtras brz_blend_extras(const VertexExtras *a, const VertexExtras *b, const VertexExtras *c,
                              float second, float third);
VertexExtras brz_blend_vertex_extras(const Mesh *mesh, const size_t vertices[3], float second,
                                     float third);

/* A transform that mirrors also changes the sign of the bitangent. */
void brz_transform_tangent(float tangent[4], const Affine *transform);

/* Makes the tangents of these vertices unit vectors at right angles to their normals. They start
 * from those of `rest`, which may be the mesh itself. Does nothing to a mesh without tangents. */
void brz_square_tangents(Mesh *mesh, const Mesh *rest, size_t first, size_t end);
/* Gives each zero tangent the direction in which u grows, and squares them all. */
void brz_finish_tangents(Mesh *mesh);

#endif
