// A host's Bullet world with Bullet's own defaults, and the bodies that the peers make in it.
#ifndef BRZ_BENCH_DEBRIS_HOST_H
#define BRZ_BENCH_DEBRIS_HOST_H

#include "bench/harness.h"

#include <brisance/bullet.hpp>

#include <memory>
#include <vector>

// It has a floor whose top is at y = 0.
class Host {
  public:
    Host();
    ~Host();

    // Takes the shape. Any two such bodies slide and bounce as concrete does.
    btRigidBody *add(btCollisionShape *shape, const btTransform &at, btScalar mass,
                     const btVector3 &moments);
    btRigidBody *add_box(const btVector3 &half_extents, const btTransform &at, btScalar mass);
    brz_world *attach(const brz_world_def *def = nullptr);
    // One step at 60 Hz. Returns its time in ms.
    double step();

  private:
    std::vector<std::unique_ptr<btCollisionShape>> shapes;
    std::vector<std::unique_ptr<btRigidBody>> bodies;
    btDefaultCollisionConfiguration configuration;
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    brz_world *attached = nullptr;

  public:
    btCollisionDispatcher dispatcher{&configuration};
    btDiscreteDynamicsWorld world{&dispatcher, &broadphase, &solver, &configuration};
};

inline btTransform placed_at(const btVector3 &position) {
    return btTransform(btMatrix3x3::getIdentity(), position);
}

// The hull of the points, its faces moved in by its margin so that it keeps its size.
btConvexHullShape *make_shrunken_hull(const std::vector<btVector3> &points, btScalar wanted_margin);

// Makes a Rigid of the body, which breaks into `amount` pieces.
brz_rigid adopt_breakable(brz_world *world, btRigidBody *body, uint32_t amount, uint64_t seed);
std::vector<btRigidBody *> pieces_of(brz_world *world, brz_rigid rigid);

// `work` returns its time in ms at `factor` times the plain size, in a world made from `def`. The
// peer is ten times its time at the plain size, and names the peak memory of both, Bullet's too.
Comparison compare_tenfold(double (*work)(uint32_t factor, const brz_world_def *def));

#endif
