/* Numbers the points that splitting made. Each is named by what made it, an edge and a face or a
 * triangle and an edge of the diagram, and is placed once, by the first fragment that has it. */
#include "fracture/cut.h"

#include "base/sets.h"

#include <string.h>

/* Weights are worked out exactly if rounding may have changed them by more than this. */
#define WEIGHT_ERROR 0x1p-30
/* A point goes where the true surface meets the wall, if that is within this many depths of where
 * the probes do. */
#define SETTLE_DEPTHS 128

typedef struct NamedPoint {
    uint32_t on_surface, on_diagram;
    uint32_t point; /* 0 in an empty slot */
} NamedPoint;

typedef struct Names {
    NamedPoint *slots;
    uint32_t mask;
} Names;

void brz_weld_points(Cut *cut, uint32_t first, uint32_t second) {
    first = sets_root(cut->welded, first);
    second = sets_root(cut->welded, second);
    Vec3 gap = v3_sub(cut->points[first], cut->points[second]);
    /* The lower number stays, and the solid's own points never move. */
    if (v3_dot(gap, gap) <= WELD_DISTANCE * WELD_DISTANCE &&
        (first >= cut->solid->point_count || second >= cut->solid->point_count)) {
        sets_join(cut->welded, first, second);
    }
}

static uint32_t add_point(Cut *cut, Vec3 position, double second, double third) {
    uint32_t point = cut->point_count++;
    cut->points[point] = position;
    cut->welded[point] = point;
    cut->weights[point - cut->first_made] = (Weights){(float)second, (float)third};
    return point;
}

static uint32_t place_on_edge(Cut *cut, uint32_t edge, uint32_t face) {
    uint32_t from = cut->triangles[edge], to = cut->triangles[cut->twins[edge]];
    Site wall = wall_of_face(&cut->diagram, face);
    double start = site_value(wall, cut->probes[from]), end = site_value(wall, cut->probes[to]);
    if (ROUNDING * site_size(wall) >= WEIGHT_ERROR * fabs(start - end)) {
        start = brz_wall_value_exactly(wall, cut->probes[from]);
        end = brz_wall_value_exactly(wall, cut->probes[to]);
    }
    double share = clamp(start / (start - end), 0, 1);
    Vec3 along = v3_sub(cut->points[to], cut->points[from]);
    start = site_value(wall, cut->points[from]);
    end = site_value(wall, cut->points[to]);
    if (cut->probes != cut->points && start != end) {
        double settled = clamp(start / (start - end), 0, 1), move = settled - share;
        bool near = fabs(move) * v3_length(along) <= SETTLE_DEPTHS * cut->probe_depth;
        share = near ? settled : share;
    }
    return add_point(cut, v3_add_scaled(cut->points[from], along, share), share, 0);
}

static Vec3 values_at(Site wall, const Vec3 corners[3]) {
    return v3(site_value(wall, corners[0]), site_value(wall, corners[1]),
              site_value(wall, corners[2]));
}

/* Weights that add up to 1, with none below 0. Their sum is not 0. */
static Vec3 share_out(Vec3 weights) {
    weights = v3_max(v3_sum(weights) > 0 ? weights : v3_scale(weights, -1), v3(0, 0, 0));
    return v3_scale(weights, 1 / v3_sum(weights));
}

static Vec3 weighted_point(const Vec3 corners[3], Vec3 weights) {
    Vec3 point = v3_add_scaled(corners[0], v3_sub(corners[1], corners[0]), weights.y);
    return v3_add_scaled(point, v3_sub(corners[2], corners[0]), weights.z);
}

static uint32_t place_in_triangle(Cut *cut, uint32_t triangle, uint32_t face, uint32_t third) {
    const uint32_t *cells = cut->diagram.faces[face].cells;
    TriangleInCell probed = {.sites = cut->diagram.sites, .cell = cells[0]};
    Vec3 corners[3];
    for (uint32_t k = 0; k < 3; k++) {
        probed.corners[k] = cut->probes[cut->triangles[3 * triangle + k]];
        corners[k] = cut->points[cut->triangles[3 * triangle + k]];
    }
    Site a = wall_of_face(&cut->diagram, face);
    Site b = site_sub(probed.sites[third], probed.sites[cells[0]]);
    Vec3 first = values_at(a, probed.corners), second = values_at(b, probed.corners);
    Vec3 weights = v3_cross(first, second);
    double error = site_size(a) * (v3_sum(v3_abs(second)) + ROUNDING * site_size(b)) +
                   site_size(b) * v3_sum(v3_abs(first));
    if (ROUNDING * error >= WEIGHT_ERROR * fabs(v3_sum(weights))) {
        weights = brz_meet_lines_exactly(&probed, cells[1], third);
    }
    weights = share_out(weights);
    Vec3 position = weighted_point(corners, weights);
    Vec3 settled = v3_cross(values_at(a, corners), values_at(b, corners));
    if (cut->probes != cut->points && v3_sum(settled) != 0) {
        settled = share_out(settled);
        if (v3_distance(weighted_point(corners, settled), position) <=
            SETTLE_DEPTHS * cut->probe_depth) {
            weights = settled;
            position = weighted_point(corners, settled);
        }
    }
    return add_point(cut, position, weights.y, weights.z);
}

