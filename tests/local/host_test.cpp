// Local damage on a host's own bodies.
#include "support/check.h"

#include <brisance/bullet.hpp>

#include <BulletCollision/CollisionDispatch/btGhostObject.h>
#include <BulletDynamics/Character/btKinematicCharacterController.h>

#include <memory>
#include <vector>

namespace {

struct Level {
    Level() {
        world.setGravity(btVector3(0, -9.81F, 0));
        add(btVector3(50, 0.5F, 50), btVector3(0, -0.5F, 0), 0);
        destruction = brz::attach(&world);
    }

    ~Level() {
        brz_world_destroy(destruction);
        for (auto &body : bodies) {
            world.removeRigidBody(body.get());
        }
    }

    btRigidBody *add(const btVector3 &half, const btVector3 &at, btScalar mass) {
        shapes.emplace_back(new btBoxShape(half));
        btVector3 moments(0, 0, 0);
        shapes.back()->calculateLocalInertia(mass, moments);
        bodies.emplace_back(new btRigidBody(mass, nullptr, shapes.back().get(), moments));
        bodies.back()->setWorldTransform(btTransform(btMatrix3x3::getIdentity(), at));
        world.addRigidBody(bodies.back().get());
        return bodies.back().get();
    }

    brz_rigid adopt(btRigidBody *body, brz_preset preset) const {
        brz_rigid_def def = brz_rigid_def_default();
        def.demolition = BRZ_DEMOLITION_LOCAL;
        def.material = brz_material_preset(destruction, preset);
        brz_rigid rigid = brz::adopt(destruction, body, def);
        assert_true(rigid.bits != 0);
        return rigid;
    }

    void run(double seconds) {
        for (int left = int(seconds * 60); left > 0; left--) {
            world.stepSimulation(1.0F / 60);
        }
    }

    const btCollisionObject *met_at(btScalar x, btScalar y) const {
        btCollisionWorld::ClosestRayResultCallback ray(btVector3(x, y, -0.3F),
                                                       btVector3(x, y, 0.3F));
        world.rayTest(ray.m_rayFromWorld, ray.m_rayToWorld, ray);
        return ray.m_collisionObject;
    }

