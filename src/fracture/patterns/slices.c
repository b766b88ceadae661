/* The cells that planes leave between them. A cell's site is the sum of all the planes, each with
 * the sign that makes it negative there; no other choice of signs is as low.
 *
 * To learn which cells there are, the solid's box is split by one plane after another. That needs
 * no exactness: a cell too thin to be noticed is shared out among its neighbours. */
#include "fracture/patterns/pattern.h"

#include "base/array.h"
#include "base/random.h"
#include "base/sort.h"
#include "fracture/delaunay.h"

/* A plane that cuts less than this off a cell does not cut it. */
#define THINNEST_CELL 0x1p-21

/* Convex polygons that enclose a cell. Face i ends before corners[ends[i]]. */
typedef struct Polytope {
    Vec3 *corners;
    uint32_t *ends;
    uint32_t corner_count, face_count;
} Polytope;

typedef struct Slicer {
    Arena *arena;
    const Site *planes; /* with slopes of unit length */
    double share;       /* of each plane in a site, so that the sum stays within 1 */
    SiteList sites;
    uint32_t capacity;
} Slicer;

/* Rises with the angle of (x, y) about the origin. */
static uint64_t angle_key(double x, double y) {
    double size = fabs(x) + fabs(y), turn = size > 0 ? x / size : 0;
    return (uint64_t)(int64_t)((y >= 0 ? 1 - turn : 3 + turn) * 0x1p50);
}

static void add_cap(Arena *arena, Polytope *polytope, const Vec3 *rim, uint32_t count,
                    Vec3 normal) {
    Vec3 centre = v3(0, 0, 0), u = v3_perpendicular(normal), v = v3_cross(normal, u);
    for (uint32_t i = 0; i < count; i++) {
        centre = v3_add_scaled(centre, rim[i], 1.0 / count);
    }
    Keyed *order = SCRATCH(arena, Keyed, count);
    for (uint32_t i = 0; i < count; i++) {
        Vec3 offset = v3_sub(rim[i], centre);
        order[i] = (Keyed){angle_key(v3_dot(offset, u), v3_dot(offset, v)), i};
    }
    brz_sort_keyed(arena, order, count);
    /* Two faces give each corner. */
    for (uint32_t i = 0; i < count; i++) {
        Vec3 corner = rim[order[i].item];
        if (i == 0 || v3_distance(corner, rim[order[i - 1].item]) > 0x1p-40) {
            polytope->corners[polytope->corner_count++] = corner;
        }
    }
    polytope->ends[polytope->face_count++] = polytope->corner_count;
}

/* The part where the plane is negative. */
static Polytope cut_polytope(Arena *arena, const Polytope *whole, Site plane) {
    Polytope part = {.corners = SCRATCH(arena, Vec3, 3 * (size_t)whole->corner_count)};
    part.ends = SCRATCH(arena, uint32_t, whole->face_count + 1);
    Vec3 *rim = SCRATCH(arena, Vec3, whole->corner_count);
    uint32_t rim_count = 0;
    for (uint32_t face = 0, start = 0; face < whole->face_count; start = whole->ends[face++]) {
        uint32_t before = part.corner_count;
        Vec3 a = whole->corners[whole->ends[face] - 1];
        for (uint32_t i = start; i < whole->ends[face]; i++) {
            Vec3 b = whole->corners[i];
            double from = site_value(plane, a), to = site_value(plane, b);
            if ((from < 0) != (to < 0)) {
                rim[rim_count] = v3_lerp(a, b, from / (from - to));
                part.corners[part.corner_count++] = rim[rim_count++];
            }
            if (to < 0) {
                part.corners[part.corner_count++] = b;
            }
            a = b;
        }
        if (part.corner_count > before) {
            part.ends[part.face_count++] = part.corner_count;
        }
    }
    if (rim_count > 0) {
        add_cap(arena, &part, rim, rim_count, plane.slope);
    }
    return part;
}

/* The side of the plane that the polytope is on, or 0 if it is on both. */
static int side_of(const Polytope *polytope, Site plane) {
    double low = INFINITY, high = -INFINITY;
    for (uint32_t i = 0; i < polytope->corner_count; i++) {
        double value = site_value(plane, polytope->corners[i]);
        low = smaller(low, value);
        high = larger(high, value);
    }
    if (low < -THINNEST_CELL && high > THINNEST_CELL) {
        return 0;
    }
    return low + high > 0 ? 1 : -1;
}

