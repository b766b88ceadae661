// What attaching may and may not touch in the host's world.
#include <BulletCollision/CollisionDispatch/btGhostObject.h>

#include <cstring>
#include <string>

#include "host.h"

namespace {

int calls[2];
btNearCallback earlier_callback;

template <int which>
void counting_callback(btBroadphasePair &pair, btCollisionDispatcher &dispatcher,
                       const btDispatcherInfo &info) {
    calls[which]++;
    btCollisionDispatcher::defaultNearCallback(pair, dispatcher, info);
}

void chaining_callback(btBroadphasePair &pair, btCollisionDispatcher &dispatcher,
                       const btDispatcherInfo &info) {
    calls[1]++;
    earlier_callback(pair, dispatcher, info);
}

void count_tick(btDynamicsWorld *world, btScalar) {
    ++*static_cast<int *>(world->getWorldUserInfo());
}

void it_takes_no_callback_and_no_user_field(void **) {
    Host host;
    host.detach();
    int ticks = 0;
    host.dynamics.setInternalTickCallback(count_tick, &ticks, true);
    host.dynamics.setInternalTickCallback(count_tick, &ticks, false);
    btRigidBody *wall = host.add_wall();
    btRigidBody *ball = host.throw_ball();
    wall->setUserPointer(&host);
    wall->setUserIndex(7);
    wall->setUserIndex2(8);
    wall->getCollisionShape()->setUserPointer(&ticks);

    host.world = brz::attach(&host.dynamics);
    brz_rigid rigid = host.adopt(wall);
    host.run(20);
    assert_int_equal(host.state(rigid).child_count, Host::amount);
    assert_int_equal(ticks, 40);
    assert_true(!gContactAddedCallback && !gContactProcessedCallback && !gContactDestroyedCallback);
    assert_true(!gContactStartedCallback && !gContactEndedCallback);
    assert_null(host.broadphase.getOverlappingPairCache()->getOverlapFilterCallback());
    assert_true(wall->getUserPointer() == &host && wall->getUserIndex() == 7);
    assert_true(wall->getUserIndex2() == 8 &&
                wall->getCollisionShape()->getUserPointer() == &ticks);
    for (btRigidBody *body : {ball, host.piece(rigid, 0)}) {
        assert_true(!body->getUserPointer() && body->getUserIndex() == -1);
        assert_true(body->getUserIndex2() == -1 && !body->getCollisionShape()->getUserPointer());
    }

    // A piece's fields are the host's to use.
    host.piece(rigid, 0)->setUserPointer(&host);
    host.run(20);
    assert_ptr_equal(host.piece(rigid, 0)->getUserPointer(), &host);
    host.detach();
    assert_true(host.dispatcher.getNearCallback() == btCollisionDispatcher::defaultNearCallback);
}

btScalar speed_through_wall() {
    Host host;
    host.adopt(host.add_wall());
    host.run(2);
    btRigidBody *ball = host.throw_ball();
    host.run(20);
    return ball->getLinearVelocity().z();
}

void a_near_callback_that_is_set_later_runs_and_walls_still_break(void **) {
    Host host;
    brz_rigid wall = host.adopt(host.add_wall());
    host.dispatcher.setNearCallback(counting_callback<0>);
    host.run(2);
    host.dispatcher.setNearCallback(counting_callback<1>);
    calls[0] = calls[1] = 0;
    btRigidBody *ball = host.throw_ball();
    host.run(20);
    assert_int_equal(host.state(wall).child_count, Host::amount);
    assert_true(ball->getLinearVelocity().z() > 1);
    assert_near(ball->getLinearVelocity().z(), speed_through_wall(), 0.01);
    assert_true(calls[0] == 0 && calls[1] > 0);
    host.detach();
    assert_true(host.dispatcher.getNearCallback() == counting_callback<1>);
}

void a_near_callback_that_calls_ours_sees_each_pair_once(void **) {
    Host host;
    host.dispatcher.setNearCallback(counting_callback<0>);
    brz_rigid wall = host.adopt(host.add_wall());
    host.run(1);
    earlier_callback = host.dispatcher.getNearCallback();
    host.dispatcher.setNearCallback(chaining_callback);
    calls[0] = calls[1] = 0;
    btRigidBody *ball = host.throw_ball();
    host.run(20);
    assert_int_equal(host.state(wall).child_count, Host::amount);
    assert_true(calls[1] > 0);
    assert_int_equal(calls[0], calls[1]);

    // It goes on calling ours after we have left.
    host.detach();
    host.run(60);
    assert_near(position_of(ball).y(), 0.4, 0.05);
}

void expect_mismatch(const brz_bullet_build &build, const std::string &words) {
    Level level;
    brz_world *world = nullptr;
    brz_error error;
    assert_int_equal(brz_bullet_attach(&level.dynamics, &build, nullptr, &world, &error),
                     BRZ_ERROR_MISMATCH);
    assert_non_null(std::strstr(error.message, words.c_str()));
    assert_null(world);
    assert_true(level.dispatcher.getNearCallback() == btCollisionDispatcher::defaultNearCallback);
}

void another_version_layout_or_precision_is_refused(void **) {
    brz_bullet_build build = {sizeof(btScalar), 287, sizeof(btRigidBody),
                              sizeof(btDiscreteDynamicsWorld), sizeof(btPersistentManifold)};
    expect_mismatch(build, "version 287, and this library was built for " +
                               std::to_string(BT_BULLET_VERSION));
    build.version = BT_BULLET_VERSION;
    build.body_size += 16;
    expect_mismatch(build, "other sizes");
    build.scalar_size = sizeof(btScalar) == sizeof(float) ? sizeof(double) : sizeof(float);
    expect_mismatch(build, std::string("was built for ") + brz_bullet_precision());
}

void a_second_attach_is_refused_and_leaves_the_first_working(void **) {
    Host host;
    brz_error error;
    assert_null(brz::attach(&host.dynamics, &error));
    assert_int_equal(error.status, BRZ_ERROR_STATE);
    assert_null(brz::attach(nullptr, &error));
    assert_int_equal(error.status, BRZ_ERROR_ARGUMENT);
    brz_rigid wall = host.adopt(host.add_wall());
    host.throw_ball();
    host.run(20);
    assert_int_equal(host.state(wall).child_count, Host::amount);
}

struct Signer : btActionInterface {
    Signer(std::string &shared, char own) : log(shared), letter(own) {
    }
    void updateAction(btCollisionWorld *, btScalar) override {
        log += letter;
    }
    void debugDraw(btIDebugDraw *) override {
    }

