/* A car has stalled across the road, and others run into it from both ways. Two of them share one
 * model, and dent apart. */
#include "common/car.h"

#include <math.h>

#define SECONDS 3.5

enum { CARS = 6 };

typedef struct Pileup {
    double speed;
    Car cars[CARS];
} Pileup;

typedef struct Arrival {
    uint32_t color; /* 0 for the model of the car before */
    double x, z;    /* where its nose is bound for */
    double heading;
    double time; /* s until it is there; 0 for the stalled car */
} Arrival;

static const Arrival arrivals[CARS] = {
    {0xe8b81c, 2.1, 0.5, 1.35, 0},  {0xc8201c, -0.7, -0.9, 0.05, 0.2},
    {0x1f63b8, 1.3, 1.6, 3.2, 0.3}, {0xe4e4e0, 0.2, -3.5, -0.15, 0.8},
    {0, 0.2, 4.0, 3.0, 0.95},       {0x2c8a4a, -1.6, -1.5, 1.2, 1.3},
};

static void set_up(brz_scene *scene, void *user) {
    Pileup *run = user;
    brz_scene_add_floor(scene);
    brz_model model = {0};
    for (int i = 0; i < CARS; i++) {
        const Arrival *arrival = &arrivals[i];
        model = arrival->color ? build_coupe(scene, arrival->color) : model;
        CarSetup setup = car_setup(model);
        setup.heading = arrival->heading + brz_scene_random(scene, -0.04, 0.04);
        setup.speed = arrival->time > 0 ? run->speed : 0;
        setup.x = arrival->x - sin(setup.heading) * setup.speed * arrival->time;
        setup.z = arrival->z - cos(setup.heading) * setup.speed * arrival->time;
        run->cars[i] = add_car(scene, &setup);
    }
}

/* Each driver brakes too late. The keys drive the last car. */
static void steer(brz_scene *scene, void *user) {
    const Pileup *run = user;
    double time = brz_scene_time(scene);
    for (int i = 0; i < CARS; i++) {
        if (i + 1 < CARS || !drive_by_keys(scene, &run->cars[i])) {
            drive(scene, &run->cars[i], 0, 0, time > arrivals[i].time && time < SECONDS);
        }
    }
}

static void check_wrecks(brz_scene *scene, void *user) {
    const Pileup *run = user;
    uint32_t dented = 0;
    uint32_t broken_parts = 0;
    for (int i = 0; i < CARS; i++) {
        const Car *car = &run->cars[i];
        brz_dvec3 velocity = car_state(scene, car).velocity;
        expect_sound_car(scene, car);
        BRZ_EXPECT(scene, hypot(velocity.x, velocity.z), <, run->speed / 4);
        BRZ_EXPECT(scene, deepest_dent(scene, car), <=, 0.701);
        dented += deepest_dent(scene, car) > 0.03;
        broken_parts +=
            count_parts(scene, car, BRZ_PART_LOOSE) + count_parts(scene, car, BRZ_PART_DETACHED);
    }
    BRZ_EXPECT(scene, dented, >=, CARS - 1);
    BRZ_EXPECT(scene, broken_parts, >=, 4);
    BRZ_EXPECT(scene, deepest_dent(scene, &run->cars[3]), !=, deepest_dent(scene, &run->cars[4]));
    brz_scene_metric(scene, "broken_parts", broken_parts, 8);
}

BRZ_SCENE(scene) {
    Pileup *run = brz_scene_allocate(scene, sizeof *run);
    brz_scene_describe(scene, "Six cars pile up; in view, the arrow keys drive the last", SECONDS);
    run->speed = brz_scene_number(scene, "speed", 19, 15, 25, "of the cars that arrive, m/s");
    brz_scene_set_camera(scene, (brz_dvec3){11, 6.5, -4.5}, (brz_dvec3){0, 0, 0}, 0);
    brz_scene_on_start(scene, set_up, run);
    brz_scene_each_step(scene, steer, run);
    brz_scene_check(scene, "the cars are wrecked, and stop", 0, SECONDS, check_wrecks, run);
}
