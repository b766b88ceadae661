/* Turning a solid into walls round a sealed cavity. */
#ifndef BRZ_GEOMETRY_HOLLOW_H
#define BRZ_GEOMETRY_HOLLOW_H

#include "geometry/mesh.h"

/* The mesh's solid, with a cavity in each part that has room for one. `thickness` is more than 0,
 * and `inner_material` may be BRZ_MATERIAL_KEEP. */
brz_status brz_hollow_mesh(Context *context, Mesh *mesh, double thickness, uint32_t inner_material,
                           Mesh **hollow);

#endif
