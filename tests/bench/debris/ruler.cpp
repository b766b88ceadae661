#include "bench/debris/ruler.h"

#include "bench/harness.h"

#include <algorithm>
#include <cmath>

namespace {

struct PlacedHull : Ruler::Hull {
    PlacedHull(const Hull &hull, const btTransform &place) : Hull(hull) {
        low = high = place.getOrigin();
        for (btVector3 &corner : corners) {
            corner = place(corner);
            low.setMin(corner);
            high.setMax(corner);
        }
        for (std::vector<btVector3> *directions : {&normals, &edges}) {
            for (btVector3 &direction : *directions) {
                direction = place.getBasis() * direction;
            }
        }
    }

    btVector3 low, high;
};

btScalar depth_along(const PlacedHull &a, const PlacedHull &b, const btVector3 &axis) {
    btScalar spans[2][2] = {{SIMD_INFINITY, -SIMD_INFINITY}, {SIMD_INFINITY, -SIMD_INFINITY}};
    for (int side = 0; side < 2; side++) {
        for (const btVector3 &corner : (side ? b : a).corners) {
            btScalar height = axis.dot(corner - a.low);
            spans[side][0] = btMin(spans[side][0], height);
            spans[side][1] = btMax(spans[side][1], height);
        }
    }
    return btMin(spans[0][1] - spans[1][0], spans[1][1] - spans[0][0]);
}

// 0 or less if they are apart.
btScalar depth_between(const PlacedHull &a, const PlacedHull &b) {
    btScalar depth = SIMD_INFINITY;
    for (const PlacedHull *hull : {&a, &b}) {
        for (size_t i = 0; i < hull->normals.size() && depth > 0; i++) {
            depth = btMin(depth, depth_along(a, b, hull->normals[i]));
        }
    }
    for (size_t i = 0; i < a.edges.size() && depth > 0; i++) {
        for (const btVector3 &edge : b.edges) {
            btVector3 axis = a.edges[i].cross(edge);
            depth =
                axis.length2() > 1e-8F ? btMin(depth, depth_along(a, b, axis.normalized())) : depth;
        }
    }
    return depth;
}

} // namespace

Ruler::Ruler(const std::vector<btRigidBody *> &pieces) : hulls(pieces.size()) {
    // Called directly, GCC guesses at a box, and warns of what it finds in that.
    const volatile auto get_plane = &btPolyhedralConvexShape::getPlane;
    for (size_t i = 0; i < pieces.size(); i++) {
        bench_require(pieces[i]->getCollisionShape()->isPolyhedral(), "a piece is not one hull");
        const auto &shape =
            *static_cast<const btPolyhedralConvexShape *>(pieces[i]->getCollisionShape());
        btVector3 a;
        btVector3 b;
        for (int k = 0; k < shape.getNumVertices(); k++) {
            shape.getVertex(k, a);
            hulls[i].corners.push_back(a);
        }
        for (int k = 0; k < shape.getNumPlanes(); k++) {
            (shape.*get_plane)(a, b, k);
            hulls[i].normals.push_back(a);
        }
        for (int k = 0; k < shape.getNumEdges(); k++) {
            shape.getEdge(k, a, b);
            hulls[i].edges.push_back((b - a).safeNormalize());
        }
    }
}

HeapMeasure Ruler::measure(const std::vector<btTransform> &places) const {
    HeapMeasure heap = {0, 0, INFINITY, 0, 0};
    std::vector<PlacedHull> placed;
    for (size_t i = 0; i < hulls.size(); i++) {
        const btVector3 &centre = places[i].getOrigin();
        heap.height += centre.y() / double(hulls.size());
        heap.spread += std::hypot(centre.x(), centre.z()) / double(hulls.size());
        heap.lowest = std::min(heap.lowest, double(centre.y()));
        placed.emplace_back(hulls[i], places[i]);
    }
    std::sort(placed.begin(), placed.end(),
              [](const PlacedHull &a, const PlacedHull &b) { return a.low.x() < b.low.x(); });
    int count = 0;
    auto add = [&](double depth) {
        heap.mean_overlap += std::max(depth, 0.0);
        heap.deepest_overlap = std::max(heap.deepest_overlap, depth);
        count += depth > 0;
    };
    for (auto a = placed.begin(); a != placed.end(); ++a) {
        add(-a->low.y());
        for (auto b = a + 1; b != placed.end() && b->low.x() <= a->high.x(); ++b) {
            add(TestAabbAgainstAabb2(a->low, a->high, b->low, b->high) ? depth_between(*a, *b) : 0);
        }
    }
    heap.mean_overlap /= std::max(count, 1);
    return heap;
}
