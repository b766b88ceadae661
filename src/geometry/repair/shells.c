/* Finds the shells, and tells cavities from shells that are inside out. */
#include "base/sets.h"
#include "base/sort.h"
#include "geometry/crossing.h"
#include "geometry/repair/parts.h"
#include "geometry/repair/repair.h"

Shells brz_find_shells(const Repair *repair) {
    uint32_t count = triangle_count_of(repair);
    const uint32_t *links = repair->links.items;
    Shells shells = {.of_triangle = sets_create(repair->arena, count)};
    for (uint32_t edge = 0; edge < 3 * count; edge++) {
        if (links[edge] < edge) {
            sets_join(shells.of_triangle, edge / 3, links[edge] / 3);
        }
    }
    shells.count = sets_number(shells.of_triangle, count);
    shells.items = SCRATCH(repair->arena, Shell, shells.count);
    double *largest = SCRATCH_ZEROED(repair->arena, double, shells.count);
    uint32_t begun = 0;
    for (uint32_t t = 0; t < count; t++) {
        uint32_t s = shells.of_triangle[t];
        Shell *shell = &shells.items[s];
        if (s == begun) {
            *shell = (Shell){point_at_corner(repair, 3 * t), 0, 0, box_empty(), t, false};
            begun++;
        }
        Vec3 normal = normal_at(repair, t);
        double area = v3_length(normal) / 2;
        shell->volume += v3_dot(normal, v3_sub(point_at_corner(repair, 3 * t), shell->origin)) / 6;
        shell->area += area;
        shell->largest = area > largest[s] ? t : shell->largest;
        largest[s] = larger(largest[s], area);
        for (uint32_t edge = 3 * t; edge < 3 * t + 3; edge++) {
            shell->bounds = box_include(shell->bounds, point_at_corner(repair, edge));
            shell->is_open = shell->is_open || links[edge] == NO_INDEX;
        }
    }
    return shells;
}

typedef struct Nest {
    Repair *repair;
    const Shells *shells;
    PartIndex index; /* with a part for each shell */
    Buckets triangles;
} Nest;

static bool shells_cross(const Nest *nest, uint32_t shell, uint32_t other) {
    const PartedSurface *surface = nest->index.surface;
    IndexList own = bucket_at(&nest->triangles, shell);
    for (uint32_t i = 0; i < own.count; i++) {
        const uint32_t *corners = &surface->triangles[3 * own.items[i]];
        Box box = bounds_of_triangle(surface->points, corners);
        Triangle triangle = triangle_from(surface->points, corners, box.low);
        BoxQuery query = box_query(&nest->index.triangles, box);
        for (uint32_t t; box_query_next(&query, &t);) {
            Triangle near = triangle_from(surface->points, &surface->triangles[3 * t], box.low);
            if (surface->triangle_parts[t] == other &&
                brz_triangles_cross(&triangle, &near, nest->repair->noise)) {
                return true;
            }
        }
    }
    return false;
}

/* The smallest larger shell that is round a point just inside this one, or NO_INDEX. */
static uint32_t find_host(Nest *nest, uint32_t s) {
    const Repair *repair = nest->repair;
    const Shell *shells = nest->shells->items;
    uint32_t t = shells[s].largest;
    Vec3 point = v3_lerp(point_at_corner(repair, 3 * t), point_at_corner(repair, 3 * t + 1), 0.5);
    point = v3_lerp(point, point_at_corner(repair, 3 * t + 2), 1.0 / 3);
    point = v3_add_scaled(point, v3_normalize(normal_at(repair, t)),
                          shells[s].volume < 0 ? repair->noise : -repair->noise);
    brz_find_holders(&nest->index, point, s);
    uint32_t host = NO_INDEX;
    for (uint32_t i = 0; i < nest->index.holders.count; i++) {
        uint32_t other = nest->index.holders.items[i];
        double volume = fabs(shells[other].volume);
        if (volume > 1.000001 * fabs(shells[s].volume) &&
            box_holds(box_expand(shells[other].bounds, repair->noise), shells[s].bounds) &&
            (host == NO_INDEX || volume < fabs(shells[host].volume))) {
            host = other;
        }
    }
    return host;
}

/* For each shell, the one that it is a cavity in, or itself. */
static uint32_t *find_owners(Repair *repair, const Shells *shells) {
    Arena *arena = repair->arena;
    uint32_t *owners = sets_create(arena, shells->count);
    uint32_t inward = 0;
    for (uint32_t s = 0; s < shells->count; s++) {
        inward += shells->items[s].volume <= 0;
    }
    if (inward == 0 || inward == shells->count) {
        return owners;
    }
    ArenaMark mark = arena_mark(arena);
    PartedSurface surface = {repair->points.items, repair->corners.items, shells->of_triangle,
                             triangle_count_of(repair), shells->count};
    Nest nest = {repair, shells, brz_index_parts(arena, &surface), {0}};
    nest.triangles =
        brz_fill_buckets(arena, shells->of_triangle, surface.triangle_count, shells->count);
    Keyed *order = SCRATCH(arena, Keyed, shells->count);
    for (uint32_t s = 0; s < shells->count; s++) {
        order[s] = (Keyed){falling_key(fabs(shells->items[s].volume)), s};
    }
    brz_sort_keyed(arena, order, shells->count);
    for (uint32_t i = 1; i < shells->count; i++) {
        uint32_t s = order[i].item;
        uint32_t host = find_host(&nest, s);
        bool is_inward = shells->items[s].volume <= 0;
        if (host != NO_INDEX && owners[host] == host &&
            is_inward != (shells->items[host].volume <= 0) &&
            (repair->is_piece || !shells_cross(&nest, s, host))) {
            owners[s] = host;
            repair->report.cavities++;
        } else if (repair->is_piece && is_inward) {
            /* A sliver that rounding turned inside out is no part of its own. */
            owners[s] = order[0].item;
        }
    }
    brz_arena_rewind(arena, mark);
    return owners;
}

uint32_t brz_nest_shells(Repair *repair, const Shells *shells, uint32_t *triangle_parts) {
    const uint32_t *owners = find_owners(repair, shells);
    uint32_t *parts = SCRATCH(repair->arena, uint32_t, shells->count);
    uint32_t part_count = 0;
    for (uint32_t s = 0; s < shells->count; s++) {
        parts[s] = part_count;
        part_count += owners[s] == s;
    }
    for (uint32_t t = 0; t < triangle_count_of(repair); t++) {
        uint32_t owner = owners[shells->of_triangle[t]];
        triangle_parts[t] = parts[owner];
        if (shells->items[owner].volume < 0) {
            brz_turn_triangle(repair, t);
        }
    }
    return part_count;
}
