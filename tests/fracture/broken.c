#include "fracture/broken.h"

#include "base/random.h"
#include "geometry/crossing.h"
#include "geometry/triangles.h"

#ifdef HAS_IO
#include <brisance/io.h>
#endif

#include <stdio.h>
#include <stdlib.h>

int open_world(void **state) {
    *state = new_bare_world(NULL);
    return 0;
}

int close_world(void **state) {
    brz_world_destroy(*state);
    return 0;
}

static Broken read_pieces(brz_world *world, brz_pieces handle) {
    brz_pieces_state state;
    assert_ok(world, brz_pieces_get_state(world, handle, &state));
    Broken broken = {world,
                     handle,
                     state.piece_count,
                     state.bond_count,
                     calloc(state.piece_count, sizeof(brz_piece)),
                     calloc(state.piece_count, sizeof(brz_mesh_view)),
                     calloc(state.bond_count + 1, sizeof(brz_piece_bond)),
                     state.volume};
    for (uint32_t i = 0; i < broken.count; i++) {
        assert_ok(world, brz_pieces_get_piece(world, handle, i, &broken.pieces[i]));
        broken.views[i] = view_of(world, broken.pieces[i].mesh);
    }
    for (uint32_t i = 0; i < broken.bond_count; i++) {
        assert_ok(world, brz_pieces_get_bond(world, handle, i, &broken.bonds[i]));
    }
    return broken;
}

Broken break_mesh(brz_world *world, brz_mesh mesh, const brz_fracture_def *def) {
    brz_pieces handle;
    assert_ok(world, brz_mesh_fracture(world, mesh, def, &handle));
    return read_pieces(world, handle);
}

Broken break_again(const Broken *broken, const brz_fracture_def *def) {
    brz_pieces handle;
    assert_ok(broken->world, brz_pieces_fracture(broken->world, broken->handle, def, &handle));
    return read_pieces(broken->world, handle);
}

void free_broken(const Broken *broken) {
    assert_ok(broken->world, brz_pieces_destroy(broken->world, broken->handle));
    free(broken->pieces);
    free(broken->views);
    free(broken->bonds);
}

brz_fracture_def pattern_def(brz_pattern pattern, uint32_t amount) {
    brz_fracture_def def = brz_fracture_def_default();
    def.pattern = pattern;
    def.amount = amount;
    def.colliders = 0;
    return def;
}

brz_fracture_def slices_def(const brz_plane *planes, uint32_t count) {
    brz_fracture_def def = pattern_def(BRZ_PATTERN_SLICES, 1);
    def.planes = planes;
    def.plane_count = count;
    return def;
}

brz_fracture_def points_def(const brz_dvec3 *sites, uint32_t count) {
    brz_fracture_def def = pattern_def(BRZ_PATTERN_POINTS, 1);
    def.sites = sites;
    def.site_count = count;
    return def;
}

brz_fracture_def sample_def(brz_pattern pattern, uint32_t amount) {
    /* Some are on a lattice, so that cells tie. */
    static const brz_dvec3 sites[] = {{-0.25, -0.25, 0}, {0.25, -0.25, 0},  {-0.25, 0.25, 0},
                                      {0.25, 0.25, 0},   {0.6, 0.1, 0.3},   {-0.7, 0.3, -0.2},
                                      {0.1, -0.4, 0.45}, {0.05, 0.5, -0.35}};
    static const brz_plane planes[] = {
        {{0, 0, 0}, {1, 1, 0}}, {{0, 0.25, 0}, {0, 1, 0}}, {{0.2, 0, 0.1}, {0.3, -0.2, 1}}};
    brz_fracture_def def = pattern == BRZ_PATTERN_POINTS   ? points_def(sites, COUNT_OF(sites))
                           : pattern == BRZ_PATTERN_SLICES ? slices_def(planes, COUNT_OF(planes))
                                                           : pattern_def(pattern, amount);
    def.colliders = 1;
    return def;
}

brz_mesh load_model(brz_world *world, const char *name) {
    brz_mesh mesh = {0};
#ifdef HAS_IO
    brz_model model;
    assert_ok(world, brz_model_import(world, test_model(name), NULL, &model));
    assert_ok(world, brz_model_merge(world, model, BRZ_NODE_NONE, &mesh));
#else
    (void)world;
    (void)name;
    skip();
#endif
    return mesh;
}

brz_mesh first_triangles(brz_world *world, brz_mesh mesh, uint32_t count) {
    brz_mesh_view view = view_of(world, mesh);
    return shape_from_arrays(world, view.positions, view.vertex_count, view.indices, 3 * count);
}

double volume_of(brz_world *world, brz_mesh mesh) {
    brz_mesh_view view = view_of(world, mesh);
    return check_solid(&view).volume;
}

double repaired_volume_of(brz_world *world, brz_mesh mesh) {
    brz_mesh repaired;
    assert_ok(world, brz_mesh_repair(world, mesh, NULL, &repaired));
    return volume_of(world, repaired);
}

