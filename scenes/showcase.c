/* One small level with a bit of everything. A car runs through some crates and into a garden wall,
 * a shot sets off the drums, and a bomb takes the ground floor from under the house. */
#include "common/car.h"
#include "common/prop_models.h"

#define SECONDS 6.0
#define SHOT_TIME 1.3
#define FUSE 2.0
#define LANE 7.5 /* z of the car's path, m */

/* The house is made of cells, each of which may hold a block. */
enum { WIDE = 9, DEEP = 7, STOREY = 6, STOREYS = 3, CRATES = 3, DRUMS = 3 };
static const brz_vec3 cell = {0.7F, 0.45F, 0.7F};

typedef struct Level {
    brz_structure house;
    brz_rigid wall;
    brz_prop crates[CRATES], drums[DRUMS];
    Car car;
    double house_mass;
} Level;

static int has_block(int x, int y, int z) {
    int is_end = x == 0 || x == WIDE - 1;
    int is_side = z == 0 || z == DEEP - 1;
    int row = y % STOREY;
    int along = is_end ? z : x;
    int is_window = row >= 2 && row <= 3 && along % 2 == 1;
    int is_door = y < 4 && z == DEEP - 1 && x >= 3 && x <= 5;
    int is_roof = y == STOREY * STOREYS - 1;
    return is_roof || ((is_end || is_side) && !is_window && !is_door);
}

static brz_model house_model(brz_scene *scene) {
    Sketch sketch = start_sketch(scene);
    brz_mesh brick = board(&sketch, cell.x, cell.y, cell.z, BRZ_LOOK_BRICK);
    brz_mesh band = board(&sketch, cell.x, cell.y, cell.z, BRZ_LOOK_PLASTER);
    for (int y = 0; y < STOREY * STOREYS; y++) {
        for (int i = 0; i < WIDE * DEEP; i++) {
            int x = i % WIDE;
            int z = i / WIDE;
            if (has_block(x, y, z)) {
                sketch_node(&sketch, "block", BRZ_NODE_NONE, y % STOREY == 5 ? band : brick,
                            upright_at(cell.x * (x - (WIDE - 1) / 2.0), cell.y * (y + 0.5),
                                       cell.z * (z - (DEEP - 1) / 2.0)));
            }
        }
    }
    return sketch.model;
}

static double mass_of_house(brz_scene *scene, const Level *level) {
    brz_structure_state house;
    BRZ_MUST(scene, brz_structure_get_state(brz_scene_world(scene), level->house, &house));
    return survey_rubble(scene, house.root).mass;
}

static void add_house(brz_scene *scene, Level *level) {
    brz_world *world = brz_scene_world(scene);
    brz_rigid_def blocks = brz_rigid_def_default();
    blocks.model = house_model(scene);
    blocks.material = brz_material_preset(world, BRZ_PRESET_BRICK);
    blocks.solidity = 0.5F;
    blocks.activate_by_impact = 1;
    brz_cluster_def cluster = brz_cluster_def_default();
    cluster.distance = 0.3F;
    cluster.shard_area = 0.5F;
    brz_structure_def def = brz_structure_def_default();
    def.shards = &blocks;
    def.cluster = &cluster;
    def.bonding = BRZ_BONDING_MESH;
    def.seed = brz_scene_seed(scene);
    def.use_stress = 1;
    BRZ_MUST(scene, brz_structure_create(world, &def, &level->house));

    brz_zone_def footing = brz_zone_def_default();
    footing.half_extents = (brz_vec3){10, 0.1F, 10};
    BRZ_MUST(scene, brz_structure_add_zone(world, level->house, &footing));
    level->house_mass = mass_of_house(scene, level);
}

static void add_props(brz_scene *scene, Level *level) {
    brz_world *world = brz_scene_world(scene);
    give_effects(scene, BRZ_PRESET_WOOD, "sawdust", "");
    brz_prop_def def = brz_prop_def_default();
    def.seed = brz_scene_seed(scene);
    def.model = crate_model(scene);
    def.mass = 40;
    def.health = 30;
    for (int i = 0; i < CRATES; i++) {
        def.pose = i < 2 ? upright_at(-4, 0, LANE + 1.1 * (i - 0.5)) : upright_at(-4, 1, LANE);
        BRZ_MUST(scene, brz_prop_create(world, &def, &level->crates[i]));
    }
    def.model = drum_model(scene);
    def.mass = 80;
    def.health = 50;
    def.collision_multiplier = 0;
    def.outward_impulse = 200;
    def.explosion_radius = 1.8F;
    def.explosion_inner_radius = 1;
    def.explosion_impulse = 120;
    def.explosion_delay = 0.12F;
    for (int i = 0; i < DRUMS; i++) {
        def.pose = upright_at(-7 - i, 0, 2 - 0.4 * i);
        BRZ_MUST(scene, brz_prop_create(world, &def, &level->drums[i]));
    }
}

