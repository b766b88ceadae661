/* Conjugate gradients, as a sequence of passes that can stop after any node. The residual is kept
 * in the first level's loads, and the preconditioner's estimate comes back in its motions. */
#include "graph/stress.h"

#include <string.h>

static const double TOLERANCE = 1e-3;

/* An answer is good to a few per cent after two iterations in a row that each change its energy by
 * less than this share. */
static const double ROUGH_TOLERANCE = 2e-3;

/* A part that is about to come free has nearly all of that energy, and could hide any error in the
 * rest. So the residual also has to be under so many times the load, and less where that is likely.
 */
static const double ROUGH_RESIDUAL = 100;
static const double WARY_RESIDUAL = 1;

/* A crack does not notice this share of the weight of its lighter node. */
static const double UNNOTICED = 0.01;

/* Far more than a solve takes. One that gets here starts again from where it is. */
enum { MOST_ITERATIONS = 500 };

typedef enum Stage {
    SOLVED,
    CLEARING,
    LINKING,
    COARSENING,
    WEIGHING,
    LOADING,
    MEASURING,
    RESTING,
    STARTING,
    JUDGING,
    CYCLING,
    ALIGNING,
    TURNING,
    RESPONDING,
    STEPPING,
    REPEATING,
    REPORTING
} Stage;

static Level *network(Stress *stress) {
    return &stress->multigrid.levels[0];
}

static Spring spring_of(const Stress *stress, uint32_t index) {
    const Bond *bond = &stress->graph->bonds[index];
    return brz_worn_spring(bond, &stress->conditions[index], whole_spring_of(stress, bond));
}

static void clear_network(void *data, uint32_t begin, uint32_t end) {
    Stress *stress = data;
    for (uint32_t node = begin; node < end; node++) {
        brz_clear_level_node(network(stress), node);
        if (node == stress->graph->node_count || !is_free(stress->graph, node)) {
            stress->vectors.motions[node] = (Screw){0};
        }
    }
}

static void link_network(void *data, uint32_t begin, uint32_t end) {
    Stress *stress = data;
    const Graph *graph = stress->graph;
    Level *level = network(stress);
    for (uint32_t node = begin; node < end; node++) {
        uint32_t count = is_free(graph, node) ? graph->nodes[node].link_count : 0;
        for (uint32_t i = 0; i < count; i++) {
            Link link = link_at(graph, node, i);
            uint32_t other = graph->nodes[link.node].is_anchor ? graph->node_count : link.node;
            if (other > node) {
                ARRAY_APPEND(&level->edges, (Edge){node, other, spring_of(stress, link.bond)});
            }
        }
        level->first_edges[node + 1] = level->edges.count;
    }
}

static void weigh(void *data, uint32_t begin, uint32_t end) {
    Stress *stress = data;
    for (uint32_t node = begin; node < end; node++) {
        network(stress)->loads[node] =
            is_free(stress->graph, node) ? weight_of_node(stress, node) : (Screw){0};
        stress->vectors.directions[node] = stress->vectors.responses[node] = (Screw){0};
    }
}

static void add_loads(void *data, uint32_t begin, uint32_t end) {
    Stress *stress = data;
    Screw *loads = network(stress)->loads;
    for (uint32_t i = begin; i < end; i++) {
        const NodeLoad *extra = &stress->loads.items[i];
        if (is_free(stress->graph, extra->node)) {
            loads[extra->node] = screw_add(loads[extra->node], extra->load);
        }
    }
}

static inline double squared_size(const Stress *stress, uint32_t node, Screw load) {
    Vec3 moment = moment_about(load, v3_widen(stress->nodes[node].centre));
    moment = v3_scale(moment, 1 / stress->lever);
    return v3_dot(load.linear, load.linear) + v3_dot(moment, moment);
}

static void measure_loads(void *data, uint32_t begin, uint32_t end) {
    Stress *stress = data;
    for (uint32_t node = begin; node < end; node++) {
        stress->load_norm += squared_size(stress, node, network(stress)->loads[node]);
    }
}

