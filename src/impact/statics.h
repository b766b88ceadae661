/* Keeps the stress of what stands up to date with its loads and its damage, within a budget. */
#ifndef BRZ_IMPACT_STATICS_H
#define BRZ_IMPACT_STATICS_H

#include "graph/failure.h"
#include "impact/burden.h"

typedef struct Statics {
    Stress *stress;
    Failure failure;
    Burdens burdens;
    Screw *differences;         /* for each node; zero between uses */
    ARRAY(NodeLoad) next_loads; /* the heaviest that were seen while the solver was busy */
    double next_total;          /* the sum of their forces' sizes, N */
    bool has_new_graph;         /* a standing bond has broken or softened */
    bool has_new_nodes;         /* masses, strengths or anchors have changed */
    bool is_unjudged;           /* an answer is on its way, or has not been acted on */
} Statics;

/* For a zeroed `statics`. The graph has to outlive it. Free it if this fails. */
brz_status brz_open_statics(Context *context, const Graph *graph, Statics *statics);
void brz_free_statics(Context *context, Statics *statics);

/* Once a substep, after its contacts. */
brz_status brz_take_in_loads(Physics *physics, Statics *statics, double time_step);
/* Works until a round ends, the budget is spent or there is nothing to do; `has_ended` tells of the
 * first. The owner then breaks failure.parting, and brings the islands up to date. */
brz_status brz_advance_statics(Context *context, Statics *statics, Field field, int64_t *budget,
                               bool *has_ended);

/* The heaviest loads that have had no answer yet. */
const NodeLoad *brz_waiting_loads(const Statics *statics, uint32_t *count);

static inline bool is_solving(const Statics *statics) {
    return statics->is_unjudged || statics->has_new_graph;
}

#endif
