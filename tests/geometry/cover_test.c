#include "fixtures.h"
#include "fracture/fracture.h"
#include "geometry/cover.h"
#include "geometry/triangles.h"
#include "support/check.h"
#include "support/shapes.h"

typedef struct Layout {
    MeshInstance parts[200];
    uint32_t count;
    Covers *covers;
} Layout;

static brz_status find(Arena *arena, void *data) {
    Layout *layout = data;
    return brz_find_covers(arena, layout->parts, layout->count, &layout->covers);
}

/* Of the triangles that nothing hides, on their welded positions. */
static double visible_area(brz_world *world, Layout *layout) {
    assert_ok(world, brz_arena_run(&context_of(world)->scratch, find, layout));
    const Covers *covers = layout->covers;
    double area = 0;
    for (uint32_t i = 0; i < layout->count; i++) {
        const Mesh *mesh = layout->parts[i].mesh;
        for (uint32_t t = 0; mesh && t < mesh->index_count / 3; t++) {
            Vec3 normal = indexed_normal(covers->positions + covers->first_vertices[i],
                                         &mesh->indices[3 * t]);
            bool is_seen = bucket_at(&covers->coverers, covers->first_triangles[i] + t).count == 0;
            area += is_seen ? v3_length(normal) / 2 : 0;
        }
    }
    brz_free(context_of(world), layout->covers);
    return area;
}

static void add_box(brz_world *world, Layout *layout, Vec3 centre, Vec3 size, uint32_t material) {
    brz_mesh mesh;
    assert_ok(world, brz_mesh_create_box(world, (brz_vec3){0.5F, 0.5F, 0.5F}, material, &mesh));
    layout->parts[layout->count++] = (MeshInstance){mesh_of(world, mesh), pose_at(centre), size};
}

static void only_the_surface_of_a_fractured_box_is_seen(void **state) {
    brz_world *world = *state;
    Random random = random_from(3);
    for (brz_pattern pattern = 0; pattern <= BRZ_PATTERN_HEXAGONS; pattern++) {
        brz_fracture_def def = brz_fracture_def_default();
        def.pattern = pattern;
        def.amount = 80;
        def.remove_collinear = pattern % 2;
        PieceSet *set;
        assert_ok(world,
                  brz_fracture_mesh(context_of(world), mesh_of(world, shape_box(world, 2, 1, 0.5F)),
                                    &def, &set));
        Layout layout = {.count = set->piece_count};
        assert_in_range(layout.count, 20, COUNT_OF(layout.parts));
        Pose pose = random_pose(&random, 3);
        for (uint32_t i = 0; i < set->piece_count; i++) {
            layout.parts[i] = (MeshInstance){
                set->pieces[i].mesh, pose_mul(pose, pose_at(set->pieces[i].origin)), {1, 1, 1}};
        }
        assert_near(visible_area(world, &layout), 2 * (8 + 4 + 2), 1e-3);
        brz_release_piece_set(context_of(world), set);
    }
}

static void two_bricks_together_hide_the_face_of_a_third(void **state) {
    brz_world *world = *state;
    Layout layout = {.count = 1}; /* the first has no mesh */
    add_box(world, &layout, v3(0, 1, 0), v3(2, 1, 1), 0);
    add_box(world, &layout, v3(-1, 0, 0), v3(-2, 1, 1), 0);
    assert_near(visible_area(world, &layout), 20, 1e-5);
    add_box(world, &layout, v3(1, 0, 0), v3(2, 1, 1), 0);
    assert_near(visible_area(world, &layout), 30 - 2 - 2, 1e-5);
}

static void a_gap_or_another_material_hides_nothing(void **state) {
    brz_world *world = *state;
    Layout layout = {.count = 0};
    add_box(world, &layout, v3(0, 0, 0), v3(1, 1, 1), 0);
    add_box(world, &layout, v3(1, 0, 0), v3(1, 1, 1), 1);
    add_box(world, &layout, v3(0, 1.001, 0), v3(1, 1, 1), 0);
    assert_near(visible_area(world, &layout), 18, 1e-5);
}

/* Their areas add up to the face's, and a third of it is bare. */
static void covers_that_overlap_count_once(void **state) {
    brz_world *world = *state;
    Layout layout = {.count = 0};
    add_box(world, &layout, v3(0, 0, 0), v3(3, 1, 1), 0);
    add_box(world, &layout, v3(-0.5, 1, 0), v3(2, 1, 1), 0);
    add_box(world, &layout, v3(-1, 1, 0), v3(1, 1, 1), 0);
    assert_near(visible_area(world, &layout), 14 + 10 + 6 - 2 - 1, 1e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_surface_of_a_fractured_box_is_seen),
        cmocka_unit_test(two_bricks_together_hide_the_face_of_a_third),
        cmocka_unit_test(a_gap_or_another_material_hides_nothing),
        cmocka_unit_test(covers_that_overlap_count_once),
    };
    return cmocka_run_group_tests(tests, open_world, close_world);
}
