// Between the debris solver's manifolds and Bullet's.
#include "debris.h"

#include <BulletCollision/CollisionShapes/btTriangleShape.h>

namespace brz {
namespace shim {

namespace {

// Bullet's solver would part pieces that fit exactly.
btScalar slackened(btScalar distance) {
    return distance < 0 ? btMin(distance + btScalar(EXACT_FIT), btScalar(0)) : distance;
}

void put_impulses(const ManifoldPoint &from, btScalar sign, btManifoldPoint &to) {
    btVector3 friction = to_bullet(from.friction) * sign;
    btScalar size = friction.length();
    to.m_appliedImpulse = from.impulse;
    to.m_appliedImpulseLateral1 = size;
    to.m_appliedImpulseLateral2 = 0;
    if (size > 0) {
        to.m_lateralFrictionDir1 = friction / size;
    }
}

void take_impulses(const Engine &engine, const btManifoldPoint &from, btScalar sign,
                   ManifoldPoint &to) {
    btVector3 friction = from.m_lateralFrictionDir1 * from.m_appliedImpulseLateral1;
    if ((engine.world->getSolverInfo().m_solverMode & SOLVER_USE_2_FRICTION_DIRECTIONS) != 0) {
        friction += from.m_lateralFrictionDir2 * from.m_appliedImpulseLateral2;
    }
    // Bullet leaves a new point's directions unset.
    to.friction = from.m_appliedImpulse > 0 ? to_floats(friction * sign) : brz_vec3{0, 0, 0};
    to.impulse = float(from.m_appliedImpulse);
}

void write_impulses(void *, const void *first, const Manifold *manifold) {
    auto &native = *static_cast<btPersistentManifold *>(manifold->native);
    for (uint32_t i = 0; i < manifold->count; i++) {
        put_impulses(manifold->points[i], native.getBody0() == first ? 1 : -1,
                     native.getContactPoint(int(manifold->first_native_point + i)));
    }
}

void read_impulses(void *engine, const void *first, Manifold *manifold) {
    const auto &native = *static_cast<const btPersistentManifold *>(manifold->native);
    for (uint32_t i = 0; i < manifold->count; i++) {
        take_impulses(engine_of(engine),
                      native.getContactPoint(int(manifold->first_native_point + i)),
                      native.getBody0() == first ? 1 : -1, manifold->points[i]);
    }
}

void list_nearby(void *state) {
    Engine &engine = engine_of(state);
    btCollisionDispatcher &dispatcher = *engine.dispatcher;
    for (int i = 0; i < dispatcher.getNumManifolds(); i++) {
        btPersistentManifold &manifold = *dispatcher.getManifoldByIndexInternal(i);
        const btCollisionObject *a = manifold.getBody0();
        const btCollisionObject *b = manifold.getBody1();
        if (manifold.getNumContacts() > 0 && !piece_of(engine, a) && !piece_of(engine, b) &&
            !(is_beyond_bullet(*a) && is_beyond_bullet(*b)) && dispatcher.needsResponse(a, b)) {
            offer_manifold(engine, manifold, nullptr);
        }
    }
}

// Leaves the copy with a point for each of ours, in the same order. The old one that is nearest, if
// any is near, hands on its age, its impulses and the host's data.
void match_points(btPersistentManifold &copy, const LeafContact &contact) {
    int old_count = copy.getNumContacts();
    btScalar limit = btScalar(0.25) * contact.radius * contact.radius;
    int sources[MANIFOLD_CACHE_SIZE];
    unsigned taken = 0;
    bool stays = true;
    for (int i = 0; i < contact.count; i++) {
        btScalar least = limit;
        sources[i] = -1;
        for (int k = 0; k < old_count; k++) {
            btScalar squared =
                copy.getContactPoint(k).m_localPointA.distance2(to_bullet(contact.points[i]));
            if (!(taken >> k & 1) && squared < least) {
                least = squared;
                sources[i] = k;
            }
        }
        taken |= sources[i] >= 0 ? 1U << sources[i] : 0;
        stays = stays && (sources[i] == i || sources[i] < 0);
    }
    alignas(btManifoldPoint) unsigned char memory[MANIFOLD_CACHE_SIZE * sizeof(btManifoldPoint)];
    auto *old = reinterpret_cast<btManifoldPoint *>(memory);
    for (int k = 0; k < old_count; k++) {
        if (!(taken >> k & 1)) {
            copy.clearUserCache(copy.getContactPoint(k));
        } else if (!stays) {
            ::new (&old[k]) btManifoldPoint(copy.getContactPoint(k));
        }
    }
    copy.setNumContacts(contact.count);
    const btVector3 zero(0, 0, 0);
    for (int i = 0; i < contact.count; i++) {
        if (sources[i] < 0) {
            copy.getContactPoint(i) = btManifoldPoint(zero, zero, zero, 0);
        } else if (sources[i] != i) {
            copy.getContactPoint(i) = old[sources[i]];
        }
    }
}

int child_of(const btCollisionObject &object, uint32_t leaf) {
    const btCollisionShape *shape = object.getCollisionShape();
    return shape->isCompound() ? static_cast<const CompoundShape *>(shape)->slots[leaf].child : -1;
}

void place_points(btPersistentManifold &copy, const ManifoldView &view) {
    const Manifold &manifold = *view.manifold;
    const btCollisionObject &a = *copy.getBody0();
    const btCollisionObject &b = *copy.getBody1();
    const btVector3 normal = to_bullet(manifold.normal);
    const int children[2] = {child_of(a, manifold.leaves[0]),
                             view.triangle ? view.triangle->index
                                           : child_of(b, manifold.leaves[1])};
    for (int i = 0; i < copy.getNumContacts(); i++) {
        const ManifoldPoint &own = manifold.points[i];
        btManifoldPoint &point = copy.getContactPoint(i);
        point.m_localPointA = to_bullet(view.contact->points[i]);
        point.m_positionWorldOnA = a.getWorldTransform().getOrigin() + to_bullet(own.arm);
        point.m_positionWorldOnB = point.m_positionWorldOnA - normal * own.distance;
        point.m_localPointB = b.getWorldTransform().invXform(point.m_positionWorldOnB);
        point.m_normalWorldOnB = normal;
        point.m_distance1 = slackened(own.distance);
        point.m_combinedFriction = manifold.friction;
        point.m_combinedRestitution = manifold.restitution;
        point.m_partId1 = view.triangle ? view.triangle->part : -1;
        point.m_partId0 = -1;
        point.m_index0 = children[0];
        point.m_index1 = children[1];
        point.m_lifeTime++;
        if (view.exposure != EXPOSE_FOUND) {
            put_impulses(own, 1, point);
        }
        // They have met by the time that the host looks, and it tells that by the sign.
        if (view.exposure == EXPOSE_SOLVED && own.impulse > 0) {
            point.m_distance1 = btMin(btScalar(own.distance), btScalar(-EXACT_FIT));
        }
    }
}

// What btManifoldResult gives a point for Bullet's solver.
void combine_surfaces(btPersistentManifold &copy, bool keeps_materials) {
    const btCollisionObject *a = copy.getBody0();
    const btCollisionObject *b = copy.getBody1();
    int flags = a->getCollisionFlags() | b->getCollisionFlags();
    btScalar rolling = gCalculateCombinedRollingFrictionCallback(a, b);
    btScalar spinning = gCalculateCombinedSpinningFrictionCallback(a, b);
    for (int i = 0; i < copy.getNumContacts(); i++) {
        btManifoldPoint &point = copy.getContactPoint(i);
        if (!keeps_materials) {
            point.m_combinedFriction = gCalculateCombinedFrictionCallback(a, b);
            point.m_combinedRestitution = gCalculateCombinedRestitutionCallback(a, b);
        }
        point.m_combinedRollingFriction = rolling;
        point.m_combinedSpinningFriction = spinning;
        point.m_contactPointFlags = 0;
        if ((flags & btCollisionObject::CF_HAS_CONTACT_STIFFNESS_DAMPING) != 0) {
            point.m_combinedContactDamping1 = gCalculateCombinedContactDampingCallback(a, b);
            point.m_combinedContactStiffness1 = gCalculateCombinedContactStiffnessCallback(a, b);
            point.m_contactPointFlags |= BT_CONTACT_FLAG_CONTACT_STIFFNESS_DAMPING;
        }
        if ((flags & btCollisionObject::CF_HAS_FRICTION_ANCHOR) != 0) {
            point.m_contactPointFlags |= BT_CONTACT_FLAG_FRICTION_ANCHOR;
        }
    }
}

// As in Bullet's own algorithms, a triangle or a compound's child has its body's shape as a parent.
struct LeafWrapper {
    LeafWrapper(const btCollisionObject &object, int part, int index,
                const btCollisionShape *triangle)
        : compound(CompoundShape::from(object.getCollisionShape())),
          transform(compound ? object.getWorldTransform() * compound->getChildTransform(index)
                             : object.getWorldTransform()),
          whole(nullptr, object.getCollisionShape(), &object, object.getWorldTransform(), -1, -1),
          leaf(compound || triangle ? &whole : nullptr,
               compound   ? compound->getChildShape(index)
               : triangle ? triangle
                          : object.getCollisionShape(),
               &object, transform, part, index) {
    }

