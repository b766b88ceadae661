/* What brisance fracture does to a model, between reading it and writing its pieces. */
#ifndef BRZ_APP_COMMAND_FRACTURE_PLAN_H
#define BRZ_APP_COMMAND_FRACTURE_PLAN_H

#include <brisance/fracture.h>
#include <brisance/model.h>

#include <stdbool.h>

typedef struct FracturePlan {
    brz_fracture_def def;
    brz_repair_def repair;
    double hollow; /* the thickness of walls, or 0 */
    bool per_node;
    uint32_t depth;
} FracturePlan;

/* Of each piece in the generation after one of `amount`. */
static inline uint32_t next_amount(uint32_t amount) {
    return amount < 4 ? 2 : amount / 2;
}

/* `report` tells of the repair of the whole model. */
brz_status brz_break_model(brz_world *world, brz_model model, const FracturePlan *plan,
                           brz_pieces *pieces, brz_mesh_report *report);

#endif
