// In a btMultiBodyDynamicsWorld, a robot's arm swings through a pane.
#include "../expect.h"
#include "level.h"

#include <brisance/bullet.hpp>

#include <BulletDynamics/Featherstone/btMultiBodyConstraintSolver.h>
#include <BulletDynamics/Featherstone/btMultiBodyDynamicsWorld.h>
#include <BulletDynamics/Featherstone/btMultiBodyLinkCollider.h>

namespace {

using Factory = LevelOf<btMultiBodyDynamicsWorld, btMultiBodyConstraintSolver>;

const btScalar swing = 8; // rad/s

// Two links of a metre and 100 kg along x. The shoulder turns about y, and the elbow about x.
struct Robot {
    btMultiBodyDynamicsWorld &dynamics;
    btBoxShape shape{vec(0.5, 0.1, 0.1)};
    btMultiBody tree{2, 0, vec(0, 0, 0), true, false};
    btMultiBodyLinkCollider upper_arm{&tree, 0}, forearm{&tree, 1};

    explicit Robot(btMultiBodyDynamicsWorld &world) : dynamics(world) {
        btVector3 inertia;
        shape.calculateLocalInertia(100, inertia);
        const btQuaternion straight = btQuaternion::getIdentity();
        const btVector3 half = vec(0.5, 0, 0);
        tree.setBasePos(vec(0, 1, 0));
        tree.setupRevolute(0, 100, inertia, -1, straight, vec(0, 1, 0), vec(0, 0, 0), half, true);
        tree.setupRevolute(1, 100, inertia, 0, straight, vec(1, 0, 0), half, half, true);
        tree.finalizeMultiDof();
        tree.setLinearDamping(0);
        tree.setAngularDamping(0);
        tree.setJointPos(0, -1);
        tree.setJointVel(0, swing);
        tree.getLink(0).m_collider = &upper_arm;
        tree.getLink(1).m_collider = &forearm;

        btAlignedObjectArray<btQuaternion> rotations;
        btAlignedObjectArray<btVector3> positions;
        tree.forwardKinematics(rotations, positions);
        tree.updateCollisionObjectWorldTransforms(rotations, positions);
        dynamics.addMultiBody(&tree);
        for (btMultiBodyLinkCollider *link : {&upper_arm, &forearm}) {
            link->setCollisionShape(&shape);
            dynamics.addCollisionObject(link, btBroadphaseProxy::DefaultFilter,
                                        btBroadphaseProxy::AllFilter);
        }
    }

    ~Robot() {
        dynamics.removeCollisionObject(&forearm);
        dynamics.removeCollisionObject(&upper_arm);
        dynamics.removeMultiBody(&tree);
    }
};

struct Outcome {
    uint32_t pieces;
    btScalar angle, speed;
};

Outcome swing_at_pane(brz_demolition demolition) {
    Factory factory;
    Robot robot(factory.dynamics);
    btRigidBody *pane = factory.add_box(0, vec(0.4, 0.5, 0.02), vec(1.7, 1, 0));
    brz_world *destruction = brz::attach(&factory.dynamics);
    EXPECT(destruction != nullptr);
    brz_rigid_def def = brz_rigid_def_default();
    def.material = brz_material_preset(destruction, BRZ_PRESET_GLASS);
    def.demolition = demolition;
    EXPECT(brz::adopt(destruction, pane, def).bits != 0);

    for (int step = 0; step < 72; step++) {
        factory.dynamics.stepSimulation(btScalar(1) / 240, 0);
    }
    Outcome outcome = {0, robot.tree.getJointPos(0), robot.tree.getJointVel(0)};
    while (const brz_event *event = brz_world_poll_event(destruction)) {
        if (event->kind == BRZ_EVENT_DEMOLITION) {
            EXPECT(event->other_native == &robot.forearm);
            EXPECT(event->speed > 1.2 * swing && event->speed < 2.1 * swing);
            outcome.pieces += event->piece_count;
        }
    }
    brz_world_destroy(destruction);
    return outcome;
}

} // namespace

int main() {
    Outcome stopped = swing_at_pane(BRZ_DEMOLITION_NONE);
    EXPECT(stopped.pieces == 0 && stopped.angle < 0.1);

    // The arm has 267 kg m^2. All 80 kg of glass at 1.7 m would leave it 54% of its speed.
    Outcome through = swing_at_pane(BRZ_DEMOLITION_RUNTIME);
    EXPECT(through.pieces > 1 && through.angle > 0.5);
    EXPECT(through.speed > 0.5 * swing && through.speed <= swing);
    return 0;
}
