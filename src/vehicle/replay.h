/* Records about vehicles and parts. A follower computes dents from the blow. Whatever depends on
 * where a body is, such as which wheel, light or part gives way, comes in a record of its own. */
#ifndef BRZ_VEHICLE_REPLAY_H
#define BRZ_VEHICLE_REPLAY_H

#include "stage/gate.h"

/* Named by its tag, since vehicle.h and structure.h cannot be included together. */
struct Vehicles;

/* `all` is null in a world that has none. */
brz_status brz_replay_on_vehicles(struct Vehicles *all, const Command *command, bool *is_found);

#endif
