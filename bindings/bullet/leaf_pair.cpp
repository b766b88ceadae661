#include "leaf_pair.h"

#include "motion.h"
#include "own_pairs.h"

#include <BulletCollision/CollisionShapes/btTriangleShape.h>

namespace brz {
namespace shim {

namespace {

btScalar slackened(btScalar distance) {
    return distance < 0 ? btMin(distance + btScalar(EXACT_FIT), btScalar(0)) : distance;
}

bool is_box(const PlacedLeaf &leaf) {
    return leaf.shape.getShapeType() == BOX_SHAPE_PROXYTYPE;
}

bool is_hull(const PlacedLeaf &leaf) {
    return leaf.shape.getShapeType() == CUSTOM_POLYHEDRAL_SHAPE_TYPE;
}

btVector3 half_extents_of(const PlacedLeaf &box) {
    return static_cast<const btBoxShape &>(box.shape).getHalfExtentsWithMargin();
}

// A hull has its tables, and those of a box are quickly made.
class Tables {
  public:
    const Polytope &of(const PlacedLeaf &leaf) {
        if (is_hull(leaf)) {
            return static_cast<const HullShape &>(leaf.shape).polytope();
        }
        brz_make_box_polytope(to_floats(half_extents_of(leaf)), &arrays, &box);
        return box;
    }

