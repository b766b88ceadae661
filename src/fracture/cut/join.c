/* Numbers the points that splitting made, and gives every fragment the numbers of its corners. */
#include "fracture/cut/cut.h"

#include "base/sets.h"

#include <string.h>

void brz_weld_points(Cut *cut, uint32_t first, uint32_t second) {
    first = sets_root(cut->welded, first);
    second = sets_root(cut->welded, second);
    /* The lower number stays, and the solid's own points never move. */
    if (are_close(cut, first, second) &&
        (first >= cut->solid->point_count || second >= cut->solid->point_count)) {
        sets_join(cut->welded, first, second);
    }
}

/* The slot with that name, or the empty one where it belongs. */
static NamedPoint *look_up(const Cut *cut, PointName name) {
    uint64_t hash = ((uint64_t)name.on_surface << 32 | name.on_diagram) * 0x9e3779b97f4a7c15U;
    for (uint32_t at = (uint32_t)(hash >> 32) + (uint32_t)(hash >> 48);; at++) {
        NamedPoint *slot = &cut->names[at & cut->name_mask];
        if (slot->point == 0 || (slot->name.on_surface == name.on_surface &&
                                 slot->name.on_diagram == name.on_diagram)) {
            return slot;
        }
    }
}

static void make_room_for_points(Cut *cut, uint32_t made) {
    uint32_t own = cut->solid->point_count;
    cut->point_count = cut->first_made = own + cut->diagram.vertex_count;
    Vec3 *points = SCRATCH(cut->arena, Vec3, (size_t)cut->first_made + made);
    cut->points = memcpy(points, cut->points, own * sizeof *points);
    brz_place_vertices(&cut->diagram, points + own);
    cut->welded = sets_create(cut->arena, cut->first_made + made);
    cut->weights = SCRATCH(cut->arena, Weights, made);
    cut->name_mask = 15;
    while (cut->name_mask < 2 * (size_t)made) {
        cut->name_mask = 2 * cut->name_mask + 1;
    }
    cut->names = SCRATCH_ZEROED(cut->arena, NamedPoint, (size_t)cut->name_mask + 1);
}

static void number_point(Cut *cut, const MadePoint *made) {
    uint32_t point = cut->point_count++;
    cut->points[point] = made->position;
    cut->weights[point - cut->first_made] = made->weights;
    *look_up(cut, made->name) = (NamedPoint){made->name, point};
    if (made->step != 0) {
        uint32_t part = cut->solid->triangle_parts[~made->name.on_surface];
        SCRATCH_PUSH(cut->arena, &cut->crossings,
                     (Crossing){made->name.on_diagram, point, part, made->step});
    }
}

uint32_t brz_number_points(Cut *cut) {
    size_t fragments = 0, segments = 0, made = 0;
    for (SplitBatch *batch = cut->batches; batch < cut->batches + cut->batch_count; batch++) {
        batch->first_fragment = (uint32_t)fragments;
        batch->first_segment = (uint32_t)segments;
        fragments += batch->fragments.count;
        segments += batch->segment_count;
        made += batch->points.count;
    }
    cut->fragments = SCRATCH(cut->arena, Fragment, fragments);
    cut->segments = SCRATCH(cut->arena, Segment, segments);
    cut->fragment_count = (uint32_t)fragments;
    cut->segment_count = (uint32_t)segments;
    make_room_for_points(cut, (uint32_t)made);
    for (const SplitBatch *batch = cut->batches; batch < cut->batches + cut->batch_count; batch++) {
        for (uint32_t i = 0; i < batch->points.count; i++) {
            number_point(cut, &batch->points.items[i]);
        }
    }
    return cut->batch_count;
}

static void number_corners(const Cut *cut, const Fragment *fragment) {
    for (uint32_t i = 0; i < fragment->corner_count; i++) {
        FragmentCorner *corner = &fragment->corners[i];
        corner->point = corner->place < ON_EDGE
                            ? cut->triangles[3 * fragment->triangle + corner->place]
                            : look_up(cut, name_of_corner(cut, fragment->triangle, corner))->point;
    }
}

void brz_join_fragments(Cut *cut, Worker *worker, uint32_t index) {
    SplitBatch *batch = &cut->batches[index];
    Segment *segment = &cut->segments[batch->first_segment];
    for (uint32_t f = 0; f < batch->fragments.count; f++) {
        const Fragment *fragment = &batch->fragments.items[f];
        cut->fragments[batch->first_fragment + f] = *fragment;
        number_corners(cut, fragment);
        const FragmentCorner *from = &fragment->corners[fragment->corner_count - 1];
        for (uint32_t i = 0; i < fragment->corner_count; from = &fragment->corners[i++]) {
            Link back = {fragment->corners[i].point, from->point};
            if (are_close(cut, back.from, back.to)) {
                SCRATCH_PUSH(worker->keep, &batch->short_sides, back);
            }
            if (from->face != NONE && fragment->cell == cut->diagram.faces[from->face].cells[0]) {
                *segment++ =
                    (Segment){back, from->face, cut->solid->triangle_parts[fragment->triangle]};
            }
        }
    }
}
