/* The way from what a query found to BodyRole.hit, for every tool. */
#ifndef BRZ_IMPACT_HIT_H
#define BRZ_IMPACT_HIT_H

#include "physics/query.h"
#include "stage/stage.h"

/* One body, with those of its parts that were found. */
typedef struct Reached {
    brz_body body; /* a hit on another may end it, and then `parts` point to nothing */
    const Found *parts;
    const uint32_t *tags;
    uint32_t count;
} Reached;

static inline bool is_flying_out(const Body *body) {
    return body->role && body->role->is_flying_out && body->role->is_flying_out(body);
}

/* Copies the list into the arena, body by body, and returns how many bodies there are. */
uint32_t brz_group_found(Arena *arena, const FoundList *found, Reached **reached);

/* Fills in the tags and calls the body's role, if it is still there. A failure is a warning.
 * In a follower, hits do nothing. */
void brz_deliver_hit(Stage *stage, const Reached *reached, Hit hit);

#endif
