/* Removes a needless point by sliding it along an edge onto a neighbour. The two triangles at that
 * edge vanish and the others stretch, so a closed surface stays closed. It is done only if none
 * of them leaves its plane, turns over, or shows other normals, UVs or colours than before. */
#include "fracture/cut/piece_draft.h"

#include <string.h>

enum { MOST_PASSES = 8, LARGEST_FAN = 64, ATTRIBUTES = 9 };

/* The share of the volume that all slides together may gain or lose, which matters in a thin piece.
 */
#define VOLUME_DRIFT 3e-6

#define LOOK_GONE ((uint64_t)1 << 34)

typedef struct Simplifier {
    PieceDraft *draft;
    double tolerance;
    double drift, most_drift;               /* of the volume, times 6 */
    uint32_t *first_corners, *next_corners; /* the corners at each point; some may be gone */
    uint32_t fan[LARGEST_FAN];              /* the live corners at the point in hand */
    uint32_t replacements[LARGEST_FAN];
    uint32_t fan_count;
} Simplifier;

/* A triangle that vanishes, and the surface on its side of the edge. */
typedef struct Side {
    uint32_t corner; /* at the point that goes */
    uint32_t target; /* the vertex at the point that stays */
    Vec3 area, lost_area;
} Side;

static uint32_t corner_after(uint32_t corner, uint32_t steps) {
    return corner - corner % 3 + (corner + steps) % 3;
}

static Vec3 position_of(const PieceDraft *draft, uint32_t vertex) {
    return v3_widen(draft->points[draft->vertices[vertex].point]);
}

static Vec3 area_of(const PieceDraft *draft, const uint32_t vertices[3]) {
    Vec3 a = position_of(draft, vertices[0]);
    return v3_cross(v3_sub(position_of(draft, vertices[1]), a),
                    v3_sub(position_of(draft, vertices[2]), a));
}

static void vertices_from(const PieceDraft *draft, uint32_t corner, uint32_t vertices[3]) {
    for (uint32_t k = 0; k < 3; k++) {
        vertices[k] = draft->triangle_vertices[corner_after(corner, k)];
    }
}

/* Whether a vertex's second UV and user floats are that blend of three others'. */
static bool has_blended_extras(const PieceDraft *draft, uint32_t vertex, const uint32_t from[3],
                               Vec3 weights) {
    const VertexExtras *all[4];
    for (int k = 0; k < 4; k++) {
        uint32_t source = draft->vertices[k < 3 ? from[k] : vertex].source;
        if (source == 0) {
            return true;
        }
        all[k] = &draft->extras[source - 1];
    }
    VertexExtras mixed =
        brz_blend_extras(all[0], all[1], all[2], (float)weights.y, (float)weights.z);
    for (int i = 0; i < 6; i++) {
        double has = i < 4 ? all[3]->user[i] : all[3]->second_uv[i - 4];
        double blend = i < 4 ? mixed.user[i] : mixed.second_uv[i - 4];
        if (fabs(has - blend) > 1e-5 * (1 + fabs(has)) * v3_sum(v3_abs(weights))) {
            return false;
        }
    }
    return true;
}

/* Whether a vertex looks like that blend of three others. */
static bool is_blend(const PieceDraft *draft, uint32_t vertex, const uint32_t from[3],
                     Vec3 weights) {
    double gaps[ATTRIBUTES] = {0};
    for (int k = 0; k < 4; k++) {
        const PieceVertex *v = &draft->vertices[k < 3 ? from[k] : vertex];
        const double values[ATTRIBUTES] = {v->normal.x, v->normal.y, v->normal.z,
                                           v->uv[0],    v->uv[1],    v->color[0],
                                           v->color[1], v->color[2], v->color[3]};
        for (int i = 0; i < ATTRIBUTES; i++) {
            gaps[i] += values[i] * (k < 3 ? v3_at(weights, k) : -1);
        }
    }
    const float *uv = draft->vertices[vertex].uv;
    double uv_limit = 1e-5 * (1 + fabsf(uv[0]) + fabsf(uv[1]));
    for (int i = 0; i < ATTRIBUTES; i++) {
        if (fabs(gaps[i]) > (i < 3 ? 1e-4 : i < 5 ? uv_limit : 1) * v3_sum(v3_abs(weights))) {
            return false;
        }
    }
    return has_blended_extras(draft, vertex, from, weights);
}

