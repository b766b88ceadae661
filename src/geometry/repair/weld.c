/* Joins what a file or a modeller left apart: split vertices, small gaps and T-junctions. */
#include "base/sets.h"
#include "base/sort.h"
#include "geometry/box_tree.h"
#include "geometry/repair/repair.h"

/* A point moves by no more than this share of its shortest open edge, so details survive. */
#define MOST_OF_AN_EDGE 0.25

static uint64_t position_key(brz_vec3 position) {
    float values[3] = {position.x + 0.0F, position.y + 0.0F, position.z + 0.0F}; /* -0 becomes 0 */
    uint32_t bits[3];
    memcpy(bits, values, sizeof bits);
    return ((uint64_t)bits[0] << 32 | bits[1]) + bits[2] * 0xbf58476d1ce4e5b9U;
}

static bool same_position(brz_vec3 a, brz_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static void drop_collapsed(Repair *repair) {
    ArenaMark mark = arena_mark(repair->arena);
    bool *dropped = SCRATCH(repair->arena, bool, triangle_count_of(repair));
    for (uint32_t t = 0; t < triangle_count_of(repair); t++) {
        const uint32_t *corners = &repair->corners.items[3 * t];
        dropped[t] =
            corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0];
    }
    brz_drop_triangles(repair, dropped);
    brz_arena_rewind(repair->arena, mark);
    brz_relink(repair);
}

/* Lists one edge of each ring that has an odd number. */
static IndexArray list_open_edges(const Repair *repair) {
    const uint32_t *links = repair->links.items;
    IndexArray open = {0};
    for (uint32_t first = 0; first < repair->links.count; first++) {
        /* A ring rises, and falls once, from its last edge. */
        if (links[first] <= first) {
            bool is_odd = true;
            for (uint32_t edge = links[first]; edge != first; edge = links[edge]) {
                is_odd = !is_odd;
            }
            if (is_odd) {
                SCRATCH_PUSH(repair->arena, &open, first);
            }
        }
    }
    return open;
}

void brz_join_vertices(Repair *repair) {
    Arena *arena = repair->arena;
    const Draft *draft = &repair->draft;
    uint32_t count = 3 * triangle_count_of(repair);
    SCRATCH_RESERVE(arena, &repair->points, draft->vertices.count);
    repair->corners = (IndexArray){SCRATCH(arena, uint32_t, count), count, count};
    repair->links = (IndexArray){SCRATCH(arena, uint32_t, count), count, count};
    ArenaMark mark = arena_mark(arena);
    int bits = table_bits_for(draft->vertices.count);
    uint32_t *table = blank_indices(arena, (size_t)1 << bits);
    uint32_t *points = blank_indices(arena, draft->vertices.count);
    for (uint32_t corner = 0; corner < count; corner++) {
        uint32_t vertex = draft->triangles.items[corner / 3].corners[corner % 3];
        if (points[vertex] == NO_INDEX) {
            brz_vec3 position = draft->vertices.items[vertex].position;
            size_t slot = table_slot(position_key(position), bits);
            while (table[slot] != NO_INDEX &&
                   !same_position(repair->points.items[table[slot]], position)) {
                slot = (slot + 1) & (((size_t)1 << bits) - 1);
            }
            if (table[slot] == NO_INDEX) {
                table[slot] = repair->points.count;
                ARRAY_APPEND(&repair->points, position);
            } else {
                repair->report.joined_vertices++;
            }
            points[vertex] = table[slot];
        }
        repair->corners.items[corner] = points[vertex];
    }
    brz_arena_rewind(arena, mark);
    drop_collapsed(repair);
    repair->report.open_edges = list_open_edges(repair).count;
}

/* An earlier triangle on the same three points that faces the given way, or NO_INDEX. */
static uint32_t find_copy(const Repair *repair, uint32_t t, bool same_way) {
    const uint32_t *corners = repair->corners.items;
    for (uint32_t edge = repair->links.items[3 * t]; edge != 3 * t;
         edge = repair->links.items[edge]) {
        if (edge < 3 * t && corners[edge_before(edge)] == corners[3 * t + 2] &&
            (corners[edge] == corners[3 * t]) == same_way) {
            return edge / 3;
        }
    }
    return NO_INDEX;
}

