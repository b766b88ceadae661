// Holes in a wall and craters in a large model, and a level that nothing has hit.
#include "bench/debris/host.h"
#include "bench/fracture/node.h"
#include "support/shapes.h"
#include "support/solid_check.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace {

const double pi = 3.14159265358979323846;

struct Round {
    btVector3 from, way;
};

// What a round took out, for the peer to subtract: a prism or a bowl with that volume.
struct Region {
    btVector3 point, axis;
    double volume;
};

struct Shot {
    std::vector<double> times;
    std::vector<Region> regions;
    double lost = 0;
};

brz_dvec3 to_dvec3(const btVector3 &v) {
    return brz_dvec3{v.x(), v.y(), v.z()};
}

btVector3 to_bullet(brz_dvec3 v) {
    return btVector3(btScalar(v.x), btScalar(v.y), btScalar(v.z));
}

double volume_of(brz_world *world, brz_rigid rigid) {
    brz_rigid_state state;
    bench_require_ok(world, brz_rigid_get_state(world, rigid, &state));
    return state.volume;
}

// Each round is timed from the call to its bodies, its collider and its meshes. Between rounds the
// world takes six steps, as under a gun that fires ten times a second.
Shot shoot_all(Host &host, brz_world *world, brz_rigid_def def, const std::vector<Round> &rounds,
               float radius) {
    def.simulation = BRZ_SIMULATION_STATIC;
    def.demolition = BRZ_DEMOLITION_LOCAL;
    brz_rigid target;
    brz_gun gun;
    bench_require_ok(world, brz_rigid_create(world, &def, &target));
    bench_require_ok(world, brz_rigid_prepare(world, target));
    brz_gun_def gun_def = brz_gun_def_default();
    gun_def.radius = radius;
    bench_require_ok(world, brz_gun_create(world, &gun_def, &gun));
    Shot shot;
    double whole = volume_of(world, target);
    for (const Round &round : rounds) {
        double before = volume_of(world, target);
        brz_shot result;
        double start = bench_cpu_ms();
        bench_require_ok(
            world, brz_gun_fire(world, gun, to_dvec3(round.from), to_dvec3(round.way), &result));
        shot.times.push_back(bench_cpu_ms() - start);
        bench_require(result.rigid.bits == target.bits && volume_of(world, target) < before,
                      "a round has taken nothing out");
        shot.regions.push_back(Region{to_bullet(result.point) - to_bullet(def.pose.position),
                                      round.way, before - volume_of(world, target)});
        for (int i = 0; i < 6; i++) {
            host.step();
        }
        while (brz_world_poll_event(world)) {
        }
    }
    shot.lost = whole - volume_of(world, target);
    return shot;
}

// A region is the hull of three rings of eight points. A `thickness` of 0 stands for craters.
double time_peer(const brz_mesh_view &mesh, const Shot &shot, double thickness) {
    FILE *request = begin_node_request(&mesh, 1);
    (void)fputs(",\"holes\":[", request);
    for (const Region &region : shot.regions) {
        btVector3 across[2];
        btPlaneSpace1(region.axis, across[0], across[1]);
        const double octagon = 2 * std::sqrt(2.0); // its area, for a radius of 1
        double radius = thickness > 0 ? std::sqrt(region.volume / (thickness * octagon)) : 0.12;
        double depth =
            thickness > 0 ? 2 * thickness : region.volume / (0.58 * octagon * radius * radius);
        const double rings[3][2] = {{1, -0.05}, {1, 0}, {thickness > 0 ? 1 : 0.5, depth}};
        (void)fputs(&region == shot.regions.data() ? "[" : ",[", request);
        for (int i = 0; i < 24; i++) {
            btVector3 out = across[0] * btScalar(std::cos(i * pi / 4)) +
                            across[1] * btScalar(std::sin(i * pi / 4));
            btVector3 point = region.point + out * btScalar(radius * rings[i / 8][0]) +
                              region.axis * btScalar(rings[i / 8][1]);
            (void)fprintf(request, "%s%.7g,%.7g,%.7g", i == 0 ? "" : ",", point.x(), point.y(),
                          point.z());
        }
        (void)fputs("]", request);
    }
    (void)fputs("]", request);
    double lost = 0;
    double time = ask_node(request, &lost, 1);
    bench_require(std::fabs(lost / shot.lost - 1) < 0.25, "the peer has taken out another volume");
    return time;
}

double sum_of(const std::vector<double> &times, size_t first, size_t end) {
    return std::accumulate(times.begin() + long(first), times.begin() + long(end), 0.0);
}

