/* The stage, visuals and Rigids in snapshots. */
#ifndef BRZ_RIGID_SAVE_H
#define BRZ_RIGID_SAVE_H

#include "physics/save.h"
#include "rigid/rigids.h"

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

/* save_stage.c */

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
/* Between them: destroys the stage's Rigids, and gives it those that the load has read. */
void brz_replace_rigids(Stage *stage, Rigids *loaded);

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
#define ARCHIVE_CAUSE(archive, field) ARCHIVE_UINT(archive, field, BRZ_CAUSE_LIMIT)

/* save_settings.c */

/* For a field that counts among the users, or is null. The settings get their user data from those
 * that the world has under the same `name`. */
void brz_archive_rigid_settings(Archive *archive, RigidSettings **settings, uint64_t name);

/* save_rigid.c */

void brz_archive_rigids(Archive *archive);
/* Null, or a Rigid that has a handle. */
Rigid *brz_archive_rigid_link(Archive *archive, Rigid *rigid);

/* The same for a Rigid's handle, which may be null or stale. Returns the Rigid. */
Rigid *brz_archive_rigid_handle(Archive *archive, uint64_t *handle);

/* save_extras.c */

/* All but the children and the spares. */
void brz_archive_rigid_extras(Archive *archive, Rigid *rigid);

#endif
