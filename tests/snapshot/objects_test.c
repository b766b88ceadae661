/* What a program finds after a load: its handles, its user data, its events and its timers. */
#include "support/snapshots.h"
#include "support/workshop.h"

#include <stdlib.h>

static Workshop new_workshop(uint32_t corners) {
    return build_workshop(new_bullet_world(NULL), corners);
}

/* A workshop that was built, and then got the snapshot of `from`. */
static Workshop copy_of(const Workshop *from) {
    Workshop copy = new_workshop(from->corners);
    Saved saved = save_world(from->world);
    load_world(copy.world, saved);
    free(saved.bytes);
    (void)drain_events(from->world, BRZ_EVENT_ANY, NULL);
    (void)drain_events(copy.world, BRZ_EVENT_ANY, NULL);
    return copy;
}

static void what_is_in_both_keeps_its_handle_and_user_data(void **state) {
    (void)state;
    Workshop shop = new_workshop(ALL_CORNERS);
    wreck_workshop(&shop);
    Workshop copy = copy_of(&shop);
    brz_world *world = copy.world;
    for (uint32_t i = 0; i < brz_world_visual_count(world); i++) {
        brz_visual_state saved;
        brz_visual_state loaded;
        assert_ok(shop.world,
                  brz_visual_get_state(shop.world, brz_world_visual_at(shop.world, i), &saved));
        assert_ok(world, brz_visual_get_state(world, brz_world_visual_at(world, i), &loaded));
        assert_ptr_equal(loaded.user_data, saved.user_data);
    }
    assert_ptr_equal(child_state(world, copy.hinged, 2).user_data, &workshop_user_data);
    brz_structure_state tower;
    assert_ok(world, brz_structure_get_state(world, copy.tower, &tower));
    assert_ptr_equal(tower.user_data, &workshop_user_data);
    brz_bullet_joint_state hinge;
    brz_rigid holder;
    assert_ok(world, brz_bullet_joint_get_state(world, copy.hinge, &hinge));
    assert_ok(world, brz_body_get_rigid(world, hinge.body, &holder));
    assert_int_equal(rigid_state(world, holder).parent.bits, copy.hinged.bits);

    assert_ok(world, brz_rigid_reset(world, copy.hinged, BRZ_RESET_ALL));
    assert_ok(world, brz_bullet_joint_get_state(world, copy.hinge, &hinge));
    assert_int_equal(hinge.body.bits, rigid_state(world, copy.hinged).body.bits);
    assert_ok(world, brz_rigid_demolish(world, copy.prefragmented, NULL));
    assert_ok(world, brz_structure_reset(world, copy.tower, BRZ_RESET_ALL));
    assert_ok(world, brz_prop_reset(world, copy.barrel));
    assert_ok(world, brz_prop_drop(world, copy.held, 0));
    assert_ok(world, brz_vehicle_repair(world, copy.vehicle));
    assert_ok(world, brz_part_repair(world, copy.bumper));
    assert_ok(world, brz_bullet_car_drive(world, copy.car, 0, 0, 1));
    assert_ok(world, brz_blade_destroy(world, copy.blade));
    assert_ok(world, brz_visual_destroy(world, copy.sign));
    run_for(world, 0.1);
    brz_world_destroy(shop.world);
    brz_world_destroy(world);
}

static const brz_event *next_timed_event(brz_world *world) {
    const brz_event *event = brz_world_poll_event(world);
    while (event && (event->kind == BRZ_EVENT_APPEAR || event->kind == BRZ_EVENT_VANISH)) {
        event = brz_world_poll_event(world);
    }
    return event;
}

/* The points of the shots show that the gun's random numbers go on where they were. */
static void timers_and_random_numbers_run_on(void **state) {
    (void)state;
    Workshop shop = new_workshop(ALL_CORNERS);
    wreck_workshop(&shop);
    Workshop copy = copy_of(&shop);
    run_for(shop.world, 0.6);
    run_for(copy.world, 0.6);
    uint64_t kinds = 0;
    for (const brz_event *wanted; (wanted = next_timed_event(shop.world));) {
        const brz_event *event = next_timed_event(copy.world);
        assert_non_null(event);
        assert_int_equal(event->kind, wanted->kind);
        assert_int_equal(event->id, wanted->id);
        assert_ptr_equal(event->user_data, wanted->user_data);
        assert_near(event->time, wanted->time, 0);
        assert_near_vector(event->point, wanted->point, event->kind == BRZ_EVENT_SHOT ? 0 : 0.05);
        kinds |= 1ULL << event->kind;
    }
    assert_null(next_timed_event(copy.world));
    assert_true(kinds >> BRZ_EVENT_SHOT & kinds >> BRZ_EVENT_EXPLOSION &
                kinds >> BRZ_EVENT_DEMOLITION & kinds >> BRZ_EVENT_BOND_BROKEN & 1);
    brz_world_destroy(shop.world);
    brz_world_destroy(copy.world);
}

