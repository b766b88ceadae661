/* A hull laid out for contact work: vertices and faces in groups of four, and edges that know
 * their faces. */
#ifndef BRZ_COLLISION_POLYTOPE_H
#define BRZ_COLLISION_POLYTOPE_H

#include "geometry/collider.h"

/* The last group is filled up with copies of the last item. */
typedef struct VertexGroup {
    float x[4], y[4], z[4];
} VertexGroup;

typedef struct FaceGroup {
    float x[4], y[4], z[4], offset[4];
} FaceGroup;

/* It runs counter-clockwise about its left face. */
typedef struct PolytopeEdge {
    uint8_t from, to, left, right;
} PolytopeEdge;

typedef struct Polytope {
    const VertexGroup *vertices; /* aligned to 16 bytes, as are the faces */
    const FaceGroup *faces;
    const PolytopeEdge *edges;
    const uint64_t *faces_at;   /* for each vertex, a bit for each face that has it */
    const uint8_t *face_starts; /* as in a Hull */
    const uint8_t *corners;
    const brz_vec3 *cores; /* the vertices, moved in so that the margin fits inside the faces */
    brz_vec3 centre;
    float radius; /* about the centre */
    uint32_t vertex_count, face_count, edge_count;
} Polytope;

static inline brz_vec3 polytope_vertex(const Polytope *polytope, uint32_t index) {
    const VertexGroup *group = &polytope->vertices[index / 4];
    brz_vec3 vertex = {group->x[index % 4], group->y[index % 4], group->z[index % 4]};
    return vertex;
}

static inline HullFace polytope_face(const Polytope *polytope, uint32_t index) {
    const FaceGroup *group = &polytope->faces[index / 4];
    uint32_t lane = index % 4;
    HullFace face = {{group->x[lane], group->y[lane], group->z[lane]}, group->offset[lane]};
    return face;
}

/* m from the mean of its vertices to its nearest face, or less if the scale is uneven. */
BRZ_API double brz_hull_thickness(const Hull *hull, Vec3 scale);

BRZ_API size_t brz_polytope_size(const Hull *hull);
/* The hull with `scale` (which may mirror) and then `pose` applied, in `memory`, which is aligned
 * to 16 bytes. The margin is small beside its thickness. */
BRZ_API Polytope *brz_make_polytope(const Hull *hull, Vec3 scale, Pose pose, double margin,
                                    void *memory);

/* The vertex that lies furthest along the direction. */
BRZ_API uint32_t brz_polytope_support(const Polytope *polytope, brz_vec3 direction);
/* The least and the most of dot(axis, vertex), for three axes. */
BRZ_API void brz_polytope_spans(const Polytope *polytope, const brz_vec3 axes[3], float low[3],
                                float high[3]);

#endif
