/* What a follower does with a command about a structure. They tell which bonds broke and which
 * shards were knocked loose; what falls as a result, it works out by settling. */
#ifndef BRZ_STRUCTURE_REPLAY_H
#define BRZ_STRUCTURE_REPLAY_H

#include "stage/gate.h"

struct Structures;

/* `structures` is null in a world that has none. */
brz_status brz_replay_on_structures(struct Structures *structures, const Command *command,
                                    bool *is_found);

#endif
