/* Moves a dented mesh's vertices toward their goals, then mends the normals of those that moved
 * and of their neighbours. A normal is that of the vertex's own triangles plus what the artist
 * added at rest, so hard edges stay hard and shaped normals keep their shape. */
#include "geometry/extras.h"
#include "vehicle/dent_index.h"

#include <string.h>

/* Triangles that are pressed to nothing leave the bias as the direction, and should that be nothing
 * too, any will do. */
#define LEAST_AREA_SQUARED 1e-28F
#define NUDGE 1e-17F
#define LEAST_SQUARE 1e-37F

static inline Lanes3 gather(const float *values, const Offset at[GROUP_NODES]) {
    Lanes rows[4] = {lanes_load_point(values + at[0]), lanes_load_point(values + at[1]),
                     lanes_load_point(values + at[2]), lanes_load_point(values + at[3])};
    lanes_transpose(rows);
    return (Lanes3){rows[0], rows[1], rows[2]};
}

static inline void scatter(float *values, const Offset at[GROUP_NODES], Lanes3 v) {
    Lanes rows[4] = {v.x, v.y, v.z, v.z};
    lanes_transpose(rows);
    lanes_store_point(values + at[0], rows[0]);
    lanes_store_point(values + at[1], rows[1]);
    lanes_store_point(values + at[2], rows[2]);
    lanes_store_point(values + at[3], rows[3]);
}

static inline void touch_links(const DentIndex *index, uint32_t first, uint32_t end) {
    const uint32_t *links = index->links;
    uint8_t *is_touched = index->is_touched;
    for (uint32_t i = first; i < end; i++) {
        is_touched[links[i]] = true;
    }
}

/* Marks the groups that move, and their neighbours. All reading comes first: a read that overlaps
 * a vertex just written would wait for it. */
static void move_block(const DentMesh *mesh, uint32_t number, float fraction) {
    const DentIndex *index = mesh->index;
    const DentBlock *block = &index->blocks[number];
    const float(*goals)[DENT_LANES] = mesh->is_repairing ? block->rest : block->goal;
    float *positions = (float *)mesh->own->positions;
    uint32_t first = number * BLOCK_GROUPS;
    uint32_t count = end_of_block(index, number) - first;
    const DentGroup *groups = &index->groups[first];
    Lanes3 moved[BLOCK_GROUPS];
    uint32_t movers = 0;
    for (uint32_t g = 0; g < count; g++) {
        Lanes3 now = gather(positions, groups[g].vertices);
        Lanes3 goal = load_group(goals, g * GROUP_NODES);
        movers |= (uint32_t)(lanes3_differ(now, goal) != 0) << g;
        moved[g] = fraction < 1
                       ? lanes3_add(now, lanes3_scale(lanes3_sub(goal, now), lanes_of(fraction)))
                       : goal;
    }
    bool do_all_move = movers == (1U << BLOCK_GROUPS) - 1;
    if (do_all_move) {
        touch_links(index, groups[0].links.first, groups[BLOCK_GROUPS - 1].links.end);
    }
    for (; movers; movers &= movers - 1) {
        uint32_t g = lowest_bit(movers);
        scatter(positions, groups[g].vertices, moved[g]);
        index->is_touched[first + g] = true;
        if (!do_all_move) {
            touch_links(index, groups[g].links.first, groups[g].links.end);
        }
    }
}

/* The number of blocks if there is none. */
static uint32_t next_stale(const DentIndex *index, uint32_t from) {
    const uint8_t *found = from < index->block_count
                               ? memchr(index->is_stale + from, true, index->block_count - from)
                               : NULL;
    return found ? (uint32_t)(found - index->is_stale) : index->block_count;
}

/* A dent finds nothing in the cache, so the groups are sent for two blocks ahead, and the vertices
 * that they name one ahead. */
static void move_blocks(const DentMesh *mesh, float fraction) {
    DentIndex *index = mesh->index;
    uint32_t none = index->block_count;
    uint32_t block = next_stale(index, 0);
    uint32_t next = next_stale(index, block + 1);
    while (block < none) {
        uint32_t later = next_stale(index, next + 1);
        prefetch_groups(index, later);
        for (uint32_t g = next * BLOCK_GROUPS, end = end_of_block(index, next); g < end; g++) {
            prefetch(index->links + index->groups[g].links.first);
            for (int lane = 0; lane < GROUP_NODES; lane++) {
                prefetch((const float *)mesh->own->positions + index->groups[g].vertices[lane]);
            }
        }
        move_block(mesh, block, fraction);
        index->is_stale[block] = fraction < 1;
        block = next;
        next = later;
    }
}

