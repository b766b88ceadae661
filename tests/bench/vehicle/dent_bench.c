/* dent-100k: one dent of the default radius in a car-sized body of 100,000 vertices, normals
 * included. The peer visits every vertex and then works out every normal, as simple dent code does.
 * Each dent lands somewhere new, so ours finds little of its data in the cache. */
#include "bench/harness.h"

#include "base/random.h"
#include "support/check.h"
#include "vehicle/dent.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DENTS = 61 };

/* A closed, rounded box of 4.4 x 1.4 x 1.8 m: rings along its length, and a vertex at each end. */
static brz_vec3 body_point(double along, double around) {
    Vec3 p = v3(sin(along) * cos(around), sin(along) * sin(around), cos(along));
    double norm = sqrt(sqrt(pow(p.x, 4) + pow(p.y, 4) + pow(p.z, 4)));
    return v3_narrow(v3_mul(v3_scale(p, 1 / norm), v3(0.9, 0.7, 2.2)));
}

static void work_out_normals(Mesh *mesh) {
    const brz_vec3 *positions = mesh->positions;
    brz_vec3 *normals = mesh->normals;
    memset(normals, 0, mesh->vertex_count * sizeof *normals);
    for (uint32_t i = 0; i < mesh->index_count; i += 3) {
        const uint32_t *corners = &mesh->indices[i];
        brz_vec3 a = positions[corners[0]];
        brz_vec3 b = positions[corners[1]];
        brz_vec3 c = positions[corners[2]];
        brz_vec3 u = {b.x - a.x, b.y - a.y, b.z - a.z};
        brz_vec3 v = {c.x - a.x, c.y - a.y, c.z - a.z};
        brz_vec3 n = {u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
        for (int k = 0; k < 3; k++) {
            brz_vec3 *sum = &normals[corners[k]];
            *sum = (brz_vec3){sum->x + n.x, sum->y + n.y, sum->z + n.z};
        }
    }
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        brz_vec3 n = normals[i];
        float factor = 1 / sqrtf(n.x * n.x + n.y * n.y + n.z * n.z + 1e-37F);
        normals[i] = (brz_vec3){n.x * factor, n.y * factor, n.z * factor};
    }
}

static uint32_t *add_triangle(uint32_t *indices, uint32_t a, uint32_t b, uint32_t c) {
    indices[0] = a;
    indices[1] = b;
    indices[2] = c;
    return indices + 3;
}

static Mesh *make_body(Context *context, uint32_t rings, uint32_t segments) {
    uint32_t nose = rings * segments;
    Mesh *mesh = brz_allocate_mesh(context, (MeshSize){nose + 2, 6 * nose, 1, false, false, 0});
    if (!mesh) {
        abort();
    }
    uint32_t *indices = mesh->indices;
    for (uint32_t ring = 0; ring < rings; ring++) {
        for (uint32_t s = 0; s < segments; s++) {
            uint32_t here = ring * segments + s;
            uint32_t next = ring * segments + (s + 1) % segments;
            mesh->positions[here] =
                body_point(PI * (ring + 1) / (rings + 1), 2 * PI * s / segments);
            if (ring == 0) {
                indices = add_triangle(indices, nose, here, next);
            }
            if (ring + 1 == rings) {
                indices = add_triangle(indices, nose + 1, next, here);
            } else {
                indices = add_triangle(indices, here, here + segments, next);
                indices = add_triangle(indices, next, here + segments, next + segments);
            }
        }
    }
    mesh->positions[nose] = body_point(0, 0);
    mesh->positions[nose + 1] = body_point(PI, 0);
    mesh->ranges[0] = (brz_mesh_range){0, mesh->index_count, 0, 0};
    work_out_normals(mesh);
    brz_update_mesh_bounds(mesh);
    return mesh;
}

static void dent_every_vertex(Mesh *mesh, const Mesh *rest, const Dent *dent) {
    brz_vec3 point = v3_narrow(dent->point);
    float limit = (float)(dent->radius * dent->radius);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        brz_vec3 p = mesh->positions[i];
        brz_vec3 d = {p.x - point.x, p.y - point.y, p.z - point.z};
        if (d.x * d.x + d.y * d.y + d.z * d.z < limit) {
            mesh->positions[i] =
                v3_narrow(brz_dent_point(dent, v3_widen(rest->positions[i]), v3_widen(p)));
        }
    }
    work_out_normals(mesh);
}

