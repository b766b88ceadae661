/* Local damage: holes where a Rigid is hit, in any mesh, with nothing made beforehand.
 *
 * Set brz_rigid_def.demolition to BRZ_DEMOLITION_LOCAL; nothing here is needed besides. Each call
 * fails for a Rigid that has another demolition, and on a root reaches each child that it can. */
#ifndef BRISANCE_LOCAL_H
#define BRISANCE_LOCAL_H

#include <brisance/structure.h>

/* Breaks out what is within `radius` (m, more than 0) of a point in the world. */
BRZ_API brz_status brz_rigid_demolish_region(brz_world *world, brz_rigid rigid, brz_dvec3 point,
                                             float radius);

/* Does now the work that its first hit would, which for a large mesh is too much for a frame. All
 * Rigids with the same mesh and scale share the result. */
BRZ_API brz_status brz_rigid_prepare(brz_world *world, brz_rigid rigid);

/* For a static Rigid. With `unyielding` it is held wherever it is in the zone. Without, nothing
 * that it touches there holds it. Later zones win, and `activatable` must be off. */
BRZ_API brz_status brz_rigid_add_zone(brz_world *world, brz_rigid rigid, const brz_zone_def *def);

#endif
