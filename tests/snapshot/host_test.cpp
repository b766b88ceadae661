// A C++ host with its own world, bodies, hinge and btRaycastVehicle.
#include <brisance/bullet.hpp>
#include <brisance/bullet_car.h>

#include "support/snapshots.h"

#include <cstdlib>

namespace {

enum { BALL_KEY = 1, DOOR_KEY, CHASSIS_KEY };

btRigidBody::btRigidBodyConstructionInfo body_at(btScalar mass, btCollisionShape *shape,
                                                 const btVector3 &position) {
    btVector3 inertia(0, 0, 0);
    shape->calculateLocalInertia(mass, inertia);
    btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, shape, inertia);
    info.m_startWorldTransform.setOrigin(position);
    return info;
}

struct Host {
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btBoxShape block{btVector3(50, 50, 50)};
    btBoxShape slab{btVector3(1, btScalar(0.25), 2)};
    btSphereShape sphere{1};
    btRigidBody floor{body_at(0, &block, btVector3(0, -50, 0))};
    btRigidBody ball{body_at(5, &sphere, btVector3(-10, 20, 0))};
    btRigidBody door{body_at(50, &slab, btVector3(10, 5, 0))};
    btRigidBody chassis{body_at(1200, &slab, btVector3(0, btScalar(0.75), 0))};
    btHingeConstraint hinge{door, btVector3(0, 0, 2), btVector3(1, 0, 0)};
    btDiscreteDynamicsWorld dynamics{&dispatcher, &broadphase, &solver, &configuration};
    btDefaultVehicleRaycaster caster{&dynamics};
    btRaycastVehicle::btVehicleTuning tuning;
    btRaycastVehicle car{tuning, &chassis, &caster};
    brz_world *world = nullptr;
    brz_rigid rigid = {0};
    brz_vehicle vehicle = {0};

    // `is_reversed` names the bodies in another order.
    explicit Host(bool is_reversed) {
        btRigidBody *const keyed[] = {&ball, &door, &chassis};
        dynamics.addRigidBody(&floor);
        world = brz::attach(&dynamics);
        for (uint64_t i = 0; i < 3; i++) {
            uint64_t key = is_reversed ? CHASSIS_KEY - i : BALL_KEY + i;
            dynamics.addRigidBody(keyed[key - 1]);
            assert_ok(world, brz_body_set_key(world, brz::body(world, keyed[key - 1]), key));
        }
        dynamics.addConstraint(&hinge);
        door.setUserPointer(this);
        brz_rigid_def def = brz_rigid_def_default();
        def.demolition = BRZ_DEMOLITION_RUNTIME;
        rigid = brz::adopt(world, &door, def);
        add_car();
    }

    void add_car() {
        dynamics.addAction(&car);
        chassis.setActivationState(DISABLE_DEACTIVATION);
        car.setCoordinateSystem(0, 1, 2);
        for (int i = 0; i < 4; i++) {
            car.addWheel(btVector3(i % 2 ? -1 : 1, 0, btScalar(i < 2 ? 1.5 : -1.5)),
                         btVector3(0, -1, 0), btVector3(-1, 0, 0), btScalar(0.5), btScalar(0.3),
                         tuning, i < 2);
        }
        brz_bullet_car adopted;
        assert_ok(world, brz_bullet_car_adopt(world, &car, &adopted));
        brz_vehicle_def def = brz_vehicle_def_default();
        def.chassis = brz::body(world, &chassis);
        assert_ok(world, brz_vehicle_create(world, &def, &vehicle));
    }

    ~Host() {
        brz_world_destroy(world);
    }

    void step(int count) {
        for (int i = 0; i < count; i++) {
            dynamics.stepSimulation(btScalar(1) / 60, 0);
        }
    }

    void wreck() {
        step(10);
        assert_ok(world, brz_rigid_demolish(world, rigid, nullptr));
        assert_ok(world, brz_vehicle_deflate(world, vehicle, 2));
        step(10);
    }
};

void its_bodies_are_found_by_key_in_another_run(void **) {
    Host first(false);
    Host second(true);
    first.wreck();
    Saved saved = save_world(first.world);
    load_world(second.world, saved);
    assert_saves_as(second.world, saved);
    assert_same_state(first.world, second.world);
    assert_true(second.ball.getWorldTransform() == first.ball.getWorldTransform());
    assert_near(second.ball.getLinearVelocity().y(), -10.0 * 20 / 60, 1e-4);
    assert_false(second.door.isInWorld());
    assert_true(&second.hinge.getRigidBodyA() != &second.door);
    assert_true(second.hinge.getRigidBodyA().getWorldTransform() ==
                first.hinge.getRigidBodyA().getWorldTransform());
    assert_near(second.car.getWheelInfo(2).m_wheelsRadius, 0.8 * 0.3, 1e-6);
    assert_int_equal(second.chassis.getActivationState(), DISABLE_DEACTIVATION);

    first.step(10);
    second.step(10);
    const btVector3 &piece = first.hinge.getRigidBodyA().getCenterOfMassPosition();
    assert_near(piece.distance(second.hinge.getRigidBodyA().getCenterOfMassPosition()), 0, 0.02);
    std::free(saved.bytes);
}

void going_back_gives_it_its_body_its_joint_and_its_tyre(void **) {
    Host host(false);
    Saved saved = save_world(host.world);
    host.wreck();
    load_world(host.world, saved);
    assert_true(host.door.isInWorld());
    assert_ptr_equal(host.door.getUserPointer(), &host);
    assert_ptr_equal(&host.hinge.getRigidBodyA(), &host.door);
    assert_true(host.hinge.isEnabled());
    assert_near(host.car.getWheelInfo(2).m_wheelsRadius, 0.3, 1e-6);
    assert_near(host.ball.getCenterOfMassPosition().y(), 20, 0);
    assert_int_equal(host.dynamics.getNumCollisionObjects(), 4);
    host.step(20);
    assert_near(host.ball.getLinearVelocity().y(), -10.0 * 20 / 60, 1e-4);
    btVector3 pivot = host.door.getWorldTransform() * btVector3(0, 0, 2);
    assert_near(pivot.distance(btVector3(10, 5, 2)), 0, 0.02);
    std::free(saved.bytes);
}

void a_body_that_it_lacks_is_named(void **) {
    Host host(false);
    Saved saved = save_world(host.world);
    host.wreck();
    host.dynamics.removeRigidBody(&host.ball);
    assert_fails(host.world, brz_world_load(host.world, saved.bytes, saved.size),
                 BRZ_ERROR_MISMATCH, "body with the key 1");
    assert_false(host.door.isInWorld());
    brz_rigid piece;
    brz_rigid_state state;
    assert_ok(host.world, brz_rigid_get_child(host.world, host.rigid, 0, &piece));
    assert_ok(host.world, brz_rigid_get_state(host.world, piece, &state));
    assert_fails(host.world, brz_body_set_key(host.world, state.body, 9), BRZ_ERROR_ARGUMENT,
                 "made for a Rigid");
    std::free(saved.bytes);
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(its_bodies_are_found_by_key_in_another_run),
        cmocka_unit_test(going_back_gives_it_its_body_its_joint_and_its_tyre),
        cmocka_unit_test(a_body_that_it_lacks_is_named)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
