/* The mass of a union, from its boundary: each triangle is split where other parts pass through it,
 * and the fragments that lie inside no other part are summed.
 *
 * Each part is first shifted by its own tiny amount, far below the spacing of floats and far above
 * that of doubles. Faces that were coplanar then lie to one side of each other, and need no care.
 */
#include "base/random.h"
#include "geometry/crossing.h"
#include "geometry/repair/parts.h"

/* As a share of the largest coordinate. */
#define SHIFT 2e-10
/* With more cuts than this, a fragment is halved first, which keeps the work near linear. */
enum { MANY_CUTS = 8 };

typedef struct Cut {
    Vec3 ends[2];
} Cut;

typedef ARRAY(Cut) Cuts;

/* A convex part of a triangle, with the cuts that pass through it. */
typedef struct Fragment {
    Vec3 *corners;
    Cut *cuts;
    uint32_t corner_count, cut_count;
} Fragment;

typedef struct Union {
    PartIndex index;
    Vec3 origin; /* all is relative to it */
    MassSum sum;
    uint32_t part; /* of the triangle in hand */
    Vec3 normal;
} Union;

static Triangle shifted_triangle(const Union *u, uint32_t t) {
    const PartedSurface *surface = u->index.surface;
    Vec3 origin = v3_sub(u->origin, u->index.shifts[surface->triangle_parts[t]]);
    return triangle_from(surface->points, &surface->triangles[3 * t], origin);
}

static Plane plane_through(Vec3 point, Vec3 normal) {
    return (Plane){normal, v3_dot(normal, point)};
}

static Plane reversed(Plane plane) {
    return (Plane){v3_scale(plane.normal, -1), -plane.offset};
}

/* Keeps what is behind the plane. False if that is nothing. */
static bool clip_cut(Cut *cut, Plane plane) {
    double from = plane_distance(plane, cut->ends[0]);
    double to = plane_distance(plane, cut->ends[1]);
    if ((from < 0) != (to < 0)) {
        cut->ends[from < 0] = v3_lerp(cut->ends[0], cut->ends[1], from / (from - to));
    }
    return from < 0 || to < 0;
}

static Fragment clip_fragment(Arena *arena, const Fragment *fragment, Plane plane) {
    Fragment behind = {SCRATCH(arena, Vec3, 2 * fragment->corner_count),
                       SCRATCH(arena, Cut, fragment->cut_count), 0, 0};
    for (uint32_t i = 0; i < fragment->corner_count; i++) {
        Vec3 a = fragment->corners[i];
        Vec3 b = fragment->corners[(i + 1) % fragment->corner_count];
        double from = plane_distance(plane, a);
        double to = plane_distance(plane, b);
        if (from <= 0) {
            behind.corners[behind.corner_count++] = a;
        }
        if ((from < 0 && to > 0) || (from > 0 && to < 0)) {
            behind.corners[behind.corner_count++] = v3_lerp(a, b, from / (from - to));
        }
    }
    for (uint32_t i = 0; i < fragment->cut_count; i++) {
        behind.cuts[behind.cut_count] = fragment->cuts[i];
        behind.cut_count += clip_cut(&behind.cuts[behind.cut_count], plane);
    }
    return behind;
}

static void add_if_outside(Union *u, const Fragment *fragment) {
    const Vec3 *corners = fragment->corners;
    Vec3 centre = v3(0, 0, 0);
    for (uint32_t i = 0; i < fragment->corner_count; i++) {
        centre = v3_add_scaled(centre, corners[i], 1.0 / fragment->corner_count);
    }
    brz_find_holders(&u->index, v3_add(centre, u->origin), u->part);
    for (uint32_t i = 2; i < fragment->corner_count && u->index.holders.count == 0; i++) {
        mass_sum_add(&u->sum, corners[0], corners[i - 1], corners[i]);
    }
}

/* Finds a plane that leaves at most three quarters of the cuts on either side. */
static bool find_halving_plane(const Fragment *fragment, Plane *plane) {
    Vec3 centre = v3(0, 0, 0);
    for (uint32_t i = 0; i < fragment->cut_count; i++) {
        Vec3 middle = v3_lerp(fragment->cuts[i].ends[0], fragment->cuts[i].ends[1], 0.5);
        centre = v3_add_scaled(centre, middle, 1.0 / fragment->cut_count);
    }
    uint32_t fewest = fragment->cut_count / 4 * 3;
    bool found = false;
    for (int axis = 0; axis < 3; axis++) {
        Box spread = box_empty();
        uint32_t sides[2] = {0, 0};
        for (uint32_t i = 0; i < fragment->cut_count; i++) {
            const Vec3 *ends = fragment->cuts[i].ends;
            sides[0] += smaller(v3_at(ends[0], axis), v3_at(ends[1], axis)) < v3_at(centre, axis);
            sides[1] += larger(v3_at(ends[0], axis), v3_at(ends[1], axis)) > v3_at(centre, axis);
            spread = box_include(spread, ends[0]);
        }
        uint32_t most = sides[0] > sides[1] ? sides[0] : sides[1];
        /* A plane along the triangle's own would split nothing but rounding errors. */
        bool is_across = v3_at(box_extent(spread), axis) > 0.1 * diagonal_of(spread);
        if (is_across && most < fewest) {
            *plane = plane_through(centre, v3_axis(axis));
            fewest = most;
            found = true;
        }
    }
    return found;
}