/* Whether the edge's ring runs each way equally often. */
static bool is_balanced(const Repair *repair, uint32_t first) {
    int balance = 1;
    for (uint32_t edge = repair->links.items[first]; edge != first;
         edge = repair->links.items[edge]) {
        balance += repair->corners.items[edge] == repair->corners.items[first] ? 1 : -1;
    }
    return balance == 0;
}

/* Whether so little of the surface is not doubled that it must be a sheet drawn from both sides. */
static bool is_two_sided(const Repair *repair, const bool *doubled) {
    double areas[2] = {0, 0};
    for (uint32_t t = 0; t < triangle_count_of(repair); t++) {
        areas[doubled[t]] += v3_length(normal_at(repair, t));
    }
    return areas[false] < 0.1 * areas[true];
}

/* Marks the later of two triangles on the same points. Two solids that touch or cross may well have
 * a face in common, so where other triangles border on the pair, it stays: always if it is back to
 * back, and otherwise if the surface is closed with it. */
static void mark_copies(Repair *repair, bool same_way, bool *dropped) {
    uint32_t count = triangle_count_of(repair);
    bool *doubled = SCRATCH_ZEROED(repair->arena, bool, count);
    bool any = false;
    for (uint32_t t = 0; t < count; t++) {
        uint32_t copy = find_copy(repair, t, same_way);
        dropped[t] = copy != NO_INDEX;
        if (dropped[t]) {
            any = doubled[t] = doubled[copy] = true;
        }
    }
    if (!any) {
        return;
    }
    const uint32_t *links = repair->links.items;
    uint32_t *sets = sets_create(repair->arena, count);
    for (uint32_t edge = 0; edge < 3 * count; edge++) {
        uint32_t next = links[edge];
        while (doubled[edge / 3] && !doubled[next / 3]) {
            next = links[next];
        }
        sets_join(sets, edge / 3, doubled[edge / 3] ? next / 3 : edge / 3);
    }
    bool *bordered = SCRATCH_ZEROED(repair->arena, bool, count);
    bool *unbalanced = SCRATCH_ZEROED(repair->arena, bool, count);
    for (uint32_t edge = 0; edge < 3 * count; edge++) {
        if (doubled[edge / 3]) {
            uint32_t root = sets_root(sets, edge / 3);
            bordered[root] |= !doubled[links[edge] / 3];
            unbalanced[root] = unbalanced[root] || (same_way && !is_balanced(repair, edge));
        }
    }
    bool is_sheet = !same_way && is_two_sided(repair, doubled);
    for (uint32_t t = 0; t < count; t++) {
        uint32_t root = sets_root(sets, t);
        dropped[t] &= !bordered[root] || unbalanced[root] || is_sheet;
        /* Its few single faces close what the artist meant to be closed. */
        if (is_sheet && bordered[root] && repair->def.open_shells == BRZ_OPEN_SHELLS_AUTO) {
            repair->def.open_shells = BRZ_OPEN_SHELLS_THICKEN;
        }
    }
}

static void drop_repeats(Repair *repair) {
    ArenaMark mark = arena_mark(repair->arena);
    bool *dropped = SCRATCH(repair->arena, bool, triangle_count_of(repair));
    for (int same_way = 1; same_way >= 0; same_way--) {
        mark_copies(repair, same_way, dropped);
        if (brz_drop_triangles(repair, dropped)) {
            brz_relink(repair);
        }
    }
    brz_arena_rewind(repair->arena, mark);
}

/* The ends of the open edges. End i is the start of edges.items[i / 2] if i is even. */
typedef struct Border {
    IndexArray edges;
    IndexArray points; /* each once */
    Buckets ends;      /* for each of those points */
    BoxTree tree;      /* of those points */
} Border;

static uint32_t corner_at_end(const Border *border, uint32_t end) {
    uint32_t edge = border->edges.items[end / 2];
    return end % 2 ? edge_after(edge) : edge;
}

