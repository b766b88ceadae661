/* An OpenGL context that needs neither a display nor a GPU. */
#ifndef BRZ_APP_RENDER_GL_HEADLESS_H
#define BRZ_APP_RENDER_GL_HEADLESS_H

#include "base/context.h"

typedef struct Headless {
    void *display, *context; /* EGL's */
} Headless;

/* Makes it current. */
brz_status brz_open_headless(Context *context, Headless *headless);
/* Safe on a zeroed one. */
void brz_close_headless(Headless *headless);

#endif