/* Whether the triangle at `corner` can have the side's target in its place. */
static bool can_stretch(const Simplifier *simplifier, uint32_t corner, Side *side) {
    const PieceDraft *draft = simplifier->draft;
    uint32_t before[3], after[3];
    vertices_from(draft, corner, before);
    vertices_from(draft, corner, after);
    after[0] = side->target;
    Vec3 old_area = area_of(draft, before), new_area = area_of(draft, after);
    Vec3 point = position_of(draft, before[0]), target = position_of(draft, after[0]);
    Vec3 b = v3_sub(position_of(draft, after[1]), target);
    Vec3 c = v3_sub(position_of(draft, after[2]), target), slide = v3_sub(point, target);
    double size = v3_length(new_area), tolerance = simplifier->tolerance;
    /* A sliver may face either way, so the triangle that vanishes speaks for it. */
    double slack = 2 * tolerance * (v3_length(b) + v3_length(c) + v3_length(slide));
    Vec3 facing = v3_length(old_area) > slack ? old_area : side->area;
    if (v3_length(facing) <= slack ||
        fabs(v3_dot(new_area, slide)) > tolerance * larger(size, v3_length(old_area)) ||
        v3_dot(facing, new_area) <= 0 || size <= slack ||
        draft->looks[corner / 3] != draft->looks[side->corner / 3]) {
        return false;
    }
    double second = v3_dot(v3_cross(slide, c), new_area) / (size * size);
    double third = v3_dot(v3_cross(b, slide), new_area) / (size * size);
    if (!is_blend(draft, before[0], after, v3(1 - second - third, second, third)) ||
        !is_blend(draft, draft->triangle_vertices[side->corner], before, v3(1, 0, 0))) {
        return false;
    }
    side->lost_area = v3_add(side->lost_area, v3_sub(old_area, new_area));
    return true;
}

/* The two triangles between the point in hand and `target`. False if there are not just two. */
static bool find_sides(Simplifier *simplifier, uint32_t target, Side sides[2]) {
    const PieceDraft *draft = simplifier->draft;
    uint32_t count = 0;
    for (uint32_t i = 0; i < simplifier->fan_count; i++) {
        uint32_t corner = simplifier->fan[i], vertices[3];
        vertices_from(draft, corner, vertices);
        simplifier->replacements[i] = 0;
        for (uint32_t k = 1; k < 3; k++) {
            if (draft->vertices[vertices[k]].point == target && count++ < 2) {
                Vec3 area = area_of(draft, vertices);
                sides[count - 1] = (Side){corner, vertices[k], area, area};
                simplifier->replacements[i] = NONE;
            }
        }
    }
    return count == 2;
}

/* Takes the slide's change of volume into the drift, unless that grows too large, or the area
 * grows: a sliver that faced the wrong way would then become a fold. */
static bool book_slide(Simplifier *simplifier, uint32_t point, uint32_t target, double reach) {
    const PieceDraft *draft = simplifier->draft;
    Vec3 slide = v3_sub(v3_widen(draft->points[target]), v3_widen(draft->points[point]));
    double drift = simplifier->drift, growth = 0;
    for (uint32_t i = 0; i < simplifier->fan_count; i++) {
        uint32_t vertices[3];
        vertices_from(draft, simplifier->fan[i], vertices);
        Vec3 area = area_of(draft, vertices);
        drift += v3_dot(area, slide);
        growth -= v3_length(area);
        if (simplifier->replacements[i] != NONE) {
            vertices[0] = simplifier->replacements[i];
            growth += v3_length(area_of(draft, vertices));
        }
    }
    if (fabs(drift) > simplifier->most_drift || growth > 8 * simplifier->tolerance * reach) {
        return false;
    }
    simplifier->drift = drift;
    return true;
}

