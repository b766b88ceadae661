/* What the entry points for Rigids share. */
#ifndef BRZ_WORLD_RIGID_API_H
#define BRZ_WORLD_RIGID_API_H

#include "rigid/rigid.h"
#include "world/world.h"

typedef brz_status RigidAction(Rigid *rigid, const void *arguments);

brz_status brz_open_rigid(brz_world *world, brz_rigid handle, Rigid **rigid);
/* On a root it succeeds if it does on any child; otherwise the last child's failure stands. */
brz_status brz_act_on_rigid(Rigid *rigid, RigidAction *action, const void *arguments);
brz_status brz_require_whole(const Rigid *rigid);

#endif
