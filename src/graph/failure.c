#include "graph/failure.h"

/* After so many visits to one overload, more bonds give together, and from then on it is ever more
 * doubtful that the rest would hold. At the default budget that is a quarter of a second. */
static const double PATIENCE = 3e6;
static const double HASTILY_TOGETHER = 0.4;

/* Cracks that are still shifting their loads about after so many, though no cut through them fails,
 * are left as they are. */
static const double ENDURANCE = 8 * 3e6;

/* Where rounds cost little, they are brought to an end by this one, in ever coarser steps. */
static const double MOST_ROUNDS = 100;

/* Planes through the worst bond and through the focus, each across three axes and tried from both
 * sides; and first the worst bond's own plane. */
enum { PLANES = 2 * (1 + 2 * 3) };

/* A cut that statics decides sets something free, so all of those are tried before the others. */
enum { CUT_ATTEMPTS = 2 * PLANES };

static Vec3 middle_of(const Stress *stress, const Bond *bond) {
    return v3_lerp(v3_widen(stress->nodes[bond->first].centre),
                   v3_widen(stress->nodes[bond->second].centre), 0.5);
}

static Vec3 find_focus(const Stress *stress) {
    Vec3 sum = {0};
    double total = 0;
    for (uint32_t i = 0; i < stress->overloaded.count; i++) {
        uint32_t index = stress->overloaded.items[i];
        const Bond *bond = &stress->graph->bonds[index];
        double weight = smaller(stress->bond_loads[index].share, 100) * bond->area;
        sum = v3_add_scaled(sum, middle_of(stress, bond), weight);
        total += weight;
    }
    return v3_scale(sum, 1 / total);
}

/* The first is up, and the others are as near to the frame's as can be. */
static Vec3 axis_of_cut(const Stress *stress, uint32_t axis) {
    Vec3 down = stress->field.gravity;
    Vec3 up = v3_length(down) > 0 ? v3_normalize(down) : v3(0, 1, 0);
    Vec3 side = v3_axis(fabs(up.x) < 0.7 ? 0 : 2);
    side = v3_normalize(v3_add_scaled(side, up, -v3_dot(side, up)));
    return axis == 0 ? up : axis == 1 ? side : v3_cross(up, side);
}

static Plane plane_of_attempt(const Failure *failure, const Stress *stress) {
    const Bond *worst = &stress->graph->bonds[stress->worst_bond];
    uint32_t choice = failure->attempt % PLANES / 2;
    Vec3 normal = choice == 0 ? v3_widen(worst->normal) : axis_of_cut(stress, (choice - 1) / 2);
    Vec3 point = choice > 0 && choice % 2 == 0 ? failure->focus : middle_of(stress, worst);
    normal = v3_scale(normal, failure->attempt % 2 == 0 ? 1 : -1);
    return (Plane){normal, v3_dot(normal, point)};
}

/* The free node in front of the plane, of the worst bond that crosses it; or NO_INDEX. */
static uint32_t find_start(const Stress *stress, Plane plane) {
    uint32_t start = NO_INDEX;
    float worst = 0;
    for (uint32_t i = 0; i < stress->overloaded.count; i++) {
        uint32_t index = stress->overloaded.items[i];
        const Bond *bond = &stress->graph->bonds[index];
        bool has_first = plane_distance(plane, v3_widen(stress->nodes[bond->first].centre)) > 0;
        bool has_second = plane_distance(plane, v3_widen(stress->nodes[bond->second].centre)) > 0;
        uint32_t node = has_first ? bond->first : bond->second;
        if (has_first != has_second && stress->bond_loads[index].share > worst &&
            is_free(stress->graph, node)) {
            worst = stress->bond_loads[index].share;
            start = node;
        }
    }
    return start;
}

static brz_status part_cut(Context *context, Failure *failure, Stress *stress) {
    const Cut *cut = &failure->cut;
    if (!ARRAY_RESERVE(context, &failure->parting, cut->bonds.count)) {
        return BRZ_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < cut->bonds.count; i++) {
        const CutBond *own = &cut->bonds.items[i];
        if (!stress->graph->is_broken[own->bond]) {
            stress->conditions[own->bond] = own->condition;
            ARRAY_APPEND(&failure->parting, own->bond);
        }
    }
    return BRZ_OK;
}

static brz_status try_cuts(Context *context, Failure *failure, Stress *stress, int64_t *budget) {
    while (*budget > 0 && failure->attempt < CUT_ATTEMPTS) {
        if (!failure->is_cutting) {
            failure->focus = failure->attempt == 0 ? find_focus(stress) : failure->focus;
            Plane plane = plane_of_attempt(failure, stress);
            failure->cut.may_use_answer = failure->attempt >= PLANES;
            bool is_due =
                failure->attempt < PLANES || (failure->put_off >> (failure->attempt - PLANES) & 1);
            uint32_t start = is_due ? find_start(stress, plane) : NO_INDEX;
            *budget -= is_due ? 1 + stress->overloaded.count : 0;
            if (start == NO_INDEX) {
                failure->attempt++;
                continue;
            }
            TRY(brz_begin_cut(context, &failure->cut, stress, start, plane,
                              clamp((double)failure->work / PATIENCE - 1, 0, 1)));
            failure->is_cutting = true;
        }
        CutVerdict verdict;
        TRY(brz_advance_cut(context, &failure->cut, stress, budget, &verdict));
        if (verdict == CUT_FAILS) {
            failure->attempt = CUT_ATTEMPTS;
            return part_cut(context, failure, stress);
        }
        failure->put_off |= (uint32_t)(verdict == CUT_HOLDS && failure->cut.needs_answer)
                            << failure->attempt;
        failure->attempt += verdict == CUT_HOLDS;
        failure->is_cutting = verdict == CUT_UNDECIDED;
    }
    return BRZ_OK;
}

