/* A bomb goes off in a ring of columns. A steel plate shields one, and another is out of range. */
#include "common/lathe.h"
#include "common/rubble.h"

#define SECONDS 4.0
#define FUSE 0.3
#define RING_RADIUS 2.6
#define RANGE 6.0

/* The first column is the shielded one, and the last stands far off. */
enum { RING = 7, COLUMNS = RING + 1 };

typedef struct Bomb {
    double impulse;
    brz_rigid columns[COLUMNS];
    brz_visual casing;
} Bomb;

static const brz_dvec3 bomb_place = {0, 0.3, 0};

static void add_columns(brz_scene *scene, Bomb *run) {
    const uint32_t look = BRZ_LOOK_PLASTER;
    const Contour outline[] = {{0, 0, look},        {0.42F, 0, look},    {0.42F, 0.14F, look},
                               {0.3F, 0.26F, look}, {0.25F, 2.3F, look}, {0.38F, 2.46F, look},
                               {0.38F, 2.6F, look}, {0, 2.6F, look}};
    brz_world *world = brz_scene_world(scene);
    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.amount = 24;
    fracture.contact_bias = 0.5F;
    fracture.inner_material = BRZ_LOOK_STONE;
    brz_rigid_def def = brz_rigid_def_default();
    def.mesh = turn_outline(scene, outline, LENGTH(outline), 14);
    def.simulation = BRZ_SIMULATION_STATIC;
    def.material = brz_material_preset(world, BRZ_PRESET_DENSE_ROCK);
    def.demolition = BRZ_DEMOLITION_RUNTIME;
    def.fracture = &fracture;
    def.solidity = 5; /* so that only the blast breaks them, and no flying stone */
    def.use_damage = 1;
    def.max_damage = 40;
    for (uint32_t i = 0; i < COLUMNS; i++) {
        double angle = 6.2831853 * i / RING;
        fracture.seed = brz_scene_seed(scene) * COLUMNS + i;
        def.pose.position =
            i < RING ? (brz_dvec3){-RING_RADIUS * cos(angle), 0, RING_RADIUS * sin(angle)}
                     : (brz_dvec3){1, 0, -RANGE - 1};
        BRZ_MUST(scene, brz_rigid_create(world, &def, &run->columns[i]));
    }
}

static void set_up(brz_scene *scene, void *user) {
    Bomb *run = user;
    brz_world *world = brz_scene_world(scene);
    brz_scene_add_floor(scene);
    add_columns(scene, run);
    add_fixture(scene, (brz_dvec3){0.8 - RING_RADIUS, 1.1, 0}, (brz_vec3){0.08F, 2.2F, 1.1F},
                BRZ_LOOK_STEEL);

    brz_visual_def casing = brz_visual_def_default();
    casing.pose.position = bomb_place;
    BRZ_MUST(scene, brz_mesh_create_sphere(world, (float)bomb_place.y, BRZ_LOOK_RED, &casing.mesh));
    BRZ_MUST(scene, brz_visual_create(world, &casing, &run->casing));

    brz_bomb_def def = brz_bomb_def_default();
    def.seed = brz_scene_seed(scene);
    def.position = bomb_place;
    def.range = (float)RANGE;
    def.impulse = (float)run->impulse;
    def.variation = 0.3F;
    def.spin = 10;
    def.delay = (float)FUSE;
    def.shielding = 1;
    brz_bomb bomb;
    BRZ_MUST(scene, brz_bomb_create(world, &def, &bomb));
    BRZ_MUST(scene, brz_bomb_explode(world, bomb));
}

static void go_off(brz_scene *scene, const brz_event *event, void *user) {
    const Bomb *run = user;
    BRZ_EXPECT_NEAR(scene, event->time, FUSE, 1.5 * brz_scene_step_time(scene));
    BRZ_MUST(scene, brz_visual_destroy(brz_scene_world(scene), run->casing));
}

static void check_columns(brz_scene *scene, void *user) {
    const Bomb *run = user;
    uint32_t pieces_of_shielded = state_of(scene, run->columns[0]).child_count;
    uint32_t pieces_of_distant = state_of(scene, run->columns[RING]).child_count;
    BRZ_EXPECT(scene, pieces_of_shielded, ==, 0);
    BRZ_EXPECT(scene, pieces_of_distant, ==, 0);
    double mean_throw = 0;
    for (uint32_t i = 1; i < RING; i++) {
        brz_rigid column = run->columns[i];
        Rubble rubble = expect_sound_rubble(scene, column, state_of(scene, column).mass);
        double thrown_outward = hypot(rubble.centre.x, rubble.centre.z) - RING_RADIUS;
        BRZ_EXPECT(scene, thrown_outward, >, 0.2);
        mean_throw += thrown_outward / (RING - 1);
    }
    brz_scene_metric(scene, "mean_throw", mean_throw, 0.2 * mean_throw);
}

BRZ_SCENE(scene) {
    Bomb *run = brz_scene_allocate(scene, sizeof *run);
    brz_scene_describe(scene, "A bomb fells a ring of columns, but for one that is shielded",
                       SECONDS);
    run->impulse = brz_scene_number(scene, "impulse", 3500, 2000, 20000, "of the blast, N s/m^2");
    brz_scene_set_camera(scene, (brz_dvec3){-1.5, 6.5, 13}, (brz_dvec3){0.3, 0.5, 0.5}, 0);
    brz_scene_on_start(scene, set_up, run);
    brz_scene_on_event(scene, BRZ_EVENT_EXPLOSION, go_off, run);
    brz_scene_check(scene, "the blast reaches what it should", SECONDS, SECONDS, check_columns,
                    run);
}