static bool can_slide(Simplifier *simplifier, uint32_t point, uint32_t target) {
    const PieceDraft *draft = simplifier->draft;
    Side sides[2];
    if (simplifier->fan_count < 3 || !find_sides(simplifier, target, sides)) {
        return false;
    }
    double reach = 0;
    for (uint32_t i = 0; i < simplifier->fan_count; i++) {
        uint32_t corner = simplifier->fan[i];
        Vec3 other = v3_widen(draft->points[draft->triangle_points[corner_after(corner, 1)]]);
        reach = larger(reach, v3_distance(other, v3_widen(draft->points[point])));
        if (simplifier->replacements[i] == NONE) {
            continue;
        }
        int side = can_stretch(simplifier, corner, &sides[0]) ? 0 : 1;
        if (side == 1 && !can_stretch(simplifier, corner, &sides[1])) {
            return false;
        }
        simplifier->replacements[i] = sides[side].target;
    }
    /* Where two looks meet, neither may gain on the other. */
    bool is_seam =
        draft->looks[sides[0].corner / 3] != draft->looks[sides[1].corner / 3] ||
        !is_blend(draft, sides[0].target,
                  (uint32_t[]){sides[1].target, sides[1].target, sides[1].target}, v3(1, 0, 0));
    return (!is_seam || v3_length(sides[0].lost_area) <= 4 * simplifier->tolerance * reach) &&
           book_slide(simplifier, point, target, reach);
}

static void slide(Simplifier *simplifier, uint32_t point, uint32_t target) {
    PieceDraft *draft = simplifier->draft;
    for (uint32_t i = 0; i < simplifier->fan_count; i++) {
        uint32_t corner = simplifier->fan[i];
        if (simplifier->replacements[i] == NONE) {
            draft->looks[corner / 3] = LOOK_GONE;
        } else {
            draft->triangle_points[corner] = target;
            draft->triangle_vertices[corner] = simplifier->replacements[i];
            simplifier->next_corners[corner] = simplifier->first_corners[target];
            simplifier->first_corners[target] = corner;
        }
    }
    simplifier->first_corners[point] = NONE;
}

static bool try_to_remove(Simplifier *simplifier, uint32_t point) {
    const PieceDraft *draft = simplifier->draft;
    simplifier->fan_count = 0;
    uint32_t corner = simplifier->first_corners[point];
    for (; corner != NONE; corner = simplifier->next_corners[corner]) {
        if (draft->looks[corner / 3] != LOOK_GONE) {
            if (simplifier->fan_count == LARGEST_FAN) {
                return false;
            }
            simplifier->fan[simplifier->fan_count++] = corner;
        }
    }
    for (uint32_t i = 0; i < simplifier->fan_count; i++) {
        uint32_t target = draft->triangle_points[corner_after(simplifier->fan[i], 1)];
        if (can_slide(simplifier, point, target)) {
            slide(simplifier, point, target);
            return true;
        }
    }
    return false;
}

void brz_remove_collinear(Arena *arena, PieceDraft *draft, double tolerance) {
    double volume =
        brz_mass_of_triangles(draft->points, draft->triangle_points, draft->triangle_count).mass;
    Simplifier simplifier = {
        .draft = draft, .tolerance = tolerance, .most_drift = 6 * VOLUME_DRIFT * volume};
    simplifier.first_corners = SCRATCH(arena, uint32_t, draft->point_count);
    simplifier.next_corners = SCRATCH(arena, uint32_t, 3 * (size_t)draft->triangle_count);
    memset(simplifier.first_corners, 0xff, draft->point_count * sizeof(uint32_t));
    for (uint32_t corner = 0; corner < 3 * draft->triangle_count; corner++) {
        uint32_t *first = &simplifier.first_corners[draft->triangle_points[corner]];
        simplifier.next_corners[corner] = *first;
        *first = corner;
    }
    bool changed = true;
    for (int pass = 0; pass < MOST_PASSES && changed; pass++) {
        changed = false;
        for (uint32_t point = 0; point < draft->point_count; point++) {
            changed |= try_to_remove(&simplifier, point);
        }
    }
    brz_drop_looks(arena, draft, LOOK_GONE);
}
