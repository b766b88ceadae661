/* What a follower does with a command about a prop. The pieces follow from the prop's seed, so a
 * death needs few bytes. */
#ifndef BRZ_PROP_REPLAY_H
#define BRZ_PROP_REPLAY_H

#include "stage/gate.h"

struct Props;

/* `props` is null in a world that has none. */
brz_status brz_replay_on_props(struct Props *props, const Command *command, bool *is_found);

#endif
