/* The full solve for a body that moves freely.
 *
 * Planes (slices.h) take both sides as rigid, and so overrate a frame, whose members bend. This
 * finds what they miss, some steps late. It works on a copy, in which the loads are balanced by
 * inertia and one node is pinned, with nothing to carry. */
#ifndef BRZ_GRAPH_FLOATING_H
#define BRZ_GRAPH_FLOATING_H

#include "graph/slices.h"

/* Zeroed, it is idle. */
typedef struct Floating {
    Graph graph;
    Stress *stress;  /* null while it is idle; advance it until it is solved */
    uint32_t *bonds; /* for each of the copy's, the one that it stands for */
} Floating;

/* For an idle one. It stays so if this fails. */
brz_status brz_begin_floating(Context *context, Floating *floating, const Stress *source,
                              const FreeBody *body);
void brz_end_floating(Context *context, Floating *floating);

#endif
