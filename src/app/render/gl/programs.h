/* The shaders, compiled, and what they expect to be bound. */
#ifndef BRZ_APP_RENDER_GL_PROGRAMS_H
#define BRZ_APP_RENDER_GL_PROGRAMS_H

#include "geometry/model/look.h"

#include <epoxy/gl.h>

typedef enum Program {
    /* Each that draws meshes is followed by its form for looks with maps. */
    PROGRAM_SHADOW,
    PROGRAM_MAPPED_SHADOW,
    PROGRAM_SURFACE,
    PROGRAM_MAPPED_SURFACE,
    PROGRAM_MESH,
    PROGRAM_MAPPED_MESH,
    PROGRAM_LIGHT,
    PROGRAM_BLUR,
    PROGRAM_BACKDROP,
    PROGRAM_DUST,
    PROGRAM_LINE,
    PROGRAM_CAPTION,
    PROGRAM_COUNT
} Program;

/* The texture unit of each sampler. Textures are made and filled on the spare one. */
typedef enum Unit {
    UNIT_POSES,
    UNIT_SHADOWS,
    UNIT_SURFACES,
    UNIT_LIGHT,
    UNIT_IMAGE,
    UNIT_COLOR_MAP, /* and one for each other brz_map_kind */
    UNIT_SPARE = UNIT_COLOR_MAP + MAP_KINDS
} Unit;

brz_status brz_compile_programs(Context *context, GLuint programs[PROGRAM_COUNT]);

static inline void bind_texture(Unit unit, GLenum target, GLuint texture) {
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    glBindTexture(target, texture);
}

/* OpenGL takes offsets into its buffers as pointers. */
static inline const void *buffer_offset(size_t bytes) {
    return (const void *)bytes; /* NOLINT(performance-no-int-to-ptr) */
}

#endif
