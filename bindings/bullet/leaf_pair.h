// The contact of two leaves, kept from one substep to the next.
#ifndef BRZ_BULLET_LEAF_PAIR_H
#define BRZ_BULLET_LEAF_PAIR_H

#include "shapes.h"

extern "C" {
#include "collision/collide.h"
}

namespace brz {
namespace shim {

// One of our hulls, a box, a ball, a plane or a triangle, in its place.
struct PlacedLeaf {
    const btCollisionObject &object;
    const btCollisionShape &shape;
    const btTransform &transform;
    int part, child; // as a contact point has them; -1 unless of a mesh or a compound
};

// How deep `a` is in `b`, and the way out. One of the two is a hull or a box.
btScalar depth_between(const Engine &engine, const PlacedLeaf &a, const PlacedLeaf &b,
                       btVector3 &normal);

class LeafPair {
  public:
    // One of the two is a hull or a box. Returns m by which they are out of reach, at the least.
    float update(Engine &engine, const PlacedLeaf &a, const PlacedLeaf &b);
    void release(btDispatcher &dispatcher);

    btPersistentManifold *manifold = nullptr; // only while they are near
    uint64_t key = 0;                         // its owner's to use,
    btScalar clearance = 0;                   // as is this

  private:
    float collide_polytopes(Engine &engine, const PlacedLeaf &first, const Polytope &first_tables,
                            const PlacedLeaf &second, const Polytope &second_tables);
    void write(Engine &engine, const PlacedLeaf &first, const PlacedLeaf &second,
               const Patch &patch, float size);
    void refresh(const PlacedLeaf &first, const PlacedLeaf &second);

    // When the contact was last worked out in full:
    brz_vec3 axis = {0, 0, 0}; // in the first's frame; zero before the first time
    int point_count = 0;
    bool was_near = false;
    Frame frame = {};
};

} // namespace shim
} // namespace brz

#endif
