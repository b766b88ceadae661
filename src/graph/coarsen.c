/* Builds the multigrid's levels. A group is a node, its stiffly joined neighbours, and the nodes
 * that two of those share: a pair in a chain, a square in a plate, a cube in a block. */
#include "graph/multigrid.h"

enum { LARGEST_GROUP = 8 };

/* A joint under this share of a node's stiffest is likely to give, so no group spans it. */
static const double WEAK_JOINT = 0.3;

/* A rigid group puts the strain of its whole length into the joints at its ends, which makes it
 * about twice too stiff. Softening the joints undoes that. */
static const double COARSE_SOFTENING = 0.65;

bool brz_run_pass(NodePass *pass, void *data, uint32_t count, uint32_t edges, Progress *progress,
                  int64_t *budget) {
    if (*budget <= 0) {
        return false;
    }
    int64_t cost = count > 0 ? 1 + ((int64_t)edges + count / 2) / count : 1;
    int64_t affordable = (*budget + cost - 1) / cost;
    uint32_t left = count - progress->done;
    uint32_t taken = affordable < left ? (uint32_t)affordable : left;
    pass(data, progress->done, progress->done + taken);
    *budget -= taken * cost;
    if (taken < left) {
        progress->done += taken;
        return false;
    }
    progress->done = 0;
    progress->stage++;
    return true;
}

static void free_nodes(Context *context, Level *level) {
    brz_free(context, level->first_edges);
    brz_free(context, level->groups);
    brz_free(context, level->groupings);
    brz_free(context, level->holds);
    brz_free(context, level->loads);
    brz_free(context, level->sums);
    brz_free(context, level->motions);
    *level = (Level){.edges = level->edges, .next_inherited = level->next_inherited};
}

brz_status brz_size_level(Context *context, Level *level, uint32_t node_count,
                          uint32_t most_edges) {
    if (level->capacity <= node_count) {
        free_nodes(context, level);
        size_t capacity = (size_t)node_count + 1;
        level->first_edges = NEW_ARRAY(context, uint32_t, capacity);
        level->groups = NEW_ARRAY(context, uint32_t, capacity);
        level->groupings = NEW_ARRAY(context, Grouping, capacity);
        level->holds = NEW_ARRAY(context, Spring, capacity);
        level->loads = NEW_ARRAY(context, Screw, capacity);
        level->sums = NEW_ARRAY(context, Screw, capacity);
        level->motions = NEW_ARRAY(context, Screw, capacity);
        if (!level->first_edges || !level->groups || !level->groupings || !level->holds ||
            !level->loads || !level->sums || !level->motions) {
            return BRZ_ERROR_MEMORY;
        }
        level->capacity = node_count + 1;
    }
    level->edges.count = 0;
    if (!ARRAY_RESERVE(context, &level->edges, most_edges) ||
        !ARRAY_RESERVE(context, &level->next_inherited, most_edges)) {
        return BRZ_ERROR_MEMORY;
    }
    level->node_count = node_count;
    level->group_count = 0;
    level->first_edges[0] = 0;
    return BRZ_OK;
}

void brz_clear_level_node(Level *level, uint32_t node) {
    level->groups[node] = NO_INDEX;
    level->groupings[node] = (Grouping){NO_INDEX, NO_INDEX, NO_INDEX, NO_INDEX, 0};
    level->holds[node] = (Spring){0};
    level->loads[node] = level->sums[node] = level->motions[node] = (Screw){0};
}

static void offer_partner(Grouping *grouping, uint32_t partner, double stiffness) {
    if (stiffness > grouping->partner_stiffness) {
        grouping->partner = partner;
        grouping->partner_stiffness = stiffness;
    }
}

