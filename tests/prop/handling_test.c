/* Effects, picking up, sharing, memory and other people's files. */
#include "prop/props.h"

static brz_material dusty_material(brz_world *world) {
    brz_material_def def = brz_material_def_default();
    def.surface = "plaster";
    def.destroy_effect = "cloud";
    def.breakage_effect = "crumbs";
    brz_material material;
    assert_ok(world, brz_material_create(world, &def, &material));
    return material;
}

static int count_sides_touched(Box box, Vec3 point) {
    int sides = 0;
    assert_near_vector(box_nearest(box, point), point, 1e-4);
    for (int i = 0; i < 3; i++) {
        sides += v3_at(point, i) - v3_at(box.low, i) < 1e-4 ||
                 v3_at(box.high, i) - v3_at(point, i) < 1e-4;
    }
    return sides;
}

static void effects_fill_the_volume_and_follow_the_edges(void **state) {
    brz_world *world = *state;
    brz_prop_def def = def_of(world, crate);
    def.material = dusty_material(world);
    def.effect = "crash";
    def.pose.position.x = 20;
    brz_prop prop = new_dead_prop(world, &def);
    const brz_event *event = next_event(world, BRZ_EVENT_EFFECT);
    assert_string_equal(event->effect, "crash");
    assert_near_vector(event->points[0], v3(20, 0.5, 0), 1e-4);
    event = next_event(world, BRZ_EVENT_EFFECT);
    assert_string_equal(event->effect, "cloud");
    assert_string_equal(event->name, "plaster");
    Box spread = box_empty();
    for (uint32_t i = 0; i < event->point_count; i++) {
        assert_int_equal(
            count_sides_touched((Box){{19.5, 0, -0.5}, {20.5, 1, 0.5}}, event->points[i]), 0);
        spread = box_include(spread, event->points[i]);
    }
    assert_true(v3_length(box_extent(spread)) > 1.3);
    for (uint32_t piece = 1; piece < 4; piece++) {
        event = next_event(world, BRZ_EVENT_EFFECT);
        assert_string_equal(event->effect, "crumbs");
        assert_int_equal(event->point_count, 8);
        Box bounds = visual_bounds(world, piece_at(world, prop, piece).visual);
        for (uint32_t i = 0; i < event->point_count; i++) {
            assert_true(count_sides_touched(bounds, event->points[i]) >= 2);
        }
    }
    assert_null(next_event(world, BRZ_EVENT_EFFECT));
    def.surface_effects = 0;
    new_dead_prop(world, &def);
    assert_int_equal(count_events(world, BRZ_EVENT_EFFECT), 1);
}

static brz_prop_grab grab_at(brz_world *world, brz_prop prop, uint32_t index) {
    brz_prop_grab grab;
    assert_ok(world, brz_prop_get_grab(world, prop, index, &grab));
    return grab;
}

static uint32_t find_grab(brz_world *world, brz_prop prop, const char *name) {
    uint32_t index = 0;
    while (strcmp(grab_at(world, prop, index).name, name) != 0) {
        index++;
    }
    return index;
}

static const ArtNode chair[] = {{"main", {0, 0.5, 0}, {0.5, 0.5, 0.5}, .properties = "mass=8"},
                                {"leg", {0.3, 0.3, 0}, {0.1, 0.3, 0.1}, .properties = "entity"},
                                {"seat", {0, 0.8, 0}, .half = {0.4, 0.1, 0.4}},
                                {"Grab_TwoHanded_01", .at = {0, 1, 0}},
                                {"grab_onehanded_01.001", .at = {0.5, 1, 0}},
                                {"leg_grab_onehanded_01", .at = {0.3, 0, 0}, .degrees = 90},
                                {"Seat_grab_onehanded_01", .at = {0.4, 0.8, 0}},
                                {0}};

