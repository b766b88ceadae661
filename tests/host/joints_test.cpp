// The host's joints, on what breaks and on what hits it.
#include <memory>

#include "host.h"

namespace {

// Keeps a joint in the world for as long as it lives.
struct Joint {
    Joint(Host &host, btTypedConstraint *made) : dynamics(host.dynamics), constraint(made) {
        dynamics.addConstraint(made, true);
    }
    ~Joint() {
        dynamics.removeConstraint(constraint.get());
    }

    btDiscreteDynamicsWorld &dynamics;
    std::unique_ptr<btTypedConstraint> constraint;
};

const int joint_kinds = 6;

btTypedConstraint *make_joint(int kind, btRigidBody &a, btRigidBody &b, const btVector3 &pivot) {
    btTransform in_a = a.getWorldTransform().inverse() * placed_at(pivot);
    btTransform in_b = b.getWorldTransform().inverse() * placed_at(pivot);
    switch (kind) {
    case 0:
        return new btPoint2PointConstraint(a, b, in_a.getOrigin(), in_b.getOrigin());
    case 1:
        return new btHingeConstraint(a, b, in_a, in_b);
    case 2:
        return new btConeTwistConstraint(a, b, in_a, in_b);
    case 3:
        return new btGeneric6DofConstraint(a, b, in_a, in_b, true);
    case 4:
        return new btFixedConstraint(a, b, in_a, in_b);
    default:
        auto *slider = new btSliderConstraint(a, b, in_a, in_b, true);
        slider->setLowerLinLimit(0);
        slider->setUpperLinLimit(0);
        return slider;
    }
}

uint32_t count_dropped(Host &host) {
    uint32_t dropped = 0;
    while (const brz_event *event = brz_world_poll_event(host.world)) {
        dropped += event->kind == BRZ_EVENT_JOINT_DROPPED ? event->index : 0;
    }
    return dropped;
}

// A sign that hangs by a point near its upper right corner.
void expect_joint_to_move(int kind, bool is_sign_first) {
    Host host;
    const btVector3 pivot = vec(0.9, 5.4, 0);
    btRigidBody *post = host.add_box(0, vec(0.1, 0.1, 0.1), vec(0.9, 8, 0));
    btRigidBody *sign = host.add_box(50, vec(1, 0.5, 0.1), vec(0, 5, 0));
    Joint joint(host, is_sign_first ? make_joint(kind, *sign, *post, pivot)
                                    : make_joint(kind, *post, *sign, pivot));
    brz_rigid rigid = host.adopt(sign);
    host.demolish(rigid);
    btRigidBody *holder =
        is_sign_first ? &joint.constraint->getRigidBodyA() : &joint.constraint->getRigidBodyB();
    assert_true(holder != sign && joint.constraint->isEnabled());
    assert_int_equal(count_dropped(host), 0);
    btVector3 pivot_in_holder = holder->getWorldTransform().inverse() * pivot;
    assert_true(pivot_in_holder.length() < 0.5);

    host.run(90);
    assert_near((holder->getWorldTransform() * pivot_in_holder).distance(pivot), 0, 0.03);
    uint32_t fallen = 0;
    for (uint32_t i = 0; i < Host::amount; i++) {
        fallen += position_of(host.piece(rigid, i)).y() < 2;
    }
    assert_int_equal(fallen, Host::amount - 1);

    // The joint outlives the piece.
    host.detach();
    host.run(2);
}

void a_joint_of_each_kind_moves_to_the_piece_at_its_pivot(void **) {
    for (int kind = 0; kind < joint_kinds; kind++) {
        expect_joint_to_move(kind, false);
        expect_joint_to_move(kind, true);
    }
}

void a_joint_with_no_pivot_is_dropped_with_an_event(void **) {
    Host host;
    btRigidBody *first = host.add_box(50, vec(0.5, 0.5, 0.5), vec(0, 5, 0));
    btRigidBody *second = host.add_box(50, vec(0.5, 0.5, 0.5), vec(3, 5, 0));
    Joint gear(host, new btGearConstraint(*first, *second, vec(0, 1, 0), vec(0, 1, 0)));
    host.demolish(host.adopt(first));
    assert_int_equal(count_dropped(host), 1);
    assert_false(gear.constraint->isEnabled());
    second->setAngularVelocity(vec(0, 3, 0));
    host.run(10);
    assert_near(second->getAngularVelocity().y(), 3, 1e-3);
}

void a_reset_gives_the_joint_back_to_the_body(void **) {
    Host host;
    btRigidBody *post = host.add_box(0, vec(0.1, 0.1, 0.1), vec(0, 8, 0));
    btRigidBody *sign = host.add_box(50, vec(1, 0.5, 0.1), vec(0, 5, 0));
    Joint joint(host, make_joint(1, *post, *sign, vec(0, 5.4, 0)));
    brz_rigid rigid = host.adopt(sign);
    host.demolish(rigid);
    host.run(20);
    assert_ok(host.world, brz_rigid_reset(host.world, rigid, BRZ_RESET_ALL));
    host.run(30);
    assert_ptr_equal(&joint.constraint->getRigidBodyB(), sign);
    assert_near(position_of(sign).distance(vec(0, 5, 0)), 0, 0.01);
}

void the_host_may_free_a_joint_that_has_moved(void **) {
    Host host;
    btRigidBody *post = host.add_box(0, vec(0.1, 0.1, 0.1), vec(0, 8, 0));
    btRigidBody *sign = host.add_box(50, vec(1, 0.5, 0.1), vec(0, 5, 0));
    brz_rigid rigid = host.adopt(sign);
    {
        Joint joint(host, make_joint(0, *post, *sign, vec(0, 5.4, 0)));
        host.demolish(rigid);
    }
    host.run(10);
    assert_ok(host.world, brz_rigid_reset(host.world, rigid, BRZ_RESET_ALL));
    host.run(90);
    assert_true(position_of(sign).y() < 1.1);
}

// A ram of two 500 kg blocks, of which only the front one touches the pane of 86 kg.
void a_jointed_hitter_carries_on(void **) {
    Host host;
    host.dynamics.setGravity(vec(0, 0, 0));
    brz_rigid pane = host.adopt(host.add_box(0, vec(0.6, 0.6, 0.025), vec(0, 3, 0)));
    btRigidBody *head = host.add_box(500, vec(0.3, 0.3, 0.3), vec(0, 3, -2));
    btRigidBody *tail = host.add_box(500, vec(0.3, 0.3, 0.3), vec(0, 3, -3));
    Joint joint(host, make_joint(4, *head, *tail, vec(0, 3, -2.5)));
    for (btRigidBody *body : {head, tail}) {
        body->setLinearVelocity(vec(0, 0, 15));
    }
    host.run(20);
    assert_int_equal(host.state(pane).child_count, Host::amount);
    for (btRigidBody *body : {head, tail}) {
        assert_between(body->getLinearVelocity().z(), 13, 15.01);
    }
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(a_joint_of_each_kind_moves_to_the_piece_at_its_pivot),
        cmocka_unit_test(a_joint_with_no_pivot_is_dropped_with_an_event),
        cmocka_unit_test(a_reset_gives_the_joint_back_to_the_body),
        cmocka_unit_test(the_host_may_free_a_joint_that_has_moved),
        cmocka_unit_test(a_jointed_hitter_carries_on)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
