#include "local/walls.h"

#include "base/random.h"

#include <string.h>

static brz_visual_state visual_at(brz_world *world, uint32_t index) {
    brz_visual_state state;
    assert_ok(world, brz_visual_get_state(world, brz_world_visual_at(world, index), &state));
    return state;
}

uint32_t count_visuals(brz_world *world, brz_rigid rigid) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < brz_world_visual_count(world); i++) {
        count += visual_at(world, i).rigid.bits == rigid.bits;
    }
    return count;
}

brz_mesh drawing_of(brz_world *world, brz_rigid rigid) {
    brz_vec3 *points = NULL;
    uint32_t *indices = NULL;
    uint32_t point_count = 0, index_count = 0;
    for (uint32_t i = 0; i < brz_world_visual_count(world); i++) {
        brz_visual_state visual = visual_at(world, i);
        if (visual.rigid.bits != rigid.bits) {
            continue;
        }
        brz_mesh_view view = view_of(world, visual.mesh);
        points = test_realloc(points, (point_count + view.vertex_count) * sizeof *points);
        indices = test_realloc(indices, (index_count + view.index_count) * sizeof *indices);
        for (uint32_t k = 0; k < view.index_count; k++) {
            indices[index_count++] = point_count + view.indices[k];
        }
        for (uint32_t k = 0; k < view.vertex_count; k++) {
            points[point_count++] =
                v3_narrow(v3_mul(v3_widen(view.positions[k]), v3_widen(visual.scale)));
        }
    }
    brz_mesh mesh = shape_from_arrays(world, points, point_count, indices, index_count);
    test_free(points);
    test_free(indices);
    return mesh;
}

SolidCheck check_drawing(brz_world *world, brz_rigid rigid) {
    brz_mesh mesh = drawing_of(world, rigid);
    brz_mesh_view view = view_of(world, mesh);
    SolidCheck check = check_solid(&view);
    assert_ok(world, brz_mesh_destroy(world, mesh));
    return check;
}

uint64_t hash_of_drawings(brz_world *world) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < brz_world_visual_count(world); i++) {
        brz_visual_state visual = visual_at(world, i);
        brz_mesh_view view = view_of(world, visual.mesh);
        uint64_t hash = visual.id;
        for (uint32_t k = 0; k < view.index_count; k++) {
            uint32_t words[3];
            memcpy(words, &view.positions[view.indices[k]], sizeof words);
            hash = mix_seeds(hash, (uint64_t)words[0] << 32 ^ (uint64_t)words[1] << 16 ^ words[2]);
        }
        sum += hash;
    }
    return sum;
}