/* Adds to the responses the loads that these motions take. Returns `work` plus their work. */
static double respond(Stress *stress, const Screw *motions, uint32_t begin, uint32_t end,
                      double work) {
    const Level *level = network(stress);
    Screw *responses = stress->vectors.responses;
    for (uint32_t node = begin; node < end; node++) {
        Screw own = responses[node];
        for (uint32_t i = level->first_edges[node]; i < level->first_edges[node + 1]; i++) {
            const Edge *edge = &level->edges.items[i];
            Screw strain = screw_sub(motions[node], motions[edge->high]);
            Screw load = spring_load(&edge->spring, &strain);
            own = screw_add(own, load);
            responses[edge->high] = screw_sub(responses[edge->high], load);
        }
        responses[node] = own;
        work += screw_dot(own, motions[node]);
    }
    return work;
}

/* With no load at all the answer is rest, which no relative tolerance would reach. */
static void respond_to_last_answer(void *data, uint32_t begin, uint32_t end) {
    Stress *stress = data;
    if (stress->load_norm > 0) {
        stress->energy = respond(stress, stress->vectors.motions, begin, end, stress->energy);
    } else {
        memset(stress->vectors.motions + begin, 0, (end - begin) * sizeof(Screw));
    }
}

static void respond_to_directions(void *data, uint32_t begin, uint32_t end) {
    Stress *stress = data;
    stress->curvature = respond(stress, stress->vectors.directions, begin, end, stress->curvature);
}

static void take_step(void *data, uint32_t begin, uint32_t end) {
    Stress *stress = data;
    Level *level = network(stress);
    StressVectors vectors = stress->vectors;
    double length = stress->alignment / stress->curvature;
    double norm = stress->residual_norm;
    for (uint32_t node = begin; node < end; node++) {
        vectors.motions[node] =
            screw_add_scaled(vectors.motions[node], vectors.directions[node], length);
        Screw residual = screw_add_scaled(level->loads[node], vectors.responses[node], -length);
        level->loads[node] = level->sums[node] = residual;
        vectors.responses[node] = (Screw){0};
        norm += squared_size(stress, node, residual);
    }
    stress->residual_norm = norm;
}

static void align(void *data, uint32_t begin, uint32_t end) {
    Stress *stress = data;
    const Level *level = network(stress);
    double sum = stress->sum;
    for (uint32_t node = begin; node < end; node++) {
        sum += screw_dot(level->loads[node], level->motions[node]);
    }
    stress->sum = sum;
}

static void turn_directions(void *data, uint32_t begin, uint32_t end) {
    Stress *stress = data;
    const Screw *estimates = network(stress)->motions;
    Screw *directions = stress->vectors.directions;
    double keep = stress->sum / stress->alignment;
    for (uint32_t node = begin; node < end; node++) {
        directions[node] = screw_add_scaled(estimates[node], directions[node], keep);
    }
}

BondLimits brz_limits_of_bond(const Stress *stress, uint32_t bond) {
    const StressNode *a = &stress->nodes[stress->graph->bonds[bond].first];
    const StressNode *b = &stress->nodes[stress->graph->bonds[bond].second];
    double factor = stress->conditions[bond].strengthening;
    const double usual_gravity = 10;
    return (BondLimits){
        {(float)smaller(factor * smaller(a->strength.tension, b->strength.tension), 1e30),
         (float)smaller(factor * smaller(a->strength.compression, b->strength.compression), 1e30),
         (float)smaller(factor * smaller(a->strength.shear, b->strength.shear), 1e30)},
        (float)smaller(a->friction, b->friction),
        (float)(UNNOTICED * usual_gravity * smaller(a->mass, b->mass)),
        a->behaviour < b->behaviour ? a->behaviour : b->behaviour};
}

