/* The order of the solver's passes; rows.h has their arithmetic. */
#include "debris/rubble.h"

#include <string.h>

/* Passes that part overlaps, and passes for the velocities that are left once all has met. */
enum { PUSH_PASSES = 3, ARRIVED_PASSES = 2 };
/* After a short substep its impulses are mostly noise, so they are scaled up no more than this. */
#define MAX_WARM_SHARE 2.0

/* The engine finds one contact point at a time. A push that turned a body about that point would
 * drive another in, and so rock it for ever. */
#define EXPOSED_TURN_SHARE 0.1F

typedef struct Solving {
    BatchWork work;
    SolverPass pass;
    uint32_t first_region;
    Change *ways; /* the changes that held for the way */
} Solving;

static void solve_regions(Rubble *rubble, uint32_t first, uint32_t end, const void *data) {
    const Solving *solving = data;
    for (uint32_t i = first; i < end; i++) {
        rubble->solve(&solving->work, solving->pass, rubble->regions[solving->first_region + i]);
    }
}

/* For a pass that changes no body. */
static void run_at_once(Rubble *rubble, Solving *solving, SolverPass pass) {
    solving->pass = pass;
    solving->first_region = 1;
    brz_share_out(rubble, rubble->region_count - 1, 1, solve_regions, solving);
}

static void run_by_level(Rubble *rubble, Solving *solving, SolverPass pass) {
    /* A level with fewer batches takes less time than it takes to wake a worker. */
    enum { SHARED_BATCHES = 128 };
    solving->pass = pass;
    for (uint32_t level = 1; level < rubble->region_count; level *= 2) {
        uint32_t batches = rubble->regions[2 * level - 1].end - rubble->regions[level].first;
        solving->first_region = level;
        brz_share_out(rubble, level, batches < SHARED_BATCHES ? level : 1, solve_regions, solving);
    }
}

static brz_vec3 vector_at(const float values[4]) {
    return f3(values[0], values[1], values[2]);
}

static brz_vec3 spin_of(const Mobility *mobility, brz_vec3 scaled) {
    return f3(f3_dot(vector_at(mobility->root[0]), scaled),
              f3_dot(vector_at(mobility->root[1]), scaled),
              f3_dot(vector_at(mobility->root[2]), scaled));
}

static brz_vec3 at_most(brz_vec3 v, float limit) {
    return f3_dot(v, v) > limit * limit ? f3_scale(v, limit / f3_length(v)) : v;
}

static void take_results(Rubble *rubble, uint32_t first, uint32_t end, const void *data) {
    const Solving *solving = data;
    for (uint32_t slot = first; slot < end; slot++) {
        Actor *actor = actor_at(rubble, rubble->moving.items[slot]);
        const Mobility *start = &actor->mobility;
        const Change *last = &solving->work.changes[slot];
        const Change *way = &solving->ways[slot];
        const Change *push = &solving->work.pushes[slot];
        brz_vec3 way_linear = f3_add(vector_at(way->linear), vector_at(push->linear));
        brz_vec3 way_angular = f3_add_scaled(vector_at(way->angular), vector_at(push->angular),
                                             actor->bearing.is_exposed ? EXPOSED_TURN_SHARE : 1);
        actor->result = (ActorResult){
            .handling = actor->handling,
            .linear = f3_add(start->linear, vector_at(last->linear)),
            .angular = f3_add(start->angular, spin_of(start, vector_at(last->angular))),
            .way_linear = f3_add(start->linear, way_linear),
            .way_angular = f3_add(start->angular, spin_of(start, way_angular))};
        if (f3_dot(vector_at(last->angular), vector_at(last->angular)) > 0) {
            float limit = MAX_TURN / rubble->time_step;
            actor->result.angular = at_most(actor->result.angular, limit);
            actor->result.way_angular = at_most(actor->result.way_angular, limit);
        }
    }
}

void brz_solve_batches(Rubble *rubble) {
    uint32_t slot_count = rubble->open_batches.count;
    LIST_FIT(rubble, &rubble->changes, (size_t)3 * slot_count);
    Change *changes = rubble->changes.items;
    memset(changes, 0, (size_t)2 * slot_count * sizeof *changes);
    Solving solving = {.work = {.lineups = rubble->lineups.items,
                                .batches = rubble->batches.items,
                                .points = rubble->batch_points.items,
                                .changes = changes,
                                .pushes = changes + slot_count,
                                .mobilities = (const char *)&rubble->actors.items->mobility,
                                .mobility_stride = sizeof(Actor),
                                .inverse_time_step = 1 / rubble->time_step,
                                .warm_share = (float)smaller(
                                    rubble->time_step / rubble->last_time_step, MAX_WARM_SHARE),
                                .least_bounce_speed = rubble->least_bounce_speed},
                       .ways = changes + (size_t)2 * slot_count};
    run_at_once(rubble, &solving, PASS_PREPARE);
    run_by_level(rubble, &solving, PASS_WARM_START);
    /* Whatever held the host's bodies against their last loads is taken to go on doing so. */
    for (uint32_t i = 0; i < rubble->moving.count; i++) {
        if (actor_at(rubble, rubble->moving.items[i])->handling == HANDLING_HOSTS) {
            changes[i] = (Change){{0}, {0}};
        }
    }
    for (uint32_t i = 0; i == 0 || i + ARRIVED_PASSES < rubble->iterations; i++) {
        run_by_level(rubble, &solving, i == 0 ? PASS_STRIKE : PASS_ITERATE);
    }
    memcpy(solving.ways, changes, slot_count * sizeof *changes);
    run_at_once(rubble, &solving, PASS_ARRIVE);
    for (int i = 0; i < PUSH_PASSES; i++) {
        run_by_level(rubble, &solving, PASS_PUSH);
    }
    for (int i = 0; i < ARRIVED_PASSES; i++) {
        run_by_level(rubble, &solving, i == 0 ? PASS_STRIKE : PASS_ITERATE);
    }
    run_at_once(rubble, &solving, PASS_STORE);
    brz_share_out(rubble, rubble->moving.count, 256, take_results, &solving);
}
