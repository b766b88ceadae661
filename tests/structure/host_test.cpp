// Structures in a host's own Bullet world: of its bodies, with its joints and its debug drawer.
#include <brisance/bullet.hpp>

#include <memory>
#include <vector>

#include "support/check.h"

namespace {

struct Host {
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btBoxShape cube{btVector3(0.5, 0.5, 0.5)};
    std::vector<std::unique_ptr<btRigidBody>> bodies;
    btDiscreteDynamicsWorld dynamics{&dispatcher, &broadphase, &solver, &configuration};
    brz_world *world;

    Host() : world(brz::attach(&dynamics)) {
    }
    ~Host() {
        brz_world_destroy(world);
    }

    btRigidBody *add_cube(const btVector3 &position, btScalar mass) {
        btVector3 inertia;
        cube.calculateLocalInertia(mass, inertia);
        btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, &cube, inertia);
        info.m_startWorldTransform.setOrigin(position);
        bodies.emplace_back(new btRigidBody(info));
        dynamics.addRigidBody(bodies.back().get());
        return bodies.back().get();
    }

    // A row of cubes along x, held by the first. The odd ones are static, and the rest dynamic.
    brz_structure build_ledge(int count, brz_demolition demolition = BRZ_DEMOLITION_NONE) {
        brz_structure ledge;
        assert_ok(world, brz_structure_create(world, nullptr, &ledge));
        for (int i = 0; i < count; i++) {
            brz_rigid_def def = brz_rigid_def_default();
            def.simulation = BRZ_SIMULATION_INACTIVE;
            def.activate_by_connectivity = 1;
            def.unyielding = i == 0;
            def.demolition = demolition;
            btRigidBody *body = add_cube(btVector3(btScalar(i), 0, 0), i % 2 ? 0 : 50);
            assert_ok(world,
                      brz_structure_add(world, ledge, brz::adopt(world, body, def), nullptr));
        }
        return ledge;
    }

    void run(int steps) {
        for (int i = 0; i < steps; i++) {
            dynamics.stepSimulation(btScalar(1) / 60, 0);
        }
    }

    brz_shard_state shard(brz_structure structure, uint32_t index) const {
        brz_shard_state state;
        assert_ok(world, brz_structure_get_shard(world, structure, index, &state));
        return state;
    }
};

void the_hosts_bodies_stand_as_one_and_come_back_when_freed(void **) {
    Host host;
    brz_structure ledge = host.build_ledge(5);
    host.run(30);
    assert_int_equal(host.dynamics.getNumCollisionObjects(), 1);
    assert_ok(host.world, brz_rigid_activate(host.world, host.shard(ledge, 2).rigid));
    host.run(30);
    assert_true(host.bodies[2]->isInWorld());
    assert_near(host.bodies[2]->getLinearVelocity().y(), -5, 0.2);
    brz_body_state cluster;
    assert_ok(host.world, brz_body_get_state(host.world, host.shard(ledge, 4).body, &cluster));
    assert_near(cluster.mass, 2400 + 50, 0.5);
    assert_ok(host.world, brz_structure_destroy(host.world, ledge));
    assert_int_equal(host.dynamics.getNumCollisionObjects(), 5);
    assert_near(host.bodies[4]->getWorldTransform().getOrigin().y(), cluster.pose.position.y, 0.1);
    assert_near(host.bodies[1]->getWorldTransform().getOrigin().y(), 0, 1e-5);
}

void detaching_gives_the_host_its_standing_bodies_back(void **) {
    Host host;
    host.build_ledge(4);
    host.run(2);
    brz_world_destroy(host.world);
    host.world = nullptr;
    assert_int_equal(host.dynamics.getNumCollisionObjects(), 4);
    host.run(30);
    assert_near(host.bodies[1]->getWorldTransform().getOrigin().y(), 0, 1e-5);
    assert_true(host.bodies[2]->getWorldTransform().getOrigin().y() < -0.5);
}

// A ledge of four with a lamp on a rope under its last cube.
struct Lamp {
    Host host;
    brz_structure ledge = host.build_ledge(4, BRZ_DEMOLITION_RUNTIME);
    btRigidBody *body = host.add_cube(btVector3(3, -4, 0), 5);
    btPoint2PointConstraint rope{*body, *host.bodies[3], btVector3(0, 3.5, 0),
                                 btVector3(0, -0.5, 0)};

    Lamp() {
        host.dynamics.addConstraint(&rope);
        expect_to_hang();
    }
    ~Lamp() {
        brz_world_destroy(host.world);
        host.world = nullptr;
        host.dynamics.removeConstraint(&rope);
    }

