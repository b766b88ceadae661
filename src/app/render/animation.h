/* Writes tracks as an animated glTF file. */
#ifndef BRZ_APP_RENDER_ANIMATION_H
#define BRZ_APP_RENDER_ANIMATION_H

#include "app/render/tracks.h"

brz_status brz_write_animation(const Gallery *gallery, Tracks *tracks, const char *path);

#endif
