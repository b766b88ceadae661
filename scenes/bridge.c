/* A concrete bridge under stress holds a car, and fails under the truck that follows. Try
 * `--overlay load`. */
#include "common/masonry.h"

#include <brisance/bullet.h>
#include <brisance/bullet_car.h>

#define SECONDS 5.5
#define CAR_ACROSS 1.7 /* s; the truck has not got there yet */

enum { ROWS = 20, LANES = 4 };                     /* the first and the last row are anchors */
static const brz_vec3 block = {0.5F, 0.75F, 0.9F}; /* at the ends */
static const double crown_depth = 0.2;
static const double height = 4; /* of the road, m */
static const double span = (ROWS - 2) * 0.5;

typedef struct Vehicle {
    brz_vec3 half_extents;
    float wheel_radius;
    double mass, start, speed;
    uint32_t look;
} Vehicle;

typedef struct Bridge {
    double truck_mass;
    brz_structure deck;
    brz_body car, truck;
    double mass;                 /* of the deck, without its anchors */
    double own_load, worst_load; /* with nothing on it, and so far */
} Bridge;

static void add_box_visual(brz_scene *scene, brz_body body, brz_dvec3 centre, brz_vec3 half,
                           uint32_t look) {
    brz_visual_def def = brz_visual_def_default();
    def.body = body;
    def.pose.position = centre;
    brz_visual visual;
    BRZ_MUST(scene, brz_mesh_create_box(brz_scene_world(scene), half, look, &def.mesh));
    BRZ_MUST(scene, brz_visual_create(brz_scene_world(scene), &def, &visual));
}

/* A bed, with a cabin on a car and a cab and a load on a truck. */
static void dress(brz_scene *scene, brz_body body, const Vehicle *vehicle) {
    brz_vec3 half = vehicle->half_extents;
    bool is_truck = half.y > 1;
    float bed = is_truck ? 0.2F : 0.25F, upper = half.y - bed;
    add_box_visual(scene, body, (brz_dvec3){0, -upper, 0}, (brz_vec3){half.x, bed, half.z},
                   vehicle->look);
    if (!is_truck) {
        add_box_visual(scene, body, (brz_dvec3){-0.2, bed, 0},
                       (brz_vec3){half.x / 2, upper, 0.9F * half.z}, BRZ_LOOK_ICE);
        return;
    }
    add_box_visual(scene, body, (brz_dvec3){-0.8, bed, 0}, (brz_vec3){half.x - 0.8F, upper, half.z},
                   BRZ_LOOK_STEEL);
    add_box_visual(scene, body, (brz_dvec3){half.x - 0.7, 0, 0},
                   (brz_vec3){0.7F, upper - bed, half.z}, vehicle->look);
    add_box_visual(scene, body, (brz_dvec3){half.x - 0.45, 0.3, 0},
                   (brz_vec3){0.47F, 0.25F, half.z + 0.02F}, BRZ_LOOK_ICE);
}

static void add_wheels(brz_scene *scene, brz_body body, const Vehicle *vehicle) {
    brz_world *world = brz_scene_world(scene);
    brz_bullet_car_def def = brz_bullet_car_def_default();
    def.chassis = body;
    def.forward = (brz_vec3){1, 0, 0};
    brz_bullet_car car;
    BRZ_MUST(scene, brz_bullet_car_create(world, &def, &car));
    brz_visual_def tyre = brz_visual_def_default();
    tyre.body = body;
    BRZ_MUST(scene, brz_mesh_create_cylinder(world, vehicle->wheel_radius, 0.3F, BRZ_AXIS_Z,
                                             BRZ_LOOK_RUBBER, &tyre.mesh));
    float sagged = def.suspension_length - (float)GRAVITY / (4 * def.stiffness);
    brz_vec3 half = vehicle->half_extents;
    for (int i = 0; i < 4; i++) {
        brz_bullet_wheel_def wheel = brz_bullet_wheel_def_default();
        wheel.radius = vehicle->wheel_radius;
        wheel.mounting = (brz_vec3){(i / 2 ? 0.6F : -0.6F) * half.x, sagged - half.y,
                                    (i % 2 ? 0.9F : -0.9F) * half.z};
        BRZ_MUST(scene, brz_bullet_car_add_wheel(world, car, &wheel));
        tyre.pose.position = (brz_dvec3){wheel.mounting.x, -half.y, wheel.mounting.z};
        brz_visual visual;
        BRZ_MUST(scene, brz_visual_create(world, &tyre, &visual));
    }
}

static brz_body add_vehicle(brz_scene *scene, Vehicle vehicle) {
    brz_world *world = brz_scene_world(scene);
    brz_bullet_body_def def = brz_bullet_body_def_default();
    BRZ_MUST(scene, brz_bullet_shape_create_box(world, vehicle.half_extents, &def.shape));
    def.mass = (float)vehicle.mass;
    def.pose.position =
        (brz_dvec3){vehicle.start, height + vehicle.wheel_radius + vehicle.half_extents.y,
                    brz_scene_random(scene, -0.3, 0.3)};
    def.velocity.x = vehicle.speed;
    brz_body body;
    BRZ_MUST(scene, brz_bullet_body_create(world, &def, &body));
    dress(scene, body, &vehicle);
    add_wheels(scene, body, &vehicle);
    return body;
}