/* The slot of that name; a new one has no point yet. */
static NamedPoint *look_up(const Names *names, uint32_t on_surface, uint32_t on_diagram) {
    uint64_t hash = ((uint64_t)on_surface << 32 | on_diagram) * 0x9e3779b97f4a7c15U;
    for (uint32_t at = (uint32_t)(hash >> 32) + (uint32_t)(hash >> 48);; at++) {
        NamedPoint *slot = &names->slots[at & names->mask];
        if (slot->point == 0 ||
            (slot->on_surface == on_surface && slot->on_diagram == on_diagram)) {
            slot->on_surface = on_surface;
            slot->on_diagram = on_diagram;
            return slot;
        }
    }
}

static uint32_t number_corner(Cut *cut, const Names *names, const Fragment *fragment,
                              const FragmentCorner *corner) {
    uint32_t triangle = fragment->triangle;
    if (corner->place < ON_EDGE) {
        return cut->triangles[3 * triangle + corner->place];
    }
    if (corner->place < IN_TRIANGLE) {
        uint32_t edge = 3 * triangle + corner->place - ON_EDGE;
        edge = edge < cut->twins[edge] ? edge : cut->twins[edge];
        NamedPoint *slot = look_up(names, edge, corner->name);
        if (slot->point == 0) {
            slot->point = place_on_edge(cut, edge, corner->name);
        }
        return slot->point;
    }
    FaceStep step = cut->diagram.steps[corner->name];
    uint32_t edge = forward_edge(&cut->diagram, step.edge);
    NamedPoint *slot = look_up(names, ~triangle, edge);
    if (slot->point == 0) {
        slot->point = place_in_triangle(cut, triangle, corner->face, step.third);
        /* In the face's first cell, its outline arrives here and goes on along the step. */
        bool goes_in =
            (fragment->cell == cut->diagram.faces[corner->face].cells[0]) == (edge == step.edge);
        ARRAY_APPEND(
            &cut->crossings,
            (Crossing){edge, slot->point, cut->solid->triangle_parts[triangle], goes_in ? 1 : -1});
    }
    return slot->point;
}

static void join_fragment(Cut *cut, const Names *names, const Fragment *fragment) {
    FragmentCorner *corners = fragment->corners;
    for (uint32_t i = 0; i < fragment->corner_count; i++) {
        corners[i].point = number_corner(cut, names, fragment, &corners[i]);
    }
    const FragmentCorner *from = &corners[fragment->corner_count - 1];
    for (uint32_t i = 0; i < fragment->corner_count; from = &corners[i++]) {
        if (from->face == NONE) {
            brz_weld_points(cut, from->point, corners[i].point);
        } else if (fragment->cell == cut->diagram.faces[from->face].cells[0]) {
            ARRAY_APPEND(&cut->segments, (Segment){{corners[i].point, from->point},
                                                   from->face,
                                                   cut->solid->triangle_parts[fragment->triangle]});
        }
    }
}

/* Returns how many points splitting made. */
static uint32_t gather_fragments(Cut *cut) {
    size_t count = 0, sides_in_faces = 0, in_triangles = 0, on_edges = 0;
    for (uint32_t b = 0; b < cut->batch_count; b++) {
        count += cut->batches[b].count;
    }
    SCRATCH_RESERVE(cut->arena, &cut->fragments, count);
    for (uint32_t b = 0; b < cut->batch_count; b++) {
        for (uint32_t i = 0; i < cut->batches[b].count; i++) {
            Fragment fragment = cut->batches[b].items[i];
            ARRAY_APPEND(&cut->fragments, fragment);
            for (uint32_t k = 0; k < fragment.corner_count; k++) {
                uint32_t place = fragment.corners[k].place;
                sides_in_faces += fragment.corners[k].face != NONE;
                in_triangles += place == IN_TRIANGLE;
                on_edges += place - ON_EDGE < 3;
            }
        }
    }
    SCRATCH_RESERVE(cut->arena, &cut->segments, sides_in_faces / 2);
    SCRATCH_RESERVE(cut->arena, &cut->crossings, in_triangles / 3);
    /* Three fragments have a point in a triangle, and four one on an edge. */
    return (uint32_t)(in_triangles / 3 + on_edges / 4);
}

void brz_join_fragments(Cut *cut) {
    uint32_t made = gather_fragments(cut), own = cut->solid->point_count;
    cut->point_count = cut->first_made = own + cut->diagram.vertex_count;
    Vec3 *points = SCRATCH(cut->arena, Vec3, (size_t)cut->first_made + made);
    memcpy(points, cut->points, own * sizeof *points);
    memcpy(points + own, cut->diagram.vertices, cut->diagram.vertex_count * sizeof *points);
    cut->probes = cut->probes == cut->points ? points : cut->probes;
    cut->points = points;
    cut->welded = sets_create(cut->arena, cut->first_made + made);
    cut->weights = SCRATCH(cut->arena, Weights, made);

    ArenaMark mark = arena_mark(cut->arena);
    Names names = {.mask = 15};
    while (names.mask < 2 * (size_t)made) {
        names.mask = 2 * names.mask + 1;
    }
    names.slots = SCRATCH_ZEROED(cut->arena, NamedPoint, (size_t)names.mask + 1);
    for (uint32_t i = 0; i < cut->fragments.count; i++) {
        join_fragment(cut, &names, &cut->fragments.items[i]);
    }
    brz_arena_rewind(cut->arena, mark);
}
