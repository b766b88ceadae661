/* Five blows to a parked car's hood: it holds, comes loose and swings, and falls. Then the car is
 * repaired. */
#include "common/car.h"

#include <math.h>

#define SECONDS 6.0
#define FIRST_BLOW 0.3
#define BLOW_INTERVAL 0.7
#define REPAIR_TIME 4.8
#define STRENGTH 2.2F /* takes 22 of the hood's 100 */

enum { BLOWS = 5 };

typedef struct Hood {
    Car car;
    brz_part hood;
    int blows;
    double widest; /* rad that it has swung while loose */
} Hood;

static brz_part_state hood_state(brz_scene *scene, const Hood *run) {
    brz_part_state state;
    BRZ_MUST(scene, brz_part_get_state(brz_scene_world(scene), run->hood, &state));
    return state;
}

static void set_up(brz_scene *scene, void *user) {
    Hood *run = user;
    brz_scene_add_floor(scene);
    CarSetup setup = car_setup(build_coupe(scene, 0x1f63b8));
    setup.damage.dent_mode = BRZ_DENT_ACCURATE;
    setup.damage.dent_direction = BRZ_DENT_ALONG_IMPACT;
    setup.damage.dent_radius = 0.45F;
    setup.damage.max_dent = 0.16F;
    setup.damage.repair_time = 0.8F;
    setup.damage.use_lights = setup.damage.use_wheels = 0;
    setup.parts.multiplier = 1;
    setup.parts.radius = 0.4F;
    run->car = add_car(scene, &setup);
    BRZ_MUST(scene,
             brz_vehicle_find_part(brz_scene_world(scene), run->car.vehicle, "hood", &run->hood));
}

/* Each blow lands somewhere on the hood, wherever that is by then, and the hood springs back. */
static void strike(brz_scene *scene, void *user) {
    Hood *run = user;
    brz_world *world = brz_scene_world(scene);
    brz_body body = hood_state(scene, run).body;
    brz_body_state state;
    BRZ_MUST(scene, brz_body_get_state(world, body, &state));
    brz_dvec3 centre = state.pose.position;
    brz_dvec3 point = centre;
    point.x += (run->blows % 2 ? 1 : -1) * brz_scene_random(scene, 0.1, 0.4);
    BRZ_MUST(scene,
             brz_vehicle_hit(world, run->car.vehicle, point, (brz_dvec3){0, -1, 0}, STRENGTH));
    brz_dvec3 rebound = ++run->blows < BLOWS ? (brz_dvec3){0, 60, 0} : (brz_dvec3){42, 75, -4};
    BRZ_MUST(scene, brz_body_apply_impulse(world, body, rebound, centre));
}

static void repair(brz_scene *scene, void *user) {
    const Hood *run = user;
    BRZ_MUST(scene, brz_vehicle_repair(brz_scene_world(scene), run->car.vehicle));
}

static void watch(brz_scene *scene, void *user) {
    Hood *run = user;
    brz_part_state hood = hood_state(scene, run);
    run->widest = fmax(run->widest, hood.phase == BRZ_PART_LOOSE ? hood.angle : 0);
    brz_scene_metric(scene, "widest_swing", run->widest, 0.2);
    brz_scene_metric(scene, "hood_strength", hood.strength, 1);
    if (!drive_by_keys(scene, &run->car)) {
        drive(scene, &run->car, 0, 0, 0.2);
    }
}

static void check_rigid(brz_scene *scene, void *user) {
    brz_part_state hood = hood_state(scene, user);
    BRZ_EXPECT(scene, hood.phase, ==, BRZ_PART_LOCKED);
    BRZ_EXPECT(scene, hood.dent_depth, >, 0.05);
    BRZ_EXPECT(scene, hood.angle, <, 0.0035);
}

static void check_swinging(brz_scene *scene, void *user) {
    const Hood *run = user;
    BRZ_EXPECT(scene, hood_state(scene, run).phase, ==, BRZ_PART_LOOSE);
    BRZ_EXPECT(scene, run->widest, >, 0.4);
    BRZ_EXPECT(scene, run->widest, <, 1.25);
}

static void check_fallen(brz_scene *scene, void *user) {
    brz_part_state hood = hood_state(scene, user);
    BRZ_EXPECT(scene, hood.phase, ==, BRZ_PART_DETACHED);
    BRZ_EXPECT(scene, hood.offset, >, 1);
}

static void check_repaired(brz_scene *scene, void *user) {
    const Hood *run = user;
    BRZ_EXPECT(scene, hood_state(scene, run).phase, ==, BRZ_PART_LOCKED);
    BRZ_EXPECT(scene, deepest_dent(scene, &run->car), ==, 0);
    BRZ_EXPECT(scene, brz_scene_event_count(scene, BRZ_EVENT_PART), ==, 3);
    expect_sound_car(scene, &run->car);
}

BRZ_SCENE(scene) {
    Hood *run = brz_scene_allocate(scene, sizeof *run);
    brz_scene_describe(scene, "A hood holds, swings, falls off and is repaired", SECONDS);
    brz_scene_set_camera(scene, (brz_dvec3){3.8, 2.6, 3.4}, (brz_dvec3){0.9, 0.45, -1.3}, 0);
    brz_scene_on_start(scene, set_up, run);
    for (int i = 0; i < BLOWS; i++) {
        brz_scene_at(scene, FIRST_BLOW + i * BLOW_INTERVAL, strike, run);
    }
    brz_scene_at(scene, REPAIR_TIME, repair, run);
    brz_scene_after_step(scene, watch, run);
    brz_scene_check(scene, "one blow dents it, and it holds", 0, FIRST_BLOW + 0.5, check_rigid,
                    run);
    brz_scene_check(scene, "it swings on its hinge", 0, FIRST_BLOW + 3.5 * BLOW_INTERVAL,
                    check_swinging, run);
    brz_scene_check(scene, "it falls off", 0, REPAIR_TIME - 0.1, check_fallen, run);
    brz_scene_check(scene, "the repair makes the car new", 0, SECONDS, check_repaired, run);
}
