/* Each kind of material breaks into its own kind of shape. */
#include "fracture/breakage.h"
#include "fracture/broken.h"
#include "fracture/fracture.h"

static brz_fracture_def def_like(brz_breakage breakage, float roughness, uint32_t amount) {
    brz_fracture_def def = pattern_def(BRZ_PATTERN_VORONOI, amount);
    brz_suit_def_to_breakage(&def, breakage, roughness);
    return def;
}

/* Two planks, one along x and one along y, with the materials 0 and 1. */
static brz_mesh make_planks(brz_world *world) {
    static const brz_vec3 lows[] = {{-1, -0.1F, 0}, {-0.1F, -1, 0.05F}};
    static const brz_vec3 highs[] = {{1, 0.1F, 0.04F}, {0.1F, 1, 0.09F}};
    return shape_boxes(world, lows, highs, 2);
}

static void each_plank_splinters_along_its_own_length(void **state) {
    brz_world *world = *state;
    brz_fracture_def def = def_like(BRZ_BREAKAGE_SPLINTERS, 0.8F, 40);
    Broken broken = break_mesh(world, make_planks(world), &def);
    assert_sound(&broken, 2 * 2 * 0.2 * 0.04);
    assert_in_range(broken.count, 34, 46);
    double lengths[2] = {0, 0}, widths[2] = {0, 0};
    for (uint32_t i = 0; i < broken.count; i++) {
        Vec3 extent = box_extent(bounds_of(&broken, i));
        int plank = broken.pieces[i].origin.z > 0.045;
        lengths[plank] += plank ? extent.y : extent.x;
        widths[plank] += plank ? extent.x : extent.y;
    }
    assert_true(lengths[0] > 5 * widths[0] && lengths[1] > 5 * widths[1]);
    free_broken(&broken);
}

/* The share of the cut faces' area whose normals `holds` for. */
static double share_of_cuts(const Broken *broken, bool (*holds)(Vec3 point, Vec3 normal)) {
    double found = 0, total = 0;
    for (uint32_t p = 0; p < broken->count; p++) {
        const brz_mesh_view *view = &broken->views[p];
        const brz_mesh_range *range = &view->ranges[view->range_count - 1];
        for (uint32_t i = range->first_index; i < view->index_count; i += 3) {
            Vec3 a = vertex_of(broken, p, view->indices[i]),
                 b = vertex_of(broken, p, view->indices[i + 1]);
            Vec3 normal =
                v3_cross(v3_sub(b, a), v3_sub(vertex_of(broken, p, view->indices[i + 2]), a));
            found += holds(v3_lerp(a, b, 0.5), v3_normalize(normal)) ? v3_length(normal) : 0;
            total += v3_length(normal);
        }
    }
    return found / total;
}

static bool is_ray_through_pane(Vec3 point, Vec3 normal) {
    Vec3 outward = v3_normalize(v3(point.x - 0.2, point.y, 0));
    return fabs(normal.z) < 1e-3 && fabs(v3_dot(normal, outward)) < 0.3;
}

static void a_pane_breaks_mostly_in_rays_from_the_hit(void **state) {
    brz_world *world = *state;
    brz_fracture_def def = def_like(BRZ_BREAKAGE_RAYS, 0, 60);
    def.has_impact = 1;
    def.impact = v3(0.2, 0, 0.005);
    Broken broken = break_mesh(world, shape_box(world, 1, 0.7F, 0.005F), &def);
    assert_sound(&broken, 2 * 1.4 * 0.01);
    assert_in_range(broken.count, 45, 80);
    assert_between(share_of_cuts(&broken, is_ray_through_pane), 0.6, 0.95);
    free_broken(&broken);
}

static bool goes_through_ball(Vec3 point, Vec3 normal) {
    return fabs(v3_dot(normal, v3_normalize(point))) < 0.3;
}

