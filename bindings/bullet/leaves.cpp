// Walks over any of Bullet's shapes: the leaves near a box, and the outline of the whole.
#include "shapes.h"

#include <BulletCollision/CollisionShapes/btTriangleShape.h>
#include <BulletCollision/Gimpact/btGImpactShape.h>
#include <LinearMath/btAabbUtil2.h>

namespace brz {
namespace shim {

namespace {

const uint32_t no_leaf = UINT32_MAX;

// It calls itself concave, but has children in place of triangles. Null for any other shape.
const btGImpactShapeInterface *gimpact_compound(const btCollisionShape &shape) {
    if (shape.getShapeType() != GIMPACT_SHAPE_PROXYTYPE) {
        return nullptr;
    }
    const auto &gimpact = static_cast<const btGImpactShapeInterface &>(shape);
    return gimpact.getGImpactShapeType() == CONST_GIMPACT_COMPOUND_SHAPE ? &gimpact : nullptr;
}

btTransform child_transform(const btGImpactShapeInterface &compound, int child) {
    return compound.childrenHasTransform() ? compound.getChildTransform(child)
                                           : btTransform::getIdentity();
}

struct Walk {
    const btVector3 &low, &high;
    LeafVisitor &visitor;

    void enter(const btCollisionShape &shape, const btTransform &transform, uint32_t leaf) const;
    void enter_child(const btCompoundShape &compound, const btTransform &transform, int child,
                     uint32_t leaf) const {
        enter(*compound.getChildShape(child), transform * compound.getChildTransform(child),
              leaf == no_leaf ? leaf_of(&compound, -1, child) : leaf);
    }
    void enter_node(const btCompoundShape &compound, const btTransform &transform,
                    const btDbvtNode *node, const btDbvtVolume &volume, uint32_t leaf) const {
        for (; node && Intersect(node->volume, volume); node = node->childs[1]) {
            if (node->isleaf()) {
                enter_child(compound, transform, node->dataAsInt, leaf);
                return;
            }
            enter_node(compound, transform, node->childs[0], volume, leaf);
        }
    }
};

struct TriangleWalk : btTriangleCallback {
    TriangleWalk(LeafVisitor &to, const btTransform &at, uint32_t number, btScalar thickness)
        : visitor(to), transform(at), leaf(number), margin(thickness) {
    }
    void processTriangle(btVector3 *corners, int, int) override {
        btTriangleShape triangle(corners[0], corners[1], corners[2]);
        triangle.setMargin(margin);
        visitor.visit(triangle, transform, leaf);
    }

    LeafVisitor &visitor;
    const btTransform &transform;
    uint32_t leaf;
    btScalar margin;
};

void Walk::enter(const btCollisionShape &shape, const btTransform &transform, uint32_t leaf) const {
    uint32_t number = leaf == no_leaf ? 0 : leaf;
    if (shape.getShapeType() == STATIC_PLANE_PROXYTYPE) {
        visitor.visit(shape, transform, number);
        return;
    }
    btVector3 least;
    btVector3 most;
    if (shape.isConvex()) {
        shape.getAabb(transform, least, most);
        if (TestAabbAgainstAabb2(low, high, least, most)) {
            visitor.visit(shape, transform, number);
        }
        return;
    }
    btTransformAabb(low, high, 0, transform.inverse(), least, most);
    if (const btGImpactShapeInterface *group = gimpact_compound(shape)) {
        for (int i = 0; i < group->getNumChildShapes(); i++) {
            enter(*group->getChildShape(i), transform * child_transform(*group, i), number);
        }
    } else if (shape.isConcave()) {
        TriangleWalk walk(visitor, transform, number, shape.getMargin());
        static_cast<const btConcaveShape &>(shape).processAllTriangles(&walk, least, most);
    } else if (shape.isCompound()) {
        const auto &compound = static_cast<const btCompoundShape &>(shape);
        const btDbvt *tree = compound.getDynamicAabbTree();
        if (tree) {
            enter_node(compound, transform, tree->m_root, btDbvtVolume::FromMM(least, most), leaf);
        }
        for (int i = 0; !tree && i < compound.getNumChildShapes(); i++) {
            enter_child(compound, transform, i, leaf);
        }
    }
}

using Points = btAlignedObjectArray<brz_vec3>;

struct TriangleList : btTriangleCallback, btInternalTriangleIndexCallback {
    void internalProcessTriangleIndex(btVector3 *corners, int part, int index) override {
        processTriangle(corners, part, index);
    }
    void processTriangle(btVector3 *corners, int, int) override {
        for (int i = 0; i < 3; i++) {
            points.push_back(to_floats(corners[i]));
        }
    }

