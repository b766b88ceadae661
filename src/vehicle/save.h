/* Vehicles and parts in snapshots. */
#ifndef BRZ_VEHICLE_SAVE_H
#define BRZ_VEHICLE_SAVE_H

#include "base/archive.h"
#include "physics/body.h"

struct Panel;

extern const struct Component brz_vehicles_component;

/* save.c */

/* Takes the component's state. */
void brz_archive_vehicles(Archive *archive, void *state);
/* The id of the vehicle or the part that has this body, or 0. */
uint64_t brz_id_of_vehicle_with(const Body *body);

/* save_panel.c */

/* All but its visual's body and user data. */
void brz_archive_panel(Archive *archive, struct Panel *panel);

#endif
