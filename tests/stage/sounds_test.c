/* The events that a game makes sounds of. */
#include "base/context.h"
#include "support/walls.h"

#include <string.h>

typedef struct Heard {
    brz_event events[4096];
    uint32_t count;
} Heard;

static Heard heard;

static void hear(brz_world *world, const brz_event *event, void *user) {
    (void)world;
    assert_true(heard.count < COUNT_OF(heard.events));
    heard.events[heard.count++] = *event;
    if (user) {
        assert_string_equal(event->name, "concrete");
        assert_true(strcmp(event->other_name, user) == 0 ||
                    strcmp(event->other_name, "concrete") == 0);
    }
}

static void listen_for(brz_world *world, brz_event_kind kind, const char *surface) {
    brz_subscription_def def = brz_subscription_def_default();
    def.kind = kind;
    def.callback = hear;
    def.user = (void *)surface;
    assert_ok(world, brz_subscription_create(world, &def, NULL));
    heard.count = 0;
}

static void run_and_listen(brz_world *world, int steps) {
    for (int i = 0; i < steps; i++) {
        run_for(world, 1.0 / 60);
        brz_world_dispatch_events(world);
    }
}

static brz_rigid break_cube(brz_world *world, Vec3 position, uint32_t amount) {
    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.amount = amount;
    brz_rigid_def def = cube_def(world, position);
    def.fracture = &fracture;
    brz_rigid cube = new_rigid(world, &def);
    assert_ok(world, brz_rigid_demolish(world, cube, NULL));
    return cube;
}

static void a_piece_that_lands_tells_its_speed_mass_and_surfaces(void **state) {
    (void)state;
    brz_world *world = new_bullet_world(NULL);
    brz_body floor = add_floor(world);
    assert_ok(world,
              brz_body_set_material(world, floor, brz_material_preset(world, BRZ_PRESET_WOOD)));
    brz_rigid piece = child_at(world, break_cube(world, v3(3, 2.5, 0), 1), 0);
    listen_for(world, BRZ_EVENT_IMPACT, "wood");
    run_and_listen(world, 120);
    assert_in_range(heard.count, 1, 3);
    const brz_event *first = &heard.events[0];
    double speed = sqrt(2 * TEST_GRAVITY * 2);
    assert_true(first->rigid.bits == piece.bits && first->other.bits == floor.bits);
    assert_near(first->speed, speed, 0.3);
    assert_near(first->mass, CONCRETE_DENSITY, 1);
    assert_near(first->strength / (CONCRETE_DENSITY * TEST_GRAVITY * 2), 1, 0.1);
    assert_near_vector(first->normal, v3(0, 1, 0), 1e-3);
    assert_near_vector(first->point, v3(3, 0, 0), 0.8);
    brz_world_destroy(world);
}

static void a_shower_is_merged_and_limited_to_the_loudest(void **state) {
    (void)state;
    brz_world *world = new_bullet_world(NULL);
    add_floor(world);
    brz_reports_def def = brz_reports_def_default();
    def.loudest = 2;
    assert_ok(world, brz_world_set_reports(world, &def));
    for (int i = 0; i < 4; i++) {
        (void)break_cube(world, v3(5 * i, 2, 0), 30);
    }
    listen_for(world, BRZ_EVENT_IMPACT, "");
    run_and_listen(world, 90);
    uint32_t merged = 0;
    for (uint32_t i = 0; i < heard.count; i++) {
        assert_true(i < 2 || heard.events[i].step != heard.events[i - 2].step);
        assert_true(heard.events[i].speed >= def.min_speed);
        merged += heard.events[i].index;
    }
    assert_true(heard.count > 3 && merged > heard.count + 3);
    def.loudest = 33;
    assert_fails(world, brz_world_set_reports(world, &def), BRZ_ERROR_ARGUMENT, "loudest");
    brz_world_destroy(world);
}

static void what_has_come_to_rest_and_not_woken_is_the_heap(void **state) {
    (void)state;
    brz_world *world = new_bullet_world(NULL);
    add_floor(world);
    brz_reports_def def = brz_reports_def_default();
    def.loudest = 32;
    assert_ok(world, brz_world_set_reports(world, &def));
    (void)break_cube(world, v3(0, 0.5, 0), 20);
    listen_for(world, BRZ_EVENT_REST, NULL);
    listen_for(world, BRZ_EVENT_WAKE, NULL);
    for (int is_woken = 0; is_woken < 2; is_woken++) {
        if (is_woken) {
            assert_ok(world, brz_world_wake(world, v3(-9, -9, -9), v3(9, 9, 9)));
        }
        run_and_listen(world, is_woken ? 1 : 500);
        double resting = 0;
        for (uint32_t i = 0; i < heard.count; i++) {
            resting +=
                heard.events[i].mass * (heard.events[i].kind == BRZ_EVENT_REST ? 1.0F : -1.0F);
        }
        assert_near(resting, is_woken ? 0 : CONCRETE_DENSITY, 1);
    }
    assert_true(heard.events[heard.count - 1].index > 1);
    brz_world_destroy(world);
}

/* A beam of 1 m squared and length L has a stress of 3 rho g L^2 / h at its root. */
static void a_beam_strains_once_at_its_root(void **state) {
    (void)state;
    for (uint32_t length = 2; length <= 5; length += 3) {
        brz_world *world = new_bullet_world(NULL);
        brz_material_def concrete = brz_material_def_default();
        brz_structure_def def = brz_structure_def_default();
        def.use_stress = 1;
        def.strength_multiplier =
            (float)(3 * CONCRETE_DENSITY * TEST_GRAVITY * 25 / (0.85 * concrete.tension_strength));
        brz_structure beam;
        assert_ok(world, brz_structure_create(world, &def, &beam));
        for (uint32_t i = 0; i <= length; i++) {
            brz_rigid_def block = box_def(world, v3(i, 0, 0), v3(1, 1, 1));
            block.simulation = BRZ_SIMULATION_INACTIVE;
            block.activate_by_connectivity = 1;
            block.unyielding = i == 0;
            assert_ok(world, brz_structure_add(world, beam, new_rigid(world, &block), NULL));
        }
        listen_for(world, BRZ_EVENT_STRAIN, NULL);
        run_and_listen(world, 30);
        assert_int_equal(heard.count, length == 5);
        if (length == 5) {
            assert_near(heard.events[0].strength, 0.85, 0.05);
            assert_near_vector(heard.events[0].point, v3(0.5, 0, 0), 1e-3);
        }
        brz_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_piece_that_lands_tells_its_speed_mass_and_surfaces),
        cmocka_unit_test(a_shower_is_merged_and_limited_to_the_loudest),
        cmocka_unit_test(what_has_come_to_rest_and_not_woken_is_the_heap),
        cmocka_unit_test(a_beam_strains_once_at_its_root),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
