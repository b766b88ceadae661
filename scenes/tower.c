/* A gun shoots out the four piers of a tower. Its top stands for as long as one pier does, then
 * topples in one piece, and breaks on the ground. */
#include "common/masonry.h"

#define SECONDS 5.5
#define FIRST_SHOT 0.2 /* s */
#define SHOT_INTERVAL 0.1
#define SHOTS 10
#define LAST_SHOT (FIRST_SHOT + (SHOTS - 1) * SHOT_INTERVAL)

enum { WIDTH = 6, PIER_COURSES = 5, COURSES = 16 }; /* in units */
static const float unit = 0.5F;                     /* m; a stone is two long */

typedef struct Tower {
    brz_structure structure;
    brz_gun gun;
    double volume;
    uint32_t top_count;
} Tower;

/* `along` and `length` are in units, from the corner where that side of the tower begins. */
static void lay_stone(brz_scene *scene, Tower *run, brz_model model, const Palette *palette,
                      int side, int along, int length, int course) {
    double u = (along + length / 2.0 - WIDTH / 2.0) * unit * (side < 2 ? 1 : -1);
    double v = (WIDTH - 1) / 2.0 * unit * (side < 2 ? 1 : -1);
    double y = (course + 0.5) * unit;
    float size = (float)length * unit;
    lay_block(scene, model, palette, side % 2 ? (brz_dvec3){v, y, -u} : (brz_dvec3){u, y, v},
              side % 2 ? (brz_vec3){unit, unit, size} : (brz_vec3){size, unit, unit});
    run->volume += size * unit * unit;
    run->top_count += course >= PIER_COURSES;
}

static brz_model lay_tower(brz_scene *scene, Tower *run) {
    brz_model model = start_model(scene);
    Palette stone = mix_palette(scene, 0xcdb48c);
    for (int course = 0; course < PIER_COURSES + COURSES; course++) {
        int row = course - PIER_COURSES;
        for (int side = 0; side < 4; side++) {
            if (row < 0) {
                lay_stone(scene, run, model, &stone, side, 0, 1, course);
                continue;
            }
            /* The sides take turns at the corners, which gives a running bond. */
            for (int along = (row + side) % 2; along < WIDTH - 1; along += 2) {
                bool is_window = along == 2 && row % 6 >= 2 && row % 6 < 4;
                bool is_crenel = row == COURSES - 1 && along != 0 && along != WIDTH - 2;
                if (!is_window && !is_crenel) {
                    lay_stone(scene, run, model, &stone, side, along, 2, course);
                }
            }
        }
    }
    return model;
}

static void set_up(brz_scene *scene, void *user) {
    Tower *run = user;
    brz_scene_add_floor(scene);
    brz_rigid_def shards = brz_rigid_def_default();
    shards.model = lay_tower(scene, run);
    shards.activate_by_impact = 1;
    brz_cluster_def cluster = brz_cluster_def_default();
    cluster.distance = 0.7F;
    cluster.shard_area = 0.45F;
    brz_structure_def def = brz_structure_def_default();
    def.bonding = BRZ_BONDING_MESH;
    def.cluster = &cluster;
    run->structure = build_structure(scene, def, &shards);
    anchor_box(scene, run->structure, (brz_dvec3){0, 0, 0}, (brz_vec3){5, unit / 2, 5});

    brz_gun_def gun = brz_gun_def_default();
    gun.seed = brz_scene_seed(scene);
    gun.spread = 0.01F;
    gun.impulse = 4000;
    gun.radius = 0;
    BRZ_MUST(scene, brz_gun_create(brz_scene_world(scene), &gun, &run->gun));
}

/* The piers at +x lose all four free stones, from the top down, and those at -x only their top
 * ones, so that their stumps trip the tower. */
static void shoot(brz_scene *scene, void *user) {
    const Tower *run = user;
    long shot = lround((brz_scene_time(scene) - FIRST_SHOT) / SHOT_INTERVAL);
    double edge = (WIDTH - 1) / 2.0 * unit;
    double side = shot % 2 ? 1 : -1;
    long course = PIER_COURSES - 1 - (shot < SHOTS - 2 ? shot / 2 : 0);
    brz_dvec3 target = {shot < SHOTS - 2 ? edge : -edge, ((double)course + 0.5) * unit,
                        side * edge};
    brz_dvec3 heading = {-0.6, 0, -side};
    brz_dvec3 origin = {target.x - heading.x, target.y, target.z - heading.z};
    BRZ_MUST(scene, brz_gun_fire(brz_scene_world(scene), run->gun, origin, heading, NULL));
}

static void check_standing(brz_scene *scene, void *user) {
    const Tower *run = user;
    brz_structure_state tower = structure_state_of(scene, run->structure);
    BRZ_EXPECT(scene, tower.standing_count, ==, tower.shard_count - (SHOTS - 1));
}

static void check_falling(brz_scene *scene, void *user) {
    const Tower *run = user;
    brz_structure_state tower = structure_state_of(scene, run->structure);
    BRZ_EXPECT(scene, tower.cluster_count, ==, 1);
    BRZ_EXPECT(scene, tower.clustered_count, ==, run->top_count);
}

static void check_ruin(brz_scene *scene, void *user) {
    const Tower *run = user;
    brz_structure_state tower = structure_state_of(scene, run->structure);
    Rubble rubble = expect_sound_ruin(scene, run->structure, 2400 * run->volume);
    BRZ_EXPECT(scene, brz_scene_event_count(scene, BRZ_EVENT_DEMOLITION), >=, 1);
    BRZ_EXPECT(scene, tower.clustered_count, <, 0.9 * run->top_count);
    BRZ_EXPECT(scene, rubble.centre.x, >, 3);
    BRZ_EXPECT(scene, rubble.centre.y, <, 2);
    brz_scene_metric(scene, "ruin_distance", rubble.centre.x, 1.5);
}

BRZ_SCENE(scene) {
    Tower *run = brz_scene_allocate(scene, sizeof *run);
    brz_scene_describe(scene, "A tower's piers are shot out; its top falls whole, then breaks",
                       SECONDS);
    brz_scene_set_camera(scene, (brz_dvec3){11, 7, 22}, (brz_dvec3){5, 4.8, 0}, 0);
    brz_scene_on_start(scene, set_up, run);
    for (int i = 0; i < SHOTS; i++) {
        brz_scene_at(scene, FIRST_SHOT + i * SHOT_INTERVAL, shoot, run);
    }
    double before = LAST_SHOT - SHOT_INTERVAL / 2;
    brz_scene_check(scene, "it stands on its last pier", before, before, check_standing, run);
    brz_scene_check(scene, "the top falls in one piece", LAST_SHOT + 0.5, LAST_SHOT + 0.5,
                    check_falling, run);
    brz_scene_check(scene, "it breaks on the ground", 0, SECONDS, check_ruin, run);
}
