// What snapshots need of Bullet: a body's exact state, and a world with no history.
#include "engine.h"
#include "own_pairs.h"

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
        auto *own = static_cast<OwnBody *>(rigid);
        own->has_lost_pairs = false;
        own->odometer = Odometer();
    }
}

void restart(void *state) {
    Engine &engine = engine_of(state);
    if (engine.world->getNumCollisionObjects() == 0) {
        engine.world->getBroadphase()->resetPool(engine.dispatcher);
        engine.world->getConstraintSolver()->reset();
    }
}

// Bullet looks only at pairs of which one is active, so each is made so for its turn. The host's
// callbacks are asked as in a substep, and the bodies' owners hear nothing.
void find_frozen_contacts(void *state) {
    Engine &engine = engine_of(state);
    if (engine.frozen.size() == 0) {
        return;
    }
    // A body is added with bare bounds, and only an active one is given the margin for contacts.
    for (int i = 0; i < engine.frozen.size(); i++) {
        engine.world->updateSingleAabb(engine.frozen[i]);
    }
    engine.world->computeOverlappingPairs();
    btBroadphasePairArray &pairs = engine.world->getPairCache()->getOverlappingPairArray();
    for (int i = 0; i < pairs.size(); i++) {
        auto *first = static_cast<btCollisionObject *>(pairs[i].m_pProxy0->m_clientObject);
        auto *second = static_cast<btCollisionObject *>(pairs[i].m_pProxy1->m_clientObject);
        OwnBody *owns[2] = {own_body(engine, first), own_body(engine, second)};
        OwnBody *frozen = owns[0] && owns[0]->frozen_index >= 0 ? owns[0] : owns[1];
        if (!frozen || frozen->frozen_index < 0 ||
            (owns[0] && owns[1] && owns[0]->record->is_one_way && owns[1]->record->is_one_way)) {
            continue;
        }
        if (!pairs[i].m_algorithm && engine.has_own_contacts) {
            pairs[i].m_algorithm = make_own_algorithm(engine, *first, *second);
        }
        frozen->forceActivationState(ACTIVE_TAG);
        engine.dispatcher->getNearCallback()(pairs[i], *engine.dispatcher,
                                             engine.world->getDispatchInfo());
        frozen->forceActivationState(ISLAND_SLEEPING);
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