    const CompoundShape *compound;
    btTransform transform;
    btCollisionObjectWrapper whole, leaf;
};

void tell_of_added_points(btPersistentManifold &copy, const MeshTriangle *mesh) {
    const btVector3 corner = mesh ? to_bullet(mesh->corner) : btVector3(0, 0, 0);
    btTriangleShape triangle(corner, mesh ? corner + to_bullet(mesh->edges[0]) : corner,
                             mesh ? corner + to_bullet(mesh->edges[1]) : corner);
    triangle.setMargin(copy.getBody1()->getCollisionShape()->getMargin());
    const btManifoldPoint &any = copy.getContactPoint(0);
    const LeafWrapper a(*copy.getBody0(), any.m_partId0, any.m_index0, nullptr);
    const LeafWrapper b(*copy.getBody1(), any.m_partId1, any.m_index1, mesh ? &triangle : nullptr);
    for (int i = 0; i < copy.getNumContacts(); i++) {
        btManifoldPoint &point = copy.getContactPoint(i);
        btPlaneSpace1(point.m_normalWorldOnB, point.m_lateralFrictionDir1,
                      point.m_lateralFrictionDir2);
        gContactAddedCallback(point, &a.leaf, a.leaf.m_partId, a.leaf.m_index, &b.leaf,
                              b.leaf.m_partId, b.leaf.m_index);
    }
}

void tell_of_points(btPersistentManifold &copy, const ManifoldView &view) {
    int flags = copy.getBody0()->getCollisionFlags() | copy.getBody1()->getCollisionFlags();
    if (gContactAddedCallback && (flags & btCollisionObject::CF_CUSTOM_MATERIAL_CALLBACK) != 0) {
        tell_of_added_points(copy, view.triangle);
    }
    for (int i = 0; gContactProcessedCallback && i < copy.getNumContacts(); i++) {
        gContactProcessedCallback(copy.getContactPoint(i), view.natives[0], view.natives[1]);
    }
}

void expose(void *state, const ManifoldView *view) {
    Engine &engine = engine_of(state);
    auto *copy = static_cast<btPersistentManifold *>(view->manifold->native);
    if (view->exposure == EXPOSE_NOTHING) {
        engine.dispatcher->releaseManifold(copy);
        view->manifold->native = nullptr;
        return;
    }
    if (!copy) {
        view->manifold->native = copy =
            engine.dispatcher->getNewManifold(static_cast<btCollisionObject *>(view->natives[0]),
                                              static_cast<btCollisionObject *>(view->natives[1]));
    }
    if (!copy) {
        return; // the host has limited their number
    }
    bool is_new = copy->getNumContacts() == 0;
    match_points(*copy, *view->contact);
    place_points(*copy, *view);
    if (view->exposure != EXPOSE_SOLVED) {
        combine_surfaces(*copy, view->exposure == EXPOSE_TO_SOLVER);
    }
    if (view->exposure == EXPOSE_TO_SOLVER) {
        engine.lent_manifolds.push_back(copy);
    } else if (view->exposure == EXPOSE_FOUND) {
        tell_of_points(*copy, *view);
    }
    if (is_new && gContactStartedCallback) {
        gContactStartedCallback(copy);
    }
}

bool are_alike(const btManifoldPoint &a, const btManifoldPoint &b) {
    return a.m_normalWorldOnB.dot(b.m_normalWorldOnB) > btScalar(0.9999) &&
           a.m_combinedFriction == b.m_combinedFriction && a.m_index0 == b.m_index0 &&
           a.m_index1 == b.m_index1;
}

} // namespace

bool offer_manifold(Engine &engine, btPersistentManifold &manifold, const void *first) {
    void *const natives[2] = {const_cast<btCollisionObject *>(manifold.getBody0()),
                              const_cast<btCollisionObject *>(manifold.getBody1())};
    bool swap = first && first != natives[0];
    btScalar sign = swap ? -1 : 1;
    const btVector3 &origin =
        static_cast<btCollisionObject *>(natives[swap])->getWorldTransform().getOrigin();
    bool is_plain = true;
    Manifold *run = nullptr;
    for (int i = 0; i < manifold.getNumContacts(); i++) {
        const btManifoldPoint &point = manifold.getContactPoint(i);
        if (point.getDistance() > manifold.getContactProcessingThreshold()) {
            run = nullptr;
            continue;
        }
        if (!run || !are_alike(point, manifold.getContactPoint(int(run->first_native_point)))) {
            run = first ? brz_offer_manifold(rubble_of(engine))
                        : brz_offer_nearby(rubble_of(engine), natives);
            if (!run) {
                break;
            }
            run->native = &manifold;
            run->first_native_point = uint16_t(i);
            run->normal = to_floats(point.m_normalWorldOnB * sign);
            run->friction = float(btMax(point.m_combinedFriction, btScalar(0)));
            run->restitution = float(btMax(point.m_combinedRestitution, btScalar(0)));
            run->leaves[swap] =
                leaf_of(manifold.getBody0()->getCollisionShape(), point.m_partId0, point.m_index0);
            run->leaves[!swap] =
                leaf_of(manifold.getBody1()->getCollisionShape(), point.m_partId1, point.m_index1);
        }
        ManifoldPoint &own = run->points[run->count++];
        own.arm =
            to_floats((swap ? point.getPositionWorldOnB() : point.getPositionWorldOnA()) - origin);
        own.distance = float(point.getDistance());
        take_impulses(engine, point, sign, own);
        is_plain &= point.m_contactPointFlags == 0;
    }
    return is_plain;
}

void fill_copy_entries(DebrisBackend &backend) {
    backend.write_impulses = write_impulses;
    backend.read_impulses = read_impulses;
    backend.list_nearby = list_nearby;
    backend.expose = expose;
}

} // namespace shim
} // namespace brz