static void add_wall_and_car(brz_scene *scene, Level *level) {
    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.seed = brz_scene_seed(scene);
    fracture.amount = 40;
    brz_rigid_def wall = brz_rigid_def_default();
    wall.simulation = BRZ_SIMULATION_STATIC;
    wall.demolition = BRZ_DEMOLITION_RUNTIME;
    wall.fracture = &fracture;
    level->wall = brz_scene_add_box(scene, (brz_dvec3){2, 0.6, LANE}, (brz_vec3){0.35F, 1.2F, 3.5F},
                                    BRZ_LOOK_STONE, &wall);

    CarSetup setup = car_setup(build_coupe(scene, 0x1c5fc8));
    setup.x = -7.5;
    setup.z = LANE + brz_scene_random(scene, -0.2, 0.2);
    setup.heading = acos(0);
    setup.speed = 16;
    level->car = add_car(scene, &setup);
}

static void set_up(brz_scene *scene, void *user) {
    brz_scene_add_floor(scene);
    add_house(scene, user);
    add_props(scene, user);
    add_wall_and_car(scene, user);

    brz_bomb_def def = brz_bomb_def_default();
    def.seed = brz_scene_seed(scene);
    def.position = (brz_dvec3){1.2, 1.2, -0.3};
    def.range = 4.2F;
    def.impulse = 9000;
    def.variation = 0.3F;
    def.spin = 6;
    def.delay = (float)FUSE;
    brz_bomb bomb;
    BRZ_MUST(scene, brz_bomb_create(brz_scene_world(scene), &def, &bomb));
    BRZ_MUST(scene, brz_bomb_explode(brz_scene_world(scene), bomb));
}

static void steer(brz_scene *scene, void *user) {
    const Level *level = user;
    double time = brz_scene_time(scene);
    if (!drive_by_keys(scene, &level->car)) {
        drive(scene, &level->car, 0, 0, time > 0.65 && time < SECONDS);
    }
}

static void shoot_a_drum(brz_scene *scene, void *user) {
    (void)user;
    brz_world *world = brz_scene_world(scene);
    brz_gun gun;
    BRZ_MUST(scene, brz_gun_create(world, NULL, &gun));
    BRZ_MUST(scene, brz_gun_fire(world, gun, (brz_dvec3){-7, 0.5, 4}, (brz_dvec3){0, 0, -1}, NULL));
}

static double integrity_of(brz_scene *scene, const Level *level) {
    brz_structure_state house;
    BRZ_MUST(scene, brz_structure_get_state(brz_scene_world(scene), level->house, &house));
    return house.integrity;
}

static void check_street(brz_scene *scene, void *user) {
    const Level *level = user;
    BRZ_EXPECT(scene, integrity_of(scene, level), ==, 1);
    BRZ_EXPECT(scene, state_of(scene, level->wall).child_count, >=, 30);
    BRZ_EXPECT(scene, deepest_dent(scene, &level->car), >, 0.03);
    BRZ_EXPECT(scene, state_of_prop(scene, level->crates[0]).is_dead, ==, 1);
    for (int i = 0; i < DRUMS; i++) {
        BRZ_EXPECT(scene, state_of_prop(scene, level->drums[i]).is_dead, ==, 1);
    }
}

static void check_ruin(brz_scene *scene, void *user) {
    const Level *level = user;
    brz_structure_state house;
    BRZ_MUST(scene, brz_structure_get_state(brz_scene_world(scene), level->house, &house));
    BRZ_EXPECT(scene, house.integrity, <, 0.3);
    Rubble ruin = expect_sound_rubble(scene, house.root, level->house_mass);
    BRZ_EXPECT(scene, ruin.centre.y, <, 3);
    expect_sound_car(scene, &level->car);
    brz_scene_metric(scene, "integrity", house.integrity, 0.1);
}

BRZ_SCENE(scene) {
    Level *level = brz_scene_allocate(scene, sizeof *level);
    brz_scene_describe(scene, "A level with a house, props, a car and a bomb", SECONDS);
    brz_scene_set_camera(scene, (brz_dvec3){7, 7, 24}, (brz_dvec3){-0.5, 2.3, 2}, 0);
    brz_scene_on_start(scene, set_up, level);
    brz_scene_each_step(scene, steer, level);
    brz_scene_at(scene, SHOT_TIME, shoot_a_drum, level);
    brz_scene_check(scene, "the street is wrecked, and the house stands", FUSE - 0.1, FUSE - 0.1,
                    check_street, level);
    brz_scene_check(scene, "the house is down", SECONDS, SECONDS, check_ruin, level);
}
