/* The list of changes, poses between substeps, and changed boxes. */
#include "geometry/triangles.h"
#include "support/drawn.h"
#include "support/walls.h"

static void a_mirror_follows_pieces_to_their_end(void **state) {
    (void)state;
    for (brz_fade fade = BRZ_FADE_NONE; fade <= BRZ_FADE_DESTROY; fade++) {
        brz_world *world = new_bullet_world(NULL);
        add_floor(world);
        brz_rigid_def def = cube_def(world, v3(0, 0.6, 0));
        def.fade = fade;
        def.lifetime = def.lifetime_variation = 1;
        def.fade_time = 0.3F;
        brz_rigid cube = new_rigid(world, &def);
        Mirror mirror = {0};
        assert_int_equal(update_mirror(world, &mirror), 1);
        assert_ok(world, brz_rigid_demolish(world, cube, NULL));
        assert_int_equal(update_mirror(world, &mirror), 1 + 15);
        uint32_t last = 0;
        for (int i = 0; i < 50 || (last > 0 && i < 300); i++) {
            run_for(world, 3.0 / 60);
            last = update_mirror(world, &mirror);
        }
        assert_int_equal(last, 0);
        set_off_rocket(world, v3(0, 0, 0), 2);
        run_for(world, 0.1);
        assert_int_equal(update_mirror(world, &mirror) > 0, fade == BRZ_FADE_NONE);
        free_mirror(&mirror);
        assert_ok(world, brz_world_forget_changes(world));
        assert_int_equal(update_mirror(world, &mirror), brz_world_visual_count(world));
        free_mirror(&mirror);
        brz_world_destroy(world);
    }
}

static void one_of_thousands_that_stand_is_found_when_it_moves(void **state) {
    (void)state;
    brz_world *world = new_bullet_world(NULL);
    brz_rigid_def def = box_def(world, v3(0, 0, 0), v3(1, 1, 1));
    def.simulation = BRZ_SIMULATION_STATIC;
    for (int i = 0; i < 2000; i++) {
        def.pose.position.x = 2 * i;
        (void)new_rigid(world, &def);
    }
    Mirror mirror = {0};
    assert_int_equal(update_mirror(world, &mirror), 2000);
    for (uint32_t i = 0; i < 2000; i += 333) {
        brz_rigid box = brz_world_rigid_at(world, i);
        def.pose.position.y++;
        assert_ok(world, i % 2 ? brz_rigid_set_pose(world, box, def.pose)
                               : brz_body_set_pose(world, rigid_state(world, box).body, def.pose));
        assert_int_equal(update_mirror(world, &mirror), 1);
    }
    /* What comes and goes between two calls is never heard of. */
    assert_ok(world, brz_rigid_destroy(world, new_rigid(world, &def)));
    assert_int_equal(update_mirror(world, &mirror), 0);
    uint32_t count;
    assert_fails(world, brz_world_get_changes(world, mirror.slots, 0, &count), BRZ_ERROR_ARGUMENT,
                 "capacity");
    free_mirror(&mirror);
    brz_world_destroy(world);
}

static void a_host_with_its_own_clock_gets_poses_between_substeps(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_rigid_def def = box_def(world, v3(0, 0, 0), v3(1, 1, 1));
    def.velocity.x = 6;
    brz_visual visual = rigid_state(world, new_rigid(world, &def)).visual;
    brz_visual_state shown;
    run_for(world, 1);
    assert_ok(world, brz_world_interpolate(world, 0.25));
    assert_ok(world, brz_visual_get_state(world, visual, &shown));
    assert_near(shown.pose.position.x, 6, 1e-4);
    assert_near(shown.smooth_pose.position.x, 6 - 0.75 * 0.1, 1e-4);
    run_for(world, 1);
    assert_ok(world, brz_visual_get_state(world, visual, &shown));
    assert_near(shown.smooth_pose.position.x, 12, 1e-4);
    assert_fails(world, brz_world_interpolate(world, 1.5), BRZ_ERROR_ARGUMENT, "share");
    brz_world_destroy(world);
}