static void going_back_tells_only_of_the_visuals_that_change(void **state) {
    (void)state;
    brz_world *world = new_bullet_world(NULL);
    brz_rigid_def def = cube_def(world, v3(0, 0, 0));
    brz_rigid broken = new_rigid(world, &def);
    def.pose.position.x = 5;
    brz_rigid kept = new_rigid(world, &def);
    brz_rigid_state before = rigid_state(world, kept);
    const void *bytes = NULL;
    size_t size = 0;
    assert_ok(world, brz_world_save(world, &bytes, &size));
    assert_ok(world, brz_rigid_demolish(world, broken, NULL));
    uint32_t piece_count = rigid_state(world, broken).child_count;
    brz_rigid piece = child_at(world, broken, 0);
    run_for(world, 0.1);
    (void)drain_events(world, BRZ_EVENT_ANY, NULL);

    assert_ok(world, brz_world_load(world, bytes, size));
    for (uint32_t i = 0; i <= piece_count; i++) {
        const brz_event *event = brz_world_poll_event(world);
        assert_non_null(event);
        assert_int_equal(event->kind, i < piece_count ? BRZ_EVENT_VANISH : BRZ_EVENT_APPEAR);
    }
    assert_null(brz_world_poll_event(world));
    assert_false(is_broken(world, broken));
    assert_fails(world, brz_rigid_destroy(world, piece), BRZ_ERROR_HANDLE, "stale");
    assert_int_equal(rigid_state(world, kept).visual.bits, before.visual.bits);
    assert_int_equal(rigid_state(world, kept).body.bits, before.body.bits);
    assert_near(brz_world_time(world), 0, 0);
    brz_world_destroy(world);
}

static bool is_at_rest(brz_world *world) {
    brz_rigid cube = brz_world_rigid_at(world, 0);
    bool rests = true;
    for (uint32_t i = 0; i < rigid_state(world, cube).child_count; i++) {
        rests &= !body_state(world, child_state(world, cube, i).body).is_awake;
    }
    return rests;
}

static void settled_rubble_stays_still_until_it_loses_its_floor(void **state) {
    (void)state;
    brz_world *world = new_bullet_world(NULL);
    add_floor(world);
    brz_rigid_def def = cube_def(world, v3(0, 1.5, 0));
    def.angular_velocity = v3(1, 2, 3);
    assert_ok(world, brz_rigid_demolish(world, new_rigid(world, &def), NULL));
    for (int i = 0; i < 20 && !is_at_rest(world); i++) {
        run_for(world, 0.5);
    }
    run_for(world, 1);
    assert_true(is_at_rest(world));
    brz_world *copy = new_bullet_world(NULL);
    Saved saved = save_world(world);
    load_world(copy, saved);
    brz_rigid cube = brz_world_rigid_at(copy, 0);
    Box bounds = drawn_bounds_of_children(copy, cube);
    for (int i = 0; i < 60; i++) {
        run_for(copy, 1.0 / 60);
        assert_true(is_at_rest(copy));
    }
    assert_near_vector(drawn_bounds_of_children(copy, cube).high, bounds.high, 0);
    assert_ok(copy, brz_bullet_body_destroy(copy, brz_bullet_body_at(copy, 0)));
    run_for(copy, 1);
    assert_true(drawn_bounds_of_children(copy, cube).high.y < -1);
    free(saved.bytes);
    brz_world_destroy(world);
    brz_world_destroy(copy);
}

static void a_body_that_sleeps_on_a_structure_still_weighs_on_it(void **state) {
    (void)state;
    Workshop shop = new_workshop(CORNER_STRUCTURES);
    brz_body box = add_box(shop.world, v3(10, 2.1, 0), v3(0.2, 0.1, 0.2), 500);
    run_for(shop.world, 3);
    assert_false(body_state(shop.world, box).is_awake);
    Workshop copy = copy_of(&shop);
    run_for(copy.world, 0.1);
    brz_structure_state tower;
    assert_ok(copy.world, brz_structure_get_state(copy.world, copy.tower, &tower));
    double weight = (3 * 0.125 * CONCRETE_DENSITY + 500) * TEST_GRAVITY;
    assert_near(tower.reaction.y, weight, 0.02 * weight);
    brz_world_destroy(shop.world);
    brz_world_destroy(copy.world);
}

