/* Which triangles are neighbours, and which way they face. */
#include "base/sort.h"
#include "geometry/repair/repair.h"

/* Faces within this angle about an edge (in quarter turns, roughly) have no solid between them. */
#define SAME_ANGLE 1e-3

uint32_t brz_add_triangle(Repair *repair, DraftTriangle triangle, uint32_t a, uint32_t b,
                          uint32_t c) {
    uint32_t corners[3] = {a, b, c};
    SCRATCH_PUSH(repair->arena, &repair->draft.triangles, triangle);
    for (int k = 0; k < 3; k++) {
        SCRATCH_PUSH(repair->arena, &repair->corners, corners[k]);
        SCRATCH_PUSH(repair->arena, &repair->links, NO_INDEX);
    }
    repair->report.added_triangles++;
    return repair->corners.count - 3;
}

static void swap_indices(uint32_t *a, uint32_t *b) {
    uint32_t first = *a;
    *a = *b;
    *b = first;
}

static uint32_t turned_edge(uint32_t edge) {
    return edge == NO_INDEX ? edge : edge + 2 - 2 * (edge % 3);
}

void brz_turn_triangle(Repair *repair, uint32_t triangle) {
    DraftTriangle *drawn = &repair->draft.triangles.items[triangle];
    uint32_t *corners = &repair->corners.items[3 * triangle];
    swap_indices(&drawn->corners[1], &drawn->corners[2]);
    swap_indices(&corners[1], &corners[2]);
    drawn->is_turned = !drawn->is_turned;
    uint32_t *links = &repair->links.items[3 * triangle];
    uint32_t turned[3] = {turned_edge(links[2]), turned_edge(links[1]), turned_edge(links[0])};
    memcpy(links, turned, sizeof turned);
}

bool brz_drop_triangles(Repair *repair, const bool *dropped) {
    uint32_t count = triangle_count_of(repair);
    uint32_t kept = 0;
    for (uint32_t t = 0; t < count; t++) {
        if (!dropped[t] && kept++ < t) {
            repair->draft.triangles.items[kept - 1] = repair->draft.triangles.items[t];
            memcpy(&repair->corners.items[3 * (kept - 1)], &repair->corners.items[3 * t],
                   3 * sizeof(uint32_t));
        }
    }
    repair->draft.triangles.count = kept;
    repair->corners.count = repair->links.count = 3 * kept;
    repair->report.dropped_triangles += count - kept;
    return kept < count;
}

static uint64_t edge_key(const uint32_t *corners, uint32_t edge) {
    uint64_t a = corners[edge];
    uint64_t b = corners[edge_after(edge)];
    return a < b ? a << 32 | b : b << 32 | a;
}

void brz_ring_edges(Arena *arena, const uint32_t *corners, uint32_t count, uint32_t *links) {
    ArenaMark mark = arena_mark(arena);
    int bits = table_bits_for(count);
    uint32_t *table = blank_indices(arena, (size_t)1 << bits);
    for (uint32_t edge = 0; edge < count; edge++) {
        uint64_t key = edge_key(corners, edge);
        size_t slot = table_slot(key, bits);
        while (table[slot] != NO_INDEX && edge_key(corners, table[slot]) != key) {
            slot = (slot + 1) & (((size_t)1 << bits) - 1);
        }
        links[edge] = edge;
        if (table[slot] != NO_INDEX) {
            swap_indices(&links[edge], &links[table[slot]]);
        }
        table[slot] = edge;
    }
    brz_arena_rewind(arena, mark);
}

void brz_relink(Repair *repair) {
    brz_ring_edges(repair->arena, repair->corners.items, repair->corners.count,
                   repair->links.items);
}

static bool is_pair(const uint32_t *links, uint32_t edge) {
    return links[edge] != edge && links[links[edge]] == edge;
}

/* Two open solids that touch may have faces back to back, which meet at the edge of their holes. */
static bool continues_surface(const Repair *repair, uint32_t edge) {
    uint32_t other = repair->links.items[edge];
    return is_pair(repair->links.items, edge) &&
           (repair->is_piece || repair->corners.items[edge] == repair->corners.items[other] ||
            !is_fold(normal_at(repair, edge / 3), normal_at(repair, other / 3)));
}

/* Labels the patch of `seed`: all that is reached over edges of just two triangles. Turns those
 * that disagree with the greater part of its area. */
