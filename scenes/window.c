/* A bullet goes through a window, and the glass breaks in rings and rays about the hole. */
#include "common/rubble.h"

#define SECONDS 2.5
#define FIRE_TIME 0.2
#define SILL 0.9 /* m above the floor */

static const brz_vec3 pane_size = {1.8F, 1.3F, 0.012F};

typedef struct Window {
    double rings, rays;
    brz_rigid pane;
    brz_dvec3 aim;
} Window;

/* Four boxes about an opening that is `margin` larger than the pane all round. */
static void add_surround(brz_scene *scene, float margin, float width, float below, float depth,
                         uint32_t look) {
    float across = pane_size.x + 2 * margin;
    float tall = pane_size.y + 2 * margin;
    double bottom = SILL - margin;
    add_fixture(scene, (brz_dvec3){0, bottom - below / 2, 0},
                (brz_vec3){across + 2 * width, below, depth}, look);
    add_fixture(scene, (brz_dvec3){0, bottom + tall + width / 2, 0},
                (brz_vec3){across + 2 * width, width, depth}, look);
    for (int side = -1; side <= 1; side += 2) {
        add_fixture(scene, (brz_dvec3){(double)side * (across + width) / 2, bottom + tall / 2, 0},
                    (brz_vec3){width, tall, depth}, look);
    }
}

static void set_up(brz_scene *scene, void *user) {
    Window *run = user;
    brz_scene_add_floor(scene);
    add_surround(scene, 0.002F, 0.07F, 0.07F, 0.14F, BRZ_LOOK_PLASTER);
    add_surround(scene, 0.072F, 0.6F, (float)SILL - 0.072F, 0.1F, BRZ_LOOK_BRICK);

    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.seed = brz_scene_seed(scene);
    fracture.pattern = BRZ_PATTERN_RADIAL;
    fracture.rings = (uint32_t)run->rings;
    fracture.rays = (uint32_t)run->rays;
    fracture.radius = 0.8F;
    fracture.inner_material = brz_scene_add_look(scene, 0xeafff8, 1, 0.2, 0);
    brz_rigid_def def = brz_rigid_def_default();
    def.simulation = BRZ_SIMULATION_STATIC;
    def.material = brz_material_preset(brz_scene_world(scene), BRZ_PRESET_GLASS);
    def.demolition = BRZ_DEMOLITION_RUNTIME;
    def.fracture = &fracture;
    def.use_damage = 1;
    def.max_damage = 50;
    brz_dvec3 centre = {0, SILL + pane_size.y / 2, 0};
    run->pane = brz_scene_add_box(scene, centre, pane_size, BRZ_LOOK_GLASS, &def);
    run->aim.x = brz_scene_random(scene, -0.25, 0.25);
    run->aim.y = centre.y + brz_scene_random(scene, -0.1, 0.2);
}

static void fire(brz_scene *scene, void *user) {
    const Window *run = user;
    brz_world *world = brz_scene_world(scene);
    brz_gun_def def = brz_gun_def_default();
    def.radius = 0.7F;
    def.impulse = 35;
    def.max_speed = 5;
    brz_gun gun;
    brz_shot shot;
    BRZ_MUST(scene, brz_gun_create(world, &def, &gun));
    BRZ_MUST(scene, brz_gun_fire(world, gun, (brz_dvec3){run->aim.x, run->aim.y, -5},
                                 (brz_dvec3){0, 0, 1}, &shot));
    BRZ_EXPECT_NEAR(scene, distance_between(shot.point, run->aim), pane_size.z / 2, 0.002);

    /* Shards by the hole are much smaller than those at the frame, and fly faster. */
    double count[2] = {0}, mass[2] = {0}, speed[2] = {0};
    for (uint32_t i = 0; i < state_of(scene, run->pane).child_count; i++) {
        brz_rigid_state shard = piece_of(scene, run->pane, i);
        int is_far = distance_between(shard.centre, run->aim) > 0.35;
        count[is_far]++;
        mass[is_far] += shard.mass;
        speed[is_far] += shard.velocity.z;
    }
    double mass_far_to_near = (mass[1] / count[1]) / (mass[0] / count[0]);
    double speed_far_to_near = (speed[1] / count[1]) / (speed[0] / count[0]);
    BRZ_EXPECT(scene, mass_far_to_near, >, 2);
    BRZ_EXPECT_NEAR(scene, speed_far_to_near, 0.4, 0.4);
    brz_scene_metric(scene, "mass_far_to_near", mass_far_to_near, 0.1);
}

static void check_shards(brz_scene *scene, void *user) {
    const Window *run = user;
    double glass_mass = 2500.0 * pane_size.x * pane_size.y * pane_size.z;
    Rubble shards = expect_sound_rubble(scene, run->pane, glass_mass);
    BRZ_EXPECT(scene, shards.pieces, >=, 0.7 * run->rings * run->rays);
    BRZ_EXPECT(scene, shards.centre.y, <, SILL);
    BRZ_EXPECT(scene, shards.centre.z, >, 0);
}

BRZ_SCENE(scene) {
    Window *run = brz_scene_allocate(scene, sizeof *run);
    brz_scene_describe(scene, "A bullet cracks a window in rings and rays", SECONDS);
    run->rings = floor(brz_scene_number(scene, "rings", 6, 3, 30, "of cracks about the hole"));
    run->rays = floor(brz_scene_number(scene, "rays", 18, 6, 60, "of cracks from the hole"));
    brz_scene_set_camera(scene, (brz_dvec3){2.0, 1.8, 4.7}, (brz_dvec3){0, 1.1, 0.3}, 0);
    brz_scene_on_start(scene, set_up, run);
    brz_scene_at(scene, FIRE_TIME, fire, run);
    brz_scene_check(scene, "the glass falls outside", SECONDS, SECONDS, check_shards, run);
}