static brz_status wear_overloaded(Context *context, Failure *failure, Stress *stress,
                                  int64_t *budget) {
    const Graph *graph = stress->graph;
    double worst_whole = 0;
    for (uint32_t i = 0; i < stress->overloaded.count; i++) {
        uint32_t bond = stress->overloaded.items[i];
        if (stress->conditions[bond].phase == BOND_WHOLE) {
            worst_whole = larger(worst_whole, stress->bond_loads[bond].share);
        }
    }
    double haste = smaller(failure->round * failure->round / (MOST_ROUNDS * MOST_ROUNDS), 1);
    double impatience = smaller((double)failure->work / PATIENCE, 1);
    double together =
        TOGETHER + (HASTILY_TOGETHER - TOGETHER) * larger(impatience * impatience, haste);
    double threshold = larger(together * worst_whole, 1);
    for (uint32_t bond = 0; bond < graph->bond_count; bond++) {
        BondCondition *condition = &stress->conditions[bond];
        if ((condition->phase == BOND_WHOLE && stress->bond_loads[bond].share <= threshold) ||
            graph->is_broken[bond] || !is_supported(graph, graph->bonds[bond].first)) {
            continue;
        }
        *budget -= 4;
        BondLimits limits = brz_limits_of_bond(stress, bond);
        brz_wear_bond(&graph->bonds[bond], &limits, &stress->bond_loads[bond], haste, condition);
        if (condition->is_spent && !ARRAY_PUSH(context, &failure->parting, bond)) {
            return BRZ_ERROR_MEMORY;
        }
    }
    failure->has_softened = true;
    return BRZ_OK;
}

static brz_status advance(Context *context, Failure *failure, Stress *stress, int64_t *budget,
                          bool *has_ended) {
    TRY(brz_advance_stress(context, stress, budget));
    if (!brz_stress_is_solved(stress)) {
        return BRZ_OK;
    }
    if (stress->overloaded.count > 0) {
        TRY(try_cuts(context, failure, stress, budget));
        if (failure->attempt < CUT_ATTEMPTS) {
            return BRZ_OK;
        }
        bool rests = (double)failure->work > ENDURANCE &&
                     stress->conditions[stress->worst_bond].phase != BOND_WHOLE;
        TRY(failure->parting.count > 0 || rests
                ? BRZ_OK
                : wear_overloaded(context, failure, stress, budget));
    }
    *has_ended = true;
    return BRZ_OK;
}

brz_status brz_advance_failure(Context *context, Failure *failure, Stress *stress, int64_t *budget,
                               bool *has_ended) {
    int64_t given = *budget;
    stress->clear_overload = failure->round == 0 ? CLEAR_OVERLOAD : 1.05F;
    stress->has_given = failure->round > 0;
    failure->parting.count = 0;
    failure->has_softened = *has_ended = false;
    brz_status status = advance(context, failure, stress, budget, has_ended);
    failure->work += given - *budget;
    if (*has_ended) {
        bool holds = failure->parting.count == 0 && !failure->has_softened;
        failure->round = holds ? 0 : failure->round + 1;
        failure->work = holds ? 0 : failure->work;
    }
    return status;
}

void brz_free_failure(Context *context, Failure *failure) {
    ARRAY_FREE(context, &failure->parting);
    brz_free_cut(context, &failure->cut);
}

void brz_crack_dry_joints(Stress *stress) {
    for (uint32_t i = 0; i < stress->graph->bond_count; i++) {
        BondLimits limits = brz_limits_of_bond(stress, i);
        if (limits.behaviour == BEHAVIOUR_CRACKS && limits.strength.tension <= LEAST_STRENGTH &&
            !stress->graph->is_broken[i]) {
            stress->conditions[i].phase = BOND_CRACKED;
        }
    }
}

brz_status brz_begin_sounding(Context *context, Stress *stress, Field field) {
    stress->clear_overload = 0;
    return brz_begin_stress(context, stress, true, field, NULL, 0);
}

void brz_end_sounding(Stress *stress, double margin) {
    for (uint32_t i = 0; brz_stress_is_solved(stress) && i < stress->graph->bond_count; i++) {
        BondCondition *condition = &stress->conditions[i];
        if (condition->phase == BOND_WHOLE) {
            condition->strengthening = (float)clamp(
                condition->strengthening * margin * stress->bond_loads[i].share, 1, 1e12);
        }
    }
}
