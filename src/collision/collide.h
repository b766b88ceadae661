/* Contacts between a polytope and a second thing, all in the polytope's frame. */
#ifndef BRZ_COLLISION_COLLIDE_H
#define BRZ_COLLISION_COLLIDE_H

#include "collision/polytope.h"

enum { PATCH_MAX_POINTS = 4 };

/* m; how far apart two leaves can be and have a contact. The least is further than a piece falls in
 * one substep at 60 Hz, so that a resting one never loses its contact. */
#define MIN_REACH 0.004F
#define MAX_REACH 0.01F
/* m of overlap that are left alone: rounding gives that much to pieces that fit exactly. */
#define EXACT_FIT 5e-5

static inline float reach_for(float radius) {
    return (float)clamp(0.02F * radius, MIN_REACH, MAX_REACH);
}

/* Takes the second thing's coordinates to the first's: rotates, then moves. */
typedef struct Frame {
    brz_vec3 rows[3];
    brz_vec3 origin;
} Frame;

typedef struct Nearness {
    float reach;     /* m; points that are further apart make no contact */
    brz_vec3 travel; /* m that the second is about to move */
    brz_vec3 axis;   /* a guess at the normal, which only saves time; or zero */
} Nearness;

typedef struct Patch {
    brz_vec3 normal;  /* from the first to the second */
    float separation; /* along it; negative where they overlap */
    uint32_t count;
    brz_vec3 points[PATCH_MAX_POINTS]; /* on the second; the deepest comes first */
    float distances[PATCH_MAX_POINTS];
} Patch;

/* Where they overlap, the normal is the shortest way apart. There is one exception, which lets a
 * body slide over seams: if it only grazes some face, and will still after its travel, that face
 * gives the normal. */
BRZ_API void brz_collide_polytopes(const Polytope *first, const Polytope *second,
                                   const Frame *frame, const Nearness *nearness, Patch *patch);
BRZ_API void brz_collide_ball(const Polytope *first, brz_vec3 centre, float radius,
                              const Nearness *nearness, Patch *patch);
/* The second is all that lies behind the plane. */
BRZ_API void brz_collide_plane(const Polytope *first, HullFace plane, float reach, Patch *patch);

/* The second is a triangle, which has two sides and is `margin` thick on each. */
BRZ_API void brz_collide_triangle(const Polytope *first, const brz_vec3 corners[3], float margin,
                                  const Nearness *nearness, Patch *patch);

/* How a body has been lying on a mesh. */
typedef struct Footing {
    brz_vec3 outward; /* the mean way in which the mesh pushed it */
    float winding;    /* 1 if it was on the side from which triangles run counter-clockwise, or else
                         -1;    0 if that is not known */
} Footing;

/* Mends a triangle's patch, if a thin shard has sunk into the surface that it lies on. */
void brz_keep_to_side(const Polytope *first, const brz_vec3 corners[3], Footing footing,
                      Patch *patch);

/* The gap along a unit axis, which is no more than their distance. */
BRZ_API float brz_separation_along(const Polytope *first, const Polytope *second,
                                   const Frame *frame, brz_vec3 axis);

typedef struct BoxTables {
    VertexGroup vertices[2];
    FaceGroup faces[2];
} BoxTables;

/* About the origin, and without cores. `tables` is aligned to 16 bytes, and must outlast it. */
BRZ_API void brz_make_box_polytope(brz_vec3 half_extents, BoxTables *tables, Polytope *box);

#endif
