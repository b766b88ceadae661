#include "graph/floating.h"

/* An elastic answer is all that there is time for. Yielding would relieve the worst bonds, so a
 * ductile one counts as this many times as strong. */
static const float DUCTILE_RESERVE = 2;

typedef struct Copying {
    Floating *floating;
    const Stress *source;
    const FreeBody *body;
} Copying;

static brz_status copy_graph(Arena *arena, const Copying *copying, const uint32_t *places) {
    const Graph *graph = copying->source->graph;
    const FreeBody *body = copying->body;
    size_t ends = 0;
    for (uint32_t i = 0; i < body->node_count; i++) {
        ends += graph->nodes[body->nodes[i]].link_count;
    }
    Bond *bonds = SCRATCH(arena, Bond, ends / 2);
    uint32_t *originals = copying->floating->bonds = NEW_ARRAY(arena->context, uint32_t, ends / 2);
    uint32_t count = 0;
    for (uint32_t i = 0; originals && i < body->node_count; i++) {
        for (uint32_t k = 0; k < graph->nodes[body->nodes[i]].link_count; k++) {
            Link link = link_at(graph, body->nodes[i], k);
            if (places[link.node] > i) {
                Bond *bond = &bonds[count];
                *bond = graph->bonds[link.bond];
                bond->first = places[bond->first];
                bond->second = places[bond->second];
                originals[count++] = link.bond;
            }
        }
    }
    return originals ? brz_create_graph(arena->context, body->node_count, bonds, count,
                                        &copying->floating->graph)
                     : BRZ_ERROR_MEMORY;
}

/* Takes each node's inertia off its load. */
static void balance(Arena *arena, const Stress *stress, Vec3 spin, NodeLoad *loads) {
    uint32_t count = stress->graph->node_count;
    Spring *masses = SCRATCH(arena, Spring, count);
    Screw *sums = SCRATCH(arena, Screw, count);
    for (uint32_t i = 0; i < count; i++) {
        masses[i] = mass_of_node(stress, i);
        Vec3 pull =
            v3_scale(field_at(&(Field){.spin = spin}, masses[i].centre), masses[i].stiffness);
        sums[i] = screw_add(loads[i].load, force_at(pull, masses[i].centre));
    }
    brz_balance_slices(masses, sums, count);
    for (uint32_t i = 0; i < count; i++) {
        loads[i] = (NodeLoad){i, i > 0 ? screw_sub(sums[i], sums[i - 1]) : sums[i]};
    }
}

static brz_status copy_body(Arena *arena, void *data) {
    const Copying *copying = data;
    const Stress *source = copying->source;
    const FreeBody *body = copying->body;
    Floating *floating = copying->floating;
    uint32_t *places = SCRATCH(arena, uint32_t, source->graph->node_count);
    for (uint32_t i = 0; i < body->node_count; i++) {
        places[body->nodes[i]] = i;
    }
    TRY(copy_graph(arena, copying, places));
    TRY(brz_create_stress(arena->context, &floating->graph, &floating->stress));
    Stress *stress = floating->stress;
    uint32_t pin = 0;
    for (uint32_t i = 0; i < body->node_count; i++) {
        stress->nodes[i] = source->nodes[body->nodes[i]];
        pin = floating->graph.nodes[i].link_count > floating->graph.nodes[pin].link_count ? i : pin;
    }
    brz_set_anchor(&floating->graph, pin, true);
    for (uint32_t i = 0; i < floating->graph.bond_count; i++) {
        bool is_ductile = brz_limits_of_bond(stress, i).behaviour == BEHAVIOUR_YIELDS;
        stress->conditions[i].strengthening = source->conditions[floating->bonds[i]].strengthening *
                                              (is_ductile ? DUCTILE_RESERVE : 1);
    }
    NodeLoad *loads = SCRATCH_ZEROED(arena, NodeLoad, body->node_count);
    for (uint32_t i = 0; i < body->load_count; i++) {
        Screw *sum = &loads[places[body->loads[i].node]].load;
        *sum = screw_add(*sum, body->loads[i].load);
    }
    balance(arena, stress, body->spin, loads);
    stress->clear_overload = CLEAR_OVERLOAD;
    return brz_begin_stress(arena->context, stress, true, (Field){0}, loads, body->node_count);
}

brz_status brz_begin_floating(Context *context, Floating *floating, const Stress *source,
                              const FreeBody *body) {
    brz_status status =
        brz_arena_run(&context->scratch, copy_body, &(Copying){floating, source, body});
    if (status != BRZ_OK) {
        brz_end_floating(context, floating);
    }
    return status;
}

void brz_end_floating(Context *context, Floating *floating) {
    brz_destroy_stress(context, floating->stress);
    brz_free_graph(context, &floating->graph);
    brz_free(context, floating->bonds);
    *floating = (Floating){0};
}
