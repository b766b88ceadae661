#include "geometry/join.h"

#include "base/array.h"
#include "geometry/extras.h"

#include <string.h>

typedef ARRAY(brz_mesh_range) Ranges;

static uint64_t key_of(const brz_mesh_range *range) {
    return (uint64_t)(range->is_cut != 0) << 32 | range->material;
}

/* The place of the first range that does not come before this one. */
static uint32_t place_of(const Ranges *ranges, const brz_mesh_range *range) {
    uint32_t place = 0;
    while (place < ranges->count && key_of(&ranges->items[place]) < key_of(range)) {
        place++;
    }
    return place;
}

static void count_range(Arena *arena, Ranges *ranges, const brz_mesh_range *range) {
    uint32_t place = place_of(ranges, range);
    if (place == ranges->count || key_of(&ranges->items[place]) != key_of(range)) {
        SCRATCH_RESERVE(arena, ranges, 1);
        memmove(ranges->items + place + 1, ranges->items + place,
                (ranges->count++ - place) * sizeof *range);
        ranges->items[place] = (brz_mesh_range){0, 0, range->material, range->is_cut};
    }
    ranges->items[place].index_count += range->index_count;
}

static void copy_vertices(Mesh *to, size_t first, const Mesh *from) {
    size_t count = from->vertex_count;
    memcpy(to->positions + first, from->positions, count * sizeof(brz_vec3));
    memcpy(to->normals + first, from->normals, count * sizeof(brz_vec3));
    if (to->uvs) {
        memcpy(to->uvs + 2 * first, from->uvs, 2 * count * sizeof(float));
    }
    if (to->colors) {
        memcpy(to->colors + 4 * first, from->colors, 4 * count);
    }
    brz_copy_extras(to, first, from);
}

brz_status brz_join_meshes(Arena *arena, const Mesh *const *meshes, uint32_t count, Mesh **joined) {
    Ranges ranges = {0};
    MeshSize size = {0, 0, 0, meshes[0]->uvs != NULL, meshes[0]->colors != NULL, meshes[0]->extras};
    for (uint32_t i = 0; i < count; i++) {
        size.vertex_count += meshes[i]->vertex_count;
        size.index_count += meshes[i]->index_count;
        for (uint32_t r = 0; r < meshes[i]->range_count; r++) {
            count_range(arena, &ranges, &meshes[i]->ranges[r]);
        }
    }
    size.range_count = ranges.count;
    Mesh *made = brz_allocate_mesh(arena->context, size);
    if (!made) {
        return BRZ_ERROR_MEMORY;
    }
    for (uint32_t r = 0, first = 0; r < ranges.count; first += ranges.items[r++].index_count) {
        ranges.items[r].first_index = first;
        made->ranges[r] = ranges.items[r];
    }
    made->bounds = box_empty();
    for (uint32_t i = 0, base = 0; i < count; base += meshes[i++]->vertex_count) {
        const Mesh *mesh = meshes[i];
        copy_vertices(made, base, mesh);
        made->bounds = box_union(made->bounds, mesh->bounds);
        for (const brz_mesh_range *range = mesh->ranges; range < mesh->ranges + mesh->range_count;
             range++) {
            uint32_t *next = &ranges.items[place_of(&ranges, range)].first_index;
            uint32_t *to = made->indices + *next;
            const uint32_t *from = mesh->indices + range->first_index;
            for (uint32_t k = 0, end = range->index_count; k < end; k++) {
                to[k] = from[k] + base;
            }
            *next += range->index_count;
        }
    }
    *joined = made;
    return BRZ_OK;
}
