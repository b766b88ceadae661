/* What the entry points for vehicles, parts and cars share. */
#ifndef BRZ_WORLD_VEHICLE_API_H
#define BRZ_WORLD_VEHICLE_API_H

#include "vehicle/vehicle.h"
#include "world/world.h"

/* Checks the world and resolves the handle. */
brz_status brz_open_vehicle(brz_world *world, brz_vehicle handle, Vehicle **vehicle);
/* BRZ_ERROR_STATE unless the chassis is in the world. */
brz_status brz_require_chassis(Vehicle *vehicle);
/* From the fields that defs have in common. `argument` names the mesh in messages. */
brz_status brz_read_fitting(Context *context, const char *name, brz_mesh mesh, const char *argument,
                            bool is_required, brz_pose pose, brz_vec3 scale, Fitting *fitting);

#endif
