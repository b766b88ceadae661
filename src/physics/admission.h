/* The limit that a host's broadphase may put on the number of bodies. */
#ifndef BRZ_PHYSICS_ADMISSION_H
#define BRZ_PHYSICS_ADMISSION_H

#include "physics/body.h"

/* How many more pieces of debris fit, once the batch has ended. Negative if some must go. */
int64_t brz_room_for_debris(Physics *physics);
/* The first time that debris does not fit: a BRZ_ERROR_LIMIT that names the broadphase. */
brz_status brz_report_crowding(Physics *physics);

#endif
