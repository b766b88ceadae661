#include "vehicle/rig.h"

#include "base/random.h"
#include "vehicle/dent.h"

#include <stdlib.h>
#include <string.h>

static Vec3 vertex_of(brz_mesh_view view, uint32_t index) {
    return v3_widen(view.positions[index]);
}

static Vec3 placed(brz_visual_state visual, brz_mesh_view view, uint32_t index) {
    return pose_apply(pose_widen(visual.offset),
                      v3_mul(vertex_of(view, index), v3_widen(visual.scale)));
}

/* Every vertex of a panel against the formula, after one hit. Returns how many moved. */
static uint32_t check_formula(const Rig *rig, uint32_t panel, brz_mesh source, Vec3 point,
                              Vec3 direction, double depth, double radius) {
    brz_visual_state visual = panel_visual(rig, panel);
    brz_mesh_view before = mesh_view(rig->world, source);
    brz_mesh_view after = panel_view(rig, panel);
    uint32_t moved = 0;
    for (uint32_t i = 0; i < before.vertex_count; i++) {
        Vec3 rest = placed(visual, before, i);
        double step = depth * smooth_falloff(v3_distance(rest, point), radius);
        Vec3 way = v3_length(direction) > 0 ? direction : v3_scale(v3_normalize(rest), -1);
        assert_near_vector(placed(visual, after, i), v3_add_scaled(rest, way, step), 1e-5);
        if (step == 0) {
            assert_memory_equal(&after.positions[i], &before.positions[i], sizeof(brz_vec3));
        }
        moved += step > 0;
    }
    return moved;
}

static void a_dent_draws_vertices_toward_the_origin(void **state) {
    (void)state;
    Rig rig = floating_rig(NULL);
    hit(&rig, v3(0.3, 0.1, 2), 4);
    assert_true(check_formula(&rig, 0, rig.mesh, v3(0.3, 0.1, 2), v3(0, 0, 0), 0.2, 0.75) > 50);
    brz_world_destroy(rig.world);
}

static void radius_multiplier_and_direction_count(void **state) {
    (void)state;
    brz_vehicle_damage_def damage = brz_vehicle_damage_def_default();
    damage.dent_radius = 1.2F;
    damage.dent_multiplier = 0.5F;
    damage.dent_direction = BRZ_DENT_ALONG_IMPACT;
    Rig rig = floating_rig(&damage);
    Vec3 point = v3(0.5, 0.3, 1);
    assert_ok(rig.world, brz_vehicle_hit(rig.world, rig.vehicle, point, (brz_dvec3){0, -7, 0}, 6));
    assert_true(check_formula(&rig, 0, rig.mesh, point, v3(0, -1, 0), 0.15, 1.2) > 50);
    brz_world_destroy(rig.world);
}

static void a_turned_scaled_and_mirrored_mesh_dents_the_right_way(void **state) {
    (void)state;
    Rig rig = floating_rig(NULL);
    brz_panel_def def = brz_panel_def_default();
    def.mesh = fine_box(rig.world, v3(0.5, 0.5, 0.5));
    def.pose = (brz_pose){{0.2, 0.4, 1.5}, {0.18257419F, 0.36514837F, 0.54772256F, 0.73029674F}};
    def.scale = (brz_vec3){2, -0.5F, 1};
    assert_ok(rig.world, brz_vehicle_add_panel(rig.world, rig.vehicle, &def));
    brz_pose away = {{40, 3, -7}, {0, 0.6F, 0, 0.8F}};
    assert_ok(rig.world, brz_vehicle_place(rig.world, rig.vehicle, away, (brz_dvec3){0, 0, 0}));
    hit(&rig, v3(0.2, 0.6, 1.8), 5);
    assert_true(check_formula(&rig, 1, def.mesh, v3(0.2, 0.6, 1.8), v3(0, 0, 0), 0.25, 0.75) > 50);
    brz_world_destroy(rig.world);
}

static void no_vertex_ends_past_the_maximum(void **state) {
    (void)state;
    const double maxima[] = {0.5, 0.2, 0};
    for (size_t i = 0; i < 3; i++) {
        brz_vehicle_damage_def damage = brz_vehicle_damage_def_default();
        damage.max_dent = (float)maxima[i];
        Rig rig = floating_rig(&damage);
        for (int blow = 0; blow < 20; blow++) {
            hit(&rig, RIG_NOSE, 10);
        }
        double depth = vehicle_state(&rig).dent_depth;
        assert_between(depth, maxima[i] > 0 ? maxima[i] - 1e-5 : 0.7,
                       maxima[i] > 0 ? maxima[i] + 1e-5 : 0.75);
        brz_world_destroy(rig.world);
    }
}

