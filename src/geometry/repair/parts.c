#include "geometry/repair/parts.h"

#include "base/sets.h"
#include "geometry/crossing.h"

/* Parts touch if they are within this share of the whole's diagonal. */
#define TOUCHING 1e-4

static Box bounds_at(const PartedSurface *surface, uint32_t triangle) {
    return bounds_of_triangle(surface->points, &surface->triangles[3 * triangle]);
}

static bool meets_other_part(const PartIndex *index, Box box, uint32_t own) {
    BoxQuery query = box_query(&index->parts, box_expand(box, index->margin));
    for (uint32_t part; box_query_next(&query, &part);) {
        if (part != own && index->first_triangles[part] != NO_INDEX) {
            return true;
        }
    }
    return false;
}

PartIndex brz_index_parts(Arena *arena, const PartedSurface *surface) {
    uint32_t count = surface->part_count;
    PartIndex index = {.arena = arena, .surface = surface, .bounds = box_empty()};
    index.part_bounds = SCRATCH_ZEROED(arena, Box, count);
    index.first_triangles = blank_indices(arena, count);
    index.windings = SCRATCH_ZEROED(arena, int, count);
    for (uint32_t t = 0; t < surface->triangle_count; t++) {
        uint32_t part = surface->triangle_parts[t];
        Box box = bounds_at(surface, t);
        if (index.first_triangles[part] == NO_INDEX) {
            index.first_triangles[part] = t;
            index.part_bounds[part] = box;
        }
        index.part_bounds[part] = box_union(index.part_bounds[part], box);
        index.bounds = box_union(index.bounds, box);
    }
    index.margin = TOUCHING * diagonal_of(index.bounds) + 4 * float_spacing_in(index.bounds);
    index.parts = brz_build_box_tree(arena, index.part_bounds, count);
    SCRATCH_RESERVE(arena, &index.holders, count);
    for (uint32_t part = 0; part < count; part++) {
        if (index.first_triangles[part] != NO_INDEX &&
            meets_other_part(&index, index.part_bounds[part], part)) {
            index.triangles = brz_build_triangle_tree(arena, surface->points, surface->triangles,
                                                      surface->triangle_count);
            break;
        }
    }
    return index;
}

bool brz_is_near_other_part(const PartIndex *index, uint32_t triangle) {
    return index->triangles.node_count > 0 &&
           meets_other_part(index, bounds_at(index->surface, triangle),
                            index->surface->triangle_parts[triangle]);
}

void brz_find_holders(PartIndex *index, Vec3 point, uint32_t own) {
    const PartedSurface *surface = index->surface;
    IndexArray *holders = &index->holders;
    double margin = index->shifts ? index->margin : 0;
    Box near = box_expand((Box){point, point}, margin);
    double top = -INFINITY;
    holders->count = 0;
    BoxQuery query = box_query(&index->parts, near);
    for (uint32_t part; box_query_next(&query, &part);) {
        if (part != own && box_overlaps(index->part_bounds[part], near)) {
            ARRAY_APPEND(holders, part);
            top = larger(top, index->part_bounds[part].high.z);
        }
    }
    query = upward_query(&index->triangles, point, top, margin);
    for (uint32_t t; holders->count > 0 && box_query_next(&query, &t);) {
        uint32_t part = surface->triangle_parts[t];
        if (part != own && box_overlaps(index->part_bounds[part], near)) {
            Vec3 origin = index->shifts ? v3_sub(point, index->shifts[part]) : point;
            Triangle triangle = triangle_from(surface->points, &surface->triangles[3 * t], origin);
            index->windings[part] += brz_upward_crossing(&triangle);
        }
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < holders->count; i++) {
        uint32_t part = holders->items[i];
        holders->items[kept] = part;
        kept += index->windings[part] != 0;
        index->windings[part] = 0;
    }
    holders->count = kept;
}

/* Whether the box is near a part of another group than `part`. */
static bool meets_other_group(const PartIndex *index, Box box, uint32_t part, uint32_t *groups) {
    BoxQuery query = box_query(&index->parts, box);
    for (uint32_t other; box_query_next(&query, &other);) {
        if (sets_root(groups, other) != sets_root(groups, part)) {
            return true;
        }
    }
    return false;
}

static void join_touching(const PartIndex *index, uint32_t t, uint32_t *groups) {
    const PartedSurface *surface = index->surface;
    uint32_t part = surface->triangle_parts[t];
    Box box = box_expand(bounds_at(surface, t), index->margin);
    if (!meets_other_group(index, box, part, groups)) {
        return;
    }
    Triangle own = triangle_from(surface->points, &surface->triangles[3 * t], box.low);
    BoxQuery query = box_query(&index->triangles, box);
    for (uint32_t u; box_query_next(&query, &u);) {
        uint32_t other = surface->triangle_parts[u];
        if (u > t && sets_root(groups, other) != sets_root(groups, part)) {
            Triangle near = triangle_from(surface->points, &surface->triangles[3 * u], box.low);
            if (brz_triangles_touch(&own, &near, index->margin)) {
                sets_join(groups, part, other);
            }
        }
    }
}

uint32_t brz_group_parts(Arena *arena, const PartedSurface *surface, uint32_t *part_groups) {
    for (uint32_t part = 0; part < surface->part_count; part++) {
        part_groups[part] = part;
    }
    if (surface->part_count < 2) {
        return surface->part_count;
    }
    ArenaMark mark = arena_mark(arena);
    PartIndex index = brz_index_parts(arena, surface);
    for (uint32_t t = 0; t < surface->triangle_count && index.triangles.node_count > 0; t++) {
        uint32_t part = surface->triangle_parts[t];
        if (t == index.first_triangles[part]) {
            brz_find_holders(&index, v3_widen(surface->points[surface->triangles[3 * t]]), part);
            for (uint32_t i = 0; i < index.holders.count; i++) {
                sets_join(part_groups, part, index.holders.items[i]);
            }
        }
        join_touching(&index, t, part_groups);
    }
    brz_arena_rewind(arena, mark);
    return sets_number(part_groups, surface->part_count);
}

int brz_winding_number(const brz_vec3 *points, const uint32_t *triangles, uint32_t triangle_count,
                       Vec3 point) {
    int winding = 0;
    for (uint32_t t = 0; t < triangle_count; t++) {
        Triangle triangle = triangle_from(points, &triangles[3 * t], point);
        winding += brz_upward_crossing(&triangle);
    }
    return winding;
}

bool brz_solid_contains(const Solid *solid, Vec3 point) {
    if (!box_overlaps(solid->bounds, (Box){point, point})) {
        return false;
    }
    if (solid->tree.node_count == 0) {
        return brz_winding_number(solid->points, solid->triangles, solid->triangle_count, point) >
               0;
    }
    int winding = 0;
    BoxQuery query = upward_query(&solid->tree, point, INFINITY, 0);
    for (uint32_t t; box_query_next(&query, &t);) {
        winding += brz_winding_number(solid->points, &solid->triangles[3 * t], 1, point);
    }
    return winding > 0;
}
