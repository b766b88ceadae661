// Bullet's shapes for our parts.
#include "shapes.h"

namespace brz {
namespace shim {

namespace {

const char compound_name[] = "BrisanceCompound";

// Up to this many children, a compound's bounds are exact.
const int few_children = 6;

// The most triangles that Bullet's compressed tree can number.
const uint32_t max_quantized = 1U << 21;

size_t aligned(size_t size) {
    return (size + 15) & ~size_t(15);
}

// One block: the shape, the description of its arrays, the vertices and the indices.
btCollisionShape *make_triangles(Context *context, const ShapePart &part) {
    const Mesh &mesh = *part.mesh;
    size_t arrays_at = aligned(sizeof(btBvhTriangleMeshShape));
    size_t vertices_at = arrays_at + aligned(sizeof(btTriangleIndexVertexArray));
    size_t indices_at = vertices_at + mesh.vertex_count * sizeof(btVector3);
    auto *block =
        static_cast<char *>(brz_allocate(context, 1, indices_at + mesh.index_count * sizeof(int)));
    if (!block) {
        return nullptr;
    }
    auto *vertices = reinterpret_cast<btVector3 *>(block + vertices_at);
    auto *indices = reinterpret_cast<int *>(block + indices_at);
    for (uint32_t i = 0; i < mesh.vertex_count; i++) {
        vertices[i] =
            to_bullet(pose_apply(part.pose, v3_mul(v3_widen(mesh.positions[i]), part.scale)));
    }
    bool is_mirrored = part.scale.x * part.scale.y * part.scale.z < 0;
    for (uint32_t i = 0; i < mesh.index_count; i++) {
        indices[i] = int(mesh.indices[is_mirrored ? mesh.index_count - 1 - i : i]);
    }
    auto *arrays = ::new (block + arrays_at)
        btTriangleIndexVertexArray(int(mesh.index_count / 3), indices, 3 * sizeof(int),
                                   int(mesh.vertex_count), vertices->m_floats, sizeof(btVector3));
    return ::new (block) btBvhTriangleMeshShape(arrays, mesh.index_count / 3 < max_quantized);
}

// Triangles and planes take in their part's pose; for other kinds that is left to the caller.
btCollisionShape *make_leaf(Context *context, const ShapePart &part, uint32_t hull) {
    btVector3 size = to_bullet(part.scale).absolute();
    Vec3 up = quat_rotate(part.pose.rotation, v3(0, 1, 0));
    switch (part.kind) {
    case SHAPE_HULLS:
        return construct<HullShape>(context, &part.collider->hulls[hull], part.scale);
    case SHAPE_BOX:
        return construct<btBoxShape>(context, size);
    case SHAPE_SPHERE:
        return construct<btSphereShape>(context, size.x());
    case SHAPE_CYLINDER:
        return construct<btCylinderShape>(context, btVector3(size.x(), size.y() / 2, size.x()));
    case SHAPE_CAPSULE:
        return construct<btCapsuleShape>(context, size.x(), size.y());
    case SHAPE_CONE:
        return construct<btConeShape>(context, size.x(), size.y());
    case SHAPE_PLANE:
        return construct<btStaticPlaneShape>(context, to_bullet(up),
                                             btScalar(v3_dot(up, part.pose.position)));
    case SHAPE_TRIANGLES:
        break;
    }
    return make_triangles(context, part);
}

bool holds_pose(const ShapePart &part) {
    return part.kind == SHAPE_TRIANGLES || part.kind == SHAPE_PLANE;
}

bool is_centred(const ShapePart &part) {
    Quat q = part.pose.rotation;
    bool is_turned = part.kind != SHAPE_SPHERE && (q.x != 0 || q.y != 0 || q.z != 0);
    // The centre of mass of a ball's mesh is off its middle by rounding.
    return !is_turned && v3_length(part.pose.position) <= 1e-5 * fabs(part.scale.x);
}

uint32_t leaves_in(const ShapePart &part) {
    return part.kind == SHAPE_HULLS ? part.collider->hull_count : 1;
}

void destroy_leaf(Context *context, btCollisionShape *shape) {
    if (shape->getShapeType() == TRIANGLE_MESH_SHAPE_PROXYTYPE) {
        static_cast<btTriangleMeshShape *>(shape)->getMeshInterface()->~btStridingMeshInterface();
    }
    destruct(context, shape);
}

void destroy_shape(void *engine, void *native) {
    Context *context = engine_of(engine).context;
    auto *shape = static_cast<btCollisionShape *>(native);
    if (const CompoundShape *compound = CompoundShape::from(shape)) {
        for (uint32_t i = 0; i < compound->leaf_count; i++) {
            destroy_leaf(context, compound->slots[i].shape);
        }
    }
    destroy_leaf(context, shape);
}

btCollisionShape *make_compound(Engine &engine, const ShapePart *parts, uint32_t count,
                                uint32_t leaf_count) {
    size_t slots_at = aligned(sizeof(CompoundShape));
    auto *block = static_cast<char *>(
        brz_allocate(engine.context, 1, slots_at + leaf_count * sizeof(CompoundShape::Slot)));
    if (!block) {
        return nullptr;
    }
    auto *compound = ::new (block)
        CompoundShape(reinterpret_cast<CompoundShape::Slot *>(block + slots_at), leaf_count);
    for (const ShapePart *part = parts; part < parts + count; part++) {
        btTransform transform =
            holds_pose(*part) ? btTransform::getIdentity() : to_bullet(part->pose);
        compound->is_simple &= part->kind == SHAPE_HULLS || part->kind == SHAPE_BOX;
        for (uint32_t i = 0; i < leaves_in(*part); i++) {
            btCollisionShape *leaf = make_leaf(engine.context, *part, i);
            if (!leaf) {
                destroy_shape(&engine, static_cast<btCollisionShape *>(compound));
                return nullptr;
            }
            compound->add_leaf(transform, leaf);
        }
    }
    return compound;
}

brz_status create_shape(void *engine, const ShapePart *parts, uint32_t count, void **native) {
    uint32_t leaf_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        leaf_count += leaves_in(parts[i]);
    }
    btCollisionShape *shape = nullptr;
    if (leaf_count == 1 &&
        (parts->kind == SHAPE_HULLS || holds_pose(*parts) || is_centred(*parts))) {
        shape = make_leaf(engine_of(engine).context, *parts, 0);
        if (shape && parts->kind == SHAPE_HULLS) {
            static_cast<HullShape *>(shape)->prepare(parts->pose);
        }
    } else {
        shape = make_compound(engine_of(engine), parts, count, leaf_count);
    }
    *native = shape;
    return shape ? BRZ_OK : BRZ_ERROR_MEMORY;
}

Box remove_leaf(void *engine, Body *body, uint32_t leaf) {
    btCollisionObject *object = object_of(body);
    auto *compound = static_cast<CompoundShape *>(object->getCollisionShape());
    const CompoundShape::Slot &slot = compound->slots[leaf];
    btVector3 low;
    btVector3 high;
    slot.shape->getAabb(object->getWorldTransform() * compound->getChildTransform(slot.child), low,
                        high);
    compound->remove_leaf(leaf);
    if (object->getBroadphaseHandle()) {
        engine_of(engine).world->updateSingleAabb(object);
    }
    return Box{from_bullet(low), from_bullet(high)};
}

} // namespace

CompoundShape::CompoundShape(Slot *memory, uint32_t capacity)
    : btCompoundShape(true, int(capacity)), slots(memory) {
}

const CompoundShape *CompoundShape::from(const btCollisionShape *shape) {
    bool is_ours = shape->isCompound() && shape->getName() == compound_name;
    return is_ours ? static_cast<const CompoundShape *>(shape) : nullptr;
}

const char *CompoundShape::getName() const {
    return compound_name;
}

void CompoundShape::add_leaf(const btTransform &transform, btCollisionShape *shape) {
    slots[leaf_count] = Slot{shape, int(leaf_count), leaf_count};
    leaf_count++;
    addChildShape(transform, shape);
}

void CompoundShape::remove_leaf(uint32_t leaf) {
    int child = slots[leaf].child;
    uint32_t last = slots[getNumChildShapes() - 1].leaf;
    removeChildShapeByIndex(child);
    slots[child].leaf = last;
    slots[last].child = child;
    slots[leaf].child = -1;
    m_localAabbMin = m_dynamicAabbTree->m_root->volume.Mins();
    m_localAabbMax = m_dynamicAabbTree->m_root->volume.Maxs();
}

void CompoundShape::getAabb(const btTransform &transform, btVector3 &low, btVector3 &high) const {
    if (getNumChildShapes() > few_children) {
        btCompoundShape::getAabb(transform, low, high);
        return;
    }
    getChildShape(0)->getAabb(transform * getChildTransform(0), low, high);
    for (int i = 1; i < getNumChildShapes(); i++) {
        btVector3 child_low;
        btVector3 child_high;
        getChildShape(i)->getAabb(transform * getChildTransform(i), child_low, child_high);
        low.setMin(child_low);
        high.setMax(child_high);
    }
}

uint32_t leaf_of(const btCollisionShape *shape, int part, int index) {
    if (!shape->isCompound()) {
        return 0;
    }
    const auto *compound = static_cast<const btCompoundShape *>(shape);
    if (part >= 0) {
        // The numbers name a triangle, and Bullet has dropped the child's. The first mesh stands
        // in.
        for (index = 0; index < compound->getNumChildShapes(); index++) {
            if (compound->getChildShape(index)->isConcave()) {
                break;
            }
        }
    }
    if (index < 0 || index >= compound->getNumChildShapes()) {
        index = 0;
    }
    const CompoundShape *own = CompoundShape::from(shape);
    return own ? own->slots[index].leaf : uint32_t(index);
}

void fill_shape_entries(Backend &backend) {
    backend.create_shape = create_shape;
    backend.destroy_shape = destroy_shape;
    backend.remove_leaf = remove_leaf;
    backend.outline = outline_shape;
}

} // namespace shim
} // namespace brz
