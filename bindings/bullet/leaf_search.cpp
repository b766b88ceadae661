// Finds the leaves and triangles that two bodies have near each other.
#include "debris.h"
#include "near_leaves.h"

namespace brz {
namespace shim {

namespace {

// One side of a pair: a compound of ours, or a single shape, which is its own leaf 0.
struct SearchSide {
    explicit SearchSide(const void *native)
        : object(*static_cast<const btCollisionObject *>(native)),
          shape(*object.getCollisionShape()),
          compound(shape.isCompound() ? static_cast<const CompoundShape *>(&shape) : nullptr) {
    }

    // Calls found(leaf, shape, transform) for those that `other` comes near as it travels.
    template <typename Found>
    void find_near(const btCollisionShape &other, const btTransform &at, const btVector3 &travel,
                   btScalar distance, Found found) const {
        const btTransform &place = object.getWorldTransform();
        if (!compound) {
            found(0U, shape, place);
            return;
        }
        NearLeaves(*compound, place, other, at, travel, distance).find([&](uint32_t leaf) {
            const CompoundShape::Slot &slot = compound->slots[leaf];
            found(leaf, *slot.shape, place * compound->getChildTransform(slot.child));
        });
    }

    int leaf_count() const {
        return compound ? compound->getNumChildShapes() : 0;
    }

    const btCollisionObject &object;
    const btCollisionShape &shape;
    const CompoundShape *compound;
};

struct TriangleFinder final : btTriangleCallback {
    explicit TriangleFinder(const LeafSearch &its_search) : search(its_search) {
    }
    void processTriangle(btVector3 *corners, int part, int index) override {
        if (TestTriangleAgainstAabb2(corners, low, high)) {
            const MeshTriangle triangle = {
                from_bullet(corners[0]),
                {to_floats(corners[1] - corners[0]), to_floats(corners[2] - corners[0])},
                part,
                index};
            search.found(search.user, leaves, &triangle);
        }
    }

    const LeafSearch &search;
    btVector3 low, high;
    uint32_t leaves[2] = {0, 0};
};

void find_triangles(const LeafSearch &search, const SearchSide &side, const SearchSide &mesh) {
    const btTransform &place = mesh.object.getWorldTransform();
    const btVector3 travel = to_bullet(search.travel);
    const btVector3 reach = btVector3(1, 1, 1) * (search.distance + mesh.shape.getMargin());
    TriangleFinder finder(search);
    side.find_near(mesh.shape, place, -travel, search.distance,
                   [&](uint32_t leaf, const btCollisionShape &shape, const btTransform &at) {
                       shape.getAabb(place.inverseTimes(at), finder.low, finder.high);
                       stretch_box(finder.low, finder.high, travel * place.getBasis(), reach);
                       finder.leaves[0] = leaf;
                       static_cast<const btConcaveShape &>(mesh.shape)
                           .processAllTriangles(&finder, finder.low, finder.high);
                   });
}

void find_leaves(void *, const LeafSearch *search) {
    const SearchSide sides[2] = {SearchSide(search->natives[0]), SearchSide(search->natives[1])};
    if (contact_kind_of(sides[1].shape) == CONTACT_MESH) {
        find_triangles(*search, sides[0], sides[1]);
        return;
    }
    int side = sides[0].leaf_count() > sides[1].leaf_count();
    const SearchSide &few = sides[side];
    const SearchSide &many = sides[!side];
    const btVector3 travel = to_bullet(search->travel) * btScalar(side ? -1 : 1); // of `few`
    uint32_t leaves[2];
    few.find_near(many.shape, many.object.getWorldTransform(), -travel, search->distance,
                  [&](uint32_t outer, const btCollisionShape &shape, const btTransform &at) {
                      leaves[side] = outer;
                      if (!many.compound) {
                          leaves[!side] = 0;
                          search->found(search->user, leaves, nullptr);
                          return;
                      }
                      NearLeaves(*many.compound, many.object.getWorldTransform(), shape, at, travel,
                                 search->distance)
                          .find([&](uint32_t inner) {
                              leaves[!side] = inner;
                              search->found(search->user, leaves, nullptr);
                          });
                  });
}

} // namespace

void fill_leaf_entries(DebrisBackend &backend) {
    backend.find_leaves = find_leaves;
}

} // namespace shim
} // namespace brz
