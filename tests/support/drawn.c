#include "support/drawn.h"

#include "base/random.h"
#include "geometry/triangles.h"
#include "support/solid_check.h"

#include <stdlib.h>

static void apply_change(Mirror *mirror, const brz_visual_change *change) {
    if (change->slot >= mirror->slot_count) {
        uint32_t count = 2 * change->slot + 1;
        brz_visual_change *slots = calloc(count, sizeof *slots);
        assert_non_null(slots);
        for (uint32_t i = 0; i < mirror->slot_count; i++) {
            slots[i] = mirror->slots[i];
        }
        free(mirror->slots);
        *mirror = (Mirror){slots, count};
    }
    brz_visual_change *own = &mirror->slots[change->slot];
    assert_int_equal(own->what == 0, change->what == BRZ_VISUAL_APPEARED);
    if (own->what != 0) {
        assert_int_equal(own->visual.bits, change->visual.bits);
        assert_int_equal(own->state.id, change->state.id);
    }
    if (change->what == BRZ_VISUAL_MOVED) {
        assert_int_equal(own->state.mesh.bits, change->state.mesh.bits);
    }
    *own = change->what == BRZ_VISUAL_VANISHED ? (brz_visual_change){0} : *change;
}

static void assert_same_pose(brz_pose a, brz_pose b) {
    assert_near_vector(a.position, b.position, 0);
    assert_true(a.rotation.x == b.rotation.x && a.rotation.y == b.rotation.y &&
                a.rotation.z == b.rotation.z && a.rotation.w == b.rotation.w);
}

uint32_t update_mirror(brz_world *world, Mirror *mirror) {
    brz_visual_change changes[16];
    uint32_t count, total = 0;
    do {
        assert_ok(world, brz_world_get_changes(world, changes, COUNT_OF(changes), &count));
        for (uint32_t i = 0; i < count; i++) {
            apply_change(mirror, &changes[i]);
        }
        total += count;
    } while (count == COUNT_OF(changes));
    uint32_t held = 0;
    for (uint32_t i = 0; i < mirror->slot_count; i++) {
        const brz_visual_change *own = &mirror->slots[i];
        if (own->what != 0) {
            brz_visual_state state;
            assert_ok(world, brz_visual_get_state(world, own->visual, &state));
            assert_int_equal(state.batch.bits, 0);
            assert_int_equal(state.mesh.bits, own->state.mesh.bits);
            assert_int_equal(state.version, own->state.version);
            assert_same_pose(state.pose, own->state.pose);
            assert_same_pose(state.smooth_pose, own->state.smooth_pose);
            assert_near_vector(v3_widen(state.scale), v3_widen(own->state.scale), 0);
            held++;
        }
    }
    assert_int_equal(held, brz_world_visual_count(world));
    return total;
}

void free_mirror(Mirror *mirror) {
    free(mirror->slots);
    *mirror = (Mirror){0};
}

Drawn gather_drawn(brz_world *world) {
    Drawn drawn = {0};
    for (int pass = 0; pass < 2; pass++) {
        Vec3 *corners = pass == 1 ? calloc(3 * drawn.triangle_count + 1, sizeof(Vec3)) : NULL;
        drawn = (Drawn){.corners = corners};
        for (uint32_t i = 0; i < brz_world_visual_count(world); i++) {
            brz_visual_state state;
            assert_ok(world, brz_visual_get_state(world, brz_world_visual_at(world, i), &state));
            brz_mesh_view view = view_of(world, state.mesh);
            for (uint32_t k = 0; corners && k < view.index_count; k++) {
                Vec3 local =
                    v3_mul(v3_widen(view.positions[view.indices[k]]), v3_widen(state.scale));
                corners[3 * drawn.triangle_count + k] = pose_apply(pose_widen(state.pose), local);
            }
            drawn.triangle_count += view.index_count / 3;
            drawn.range_count += view.range_count;
            drawn.batch_count += state.member_count > 0;
        }
    }
    for (uint32_t t = 0; drawn.corners && t < drawn.triangle_count; t++) {
        const Vec3 *p = &drawn.corners[3 * t];
        drawn.area += v3_length(area_normal(p[0], p[1], p[2])) / 2;
    }
    return drawn;
}

/* The share of the way at which the ray meets the front of a triangle, or 1. */
static double first_hit(const Drawn *drawn, Vec3 from, Vec3 way) {
    double nearest = 1;
    for (uint32_t t = 0; t < drawn->triangle_count; t++) {
        const Vec3 *p = &drawn->corners[3 * t];
        Vec3 a = v3_sub(p[0], from), b = v3_sub(p[1], from), c = v3_sub(p[2], from);
        if (v3_dot(way, v3_cross(a, b)) < 0 && v3_dot(way, v3_cross(b, c)) < 0 &&
            v3_dot(way, v3_cross(c, a)) < 0) {
            Vec3 normal = area_normal(a, b, c);
            nearest = smaller(nearest, v3_dot(normal, a) / v3_dot(normal, way));
        }
    }
    return nearest;
}

void assert_look_alike(brz_world *first, brz_world *second, Box box) {
    Drawn drawn[2] = {gather_drawn(first), gather_drawn(second)};
    Random random = random_from(brz_world_steps(first));
    uint32_t hits = 0;
    for (int i = 0; i < 150; i++) {
        Vec3 way = v3_scale(random_direction(&random), 4 * diagonal_of(box));
        Vec3 from = v3_add_scaled(random_in_box(&random, box), way, -0.5);
        double share = first_hit(&drawn[0], from, way);
        assert_near(first_hit(&drawn[1], from, way), share, 1e-4);
        hits += share < 1;
    }
    assert_true(hits > 15);
    free(drawn[0].corners);
    free(drawn[1].corners);
}
