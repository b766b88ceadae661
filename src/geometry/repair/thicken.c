/* Gives open shells a back, behind their faces, and a rim that joins it to the front. */
#include "geometry/crossing.h"
#include "geometry/mitre.h"
#include "geometry/repair/repair.h"

/* The back goes no farther than this share of the way to the shell's opposite side. */
#define MOST_OF_THE_WAY 0.4
enum { SHRINK_ROUNDS = 8 };

typedef struct Thickener {
    Repair *repair;
    const Shells *shells;
    IndexArray fronts;      /* the triangles to thicken */
    Vec3 *offsets;          /* for each point, to its back */
    uint32_t *point_shells; /* NO_INDEX for a point that gets no back */
    uint32_t point_count;
} Thickener;

static void find_offsets(Thickener *th, const double *thicknesses) {
    const Repair *repair = th->repair;
    Mitre *mitres = SCRATCH_ZEROED(repair->arena, Mitre, th->point_count);
    for (uint32_t i = 0; i < th->fronts.count; i++) {
        uint32_t t = th->fronts.items[i];
        Vec3 normal = v3_normalize(normal_at(repair, t));
        for (uint32_t corner = 3 * t; corner < 3 * t + 3; corner++) {
            uint32_t point = repair->corners.items[corner];
            th->point_shells[point] = th->shells->of_triangle[t];
            brz_add_to_mitre(&mitres[point], point_at_corner(repair, corner),
                             point_at_corner(repair, edge_after(corner)),
                             point_at_corner(repair, edge_before(corner)), normal);
        }
    }
    for (uint32_t point = 0; point < th->point_count; point++) {
        if (th->point_shells[point] != NO_INDEX) {
            th->offsets[point] =
                v3_scale(brz_solve_mitre(&mitres[point]), thicknesses[th->point_shells[point]]);
        }
    }
}

/* Shortens the offsets that would bring the back through the shell, or through its own far side. */
static void keep_inside(Thickener *th) {
    const Repair *repair = th->repair;
    Box *boxes = SCRATCH(repair->arena, Box, th->fronts.count);
    for (uint32_t i = 0; i < th->fronts.count; i++) {
        boxes[i] = bounds_of_triangle(repair->points.items,
                                      &repair->corners.items[3 * th->fronts.items[i]]);
    }
    BoxTree tree = brz_build_box_tree(repair->arena, boxes, th->fronts.count);
    for (uint32_t point = 0; point < th->point_count; point++) {
        if (th->point_shells[point] == NO_INDEX) {
            continue;
        }
        Vec3 start = v3_widen(repair->points.items[point]);
        Vec3 reach = v3_scale(th->offsets[point], 1 / MOST_OF_THE_WAY);
        RayQuery query = brz_ray_query(&tree, start, reach, 1);
        for (uint32_t i; brz_ray_query_next(&query, &i);) {
            uint32_t t = th->fronts.items[i];
            if (th->shells->of_triangle[t] == th->point_shells[point]) {
                Triangle face =
                    triangle_from(repair->points.items, &repair->corners.items[3 * t], start);
                double share = brz_segment_crossing(v3(0, 0, 0), reach, &face, 0);
                bool is_hit = share * v3_length(reach) > 4 * repair->noise;
                query.reach = is_hit ? smaller(query.reach, share) : query.reach;
            }
        }
        th->offsets[point] = v3_scale(th->offsets[point], query.reach);
    }
}

/* Where the shell curves more tightly than it is thick, the back would turn over: thins it there.
 */
static void keep_unfolded(Thickener *th) {
    const Repair *repair = th->repair;
    bool *too_deep = SCRATCH(repair->arena, bool, th->point_count);
    bool any = true;
    for (int round = 0; round < SHRINK_ROUNDS && any; round++) {
        memset(too_deep, 0, th->point_count * sizeof *too_deep);
        any = false;
        for (uint32_t i = 0; i < th->fronts.count; i++) {
            uint32_t t = th->fronts.items[i];
            const uint32_t *corners = &repair->corners.items[3 * t];
            Vec3 back[3];
            for (uint32_t k = 0; k < 3; k++) {
                back[k] = v3_add(point_at_corner(repair, 3 * t + k), th->offsets[corners[k]]);
            }
            if (v3_dot(area_normal(back[0], back[1], back[2]), normal_at(repair, t)) < 0) {
                any = too_deep[corners[0]] = too_deep[corners[1]] = too_deep[corners[2]] = true;
            }
        }
        for (uint32_t point = 0; point < th->point_count; point++) {
            th->offsets[point] = v3_scale(th->offsets[point], too_deep[point] ? 0.5 : 1);
        }
    }
}

/* Turns each sheet that has room within the model's bounds in front of it, and none behind. */
static void turn_toward_room(const Thickener *th, const double *thicknesses) {
    Repair *repair = th->repair;
    double *gains = SCRATCH_ZEROED(repair->arena, double, th->shells->count);
    for (uint32_t i = 0; i < 3 * th->fronts.count; i++) {
        uint32_t t = th->fronts.items[i / 3];
        uint32_t shell = th->shells->of_triangle[t];
        Vec3 normal = normal_at(repair, t);
        Vec3 step = v3_scale(v3_normalize(normal), thicknesses[shell]);
        Vec3 ahead = v3_add(point_at_corner(repair, 3 * t + i % 3), step);
        Vec3 behind = v3_add_scaled(ahead, step, -2);
        double gain = v3_distance(behind, box_nearest(repair->bounds, behind)) -
                      v3_distance(ahead, box_nearest(repair->bounds, ahead));
        gains[shell] += gain / thicknesses[shell] * v3_length(normal) / 6;
    }
    for (uint32_t i = 0; i < th->fronts.count; i++) {
        uint32_t shell = th->shells->of_triangle[th->fronts.items[i]];
        if (gains[shell] > 0.3 * th->shells->items[shell].area) {
            brz_turn_triangle(repair, th->fronts.items[i]);
        }
    }
}

