/* What the passes draw into. */
#ifndef BRZ_APP_RENDER_GL_TARGETS_H
#define BRZ_APP_RENDER_GL_TARGETS_H

#include "app/render/gl/programs.h"

typedef enum Target {
    TARGET_SURFACES,
    TARGET_RAW_LIGHT,
    TARGET_LIGHT,
    TARGET_PICTURE, /* with the samples resolved */
    TARGET_SAMPLES,
    TARGET_NEAR_SHADOWS,
    TARGET_FAR_SHADOWS,
    TARGET_COUNT
} Target;

typedef struct Targets {
    int width, height, shadow_size;
    GLuint framebuffers[TARGET_COUNT];
    GLuint textures[TARGET_COUNT]; /* both shadow maps are layers of the near one's */
    GLuint renderbuffers[3];
} Targets;

/* Does nothing if they have that size. */
brz_status brz_resize_targets(Context *context, Targets *targets, int width, int height);
void brz_free_targets(Targets *targets);

void brz_use_target(const Targets *targets, Target target);

#endif