  private:
    alignas(16) BoxTables arrays;
    Polytope box;
};

Frame frame_between(const btTransform &first, const btTransform &second) {
    btTransform relative = first.inverseTimes(second);
    const btMatrix3x3 &basis = relative.getBasis();
    return Frame{{to_floats(basis[0]), to_floats(basis[1]), to_floats(basis[2])},
                 to_floats(relative.getOrigin())};
}

// Whether no point of the second has moved further than `limit` between the two frames.
bool has_stayed(const Frame &before, const Frame &now, const Polytope &second, float limit) {
    btVector3 shift = to_bullet(now.origin) - to_bullet(before.origin);
    btScalar turn = 0;
    for (int i = 0; i < 3; i++) {
        btVector3 change = to_bullet(now.rows[i]) - to_bullet(before.rows[i]);
        shift[i] += change.dot(to_bullet(second.centre));
        turn += change.length2();
    }
    return shift.length() + second.radius * btSqrt(turn / 2) < limit;
}

// Of a point of the second, in this substep and in the first's frame.
brz_vec3 travel_of(const Engine &engine, const PlacedLeaf &first, const PlacedLeaf &second,
                   const btVector3 &point) {
    btVector3 velocity = twist_of(second.object).at(point) - twist_of(first.object).at(point);
    return to_floats(velocity * engine.time_step * first.transform.getBasis());
}

HullFace plane_in(const PlacedLeaf &first, const PlacedLeaf &second, const btVector3 &normal,
                  btScalar offset) {
    btVector3 turned = second.transform.getBasis() * normal;
    btScalar distance =
        offset + turned.dot(second.transform.getOrigin() - first.transform.getOrigin());
    return HullFace{to_floats(turned * first.transform.getBasis()), float(distance)};
}

// To a piece that is far from its rims, a box such as a floor is just a plane.
bool find_plane(const PlacedLeaf &first, const Polytope &tables, const PlacedLeaf &second,
                HullFace &plane) {
    if (second.shape.getShapeType() == STATIC_PLANE_PROXYTYPE) {
        const auto &shape = static_cast<const btStaticPlaneShape &>(second.shape);
        plane = plane_in(first, second, shape.getPlaneNormal(), shape.getPlaneConstant());
        return true;
    }
    if (!is_box(second)) {
        return false;
    }
    btVector3 half = half_extents_of(second);
    btVector3 centre = second.transform.invXform(first.transform(to_bullet(tables.centre)));
    btVector3 beyond = centre.absolute() - half;
    int axis = beyond.maxAxis();
    if (btMax(beyond[(axis + 1) % 3], beyond[(axis + 2) % 3]) > -tables.radius) {
        return false;
    }
    btVector3 normal(0, 0, 0);
    normal[axis] = centre[axis] < 0 ? -1 : 1;
    plane = plane_in(first, second, normal, half[axis]);
    return true;
}

bool goes_first(const PlacedLeaf &a, const PlacedLeaf &b) {
    return is_hull(a) ||
           (!is_hull(b) && is_box(a) &&
            !(is_box(b) && half_extents_of(b).length2() < half_extents_of(a).length2()));
}

// Returns the size of the smaller; or -1, having done nothing, if the second too needs its tables.
float collide_simply(const Engine &engine, const PlacedLeaf &first, const Polytope &tables,
                     const PlacedLeaf &second, Patch &patch) {
    HullFace plane;
    if (find_plane(first, tables, second, plane)) {
        brz_collide_plane(&tables, plane, reach_for(tables.radius), &patch);
        return tables.radius;
    }
    if (second.shape.getShapeType() == SPHERE_SHAPE_PROXYTYPE) {
        auto radius = float(static_cast<const btSphereShape &>(second.shape).getRadius());
        const btVector3 &centre = second.transform.getOrigin();
        Nearness nearness = {reach_for(radius), travel_of(engine, first, second, centre)};
        brz_collide_ball(&tables, to_floats(first.transform.invXform(centre)), radius, &nearness,
                         &patch);
        return 2 * radius;
    }
    if (second.shape.getShapeType() == TRIANGLE_SHAPE_PROXYTYPE) {
        const btVector3 *vertices = static_cast<const btTriangleShape &>(second.shape).m_vertices1;
        btTransform relative = first.transform.inverseTimes(second.transform);
        const brz_vec3 corners[3] = {to_floats(relative(vertices[0])),
                                     to_floats(relative(vertices[1])),
                                     to_floats(relative(vertices[2]))};
        btVector3 centre = first.transform(to_bullet(tables.centre));
        Nearness nearness = {reach_for(tables.radius), travel_of(engine, first, second, centre)};
        brz_collide_triangle(&tables, corners, float(second.shape.getMargin()), &nearness, &patch);
        return tables.radius;
    }
    return -1;
}

// Bullet's own way of adding points serves whatever the host has asked of them.
bool needs_bullets_way(const btCollisionObject &a, const btCollisionObject &b) {
    const int special = btCollisionObject::CF_HAS_CONTACT_STIFFNESS_DAMPING |
                        btCollisionObject::CF_HAS_FRICTION_ANCHOR;
    return has_point_callback(a, b) ||
           ((a.getCollisionFlags() | b.getCollisionFlags()) & special) != 0;
}

// As in Bullet's own algorithms, a triangle or a compound's child has its body's shape as a parent.
struct LeafWrapper {
    explicit LeafWrapper(const PlacedLeaf &placed)
        : whole(nullptr, placed.object.getCollisionShape(), &placed.object,
                placed.object.getWorldTransform(), -1, -1),
          leaf(&placed.shape == whole.getCollisionShape() ? nullptr : &whole, &placed.shape,
               &placed.object, placed.transform, placed.part, placed.child) {
    }

