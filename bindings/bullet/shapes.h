// The two kinds of shape that are our own, and a walk over the convex leaves of any shape.
#ifndef BRZ_BULLET_SHAPES_H
#define BRZ_BULLET_SHAPES_H

#include "engine.h"

extern "C" {
#include "collision/polytope.h"
}

#include <atomic>

namespace brz {
namespace shim {

// To Bullet it is a core with a margin that fits inside its faces, and its bounds are exact. The
// tables for that are made when it is first met, since most shards of a structure never are.
class HullShape : public btPolyhedralConvexShape {
  public:
    HullShape(const Hull *source, Vec3 scale);
    ~HullShape() override;

    // Null for any other shape.
    static const HullShape *from(const btCollisionShape *shape);

    // Makes the tables now, for the hull moved by `pose`.
    const Polytope *prepare(Pose pose) const;
    const Polytope &polytope() const {
        const Polytope *made = prepared.load(std::memory_order_acquire);
        return *(made ? made : prepare(pose_identity()));
    }

    const char *getName() const override;
    void getAabb(const btTransform &transform, btVector3 &low, btVector3 &high) const override;
    btVector3 localGetSupportingVertexWithoutMargin(const btVector3 &direction) const override;
    void batchedUnitVectorGetSupportingVertexWithoutMargin(const btVector3 *directions,
                                                           btVector3 *vertices,
                                                           int count) const override;
    btScalar getContactBreakingThreshold(btScalar share) const override;
    int getNumVertices() const override;
    int getNumEdges() const override;
    int getNumPlanes() const override;
    void getVertex(int index, btVector3 &vertex) const override;
    void getEdge(int index, btVector3 &from, btVector3 &to) const override;
    void getPlane(btVector3 &normal, btVector3 &point, int index) const override;
    bool isInside(const btVector3 &point, btScalar tolerance) const override;
    // It is written as a btConvexHullShape, which any importer knows.
    int calculateSerializeBufferSize() const override;
    const char *serialize(void *buffer, btSerializer *serializer) const override;
    // The mesh that is drawn would not follow either.
    void setLocalScaling(const btVector3 &) override {
    }
    void setMargin(btScalar) override {
    }

  private:
    const Hull *hull;
    mutable std::atomic<Polytope *> prepared{nullptr}; // a host may cast rays on many threads
};

// Bullet moves the last child into the place of one that is removed; leaves keep their numbers.
class CompoundShape : public btCompoundShape {
  public:
    struct Slot {
        btCollisionShape *shape; // of the leaf with this number
        int child;               // where that leaf is, or -1
        uint32_t leaf;           // of the child with this index
    };

    CompoundShape(Slot *memory, uint32_t capacity);

    static const CompoundShape *from(const btCollisionShape *shape);

    void add_leaf(const btTransform &transform, btCollisionShape *shape);
    void remove_leaf(uint32_t leaf);

    const char *getName() const override;
    void getAabb(const btTransform &transform, btVector3 &low, btVector3 &high) const override;

    Slot *slots;
    uint32_t leaf_count = 0;
    bool is_simple = true; // of hulls and boxes only
};

// The leaf that a contact or a ray names by these two numbers.
uint32_t leaf_of(const btCollisionShape *shape, int part, int index);

struct LeafVisitor {
    // A convex shape or a plane, and where it is in the world.
    virtual void visit(const btCollisionShape &shape, const btTransform &transform,
                       uint32_t leaf) = 0;

  protected:
    ~LeafVisitor() = default;
};

// Visits what may overlap the box, which is in the world. A mesh is visited a triangle at a time.
void visit_leaves(const btCollisionShape &shape, const btTransform &transform, const btVector3 &low,
                  const btVector3 &high, LeafVisitor &visitor);

brz_status outline_shape(void *engine, Body *body,
                         brz_status (*visit)(void *user, const LeafOutline *leaf), void *user);

inline brz_vec3 to_floats(const btVector3 &v) {
    return brz_vec3{float(v.x()), float(v.y()), float(v.z())};
}

} // namespace shim
} // namespace brz

#endif
