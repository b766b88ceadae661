// The algorithms are put into the pair itself, and not registered with the dispatcher. So the
// host's tables stay as they are, and its near callback runs them as it would any other.
#include "own_pairs.h"

#include "apart.h"
#include "leaf_pair.h"
#include "near_leaves.h"

extern "C" {
#include "base/random.h"
}

#include <BulletCollision/CollisionShapes/btTriangleShape.h>

#include <algorithm>
#include <cstring>

namespace brz {
namespace shim {

namespace {

// A host may give its body another shape and leave the pair as it is.
struct ShapeCheck {
    bool holds(const btCollisionObjectWrapper &a, const btCollisionObjectWrapper &b) const {
        return a.getCollisionShape()->getShapeType() == types[0] &&
               b.getCollisionShape()->getShapeType() == types[1];
    }

    int types[2];
};

struct OwnAlgorithm : btCollisionAlgorithm {
    OwnAlgorithm(Engine &owner, ShapeCheck shapes) : engine(owner), check(shapes) {
        m_dispatcher = owner.dispatcher;
    }
    btScalar calculateTimeOfImpact(btCollisionObject *, btCollisionObject *,
                                   const btDispatcherInfo &, btManifoldResult *) override {
        return 1;
    }

    Engine &engine;
    ShapeCheck check;
};

PlacedLeaf whole(const btCollisionObjectWrapper &wrapper) {
    return PlacedLeaf{*wrapper.getCollisionObject(), *wrapper.getCollisionShape(),
                      wrapper.getWorldTransform(), -1, -1};
}

enum class Kind { other, mesh, simple, own };

Kind kind_of(const btCollisionShape *shape) {
    const CompoundShape *compound = CompoundShape::from(shape);
    if (HullShape::from(shape) || (compound && compound->is_simple)) {
        return Kind::own;
    }
    int type = shape->getShapeType();
    if (type == TRIANGLE_MESH_SHAPE_PROXYTYPE || type == SCALED_TRIANGLE_MESH_SHAPE_PROXYTYPE ||
        type == TERRAIN_SHAPE_PROXYTYPE) {
        return Kind::mesh;
    }
    bool is_simple = type == BOX_SHAPE_PROXYTYPE || type == SPHERE_SHAPE_PROXYTYPE ||
                     type == STATIC_PLANE_PROXYTYPE;
    return is_simple ? Kind::simple : Kind::other;
}

struct SingleAlgorithm : OwnAlgorithm {
    using OwnAlgorithm::OwnAlgorithm;
    ~SingleAlgorithm() override {
        pair.release(*m_dispatcher);
    }
    void processCollision(const btCollisionObjectWrapper *a, const btCollisionObjectWrapper *b,
                          const btDispatcherInfo &, btManifoldResult *) override {
        if (check.holds(*a, *b)) {
            engine.clearance = pair.update(engine, whole(*a), whole(*b));
        }
    }
    void getAllContactManifolds(btManifoldArray &manifolds) override {
        if (pair.manifold) {
            manifolds.push_back(pair.manifold);
        }
    }

    LeafPair pair;
};

// One side of a pair: a compound of ours, or a single shape, which is its own leaf 0.
struct Side {
    explicit Side(const btCollisionObjectWrapper &its_wrapper)
        : wrapper(its_wrapper), shape(*its_wrapper.getCollisionShape()),
          compound(shape.isCompound() ? static_cast<const CompoundShape *>(&shape) : nullptr) {
    }

    PlacedLeaf leaf(uint32_t number, btTransform &transform) const {
        if (!compound) {
            return whole(wrapper);
        }
        const CompoundShape::Slot &slot = compound->slots[number];
        transform = wrapper.getWorldTransform() * compound->getChildTransform(slot.child);
        return PlacedLeaf{*wrapper.getCollisionObject(), *slot.shape, transform, -1, slot.child};
    }

