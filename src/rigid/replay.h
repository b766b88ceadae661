/* What a follower does with a command about a Rigid. */
#ifndef BRZ_RIGID_REPLAY_H
#define BRZ_RIGID_REPLAY_H

#include "rigid/rigid.h"
#include "stage/gate.h"

/* Gives null if there is none, and fails only for want of memory. */
brz_status brz_find_rigid(Stage *stage, uint64_t id, Rigid **rigid);
brz_status brz_replay_on_rigid(Rigid *rigid, const Command *command);

#endif
