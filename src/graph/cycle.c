/* One V-cycle: a forward Gauss-Seidel sweep on each level going down, and a backward one going up,
 * which keeps it symmetric. An edge is stored once, at its lower node, so a sweep gathers from
 * higher neighbours and scatters to them. */
#include "graph/multigrid.h"

static inline Screw gather(const Level *level, uint32_t node, Screw sum) {
    const Edge *edge = level->edges.items + level->first_edges[node];
    const Edge *end = level->edges.items + level->first_edges[node + 1];
    for (; edge < end; edge++) {
        sum = screw_add(sum, spring_load(&edge->spring, &level->motions[edge->high]));
    }
    return sum;
}

static inline void scatter(const Level *level, uint32_t node, Screw motion, Screw *sums) {
    const Edge *edge = level->edges.items + level->first_edges[node];
    const Edge *end = level->edges.items + level->first_edges[node + 1];
    for (; edge < end; edge++) {
        sums[edge->high] = screw_add(sums[edge->high], spring_load(&edge->spring, &motion));
    }
}

static void sweep_forward(void *data, uint32_t begin, uint32_t end) {
    Level *level = data;
    for (uint32_t node = begin; node < end; node++) {
        Screw motion = spring_motion(&level->holds[node], level->sums[node]);
        level->motions[node] = motion;
        scatter(level, node, motion, level->sums);
    }
}

/* After the forward sweep, a node is out of balance only by what its higher neighbours did. */
static void pass_down(void *data, uint32_t begin, uint32_t end) {
    Level *level = data;
    Level *coarse = level + 1;
    for (uint32_t node = begin; node < end; node++) {
        uint32_t group = level->groups[node];
        if (group != NO_INDEX) {
            coarse->loads[group] = coarse->sums[group] = gather(level, node, coarse->loads[group]);
        }
        level->sums[node] = level->loads[node];
    }
}

static void pass_up(void *data, uint32_t begin, uint32_t end) {
    Level *level = data;
    const Level *coarse = level + 1;
    for (uint32_t node = begin; node < end; node++) {
        uint32_t group = level->groups[node];
        if (group != NO_INDEX) {
            scatter(level, node, screw_add(level->motions[node], coarse->motions[group]),
                    level->sums);
        }
    }
}

static void sweep_backward(void *data, uint32_t begin, uint32_t end) {
    Level *level = data;
    for (uint32_t i = begin; i < end; i++) {
        uint32_t node = level->node_count - 1 - i;
        level->motions[node] =
            spring_motion(&level->holds[node], gather(level, node, level->sums[node]));
    }
}

static void clear_coarse_loads(void *data, uint32_t begin, uint32_t end) {
    Level *coarse = (Level *)data + 1;
    for (uint32_t node = begin; node < end; node++) {
        coarse->loads[node] = (Screw){0};
    }
}

typedef enum Stage {
    ARRIVING,
    FORWARD,
    CLEARING,
    DOWN,
    DESCENDING,
    UP,
    BACKWARD,
    ASCENDING,
    SOLVING_FORWARD,
    SOLVING_BACKWARD,
    SOLVED
} Stage;

bool brz_advance_cycle(Multigrid *multigrid, int64_t *budget) {
    static NodePass *const passes[] = {[FORWARD] = sweep_forward,
                                       [DOWN] = pass_down,
                                       [UP] = pass_up,
                                       [BACKWARD] = sweep_backward,
                                       [SOLVING_FORWARD] = brz_substitute_forward,
                                       [SOLVING_BACKWARD] = brz_substitute_backward};
    Progress *at = &multigrid->progress;
    Direct *direct = &multigrid->direct;
    while (*budget > 0) {
        Level *level = &multigrid->levels[at->level];
        switch ((Stage)at->stage) {
        case ARRIVING:
            at->stage = level == direct->level ? SOLVING_FORWARD : FORWARD;
            break;
        case CLEARING:
            if (level->group_count == 0) {
                at->stage = SOLVED; /* its nodes touch only the ground, so the sweep was exact */
            } else {
                brz_run_pass(clear_coarse_loads, level, level->group_count, 0, at, budget);
            }
            break;
        case DESCENDING:
            *at = (Progress){.level = at->level + 1};
            break;
        case SOLVING_FORWARD:
        case SOLVING_BACKWARD:
            brz_run_pass(passes[at->stage], direct, direct->rows.count,
                         brz_substitution_visits(direct), at, budget);
            break;
        case ASCENDING:
        case SOLVED:
            if (at->level == 0) {
                *at = (Progress){0};
                return true;
            }
            *at = (Progress){.level = at->level - 1, .stage = UP};
            break;
        default:
            brz_run_pass(passes[at->stage], level, level->node_count, level->edges.count, at,
                         budget);
        }
    }
    return false;
}
