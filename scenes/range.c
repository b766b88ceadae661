/* A shooting range: glass in a frame, a fence, brick and concrete each take the same rounds. */
#include "common/brickwork.h"
#include "common/holes.h"

#define SECONDS 4.5
#define SPACING 2.0 /* m between targets */
#define HEIGHT 1.8
#define WIDTH 1.6

enum { GLASS, FENCE, BRICK, CONCRETE, TARGETS, PLANKS = 8, ROUNDS = 5 };

typedef struct Range {
    brz_rigid targets[TARGETS]; /* of the fence, its first rail */
    brz_dvec3 first_aims[TARGETS];
    uint32_t fired;
    double volume, crumbs;
} Range;

static double x_of(int target) {
    return SPACING * (target - (TARGETS - 1) / 2.0);
}

static brz_rigid add_local(brz_scene *scene, brz_dvec3 centre, brz_vec3 size, brz_preset preset,
                           brz_look look) {
    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.seed = brz_scene_seed(scene);
    brz_rigid_def def = local_def(scene, preset);
    def.fracture = &fracture;
    return add_block(scene, centre, size, look, def);
}

static brz_rigid add_window(brz_scene *scene, double x) {
    for (int side = -1; side <= 1; side += 2) {
        add_fixture(scene, (brz_dvec3){x + side * (WIDTH / 2 - 0.04), HEIGHT / 2, 0},
                    (brz_vec3){0.08F, (float)HEIGHT, 0.08F}, BRZ_LOOK_STEEL);
        add_fixture(scene, (brz_dvec3){x, 1.06 + side * 0.7, 0},
                    (brz_vec3){(float)WIDTH - 0.16F, 0.08F, 0.08F}, BRZ_LOOK_STEEL);
    }
    return add_local(scene, (brz_dvec3){x, 1.06, 0},
                     (brz_vec3){(float)WIDTH - 0.16F, 1.32F, 0.006F}, BRZ_PRESET_GLASS,
                     BRZ_LOOK_GLASS);
}

/* Only the posts touch the ground: they hold the rails, and those the planks. */
static brz_rigid add_fence(brz_scene *scene, double x) {
    brz_rigid rail = {0};
    for (int side = -1; side <= 1; side += 2) {
        add_local(scene, (brz_dvec3){x + side * (WIDTH / 2 - 0.1), 0.8, -0.1},
                  (brz_vec3){0.09F, 1.6F, 0.09F}, BRZ_PRESET_WOOD, BRZ_LOOK_WOOD);
        rail = add_local(scene, (brz_dvec3){x, 0.95 - side * 0.6, -0.033},
                         (brz_vec3){(float)WIDTH, 0.09F, 0.044F}, BRZ_PRESET_WOOD, BRZ_LOOK_WOOD);
    }
    for (int i = 0; i < PLANKS; i++) {
        add_local(scene, (brz_dvec3){x + WIDTH * ((i + 0.5) / PLANKS - 0.5), 0.94, 0},
                  (brz_vec3){(float)WIDTH / PLANKS - 0.02F, 1.72F, 0.022F}, BRZ_PRESET_WOOD,
                  BRZ_LOOK_WOOD);
    }
    return rail;
}

static void set_up(brz_scene *scene, void *user) {
    Range *run = user;
    brz_scene_add_floor(scene);
    run->targets[GLASS] = add_window(scene, x_of(GLASS));
    run->targets[FENCE] = add_fence(scene, x_of(FENCE));
    run->targets[BRICK] =
        add_local(scene, (brz_dvec3){x_of(BRICK), HEIGHT / 2, 0},
                  (brz_vec3){(float)WIDTH, (float)HEIGHT, 0.1F}, BRZ_PRESET_BRICK, BRZ_LOOK_BRICK);
    run->targets[CONCRETE] = add_local(scene, (brz_dvec3){x_of(CONCRETE), HEIGHT / 2, -0.45},
                                       (brz_vec3){(float)WIDTH, (float)HEIGHT, 1},
                                       BRZ_PRESET_CONCRETE, BRZ_LOOK_CONCRETE);
    run->volume = volume_in_world(scene);
}

static void fire(brz_scene *scene, void *user) {
    Range *run = user;
    int target = (int)(run->fired % TARGETS), round = (int)(run->fired / TARGETS);
    double x = x_of(target) + 0.25 * (round - 2) + brz_scene_random(scene, -0.05, 0.05);
    brz_dvec3 aim = {x, (round % 2 ? 0.75 : 1.25) + brz_scene_random(scene, -0.15, 0.15), 0};
    run->first_aims[target] = round == 0 ? aim : run->first_aims[target];
    run->fired++;
    fire_round(scene, (brz_dvec3){aim.x, aim.y, 6}, aim, round % 2 ? 0.06 : 0.1);
}

static void check_targets(brz_scene *scene, void *user) {
    const Range *run = user;
    for (int i = 0; i < TARGETS; i++) {
        brz_dvec3 aim = run->first_aims[i];
        brz_bullet_ray_hit hit;
        BRZ_MUST(scene, brz_bullet_cast_ray(brz_scene_world(scene), (brz_dvec3){aim.x, aim.y, 0.1},
                                            (brz_dvec3){aim.x, aim.y, i == CONCRETE ? -1 : -0.03},
                                            0, &hit));
        int is_through = hit.body.bits == 0;
        BRZ_EXPECT(scene, state_of(scene, run->targets[i]).phase, ==, BRZ_RIGID_WHOLE);
        if (i != FENCE) { /* whose planks may have dropped into the line */
            BRZ_EXPECT(scene, is_through, ==, i != CONCRETE);
        }
        if (i == CONCRETE) {
            BRZ_EXPECT(scene, hit.point.z, <, 0);
            brz_scene_metric(scene, "crater_depth", 0.05 - hit.point.z, 0.03);
        }
    }
    BRZ_EXPECT_NEAR(scene, volume_in_world(scene) + run->crumbs, run->volume, 1e-4);
}

BRZ_SCENE(scene) {
    Range *run = brz_scene_allocate(scene, sizeof *run);
    brz_scene_describe(scene, "Rounds hole glass, a fence and brick, and crater concrete", SECONDS);
    brz_scene_set_camera(scene, (brz_dvec3){-0.9, 1.7, 8.4}, (brz_dvec3){0, 0.85, 0}, 0);
    brz_scene_on_start(scene, set_up, run);
    for (int i = 0; i < TARGETS * ROUNDS; i++) {
        brz_scene_at(scene, 0.2 + 0.1 * i, fire, run);
    }
    brz_scene_on_event(scene, BRZ_EVENT_EFFECT, add_up_crumbs, &run->crumbs);
    brz_scene_check(scene, "each has holes or craters, and stands", 0, SECONDS, check_targets, run);
}
