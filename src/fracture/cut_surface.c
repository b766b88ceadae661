/* Brings the surface into the frame, and finds the cell of each of its points.
 *
 * A regular pattern often has a wall in a face of the solid, exactly or but for rounding. If the
 * face fell on the far side, it would become a piece, or a fin on one, with no thickness. So all
 * decisions are made for probes, which lie just inside the surface, and only positions are taken
 * from the true points. Random patterns have no such walls, and skip that. */
#include "fracture/cut.h"

enum { MOST_BATCHES = 64, LARGEST_BATCH = 2048, PROBE_PASSES = 6 };

/* In depths. At a sharp tip the way that is inside all faces is long. */
#define LONGEST_PUSH 4.0F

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

/* Moves the pushes of a triangle's corners until they are a full depth behind it. True if one
 * had far to go. */
static bool push_behind(const Cut *cut, const uint32_t corners[3], Vec3 *pushes) {
    Vec3 a = cut->points[corners[0]];
    Vec3 inward = v3_cross(v3_sub(cut->points[corners[2]], a), v3_sub(cut->points[corners[1]], a));
    double squared = v3_dot(inward, inward);
    bool moved = false;
    for (int k = 0; k < 3; k++) {
        Vec3 *push = &pushes[corners[k]];
        double depth = v3_dot(*push, inward);
        if (depth * fabs(depth) < 0.25 * squared) {
            *push = v3_add_scaled(*push, inward, (sqrt(squared) - depth) / squared);
            moved = true;
        }
    }
    return moved;
}

static void place_probes(Cut *cut) {
    const Solid *solid = cut->solid;
    Vec3 *pushes = SCRATCH_ZEROED(cut->arena, Vec3, solid->point_count);
    bool moved = true;
    for (int pass = 0; pass < PROBE_PASSES && moved; pass++) {
        moved = false;
        for (uint32_t t = 0; t < solid->triangle_count; t++) {
            moved |= push_behind(cut, &cut->triangles[3 * t], pushes);
        }
    }
    /* Takes both ends of an edge that lies in a wall to the same side of it. */
    Vec3 aside = v3(0.031, 0.057, 0.083);
    for (uint32_t i = 0; i < solid->point_count; i++) {
        double length = larger(v3_largest(v3_abs(pushes[i])), LONGEST_PUSH);
        Vec3 push = v3_add_scaled(aside, pushes[i], LONGEST_PUSH / length);
        pushes[i] = point_on_grid(v3_add_scaled(cut->points[i], push, PROBE_DEPTH));
    }
    cut->probes = pushes;
}

uint32_t brz_prepare_surface(Cut *cut) {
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
    brz_pattern pattern = cut->def->pattern;
    if (pattern != BRZ_PATTERN_VORONOI && pattern != BRZ_PATTERN_SPLINTERS &&
        pattern != BRZ_PATTERN_SLABS) {
        place_probes(cut);
    }
    cut->point_cells = SCRATCH(arena, uint32_t, solid->point_count);
    cut->triangle_cells = SCRATCH(arena, uint32_t, solid->triangle_count);
    uint32_t size = solid->triangle_count / MOST_BATCHES + 1;
    cut->batch_size = size < LARGEST_BATCH ? size : LARGEST_BATCH;
    cut->batch_count = (solid->triangle_count + cut->batch_size - 1) / cut->batch_size;
    cut->batches = SCRATCH_ZEROED(arena, FragmentList, cut->batch_count);
    return (solid->point_count + POINTS_A_BATCH - 1) / POINTS_A_BATCH;
}

void brz_label_points(Cut *cut, Lane *lane, uint32_t batch) {
    (void)lane;
    uint32_t first = batch * POINTS_A_BATCH, cell = cut->diagram.some_cell;
    for (uint32_t i = first; i < cut->solid->point_count && i < first + POINTS_A_BATCH; i++) {
        cut->point_cells[i] = cell = brz_find_cell(&cut->diagram, cut->probes[i], cell);
    }
}
