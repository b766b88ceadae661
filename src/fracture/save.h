/* Fracture in snapshots. Pieces are stored as geometry and not as a seed, so that a later release
 * may cut differently and still show the same ruin. */
#ifndef BRZ_FRACTURE_SAVE_H
#define BRZ_FRACTURE_SAVE_H

#include "fracture/fracture.h"
#include "geometry/save.h"

/* In a load `def` becomes a copy that its owner frees. */
void brz_archive_fracture_def(Archive *archive, brz_fracture_def *def);
/* For a field that holds a reference, or null. */
void brz_archive_piece_set(Archive *archive, PieceSet **pieces);
/* A job on `mesh`, or null. A load starts it again. */
void brz_archive_fracture_job(Archive *archive, FractureJob **job, Mesh *mesh,
                              const brz_fracture_def *lists, Substances substances);
void brz_archive_planes(Archive *archive, brz_plane *planes, uint32_t count);

#endif
