/* A ball rolls along a raised floor. An Activator follows it, and lets fall the tiles that it
 * leaves behind. */
#include "common/masonry.h"

#define SECONDS 4.0

static const brz_vec3 floor_size = {12, 0.2F, 4};
static const double height = 2.5; /* of its top, m */
static const double ball_radius = 0.45;
static const double reach = 1.2; /* the Activator's radius */

typedef struct Walk {
    double speed, lane;
    brz_structure floor;
    brz_rigid ball;
    brz_activator activator;
} Walk;

static void build_floor(brz_scene *scene, Walk *run) {
    brz_world *world = brz_scene_world(scene);
    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.seed = brz_scene_seed(scene);
    fracture.pattern = BRZ_PATTERN_HEXAGONS;
    fracture.cell_size = 0.6F;
    fracture.inner_material = BRZ_LOOK_BRICK;
    brz_rigid_def shards = brz_rigid_def_default();
    shards.fracture = &fracture;
    brz_vec3 half = {floor_size.x / 2, floor_size.y / 2, floor_size.z / 2};
    BRZ_MUST(scene, brz_mesh_create_box(world, half, BRZ_LOOK_PLASTER, &shards.mesh));
    shards.pose.position.y = height - half.y;
    shards.activate_by_activator = 1;
    /* Each tile holds itself up, so only the Activator lets one fall. */
    shards.unyielding = shards.activatable = 1;
    run->floor = build_structure(scene, brz_structure_def_default(), &shards);
}

static void set_up(brz_scene *scene, void *user) {
    Walk *run = user;
    brz_world *world = brz_scene_world(scene);
    brz_scene_add_floor(scene);
    build_floor(scene, run);
    add_fixture(scene, (brz_dvec3){-floor_size.x / 2 - 1, height / 2, 0},
                (brz_vec3){2, (float)height, floor_size.z}, BRZ_LOOK_STONE);
    add_fixture(scene, (brz_dvec3){floor_size.x / 2 + 15, height / 2, 0},
                (brz_vec3){30, (float)height, floor_size.z}, BRZ_LOOK_STONE);

    run->lane = brz_scene_random(scene, -0.3, 0.3);
    brz_dvec3 start = {-floor_size.x / 2 - 1.5, height + ball_radius, run->lane};
    brz_dvec3 velocity = {run->speed, 0, 0};
    run->ball = brz_scene_add_ball(scene, start, ball_radius, velocity);
    brz_activator_def def = brz_activator_def_default();
    def.body = state_of(scene, run->ball).body;
    BRZ_MUST(scene, brz_body_set_velocity(world, def.body, velocity,
                                          (brz_dvec3){0, 0, -run->speed / ball_radius}));
    def.radius = (float)reach;
    def.on_exit = 1;
    def.delay = 0.05F;
    def.velocity.y = -2;
    BRZ_MUST(scene, brz_activator_create(world, &def, &run->activator));
}

static void check_trail(brz_scene *scene, void *user) {
    const Walk *run = user;
    brz_dvec3 ball = state_of(scene, run->ball).centre;
    uint32_t fallen = 0, missed = 0;
    for (uint32_t i = structure_state_of(scene, run->floor).shard_count; i-- > 0;) {
        brz_shard_state shard = shard_of(scene, run->floor, i);
        brz_dvec3 centre = state_of(scene, shard.rigid).centre;
        bool stands = shard.phase == BRZ_SHARD_STANDING;
        fallen += !stands;
        missed +=
            stands && fabs(centre.z - run->lane) < 0.7 * reach && centre.x < ball.x - reach - 1.2;
    }
    brz_activator_state activator;
    BRZ_MUST(scene, brz_activator_get_state(brz_scene_world(scene), run->activator, &activator));
    BRZ_EXPECT_NEAR(scene, ball.y, height + ball_radius, 0.05);
    BRZ_EXPECT(scene, missed, ==, 0);
    BRZ_EXPECT(scene, fallen, ==, activator.activated_count);
    BRZ_EXPECT(scene, fallen, >, 0);
}

static void check_ruin(brz_scene *scene, void *user) {
    const Walk *run = user;
    check_trail(scene, user);
    expect_sound_ruin(scene, run->floor, 2400.0 * floor_size.x * floor_size.y * floor_size.z);
    double integrity = structure_state_of(scene, run->floor).integrity;
    BRZ_EXPECT(scene, state_of(scene, run->ball).centre.x, >, floor_size.x / 2);
    BRZ_EXPECT(scene, integrity, >, 0.2); /* the edges are out of reach */
    brz_scene_metric(scene, "integrity", integrity, 0.05);
}

BRZ_SCENE(scene) {
    Walk *run = brz_scene_allocate(scene, sizeof *run);
    brz_scene_describe(scene, "A floor falls away behind a rolling ball", SECONDS);
    run->speed = brz_scene_number(scene, "speed", 4.5, 4, 9, "of the ball, m/s");
    brz_scene_set_camera(scene, (brz_dvec3){-3, 8.5, 15}, (brz_dvec3){-0.3, 1.4, 0}, 0);
    brz_scene_on_start(scene, set_up, run);
    brz_scene_check(scene, "the floor falls behind the ball, and not under it", 1.5, 1.5,
                    check_trail, run);
    brz_scene_check(scene, "the ball gets across", SECONDS, SECONDS, check_ruin, run);
}
