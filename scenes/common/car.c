#include "car.h"

#include <brisance/bullet.h>

#include <math.h>

#define CAR_LENGTH 4.55 /* m */

CarSetup car_setup(brz_model model) {
    CarSetup setup = {.model = model,
                      .pane_reach = 1.8F,
                      .damage = brz_vehicle_damage_def_default(),
                      .parts = brz_part_def_default()};
    setup.damage.dent_direction = BRZ_DENT_ALONG_IMPACT;
    setup.damage.dent_radius = 1.7F;
    setup.damage.dent_multiplier = 1.6F;
    setup.damage.max_dent = 0.7F;
    setup.damage.dent_crumple = 0.5F;
    setup.damage.subdivision = 0.15F;
    setup.damage.dent_collider = 1;
    setup.damage.wheel_reach = 1.6F;
    setup.damage.max_wheel_shift = 0.3F;
    setup.parts.mass = 20;
    setup.parts.multiplier = 0.8F;
    setup.parts.radius = 1.4F;
    setup.parts.deactivate_after = 0;
    return setup;
}

brz_vehicle_state car_state(brz_scene *scene, const Car *car) {
    brz_vehicle_state state;
    BRZ_MUST(scene, brz_vehicle_get_state(brz_scene_world(scene), car->vehicle, &state));
    return state;
}

static brz_part_state part_at(brz_scene *scene, const Car *car, uint32_t index) {
    brz_part part;
    brz_part_state state;
    BRZ_MUST(scene, brz_vehicle_get_part(brz_scene_world(scene), car->vehicle, index, &part));
    BRZ_MUST(scene, brz_part_get_state(brz_scene_world(scene), part, &state));
    return state;
}

static brz_vehicle create_vehicle(brz_scene *scene, const CarSetup *setup) {
    brz_world *world = brz_scene_world(scene);
    brz_model_state model;
    BRZ_MUST(scene, brz_model_get_state(world, setup->model, &model));
    double length = fmax(model.high.x - model.low.x, model.high.z - model.low.z);
    if (!(length > 0)) {
        brz_scene_reject(scene, "the model has no length");
    }
    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.seed = brz_scene_seed(scene);
    fracture.amount = 14;
    brz_rigid_def glass = brz_rigid_def_default();
    glass.demolition = BRZ_DEMOLITION_RUNTIME;
    glass.fracture = &fracture;
    brz_light_def lights = brz_light_def_default();
    lights.shatter = &glass;
    lights.radius = 1.8F;
    brz_rigid_def window = glass;
    brz_fracture_def shards;
    window.material = brz_material_preset(world, BRZ_PRESET_GLASS);
    BRZ_MUST(scene, brz_material_get_fracture_def(world, window.material, &shards));
    shards.seed = fracture.seed;
    shards.amount = 30;
    window.fracture = &shards;
    brz_light_def panes = lights;
    panes.shatter = &window;
    panes.radius = setup->pane_reach;
    brz_vehicle_def def = brz_vehicle_def_default();
    def.model = setup->model;
    def.scale = (float)(CAR_LENGTH / length);
    def.mass = 1300;
    def.damage = &setup->damage;
    def.parts = &setup->parts;
    def.lights = &lights;
    def.panes = &panes;
    brz_vehicle vehicle;
    BRZ_MUST(scene, brz_vehicle_create(world, &def, &vehicle));
    return vehicle;
}

/* Widens the car's reach ahead of and below its origin to take in a body, as it was created. */
static void measure(brz_scene *scene, const brz_vehicle_state *state, brz_body body, double *nose,
                    double *height) {
    brz_body_state bounds;
    BRZ_MUST(scene, brz_body_get_state(brz_scene_world(scene), body, &bounds));
    brz_dvec3 origin = state->pose.position;
    brz_vec3 forward = state->forward;
    *height = fmax(*height, origin.y - bounds.low.y);
    *nose =
        fmax(*nose, forward.x * ((forward.x > 0 ? bounds.high.x : bounds.low.x) - origin.x) +
                        forward.z * ((forward.z > 0 ? bounds.high.z : bounds.low.z) - origin.z));
}

