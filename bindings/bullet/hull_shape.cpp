#include "shapes.h"

#include <cstring>

extern "C" {
#include "collision/collide.h"
}

namespace brz {
namespace shim {

namespace {

// Its address tells our hulls from a host's own kind of polyhedron.
const char hull_name[] = "BrisanceHull";

// Small, so that a piece's corners are nearly as sharp to Bullet as they look.
double margin_for(const Hull *hull, Vec3 scale) {
    return smaller(0.04 * brz_hull_thickness(hull, scale), 0.01);
}

} // namespace

HullShape::HullShape(const Hull *source, Vec3 scale) : hull(source) {
    m_shapeType = CUSTOM_POLYHEDRAL_SHAPE_TYPE;
    m_collisionMargin = btScalar(margin_for(source, scale));
    m_implicitShapeDimensions = to_bullet(scale);
}

HullShape::~HullShape() {
    btAlignedFree(prepared.load());
}

const HullShape *HullShape::from(const btCollisionShape *shape) {
    bool is_hull =
        shape->getShapeType() == CUSTOM_POLYHEDRAL_SHAPE_TYPE && shape->getName() == hull_name;
    return is_hull ? static_cast<const HullShape *>(shape) : nullptr;
}

// The tables are Bullet's memory, as its own hulls' points and its contacts are: they may be needed
// in places that have no way to fail.
const Polytope *HullShape::prepare(Pose pose) const {
    Polytope *made =
        brz_make_polytope(hull, from_bullet(m_implicitShapeDimensions), pose, m_collisionMargin,
                          btAlignedAlloc(brz_polytope_size(hull), 16));
    Polytope *earlier = nullptr;
    if (!prepared.compare_exchange_strong(earlier, made)) {
        btAlignedFree(made);
        return earlier;
    }
    return made;
}

const char *HullShape::getName() const {
    return hull_name;
}

void HullShape::getAabb(const btTransform &transform, btVector3 &low, btVector3 &high) const {
    const btMatrix3x3 &basis = transform.getBasis();
    if (const Polytope *made = prepared.load(std::memory_order_acquire)) {
        const brz_vec3 axes[3] = {to_floats(basis[0]), to_floats(basis[1]), to_floats(basis[2])};
        float least[3];
        float most[3];
        brz_polytope_spans(made, axes, least, most);
        low = transform.getOrigin() + btVector3(least[0], least[1], least[2]);
        high = transform.getOrigin() + btVector3(most[0], most[1], most[2]);
        return;
    }
    low = high = transform(to_bullet(hull->vertices[0]) * m_implicitShapeDimensions);
    for (uint32_t i = 1; i < hull->vertex_count; i++) {
        btVector3 vertex = transform(to_bullet(hull->vertices[i]) * m_implicitShapeDimensions);
        low.setMin(vertex);
        high.setMax(vertex);
    }
}

btVector3 HullShape::localGetSupportingVertexWithoutMargin(const btVector3 &direction) const {
    const Polytope &tables = polytope();
    brz_vec3 way = to_floats(direction);
    const brz_vec3 *best = tables.cores;
    float highest = -INFINITY;
    for (const brz_vec3 *core = best; core < tables.cores + tables.vertex_count; core++) {
        float height = core->x * way.x + core->y * way.y + core->z * way.z;
        best = height > highest ? core : best;
        highest = height > highest ? height : highest;
    }
    return to_bullet(*best);
}

void HullShape::batchedUnitVectorGetSupportingVertexWithoutMargin(const btVector3 *directions,
                                                                  btVector3 *vertices,
                                                                  int count) const {
    for (int i = 0; i < count; i++) {
        vertices[i] = localGetSupportingVertexWithoutMargin(directions[i]);
    }
}

// Bullet's is a share of the radius, and a small shard would lose its contacts in every substep.
btScalar HullShape::getContactBreakingThreshold(btScalar share) const {
    const Polytope &tables = polytope();
    return btMax(share * (tables.radius + to_bullet(tables.centre).length()), btScalar(MIN_REACH));
}

int HullShape::getNumVertices() const {
    return int(hull->vertex_count);
}

int HullShape::getNumEdges() const {
    return int(polytope().edge_count);
}

int HullShape::getNumPlanes() const {
    return int(hull->face_count);
}

void HullShape::getVertex(int index, btVector3 &vertex) const {
    vertex = to_bullet(polytope_vertex(&polytope(), uint32_t(index)));
}

void HullShape::getEdge(int index, btVector3 &from, btVector3 &to) const {
    PolytopeEdge edge = polytope().edges[index];
    getVertex(edge.from, from);
    getVertex(edge.to, to);
}

void HullShape::getPlane(btVector3 &normal, btVector3 &point, int index) const {
    HullFace face = polytope_face(&polytope(), uint32_t(index));
    normal = to_bullet(face.normal);
    point = normal * face.offset;
}

bool HullShape::isInside(const btVector3 &point, btScalar tolerance) const {
    for (uint32_t i = 0; i < hull->face_count; i++) {
        HullFace face = polytope_face(&polytope(), i);
        if (to_bullet(face.normal).dot(point) - face.offset > tolerance) {
            return false;
        }
    }
    return true;
}

int HullShape::calculateSerializeBufferSize() const {
    return sizeof(btConvexHullShapeData);
}

const char *HullShape::serialize(void *buffer, btSerializer *serializer) const {
    auto &data = *static_cast<btConvexHullShapeData *>(
        std::memset(buffer, 0, sizeof(btConvexHullShapeData)));
    btConvexInternalShape::serialize(&data.m_convexInternalShapeData, serializer);
    data.m_convexInternalShapeData.m_collisionShapeData.m_shapeType = CONVEX_HULL_SHAPE_PROXYTYPE;
    const Polytope &tables = polytope();
    data.m_numUnscaledPoints = int(tables.vertex_count);
    // The address only names the array in the file.
    void *address = const_cast<brz_vec3 *>(tables.cores);
    auto *name = static_cast<btVector3Data *>(serializer->getUniquePointer(address));
#ifdef BT_USE_DOUBLE_PRECISION
    data.m_unscaledPointsDoublePtr = name;
#else
    data.m_unscaledPointsFloatPtr = name;
#endif
    btChunk *chunk = serializer->allocate(sizeof(btVector3Data), data.m_numUnscaledPoints);
    for (uint32_t i = 0; i < tables.vertex_count; i++) {
        to_bullet(tables.cores[i]).serialize(static_cast<btVector3Data *>(chunk->m_oldPtr)[i]);
    }
    serializer->finalizeChunk(chunk, btVector3DataName, BT_ARRAY_CODE, address);
    return "btConvexHullShapeData";
}

} // namespace shim
} // namespace brz