/* A node's edges to lower nodes came before its own, so its sum is complete after those. */
static void sum_holds(void *data, uint32_t begin, uint32_t end) {
    Level *level = data;
    for (uint32_t node = begin; node < end; node++) {
        Spring hold = level->holds[node];
        for (uint32_t i = level->first_edges[node]; i < level->first_edges[node + 1]; i++) {
            const Edge *edge = &level->edges.items[i];
            add_spring(&hold, &edge->spring);
            if (edge->high < level->node_count) {
                add_spring(&level->holds[edge->high], &edge->spring);
                offer_partner(&level->groupings[node], edge->high, edge->spring.stiffness);
                offer_partner(&level->groupings[edge->high], node, edge->spring.stiffness);
            }
        }
        level->holds[node] = spring_compliance(&hold);
    }
}

static bool may_join(const Level *level, const Edge *edge) {
    if (edge->high == level->node_count || level->groups[edge->high] != NO_INDEX) {
        return false;
    }
    double stiffest = larger(level->groupings[edge->low].partner_stiffness,
                             level->groupings[edge->high].partner_stiffness);
    return edge->spring.stiffness >= WEAK_JOINT * stiffest;
}

static uint32_t grow_group(Level *level, uint32_t seed, uint32_t group) {
    uint32_t members[LARGEST_GROUP] = {seed};
    uint32_t count = 1;
    for (uint32_t m = 0; m < count; m++) {
        uint32_t last = level->first_edges[members[m] + 1];
        for (uint32_t i = level->first_edges[members[m]]; i < last && count < LARGEST_GROUP; i++) {
            const Edge *edge = &level->edges.items[i];
            if (!may_join(level, edge)) {
                continue;
            }
            if (m == 0 || level->groupings[edge->high].seen_by == group) {
                level->groups[edge->high] = group;
                members[count++] = edge->high;
            }
            level->groupings[edge->high].seen_by = group;
        }
    }
    return count;
}

static void form_groups(void *data, uint32_t begin, uint32_t end) {
    Level *level = data;
    for (uint32_t node = begin; node < end; node++) {
        uint32_t partner = level->groupings[node].partner;
        if (level->groups[node] != NO_INDEX || partner == NO_INDEX) {
            continue;
        }
        bool has_grown = grow_group(level, node, level->group_count) > 1;
        if (!has_grown && level->groups[partner] != NO_INDEX) {
            level->groups[node] = level->groups[partner];
            continue;
        }
        if (!has_grown) {
            level->groups[partner] = level->group_count;
        }
        level->groups[node] = level->group_count++;
    }
}

static void clear_nodes(void *data, uint32_t begin, uint32_t end) {
    for (uint32_t node = begin; node < end; node++) {
        brz_clear_level_node(data, node);
    }
}

static uint32_t coarse_node(const Level *fine, uint32_t node) {
    return fine->groups[node] == NO_INDEX ? fine->group_count : fine->groups[node];
}

/* Hands each edge between two groups to the lower of them. */
static void bequeath_edges(void *data, uint32_t begin, uint32_t end) {
    Level *fine = data;
    Level *coarse = fine + 1;
    for (uint32_t i = fine->first_edges[begin]; i < fine->first_edges[end]; i++) {
        uint32_t a = coarse_node(fine, fine->edges.items[i].low);
        uint32_t b = coarse_node(fine, fine->edges.items[i].high);
        if (a != b) {
            Grouping *owner = &coarse->groupings[a < b ? a : b];
            fine->next_inherited.items[i] = owner->first_inherited;
            owner->first_inherited = i;
        }
    }
}

