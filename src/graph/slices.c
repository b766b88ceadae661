#include "graph/slices.h"

enum { MOST_SLICES = 48 };

/* Planes that are less loaded than this share of the worst are spared when it fails. */
static const double SPARED = 0.5;

/* A rectangle that has yielded all through carries so many times the moment of first yield. */
static const double SHAPE_FACTOR = 1.5;

/* Plane i lies between slices i and i + 1. */
typedef struct Axis {
    double low, density; /* slices for each m */
    uint32_t count;
    Spring masses[MOST_SLICES], holds[MOST_SLICES];
    Screw loads[MOST_SLICES], motions[MOST_SLICES];
    double weights[MOST_SLICES], shares[MOST_SLICES];
    bool fails[MOST_SLICES];
} Axis;

typedef struct Crossing {
    uint32_t bond;
    uint8_t first[3], second[3]; /* the slices of its nodes */
    Spring spring;
} Crossing;

typedef struct Slicer {
    Stress *stress;
    Axis *axes;
    ARRAY(Crossing) crossings;
} Slicer;

void brz_balance_slices(const Spring *masses, Screw *loads, uint32_t count) {
    Spring mass = {0};
    Screw total = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (masses[i].stiffness > 0) {
            add_spring(&mass, &masses[i]);
        }
        total = screw_add(total, loads[i]);
    }
    Spring compliance = spring_compliance(&mass);
    Screw acceleration = spring_motion(&compliance, total);
    Screw sum = {0};
    for (uint32_t i = 0; i < count; i++) {
        sum = screw_add(sum, screw_sub(loads[i], spring_load(&masses[i], &acceleration)));
        loads[i] = sum;
    }
}

static uint8_t slice_of(const Slicer *slicer, uint32_t node, int axis) {
    const Axis *own = &slicer->axes[axis];
    double place = v3_at(v3_widen(slicer->stress->nodes[node].centre), axis) - own->low;
    return (uint8_t)clamp(place * own->density + 0.5, 0, own->count - 1);
}

static void lay_out_axes(Slicer *slicer, const FreeBody *body) {
    Box bounds = box_empty();
    for (uint32_t i = 0; i < body->node_count; i++) {
        bounds = box_include(bounds, v3_widen(slicer->stress->nodes[body->nodes[i]].centre));
    }
    for (int axis = 0; axis < 3; axis++) {
        Axis *own = &slicer->axes[axis];
        double length = v3_at(box_extent(bounds), axis);
        double gaps = smaller(ceil(length / slicer->stress->lever - 0.25), body->node_count - 1);
        own->count = 1 + (uint32_t)clamp(gaps, body->node_count == 2, MOST_SLICES - 1);
        own->low = v3_at(bounds.low, axis);
        own->density = length > 0 ? (own->count - 1) / length : 0;
    }
}

