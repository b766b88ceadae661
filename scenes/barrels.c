/* One shot sets off a row of drums, which take the crates beside them along. */
#include "common/prop_models.h"

#define SECONDS 5.0
#define SPACING 1.6 /* m */

enum { DRUMS = 8, CRATES = 3 };

typedef struct Yard {
    double delay;
    brz_prop drums[DRUMS], crates[CRATES], spared;
    uint32_t explosions;
} Yard;

static double place_of(double drum) {
    return SPACING * (drum - (DRUMS - 1) / 2.0);
}

static void set_up(brz_scene *scene, void *user) {
    Yard *run = user;
    brz_world *world = brz_scene_world(scene);
    brz_scene_add_floor(scene);
    give_effects(scene, BRZ_PRESET_WOOD, "sawdust", "");
    give_effects(scene, BRZ_PRESET_LIGHT_METAL, "smoke", "");

    brz_prop_def def = brz_prop_def_default();
    def.seed = brz_scene_seed(scene);
    def.model = crate_model(scene);
    def.mass = 60;
    def.health = 40;
    def.collision_multiplier = 0;
    def.outward_impulse = 60;
    for (int i = 0; i < CRATES; i++) {
        def.pose = upright_at(place_of(1.5 + 2 * i), 0, -1.2);
        BRZ_MUST(scene, brz_prop_create(world, &def, &run->crates[i]));
    }

    def.model = drum_model(scene);
    def.mass = 80;
    def.health = 50;
    def.outward_impulse = 200;
    def.explosion_radius = 2.6F;
    def.explosion_inner_radius = 1;
    def.explosion_damage = 150;
    def.explosion_impulse = 120;
    def.explosion_delay = (float)run->delay;
    for (int i = 0; i < DRUMS; i++) {
        def.pose = upright_at(place_of(i), 0, i == 0 ? 0 : brz_scene_random(scene, -0.15, 0.15));
        BRZ_MUST(scene, brz_prop_create(world, &def, &run->drums[i]));
    }
    def.pose = upright_at(0, 0, -5.5);
    BRZ_MUST(scene, brz_prop_create(world, &def, &run->spared));
}

static void fire(brz_scene *scene, void *user) {
    (void)user;
    brz_world *world = brz_scene_world(scene);
    brz_gun gun;
    BRZ_MUST(scene, brz_gun_create(world, NULL, &gun));
    BRZ_MUST(scene, brz_gun_fire(world, gun, (brz_dvec3){place_of(0), 0.5, 8},
                                 (brz_dvec3){0, 0, -1}, NULL));
}

static void check_order(brz_scene *scene, const brz_event *event, void *user) {
    Yard *run = user;
    int is_next_in_line =
        run->explosions < DRUMS && event->prop.bits == run->drums[run->explosions].bits;
    BRZ_EXPECT(scene, is_next_in_line, ==, 1);
    run->explosions++;
    brz_scene_metric(scene, "last_explosion", event->time, 0.1);
}

static void check_yard(brz_scene *scene, void *user) {
    const Yard *run = user;
    BRZ_EXPECT(scene, run->explosions, ==, DRUMS);
    BRZ_EXPECT(scene, state_of_prop(scene, run->spared).is_dead, ==, 0);
    for (int i = 0; i < DRUMS + CRATES; i++) {
        brz_prop prop = i < DRUMS ? run->drums[i] : run->crates[i - DRUMS];
        BRZ_EXPECT(scene, state_of_prop(scene, prop).is_dead, ==, 1);
        BRZ_EXPECT(scene, survey_leavings(scene, prop).lowest, >, -0.03);
        BRZ_EXPECT(scene, survey_leavings(scene, prop).lowest_particle, >, -0.2);
    }
}

BRZ_SCENE(scene) {
    Yard *run = brz_scene_allocate(scene, sizeof *run);
    brz_scene_describe(scene, "One shot sets off a chain of exploding drums", SECONDS);
    run->delay =
        brz_scene_number(scene, "delay", 0.15, 0, 0.3, "from a drum's death to its blast, s");
    brz_scene_set_camera(scene, (brz_dvec3){-2, 4.5, 14}, (brz_dvec3){-0.4, 1.2, 0}, 0);
    brz_scene_on_start(scene, set_up, run);
    brz_scene_at(scene, 0.2, fire, run);
    brz_scene_on_event(scene, BRZ_EVENT_EXPLOSION, check_order, run);
    brz_scene_check(scene, "all but the far drum are gone", 0, SECONDS, check_yard, run);
}
