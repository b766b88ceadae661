// What the path of a hit needs of Bullet: the bodies whose meetings its narrow phase can miss, and
// the host's say in a meeting that no pair stands for.
#include "host_joints.h"
#include "motion.h"

#include <BulletDynamics/Featherstone/btMultiBodyLinkCollider.h>

namespace brz {
namespace shim {

namespace {

// Of its least width, in a substep. At twice this its centre can pass a pane, and the contact then
// points the wrong way.
const btScalar fast_share = btScalar(0.25);
// m/s. A kinematic body that moves faster than sound has been put somewhere else.
const btScalar jump_speed = 340;

bool outruns_narrow_phase(const Engine &engine, const btCollisionObject &object) {
    btScalar travel = twist_of(object).linear.length() * engine.time_step;
    const btCollisionShape &shape = *object.getCollisionShape();
    btScalar threshold = object.getCcdMotionThreshold();
    bool has_ccd = threshold > 0 && travel > threshold && shape.isConvex() &&
                   engine.world->getDispatchInfo().m_useContinuous;
    if (has_ccd || travel < btScalar(TOUCHING_DISTANCE)) {
        return false;
    }
    btVector3 low;
    btVector3 high;
    shape.getAabb(btTransform::getIdentity(), low, high);
    btVector3 extent = high - low;
    return travel > fast_share * extent[extent.minAxis()];
}

// Bullet moves a kinematic body for a whole step at once, and gives it the mean velocity of all the
// substeps. Returns how many substeps' worth it has come since `before`.
int count_substeps(const Engine &engine, const btCollisionObject &object,
                   const btTransform &before) {
    if (object.getWorldTransform() == before) {
        return 0;
    }
    Twist twist = twist_of(object);
    Twist whole = twist;
    btTransformUtil::calculateVelocity(before, object.getWorldTransform(), engine.time_step,
                                       whole.linear, whole.angular);
    const btVector3 &each = twist.linear.fuzzyZero() ? twist.angular : twist.linear;
    const btVector3 &all = twist.linear.fuzzyZero() ? whole.angular : whole.linear;
    btScalar count = btScalar(std::round(all.length() / each.length()));
    bool is_explained = count < 1000 && all.distance(each * count) < btScalar(0.1) * each.length();
    return is_explained ? int(count) : 1;
}

// The list is in the world's order, so the search goes on from the last find.
const Stand *find_stand(const btAlignedObjectArray<Stand> &stands, const btCollisionObject *object,
                        int &cursor) {
    for (int i = 0; i < stands.size(); i++) {
        int at = (cursor + i) % stands.size();
        if (stands[at].object == object) {
            cursor = at;
            return &stands[at];
        }
    }
    return nullptr;
}

void list_flights(void *state, void (*found)(void *user, const EngineFlight *flight), void *user) {
    Engine &engine = engine_of(state);
    const btAlignedObjectArray<Stand> &before = engine.stands[engine.substep % 2];
    btAlignedObjectArray<Stand> &now = engine.stands[1 - engine.substep % 2];
    now.resizeNoInitialize(0);
    const btCollisionObjectArray &objects = engine.world->getCollisionObjectArray();
    int cursor = 0;
    for (int i = 0; i < objects.size(); i++) {
        btCollisionObject &object = *objects[i];
        if (i + 2 * prefetch_lead < objects.size()) { // its activation state
            prefetch(&objects[i + 2 * prefetch_lead]->getAnisotropicFriction(), 72, 1);
        }
        if (!object.isActive() || !object.hasContactResponse()) {
            continue;
        }
        int substeps = 0;
        if (object.isKinematicObject()) {
            now.push_back(Stand{object.getWorldTransform(), &object});
            if (is_astir(object) && twist_of(object).linear.length() < jump_speed) {
                const Stand *stand = find_stand(before, &object, cursor);
                substeps = stand ? count_substeps(engine, object, stand->place) : 1;
            }
        } else if (!own_body(engine, &object) && is_astir(object)) {
            substeps = outruns_narrow_phase(engine, object);
        }
        if (substeps > 0) {
            EngineFlight flight = {&object, substeps * double(engine.time_step)};
            found(user, &flight);
        }
    }
}

// Stands in for a pair's algorithm, and notes whether it was run.
struct Tripwire final : btCollisionAlgorithm {
    void processCollision(const btCollisionObjectWrapper *, const btCollisionObjectWrapper *,
                          const btDispatcherInfo &, btManifoldResult *) override {
        was_run = true;
    }
    btScalar calculateTimeOfImpact(btCollisionObject *, btCollisionObject *,
                                   const btDispatcherInfo &, btManifoldResult *) override {
        was_run = true;
        return 1;
    }
    void getAllContactManifolds(btManifoldArray &) override {
    }

    bool was_run = false;
};

bool may_meet(void *state, Body *body, Body *other) {
    Engine &engine = engine_of(state);
    btCollisionObject *objects[2] = {object_of(body), object_of(other)};
    if (!objects[0]->isKinematicObject() &&
        !engine.dispatcher->needsResponse(objects[0], objects[1])) {
        return false;
    }
    if (!engine.has_hosts_callback) {
        return true;
    }
    Tripwire tripwire;
    btBroadphasePair pair(*objects[0]->getBroadphaseHandle(), *objects[1]->getBroadphaseHandle());
    pair.m_algorithm = &tripwire;
    engine.dispatcher->getNearCallback()(pair, *engine.dispatcher, engine.world->getDispatchInfo());
    return tripwire.was_run;
}

bool is_tied(void *engine, Body *body) {
    struct Search final : JointVisitor {
        void visit(const btCollisionObject *held, const EngineJoint &) override {
            is_found |= held == object;
        }

        const btCollisionObject *object = nullptr;
        bool is_found = false;
    } search;
    search.object = object_of(body);
    visit_joints(engine_of(engine), search);
    return search.is_found || btMultiBodyLinkCollider::upcast(search.object);
}

} // namespace

void fill_flight_entries(Backend &backend) {
    backend.list_flights = list_flights;
    backend.may_meet = may_meet;
    backend.is_tied = is_tied;
}

} // namespace shim
} // namespace brz
