/* Paints, as the mesh shader takes them. */
#ifndef BRZ_APP_RENDER_GL_FINISHES_H
#define BRZ_APP_RENDER_GL_FINISHES_H

#include "app/render/frame.h"
#include "app/render/gl/programs.h"

typedef struct Texture {
    GLuint name;      /* 0 if the paint has no image, or one that cannot be decoded */
    float average[3]; /* sRGB */
} Texture;

/* One for each paint. */
typedef ARRAY(Texture) Textures;

/* Adds those of the paints that are new. */
brz_status brz_update_textures(Context *context, Textures *textures, const Palette *palette);
void brz_free_textures(Context *context, Textures *textures);

/* Sets the uniforms and the texture of the mesh program, which is in use. */
void brz_apply_finish(GLuint program, const Paint *paint, const Texture *texture, bool is_cut);

#endif
