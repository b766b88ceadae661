/* Looks, as the mesh shaders take them. */
#ifndef BRZ_APP_RENDER_GL_FINISHES_H
#define BRZ_APP_RENDER_GL_FINISHES_H

#include "app/render/frame.h"
#include "app/render/gl/programs.h"

typedef struct Texture {
    const LookImage *image; /* held by the palette */
    bool is_srgb;
    GLuint name; /* 0 if the image cannot be decoded */
} Texture;

typedef struct Textures {
    ARRAY(Texture) all;
    GLuint samplers[MAP_KINDS];
    uint32_t paint_count; /* whose images are among them */
} Textures;

/* Adds those of the paints that are new. */
brz_status brz_update_textures(Context *context, Textures *textures, const Palette *palette);
void brz_free_textures(Context *context, Textures *textures);

/* Whether it needs a program that reads maps. */
bool brz_has_maps(const ModelLook *look);
/* Whether some of it is drawn as solid, and whether some is drawn as glass. A blended texture is
 * both, so that leaves and decals hide what is behind them. */
bool brz_has_solid_parts(const ModelLook *look);
bool brz_has_clear_parts(const ModelLook *look);

/* Sets the uniforms and the textures of a program that draws meshes, and is in use. */
void brz_apply_finish(GLuint program, const Textures *textures, const Paint *paint, bool is_cut,
                      bool is_glass);

#endif
