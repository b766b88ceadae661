/* What has become of the visuals since the host last asked.
 *
 * Each drawn visual has a track, which holds what the host was last told. Only the tracks in the
 * queue are compared. One leaves the queue when nothing but a call of ours can move its visual: it
 * has no body, or one that is static or at rest, and on whose list it then waits. */
#include "stage/drawing.h"

#include "physics/physics.h"

/* A host can move a static body, or make it dynamic, without a word to us. So each call looks at
 * this many tracks, in turn. */
enum { AUDITED_TRACKS = 256 };

/* The rest are for bodies, by the slots of their handles. */
enum { NO_RING, QUEUE, UNUSED, FIRST_BODY_RING };

/* Tracks are named by their index plus 1, so that 0 is none. */
typedef struct Track {
    Visual *visual; /* null once it is not drawn */
    uint32_t ring, next, previous;
    bool is_new, is_on_static_body;
    brz_visual handle;
    brz_rigid rigid;
    uint64_t id;
    void *user_data;
    brz_pose pose, smooth_pose;
    brz_vec3 scale;
    uint32_t version;
} Track;

struct Changes {
    ARRAY(Track) tracks;
    IndexArray heads; /* the first track of each ring */
    uint32_t audited;
    bool is_incomplete; /* some drawn visual has no track */
};

static Changes *changes_of(const Stage *stage) {
    return stage->drawing ? stage->drawing->changes : NULL;
}

static Track *track_at(const Changes *changes, uint32_t name) {
    return &changes->tracks.items[name - 1];
}

static uint32_t head_of(const Changes *changes, uint32_t ring) {
    return ring < changes->heads.count ? changes->heads.items[ring] : 0;
}

static uint32_t ring_of_body(const Body *body) {
    return FIRST_BODY_RING + brz_slot_of_handle(body->handle);
}

static bool reserve_ring(Context *context, Changes *changes, uint32_t ring) {
    while (changes->heads.count <= ring && ARRAY_PUSH(context, &changes->heads, 0)) {
    }
    return changes->heads.count > ring;
}

/* To the end of a ring that has been reserved. */
static void move_track(Changes *changes, uint32_t name, uint32_t ring) {
    Track *track = track_at(changes, name);
    uint32_t *heads = changes->heads.items;
    if (track->ring != NO_RING) {
        track_at(changes, track->previous)->next = track->next;
        track_at(changes, track->next)->previous = track->previous;
        if (heads[track->ring] == name) {
            heads[track->ring] = track->next == name ? 0 : track->next;
        }
    }
    track->ring = ring;
    track->is_on_static_body = false;
    if (ring != NO_RING && heads[ring] == 0) {
        heads[ring] = track->next = track->previous = name;
    } else if (ring != NO_RING) {
        track->next = heads[ring];
        track->previous = track_at(changes, heads[ring])->previous;
        track_at(changes, track->previous)->next = name;
        track_at(changes, track->next)->previous = name;
    }
}

static bool add_track(Stage *stage, Changes *changes, Visual *visual) {
    if (head_of(changes, UNUSED) == 0 &&
        !ARRAY_PUSH(stage->context, &changes->tracks, (Track){0})) {
        return false;
    }
    uint32_t name =
        head_of(changes, UNUSED) != 0 ? head_of(changes, UNUSED) : changes->tracks.count;
    move_track(changes, name, QUEUE);
    track_at(changes, name)->visual = visual;
    track_at(changes, name)->is_new = true;
    listing_of(stage, visual)->track = name;
    return true;
}

void brz_track_visual(Stage *stage, Visual *visual) {
    Changes *changes = changes_of(stage);
    if (changes && !changes->is_incomplete) {
        changes->is_incomplete = !add_track(stage, changes, visual);
    }
}

void brz_untrack_visual(Stage *stage, Visual *visual) {
    Changes *changes = changes_of(stage);
    uint32_t *name = &listing_of(stage, visual)->track;
    if (*name != 0) {
        Track *track = track_at(changes, *name);
        track->visual = NULL;
        move_track(changes, *name, track->is_new ? UNUSED : QUEUE);
        *name = 0;
    }
}

void brz_requeue_visual(Stage *stage, const Visual *visual) {
    Changes *changes = changes_of(stage);
    uint32_t name = listing_of(stage, visual)->track;
    if (name != 0 && track_at(changes, name)->ring != QUEUE) {
        move_track(changes, name, QUEUE);
    }
}

void brz_requeue_visuals_on(Stage *stage, const Body *body) {
    Changes *changes = changes_of(stage);
    for (uint32_t name; changes && (name = head_of(changes, ring_of_body(body))) != 0;) {
        move_track(changes, name, QUEUE);
    }
}

void brz_requeue_moving_visuals(Stage *stage) {
    if (!stage->physics || !changes_of(stage)) {
        return;
    }
    const BodyList *lists[] = {&stage->physics->debris.awake, &stage->physics->movers};
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        for (uint32_t i = 0; i < lists[list]->count; i++) {
            brz_requeue_visuals_on(stage, lists[list]->items[i]);
        }
    }
}

