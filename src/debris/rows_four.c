#include "debris/rows.h"

void brz_solve_four_wide(const BatchWork *work, SolverPass pass, Region region) {
    solve_region(work, pass, region);
}