    Points points;
};

// A shape that is known only by its support is sampled toward a grid on the faces of a cube.
void sample_convex(const btConvexShape &shape, Points &points) {
    const int steps = 4;
    for (int x = -steps; x <= steps; x++) {
        for (int y = -steps; y <= steps; y++) {
            bool is_side = abs(x) == steps || abs(y) == steps;
            for (int z = -steps; z <= steps; z += is_side ? 1 : 2 * steps) {
                btVector3 way = btVector3(btScalar(x), btScalar(y), btScalar(z)).normalized();
                points.push_back(to_floats(shape.localGetSupportingVertex(way)));
            }
        }
    }
}

void set_round(LeafOutline &outline, ShapeKind kind, btScalar radius, btScalar height, int axis) {
    const double half_root = 0.70710678118654752;
    const Quat from_y[3] = {
        {0, 0, -half_root, half_root}, {0, 0, 0, 1}, {half_root, 0, 0, half_root}};
    outline.kind = kind;
    outline.size = v3(radius, height, radius);
    outline.pose.rotation = quat_mul(outline.pose.rotation, from_y[axis]);
}

// False for a shape that needs points to describe it.
bool describe_primitive(const btCollisionShape &shape, LeafOutline &outline) {
    switch (shape.getShapeType()) {
    case BOX_SHAPE_PROXYTYPE:
        outline.kind = SHAPE_BOX;
        outline.size =
            from_bullet(static_cast<const btBoxShape &>(shape).getHalfExtentsWithMargin());
        return true;
    case SPHERE_SHAPE_PROXYTYPE:
        set_round(outline, SHAPE_SPHERE, static_cast<const btSphereShape &>(shape).getRadius(), 0,
                  1);
        return true;
    case CYLINDER_SHAPE_PROXYTYPE: {
        const auto &round = static_cast<const btCylinderShape &>(shape);
        set_round(outline, SHAPE_CYLINDER, round.getRadius(),
                  2 * round.getHalfExtentsWithMargin()[round.getUpAxis()], round.getUpAxis());
        return true;
    }
    case CAPSULE_SHAPE_PROXYTYPE: {
        const auto &round = static_cast<const btCapsuleShape &>(shape);
        set_round(outline, SHAPE_CAPSULE, round.getRadius(), 2 * round.getHalfHeight(),
                  round.getUpAxis());
        return true;
    }
    case CONE_SHAPE_PROXYTYPE: {
        const auto &round = static_cast<const btConeShape &>(shape);
        set_round(outline, SHAPE_CONE, round.getRadius(), round.getHeight(),
                  round.getConeUpIndex());
        return true;
    }
    case STATIC_PLANE_PROXYTYPE: {
        const auto &plane = static_cast<const btStaticPlaneShape &>(shape);
        btTransform frame(shortestArcQuat(btVector3(0, 1, 0), plane.getPlaneNormal()),
                          plane.getPlaneNormal() * plane.getPlaneConstant());
        outline.kind = SHAPE_PLANE;
        outline.pose = pose_mul(outline.pose, from_bullet(frame));
        return true;
    }
    default:
        return false;
    }
}

struct Outliner {
    brz_status (*visit)(void *user, const LeafOutline *leaf);
    void *user;

    brz_status enter(const btCollisionShape &shape, Pose pose, uint32_t leaf) const {
        if (const btGImpactShapeInterface *group = gimpact_compound(shape)) {
            for (int i = 0; i < group->getNumChildShapes(); i++) {
                TRY(enter(*group->getChildShape(i),
                          pose_mul(pose, from_bullet(child_transform(*group, i))),
                          leaf == no_leaf ? 0 : leaf));
            }
            return BRZ_OK;
        }
        if (!shape.isCompound()) {
            return enter_leaf(shape, pose, leaf == no_leaf ? 0 : leaf);
        }
        const auto &compound = static_cast<const btCompoundShape &>(shape);
        for (int i = 0; i < compound.getNumChildShapes(); i++) {
            TRY(enter(*compound.getChildShape(i),
                      pose_mul(pose, from_bullet(compound.getChildTransform(i))),
                      leaf == no_leaf ? leaf_of(&shape, -1, i) : leaf));
        }
        return BRZ_OK;
    }

    brz_status enter_leaf(const btCollisionShape &shape, Pose pose, uint32_t leaf) const {
        LeafOutline outline = {leaf, SHAPE_HULLS, pose, {0, 0, 0}, nullptr, 0};
        if (describe_primitive(shape, outline)) {
            return visit(user, &outline);
        }
        TriangleList list;
        if (shape.getShapeType() == CONVEX_TRIANGLEMESH_SHAPE_PROXYTYPE) {
            // It is polyhedral, but lists no vertices.
            const btVector3 all(BT_LARGE_FLOAT, BT_LARGE_FLOAT, BT_LARGE_FLOAT);
            static_cast<const btConvexTriangleMeshShape &>(shape)
                .getMeshInterface()
                ->InternalProcessAllTriangles(&list, -all, all);
        } else if (shape.isPolyhedral()) {
            const auto &polyhedron = static_cast<const btPolyhedralConvexShape &>(shape);
            for (int i = 0; i < polyhedron.getNumVertices(); i++) {
                btVector3 vertex;
                polyhedron.getVertex(i, vertex);
                list.points.push_back(to_floats(vertex));
            }
        } else if (shape.isConvex()) {
            sample_convex(static_cast<const btConvexShape &>(shape), list.points);
        } else if (shape.isConcave()) {
            btVector3 low;
            btVector3 high;
            shape.getAabb(btTransform::getIdentity(), low, high);
            btVector3 slack(1, 1, 1);
            static_cast<const btConcaveShape &>(shape).processAllTriangles(&list, low - slack,
                                                                           high + slack);
            outline.kind = SHAPE_TRIANGLES;
        }
        if (list.points.size() == 0) {
            return BRZ_OK;
        }
        outline.points = &list.points[0];
        outline.point_count = uint32_t(list.points.size());
        return visit(user, &outline);
    }
};

} // namespace

void visit_leaves(const btCollisionShape &shape, const btTransform &transform, const btVector3 &low,
                  const btVector3 &high, LeafVisitor &visitor) {
    Walk{low, high, visitor}.enter(shape, transform, no_leaf);
}

brz_status outline_shape(void *, Body *body,
                         brz_status (*visit)(void *user, const LeafOutline *leaf), void *user) {
    return Outliner{visit, user}.enter(*object_of(body)->getCollisionShape(), pose_identity(),
                                       no_leaf);
}

} // namespace shim
} // namespace brz
