/* Something to draw. Its owner keeps the struct, at a fixed address, and fills the first part. */
#ifndef BRZ_STAGE_VISUAL_H
#define BRZ_STAGE_VISUAL_H

#include "stage/stage.h"

struct Visual {
    uint64_t id;
    Mesh *mesh; /* the owner holds the reference */
    Body *body; /* or null; the owner clears it before the body goes */
    Pose pose;  /* in the body's frame, or else in the world */
    brz_vec3 scale;
    uint32_t lod_count;
    Mesh *const *lods;
    void *user_data;
    brz_rigid rigid;

    uint64_t handle; /* 0 while hidden */
    uint32_t slot;
    uint32_t version, first_changed, changed_count;
};

extern const HandleKind brz_visual_kind;

/* Each sends its event, and does nothing if the visual is that way already. */
brz_status brz_show_visual(Stage *stage, Visual *visual);
void brz_hide_visual(Stage *stage, Visual *visual);

void brz_announce_visual(Stage *stage, const Visual *visual, brz_event_kind kind);
/* Gives null if none that is shown has this id, and fails only for want of memory. */
brz_status brz_find_visual(Stage *stage, uint64_t id, Visual **visual);

/* After the owner changed these vertices, or put in another mesh (then: all of them). */
void brz_mark_visual_changed(Stage *stage, Visual *visual, uint32_t first, uint32_t count);

/* When the owner changes its body, pose or scale, or moves a body of its that is static. */
void brz_touch_visual(Stage *stage, Visual *visual);

Pose brz_pose_of_visual(const Stage *stage, const Visual *visual);
Pose brz_smooth_pose_of_visual(const Stage *stage, const Visual *visual);
/* Moves it to another body, or to none, leaving it where it is in the world. */
void brz_attach_visual(Stage *stage, Visual *visual, Body *body);

#endif
