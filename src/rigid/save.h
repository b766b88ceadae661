/* Rigids in snapshots. */
#ifndef BRZ_RIGID_SAVE_H
#define BRZ_RIGID_SAVE_H

#include "rigid/life.h"
#include "rigid/rigid.h"
#include "stage/save.h"

/* For a field that counts among the users, or is null. The settings get their user data from those
 * that the world has under the same `name`. */
void brz_archive_rigid_settings(Archive *archive, RigidSettings **settings, uint64_t name);

void brz_archive_rigids(Archive *archive);
/* Null, or a Rigid that has a handle. */
Rigid *brz_archive_rigid_link(Archive *archive, Rigid *rigid);

/* The same for a Rigid's handle, which may be null or stale. Returns the Rigid. */
Rigid *brz_archive_rigid_handle(Archive *archive, uint64_t *handle);

/* Enters a life that a load has read, whose fields are filled in. */
void brz_archive_loaded_life(Archive *archive, Life life);
/* The time that a piece has left; 0 for one with no end. */
void brz_archive_time_left(Archive *archive, const LifeRules *rules, void *piece, uint32_t *slot);
/* Once every owner of a life has been archived. */
void brz_finish_archived_lives(Archive *archive);
/* Destroys the stage's Rigids, and gives it those that a load has read. */
void brz_replace_rigids(Stage *stage, Rigids *loaded);

#endif
