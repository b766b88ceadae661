/* Fills each outline with triangles, once for the cells on both sides. */
#include "fracture/cut.h"

#include "geometry/triangulate.h"

typedef struct Loops {
    uint32_t *points; /* welded */
    uint32_t *starts;
    uint32_t count;
} Loops;

/* Ends the loop that runs up to `end`. Welding may have left it spikes where it closes, or nothing
 * at all. */
static void close_loop(Loops *loops, uint32_t end) {
    uint32_t *points = loops->points, start = loops->starts[loops->count], first = start;
    while (end - first >= 3) {
        if (points[first] == points[end - 1] || points[first] == points[end - 2]) {
            end--;
        } else if (points[first + 1] == points[end - 1]) {
            first++;
        } else {
            for (uint32_t i = first; first > start && i < end; i++) {
                points[start + i - first] = points[i];
            }
            loops->starts[++loops->count] = start + end - first;
            return;
        }
    }
}

/* As many links leave a point as reach it, so a walk can only end where it began. Walking before
 * welding keeps loops that merely touch apart. */
static Loops chain_links(const Cut *cut, Lane *lane, const Link *links, uint32_t count) {
    uint32_t *leaving = lane->point_slots, *next = SCRATCH(lane->scratch, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        leaving[links[i].from] = NONE;
    }
    for (uint32_t i = 0; i < count; i++) {
        next[i] = leaving[links[i].from];
        leaving[links[i].from] = i;
    }
    Loops loops = {.points = SCRATCH(lane->scratch, uint32_t, count)};
    loops.starts = SCRATCH(lane->scratch, uint32_t, count / 3 + 1);
    loops.starts[0] = 0;
    for (uint32_t i = 0, left = count; left > 0; i++) {
        uint32_t at = links[i].from, start = loops.starts[loops.count], end = start;
        if (leaving[at] == NONE) {
            continue;
        }
        do {
            uint32_t link = leaving[at], point = cut->welded[at];
            if (end - start >= 2 && loops.points[end - 2] == point) {
                end--;
            } else if (end == start || loops.points[end - 1] != point) {
                loops.points[end++] = point;
            }
            leaving[at] = next[link];
            at = links[link].to;
            left--;
        } while (at != links[i].from);
        close_loop(&loops, end);
    }
    return loops;
}

/* Drops the coordinate along which the face looks most, which rounds nothing. */
static Point2 *flatten(const Cut *cut, Lane *lane, const Loops *loops, Vec3 normal) {
    Vec3 size = v3_abs(normal);
    int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    int turn = v3_at(normal, axis) > 0 ? 1 : 2;
    Vec3 u = v3_axis((axis + turn) % 3), v = v3_axis((axis + 2 * turn) % 3);
    uint32_t count = loops->starts[loops->count];
    Point2 *flat = SCRATCH(lane->scratch, Point2, count);
    for (uint32_t i = 0; i < count; i++) {
        Vec3 point = cut->points[loops->points[i]];
        flat[i] = (Point2){v3_dot(u, point), v3_dot(v, point)};
    }
    return flat;
}

static void fill_patch(const Cut *cut, Patch *patch, const uint32_t *points,
                       const uint32_t *corners, uint32_t count, Vec3 normal) {
    Vec3 moment = v3(0, 0, 0);
    double area = 0;
    for (const uint32_t *end = corners + 3 * (size_t)count; corners < end; corners += 3) {
        uint32_t a = points[corners[0]], b = points[corners[1]], c = points[corners[2]];
        if (is_triangle(a, b, c)) {
            uint32_t *triangle = &patch->triangles[3 * patch->triangle_count++];
            triangle[0] = a;
            triangle[1] = b;
            triangle[2] = c;
            Vec3 p = cut->points[a], q = cut->points[b], r = cut->points[c];
            double twice = v3_dot(normal, v3_cross(v3_sub(q, p), v3_sub(r, p)));
            area += twice;
            moment = v3_add_scaled(moment, v3_add(v3_add(p, q), r), twice);
        }
    }
    patch->area = area / 2;
    patch->centre = area != 0 ? v3_scale(moment, 1 / (3 * area)) : moment;
}

static void fill_outline(const Cut *cut, Lane *lane, FaceOutline *outline) {
    Loops loops =
        chain_links(cut, lane, &cut->links.items[outline->first_link], outline->link_count);
    if (loops.count == 0) {
        return;
    }
    Vec3 normal = face_normal(cut, outline->face);
    Outline flat = {flatten(cut, lane, &loops, normal), loops.starts, loops.count, WELD_DISTANCE};
    Triangulation filled = brz_triangulate(lane->scratch, &flat);
    outline->patches = SCRATCH(lane->keep, Patch, filled.region_count);
    for (uint32_t i = 0; i < filled.region_count; i++) {
        uint32_t first = filled.region_starts[i], count = filled.region_starts[i + 1] - first;
        Patch *patch = &outline->patches[outline->patch_count];
        *patch = (Patch){.face = outline->face, .part = outline->part, .components = {NONE, NONE}};
        patch->triangles = SCRATCH(lane->keep, uint32_t, 3 * (size_t)count);
        fill_patch(cut, patch, loops.points, &filled.triangles[3 * (size_t)first], count, normal);
        outline->patch_count += patch->triangle_count > 0;
    }
}

void brz_fill_faces(Cut *cut, Lane *lane, uint32_t batch) {
    uint32_t first = batch * OUTLINES_A_BATCH;
    for (uint32_t i = first; i < cut->outlines.count && i < first + OUTLINES_A_BATCH; i++) {
        fill_outline(cut, lane, &cut->outlines.items[i]);
    }
}

uint32_t brz_sort_into_cells(Cut *cut) {
    size_t patch_count = 0;
    for (uint32_t i = 0; i < cut->outlines.count; i++) {
        patch_count += cut->outlines.items[i].patch_count;
    }
    cut->patches = SCRATCH(cut->arena, Patch, patch_count);
    uint32_t *cells = SCRATCH(cut->arena, uint32_t, first_patch_item(cut) + 2 * patch_count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < cut->solid->triangle_count; i++) {
        cells[count++] = cut->triangle_cells[i];
    }
    for (uint32_t i = 0; i < cut->fragments.count; i++) {
        cells[count++] = cut->fragments.items[i].cell;
    }
    for (uint32_t i = 0; i < cut->outlines.count; i++) {
        const FaceOutline *outline = &cut->outlines.items[i];
        for (uint32_t k = 0; k < outline->patch_count; k++) {
            cut->patches[cut->patch_count++] = outline->patches[k];
            cells[count++] = cut->diagram.faces[outline->face].cells[0];
            cells[count++] = cut->diagram.faces[outline->face].cells[1];
        }
    }
    cut->cell_items = brz_fill_buckets(cut->arena, cells, count, cut->diagram.cell_count);
    cut->cells = SCRATCH_ZEROED(cut->arena, CellContent, cut->diagram.cell_count);
    return cut->diagram.cell_count;
}
