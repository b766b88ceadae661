// Bullet's bodies as the debris solver reads and moves them.
#include "access.h"
#include "debris.h"
#include "motion.h"

extern "C" {
#include "physics/shape.h"
}

#include <BulletDynamics/Featherstone/btMultiBodyLinkCollider.h>

#include <cstring>

namespace brz {
namespace shim {

struct ForceKey {
    using Member = btVector3 btRigidBody::*;
    friend Member member_for(ForceKey key);
};
struct TorqueKey {
    using Member = btVector3 btRigidBody::*;
    friend Member member_for(TorqueKey key);
};
template struct Opener<ForceKey, &btRigidBody::m_totalForce>;
template struct Opener<TorqueKey, &btRigidBody::m_totalTorque>;

namespace {

struct ObjectAccess : btCollisionObject {
    static int btCollisionObject::*has_ignore_list() {
        return &ObjectAccess::m_checkCollideWith;
    }
};

void read_contact_shape(const btCollisionShape &shape, ContactShape &read) {
    read = ContactShape();
    read.kind = contact_kind_of(shape);
    if (read.kind == CONTACT_POLYTOPE) {
        read.polytope = &static_cast<const HullShape &>(shape).polytope();
    } else if (read.kind == CONTACT_BOX) {
        read.size = to_floats(static_cast<const btBoxShape &>(shape).getHalfExtentsWithMargin());
    } else if (read.kind == CONTACT_BALL) {
        read.distance = float(static_cast<const btSphereShape &>(shape).getRadius());
    } else if (read.kind == CONTACT_PLANE) {
        read.size = to_floats(static_cast<const btStaticPlaneShape &>(shape).getPlaneNormal());
        read.distance = float(static_cast<const btStaticPlaneShape &>(shape).getPlaneConstant());
    } else if (read.kind == CONTACT_MESH) {
        read.distance = float(shape.getMargin());
    }
}

uint64_t key_of_shape(const btCollisionShape &shape, const ContactShape &read) {
    auto key = uint64_t(uintptr_t(&shape));
    if (read.kind == CONTACT_POLYTOPE) {
        return key;
    }
    if (shape.isCompound()) {
        return key +
               (uint64_t(static_cast<const btCompoundShape &>(shape).getUpdateRevision()) << 40);
    }
    brz_vec3 size = read.kind == CONTACT_MESH ? to_floats(shape.getLocalScaling()) : read.size;
    for (float value : {size.x, size.y, size.z, read.distance}) {
        uint32_t bits = 0;
        std::memcpy(&bits, &value, sizeof bits);
        key = key * 0x9e3779b97f4a7c15U + bits;
    }
    return key;
}

// Bullet has just worked out those of a body that it moves.
void read_bounds(const btCollisionObject &object, const OwnBody *piece, bool is_moving,
                 ActorState &state) {
    const btBroadphaseProxy *proxy = object.getBroadphaseHandle();
    const btTransform &transform = object.getWorldTransform();
    state.entry = proxy ? uint32_t(proxy->m_uniqueId) + 1 : 0;
    if (state.shape.kind == CONTACT_POLYTOPE) {
        float low[3];
        float high[3];
        brz_polytope_spans(state.shape.polytope, state.rows, low, high);
        state.low = brz_vec3{low[0], low[1], low[2]};
        state.high = brz_vec3{high[0], high[1], high[2]};
    } else if (!proxy || (piece && (is_private(*piece) || !is_moving))) {
        btVector3 low;
        btVector3 high;
        object.getCollisionShape()->getAabb(btTransform(transform.getBasis()), low, high);
        state.low = to_floats(low);
        state.high = to_floats(high);
    } else {
        state.low = to_floats(proxy->m_aabbMin - transform.getOrigin());
        state.high = to_floats(proxy->m_aabbMax - transform.getOrigin());
    }
    if (piece && piece->record->shape) {
        state.radius = piece->record->shape->radius;
    } else {
        btVector3 far = to_bullet(state.low).absolute();
        far.setMax(to_bullet(state.high).absolute());
        far.setMin(btVector3(1e6, 1e6, 1e6)); // of a plane
        state.radius = float(far.length());
    }
    state.is_private = piece && is_private(*piece);
    if (state.is_private && proxy) {
        state.room = Box{from_bullet(proxy->m_aabbMin), from_bullet(proxy->m_aabbMax)};
    }
}

// Bullet's one step of Newton's method can be wildly off past about a radian a substep.
btVector3 gyroscopic_gain(const btRigidBody &rigid, btScalar time_step) {
    const int flags = BT_ENABLE_GYROSCOPIC_FORCE_EXPLICIT |
                      BT_ENABLE_GYROSCOPIC_FORCE_IMPLICIT_WORLD |
                      BT_ENABLE_GYROSCOPIC_FORCE_IMPLICIT_BODY;
    btScalar squared = rigid.getAngularVelocity().length2();
    const btVector3 &moments = rigid.getInvInertiaDiagLocal();
    bool matters = squared > btScalar(0.01) && squared * time_step * time_step < 1 &&
                   (rigid.getFlags() & flags) != 0 && moments[moments.minAxis()] > 0;
    return matters ? rigid.computeGyroscopicImpulseImplicit_Body(time_step) : btVector3(0, 0, 0);
}

void read_rigid(const btRigidBody &rigid, btScalar time_step, ActorState &state) {
    btVector3 gain = rigid.getTotalForce() * rigid.getInvMass();
    if (state.is_private) {
        gain += rigid.getGravity() * rigid.getLinearFactor();
    }
    state.mass = float(1 / rigid.getInvMass());
    state.inverse_masses = to_floats(rigid.getLinearFactor() * rigid.getInvMass());
    state.inverse_moments = to_floats(rigid.getInvInertiaDiagLocal());
    state.angular_factors = to_floats(rigid.getAngularFactor());
    state.linear_gain = to_floats(gain * time_step);
    state.angular_gain =
        to_floats(rigid.getInvInertiaTensorWorld() * rigid.getTotalTorque() * time_step +
                  gyroscopic_gain(rigid, time_step));
    state.is_too_heavy = is_beyond_bullet(rigid);
}

// It is taken for a free body with the mass of all that it carries.
void read_link(const btMultiBodyLinkCollider &link, ActorState &state) {
    state.mass = float(mass_of(link));
    float inverse = state.mass > 0 ? 1 / state.mass : 0;
    float moment = inverse / btMax(0.2F * state.radius * state.radius, 1e-6F);
    state.inverse_masses = brz_vec3{inverse, inverse, inverse};
    state.inverse_moments = brz_vec3{moment, moment, moment};
    state.angular_factors = brz_vec3{1, 1, 1};
    state.needs_host = state.mass > 0;
}

bool has_special_contacts(const btCollisionObject &object) {
    const int flags = btCollisionObject::CF_HAS_CONTACT_STIFFNESS_DAMPING |
                      btCollisionObject::CF_HAS_FRICTION_ANCHOR;
    return (object.getCollisionFlags() & flags) != 0 || object.getRollingFriction() != 0 ||
           object.getSpinningFriction() != 0 ||
           object.hasAnisotropicFriction(btCollisionObject::CF_ANISOTROPIC_FRICTION);
}

void read_actor(void *engine, void *native, float time_step, ActorState *state) {
    auto &object = *static_cast<btCollisionObject *>(native);
    const OwnBody *piece = piece_of(engine_of(engine), &object);
    const btTransform &transform = object.getWorldTransform();
    *state = ActorState();
    state->position = from_bullet(transform.getOrigin());
    for (int i = 0; i < 3; i++) {
        state->rows[i] = to_floats(transform.getBasis()[i]);
    }
    read_contact_shape(*object.getCollisionShape(), state->shape);
    state->shape_key = key_of_shape(*object.getCollisionShape(), state->shape);
    read_bounds(object, piece, time_step > 0 && object.isActive(), *state);
    Twist twist = twist_of(object);
    state->linear = to_floats(twist.linear);
    state->angular = to_floats(twist.angular);
    state->friction = float(object.getFriction());
    state->restitution = float(object.getRestitution());
    state->is_asleep = !object.isActive();
    state->is_drowsy = object.getActivationState() == WANTS_DEACTIVATION;
    state->never_rests = object.getActivationState() == DISABLE_DEACTIVATION;
    state->is_astir = is_astir(object);
    state->is_choosy = object.*ObjectAccess::has_ignore_list() != 0;
    state->is_solid = object.hasContactResponse();
    const btRigidBody *rigid = btRigidBody::upcast(&object);
    if (object.isStaticOrKinematicObject() || object.getActivationState() == DISABLE_SIMULATION) {
        return;
    }
    if (rigid && rigid->getInvMass() > 0) {
        read_rigid(*rigid, time_step, *state);
        state->needs_host = piece && has_special_contacts(object);
    } else if (const auto *link = btMultiBodyLinkCollider::upcast(&object)) {
        read_link(*link, *state);
    } else if (!rigid) {
        // A character controller has no velocity. It pushes by the way that Bullet parts overlaps.
        state->needs_host = true;
    }
}

void read_leaf(void *native, uint32_t leaf, ContactShape *shape, Placing *placing) {
    const auto &compound = *static_cast<const CompoundShape *>(
        static_cast<const btCollisionObject *>(native)->getCollisionShape());
    const CompoundShape::Slot &slot = compound.slots[leaf];
    const btTransform &transform = compound.getChildTransform(slot.child);
    read_contact_shape(*slot.shape, *shape);
    placing->origin = from_bullet(transform.getOrigin());
    for (int i = 0; i < 3; i++) {
        placing->rows[i] = to_floats(transform.getBasis()[i]);
    }
}

// Unlike Bullet's own, it turns by any angle, as the solver has counted on.
btTransform moved_by(const btTransform &start, const btVector3 &shift, const btVector3 &turn) {
    btTransform end(start.getBasis(), start.getOrigin() + shift);
    btScalar squared = turn.length2();
    if (squared > 0) {
        // The tangent of half the angle, over the angle.
        btVector3 axis = turn * (btScalar(0.5) + squared * (btScalar(1) / 24 + squared / 240));
        end.setRotation(btQuaternion(axis.x(), axis.y(), axis.z(), 1) * start.getRotation());
    }
    return end;
}

void advance_piece(void *native, const ActorResult *result, float time_step) {
    auto &body = *static_cast<OwnBody *>(static_cast<btCollisionObject *>(native));
    body.setLinearVelocity(to_bullet(result->linear));
    body.setAngularVelocity(to_bullet(result->angular));
    body.proceedToTransform(moved_by(body.getWorldTransform(),
                                     to_bullet(result->way_linear) * time_step,
                                     to_bullet(result->way_angular) * time_step));
    if (is_private(body)) {
        finish_private_piece(body, time_step);
    }
}

// As a force, since Bullet would take a change of velocity for a blow, and bounce.
void hand_over(void *state, void *native, const ActorResult *result) {
    Engine &engine = engine_of(state);
    auto *object = static_cast<btCollisionObject *>(native);
    btRigidBody *rigid = btRigidBody::upcast(object);
    if (!rigid) {
        return;
    }
    if (OwnBody *piece = piece_of(engine, object)) {
        enlist(engine, *piece);
    }
    btScalar share = result->handling == HANDLING_SHARED ? engine.time_step : 0;
    engine.handed.push_back(
        HandedBody{rigid->getTotalForce(), rigid->getTotalTorque(),
                   (to_bullet(result->way_linear) - to_bullet(result->linear)) * share,
                   (to_bullet(result->way_angular) - to_bullet(result->angular)) * share, rigid});
    rigid->applyCentralForce(to_bullet(result->impulse) / engine.time_step);
    rigid->applyTorque(to_bullet(result->angular_impulse) / engine.time_step);
}

} // namespace

ContactShapeKind contact_kind_of(const btCollisionShape &shape) {
    switch (shape.getShapeType()) {
    case CUSTOM_POLYHEDRAL_SHAPE_TYPE:
        return HullShape::from(&shape) ? CONTACT_POLYTOPE : CONTACT_OTHER;
    case COMPOUND_SHAPE_PROXYTYPE: {
        const CompoundShape *compound = CompoundShape::from(&shape);
        return compound && compound->is_simple ? CONTACT_COMPOUND : CONTACT_OTHER;
    }
    case BOX_SHAPE_PROXYTYPE:
        return CONTACT_BOX;
    case SPHERE_SHAPE_PROXYTYPE:
        return CONTACT_BALL;
    case STATIC_PLANE_PROXYTYPE:
        return CONTACT_PLANE;
    case TRIANGLE_MESH_SHAPE_PROXYTYPE:
    case SCALED_TRIANGLE_MESH_SHAPE_PROXYTYPE:
    case TERRAIN_SHAPE_PROXYTYPE:
        return CONTACT_MESH;
    default:
        return CONTACT_OTHER;
    }
}

void finish_handed_bodies(Engine &engine) {
    for (int i = 0; i < engine.handed.size(); i++) {
        const HandedBody &handed = engine.handed[i];
        btRigidBody &body = *handed.body;
        body.*member_for(ForceKey()) = handed.force;
        body.*member_for(TorqueKey()) = handed.torque;
        if (body.isActive() && !(handed.shift.isZero() && handed.turn.isZero())) {
            body.proceedToTransform(moved_by(body.getWorldTransform(), handed.shift, handed.turn));
        }
    }
    engine.handed.resizeNoInitialize(0);
}

void finish_private_piece(btRigidBody &body, btScalar time_step) {
    if (body.getLinearDamping() != 0 || body.getAngularDamping() != 0) {
        body.applyDamping(time_step);
    }
    body.clearForces();
    body.updateDeactivation(time_step);
    if (body.isActive()) {
        body.setActivationState(body.wantsSleeping() ? WANTS_DEACTIVATION : ACTIVE_TAG);
    }
}

void fill_actor_entries(DebrisBackend &backend) {
    backend.allocate = [](size_t size) { return btAlignedAlloc(size, 64); };
    backend.release = [](void *memory) { btAlignedFree(memory); };
    backend.read_actor = read_actor;
    backend.read_leaf = read_leaf;
    backend.advance = advance_piece;
    backend.hand_over = hand_over;
}

} // namespace shim
} // namespace brz