static void materials_get_back_their_values(void **state) {
    (void)state;
    Workshop shop = new_workshop(CORNER_TOOLS);
    const brz_material edited[] = {shop.felt, brz_material_preset(shop.world, BRZ_PRESET_GLASS)};
    brz_material_def def;
    for (int i = 0; i < 2; i++) {
        assert_ok(shop.world, brz_material_get_def(shop.world, edited[i], &def));
        def.density = 123;
        def.breakage_effect = "\"fluff\"";
        assert_ok(shop.world, brz_material_set_def(shop.world, edited[i], &def));
    }
    Workshop copy = copy_of(&shop);
    const brz_material loaded[] = {copy.felt, brz_material_preset(copy.world, BRZ_PRESET_GLASS)};
    for (int i = 0; i < 2; i++) {
        assert_ok(copy.world, brz_material_get_def(copy.world, loaded[i], &def));
        assert_near(def.density, 123, 0);
        assert_string_equal(def.breakage_effect, "\"fluff\"");
    }
    brz_world_destroy(shop.world);
    brz_world_destroy(copy.world);
}

static size_t size_of_snapshot(brz_world *world) {
    const void *bytes = NULL;
    size_t size = 0;
    assert_ok(world, brz_world_save(world, &bytes, &size));
    return size;
}

static void a_key_stands_for_a_mesh_also_without_physics(void **state) {
    (void)state;
    brz_world *world = new_bare_world(NULL);
    brz_visual_def def = brz_visual_def_default();
    assert_ok(world, brz_mesh_create_sphere(world, 1, 0, &def.mesh));
    assert_ok(world, brz_visual_create(world, &def, NULL));
    assert_true(size_of_snapshot(world) > 5000);
    assert_ok(world, brz_mesh_set_key(world, def.mesh, 9));
    assert_true(size_of_snapshot(world) < 200);
    Saved saved = save_world(world);

    brz_world *other = new_bare_world(NULL);
    brz_mesh box = box_mesh(other, v3(1, 1, 1));
    assert_ok(other, brz_mesh_set_key(other, box, 9));
    load_world(other, saved);
    brz_visual_state visual;
    assert_ok(other, brz_visual_get_state(other, brz_world_visual_at(other, 0), &visual));
    assert_int_equal(visual.mesh.bits, box.bits);
    free(saved.bytes);
    brz_world_destroy(world);
    brz_world_destroy(other);
}

/* The first model keeps its structure and loses its handle, and the first mesh keeps both. */
static void a_key_that_is_given_again_goes_to_the_newer(void **state) {
    (void)state;
    Workshop shop = new_workshop(CORNER_STRUCTURES | CORNER_VEHICLES);
    brz_world *world = shop.world;
    wreck_workshop(&shop);
    assert_ok(world, brz_model_destroy(world, shop.column));
    assert_ok(world, brz_model_set_key(world, new_model(world), COLUMN_KEY));
    brz_mesh ball;
    assert_ok(world, brz_mesh_create_sphere(world, 1, 0, &ball));
    assert_ok(world, brz_mesh_set_key(world, ball, CUBE_KEY));
    Saved saved = save_world(world);
    brz_world *empty = new_bullet_world(NULL);
    load_world(empty, saved);
    load_world(world, saved);
    assert_same_state(empty, world);
    free(saved.bytes);
    brz_world_destroy(world);
    brz_world_destroy(empty);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_in_both_keeps_its_handle_and_user_data),
        cmocka_unit_test(timers_and_random_numbers_run_on),
        cmocka_unit_test(going_back_tells_only_of_the_visuals_that_change),
        cmocka_unit_test(settled_rubble_stays_still_until_it_loses_its_floor),
        cmocka_unit_test(a_body_that_sleeps_on_a_structure_still_weighs_on_it),
        cmocka_unit_test(materials_get_back_their_values),
        cmocka_unit_test(a_key_that_is_given_again_goes_to_the_newer),
        cmocka_unit_test(a_key_stands_for_a_mesh_also_without_physics)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