static Border find_border(const Repair *repair) {
    Arena *arena = repair->arena;
    Border border = {.edges = list_open_edges(repair)};
    uint32_t count = 2 * border.edges.count;
    if (count == 0) {
        return border;
    }
    uint32_t *numbers = blank_indices(arena, repair->points.count);
    uint32_t *keys = SCRATCH(arena, uint32_t, count);
    Box *boxes = SCRATCH(arena, Box, count < repair->points.count ? count : repair->points.count);
    for (uint32_t end = 0; end < count; end++) {
        uint32_t point = repair->corners.items[corner_at_end(&border, end)];
        if (numbers[point] == NO_INDEX) {
            numbers[point] = border.points.count;
            boxes[numbers[point]] = bounds_of_points(&repair->points.items[point], 1);
            SCRATCH_PUSH(arena, &border.points, point);
        }
        keys[end] = numbers[point];
    }
    border.ends = brz_fill_buckets(arena, keys, count, border.points.count);
    border.tree = brz_build_box_tree(arena, boxes, border.points.count);
    return border;
}

static Vec3 border_point(const Repair *repair, const Border *border, uint32_t i) {
    return v3_widen(repair->points.items[border->points.items[i]]);
}

/* The far end of the k-th open edge at a point of the border. */
static Vec3 border_neighbour(const Repair *repair, const Border *border, IndexList ends,
                             uint32_t k) {
    return point_at_corner(repair, corner_at_end(border, ends.items[k] ^ 1));
}

static double weld_reach(const Repair *repair, const Border *border, uint32_t i) {
    double reach = repair->gap;
    IndexList ends = bucket_at(&border->ends, i);
    for (uint32_t k = 0; k < ends.count; k++) {
        double length =
            v3_distance(border_point(repair, border, i), border_neighbour(repair, border, ends, k));
        reach = smaller(reach, MOST_OF_AN_EDGE * length);
    }
    return larger(reach, smaller(repair->noise, repair->gap));
}

/* Moves each point of the border to the nearest earlier one within reach that has not moved. */
static bool weld_gaps(Repair *repair, const Border *border) {
    uint32_t *targets = sets_create(repair->arena, repair->points.count);
    uint32_t welded = 0;
    for (uint32_t i = 0; i < border->points.count; i++) {
        Vec3 position = border_point(repair, border, i);
        double reach = weld_reach(repair, border, i);
        uint32_t point = border->points.items[i];
        BoxQuery query = box_query(&border->tree, box_expand((Box){position, position}, reach));
        for (uint32_t near; box_query_next(&query, &near);) {
            uint32_t other = border->points.items[near];
            double distance = v3_distance(position, border_point(repair, border, near));
            if (near < i && targets[other] == other && distance <= reach) {
                targets[point] = other;
                reach = distance;
            }
        }
        welded += targets[point] != point;
    }
    for (uint32_t corner = 0; corner < repair->corners.count; corner++) {
        repair->corners.items[corner] = targets[repair->corners.items[corner]];
    }
    repair->report.welded_vertices += welded;
    return welded > 0;
}

static DraftVertex mix_vertices(DraftVertex a, DraftVertex b, double share) {
    Vec3 normal = v3_normalize(v3_lerp(v3_widen(a.normal), v3_widen(b.normal), share));
    DraftVertex mixed = {.normal = v3_narrow(normal)};
    for (int k = 0; k < 2; k++) {
        mixed.uv[k] = (float)(a.uv[k] + (b.uv[k] - a.uv[k]) * share);
    }
    for (int k = 0; k < 4; k++) {
        mixed.color[k] = (uint8_t)(a.color[k] + (b.color[k] - a.color[k]) * share + 0.5);
    }
    mixed.extras = brz_blend_extras(&a.extras, &b.extras, &a.extras, (float)share, 0);
    return mixed;
}

/* Splits off the start of an edge, up to the point, as a triangle of its own. */
static void split_edge(Repair *repair, uint32_t edge, uint32_t point) {
    Draft *draft = &repair->draft;
    DraftTriangle first = draft->triangles.items[edge / 3];
    Vec3 start = point_at_corner(repair, edge);
    double share = v3_distance(start, v3_widen(repair->points.items[point])) /
                   v3_distance(start, point_at_corner(repair, edge_after(edge)));
    DraftVertex mixed =
        mix_vertices(draft->vertices.items[first.corners[edge % 3]],
                     draft->vertices.items[first.corners[(edge + 1) % 3]], smaller(share, 1));
    mixed.position = repair->points.items[point];
    uint32_t vertex = draft_add_vertex(draft, mixed);
    uint32_t corners[3];
    memcpy(corners, &repair->corners.items[edge / 3 * 3], sizeof corners);
    first.corners[(edge + 1) % 3] = vertex;
    corners[(edge + 1) % 3] = point;
    brz_add_triangle(repair, first, corners[0], corners[1], corners[2]);
    draft->triangles.items[edge / 3].corners[edge % 3] = vertex;
    repair->corners.items[edge] = point;
    repair->report.t_junctions++;
}

