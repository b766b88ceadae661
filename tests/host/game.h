// A host in the style of Bullet's own examples: all is made with `new`, the world's lists are the
// only ones, and the end is a loop that deletes whatever is in them.
#ifndef BRZ_TESTS_GAME_H
#define BRZ_TESTS_GAME_H

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "consumers/cxx/level.h"

#include <BulletDynamics/Featherstone/btMultiBodyConstraintSolver.h>
#include <BulletDynamics/Featherstone/btMultiBodyDynamicsWorld.h>
#include <BulletDynamics/Featherstone/btMultiBodyLinkCollider.h>
#include <brisance/bullet.hpp>

#include "support/check.h"

const int step_rates[] = {30, 60, 240};

inline const btVector3 &place_of(const btCollisionObject *object) {
    return object->getWorldTransform().getOrigin();
}

template <typename World = btDiscreteDynamicsWorld,
          typename Solver = btSequentialImpulseConstraintSolver,
          typename Configuration = btDefaultCollisionConfiguration,
          typename Dispatcher = btCollisionDispatcher>
struct GameOf {
    Configuration configuration;
    Dispatcher dispatcher{&configuration};
    std::unique_ptr<btBroadphaseInterface> broadphase;
    Solver solver;
    World dynamics{&dispatcher, broadphase.get(), &solver, &configuration};
    brz_world *world = nullptr;
    int rate = 60;
    std::vector<std::unique_ptr<btCollisionShape>> shapes;
    std::vector<std::unique_ptr<btMultiBody>> robots;
    std::vector<btRigidBody *> adopted; // which leave the world's list when they break
    uint32_t joints_dropped = 0;
    std::string warnings;

    explicit GameOf(btBroadphaseInterface *its_broadphase = new btDbvtBroadphase)
        : broadphase(its_broadphase) {
        dynamics.setGravity(vec(0, -10, 0));
        add_box(0, vec(50, 1, 50), vec(0, -1, 0));
        world = brz::attach(&dynamics);
        assert_non_null(world);
    }

    ~GameOf() {
        delete_all();
        brz_world_destroy(world);
        delete_all(); // those that stood in a structure are back
        for (btRigidBody *body : adopted) {
            delete body->getMotionState();
            delete body;
        }
    }

    void discard(btCollisionObject *object) {
        if (btRigidBody *body = btRigidBody::upcast(object)) {
            delete body->getMotionState();
            adopted.erase(std::remove(adopted.begin(), adopted.end(), body), adopted.end());
        }
        dynamics.removeCollisionObject(object);
        delete object;
    }

    void delete_all() {
        for (int i = dynamics.getNumCollisionObjects() - 1; i >= 0; i--) {
            discard(dynamics.getCollisionObjectArray()[i]);
        }
    }

    btRigidBody *add(btScalar mass, btCollisionShape *shape, const btVector3 &position) {
        shapes.emplace_back(shape);
        btVector3 inertia(0, 0, 0);
        if (mass > 0) {
            shape->calculateLocalInertia(mass, inertia);
        }
        auto *body =
            new btRigidBody(mass, new btDefaultMotionState(placed_at(position)), shape, inertia);
        dynamics.addRigidBody(body);
        return body;
    }

    btRigidBody *add_box(btScalar mass, const btVector3 &half_extents, const btVector3 &position) {
        return add(mass, new btBoxShape(half_extents), position);
    }

    // A fixed base, and a link of 5 kg that hangs 1 m below it from a hinge along z.
    btMultiBody *add_robot(const btVector3 &position) {
        robots.emplace_back(new btMultiBody(1, 1, vec(1, 1, 1), true, false));
        btMultiBody *robot = robots.back().get();
        robot->setBasePos(position);
        robot->setupRevolute(0, 5, vec(1, 1, 1), -1, btQuaternion::getIdentity(), vec(0, 0, 1),
                             vec(0, 0, 0), vec(0, -1, 0), true);
        robot->finalizeMultiDof();
        dynamics.addMultiBody(robot);
        auto *collider = new btMultiBodyLinkCollider(robot, 0);
        shapes.emplace_back(new btSphereShape(btScalar(0.1)));
        collider->setCollisionShape(shapes.back().get());
        collider->setWorldTransform(placed_at(position + vec(0, -1, 0)));
        dynamics.addCollisionObject(collider, 1, -1);
        robot->getLink(0).m_collider = collider;
        return robot;
    }

    brz_rigid adopt(btRigidBody *body, uint32_t amount,
                    brz_rigid_def def = brz_rigid_def_default()) {
        brz_fracture_def fracture = brz_fracture_def_default();
        fracture.amount = amount;
        def.fracture = &fracture;
        def.demolition = def.demolition ? def.demolition : BRZ_DEMOLITION_RUNTIME;
        brz_rigid rigid = brz::adopt(world, body, def);
        assert_ok(world, rigid.bits ? BRZ_OK : BRZ_ERROR_ARGUMENT);
        adopted.push_back(body);
        return rigid;
    }

    // A block of 1 m that is about to fall 4 m and break.
    brz_rigid drop_block(double x, uint32_t amount) {
        return adopt(add_box(500, vec(0.5, 0.5, 0.5), vec(x, 4.5, 0)), amount);
    }

    brz_rigid_state state(brz_rigid rigid) {
        brz_rigid_state result;
        assert_ok(world, brz_rigid_get_state(world, rigid, &result));
        return result;
    }

    std::vector<btRigidBody *> pieces(brz_rigid rigid) {
        std::vector<btRigidBody *> found;
        for (uint32_t i = 0; i < state(rigid).child_count; i++) {
            brz_rigid child;
            assert_ok(world, brz_rigid_get_child(world, rigid, i, &child));
            if (btRigidBody *body = brz::native(world, state(child).body)) {
                found.push_back(body);
            }
        }
        return found;
    }

    btRigidBody *highest_piece(brz_rigid rigid) {
        btRigidBody *highest = nullptr;
        for (btRigidBody *piece : pieces(rigid)) {
            highest = !highest || place_of(piece).y() > place_of(highest).y() ? piece : highest;
        }
        assert_non_null(highest);
        return highest;
    }

    void step() {
        dynamics.stepSimulation(1 / btScalar(rate), 0);
        while (const brz_event *event = brz_world_poll_event(world)) {
            joints_dropped += event->kind == BRZ_EVENT_JOINT_DROPPED ? event->index : 0;
            warnings += event->kind == BRZ_EVENT_WARNING ? event->name : "";
        }
    }

    void run(double seconds) {
        for (int i = 0; i < seconds * rate; i++) {
            step();
        }
    }
};

using Game = GameOf<>;
using RobotGame = GameOf<btMultiBodyDynamicsWorld, btMultiBodyConstraintSolver>;

#endif
