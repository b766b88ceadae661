/* A whole Rigid under a steady load. */
#include "support/rigids.h"
#include "support/snapshots.h"

#include <stdlib.h>

static brz_rigid add_stressed(brz_world *world, Vec3 centre, Vec3 size, brz_preset preset,
                              bool has_stress) {
    brz_stress_def stress = brz_stress_def_default();
    brz_rigid_def def = box_def(world, centre, size);
    def.demolition = BRZ_DEMOLITION_RUNTIME;
    def.material = brz_material_preset(world, preset);
    def.stress = has_stress ? &stress : NULL;
    return new_rigid(world, &def);
}

/* The load comes on slowly, with gravity, so that nothing is an impact. */
static void weigh_down(brz_world *world, double gravity, brz_body load) {
    for (int i = 1; i <= 90; i++) {
        assert_ok(world, brz_bullet_set_gravity(world, v3(0, -gravity * smaller(i / 60.0, 1), 0)));
        assert_ok(world, brz_body_wake(world, load));
        run_for(world, 1.0 / 60);
    }
}

/* At 5 kPa a cube of 0.2 m takes 200 N: 20 kg, and 7.3 of its own, at 7.3 m/s^2. */
static void a_cube_is_crushed_at_its_strength(void **state) {
    (void)state;
    for (int i = 0; i < 3; i++) {
        brz_world *world = new_weightless_world();
        add_floor(world);
        brz_rigid cube =
            add_stressed(world, v3(0, 0.1, 0), v3(0.2, 0.2, 0.2), BRZ_PRESET_ICE, i < 2);
        brz_material_def ice;
        assert_ok(world,
                  brz_material_get_def(world, brz_material_preset(world, BRZ_PRESET_ICE), &ice));
        ice.compression_strength /= 1000;
        assert_ok(world,
                  brz_material_set_def(world, brz_material_preset(world, BRZ_PRESET_ICE), &ice));
        brz_body press = add_box(world, v3(0, 0.3, 0), v3(0.1, 0.1, 0.1), 20);
        weigh_down(world, i == 0 ? 6.5 : 8.5, press);
        brz_event event;
        assert_int_equal(drain_events(world, BRZ_EVENT_DEMOLITION, &event), i == 1);
        assert_int_equal(is_broken(world, cube), i == 1);
        assert_true(i != 1 || event.cause == BRZ_CAUSE_STRESS);
        brz_world_destroy(world);
    }
}

/* On a span of 2 m, 0.3 m wide and 0.06 m deep, it takes 540 N m. Its own weight uses 212 of them,
 * which leaves 656 N in the middle. */
static void a_slab_on_two_trestles_snaps_at_the_load_of_beam_theory(void **state) {
    (void)state;
    for (int is_heavy = 0; is_heavy < 2; is_heavy++) {
        brz_world *world = new_weightless_world();
        add_box(world, v3(-1.48, -0.5, 0), v3(0.5, 0.5, 1), 0);
        add_box(world, v3(1.48, -0.5, 0), v3(0.5, 0.5, 1), 0);
        brz_rigid slab =
            add_stressed(world, v3(0, 0.03, 0), v3(2, 0.06, 0.3), BRZ_PRESET_CONCRETE, true);
        Saved saved = save_world(world);
        load_world(world, saved);
        free(saved.bytes);
        double mass = (is_heavy ? 1.2 : 0.8) * 656 / TEST_GRAVITY;
        weigh_down(world, TEST_GRAVITY, add_box(world, v3(0, 0.11, 0), v3(0.05, 0.05, 0.1), mass));
        brz_event event;
        assert_int_equal(drain_events(world, BRZ_EVENT_DEMOLITION, &event), is_heavy);
        assert_int_equal(is_broken(world, slab), is_heavy);
        assert_near(is_heavy ? event.point.x : 0, 0, 0.2);
        brz_world_destroy(world);
    }
}

static void stress_needs_a_demolition(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_stress_def stress = brz_stress_def_default();
    brz_rigid_def def = box_def(world, v3(0, 0, 0), v3(1, 1, 1));
    def.stress = &stress;
    brz_rigid rigid;
    assert_fails(world, brz_rigid_create(world, &def, &rigid), BRZ_ERROR_ARGUMENT, "stress");
    def.demolition = BRZ_DEMOLITION_RUNTIME;
    stress.sound_margin = 0.5F;
    assert_fails(world, brz_rigid_create(world, &def, &rigid), BRZ_ERROR_ARGUMENT, "sound_margin");
    brz_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cube_is_crushed_at_its_strength),
        cmocka_unit_test(a_slab_on_two_trestles_snaps_at_the_load_of_beam_theory),
        cmocka_unit_test(stress_needs_a_demolition),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
