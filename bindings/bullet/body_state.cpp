// What snapshots need of Bullet: a body's exact state, and a world with no history.
#include "debris.h"

namespace brz {
namespace shim {
namespace {

void read_exact_state(void *, Body *body, ExactState *exact) {
    const btCollisionObject &object = *object_of(body);
    *exact = ExactState();
    exact->position = from_bullet(object.getWorldTransform().getOrigin());
    for (int i = 0; i < 3; i++) {
        exact->basis.rows[i] = from_bullet(object.getWorldTransform().getBasis()[i]);
    }
    exact->idle_time = object.getDeactivationTime();
    exact->is_asleep = object.getActivationState() == ISLAND_SLEEPING ||
                       (object.isStaticObject() && !object.isKinematicObject());
    if (body->is_made) {
        exact->surface = Surface{object.getFriction(), object.getRestitution()};
        exact->linear_damping = rigid_of(body)->getLinearDamping();
        exact->angular_damping = rigid_of(body)->getAngularDamping();
        exact->ccd_radius = object.getCcdSweptSphereRadius();
        exact->ccd_threshold = object.getCcdMotionThreshold();
    }
}

void write_exact_state(void *, Body *body, const ExactState *exact) {
    btCollisionObject &object = *object_of(body);
    btTransform transform;
    transform.setOrigin(to_bullet(exact->position));
    for (int i = 0; i < 3; i++) {
        transform.getBasis()[i] = to_bullet(exact->basis.rows[i]);
    }
    object.setWorldTransform(transform);
    object.setInterpolationWorldTransform(transform);
    object.setHitFraction(1);
    object.setDeactivationTime(btScalar(exact->idle_time));
    // Does nothing to a body that may not sleep, or is not simulated.
    object.setActivationState(exact->is_asleep ? ISLAND_SLEEPING : ACTIVE_TAG);
    btRigidBody *rigid = rigid_of(body);
    if (!rigid) {
        return;
    }
    rigid->updateInertiaTensor();
    if (rigid->getMotionState()) {
        rigid->getMotionState()->setWorldTransform(transform);
    }
    if (body->is_made) {
        rigid->setFriction(btScalar(exact->surface.friction));
        rigid->setRestitution(btScalar(exact->surface.restitution));
        rigid->setDamping(btScalar(exact->linear_damping), btScalar(exact->angular_damping));
        rigid->setCcdSweptSphereRadius(btScalar(exact->ccd_radius));
        rigid->setCcdMotionThreshold(btScalar(exact->ccd_threshold));
    }
}

void restart(void *state) {
    Engine &engine = engine_of(state);
    if (engine.world->getNumCollisionObjects() == 0) {
        brz_restart_debris(rubble_of(engine));
        engine.world->getBroadphase()->resetPool(engine.dispatcher);
        engine.world->getConstraintSolver()->reset();
    }
}

void find_frozen_contacts(void *state) {
    if (engine_of(state).frozen.size() > 0) {
        survey_pairs(engine_of(state));
    }
}

} // namespace

void fill_snapshot_entries(Backend &backend) {
    backend.read_exact_state = read_exact_state;
    backend.write_exact_state = write_exact_state;
    backend.restart = restart;
    backend.find_frozen_contacts = find_frozen_contacts;
}

} // namespace shim
} // namespace brz
