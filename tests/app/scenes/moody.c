/* A falling ball that goes wrong in a chosen way, for one seed. */
#include <brisance/brisance.h>
#include <brisance/scene.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct Moody {
    const char *mood;
    double bad_seed, speed;
    brz_rigid ball;
} Moody;

static int feels(brz_scene *scene, const Moody *run, const char *mood) {
    return (double)brz_scene_seed(scene) == run->bad_seed && strcmp(run->mood, mood) == 0;
}

static void set_up(brz_scene *scene, void *user) {
    Moody *run = user;
    double radius = feels(scene, run, "misbuild") ? -1 : 0.1;
    run->ball = brz_scene_add_ball(scene, (brz_dvec3){0, 10, 0}, radius, (brz_dvec3){0, 0, 0});
    printf("a scene may print\n");
}

static void misbehave(brz_scene *scene, void *user) {
    const Moody *run = user;
    brz_rigid_state ball;
    BRZ_MUST(scene, brz_rigid_get_state(brz_scene_world(scene), run->ball, &ball));
    brz_dvec3 velocity = {run->speed, ball.velocity.y, 0};
    BRZ_MUST(scene,
             brz_body_set_velocity(brz_scene_world(scene), ball.body, velocity, (brz_dvec3){0}));
    if (feels(scene, run, "crash")) {
        abort();
    }
    if (feels(scene, run, "exit")) {
        _exit(0);
    }
    while (feels(scene, run, "hang")) {
        pause();
    }
    if (feels(scene, run, "misuse")) {
        BRZ_MUST(scene, brz_rigid_activate(brz_scene_world(scene), (brz_rigid){0}));
    }
}

static void watch(brz_scene *scene, void *user) {
    const Moody *run = user;
    brz_rigid_state ball;
    BRZ_MUST(scene, brz_rigid_get_state(brz_scene_world(scene), run->ball, &ball));
    brz_scene_metric(scene, "distance", ball.centre.x, 0.1);
    brz_scene_metric(scene, "=height, \"y\"", ball.centre.y, 0.1);
}

static void check(brz_scene *scene, void *user) {
    const Moody *run = user;
    if (strcmp(run->mood, "fail") == 0) {
        BRZ_EXPECT(scene, brz_scene_seed(scene), !=, run->bad_seed);
    }
}

BRZ_SCENE(scene) {
    Moody *run = brz_scene_allocate(scene, sizeof *run);
    brz_scene_describe(scene, "Goes wrong on request", 1);
    run->mood =
        brz_scene_text(scene, "mood", "calm", "fail, crash, exit, hang, misuse or misbuild");
    run->bad_seed = brz_scene_number(scene, "bad_seed", 3, 0, 100, "the seed that shows the mood");
    run->speed = brz_scene_number(scene, "speed", 1, 0, 100, "sideways from 0.5 s on, m/s");
    brz_scene_text(scene, "label", "", "changes nothing");
    brz_scene_on_start(scene, set_up, run);
    brz_scene_at(scene, 0.5, misbehave, run);
    brz_scene_after_step(scene, watch, run);
    brz_scene_check(scene, "the seed is <good> & sound", 0, 1, check, run);
}