    std::string &log;
    char letter;
};

void the_hosts_actions_keep_their_order(void **) {
    std::string log;
    Signer signers[] = {{log, 'a'}, {log, 'b'}, {log, 'c'}};
    Level level;
    for (Signer &signer : signers) {
        level.dynamics.addAction(&signer);
    }
    brz_world *world = brz::attach(&level.dynamics);
    level.run(1);
    brz_world_destroy(world);
    level.run(1);
    assert_string_equal(log.c_str(), "abcabc");
}

struct SweepAndPrune : btAxisSweep3 {
    SweepAndPrune() : btAxisSweep3(vec(-200, -200, -200), vec(200, 200, 200)) {
    }
};

// The trigger surrounds the wall, and must not be left with pointers to pieces that are gone.
template <typename Broadphase> void a_trigger_volume_sees_pieces_come_and_go(void **) {
    btGhostPairCallback pairs;
    LevelOf<btDiscreteDynamicsWorld, btSequentialImpulseConstraintSolver, Broadphase> level;
    level.dynamics.getPairCache()->setInternalGhostPairCallback(&pairs);
    btGhostObject trigger;
    trigger.setCollisionShape(level.own(new btBoxShape(vec(5, 2, 5))));
    trigger.setWorldTransform(placed_at(vec(0, 2.2, 0)));
    trigger.setCollisionFlags(btCollisionObject::CF_NO_CONTACT_RESPONSE);
    level.dynamics.addCollisionObject(&trigger, btBroadphaseProxy::SensorTrigger, -1);

    brz_world *world = brz::attach(&level.dynamics);
    brz_rigid_def def = brz_rigid_def_default();
    def.demolition = BRZ_DEMOLITION_RUNTIME;
    def.solidity = 0; // any touch will do, but a trigger's is none
    btRigidBody *wall = level.add_wall();
    assert_true(brz::adopt(world, wall, def).bits != 0);
    level.run(3);
    assert_true(wall->isInWorld());
    assert_int_equal(trigger.getNumOverlappingObjects(), 1);

    btRigidBody *ball = level.throw_ball();
    level.run(10);
    assert_false(wall->isInWorld());
    assert_true(trigger.getNumOverlappingObjects() > 10);
    brz_world_destroy(world);
    assert_int_equal(trigger.getNumOverlappingObjects(), 1);
    assert_ptr_equal(trigger.getOverlappingObject(0), ball);
    level.dynamics.removeCollisionObject(&trigger);
}

void a_body_that_follows_its_motion_state_breaks_things(void **) {
    btDefaultMotionState path(placed_at(vec(0, 1.5, -2)));
    Host host;
    brz_rigid pane = host.adopt(host.add_box(50, vec(1, 1, 0.05), vec(0, 1, 0)));
    btRigidBody *ram = host.add_box(0, vec(0.3, 0.3, 0.3), vec(0, 1.5, -2));
    ram->setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT);
    ram->setActivationState(DISABLE_DEACTIVATION);
    ram->setMotionState(&path);
    for (int step = 1; step <= 12; step++) {
        path.setWorldTransform(placed_at(vec(0, 1.5, -2 + 0.25 * step)));
        host.run(1);
    }
    assert_int_equal(host.state(pane).child_count, Host::amount);
    assert_near(position_of(ram).z(), 1, 1e-5);
}

