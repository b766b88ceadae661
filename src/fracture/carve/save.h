/* Carvings in snapshots. */
#ifndef BRZ_FRACTURE_CARVE_SAVE_H
#define BRZ_FRACTURE_CARVE_SAVE_H

#include "fracture/carve/carving.h"
#include "geometry/save.h"

/* Its batches have their meshes and colliders, as of the last refresh. */
void brz_archive_carving(Archive *archive, Carving *carving);

#endif
