/* A car, with and without a bumper, against things that break. */
#include "support/rigids.h"
#include "vehicle/rig.h"

/* 5 m square, across the car's way, 1.3 m before its nose. */
static brz_structure add_screen(brz_world *world, brz_preset preset, double thickness) {
    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.amount = 30;
    brz_rigid_def shards = box_def(world, v3(0, 0, 3.3), v3(5, 5, thickness));
    shards.material = brz_material_preset(world, preset);
    shards.demolition = BRZ_DEMOLITION_RUNTIME;
    shards.fracture = &fracture;
    brz_structure_def def = brz_structure_def_default();
    def.shards = &shards;
    brz_zone_def footing = brz_zone_def_default();
    footing.pose.position.y = -2.5;
    footing.half_extents = (brz_vec3){10, 0.05F, 10};
    brz_structure screen;
    assert_ok(world, brz_structure_create(world, &def, &screen));
    assert_ok(world, brz_structure_add_zone(world, screen, &footing));
    return screen;
}

static Rig ram(int variant, brz_preset preset, double thickness) {
    const double rates[] = {30, 60, 240};
    Rig rig = floating_rig(NULL);
    if (variant % 2) {
        brz_part_def bumper = bumper_def(&rig);
        add_part(rig.world, &bumper);
    }
    add_screen(rig.world, preset, thickness);
    launch(&rig, v3(0, 0, 20));
    run_at(rig.world, 0.7, rates[variant / 2]);
    return rig;
}

/* With all 625 kg of glass on its nose it would keep 14 m/s. */
static void it_goes_through_a_glass_structure(void **state) {
    (void)state;
    for (int i = 0; i < 6; i++) {
        Rig rig = ram(i, BRZ_PRESET_GLASS, 0.01);
        assert_between(body_state(rig.world, rig.chassis).velocity.z, 14, 20);
        brz_world_destroy(rig.world);
    }
}

/* The 200 kg of brick before its nose alone take 2.4 m/s of its speed. */
static void a_wall_that_breaks_dents_it_by_the_speed_that_it_loses(void **state) {
    (void)state;
    for (int i = 0; i < 6; i++) {
        Rig rig = ram(i, BRZ_PRESET_BRICK, 0.1);
        double lost = 20 - body_state(rig.world, rig.chassis).velocity.z;
        assert_between(lost, 2.4, 15);
        Events impacts = take_events(rig.world, BRZ_EVENT_VEHICLE_IMPACT);
        assert_int_equal(impacts.count, 1);
        assert_near(impacts.items[0].strength, 0.5 * lost, 0.08 * lost);
        brz_world_destroy(rig.world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_goes_through_a_glass_structure),
        cmocka_unit_test(a_wall_that_breaks_dents_it_by_the_speed_that_it_loses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
