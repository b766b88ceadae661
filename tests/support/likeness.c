#include "support/likeness.h"

#include "base/random.h"

#include <brisance/brisance.h>

#include <stdlib.h>
#include <string.h>

static brz_visual_state visual_at(brz_world *world, uint32_t index) {
    brz_visual_state state = {0};
    assert_ok(world, brz_visual_get_state(world, brz_world_visual_at(world, index), &state));
    return state;
}

static brz_mesh_view view_of(brz_world *world, brz_mesh mesh) {
    brz_mesh_view view = {0};
    assert_ok(world, brz_mesh_get_view(world, mesh, &view));
    return view;
}

static uint64_t hash_words(uint64_t hash, const void *words, size_t size) {
    for (size_t at = 0; words && at < size; at += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, (const char *)words + at, sizeof word);
        hash = scramble(hash + word + 1);
    }
    return hash;
}

static uint64_t hash_of_mesh(brz_world *world, brz_mesh mesh) {
    brz_mesh_view view = view_of(world, mesh);
    uint64_t hash = hash_words(0, view.positions, view.vertex_count * sizeof *view.positions);
    hash = hash_words(hash, view.normals, view.vertex_count * sizeof *view.normals);
    hash = hash_words(hash, view.uvs, view.vertex_count * sizeof(float[2]));
    hash = hash_words(hash, view.indices, view.index_count * sizeof *view.indices);
    return hash_words(hash, view.ranges, view.range_count * sizeof *view.ranges);
}

uint64_t hash_of_shapes(brz_world *world) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < brz_world_visual_count(world); i++) {
        brz_visual_state visual = visual_at(world, i);
        sum += mix_seeds(visual.id, hash_of_mesh(world, visual.mesh));
    }
    return sum;
}

uint64_t hash_of_ids(brz_world *world) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < brz_world_visual_count(world); i++) {
        sum += scramble(visual_at(world, i).id);
    }
    return sum;
}

static int compare_ids(const void *a, const void *b) {
    uint64_t first = ((const brz_visual_state *)a)->id;
    uint64_t second = ((const brz_visual_state *)b)->id;
    return (first > second) - (first < second);
}

static brz_visual_state *sorted_visuals(brz_world *world) {
    uint32_t count = brz_world_visual_count(world);
    brz_visual_state *visuals = test_calloc(count + 1, sizeof *visuals);
    for (uint32_t i = 0; i < count; i++) {
        visuals[i] = visual_at(world, i);
    }
    qsort(visuals, count, sizeof *visuals, compare_ids);
    return visuals;
}

static double distance_between_visuals(Box bounds, const brz_visual_state *a,
                                       const brz_visual_state *b) {
    double most = 0;
    for (int i = 0; i < 2; i++) {
        Vec3 corner = i ? bounds.high : bounds.low;
        Vec3 here = pose_apply(pose_widen(a->pose), v3_mul(corner, v3_widen(a->scale)));
        Vec3 there = pose_apply(pose_widen(b->pose), v3_mul(corner, v3_widen(b->scale)));
        most = larger(most, v3_distance(here, there));
    }
    return most;
}

static double compare_worlds(brz_world *first, brz_world *second, bool compares_meshes) {
    uint32_t count = brz_world_visual_count(first);
    assert_int_equal(brz_world_visual_count(second), count);
    brz_visual_state *a = sorted_visuals(first);
    brz_visual_state *b = sorted_visuals(second);
    double most = 0;
    for (uint32_t i = 0; i < count; i++) {
        assert_int_equal(a[i].id, b[i].id);
        if (compares_meshes && hash_of_mesh(first, a[i].mesh) != hash_of_mesh(second, b[i].mesh)) {
            fail_msg("the mesh of visual %llx, at x = %.1f, differs at %.3f s",
                     (unsigned long long)a[i].id, a[i].pose.position.x, brz_world_time(first));
        }
        brz_mesh_view view = view_of(first, a[i].mesh);
        Box bounds = {v3_widen(view.low), v3_widen(view.high)};
        most = larger(most, distance_between_visuals(bounds, &a[i], &b[i]));
    }
    test_free(a);
    test_free(b);
    return most;
}

void assert_same_shapes(brz_world *first, brz_world *second) {
    (void)compare_worlds(first, second, true);
}

double distance_between_worlds(brz_world *first, brz_world *second) {
    return compare_worlds(first, second, false);
}

void assert_no_warning(brz_world *world) {
    for (const brz_event *event; (event = brz_world_poll_event(world));) {
        if (event->kind == BRZ_EVENT_WARNING) {
            fail_msg("about %llx: %s", (unsigned long long)event->id, event->name);
        }
    }
}
