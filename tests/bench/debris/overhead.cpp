// Two equal worlds, in which 1,000 boxes tumble into a heap, take their steps in turn.
#include "bench/debris/benchmarks.h"
#include "bench/debris/host.h"

namespace {

struct Level : Host {
    Level() {
        for (int i = 0; i < 1000; i++) {
            const int cell[3] = {i % 10, i / 100, i / 10 % 10};
            btVector3 position =
                btVector3(btScalar(cell[0]), btScalar(cell[1] + 1), btScalar(cell[2])) * 0.55F;
            btQuaternion turn(btScalar(i), btScalar(2 * i), btScalar(3 * i));
            boxes.push_back(
                add_box(btVector3(0.15F, 0.15F, 0.15F), btTransform(turn, position), 10));
        }
        for (int i = 0; i < 100; i++) {
            btVector3 position(btScalar(1.5 * i - 75), 0.5F, -50);
            crates.push_back(add_box(btVector3(0.5F, 0.5F, 0.5F), placed_at(position), 100));
            crates.back()->setActivationState(ISLAND_SLEEPING);
        }
    }

    std::vector<btRigidBody *> boxes, crates;
};

} // namespace

Comparison host_overhead(void) {
    const int steps = 300;
    Level with;
    Level without;
    brz_world *world = with.attach();
    for (btRigidBody *crate : with.crates) {
        adopt_breakable(world, crate, 15, 0);
    }
    Comparison result = {0, "the same world without Brisance", 0};
    for (int i = 0; i < steps; i++) {
        // The second of a turn finds Bullet's code in the caches.
        for (bool is_ours : {i % 2 == 0, i % 2 != 0}) {
            (is_ours ? result.ours_ms : result.peer_ms) +=
                (is_ours ? with : without).step() / steps;
        }
    }
    for (size_t i = 0; i < with.boxes.size(); i++) {
        bench_require(with.boxes[i]->getWorldTransform() == without.boxes[i]->getWorldTransform(),
                      "a body of the host's has moved differently");
    }
    return result;
}