static void report_bond(Stress *stress, uint32_t index) {
    const Graph *graph = stress->graph;
    const Bond *bond = &graph->bonds[index];
    if (graph->is_broken[index] || !is_supported(graph, bond->first)) {
        stress->bond_loads[index] = (BondLoad){0};
        return;
    }
    Spring spring = spring_of(stress, index);
    BondLimits limits = brz_limits_of_bond(stress, index);
    Screw strain =
        screw_sub(stress->vectors.motions[bond->second], stress->vectors.motions[bond->first]);
    BondLoad load = stress->bond_loads[index] =
        brz_load_bond(bond, &limits, &stress->conditions[index], &spring, strain);
    if (load.share > stress->worst_share) {
        stress->worst_share = load.share;
        stress->worst_bond = index;
    }
    if (load.share > 1) {
        ARRAY_APPEND(&stress->overloaded, index);
    }
    double side = graph->nodes[bond->second].is_anchor - graph->nodes[bond->first].is_anchor;
    if (side != 0) {
        stress->reaction = screw_add_scaled(stress->reaction, spring_load(&spring, &strain), side);
    }
}

static void report(void *data, uint32_t begin, uint32_t end) {
    for (uint32_t bond = begin; bond < end; bond++) {
        report_bond(data, bond);
    }
}

static void restart(Stress *stress) {
    stress->progress = (Progress){.stage = stress->has_network ? WEIGHING : CLEARING};
    stress->multigrid.progress = (Progress){0};
    stress->load_norm = stress->residual_norm = 0;
    /* The first step then takes the last answer's response off the loads, and moves nothing. */
    stress->alignment = stress->curvature = 1;
    stress->iterations = stress->calm_steps = 0;
    stress->energy = 0;
    stress->has_peeked = false;
}

static void iterate(Stress *stress) {
    stress->progress.stage = CYCLING;
    stress->sum = stress->curvature = stress->residual_norm = 0;
}

static bool is_roughly_right(Stress *stress) {
    if (stress->iterations > 0) {
        double gain = stress->alignment * stress->alignment / stress->curvature;
        stress->energy += gain;
        stress->calm_steps = gain < ROUGH_TOLERANCE * stress->energy ? stress->calm_steps + 1 : 0;
    }
    double most = stress->has_given ? WARY_RESIDUAL : ROUGH_RESIDUAL;
    return stress->calm_steps >= 2 && stress->iterations >= 3 &&
           stress->residual_norm < most * most * stress->load_norm;
}

static void judge(Stress *stress) {
    bool is_exact = stress->residual_norm <= TOLERANCE * TOLERANCE * stress->load_norm;
    stress->is_rough =
        !is_exact && stress->clear_overload > 0 && !stress->has_peeked && is_roughly_right(stress);
    if (is_exact || stress->is_rough) {
        stress->has_peeked = true;
        stress->progress.stage = REPORTING;
        stress->overloaded.count = 0;
        stress->worst_share = 0;
        stress->reaction = (Screw){0};
    } else if (!isfinite(stress->residual_norm)) {
        memset(stress->vectors.motions, 0, stress->graph->node_count * sizeof(Screw));
        restart(stress);
    } else if (stress->iterations++ == MOST_ITERATIONS) {
        restart(stress);
    } else {
        iterate(stress);
    }
}

static void finish_report(Stress *stress) {
    if (stress->is_rough && stress->worst_share < stress->clear_overload) {
        iterate(stress);
    } else {
        stress->progress.stage = SOLVED;
    }
}

static bool run(Stress *stress, NodePass *pass, uint32_t edges, int64_t *budget) {
    return brz_run_pass(pass, stress, stress->graph->node_count, edges, &stress->progress, budget);
}

static brz_status advance_stage(Context *context, Stress *stress, int64_t *budget) {
    Progress *at = &stress->progress;
    uint32_t bonds = stress->graph->bond_count;
    uint32_t edges = network(stress)->edges.count;
    switch ((Stage)at->stage) {
    case CLEARING:
        network(stress)->edges.count = network(stress)->group_count = 0;
        brz_run_pass(clear_network, stress, stress->graph->node_count + 1, 0, at, budget);
        break;
    case LINKING:
        run(stress, link_network, 4 * bonds, budget);
        break;
    case COARSENING:
        TRY(brz_advance_coarsening(context, &stress->multigrid, budget, &stress->has_network));
        at->stage += stress->has_network;
        break;
    case WEIGHING:
        run(stress, weigh, 0, budget);
        break;
    case LOADING:
        brz_run_pass(add_loads, stress, stress->loads.count, 0, at, budget);
        break;
    case MEASURING:
        run(stress, measure_loads, 0, budget);
        break;
    case RESTING:
        run(stress, respond_to_last_answer, edges, budget);
        break;
    case STARTING:
    case STEPPING:
        run(stress, take_step, 0, budget);
        break;
    case JUDGING:
    case REPEATING:
        judge(stress);
        break;
    case CYCLING:
        at->stage += brz_advance_cycle(&stress->multigrid, budget);
        break;
    case ALIGNING:
        run(stress, align, 0, budget);
        break;
    case TURNING:
        if (run(stress, turn_directions, 0, budget)) {
            stress->alignment = stress->sum;
        }
        break;
    case RESPONDING:
        run(stress, respond_to_directions, edges, budget);
        break;
    case REPORTING:
        if (brz_run_pass(report, stress, bonds, 5 * bonds, at, budget)) {
            finish_report(stress);
        }
        break;
    case SOLVED:
        break;
    }
    return BRZ_OK;
}

