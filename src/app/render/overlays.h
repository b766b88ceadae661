/* Lines that show what the simulation holds: colliders, contacts, and how structures stand. */
#ifndef BRZ_APP_RENDER_OVERLAYS_H
#define BRZ_APP_RENDER_OVERLAYS_H

#include "app/render/gallery.h"

#define OVERLAY_COUNT 5

/* That of the Overlay 1 << index. */
extern const char *const brz_overlay_names[OVERLAY_COUNT];

/* Adds to a frame that has just been taken. */
brz_status brz_add_overlays(const Gallery *gallery, uint32_t overlays, Frame *frame);

#endif
