/* Settling: debris that rests is frozen, and thawed where something disturbs it. */
#ifndef BRZ_PHYSICS_SETTLE_H
#define BRZ_PHYSICS_SETTLE_H

#include "physics/physics.h"

/* m about a thing that goes away, within which others may have rested on it. */
#define WAKE_MARGIN 0.01

extern const DefType brz_debris_def_type;

/* Null stands for the defaults. */
brz_status brz_configure_debris(Physics *physics, const brz_debris_def *def);

void brz_list_debris(Physics *physics, Body *body, bool is_listed);
/* For one that is listed and awake. */
void brz_freeze(Physics *physics, Body *body);
/* Does nothing to a body that is not frozen. */
void brz_thaw(Physics *physics, Body *body);
void brz_thaw_all(Physics *physics);
/* Thaws it, and has it rest for the whole time again. */
void brz_disturb(Physics *physics, Body *body);

/* In the narrow phase. Says so in the touch if it may pass on a push. */
PairMemory brz_note_touch(Physics *physics, Touch *touch);
/* After the solver: passes the push of other bodies on through the debris. */
void brz_spread_pushes(Physics *physics, const Touch *touches, uint32_t count);
/* Finds what has lost a support unnoticed, as when the host has taken a floor away. */
void brz_thaw_unsupported(Physics *physics);
/* Sweeps the debris that is fast, and times the rest. */
void brz_watch_debris(Physics *physics);
/* Freezes what has come to rest. */
void brz_settle(Physics *physics);

#endif