const char *find_fault(const Broken *broken, double volume) {
    static char fault[128];
    double total = 0, area = 0, folded = 0;
    for (uint32_t i = 0; i < broken->count; i++) {
        SolidCheck check = check_solid(&broken->views[i]);
        if (check.open_edges > 0 || !(check.volume > 0)) {
            (void)snprintf(fault, sizeof fault, "piece %u has %u open edges and a volume of %g", i,
                           check.open_edges, check.volume);
            return fault;
        }
        total += check.volume;
        area += check.area;
        folded += check.folded_area;
    }
    if (folded > 1e-5 * area || !(fabs(total / volume - 1) <= 1e-5)) {
        (void)snprintf(fault, sizeof fault, "%.2g of the area is folded; the volume is off by %.2g",
                       folded / area, total / volume - 1);
        return fault;
    }
    return NULL;
}

void assert_sound(const Broken *broken, double volume) {
    const char *fault = find_fault(broken, volume);
    if (fault) {
        fail_msg("%s", fault);
    }
}

typedef struct CrossingCount {
    const brz_mesh_view *view;
    double margin;
    uint32_t count;
} CrossingCount;

static brz_status count_crossings(Arena *arena, void *data) {
    CrossingCount *job = data;
    const brz_vec3 *points = job->view->positions;
    const uint32_t *indices = job->view->indices;
    BoxTree tree = brz_build_triangle_tree(arena, points, indices, job->view->index_count / 3);
    for (uint32_t t = 0; t < job->view->index_count / 3; t++) {
        Triangle own = triangle_from(points, &indices[3 * t], v3(0, 0, 0));
        BoxQuery query = box_query(&tree, bounds_of_triangle(points, &indices[3 * t]));
        for (uint32_t near; box_query_next(&query, &near);) {
            Triangle other = triangle_from(points, &indices[3 * near], v3(0, 0, 0));
            job->count += near > t && brz_triangles_cross(&own, &other, job->margin);
        }
    }
    return BRZ_OK;
}

uint32_t count_self_crossings(const Broken *broken, double margin) {
    CrossingCount job = {.margin = margin};
    for (uint32_t i = 0; i < broken->count; i++) {
        job.view = &broken->views[i];
        assert_ok(broken->world,
                  brz_arena_run(&context_of(broken->world)->scratch, count_crossings, &job));
    }
    return job.count;
}

void assert_fills(const Broken *broken, brz_mesh mesh, uint32_t samples) {
    brz_mesh_view source = view_of(broken->world, mesh);
    Random random = random_from(7);
    for (uint32_t sample = 0; sample < samples; sample++) {
        Vec3 point = random_in_box(&random, (Box){v3_widen(source.low), v3_widen(source.high)});
        int holders = 0;
        for (uint32_t i = 0; i < broken->count; i++) {
            if (box_overlaps(bounds_of(broken, i), (Box){point, point})) {
                holders +=
                    abs(winding_number(&broken->views[i], v3_sub(point, broken->pieces[i].origin)));
            }
        }
        assert_int_equal(holders, winding_number(&source, point));
    }
}

Vec3 vertex_of(const Broken *broken, uint32_t piece, uint32_t vertex) {
    return v3_add(v3_widen(broken->views[piece].positions[vertex]), broken->pieces[piece].origin);
}

Box bounds_of(const Broken *broken, uint32_t piece) {
    const brz_mesh_view *view = &broken->views[piece];
    Vec3 origin = broken->pieces[piece].origin;
    return (Box){v3_add(v3_widen(view->low), origin), v3_add(v3_widen(view->high), origin)};
}

double cut_area_of(const Broken *broken, uint32_t piece) {
    return check_solid(&broken->views[piece]).cut_area;
}

uint32_t triangles_in(const Broken *broken) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < broken->count; i++) {
        count += broken->views[i].index_count / 3;
    }
    return count;
}

static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3U;
    }
    return hash;
}

uint64_t hash_of(const Broken *broken) {
    uint64_t hash = hash_bytes(1, broken->bonds, broken->bond_count * sizeof *broken->bonds);
    for (uint32_t i = 0; i < broken->count; i++) {
        const brz_mesh_view *view = &broken->views[i];
        hash = hash_bytes(hash, &broken->pieces[i], offsetof(brz_piece, mesh));
        hash = hash_bytes(hash, view->positions, view->vertex_count * sizeof(brz_vec3));
        hash = hash_bytes(hash, view->normals, view->vertex_count * sizeof(brz_vec3));
        hash = hash_bytes(hash, view->uvs, view->vertex_count * sizeof(float[2]));
        hash = hash_bytes(hash, view->indices, view->index_count * sizeof(uint32_t));
        hash = hash_bytes(hash, view->ranges, view->range_count * sizeof *view->ranges);
    }
    return hash;
}

uint64_t hash_of_hulls(const Broken *broken) {
    uint64_t hash = 1;
    for (uint32_t i = 0; i < broken->count; i++) {
        for (uint32_t k = 0; k < broken->pieces[i].hull_count; k++) {
            brz_piece_hull hull;
            assert_ok(broken->world,
                      brz_pieces_get_hull(broken->world, broken->handle, i, k, &hull));
            hash = hash_bytes(hash, hull.vertices, hull.vertex_count * sizeof(brz_vec3));
            hash = hash_bytes(hash, hull.face_starts, hull.face_count + 1);
            hash = hash_bytes(hash, hull.corners, hull.face_starts[hull.face_count]);
        }
    }
    return hash;
}