void brz_forget_changes(Stage *stage) {
    Changes *changes = changes_of(stage);
    if (!changes) {
        return;
    }
    for (uint32_t name = 1; name <= changes->tracks.count; name++) {
        if (track_at(changes, name)->visual) {
            listing_of(stage, track_at(changes, name)->visual)->track = 0;
        }
    }
    ARRAY_FREE(stage->context, &changes->tracks);
    ARRAY_FREE(stage->context, &changes->heads);
    brz_free(stage->context, changes);
    stage->drawing->changes = NULL;
}

static brz_status complete_tracks(Stage *stage) {
    TRY(brz_start_drawing(stage));
    Drawing *drawing = stage->drawing;
    if (!drawing->changes) {
        drawing->changes = NEW(stage->context, Changes);
        if (!drawing->changes) {
            return BRZ_ERROR_MEMORY;
        }
        drawing->changes->is_incomplete = true;
    }
    if (!reserve_ring(stage->context, drawing->changes, UNUSED)) {
        return BRZ_ERROR_MEMORY;
    }
    for (uint32_t i = 0; drawing->changes->is_incomplete && i < drawing->drawn.count; i++) {
        Visual *visual = drawing->drawn.items[i];
        if (listing_of(stage, visual)->track == 0 && !add_track(stage, drawing->changes, visual)) {
            return BRZ_ERROR_MEMORY;
        }
    }
    drawing->changes->is_incomplete = false;
    return BRZ_OK;
}

static void audit(Changes *changes) {
    for (uint32_t i = 0; i < AUDITED_TRACKS && i < changes->tracks.count; i++) {
        changes->audited = changes->audited % changes->tracks.count + 1;
        if (track_at(changes, changes->audited)->is_on_static_body) {
            move_track(changes, changes->audited, QUEUE);
        }
    }
}

static bool is_same_vector(brz_vec3 a, brz_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool is_same_pose(brz_pose a, brz_pose b) {
    return a.position.x == b.position.x && a.position.y == b.position.y &&
           a.position.z == b.position.z && a.rotation.x == b.rotation.x &&
           a.rotation.y == b.rotation.y && a.rotation.z == b.rotation.z &&
           a.rotation.w == b.rotation.w;
}

/* Brings the track up to date, and says what that took. */
static uint32_t catch_up(Track *track, const brz_visual_state *state) {
    bool has_moved = !is_same_pose(track->pose, state->pose) ||
                     !is_same_pose(track->smooth_pose, state->smooth_pose) ||
                     !is_same_vector(track->scale, state->scale);
    uint32_t what = (has_moved ? BRZ_VISUAL_MOVED : 0) |
                    (track->version != state->version ? BRZ_VISUAL_RESHAPED : 0);
    what = track->is_new ? BRZ_VISUAL_APPEARED : what;
    track->is_new = false;
    track->handle.bits = track->visual->handle;
    track->rigid = state->rigid;
    track->id = state->id;
    track->user_data = state->user_data;
    track->pose = state->pose;
    track->smooth_pose = state->smooth_pose;
    track->scale = state->scale;
    track->version = state->version;
    return what;
}

/* Takes it from the front of the queue: to the back, unless its visual will lie still. */
static void put_away(Stage *stage, Changes *changes, uint32_t name) {
    Body *body = track_at(changes, name)->visual->body;
    if (!body) {
        move_track(changes, name, NO_RING);
        return;
    }
    bool is_static =
        !body->rest.is_listed && brz_read_body(stage->physics, body).motion == MOTION_STATIC;
    bool is_still = (is_static || is_at_rest(body)) &&
                    reserve_ring(stage->context, changes, ring_of_body(body));
    move_track(changes, name, is_still ? ring_of_body(body) : QUEUE);
    track_at(changes, name)->is_on_static_body = is_still && is_static;
}

static brz_status take_change(Stage *stage, Changes *changes, brz_visual_change *change) {
    uint32_t name = head_of(changes, QUEUE);
    Track *track = track_at(changes, name);
    change->slot = name - 1;
    if (track->visual) {
        TRY(brz_describe_visual(stage, track->visual, &change->state));
        change->what = catch_up(track, &change->state);
        put_away(stage, changes, name);
    } else {
        change->what = BRZ_VISUAL_VANISHED;
        change->state = (brz_visual_state){
            .id = track->id, .rigid = track->rigid, .user_data = track->user_data};
        move_track(changes, name, UNUSED);
    }
    change->visual = track->handle;
    return BRZ_OK;
}

brz_status brz_list_changes(Stage *stage, char *changes, size_t size, uint32_t capacity,
                            uint32_t *count) {
    *count = 0;
    TRY(complete_tracks(stage));
    Changes *all = changes_of(stage);
    brz_requeue_moving_visuals(stage);
    audit(all);
    uint32_t last = head_of(all, QUEUE) != 0 ? track_at(all, head_of(all, QUEUE))->previous : 0;
    for (uint32_t name = 0; name != last && *count < capacity;) {
        name = head_of(all, QUEUE);
        brz_visual_change change;
        TRY(take_change(stage, all, &change));
        if (change.what != 0) {
            brz_copy_result(changes + size * (*count)++, size, &change, sizeof change);
        }
    }
    return BRZ_OK;
}
