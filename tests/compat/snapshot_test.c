/* Snapshots of version 1, written with float and with double Bullet, still load with either. They
 * are of the wrecked workshop, and what support/workshop.h says must come true in them. */
#include "support/art.h"
#include "support/snapshots.h"
#include "support/workshop.h"

#include <stdlib.h>

#define FROM_FLOAT COMPAT_FOLDER "/formats/snapshot-v1-float.brzs"
#define FROM_DOUBLE COMPAT_FOLDER "/formats/snapshot-v1-double.brzs"

static Saved read_saved(const char *path) {
    size_t size = 0;
    const char *bytes = read_whole_file(path, &size);
    assert_non_null(bytes);
    return copy_saved(bytes, size);
}

static Workshop open_workshop(const char *path) {
    Workshop shop = build_workshop(new_bullet_world(NULL), ALL_CORNERS);
    Saved saved = read_saved(path);
    load_world(shop.world, saved);
    free(saved.bytes);
    return shop;
}

static brz_structure_state tower_of(const Workshop *shop) {
    brz_structure_state tower = {0};
    assert_ok(shop->world, brz_structure_get_state(shop->world, shop->tower, &tower));
    return tower;
}

static brz_vehicle_state vehicle_of(const Workshop *shop) {
    brz_vehicle_state vehicle = {0};
    assert_ok(shop->world, brz_vehicle_get_state(shop->world, shop->vehicle, &vehicle));
    return vehicle;
}

static void the_damage_is_there(void **state) {
    Workshop shop = open_workshop(*state);
    brz_world *world = shop.world;
    assert_near(brz_world_time(world), WORKSHOP_STEPS / 60.0, 1e-6);
    double volume = 0;
    for (uint32_t i = 0; i < 3; i++) {
        volume += child_state(world, shop.hinged, i).volume;
        assert_int_equal(child_state(world, shop.fading, i).phase, BRZ_RIGID_FADING);
    }
    assert_near(volume, 0.125, 1e-6);
    assert_int_equal(rigid_state(world, shop.caching).phase, BRZ_RIGID_BREAKING);
    assert_true(rigid_state(world, shop.prefragmented).is_prepared);
    assert_int_equal(tower_of(&shop).broken_count, 1);
    assert_int_equal(tower_of(&shop).clustered_count, 2);

    brz_prop_state barrel = {0};
    brz_prop_grab grab = {0};
    assert_ok(world, brz_prop_get_state(world, shop.barrel, &barrel));
    assert_ok(world, brz_prop_get_grab(world, shop.held, 0, &grab));
    assert_true(barrel.is_dead && barrel.piece_count == 3 && grab.is_held);
    assert_near_vector(grab.pose.position, v3(20, 2, 5), 1e-5);

    brz_wheel_state wheel = {0};
    brz_light_state light = {0};
    brz_part_state bumper = {0};
    assert_ok(world, brz_vehicle_get_wheel(world, shop.vehicle, 3, &wheel));
    assert_ok(world, brz_vehicle_get_light(world, shop.vehicle, 0, &light));
    assert_ok(world, brz_part_get_state(world, shop.bumper, &bumper));
    assert_int_equal(wheel.phase, BRZ_WHEEL_DEFLATED);
    assert_false(light.is_lit);
    assert_near(bumper.strength, 90, 0);
    assert_between(vehicle_of(&shop).dent_depth, 0.05, 0.3);
    brz_world_destroy(world);
}

static void what_was_under_way_goes_on(void **state) {
    Workshop shop = open_workshop(*state);
    brz_world *world = shop.world;
    double dent_depth = vehicle_of(&shop).dent_depth;
    run_for(world, 0.15);
    assert_int_equal(drain_events(world, BRZ_EVENT_EXPLOSION, NULL), 0);
    assert_false(is_broken(world, shop.caching));
    /* What is left of the way goes with the square of the time left. */
    assert_near(dent_depth / vehicle_of(&shop).dent_depth, 1 - 0.6 * 0.6, 1e-3);
    run_for(world, 0.2);
    assert_int_equal(drain_events(world, BRZ_EVENT_EXPLOSION, NULL), 2);
    assert_true(is_broken(world, shop.caching));
    assert_int_equal(rigid_state(world, shop.fading).child_count, 3);
    assert_int_equal(tower_of(&shop).broken_count, 1);
    run_for(world, 0.25);
    assert_int_equal(drain_events(world, BRZ_EVENT_SHOT, NULL), 1);
    assert_int_equal(rigid_state(world, shop.fading).child_count, 0);
    assert_int_equal(tower_of(&shop).broken_count, 3);
    brz_activator_state activator = {0};
    assert_ok(world, brz_activator_get_state(world, shop.activator, &activator));
    assert_near(activator.pose.position.z, 7, 1e-4);
    brz_world_destroy(world);
}

static void presets_still_break_in_their_own_way(void **state) {
    brz_world *world = open_workshop(*state).world;
    brz_material_def glass, wood;
    assert_ok(world, brz_material_get_def(world, brz_material_find(world, "glass"), &glass));
    assert_ok(world, brz_material_get_def(world, brz_material_find(world, "wood"), &wood));
    assert_int_equal(glass.breaks_like, BRZ_BREAKAGE_RAYS);
    assert_near(glass.break_roughness, 0, 0);
    assert_int_equal(wood.breaks_like, BRZ_BREAKAGE_SPLINTERS);
    brz_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(the_damage_is_there, FROM_FLOAT),
        cmocka_unit_test_prestate(the_damage_is_there, FROM_DOUBLE),
        cmocka_unit_test_prestate(what_was_under_way_goes_on, FROM_FLOAT),
        cmocka_unit_test_prestate(what_was_under_way_goes_on, FROM_DOUBLE),
        cmocka_unit_test_prestate(presets_still_break_in_their_own_way, FROM_FLOAT)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
