/* The separating-axis test gives the direction in which two hulls overlap least, and a plane
 * across that direction then divides the shared space between them. */
#include "prop/overlap.h"

#include "geometry/box_tree.h"

#include <string.h>

enum { MAX_EDGES = 3 * HULL_MAX_VERTICES };

/* One hull of an occupant, in the coordinates that all share. */
typedef struct Convex {
    Occupant *occupant;
    Hull *hull;
    Vec3 vertices[HULL_MAX_VERTICES];
    double size;
} Convex;

/* The axes point from the first to the second. */
typedef struct Overlap {
    Vec3 axis; /* along which they overlap least */
    double depth;
    Vec3 cut; /* along which they overlap by the least share of themselves */
    double loss;
} Overlap;

typedef struct Span {
    double low, high;
} Span;

typedef struct Edge {
    uint8_t from, to;
} Edge;

static Box place(Convex *convex) {
    Box bounds = box_empty();
    for (uint32_t v = 0; v < convex->hull->vertex_count; v++) {
        Vec3 scaled = v3_scale(v3_widen(convex->hull->vertices[v]), convex->occupant->scale);
        convex->vertices[v] = pose_apply(convex->occupant->pose, scaled);
        bounds = box_include(bounds, convex->vertices[v]);
    }
    return bounds;
}

static uint32_t list_edges(const Hull *hull, Edge *edges) {
    uint32_t count = 0;
    for (uint32_t f = 0; f < hull->face_count; f++) {
        uint8_t from = hull->corners[hull->face_starts[f + 1] - 1];
        for (uint32_t c = hull->face_starts[f]; c < hull->face_starts[f + 1]; c++) {
            if (from < hull->corners[c] && count < MAX_EDGES) {
                edges[count++] = (Edge){from, hull->corners[c]};
            }
            from = hull->corners[c];
        }
    }
    return count;
}

static Span span_of(const Convex *convex, Vec3 axis) {
    Span span = {INFINITY, -INFINITY};
    for (uint32_t v = 0; v < convex->hull->vertex_count; v++) {
        double along = v3_dot(convex->vertices[v], axis);
        span = (Span){smaller(span.low, along), larger(span.high, along)};
    }
    return span;
}

static void try_axis(const Convex *a, const Convex *b, Vec3 axis, Overlap *least) {
    Span first = span_of(a, axis);
    Span second = span_of(b, axis);
    double depth = smaller(first.high - second.low, second.high - first.low);
    axis = v3_scale(axis, depth == first.high - second.low ? 1 : -1);
    if (depth < least->depth) {
        least->depth = depth;
        least->axis = axis;
    }
    double loss = depth / (first.high - first.low) + depth / (second.high - second.low);
    if (loss < least->loss) {
        least->loss = loss;
        least->cut = axis;
    }
}

/* Stops as soon as the depth is known to be `slack` or less. */
static Overlap find_overlap(const Convex *a, const Convex *b, double slack) {
    Overlap least = {.depth = INFINITY, .loss = INFINITY};
    const Convex *both[] = {a, b};
    for (int side = 0; side < 2; side++) {
        const Hull *hull = both[side]->hull;
        for (uint32_t f = 0; f < hull->face_count && least.depth > slack; f++) {
            Quat rotation = both[side]->occupant->pose.rotation;
            try_axis(a, b, quat_rotate(rotation, v3_widen(hull->faces[f].normal)), &least);
        }
    }
    if (least.depth <= slack) {
        return least;
    }
    Edge first[MAX_EDGES];
    Edge second[MAX_EDGES];
    uint32_t first_count = list_edges(a->hull, first);
    uint32_t second_count = list_edges(b->hull, second);
    for (uint32_t i = 0; i < first_count && least.depth > slack; i++) {
        Vec3 along = v3_sub(a->vertices[first[i].to], a->vertices[first[i].from]);
        for (uint32_t k = 0; k < second_count; k++) {
            Vec3 axis =
                v3_cross(along, v3_sub(b->vertices[second[k].to], b->vertices[second[k].from]));
            if (v3_length(axis) > 1e-6 * a->size * b->size) {
                try_axis(a, b, v3_normalize(axis), &least);
            }
        }
    }
    return least;
}

/* Keeps the points p with dot(axis, p) <= limit, of which there are some. */
static void clip(Arena *arena, Convex *convex, Vec3 axis, double limit) {
    const Hull *hull = convex->hull;
    brz_vec3 kept[HULL_MAX_VERTICES + MAX_EDGES];
    double heights[HULL_MAX_VERTICES];
    uint32_t count = 0;
    for (uint32_t v = 0; v < hull->vertex_count; v++) {
        heights[v] = v3_dot(convex->vertices[v], axis) - limit;
        if (heights[v] <= 0) {
            kept[count++] = hull->vertices[v];
        }
    }
    if (count == hull->vertex_count || count == 0) {
        return;
    }
    Edge edges[MAX_EDGES];
    for (uint32_t i = 0, edge_count = list_edges(hull, edges); i < edge_count; i++) {
        double from = heights[edges[i].from];
        double to = heights[edges[i].to];
        if (from * to < 0) {
            kept[count++] =
                v3_narrow(v3_lerp(v3_widen(hull->vertices[edges[i].from]),
                                  v3_widen(hull->vertices[edges[i].to]), from / (from - to)));
        }
    }
    *convex->hull = brz_hull_of_points(arena, kept, count);
    convex->occupant->is_trimmed = true;
    place(convex);
}

