/* Bites out of carvings, measured with none of the library's geometry code. */
#include "base/random.h"
#include "fracture/carve/carve.h"
#include "geometry/solid.h"
#include "support/check.h"
#include "support/shapes.h"
#include "support/solid_check.h"

static const CutLook plain_look = {.own.inner_material = BRZ_MATERIAL_KEEP,
                                   .outer_material = BRZ_MATERIAL_KEEP,
                                   .mapping_scale = 1};
static const Course course = {0.225, 0.075};

typedef struct Bench {
    brz_world *world;
    Carving carving;
    Bite bite;
    double taken; /* the volume of all pieces and crumbs so far */
    uint32_t piece_count;
} Bench;

static SolidCheck check_mesh(brz_world *world, Mesh *mesh) {
    brz_mesh handle;
    assert_ok(world, brz_lend_mesh(context_of(world), mesh, &handle));
    brz_mesh_view view = view_of(world, handle);
    return check_solid(&view);
}

static SolidCheck check_rest(Bench *bench) {
    Context *context = context_of(bench->world);
    assert_ok(bench->world, brz_gather_batches(context, &bench->carving));
    assert_ok(bench->world, brz_refresh_batches(context, &bench->carving, &plain_look, false));
    Mesh *mesh = bench->carving.batches.items[0].mesh;
    return mesh ? check_mesh(bench->world, mesh) : (SolidCheck){0};
}

static brz_status take_bite(Arena *arena, void *data) {
    Bench *bench = data;

    CarveJob job = {
        .carving = &bench->carving, .bite = &bench->bite, .course = course, .look = plain_look};
    job.crumb_size = 0.3 * bench->bite.piece_size;

    assert_ok(bench->world, brz_carve(arena->context, &job));
    assert_ok(bench->world, brz_apply_carved(arena->context, &bench->carving, &job.carved));
    bench->taken += job.carved.crumb_volume;
    for (uint32_t i = 0; i < job.carved.pieces.count; i++) {
        const Piece *piece = &job.carved.pieces.items[i];
        SolidCheck check = check_mesh(bench->world, piece->mesh);
        assert_int_equal(check.open_edges, 0);
        assert_near(check.volume / piece->mass.mass, 1, 1e-3);
        bench->taken += check.volume;
        bench->piece_count++;
    }
    brz_free_carved(arena->context, &job.carved);
    return brz_refresh_batches(arena->context, &bench->carving, &plain_look, true);
}

static void bite_at(Bench *bench, Vec3 origin, Vec3 axis, double radius, double depth) {
    Bite *bite = &bench->bite;
    bite->origin = v3_narrow(origin);
    bite->axis = v3_narrow(axis);
    bite->across = v3_narrow(v3_perpendicular(axis));
    for (int side = 0; side < BITE_SIDES; side++) {
        bite->reach[side] = (float)radius;
    }
    bite->start = (float)-radius;
    bite->end = (float)depth;
    bite->piece_size = (float)(0.8 * radius);
    bite->seed++;
    assert_ok(bench->world, brz_arena_run(&context_of(bench->world)->scratch, take_bite, bench));
}

static void start_bench(Bench *bench, brz_mesh handle, Vec3 scale) {
    Context *context = context_of(bench->world);
    Mesh *mesh = brz_resolve_mesh(context, handle, "mesh");
    assert_ok(bench->world, brz_decompose_mesh(context, mesh, scale, &bench->carving));
}

static void end_bench(Bench *bench) {
    brz_free_carving(context_of(bench->world), &bench->carving);
    brz_world_destroy(bench->world);
}

static brz_mesh make_shape(brz_world *world, uint32_t kind) {
    switch (kind) {
    case 0:
        return shape_box(world, 1, 0.6F, 0.05F);
    case 1:
        return shape_torus(world, 1, 0.3F, 24, 12);
    case 2:
        return shape_hollow_box(world, 1, 0.9F);
    case 3:
        return shape_cup(world, 0.5F, 1, 0.03F);
    case 4:
        return shape_ladder(world, 4);
    default:
        return shape_blob(world, 1, 2000, 3);
    }
}

