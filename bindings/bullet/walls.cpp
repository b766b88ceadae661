// How deep a piece has ended in a fixed body, by our own contact code.
#include "leaf_pair.h"

namespace brz {
namespace shim {

namespace {

// Is shown the leaves of the wall that are near one leaf of the piece.
struct Deepest final : LeafVisitor {
    Deepest(const Engine &owner, const btCollisionObject &its_wall)
        : engine(owner), wall(its_wall) {
    }
    void visit(const btCollisionShape &shape, const btTransform &transform, uint32_t) override {
        btVector3 way;
        btScalar found =
            depth_between(engine, *leaf, PlacedLeaf{wall, shape, transform, -1, -1}, way);
        if (found > depth) {
            depth = found;
            normal = way;
        }
    }

    const Engine &engine;
    const btCollisionObject &wall;
    const PlacedLeaf *leaf = nullptr;
    btScalar depth = 0;
    btVector3 normal{0, 0, 0};
};

struct PieceLeaves final : LeafVisitor {
    PieceLeaves(const btCollisionObject &its_piece, Deepest &result)
        : piece(its_piece), deepest(result) {
    }
    void visit(const btCollisionShape &shape, const btTransform &transform, uint32_t) override {
        PlacedLeaf leaf{piece, shape, transform, -1, -1};
        btVector3 low;
        btVector3 high;
        shape.getAabb(transform, low, high);
        deepest.leaf = &leaf;
        visit_leaves(*deepest.wall.getCollisionShape(), deepest.wall.getWorldTransform(), low, high,
                     deepest);
        deepest.leaf = nullptr;
    }

    const btCollisionObject &piece;
    Deepest &deepest;
};

double depth_in_wall(void *engine, Body *body, void *native, Vec3 *normal) {
    const btCollisionObject &piece = *object_of(body);
    const btCollisionObject &wall = *static_cast<btCollisionObject *>(native);
    btVector3 low;
    btVector3 high;
    piece.getCollisionShape()->getAabb(piece.getWorldTransform(), low, high);
    low.setMax(wall.getBroadphaseHandle()->m_aabbMin);
    high.setMin(wall.getBroadphaseHandle()->m_aabbMax);
    Deepest deepest(engine_of(engine), wall);
    PieceLeaves leaves(piece, deepest);
    if (low.x() <= high.x() && low.y() <= high.y() && low.z() <= high.z()) {
        visit_leaves(*piece.getCollisionShape(), piece.getWorldTransform(), low, high, leaves);
    }
    *normal = from_bullet(deepest.normal);
    return deepest.depth;
}

void list_walls(void *engine, void (*found)(void *user, Body *body, void *wall), void *user) {
    const btAlignedObjectArray<WallPair> &walls = engine_of(engine).walls;
    for (int i = 0; i < walls.size(); i++) {
        found(user, walls[i].debris, walls[i].wall);
    }
}

} // namespace

void fill_wall_entries(Backend &backend) {
    backend.list_walls = list_walls;
    backend.depth_in_wall = depth_in_wall;
}

} // namespace shim
} // namespace brz