/* `weak` has the lower rank, if they differ. */
static void trim_pair(Arena *arena, Convex *weak, Convex *strong) {
    double slack = 2e-4 * smaller(weak->size, strong->size);
    Overlap overlap = find_overlap(weak, strong, slack);
    if (overlap.depth <= slack) {
        return;
    }
    Span first = span_of(weak, overlap.cut);
    Span second = span_of(strong, overlap.cut);
    Rank rank = weak->occupant->rank;
    if (rank < strong->occupant->rank && second.low - first.low > 0.2 * (first.high - first.low)) {
        clip(arena, weak, overlap.cut, second.low);
    } else if (rank != RANK_PARTICLE) {
        double middle = (larger(first.low, second.low) + smaller(first.high, second.high)) / 2;
        clip(arena, weak, overlap.cut, middle);
        clip(arena, strong, v3_scale(overlap.cut, -1), -middle);
    } else {
        /* A buried particle must not spoil a lasting collider, so it comes to the surface. */
        Pose *pose = &weak->occupant->pose;
        pose->position = v3_add_scaled(pose->position, overlap.axis, -overlap.depth);
    }
}

static void measure_pair(const Convex *earlier, const Convex *later, uint32_t earlier_index) {
    double size = smaller(earlier->size, later->size);
    double depth = find_overlap(earlier, later, size * larger(later->occupant->depth, 0.01)).depth;
    if (depth > size * larger(later->occupant->depth, 0.01)) {
        later->occupant->depth = depth / size;
        later->occupant->other = earlier_index;
    }
}

static void visit_pairs(Arena *arena, Occupant *occupants, uint32_t count, bool trims) {
    uint32_t total = 0;
    for (uint32_t i = 0; i < count; i++) {
        total += occupants[i].collider->hull_count;
    }
    Convex *all = SCRATCH(arena, Convex, total + 1);
    Box *boxes = SCRATCH(arena, Box, total + 1);
    for (uint32_t i = 0, next = 0; i < count; i++) {
        const Collider *collider = occupants[i].collider;
        occupants[i].hulls = SCRATCH(arena, Hull, collider->hull_count);
        memcpy(occupants[i].hulls, collider->hulls, collider->hull_count * sizeof(Hull));
        for (uint32_t h = 0; h < collider->hull_count; h++, next++) {
            all[next].occupant = &occupants[i];
            all[next].hull = &occupants[i].hulls[h];
            boxes[next] = place(&all[next]);
            all[next].size = v3_length(box_extent(boxes[next]));
        }
    }
    BoxTree tree = brz_build_box_tree(arena, boxes, total);
    for (uint32_t i = 0; i < total; i++) {
        const Occupant *own = all[i].occupant;
        if (trims && own->rank == RANK_PARTICLE) {
            continue;
        }
        BoxQuery query = box_query(&tree, boxes[i]);
        for (uint32_t k; box_query_next(&query, &k);) {
            const Occupant *other = all[k].occupant;
            if (!trims && other < own) {
                measure_pair(&all[k], &all[i], (uint32_t)(other - occupants));
            } else if (trims &&
                       (other->rank == own->rank ? other < own : other->rank < own->rank)) {
                place(&all[k]);
                trim_pair(arena, &all[k], &all[i]);
            }
        }
    }
}

void brz_measure_overlaps(Arena *arena, Occupant *occupants, uint32_t count) {
    if (count > 1) {
        visit_pairs(arena, occupants, count, false);
    }
}

void brz_trim_overlaps(Arena *arena, Occupant *occupants, uint32_t count) {
    bool has_lasting = false;
    for (uint32_t i = 0; i < count; i++) {
        has_lasting |= occupants[i].rank != RANK_PARTICLE;
    }
    if (has_lasting) {
        visit_pairs(arena, occupants, count, true);
    }
}

bool brz_occupant_contains(const Occupant *occupant, Vec3 point) {
    Vec3 local = v3_scale(pose_unapply(occupant->pose, point), 1 / occupant->scale);
    for (uint32_t h = 0; h < occupant->collider->hull_count; h++) {
        const Hull *hull = &occupant->collider->hulls[h];
        uint32_t f = 0;
        while (f < hull->face_count &&
               v3_dot(v3_widen(hull->faces[f].normal), local) <= hull->faces[f].offset) {
            f++;
        }
        if (f == hull->face_count) {
            return true;
        }
    }
    return false;
}