    btCollisionObjectWrapper whole, leaf;
};

void write_bullets_way(btPersistentManifold &manifold, const PlacedLeaf &first,
                       const PlacedLeaf &second, const Patch &patch) {
    LeafWrapper first_wrapper(first);
    LeafWrapper second_wrapper(second);
    btManifoldResult result(&first_wrapper.leaf, &second_wrapper.leaf);
    result.setPersistentManifold(&manifold);
    result.setShapeIdentifiersA(first.part, first.child);
    result.setShapeIdentifiersB(second.part, second.child);
    btVector3 normal = first.transform.getBasis() * -to_bullet(patch.normal);
    for (uint32_t i = 0; i < patch.count; i++) {
        result.addContactPoint(normal, first.transform(to_bullet(patch.points[i])),
                               slackened(patch.distances[i]));
    }
    result.refreshContactPoints();
    for (int i = 0; i < manifold.getNumContacts(); i++) {
        btManifoldPoint &point = manifold.getContactPoint(i);
        point.m_index0 = first.child;
        point.m_index1 = second.child;
    }
}

// The old point that is nearest, and not taken yet, hands its impulse on. Else a place is cleared.
btManifoldPoint &claim_point(btPersistentManifold &manifold, const btVector3 &local, btScalar limit,
                             unsigned &taken) {
    int nearest = 0; // also for NaN, to which none is nearest
    btScalar least = SIMD_INFINITY;
    for (int i = 0; i < manifold.getNumContacts(); i++) {
        btScalar squared = manifold.getContactPoint(i).m_localPointB.distance2(local);
        if (!(taken >> i & 1) && squared < least) {
            least = squared;
            nearest = i;
        }
    }
    bool is_same = least < limit * limit;
    if (!is_same && manifold.getNumContacts() < MANIFOLD_CACHE_SIZE) {
        nearest = manifold.getNumContacts();
        manifold.setNumContacts(nearest + 1);
    } else if (!is_same) {

        manifold.clearUserCache(manifold.getContactPoint(nearest));
    }
    taken |= 1U << nearest;
    btManifoldPoint &point = manifold.getContactPoint(nearest);
    if (!is_same) {
        point = btManifoldPoint(local, local, local, 0);
    }
    point.m_lifeTime++;
    return point;
}

void write_directly(btPersistentManifold &manifold, const PlacedLeaf &first,
                    const PlacedLeaf &second, const Patch &patch, float size) {
    const btCollisionObject *a = &first.object;
    const btCollisionObject *b = &second.object;
    bool is_new = manifold.getNumContacts() == 0;
    btVector3 normal = first.transform.getBasis() * -to_bullet(patch.normal);
    btScalar friction = gCalculateCombinedFrictionCallback(a, b);
    btScalar restitution = gCalculateCombinedRestitutionCallback(a, b);
    btScalar rolling = gCalculateCombinedRollingFrictionCallback(a, b);
    btScalar spinning = gCalculateCombinedSpinningFrictionCallback(a, b);
    unsigned taken = 0;
    for (uint32_t i = 0; i < patch.count; i++) {
        btVector3 on_second = first.transform(to_bullet(patch.points[i]));
        btVector3 local = b->getWorldTransform().invXform(on_second);
        btManifoldPoint &point = claim_point(manifold, local, size / 2, taken);
        point.m_positionWorldOnB = on_second;
        point.m_positionWorldOnA = on_second + normal * patch.distances[i];
        point.m_localPointB = local;
        point.m_localPointA = a->getWorldTransform().invXform(point.m_positionWorldOnA);
        point.m_normalWorldOnB = normal;
        point.m_distance1 = slackened(patch.distances[i]);
        point.m_combinedFriction = friction;
        point.m_combinedRestitution = restitution;
        point.m_combinedRollingFriction = rolling;
        point.m_combinedSpinningFriction = spinning;
        point.m_contactPointFlags = 0;
        point.m_partId0 = first.part;
        point.m_partId1 = second.part;
        point.m_index0 = first.child;
        point.m_index1 = second.child;
    }
    for (int i = manifold.getNumContacts(); i-- > 0;) {
        if (!(taken >> i & 1)) {
            manifold.removeContactPoint(i);
        }
    }
    if (is_new && gContactStartedCallback) {
        gContactStartedCallback(&manifold);
    }
}

} // namespace

void LeafPair::release(btDispatcher &dispatcher) {
    if (manifold) {
        dispatcher.releaseManifold(manifold);
        manifold = nullptr;
    }
    point_count = 0;
}

void LeafPair::write(Engine &engine, const PlacedLeaf &first, const PlacedLeaf &second,
                     const Patch &patch, float size) {
    if (patch.count == 0) {
        release(*engine.dispatcher);
        return;
    }
    // A hull meets a box as a plane in one order, and near its rim in the other.
    if (manifold && manifold->getBody0() != &first.object) {
        release(*engine.dispatcher);
    }
    manifold =
        manifold ? manifold : engine.dispatcher->getNewManifold(&first.object, &second.object);
    if (!manifold) {
        return; // the host has limited their number
    }
    if (needs_bullets_way(first.object, second.object)) {
        write_bullets_way(*manifold, first, second, patch);
        was_near = false;
    } else {
        write_directly(*manifold, first, second, patch, size);
    }
    point_count = manifold->getNumContacts();
}

void LeafPair::refresh(const PlacedLeaf &first, const PlacedLeaf &second) {
    btVector3 normal = first.transform.getBasis() * -to_bullet(axis);
    for (int i = 0; i < point_count; i++) {
        btManifoldPoint &point = manifold->getContactPoint(i);
        point.m_positionWorldOnA = first.object.getWorldTransform()(point.m_localPointA);
        point.m_positionWorldOnB = second.object.getWorldTransform()(point.m_localPointB);
        point.m_normalWorldOnB = normal;
        point.m_distance1 =
            slackened(normal.dot(point.m_positionWorldOnA - point.m_positionWorldOnB));
        point.m_index0 = first.child;
        point.m_index1 = second.child;
        point.m_lifeTime++;
    }
}

// The second is the smaller. Most pairs end at one of the two short cuts: they have barely moved,
// or the axis that last parted them still does.
float LeafPair::collide_polytopes(Engine &engine, const PlacedLeaf &first,
                                  const Polytope &first_tables, const PlacedLeaf &second,
                                  const Polytope &second_tables) {
    float reach = reach_for(second_tables.radius);
    Frame now = frame_between(first.transform, second.transform);
    float limit = REUSE_SHARE * btMin(reach, 0.02F * second_tables.radius);
    if (was_near && has_stayed(frame, now, second_tables, limit) &&
        (!manifold || manifold->getNumContacts() == point_count)) {
        refresh(first, second);
        return 0;
    }
    if (axis.x == 0 && axis.y == 0 && axis.z == 0) {
        btVector3 between =
            first.transform.invXform(second.transform(to_bullet(second_tables.centre))) -
            to_bullet(first_tables.centre);
        axis = to_floats(between.safeNormalize());
    }
    float gap = manifold ? 0 : brz_separation_along(&first_tables, &second_tables, &now, axis);
    if (gap > reach) {
        was_near = false;
        return gap - reach;
    }
    btVector3 centre = second.transform(to_bullet(second_tables.centre));
    Nearness nearness = {reach, travel_of(engine, first, second, centre)};
    Patch patch;
    brz_collide_polytopes(&first_tables, &second_tables, &now, &nearness, &patch);
    axis = patch.normal;
    frame = now;
    was_near = patch.separation <= reach;
    write(engine, first, second, patch, second_tables.radius);
    return was_near ? 0 : patch.separation - reach;
}

float LeafPair::update(Engine &engine, const PlacedLeaf &a, const PlacedLeaf &b) {
    bool a_is_first = goes_first(a, b);
    const PlacedLeaf &first = a_is_first ? a : b;
    const PlacedLeaf &second = a_is_first ? b : a;
    Tables stores[2];
    const Polytope &tables = stores[0].of(first);
    Patch patch;
    float size = is_hull(second) ? -1 : collide_simply(engine, first, tables, second, patch);
    if (size >= 0) {
        was_near = false;
        write(engine, first, second, patch, size);
        return 0;
    }
    const Polytope &others = stores[1].of(second);
    return others.radius <= tables.radius
               ? collide_polytopes(engine, first, tables, second, others)
               : collide_polytopes(engine, second, others, first, tables);
}

btScalar depth_between(const Engine &engine, const PlacedLeaf &a, const PlacedLeaf &b,
                       btVector3 &normal) {
    bool a_is_first = goes_first(a, b);
    const PlacedLeaf &first = a_is_first ? a : b;
    const PlacedLeaf &second = a_is_first ? b : a;
    Tables stores[2];
    const Polytope &tables = stores[0].of(first);
    Patch patch;
    if (collide_simply(engine, first, tables, second, patch) < 0) {
        Frame frame = frame_between(first.transform, second.transform);
        const Nearness nearness = {MIN_REACH, {0, 0, 0}};
        brz_collide_polytopes(&tables, &stores[1].of(second), &frame, &nearness, &patch);
    }
    normal = first.transform.getBasis() * to_bullet(patch.normal) * btScalar(a_is_first ? -1 : 1);
    return patch.count > 0 ? -patch.separation : 0;
}

} // namespace shim
} // namespace brz
