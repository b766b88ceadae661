/* Records about structures. They tell which bonds broke and which shards were knocked loose; what
 * falls as a result, a follower works out by settling. */
#ifndef BRZ_STRUCTURE_REPLAY_H
#define BRZ_STRUCTURE_REPLAY_H

#include "rigid/journal.h"
#include "structure/structure.h"

/* By its two shards, so that one bond more or less in a follower does not shift the rest. */
void brz_note_bond(Structure *structure, uint32_t bond, brz_cause cause);
/* `event` is the demolition, and `struck` the shard at which it began. */
void brz_note_crumbling(Structure *structure, Arena *arena, uint32_t struck,
                        const brz_event *event);

/* `structures` is null in a world that has none. */
brz_status brz_replay_on_structures(Structures *structures, const Record *record, bool *is_found);

#endif