Car add_car(brz_scene *scene, const CarSetup *setup) {
    brz_world *world = brz_scene_world(scene);
    Car car = {.vehicle = create_vehicle(scene, setup)};
    brz_vehicle_state state = car_state(scene, &car);
    double height = 0;
    double unused = 0;
    measure(scene, &state, state.chassis, &car.nose, &height);
    for (uint32_t i = 0; i < state.part_count; i++) {
        measure(scene, &state, part_at(scene, &car, i).body, &car.nose, &unused);
    }
    for (uint32_t i = 0; i < state.wheel_count; i++) {
        brz_wheel_state wheel;
        BRZ_MUST(scene, brz_vehicle_get_wheel(world, car.vehicle, i, &wheel));
        height = fmax(height, wheel.radius - wheel.centre.y);
    }
    if (state.wheel_count > 0) {
        brz_bullet_car_def def = brz_bullet_car_def_default();
        def.vehicle = car.vehicle;
        BRZ_MUST(scene, brz_bullet_car_create(world, &def, &car.wheels));
    }
    double turn = setup->heading - atan2((double)state.forward.x, (double)state.forward.z);
    double x = sin(setup->heading);
    double z = cos(setup->heading);
    brz_pose pose = {{setup->x - x * car.nose, height, setup->z - z * car.nose},
                     {0, (float)sin(turn / 2), 0, (float)cos(turn / 2)}};
    brz_dvec3 velocity = {x * setup->speed, 0, z * setup->speed};
    BRZ_MUST(scene, brz_vehicle_place(world, car.vehicle, pose, velocity));
    return car;
}

double deepest_dent(brz_scene *scene, const Car *car) {
    brz_vehicle_state state = car_state(scene, car);
    float depth = state.dent_depth;
    for (uint32_t i = 0; i < state.part_count; i++) {
        depth = fmaxf(depth, part_at(scene, car, i).dent_depth);
    }
    return depth;
}

uint32_t count_parts(brz_scene *scene, const Car *car, brz_part_phase phase) {
    uint32_t count = 0;
    for (uint32_t i = car_state(scene, car).part_count; i-- > 0;) {
        count += part_at(scene, car, i).phase == phase;
    }
    return count;
}

void expect_sound_car(brz_scene *scene, const Car *car) {
    brz_vehicle_state state = car_state(scene, car);
    BRZ_EXPECT(scene, state.pose.position.y, >, 0);
    for (uint32_t i = 0; i < state.part_count; i++) {
        brz_part_state part = part_at(scene, car, i);
        brz_body_state body;
        BRZ_MUST(scene, brz_body_get_state(brz_scene_world(scene), part.body, &body));
        BRZ_EXPECT(scene, body.pose.position.y, >, 0);
        if (part.phase == BRZ_PART_LOCKED) {
            BRZ_EXPECT(scene, part.offset, <, 0.001);
        }
    }
}

void drive(brz_scene *scene, const Car *car, double throttle, double steering, double brake) {
    if (car->wheels.bits) {
        BRZ_MUST(scene, brz_bullet_car_drive(brz_scene_world(scene), car->wheels, (float)throttle,
                                             (float)steering, (float)brake));
    }
}

static int held(brz_scene *scene, const char *arrow, const char *letter) {
    return brz_scene_key(scene, arrow) || brz_scene_key(scene, letter);
}

brz_bool drive_by_keys(brz_scene *scene, const Car *car) {
    int throttle = held(scene, "up", "w") - held(scene, "down", "s");
    int steering = held(scene, "left", "a") - held(scene, "right", "d");
    brz_bool brakes = brz_scene_key(scene, "space");
    if (brz_scene_key(scene, "enter") && car_state(scene, car).is_damaged) {
        BRZ_MUST(scene, brz_vehicle_repair(brz_scene_world(scene), car->vehicle));
    }
    if (!throttle && !steering && !brakes) {
        return 0;
    }
    drive(scene, car, throttle, steering, brakes);
    return 1;
}
