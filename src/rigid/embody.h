/* A Rigid's body: its own, or the carrier in which it rides. */
#ifndef BRZ_RIGID_EMBODY_H
#define BRZ_RIGID_EMBODY_H

#include "rigid/rigid.h"

/* Null if the body is no Rigid's own. */
Rigid *brz_rigid_of_body(const Body *body);
/* The collision filter that it has as a dynamic body. */
Layer brz_layer_of_rigid(const Rigid *rigid);
/* After a change in what it needs to hear of contacts. */
void brz_refresh_role(Rigid *rigid);
void brz_move_rigid(Rigid *rigid, Pose pose);

/* Gives up its own body (the host's only leaves the world) and rides on `carrier` from where it
 * is. Also moves it from one carrier to another, or with null leaves it fixed in the world. */
void brz_stow_rigid(Rigid *rigid, Body *carrier);
/* Gives it its own body in the world, where it is and as fast as it moves, as `simulation`. */
brz_status brz_unstow_rigid(Rigid *rigid, brz_simulation simulation);
/* The same for a shard, which still rides in its carrier if this fails. */
brz_status brz_unstow_or_stay(Rigid *rigid, brz_simulation simulation);

/* Whether its def lets `cause` activate it now. */
bool brz_can_activate_rigid(const Rigid *rigid, brz_cause cause);
/* Makes it dynamic, with a body of its own, and sends the event. */
brz_status brz_activate_rigid(Rigid *rigid, brz_cause cause);
/* Its body, in the world or not. */
Body *brz_any_body_of(const Rigid *rigid);
/* Whether it has pieces that were made ahead. */
bool brz_is_prepared(const Rigid *rigid);

#endif
