/* Blasts that found the world's budget spent, and go off in a later substep. */
#ifndef BRZ_IMPACT_BACKLOG_H
#define BRZ_IMPACT_BACKLOG_H

#include "base/archive.h"
#include "impact/blast.h"

/* Sets it off now if there is work left and none waits before it. */
brz_status brz_order_blast(Stage *stage, const Blast *blast);
/* First in a substep. */
void brz_set_off_waiting_blasts(Stage *stage);

void brz_archive_blast(Archive *archive, Blast *blast);
/* Without its tags and its blast. */
void brz_archive_hit(Archive *archive, Hit *hit);
/* `stage` is the one that is saved or loaded. */
void brz_archive_waiting_blasts(Archive *archive, Stage *stage);

#endif
