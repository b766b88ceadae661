/* The stages that make a cut rough. They leave it as it is, for the colliders, and give it a rough
 * twin with other points, patches and fragments, for the meshes. */
#ifndef BRZ_FRACTURE_CUT_ROUGH_H
#define BRZ_FRACTURE_CUT_ROUGH_H

#include "fracture/cut/items.h"
#include "fracture/rough/relief.h"

struct Roughening {
    Relief relief;      /* its first points are the cut's */
    double reach;       /* of the solid from its middle */
    double *spacings;   /* for each piece */
    IndexList *guards;  /* for each component, the solid's triangles that face its centre */
    ReliefFace *faces;  /* one for each patch, then one for each fragment; empty if not needed */
    IndexArray divided; /* the faces that get new triangles */
    Cut twin;
};

static inline bool wants_rough_faces(const brz_fracture_def *def) {
    return def->roughness > 0 || def->rough_depth > 0;
}

/* Each returns or takes items as the stages in cut.h do. */
uint32_t brz_start_roughening(Cut *cut);
void brz_survey_piece(Cut *cut, Worker *worker, uint32_t piece);
uint32_t brz_plan_rough_faces(Cut *cut);
void brz_divide_rough_face(Cut *cut, Worker *worker, uint32_t index);
void brz_make_rough_twin(Cut *cut);

#endif
