/* A look at a cut from inside, for tests and benchmarks. */
#ifndef BRZ_FRACTURE_JOB_H
#define BRZ_FRACTURE_JOB_H

#include "fracture/cut/cut.h"

typedef void CutVisitor(const Cut *cut, void *user);

/* Goes as far as the cells' points, faces and volumes, makes no meshes, and shows the result to
 * `visit`. `def` has been checked. */
brz_status brz_cut_into_cells(Context *context, Mesh *mesh, const brz_fracture_def *def,
                              CutVisitor *visit, void *user);

#endif
