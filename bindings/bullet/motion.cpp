// Reading and changing how bodies move.
#include "motion.h"

#include "access.h"

#include <BulletDynamics/Featherstone/btMultiBodyLinkCollider.h>

namespace brz {
namespace shim {

namespace {

using Link = btMultiBodyLinkCollider;

// The base's own velocity, plus what each joint on the way to it adds.
Twist twist_of_link(const Link &link) {
    const btMultiBody &tree = *link.m_multiBody;
    Twist twist = {tree.getBasePos(), tree.getBaseVel(), tree.getBaseOmega()};
    btVector3 origin = link.getWorldTransform().getOrigin();
    twist = Twist{origin, twist.at(origin), twist.angular};
    for (int i = link.m_link; i >= 0; i = tree.getParent(i)) {
        const btMultibodyLink &joint = tree.getLink(i);
        btVector3 arm = origin - tree.localPosToWorld(i, btVector3(0, 0, 0));
        for (int dof = 0; dof < joint.m_dofCount; dof++) {
            btScalar rate = tree.getJointVelMultiDof(i)[dof];
            btVector3 spin = tree.localDirToWorld(i, joint.getAxisTop(dof)) * rate;
            twist.linear +=
                tree.localDirToWorld(i, joint.getAxisBottom(dof)) * rate + spin.cross(arm);
            twist.angular += spin;
        }
    }
    return twist;
}

double mass_of_link(const Link &link) {
    const btMultiBody &tree = *link.m_multiBody;
    double mass = link.m_link < 0 ? tree.getBaseMass() : 0;
    for (int i = 0; i < tree.getNumLinks(); i++) {
        int ancestor = i;
        while (ancestor > link.m_link) {
            ancestor = tree.getParent(ancestor);
        }
        mass += ancestor == link.m_link ? tree.getLinkMass(i) : 0;
    }
    return link.m_link < 0 && tree.hasFixedBase() ? 0 : mass;
}

// Bullet works out how a tree answers an impulse as a part of each step, so before the first that
// is missing, and after the host has posed the tree it is stale. A step of no time renews it.
void renew_response(btMultiBody &tree, btAlignedObjectArray<btScalar> &scalars,
                    btAlignedObjectArray<btVector3> &vectors,
                    btAlignedObjectArray<btMatrix3x3> &matrices) {
    btAlignedObjectArray<btMultiBodyJointFeedback *> feedback; // which must keep the last step's
    for (int i = 0; i < tree.getNumLinks(); i++) {
        feedback.push_back(tree.getLink(i).m_jointFeedback);
        tree.getLink(i).m_jointFeedback = nullptr;
    }
    tree.computeAccelerationsArticulatedBodyAlgorithmMultiDof(0, scalars, vectors, matrices, false,
                                                              false, false);
    for (int i = 0; i < feedback.size(); i++) {
        tree.getLink(i).m_jointFeedback = feedback[i];
    }
}

void push_link(Link &link, const btVector3 &impulse, const btVector3 &point) {
    btMultiBody &tree = *link.m_multiBody;
    int count = 6 + tree.getNumDofs();
    btAlignedObjectArray<btScalar> rows;
    btAlignedObjectArray<btScalar> scalars;
    btAlignedObjectArray<btVector3> vectors;
    btAlignedObjectArray<btMatrix3x3> matrices;
    rows.resize(2 * count, 0);
    renew_response(tree, scalars, vectors, matrices);
    tree.fillContactJacobianMultiDof(link.m_link, point, impulse, &rows[0], scalars, vectors,
                                     matrices);
    tree.calcAccelerationDeltasMultiDof(&rows[0], &rows[count], scalars, vectors);
    tree.applyDeltaVeeMultiDof(&rows[count], 1);
}

Motion motion_of(const btCollisionObject &object) {
    if (object.isKinematicObject()) {
        return MOTION_KINEMATIC;
    }
    return mass_of(object) > 0 ? MOTION_DYNAMIC : MOTION_STATIC;
}

void read_motion(void *, Body *body, EngineMotion *motion) {
    const btCollisionObject &object = *object_of(body);
    Twist twist = twist_of(object);
    motion->pose = from_bullet(object.getWorldTransform());
    motion->velocity = Velocity{from_bullet(twist.linear), from_bullet(twist.angular)};
    motion->is_awake = is_astir(object);
}

void read_body(void *engine, Body *body, BodyState *state) {
    const btCollisionObject &object = *object_of(body);
    const btRigidBody *rigid = rigid_of(body);
    EngineMotion motion;
    read_motion(engine, body, &motion);
    state->pose = motion.pose;
    state->velocity = motion.velocity;
    state->is_awake = motion.is_awake;
    state->motion = motion_of(object);
    state->mass = mass_of(object);
    state->moments = rigid && state->mass > 0 ? from_bullet(rigid->getLocalInertia()) : v3(0, 0, 0);
    state->has_gravity = !rigid || !(rigid->getFlags() & BT_DISABLE_WORLD_GRAVITY);
    if (rigid && state->mass > 0 && !engine_of(engine).world->getGravity().isZero()) {
        state->has_gravity = !rigid->getGravity().isZero();
    }
    const Link *link = Link::upcast(&object);
    if (link && state->mass > 0) {
        const btMultiBody &tree = *link->m_multiBody;
        state->moments = from_bullet(link->m_link < 0 ? tree.getBaseInertia()
                                                      : tree.getLinkInertia(link->m_link));
    }
    if (const btBroadphaseProxy *proxy = object.getBroadphaseHandle()) {
        state->layer =
            Layer{uint32_t(proxy->m_collisionFilterGroup), uint32_t(proxy->m_collisionFilterMask)};
    }
}

Pose smooth_pose(void *engine, Body *body, const double *time) {
    const btRigidBody *rigid = rigid_of(body);
    btTransform transform = object_of(body)->getWorldTransform();
    if (rigid && rigid->isActive() && !rigid->isStaticOrKinematicObject()) {
        btTransformUtil::integrateTransform(
            rigid->getInterpolationWorldTransform(), rigid->getInterpolationLinearVelocity(),
            rigid->getInterpolationAngularVelocity(),
            time ? btScalar(*time) : WorldAccess::drawn_time(*engine_of(engine).world, *rigid),
            transform);
    }
    return from_bullet(transform);
}

Box bounds(void *, Body *body) {
    btVector3 low;
    btVector3 high;
    object_of(body)->getCollisionShape()->getAabb(object_of(body)->getWorldTransform(), low, high);
    return Box{from_bullet(low), from_bullet(high)};
}

void move_to(Engine &engine, Body *body, const btTransform &transform) {
    btCollisionObject *object = object_of(body);
    object->setWorldTransform(transform);
    if (btRigidBody *rigid = rigid_of(body)) {
        rigid->updateInertiaTensor();
        if (rigid->getMotionState()) {
            rigid->getMotionState()->setWorldTransform(transform);
        }
    }
    if (object->getBroadphaseHandle()) {
        engine.world->updateSingleAabb(object);
    }
}

void place(void *engine, Body *body, Pose pose) {
    btTransform transform = to_bullet(pose);
    object_of(body)->setInterpolationWorldTransform(transform);
    move_to(engine_of(engine), body, transform);
}

// As a step begins, Bullet gives an active kinematic body the velocity that took it from its
// interpolation transform to where it is.
void drive(void *state, Body *body, Pose pose) {
    Engine &engine = engine_of(state);
    btTransform transform = to_bullet(pose);
    btRigidBody *rigid = rigid_of(body);
    if (rigid && engine.in_substep) {
        btVector3 linear;
        btVector3 angular;
        btTransformUtil::calculateVelocity(rigid->getWorldTransform(), transform, engine.time_step,
                                           linear, angular);
        rigid->setLinearVelocity(linear);
        rigid->setAngularVelocity(angular);
        rigid->setInterpolationWorldTransform(rigid->getWorldTransform());
    }
    object_of(body)->activate(true);
    move_to(engine, body, transform);
}

// Bullet finds the gyroscopic torque with one step of Newton's method. Past about a radian a
// substep that step can be wildly off, and contacts then turn the error into an explosion.
void guard_spin(const Engine &engine, const Body *body, btRigidBody &rigid) {
    if (body->is_made) {
        btScalar substep = engine.time_step > 0 ? engine.time_step : btScalar(1) / 60;
        bool is_wild = rigid.getAngularVelocity().length() * substep > 1;
        int flags = rigid.getFlags() & ~BT_ENABLE_GYROSCOPIC_FORCE_IMPLICIT_BODY;
        rigid.setFlags(is_wild ? flags : flags | BT_ENABLE_GYROSCOPIC_FORCE_IMPLICIT_BODY);
    }
}

void set_velocity(void *state, Body *body, Velocity velocity) {
    btRigidBody *rigid = rigid_of(body);
    if (rigid && (rigid->isKinematicObject() || !rigid->isStaticObject())) {
        rigid->setLinearVelocity(to_bullet(velocity.linear));
        rigid->setAngularVelocity(to_bullet(velocity.angular));
        rigid->setInterpolationLinearVelocity(rigid->getLinearVelocity());
        rigid->setInterpolationAngularVelocity(rigid->getAngularVelocity());
        guard_spin(engine_of(state), body, *rigid);
    }
}

void push(void *state, Body *body, Vec3 impulse, Vec3 point) {
    if (btRigidBody *rigid = rigid_of(body)) {
        Vec3 arm = v3_sub(point, from_bullet(rigid->getCenterOfMassPosition()));
        rigid->applyImpulse(to_bullet(impulse), to_bullet(arm));
        guard_spin(engine_of(state), body, *rigid);
    } else if (Link *link = Link::upcast(object_of(body))) {
        push_link(*link, to_bullet(impulse), to_bullet(point));
    }
}

void set_body_gravity(void *state, Body *body, bool has_gravity) {
    Engine &engine = engine_of(state);
    btRigidBody *rigid = rigid_of(body);
    if (!rigid) {
        return;
    }
    int flags = rigid->getFlags() & ~BT_DISABLE_WORLD_GRAVITY;
    rigid->setFlags(has_gravity ? flags : flags | BT_DISABLE_WORLD_GRAVITY);
    rigid->setGravity(has_gravity ? engine.world->getGravity() : btVector3(0, 0, 0));
    if (engine.in_substep) {
        rigid->clearForces();
        give_gravity(engine, *rigid);
    }
}

void set_motion(void *state, Body *body, Motion motion, double mass, Vec3 moments) {
    Engine &engine = engine_of(state);
    btRigidBody *rigid = rigid_of(body);
    if (!rigid) {
        return;
    }
    Motion before = motion_of(*rigid);
    rigid->setMassProps(btScalar(mass), to_bullet(moments));
    rigid->updateInertiaTensor();
    const int kinds[] = {0, btCollisionObject::CF_KINEMATIC_OBJECT,
                         btCollisionObject::CF_STATIC_OBJECT};
    rigid->setCollisionFlags((rigid->getCollisionFlags() & ~(kinds[1] | kinds[2])) | kinds[motion]);
    if (motion != before && motion != MOTION_DYNAMIC) {
        rigid->setLinearVelocity(btVector3(0, 0, 0));
        rigid->setAngularVelocity(btVector3(0, 0, 0));
        rigid->setInterpolationWorldTransform(rigid->getWorldTransform());
        // Bullet will read a kinematic body's pose from its motion state, which lags behind.
        move_to(engine, body, btTransform(rigid->getWorldTransform()));
    }
    if (motion != before && motion == MOTION_DYNAMIC &&
        !(rigid->getFlags() & BT_DISABLE_WORLD_GRAVITY)) {
        rigid->setGravity(engine.world->getGravity());
    }
    if (motion != before) {
        rigid->activate(true);
    }
    if (engine.in_substep) {
        rigid->clearForces();
        give_gravity(engine, *rigid);
    }
}

void set_damping(void *, Body *body, double linear, double angular) {
    if (btRigidBody *rigid = rigid_of(body)) {
        rigid->setDamping(btScalar(linear), btScalar(angular));
    }
}

void set_surface(void *, Body *body, Surface surface) {
    object_of(body)->setFriction(btScalar(surface.friction));
    object_of(body)->setRestitution(btScalar(surface.restitution));
}

void set_awake(void *engine, void *native, bool is_awake) {
    auto *object = static_cast<btCollisionObject *>(native);
    btRigidBody *rigid = btRigidBody::upcast(object);
    if (object->isStaticOrKinematicObject()) {
        return;
    }
    if (rigid && !is_awake) {
        rigid->forceActivationState(ISLAND_SLEEPING);
    } else if (rigid) {
        rigid->activate();
        give_gravity(engine_of(engine), *rigid);
    } else if (Link *link = is_awake ? Link::upcast(object) : nullptr) {
        link->m_multiBody->wakeUp();
        link->activate();
    }
}

void set_ccd(void *, Body *body, double radius, double threshold) {
    object_of(body)->setCcdSweptSphereRadius(btScalar(radius));
    object_of(body)->setCcdMotionThreshold(btScalar(threshold));
}

// Our action runs first, so the body still has the velocity that it was integrated with.
bool pose_during_substep(void *state, Body *body, double share, Pose *pose) {
    Engine &engine = engine_of(state);
    const btRigidBody &rigid = *rigid_of(body);
    bool has_ccd = rigid.getCcdMotionThreshold() > 0 && rigid.getCollisionShape()->isConvex();
    if (has_ccd || !rigid.hasContactResponse()) {
        return false;
    }
    btTransform start;
    btTransform during;
    btTransformUtil::integrateTransform(rigid.getWorldTransform(), -rigid.getLinearVelocity(),
                                        -rigid.getAngularVelocity(), engine.time_step, start);
    btTransformUtil::integrateTransform(start, rigid.getLinearVelocity(),
                                        rigid.getAngularVelocity(),
                                        btScalar(share) * engine.time_step, during);
    *pose = from_bullet(during);
    return true;
}

} // namespace

Twist twist_of_other(const btCollisionObject &object) {
    const Link *link = Link::upcast(&object);
    const btVector3 zero(0, 0, 0);
    return link ? twist_of_link(*link) : Twist{zero, zero, zero};
}

double mass_of(const btCollisionObject &object) {
    if (object.isStaticOrKinematicObject()) {
        return 0;
    }
    if (const btRigidBody *rigid = btRigidBody::upcast(&object)) {
        return rigid->getInvMass() > 0 ? 1 / double(rigid->getInvMass()) : 0;
    }
    const Link *link = Link::upcast(&object);
    return link ? mass_of_link(*link) : 0;
}

bool is_astir(const btCollisionObject &object) {
    if (!object.isActive()) {
        return false;
    }
    if (!object.isKinematicObject()) {
        return !object.isStaticObject() && (btRigidBody::upcast(&object) || mass_of(object) > 0);
    }
    Twist twist = twist_of(object);
    return !twist.linear.fuzzyZero() || twist.angular.length2() > btScalar(1e-8);
}

void fill_motion_entries(Backend &backend) {
    backend.read_body = read_body;
    backend.read_motion = read_motion;
    backend.smooth_pose = smooth_pose;
    backend.bounds = bounds;
    backend.place = place;
    backend.drive = drive;
    backend.set_velocity = set_velocity;
    backend.push = push;
    backend.set_motion = set_motion;
    backend.set_body_gravity = set_body_gravity;
    backend.set_damping = set_damping;
    backend.set_surface = set_surface;
    backend.set_awake = set_awake;
    backend.set_ccd = set_ccd;
    backend.pose_during_substep = pose_during_substep;
}

} // namespace shim
} // namespace brz
