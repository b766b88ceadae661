#include "app/render/gl/controls.h"

#include "app/render/overlays.h"

#include <GLFW/glfw3.h>

#define TURN_A_PIXEL 0.006 /* radians */
#define ZOOM_A_NOTCH 0.88
#define CLICK_SLACK 4.0 /* pixels that a click may move */

const char *const brz_controls_help[] = {
    "click: shoot   drag: orbit   right drag: pan   wheel: zoom",
    "P: pause   period: step   comma: slower   Tab: full speed   R: reset",
    "1 colliders   2 contacts   3 bonds   4 anchors   5 load   H: help   Esc: quit", NULL};

static bool is_windows_own(int key) {
    return key == GLFW_KEY_P || key == GLFW_KEY_R || key == GLFW_KEY_H ||
           (key >= GLFW_KEY_1 && key < GLFW_KEY_1 + OVERLAY_COUNT);
}

/* Null for a key that scenes do not get. */
static const char *name_key(int key, char letter[2]) {
    static const struct {
        int key;
        const char *name;
    } names[] = {{GLFW_KEY_UP, "up"},
                 {GLFW_KEY_DOWN, "down"},
                 {GLFW_KEY_LEFT, "left"},
                 {GLFW_KEY_RIGHT, "right"},
                 {GLFW_KEY_SPACE, "space"},
                 {GLFW_KEY_ENTER, "enter"},
                 {GLFW_KEY_LEFT_SHIFT, "shift"},
                 {GLFW_KEY_RIGHT_SHIFT, "shift"}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (names[i].key == key) {
            return names[i].name;
        }
    }
    bool is_letter = key >= GLFW_KEY_A && key <= GLFW_KEY_Z;
    bool is_digit = key >= GLFW_KEY_0 && key <= GLFW_KEY_9;
    letter[0] = (char)(is_letter ? key - GLFW_KEY_A + 'a' : key);
    letter[1] = 0;
    return (is_letter || is_digit) && !is_windows_own(key) ? letter : NULL;
}

static void press_key(GLFWwindow *window, Controls *controls, int key) {
    switch (key) {
    case GLFW_KEY_ESCAPE:
        glfwSetWindowShouldClose(window, true);
        break;
    case GLFW_KEY_P:
        controls->is_paused = !controls->is_paused;
        break;
    case GLFW_KEY_PERIOD:
        controls->is_paused = true;
        controls->steps++;
        break;
    case GLFW_KEY_COMMA:
        controls->slowing = controls->slowing < SLOWEST ? 4 * controls->slowing : 1;
        break;
    case GLFW_KEY_TAB:
        controls->slowing = 1;
        break;
    case GLFW_KEY_R:
        controls->wants_reset = true;
        break;
    case GLFW_KEY_H:
        controls->hides_help = !controls->hides_help;
        break;
    default:
        controls->options.overlays ^= is_windows_own(key) ? 1U << (key - GLFW_KEY_1) : 0;
    }
    controls->wants_redraw = true;
}

static void on_key(GLFWwindow *window, int key, int scancode, int action, int modifiers) {
    (void)scancode;
    (void)modifiers;
    Controls *controls = glfwGetWindowUserPointer(window);
    char letter[2];
    const char *name = name_key(key, letter);
    if (name && action != GLFW_REPEAT && controls->player->key) {
        controls->player->key(controls->player->user, name, action == GLFW_PRESS);
    }
    if (!name && (action == GLFW_PRESS || (action == GLFW_REPEAT && key == GLFW_KEY_PERIOD))) {
        press_key(window, controls, key);
    }
}

static void on_button(GLFWwindow *window, int button, int action, int modifiers) {
    (void)modifiers;
    Controls *controls = glfwGetWindowUserPointer(window);
    int width = 0;
    int height = 0;
    glfwGetWindowSize(window, &width, &height);
    if (action == GLFW_PRESS) {
        controls->dragged = 0;
    } else if (button == GLFW_MOUSE_BUTTON_LEFT && controls->dragged <= CLICK_SLACK && height > 0) {
        controls->wants_shot = true;
        controls->shot_direction = brz_camera_ray(&controls->camera, (double)width / height,
                                                  2 * controls->cursor[0] / width - 1,
                                                  1 - 2 * controls->cursor[1] / height);
    }
}

static void pan(Camera *camera, double right, double up) {
    CameraAxes axes = brz_camera_axes(camera);
    double span = 2 * camera->distance * tan(camera->field_of_view / 2);
    camera->target = v3_add_scaled(camera->target, axes.right, right * span);
    camera->target = v3_add_scaled(camera->target, axes.up, up * span);
}

static void on_cursor(GLFWwindow *window, double x, double y) {
    Controls *controls = glfwGetWindowUserPointer(window);
    Camera *camera = &controls->camera;
    double right = x - controls->cursor[0];
    double down = y - controls->cursor[1];
    controls->cursor[0] = x;
    controls->cursor[1] = y;
    controls->dragged += hypot(right, down);
    if (controls->dragged <= CLICK_SLACK) {
        return;
    }
    if (glfwGetMouseButton(window, GLFW_MOUSE_BUTTON_LEFT)) {
        camera->azimuth -= TURN_A_PIXEL * right;
        camera->elevation = clamp(camera->elevation + TURN_A_PIXEL * down, 0, PI / 2);
        controls->wants_redraw = true;
    } else if (glfwGetMouseButton(window, GLFW_MOUSE_BUTTON_RIGHT) ||
               glfwGetMouseButton(window, GLFW_MOUSE_BUTTON_MIDDLE)) {
        int height = 1;
        glfwGetWindowSize(window, NULL, &height);
        pan(camera, -right / height, down / height);
        controls->wants_redraw = true;
    }
}

static void on_scroll(GLFWwindow *window, double sideways, double notches) {
    (void)sideways;
    Controls *controls = glfwGetWindowUserPointer(window);
    Camera *camera = &controls->camera;
    camera->distance = clamp(camera->distance * pow(ZOOM_A_NOTCH, notches), 1e-3, 1e5);
    controls->wants_redraw = true;
}

static void on_damage(GLFWwindow *window) {
    Controls *controls = glfwGetWindowUserPointer(window);
    controls->wants_redraw = true;
}

void brz_connect_controls(Controls *controls, GLFWwindow *window) {
    glfwSetWindowUserPointer(window, controls);
    glfwGetCursorPos(window, &controls->cursor[0], &controls->cursor[1]);
    glfwSetKeyCallback(window, on_key);
    glfwSetMouseButtonCallback(window, on_button);
    glfwSetCursorPosCallback(window, on_cursor);
    glfwSetScrollCallback(window, on_scroll);
    glfwSetWindowRefreshCallback(window, on_damage);
}