    template <typename Found>
    void find_near(const btCollisionShape &other, const btTransform &at, btScalar spare,
                   Found found) const {
        if (compound) {
            NearLeaves(*compound, wrapper.getWorldTransform(), other, at, MAX_REACH + spare)
                .find(found);
        } else {
            found(0);
        }
    }

    int leaf_count() const {
        return compound ? compound->getNumChildShapes() : 0;
    }

    // Changes when a compound loses a leaf, or the host resizes its box or ball.
    btVector3 measure() const {
        btVector3 low;
        btVector3 high(btScalar(leaf_count()), 0, 0);
        if (!compound && shape.getShapeType() != CUSTOM_POLYHEDRAL_SHAPE_TYPE) {
            shape.getAabb(btTransform::getIdentity(), low, high);
        }
        return high;
    }

    // About its origin.
    btScalar radius() const {
        btVector3 centre;
        btScalar about_centre = 0;
        shape.getBoundingSphere(centre, about_centre);
        return about_centre + centre.length();
    }

    const btCollisionObjectWrapper &wrapper;
    const btCollisionShape &shape;
    const CompoundShape *compound;
};

// It keeps only the pairs of leaves that are near, so its cost does not grow with the shapes.
struct ListAlgorithm : OwnAlgorithm {
    using OwnAlgorithm::OwnAlgorithm;
    ~ListAlgorithm() override {
        for (int i = 0; i < pairs.size(); i++) {
            pairs[i].release(*m_dispatcher);
        }
    }

    // Leaves one pair for each key. Both lists are sorted.
    void match(const btAlignedObjectArray<uint64_t> &keys) {
        int kept = 0;
        for (int i = 0, at = 0; i < pairs.size(); i++) {
            while (at < keys.size() && keys[at] < pairs[i].key) {
                at++;
            }
            if (at == keys.size() || keys[at] != pairs[i].key) {
                pairs[i].release(*m_dispatcher);
            } else if (kept++ != i) {
                pairs[kept - 1] = pairs[i];
            }
        }
        if (keys.size() > pairs.capacity()) {
            pairs.reserve(keys.size() + keys.size() / 2);
        }
        pairs.resize(keys.size());
        for (int i = keys.size(); i > kept; i--) {
            bool is_kept = kept > 0 && pairs[kept - 1].key == keys[i - 1];
            pairs[i - 1] = is_kept ? pairs[--kept] : LeafPair();
            pairs[i - 1].key = keys[i - 1];
        }
    }

    void getAllContactManifolds(btManifoldArray &manifolds) override {
        for (int i = 0; i < pairs.size(); i++) {
            if (pairs[i].manifold) {
                manifolds.push_back(pairs[i].manifold);
            }
        }
    }

    btAlignedObjectArray<LeafPair> pairs;
};

// The leaves are searched with some distance to spare, so the list holds until the two have moved
// that far against each other. In the same way a pair of leaves waits until its clearance is used
// up.
struct CompoundAlgorithm : ListAlgorithm {
    using ListAlgorithm::ListAlgorithm;

    void processCollision(const btCollisionObjectWrapper *a, const btCollisionObjectWrapper *b,
                          const btDispatcherInfo &, btManifoldResult *) override {
        if (!check.holds(*a, *b)) {
            return;
        }
        const Side sides[2] = {Side(*a), Side(*b)};
        if (!shapes[0]) {
            is_swapped = sides[0].leaf_count() > sides[1].leaf_count();
        }
        const Side &few = sides[is_swapped];
        const Side &many = sides[!is_swapped];
        btScalar moved = follow(sides);
        spare -= moved;
        if (!(spare > 0)) {
            btScalar wanted = btMin(btScalar(0.05) * radius, btScalar(0.08));
            spare = 2 * moved < wanted ? wanted : 0;
            search(few, many);
        }
        engine.clearance = spare;
        btTransform transforms[2];
        for (int i = 0; i < pairs.size(); i++) {
            LeafPair &pair = pairs[i];
            pair.clearance -= moved;
            if (!(pair.clearance > 0)) {
                pair.clearance =
                    pair.update(engine, few.leaf(uint32_t(pair.key >> 32), transforms[0]),
                                many.leaf(uint32_t(pair.key), transforms[1]));
            }
            engine.clearance = btMin(engine.clearance, pair.clearance);
        }
    }

