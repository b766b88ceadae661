// A C++ host with its own world, chassis, ray caster and btRaycastVehicle.
#include <brisance/bullet.hpp>
#include <brisance/bullet_car.h>
#include <brisance/vehicle.h>

#include "support/check.h"

namespace {

struct CountingCaster : btDefaultVehicleRaycaster {
    using btDefaultVehicleRaycaster::btDefaultVehicleRaycaster;
    int casts = 0;

    void *castRay(const btVector3 &from, const btVector3 &to,
                  btVehicleRaycasterResult &result) override {
        casts++;
        return btDefaultVehicleRaycaster::castRay(from, to, result);
    }
};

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
    btBoxShape hull{btVector3(1, btScalar(0.25), 2)};
    btRigidBody floor{body_at(0, &block, btVector3(0, -50, 0))};
    btRigidBody wall{body_at(0, &block, btVector3(0, 0, 75))};
    btRigidBody chassis{body_at(1200, &hull, btVector3(0, btScalar(0.75), 0))};
    btDiscreteDynamicsWorld dynamics{&dispatcher, &broadphase, &solver, &configuration};
    CountingCaster caster{&dynamics};
    btRaycastVehicle::btVehicleTuning tuning;
    btRaycastVehicle car{tuning, &chassis, &caster};
    brz_world *world = nullptr;
    brz_vehicle vehicle = {0};
    brz_part bumper = {0};

    Host() {
        dynamics.addRigidBody(&floor);
        dynamics.addRigidBody(&wall);
        dynamics.addRigidBody(&chassis);
        dynamics.addAction(&car);
        chassis.setActivationState(DISABLE_DEACTIVATION);
        chassis.setUserPointer(this);
        car.setCoordinateSystem(0, 1, 2);
        tuning.m_suspensionStiffness = 30;
        tuning.m_suspensionCompression = tuning.m_suspensionDamping = 3;
        for (int i = 0; i < 4; i++) {
            car.addWheel(btVector3(i % 2 ? -1 : 1, 0, btScalar(i < 2 ? 1.5 : -1.5)),
                         btVector3(0, -1, 0), btVector3(-1, 0, 0), btScalar(0.5), btScalar(0.3),
                         tuning, i < 2);
        }
        add_damage();
    }

    // The bumper lies across the front wheels' rays.
    void add_damage() {
        world = brz::attach(&dynamics);
        brz_bullet_car adopted;
        assert_ok(world, brz_bullet_car_adopt(world, &car, &adopted));
        assert_fails(world, brz_bullet_car_drive(world, adopted, 1, 0, 0), BRZ_ERROR_STATE,
                     "host's");
        brz_vehicle_def def = brz_vehicle_def_default();
        def.chassis = brz::body(world, &chassis);
        assert_ok(world, brz_vehicle_create(world, &def, &vehicle));
        brz_part_def part = brz_part_def_default();
        part.carrier = def.chassis;
        part.pose.position = brz_dvec3{0, -0.2, 1.8};
        assert_ok(world, brz_mesh_create_box(world, brz_vec3{1.1F, 0.1F, 0.4F}, 0, &part.mesh));
        assert_ok(world, brz_part_create(world, &part, &bumper));
    }

    void run(double seconds) {
        for (int frame = 0; frame < seconds * 30; frame++) {
            dynamics.stepSimulation(btScalar(1.0 / 30), 4, btScalar(1.0 / 60));
        }
    }

    brz_part_state bumper_state() const {
        brz_part_state state;
        assert_ok(world, brz_part_get_state(world, bumper, &state));
        return state;
    }
};

void a_hosts_car_drives_with_its_own_caster_and_crashes(void **) {
    Host host;
    host.run(1);
    assert_near(host.chassis.getCenterOfMassPosition().y(), 0.8 - 10.0 / 120, 0.01);
    assert_true(host.caster.casts >= 4 * 59);
    host.car.applyEngineForce(3000, 2);
    host.car.applyEngineForce(3000, 3);
    host.run(4);
    int impacts = 0;
    while (const brz_event *event = brz_world_poll_event(host.world)) {
        if (event->kind == BRZ_EVENT_VEHICLE_IMPACT) {
            assert_ptr_equal(event->other_native, &host.wall);
            assert_near(event->strength, std::sqrt(2 * (6000.0 / 1235) * 22.8) / 2, 0.5);
            impacts++;
        }
    }
    assert_int_equal(impacts, 1);
    assert_int_equal(host.bumper_state().phase, BRZ_PART_DETACHED);
    assert_ptr_equal(host.chassis.getUserPointer(), &host);
    brz_world_destroy(host.world);
}

void the_end_leaves_the_hosts_car_as_it_was(void **) {
    Host host;
    host.run(1);
    const btVector3 mounting = host.car.getWheelInfo(2).m_chassisConnectionPointCS;
    for (int blow = 0; blow < 4; blow++) {
        assert_ok(host.world, brz_vehicle_hit(host.world, host.vehicle, brz_dvec3{0.8, 0.3, -1.3},
                                              brz_dvec3{0, 0, 0}, 10));
    }
    host.run(0.2);
    assert_false(host.car.getWheelInfo(2).m_raycastInfo.m_isInContact);
    brz_world_destroy(host.world);
    assert_int_equal(host.dynamics.getNumCollisionObjects(), 3);
    assert_int_equal(host.dynamics.getNumConstraints(), 0);
    assert_true(host.car.getWheelInfo(2).m_chassisConnectionPointCS == mounting);
    host.run(2);
    assert_near(host.chassis.getCenterOfMassPosition().y(), 0.8 - 10.0 / 120, 0.01);
}

void locked_parts_follow_a_chassis_that_the_host_moves(void **) {
    Host host;
    host.run(1);
    btTransform pose = host.chassis.getWorldTransform();
    pose.getOrigin() += btVector3(20, 0, -10);
    host.dynamics.removeRigidBody(&host.chassis);
    host.chassis.setCenterOfMassTransform(pose);
    host.dynamics.addRigidBody(&host.chassis);
    host.run(0.2);
    assert_between(host.bumper_state().offset, 0, 0.001);
    assert_between(host.chassis.getCenterOfMassPosition().distance(pose.getOrigin()), 0, 0.05);
    brz_world_destroy(host.world);
}

} // namespace

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hosts_car_drives_with_its_own_caster_and_crashes),
        cmocka_unit_test(the_end_leaves_the_hosts_car_as_it_was),
        cmocka_unit_test(locked_parts_follow_a_chassis_that_the_host_moves),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