static void require_agreement(const Mesh *ours, const Mesh *peer) {
    for (uint32_t i = 0; i < peer->vertex_count; i++) {
        bench_require(v3_distance(v3_widen(ours->positions[i]), v3_widen(peer->positions[i])) <
                          1e-5,
                      "the same positions");
        bench_require(v3_dot(v3_widen(ours->normals[i]), v3_widen(peer->normals[i])) > 0.999,
                      "the same normals");
    }
}

typedef struct Setup {
    Ledger ledger;
    brz_world *world;
    DentMesh body;
    Random random;
} Setup;

static void set_up(Setup *setup, uint32_t rings, uint32_t segments) {
    *setup = (Setup){.random = random_from(1)};
    brz_world_def def = world_def_with_ledger(&setup->ledger);
    bench_require(brz_world_create(&def, &setup->world, NULL) == BRZ_OK, "a world");
    setup->body.source = make_body(context_of(setup->world), rings, segments);
}

static void tear_down(Setup *setup) {
    brz_free_dent_mesh(context_of(setup->world), &setup->body);
    brz_world_destroy(setup->world);
}

static Dent pick_dent(Setup *setup) {
    const Mesh *mesh = dent_mesh_shown(&setup->body);
    uint32_t vertex = random_below(&setup->random, mesh->vertex_count);
    return (Dent){v3_widen(mesh->positions[vertex]), {0, 0, 0}, 0.75, 0.05, 0.5, 0};
}

static double time_dent(Setup *setup, Dent dent) {
    double start = bench_cpu_ms();
    brz_status status = brz_dent_mesh(context_of(setup->world), &setup->body, pose_identity(),
                                      v3(1, 1, 1), &dent, 0);
    brz_show_dents(&setup->body, 1);
    double time = bench_cpu_ms() - start;
    bench_require_ok(setup->world, status);
    return time;
}

static Comparison dent_100k(void) {
    static char label[96];
    Setup setup;
    set_up(&setup, 400, 250);
    Mesh *peer = NULL;
    bench_require_ok(setup.world, brz_copy_mesh(context_of(setup.world), setup.body.source, &peer));
    double ours_ms[DENTS];
    double peer_ms[DENTS];
    for (int i = 0; i < DENTS; i++) {
        Dent dent = pick_dent(&setup);
        ours_ms[i] = time_dent(&setup, dent);
        double start = bench_cpu_ms();
        dent_every_vertex(peer, setup.body.source, &dent);
        peer_ms[i] = bench_cpu_ms() - start;
    }
    (void)snprintf(label, sizeof label,
                   "every vertex and normal; our first dent, with the index, %.0f ms", ours_ms[0]);
    require_agreement(setup.body.own, peer);
    brz_release_mesh(context_of(setup.world), peer);
    tear_down(&setup);
    return (Comparison){bench_median(ours_ms, DENTS), label, bench_median(peer_ms, DENTS)};
}

/* A million vertices against ten times our own time at the plain size, with the peak memory of
 * both. The sizes take turns, so that a change in the machine's speed meets both. */
static Comparison dent_100k_tenfold(void) {
    static char peer[96];
    Setup setups[2];
    set_up(&setups[0], 400, 250);
    set_up(&setups[1], 1265, 791);
    double times[2][DENTS];
    for (int turn = 0; turn < 2 * DENTS; turn++) {
        Setup *setup = &setups[turn % 2];
        times[turn % 2][turn / 2] = time_dent(setup, pick_dent(setup));
    }
    (void)snprintf(peer, sizeof peer, "ten runs at the plain size; peak %.1f MB against %.1f MB",
                   (double)setups[1].ledger.peak_bytes / 1e6,
                   (double)setups[0].ledger.peak_bytes / 1e6);
    tear_down(&setups[0]);
    tear_down(&setups[1]);
    return (Comparison){bench_median(times[1], DENTS), peer, 10 * bench_median(times[0], DENTS)};
}

int main(int argc, char **argv) {
    static const Benchmark benchmarks[] = {{"dent-100k", dent_100k, 10, false},
                                           {"dent-100k-x10", dent_100k_tenfold, 10.0 / 13, true}};
    return bench_main(argc, argv, benchmarks, COUNT_OF(benchmarks));
}
