/* The matrices of the camera and of the sun. Everything is measured from the eye, so that floats
 * serve however far from the origin a scene is. */
#ifndef BRZ_APP_RENDER_GL_VIEW_H
#define BRZ_APP_RENDER_GL_VIEW_H

#include "app/render/camera.h"
#include "base/floats.h"

/* Laid out as the block of the same name in common.glsl, and followed by what is not in it. */
typedef struct View {
    mat4 shadow_maps[2];
    vec4 right, up, forward, sun;
    vec2 shadow_texels, resolution, grid_origin;
    float grid_size, ground, focus;
    mat4 projection;
} View;

/* `casters` bounds the items, from the eye. */
void brz_compute_view(const Camera *camera, double ground, Box casters, int width, int height,
                      int shadow_size, View *view);

#endif
