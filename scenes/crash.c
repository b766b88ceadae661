/* A car hits a wall a little off square: a concrete barrier that stands, or with
 * `--set breakable=1` a brick wall that it goes through. */
#include "common/car.h"

#include <math.h>
#include <string.h>

#define SECONDS 2.5
#define RUN_UP 0.2    /* s to the wall */
#define MIN_SPEED 5.0 /* m/s under which a collision does no damage */

typedef struct Crash {
    double speed, angle;
    const char *model;
    brz_bool is_breakable;
    Car car;
    uint32_t broken_windows;
    double strength; /* of the hardest impact */
} Crash;

static void set_up(brz_scene *scene, void *user) {
    Crash *run = user;
    brz_scene_add_floor(scene);
    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.seed = brz_scene_seed(scene);
    fracture.amount = 120;
    fracture.contact_bias = 0.5F;
    brz_rigid_def wall = brz_rigid_def_default();
    wall.simulation = BRZ_SIMULATION_STATIC;
    wall.demolition = run->is_breakable ? BRZ_DEMOLITION_RUNTIME : BRZ_DEMOLITION_NONE;
    wall.fracture = &fracture;
    brz_vec3 size = run->is_breakable ? (brz_vec3){5, 2, 0.2F} : (brz_vec3){5, 1.15F, 1.2F};
    brz_scene_add_box(scene, (brz_dvec3){0, size.y / 2, size.z / 2}, size,
                      run->is_breakable ? BRZ_LOOK_BRICK : BRZ_LOOK_CONCRETE, &wall);

    CarSetup setup = car_setup(*run->model ? brz_scene_load_model(scene, run->model)
                                           : build_coupe(scene, 0xc8201c));
    setup.heading = run->angle * brz_scene_random(scene, 0.8, 1.2);
    setup.speed = run->speed;
    setup.pane_reach = 4; /* the whole cabin twists */
    setup.x = -sin(setup.heading) * run->speed * RUN_UP;
    setup.z = -cos(setup.heading) * run->speed * RUN_UP - fabs(sin(setup.heading)) - 0.01;
    run->car = add_car(scene, &setup);
}

/* The wreck rolls back from the wall, and stops. */
static void steer(brz_scene *scene, void *user) {
    const Crash *run = user;
    double time = brz_scene_time(scene);
    if (!drive_by_keys(scene, &run->car)) {
        drive(scene, &run->car, 0, 0, time > 0.8 && time < SECONDS);
    }
}

static void note_impact(brz_scene *scene, const brz_event *event, void *user) {
    Crash *run = user;
    run->strength = fmax(run->strength, event->strength);
    brz_scene_metric(scene, "strength", run->strength, 1.5);
}

static void note_glass(brz_scene *scene, const brz_event *event, void *user) {
    (void)scene;
    Crash *run = user;
    run->broken_windows += strcmp(event->name, "glass") == 0;
}

static void check_damage(brz_scene *scene, void *user) {
    const Crash *run = user;
    double depth = deepest_dent(scene, &run->car);
    double closing = run->speed * cos(1.2 * run->angle);
    brz_scene_metric(scene, "dent_depth", depth, 0.1);
    expect_sound_car(scene, &run->car);
    if (run->speed < MIN_SPEED) {
        BRZ_EXPECT(scene, brz_scene_event_count(scene, BRZ_EVENT_VEHICLE_IMPACT), ==, 0);
        BRZ_EXPECT(scene, depth, ==, 0);
    } else if (closing > 2 * MIN_SPEED - 1) {
        BRZ_EXPECT(scene, depth, >, 0.02);
        BRZ_EXPECT(scene, depth, <=, 0.701);
        BRZ_EXPECT(scene, brz_scene_event_count(scene, BRZ_EVENT_VEHICLE_IMPACT), >=, 1);
        if (run->is_breakable) {
            BRZ_EXPECT(scene, brz_scene_event_count(scene, BRZ_EVENT_DEMOLITION), >=, 1);
        } else {
            /* A dead stop gives half the speed; off square, the car keeps some as spin. */
            BRZ_EXPECT(scene, run->strength, >, 0.6 * fmin(closing / 2, 10));
        }
        if (!*run->model && run->strength > 9) {
            BRZ_EXPECT(scene, run->broken_windows, >=, 1);
        }
    }
}

BRZ_SCENE(scene) {
    Crash *run = brz_scene_allocate(scene, sizeof *run);
    brz_scene_describe(scene, "A car hits a wall; in view, the arrow keys drive it", SECONDS);
    run->speed = brz_scene_number(scene, "speed", 20, 0, 60, "of the car, m/s");
    run->angle = brz_scene_number(scene, "angle", 0.12, -0.5, 0.5, "off square, rad");
    run->is_breakable =
        brz_scene_number(scene, "breakable", 0, 0, 1, "1 for a wall that breaks") > 0;
    run->model = brz_scene_text(scene, "model", "", "a vehicle's file, with y up");
    if (run->is_breakable) {
        brz_scene_set_camera(scene, (brz_dvec3){9, 3, 8}, (brz_dvec3){0, 0.6, 2}, 0);
    } else if (*run->model) {
        brz_scene_set_camera(scene, (brz_dvec3){-7, 3.8, 0.8}, (brz_dvec3){0.6, 0.8, -2.2}, 0);
    } else {
        brz_scene_set_camera(scene, (brz_dvec3){5.2, 2.7, 0.6}, (brz_dvec3){0, 0.4, -2.3}, 0);
    }
    brz_scene_on_start(scene, set_up, run);
    brz_scene_each_step(scene, steer, run);
    brz_scene_on_event(scene, BRZ_EVENT_VEHICLE_IMPACT, note_impact, run);
    brz_scene_on_event(scene, BRZ_EVENT_DEMOLITION, note_glass, run);
    brz_scene_check(scene, "a fast car is dented, a slow one is not", 0, SECONDS, check_damage,
                    run);
}
