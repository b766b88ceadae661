/* A ball that is thrown level, and whose figures any engine gets nearly right. */
#include <brisance/brisance.h>
#include <brisance/scene.h>

typedef struct Coast {
    double speed;
    brz_rigid ball;
} Coast;

static void set_up(brz_scene *scene, void *user) {
    Coast *run = user;
    run->ball =
        brz_scene_add_ball(scene, (brz_dvec3){0, 10, 0}, 0.1, (brz_dvec3){run->speed, 0, 0});
}

static void measure(brz_scene *scene, void *user) {
    const Coast *run = user;
    brz_rigid_state ball;
    BRZ_MUST(scene, brz_rigid_get_state(brz_scene_world(scene), run->ball, &ball));
    brz_scene_metric(scene, "distance", ball.pose.position.x, 0.1);
}

BRZ_SCENE(scene) {
    Coast *run = brz_scene_allocate(scene, sizeof *run);
    run->speed = brz_scene_number(scene, "speed", 1, 0, 100, "of the ball, m/s");
    brz_scene_describe(scene, "A ball coasts", 2);
    brz_scene_on_start(scene, set_up, run);
    brz_scene_at(scene, 0.25, measure, run);
}
