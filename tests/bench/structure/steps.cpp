// The cost of a step with a structure of equal blocks in the world, at rest or with boxes on it.
// Both sides update only the bounds of what is awake, which is Bullet's cheapest setting.
#include <brisance/bullet.hpp>

#include <cmath>
#include <memory>
#include <vector>

#include "bench/structure/benchmarks.h"
#include "support/bullet_ledger.hpp"

namespace {

const btScalar block_size = 0.5;
const int box_count = 300;
const int rounds = 9;

struct Grid {
    int x, y, z;

    int count() const {
        return x * y * z;
    }
    btVector3 centre(int index) const {
        int column = index % x, course = index / x % y, row = index / x / y;
        return btVector3(btScalar(column), btScalar(course) + btScalar(0.5), btScalar(row)) *
               block_size;
    }
};

struct World {
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btBoxShape block{btVector3(1, 1, 1) * (block_size / 2)};
    btBoxShape box{btVector3(1, 1, 1) * btScalar(0.2)};
    btCompoundShape compound;
    std::vector<std::unique_ptr<btRigidBody>> bodies;
    btDiscreteDynamicsWorld dynamics{&dispatcher, &broadphase, &solver, &configuration};
    brz_world *world = nullptr;
    brz_structure structure{};

    World() {
        dynamics.setForceUpdateAllAabbs(false);
    }
    ~World() {
        brz_world_destroy(world);
        // Bullet's own teardown searches all pairs for each body, which takes minutes.
        btOverlappingPairCache *pairs = broadphase.getOverlappingPairCache();
        while (int count = pairs->getNumOverlappingPairs()) {
            btBroadphasePair last = pairs->getOverlappingPairArray()[count - 1];
            pairs->removeOverlappingPair(last.m_pProxy0, last.m_pProxy1, &dispatcher);
        }
    }

    btRigidBody *add(btCollisionShape &shape, const btVector3 &position, btScalar mass) {
        btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, &shape);
        if (mass > 0) {
            shape.calculateLocalInertia(mass, info.m_localInertia);
        }
        info.m_startWorldTransform.setOrigin(position);
        bodies.emplace_back(new btRigidBody(info));
        dynamics.addRigidBody(bodies.back().get());
        return bodies.back().get();
    }

    void build_structure(Grid grid, const brz_world_def *world_def = nullptr) {
        world = brz::attach(&dynamics, nullptr, world_def);
        bench_require(world != nullptr, "attaching");
        brz_rigid_def shards = brz_rigid_def_default();
        brz_model_node_def node = brz_model_node_def_default();
        float half = float(block_size / 2);
        bench_require_ok(world, brz_model_create(world, nullptr, &shards.model));
        bench_require_ok(world, brz_mesh_create_box(world, {half, half, half}, 0, &node.mesh));
        for (int i = 0; i < grid.count(); i++) {
            btVector3 centre = grid.centre(i);
            node.pose.position = {centre.x(), centre.y(), centre.z()};
            uint32_t index;
            bench_require_ok(world, brz_model_add_node(world, shards.model, &node, &index));
        }
        brz_structure_def def = brz_structure_def_default();
        def.shards = &shards;
        def.bonding = BRZ_BONDING_MESH;
        brz_zone_def zone = brz_zone_def_default();
        zone.half_extents = {1e4F, half, 1e4F};
        bench_require_ok(world, brz_structure_create(world, &def, &structure));
        bench_require_ok(world, brz_structure_add_zone(world, structure, &zone));
        bench_require_ok(world, brz_structure_set_up(world, structure));
    }

    // Spread over the top, and out of line with the blocks.
    void add_boxes(Grid grid) {
        for (int i = 0; i < box_count; i++) {
            int column = i % 20, row = i / 20;
            btVector3 at(btScalar((column + 0.37) / 20 * (grid.x - 1)), btScalar(grid.y + 0.4),
                         btScalar((row + 0.37) / 15 * (grid.z - 1)));
            add(box, at * block_size, 20)->setActivationState(DISABLE_DEACTIVATION);
        }
    }