static void crumple_only_takes_depth_away_and_unevenly(void **state) {
    (void)state;
    brz_vehicle_damage_def damage = brz_vehicle_damage_def_default();
    damage.dent_crumple = 0.5F;
    Rig rig = floating_rig(&damage);
    hit(&rig, RIG_NOSE, 6);
    brz_mesh_view before = mesh_view(rig.world, rig.mesh);
    brz_mesh_view after = panel_view(&rig, 0);
    double least = 1;
    double most = 0;
    for (uint32_t i = 0; i < before.vertex_count; i++) {
        double full = 0.3 * smooth_falloff(v3_distance(vertex_of(before, i), RIG_NOSE), 0.75);
        if (full > 0.01) {
            double share = v3_distance(vertex_of(before, i), vertex_of(after, i)) / full;
            least = smaller(least, share);
            most = larger(most, share);
        }
    }
    assert_between(least, 0.499, 0.7);
    assert_between(most, 0.8, 1.001);
    brz_world_destroy(rig.world);
}

static void two_cars_that_share_a_mesh_dent_apart(void **state) {
    (void)state;
    Rig first = floating_rig(NULL);
    Rig second = add_rig(first.world, v3(10, 0, 0), NULL);
    brz_panel_def def = brz_panel_def_default();
    def.mesh = first.mesh;
    assert_ok(first.world, brz_vehicle_remove_panel(first.world, second.vehicle, 0));
    assert_ok(first.world, brz_vehicle_add_panel(first.world, second.vehicle, &def));
    assert_int_equal(panel_visual(&first, 0).mesh.bits, panel_visual(&second, 0).mesh.bits);
    brz_mesh pristine = fine_box(first.world, RIG_HALF);

    hit(&first, RIG_NOSE, 6);
    assert_int_equal(panel_visual(&second, 0).mesh.bits, first.mesh.bits);
    hit(&second, v3(0.9, 0, -1), 3);
    check_formula(&first, 0, pristine, RIG_NOSE, v3(0, 0, 0), 0.3, 0.75);
    check_formula(&second, 0, pristine, v3(0.9, 0, -1), v3(0, 0, 0), 0.15, 0.75);
    brz_mesh_view shared = mesh_view(first.world, first.mesh);
    assert_memory_equal(shared.positions, mesh_view(first.world, pristine).positions,
                        shared.vertex_count * sizeof(brz_vec3));
    brz_world_destroy(first.world);
}

static void normals_follow_the_triangles_and_hard_edges_stay_hard(void **state) {
    (void)state;
    Rig rig = floating_rig(NULL);
    hit(&rig, v3(0.9, 0.3, 2), 5);
    hit(&rig, v3(0.5, 0.3, 1.6), 3);
    brz_mesh_view view = panel_view(&rig, 0);
    /* The faces of the box share no vertex, so a vertex's own triangles give its normal. */
    Vec3 *sums = calloc(view.vertex_count, sizeof *sums);
    for (uint32_t i = 0; i < view.index_count; i += 3) {
        const uint32_t *corners = &view.indices[i];
        Vec3 first = vertex_of(view, corners[0]);
        Vec3 area = v3_cross(v3_sub(vertex_of(view, corners[1]), first),
                             v3_sub(vertex_of(view, corners[2]), first));
        for (int k = 0; k < 3; k++) {
            sums[corners[k]] = v3_add(sums[corners[k]], area);
        }
    }
    Box bounds = box_empty();
    for (uint32_t i = 0; i < view.vertex_count; i++) {
        assert_near_vector(v3_widen(view.normals[i]), v3_normalize(sums[i]), 1e-4);
        bounds = box_include(bounds, vertex_of(view, i));
    }
    assert_near_vector(v3_widen(view.low), bounds.low, 0);
    assert_near_vector(v3_widen(view.high), bounds.high, 0);
    free(sums);
    brz_world_destroy(rig.world);
}

static Vec3 area_about(const Mesh *mesh, uint32_t vertex) {
    Vec3 sum = v3(0, 0, 0);
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        const uint32_t *corners = &mesh->indices[i - i % 3];
        if (mesh->indices[i] == vertex) {
            Vec3 first = v3_widen(mesh->positions[corners[0]]);
            sum = v3_add(sum, v3_cross(v3_sub(v3_widen(mesh->positions[corners[1]]), first),
                                       v3_sub(v3_widen(mesh->positions[corners[2]]), first)));
        }
    }
    return sum;
}

/* Random triangles give fans of every length, open and closed, and vertices that have none. The
 * normals face against the winding if `side` is -1. */
