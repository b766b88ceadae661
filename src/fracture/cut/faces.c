/* Fills each outline with triangles, once for the cells on both sides. */
#include "fracture/cut/items.h"

#include "geometry/triangles.h"
#include "geometry/triangulate.h"

/* The triangles of all whole faces of up to this many corners. */
enum { FAN_CORNERS = 12 };
static const uint32_t FAN[3 * (FAN_CORNERS - 2)] = {0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5,  0, 5,  6,
                                                    0, 6, 7, 0, 7, 8, 0, 8, 9, 0, 9, 10, 0, 10, 11};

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
static Loops chain_links(const Cut *cut, Worker *worker, const Link *links, uint32_t count) {
    uint32_t *leaving = worker->point_links, *next = SCRATCH(worker->scratch, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        leaving[links[i].from] = NONE;
    }
    for (uint32_t i = 0; i < count; i++) {
        next[i] = leaving[links[i].from];
        leaving[links[i].from] = i;
    }
    Loops loops = {.points = SCRATCH(worker->scratch, uint32_t, count)};
    loops.starts = SCRATCH(worker->scratch, uint32_t, count / 3 + 1);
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
static Point2 *flatten(const Cut *cut, Worker *worker, const Loops *loops, Vec3 normal) {
    Vec3 size = v3_abs(normal);
    int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    int turn = v3_at(normal, axis) > 0 ? 1 : 2;
    Vec3 u = v3_axis((axis + turn) % 3), v = v3_axis((axis + 2 * turn) % 3);
    uint32_t count = loops->starts[loops->count];
    Point2 *flat = SCRATCH(worker->scratch, Point2, count);
    for (uint32_t i = 0; i < count; i++) {
        Vec3 point = cut->points[loops->points[i]];
        flat[i] = (Point2){v3_dot(u, point), v3_dot(v, point)};
    }
    return flat;
}

/* `places` has NONE for each point of the loops that no patch has yet. */
static void fill_patch(Patch *patch, uint32_t *triangles, const uint32_t *points, uint32_t *places,
                       const uint32_t *corners, uint32_t count) {
    uint32_t point_count = 0, corner_count = 0;
    for (const uint32_t *end = corners + 3 * (size_t)count; corners < end; corners += 3) {
        if (!is_triangle(points[corners[0]], points[corners[1]], points[corners[2]])) {
            continue;
        }
        for (int k = 0; k < 3; k++) {
            uint32_t place = places[corners[k]] < point_count ? places[corners[k]] : point_count;
            point_count += place == point_count;
            patch->points[place] = points[corners[k]];
            triangles[corner_count++] = places[corners[k]] = place;
        }
    }
    patch->triangles = triangles;
    patch->point_count = point_count;
    patch->triangle_count = corner_count / 3;
}

static void measure_patch(const Cut *cut, Patch *patch, Vec3 normal) {
    Vec3 first = cut->points[patch->points[0]], moment = v3(0, 0, 0), sum = moment;
    double flux = 0;
    for (size_t t = 0; t < patch->triangle_count; t++) {
        const uint32_t *corners = &patch->triangles[3 * t];
        Vec3 a = cut->points[patch->points[corners[0]]], b = cut->points[patch->points[corners[1]]];
        Vec3 c = cut->points[patch->points[corners[2]]], twice = area_normal(a, b, c);
        sum = v3_add(sum, twice);
        flux += v3_dot(twice, a);
        moment = v3_add_scaled(moment, v3_add(v3_add(a, b), c), v3_dot(normal, twice));
    }
    patch->area_vector = v3_scale(sum, 0.5);
    patch->flux = flux / 2;
    patch->area = v3_dot(normal, patch->area_vector);
    bool has_area = fabs(patch->area) > WELD_DISTANCE * WELD_DISTANCE;
    patch->centre = has_area ? v3_scale(moment, 1 / (6 * patch->area)) : first;
}

static void fill_links(const Cut *cut, Worker *worker, FaceOutline *outline, const Link *links,
                       uint32_t link_count) {
    Loops loops = chain_links(cut, worker, links, link_count);
    if (loops.count == 0) {
        return;
    }
    Vec3 normal = face_normal(cut, outline->face);
    Outline flat = {flatten(cut, worker, &loops, normal), loops.starts, loops.count, WELD_DISTANCE};
    Triangulation filled = brz_triangulate(worker->scratch, &flat);
    outline->patches = SCRATCH(worker->keep, Patch, filled.region_count);
    uint32_t *places = blank_indices(worker->scratch, loops.starts[loops.count]);
    uint32_t *points = SCRATCH(worker->keep, uint32_t,
                               loops.starts[loops.count] + 3 * (size_t)filled.triangle_count);
    uint32_t *triangles = points + loops.starts[loops.count];
    for (uint32_t i = 0; i < filled.region_count; i++) {
        uint32_t first = filled.region_starts[i], count = filled.region_starts[i + 1] - first;
        Patch *patch = &outline->patches[outline->patch_count];
        *patch = (Patch){.points = points, .face = outline->face, .part = outline->part};
        fill_patch(patch, &triangles[3 * first], loops.points, places, &filled.triangles[3 * first],
                   count);
        if (patch->triangle_count > 0) {
            measure_patch(cut, patch, normal);
            points += patch->point_count;
            outline->patch_count++;
        }
    }
}

/* A whole face is convex, and becomes a fan unless welding has touched it. */
static void fill_whole_face(const Cut *cut, Worker *worker, FaceOutline *outline) {
    const CellFace *face = &cut->diagram.faces[outline->face];
    uint32_t count = face->step_count, *points = SCRATCH(worker->keep, uint32_t, count);
    bool is_welded = false;
    for (uint32_t i = 0; i < count; i++) {
        points[i] = cut->solid->point_count + cut->diagram.steps[face->first_step + i].edge / 4;
        is_welded |= cut->welded[points[i]] != points[i];
    }
    if (is_welded || count > FAN_CORNERS) {
        Link *links = SCRATCH(worker->scratch, Link, count);
        for (uint32_t i = 0; i < count; i++) {
            links[i] = (Link){points[i], points[i + 1 < count ? i + 1 : 0]};
        }
        fill_links(cut, worker, outline, links, count);
        return;
    }
    Patch *patch = outline->patches = SCRATCH(worker->keep, Patch, 1);
    *patch = (Patch){.points = points,
                     .triangles = FAN,
                     .point_count = count,
                     .triangle_count = count - 2,
                     .face = outline->face,
                     .part = outline->part};
    measure_patch(cut, patch, face_normal(cut, outline->face));
    outline->patch_count = 1;
}

void brz_fill_faces(Cut *cut, Worker *worker, uint32_t batch) {
    uint32_t first = batch * OUTLINES_A_BATCH;
    for (uint32_t i = first; i < cut->outlines.count && i < first + OUTLINES_A_BATCH; i++) {
        FaceOutline *outline = &cut->outlines.items[i];
        if (outline->link_count == 0) {
            fill_whole_face(cut, worker, outline);
        } else {
            fill_links(cut, worker, outline, &cut->links.items[outline->first_link],
                       outline->link_count);
        }
    }
}

uint32_t brz_sort_into_cells(Cut *cut) {
    size_t patch_count = 0;
    for (uint32_t i = 0; i < cut->outlines.count; i++) {
        patch_count += cut->outlines.items[i].patch_count;
    }
    cut->patches = SCRATCH(cut->arena, const Patch *, patch_count);
    cut->side_components = SCRATCH(cut->arena, uint32_t, 2 * patch_count);
    uint32_t *cells = SCRATCH(cut->arena, uint32_t, first_patch_item(cut) + 2 * patch_count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < cut->solid->triangle_count; i++) {
        cells[count++] = cut->triangle_cells[i];
    }
    for (uint32_t i = 0; i < cut->fragment_count; i++) {
        cells[count++] = cut->fragments[i].cell;
    }
    for (uint32_t i = 0; i < cut->outlines.count; i++) {
        const FaceOutline *outline = &cut->outlines.items[i];
        for (uint32_t k = 0; k < outline->patch_count; k++) {
            cut->patches[cut->patch_count++] = &outline->patches[k];
            cells[count++] = cut->diagram.faces[outline->face].cells[0];
            cells[count++] = cut->diagram.faces[outline->face].cells[1];
        }
    }
    cut->cell_items = brz_fill_buckets(cut->arena, cells, count, cut->diagram.cell_count);
    cut->cells = SCRATCH_ZEROED(cut->arena, CellContent, cut->diagram.cell_count);
    return cut->diagram.cell_count;
}
