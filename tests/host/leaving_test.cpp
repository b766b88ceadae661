// The host takes bodies away, or ends Brisance, at awkward moments.
#include "host.h"

namespace {

// A crate that is dropped now comes to rest on the ground.
void expect_world_to_step_on(Host &host) {
    btRigidBody *crate = host.add_box(10, vec(0.5, 0.5, 0.5), vec(-20, 1, 2 * host.bodies.size()));
    host.run(40);
    assert_near(position_of(crate).y(), 0.5, 0.02);
}

void a_removed_body_stops_nothing_and_breaks_once_it_is_back(void **) {
    Host host;
    btRigidBody *wall = host.add_wall();
    brz_rigid rigid = host.adopt(wall);
    host.run(2);
    host.dynamics.removeRigidBody(wall);
    btRigidBody *ball = host.throw_ball();
    host.run(15);
    assert_near(ball->getLinearVelocity().z(), 20, 1e-4);
    assert_int_equal(host.state(rigid).child_count, 0);

    host.dynamics.addRigidBody(wall);
    host.throw_ball();
    host.run(15);
    assert_int_equal(host.state(rigid).child_count, Host::amount);
}

void an_adopted_body_may_be_removed_and_freed(void **) {
    Host host;
    btRigidBody *crate = host.add_box(100, vec(0.5, 0.5, 0.5), vec(0, 0.5, 0));
    brz_rigid rigid = host.adopt(crate);
    host.run(5);
    host.discard(crate);
    expect_world_to_step_on(host);
    assert_near(host.state(rigid).centre.y, 0.5, 0.02);
    assert_ok(host.world, brz_rigid_destroy(host.world, rigid));
    expect_world_to_step_on(host);
}

void a_freed_body_is_not_read_by_a_later_demolition_or_reset(void **) {
    Host host;
    btRigidBody *crate = host.add_box(100, vec(0.5, 0.5, 0.5), vec(0, 0.5, 0));
    brz_rigid rigid = host.adopt(crate);
    host.run(5);
    host.discard(crate);
    brz_rigid_demolish(host.world, rigid, nullptr);
    host.run(2);
    brz_rigid_reset(host.world, rigid, BRZ_RESET_ALL);
    expect_world_to_step_on(host);
    host.detach();
    assert_int_equal(host.dynamics.getNumCollisionObjects(), 2);
}

void the_hitter_may_be_freed_before_the_events_are_read(void **) {
    Host host;
    brz_rigid wall = host.adopt(host.add_wall());
    btRigidBody *ball = host.throw_ball();
    for (int i = 0; i < 20 && host.state(wall).child_count == 0; i++) {
        host.run(1);
    }
    host.discard(ball);
    assert_true(brz_world_dispatch_events(host.world) > Host::amount);
    expect_world_to_step_on(host);
}

void a_broken_body_may_be_freed_once_its_rigid_is_destroyed(void **) {
    Host host;
    btRigidBody *wall = host.add_wall();
    brz_rigid rigid = host.adopt(wall);
    host.demolish(rigid);
    assert_ok(host.world, brz_rigid_destroy(host.world, rigid));
    host.discard(wall);
    expect_world_to_step_on(host);
    assert_int_equal(host.dynamics.getNumCollisionObjects(), 2 + Host::amount);
}

void the_host_may_take_a_piece_out_of_its_world(void **) {
    Host host;
    brz_rigid wall = host.adopt(host.add_wall());
    host.demolish(wall);
    host.dynamics.removeRigidBody(host.piece(wall, 0));
    host.run(240);
    host.dynamics.removeRigidBody(host.piece(wall, 1));
    expect_world_to_step_on(host);
    host.detach();
    assert_int_equal(host.dynamics.getNumCollisionObjects(), 2);
}

void detaching_at_any_moment_of_a_collapse_leaves_only_the_hosts_bodies(void **) {
    for (int steps : {0, 1, 7, 8, 30, 70}) {
        Host host;
        brz_collapse_def collapse = brz_collapse_def_default();
        collapse.duration = 1;
        collapse.end = 1;
        assert_ok(host.world,
                  brz_structure_start_collapse(host.world, host.add_column(), &collapse));
        btRigidBody *wall = host.add_wall();
        host.adopt(wall);
        host.throw_ball();
        btRigidBody *rider = host.add_box(10, vec(0.2, 0.2, 0.2), vec(6, 4.2, 0));
        host.run(steps);
        host.detach();
        assert_int_equal(host.dynamics.getNumCollisionObjects(), 3 + wall->isInWorld());
        host.run(90);
        assert_between(position_of(rider).y(), 0.15, 0.4);
        expect_world_to_step_on(host);

        host.world = brz::attach(&host.dynamics);
        host.demolish(host.adopt(host.add_box(100, vec(1, 1, 1), vec(20, 1, 0))));
    }
}

void what_sleeps_on_our_bodies_falls_when_we_leave(void **) {
    Host host;
    host.add_column();
    btRigidBody *rider = host.add_box(10, vec(0.2, 0.2, 0.2), vec(6, 4.2, 0));
    host.run(200);
    assert_false(rider->isActive());
    host.detach();
    host.run(90);
    assert_between(position_of(rider).y(), 0.15, 0.4);
}

void a_subscriber_may_detach(void **) {
    Host host;
    brz_subscription_def def = brz_subscription_def_default();
    def.kind = BRZ_EVENT_DEMOLITION;
    def.user = &host;
    def.callback = [](brz_world *, const brz_event *, void *user) {
        static_cast<Host *>(user)->detach();
    };
    assert_ok(host.world, brz_subscription_create(host.world, &def, nullptr));
    host.demolish(host.adopt(host.add_wall()));
    brz_world_dispatch_events(host.world);
    assert_int_equal(host.dynamics.getNumCollisionObjects(), 1);
    expect_world_to_step_on(host);
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(a_removed_body_stops_nothing_and_breaks_once_it_is_back),
        cmocka_unit_test(an_adopted_body_may_be_removed_and_freed),
        cmocka_unit_test(a_freed_body_is_not_read_by_a_later_demolition_or_reset),
        cmocka_unit_test(the_hitter_may_be_freed_before_the_events_are_read),
        cmocka_unit_test(a_broken_body_may_be_freed_once_its_rigid_is_destroyed),
        cmocka_unit_test(the_host_may_take_a_piece_out_of_its_world),
        cmocka_unit_test(detaching_at_any_moment_of_a_collapse_leaves_only_the_hosts_bodies),
        cmocka_unit_test(what_sleeps_on_our_bodies_falls_when_we_leave),
        cmocka_unit_test(a_subscriber_may_detach)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