// A step of 1/64 s sums without rounding, so Bullet makes the same substeps of any frames.
btAlignedObjectArray<btVector3> play(int substeps_a_frame, bool has_empty_frames) {
    const btScalar substep = btScalar(1) / 64;
    Host host;
    host.adopt(host.add_wall());
    host.adopt(host.add_box(2000, vec(0.5, 0.5, 0.5), vec(-6, 5, 0)));
    host.throw_ball();
    brz_collapse_def collapse = brz_collapse_def_default();
    collapse.duration = 1;
    collapse.end = 1;
    assert_ok(host.world, brz_structure_start_collapse(host.world, host.add_column(), &collapse));
    while (brz_world_steps(host.world) < 168) {
        btScalar frame = has_empty_frames ? substep / 4 : substep * btScalar(substeps_a_frame);
        host.dynamics.stepSimulation(frame, 8, substep);
        brz_world_dispatch_events(host.world);
    }
    btAlignedObjectArray<btVector3> positions;
    for (uint32_t i = 0; i < brz_world_rigid_count(host.world); i++) {
        brz_dvec3 centre = host.state(brz_world_rigid_at(host.world, i)).centre;
        positions.push_back(vec(centre.x, centre.y, centre.z));
    }
    return positions;
}

void results_do_not_depend_on_how_substeps_are_grouped(void **) {
    const btAlignedObjectArray<btVector3> single = play(1, false);
    assert_true(single.size() >= 60 + 2 * int(Host::amount));
    for (int group : {0, 3, 7}) {
        const btAlignedObjectArray<btVector3> grouped = play(group, group == 0);
        assert_int_equal(grouped.size(), single.size());
        for (int i = 0; i < single.size(); i++) {
            assert_near(grouped[i].distance(single[i]), 0, 0);
        }
    }
}

struct Drawer : btIDebugDraw {
    int mode = DBG_DrawWireframe;
    int lines = 0;
    btVector3 low = vec(1e9, 1e9, 1e9), high = -low;

    void drawLine(const btVector3 &from, const btVector3 &to, const btVector3 &) override {
        lines++;
        for (const btVector3 &end : {from, to}) {
            low.setMin(end);
            high.setMax(end);
        }
    }
    void drawContactPoint(const btVector3 &, const btVector3 &, btScalar, int,
                          const btVector3 &) override {
    }
    void reportErrorWarning(const char *) override {
    }
    void draw3dText(const btVector3 &, const char *) override {
    }
    void setDebugMode(int value) override {
        mode = value;
    }
    int getDebugMode() const override {
        return mode;
    }
};

Drawer draw(Host &host) {
    Drawer drawer;
    host.dynamics.setDebugDrawer(&drawer);
    host.dynamics.debugDrawWorld();
    host.dynamics.setDebugDrawer(nullptr);
    return drawer;
}

void the_hosts_debug_drawer_shows_pieces(void **) {
    Host host;
    host.discard(host.bodies[0]);
    host.demolish(host.adopt(host.add_wall()));
    Drawer drawer = draw(host);
    assert_true(drawer.lines >= 6 * int(Host::amount));
    assert_near(drawer.low.distance(vec(-1.5, 0, -0.1)), 0, 0.08);
    assert_near(drawer.high.distance(vec(1.5, 3, 0.1)), 0, 0.08);
}

void the_hosts_debug_drawer_shows_bonds_when_asked(void **) {
    Host host;
    brz_structure column = host.add_column();
    host.run(1);
    int plain_lines = draw(host).lines;
    assert_ok(host.world, brz_structure_set_debug_draw(host.world, column, BRZ_DRAW_BONDS));
    brz_structure_state state;
    assert_ok(host.world, brz_structure_get_state(host.world, column, &state));
    assert_true(state.bond_count >= 59);
    assert_int_equal(draw(host).lines - plain_lines, state.bond_count);
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(it_takes_no_callback_and_no_user_field),
        cmocka_unit_test(a_near_callback_that_is_set_later_runs_and_walls_still_break),
        cmocka_unit_test(a_near_callback_that_calls_ours_sees_each_pair_once),
        cmocka_unit_test(another_version_layout_or_precision_is_refused),
        cmocka_unit_test(a_second_attach_is_refused_and_leaves_the_first_working),
        cmocka_unit_test(the_hosts_actions_keep_their_order),
        cmocka_unit_test(a_trigger_volume_sees_pieces_come_and_go<btDbvtBroadphase>),
        cmocka_unit_test(a_trigger_volume_sees_pieces_come_and_go<SweepAndPrune>),
        cmocka_unit_test(a_body_that_follows_its_motion_state_breaks_things),
        cmocka_unit_test(results_do_not_depend_on_how_substeps_are_grouped),
        cmocka_unit_test(the_hosts_debug_drawer_shows_pieces),
        cmocka_unit_test(the_hosts_debug_drawer_shows_bonds_when_asked)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