static Mesh *make_tangle(Context *context, Random *random, double side) {
    uint32_t count = 3 + random_below(random, 100);
    uint32_t triangles = 1 + random_below(random, 300);
    Mesh *mesh = brz_allocate_mesh(context, (MeshSize){count, 3 * triangles, 1, false, false, 0});
    for (uint32_t v = 0; v < count; v++) {
        mesh->positions[v] = v3_narrow(random_direction(random));
    }
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        mesh->indices[i] = random_below(random, count);
    }
    for (uint32_t v = 0; v < count; v++) {
        Vec3 area = v3_scale(area_about(mesh, v), side);
        mesh->normals[v] = v3_narrow(v3_length(area) > 1e-9 ? v3_normalize(area) : v3(0, 1, 0));
    }
    mesh->ranges[0] = (brz_mesh_range){0, mesh->index_count, 0, 0};
    mesh->bounds = (Box){v3(-1, -1, -1), v3(1, 1, 1)};
    return mesh;
}

static void any_tangle_of_triangles_dents_as_a_slow_reference_says(void **state) {
    (void)state;
    brz_world *world = new_bare_world(NULL);
    Context *context = context_of(world);
    Random random = random_from(6);
    for (int run = 0; run < 100; run++) {
        double side = run % 2 ? -1 : 1;
        DentMesh dents = {.source = make_tangle(context, &random, side)};
        Dent dent = {random_direction(&random), {0, 0, 0}, 1.2, 0.3, 0.2, 0};
        assert_ok(world, brz_dent_mesh(context, &dents, pose_identity(), v3(1, 1, 1), &dent, 0));
        brz_show_dents(&dents, 1);
        const Mesh *shown = dent_mesh_shown(&dents);
        for (uint32_t v = 0; v < shown->vertex_count; v++) {
            Vec3 rest = v3_widen(dents.source->positions[v]);
            assert_near_vector(v3_widen(shown->positions[v]), brz_dent_point(&dent, rest, rest),
                               1e-5);
            Vec3 area = v3_scale(area_about(shown, v), side);
            assert_near(v3_length(v3_widen(shown->normals[v])), 1, 1e-3);
            if (v3_length(area) > 0.01 && v3_length(area_about(dents.source, v)) > 0.01) {
                assert_near_vector(v3_widen(shown->normals[v]), v3_normalize(area), 1e-3);
            }
        }
        brz_free_dent_mesh(context, &dents);
    }
    brz_world_destroy(world);
}

static void a_uv_seam_stays_shut_and_smooth(void **state) {
    (void)state;
    Rig rig = floating_rig(NULL);
    brz_panel_def def = brz_panel_def_default();
    assert_ok(rig.world, brz_mesh_create_sphere(rig.world, 1, 0, &def.mesh));
    assert_ok(rig.world, brz_vehicle_add_panel(rig.world, rig.vehicle, &def));
    for (int axis = 0; axis < 6; axis++) {
        hit(&rig, v3_add(v3_scale(v3_axis(axis % 3), axis < 3 ? 1 : -1), v3(0.1, 0.1, 0.1)), 5);
    }
    brz_mesh_view before = mesh_view(rig.world, def.mesh);
    brz_mesh_view after = panel_view(&rig, 1);
    uint32_t dented_pairs = 0;
    for (uint32_t a = 0; a < before.vertex_count; a++) {
        for (uint32_t b = 0; b < a; b++) {
            if (v3_distance(vertex_of(before, a), vertex_of(before, b)) == 0) {
                assert_near_vector(vertex_of(after, a), vertex_of(after, b), 0);
                assert_near_vector(v3_widen(after.normals[a]), v3_widen(after.normals[b]), 1e-6);
                dented_pairs += v3_distance(vertex_of(after, a), vertex_of(before, a)) > 0.05;
            }
        }
    }
    assert_true(dented_pairs > 5);
    assert_true(after.high.x < 0.95F);
    brz_world_destroy(rig.world);
}

static void the_changed_range_holds_just_what_changed(void **state) {
    (void)state;
    Rig rig = floating_rig(NULL);
    hit(&rig, RIG_NOSE, 2);
    brz_visual_state first = panel_visual(&rig, 0);
    brz_mesh_view view = panel_view(&rig, 0);
    assert_int_equal(first.changed_count, view.vertex_count);
    size_t bytes = view.vertex_count * sizeof(brz_vec3);
    brz_vec3 *positions = memcpy(malloc(bytes), view.positions, bytes);
    brz_vec3 *normals = memcpy(malloc(bytes), view.normals, bytes);

    hit(&rig, v3(0, 0.9, 0), 4);
    brz_visual_state second = panel_visual(&rig, 0);
    assert_int_equal(second.version, first.version + 1);
    assert_int_equal(second.mesh.bits, first.mesh.bits);
    assert_between(second.changed_count, 1, view.vertex_count - 1);
    for (uint32_t i = 0; i < view.vertex_count; i++) {
        if (i - second.first_changed >= second.changed_count) {
            assert_memory_equal(&view.positions[i], &positions[i], sizeof(brz_vec3));
            assert_memory_equal(&view.normals[i], &normals[i], sizeof(brz_vec3));
        }
    }
    free(positions);
    free(normals);
    brz_world_destroy(rig.world);
}

