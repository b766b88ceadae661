/* Draws frames with OpenGL 3.3, in whichever context is current. */
#ifndef BRZ_APP_RENDER_GL_RENDERER_H
#define BRZ_APP_RENDER_GL_RENDERER_H

#include "app/render/camera.h"
#include "app/render/gl/image.h"

typedef struct Renderer Renderer;

brz_status brz_create_renderer(Context *context, Renderer **renderer);
/* Safe on null. */
void brz_destroy_renderer(Renderer *renderer);

/* A renderer keeps meshes and textures. Call this before it is given another gallery's frames. */
void brz_forget_gallery(Renderer *renderer);

brz_status brz_draw_frame(Renderer *renderer, const Frame *frame, const Palette *palette,
                          const Camera *camera, int width, int height);

/* Copies what was last drawn into an image, with its top left corner at x, y. It must fit. */
void brz_read_picture(Renderer *renderer, Image *image, int x, int y);
/* Copies it to the window, with `caption` over its top left corner. */
void brz_show_picture(Renderer *renderer, const Image *caption);

#endif
