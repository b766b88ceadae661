/* What to draw. Each visible thing is a visual: follow BRZ_EVENT_APPEAR and BRZ_EVENT_VANISH, or
 * walk the list each frame. */
#ifndef BRISANCE_VISUAL_H
#define BRISANCE_VISUAL_H

#include <brisance/base.h>

/* A vertex v is drawn at pose applied to (scale * v). */
typedef struct brz_visual_state {
    uint64_t id;      /* the same in every run */
    brz_mesh mesh;    /* lent: do not destroy it. Visuals that share a mesh have equal handles. */
    brz_pose pose;    /* in the world, after the last substep */
    brz_pose offset;  /* in the body's frame, for hosts that interpolate their bodies */
    brz_body body;    /* that carries it, or null */
    brz_rigid rigid;  /* that it shows, or null */
    void *user_data;  /* of the thing it shows */
    brz_vec3 scale;   /* negative mirrors */
    uint32_t version; /* grows by one when the mesh or its vertices change */
    uint32_t first_changed; /* the vertices that differ from the version before; */
    uint32_t changed_count; /* if a version was missed, upload them all */
    uint32_t lod_count;     /* coarser meshes */
    uint32_t reserved;
    /* `pose` interpolated, exactly as Bullet does for motion states: draw it there. */
    brz_pose smooth_pose;
    brz_visual batch;      /* that draws it for now, so that it is not in the list; or null */
    uint32_t member_count; /* if it is a batch, the visuals that it draws; its mesh may be empty */
    uint32_t also_reserved;
} brz_visual_state;

BRZ_API uint32_t brz_world_visual_count(const brz_world *world);
/* Null past the end. The order changes when a visual vanishes, the same way in every run. */
BRZ_API brz_visual brz_world_visual_at(const brz_world *world, uint32_t index);

BRZ_API brz_status brz_visual_get_state_sized(brz_world *world, brz_visual visual,
                                              brz_visual_state *state, size_t size);
static inline brz_status brz_visual_get_state(brz_world *world, brz_visual visual,
                                              brz_visual_state *state) {
    return brz_visual_get_state_sized(world, visual, state, sizeof *state);
}

/* What has become of a visual. MOVED and RESHAPED may come together. */
#define BRZ_VISUAL_APPEARED 1U
#define BRZ_VISUAL_MOVED 2U    /* either pose, or the scale */
#define BRZ_VISUAL_RESHAPED 4U /* its version */
#define BRZ_VISUAL_VANISHED 8U /* of its state only `id`, `rigid` and `user_data` are set */

typedef struct brz_visual_change {
    brz_visual visual;
    uint32_t what;
    uint32_t slot; /* a small number for your arrays: its own from APPEARED to VANISHED */
    brz_visual_state state;
} brz_visual_change;

/* Lists what has changed since the last call, each visual once; at the first, all have appeared.
 * If `count` comes to `capacity`, call it again. Even on failure, `count` changes are given. */
BRZ_API brz_status brz_world_get_changes_sized(brz_world *world, brz_visual_change *changes,
                                               uint32_t capacity, uint32_t *count, size_t size);
static inline brz_status brz_world_get_changes(brz_world *world, brz_visual_change *changes,
                                               uint32_t capacity, uint32_t *count) {
    return brz_world_get_changes_sized(world, changes, capacity, count, sizeof *changes);
}
/* Makes the next call a first one, as for a renderer that starts anew. */
BRZ_API brz_status brz_world_forget_changes(brz_world *world);

/* For a host that takes fixed steps by itself, and so leaves Bullet nothing to interpolate by.
 * Until the next substep, smooth poses are `share` of the way through the last one, 0 to 1. */
BRZ_API brz_status brz_world_interpolate(brz_world *world, double share);

/* While on, pieces that lie at rest are drawn in batches, and leave them when they wake [off]. */
BRZ_API brz_status brz_world_batch_heaps(brz_world *world, brz_bool is_on);

/* Index 0 is the first mesh coarser than the visual's own. */
BRZ_API brz_status brz_visual_get_lod(brz_world *world, brz_visual visual, uint32_t index,
                                      brz_mesh *mesh);

/* One mesh, yours to destroy, of the meshes of `count` Rigids, such as an event's pieces: for a
 * renderer that poses them all in one draw. Vertex v is that of rigids[view.piece_indices[v]], as
 * its visual has it, unscaled. A Rigid that is gone by now, or has no mesh, adds nothing. */
BRZ_API brz_status brz_rigid_pack_meshes(brz_world *world, const brz_rigid *rigids, uint32_t count,
                                         brz_mesh *packed);

/* Rigids, vehicles and props bring their own visuals. This puts anything else on the same list. */
typedef struct brz_visual_def {
    brz_stamp stamp;
    brz_mesh mesh;   /* required */
    brz_body body;   /* it follows this body, and vanishes with it [none] */
    brz_pose pose;   /* in the body's frame, or else in the world [identity] */
    void *user_data; /* [null] */
    uint64_t key;    /* names it in snapshots [0: its place in the order of creation] */
    brz_vec3 scale;  /* [1, 1, 1] */
    uint32_t reserved;
} brz_visual_def;

BRZ_API void brz_visual_def_init(brz_visual_def *def, size_t size);
static inline brz_visual_def brz_visual_def_default(void) {
    brz_visual_def def;
    brz_visual_def_init(&def, sizeof def);
    return def;
}

BRZ_API brz_status brz_visual_create(brz_world *world, const brz_visual_def *def,
                                     brz_visual *visual);
/* Both only for a visual made by brz_visual_create(). */
BRZ_API brz_status brz_visual_set_pose(brz_world *world, brz_visual visual, brz_pose pose);
BRZ_API brz_status brz_visual_destroy(brz_world *world, brz_visual visual);

#endif
