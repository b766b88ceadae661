/* The list of visuals that the host is given: each that is shown, unless a batch draws it, and the
 * batches. It follows from the stage's own list, so neither snapshots nor packets know of it, and
 * until batches or changes are asked for it is that list. */
#ifndef BRZ_STAGE_DRAWING_H
#define BRZ_STAGE_DRAWING_H

#include "geometry/draft.h"
#include "stage/visual.h"

#include <brisance/visual.h>

typedef struct VisualBatch VisualBatch;
typedef struct Changes Changes;

typedef struct Listing {
    VisualBatch *batch; /* that draws it, or null */
    uint32_t place; /* among that batch's members, or else in `drawn`; NO_INDEX if it is withheld */
    uint32_t track; /* in the changes, plus 1; or 0 */
} Listing;

struct Drawing {
    ARRAY(Listing) listings; /* one for each of the stage's visuals */
    ARRAY(Visual *) drawn;   /* has room for all of those, and the batches */
    Changes *changes;        /* null until the host asks */
    uint32_t batch_count;
    bool withholds; /* new visuals are not drawn yet, since a batch is about to take them */
};

typedef struct BatchMember {
    Visual *visual;
    uint32_t tag; /* the owner's */
} BatchMember;

typedef struct BatchKind {
    /* Adds what can be seen of a member, in the batch's frame. */
    void (*add_member)(Draft *draft, const VisualBatch *batch, BatchMember member);
    /* Optional: a member has left, other than for another batch. */
    void (*left)(VisualBatch *batch, uint32_t tag);
    bool needs_stillness; /* a member leaves when it is touched */
} BatchKind;

/* One mesh in the place of its members'. It is made when the host asks for it, so it costs once a
 * frame however many hits there were, and nothing on a server. A batch ends with its last member.
 */
struct VisualBatch {
    Visual visual; /* first, and with the slot NO_INDEX */
    Listing listing;
    const BatchKind *kind;
    void *owner;
    ARRAY(BatchMember) members;
    bool is_stale; /* its mesh is out of date, or null */
};

static inline Listing *listing_of(const Stage *stage, const Visual *visual) {
    return visual->slot == NO_INDEX ? &((VisualBatch *)visual)->listing
                                    : &stage->drawing->listings.items[visual->slot];
}

/* The batch that draws it, or null. */
static inline VisualBatch *batch_of(const Stage *stage, const Visual *visual) {
    return stage->drawing && visual->handle != 0 ? listing_of(stage, visual)->batch : NULL;
}

static inline bool is_at_rest(const Body *body) {
    return body->rest.is_frozen;
}

/* drawing.c */

/* Makes stage->drawing if there is none. */
brz_status brz_start_drawing(Stage *stage);
/* When no visual is left. */
void brz_free_drawing(Stage *stage);
/* Makes room for so many more visuals or batches. */
brz_status brz_reserve_drawing(Stage *stage, uint32_t count);
/* For the last of the stage's visuals, and for one that is about to leave that list. */
void brz_list_visual(Stage *stage, Visual *visual);
void brz_unlist_visual(Stage *stage, Visual *visual);
/* After a snapshot has replaced the stage's visuals. Sends no events. */
void brz_relist_visuals(Stage *stage);
/* Each sends its event. They do nothing unless it is withheld, or drawn by itself. */
void brz_draw_visual(Stage *stage, Visual *visual);
void brz_withhold_visual(Stage *stage, Visual *visual);

uint32_t brz_count_drawn(const Stage *stage);
Visual *brz_drawn_at(const Stage *stage, uint32_t index);
/* As the host reads it. */
brz_status brz_describe_visual(Stage *stage, Visual *visual, brz_visual_state *state);

/* batch.c */

/* Takes the visual's id, body, pose and user data, the kind and the owner from `model`. It has room
 * for `room` members: give it one at once. */
brz_status brz_create_batch(Stage *stage, const VisualBatch *model, uint32_t room,
                            VisualBatch **batch);
/* Null if the batch with that handle has ended. */
VisualBatch *brz_find_batch(const Stage *stage, uint64_t handle);
/* Into room that was reserved. The visual is shown, and may be in another batch. */
void brz_join_batch(Stage *stage, VisualBatch *batch, BatchMember member);
/* It is withheld afterwards. Does nothing if it is in no batch. */
void brz_leave_batch(Stage *stage, Visual *visual);
void brz_mark_batch_stale(Stage *stage, VisualBatch *batch);
brz_status brz_refresh_batch(Stage *stage, VisualBatch *batch);

/* changes.c */

/* As the public calls. */
brz_status brz_list_changes(Stage *stage, char *changes, size_t size, uint32_t capacity,
                            uint32_t *count);
void brz_forget_changes(Stage *stage);
/* A visual has begun or ceased to be drawn by itself, or may have changed. */
void brz_track_visual(Stage *stage, Visual *visual);
void brz_untrack_visual(Stage *stage, Visual *visual);
void brz_requeue_visual(Stage *stage, const Visual *visual);
/* A body that was static or at rest may move, or is going. */
void brz_requeue_visuals_on(Stage *stage, const Body *body);
/* Does that for each body of ours that moves. Once a substep. */
void brz_requeue_moving_visuals(Stage *stage);

#endif
