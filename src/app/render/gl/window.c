/* `brisance view`: steps a scene in real time, and draws it in a window. */
#include "app/render/gl/controls.h"
#include "app/render/gl/renderer.h"
#include "app/render/moments.h"

#include <brisance/gun.h>
#include <brisance/rigid.h>

#include <GLFW/glfw3.h>

#include <stdio.h>

#define DEFAULT_WIDTH 1280
#define DEFAULT_HEIGHT 720
#define LONGEST_CATCH_UP 0.1 /* s; a scene that is slower than real time runs slowly */
#define LINE_HEIGHT 22
#define SHOT_RADIUS 0.03  /* of the distance to the target */
#define SHOT_THROW 5.0    /* m/s^2: enough speed to fly half that distance */
#define SHOT_DENSITY 1e4F /* kg over the radius cubed: a ball of stone */

typedef struct Viewer {
    Context *context;
    GLFWwindow *window;
    Renderer *renderer;
    Controls controls;
    Gallery gallery;
    Frame frame;
    Dust dust;
    uint8_t *font;
    double owed; /* simulated seconds by which the scene is behind */
    double lowest;
    bool has_camera;
} Viewer;

static brz_status open_window(Viewer *viewer) {
    const PictureOptions *options = &viewer->controls.options;
    const char *cause = NULL;
    if (glfwInit()) {
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
        glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
        glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, true);
        viewer->window = glfwCreateWindow(options->width ? (int)options->width : DEFAULT_WIDTH,
                                          options->height ? (int)options->height : DEFAULT_HEIGHT,
                                          "brisance", NULL, NULL);
    }
    if (!viewer->window) {
        glfwGetError(&cause);
        return FAIL(viewer->context, BRZ_ERROR_UNSUPPORTED,
                    "view needs a display with OpenGL 3.3 (%s); `brisance run --png` needs none",
                    cause ? cause : "no cause given");
    }
    glfwMakeContextCurrent(viewer->window);
    glfwSwapInterval(1);
    brz_connect_controls(&viewer->controls, viewer->window);
    viewer->font = brz_load_font(viewer->context);
    return brz_create_renderer(viewer->context, &viewer->renderer);
}

static void note_impact(brz_world *world, const brz_event *event, void *user) {
    (void)world;
    Viewer *viewer = user;
    brz_raise_dust(&viewer->dust, &viewer->gallery, event);
}

/* As a game would. None of it changes the run. */
static brz_status join_world(Viewer *viewer, brz_world *world) {
    viewer->gallery.follows_changes = true;
    brz_subscription_def def = brz_subscription_def_default();
    def.kind = BRZ_EVENT_IMPACT;
    def.callback = note_impact;
    def.user = viewer;
    TRY(relay_status(viewer->context, world, brz_world_forget_changes(world)));
    TRY(relay_status(viewer->context, world, brz_world_batch_heaps(world, true)));
    return relay_status(viewer->context, world, brz_subscription_create(world, &def, NULL));
}

static brz_status restart(Viewer *viewer) {
    const Player *player = viewer->controls.player;
    brz_clear_frame(viewer->context, &viewer->frame);
    brz_close_gallery(&viewer->gallery);
    Subject subject = {0};
    TRY(player->restart(player->user, &subject, &viewer->context->error));
    viewer->gallery = brz_open_gallery(viewer->context, &subject, &viewer->controls.options);
    viewer->dust.raised = 0;
    viewer->owed = 0;
    viewer->lowest = INFINITY;
    viewer->controls.wants_redraw = true;
    return join_world(viewer, subject.world);
}

static void note_event(void *data, const brz_event *event) {
    Viewer *viewer = data;
    brz_raise_dust(&viewer->dust, &viewer->gallery, event);
}

static brz_status advance(Viewer *viewer, double elapsed) {
    Controls *controls = &viewer->controls;
    const Player *player = controls->player;
    if (!controls->is_paused) {
        viewer->owed += smaller(elapsed, LONGEST_CATCH_UP) / controls->slowing;
    }
    double deadline = glfwGetTime() + LONGEST_CATCH_UP;
    while (controls->steps > 0 || viewer->owed >= player->step_time) {
        TRY(player->step(player->user, note_event, viewer, &viewer->context->error));
        controls->steps -= controls->steps > 0;
        viewer->owed = glfwGetTime() < deadline ? larger(viewer->owed - player->step_time, 0) : 0;
        controls->wants_redraw = true;
    }
    controls->wants_redraw |= !controls->is_paused;
    brz_world *world = viewer->gallery.subject.world;
    double share = controls->is_paused ? 1 : viewer->owed / player->step_time;
    return relay_status(viewer->context, world, brz_world_interpolate(world, share));
}

static uint64_t count_demolitions(brz_world *world) {
    brz_counters counters = {0};
    (void)brz_world_get_counters(world, &counters);
    return counters.demolitions;
}

/* Most Rigids do not use damage, and a gun alone would never break them. */
static bool break_if_unharmed(brz_world *world, const brz_shot *shot, uint64_t demolitions) {
    brz_rigid_state state;
    return shot->rigid.bits && count_demolitions(world) == demolitions &&
           brz_rigid_get_state(world, shot->rigid, &state) == BRZ_OK &&
           state.phase == BRZ_RIGID_WHOLE && state.damage == 0 &&
           state.body.bits == shot->body.bits &&
           brz_rigid_demolish(world, shot->rigid, &shot->point) == BRZ_OK;
}