typedef struct Boxes {
    Box items[64];
    uint32_t count;
} Boxes;

static void keep_box(brz_world *world, const brz_event *event, void *user) {
    (void)world;
    Boxes *boxes = user;
    if (event->kind == BRZ_EVENT_CHANGED_BOX) {
        assert_true(boxes->count < COUNT_OF(boxes->items));
        boxes->items[boxes->count++] = (Box){event->low, event->high};
    }
}

static void changed_boxes_hold_what_was_freed_and_little_else(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_structure wall = add_shard_wall(world, v3(12, 3, 0.3), 600, brz_structure_def_default());
    assert_int_equal(drain_events(world, BRZ_EVENT_CHANGED_BOX, NULL), 0);
    Boxes boxes = {.count = 0}, unasked = {.count = 0};
    brz_subscription_def def = brz_subscription_def_default();
    def.callback = keep_box;
    def.user = &unasked;
    assert_ok(world, brz_subscription_create(world, &def, NULL));
    def.user = &boxes;
    def.kind = BRZ_EVENT_CHANGED_BOX;
    brz_subscription subscription;
    assert_ok(world, brz_subscription_create(world, &def, &subscription));
    set_off_rocket(world, v3(-4, 1.5, 0.2), 0.5);
    set_off_rocket(world, v3(4, 1.5, 0.2), 0.5);
    brz_world_dispatch_events(world);
    assert_in_range(boxes.count, 2, 4);
    assert_int_equal(unasked.count, 0);
    for (uint32_t i = 0; i < 600; i++) {
        brz_shard_state shard;
        assert_ok(world, brz_structure_get_shard(world, wall, i, &shard));
        Box bounds = drawn_bounds(world, shard.rigid);
        bool is_held = false;
        for (uint32_t k = 0; k < boxes.count; k++) {
            is_held = is_held || box_holds(box_expand(boxes.items[k], 1e-4), bounds);
            assert_true(box_extent(boxes.items[k]).x < 2.5);
        }
        assert_true(is_held || shard.phase == BRZ_SHARD_STANDING);
    }
    assert_ok(world, brz_subscription_destroy(world, subscription));
    set_off_rocket(world, v3(0, 1.5, 0.2), 0.5);
    assert_int_equal(drain_events(world, BRZ_EVENT_CHANGED_BOX, NULL), 0);

    brz_reports_def reports = brz_reports_def_default();
    reports.changed_boxes = 1;
    assert_ok(world, brz_world_set_reports(world, &reports));
    brz_rigid_def cube = cube_def(world, v3(0, 9, 0));
    assert_ok(world, brz_rigid_demolish(world, new_rigid(world, &cube), NULL));
    assert_int_equal(drain_events(world, BRZ_EVENT_CHANGED_BOX, NULL), 0); /* it did not stand */
    cube.simulation = BRZ_SIMULATION_STATIC;
    brz_rigid pillar = new_rigid(world, &cube);
    assert_int_equal(drain_events(world, BRZ_EVENT_CHANGED_BOX, NULL), 1);
    assert_ok(world, brz_rigid_demolish(world, pillar, NULL));
    brz_event last;
    assert_int_equal(drain_events(world, BRZ_EVENT_CHANGED_BOX, &last), 1);
    assert_near_vector(last.low, v3(-0.5, 8.5, -0.5), 1e-5);
    assert_near_vector(last.high, v3(0.5, 9.5, 0.5), 1e-5);
    brz_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mirror_follows_pieces_to_their_end),
        cmocka_unit_test(one_of_thousands_that_stand_is_found_when_it_moves),
        cmocka_unit_test(a_host_with_its_own_clock_gets_poses_between_substeps),
        cmocka_unit_test(changed_boxes_hold_what_was_freed_and_little_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
