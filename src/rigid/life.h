/* The one life of a piece. A fragment, a prop's particle and a fallen door each get a span of time,
 * and end by the rules of their kind when it has passed. */
#ifndef BRZ_RIGID_LIFE_H
#define BRZ_RIGID_LIFE_H

#include "stage/stage.h"

typedef struct LifeRules {
    double leeway;                        /* the share of a substep by which a life may end early */
    uint64_t (*id)(const void *piece);    /* orders the lives that end together */
    bool (*is_paused)(const void *piece); /* may be null */
    /* Issues the command that ends it. If that fails, it is tried again after the next substep. */
    brz_status (*end)(void *piece);
} LifeRules;

typedef struct Life {
    const LifeRules *rules;
    void *piece;        /* null where a life has ended */
    uint32_t *slot;     /* the piece's: its place in the list plus 1, or 0 while it has no life */
    double start, span; /* s */
} Life;

typedef struct Lives {
    ARRAY(Life) list;
    double clock; /* s; the end of the last substep that they have lived through */
} Lives;

/* In place of the life that the piece has. A `start` of FROM_THIS_SUBSTEP counts that one in. */
brz_status brz_begin_life(Stage *stage, Life life);
#define FROM_THIS_SUBSTEP (-1.0)
/* Safe for a piece that has none. */
void brz_call_off_life(Stage *stage, uint32_t *slot);
void brz_age_lives(Stage *stage);

#endif
