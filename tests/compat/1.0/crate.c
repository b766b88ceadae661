/* A scene written against release 1.0. It never changes. */
#include <brisance/brisance.h>
#include <brisance/scene.h>

static void set_up(brz_scene *scene, void *height) {
    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.amount = 30;
    fracture.seed = brz_scene_seed(scene);
    brz_rigid_def def = brz_rigid_def_default();
    def.demolition = BRZ_DEMOLITION_RUNTIME;
    def.fracture = &fracture;
    brz_scene_add_floor(scene);
    brz_scene_add_box(scene, (brz_dvec3){0, *(double *)height, 0}, (brz_vec3){1, 1, 1},
                      BRZ_LOOK_CONCRETE, &def);
}

static void check_pieces(brz_scene *scene, void *user) {
    (void)user;
    brz_counters counters;
    BRZ_MUST(scene, brz_world_get_counters(brz_scene_world(scene), &counters));
    BRZ_EXPECT(scene, counters.live_pieces, ==, 30);
}

BRZ_SCENE(scene) {
    double *height = brz_scene_allocate(scene, sizeof *height);
    *height = brz_scene_number(scene, "height", 6, 0.5, 20, "of the crate's centre, m");
    brz_scene_describe(scene, "A crate falls and breaks", 2.5);
    brz_scene_on_start(scene, set_up, height);
    brz_scene_check(scene, "it breaks", 2.5, 2.5, check_pieces, NULL);
}