/* Each click has a gun of its own, whose reach and push suit the scale of the view. */
static brz_status shoot(Viewer *viewer) {
    const Camera *camera = &viewer->controls.camera;
    brz_world *world = viewer->gallery.subject.world;
    Quat upright = viewer->gallery.upright;
    brz_gun_def def = brz_gun_def_default();
    def.range = (float)(100 * camera->distance);
    def.radius = (float)(SHOT_RADIUS * camera->distance);
    def.max_speed = (float)sqrt(SHOT_THROW * camera->distance);
    def.impulse = SHOT_DENSITY * def.radius * def.radius * def.radius * def.max_speed;
    brz_gun gun;
    TRY(relay_status(viewer->context, world, brz_gun_create(world, &def, &gun)));
    Vec3 eye = quat_unrotate(upright, brz_camera_axes(camera).eye);
    Vec3 direction = quat_unrotate(upright, viewer->controls.shot_direction);
    brz_shot shot;
    uint64_t demolitions = count_demolitions(world);
    brz_status status = brz_gun_fire(world, gun, eye, direction, &shot);
    if (status == BRZ_OK && break_if_unharmed(world, &shot, demolitions)) {
        status = brz_gun_fire(world, gun, eye, direction, NULL); /* to push the pieces */
    }
    viewer->controls.wants_redraw = true;
    TRY(relay_status(viewer->context, world, status));
    return relay_status(viewer->context, world, brz_gun_destroy(world, gun));
}

/* The status goes in the title too. */
static brz_status draw_caption(Viewer *viewer, int width) {
    const Controls *controls = &viewer->controls;
    const char *name = viewer->gallery.subject.name;
    char speed[24] = "";
    if (controls->slowing > 1) {
        snprintf(speed, sizeof speed, "   1/%d speed", controls->slowing);
    }
    char status[160];
    snprintf(status, sizeof status, "%.60s   %.3f s   %u visuals%s%s", name ? name : "brisance",
             viewer->frame.time, viewer->frame.items.count, speed,
             controls->is_paused ? "   paused" : "");
    glfwSetWindowTitle(viewer->window, status);
    Image caption;
    TRY(brz_create_image(viewer->context, width, 5 * LINE_HEIGHT, &caption));
    if (!controls->options.hides_labels) {
        brz_draw_label(&caption, viewer->font, 8, 8, LINE_HEIGHT, status);
        for (int i = 0; !controls->hides_help && brz_controls_help[i]; i++) {
            brz_draw_label(&caption, viewer->font, 8, 12 + (i + 1) * LINE_HEIGHT, LINE_HEIGHT,
                           brz_controls_help[i]);
        }
    }
    brz_show_picture(viewer->renderer, &caption);
    brz_free(viewer->context, caption.pixels);
    return BRZ_OK;
}

static brz_status redraw(Viewer *viewer) {
    Controls *controls = &viewer->controls;
    Frame *frame = &viewer->frame;
    int width = 0;
    int height = 0;
    glfwGetFramebufferSize(viewer->window, &width, &height);
    if (width == 0 || height == 0) {
        return BRZ_OK;
    }
    TRY(brz_take_picture_frame(&viewer->gallery, &viewer->dust, &controls->options, frame));
    if (!frame->has_ground) {
        frame->ground = viewer->lowest = smaller(viewer->lowest, frame->ground);
        brz_level_ground(frame, 1);
    }
    if (!viewer->has_camera) {
        TRY(brz_place_camera(&viewer->gallery, frame, 1, (double)width / height,
                             &controls->camera));
        viewer->has_camera = true;
    }
    TRY(brz_draw_frame(viewer->renderer, frame, &viewer->gallery.palette, &controls->camera, width,
                       height));
    TRY(draw_caption(viewer, width));
    glfwSwapBuffers(viewer->window);
    return BRZ_OK;
}

static brz_status play(Viewer *viewer) {
    Controls *controls = &viewer->controls;
    if (controls->options.moment_count > 0) {
        return FAIL(viewer->context, BRZ_ERROR_ARGUMENT,
                    "--moments and --at are for the sheet of `brisance run --png`, not for view");
    }
    TRY(restart(viewer));
    TRY(open_window(viewer));
    TRY(redraw(viewer));
    double clock = glfwGetTime();
    while (!glfwWindowShouldClose(viewer->window)) {
        if (controls->wants_reset) {
            controls->wants_reset = false;
            brz_forget_gallery(viewer->renderer);
            TRY(restart(viewer));
            clock = glfwGetTime();
        }
        if (controls->wants_shot) {
            controls->wants_shot = false;
            TRY(shoot(viewer));
        }
        double now = glfwGetTime();
        TRY(advance(viewer, now - clock));
        clock = now;
        if (controls->wants_redraw) {
            controls->wants_redraw = false;
            TRY(redraw(viewer));
            glfwPollEvents();
        } else {
            glfwWaitEventsTimeout(controls->is_paused ? LONGEST_CATCH_UP : 0.004);
        }
    }
    return BRZ_OK;
}

brz_status brz_view(const Player *player, const PictureOptions *options, brz_error *error) {
    brz_world *own_world = NULL;
    TRY(brz_world_create(NULL, &own_world, error));
    Context *context = context_of(own_world);
    Viewer viewer = {.context = context,
                     .controls = {.player = player, .options = *options, .slowing = 1}};
    brz_status status = play(&viewer);
    if (status != BRZ_OK) {
        *error = context->error;
    }
    brz_destroy_renderer(viewer.renderer);
    glfwTerminate();
    brz_free_frame(context, &viewer.frame);
    brz_close_gallery(&viewer.gallery);
    brz_free(context, viewer.font);
    brz_world_destroy(own_world);
    return status;
}