static void it_is_carried_by_a_grab_point_then_dropped_or_thrown(void **state) {
    brz_world *world = *state;
    add_ground(world);
    brz_prop_def def = def_of(world, chair);
    brz_prop prop = new_prop(world, &def);
    uint32_t grab = find_grab(world, prop, "Grab_TwoHanded_01");
    uint32_t other = find_grab(world, prop, "grab_onehanded_01.001");
    assert_true(grab_at(world, prop, grab).is_two_handed);
    assert_false(grab_at(world, prop, other).is_two_handed);
    assert_fails(world, brz_prop_drop(world, prop, grab), BRZ_ERROR_STATE, "not held");
    for (int step = 0; step <= 30; step++) {
        assert_ok(world,
                  brz_prop_pick_up(world, prop, grab, pose_narrow(pose_at(v3(step / 30.0, 6, 0)))));
        run_for(world, 1.0 / 60);
    }
    assert_near_vector(prop_state(world, prop).pose.position, v3(1, 5, 0), 1e-4);
    assert_true(grab_at(world, prop, grab).is_held);
    assert_fails(world, brz_prop_pick_up(world, prop, other, def.pose), BRZ_ERROR_STATE,
                 "held already");
    assert_ok(world, brz_prop_drop(world, prop, grab));
    run_for(world, 0.5);
    brz_body_state falling = body_state(world, prop_state(world, prop).body);
    assert_near_vector(falling.velocity, v3(2, -TEST_GRAVITY / 2, 0), 0.05);
    assert_near(falling.mass, 8, 1e-4);

    assert_ok(world, brz_prop_pick_up(world, prop, other, pose_narrow(pose_at(v3(0, 3, 0)))));
    assert_ok(world, brz_prop_throw(world, prop, other, (brz_dvec3){0, -20, 0}, (brz_dvec3){0}));
    run_for(world, 0.5);
    assert_true(prop_state(world, prop).is_dead);
    assert_fails(world, brz_prop_pick_up(world, prop, grab, def.pose), BRZ_ERROR_STATE,
                 "not there");
}

static void a_piece_is_held_by_its_own_grab_point_and_does_not_age(void **state) {
    brz_world *world = *state;
    add_ground(world);
    brz_prop_def def = def_of(world, chair);
    def.lifetime = 0.5F;
    brz_prop prop = new_prop(world, &def);
    uint32_t leg = find_grab(world, prop, "leg_grab_onehanded_01");
    uint32_t seat = find_grab(world, prop, "Seat_grab_onehanded_01");
    assert_int_equal(grab_at(world, prop, leg).body.bits, 0);
    assert_ok(world, brz_prop_kill(world, prop));
    assert_near_vector(grab_at(world, prop, leg).pose.position, v3(0.3, 0, 0), 1e-4);
    assert_ok(world, brz_prop_pick_up(world, prop, leg, pose_narrow(pose_at(v3(0, 2, 0)))));
    assert_ok(world, brz_prop_pick_up(world, prop, seat, pose_narrow(pose_at(v3(5, 2, 0)))));
    run_for(world, 1);
    assert_near_vector(piece_body(world, prop, "leg").pose.position, v3(0.3, 2, 0), 1e-4);
    assert_near_vector(piece_body(world, prop, "seat").pose.position, v3(4.6, 2, 0), 1e-4);
    assert_ok(world, brz_prop_drop(world, prop, seat));
    assert_ok(world, brz_prop_throw(world, prop, leg, (brz_dvec3){0, 0, 4}, (brz_dvec3){0, 1, 0}));
    assert_near_vector(piece_body(world, prop, "leg").angular_velocity, v3(0, 1, 0), 1e-5);
    run_for(world, 0.55);
    assert_near(piece_body(world, prop, "leg").pose.position.z, 2.2, 0.05);
    assert_int_equal(piece_named(world, prop, "seat").body.bits, 0);
}

static void a_thousand_crates_share_one_model_and_allocate_nothing_at_rest(void **state) {
    (void)state;
    Ledger ledger = {0};
    brz_world_def world_def = world_def_with_ledger(&ledger);
    brz_world *world = new_bullet_world(&world_def);
    brz_prop_def def = def_of(world, crate);
    def.motion = BRZ_MOTION_STATIC;
    brz_prop first = new_prop(world, &def);
    brz_prop last = first;
    size_t bytes = ledger.live_bytes;
    for (int i = 1; i < 1000; i++) {
        def.pose.position.x = 2 * i;
        last = new_prop(world, &def);
    }
    assert_true((ledger.live_bytes - bytes) / 999 < 4096);
    assert_int_equal(visual_state(world, prop_state(world, first).visual).mesh.bits,
                     visual_state(world, prop_state(world, last).visual).mesh.bits);
    assert_ok(world, brz_model_destroy(world, def.model));
    run_for(world, 0.1);
    size_t calls = ledger.calls;
    run_for(world, 0.5);
    assert_int_equal(ledger.calls, calls);
    for (int cycle = 0; cycle < 100; cycle++) {
        assert_ok(world, brz_prop_kill(world, last));
        assert_ok(world, brz_prop_reset(world, last));
        run_for(world, 1.0 / 60);
        brz_world_dispatch_events(world);
        bytes = cycle == 10 ? ledger.live_bytes : bytes;
    }
    assert_int_equal(ledger.live_bytes, bytes);
    brz_world_destroy(world);
    assert_int_equal(ledger.live_blocks, 0);
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    bool has_failed = true;
    for (size_t failing = 1; has_failed; failing++) {
        Ledger ledger = {0};
        brz_world_def world_def = world_def_with_ledger(&ledger);
        brz_world *world = new_bullet_world(&world_def);
        brz_prop_def def = def_of(world, crate);
        ledger.failing_call = ledger.calls + failing;
        brz_prop prop;
        brz_status status = brz_prop_create(world, &def, &prop);
        if (status == BRZ_OK && brz_prop_kill(world, prop) != BRZ_OK) {
            assert_false(prop_state(world, prop).is_dead);
            assert_int_equal(brz_world_visual_count(world), 1);
        }
        assert_true(status == BRZ_OK || status == BRZ_ERROR_MEMORY);
        has_failed = ledger.calls >= ledger.failing_call;
        ledger.failing_call = 0;
        run_for(world, 1.0 / 60);
        brz_world_destroy(world);
        assert_int_equal(ledger.live_blocks, 0);
    }
}

