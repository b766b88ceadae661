/* A cannon ball takes a vase, or the user's model, off its plinth. */
#include "common/substance.h"

#define SECONDS 3.0
#define FIRE_TIME 0.2
#define SIZE 1.2 /* m */

static const brz_vec3 plinth_size = {0.7F, 0.8F, 0.7F};

typedef struct Shoot {
    const char *model;
    Substance substance;
    double speed, pieces;
    brz_rigid thing, ball;
    brz_dvec3 aim;
    double mass;
} Shoot;

/* The middle of a triangle that faces -X, near the line through (0, y, z): the middle of the
 * bounds might be a hole. */
static brz_dvec3 find_aim(const brz_mesh_view *mesh, double y, double z) {
    brz_dvec3 aim = {0, 0, 0};
    double best = INFINITY;
    for (uint32_t i = 0; i < mesh->index_count; i += 3) {
        brz_dvec3 middle = {0, 0, 0};
        double slant = 1;
        for (uint32_t corner = i; corner < i + 3; corner++) {
            brz_vec3 position = mesh->positions[mesh->indices[corner]];
            middle = (brz_dvec3){middle.x + position.x / 3, middle.y + position.y / 3,
                                 middle.z + position.z / 3};
            slant += mesh->normals[mesh->indices[corner]].x / 3;
        }
        double cost = hypot(middle.y - y, middle.z - z) + 0.3 * slant;
        if (cost < best) {
            best = cost;
            aim = middle;
        }
    }
    return aim;
}

static void set_up(brz_scene *scene, void *user) {
    Shoot *run = user;
    brz_world *world = brz_scene_world(scene);
    brz_scene_add_floor(scene);
    add_fixture(scene, (brz_dvec3){0, plinth_size.y / 2, 0}, plinth_size, BRZ_LOOK_STONE);

    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.seed = brz_scene_seed(scene);
    fracture.amount = (uint32_t)run->pieces;
    fracture.contact_bias = 0.7F;
    brz_rigid_def def = brz_rigid_def_default();
    def.simulation = BRZ_SIMULATION_STATIC;
    give_substance(scene, run->substance, run->model, SIZE, &def, &fracture);
    def.demolition = BRZ_DEMOLITION_RUNTIME;
    def.fracture = &fracture;
    brz_mesh_view mesh;
    BRZ_MUST(scene, brz_mesh_get_view(world, def.mesh, &mesh));
    def.pose.position.y = plinth_size.y - mesh.low.y;
    BRZ_MUST(scene, brz_rigid_create(world, &def, &run->thing));
    run->mass = state_of(scene, run->thing).mass;

    double y = brz_scene_random(scene, -0.1, 0.1);
    run->aim = find_aim(&mesh, y, brz_scene_random(scene, -0.1, 0.1));
    run->aim.y += def.pose.position.y;
}

/* From a little above, so that even a flat model is hit before its plinth. */
static void fire(brz_scene *scene, void *user) {
    Shoot *run = user;
    const brz_dvec3 way = {0.96, -0.28, 0};
    const double distance = 3;
    double flight = distance / run->speed;
    brz_dvec3 start = {run->aim.x - distance * way.x, run->aim.y - distance * way.y, run->aim.z};
    brz_dvec3 velocity = {run->speed * way.x, run->speed * way.y + GRAVITY * flight / 2, 0};
    run->ball = brz_scene_add_ball(scene, start, 0.09, velocity);
}

static void check_hit(brz_scene *scene, const brz_event *event, void *user) {
    const Shoot *run = user;
    int is_by_the_ball = event->other.bits == state_of(scene, run->ball).body.bits;
    BRZ_EXPECT(scene, is_by_the_ball, ==, 1);
    BRZ_EXPECT(scene, event->speed, <, run->speed + 1);
    brz_scene_metric(scene, "impact_speed", event->speed, 0.03 * run->speed);
}

static void check_rubble(brz_scene *scene, void *user) {
    const Shoot *run = user;
    Rubble rubble = expect_rubble_of(scene, run->substance, run->thing, run->mass);
    BRZ_EXPECT(scene, rubble.pieces, >=, 0.5 * run->pieces);
    BRZ_EXPECT(scene, rubble.centre.y, <, plinth_size.y + SIZE / 2);
    brz_scene_metric(scene, "rubble_mass", rubble.mass, 0.001 * run->mass);
}

BRZ_SCENE(scene) {
    Shoot *run = brz_scene_allocate(scene, sizeof *run);
    brz_scene_describe(scene, "A cannon ball smashes a vase, or your model", SECONDS);
    run->model = brz_scene_text(scene, "model", "", "a model file, in place of the vase");
    run->substance = read_substance(scene);
    run->speed = brz_scene_number(scene, "speed", 30, 15, 300, "of the ball, m/s");
    run->pieces = floor(brz_scene_number(scene, "pieces", 60, 2, 5000, "that it breaks into"));
    brz_scene_set_camera(scene, (brz_dvec3){0.2, 2.0, 4.8}, (brz_dvec3){0.5, 1.0, 0}, 0);
    brz_scene_on_start(scene, set_up, run);
    brz_scene_at(scene, FIRE_TIME, fire, run);
    brz_scene_on_event(scene, BRZ_EVENT_DEMOLITION, check_hit, run);
    brz_scene_check(scene, "it lies in pieces", SECONDS, SECONDS, check_rubble, run);
}