static void cracks_go_straight_through_a_curved_wall(void **state) {
    brz_world *world = *state;
    brz_mesh ball;
    assert_ok(world, brz_mesh_create_sphere(world, 1, 0, &ball));
    assert_ok(world, brz_mesh_hollow(world, ball, 0.02F, 0, &ball));
    brz_fracture_def def = def_like(BRZ_BREAKAGE_RAYS, 0, 60);
    def.inner_material = 1;
    def.has_impact = 1;
    def.impact = v3(0.6, 0.8, 0);
    Broken broken = break_mesh(world, ball, &def);
    assert_sound(&broken, volume_of(world, ball));
    assert_in_range(broken.count, 40, 90);
    assert_between(share_of_cuts(&broken, goes_through_ball), 0.95, 1);
    free_broken(&broken);
}

/* Real bricks are 75 mm high. */
static bool is_on_joint(Vec3 point, Vec3 normal) {
    double rows = (point.y + 1.5) / 0.075;
    return fabs(normal.x) > 0.999 || (fabs(normal.y) > 0.999 && fabs(rows - round(rows)) < 1e-3);
}

static void a_wall_breaks_along_its_courses_into_lumps(void **state) {
    brz_world *world = *state;
    brz_fracture_def def = def_like(BRZ_BREAKAGE_COURSES, 0, 50);
    def.colliders = 1;
    Broken broken = break_mesh(world, shape_box(world, 3, 1.5F, 0.05F), &def);
    assert_sound(&broken, 6 * 3 * 0.1);
    assert_in_range(broken.count, 50, 85);
    assert_between(share_of_cuts(&broken, is_on_joint), 0.999, 1);
    uint32_t hulls = 0;
    for (uint32_t i = 0; i < broken.count; i++) {
        hulls += broken.pieces[i].hull_count;
    }
    assert_in_range(hulls, broken.count, 1066 / 2); /* far fewer than bricks */
    free_broken(&broken);
}

static uint64_t hash_of_set(const PieceSet *set) {
    uint64_t hash = set->bond_count;
    for (const Piece *piece = set->pieces; piece < set->pieces + set->piece_count; piece++) {
        hash = hash * 31 + piece->mesh->index_count + (uint64_t)(piece->mass.mass * 1e15);
    }
    return hash;
}

static void substances_break_apart_at_once_or_in_instalments(void **state) {
    brz_world *world = *state;
    Context *context = context_of(world);
    Mesh *mesh = brz_resolve_mesh(context, make_planks(world), "mesh");
    Substances substances = {&(Substance){1, 7, BRZ_BREAKAGE_SPLINTERS, 0.8F, false}, 1};
    brz_fracture_def def = pattern_def(BRZ_PATTERN_VORONOI, 20);
    PieceSet *whole = NULL, *slow = NULL;
    assert_ok(world, brz_fracture_mixed(context, mesh, &def, substances, &whole));
    for (const Piece *piece = whole->pieces; piece < whole->pieces + whole->piece_count; piece++) {
        assert_int_equal(piece->substance, piece->origin.z > 0.045);
        assert_int_equal(piece->mesh->ranges[1].material, piece->substance ? 7 : 0);
    }
    FractureJob *job = NULL;
    assert_ok(world, brz_mixed_job_start(context, mesh, &def, substances, &job));
    uint32_t steps = 0;
    for (; !slow; steps++) {
        assert_ok(world, brz_fracture_job_advance(job, 3, &slow));
    }
    assert_int_equal(steps, 7);
    assert_true(hash_of_set(whole) == hash_of_set(slow));
    brz_fracture_job_free(job);
    brz_release_piece_set(context, whole);
    brz_release_piece_set(context, slow);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(each_plank_splinters_along_its_own_length),
        world_test(a_pane_breaks_mostly_in_rays_from_the_hit),
        world_test(cracks_go_straight_through_a_curved_wall),
        world_test(a_wall_breaks_along_its_courses_into_lumps),
        world_test(substances_break_apart_at_once_or_in_instalments)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