    // The furthest that a point of the smaller has moved against the larger, since the last call.
    btScalar follow(const Side sides[2]) {
        bool is_same = true;
        for (int i = 0; i < 2; i++) {
            btVector3 measure = sides[i].measure();
            is_same =
                is_same && shapes[i] == &sides[i].shape && measures[i].distance2(measure) == 0;
            shapes[i] = &sides[i].shape;
            measures[i] = measure;
        }
        if (!is_same) {
            const btScalar radii[2] = {sides[0].radius(), sides[1].radius()};
            second_is_smaller = radii[1] < radii[0];
            radius = radii[second_is_smaller];
        }
        btTransform now = sides[!second_is_smaller].wrapper.getWorldTransform().inverseTimes(
            sides[second_is_smaller].wrapper.getWorldTransform());
        btScalar moved = is_same ? furthest_move(place, now, radius) : BT_LARGE_FLOAT;
        place = now;
        return moved;
    }

    void search(const Side &few, const Side &many) {
        btAlignedObjectArray<uint64_t> &keys = engine.leaf_pairs;
        keys.resizeNoInitialize(0);
        btTransform transform;
        few.find_near(many.shape, many.wrapper.getWorldTransform(), spare, [&](uint32_t outer) {
            PlacedLeaf leaf = few.leaf(outer, transform);
            many.find_near(leaf.shape, leaf.transform, spare,
                           [&](uint32_t inner) { keys.push_back(uint64_t(outer) << 32 | inner); });
        });
        if (keys.size() > 1) {
            std::sort(&keys[0], &keys[0] + keys.size());
        }
        match(keys);
    }

    btTransform place = btTransform::getIdentity(); // of the smaller, in the larger's frame
    btVector3 measures[2] = {btVector3(0, 0, 0), btVector3(0, 0, 0)};
    const btCollisionShape *shapes[2] = {nullptr, nullptr};
    btScalar radius = 0, spare = 0;
    bool second_is_smaller = false, is_swapped = false;
};

// Meshes do not all number their triangles apart, so a triangle is known by its corners.
struct TriangleGatherer : btTriangleCallback {
    explicit TriangleGatherer(btAlignedObjectArray<NearTriangle> &list) : triangles(list) {
    }
    void processTriangle(btVector3 *corners, int part, int index) override {
        if (!TestTriangleAgainstAabb2(corners, low, high)) {
            return;
        }
        uint64_t key = leaf;
        for (int i = 0; i < 9; i++) {
            auto coordinate = float(corners[i / 3][i % 3]);
            uint32_t bits = 0;
            std::memcpy(&bits, &coordinate, sizeof bits);
            key = scramble(key + bits);
        }
        triangles.push_back(
            NearTriangle{{corners[0], corners[1], corners[2]}, key, leaf, part, index});
    }

    btAlignedObjectArray<NearTriangle> &triangles;
    btVector3 low, high;
    uint32_t leaf = 0;
};

struct MeshAlgorithm : ListAlgorithm {
    using ListAlgorithm::ListAlgorithm;

    void processCollision(const btCollisionObjectWrapper *a, const btCollisionObjectWrapper *b,
                          const btDispatcherInfo &, btManifoldResult *) override {
        if (!check.holds(*a, *b)) {
            return;
        }
        const btCollisionObjectWrapper &mesh = a->getCollisionShape()->isConcave() ? *a : *b;
        Side side(&mesh == a ? *b : *a);
        gather(side, mesh);
        engine.clearance = 0;
        btTransform transform;
        for (int i = 0; i < pairs.size(); i++) {
            const NearTriangle &near = engine.triangles[i];
            btTriangleShape triangle(near.corners[0], near.corners[1], near.corners[2]);
            triangle.setMargin(mesh.getCollisionShape()->getMargin());
            pairs[i].update(engine, side.leaf(near.leaf, transform),
                            PlacedLeaf{*mesh.getCollisionObject(), triangle,
                                       mesh.getWorldTransform(), near.part, near.index});
        }
    }

