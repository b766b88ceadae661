/* The history of every visual, for an animation.
 *
 * A track shows one figure for one span of time. A visual that is dented, or that vanishes and
 * comes back, goes on in a new track. */
#ifndef BRZ_APP_RENDER_TRACKS_H
#define BRZ_APP_RENDER_TRACKS_H

#include "app/render/gallery.h"
#include "base/floats.h"

/* Times count from the start of the recording, and positions from its origin. */
typedef struct PoseKey {
    float time;
    vec3s position;
    versors rotation;
} PoseKey;

/* Holds until the next. A scale of zero hides the figure. */
typedef struct ScaleKey {
    float time;
    vec3s scale;
} ScaleKey;

typedef struct Track {
    uint64_t id;
    Figure *figure;
    ARRAY(PoseKey) poses;
    ARRAY(ScaleKey) scales;
    PoseKey latest; /* where it was last seen, which need not be a key yet */
    float birth;
    uint32_t predecessors; /* the visual's tracks before this one, since it appeared */
} Track;

typedef struct Tracks {
    ARRAY(Track) tracks;
    ARRAY(uint32_t) open; /* indices of those that are shown now */
    Table by_id;          /* the index of each visual's last track */
    Frame ends[2];        /* the first frame and the latest */
    Vec3 origin;          /* near the action, so that floats keep their precision */
    float time;
    bool has_begun;
} Tracks;

/* Notes how things stand now. `is_last` also notes the changes that were being held back. */
brz_status brz_record_tracks(Tracks *tracks, Gallery *gallery, bool is_last);
void brz_free_tracks(Context *context, Tracks *tracks);

#endif