static inline Lanes3 area_of_group(const DentIndex *index, const DentGroup *group,
                                   const float *positions) {
    Lanes areas[GROUP_NODES] = {
        hexagon_area(positions, &group->hexagons[0]), hexagon_area(positions, &group->hexagons[1]),
        hexagon_area(positions, &group->hexagons[2]), hexagon_area(positions, &group->hexagons[3])};
    for (uint32_t i = group->extras.first; i < group->extras.end; i++) {
        const ExtraHexagon *extra = &index->extras[i];
        areas[extra->lane] =
            lanes_add(areas[extra->lane], hexagon_area(positions, &extra->hexagon));
    }
    lanes_transpose(areas);
    return (Lanes3){areas[1], areas[2], areas[0]};
}

/* In stages, so that one group's roots and divisions overlap the next one's. */
static void mend_groups(const DentIndex *index, const DentGroup *const *groups, uint32_t count,
                        Mesh *mesh) {
    Lanes3 normals[BLOCK_GROUPS];
    for (uint32_t g = 0; g < count; g++) {
        for (int lane = 0; lane < GROUP_NODES; lane++) {
            prefetch((const float *)mesh->normals + groups[g]->vertices[lane]);
        }
        normals[g] = area_of_group(index, groups[g], (const float *)mesh->positions);
    }
    for (uint32_t g = 0; g < count; g++) {
        Lanes3 bias = lanes3_load(groups[g]->bias[0], groups[g]->bias[1], groups[g]->bias[2]);
        normals[g] = lanes3_add(normals[g],
                                lanes3_scale(bias, lanes3_length(normals[g], LEAST_AREA_SQUARED)));
        normals[g].z = lanes_add(normals[g].z, lanes_of(NUDGE));
    }
    for (uint32_t g = 0; g < count; g++) {
        Lanes factor = lanes_div(lanes_of(1), lanes3_length(normals[g], LEAST_SQUARE));
        scatter((float *)mesh->normals, groups[g]->vertices, lanes3_scale(normals[g], factor));
        for (uint32_t i = groups[g]->twins.first; i < groups[g]->twins.end; i++) {
            Twin twin = index->twins[i];
            mesh->positions[twin.vertex] = mesh->positions[twin.leader];
            mesh->normals[twin.vertex] = mesh->normals[twin.leader];
        }
    }
}

static VertexRange mend_normals(DentIndex *index, Mesh *mesh) {
    static const uint8_t untouched[BLOCK_GROUPS] = {0};
    VertexRange range = {UINT32_MAX, 0};
    uint8_t *is_touched = index->is_touched;
    for (uint32_t first = 0, end = index->group_count; first < end; first += BLOCK_GROUPS) {
        if (memcmp(is_touched + first, untouched, BLOCK_GROUPS) == 0) {
            continue;
        }
        const DentGroup *groups[BLOCK_GROUPS];
        uint32_t count = 0;
        for (uint32_t g = first; g < first + BLOCK_GROUPS; g++) {
            if (is_touched[g]) {
                const DentGroup *group = groups[count++] = &index->groups[g];
                range.first = group->range.first < range.first ? group->range.first : range.first;
                range.end = group->range.end > range.end ? group->range.end : range.end;
            }
        }
        mend_groups(index, groups, count, mesh);
        memset(is_touched + first, 0, BLOCK_GROUPS);
    }
    return range.end > 0 ? range : (VertexRange){0, 0};
}

static Box bounds_of_goals(const DentIndex *index) {
    DentBox all = box_about(index->regions, index->region_count);
    return (Box){v3(all.low[0], all.low[1], all.low[2]), v3(all.high[0], all.high[1], all.high[2])};
}

static VertexRange finish_repair(DentMesh *mesh) {
    brz_cancel_dent_repair(mesh, 0);
    uint32_t count = mesh->rest->vertex_count;
    memcpy(mesh->own->positions, mesh->rest->positions, count * sizeof(brz_vec3));
    memcpy(mesh->own->normals, mesh->rest->normals, count * sizeof(brz_vec3));
    brz_copy_extras(mesh->own, 0, mesh->rest);
    memset(mesh->index->is_stale, 0, mesh->index->block_count);
    mesh->own->bounds = mesh->rest->bounds;
    mesh->is_dented = mesh->is_repairing = mesh->is_easing = false;
    return (VertexRange){0, mesh->source->vertex_count};
}

VertexRange brz_show_dents(DentMesh *mesh, double fraction) {
    if (!mesh->is_easing) {
        return (VertexRange){0, 0};
    }
    bool arrives = (float)fraction >= 1;
    if (arrives && mesh->is_repairing) {
        return finish_repair(mesh);
    }
    DentIndex *index = mesh->index;
    move_blocks(mesh, (float)fraction);
    VertexRange range = mend_normals(index, mesh->own);
    brz_square_tangents(mesh->own, mesh->rest, range.first, range.end);
    /* On their way, vertices lie between where they were and their goals. */
    Box goals = mesh->is_repairing ? mesh->rest->bounds : bounds_of_goals(index);
    mesh->own->bounds = arrives ? goals : box_union(mesh->own->bounds, goals);
    mesh->is_easing = !arrives;
    return range;
}