/* Kills it, and checks that its pieces fill the same bounds. */
static uint32_t count_pieces_in_place(brz_world *world, const brz_prop_def *def) {
    brz_prop prop = new_prop(world, def);
    Box before = visual_bounds(world, prop_state(world, prop).visual);
    assert_ok(world, brz_prop_kill(world, prop));
    uint32_t count = prop_state(world, prop).piece_count;
    Box after = box_empty();
    for (uint32_t i = 0; i < count; i++) {
        after = box_union(after, visual_bounds(world, piece_at(world, prop, i).visual));
    }
    assert_near_vector(after.low, before.low, 0.02 * v3_length(box_extent(before)));
    assert_near_vector(after.high, before.high, 0.02 * v3_length(box_extent(before)));
    assert_ok(world, brz_prop_destroy(world, prop));
    return count;
}

static void a_baked_file_is_a_prop_with_no_warnings(void **state) {
    brz_world *world = *state;
    brz_mesh mesh;
    brz_pieces pieces;
    brz_prop_def def = brz_prop_def_default();
    assert_ok(world, brz_mesh_create_cone(world, 1, 2, BRZ_AXIS_Y, 0, &mesh));
    assert_ok(world, brz_mesh_fracture(world, mesh, NULL, &pieces));
    assert_ok(world, brz_model_create_from_pieces(world, pieces, (brz_model){0}, &def.model));
    assert_ok(world, brz_model_export(world, def.model, scratch_file("baked.glb")));
    assert_ok(world, brz_model_import(world, scratch_file("baked.glb"), NULL, &def.model));
    assert_int_equal(count_pieces_in_place(world, &def), 15);
    assert_null(next_event(world, BRZ_EVENT_WARNING));
}

static void real_props_work_as_they_are(void **state) {
    brz_world *world = *state;
    brz_prop_def def = brz_prop_def_default();
    assert_ok(world, brz_model_import(world, test_model("prefractured/cube_fragments.glb"), NULL,
                                      &def.model));
    assert_int_equal(count_pieces_in_place(world, &def), 8);
    assert_ok(world,
              brz_model_import(world, test_model("prefractured/brokenCube.glb"), NULL, &def.model));
    assert_between(count_pieces_in_place(world, &def), 230, 249);
    brz_model pieces[6];
    for (int i = 0; i < 6; i++) {
        char name[] = "prefractured/target/target_pieces_?.gltf";
        *strchr(name, '?') = (char)('A' + i);
        assert_ok(world, brz_model_import(world, test_model(name), NULL, &pieces[i]));
    }
    assert_ok(world, brz_model_import(world, test_model("prefractured/target/target.gltf"), NULL,
                                      &def.model));
    def.dead_models = pieces;
    def.dead_model_count = 6;
    assert_int_equal(count_pieces_in_place(world, &def), 6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PROP_TEST(effects_fill_the_volume_and_follow_the_edges),
        PROP_TEST(it_is_carried_by_a_grab_point_then_dropped_or_thrown),
        PROP_TEST(a_piece_is_held_by_its_own_grab_point_and_does_not_age),
        PROP_TEST(a_thousand_crates_share_one_model_and_allocate_nothing_at_rest),
        PROP_TEST(any_allocation_may_fail),
        PROP_TEST(a_baked_file_is_a_prop_with_no_warnings),
        PROP_TEST(real_props_work_as_they_are),
    };
    return run_in_every_style(tests, COUNT_OF(tests));
}
