/* What pieces take over from the body that they come of. */
#ifndef BRZ_RIGID_INHERIT_H
#define BRZ_RIGID_INHERIT_H

#include "rigid/rigid.h"

typedef struct Legacy {
    bool is_known; /* false if there was no body to read it from */
    Tuning tuning;
    Material *material; /* null leaves the surface to the tuning */
} Legacy;

/* From its own body, or else from the carrier in which it rides. */
Legacy brz_legacy_of(const Rigid *rigid);
void brz_inherit(Physics *physics, Body *heir, const Legacy *legacy);

/* The filter of its pieces; for a shard, also its own once it is free. */
Layer brz_layer_of_pieces(const Rigid *parent);
/* Warns if bodies with this filter would fall through all that lies under `bounds`. Bodies of the
 * subject's own `family` do not count. */
void brz_check_footing(Stage *stage, Box bounds, Layer layer, uint64_t family, brz_event subject);
/* The same for its pieces, as the first are made. A structure does it for all its shards. */
void brz_check_footing_of_rigid(const Rigid *rigid);

#endif
