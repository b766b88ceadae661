/* Five blocks break, and their pieces end in each of the five ways. */
#include "common/rubble.h"

#define SECONDS 4.0
#define LIFE_TIME 1.4
#define LIFE_VARIATION 0.3
#define FADE_TIME 1.4
#define PIECES 14

typedef struct Fading {
    brz_rigid blocks[5]; /* by brz_fade */
} Fading;

static void set_up(brz_scene *scene, void *user) {
    static const brz_look looks[] = {BRZ_LOOK_PLASTER, BRZ_LOOK_YELLOW, BRZ_LOOK_RED,
                                     BRZ_LOOK_GREEN, BRZ_LOOK_BLUE};
    Fading *run = user;
    brz_scene_add_floor(scene);
    for (uint32_t i = 0; i < LENGTH(run->blocks); i++) {
        brz_fracture_def fracture = brz_fracture_def_default();
        fracture.seed = brz_scene_seed(scene) + i;
        fracture.amount = PIECES;
        brz_rigid_def def = brz_rigid_def_default();
        def.demolition = BRZ_DEMOLITION_RUNTIME;
        def.fracture = &fracture;
        def.solidity = 0.3F;
        def.velocity.y = -2;
        def.pose.rotation = turn_about((brz_vec3){1, 1, 0.3F}, 0.7);
        def.fade = (brz_fade)i;
        def.lifetime = (float)LIFE_TIME;
        def.lifetime_variation = (float)LIFE_VARIATION;
        def.fade_time = (float)FADE_TIME;
        run->blocks[i] = brz_scene_add_box(scene, (brz_dvec3){2.2 * i - 4.4, 1.6, 0},
                                           (brz_vec3){0.9F, 0.9F, 0.9F}, looks[i], &def);
    }
}

static uint32_t count_in_phase(brz_scene *scene, brz_rigid block, brz_rigid_phase phase) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < state_of(scene, block).child_count; i++) {
        count += piece_of(scene, block, i).phase == phase;
    }
    return count;
}

static void check_life(brz_scene *scene, void *user) {
    const Fading *run = user;
    for (uint32_t i = 0; i < LENGTH(run->blocks); i++) {
        BRZ_EXPECT(scene, count_in_phase(scene, run->blocks[i], BRZ_RIGID_WHOLE), ==, PIECES);
    }
}

static void check_fading(brz_scene *scene, void *user) {
    const Fading *run = user;
    Rubble sinking = survey_rubble(scene, run->blocks[BRZ_FADE_MOVE_DOWN]);
    BRZ_EXPECT(scene, sinking.pieces, ==, PIECES);
    BRZ_EXPECT(scene, sinking.lowest, <, -0.1);
    brz_visual_state shrinking;
    brz_visual visual = piece_of(scene, run->blocks[BRZ_FADE_SCALE_DOWN], 0).visual;
    BRZ_MUST(scene, brz_visual_get_state(brz_scene_world(scene), visual, &shrinking));
    BRZ_EXPECT_NEAR(scene, shrinking.scale.x, 0.5, 0.3);
    BRZ_EXPECT(scene, survey_rubble(scene, run->blocks[BRZ_FADE_DESTROY]).pieces, ==, 0);
}

static void check_end(brz_scene *scene, void *user) {
    const Fading *run = user;
    uint32_t staying = count_in_phase(scene, run->blocks[BRZ_FADE_NONE], BRZ_RIGID_WHOLE);
    uint32_t excluded = count_in_phase(scene, run->blocks[BRZ_FADE_EXCLUDE], BRZ_RIGID_EXCLUDED);
    BRZ_EXPECT(scene, staying, ==, PIECES);
    BRZ_EXPECT(scene, excluded, ==, PIECES);
    BRZ_EXPECT(scene, survey_rubble(scene, (brz_rigid){0}).pieces, ==, 2 * PIECES);
}

static void check_events(brz_scene *scene, void *user) {
    (void)user;
    BRZ_EXPECT(scene, brz_scene_event_count(scene, BRZ_EVENT_FADE), ==, 4 * PIECES);
}

BRZ_SCENE(scene) {
    Fading *run = brz_scene_allocate(scene, sizeof *run);
    const double landing = 0.25;
    const double half_faded = landing + LIFE_TIME + (LIFE_VARIATION + FADE_TIME) / 2;
    brz_scene_describe(scene, "Pieces stay, leave the simulation, sink, shrink or vanish", SECONDS);
    brz_scene_set_camera(scene, (brz_dvec3){0, 5.5, 11.5}, (brz_dvec3){0, 0.3, 0}, 0);
    brz_scene_on_start(scene, set_up, run);
    brz_scene_check(scene, "none fades early", LIFE_TIME, LIFE_TIME, check_life, run);
    brz_scene_check(scene, "each fades in its way", half_faded, half_faded, check_fading, run);
    brz_scene_check(scene, "two heaps remain", SECONDS, SECONDS, check_end, run);
    brz_scene_check(scene, "each fade is an event", 0, SECONDS, check_events, NULL);
}