brz_status brz_advance_stress(Context *context, Stress *stress, int64_t *budget) {
    while (*budget > 0 && !brz_stress_is_solved(stress)) {
        TRY(advance_stage(context, stress, budget));
    }
    return BRZ_OK;
}

bool brz_stress_is_solved(const Stress *stress) {
    return stress->progress.stage == SOLVED;
}

bool brz_stress_has_read_graph(const Stress *stress) {
    return stress->progress.stage != CLEARING && stress->progress.stage != LINKING;
}

brz_status brz_begin_stress(Context *context, Stress *stress, bool graph_changed, Field field,
                            const NodeLoad *loads, uint32_t load_count) {
    stress->has_network = stress->has_network && !graph_changed;
    stress->field = field;
    stress->loads.count = 0;
    restart(stress);
    if (!ARRAY_RESERVE(context, &stress->loads, load_count)) {
        return BRZ_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < load_count; i++) {
        ARRAY_APPEND(&stress->loads, loads[i]);
    }
    return BRZ_OK;
}

static double typical_bond_size(const Graph *graph) {
    double area = 0;
    for (uint32_t i = 0; i < graph->bond_count; i++) {
        area += graph->bonds[i].area;
    }
    return area > 0 ? sqrt(area / graph->bond_count) : 1;
}

brz_status brz_create_stress(Context *context, const Graph *graph, Stress **stress) {
    Stress *made = NEW(context, Stress);
    if (!made) {
        return BRZ_ERROR_MEMORY;
    }
    size_t count = (size_t)graph->node_count + 1;
    made->graph = graph;
    made->lever = typical_bond_size(graph);
    made->nodes = NEW_ARRAY(context, StressNode, count);
    made->conditions = NEW_ARRAY(context, BondCondition, graph->bond_count);
    made->bond_loads = NEW_ARRAY(context, BondLoad, graph->bond_count);
    made->vectors.motions = NEW_ARRAY(context, Screw, count);
    made->vectors.directions = NEW_ARRAY(context, Screw, count);
    made->vectors.responses = NEW_ARRAY(context, Screw, count);
    if (!made->nodes || !made->conditions || !made->bond_loads || !made->vectors.motions ||
        !made->vectors.directions || !made->vectors.responses ||
        !ARRAY_RESERVE(context, &made->overloaded, graph->bond_count) ||
        brz_size_level(context, network(made), graph->node_count, graph->bond_count) != BRZ_OK) {
        brz_destroy_stress(context, made);
        return BRZ_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < graph->bond_count; i++) {
        made->conditions[i] = WHOLE_BOND;
    }
    *stress = made;
    return BRZ_OK;
}

void brz_destroy_stress(Context *context, Stress *stress) {
    if (!stress) {
        return;
    }
    brz_free_multigrid(context, &stress->multigrid);
    ARRAY_FREE(context, &stress->overloaded);
    ARRAY_FREE(context, &stress->loads);
    brz_free(context, stress->nodes);
    brz_free(context, stress->conditions);
    brz_free(context, stress->bond_loads);
    brz_free(context, stress->vectors.motions);
    brz_free(context, stress->vectors.directions);
    brz_free(context, stress->vectors.responses);
    brz_free(context, stress);
}