static void orient_patch(const Repair *repair, uint32_t seed, uint32_t *patches, bool *turned,
                         uint32_t *queue) {
    const uint32_t *links = repair->links.items;
    double areas[2] = {0, 0};
    uint32_t count = 1;
    queue[0] = seed;
    patches[seed] = seed;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t t = queue[i];
        areas[turned[t]] += v3_length(normal_at(repair, t));
        for (uint32_t edge = 3 * t; edge < 3 * t + 3; edge++) {
            uint32_t other = links[edge] / 3;
            if (patches[other] == NO_INDEX && continues_surface(repair, edge)) {
                bool disagree = repair->corners.items[edge] == repair->corners.items[links[edge]];
                patches[other] = seed;
                turned[other] = turned[t] != disagree;
                queue[count++] = other;
            }
        }
    }
    for (uint32_t i = 0; i < count && areas[1] > areas[0]; i++) {
        turned[queue[i]] = !turned[queue[i]];
    }
}

/* Returns the patch of each triangle. */
static uint32_t *orient_patches(Repair *repair) {
    uint32_t count = triangle_count_of(repair);
    uint32_t *patches = blank_indices(repair->arena, count);
    uint32_t *queue = SCRATCH(repair->arena, uint32_t, count);
    bool *turned = SCRATCH_ZEROED(repair->arena, bool, count);
    bool any_turned = false;
    for (uint32_t t = 0; t < count; t++) {
        if (patches[t] == NO_INDEX) {
            orient_patch(repair, t, patches, turned, queue);
        }
    }
    for (uint32_t t = 0; t < count; t++) {
        if (turned[t]) {
            brz_turn_triangle(repair, t);
            any_turned = true;
        }
    }
    if (any_turned) {
        brz_relink(repair);
    }
    return patches;
}

static bool runs_forward(const Repair *repair, uint32_t edge) {
    return repair->corners.items[edge] < repair->corners.items[edge_after(edge)];
}

/* Rises with the angle of (x, y), from 0 to 4. */
static double pseudo_angle(double x, double y) {
    double sum = fabs(x) + fabs(y);
    double share = sum > 0 ? x / sum : 1;
    return y < 0 ? 3 + share : 1 - share;
}

/* Sorts a ring counter-clockwise about its forward direction. In that order a solid begins at a
 * backward edge, and ends at a forward one. */
static void sort_about_edge(const Repair *repair, Keyed *ring, uint32_t count) {
    Vec3 start = point_at_corner(repair, ring[0].item);
    Vec3 axis = v3_normalize(v3_sub(point_at_corner(repair, edge_after(ring[0].item)), start));
    axis = v3_scale(axis, runs_forward(repair, ring[0].item) ? 1 : -1);
    Vec3 x = v3_perpendicular(axis);
    Vec3 y = v3_cross(axis, x);
    for (uint32_t i = 0; i < count; i++) {
        Vec3 wing = v3_sub(point_at_corner(repair, edge_before(ring[i].item)), start);
        double angle = pseudo_angle(v3_dot(wing, x), v3_dot(wing, y));
        angle += runs_forward(repair, ring[i].item) ? 0 : SAME_ANGLE;
        ring[i].key = (uint64_t)((angle < 4 ? angle : angle - 4) * 0x1p28);
    }
    brz_sort_keyed(repair->arena, ring, count);
}

/* Pairs the edges of a patch that has just two in the ring, since they belong to one surface.
 * Returns how many edges are left, at the start of `ring`. */
static uint32_t pair_within_patches(Repair *repair, Keyed *ring, uint32_t count) {
    brz_sort_keyed(repair->arena, ring, count);
    uint32_t left = 0;
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && ring[end].key == ring[first].key) {
            end++;
        }
        if (end - first == 2 &&
            runs_forward(repair, ring[first].item) != runs_forward(repair, ring[first + 1].item)) {
            make_twins(repair->links.items, ring[first].item, ring[first + 1].item);
            continue;
        }
        while (first < end) {
            ring[left++] = ring[first++];
        }
    }
    return left;
}

