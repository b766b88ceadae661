#include "vehicle/joined_wheels.h"

#include "geometry/extras.h"
#include "geometry/triangles.h"

#include <string.h>

/* Of a box's diagonal: what rounding may put outside it. */
#define SLACK 1e-4

typedef struct Set {
    const Model *model;
    const NodeUse *uses;
    uint32_t leader;
} Set;

bool brz_is_round(Box box) {
    Vec3 side = box_extent(box);
    double longest = larger(larger(side.x, side.y), side.z);
    double shortest = smaller(smaller(side.x, side.y), side.z);
    return side.x + side.y + side.z - longest - shortest > 0.8 * longest;
}

static bool lies_in(Box room, Box box) {
    return box_holds(box_expand(room, SLACK * v3_length(box_extent(room))), box);
}

static Box triangle_bounds(const Mesh *mesh, size_t first_index, const Affine *transform) {
    Box box = box_empty();
    for (size_t k = 0; k < 3; k++) {
        Vec3 corner = v3_widen(mesh->positions[mesh->indices[first_index + k]]);
        box = box_include(box, affine_point(transform, corner));
    }
    return box;
}

/* Of the triangles that lie in `room` on either side of its middle. Those of an axle lie on both.
 */
static void bound_halves(const Set *set, Box room, int axis, Box halves[2]) {
    double middle = v3_at(box_centre(room), axis);
    halves[0] = halves[1] = box_empty();
    for (uint32_t n = 0; n < set->model->nodes.count; n++) {
        const ModelNode *node = &set->model->nodes.items[n];
        for (size_t i = 0;
             set->uses[n].leader == set->leader && node->mesh && i < node->mesh->index_count;
             i += 3) {
            Box box = triangle_bounds(node->mesh, i, &node->transform);
            bool is_above = v3_at(box.low, axis) > middle;
            if (lies_in(room, box) && (is_above || v3_at(box.high, axis) < middle)) {
                halves[is_above] = box_union(halves[is_above], box);
            }
        }
    }
}

/* False unless the halves are alike, and a clear gap parts them. */
static bool halve(const Set *set, Box room, Box halves[2]) {
    Vec3 side = box_extent(room);
    int axis = side.x >= larger(side.y, side.z) ? 0 : side.y >= side.z ? 1 : 2;
    bound_halves(set, room, axis, halves);
    if (!v3_is_finite(halves[0].low) || !v3_is_finite(halves[1].low)) {
        return false;
    }
    double sizes[] = {v3_length(box_extent(halves[0])), v3_length(box_extent(halves[1]))};
    return v3_at(halves[1].low, axis) - v3_at(halves[0].high, axis) > 0.2 * v3_at(side, axis) &&
           smaller(sizes[0], sizes[1]) > 0.5 * larger(sizes[0], sizes[1]);
}

uint32_t brz_find_joined_wheels(const Model *model, const NodeUse *uses, uint32_t leader,
                                Box wheels[MOST_JOINED_WHEELS]) {
    Set set = {model, uses, leader};
    Box halves[2];
    if (!halve(&set, uses[leader].bounds, halves)) {
        return 0;
    }
    uint32_t count = 2;
    if (brz_is_round(halves[0]) && brz_is_round(halves[1])) {
        memcpy(wheels, halves, sizeof halves);
    } else {
        count = halve(&set, halves[0], wheels) && halve(&set, halves[1], wheels + 2) ? 4 : 0;
    }
    for (uint32_t i = 0; i < count; i++) {
        count = brz_is_round(wheels[i]) ? count : 0;
    }
    return count;
}

static uint32_t wheel_of(const Mesh *mesh, size_t first_index, const Box *wheels, uint32_t count) {
    Affine still = affine_identity();
    Box box = triangle_bounds(mesh, first_index, &still);
    uint32_t wheel = 0;
    while (wheel < count && !lies_in(wheels[wheel], box)) {
        wheel++;
    }
    return wheel;
}

static void copy_vertex(Mesh *to, size_t place, const Mesh *from, size_t vertex) {
    VertexExtras extras = brz_vertex_extras(from, vertex);
    to->positions[place] = from->positions[vertex];
    to->normals[place] = from->normals[vertex];
    if (from->uvs) {
        memcpy(to->uvs + 2 * place, from->uvs + 2 * vertex, 2 * sizeof(float));
    }
    if (from->colors) {
        memcpy(to->colors + 4 * place, from->colors + 4 * vertex, 4);
    }
    brz_set_extras(to, place, &extras);
}

brz_status brz_take_joined_wheel(Arena *arena, const Mesh *mesh, const Box *wheels, uint32_t count,
                                 uint32_t index, Mesh **taken) {
    uint32_t *places = SCRATCH_ZEROED(arena, uint32_t, mesh->vertex_count); /* + 1 */
    uint32_t *indices = SCRATCH(arena, uint32_t, mesh->index_count);
    brz_mesh_range *ranges = SCRATCH(arena, brz_mesh_range, mesh->range_count);
    MeshSize size = size_of_mesh(mesh);
    size.vertex_count = size.index_count = size.range_count = 0;
    for (uint32_t r = 0; r < mesh->range_count; r++) {
        brz_mesh_range range = mesh->ranges[r];
        uint32_t first = size.index_count;
        for (uint32_t i = range.first_index; i < range.first_index + range.index_count; i++) {
            if (wheel_of(mesh, i - i % 3, wheels, count) == index) {
                uint32_t *place = &places[mesh->indices[i]];
                *place = *place ? *place : ++size.vertex_count;
                indices[size.index_count++] = *place - 1;
            }
        }
        ranges[size.range_count] =
            (brz_mesh_range){first, size.index_count - first, range.material, range.is_cut};
        size.range_count += size.index_count > first;
    }
    Mesh *made = *taken = size.index_count > 0 ? brz_allocate_mesh(arena->context, size) : NULL;
    if (!made) {
        return size.index_count > 0 ? BRZ_ERROR_MEMORY : BRZ_OK;
    }
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        if (places[v]) {
            copy_vertex(made, places[v] - 1, mesh, v);
        }
    }
    memcpy(made->indices, indices, size.index_count * sizeof *indices);
    memcpy(made->ranges, ranges, size.range_count * sizeof *ranges);
    brz_update_mesh_bounds(made);
    return BRZ_OK;
}
