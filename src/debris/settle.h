/* Settling: debris that rests is frozen, and thawed where something disturbs it. */
#ifndef BRZ_DEBRIS_SETTLE_H
#define BRZ_DEBRIS_SETTLE_H

#include "debris/debris.h"

void brz_thaw(Physics *physics, Body *body);
void brz_disturb(Physics *physics, Body *body);
PairMemory brz_note_touch(Physics *physics, Touch *touch);
/* After the solver: passes the push of other bodies on through the debris. */
void brz_spread_pushes(Physics *physics, const Touch *touches, uint32_t count);
/* Finds what has lost a support unnoticed, as when the host has taken a floor away. */
void brz_thaw_unsupported(Physics *physics);
/* Moves a body of ours back along its way, if it has just passed into or through an obstacle. */
void brz_sweep_body(Physics *physics, Body *body, const EngineMotion *motion);
/* Takes back what this substep has added to the overlap of debris with fixed bodies. */
void brz_keep_out_of_walls(Physics *physics);

#endif