enum { SHAPE_COUNT = 6 };

static void chunks_have_the_volume_of_the_mesh_and_fill_their_hulls(void **state) {
    (void)state;
    for (uint32_t kind = 0; kind < SHAPE_COUNT; kind++) {
        Bench bench = {.world = new_bare_world(NULL)};
        brz_mesh mesh = make_shape(bench.world, kind);
        brz_mesh_view view = view_of(bench.world, mesh);
        SolidCheck whole = check_solid(&view);
        start_bench(&bench, mesh, v3(-2, 1, 1));
        SolidCheck rest = check_rest(&bench);
        assert_int_equal(rest.open_edges, 0);
        assert_near(rest.cut_area, 0, 0);
        assert_near(rest.volume / whole.volume, 2, 1e-5);
        double in_hulls = 0;
        for (uint32_t slot = 0; slot < bench.carving.chunks.count; slot++) {
            in_hulls += brz_mass_of_hull(hull_of_chunk(bench.carving.chunks.items[slot])).mass;
        }
        assert_near(in_hulls, rest.volume, 0.004 * bench.carving.size * rest.area);
        end_bench(&bench);
    }
}

static void random_bites_leave_all_closed_and_keep_the_volume(void **state) {
    (void)state;
    for (uint32_t kind = 0; kind < SHAPE_COUNT; kind++) {
        Bench bench = {.world = new_bare_world(NULL)};
        start_bench(&bench, make_shape(bench.world, kind), v3(1, 1, 1));
        double volume = check_rest(&bench).volume;
        Random random = random_from(kind);
        for (uint32_t hit = 0; hit < 60; hit++) {
            bench.bite.shape = (BiteShape)(hit % 3);
            bench.bite.pattern = (BitePattern)(hit % 4);
            Vec3 origin = random_in_box(&random, bench.carving.surface->bounds);
            Vec3 axis = hit % 5 == 0 ? v3(0, 0, 1) : random_direction(&random);
            double radius = random_between(&random, 0.02, 0.07) * bench.carving.size;
            bite_at(&bench, origin, axis, radius, 2 * radius);
        }
        SolidCheck rest = check_rest(&bench);
        assert_int_equal(rest.open_edges, 0);
        assert_near((rest.volume + bench.taken) / volume, 1, 1e-5);
        assert_true(bench.piece_count > 50);
        end_bench(&bench);
    }
}

static bool is_blocked(const Carving *carving, Vec3 origin) {
    Stretch stretch;
    for (uint32_t slot = 0; slot < carving->chunks.count; slot++) {
        const Chunk *chunk = carving->chunks.items[slot];
        if (chunk && brz_line_meets_hull(hull_of_chunk(chunk), origin, v3(0, 0, 1), &stretch)) {
            return true;
        }
    }
    return false;
}

static void a_tunnel_clears_its_outline_and_little_more(void **state) {
    (void)state;
    for (uint32_t pattern = 0; pattern <= BITE_COURSES; pattern++) {
        Bench bench = {.world = new_bare_world(NULL), .bite.pattern = (BitePattern)pattern};
        start_bench(&bench, shape_box(bench.world, 3, 1.5F, 0.05F), v3(1, 1, 1));
        bite_at(&bench, v3(0.3, 0.2, -0.05), v3(0, 0, 1), 0.2, 0.15);
        for (uint32_t side = 0; side < BITE_SIDES; side++) {
            Vec3 way = brz_bite_side(&bench.bite, side);
            assert_false(is_blocked(&bench.carving, v3_add_scaled(v3(0.3, 0.2, 0), way, 0.19)));
            assert_true(is_blocked(&bench.carving, v3_add_scaled(v3(0.3, 0.2, 0), way, 0.75)));
        }
        assert_between(bench.taken / (PI * 0.2 * 0.2 * 0.1), 1, 2.6);
        end_bench(&bench);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chunks_have_the_volume_of_the_mesh_and_fill_their_hulls),
        cmocka_unit_test(random_bites_leave_all_closed_and_keep_the_volume),
        cmocka_unit_test(a_tunnel_clears_its_outline_and_little_more),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