static void weigh_slices(Slicer *slicer, const FreeBody *body) {
    const Stress *stress = slicer->stress;
    const Field whirl = {.spin = body->spin};
    for (uint32_t i = 0; i < body->node_count; i++) {
        const StressNode *node = &stress->nodes[body->nodes[i]];
        Vec3 centre = v3_widen(node->centre);
        Spring mass = mass_of_node(stress, body->nodes[i]);
        Screw load = force_at(v3_scale(field_at(&whirl, centre), node->mass), centre);
        for (int axis = 0; axis < 3 && node->mass > 0; axis++) {
            Axis *own = &slicer->axes[axis];
            uint8_t slice = slice_of(slicer, body->nodes[i], axis);
            add_spring(&own->masses[slice], &mass);
            own->loads[slice] = screw_add(own->loads[slice], load);
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        Axis *own = &slicer->axes[axis];
        for (uint32_t i = 0; i < body->load_count; i++) {
            Screw *sum = &own->loads[slice_of(slicer, body->loads[i].node, axis)];
            *sum = screw_add(*sum, body->loads[i].load);
        }
        brz_balance_slices(own->masses, own->loads, own->count);
    }
}

static uint32_t first_plane(const Crossing *crossing, int axis) {
    return crossing->first[axis] < crossing->second[axis] ? crossing->first[axis]
                                                          : crossing->second[axis];
}

static uint32_t end_plane(const Crossing *crossing, int axis) {
    return crossing->first[axis] ^ crossing->second[axis] ^ first_plane(crossing, axis);
}

static void add_crossing(Arena *arena, Slicer *slicer, uint32_t index) {
    const Bond *bond = &slicer->stress->graph->bonds[index];
    Crossing crossing = {.bond = index, .spring = whole_spring_of(slicer->stress, bond)};
    for (int axis = 0; axis < 3; axis++) {
        crossing.first[axis] = slice_of(slicer, bond->first, axis);
        crossing.second[axis] = slice_of(slicer, bond->second, axis);
        for (uint32_t i = first_plane(&crossing, axis); i < end_plane(&crossing, axis); i++) {
            add_spring(&slicer->axes[axis].holds[i], &crossing.spring);
        }
    }
    SCRATCH_PUSH(arena, &slicer->crossings, crossing);
}

static void join_slices(Arena *arena, Slicer *slicer, const FreeBody *body) {
    const Graph *graph = slicer->stress->graph;
    for (uint32_t i = 0; i < body->node_count; i++) {
        for (uint32_t k = 0; k < graph->nodes[body->nodes[i]].link_count; k++) {
            Link link = link_at(graph, body->nodes[i], k);
            if (link.node > body->nodes[i]) {
                add_crossing(arena, slicer, link.bond);
            }
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        Axis *own = &slicer->axes[axis];
        for (uint32_t i = 0; i + 1 < own->count; i++) {
            Spring compliance = spring_compliance(&own->holds[i]);
            own->motions[i] = spring_motion(&compliance, own->loads[i]);
        }
    }
}

static BondLoad load_across(const Slicer *slicer, const Crossing *crossing,
                            const BondLimits *limits, int axis, uint32_t plane) {
    Screw motion = slicer->axes[axis].motions[plane];
    bool moves_second = crossing->second[axis] < crossing->first[axis];
    BondLoad load =
        brz_load_bond(&slicer->stress->graph->bonds[crossing->bond], limits, &WHOLE_BOND,
                      &crossing->spring, moves_second ? motion : screw_sub((Screw){0}, motion));
    load.share /= limits->behaviour == BEHAVIOUR_YIELDS ? (float)SHAPE_FACTOR : 1;
    return load;
}

/* A plane's share is a mean of its bonds', in which the strong and the loaded count most. So one
 * sliver, or a brick panel in a frame, decides nothing. */
static double judge_planes(Slicer *slicer) {
    for (uint32_t c = 0; c < slicer->crossings.count; c++) {
        const Crossing *crossing = &slicer->crossings.items[c];
        BondLimits limits = brz_limits_of_bond(slicer->stress, crossing->bond);
        double size = slicer->stress->graph->bonds[crossing->bond].area *
                      smaller(limits.strength.tension, 1e12);
        for (int axis = 0; axis < 3; axis++) {
            for (uint32_t i = first_plane(crossing, axis); i < end_plane(crossing, axis); i++) {
                double share = load_across(slicer, crossing, &limits, axis, i).share;
                slicer->axes[axis].weights[i] += size * share;
                slicer->axes[axis].shares[i] += size * share * share;
            }
        }
    }
    double worst = 0;
    for (int axis = 0; axis < 3; axis++) {
        Axis *own = &slicer->axes[axis];
        for (uint32_t i = 0; i < own->count; i++) {
            own->shares[i] = own->weights[i] > 0 ? own->shares[i] / own->weights[i] : 0;
            worst = larger(worst, own->shares[i]);
        }
    }
    return worst;
}

/* Each that is the worst of its neighbourhood, which a break there would relieve. */
static void choose_planes(Axis *axis, double threshold) {
    uint32_t reach = 1 + axis->count / 12;
    for (uint32_t i = 0; i < axis->count; i++) {
        axis->fails[i] = axis->shares[i] > threshold;
        for (uint32_t k = i > reach ? i - reach : 0; k <= i + reach && k < axis->count; k++) {
            axis->fails[i] &=
                k < i ? axis->shares[k] < axis->shares[i] : axis->shares[k] <= axis->shares[i];
        }
    }
}

static void list_parting(Arena *arena, const Slicer *slicer, int axis, Slicing *slicing) {
    for (uint32_t c = 0; c < slicer->crossings.count; c++) {
        const Crossing *crossing = &slicer->crossings.items[c];
        for (uint32_t i = first_plane(crossing, axis); i < end_plane(crossing, axis); i++) {
            if (slicer->axes[axis].fails[i]) {
                BondLimits limits = brz_limits_of_bond(slicer->stress, crossing->bond);
                slicer->stress->bond_loads[crossing->bond] =
                    load_across(slicer, crossing, &limits, axis, i);
                SCRATCH_PUSH(arena, &slicing->parting, crossing->bond);
            }
        }
    }
}

Slicing brz_slice_body(Arena *arena, Stress *stress, const FreeBody *body) {
    Slicer slicer = {.stress = stress, .axes = SCRATCH_ZEROED(arena, Axis, 3)};
    lay_out_axes(&slicer, body);
    weigh_slices(&slicer, body);
    join_slices(arena, &slicer, body);
    Slicing slicing = {.worst_share = judge_planes(&slicer),
                       .visits = 100 + 5 * (int64_t)body->node_count +
                                 20 * (int64_t)slicer.crossings.count};
    for (int axis = 0; axis < 3 && slicing.worst_share > 1; axis++) {
        choose_planes(&slicer.axes[axis], larger(SPARED * slicing.worst_share, 1));
        list_parting(arena, &slicer, axis, &slicing);
    }
    return slicing;
}
