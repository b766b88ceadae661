/* The one place where replication meets the rest.
 *
 * Whatever is decided from contacts, hits, timers or limits is issued as a command. An authority
 * carries it out and records it. A follower refuses it, and carries out the authority's instead.
 * What follows from a command alone is not recorded: a follower comes to the same by itself. */
#ifndef BRZ_STAGE_GATE_H
#define BRZ_STAGE_GATE_H

#include "stage/command.h"
#include "stage/stage.h"

/* May fill in what is known only once the command has been carried out. */
typedef brz_status CommandFn(void *subject, Command *command);

/* Has `apply` carry the command out. A follower gives NOT_OURS_TO_DECIDE instead. */
brz_status brz_issue_command(Stage *stage, Command command, CommandFn *apply, void *subject);
/* For work that another world has decided: a record, or a snapshot. The commands that it issues
 * are neither refused nor recorded. */
brz_status brz_obey(Stage *stage, brz_status (*work)(void *data), void *data);
/* Fails with BRZ_ERROR_MISMATCH. `reason` completes "the record does not fit this world: ". */
brz_status brz_refuse_command(Stage *stage, const Command *command, const char *reason);

/* Whether it is worth working out what only a record needs. */
static inline bool keeps_records(const Stage *stage) {
    return stage->gate.record != NULL;
}

#endif
