// A wall becomes 100 bodies in the world, each with a mesh to draw and its inertia.
#include "bench/debris/benchmarks.h"
#include "bench/debris/host.h"

extern "C" {
#include "base/random.h"
}

#include <voro++.hh>

namespace {

const int piece_count = 100;
const size_t runs = 41;
const btScalar density = 2400;

btVector3 half_wall() {
    return btVector3(3, 1.5F, 0.15F);
}

btRigidBody *add_wall(Host &host) {
    return host.add_box(half_wall(), placed_at(btVector3(0, half_wall().y(), 0)), 0);
}

void require_whole_wall(const std::vector<btRigidBody *> &pieces, size_t count) {
    btScalar share = 0;
    for (const btRigidBody *piece : pieces) {
        share +=
            piece->getMass() / (8 * density * half_wall().x() * half_wall().y() * half_wall().z());
    }
    bench_require(pieces.size() == count && btFabs(share - 1) < 1e-3F,
                  "the pieces do not make up the wall");
}

double break_ours(uint64_t seed, uint32_t count, const brz_world_def *def) {
    Host host;
    brz_world *world = host.attach(def);
    brz_rigid wall = adopt_breakable(world, add_wall(host), count, seed);
    const brz_dvec3 point = {0, 1.5, 0.15};
    double start = bench_cpu_ms();
    bench_require_ok(world, brz_rigid_demolish(world, wall, &point));
    double time = bench_cpu_ms() - start;
    require_whole_wall(pieces_of(world, wall), count);
    return time;
}

struct DrawnVertex {
    btVector3 position, normal;
    btScalar u, v;
};

struct DrawnMesh {
    std::vector<DrawnVertex> vertices;
    std::vector<size_t> indices;
};

// A cell about its centre of mass.
struct Cell {
    void read(voro::voronoicell &cell) {
        double x = 0;
        double y = 0;
        double z = 0;
        cell.centroid(x, y, z);
        centre = btVector3(btScalar(x), btScalar(y), btScalar(z));
        cell.vertices(-x, -y, -z, coordinates);
        cell.face_vertices(faces);
        points.clear();
        for (size_t i = 0; i < coordinates.size(); i += 3) {
            points.emplace_back(btScalar(coordinates[i]), btScalar(coordinates[i + 1]),
                                btScalar(coordinates[i + 2]));
        }
    }

    DrawnMesh triangulate() const {
        DrawnMesh mesh;
        mesh.vertices.reserve(faces.size());
        mesh.indices.reserve(3 * faces.size());
        for (size_t at = 0; at < faces.size(); at += size_t(faces[at]) + 1) {
            auto corner = [&](size_t i) { return points[size_t(faces[at + 1 + i])]; };
            btVector3 normal = (corner(2) - corner(0)).cross(corner(1) - corner(0)).safeNormalize();
            btVector3 across;
            btVector3 along;
            btPlaneSpace1(normal, across, along);
            size_t first = mesh.vertices.size();
            for (size_t i = 0; i < size_t(faces[at]); i++) {
                mesh.vertices.push_back(
                    {corner(i), normal, across.dot(corner(i)), along.dot(corner(i))});
                if (i >= 2) {
                    mesh.indices.insert(mesh.indices.end(), {first, first + i, first + i - 1});
                }
            }
        }
        return mesh;
    }

    btVector3 centre;
    std::vector<btVector3> points;
    std::vector<double> coordinates;
    std::vector<int> faces;
};

// The diagonal of the inertia, summed over tetrahedra. The peer is spared the principal axes.
btScalar weigh(const DrawnMesh &mesh, btVector3 &moments) {
    btScalar mass = 0;
    btVector3 squares(0, 0, 0);
    for (size_t i = 0; i < mesh.indices.size(); i += 3) {
        const btVector3 &a = mesh.vertices[mesh.indices[i]].position;
        const btVector3 &b = mesh.vertices[mesh.indices[i + 1]].position;
        const btVector3 &c = mesh.vertices[mesh.indices[i + 2]].position;
        btScalar part = density * btFabs(a.triple(b, c)) / 6;
        mass += part;
        squares += (a * a + b * b + c * c + a * b + b * c + c * a) * (part / 10);
    }
    moments =
        btVector3(squares.y() + squares.z(), squares.x() + squares.z(), squares.x() + squares.y());
    return mass;
}

double break_peers(uint64_t seed) {
    Host host;
    btRigidBody *wall = add_wall(host);
    btVector3 half = half_wall();
    Box box = {{-half.x(), 0, -half.z()}, {half.x(), 2 * half.y(), half.z()}};
    Random random = random_from(seed);
    double start = bench_cpu_ms();
    host.world.removeRigidBody(wall);
    voro::container sites(box.low.x, box.high.x, box.low.y, box.high.y, box.low.z, box.high.z, 6, 3,
                          1, false, false, false, 8);
    for (int i = 0; i < piece_count; i++) {
        Vec3 site = random_in_box(&random, box);
        sites.put(i, site.x, site.y, site.z);
    }
    std::vector<btRigidBody *> pieces;
    std::vector<DrawnMesh> meshes;
    voro::c_loop_all loop(sites);
    voro::voronoicell found;
    Cell cell;
    for (bool more = loop.start(); more && sites.compute_cell(found, loop); more = loop.inc()) {
        cell.read(found);
        meshes.push_back(cell.triangulate());
        btVector3 moments;
        btScalar mass = weigh(meshes.back(), moments);
        btVector3 site(btScalar(loop.x()), btScalar(loop.y()), btScalar(loop.z()));
        pieces.push_back(host.add(make_shrunken_hull(cell.points, 0.01F),
                                  placed_at(site + cell.centre), mass, moments));
    }
    double time = bench_cpu_ms() - start;
    require_whole_wall(pieces, piece_count);
    return time;
}

} // namespace

Comparison impact_wall(void) {

    double ours[runs];
    double peers[runs];
    for (size_t i = 0; i < runs; i++) {
        ours[i] = break_ours(i, piece_count, nullptr);
        peers[i] = break_peers(i);
    }
    return Comparison{bench_median(ours, runs), "Voro++, btConvexHullComputer and addRigidBody",
                      bench_median(peers, runs)};
}

Comparison impact_wall_tenfold(void) {
    return compare_tenfold([](uint32_t factor, const brz_world_def *def) {
        double times[runs];
        for (size_t i = 0; i < runs; i++) {
            times[i] = break_ours(i, factor * piece_count, def);
        }
        return bench_median(times, runs);
    });
}
