#include "impact/statics.h"

#include "physics/physics.h"

/* The loads count as unchanged while they differ from those of the last answer by less than the
 * first share of themselves, for the jitter of contacts, plus the second of all the load. */
static const double JITTER = 0.02;
static const double NEGLIGIBLE = 1e-3;

brz_status brz_open_statics(Context *context, const Graph *graph, Statics *statics) {
    statics->differences = NEW_ARRAY(context, Screw, graph->node_count);
    TRY(statics->differences ? brz_create_stress(context, graph, &statics->stress)
                             : BRZ_ERROR_MEMORY);
    statics->has_new_graph = statics->has_new_nodes = true;
    return BRZ_OK;
}

void brz_free_statics(Context *context, Statics *statics) {
    brz_destroy_stress(context, statics->stress);
    brz_free_failure(context, &statics->failure);
    brz_free_burdens(context, &statics->burdens);
    ARRAY_FREE(context, &statics->next_loads);
    brz_free(context, statics->differences);
    *statics = (Statics){0};
}

/* A busy solver must not miss an impact, so the heaviest loads wait for it. */
brz_status brz_take_in_loads(Physics *physics, Statics *statics, double time_step) {
    const Graph *graph = statics->stress->graph;
    const Burdens *burdens = &statics->burdens;
    double least = 1e-3 * NEGLIGIBLE * sqrt(statics->stress->load_norm) + 1e-6;
    brz_average_burdens(physics, &statics->burdens, graph, least, time_step);
    double total = 0;
    for (uint32_t i = 0; i < burdens->all.count; i++) {
        const Burden *burden = &burdens->all.items[i];
        total += is_free(graph, burden->node) ? v3_length(burden->load.linear) : 0;
    }
    if (total < statics->next_total) {
        return BRZ_OK;
    }
    statics->next_loads.count = 0;
    if (!ARRAY_RESERVE(physics->context, &statics->next_loads, burdens->all.count)) {
        return BRZ_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < burdens->all.count; i++) {
        const Burden *burden = &burdens->all.items[i];
        if (is_free(graph, burden->node)) {
            ARRAY_APPEND(&statics->next_loads, (NodeLoad){burden->node, burden->load});
        }
    }
    statics->next_total = total;
    return BRZ_OK;
}

static void add_differences(Statics *statics, const NodeLoad *loads, uint32_t count, double sign) {
    for (uint32_t i = 0; i < count; i++) {
        Screw *sum = &statics->differences[loads[i].node];
        *sum = screw_add_scaled(*sum, loads[i].load, sign);
    }
}

static double take_differences(Statics *statics, const NodeLoad *loads, uint32_t count) {
    const Stress *stress = statics->stress;
    double total = 0;
    for (uint32_t i = 0; i < count; i++) {
        Screw *sum = &statics->differences[loads[i].node];
        Vec3 moment = moment_about(*sum, v3_widen(stress->nodes[loads[i].node].centre));
        total += v3_length(sum->linear) + v3_length(moment) / stress->lever;
        *sum = (Screw){0};
    }
    return total;
}

/* Turning is compared by what it does at this distance, m. */
static bool has_field_changed(const Field *old, const Field *field) {
    const double reach = 10;
    double change = v3_distance(old->gravity, field->gravity) +
                    reach * v3_distance(old->spin_up, field->spin_up) +
                    reach * v3_distance(old->spin, field->spin) *
                        (v3_length(old->spin) + v3_length(field->spin));
    return change > NEGLIGIBLE * v3_length(field->gravity);
}

static bool have_loads_changed(Statics *statics, const Field *field) {
    const Stress *stress = statics->stress;
    add_differences(statics, stress->loads.items, stress->loads.count, -1);
    add_differences(statics, statics->next_loads.items, statics->next_loads.count, 1);
    double change = take_differences(statics, stress->loads.items, stress->loads.count);
    change += take_differences(statics, statics->next_loads.items, statics->next_loads.count);
    return change > JITTER * statics->next_total + NEGLIGIBLE * sqrt(stress->load_norm) ||
           has_field_changed(&stress->field, field);
}

/* A solve that is cut short keeps its loads, unless heavier ones have come. */
static bool keeps_loads(const Statics *statics) {
    const Stress *stress = statics->stress;
    double total = 0;
    for (uint32_t i = 0; statics->is_unjudged && i < stress->loads.count; i++) {
        total += v3_length(stress->loads.items[i].load.linear);
    }
    return total > statics->next_total;
}

const NodeLoad *brz_waiting_loads(const Statics *statics, uint32_t *count) {
    if (keeps_loads(statics)) {
        *count = statics->stress->loads.count;
        return statics->stress->loads.items;
    }
    *count = statics->next_total > 0 ? statics->next_loads.count : 0;
    return statics->next_loads.items;
}

/* Damage does not interrupt a solve that is under way, or steady fire would starve the solver. */
static bool needs_new_start(Statics *statics, const Field *field) {
    if (statics->is_unjudged) {
        return statics->has_new_nodes ||
               (statics->has_new_graph && !brz_stress_has_read_graph(statics->stress));
    }
    return statics->has_new_nodes || statics->has_new_graph || have_loads_changed(statics, field);
}

static brz_status begin(Context *context, Statics *statics, Field field) {
    const Stress *stress = statics->stress;
    bool keeps = keeps_loads(statics);
    TRY(brz_begin_stress(context, statics->stress, statics->has_new_graph, field,
                         keeps ? stress->loads.items : statics->next_loads.items,
                         keeps ? stress->loads.count : statics->next_loads.count));
    begin_round(&statics->failure);
    statics->has_new_graph = statics->has_new_nodes = false;
    statics->is_unjudged = true;
    statics->next_total = 0;
    return BRZ_OK;
}

brz_status brz_advance_statics(Context *context, Statics *statics, Field field, int64_t *budget,
                               bool *has_ended) {
    *has_ended = false;
    if (needs_new_start(statics, &field)) {
        TRY(begin(context, statics, field));
    } else if (!statics->is_unjudged) {
        statics->next_total = 0;
        return BRZ_OK;
    }
    TRY(brz_advance_failure(context, &statics->failure, statics->stress, budget, has_ended));
    statics->is_unjudged = !*has_ended;
    statics->has_new_graph |= statics->failure.has_softened;
    return BRZ_OK;
}
