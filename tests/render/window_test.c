/* Runs the window in a child process on an X server of its own, works it with xdotool, and looks
 * at the server's screen. Nothing here depends on how fast the child is. */
#include "render/studio.h"

#include "io/file.h"

#include <brisance/bullet.h>

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define PIXELS (160 * 120)
#define PATIENCE 3000 /* tries, 20 ms apart */

/* What the child's scene has been told. */
typedef struct Record {
    atomic_int restarts, steps, marks, throttle, strange_keys, shots, demolitions;
    Vec3 hit; /* by the last shot */
} Record;

static Record *record;
static int server, child;

#define wait_until(condition)                                                                      \
    for (int tries = 0; !(condition); tries++) {                                                   \
        if (tries == PATIENCE) {                                                                   \
            fail_msg("gave up waiting until %s", #condition);                                      \
        }                                                                                          \
        usleep(20000);                                                                             \
    }

#define xdotool(...)                                                                               \
    assert_int_equal(                                                                              \
        finish_program(start_program((const char *[]){"xdotool", __VA_ARGS__, NULL})), 0)

static brz_status restart(void *user, Subject *subject, brz_error *error) {
    (void)error;
    *subject = ((Studio *)user)->subject;
    record->steps = 0;
    record->restarts++;
    return BRZ_OK;
}

static brz_status step(void *user, EventSink *sink, void *sink_data, brz_error *error) {
    (void)error;
    brz_world *world = ((Studio *)user)->world;
    TRY(brz_bullet_step(world, STEP_TIME));
    for (const brz_event *event; (event = brz_world_poll_event(world));) {
        sink(sink_data, event);
        record->demolitions += event->kind == BRZ_EVENT_DEMOLITION;
        if (event->kind == BRZ_EVENT_SHOT) {
            record->hit = event->point;
            record->shots++;
        }
    }
    record->steps++;
    return BRZ_OK;
}

static void key(void *user, const char *name, bool is_down) {
    (void)user;
    if (strcmp(name, "m") == 0) {
        record->marks += !is_down;
    } else if (strcmp(name, "up") == 0) {
        record->throttle = is_down;
    } else {
        record->strange_keys++;
    }
}

/* Returns once the window has acted on all earlier input: it reads input and acts by turns. */
static void settle(void) {
    for (int turn = 0; turn < 2; turn++) {
        int marks = record->marks;
        xdotool("key", "m");
        wait_until(record->marks > marks);
    }
}

/* The server keeps its screen in a file, which ends with the pixels: blue, green, red and a pad. */
static int count_on_screen(Studio *studio, int hue) {
    char *bytes = NULL;
    size_t size = 0;
    assert_ok(studio->world, brz_read_file(context_of(studio->world), studio->path, &bytes, &size));
    const uint8_t *pixel = (const uint8_t *)bytes + size - 4 * (size_t)PIXELS;
    int count = 0;
    for (int i = 0; i < PIXELS; i++, pixel += 4) {
        count += pixel[BLUE - hue] > 2 * (pixel[0] + pixel[1] + pixel[2] - pixel[BLUE - hue]);
    }
    brz_free(context_of(studio->world), bytes);
    return count;
}

static bool title_has(const char *words) {
    char command[96];
    snprintf(command, sizeof command, "xdotool search --name '%s' >/dev/null 2>&1", words);
    return finish_program(start_program((const char *[]){"sh", "-c", command, NULL})) == 0;
}

static void start_server(Studio *studio) {
    const char *probe[] = {"sh", "-c", "(command -v Xvfb && command -v xdotool) >/dev/null", NULL};
    if (finish_program(start_program(probe)) != 0) {
        skip();
    }
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    char number[16];
    snprintf(number, sizeof number, "%d", ends[1]);
    server = start_program((const char *[]){"Xvfb", "-displayfd", number, "-nolisten", "tcp",
                                            "-noreset", "-screen", "0", "160x120x24", "-fbdir",
                                            studio->folder, NULL});
    close(ends[1]);
    char display[16] = ":";
    for (size_t i = 1; i < sizeof display - 1 && read(ends[0], &display[i], 1) == 1; i++) {
        if (display[i] == '\n') {
            display[i] = 0;
            break;
        }
    }
    close(ends[0]);
    assert_true(display[1] != 0);
    setenv("DISPLAY", display, true);
    snprintf(studio->path, sizeof studio->path, "%s/Xvfb_screen0", studio->folder);
}

static void open_view(Studio *studio, const Player *player) {
    start_server(studio);
    set_flag(studio, "--size", "160x120");
    set_flag(studio, "--labels", "off");
    set_flag(studio, "--camera", "0,1,4,0,1,0");
    memset(record, 0, sizeof *record);
    child = fork();
    if (child == 0) {
        brz_status status = brz_view(player, &studio->plan.options, &studio->error);
        (void)fputs(studio->error.message, stderr);
        _exit((int)status);
    }
    wait_until(record->steps > 0);
    xdotool("mousemove", "80", "60");
}

static void close_view(void) {
    xdotool("key", "Escape");
    int process = child;
    child = 0;
    assert_int_equal(finish_program(process), 0);
}

static int end_processes(void **state) {
    int processes[] = {child, server};
    for (size_t i = 0; i < COUNT_OF(processes); i++) {
        if (processes[i] > 0) {
            kill(processes[i], SIGTERM);
            finish_program(processes[i]);
        }
    }
    child = server = 0;
    return close_studio(state);
}

static void keys_pause_step_slow_reset_and_reach_the_scene(void **state) {
    Studio *studio = *state;
    give_physics(studio);
    open_view(studio, &(Player){studio, STEP_TIME, restart, step, key});
    xdotool("key", "p");
    settle();
    int steps = record->steps;
    assert_true(title_has("^studio .* paused$"));
    xdotool("key", "period", "period", "period");
    settle();
    assert_int_equal(record->steps, steps + 3);

    xdotool("key", "r");
    settle();
    assert_int_equal(record->restarts, 2);
    assert_int_equal(record->steps, 0);

    xdotool("keydown", "Up");
    wait_until(record->throttle);
    xdotool("keyup", "Up");
    wait_until(!record->throttle);

    /* However slow the machine, the scene must not get ahead of a sixteenth of the clock. */
    struct timespec start;
    struct timespec end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    xdotool("key", "comma", "comma", "p");
    wait_until(record->steps >= 2);
    steps = record->steps;
    clock_gettime(CLOCK_MONOTONIC, &end);
    double seconds =
        (double)(end.tv_sec - start.tv_sec) + 1e-9 * (double)(end.tv_nsec - start.tv_nsec);
    assert_true(steps * STEP_TIME <= (seconds + 0.1) / 16);
    assert_true(title_has("1/16 speed$"));
    xdotool("key", "Tab");
    wait_until(title_has("visuals$"));
    assert_int_equal(record->strange_keys, 0);
    close_view();
}

static void the_mouse_orbits_zooms_and_pans(void **state) {
    Studio *studio = *state;
    give_physics(studio);
    add_box(studio, v3(0, 1, 0.05), v3(1, 1, 0.1), RED);
    add_box(studio, v3(0, 1, -0.05), v3(1, 1, 0.1), BLUE);
    open_view(studio, &(Player){studio, STEP_TIME, restart, step, key});
    xdotool("key", "p");
    double side = 60 / (3.9 * tan(0.31));
    wait_until(fabs(count_on_screen(studio, RED) - side * side) < 4 * side);
    assert_int_equal(count_on_screen(studio, BLUE), 0);
    xdotool("click", "--repeat", "6", "--delay", "1", "5");
    wait_until(count_on_screen(studio, RED) < side * side / 3);
    for (int i = 0; i < 4; i++) { /* an eighth of a turn each */
        xdotool("mousemove", "10", "60", "mousedown", "1", "mousemove", "141", "60", "mouseup",
                "1");
    }
    wait_until(count_on_screen(studio, RED) == 0 && count_on_screen(studio, BLUE) > 200);
    xdotool("mousemove", "10", "60", "mousedown", "3", "mousemove", "150", "60", "mouseup", "3");
    wait_until(count_on_screen(studio, BLUE) == 0);
    xdotool("key", "period");
    settle();
    assert_int_equal(record->shots, 0); /* a drag is no click */
    close_view();
}

static void a_click_shoots_what_is_under_the_pointer_and_breaks_it_if_it_can(void **state) {
    Studio *studio = *state;
    give_physics(studio);
    brz_rigid_def def = rigid_box(studio, v3(0, 1, -0.5), v3(2, 2, 1), RED);
    def.simulation = BRZ_SIMULATION_STATIC;
    assert_ok(studio->world, brz_rigid_create(studio->world, &def, &(brz_rigid){0}));
    def = rigid_box(studio, v3(-1.6, 1, 0), v3(0.5, 0.5, 0.5), BLUE);
    def.simulation = BRZ_SIMULATION_STATIC;
    def.demolition = BRZ_DEMOLITION_RUNTIME;
    assert_ok(studio->world, brz_rigid_create(studio->world, &def, &(brz_rigid){0}));
    open_view(studio, &(Player){studio, STEP_TIME, restart, step, key});
    xdotool("mousemove", "110", "45", "click", "1");
    wait_until(record->shots == 1);
    double pixel = 4 * tan(0.31) / 60;
    assert_near_vector(record->hit, v3(30 * pixel, 1 + 15 * pixel, 0), pixel);
    settle();
    assert_int_equal(record->demolitions, 0);
    xdotool("mousemove", "5", "60", "click", "1");
    wait_until(record->demolitions == 1);
    close_view();
}

static void without_a_display_it_says_so(void **state) {
    Studio *studio = *state;
    unsetenv("DISPLAY");
    unsetenv("WAYLAND_DISPLAY");
    Player player = {studio, STEP_TIME, restart, step, key};
    assert_int_equal(brz_view(&player, &studio->plan.options, &studio->error),
                     BRZ_ERROR_UNSUPPORTED);
    assert_non_null(strstr(studio->error.message, "needs a display"));
}

#define window_test(name) cmocka_unit_test_setup_teardown(name, open_studio, end_processes)

int main(void) {
    record = mmap(NULL, sizeof *record, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    const struct CMUnitTest tests[] = {
        window_test(keys_pause_step_slow_reset_and_reach_the_scene),
        window_test(the_mouse_orbits_zooms_and_pans),
        window_test(a_click_shoots_what_is_under_the_pointer_and_breaks_it_if_it_can),
        window_test(without_a_display_it_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