    double time_steps(int steps) {
        double start = bench_cpu_ms();
        for (int i = 0; i < steps; i++) {
            dynamics.stepSimulation(btScalar(1) / 60, 0);
        }
        return (bench_cpu_ms() - start) / steps;
    }

    void require_standing(Grid grid) const {
        brz_structure_state state;
        bench_require_ok(world, brz_structure_get_state(world, structure, &state));
        bench_require(int(state.standing_count) == grid.count(), "every shard stands");
    }

    void require_boxes_on_top(Grid grid) const {
        for (size_t i = bodies.size() - box_count; i < bodies.size(); i++) {
            btScalar height =
                bodies[i]->getWorldTransform().getOrigin().y() - btScalar(grid.y) * block_size;
            bench_require(bodies[i]->isActive() && std::fabs(height - 0.2) < 0.02,
                          "the boxes are awake, and lie on the top");
        }
    }
};

Comparison race(World &ours, int our_steps, World &peer, const char *name) {
    double times[2][rounds];
    ours.time_steps(5);
    peer.time_steps(5);
    for (int i = 0; i < rounds; i++) {
        times[0][i] = ours.time_steps(our_steps);
        times[1][i] = peer.time_steps(2);
    }
    return {bench_median(times[0], rounds), name, bench_median(times[1], rounds)};
}

Comparison compare_standing(Grid grid) {
    World ours, peer;
    ours.build_structure(grid);
    for (int i = 0; i < grid.count(); i++) {
        peer.add(peer.block, grid.centre(i), 300)->setActivationState(ISLAND_SLEEPING);
    }
    Comparison result = race(ours, 1000, peer, "the shards as sleeping bodies");
    ours.require_standing(grid);
    for (const auto &body : peer.bodies) {
        bench_require(!body->isActive(), "the peer's shards sleep");
    }
    return result;
}

Comparison compare_touched(Grid grid) {
    World ours, peer;
    ours.build_structure(grid);
    ours.add_boxes(grid);
    for (int i = 0; i < grid.count(); i++) {
        peer.compound.addChildShape(btTransform(btQuaternion::getIdentity(), grid.centre(i)),
                                    &peer.block);
    }
    peer.add(peer.compound, btVector3(0, 0, 0), 0);
    peer.add_boxes(grid);
    Comparison result = race(ours, 10, peer, "the shards as one static compound");
    ours.require_standing(grid);
    ours.require_boxes_on_top(grid);
    peer.require_boxes_on_top(grid);
    return result;
}

Outcome run_alone(Grid grid, bool has_boxes) {
    BulletLedger counter;
    World ours;
    // What Bullet sets aside for any world is no part of the size.
    size_t empty = counter.ledger.live_bytes;
    ours.build_structure(grid, &counter.world_def);
    if (has_boxes) {
        ours.add_boxes(grid);
    }
    ours.time_steps(5);
    double times[rounds];
    for (double &time : times) {
        time = ours.time_steps(has_boxes ? 10 : 1000);
    }
    ours.require_standing(grid);
    return {{bench_median(times, rounds), "none", 0}, counter.ledger.peak_bytes - empty};
}

} // namespace

Outcome run_standing(Mode mode) {
    Grid grid = mode == MODE_TENFOLD ? Grid{316, 158, 2} : Grid{100, 50, 2};
    return mode == MODE_WITH_PEER ? Outcome{compare_standing(grid), 0} : run_alone(grid, false);
}

Outcome run_touched(Mode mode) {
    Grid grid = mode == MODE_TENFOLD ? Grid{316, 10, 316} : Grid{100, 10, 100};
    return mode == MODE_WITH_PEER ? Outcome{compare_touched(grid), 0} : run_alone(grid, true);
}