static double distance_from_line(Vec3 point, Vec3 start, Vec3 direction) {
    return v3_length(v3_cross(v3_sub(point, start), direction));
}

/* Whether a point of the border lies on the line, and has an open edge along it. */
static bool runs_along(const Repair *repair, const Border *border, uint32_t i, Vec3 start,
                       Vec3 direction) {
    Vec3 position = border_point(repair, border, i);
    if (distance_from_line(position, start, direction) > weld_reach(repair, border, i)) {
        return false;
    }
    IndexList ends = bucket_at(&border->ends, i);
    for (uint32_t k = 0; k < ends.count; k++) {
        Vec3 end = border_neighbour(repair, border, ends, k);
        double slack = smaller(2 * repair->gap, 0.1 * v3_distance(position, end));
        if (distance_from_line(end, position, direction) <= slack) {
            return true;
        }
    }
    return false;
}

typedef struct Junction {
    uint32_t edge, point;
} Junction;

typedef ARRAY(Junction) Junctions;
typedef ARRAY(Keyed) KeyedArray;

/* Appends the points of the border that lie on an open edge, in order along it. */
static void find_junctions(const Repair *repair, const Border *border, uint32_t edge,
                           KeyedArray *found, Junctions *junctions) {
    const uint32_t *corners = &repair->corners.items[edge / 3 * 3];
    Vec3 start = point_at_corner(repair, edge);
    Vec3 span = v3_sub(point_at_corner(repair, edge_after(edge)), start);
    RayQuery query = brz_ray_query(&border->tree, start, span, 1);
    query.radius = smaller(repair->gap, MOST_OF_AN_EDGE * v3_length(span));
    found->count = 0;
    for (uint32_t i; brz_ray_query_next(&query, &i);) {
        uint32_t point = border->points.items[i];
        Vec3 offset = v3_sub(border_point(repair, border, i), start);
        double share = v3_dot(offset, span) / v3_dot(span, span);
        if (point != corners[0] && point != corners[1] && point != corners[2] && share > 0 &&
            share < 1 && runs_along(repair, border, i, start, v3_normalize(span))) {
            SCRATCH_PUSH(repair->arena, found, (Keyed){(uint64_t)(share * 0x1p32), point});
        }
    }
    brz_sort_keyed(repair->arena, found->items, found->count);
    for (uint32_t i = 0; i < found->count; i++) {
        SCRATCH_PUSH(repair->arena, junctions, (Junction){edge, found->items[i].item});
    }
}

/* Splits at most one edge of each triangle. Returns whether it split any. */
static bool split_junctions(Repair *repair, const Border *border) {
    Junctions junctions = {0};
    KeyedArray found = {0};
    for (uint32_t i = 0; i < border->edges.count; i++) {
        uint32_t edge = border->edges.items[i];
        if (junctions.count == 0 || junctions.items[junctions.count - 1].edge / 3 != edge / 3) {
            find_junctions(repair, border, edge, &found, &junctions);
        }
    }
    for (uint32_t i = 0; i < junctions.count; i++) {
        split_edge(repair, junctions.items[i].edge, junctions.items[i].point);
    }
    return junctions.count > 0;
}

void brz_mend_seams(Repair *repair) {
    drop_repeats(repair);
    if (repair->gap == 0) {
        return;
    }
    Border border = find_border(repair);
    if (border.edges.count > 0 && weld_gaps(repair, &border)) {
        drop_collapsed(repair);
        drop_repeats(repair);
        border = find_border(repair);
    }
    for (int side = 0; side < 3 && split_junctions(repair, &border); side++) {
        brz_relink(repair);
        border = find_border(repair);
    }
}
