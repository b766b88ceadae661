#include "debris/debris.h"

#include "debris/rubble.h"

/* For an engine that solves debris itself, and does not say: as in a loose heap. */
enum { USUAL_PAIRS = 4, USUAL_MANIFOLDS = 2 };

DebrisEffort brz_debris_effort(const Physics *physics) {
    const Rubble *rubble = physics->debris.rubble;
    uint32_t awake = physics->debris.awake.count;
    if (!rubble || awake == 0) {
        return (DebrisEffort){awake, USUAL_PAIRS * awake, USUAL_MANIFOLDS * awake};
    }
    return (DebrisEffort){awake, rubble->looked.count, rubble->manifolds.count};
}
