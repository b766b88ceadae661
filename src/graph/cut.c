#include "graph/cut.h"

#include <string.h>

/* A cut that is still giving after so many rounds is too near to its limit to be judged so. */
enum { MOST_ROUNDS = 60 };

/* A rigid body cannot wedge itself as an arch does. So cracks get this much friction, and are not
 * judged unless they mostly face one way. */
static const float AMPLE_FRICTION = 10;
static const double ONE_WAY = 0.35;

/* A body with this share of its bonds beyond the plane is held from both ends. Statics then leaves
 * the plane's load open, and it is taken from the last answer. That misses the relief which giving
 * way brings. So for bonds that can give it is done only when in doubt, and they are spared a share
 * of the moment. */
static const double HELD_BEYOND = 0.3;
static const double RELIEF = 0.2;

/* What full doubt adds to the load. A support that goes suddenly would add as much and more. */
static const double SUDDENNESS = 0.6;

/* Visits that a round takes for each bond. */
enum { ROUND_COST = 8 };

brz_status brz_begin_cut(Context *context, Cut *cut, const Stress *stress, uint32_t start,
                         Plane plane, double doubt) {
    uint32_t node_count = stress->graph->node_count;
    for (; cut->nodes.count > 0; cut->nodes.count--) {
        cut->is_inside.items[cut->nodes.items[cut->nodes.count - 1]] = false;
    }
    if (cut->is_inside.capacity < node_count) {
        if (!ARRAY_RESERVE(context, &cut->nodes, node_count) ||
            !ARRAY_RESERVE(context, &cut->is_inside, node_count)) {
            return BRZ_ERROR_MEMORY;
        }
        memset(cut->is_inside.items, 0, cut->is_inside.capacity * sizeof(bool));
    }
    cut->plane = plane;
    cut->load = (Screw){0};
    cut->doubt = doubt;
    cut->bonds.count = cut->visited_count = cut->round = 0;
    cut->is_inside.items[start] = true;
    ARRAY_APPEND(&cut->nodes, start);
    return BRZ_OK;
}

static void add_bond(Cut *cut, const Stress *stress, uint32_t index, uint32_t inside,
                     bool is_in_front) {
    const Bond *bond = &stress->graph->bonds[index];
    CutBond own = {.bond = index,
                   .holds_second = bond->second == inside,
                   .is_beyond = is_in_front,
                   .whole = whole_spring_of(stress, bond),
                   .limits = brz_limits_of_bond(stress, index),
                   .condition = stress->conditions[index]};
    if (own.limits.behaviour == BEHAVIOUR_CRACKS) {
        own.limits.friction = AMPLE_FRICTION;
    }
    ARRAY_APPEND(&cut->bonds, own);
}

static brz_status visit_node(Context *context, Cut *cut, const Stress *stress, int64_t *budget) {
    const Graph *graph = stress->graph;
    uint32_t node = cut->nodes.items[cut->visited_count];
    uint32_t link_count = graph->nodes[node].link_count;
    if (!ARRAY_RESERVE(context, &cut->bonds, link_count)) {
        return BRZ_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < link_count; i++) {
        Link link = link_at(graph, node, i);
        if (cut->is_inside.items[link.node]) {
            continue;
        }
        bool is_in_front =
            plane_distance(cut->plane, v3_widen(stress->nodes[link.node].centre)) > 0;
        if (graph->nodes[link.node].is_anchor || !is_in_front) {
            add_bond(cut, stress, link.bond, node, is_in_front);
            *budget -= ROUND_COST / 2;
        } else {
            cut->is_inside.items[link.node] = true;
            ARRAY_APPEND(&cut->nodes, link.node);
        }
    }
    cut->load = screw_add(cut->load, weight_of_node(stress, node));
    cut->visited_count++;
    *budget -= 1 + link_count / 2;
    return BRZ_OK;
}

static Screw load_by_statics(const Cut *cut, const Stress *stress) {
    Screw load = cut->load;
    for (uint32_t i = 0; i < stress->loads.count; i++) {
        if (cut->is_inside.items[stress->loads.items[i].node]) {
            load = screw_add(load, stress->loads.items[i].load);
        }
    }
    return load;
}

/* Leaves only the bonds in the plane. */
static Screw load_by_answer(Cut *cut, const Stress *stress, double relief) {
    Spring hold = {0};
    Screw sum = {0};
    uint32_t kept = 0;
    for (uint32_t i = 0; i < cut->bonds.count; i++) {
        const CutBond *own = &cut->bonds.items[i];
        if (!own->is_beyond) {
            const BondLoad *answer = &stress->bond_loads[own->bond];
            Screw load =
                force_at(v3_widen(answer->force), v3_widen(stress->graph->bonds[own->bond].centre));
            load.angular = v3_add(load.angular, v3_widen(answer->moment));
            sum = screw_add_scaled(sum, load, own->holds_second ? 1 : -1);
            add_spring(&hold, &own->whole);
            cut->bonds.items[kept++] = *own;
        }
    }
    cut->bonds.count = kept;
    sum.angular = v3_add_scaled(sum.angular, moment_about(sum, hold.centre), -relief);
    return sum;
}

