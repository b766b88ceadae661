/* Three rounds kill a crate, or the user's prop. */
#define _POSIX_C_SOURCE 200809L

#include "common/prop_models.h"

#include <brisance/bullet.h>

#include <glob.h>
#include <stdio.h>
#include <string.h>

#define SECONDS 3.0
#define FIRE_TIME 0.1
#define INTERVAL 0.15

typedef struct Range {
    const char *model, *dead;
    double lifetime;
    brz_prop prop;
} Range;

/* With no `dead` setting, target.gltf takes files such as target_pieces_A.gltf beside it. */
static void load_dead_models(brz_scene *scene, const Range *run, brz_prop_def *def) {
    char *pattern = brz_scene_allocate(scene, 2 * strlen(run->model) + sizeof "_piece*");
    const char *dot = strrchr(run->model, '.');
    char *end = pattern;
    for (const char *c = run->model; *c; c++) {
        const char *before = c == dot ? "_piece*" : strchr("*?[\\", *c) ? "\\" : "";
        end += sprintf(end, "%s%c", before, *c);
    }

    glob_t found = {0};
    (void)glob(*run->dead ? run->dead : pattern, *run->dead ? GLOB_NOCHECK : 0, NULL, &found);
    /* Copied, since a file that fails to load does not return. */
    size_t count = found.gl_pathc;
    char **paths = brz_scene_allocate(scene, (count + 1) * sizeof *paths);
    for (size_t i = 0; i < count; i++) {
        size_t size = strlen(found.gl_pathv[i]) + 1;
        paths[i] = memcpy(brz_scene_allocate(scene, size), found.gl_pathv[i], size);
    }
    globfree(&found);
    brz_model *models = brz_scene_allocate(scene, (count + 1) * sizeof *models);
    for (size_t i = 0; i < count; i++) {
        models[i] = brz_scene_load_model(scene, paths[i]);
    }
    def->dead_models = models;
    def->dead_model_count = (uint32_t)count;
}

static brz_body_state body_of(brz_scene *scene, brz_prop prop) {
    brz_body_state body;
    BRZ_MUST(scene,
             brz_body_get_state(brz_scene_world(scene), state_of_prop(scene, prop).body, &body));
    return body;
}

/* Makes it 1 m across and stands it on the origin. Only a prop knows which meshes are alive, so a
 * first one is made to be measured. */
static void fit(brz_scene *scene, brz_prop_def *def) {
    brz_world *world = brz_scene_world(scene);
    brz_prop trial;
    if (brz_prop_create(world, def, &trial) != BRZ_OK) {
        brz_scene_reject(scene, "%s", brz_world_error(world));
    }
    brz_visual_state visual;
    brz_mesh placed;
    brz_mesh_view view;
    BRZ_MUST(scene, brz_visual_get_state(world, state_of_prop(scene, trial).visual, &visual));
    BRZ_MUST(scene, brz_mesh_merge(world, &visual.mesh, &visual.pose, NULL, 1, &placed));
    BRZ_MUST(scene, brz_mesh_get_view(world, placed, &view));
    brz_vec3 low = view.low;
    brz_vec3 high = view.high;
    def->scale = 1 / fmaxf(high.x - low.x, fmaxf(high.y - low.y, high.z - low.z));
    def->pose = upright_at(-def->scale * (low.x + high.x) / 2, -def->scale * low.y,
                           -def->scale * (low.z + high.z) / 2);
    BRZ_MUST(scene, brz_mesh_destroy(world, placed));
    BRZ_MUST(scene, brz_prop_destroy(world, trial));
    while (brz_world_poll_event(world)) {
    }
}

static void set_up(brz_scene *scene, void *user) {
    Range *run = user;
    brz_world *world = brz_scene_world(scene);
    give_effects(scene, BRZ_PRESET_WOOD, "sawdust", "splinters");
    brz_prop_def def = brz_prop_def_default();
    def.model = *run->model ? brz_scene_load_model(scene, run->model) : crate_model(scene);
    if (*run->model) {
        load_dead_models(scene, run, &def);
        fit(scene, &def);
    }
    brz_scene_add_floor(scene);
    def.motion = BRZ_MOTION_STATIC;
    def.material = brz_material_preset(world, BRZ_PRESET_WOOD);
    def.mass = 60;
    def.seed = brz_scene_seed(scene);
    def.lifetime = (float)run->lifetime;
    def.outward_impulse = 110;
    BRZ_MUST(scene, brz_prop_create(world, &def, &run->prop));
}