static void an_accurate_dent_eases_in_to_the_same_shape(void **state) {
    (void)state;
    brz_vehicle_damage_def damage = brz_vehicle_damage_def_default();
    damage.dent_mode = BRZ_DENT_ACCURATE;
    damage.dent_time = 0.5F;
    Rig rig = floating_rig(&damage);
    hit(&rig, RIG_NOSE, 6);
    double depth = vehicle_state(&rig).dent_depth;
    assert_near(depth, 0, 0);
    for (int step = 0; step < 30; step++) {
        run_for(rig.world, 1.0 / 60);
        assert_between(vehicle_state(&rig).dent_depth, depth + 1e-5, depth + 0.03);
        depth = vehicle_state(&rig).dent_depth;
    }
    check_formula(&rig, 0, rig.mesh, RIG_NOSE, v3(0, 0, 0), 0.3, 0.75);
    brz_world_destroy(rig.world);
}

static void a_coarse_panel_dents_only_if_it_is_subdivided(void **state) {
    (void)state;
    for (int subdivides = 0; subdivides < 2; subdivides++) {
        brz_vehicle_damage_def damage = brz_vehicle_damage_def_default();
        damage.subdivision = subdivides ? 0.2F : 0;
        Rig rig = floating_rig(&damage);
        brz_panel_def def = brz_panel_def_default();
        assert_ok(rig.world, brz_mesh_create_box(rig.world, v3_narrow(RIG_HALF), 0, &def.mesh));
        assert_ok(rig.world, brz_vehicle_remove_panel(rig.world, rig.vehicle, 0));
        assert_ok(rig.world, brz_vehicle_add_panel(rig.world, rig.vehicle, &def));
        hit(&rig, v3(0.9, 0.3, 0), 4);
        assert_near(vehicle_state(&rig).dent_depth, subdivides ? 0.2 : 0, 0.01);
        brz_mesh_report report;
        assert_ok(rig.world, brz_mesh_get_report(rig.world, panel_visual(&rig, 0).mesh, &report));
        assert_int_equal(report.open_edges, 0);
        assert_non_null(panel_view(&rig, 0).uvs);
        assert_ok(rig.world, brz_vehicle_repair(rig.world, rig.vehicle));
        assert_int_equal(panel_visual(&rig, 0).mesh.bits, def.mesh.bits);
        brz_world_destroy(rig.world);
    }
}

static void a_tiny_subdivision_is_bounded(void **state) {
    (void)state;
    brz_vehicle_damage_def damage = brz_vehicle_damage_def_default();
    damage.subdivision = 1e-9F;
    Rig rig = floating_rig(&damage);
    hit(&rig, RIG_NOSE, 4);
    assert_between(panel_view(&rig, 0).index_count, 3 * 20000, 3 * 400000);
    brz_world_destroy(rig.world);
}

static void the_switch_turns_dents_off(void **state) {
    (void)state;
    brz_vehicle_damage_def damage = brz_vehicle_damage_def_default();
    damage.use_dents = 0;
    Rig rig = floating_rig(&damage);
    hit(&rig, RIG_NOSE, 10);
    assert_int_equal(panel_visual(&rig, 0).mesh.bits, rig.mesh.bits);
    assert_int_equal(take_events(rig.world, BRZ_EVENT_VEHICLE_IMPACT).count, 1);
    brz_world_destroy(rig.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dent_draws_vertices_toward_the_origin),
        cmocka_unit_test(radius_multiplier_and_direction_count),
        cmocka_unit_test(a_turned_scaled_and_mirrored_mesh_dents_the_right_way),
        cmocka_unit_test(no_vertex_ends_past_the_maximum),
        cmocka_unit_test(crumple_only_takes_depth_away_and_unevenly),
        cmocka_unit_test(two_cars_that_share_a_mesh_dent_apart),
        cmocka_unit_test(normals_follow_the_triangles_and_hard_edges_stay_hard),
        cmocka_unit_test(any_tangle_of_triangles_dents_as_a_slow_reference_says),
        cmocka_unit_test(a_uv_seam_stays_shut_and_smooth),
        cmocka_unit_test(the_changed_range_holds_just_what_changed),
        cmocka_unit_test(an_accurate_dent_eases_in_to_the_same_shape),
        cmocka_unit_test(a_coarse_panel_dents_only_if_it_is_subdivided),
        cmocka_unit_test(a_tiny_subdivision_is_bounded),
        cmocka_unit_test(the_switch_turns_dents_off),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
