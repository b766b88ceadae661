/* The budget, and the events that are sent on request. */
#include "fracture/fracture.h"
#include "geometry/primitives.h"
#include "rigid/sounds.h"
#include "world/world.h"

void brz_budget_def_init(brz_budget_def *def, size_t size) {
    brz_def_fill(&brz_budget_def_type, def, size);
}

brz_status brz_world_set_budget(brz_world *world, const brz_budget_def *def) {
    REQUIRE_WORLD(world);
    brz_budget_def read;
    TRY(brz_def_read(&world->context, &brz_budget_def_type, def, &read));
    world->stage.budget.def = read;
    return BRZ_OK;
}

brz_status brz_world_get_budget_state_sized(brz_world *world, brz_budget_state *state,
                                            size_t size) {
    REQUIRE_WORLD(world);
    REQUIRE(&world->context, state);
    brz_budget_state result = world->stage.budget.state;
    result.awake_limit = awake_limit_of(&world->stage.budget);
    brz_copy_result(state, size, &result, sizeof result);
    return BRZ_OK;
}

/* The fastest of several fractures, since whatever else runs can only slow one. */
static brz_status time_fracture(Context *context, Mesh *mesh, const brz_fracture_def *def,
                                double *least_ms) {
    enum { TRIALS = 7 };
    *least_ms = INFINITY;
    for (int i = 0; i < TRIALS; i++) {
        double start = brz_clock_ms();
        PieceSet *pieces;
        TRY(brz_fracture_mesh(context, mesh, def, &pieces));
        double time = brz_clock_ms() - start;
        *least_ms = time > 0 ? smaller(*least_ms, time) : *least_ms;
        brz_release_piece_set(context, pieces);
    }
    return isfinite(*least_ms)
               ? BRZ_OK
               : FAIL(context, BRZ_ERROR_UNSUPPORTED, "the clock is too coarse to time work");
}

brz_status brz_measure_work_rate(brz_world *world, double *work_per_ms) {
    REQUIRE_WORLD(world);
    Context *context = &world->context;
    REQUIRE(context, work_per_ms);
    Mesh *ball;
    TRY(brz_make_round_mesh(context, (RoundShape){ROUND_SPHERE, 1, 0, BRZ_AXIS_Y}, 0, &ball));
    brz_fracture_def def = brz_fracture_def_default();
    def.amount = 100;
    double work = work_to_cut(ball->index_count / 3, def.amount), time;
    /* Most of a step is work for one thread. */
    uint32_t workers = context->workers;
    context->workers = 1;
    brz_status status = time_fracture(context, ball, &def, &time);
    context->workers = workers;
    brz_release_mesh(context, ball);
    TRY(status);
    *work_per_ms = work / time;
    return BRZ_OK;
}

void brz_reports_def_init(brz_reports_def *def, size_t size) {
    brz_def_fill(&brz_reports_def_type, def, size);
}

brz_status brz_world_set_reports(brz_world *world, const brz_reports_def *def) {
    REQUIRE_WORLD(world);
    brz_reports_def read;
    TRY(brz_def_read(&world->context, &brz_reports_def_type, def, &read));
    world->stage.reports.def = read;
    brz_listen_to_debris(&world->stage);
    return BRZ_OK;
}
