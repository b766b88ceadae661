/* A steel ball goes through a concrete wall, which breaks finest where it is hit. */
#include "common/rubble.h"

#define SECONDS 4.0
#define HIT_TIME 0.2
#define BREAK_SPEED 7.0 /* concrete's, m/s */

static const brz_vec3 wall_size = {6, 3.2F, 0.3F};
static const double ball_radius = 0.38;

typedef struct Wall {
    double speed, pieces;
    brz_rigid wall, ball;
} Wall;

static void set_up(brz_scene *scene, void *user) {
    Wall *run = user;
    brz_scene_add_floor(scene);

    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.seed = brz_scene_seed(scene);
    fracture.amount = (uint32_t)run->pieces;
    fracture.contact_bias = 0.8F;
    fracture.inner_material = BRZ_LOOK_BRICK;
    brz_rigid_def def = brz_rigid_def_default();
    def.simulation = BRZ_SIMULATION_STATIC;
    def.demolition = BRZ_DEMOLITION_RUNTIME;
    def.fracture = &fracture;
    run->wall = brz_scene_add_box(scene, (brz_dvec3){0, wall_size.y / 2, 0}, wall_size,
                                  BRZ_LOOK_PLASTER, &def);

    /* Lobbed from behind the wall, so that it is level when it gets there. */
    double x = brz_scene_random(scene, -0.3, 0.3);
    double y = brz_scene_random(scene, 1.5, 1.8);
    double gap = run->speed * HIT_TIME + 0.01;
    brz_dvec3 start = {x, y - GRAVITY * HIT_TIME * HIT_TIME / 2,
                       -(wall_size.z / 2 + ball_radius + gap)};
    brz_dvec3 velocity = {0, GRAVITY * HIT_TIME, run->speed};
    run->ball = brz_scene_add_ball(scene, start, ball_radius, velocity);
}

static void watch_ball(brz_scene *scene, void *user) {
    const Wall *run = user;
    brz_scene_metric(scene, "ball_speed", length_of(state_of(scene, run->ball).velocity),
                     0.15 * run->speed);
}

static void check_impact(brz_scene *scene, void *user) {
    const Wall *run = user;
    uint64_t demolitions = brz_scene_event_count(scene, BRZ_EVENT_DEMOLITION);
    double forward_speed = state_of(scene, run->ball).velocity.z;
    if (run->speed > BREAK_SPEED + 0.5) {
        BRZ_EXPECT(scene, demolitions, ==, 1);
        BRZ_EXPECT(scene, forward_speed, >, 0.2 * run->speed);
        BRZ_EXPECT(scene, forward_speed, <, run->speed);
    } else if (run->speed < BREAK_SPEED - 0.5) {
        BRZ_EXPECT(scene, demolitions, ==, 0);
        BRZ_EXPECT(scene, forward_speed, <=, 0.1);
    }
}

static void check_rubble(brz_scene *scene, void *user) {
    const Wall *run = user;
    if (state_of(scene, run->wall).phase == BRZ_RIGID_BROKEN) {
        double concrete_mass = 2400.0 * wall_size.x * wall_size.y * wall_size.z;
        Rubble rubble = expect_sound_rubble(scene, run->wall, concrete_mass);
        BRZ_EXPECT_NEAR(scene, rubble.pieces, run->pieces, 0.05 * run->pieces);
        BRZ_EXPECT(scene, rubble.centre.z, >, 0);
        brz_scene_metric(scene, "rubble_mass", rubble.mass, 0.001 * concrete_mass);
    }
}

BRZ_SCENE(scene) {
    Wall *run = brz_scene_allocate(scene, sizeof *run);
    brz_scene_describe(scene, "A steel ball goes through a concrete wall", SECONDS);
    run->speed = brz_scene_number(scene, "speed", 20, 0, 300, "of the ball, m/s");
    run->pieces =
        floor(brz_scene_number(scene, "pieces", 200, 20, 5000, "that the wall breaks into"));
    brz_scene_set_camera(scene, (brz_dvec3){6.8, 2.4, 7.0}, (brz_dvec3){0.2, 1.2, 0.9}, 0);
    brz_scene_on_start(scene, set_up, run);
    brz_scene_after_step(scene, watch_ball, run);
    brz_scene_check(scene, "a fast ball goes through, a slow one does not", 0, HIT_TIME + 0.15,
                    check_impact, run);
    brz_scene_check(scene, "the whole wall is there in pieces", SECONDS, SECONDS, check_rubble,
                    run);
}
