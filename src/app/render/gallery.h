/* Takes frames of a subject. Frames share the copies of meshes and looks that it keeps. */
#ifndef BRZ_APP_RENDER_GALLERY_H
#define BRZ_APP_RENDER_GALLERY_H

#include "app/render/frame.h"
#include "app/render/table.h"

#include <brisance/visual.h>

typedef struct Gallery {
    Context *context;
    Subject subject;
    Quat upright; /* turns the subject's up to +Y */
    Palette palette;
    Table paints;                /* from material to index in the palette */
    Table figures, last_figures; /* from mesh and version: in this frame, and in the one before */
    uint64_t figures_made;
    /* For one that takes every frame of its world: it keeps the visuals, by their slots, and asks
     * only for what has changed. `what` is 0 where there is none. */
    bool follows_changes;
    ARRAY(brz_visual_change) followed;
} Gallery;

/* A viewpoint in the options replaces the subject's. */
Gallery brz_open_gallery(Context *context, const Subject *subject, const PictureOptions *options);
/* Safe on a zeroed gallery. */
void brz_close_gallery(Gallery *gallery);

/* Replaces what is in `frame` by the visuals as they are now. */
brz_status brz_take_frame(Gallery *gallery, Frame *frame);

/* Passes on the failure of a call on the subject's world, with its message. */
static inline brz_status relay_status(Context *context, const brz_world *world, brz_status status) {
    return status == BRZ_OK ? BRZ_OK : FAIL(context, status, "%s", brz_world_error(world));
}

#endif
