/* A solid whose shells break apart from each other: each plank along its own grain, or each
 * material in its own way. A portion is the shells that one cut breaks. */
#ifndef BRZ_FRACTURE_PORTIONS_H
#define BRZ_FRACTURE_PORTIONS_H

#include "base/array.h"
#include "fracture/fracture.h"

typedef struct Portion {
    Mesh *mesh;
    brz_fracture_def def;
    uint32_t substance; /* as in Piece */
} Portion;

/* Zeroed, it is empty. */
typedef struct Portions {
    ARRAY(Portion) all;
    uint32_t next;       /* the one under way, or not yet begun */
    uint32_t cells_left; /* of all; a portion counts as its def's amount */
    uint32_t cells_done; /* of the next */
    FractureJob *job;
    ARRAY(Piece) pieces;
    ARRAY(PieceBond) bonds;
    double volume; /* of the solid, with space that shells share counted once */
} Portions;

/* portions_plan.c. Free the portions also after a failure. */
brz_status brz_plan_portions(Context *context, Mesh *mesh, const brz_fracture_def *def,
                             Substances substances, Portions *portions);
/* For one that has been added with the def of the whole: cuts its amount down to a share of that,
 * and gives it a seed of its own. */
void brz_give_portion_its_share(Portions *portions, uint32_t index, double share);
/* Sets *pieces once no cells are left. */
brz_status brz_advance_portions(Context *context, Portions *portions, uint32_t cells,
                                PieceSet **pieces);
void brz_free_portions(Context *context, Portions *portions);

#endif
