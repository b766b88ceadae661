/* The clock and the visuals in snapshots. */
#ifndef BRZ_STAGE_SAVE_H
#define BRZ_STAGE_SAVE_H

#include "physics/save.h"
#include "stage/visual.h"

/* s. Far beyond any game, and still exact to a fraction of a substep. */
#define LATEST_TIME 1e12

typedef struct StagePlan {
    Stage *stage;
    Stage saved;     /* the clock, the ids, the visuals and the Rigids that a load brings */
    Visual **twins;  /* for each of those visuals, the one with its id that it replaces, or null */
    bool *is_steady; /* for each of the stage's visuals: it is replaced by one with its mesh */
    uint32_t shown_count;
    EventQueue events; /* set aside while the old objects go */
} StagePlan;

void brz_archive_stage(Archive *archive);
/* All but the mesh, the body and the user data, which are its owner's to restore. A load gets the
 * visual that this one replaces, or null. */
const Visual *brz_archive_visual(Archive *archive, Visual *visual);
/* Once every owner has been archived. */
void brz_check_archived_visuals(Archive *archive);
/* These two stand on either side of the end of a load. Events tell only of the visuals that it
 * adds, takes away or gives another mesh. */
void brz_clear_stage(StagePlan *plan);
void brz_restore_stage(StagePlan *plan);

static inline bool is_a_scale(brz_vec3 scale) {
    return scale.x != 0 && scale.y != 0 && scale.z != 0;
}

#define ARCHIVE_SCALE(archive, field)                                                              \
    (ARCHIVE_VECTOR(archive, field),                                                               \
     ARCHIVE_CHECK(archive, (field).x != 0 && (field).y != 0 && (field).z != 0, "a scale is 0"))
#define ARCHIVE_PAST_TIME(archive, field)                                                          \
    ARCHIVE_REAL(archive, field, 0, (archive)->stage->saved.time)
#define ARCHIVE_TIME(archive, field) ARCHIVE_REAL(archive, field, 0, 2 * LATEST_TIME)
/* Later versions may add causes. */
#define ARCHIVE_CAUSE(archive, field) ARCHIVE_UINT(archive, field, BRZ_CAUSE_BOUNDS)

#endif