static Site add_plane(const Slicer *slicer, Site sum, uint32_t plane, int side) {
    Site term = site_on_grid(site_scale(slicer->planes[plane], slicer->share));
    return site_add(sum, site_scale(term, -side));
}

/* `sum` has every plane but the candidates. False if there is no room for all cells. */
static bool list_cells(Slicer *slicer, const Polytope *polytope, IndexList candidates, Site sum) {
    ArenaMark mark = arena_mark(slicer->arena);
    IndexList cutting = {SCRATCH(slicer->arena, uint32_t, candidates.count), 0};
    for (uint32_t i = 0; i < candidates.count; i++) {
        int side = side_of(polytope, slicer->planes[candidates.items[i]]);
        if (side == 0) {
            cutting.items[cutting.count++] = candidates.items[i];
        } else {
            sum = add_plane(slicer, sum, candidates.items[i], side);
        }
    }
    bool fits = slicer->sites.count < slicer->capacity;
    if (cutting.count == 0 && fits) {
        slicer->sites.items[slicer->sites.count++] = sum;
    } else if (fits) {
        /* A plane from anywhere in the list keeps the recursion shallow for sorted planes. */
        uint32_t *chosen = &cutting.items[scramble(cutting.count) % cutting.count];
        uint32_t plane = *chosen;
        *chosen = cutting.items[--cutting.count];
        for (int side = -1; side <= 1 && fits; side += 2) {
            Polytope part =
                cut_polytope(slicer->arena, polytope, site_scale(slicer->planes[plane], -side));
            fits = list_cells(slicer, &part, cutting, add_plane(slicer, sum, plane, side));
        }
    }
    brz_arena_rewind(slicer->arena, mark);
    return fits;
}

static Polytope box_polytope(Arena *arena, Box box) {
    static const uint8_t faces[24] = {0, 2, 6, 4, 1, 3, 7, 5, 0, 1, 5, 4,
                                      2, 3, 7, 6, 0, 1, 3, 2, 4, 5, 7, 6};
    Polytope polytope = {SCRATCH(arena, Vec3, 24), SCRATCH(arena, uint32_t, 6), 24, 6};
    for (uint32_t i = 0; i < 24; i++) {
        polytope.corners[i] =
            v3(faces[i] & 1 ? box.high.x : box.low.x, faces[i] & 2 ? box.high.y : box.low.y,
               faces[i] & 4 ? box.high.z : box.low.z);
        polytope.ends[i / 4] = i + 1;
    }
    return polytope;
}

brz_status brz_make_slice_pattern(const PatternInput *input, SiteList *sites) {
    Arena *arena = input->arena;
    Polytope box = box_polytope(arena, input->frame->bounds);
    Site *planes = SCRATCH(arena, Site, input->def->plane_count);
    IndexList cutting = {SCRATCH(arena, uint32_t, input->def->plane_count), 0};
    for (uint32_t i = 0; i < input->def->plane_count; i++) {
        const brz_plane *plane = &input->def->planes[i];
        Vec3 normal = v3_normalize(plane->normal);
        planes[i] = (Site){normal, -v3_dot(normal, into_frame(input->frame, plane->position))};
        if (side_of(&box, planes[i]) == 0) {
            cutting.items[cutting.count++] = i;
        }
    }
    double count = cutting.count;
    int exponent = 0;
    (void)frexp(2 * count, &exponent);
    Slicer slicer = {.arena = arena, .planes = planes, .share = ldexp(1, -exponent)};
    /* The most cells that so many planes can make. */
    slicer.capacity = (uint32_t)smaller((count * count * count + 5 * count) / 6 + 1, MOST_CELLS);
    slicer.sites.items = SCRATCH(arena, Site, slicer.capacity + GHOST_COUNT);
    if (!list_cells(&slicer, &box, cutting, (Site){{0, 0, 0}, 0})) {
        return FAIL(input->context, BRZ_ERROR_LIMIT, "%u planes give more than 100,000 pieces",
                    input->def->plane_count);
    }
    *sites = slicer.sites;
    return BRZ_OK;
}
