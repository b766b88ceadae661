/* Rounds, then a rocket, then a wrecking ball go through a wall, or the user's model. */
#include "common/brickwork.h"
#include "common/holes.h"

#define SECONDS 7.0
#define ROCKET_TIME 2.4
#define BALL_TIME 4.2
#define SIZE 6.0  /* m */
#define RANGE 8.0 /* m from which it is shot */

enum { ROUNDS = 14 };

typedef struct Breach {
    const char *model, *material;
    brz_rigid wall, ball;
    brz_vec3 size;
    double volume, crumbs; /* of the whole level */
    double wall_volume;
} Breach;

static brz_look look_of(brz_material material, brz_world *world) {
    static const struct {
        brz_preset preset;
        brz_look look;
    } looks[] = {{BRZ_PRESET_BRICK, BRZ_LOOK_BRICK},
                 {BRZ_PRESET_WOOD, BRZ_LOOK_WOOD},
                 {BRZ_PRESET_GLASS, BRZ_LOOK_GLASS},
                 {BRZ_PRESET_ICE, BRZ_LOOK_ICE},
                 {BRZ_PRESET_CONCRETE, BRZ_LOOK_CONCRETE}};
    for (size_t i = 0; i < LENGTH(looks); i++) {
        if (brz_material_preset(world, looks[i].preset).bits == material.bits) {
            return looks[i].look;
        }
    }
    return BRZ_LOOK_STONE;
}

static void set_up(brz_scene *scene, void *user) {
    Breach *run = user;
    brz_world *world = brz_scene_world(scene);
    brz_scene_add_floor(scene);
    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.seed = brz_scene_seed(scene);
    brz_rigid_def def = local_def(scene, BRZ_PRESET_BRICK);
    def.fracture = &fracture;
    def.material = brz_material_find(world, run->material);
    brz_material_def material;
    if (brz_material_get_def(world, def.material, &material) != BRZ_OK || !material.breakable) {
        brz_scene_reject(scene, "material is '%s', which is not a preset that breaks",
                         run->material);
    }
    if (*run->model) {
        brz_mesh_view mesh;
        def.mesh = brz_scene_load_mesh(scene, run->model, SIZE);
        BRZ_MUST(scene, brz_mesh_get_view(world, def.mesh, &mesh));
        def.pose.position.y = -mesh.low.y;
        run->size = (brz_vec3){2 * mesh.high.x, 2 * mesh.high.y, 2 * mesh.high.z};
        BRZ_MUST(scene, brz_rigid_create(world, &def, &run->wall));
        BRZ_MUST(scene, brz_rigid_prepare(world, run->wall));
    } else {
        run->size = (brz_vec3){SIZE, SIZE / 2, 0.22F};
        run->wall = add_block(scene, (brz_dvec3){0, SIZE / 4, 0}, run->size,
                              look_of(def.material, world), def);
    }
    run->wall_volume = state_of(scene, run->wall).volume;
    run->volume = volume_in_world(scene);
}

/* Shares of its width from the middle, and of its height. */
static brz_dvec3 place_on(const Breach *run, double across, double up, double z) {
    return (brz_dvec3){across * run->size.x, up * run->size.y, z};
}

static void fire(brz_scene *scene, void *user) {
    const Breach *run = user;
    double across = brz_scene_random(scene, -0.44, -0.18), up = brz_scene_random(scene, 0.25, 0.85);
    fire_round(scene, place_on(run, 0.8 * across, up, RANGE), place_on(run, across, up, 0),
               brz_scene_random(scene, 0.05, 0.1));
}

static void launch_rocket(brz_scene *scene, void *user) {
    const Breach *run = user;
    brz_world *world = brz_scene_world(scene);
    brz_bullet_ray_hit hit;
    BRZ_MUST(scene, brz_bullet_cast_ray(world, place_on(run, 0.02, 0.4, RANGE),
                                        place_on(run, 0.02, 0.4, -RANGE), 0, &hit));
    brz_bomb_def def = brz_bomb_def_default();
    def.position = hit.body.bits != 0 ? hit.point : place_on(run, 0.02, 0.4, 0);
    def.range = 0.95F;
    brz_bomb bomb;
    BRZ_MUST(scene, brz_bomb_create(world, &def, &bomb));
    BRZ_MUST(scene, brz_bomb_explode(world, bomb));
}

static void throw_ball(brz_scene *scene, void *user) {
    Breach *run = user;
    run->ball = brz_scene_add_ball(scene, place_on(run, 0.33, 0.55, run->size.z / 2 + 3), 0.35,
                                   (brz_dvec3){0, 1, -20});
    run->volume += state_of(scene, run->ball).volume;
}

static void check_breach(brz_scene *scene, void *user) {
    const Breach *run = user;
    brz_rigid_state wall = state_of(scene, run->wall);
    double lost = wall.phase == BRZ_RIGID_WHOLE ? 1 - wall.volume / run->wall_volume : 1;
    BRZ_EXPECT_NEAR(scene, volume_in_world(scene) + run->crumbs, run->volume,
                    1e-4 * run->wall_volume);
    BRZ_EXPECT(scene, lost, >, 0);
    if (!*run->model) {
        BRZ_EXPECT(scene, lost, <, 0.35);
        BRZ_EXPECT(scene, state_of(scene, run->ball).centre.z, <, -5);
    }
    brz_scene_metric(scene, "share_lost", lost, 0.02);
}

BRZ_SCENE(scene) {
    Breach *run = brz_scene_allocate(scene, sizeof *run);
    brz_scene_describe(scene, "Rounds, a rocket and a ball hole a wall, or your model", SECONDS);
    run->model = brz_scene_text(scene, "model", "", "a model file, in place of the wall");
    run->material =
        brz_scene_text(scene, "material", "brick", "a preset, such as concrete or wood");
    double back = *run->model ? 1.9 : 1;
    brz_scene_set_camera(scene, (brz_dvec3){2.2 * back, 2 * back, 7.6 * back},
                         (brz_dvec3){0, 1.35 * back, 0}, 0);
    brz_scene_on_start(scene, set_up, run);
    for (int i = 0; i < ROUNDS; i++) {
        brz_scene_at(scene, 0.2 + 0.11 * i, fire, run);
    }
    brz_scene_at(scene, ROCKET_TIME, launch_rocket, run);
    brz_scene_at(scene, BALL_TIME, throw_ball, run);
    brz_scene_on_event(scene, BRZ_EVENT_EFFECT, add_up_crumbs, &run->crumbs);
    brz_scene_check(scene, "it has holes, and no volume is lost", 0, SECONDS, check_breach, run);
}
