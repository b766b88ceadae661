/* Delaunay refinement of one flat face: its seams' points go on the outline, edges are flipped
 * until the triangles are as round as they can be, and edges that are still too long are halved.
 * Whatever rounding does, the outline stays the same. */
#include "fracture/rough/relief.h"

#include "geometry/triangulate.h"

/* In spacings. */
#define LONGEST_EDGE 1.6
#define LEAST_HEIGHT 0.1

typedef struct Divider {
    Arena *arena;
    ARRAY(Point2) flat;
    IndexArray points, corners, twins;
    IndexArray doubtful; /* edges that may need a flip */
    Vec3 origin, u, v;
    size_t flips_left;
} Divider;

static inline uint32_t add_point(Divider *divider, uint32_t number, Vec3 rest) {
    Vec3 arm = v3_sub(rest, divider->origin);
    SCRATCH_RESERVE(divider->arena, &divider->flat, 1);
    Point2 *flat = &divider->flat.items[divider->flat.count++];
    flat->x = v3_dot(arm, divider->u);
    flat->y = v3_dot(arm, divider->v);
    SCRATCH_PUSH(divider->arena, &divider->points, number);
    return divider->points.count - 1;
}

static Point2 way_between(const Divider *divider, uint32_t from_corner, uint32_t to_corner) {
    Point2 from = divider->flat.items[divider->corners.items[from_corner]];
    Point2 to = divider->flat.items[divider->corners.items[to_corner]];
    return (Point2){to.x - from.x, to.y - from.y};
}

static double cross2(Point2 a, Point2 b) {
    return a.x * b.y - a.y * b.x;
}

static double dot2(Point2 a, Point2 b) {
    return a.x * b.x + a.y * b.y;
}

static void link_edges(Divider *divider, uint32_t edge, uint32_t twin) {
    divider->twins.items[edge] = twin;
    if (twin != NO_INDEX) {
        divider->twins.items[twin] = edge;
    }
}

/* If the two angles that face it add up to more than a straight one. */
static inline bool should_flip(const Divider *divider, uint32_t edge, uint32_t twin) {
    uint32_t apex = edge_before(edge), other = edge_before(twin);
    Point2 a = way_between(divider, apex, edge), b = way_between(divider, apex, twin);
    Point2 c = way_between(divider, other, twin), d = way_between(divider, other, edge);
    double first = cross2(a, b) * dot2(c, d), second = dot2(a, b) * cross2(c, d);
    if (first + second >= -1e-9 * (fabs(first) + fabs(second))) {
        return false;
    }
    Point2 across = way_between(divider, apex, other);
    return cross2(a, across) > 0 && cross2(across, b) > 0;
}

static inline void doubt(Divider *divider, uint32_t edge) {
    SCRATCH_RESERVE(divider->arena, &divider->doubtful, 1);
    divider->doubtful.items[divider->doubtful.count] = edge;
    divider->doubtful.count += divider->twins.items[edge] != NO_INDEX;
}

/* Round a new point, only the edges that face it can be wrong. */
static void flip_edges(Divider *divider, bool is_round_point) {
    uint32_t *corners = divider->corners.items, *twins = divider->twins.items;
    while (divider->doubtful.count > 0) {
        uint32_t edge = divider->doubtful.items[--divider->doubtful.count], twin = twins[edge];
        if (twin == NO_INDEX || divider->flips_left == 0 || !should_flip(divider, edge, twin)) {
            continue;
        }
        divider->flips_left--;
        uint32_t before = edge_before(edge), other = edge_before(twin);
        uint32_t outer = twins[before], other_outer = twins[other];
        corners[edge] = corners[other];
        corners[twin] = corners[before];
        link_edges(divider, edge, other_outer);
        link_edges(divider, twin, outer);
        link_edges(divider, before, other);
        doubt(divider, edge);
        doubt(divider, edge_after(twin));
        if (!is_round_point) {
            doubt(divider, edge_after(edge));
            doubt(divider, twin);
        }
    }
}

/* The edge then ends at the point. Returns the rest of it, which has no twin yet. */
static uint32_t split_triangle(Divider *divider, uint32_t edge, uint32_t point) {
    SCRATCH_RESERVE(divider->arena, &divider->corners, 3);
    SCRATCH_RESERVE(divider->arena, &divider->twins, 3);
    uint32_t *corners = divider->corners.items, rest = divider->corners.count;
    uint32_t after = edge_after(edge);
    divider->twins.count = divider->corners.count += 3;
    corners[rest] = point;
    corners[rest + 1] = corners[after];
    corners[rest + 2] = corners[edge_before(edge)];
    corners[after] = point;
    link_edges(divider, rest, NO_INDEX);
    link_edges(divider, rest + 1, divider->twins.items[after]);
    link_edges(divider, rest + 2, after);
    return rest;
}

static void add_seams(Divider *divider, const Relief *relief) {
    /* A split moves an edge that may be a seam too into the new triangle, which comes later. */
    uint32_t known = divider->points.count;
    for (uint32_t edge = 0; edge < divider->corners.count; edge++) {
        uint32_t from = divider->corners.items[edge], to = divider->corners.items[edge_after(edge)];
        if (divider->twins.items[edge] != NO_INDEX || from >= known || to >= known) {
            continue;
        }
        from = divider->points.items[from];
        const Seam *seam = brz_find_seam(relief, from, divider->points.items[to]);
        for (uint32_t i = 0, rest = edge; seam && i < seam->count; i++) {
            uint32_t number = seam->first + (from == seam->low ? i : seam->count - 1 - i);
            uint32_t point = add_point(divider, number, relief->points.items[number].rest);
            rest = split_triangle(divider, rest, point);
        }
    }
}

