// The cells of a cube, in ten layers and turned at random, fall into a heap. The time is the mean
// step of the whole run, since the median would leave out the fall.
#include "bench/debris/benchmarks.h"
#include "bench/debris/host.h"
#include "bench/debris/jolt/peer.h"
#include "bench/debris/ruler.h"

extern "C" {
#include "app/scene/workers.h"
#include "base/random.h"
}

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <functional>

namespace {

using Bodies = std::vector<btRigidBody *>;

const btScalar piece_size = 0.3F;
const size_t layers = 10;
const int fall_seconds = 4;

struct Pile {
    uint32_t count;
    int seconds;
    bool settles, is_private;
};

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

Bodies drop_pieces(Host &host, brz_world *world, const Pile &pile) {
    uint32_t count = pile.count;
    brz_debris_def debris = brz_debris_def_default();
    debris.settle = pile.settles;
    debris.is_private = pile.is_private;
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

Bodies copy_pieces(Host &host, const Bodies &pieces, const Ruler &ruler) {
    Bodies copies;
    for (const btRigidBody *piece : pieces) {
        btCollisionShape *hull = make_shrunken_hull(ruler.hulls[copies.size()].corners,
                                                    piece->getCollisionShape()->getMargin());
        copies.push_back(
            host.add(hull, piece->getWorldTransform(), piece->getMass(), piece->getLocalInertia()));
    }
    return copies;
}

// A heap in some engine, and what has been measured of it.
struct Heap {
    const char *name;
    std::function<double()> step; // returns ms
    std::function<btTransform(size_t)> place;
    double step_ms;
    HeapMeasure last, during; // of the second, only the overlaps
};

Heap heap_in(const char *name, Host &host, const Bodies &bodies) {
    return Heap{name,
                [&host] { return host.step(); },
                [&bodies](size_t i) { return bodies[i]->getWorldTransform(); },
                0,
                {},
                {}};
}

HeapMeasure measure(const Ruler &ruler, const Heap &heap) {
    std::vector<btTransform> places;
    while (places.size() < ruler.hulls.size()) {
        places.push_back(heap.place(places.size()));
    }
    return ruler.measure(places);
}

// The engines take turns, so that a change in the machine's speed falls on all alike. Overlaps are
// sampled after each turn of the fall's first two seconds.
void let_fall(const Ruler &ruler, const std::vector<Heap *> &heaps, int seconds) {
    const int turn = 15;
    const int samples = 8;
    for (int step = 0; step < 60 * seconds; step += turn) {
        for (Heap *heap : heaps) {
            for (int i = 0; i < turn; i++) {
                heap->step_ms += heap->step() / (60 * seconds);
            }
            if (step < samples * turn) {
                HeapMeasure now = measure(ruler, *heap);
                heap->during.mean_overlap += now.mean_overlap / samples;
                heap->during.deepest_overlap =
                    std::max(heap->during.deepest_overlap, now.deepest_overlap);
            }
        }
    }
    for (Heap *heap : heaps) {
        heap->last = measure(ruler, *heap);
        (void)std::fprintf(
            stderr,
            "  %-6s %6.2f ms; height and spread, m: %.3f %.3f; mean and deepest overlap, "
            "mm: %.2f %.1f in the fall, %.2f %.1f at the end\n",
            heap->name, heap->step_ms, heap->last.height, heap->last.spread,
            1000 * heap->during.mean_overlap, 1000 * heap->during.deepest_overlap,
            1000 * heap->last.mean_overlap, 1000 * heap->last.deepest_overlap);
    }
}

bool lies_between(double value, double a, double b) {
    return value >= 0.9 * std::min(a, b) && value <= 1.1 * std::max(a, b);
}

void require_overlaps(const Heap &ours, const Heap &peer) {
    bench_require(ours.last.lowest > 0, "a piece is in or under the floor");
    for (HeapMeasure Heap::*when : {&Heap::during, &Heap::last}) {
        bench_require((ours.*when).mean_overlap <= (peer.*when).mean_overlap &&
                          (ours.*when).deepest_overlap <= (peer.*when).deepest_overlap,
                      "our pieces overlap more deeply");
    }
}

#ifdef BRZ_HAS_JOLT

std::array<float, 3> floats_of(const btVector3 &v) {
    return {float(v.x()), float(v.y()), float(v.z())};
}

bool start_jolt(const Bodies &pieces, const Ruler &ruler, Heap &heap) {
    std::vector<JoltHull> hulls(pieces.size());
    for (size_t i = 0; i < pieces.size(); i++) {
        for (const btVector3 &corner : ruler.hulls[i].corners) {
            hulls[i].corners.push_back(floats_of(corner));
        }
        btQuaternion q = pieces[i]->getOrientation();
        hulls[i].moments = floats_of(pieces[i]->getLocalInertia());
        hulls[i].mass = float(pieces[i]->getMass());
        hulls[i].pose = {floats_of(pieces[i]->getCenterOfMassPosition()),
                         {float(q.x()), float(q.y()), float(q.z()), float(q.w())}};
    }
    const brz_material_def concrete = brz_material_def_default();
    auto peer = std::make_shared<JoltPeer>(hulls, concrete.friction, concrete.restitution);
    heap.step = [peer] {
        double start = bench_cpu_ms();
        bench_require(peer->step(), "Jolt ran out of room for pairs or contacts");
        return bench_cpu_ms() - start;
    };
    heap.place = [peer](size_t i) {
        JoltPose at = peer->pose(i);
        return btTransform(
            btQuaternion(at.rotation[0], at.rotation[1], at.rotation[2], at.rotation[3]),
            btVector3(at.position[0], at.position[1], at.position[2]));
    };
    return true;
}

#else

bool start_jolt(const Bodies &, const Ruler &, Heap &) {
    return false;
}

#endif

// Plain Bullet's heap creeps lower for as long as it runs, so it is only the lower bound of what is
// right, and Jolt's is the upper.
Comparison compare_pile(const Pile &pile, bool is_beside_jolt) {
    Host host;
    Host plain;
    Bodies pieces = drop_pieces(host, host.attach(), pile);
    Ruler ruler(pieces);
    Bodies copies = copy_pieces(plain, pieces, ruler);
    Heap ours = heap_in("ours", host, pieces);
    Heap bullet = heap_in("Bullet", plain, copies);
    Heap jolt = {"Jolt", nullptr, nullptr, 0, {}, {}};
    if (start_jolt(pieces, ruler, jolt)) {
        let_fall(ruler, {&ours, &jolt, &bullet}, pile.seconds);
        bench_require(lies_between(ours.last.height, bullet.last.height, jolt.last.height),
                      "the heap's height differs");
        bench_require(lies_between(ours.last.spread, bullet.last.spread, jolt.last.spread),
                      "the heap's spread differs");
        require_overlaps(ours, jolt);
    } else if (is_beside_jolt) {
        return Comparison{0, "Jolt is not installed", 0};
    } else {
        let_fall(ruler, {&ours, &bullet}, pile.seconds);
        (void)std::fprintf(stderr, "  without Jolt, height and spread are not checked\n");
        require_overlaps(ours, bullet);
    }
    return is_beside_jolt
               ? Comparison{ours.step_ms, "Jolt, on the same hulls", jolt.step_ms}
               : Comparison{ours.step_ms, "the same hulls in plain Bullet", bullet.step_ms};
}

uint32_t count_awake(brz_world *world) {
    brz_debris_state state;
    bench_require_ok(world, brz_world_get_debris_state(world, &state));
    return state.awake;
}

Comparison compare_settled(bool is_private) {
    const int steps = 120;
    Host host;
    brz_world *world = host.attach();
    Bodies pieces = drop_pieces(host, world, Pile{10000, 0, true, is_private});
    for (int step = 0; count_awake(world) > 0; step++) {
        bench_require(step < 60 * 60, "the heap has not settled in a minute");
        host.step();
    }
    Host plain;
    Bodies copies = copy_pieces(plain, pieces, Ruler(pieces));
    plain.world.performDiscreteCollisionDetection();
    for (btRigidBody *copy : copies) {
        copy->forceActivationState(ISLAND_SLEEPING);
    }
    Comparison result = {0, "the same hulls asleep in plain Bullet", 0};
    for (Host *side : {&host, &plain}) {
        for (int step = -steps / 2; step < steps; step++) {
            double time = side->step();
            (side == &host ? result.ours_ms : result.peer_ms) += step < 0 ? 0 : time / steps;
        }
    }
    bench_require(count_awake(world) == 0, "the heap has not stayed frozen");
    for (size_t i = 0; i < pieces.size(); i++) {
        const btVector3 &centre = pieces[i]->getCenterOfMassPosition();
        bench_require(!copies[i]->isActive(), "the peer's heap has woken");
        bench_require(centre.y() > 0, "a piece is in or under the floor");
        btCollisionWorld::ClosestRayResultCallback ray(centre + btVector3(0, 20, 0), centre);
        host.world.rayTest(ray.m_rayFromWorld, ray.m_rayToWorld, ray);
        bench_require(ray.hasHit(), "a ray of the host's has missed a piece");
    }
    return result;
}

template <int seconds, bool settles> double time_pile(uint32_t factor, const brz_world_def *def) {
    Host host;
    Bodies pieces =
        drop_pieces(host, host.attach(def), Pile{1000 * factor, seconds, settles, false});
    double step_ms = 0;
    for (int step = 0; step < 60 * seconds; step++) {
        step_ms += host.step() / (60 * seconds);
    }
    for (const btRigidBody *piece : pieces) {
        bench_require(piece->getCenterOfMassPosition().y() > 0, "a piece is in or under the floor");
    }
    return step_ms;
}

} // namespace

double bullet_pile_step_ms(void) {
    const int steps = 60 * 4;
    Host ours;
    Host plain;
    Bodies pieces = drop_pieces(ours, ours.attach(), Pile{1000, 4, false, false});
    copy_pieces(plain, pieces, Ruler(pieces));
    double step_ms = 0;
    for (int step = 0; step < steps; step++) {
        step_ms += plain.step() / steps;
    }
    return step_ms;
}

Comparison pile_awake(void) {
    return compare_pile(Pile{1000, fall_seconds, false, false}, false);
}

Comparison pile_settle(void) {
    return compare_pile(Pile{1000, 10, true, false}, false);
}

Comparison pile_5k(void) {
    return compare_pile(Pile{5000, 10, true, false}, false);
}

Comparison pile_jolt(void) {
    return compare_pile(Pile{1000, fall_seconds, false, false}, true);
}

Comparison pile_private(void) {
    return compare_pile(Pile{1000, fall_seconds, false, true}, true);
}

Comparison pile_private_5k(void) {
    return compare_pile(Pile{5000, fall_seconds, false, true}, true);
}

Comparison pile_workers(void) {
    const Pile pile = {5000, fall_seconds, false, true};
    std::unique_ptr<Workers, void (*)(Workers *)> workers(brz_start_workers(2), brz_stop_workers);
    brz_world_def def = brz_world_def_default();
    def.parallel_for = brz_share_among_workers;
    def.parallel_for_user = workers.get();
    def.workers = 2;
    Host hosts[2];
    const Bodies pieces[2] = {drop_pieces(hosts[0], hosts[0].attach(), pile),
                              drop_pieces(hosts[1], hosts[1].attach(&def), pile)};
    double times[2] = {0, 0};
    for (int turn = 0; turn < 8 * pile.seconds; turn++) {
        double start = bench_wall_ms();
        for (int step = 0; step < 15; step++) {
            hosts[turn % 2].step();
        }
        times[turn % 2] += (bench_wall_ms() - start) / (60 * pile.seconds);
    }
    for (size_t i = 0; i < pile.count; i++) {
        bench_require(pieces[0][i]->getWorldTransform() == pieces[1][i]->getWorldTransform(),
                      "two workers have given another heap");
    }
    return Comparison{times[1], "one worker, in elapsed time", times[0]};
}

Comparison settled_10k(void) {
    return compare_settled(false);
}

Comparison settled_private(void) {
    return compare_settled(true);
}

Comparison pile_awake_tenfold(void) {
    return compare_tenfold(time_pile<fall_seconds, false>);
}

Comparison pile_settle_tenfold(void) {
    return compare_tenfold(time_pile<10, true>);
}