static bool do_cracks_face_one_way(const Cut *cut, const Graph *graph) {
    Vec3 facing = {0};
    double area = 0;
    for (uint32_t i = 0; i < cut->bonds.count; i++) {
        const CutBond *own = &cut->bonds.items[i];
        const Bond *bond = &graph->bonds[own->bond];
        if (own->limits.behaviour == BEHAVIOUR_CRACKS) {
            area += bond->area;
            facing = v3_add_scaled(facing, v3_widen(bond->normal),
                                   own->holds_second ? -bond->area : bond->area);
        }
    }
    return v3_length(facing) >= ONE_WAY * area;
}

/* Once the body has been found. A cut that cannot be judged is left with no bonds. */
static void find_load(Cut *cut, const Stress *stress) {
    double area = 0;
    double beyond = 0;
    bool can_give = false;
    for (uint32_t i = 0; i < cut->bonds.count; i++) {
        const CutBond *own = &cut->bonds.items[i];
        area += stress->graph->bonds[own->bond].area;
        beyond += own->is_beyond ? stress->graph->bonds[own->bond].area : 0;
        can_give |= own->limits.behaviour != BEHAVIOUR_SNAPS;
    }
    cut->needs_answer = beyond > HELD_BEYOND * area && (!can_give || cut->doubt > 0);
    if (beyond <= HELD_BEYOND * area) {
        cut->load =
            screw_add_scaled((Screw){0}, load_by_statics(cut, stress), 1 + SUDDENNESS * cut->doubt);
    } else if (cut->needs_answer && cut->may_use_answer) {
        cut->load = load_by_answer(cut, stress, can_give ? RELIEF : 0);
    } else {
        cut->bonds.count = 0;
    }
    cut->bonds.count = do_cracks_face_one_way(cut, stress->graph) ? cut->bonds.count : 0;
}

/* False if no bond is left to carry the load. */
static bool share_out_load(Cut *cut, const Graph *graph) {
    Spring hold = {0};
    for (uint32_t i = 0; i < cut->bonds.count; i++) {
        CutBond *own = &cut->bonds.items[i];
        if (!own->condition.is_spent) {
            own->spring = brz_worn_spring(&graph->bonds[own->bond], &own->condition, own->whole);
            add_spring(&hold, &own->spring);
        }
    }
    Spring compliance = spring_compliance(&hold);
    Screw motion = spring_motion(&compliance, cut->load);
    for (uint32_t i = 0; i < cut->bonds.count; i++) {
        CutBond *own = &cut->bonds.items[i];
        if (!own->condition.is_spent) {
            own->load =
                brz_load_bond(&graph->bonds[own->bond], &own->limits, &own->condition, &own->spring,
                              own->holds_second ? motion : screw_sub((Screw){0}, motion));
        }
    }
    return hold.stiffness > 0;
}

static CutVerdict run_round(Cut *cut, const Graph *graph) {
    if (!share_out_load(cut, graph)) {
        return CUT_FAILS;
    }
    double worst_whole = 0;
    for (uint32_t i = 0; i < cut->bonds.count; i++) {
        const CutBond *own = &cut->bonds.items[i];
        if (!own->condition.is_spent && own->condition.phase == BOND_WHOLE) {
            worst_whole = larger(worst_whole, own->load.share);
        }
    }
    double haste = smaller(cut->round / (MOST_ROUNDS * 0.75), 1);
    double threshold = larger(TOGETHER * (1 - haste) * worst_whole, 1);
    bool has_given = false;
    for (uint32_t i = 0; i < cut->bonds.count; i++) {
        CutBond *own = &cut->bonds.items[i];
        if (!own->condition.is_spent &&
            (own->condition.phase != BOND_WHOLE || own->load.share > threshold)) {
            brz_wear_bond(&graph->bonds[own->bond], &own->limits, &own->load, haste * haste * haste,
                          &own->condition);
            has_given |= own->load.share > 1;
        }
    }
    return has_given && ++cut->round < MOST_ROUNDS ? CUT_UNDECIDED : CUT_HOLDS;
}

brz_status brz_advance_cut(Context *context, Cut *cut, const Stress *stress, int64_t *budget,
                           CutVerdict *verdict) {
    *verdict = CUT_UNDECIDED;
    while (*budget > 0 && cut->visited_count < cut->nodes.count) {
        TRY(visit_node(context, cut, stress, budget));
        if (cut->visited_count == cut->nodes.count) {
            find_load(cut, stress);
        }
    }
    while (*budget > 0 && *verdict == CUT_UNDECIDED) {
        *verdict = cut->bonds.count > 0 ? run_round(cut, stress->graph) : CUT_HOLDS;
        *budget -= 1 + (int64_t)ROUND_COST * cut->bonds.count;
    }
    return BRZ_OK;
}

void brz_free_cut(Context *context, Cut *cut) {
    ARRAY_FREE(context, &cut->nodes);
    ARRAY_FREE(context, &cut->is_inside);
    ARRAY_FREE(context, &cut->bonds);
}