/* At the first line that meets it, from the middle outward: the middle might be a hole. */
static void fire(brz_scene *scene, void *user) {
    const Range *run = user;
    brz_world *world = brz_scene_world(scene);
    brz_body_state body = body_of(scene, run->prop);
    brz_dvec3 aim = body.pose.position;
    brz_dvec3 muzzle = {-4, 1.5, 2};
    brz_bullet_ray_hit hit = {0};
    for (int attempt = 0;
         attempt < 1000 && hit.body.bits != state_of_prop(scene, run->prop).body.bits; attempt++) {
        double reach = fmin(0.02 + attempt / 200.0, 0.6);
        aim.y = body.pose.position.y + brz_scene_random(scene, -reach, reach);
        aim.z = body.pose.position.z + brz_scene_random(scene, -reach, reach);
        brz_dvec3 beyond = {2 * aim.x - muzzle.x, 2 * aim.y - muzzle.y, 2 * aim.z - muzzle.z};
        BRZ_MUST(scene, brz_bullet_cast_ray(world, muzzle, beyond, 0, &hit));
    }
    brz_gun_def def = brz_gun_def_default();
    def.damage = 40;
    def.impulse = 70;
    def.rounds = 3;
    def.interval = (float)INTERVAL;
    brz_gun gun;
    BRZ_MUST(scene, brz_gun_create(world, &def, &gun));
    brz_dvec3 way = {aim.x - muzzle.x, aim.y - muzzle.y, aim.z - muzzle.z};
    BRZ_MUST(scene, brz_gun_fire(world, gun, muzzle, way, NULL));
}

static void check_wounded(brz_scene *scene, void *user) {
    const Range *run = user;
    BRZ_EXPECT(scene, state_of_prop(scene, run->prop).is_dead, ==, 0);
    BRZ_EXPECT_NEAR(scene, state_of_prop(scene, run->prop).damage, 80, 0.1);
}

static void check_dead(brz_scene *scene, void *user) {
    const Range *run = user;
    brz_prop_state prop = state_of_prop(scene, run->prop);
    Leavings leavings = survey_leavings(scene, run->prop);
    BRZ_EXPECT(scene, prop.is_dead, ==, 1);
    BRZ_EXPECT(scene, brz_scene_event_count(scene, BRZ_EVENT_EFFECT), >, 0);
    BRZ_EXPECT(scene, leavings.lowest, >, -0.03);
    BRZ_EXPECT(scene, leavings.lowest_particle, >, -0.2);
    if (!*run->model) {
        BRZ_EXPECT(scene, prop.piece_count, ==, CRATE_PIECES);
        BRZ_EXPECT(scene, leavings.lasting, ==, 1 + CRATE_ENTITIES);
    }
    if (run->lifetime < SECONDS - 0.5) {
        BRZ_EXPECT(scene, leavings.particles, ==, 0);
    }
    brz_scene_metric(scene, "prop_pieces", prop.piece_count, 0);
}

BRZ_SCENE(scene) {
    Range *run = brz_scene_allocate(scene, sizeof *run);
    brz_scene_describe(scene, "Three rounds kill a crate, or your prop", SECONDS);
    run->model = brz_scene_text(scene, "model", "", "a prop's file, in place of the crate");
    run->dead =
        brz_scene_text(scene, "dead", "", "its dead model, or a pattern such as 'piece_*.glb'");
    run->lifetime = brz_scene_number(scene, "lifetime", 10, 0, 1000, "of particles, s");
    if (*run->dead && !*run->model) {
        brz_scene_reject(scene, "the setting 'dead' needs the setting 'model'");
    }
    brz_scene_set_camera(scene, (brz_dvec3){-1.2, 1.9, 3.8}, (brz_dvec3){0.3, 0.4, 0}, 0);
    brz_scene_on_start(scene, set_up, run);
    brz_scene_at(scene, FIRE_TIME, fire, run);
    double wounded = FIRE_TIME + 1.5 * INTERVAL;
    brz_scene_check(scene, "two rounds wound it", 0, wounded, check_wounded, run);
    brz_scene_check(scene, "the third kills it", 0, SECONDS, check_dead, run);
}
