/* Cars for scenes: the built-in one, or a user's model, ready to drive and to crash. */
#ifndef SCENES_CAR_H
#define SCENES_CAR_H

#include <brisance/brisance.h>
#include <brisance/bullet_car.h>
#include <brisance/scene.h>
#include <brisance/vehicle.h>

typedef struct Car {
    brz_vehicle vehicle;
    brz_bullet_car wheels; /* null for a model that has none, which slides */
    double nose;           /* m from the chassis's origin to its front */
} Car;

typedef struct CarSetup {
    brz_model model;
    double x, z;      /* of the middle of its nose */
    double heading;   /* rad to the left of +z */
    double speed;     /* m/s */
    float pane_reach; /* m from an impact within which it harms a window */
    brz_vehicle_damage_def damage;
    brz_part_def parts;
} CarSetup;

/* `color` is sRGB, as 0xRRGGBB. */
brz_model build_coupe(brz_scene *scene, uint32_t color);

/* With wide, creased dents, and bumpers and lids that take a hard crash to shed. */
CarSetup car_setup(brz_model model);
/* Scales the model to the length of a car. Its panes and lights shatter. */
Car add_car(brz_scene *scene, const CarSetup *setup);

brz_vehicle_state car_state(brz_scene *scene, const Car *car);
/* Of its body meshes and its parts, m. */
double deepest_dent(brz_scene *scene, const Car *car);
uint32_t count_parts(brz_scene *scene, const Car *car, brz_part_phase phase);
/* Nothing of it is under the floor, and every locked part is in its place. */
void expect_sound_car(brz_scene *scene, const Car *car);

/* The arrow keys or W, A, S and D drive, space brakes, and enter repairs. False while no key is
 * held, and then the controls are left alone. */
brz_bool drive_by_keys(brz_scene *scene, const Car *car);
void drive(brz_scene *scene, const Car *car, double throttle, double steering, double brake);

#endif
