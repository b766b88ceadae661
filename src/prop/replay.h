/* Records about props. The pieces follow from the prop's seed, so a death needs few bytes. */
#ifndef BRZ_PROP_REPLAY_H
#define BRZ_PROP_REPLAY_H

#include "rigid/journal.h"

/* These are named by their tags, since vehicles have a Blow too. */
struct Blow;
struct Prop;
struct Props;

/* Once the prop is dead. */
void brz_note_death(const struct Prop *prop, const struct Blow *blow);

/* `props` is null in a world that has none. */
brz_status brz_replay_on_props(struct Props *props, const Record *record, bool *is_found);

#endif
