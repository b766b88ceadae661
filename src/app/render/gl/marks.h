/* What is drawn over the meshes: dust, and the lines of the overlays. */
#ifndef BRZ_APP_RENDER_GL_MARKS_H
#define BRZ_APP_RENDER_GL_MARKS_H

#include "app/render/frame.h"
#include "app/render/gl/programs.h"

/* Each draws with its program, which is in use, and expects blending to be on. */
brz_status brz_draw_dust(Context *context, const Frame *frame, Vec3 eye);
brz_status brz_draw_lines(Context *context, GLuint program, const Frame *frame, Vec3 eye,
                          double focus);

#endif