    std::vector<std::unique_ptr<btCollisionShape>> shapes;
    std::vector<std::unique_ptr<btRigidBody>> bodies;
    btGhostPairCallback ghosts;
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld world{&dispatcher, &broadphase, &solver, &configuration};
    brz_world *destruction = nullptr;
};

void an_adopted_wall_stays_the_hosts_and_gets_its_shape_back(void **) {
    Level level;
    btRigidBody *body = level.add(btVector3(3, 1.5F, 0.05F), btVector3(0, 1.5F, 0), 0);
    const btCollisionShape *shape = body->getCollisionShape();
    body->setUserPointer(&level);
    brz_rigid wall = level.adopt(body, BRZ_PRESET_BRICK);
    assert_ptr_equal(body->getCollisionShape(), shape);
    for (int turn = 0; turn < 2; turn++) {
        assert_ok(level.destruction,
                  brz_rigid_demolish_region(level.destruction, wall, {1, 1.5, 0}, 0.3F));
        level.run(2);
        assert_null(level.met_at(1, 1.5F));
        assert_ptr_equal(level.met_at(-1, 1.5F), body);
        assert_ptr_equal(body->getUserPointer(), &level);
        assert_int_equal(body->getBroadphaseHandle()->m_collisionFilterGroup,
                         btBroadphaseProxy::StaticFilter);
        assert_ok(level.destruction, turn == 0
                                         ? brz_rigid_reset(level.destruction, wall, BRZ_RESET_ALL)
                                         : brz_rigid_destroy(level.destruction, wall));
        assert_ptr_equal(body->getCollisionShape(), shape);
        assert_ptr_equal(level.met_at(1, 1.5F), body);
    }
}

void bodies_beside_a_large_wall_follow_it(void **) {
    Level level;
    btRigidBody *body = level.add(btVector3(3, 1.5F, 0.05F), btVector3(0, 1.5F, 0), 0);
    brz_rigid wall = level.adopt(body, BRZ_PRESET_CONCRETE);
    for (int i = 0; i < 20; i++) {
        assert_ok(level.destruction,
                  brz_rigid_demolish_region(level.destruction, wall,
                                            {-2.7 + 0.28 * i, 1.0 + i % 2, 0}, 0.13F));
    }
    assert_ptr_not_equal(level.met_at(-2.9F, 2.8F), level.met_at(2.9F, 2.8F));
    level.world.removeRigidBody(body);
    level.run(0.1);
    assert_null(level.met_at(-2.9F, 2.8F));
    assert_null(level.met_at(2.9F, 2.8F));
    level.world.addRigidBody(body);
    level.run(0.1);
    assert_non_null(level.met_at(-2.9F, 2.8F));
    assert_non_null(level.met_at(2.9F, 2.8F));
}

void a_door_stays_on_its_hinge_as_its_centre_moves(void **) {
    Level level;
    btRigidBody *body = level.add(btVector3(0.5F, 1, 0.03F), btVector3(0.5F, 1.5F, 0), 36);
    btHingeConstraint hinge(*body, btVector3(-0.5F, 0, 0), btVector3(0, 1, 0));
    level.world.addConstraint(&hinge);
    brz_rigid door = level.adopt(body, BRZ_PRESET_WOOD);
    assert_ok(level.destruction,
              brz_rigid_demolish_region(level.destruction, door, {1, 2.4, 0}, 0.4F));
    assert_between(1 / body->getInvMass(), 25, 35);
    level.run(1);
    brz_rigid_state state;
    assert_ok(level.destruction, brz_rigid_get_state(level.destruction, door, &state));
    assert_near(state.pose.position.y, 1.5, 0.01);
    assert_near(hypot(state.pose.position.x, state.pose.position.z), 0.5, 0.01);
    assert_ok(level.destruction, brz_rigid_reset(level.destruction, door, BRZ_RESET_ALL));
    assert_near(1 / body->getInvMass(), 36, 1e-3);
    assert_near(hinge.getAFrame().getOrigin().distance(btVector3(-0.5F, 0, 0)), 0, 1e-4);
    assert_near(body->getWorldTransform().getOrigin().distance(btVector3(0.5F, 1.5F, 0)), 0, 1e-4);
    level.world.removeConstraint(&hinge);
}

void a_character_walks_through_a_breach(void **) {
    Level level;
    level.adopt(level.add(btVector3(4, 2, 0.15F), btVector3(0, 2, 0), 0), BRZ_PRESET_CONCRETE);
    brz_bomb_def def = brz_bomb_def_default();
    def.position = {0, 1, -0.2};
    def.range = 2;
    brz_bomb bomb;
    assert_ok(level.destruction, brz_bomb_create(level.destruction, &def, &bomb));
    assert_ok(level.destruction, brz_bomb_explode(level.destruction, bomb));
    level.run(2.5);

    level.world.getPairCache()->setInternalGhostPairCallback(&level.ghosts);
    btCapsuleShape capsule(0.3F, 1.2F);
    btPairCachingGhostObject ghost;
    ghost.setCollisionShape(&capsule);
    ghost.setCollisionFlags(btCollisionObject::CF_CHARACTER_OBJECT);
    btKinematicCharacterController walker(&ghost, &capsule, 0.35F, btVector3(0, 1, 0));
    ghost.setWorldTransform(btTransform(btMatrix3x3::getIdentity(), btVector3(0, 0.95F, -1.5F)));
    level.world.addCollisionObject(&ghost, btBroadphaseProxy::CharacterFilter,
                                   btBroadphaseProxy::AllFilter);
    level.world.addAction(&walker);
    walker.setWalkDirection(btVector3(0, 0, 0.03F));
    level.run(2);
    assert_true(ghost.getWorldTransform().getOrigin().z() > 0.6F);
    level.world.removeAction(&walker);
    level.world.removeCollisionObject(&ghost);
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(an_adopted_wall_stays_the_hosts_and_gets_its_shape_back),
        cmocka_unit_test(bodies_beside_a_large_wall_follow_it),
        cmocka_unit_test(a_door_stays_on_its_hinge_as_its_centre_moves),
        cmocka_unit_test(a_character_walks_through_a_breach),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
