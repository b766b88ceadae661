/* Events, subscribers and visuals. */
#include "support/rigids.h"

static brz_subscription subscribe(brz_world *world, uint64_t subject, brz_event_kind kind,
                                  brz_event_fn *callback, void *user) {
    brz_subscription_def def = brz_subscription_def_default();
    def.subject = subject;
    def.kind = kind;
    def.callback = callback;
    def.user = user;
    brz_subscription subscription = {0};
    assert_ok(world, brz_subscription_create(world, &def, &subscription));
    return subscription;
}

static void count(brz_world *world, const brz_event *event, void *user) {
    (void)world;
    (void)event;
    ++*(int *)user;
}

static brz_rigid cube_at(brz_world *world, double x) {
    brz_rigid_def def = cube_def(world, v3(x, 0, 0));
    def.use_damage = true;
    def.material = brz_material_preset(world, BRZ_PRESET_WOOD);
    return new_rigid(world, &def);
}

static void subscribers_are_global_or_for_one_rigid_and_can_leave(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_rigid first = cube_at(world, 0);
    brz_rigid second = cube_at(world, 3);
    int all = 0;
    int demolitions = 0;
    int of_second = 0;
    subscribe(world, 0, BRZ_EVENT_ANY, count, &all);
    brz_subscription leaving = subscribe(world, 0, BRZ_EVENT_DEMOLITION, count, &demolitions);
    brz_subscription local = subscribe(world, second.bits, BRZ_EVENT_DEMOLITION, count, &of_second);
    assert_ok(world, brz_rigid_demolish(world, first, NULL));
    assert_int_equal(brz_world_dispatch_events(world), 2 + 15 + 1 + 1);
    assert_true(all == 19 && demolitions == 1 && of_second == 0);

    assert_ok(world, brz_subscription_destroy(world, leaving));
    assert_ok(world, brz_rigid_demolish(world, second, NULL));
    assert_ok(world, brz_rigid_destroy(world, second));
    brz_world_dispatch_events(world);
    assert_true(demolitions == 1 && of_second == 1);
    assert_fails(world, brz_subscription_destroy(world, local), BRZ_ERROR_HANDLE, "stale");
    brz_world_destroy(world);
}

typedef struct Rampage {
    brz_subscription self;
    brz_rigid bystander;
    int calls;
} Rampage;

static void destroy_everything(brz_world *world, const brz_event *event, void *user) {
    Rampage *rampage = user;
    rampage->calls++;
    assert_string_equal(event->name, "wood");
    assert_ok(world, brz_bullet_body_destroy(world, event->other));
    assert_ok(world, brz_rigid_destroy(world, event->rigid));
    for (uint32_t i = 0; i < event->piece_count; i++) {
        assert_int_equal(rigid_state(world, event->pieces[i]).parent.bits, 0);
        assert_ok(world, brz_rigid_destroy(world, event->pieces[i]));
    }
    assert_ok(world, brz_subscription_destroy(world, rampage->self));
    assert_ok(world, brz_rigid_apply_damage(world, rampage->bystander, 100, v3(9, 0, 0), NULL));
}

static void a_subscriber_may_destroy_the_hitter_the_pieces_and_itself(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    cube_at(world, 0);
    Rampage rampage = {.bystander = cube_at(world, 9)};
    int demolitions = 0;
    rampage.self = subscribe(world, 0, BRZ_EVENT_DEMOLITION, destroy_everything, &rampage);
    subscribe(world, 0, BRZ_EVENT_DEMOLITION, count, &demolitions);
    add_ball(world, v3(-1, 0, 0), 0.2, 500, v3(30, 0, 0));
    for (int i = 0; i < 10; i++) {
        run_for(world, 1.0 / 60);
        brz_world_dispatch_events(world);
    }
    assert_true(rampage.calls == 1 && demolitions == 2);
    assert_int_equal(brz_world_visual_count(world), 15);
    brz_world_destroy(world);
}

static void reset_again(brz_world *world, const brz_event *event, void *user) {
    ++*(int *)user;
    assert_ok(world, brz_rigid_reset(world, event->rigid, BRZ_RESET_ALL));
}

static void end_the_world(brz_world *world, const brz_event *event, void *user) {
    count(world, event, user);
    brz_world_destroy(world);
}

static void a_dispatch_ends_whatever_its_subscribers_do(void **state) {
    (void)state;
    Ledger ledger = {0};
    brz_world_def def = world_def_with_ledger(&ledger);
    brz_world *world = new_bullet_world(&def);
    int resets = 0;
    int endings = 0;
    subscribe(world, 0, BRZ_EVENT_RESET, reset_again, &resets);
    assert_ok(world, brz_rigid_reset(world, cube_at(world, 0), BRZ_RESET_ALL));
    brz_world_dispatch_events(world);
    assert_int_equal(resets, 8);
    cube_at(world, 5);
    subscribe(world, 0, BRZ_EVENT_ANY, end_the_world, &endings);
    brz_world_dispatch_events(world);
    assert_int_equal(endings, 1);
    assert_int_equal(ledger.live_blocks, 0);
}