    // Leaves triangle i for pair i.
    void gather(const Side &side, const btCollisionObjectWrapper &mesh) {
        const auto &shape = *static_cast<const btConcaveShape *>(mesh.getCollisionShape());
        btAlignedObjectArray<NearTriangle> &triangles = engine.triangles;
        btVector3 reach = btVector3(1, 1, 1) * (MAX_REACH + shape.getMargin());
        TriangleGatherer gatherer(triangles);
        triangles.resizeNoInitialize(0);
        side.find_near(shape, mesh.getWorldTransform(), 0, [&](uint32_t number) {
            btTransform transform;
            PlacedLeaf leaf = side.leaf(number, transform);
            leaf.shape.getAabb(mesh.getWorldTransform().inverseTimes(leaf.transform), gatherer.low,
                               gatherer.high);
            gatherer.low -= reach;
            gatherer.high += reach;
            gatherer.leaf = number;
            shape.processAllTriangles(&gatherer, gatherer.low, gatherer.high);
        });
        triangles.quickSort(
            [](const NearTriangle &x, const NearTriangle &y) { return x.key < y.key; });
        btAlignedObjectArray<uint64_t> &keys = engine.leaf_pairs;
        keys.resizeNoInitialize(0);
        for (int i = 0; i < triangles.size(); i++) {
            if (i == 0 || triangles[i].key != keys[keys.size() - 1]) {
                triangles[keys.size()] = triangles[i];
                keys.push_back(triangles[i].key);
            }
        }
        match(keys);
    }
};

// The dispatcher's pool is sized for Bullet's own, and it frees any other with btAlignedFree.
template <typename Algorithm> btCollisionAlgorithm *make(Engine &engine, ShapeCheck check) {
    return ::new (btAlignedAlloc(sizeof(Algorithm), 16)) Algorithm(engine, check);
}

struct OwnPairs : btOverlapCallback {
    explicit OwnPairs(Engine &owner) : engine(owner) {
    }
    bool processOverlap(btBroadphasePair &pair) override {
        for (const btBroadphaseProxy *proxy : {pair.m_pProxy0, pair.m_pProxy1}) {
            const auto *object = static_cast<const btCollisionObject *>(proxy->m_clientObject);
            if (kind_of(object->getCollisionShape()) == Kind::own) {
                engine.world->getPairCache()->cleanOverlappingPair(pair, engine.dispatcher);
            }
        }
        return false;
    }

    Engine &engine;
};

} // namespace

btCollisionAlgorithm *make_own_algorithm(Engine &engine, const btCollisionObject &first,
                                         const btCollisionObject &second) {
    const btCollisionShape *a = first.getCollisionShape();
    const btCollisionShape *b = second.getCollisionShape();
    Kind kinds[2] = {kind_of(a), kind_of(b)};
    if (std::min(kinds[0], kinds[1]) == Kind::other || std::max(kinds[0], kinds[1]) != Kind::own) {
        return nullptr;
    }
    ShapeCheck check = {{a->getShapeType(), b->getShapeType()}};
    if (std::min(kinds[0], kinds[1]) == Kind::mesh) {
        return make<MeshAlgorithm>(engine, check);
    }
    return a->isCompound() || b->isCompound() ? make<CompoundAlgorithm>(engine, check)
                                              : make<SingleAlgorithm>(engine, check);
}

void use_own_contacts(void *state, bool is_on) {
    Engine &engine = engine_of(state);
    engine.has_own_contacts = is_on;
    OwnPairs own_pairs(engine);
    engine.world->getPairCache()->processAllOverlappingPairs(&own_pairs, engine.dispatcher);
}

} // namespace shim
} // namespace brz