/* Keeps a back point within the model's bounds, if that leaves it a fair depth. */
static Vec3 offset_within_bounds(const Repair *repair, Vec3 front, Vec3 offset) {
    Vec3 bounded = v3_sub(box_nearest(repair->bounds, v3_add(front, offset)), front);
    return v3_dot(bounded, offset) > 0.3 * v3_dot(offset, offset) ? bounded : offset;
}

/* Adds the backs' points, and returns their numbers. */
static uint32_t *add_back_points(const Thickener *th) {
    Repair *repair = th->repair;
    uint32_t *backs = blank_indices(repair->arena, th->point_count);
    for (uint32_t point = 0; point < th->point_count; point++) {
        if (th->point_shells[point] != NO_INDEX) {
            Vec3 front = v3_widen(repair->points.items[point]);
            Vec3 offset = offset_within_bounds(repair, front, th->offsets[point]);
            offset = v3_scale(v3_normalize(offset), larger(v3_length(offset), 2 * repair->noise));
            brz_vec3 back = v3_narrow(v3_add(front, offset));
            backs[point] = repair->points.count;
            SCRATCH_PUSH(repair->arena, &repair->points, back);
        }
    }
    return backs;
}

/* Returns, for each edge of a front, the edge behind it. */
static uint32_t *add_backs(const Thickener *th, const uint32_t *backs) {
    Repair *repair = th->repair;
    Draft *draft = &repair->draft;
    uint32_t *behind = SCRATCH(repair->arena, uint32_t, repair->corners.count);
    /* Parting may have given one vertex several points, so each copy remembers its own. */
    uint32_t *copies = blank_indices(repair->arena, draft->vertices.count);
    uint32_t *copied_points = blank_indices(repair->arena, draft->vertices.count);
    for (uint32_t i = 0; i < th->fronts.count; i++) {
        uint32_t t = th->fronts.items[i];
        DraftTriangle back = draft->triangles.items[t];
        uint32_t points[3];
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t from = (3 - k) % 3;
            uint32_t index = draft->triangles.items[t].corners[from];
            points[k] = backs[repair->corners.items[3 * t + from]];
            if (copied_points[index] != points[k]) {
                copies[index] =
                    draft_add_vertex(draft, reversed_vertex(draft->vertices.items[index]));
                copied_points[index] = points[k];
            }
            back.corners[k] = copies[index];
        }
        back.is_cut = true;
        uint32_t first = brz_add_triangle(repair, back, points[0], points[1], points[2]);
        for (uint32_t k = 0; k < 3; k++) {
            behind[3 * t + k] = first + 2 - k;
        }
    }
    return behind;
}

/* For each point of the border, an edge of the rim between it and its back. */
static void join_rim_side(Repair *repair, uint32_t *sides, uint32_t point, uint32_t edge) {
    if (sides[point] == NO_INDEX) {
        sides[point] = edge;
    } else {
        make_twins(repair->links.items, sides[point], edge);
    }
}

void brz_thicken_shells(Repair *repair, const Shells *shells, uint32_t count,
                        const double *thicknesses) {
    Arena *arena = repair->arena;
    brz_part_points(repair);
    Thickener th = {.repair = repair, .shells = shells, .point_count = repair->points.count};
    for (uint32_t t = 0; t < count; t++) {
        if (thicknesses[shells->of_triangle[t]] > 0) {
            SCRATCH_PUSH(arena, &th.fronts, t);
        }
    }
    th.offsets = SCRATCH_ZEROED(arena, Vec3, th.point_count);
    th.point_shells = blank_indices(arena, th.point_count);
    ArenaMark mark = arena_mark(arena);
    turn_toward_room(&th, thicknesses);
    find_offsets(&th, thicknesses);
    keep_inside(&th);
    keep_unfolded(&th);
    brz_arena_rewind(arena, mark);
    const uint32_t *backs = add_back_points(&th);
    const uint32_t *behind = add_backs(&th, backs);
    uint32_t *sides = blank_indices(arena, th.point_count);
    for (uint32_t i = 0; i < 3 * th.fronts.count; i++) {
        uint32_t edge = 3 * th.fronts.items[i / 3] + i % 3;
        if (repair->links.items[edge] != NO_INDEX) {
            repair->links.items[behind[edge]] = behind[repair->links.items[edge]];
            continue;
        }
        uint32_t a = repair->corners.items[edge];
        uint32_t b = repair->corners.items[edge_after(edge)];
        uint32_t outer = brz_add_flat_triangle(repair, edge, b, a, backs[a]);
        uint32_t inner = brz_add_flat_triangle(repair, edge, b, backs[a], backs[b]);
        make_twins(repair->links.items, outer, edge);
        make_twins(repair->links.items, outer + 2, inner);
        make_twins(repair->links.items, inner + 1, behind[edge]);
        join_rim_side(repair, sides, a, outer + 1);
        join_rim_side(repair, sides, b, inner + 2);
    }
}