static void add_fragment(Union *u, Fragment fragment) {
    Arena *arena = u->index.arena;
    ArenaMark mark = arena_mark(arena);
    while (fragment.corner_count >= 3 && fragment.cut_count > 0) {
        Plane plane;
        if (fragment.cut_count <= MANY_CUTS || !find_halving_plane(&fragment, &plane)) {
            Cut cut = fragment.cuts[fragment.cut_count / 2];
            fragment.cuts[fragment.cut_count / 2] = fragment.cuts[fragment.cut_count - 1];
            fragment.cut_count--;
            Vec3 across = v3_cross(u->normal, v3_sub(cut.ends[1], cut.ends[0]));
            if (v3_dot(across, across) == 0) {
                continue;
            }
            plane = plane_through(cut.ends[0], across);
        }
        Fragment behind = clip_fragment(arena, &fragment, plane);
        Fragment ahead = clip_fragment(arena, &fragment, reversed(plane));
        bool less_behind = behind.cut_count < ahead.cut_count;
        add_fragment(u, less_behind ? behind : ahead);
        fragment = less_behind ? ahead : behind;
    }
    if (fragment.corner_count >= 3) {
        add_if_outside(u, &fragment);
    }
    brz_arena_rewind(arena, mark);
}

/* Where `other` passes through `own`. */
static bool find_cut(const Triangle *own, Vec3 normal, const Triangle *other, Cut *cut) {
    int ends = 0;
    for (int k = 0; k < 3; k++) {
        Vec3 a = other->corners[k];
        Vec3 b = other->corners[(k + 1) % 3];
        double from = v3_dot(normal, v3_sub(a, own->corners[0]));
        double to = v3_dot(normal, v3_sub(b, own->corners[0]));
        if ((from < 0) != (to < 0)) {
            cut->ends[ends++] = v3_lerp(a, b, from / (from - to));
        }
    }
    bool found = ends == 2;
    for (int k = 0; k < 3 && found; k++) {
        Vec3 outward = v3_cross(v3_sub(own->corners[(k + 1) % 3], own->corners[k]), normal);
        found = clip_cut(cut, plane_through(own->corners[k], outward));
    }
    return found;
}

static void add_triangle(Union *u, uint32_t t, Cuts *cuts) {
    const PartedSurface *surface = u->index.surface;
    Triangle own = shifted_triangle(u, t);
    if (!brz_is_near_other_part(&u->index, t)) {
        mass_sum_add(&u->sum, own.corners[0], own.corners[1], own.corners[2]);
        return;
    }
    u->part = surface->triangle_parts[t];
    u->normal = area_normal(own.corners[0], own.corners[1], own.corners[2]);
    cuts->count = 0;
    Box box = bounds_of_triangle(surface->points, &surface->triangles[3 * t]);
    BoxQuery query =
        box_query(&u->index.triangles, box_expand(box, float_spacing_in(u->index.bounds)));
    for (uint32_t near; box_query_next(&query, &near);) {
        if (surface->triangle_parts[near] != u->part) {
            Triangle other = shifted_triangle(u, near);
            Cut cut;
            if (find_cut(&own, u->normal, &other, &cut)) {
                SCRATCH_PUSH(u->index.arena, cuts, cut);
            }
        }
    }
    add_fragment(u, (Fragment){own.corners, cuts->items, 3, cuts->count});
}

MassProperties brz_mass_of_union(Arena *arena, const PartedSurface *surface) {
    if (surface->part_count < 2 || surface->triangle_count == 0) {
        return brz_mass_of_triangles(surface->points, surface->triangles, surface->triangle_count);
    }
    ArenaMark mark = arena_mark(arena);
    Union u = {.index = brz_index_parts(arena, surface)};
    u.origin = box_centre(u.index.bounds);
    Vec3 *shifts = SCRATCH(arena, Vec3, surface->part_count);
    Random random = random_from(0);
    Box range =
        box_expand((Box){{0, 0, 0}, {0, 0, 0}}, SHIFT * float_spacing_in(u.index.bounds) / 0x1p-23);
    for (uint32_t part = 0; part < surface->part_count; part++) {
        shifts[part] = random_in_box(&random, range);
    }
    u.index.shifts = shifts;
    Cuts cuts = {0};
    for (uint32_t t = 0; t < surface->triangle_count; t++) {
        add_triangle(&u, t, &cuts);
    }
    brz_arena_rewind(arena, mark);
    return brz_mass_of_sum(&u.sum, u.origin);
}
