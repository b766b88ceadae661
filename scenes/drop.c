/* A vase, or the user's model, tumbles to the floor and breaks there. */
#include "common/substance.h"

#define SIZE 1.2 /* m */

typedef struct Drop {
    const char *model;
    Substance substance;
    double height, pieces;
    brz_rigid thing;
    double mass, break_speed;
} Drop;

static void set_up(brz_scene *scene, void *user) {
    Drop *run = user;
    brz_world *world = brz_scene_world(scene);
    brz_scene_add_floor(scene);

    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.seed = brz_scene_seed(scene);
    fracture.amount = (uint32_t)run->pieces;
    fracture.contact_bias = 0.5F;
    brz_rigid_def def = brz_rigid_def_default();
    give_substance(scene, run->substance, run->model, SIZE, &def, &fracture);
    def.demolition = BRZ_DEMOLITION_RUNTIME;
    def.fracture = &fracture;
    /* However it is turned, no part of it is further than SIZE below its middle. */
    def.pose.position.y = run->height + SIZE;
    float lean = (float)brz_scene_random(scene, -1, 1);
    def.pose.rotation = turn_about((brz_vec3){lean, 0, 1}, brz_scene_random(scene, 0.3, 0.9));
    BRZ_MUST(scene, brz_rigid_create(world, &def, &run->thing));

    brz_rigid_state thing = state_of(scene, run->thing);
    run->mass = thing.mass;
    brz_material_def material;
    BRZ_MUST(scene, brz_material_get_def(world, def.material, &material));
    run->break_speed = material.break_speed;
    def.pose.position.y += run->height - lowest_point_of(scene, thing.visual);
    BRZ_MUST(scene, brz_rigid_set_pose(world, run->thing, def.pose));
}

static void check_impact(brz_scene *scene, const brz_event *event, void *user) {
    const Drop *run = user;
    double speed_of_fall = sqrt(2 * GRAVITY * run->height);
    BRZ_EXPECT_NEAR(scene, event->speed, speed_of_fall, 0.3 + GRAVITY * brz_scene_step_time(scene));
    brz_scene_metric(scene, "impact_speed", event->speed, 0.25);
}

static void check_rubble(brz_scene *scene, void *user) {
    const Drop *run = user;
    double speed_of_fall = sqrt(2 * GRAVITY * run->height);
    int is_broken = state_of(scene, run->thing).phase == BRZ_RIGID_BROKEN;
    if (speed_of_fall > run->break_speed + 0.5) {
        BRZ_EXPECT(scene, is_broken, ==, 1);
    }
    if (is_broken) {
        Rubble rubble = expect_rubble_of(scene, run->substance, run->thing, run->mass);
        BRZ_EXPECT(scene, rubble.pieces, >=, 0.5 * run->pieces);
        BRZ_EXPECT(scene, rubble.centre.y, <, SIZE / 2);
        BRZ_EXPECT(scene, rubble.mean_speed, <, 0.1 * speed_of_fall);
        brz_scene_metric(scene, "rubble_mass", rubble.mass, 0.001 * run->mass);
    }
}

BRZ_SCENE(scene) {
    Drop *run = brz_scene_allocate(scene, sizeof *run);
    run->model = brz_scene_text(scene, "model", "", "a model file, in place of the vase");
    run->substance = read_substance(scene);
    run->height = brz_scene_number(scene, "height", 3, 2, 100, "of the fall, m");
    run->pieces = floor(brz_scene_number(scene, "pieces", 40, 2, 5000, "that it breaks into"));
    double seconds = ceil(sqrt(2 * run->height / GRAVITY) + 2);
    brz_scene_describe(scene, "A vase, or your model, falls and breaks", seconds);
    brz_scene_set_camera(scene, (brz_dvec3){2.4, 2.0, 3.6}, (brz_dvec3){0, 0.7, 0}, 0);
    brz_scene_on_start(scene, set_up, run);
    brz_scene_on_event(scene, BRZ_EVENT_DEMOLITION, check_impact, run);
    brz_scene_check(scene, "it lies in pieces on the floor", seconds, seconds, check_rubble, run);
}
