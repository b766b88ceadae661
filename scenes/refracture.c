/* A boulder falls down a cliff, and its pieces break again at each ledge. */
#include "common/rubble.h"

#define SECONDS 5.0

typedef struct Refracture {
    double depth;
    brz_rigid boulder;
    double mass;
    uint32_t first_pieces, later_pieces, later_breaks;
} Refracture;

static brz_mesh make_boulder(brz_scene *scene) {
    enum { CORNERS = 40 };
    brz_vec3 points[CORNERS];
    for (size_t i = 0; i < CORNERS; i++) {
        /* A spiral that covers the sphere evenly, made rough. */
        double y = 1 - (2 * (double)i + 1) / CORNERS;
        double radius = brz_scene_random(scene, 0.8, 1);
        double ring = radius * sqrt(1 - y * y);
        points[i] = (brz_vec3){(float)(ring * cos(2.4 * (double)i)), (float)(0.85 * radius * y),
                               (float)(ring * sin(2.4 * (double)i))};
    }
    brz_mesh mesh;
    BRZ_MUST(scene, brz_mesh_create_hull(brz_scene_world(scene), points, CORNERS,
                                         brz_scene_add_look(scene, 0x5d6470, 1, 0.9, 0), &mesh));
    return mesh;
}

/* A block from the ground up, whose top slopes down along X. */
static void add_ledge(brz_scene *scene, float left, float right, float high, float low) {
    brz_vec3 corners[8];
    for (uint32_t i = 0; i < 8; i++) {
        float top = i & 1 ? low : high;
        corners[i] = (brz_vec3){i & 1 ? right : left, i & 2 ? top : 0, i & 4 ? 2.5F : -2.5F};
    }
    brz_world *world = brz_scene_world(scene);
    brz_rigid_def def = brz_rigid_def_default();
    def.simulation = BRZ_SIMULATION_STATIC;
    brz_rigid ledge;
    BRZ_MUST(scene, brz_mesh_create_hull(world, corners, 8, BRZ_LOOK_STONE, &def.mesh));
    BRZ_MUST(scene, brz_rigid_create(world, &def, &ledge));
}

static void set_up(brz_scene *scene, void *user) {
    Refracture *run = user;
    brz_world *world = brz_scene_world(scene);
    brz_scene_add_floor(scene);
    add_ledge(scene, -5, -3, 8.5F, 6.2F);
    add_ledge(scene, -3, 0.5F, 5, 1.8F);

    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.seed = brz_scene_seed(scene);
    fracture.amount = 8;
    fracture.inner_material = brz_scene_add_look(scene, 0xd98e3c, 1, 0.8, 0);
    brz_rigid_def def = brz_rigid_def_default();
    def.mesh = make_boulder(scene);
    def.material = brz_material_preset(world, BRZ_PRESET_POROUS_ROCK);
    def.pose.position = (brz_dvec3){-3.5, 10.5, 0};
    def.demolition = BRZ_DEMOLITION_RUNTIME;
    def.fracture = &fracture;
    def.solidity = 0.5F;
    def.depth = (uint32_t)run->depth;
    def.depth_fade = 0.65F;
    BRZ_MUST(scene, brz_rigid_create(world, &def, &run->boulder));
    run->mass = state_of(scene, run->boulder).mass;
}

static void count_pieces(brz_scene *scene, const brz_event *event, void *user) {
    (void)scene;
    Refracture *run = user;
    if (event->rigid.bits == run->boulder.bits) {
        run->first_pieces = event->piece_count;
    } else {
        run->later_pieces += event->piece_count;
        run->later_breaks++;
    }
}

static void check_generations(brz_scene *scene, void *user) {
    const Refracture *run = user;
    Rubble rubble = expect_sound_rubble(scene, run->boulder, run->mass);
    BRZ_EXPECT(scene, rubble.deepest_generation, >=, fmin(run->depth, 3));
    BRZ_EXPECT(scene, rubble.deepest_generation, <=, run->depth);
    brz_scene_metric(scene, "generations", rubble.deepest_generation, 0);
}

static void check_counts(brz_scene *scene, void *user) {
    const Refracture *run = user;
    BRZ_EXPECT(scene, run->first_pieces, ==, 8);
    if (run->depth > 1) {
        double pieces_a_break = (double)run->later_pieces / run->later_breaks;
        BRZ_EXPECT(scene, pieces_a_break, <, run->first_pieces);
    }
}

BRZ_SCENE(scene) {
    Refracture *run = brz_scene_allocate(scene, sizeof *run);
    brz_scene_describe(scene, "A boulder's pieces break again, down a cliff", SECONDS);
    run->depth = floor(brz_scene_number(scene, "depth", 3, 1, 5, "generations that may break"));
    brz_scene_set_camera(scene, (brz_dvec3){10.5, 8, 16}, (brz_dvec3){0.8, 4.3, 0}, 0);
    brz_scene_on_start(scene, set_up, run);
    brz_scene_on_event(scene, BRZ_EVENT_DEMOLITION, count_pieces, run);
    brz_scene_check(scene, "it breaks as deep as it may", SECONDS, SECONDS, check_generations, run);
    brz_scene_check(scene, "later breaks make fewer pieces", 0, SECONDS, check_counts, run);
}
