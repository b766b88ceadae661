#include "stage/budget.h"

static const brz_budget_def budget_defaults = {.debris_share = 0.5F, .crumb_size = 0.05F};
static const DefField budget_fields[] = {
    FIELD(brz_budget_def, work, UINT, 0, UINT32_MAX),
    FIELD(brz_budget_def, debris_share, FLOAT, 0.1, 0.9),
    FIELD(brz_budget_def, crumb_size, FLOAT, 0, HUGE_VALUE),
    FIELD(brz_budget_def, reserved, UINT, 0, 0),
};
const DefType brz_budget_def_type = DEF_TYPE(brz_budget_def, budget_defaults, budget_fields);

void brz_renew_work(Budget *budget, uint32_t pieces, uint32_t pairs, uint32_t manifolds) {
    brz_budget_state *state = &budget->state;
    state->work_last_step = (uint64_t)smaller(budget->spent + budget->debris, 1e18);
    state->steps_short += budget->put_off > 0;
    state->put_off = budget->put_off;
    budget->debris =
        pieces * WORK_PER_AWAKE_PIECE + pairs * WORK_PER_NEAR_PAIR + manifolds * WORK_PER_MANIFOLD;
    budget->spent = budget->promised = 0;
    budget->put_off = 0;
}
