/* Props in snapshots. */
#ifndef BRZ_PROP_SAVE_H
#define BRZ_PROP_SAVE_H

#include "base/archive.h"
#include "physics/body.h"

extern const struct Component brz_props_component;

/* Takes the component's state. */
void brz_archive_props(Archive *archive, void *state);
/* The id of the prop that has this body while it is alive, or 0. */
uint64_t brz_id_of_prop_with(const Body *body);

#endif
