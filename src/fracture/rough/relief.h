/* Flat faces made rough, in three steps: their shared edges get more points, each face is divided
 * into even triangles, and the points move by the noise as far as is safe.
 *
 * Every point is shared by all the faces that have it, and a point of the outer surface moves only
 * within that surface. So pieces stay closed, fit, and fill just what they filled before. They
 * could then overlap only if one of them passed through itself, and settle.c prevents that.
 * All positions are in noise space. */
#ifndef BRZ_FRACTURE_ROUGH_RELIEF_H
#define BRZ_FRACTURE_ROUGH_RELIEF_H

#include "base/map.h"
#include "fracture/rough/noise.h"
#include "geometry/triangles.h"

typedef struct ReliefPoint {
    Vec3 rest, shift;
    double spacing; /* of the points round it; 0 if it is on no rough face */
} ReliefPoint;

/* An edge of a rough face that is long enough to be divided. */
typedef struct Seam {
    uint32_t low, high;    /* its ends, by number */
    uint32_t first, count; /* the points between them, from `low` on */
    uint32_t owner;        /* the flat part of the outer surface that it lies in, or NO_INDEX */
    double spacing;        /* 0 if it has to stay whole */
    Vec3 normal;           /* of its owner, of unit length */
} Seam;

typedef struct Relief {
    Arena *arena;
    Noise noise;
    double tolerance; /* what floats could not tell apart */
    ARRAY(ReliefPoint) points;
    ARRAY(Seam) seams;
    Map seam_of_edge; /* gives an index plus 1 */
} Relief;

/* A triangle of a face, and one of the outer surface that it must not pass through. */
typedef struct Guard {
    uint32_t triangle;
    const uint32_t *wall; /* three points; null if the triangle has to stay where it is */
} Guard;

typedef struct ReliefFace {
    const uint32_t *points;
    const uint32_t *triangles; /* indices into `points`, counter-clockwise about the normal */
    uint32_t point_count, triangle_count;
    Vec3 normal;    /* of unit length */
    double spacing; /* 0 for a face that only follows its outline, as an outer one does */
    /* For a cut face: a place in the piece behind it and in the one ahead. Each has to keep
     * seeing all of it from the same side. */
    Vec3 eyes[2];
    uint32_t eye_count;
    uint32_t *twins; /* for each edge; NO_INDEX on the outline. Null until needed. */
    /* The last points are new and the face's own. They wait here until they get their numbers. */
    const ReliefPoint *inner;
    uint32_t inner_count;
    ARRAY(Guard) guards;
} ReliefFace;

/* seams.c. First every rough face is added, then every outer one that has a point of theirs. */
void brz_add_rough_face(Relief *relief, ReliefFace *face);
/* The points run round a polygon. Returns whether it has a seam. */
bool brz_add_outer_outline(Relief *relief, const uint32_t *points, uint32_t count, uint32_t owner,
                           Vec3 normal);
/* Null if the edge is none. */
Seam *brz_find_seam(const Relief *relief, uint32_t from, uint32_t to);
/* Gives the seams their points, with their shifts. */
void brz_divide_seams(Relief *relief);
void brz_pair_face_edges(Arena *arena, ReliefFace *face);

/* divide.c: replaces the face's triangles, in `keep`. Its first points stay the same. Safe on a
 * worker. */
void brz_divide_face(const Relief *relief, Arena *keep, Arena *scratch, ReliefFace *face);
/* divide.c: gives the face's inner points their numbers. */
void brz_number_inner_points(Relief *relief, ReliefFace *face);

/* settle.c: guards a divided face against those of `count` triangles that it might reach. Triangle
 * i has the points corners[3 * walls[i]] and the next two. Safe on a worker. */
void brz_guard_face(const Relief *relief, Arena *keep, Arena *scratch, ReliefFace *face,
                    const uint32_t *corners, const uint32_t *walls, uint32_t count);
/* settle.c: shortens shifts until all the faces are sound. */
void brz_settle_relief(Relief *relief, const ReliefFace *faces, uint32_t count);

/* shade.c: a normal for each of the face's points, which have come to `places`. One that has no
 * area round it gets `flat`. */
const brz_vec3 *brz_shade_face(Arena *arena, const ReliefFace *face, const Vec3 *places, Vec3 flat);

static inline Vec3 within_plane(Vec3 shift, Vec3 normal) {
    return v3_add_scaled(shift, normal, -v3_dot(shift, normal));
}

#endif
