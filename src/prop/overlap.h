/* Finds where the colliders of a prop's pieces overlap, and cuts them back until they only touch.
 * The pieces then lie still as the artist placed them, and still rest on each other. */
#ifndef BRZ_PROP_OVERLAP_H
#define BRZ_PROP_OVERLAP_H

#include "geometry/collider.h"

/* Of two that overlap, the lower rank gives way. */
typedef enum Rank { RANK_PARTICLE, RANK_ENTITY, RANK_REMAIN } Rank;

typedef struct Occupant {
    const Collider *collider;
    Pose pose;
    double scale;
    Rank rank;

    /* Results, in the arena. */
    Hull *hulls; /* as many as the collider has, and in its coordinates */
    bool is_trimmed;
    double depth;   /* of its deepest overlap with an earlier occupant, as a share of the smaller */
    uint32_t other; /* that occupant */
} Occupant;

/* Sets `depth` and `other`. */
void brz_measure_overlaps(Arena *arena, Occupant *occupants, uint32_t count);
/* Sets `hulls` and `is_trimmed`. Particles pass through each other, so such pairs are skipped. */
void brz_trim_overlaps(Arena *arena, Occupant *occupants, uint32_t count);

bool brz_occupant_contains(const Occupant *occupant, Vec3 point);

#endif