// At shuffled places of a grid, so that each meets brick.
Shot shoot_wall(double *peer_ms) {
    std::vector<Round> rounds;
    std::mt19937 random(1);
    for (int i = 0; i < 200; i++) {
        const int cell[2] = {i % 20, i / 20};
        rounds.push_back(
            Round{btVector3(btScalar(-2.755 + 0.29 * cell[0]), btScalar(0.35 + 0.27 * cell[1]), -5),
                  btVector3(0, 0, 1)});
        std::swap(rounds.back(), rounds[random() % rounds.size()]);
    }
    Host host;
    brz_world *world = host.attach();
    brz_rigid_def def = brz_rigid_def_default();
    def.mesh = shape_box(world, 3, 1.5F, 0.05F);
    def.pose.position.y = 1.5;
    def.material = brz_material_preset(world, BRZ_PRESET_BRICK);
    Shot shot = shoot_all(host, world, def, rounds, 0.06F);
    if (peer_ms) {
        *peer_ms = std::min(*peer_ms, time_peer(view_of(world, def.mesh), shot, 0.1));
    }
    return shot;
}

// Each round's least time in three runs, and the least of the peer's three.
std::vector<double> time_wall(double *peer_ms) {
    std::vector<double> least = shoot_wall(peer_ms).times;
    for (int run = 1; run < 3; run++) {
        std::vector<double> times = shoot_wall(peer_ms).times;
        std::transform(least.begin(), least.end(), times.begin(), least.begin(),
                       [](double a, double b) { return std::min(a, b); });
    }
    return least;
}

Comparison holes_200() {
    Comparison result = {0, "manifold-3d", INFINITY};
    result.ours_ms = sum_of(time_wall(&result.peer_ms), 0, 200);
    return result;
}

Comparison holes_200_late() {
    std::vector<double> times = time_wall(nullptr);
    return Comparison{sum_of(times, 180, 200), "our own rounds 11 to 30", sum_of(times, 10, 30)};
}

Comparison holes_500k() {
    Host host;
    brz_world *world = host.attach();
    brz_rigid_def def = brz_rigid_def_default();
    def.mesh = shape_blob(world, 3, 500000, 1);
    def.pose.position.y = 5;
    def.collider = BRZ_COLLIDER_TRIANGLES;
    std::vector<Round> rounds;
    for (int i = 0; i < 50; i++) {
        double height = 0.9 - 0.03 * i, turn = 2.4 * i, out = std::sqrt(1 - height * height);
        btVector3 way(btScalar(out * std::cos(turn)), btScalar(height),
                      btScalar(out * std::sin(turn)));
        rounds.push_back(Round{btVector3(0, 5, 0) + way * 6, -way});
    }
    Shot shot = shoot_all(host, world, def, rounds, 0.1F);
    return Comparison{sum_of(shot.times, 0, 50), "manifold-3d",
                      time_peer(view_of(world, def.mesh), shot, 0)};
}

struct Town : Host {
    Town() {
        for (int i = 0; i < 10000; i++) {
            const int cell[2] = {i % 100, i / 100};
            walls.push_back(add_box(
                btVector3(0.4F, 1, 0.1F),
                placed_at(btVector3(btScalar(cell[0] - 50), 1, btScalar(cell[1] * 0.9 + 4))), 0));
        }
        for (int i = 0; i < 1000; i++) {
            const int cell[3] = {i % 10, i / 100, i / 10 % 10};
            btVector3 position =
                btVector3(btScalar(cell[0]), btScalar(cell[1] + 1), btScalar(cell[2])) * 0.55F;
            btQuaternion turn(btScalar(i), btScalar(2 * i), btScalar(3 * i));
            add_box(btVector3(0.15F, 0.15F, 0.15F),
                    btTransform(turn, position - btVector3(0, 0, 8)), 10);
        }
    }

    std::vector<btRigidBody *> walls;
};

Comparison untouched_10k() {
    const int steps = 240;
    Town with;
    Town without;
    brz_world *world = with.attach();
    brz_rigid_def def = brz_rigid_def_default();
    def.demolition = BRZ_DEMOLITION_LOCAL;
    for (btRigidBody *wall : with.walls) {
        bench_require(brz::adopt(world, wall, def).bits != 0, brz_world_error(world));
    }
    Comparison result = {0, "the same world without Brisance", 0};
    for (int i = 0; i < steps; i++) {
        for (bool is_ours : {i % 2 == 0, i % 2 != 0}) {
            (is_ours ? result.ours_ms : result.peer_ms) +=
                (is_ours ? with : without).step() / steps;
        }
    }
    bench_require(brz_world_rigid_count(world) == 10000, "a wall has been hit");
    return result;
}

} // namespace

int main(int argc, char **argv) {
    const Benchmark benchmarks[] = {{"holes-200", holes_200, 10, false},
                                    {"holes-200-late", holes_200_late, 1 / 1.5, false},
                                    {"holes-500k", holes_500k, 50, false},
                                    {"untouched-10k", untouched_10k, 0.97, false}};
    return bench_main(argc, argv, benchmarks, sizeof benchmarks / sizeof *benchmarks);
}
