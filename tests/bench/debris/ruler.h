// One ruler for the heaps of every engine, which shares no code with any of them.
#ifndef BRZ_BENCH_DEBRIS_RULER_H
#define BRZ_BENCH_DEBRIS_RULER_H

#include <btBulletDynamicsCommon.h>

#include <vector>

// m. Height and spread are means of the centres; overlaps are of the pairs that overlap at all.
struct HeapMeasure {
    double height, spread, lowest;
    double mean_overlap, deepest_overlap;
};

class Ruler {
  public:
    // Each has one hull.
    explicit Ruler(const std::vector<btRigidBody *> &pieces);
    // By exact separating axes, with a floor at y = 0.
    HeapMeasure measure(const std::vector<btTransform> &places) const;

    struct Hull {
        std::vector<btVector3> corners, normals, edges;
    };

    std::vector<Hull> hulls;
};

#endif
