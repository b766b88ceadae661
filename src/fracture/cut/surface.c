/* Brings the surface into the frame, and finds the cell of each of its points. */
#include "fracture/cut/cut.h"

enum { MOST_BATCHES = 64, LARGEST_BATCH = 2048 };

static const uint32_t *turn_over(Arena *arena, const uint32_t *corners, uint32_t triangle_count) {
    uint32_t *turned = SCRATCH(arena, uint32_t, 3 * (size_t)triangle_count);
    for (uint32_t i = 0; i < 3 * triangle_count; i += 3) {
        turned[i] = corners[i];
        turned[i + 1] = corners[i + 2];
        turned[i + 2] = corners[i + 1];
    }
    return turned;
}

/* Turning a triangle over makes its edge k the edge 2 - k. */
static const uint32_t *turn_twins_over(Arena *arena, const Solid *solid) {
    uint32_t *turned = SCRATCH(arena, uint32_t, 3 * (size_t)solid->triangle_count);
    for (uint32_t edge = 0; edge < 3 * solid->triangle_count; edge++) {
        uint32_t twin = solid->twins[edge];
        turned[edge + 2 - 2 * (edge % 3)] = twin + 2 - 2 * (twin % 3);
    }
    return turned;
}

void brz_prepare_surface(Cut *cut) {
    const Solid *solid = cut->solid;
    Arena *arena = cut->arena;
    cut->triangles = solid->triangles;
    cut->twins = solid->twins;
    cut->triangle_vertices = solid->surface->indices;
    if (cut->frame.scale.x * cut->frame.scale.y * cut->frame.scale.z < 0) {
        cut->triangles = turn_over(arena, solid->triangles, solid->triangle_count);
        cut->twins = turn_twins_over(arena, solid);
        cut->triangle_vertices = turn_over(arena, solid->surface->indices, solid->triangle_count);
    }
    cut->probes = cut->points = SCRATCH(arena, Vec3, solid->point_count);
    for (uint32_t i = 0; i < solid->point_count; i++) {
        cut->points[i] = point_on_grid(solid_point_in_frame(&cut->frame, solid, i));
    }
}

uint32_t brz_plan_batches(Cut *cut) {
    const Solid *solid = cut->solid;
    Arena *arena = cut->arena;
    cut->point_cells = SCRATCH(arena, uint32_t, solid->point_count);
    cut->triangle_cells = SCRATCH(arena, uint32_t, solid->triangle_count);
    uint32_t size = solid->triangle_count / MOST_BATCHES + 1;
    cut->batch_size = size < LARGEST_BATCH ? size : LARGEST_BATCH;
    cut->batch_count = (solid->triangle_count + cut->batch_size - 1) / cut->batch_size;
    cut->batches = SCRATCH_ZEROED(arena, SplitBatch, cut->batch_count);
    return (solid->point_count + POINTS_A_BATCH - 1) / POINTS_A_BATCH;
}

void brz_label_points(Cut *cut, Worker *worker, uint32_t batch) {
    (void)worker;
    uint32_t first = batch * POINTS_A_BATCH, cell = cut->diagram.some_cell;
    for (uint32_t i = first; i < cut->solid->point_count && i < first + POINTS_A_BATCH; i++) {
        cut->point_cells[i] = cell = brz_find_cell(&cut->diagram, cut->probes[i], cell);
    }
}
