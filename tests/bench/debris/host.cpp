#include "bench/debris/host.h"

#include "support/check.h"

#include <LinearMath/btConvexHullComputer.h>

#include <cstdio>

Host::Host() {
    world.setGravity(btVector3(0, -9.81F, 0));
    add_box(btVector3(100, 0.5F, 100), placed_at(btVector3(0, -0.5F, 0)), 0);
}

Host::~Host() {
    brz_world_destroy(attached);
    // With the pairs gone, Bullet does not scan them for each body.
    struct AllPairs : btOverlapCallback {
        bool processOverlap(btBroadphasePair &) override {
            return true;
        }
    } all;
    world.getPairCache()->processAllOverlappingPairs(&all, &dispatcher);
}

btRigidBody *Host::add(btCollisionShape *shape, const btTransform &at, btScalar mass,
                       const btVector3 &moments) {
    btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, shape, moments);
    info.m_startWorldTransform = at;
    shapes.emplace_back(shape);
    bodies.emplace_back(new btRigidBody(info));
    btRigidBody *body = bodies.back().get();
    // Bullet multiplies the two sides.
    body->setFriction(btSqrt(brz_material_def_default().friction));
    body->setRestitution(btSqrt(brz_material_def_default().restitution));
    world.addRigidBody(body);
    return body;
}

btRigidBody *Host::add_box(const btVector3 &half_extents, const btTransform &at, btScalar mass) {
    auto *box = new btBoxShape(half_extents);
    btVector3 moments;
    box->calculateLocalInertia(mass, moments);
    return add(box, at, mass, moments);
}

brz_world *Host::attach(const brz_world_def *def) {
    brz_error error;
    attached = brz::attach(&world, &error, def);
    bench_require(attached != nullptr, error.message);
    return attached;
}

double Host::step() {
    double start = bench_cpu_ms();
    world.stepSimulation(btScalar(1) / 60, 0);
    return bench_cpu_ms() - start;
}

btConvexHullShape *make_shrunken_hull(const std::vector<btVector3> &points,
                                      btScalar wanted_margin) {
    btConvexHullComputer hull;
    btScalar margin = hull.compute(points[0].m_floats, sizeof(btVector3), int(points.size()),
                                   wanted_margin, 0.25F);
    bench_require(margin > 0, "Bullet could not shrink a hull");
    auto *shape = new btConvexHullShape(hull.vertices[0].m_floats, hull.vertices.size());
    shape->setMargin(margin);
    shape->recalcLocalAabb();
    return shape;
}

brz_rigid adopt_breakable(brz_world *world, btRigidBody *body, uint32_t amount, uint64_t seed) {
    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.amount = amount;
    fracture.seed = seed;
    brz_rigid_def def = brz_rigid_def_default();
    def.demolition = BRZ_DEMOLITION_RUNTIME;
    def.fracture = &fracture;
    brz_rigid rigid = brz::adopt(world, body, def);
    bench_require(rigid.bits != 0, brz_world_error(world));
    return rigid;
}

std::vector<btRigidBody *> pieces_of(brz_world *world, brz_rigid rigid) {
    brz_rigid_state state;
    bench_require_ok(world, brz_rigid_get_state(world, rigid, &state));
    std::vector<btRigidBody *> pieces(state.child_count);
    for (uint32_t i = 0; i < pieces.size(); i++) {
        brz_rigid piece;
        bench_require_ok(world, brz_rigid_get_child(world, rigid, i, &piece));
        bench_require_ok(world, brz_rigid_get_state(world, piece, &state));
        pieces[i] = brz::native(world, state.body);
        bench_require(pieces[i] && pieces[i]->isInWorld(), "a piece has no body in the world");
    }
    return pieces;
}

Comparison compare_tenfold(double (*work)(uint32_t factor, const brz_world_def *def)) {
    static Ledger ledger;
    static const brz_world_def def = world_def_with_ledger(&ledger);
    static char peer[96];
    btAlignedAllocSetCustom([](size_t size) { return def.allocate(def.allocator_user, size); },
                            [](void *memory) { def.free(def.allocator_user, memory); });
    double times[2];
    double peaks[2];
    for (int large = 0; large < 2; large++) {
        ledger = Ledger();
        times[large] = work(large ? 10 : 1, &def);
        peaks[large] = double(ledger.peak_bytes) / 1e6;
    }
    btAlignedAllocSetCustom(nullptr, nullptr);
    (void)std::snprintf(peer, sizeof peer,
                        "ten runs at the plain size; peak %.1f MB against %.1f MB", peaks[1],
                        peaks[0]);
    return Comparison{times[1], peer, 10 * times[0]};
}