static void a_full_queue_says_how_much_it_lost(void **state) {
    (void)state;
    brz_world_def def = brz_world_def_default();
    def.max_events = 10;
    brz_world *world = new_bullet_world(&def);
    assert_ok(world, brz_rigid_demolish(world, cube_at(world, 0), NULL));
    brz_event overflow;
    assert_int_equal(drain_events(world, BRZ_EVENT_OVERFLOW, &overflow), 1);
    assert_int_equal(overflow.index, 1 + 15 + 1 + 1 - 10);
    assert_int_equal(counters_of(world).events_lost, 8);
    brz_world_destroy(world);
}

static void appearing_and_vanishing_keep_a_renderers_list_right(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_rigid cube = cube_at(world, 0);
    brz_visual_def def = brz_visual_def_default();
    def.mesh = box_mesh(world, v3(1, 1, 1));
    def.body = add_ball(world, v3(5, 0, 0), 0.5, 1, v3(1, 0, 0));
    def.pose.position.y = 2;
    brz_visual flag;
    assert_ok(world, brz_visual_create(world, &def, &flag));
    run_for(world, 1);
    brz_visual_state drawn;
    assert_ok(world, brz_visual_get_state(world, flag, &drawn));
    assert_near_vector(drawn.pose.position, v3(6, 2, 0), 1e-4);
    assert_fails(world, brz_visual_destroy(world, rigid_state(world, cube).visual), BRZ_ERROR_STATE,
                 "belongs to a Rigid");
    assert_ok(world, brz_bullet_body_destroy(world, def.body));
    assert_ok(world, brz_rigid_demolish(world, cube, NULL));

    uint64_t followed = 0;
    for (const brz_event *event; (event = brz_world_poll_event(world));) {
        followed += event->kind == BRZ_EVENT_APPEAR ? event->id : 0;
        followed -= event->kind == BRZ_EVENT_VANISH ? event->id : 0;
    }
    assert_int_equal(brz_world_visual_count(world), 15);
    for (uint32_t i = 0; i < 15; i++) {
        assert_ok(world, brz_visual_get_state(world, brz_world_visual_at(world, i), &drawn));
        followed -= drawn.id;
    }
    assert_int_equal(followed, 0);
    brz_world_destroy(world);
}

static void a_rigids_subscribers_hear_of_its_activation_slicing_fading_and_reset(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    const brz_event_kind kinds[] = {BRZ_EVENT_ACTIVATION, BRZ_EVENT_SLICE, BRZ_EVENT_FADE,
                                    BRZ_EVENT_RESET};
    int counts[4] = {0};
    brz_rigid_def def = cube_def(world, v3(0, 0, 0));
    def.simulation = BRZ_SIMULATION_INACTIVE;
    def.fade = BRZ_FADE_DESTROY;
    def.lifetime = def.lifetime_variation = 0;
    for (int is_watched = 1; is_watched >= 0; is_watched--) {
        brz_rigid cube = new_rigid(world, &def);
        assert_ok(world, brz_rigid_activate(world, cube));
        assert_ok(world,
                  brz_rigid_slice(world, cube, &(brz_plane){def.pose.position, {1, 0, 0}}, 1));
        for (int i = 0; i < 4 && is_watched; i++) {
            brz_rigid subject = kinds[i] == BRZ_EVENT_FADE ? child_at(world, cube, 0) : cube;
            subscribe(world, subject.bits, kinds[i], count, &counts[i]);
        }
        run_for(world, 0.1);
        assert_ok(world, brz_rigid_reset(world, cube, BRZ_RESET_ALL));
        brz_world_dispatch_events(world);
        assert_memory_equal(counts, ((int[]){1, 1, 1, 1}), sizeof counts);
        def.pose.position.x += 5;
    }
    brz_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(subscribers_are_global_or_for_one_rigid_and_can_leave),
        cmocka_unit_test(a_subscriber_may_destroy_the_hitter_the_pieces_and_itself),
        cmocka_unit_test(a_dispatch_ends_whatever_its_subscribers_do),
        cmocka_unit_test(a_full_queue_says_how_much_it_lost),
        cmocka_unit_test(appearing_and_vanishing_keep_a_renderers_list_right),
        cmocka_unit_test(a_rigids_subscribers_hear_of_its_activation_slicing_fading_and_reset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
