/* The contact of two convex leaves, kept from one substep to the next. */
#ifndef BRZ_COLLISION_LEAF_CONTACT_H
#define BRZ_COLLISION_LEAF_CONTACT_H

#include "collision/collide.h"

/* m; spin is looked ahead for no further, or two tumbling ruins would pair all their leaves. */
#define MAX_SWING 0.15F

typedef enum ContactShapeKind {
    CONTACT_POLYTOPE,
    CONTACT_BOX,
    CONTACT_BALL,
    CONTACT_PLANE,
    CONTACT_TRIANGLE,
    CONTACT_COMPOUND, /* these three are no leaves */
    CONTACT_MESH,
    CONTACT_OTHER
} ContactShapeKind;

typedef struct ContactShape {
    ContactShapeKind kind;
    float distance; /* a ball's radius, a plane's offset, or the margin of a triangle or a mesh */
    brz_vec3 size;  /* a box's half extents, or a plane's normal */
    const Polytope *polytope;
    const brz_vec3 *edges; /* a triangle's two, from its origin */
} ContactShape;

/* As a Frame, but exact however far it is from the origin. */
typedef struct Placing {
    brz_vec3 rows[3];
    Vec3 origin;
} Placing;

/* Two leaves of two bodies. All that is not in a leaf's own frame is in the first body's. */
typedef struct LeafMeeting {
    ContactShape shapes[2];
    Placing placings[2];
    brz_vec3 travel;  /* m that the first is about to move against the second, */
    float swing;      /* and that spin may add to that */
    Footing footing;  /* of the first, if the second is a triangle */
    bool looks_ahead; /* points are wanted that meet only on the way */
} LeafMeeting;

/* Zeroed, it knows nothing. */
typedef struct LeafContact {
    Placing placing; /* of the first body in the second's frame, when the points were found */
    brz_vec3 centre; /* of the smaller leaf, in the first body's frame */
    float radius;    /* the same */
    brz_vec3 normal; /* toward the first, in the second body's frame */
    float lookahead; /* m of motion, beyond their reach, that the points allow for */
    brz_vec3 points[PATCH_MAX_POINTS]; /* on the first body, in its frame */
    float distances[PATCH_MAX_POINTS];
    uint8_t count;
    bool is_near;
} LeafContact;

/* Whether the points still serve, with the first body at `placing` in the second's frame and about
 * to move `ahead` m against it. */
bool brz_contact_holds(const LeafContact *contact, const Placing *placing, float ahead);
/* The gap at each point, with the first body at `placing`. */
void brz_measure_gaps(const LeafContact *contact, const Placing *placing,
                      float gaps[PATCH_MAX_POINTS]);
/* Finds the points that touch, or will on the way. One of the two is a polytope or a box. Returns m
 * by which they are out of reach, at the least. */
float brz_find_leaf_contact(const LeafMeeting *meeting, const Placing *placing,
                            LeafContact *contact);

#endif
