// A host's own hitters: fast ones with and without CCD, and kinematic ones, under its own filters.
#include "game.h"

namespace {

struct Range : Game {
    explicit Range(int its_rate) {
        rate = its_rate;
        dynamics.setGravity(vec(0, 0, 0));
    }

    btRigidBody *add_sheet(double x) {
        return add_box(0, vec(0.005, 0.5, 0.5), vec(x, 5, 0));
    }

    brz_rigid add_pane(double x) {
        brz_rigid_def def = brz_rigid_def_default();
        def.material = brz_material_preset(world, BRZ_PRESET_GLASS);
        return adopt(add_sheet(x), 10, def);
    }

    btRigidBody *shoot(double x, double speed) {
        btRigidBody *ball = add(1, new btSphereShape(btScalar(0.03)), vec(x, 5, 0));
        ball->setLinearVelocity(vec(speed, 0, 0));
        return ball;
    }

    btRigidBody *add_train() {
        btRigidBody *train = add_box(0, vec(0.1, 0.2, 0.2), vec(-1, 5, 0));
        train->setCollisionFlags(train->getCollisionFlags() |
                                 btCollisionObject::CF_KINEMATIC_OBJECT);
        train->forceActivationState(DISABLE_DEACTIVATION);
        return train;
    }

    // At 15 m/s, in frames of so many substeps.
    void drive(btRigidBody *train, int substeps) {
        btScalar substep = 1 / btScalar(rate);
        dynamics.stepSimulation(substep, 0);
        for (btScalar x = place_of(train).x(); x < 1;) {
            x += 15 * substep * btScalar(substeps);
            train->getMotionState()->setWorldTransform(placed_at(vec(x, 5, 0)));
            dynamics.stepSimulation(substep * (btScalar(substeps) + btScalar(0.001)), substeps,
                                    substep);
        }
    }

    bool is_broken(brz_rigid rigid) {
        return state(rigid).phase == BRZ_RIGID_BROKEN;
    }
};

void a_fast_ball_breaks_a_pane_wherever_the_substeps_fall(void **) {
    for (int rate : step_rates) {
        for (int i = 0; i < 20; i++) {
            Range range(rate);
            brz_rigid first = range.add_pane(0);
            brz_rigid second = range.add_pane(0.05);
            btRigidBody *ball = range.shoot(-1 - 3.0 * (i % 10) / rate, 30);
            ball->setCcdMotionThreshold(i < 10 ? 0 : btScalar(0.01));
            ball->setCcdSweptSphereRadius(btScalar(0.025));
            range.run(0.2);
            assert_true(range.is_broken(first) && range.is_broken(second));
            assert_between(ball->getLinearVelocity().x(), 15, 29.9);
        }
    }
}

void a_fast_ball_is_stopped_by_a_pane_that_holds_and_by_a_plate_behind_one(void **) {
    for (int rate : step_rates) {
        for (int i = 0; i < 10; i++) {
            Range range(rate);
            brz_rigid_def def = brz_rigid_def_default();
            def.solidity = 100;
            if (i % 2) {
                range.adopt(range.add_sheet(0), 10, def);
            } else {
                range.add_pane(-0.03);
                range.add_sheet(0);
            }
            btRigidBody *ball = range.shoot(-1 - 3.0 * i / rate, 30);
            range.run(0.2);
            assert_between(place_of(ball).x(), -5, 0);
        }
    }
}

void a_fast_bottle_breaks_on_a_thin_wall(void **) {
    for (int rate : step_rates) {
        Range range(rate);
        range.add_sheet(0);
        btRigidBody *bottle = range.add_box(1, vec(0.04, 0.12, 0.04), vec(-1.2, 5, 0));
        bottle->setLinearVelocity(vec(50, 0, 0));
        brz_rigid rigid = range.adopt(bottle, 5);
        range.run(0.2);
        assert_true(range.is_broken(rigid));
    }
}

void bodies_that_cannot_break_tunnel_as_they_do_in_bullet_alone(void **) {
    Range range(60);
    range.add_sheet(0);
    btRigidBody *ball = range.shoot(-1.25, 30);
    range.run(0.1);
    assert_near(place_of(ball).x(), -1.25 + 0.5 * 6, 0.51);
    assert_near(ball->getLinearVelocity().x(), 30, 1e-4);
}

void a_train_breaks_a_pane_however_many_substeps_a_frame_has(void **) {
    for (int rate : step_rates) {
        for (int substeps : {1, 2, 8}) {
            Range range(rate);
            brz_rigid pane = range.add_pane(0);
            range.drive(range.add_train(), substeps);
            assert_true(range.is_broken(pane));
        }
    }
}

struct KeepApart : btOverlapFilterCallback {
    bool needBroadphaseCollision(btBroadphaseProxy *, btBroadphaseProxy *) const override {
        return false;
    }
};

void skip_pair(btBroadphasePair &, btCollisionDispatcher &, const btDispatcherInfo &) {
}

void keep_pair(btBroadphasePair &pair, btCollisionDispatcher &dispatcher,
               const btDispatcherInfo &info) {
    btCollisionDispatcher::defaultNearCallback(pair, dispatcher, info);
}

// Only the last of these lets the two meet.
void every_filter_of_the_hosts_holds(void **) {
    KeepApart filter;
    for (int i = 0; i < 12; i++) {
        Range range(60);
        brz_rigid pane = range.add_pane(0);
        btRigidBody *hitter = i % 2 ? range.add_train() : range.shoot(-1.25, 30);
        switch (i / 2) {
        case 0:
            range.dynamics.removeRigidBody(hitter);
            range.dynamics.addRigidBody(hitter, 8, ~btBroadphaseProxy::StaticFilter);
            break;
        case 1:
            range.dynamics.getPairCache()->setOverlapFilterCallback(&filter);
            break;
        case 2:
            hitter->setIgnoreCollisionCheck(range.adopted[0], true);
            break;
        case 3:
            hitter->setCollisionFlags(hitter->getCollisionFlags() |
                                      btCollisionObject::CF_NO_CONTACT_RESPONSE);
            break;
        default:
            range.dispatcher.setNearCallback(i < 10 ? skip_pair : keep_pair);
        }
        if (i % 2) {
            range.drive(hitter, 1);
        } else {
            range.run(0.2);
        }
        assert_int_equal(range.is_broken(pane), i >= 10);
        assert_between(place_of(hitter).x(), 1, 6);
    }
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(a_fast_ball_breaks_a_pane_wherever_the_substeps_fall),
        cmocka_unit_test(a_fast_ball_is_stopped_by_a_pane_that_holds_and_by_a_plate_behind_one),
        cmocka_unit_test(a_fast_bottle_breaks_on_a_thin_wall),
        cmocka_unit_test(bodies_that_cannot_break_tunnel_as_they_do_in_bullet_alone),
        cmocka_unit_test(a_train_breaks_a_pane_however_many_substeps_a_frame_has),
        cmocka_unit_test(every_filter_of_the_hosts_holds)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
