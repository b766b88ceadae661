/* Tells a host's navigation and lighting where Rigids that stand have changed. */
#ifndef BRZ_RIGID_STANDING_H
#define BRZ_RIGID_STANDING_H

#include "rigid/rigid.h"

/* Before it breaks, falls, moves or goes, and after it has come. Does nothing unless it stands. */
void brz_note_standing_change(const Rigid *rigid);

#endif
