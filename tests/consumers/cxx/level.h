// A Bullet world as any program has one. It knows nothing of Brisance.
#ifndef BRZ_TESTS_LEVEL_H
#define BRZ_TESTS_LEVEL_H

#include <btBulletDynamicsCommon.h>

inline btVector3 vec(double x, double y, double z) {
    return {btScalar(x), btScalar(y), btScalar(z)};
}

inline btTransform placed_at(const btVector3 &position) {
    return btTransform(btQuaternion::getIdentity(), position);
}

template <typename World, typename Solver, typename Broadphase = btDbvtBroadphase> struct LevelOf {
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    Broadphase broadphase;
    Solver solver;
    World dynamics{&dispatcher, &broadphase, &solver, &configuration};
    btAlignedObjectArray<btCollisionShape *> shapes;
    btAlignedObjectArray<btRigidBody *> bodies;

    LevelOf() {
        dynamics.setGravity(vec(0, -10, 0));
        add_box(0, vec(100, 1, 100), vec(0, -1, 0));
    }

    ~LevelOf() {
        for (int i = 0; i < bodies.size(); i++) {
            dynamics.removeRigidBody(bodies[i]);
            delete bodies[i];
        }
        for (int i = 0; i < shapes.size(); i++) {
            delete shapes[i];
        }
    }

    template <typename Shape> Shape *own(Shape *shape) {
        shapes.push_back(shape);
        return shape;
    }

    btRigidBody *add(btScalar mass, btCollisionShape *shape, const btVector3 &position) {
        btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, own(shape));
        if (mass > 0) {
            shape->calculateLocalInertia(mass, info.m_localInertia);
        }
        info.m_startWorldTransform = placed_at(position);
        auto *body = new btRigidBody(info);
        bodies.push_back(body);
        dynamics.addRigidBody(body);
        return body;
    }

    btRigidBody *add_box(btScalar mass, const btVector3 &half_extents, const btVector3 &position) {
        return add(mass, new btBoxShape(half_extents), position);
    }

    // Static, across the z axis.
    btRigidBody *add_wall() {
        return add_box(0, vec(1.5, 1.5, 0.1), vec(0, 1.5, 0));
    }

    // It reaches the wall in a tenth of a second.
    btRigidBody *throw_ball() {
        btRigidBody *ball = add(500, new btSphereShape(btScalar(0.4)), vec(0, 1.5, -2.5));
        ball->setLinearVelocity(vec(0, 0, 20));
        return ball;
    }

    void run(int steps) {
        for (int i = 0; i < steps; i++) {
            dynamics.stepSimulation(btScalar(1) / 60, 0);
        }
    }
};

using Level = LevelOf<btDiscreteDynamicsWorld, btSequentialImpulseConstraintSolver>;

#endif