static void set_up(brz_scene *scene, void *user) {
    Bridge *run = user;
    brz_scene_add_floor(scene);
    brz_rigid_def shards = brz_rigid_def_default();
    shards.model = start_model(scene);
    Palette concrete = mix_palette(scene, 0xd2cfc6);
    for (int i = 0; i < ROWS * LANES; i++) {
        int row = i / LANES, lane = i % LANES;
        double out = 2.0 * row / (ROWS - 1) - 1;
        brz_vec3 size = {block.x, (float)(crown_depth + (block.y - crown_depth) * out * out),
                         block.z};
        brz_dvec3 centre = {(row - (ROWS - 1) / 2.0) * block.x, height - size.y / 2,
                            (lane - (LANES - 1) / 2.0) * block.z};
        lay_block(scene, shards.model, &concrete, centre, size);
        run->mass += row > 0 && row < ROWS - 1 ? 2400.0 * size.x * size.y * size.z : 0;
    }
    brz_cluster_def cluster = brz_cluster_def_default();
    cluster.distance = 0.4F;
    cluster.shard_area = 0.4F;
    brz_structure_def def = brz_structure_def_default();
    def.bonding = BRZ_BONDING_MESH;
    def.use_stress = 1;
    def.cluster = &cluster;
    run->deck = build_structure(scene, def, &shards);
    for (int side = -1; side <= 1; side += 2) {
        float pier = (float)height - block.y;
        double edge = span / 2 + block.x;
        add_fixture(scene, (brz_dvec3){side * (edge - block.x / 2), pier / 2, 0},
                    (brz_vec3){block.x, pier, LANES * block.z}, BRZ_LOOK_BRICK);
        add_fixture(scene, (brz_dvec3){side * (edge + 30), height / 2, 0},
                    (brz_vec3){60, (float)height, LANES * block.z}, BRZ_LOOK_STONE);
        anchor_box(scene, run->deck, (brz_dvec3){side * edge, height, 0}, (brz_vec3){0.1F, 1, 5});
    }
    run->car = add_vehicle(scene, (Vehicle){{2, 0.5F, 0.85F}, 0.33F, 1300, -7, 9, BRZ_LOOK_RED});
    run->truck = add_vehicle(
        scene, (Vehicle){{2.8F, 1.1F, 1.15F}, 0.5F, run->truck_mass, -15, 4.5, BRZ_LOOK_YELLOW});
}

static void watch_load(brz_scene *scene, void *user) {
    Bridge *run = user;
    double load = structure_state_of(scene, run->deck).worst_load;
    run->own_load = run->own_load > 0 ? run->own_load : load;
    run->worst_load = fmax(run->worst_load, load);
    brz_scene_metric(scene, "load", load, 0.2);
}

static brz_dvec3 position_of(brz_scene *scene, brz_body body) {
    brz_body_state state;
    BRZ_MUST(scene, brz_body_get_state(brz_scene_world(scene), body, &state));
    return state.pose.position;
}

static void check_car(brz_scene *scene, void *user) {
    const Bridge *run = user;
    brz_structure_state deck = structure_state_of(scene, run->deck);
    double weight = GRAVITY * run->mass;
    BRZ_EXPECT(scene, position_of(scene, run->car).x, >, span / 2 + 2);
    BRZ_EXPECT(scene, deck.broken_count, ==, 0);
    BRZ_EXPECT(scene, run->worst_load, >, run->own_load + 0.01);
    BRZ_EXPECT_NEAR(scene, deck.worst_load, run->own_load, 0.005);
    BRZ_EXPECT_NEAR(scene, deck.reaction.y, weight, 0.01 * weight);
}

static void check_truck(brz_scene *scene, void *user) {
    const Bridge *run = user;
    double integrity = structure_state_of(scene, run->deck).integrity;
    expect_sound_ruin(scene, run->deck,
                      run->mass + 2400.0 * 2 * LANES * block.x * block.y * block.z);
    if (run->truck_mass >= 38000) {
        BRZ_EXPECT(scene, integrity, <, 0.7);
        BRZ_EXPECT(scene, position_of(scene, run->truck).y, <, height);
    } else if (run->truck_mass <= 8000) {
        BRZ_EXPECT(scene, integrity, ==, 1);
        BRZ_EXPECT(scene, position_of(scene, run->truck).x, >, span / 2);
    }
}

BRZ_SCENE(scene) {
    Bridge *run = brz_scene_allocate(scene, sizeof *run);
    brz_scene_describe(scene, "A bridge holds a car, and fails under a truck", SECONDS);
    run->truck_mass = brz_scene_number(scene, "mass", 40000, 2000, 60000, "of the truck, kg");
    brz_scene_set_camera(scene, (brz_dvec3){5, 8.5, 17}, (brz_dvec3){-1.2, 3.2, 0}, 0);
    brz_scene_on_start(scene, set_up, run);
    brz_scene_after_step(scene, watch_load, run);
    brz_scene_check(scene, "it feels the car, and holds it", 0, CAR_ACROSS, check_car, run);
    brz_scene_check(scene, "a heavy truck brings it down", SECONDS, SECONDS, check_truck, run);
}