    void expect_to_hang() {
        host.run(30);
        assert_near(body->getWorldTransform().getOrigin().y(), -4, 0.01);
    }

    void expect_to_fall_with(brz_body holder) {
        host.run(60);
        assert_near(body->getWorldTransform().getOrigin().y(), -9, 0.3);
        brz_body_state state;
        assert_ok(host.world, brz_body_get_state(host.world, holder, &state));
        assert_true(rope.isEnabled());
        assert_near(rope.getRigidBodyB().getMass(), state.mass, 0.1);
    }
};

void what_hangs_from_a_shard_falls_with_it_and_is_back_after_a_reset(void **) {
    for (uint32_t cut = 1; cut <= 3; cut++) {
        Lamp lamp;
        brz_world *world = lamp.host.world;
        assert_ok(world, brz_rigid_activate(world, lamp.host.shard(lamp.ledge, cut).rigid));
        lamp.host.run(1);
        lamp.expect_to_fall_with(lamp.host.shard(lamp.ledge, 3).body);
        assert_ok(world, brz_structure_reset(world, lamp.ledge, BRZ_RESET_ALL));
        lamp.body->setCenterOfMassTransform(
            btTransform(btQuaternion::getIdentity(), btVector3(3, -4, 0)));
        lamp.body->setLinearVelocity(btVector3(0, 0, 0));
        lamp.expect_to_hang();
    }
}

void a_joint_stays_while_its_own_shard_stands(void **) {
    Lamp lamp;
    brz_world *world = lamp.host.world;
    brz_zone_def zone = brz_zone_def_default();
    zone.pose.position.x = 3;
    assert_ok(world, brz_structure_add_zone(world, lamp.ledge, &zone));
    assert_ok(world, brz_rigid_activate(world, lamp.host.shard(lamp.ledge, 2).rigid));
    lamp.expect_to_hang();
    assert_ok(world, brz_rigid_destroy(world, lamp.host.shard(lamp.ledge, 3).rigid));
    assert_ptr_equal(&lamp.rope.getRigidBodyB(), lamp.host.bodies[3].get());
    lamp.expect_to_hang();
}

void the_joint_of_a_shard_that_breaks_goes_to_a_piece(void **) {
    Lamp lamp;
    assert_ok(lamp.host.world,
              brz_rigid_demolish(lamp.host.world, lamp.host.shard(lamp.ledge, 3).rigid, nullptr));
    assert_true(lamp.rope.isEnabled());
    assert_between(lamp.rope.getRigidBodyB().getMass(), 1, 1200);
    lamp.host.run(60);
    assert_near(lamp.body->getWorldTransform().getOrigin().y(), -9, 0.3);
}

struct Drawer : btIDebugDraw {
    int lines = 0;
    void drawLine(const btVector3 &, const btVector3 &, const btVector3 &) override {
        lines++;
    }
    void drawContactPoint(const btVector3 &, const btVector3 &, btScalar, int,
                          const btVector3 &) override {
    }
    void reportErrorWarning(const char *) override {
    }
    void draw3dText(const btVector3 &, const char *) override {
    }
    void setDebugMode(int) override {
    }
    int getDebugMode() const override {
        return DBG_DrawNormals; // one of the modes in which Bullet lets actions draw
    }
};

void the_hosts_debug_drawer_gets_what_is_switched_on(void **) {
    Drawer drawer;
    Host host;
    host.dynamics.setDebugDrawer(&drawer);
    brz_structure ledge = host.build_ledge(4);
    host.run(1);
    const uint32_t flags[] = {0, BRZ_DRAW_BOUNDS, BRZ_DRAW_NODES | BRZ_DRAW_ANCHORS,
                              BRZ_DRAW_BONDS};
    const int lines[] = {0, 12, 3 * 4 + 12, 3};
    for (int i = 0; i < 4; i++) {
        assert_ok(host.world, brz_structure_set_debug_draw(host.world, ledge, flags[i]));
        drawer.lines = 0;
        host.dynamics.debugDrawWorld();
        assert_int_equal(drawer.lines, lines[i]);
    }
}

} // namespace

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hosts_bodies_stand_as_one_and_come_back_when_freed),
        cmocka_unit_test(detaching_gives_the_host_its_standing_bodies_back),
        cmocka_unit_test(what_hangs_from_a_shard_falls_with_it_and_is_back_after_a_reset),
        cmocka_unit_test(a_joint_stays_while_its_own_shard_stands),
        cmocka_unit_test(the_joint_of_a_shard_that_breaks_goes_to_a_piece),
        cmocka_unit_test(the_hosts_debug_drawer_gets_what_is_switched_on),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
