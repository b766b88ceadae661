/* Guns, bombs, blades and Activators in snapshots. Each takes its component's state. */
#ifndef BRZ_TRIGGER_SAVE_H
#define BRZ_TRIGGER_SAVE_H

#include "base/archive.h"
#include "trigger/activator.h"
#include "trigger/blade.h"
#include "trigger/bomb.h"
#include "trigger/gun.h"

void brz_archive_guns(Archive *archive, void *state);
void brz_archive_bombs(Archive *archive, void *state);
void brz_archive_blades(Archive *archive, void *state);
void brz_archive_activators(Archive *archive, void *state);

#endif
