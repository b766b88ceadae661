/* The work that ends a substep on this floor, but for settling. */
#ifndef BRZ_PHYSICS_TOUCH_H
#define BRZ_PHYSICS_TOUCH_H

#include "physics/backend.h"

/* The bits of a PairMemory. */
enum { PAIR_TOUCHES = 1, PAIR_FIRST_LIES_ON_SECOND = 2, PAIR_SECOND_LIES_ON_FIRST = 4 };

/* kg, as the solver has it; infinite for a body that cannot be moved. */
double brz_mass_in_touch(const Touch *touch, int side);

/* Calls BodyRole.pressed and BodyRole.touched. */
void brz_report_touches(Physics *physics, Touch *touches, uint32_t count);

/* Moves a body of ours back along its way, if it has just passed into or through an obstacle. */
void brz_sweep_body(Physics *physics, Body *body, const EngineMotion *motion);

/* Takes back what this substep has added to the overlap of debris with fixed bodies. */
void brz_keep_out_of_walls(Physics *physics);

#endif