static void merge_edges_of(const Level *fine, Level *coarse, uint32_t node) {
    uint32_t first = coarse->edges.count;
    for (uint32_t i = coarse->groupings[node].first_inherited; i != NO_INDEX;
         i = fine->next_inherited.items[i]) {
        const Edge *edge = &fine->edges.items[i];
        uint32_t other = coarse_node(fine, edge->low) ^ coarse_node(fine, edge->high) ^ node;
        uint32_t *known = &coarse->groupings[other].edge_here;
        if (*known != NO_INDEX && *known >= first) {
            add_spring(&coarse->edges.items[*known].spring, &edge->spring);
        } else {
            *known = coarse->edges.count;
            ARRAY_APPEND(&coarse->edges, (Edge){node, other, edge->spring});
        }
    }
    for (uint32_t i = first; i < coarse->edges.count; i++) {
        Spring *spring = &coarse->edges.items[i].spring;
        spring->stiffness *= COARSE_SOFTENING;
        spring->turning = symmetric_scale(spring->turning, COARSE_SOFTENING);
    }
    coarse->first_edges[node + 1] = coarse->edges.count;
}

static void merge_edges(void *data, uint32_t begin, uint32_t end) {
    Level *fine = data;
    for (uint32_t node = begin; node < end; node++) {
        merge_edges_of(fine, fine + 1, node);
    }
}

/* At most this many edges join the level's groups to each other and to the ground. */
static uint32_t most_coarse_edges(const Level *level) {
    uint64_t pairs = (uint64_t)level->group_count * (level->group_count + 1) / 2;
    return pairs < level->edges.count ? (uint32_t)pairs : level->edges.count;
}

/* Factoring may cost as much as the few cycles that it is sure to save. */
static uint32_t factoring_allowance(const Multigrid *multigrid) {
    return (uint32_t)smaller(1e5 + 10.0 * multigrid->levels[0].edges.count, 1e9);
}

typedef enum Stage {
    SUMMING,
    PLANNING,
    FACTORING,
    GROUPING,
    SIZING,
    CLEARING,
    BEQUEATHING,
    MERGING,
    BUILT
} Stage;

brz_status brz_advance_coarsening(Context *context, Multigrid *multigrid, int64_t *budget,
                                  bool *is_done) {
    Progress *at = &multigrid->progress;
    Direct *direct = &multigrid->direct;
    *is_done = false;
    while (*budget > 0) {
        Level *level = &multigrid->levels[at->level];
        uint32_t edges = level->edges.count;
        switch ((Stage)at->stage) {
        case SUMMING:
            brz_run_pass(sum_holds, level, level->node_count, 2 * edges, at, budget);
            break;
        case PLANNING:
            TRY(brz_plan_direct(context, direct, level, factoring_allowance(multigrid), budget));
            direct->progress = (Progress){0};
            at->stage = direct->level ? FACTORING : GROUPING;
            break;
        case FACTORING:
            at->stage = brz_advance_factoring(direct, budget) ? SIZING : FACTORING;
            break;
        case GROUPING:
            brz_run_pass(form_groups, level, level->node_count, edges, at, budget);
            break;
        case SIZING:
            if (level->group_count == 0) {
                multigrid->level_count = at->level + 1;
                *at = (Progress){0};
                *is_done = true;
                return BRZ_OK;
            }
            TRY(brz_size_level(context, level + 1, level->group_count, most_coarse_edges(level)));
            at->stage++;
            break;
        case CLEARING:
            brz_run_pass(clear_nodes, level + 1, level->group_count + 1, 0, at, budget);
            break;
        case BEQUEATHING:
            brz_run_pass(bequeath_edges, level, level->node_count, edges, at, budget);
            break;
        case MERGING:
            brz_run_pass(merge_edges, level, level->group_count, edges, at, budget);
            break;
        case BUILT:
            *at = (Progress){.level = at->level + 1};
            break;
        }
    }
    return BRZ_OK;
}

void brz_free_multigrid(Context *context, Multigrid *multigrid) {
    brz_free_direct(context, &multigrid->direct);
    for (int i = 0; i < MAX_LEVELS; i++) {
        free_nodes(context, &multigrid->levels[i]);
        ARRAY_FREE(context, &multigrid->levels[i].edges);
        ARRAY_FREE(context, &multigrid->levels[i].next_inherited);
    }
}