static bool should_halve(const Divider *divider, uint32_t edge, double spacing) {
    uint32_t twin = divider->twins.items[edge];
    Point2 along = way_between(divider, edge, edge_after(edge));
    if (dot2(along, along) <= LONGEST_EDGE * LONGEST_EDGE * spacing * spacing || twin == NO_INDEX) {
        return false;
    }
    double least = LEAST_HEIGHT * spacing * sqrt(dot2(along, along));
    return cross2(along, way_between(divider, edge, edge_before(edge))) > least &&
           cross2(way_between(divider, edge, edge_before(twin)), along) > least;
}

static void add_inner_points(Divider *divider, double spacing) {
    for (bool has_added = true; has_added;) {
        has_added = false;
        for (uint32_t edge = 0; edge < divider->corners.count; edge++) {
            if (!should_halve(divider, edge, spacing)) {
                continue;
            }
            uint32_t twin = divider->twins.items[edge];
            Point2 from = divider->flat.items[divider->corners.items[edge]];
            Point2 along = way_between(divider, edge, twin);
            uint32_t point = divider->flat.count;
            SCRATCH_PUSH(divider->arena, &divider->flat,
                         (Point2){from.x + along.x / 2, from.y + along.y / 2});
            uint32_t rest = split_triangle(divider, edge, point);
            uint32_t twin_rest = split_triangle(divider, twin, point);
            link_edges(divider, edge, twin_rest);
            link_edges(divider, twin, rest);
            doubt(divider, edge_before(edge));
            doubt(divider, edge_before(twin));
            doubt(divider, rest + 1);
            doubt(divider, twin_rest + 1);
            divider->flips_left += 64;
            flip_edges(divider, true);
            has_added = true;
        }
    }
}

static IndexArray indices_with_room(Arena *arena, uint32_t room) {
    return (IndexArray){SCRATCH(arena, uint32_t, room), 0, room};
}

static Divider start_divider(const Relief *relief, Arena *arena, ReliefFace *face) {
    if (!face->twins) {
        brz_pair_face_edges(arena, face);
    }
    Vec3 normal = face->normal;
    Divider divider = {.arena = arena,
                       .origin = relief->points.items[face->points[0]].rest,
                       .u = v3_perpendicular(normal)};
    divider.v = v3_cross(normal, divider.u);
    uint32_t count = 3 * face->triangle_count, room = 2 * count + 256;
    divider.flat.items = SCRATCH(arena, Point2, divider.flat.capacity = room / 3);
    divider.points = indices_with_room(arena, room / 3);
    divider.corners = indices_with_room(arena, room);
    divider.twins = indices_with_room(arena, room);
    divider.doubtful = indices_with_room(arena, room);
    for (uint32_t i = 0; i < face->point_count; i++) {
        add_point(&divider, face->points[i], relief->points.items[face->points[i]].rest);
    }
    memcpy(divider.corners.items, face->triangles, count * sizeof(uint32_t));
    memcpy(divider.twins.items, face->twins, count * sizeof(uint32_t));
    divider.corners.count = divider.twins.count = count;
    return divider;
}

void brz_divide_face(const Relief *relief, Arena *keep, Arena *scratch, ReliefFace *face) {
    Divider divider = start_divider(relief, scratch, face);
    add_seams(&divider, relief);
    SCRATCH_RESERVE(scratch, &divider.doubtful, divider.corners.count);
    for (uint32_t edge = 0; edge < divider.corners.count; edge++) {
        divider.doubtful.items[divider.doubtful.count] = edge;
        divider.doubtful.count += divider.twins.items[edge] < edge;
    }
    /* No true Delaunay triangulation needs more. */
    divider.flips_left = (size_t)divider.flat.count * divider.flat.count;
    flip_edges(&divider, false);
    if (face->spacing > 0) {
        add_inner_points(&divider, face->spacing);
    }
    uint32_t *points = SCRATCH(keep, uint32_t, divider.flat.count + divider.corners.count);
    face->points = memcpy(points, divider.points.items, divider.points.count * sizeof *points);
    face->triangles = memcpy(points + divider.flat.count, divider.corners.items,
                             divider.corners.count * sizeof *points);
    face->twins = NULL;
    face->point_count = divider.flat.count;
    face->triangle_count = divider.corners.count / 3;
    face->inner_count = divider.flat.count - divider.points.count;
    ReliefPoint *inner = SCRATCH(keep, ReliefPoint, face->inner_count);
    for (uint32_t i = 0; i < face->inner_count; i++) {
        Point2 at = divider.flat.items[divider.points.count + i];
        Vec3 rest = v3_add_scaled(v3_add_scaled(divider.origin, divider.u, at.x), divider.v, at.y);
        inner[i] = (ReliefPoint){rest, brz_noise_shift(&relief->noise, rest, face->spacing, false),
                                 face->spacing};
    }
    face->inner = inner;
}

void brz_number_inner_points(Relief *relief, ReliefFace *face) {
    uint32_t *points = (uint32_t *)face->points, first = face->point_count - face->inner_count;
    for (uint32_t i = 0; i < face->inner_count; i++) {
        points[first + i] = relief->points.count;
        SCRATCH_PUSH(relief->arena, &relief->points, face->inner[i]);
    }
    face->inner_count = 0;
}
