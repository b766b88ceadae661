/* A nearly convex part of a solid that holes are cut in.
 *
 * Each chunk is closed, and its faces are convex polygons. Two neighbours have the very same face
 * between them, and all faces round an edge have the same points on it. So any set of chunks has a
 * closed surface, with no gap and no T-junction: the faces that are not between two of them.
 *
 * A chunk never changes. A cut replaces the few that it reaches, so the rest can be shared by all
 * the things that started from one mesh. */
#ifndef BRZ_FRACTURE_CARVE_CHUNK_H
#define BRZ_FRACTURE_CARVE_CHUNK_H

#include "geometry/collider.h"
#include "geometry/mesh.h"
#include "geometry/triangles.h"

typedef struct ChunkFace {
    uint32_t first; /* corner; the next face's first is its end */
    /* For a cut face, the slot of the chunk behind it, or NO_INDEX if it is bare. For the others,
     * the triangle of the surface that they are part of. */
    uint32_t link;
    brz_vec3 normal; /* of a cut face */
    bool is_flat;    /* it is never drawn rough: a blade's, or a joint between bricks */
} ChunkFace;

/* One allocation, shared by counting references. */
typedef struct Chunk {
    Vec3 *points;
    uint32_t *point_ids; /* the same in every chunk that has the point */
    ChunkFace *faces;    /* the cut faces, then the others, then one that ends the last */
    uint32_t *corners;   /* counter-clockwise seen from outside */
    uint32_t point_count, face_count, cut_count;
    uint32_t references;
    uint32_t shell;    /* shells of a mesh may cross, and have no faces in common */
    uint32_t material; /* that covers most of its shell */
    brz_vec3 grain;    /* the longest direction of its shell */
    Box bounds;
    MassProperties mass; /* at density 1 */
    Collider *collider;  /* one hull */
    Mesh *drawing;       /* of the faces that can be seen; made on first need, if it has any */
} Chunk;

/* With one reference, and arrays that are still to be filled. Null if memory ran out. */
Chunk *brz_allocate_chunk(Context *context, uint32_t points, uint32_t faces, uint32_t corners);
/* Safe on null. */
void brz_release_chunk(Context *context, Chunk *chunk);
/* Works out its bounds and its mass. */
void brz_measure_chunk(Chunk *chunk);

/* With the same links. Null if memory ran out. */
Chunk *brz_copy_chunk(Context *context, const Chunk *chunk);

/* The stretch of a line that is inside something, as distances along it. */
typedef struct Stretch {
    double enter, leave;
    Vec3 normal; /* out of it, where the line enters */
} Stretch;

bool brz_line_meets_hull(const Hull *hull, Vec3 origin, Vec3 direction, Stretch *stretch);
/* `point` itself if that is inside. */
Vec3 brz_nearest_in_hull(const Hull *hull, Vec3 point);

static inline int longest_axis(Vec3 extent) {
    return extent.x >= larger(extent.y, extent.z) ? 0 : extent.y >= extent.z ? 1 : 2;
}

static inline const Hull *hull_of_chunk(const Chunk *chunk) {
    return chunk->collider->hulls;
}

static inline uint32_t corner_count_of_face(const ChunkFace *face) {
    return face[1].first - face->first;
}

#endif
