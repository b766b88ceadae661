/* What overloaded bonds do: rounds of solving and giving way, until the rest hold or something
 * comes free.
 *
 * Each answer that shows an overload is first put to a few cuts through it (cut.h). One that fails
 * does in a moment what would take hundreds of rounds. Otherwise the worst bonds give, and the
 * longer that has gone on the more of them give at once. */
#ifndef BRZ_GRAPH_FAILURE_H
#define BRZ_GRAPH_FAILURE_H

#include "graph/cut.h"

/* Zeroed, it is ready for use. */
typedef struct Failure {
    /* The outcome of a round. */
    ARRAY(uint32_t) parting; /* bonds for the owner to break */
    bool has_softened;       /* the stiffness of some bond has changed */

    Cut cut;
    Vec3 focus;       /* the middle of the overload */
    uint32_t attempt; /* which cut is being tried */
    uint32_t put_off; /* a bit for each attempt that needs the answer's loads */
    bool is_cutting;
    uint32_t round; /* since all last held */
    int64_t work;   /* the same, in visits */
} Failure;

/* Call it after each brz_begin_stress(). */
static inline void begin_round(Failure *failure) {
    failure->attempt = failure->put_off = 0;
    failure->is_cutting = false;
}

/* Carries the solve on, and then judges its answer, until the round ends or the budget is spent. */
brz_status brz_advance_failure(Context *context, Failure *failure, Stress *stress, int64_t *budget,
                               bool *has_ended);
void brz_free_failure(Context *context, Failure *failure);

/* A brittle bond with no strength in tension is a dry joint, and is cracked from the start. */
void brz_crack_dry_joints(Stress *stress);
/* Sound as built. Between these two, advance the stress until it is solved, for the weight alone.
 * Each whole bond that would not carry `margin` times its load is then strengthened. */
brz_status brz_begin_sounding(Context *context, Stress *stress, Field field);
void brz_end_sounding(Stress *stress, double margin);

#endif
