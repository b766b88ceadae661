/* The same mesh and def give the same bits, however the work is done. */
#include "fracture/breakage.h"
#include "fracture/broken.h"
#include "fracture/fracture.h"

static uint64_t hash_fracture(const brz_world_def *world_def, brz_pattern pattern, uint64_t seed) {
    brz_world *world = new_bare_world(world_def);
    brz_fracture_def def = sample_def(pattern, 60);
    def.seed = seed;
    def.has_impact = 1;
    def.impact = v3(0.3, 0.2, 0.1);
    def.contact_bias = 0.5F;
    def.chunks = pattern == BRZ_PATTERN_SLABS ? 9 : 0;
    Broken broken = break_mesh(world, shape_blob(world, 1, 5000, 1), &def);
    uint64_t hash = hash_of(&broken) ^ hash_of_hulls(&broken);
    free_broken(&broken);
    brz_world_destroy(world);
    return hash;
}

static void workers_change_nothing_and_the_seed_does(void **state) {
    (void)state;
    for (int pattern = 0; pattern <= BRZ_PATTERN_SLICES; pattern++) {
        uint64_t hash = hash_fracture(NULL, (brz_pattern)pattern, 0);
        brz_world_def threads = world_def_with_threads(2 + (uint32_t)pattern % 3);
        assert_int_equal(hash_fracture(&threads, (brz_pattern)pattern, 0), hash);
        if (pattern <= BRZ_PATTERN_RADIAL) {
            assert_int_not_equal(hash_fracture(NULL, (brz_pattern)pattern, 1), hash);
        }
    }
}

static void workers_change_no_rough_piece(void **state) {
    (void)state;
    for (int breakage = 0; breakage <= BRZ_BREAKAGE_CLEAN; breakage++) {
        uint64_t hashes[2];
        for (uint32_t i = 0; i < 2; i++) {
            brz_world_def threads = world_def_with_threads(3);
            brz_world *world = new_bare_world(i > 0 ? &threads : NULL);
            brz_fracture_def def = brz_fracture_def_default();
            brz_suit_def_to_breakage(&def, (brz_breakage)breakage, 0.8F);
            Broken broken = break_mesh(world, shape_blob(world, 1, 1500, 1), &def);
            hashes[i] = hash_of(&broken) ^ hash_of_hulls(&broken);
            free_broken(&broken);
            brz_world_destroy(world);
        }
        assert_int_equal(hashes[0], hashes[1]);
    }
}

static void assert_same_pieces(const PieceSet *a, const PieceSet *b) {
    assert_int_equal(a->piece_count, b->piece_count);
    assert_int_equal(a->bond_count, b->bond_count);
    for (uint32_t i = 0; i < a->piece_count; i++) {
        const Mesh *first = a->pieces[i].mesh, *second = b->pieces[i].mesh;
        assert_memory_equal(&a->pieces[i].mass, &b->pieces[i].mass, sizeof(MassProperties));
        assert_int_equal(first->vertex_count, second->vertex_count);
        assert_memory_equal(first->positions, second->positions,
                            first->vertex_count * sizeof(brz_vec3));
        assert_int_equal(a->pieces[i].collider->hull_count, b->pieces[i].collider->hull_count);
    }
}

static void instalments_give_the_same_pieces(void **state) {
    (void)state;
    brz_world_def threads = world_def_with_threads(2);
    brz_world *world = new_bare_world(&threads);
    Context *context = context_of(world);
    Mesh *mesh = brz_resolve_mesh(context, shape_torus(world, 1, 0.4F, 24, 12), "mesh");
    brz_fracture_def def = brz_fracture_def_default();
    def.amount = 30;
    PieceSet *whole = NULL;
    assert_ok(world, brz_fracture_mesh(context, mesh, &def, &whole));
    for (uint32_t cells = 1; cells < 100; cells *= 7) {
        FractureJob *job = NULL;
        PieceSet *pieces = NULL, *other = NULL;
        assert_ok(world, brz_fracture_job_start(context, mesh, &def, &job));
        uint32_t steps = 0;
        for (; !pieces; steps++) {
            assert_int_equal(brz_fracture_job_cells_left(job), 30 - steps * cells);
            assert_ok(world, brz_fracture_job_advance(job, cells, &pieces));
            /* Other work between the instalments uses the same scratch memory. */
            brz_fracture_def small = pattern_def(BRZ_PATTERN_VORONOI, 3);
            assert_ok(world, brz_fracture_mesh(context, mesh, &small, &other));
            brz_release_piece_set(context, other);
        }
        assert_int_equal(steps, (30 + cells - 1) / cells);
        assert_fails(world, brz_fracture_job_advance(job, 1, &other), BRZ_ERROR_STATE, "ended");
        brz_fracture_job_free(job);
        assert_same_pieces(pieces, whole);
        brz_release_piece_set(context, pieces);
    }
    brz_release_piece_set(context, whole);
    brz_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(workers_change_nothing_and_the_seed_does),
                                       cmocka_unit_test(workers_change_no_rough_piece),
                                       cmocka_unit_test(instalments_give_the_same_pieces)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