/* Whether as many solids begin as end, but some of them overlap. */
static bool solids_overlap(const Repair *repair, const Keyed *ring, uint32_t count) {
    uint32_t forward = 0;
    bool alternate = true;
    for (uint32_t i = 0; i < count; i++) {
        bool is_forward = runs_forward(repair, ring[i].item);
        forward += is_forward;
        alternate = alternate && is_forward != runs_forward(repair, ring[(i + 1) % count].item);
    }
    return 2 * forward == count && !alternate;
}

/* Angles cannot tell overlapping solids apart, but a file lists each one's triangles together. */
static void pair_in_order(Repair *repair, Keyed *ring, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        ring[i].key = (uint64_t)runs_forward(repair, ring[i].item) << 32 | ring[i].item;
    }
    brz_sort_keyed(repair->arena, ring, count);
    for (uint32_t i = 0; i < count / 2; i++) {
        make_twins(repair->links.items, ring[i].item, ring[count / 2 + i].item);
    }
}

/* Pairs faces across the solid between them, as brackets are matched. */
static void pair_ring(Repair *repair, Keyed *ring, uint32_t count) {
    uint32_t *links = repair->links.items;
    count = pair_within_patches(repair, ring, count);
    if (count < 2) {
        return;
    }
    sort_about_edge(repair, ring, count);
    if (solids_overlap(repair, ring, count)) {
        pair_in_order(repair, ring, count);
        return;
    }
    ArenaMark mark = arena_mark(repair->arena);
    uint32_t *begun = SCRATCH(repair->arena, uint32_t, count);
    uint32_t depth = 0;
    for (uint32_t i = 0; i < 2 * count; i++) {
        uint32_t edge = ring[i % count].item;
        if (!runs_forward(repair, edge)) {
            if (i < count) {
                begun[depth++] = edge;
            }
        } else if (links[edge] == NO_INDEX && depth > 0) {
            make_twins(links, edge, begun[--depth]);
        }
    }
    brz_arena_rewind(repair->arena, mark);
}

void brz_pair_edges(Repair *repair) {
    uint32_t *links = repair->links.items;
    const uint32_t *corners = repair->corners.items;
    uint32_t count = repair->corners.count;
    uint32_t edge = 0;
    while (edge < count && is_pair(links, edge) && corners[edge] != corners[links[edge]]) {
        edge++;
    }
    if (edge == count) {
        return;
    }
    ArenaMark mark = arena_mark(repair->arena);
    const uint32_t *patches = orient_patches(repair);
    bool *done = SCRATCH_ZEROED(repair->arena, bool, count);
    ARRAY(Keyed) ring = {0};
    for (uint32_t first = 0; first < count; first++) {
        if (!done[first] && is_pair(links, first) && corners[first] != corners[links[first]]) {
            done[first] = done[links[first]] = true;
        }
        ring.count = 0;
        for (edge = first; !done[edge]; edge = links[edge]) {
            SCRATCH_PUSH(repair->arena, &ring, (Keyed){patches[edge / 3], edge});
            done[edge] = true;
        }
        for (uint32_t i = 0; i < ring.count; i++) {
            links[ring.items[i].item] = NO_INDEX;
        }
        if (ring.count > 2) {
            repair->report.non_manifold_edges++;
            pair_ring(repair, ring.items, ring.count);
        }
    }
    brz_arena_rewind(repair->arena, mark);
}

void brz_part_points(Repair *repair) {
    uint32_t count = repair->corners.count;
    const uint32_t *links = repair->links.items;
    const brz_vec3 *old_points = repair->points.items;
    uint32_t *corners = blank_indices(repair->arena, count);
    uint32_t capacity = repair->points.count;
    repair->points.items = SCRATCH(repair->arena, brz_vec3, capacity);
    repair->points.capacity = capacity;
    repair->points.count = 0;
    for (uint32_t first = 0; first < count; first++) {
        if (corners[first] != NO_INDEX) {
            continue;
        }
        uint32_t point = repair->points.count;
        SCRATCH_PUSH(repair->arena, &repair->points, old_points[repair->corners.items[first]]);
        uint32_t edge = first;
        do {
            corners[edge] = point;
            edge = links[edge_before(edge)];
        } while (edge != first && edge != NO_INDEX);
        bool is_open = edge == NO_INDEX;
        for (edge = first; is_open && links[edge] != NO_INDEX;) {
            edge = edge_after(links[edge]);
            corners[edge] = point;
        }
    }
    repair->corners = (IndexArray){corners, count, count};
}
