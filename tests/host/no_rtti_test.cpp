// Built with -fno-rtti and -fno-exceptions, as many games are. Its classes have no type
// information.
#include <BulletCollision/CollisionDispatch/btCollisionDispatcherMt.h>
#include <BulletDynamics/Featherstone/btMultiBodyPoint2Point.h>

#include "game.h"

namespace {

int calls = 0;

template <typename Base> struct CountingBroadphase : Base {
    using Base::Base;
    void calculateOverlappingPairs(btDispatcher *dispatcher) override {
        calls++;
        Base::calculateOverlappingPairs(dispatcher);
    }
};

template <typename Base> struct CountingDispatcher : Base {
    using Base::Base;
    bool needsCollision(const btCollisionObject *a, const btCollisionObject *b) override {
        calls++;
        return Base::needsCollision(a, b);
    }
};

template <typename Base> struct CountingWorld : Base {
    using Base::Base;
    void applyGravity() override {
        calls++;
        Base::applyGravity();
    }
};

using PlainGame =
    GameOf<CountingWorld<btDiscreteDynamicsWorld>, btSequentialImpulseConstraintSolver,
           btDefaultCollisionConfiguration, CountingDispatcher<btCollisionDispatcher>>;

void things_break_in_a_world_of_the_hosts_own_classes(void **) {
    PlainGame game(new CountingBroadphase<btDbvtBroadphase>());
    brz_rigid block = game.drop_block(0, 20);
    game.run(1.5);
    assert_int_equal(game.pieces(block).size(), 20);
    assert_ok(game.world, brz_rigid_reset(game.world, block, 0));
    assert_int_equal(game.dynamics.getNumCollisionObjects(), 2);
    assert_true(calls > 0);
}

void its_own_sweep_is_known_to_have_a_limit(void **) {
    PlainGame game(new CountingBroadphase<btAxisSweep3>(vec(-99, -99, -99), vec(99, 99, 99), 32));
    game.drop_block(0, 60);
    game.run(1.5);
    assert_int_equal(game.dynamics.getNumCollisionObjects(), 30);
}

void its_own_multibody_world_is_known_to_have_constraints(void **) {
    GameOf<CountingWorld<btMultiBodyDynamicsWorld>, btMultiBodyConstraintSolver> game;
    btRigidBody *body = game.add_box(20, vec(0.3, 0.3, 0.3), vec(0, 3.2, 0));
    btMultiBodyPoint2Point grip(game.add_robot(vec(0, 5, 0)), 0, body, vec(0, -0.5, 0),
                                vec(0, 0.3, 0));
    game.dynamics.addMultiBodyConstraint(&grip);
    brz_rigid rigid = game.adopt(body, 6);
    assert_ok(game.world, brz_rigid_demolish(game.world, rigid, nullptr));
    game.run(1.5);
    assert_between(place_of(game.highest_piece(rigid)).y(), 3, 3.6);
    game.dynamics.removeMultiBodyConstraint(&grip);
}

void things_break_under_its_own_threaded_dispatcher(void **) {
    btSetTaskScheduler(btGetSequentialTaskScheduler());
    GameOf<btDiscreteDynamicsWorld, btSequentialImpulseConstraintSolver,
           btDefaultCollisionConfiguration, CountingDispatcher<btCollisionDispatcherMt>>
        game;
    brz_rigid block = game.drop_block(0, 20);
    game.run(1.5);
    assert_int_equal(game.pieces(block).size(), 20);
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(things_break_in_a_world_of_the_hosts_own_classes),
        cmocka_unit_test(its_own_sweep_is_known_to_have_a_limit),
        cmocka_unit_test(its_own_multibody_world_is_known_to_have_constraints),
        cmocka_unit_test(things_break_under_its_own_threaded_dispatcher)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
