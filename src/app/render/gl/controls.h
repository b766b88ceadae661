/* What the keys and the mouse do in the window. */
#ifndef BRZ_APP_RENDER_GL_CONTROLS_H
#define BRZ_APP_RENDER_GL_CONTROLS_H

#include "app/render/camera.h"

typedef struct GLFWwindow GLFWwindow;

#define SLOWEST 64 /* times slower than real time */

typedef struct Controls {
    const Player *player;
    PictureOptions options;
    Camera camera;
    bool is_paused, hides_help;
    int slowing; /* 1 for real time */

    /* Requests, which the window clears as it meets them. */
    int steps;
    bool wants_reset, wants_shot, wants_redraw;
    Vec3 shot_direction;

    double cursor[2];
    double dragged; /* pixels since a button went down */
} Controls;

/* Lines for the screen, ending with a null. */
extern const char *const brz_controls_help[];

void brz_connect_controls(Controls *controls, GLFWwindow *window);

#endif
