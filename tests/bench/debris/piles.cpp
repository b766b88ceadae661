// The cells of a cube, in ten layers and turned at random, fall into a heap. The time is the mean
// step of the whole run, since the median would leave out the fall.
#include "bench/debris/benchmarks.h"
#include "bench/debris/host.h"

extern "C" {
#include "base/random.h"
}

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace {

using Bodies = std::vector<btRigidBody *>;

const btScalar piece_size = 0.3F;
const size_t layers = 10;
// Heights are compared when the fall is over. Bullet's heap never rests: it creeps lower by another
// tenth in the next 6 s, which a frozen one does not.
const int fall_seconds = 4;

void arrange(Host &host, const Bodies &pieces) {
    Random random = random_from(1);
    auto across = size_t(std::ceil(std::sqrt(double(pieces.size()) / layers)));
    for (size_t i = 0; i < pieces.size(); i++) {
        const size_t cell[3] = {i / layers % across, i % layers + 1, i / layers / across};
        btVector3 place = btVector3(btScalar(cell[0]), btScalar(cell[1]), btScalar(cell[2])) -
                          btVector3(1, 0, 1) * btScalar(across - 1) / 2;
        Vec3 axis = random_direction(&random);
        btQuaternion turn(btVector3(btScalar(axis.x), btScalar(axis.y), btScalar(axis.z)),
                          btScalar(random_between(&random, 0, 2 * PI)));
        pieces[i]->setCenterOfMassTransform(btTransform(turn, place * 2 * piece_size));
        host.world.updateSingleAabb(pieces[i]);
    }
}

Bodies drop_pieces(Host &host, uint32_t count, bool settles, const brz_world_def *def = nullptr) {
    brz_world *world = host.attach(def);
    brz_debris_def debris = brz_debris_def_default();
    debris.settle = settles;
    bench_require_ok(world, brz_world_set_debris(world, &debris));
    brz_body floor = brz::body(world, host.world.getCollisionObjectArray()[0]);
    bench_require_ok(world, brz_body_set_material(world, floor,
                                                  brz_material_preset(world, BRZ_PRESET_CONCRETE)));
    btScalar half = piece_size * std::cbrt(btScalar(count)) / 2;
    btRigidBody *cube =
        host.add_box(btVector3(half, half, half), placed_at(btVector3(0, half, 0)), 0);
    brz_rigid rigid = adopt_breakable(world, cube, count, 1);
    bench_require_ok(world, brz_rigid_demolish(world, rigid, nullptr));
    Bodies pieces = pieces_of(world, rigid);
    bench_require(pieces.size() == count, "the cube did not break into that many pieces");
    arrange(host, pieces);
    return pieces;
}

std::vector<btVector3> corners_of(const btRigidBody &piece) {
    bench_require(piece.getCollisionShape()->isPolyhedral(), "a piece is not one hull");
    const auto *hull = static_cast<const btPolyhedralConvexShape *>(piece.getCollisionShape());
    std::vector<btVector3> points(size_t(hull->getNumVertices()));
    for (size_t i = 0; i < points.size(); i++) {
        hull->getVertex(int(i), points[i]);
    }
    return points;
}

Bodies copy_pieces(Host &host, const Bodies &pieces) {
    Bodies copies;
    for (const btRigidBody *piece : pieces) {
        btCollisionShape *hull =
            make_shrunken_hull(corners_of(*piece), piece->getCollisionShape()->getMargin());
        copies.push_back(
            host.add(hull, piece->getWorldTransform(), piece->getMass(), piece->getLocalInertia()));
    }
    return copies;
}

// m, over the pairs that overlap.
struct Overlap {
    double mean, deepest;
};

Overlap overlap_in(const Host &host) {
    Overlap overlap = {0, 0};
    int count = 0;
    for (int i = 0; i < host.dispatcher.getNumManifolds(); i++) {
        const btPersistentManifold &manifold = *host.dispatcher.getManifoldByIndexInternal(i);
        double depth = 0;
        for (int j = 0; j < manifold.getNumContacts(); j++) {
            depth = std::max(depth, -double(manifold.getContactPoint(j).getDistance()));
        }
        overlap.mean += depth;
        overlap.deepest = std::max(overlap.deepest, depth);
        count += depth > 0;
    }
    overlap.mean /= std::max(count, 1);
    return overlap;
}

// One ruler for both heaps: Bullet's, in a third world, on the pieces as they are drawn.
Overlap drawn_overlap(const Bodies &pieces, const Bodies &placed) {
    Host ruler;
    for (size_t i = 0; i < pieces.size(); i++) {
        std::vector<btVector3> points = corners_of(*pieces[i]);
        auto *hull = new btConvexHullShape(points[0].m_floats, int(points.size()));
        hull->setMargin(0);
        hull->recalcLocalAabb();
        ruler.add(hull, placed[i]->getWorldTransform(), 1, btVector3(1, 1, 1));
    }
    ruler.world.performDiscreteCollisionDetection();
    return overlap_in(ruler);
}

// m, of the centres: their mean height, their mean distance from the heap's axis, and the lowest.
struct Outline {
    double height, spread, lowest;
};

Outline outline_of(const Bodies &pieces) {
    Outline outline = {0, 0, INFINITY};
    for (const btRigidBody *piece : pieces) {
        const btVector3 &centre = piece->getCenterOfMassPosition();
        outline.height += centre.y() / double(pieces.size());
        outline.spread += std::hypot(centre.x(), centre.z()) / double(pieces.size());
        outline.lowest = std::min(outline.lowest, double(centre.y()));
    }
    return outline;
}

struct Heap {
    double step_ms;
    Outline fallen, last;
    Overlap during; // over all steps, by the world's own contacts
    Overlap drawn;  // at the end
};

Heap let_fall(Host &host, const Bodies &pieces, const Bodies &placed, int seconds,
              const char *name) {
    Heap heap = {};
    int steps = 60 * seconds;
    for (int step = 1; step <= steps; step++) {
        heap.step_ms += host.step() / steps;
        Overlap now = overlap_in(host);
        heap.during.mean += now.mean / steps;
        heap.during.deepest = std::max(heap.during.deepest, now.deepest);
        heap.fallen = step == 60 * fall_seconds ? outline_of(placed) : heap.fallen;
    }
    heap.last = outline_of(placed);
    heap.drawn = drawn_overlap(pieces, placed);
    (void)std::fprintf(stderr,
                       "  %-6s height and spread, m: %.3f %.3f at %d s, %.3f %.3f at the end; "
                       "mean and deepest overlap, mm: %.2f %.1f in all, %.2f %.1f at the end\n",
                       name, heap.fallen.height, heap.fallen.spread, fall_seconds, heap.last.height,
                       heap.last.spread, 1000 * heap.during.mean, 1000 * heap.during.deepest,
                       1000 * heap.drawn.mean, 1000 * heap.drawn.deepest);
    return heap;
}

Comparison pile(uint32_t count, int seconds, bool settles) {
    Host ours;
    Host plain;
    Bodies pieces = drop_pieces(ours, count, settles);
    Bodies copies = copy_pieces(plain, pieces);
    Heap heap = let_fall(ours, pieces, pieces, seconds, "ours");
    Heap wanted = let_fall(plain, pieces, copies, seconds, "Bullet");
    bench_require(std::fabs(heap.fallen.height / wanted.fallen.height - 1) <= 0.1,
                  "the heap's height differs");
    bench_require(std::fabs(heap.fallen.spread / wanted.fallen.spread - 1) <= 0.1 &&
                      std::fabs(heap.last.spread / wanted.last.spread - 1) <= 0.1,
                  "the heap's spread differs");
    bench_require(heap.during.mean <= wanted.during.mean &&
                      heap.during.deepest <= wanted.during.deepest &&
                      heap.drawn.mean <= wanted.drawn.mean,
                  "our pieces overlap more deeply");
    bench_require(heap.last.lowest > 0, "a piece is in or under the floor");
    return Comparison{heap.step_ms, "the same hulls in plain Bullet", wanted.step_ms};
}

template <int seconds, bool settles> double time_pile(uint32_t factor, const brz_world_def *def) {
    Host host;
    Bodies pieces = drop_pieces(host, 1000 * factor, settles, def);
    double step_ms = 0;
    for (int step = 0; step < 60 * seconds; step++) {
        step_ms += host.step() / (60 * seconds);
    }
    bench_require(outline_of(pieces).lowest > 0, "a piece is in or under the floor");
    return step_ms;
}

} // namespace

Comparison pile_awake(void) {
    return pile(1000, fall_seconds, false);
}

Comparison pile_settle(void) {
    return pile(1000, 10, true);
}

Comparison pile_5k(void) {
    return pile(5000, 10, true);
}

Comparison pile_awake_tenfold(void) {
    return compare_tenfold(time_pile<fall_seconds, false>);
}

Comparison pile_settle_tenfold(void) {
    return compare_tenfold(time_pile<10, true>);
}
