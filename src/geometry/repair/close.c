/* Decides for each open shell whether it is capped or thickened, and does it. */
#include "base/sets.h"
#include "geometry/crossing.h"
#include "geometry/repair/caps.h"

/* Of the shell's diagonal. */
#define DEFAULT_THICKNESS 0.01
/* Caps with less than this share of the shell's area close holes, however thin the solid is. */
#define MERE_HOLES 0.5
/* Larger caps must enclose this mean depth, as a share of the diagonal. Flat ones need less, being
 * most likely the unseen base of a thing; a bent outline is more often that of a pane. */
#define REAL_DEPTH 0.01
#define REAL_DEPTH_IF_FLAT 0.001
/* The share of the shell's area that may fold or pass through the shell in its caps. */
#define TOLERATED_FAULTS 1e-3

/* What capping would make of a shell, or of several that share caps. */
typedef struct Outcome {
    double volume, area, cap_area, faulty_area;
    Box bounds;
    bool has_bent_hole, is_capped;
} Outcome;

typedef struct Closer {
    Repair *repair;
    const Shells *shells;
    Holes holes;
    ARRAY(Cap) caps;
    uint32_t *sets;    /* of shells */
    Outcome *outcomes; /* for the root of each set */
} Closer;

uint32_t brz_add_flat_triangle(Repair *repair, uint32_t beside, uint32_t a, uint32_t b,
                               uint32_t c) {
    Draft *draft = &repair->draft;
    uint32_t corners[3] = {a, b, c};
    Vec3 normal = v3_normalize(indexed_normal(repair->points.items, corners));
    DraftTriangle source = draft->triangles.items[beside / 3];
    DraftTriangle triangle = {.material = source.material, .is_cut = true};
    for (int k = 0; k < 3; k++) {
        DraftVertex vertex = brz_flat_vertex(v3_widen(repair->points.items[corners[k]]), normal,
                                             v3_widen(repair->points.items[0]));
        const DraftVertex *neighbour = &draft->vertices.items[source.corners[beside % 3]];
        memcpy(vertex.color, neighbour->color, sizeof vertex.color);
        vertex.extras = neighbour->extras;
        memset(vertex.extras.tangent, 0, sizeof vertex.extras.tangent);
        triangle.corners[k] = draft_add_vertex(draft, vertex);
    }
    return brz_add_triangle(repair, triangle, a, b, c);
}

static bool has_no_volume(const Repair *repair, double volume, double area) {
    return fabs(volume) <= area * repair->noise / 8;
}

/* Parts the edges where two sheets lie back to back, in shells that are not solids as they are. */
static bool unpair_folds(Repair *repair, const Shells *shells) {
    uint32_t *links = repair->links.items;
    bool any = false;
    for (uint32_t t = 0; t < triangle_count_of(repair); t++) {
        const Shell *shell = &shells->items[shells->of_triangle[t]];
        if (!shell->is_open && !has_no_volume(repair, shell->volume, shell->area)) {
            continue;
        }
        for (uint32_t edge = 3 * t; edge < 3 * t + 3; edge++) {
            if (links[edge] < edge &&
                is_fold(normal_at(repair, t), normal_at(repair, links[edge] / 3))) {
                links[links[edge]] = NO_INDEX;
                links[edge] = NO_INDEX;
                any = true;
            }
        }
    }
    return any;
}

static bool is_a_line(const Repair *repair, const Shell *shell) {
    return shell->area <= diagonal_of(shell->bounds) * repair->noise / 8;
}

static bool drop_lines(Repair *repair, const Shells *shells) {
    bool any = false;
    for (uint32_t s = 0; s < shells->count; s++) {
        any = any || is_a_line(repair, &shells->items[s]);
    }
    if (!any) {
        return false;
    }
    uint32_t count = triangle_count_of(repair);
    uint32_t *links = repair->links.items;
    bool *dropped = SCRATCH(repair->arena, bool, count);
    uint32_t *places = SCRATCH(repair->arena, uint32_t, count);
    for (uint32_t t = 0, kept = 0; t < count; t++) {
        dropped[t] = is_a_line(repair, &shells->items[shells->of_triangle[t]]);
        places[t] = kept;
        kept += !dropped[t];
    }
    for (uint32_t edge = 0; edge < 3 * count; edge++) {
        uint32_t twin = links[edge];
        if (!dropped[edge / 3]) {
            links[3 * places[edge / 3] + edge % 3] =
                twin == NO_INDEX ? twin : 3 * places[twin / 3] + twin % 3;
        }
    }
    return brz_drop_triangles(repair, dropped);
}

static uint32_t set_of_cap(const Closer *closer, const Cap *cap) {
    return sets_root(closer->sets, closer->holes.items[cap->first_hole].shell);
}

static void plan_caps(Closer *closer) {
    const Holes *holes = &closer->holes;
    for (uint32_t h = 0; h < holes->count; h++) {
        const Hole *hole = &holes->items[h];
        if (hole->next != NO_INDEX) {
            sets_join(closer->sets, hole->shell, holes->items[hole->next].shell);
        }
        if (!hole->is_inner) {
            Cap cap = brz_plan_cap(closer->repair, holes, h);
            SCRATCH_PUSH(closer->repair->arena, &closer->caps, cap);
        }
    }
}

static void measure_outcomes(Closer *closer) {
    const Repair *repair = closer->repair;
    const Shell *shells = closer->shells->items;
    for (uint32_t s = 0; s < closer->shells->count; s++) {
        uint32_t root = sets_root(closer->sets, s);
        Outcome *outcome = &closer->outcomes[root];
        outcome->area += shells[s].area;
        outcome->bounds =
            s == root ? shells[s].bounds : box_union(outcome->bounds, shells[s].bounds);
    }
    for (uint32_t t = 0; t < triangle_count_of(repair); t++) {
        uint32_t root = sets_root(closer->sets, closer->shells->of_triangle[t]);
        Vec3 offset = v3_sub(point_at_corner(repair, 3 * t), shells[root].origin);
        closer->outcomes[root].volume += v3_dot(normal_at(repair, t), offset) / 6;
    }
    for (uint32_t c = 0; c < closer->caps.count; c++) {
        const Cap *cap = &closer->caps.items[c];
        uint32_t root = set_of_cap(closer, cap);
        closer->outcomes[root].has_bent_hole |= !closer->holes.items[cap->first_hole].is_flat;
        for (uint32_t t = 0; t < cap->triangle_count; t++) {
            Vec3 normal = cap_normal(repair, cap, t);
            Vec3 corner = cap_position(repair, cap, cap->triangles[3 * t]);
            closer->outcomes[root].volume +=
                v3_dot(normal, v3_sub(corner, shells[root].origin)) / 6;
            closer->outcomes[root].cap_area += v3_length(normal) / 2;
        }
    }
}

static bool share_a_point(const uint32_t first[3], const uint32_t second[3]) {
    bool share = false;
    for (int k = 0; k < 9; k++) {
        share |= first[k / 3] == second[k % 3];
    }
    return share;
}

/* Whether the cap's triangle, moved by `lift` margins along its normal, crosses its shell. Once
 * moved, it may well cross its neighbours, so they do not count. */
static bool crosses_when_lifted(const Closer *closer, const BoxTree *tree, const Cap *cap,
                                uint32_t triangle, double lift) {
    const Repair *repair = closer->repair;
    uint32_t corners[3];
    for (uint32_t k = 0; k < 3; k++) {
        corners[k] = cap_point(repair, cap, cap->triangles[3 * triangle + k]);
    }
    double margin = larger(repair->gap, repair->noise);
    Box box = box_expand(bounds_of_triangle(repair->points.items, corners), fabs(lift) * margin);
    Vec3 normal = v3_normalize(cap_normal(repair, cap, triangle));
    Triangle own = triangle_from(repair->points.items, corners,
                                 v3_add_scaled(box.low, normal, -lift * margin));
    BoxQuery query = box_query(tree, box);
    for (uint32_t t; box_query_next(&query, &t);) {
        const uint32_t *others = &repair->corners.items[3 * t];
        if (sets_root(closer->sets, closer->shells->of_triangle[t]) == set_of_cap(closer, cap) &&
            (lift == 0 || !share_a_point(corners, others))) {
            Triangle near = triangle_from(repair->points.items, others, box.low);
            if (brz_triangles_cross(&own, &near, margin)) {
                return true;
            }
        }
    }
    return false;
}

/* A shell that passes through the cap along its own edges only touches it, but crosses it on
 * either side. */
static bool crosses_own_shell(const Closer *closer, const BoxTree *tree, const Cap *cap,
                              uint32_t triangle) {
    return crosses_when_lifted(closer, tree, cap, triangle, 0) ||
           (crosses_when_lifted(closer, tree, cap, triangle, 2) &&
            crosses_when_lifted(closer, tree, cap, triangle, -2));
}

/* The triangles of all caps. */
typedef struct CapIndex {
    IndexArray corners;
    IndexArray caps; /* of each triangle */
    BoxTree tree;
} CapIndex;

static CapIndex index_caps(const Closer *closer) {
    const Repair *repair = closer->repair;
    CapIndex index = {0};
    for (uint32_t c = 0; c < closer->caps.count; c++) {
        const Cap *cap = &closer->caps.items[c];
        for (uint32_t t = 0; t < cap->triangle_count; t++) {
            SCRATCH_PUSH(repair->arena, &index.caps, c);
            for (uint32_t k = 3 * t; k < 3 * t + 3; k++) {
                SCRATCH_PUSH(repair->arena, &index.corners,
                             cap_point(repair, cap, cap->triangles[k]));
            }
        }
    }
    index.tree = brz_build_triangle_tree(repair->arena, repair->points.items, index.corners.items,
                                         index.caps.count);
    return index;
}

/* Whether the cap's triangle passes through, or lies on, another cap of its shell. */
static bool meets_other_cap(const Closer *closer, const CapIndex *index, const Cap *cap,
                            uint32_t triangle) {
    const Repair *repair = closer->repair;
    double margin = larger(repair->gap, repair->noise);
    Triangle own;
    Box box = box_empty();
    Vec3 centre = v3(0, 0, 0);
    for (uint32_t k = 0; k < 3; k++) {
        own.corners[k] = cap_position(repair, cap, cap->triangles[3 * triangle + k]);
        box = box_include(box, own.corners[k]);
        centre = v3_add_scaled(centre, own.corners[k], 1.0 / 3);
    }
    Vec3 step = v3_scale(v3_normalize(cap_normal(repair, cap, triangle)), repair->noise);
    BoxQuery query = box_query(&index->tree, box_expand(box, margin));
    for (uint32_t t; box_query_next(&query, &t);) {
        const Cap *other = &closer->caps.items[index->caps.items[t]];
        if (other != cap && set_of_cap(closer, other) == set_of_cap(closer, cap)) {
            Triangle near =
                triangle_from(repair->points.items, &index->corners.items[3 * t], v3(0, 0, 0));
            if (brz_triangles_cross(&own, &near, margin) ||
                brz_segment_crossing(v3_sub(centre, step), v3_add(centre, step), &near, 0) >= 0) {
                return true;
            }
        }
    }
    return false;
}

/* Withdraws the caps that would fold, or pass through their own shell or its other caps. */
static void reject_faulty_caps(Closer *closer) {
    const Repair *repair = closer->repair;
    BoxTree tree = {0};
    CapIndex index = {0};
    for (uint32_t c = 0; c < closer->caps.count; c++) {
        const Cap *cap = &closer->caps.items[c];
        Outcome *outcome = &closer->outcomes[set_of_cap(closer, cap)];
        double tolerated = TOLERATED_FAULTS * outcome->area;
        if (!outcome->is_capped || outcome->cap_area <= tolerated) {
            continue;
        }
        if (tree.node_count == 0) {
            tree = brz_build_triangle_tree(repair->arena, repair->points.items,
                                           repair->corners.items, triangle_count_of(repair));
            index = index_caps(closer);
        }
        for (uint32_t t = 0; t < cap->triangle_count && outcome->is_capped; t++) {
            if (brz_cap_folds_at(repair, cap, t) || crosses_own_shell(closer, &tree, cap, t) ||
                meets_other_cap(closer, &index, cap, t)) {
                outcome->faulty_area += v3_length(cap_normal(repair, cap, t)) / 2;
                outcome->is_capped = outcome->faulty_area <= tolerated;
            }
        }
    }
}

static void choose_outcomes(Closer *closer) {
    const Repair *repair = closer->repair;
    bool forced = repair->def.open_shells == BRZ_OPEN_SHELLS_CAP;
    for (uint32_t s = 0; s < closer->shells->count; s++) {
        Outcome *outcome = &closer->outcomes[s];
        double depth = (outcome->has_bent_hole ? REAL_DEPTH : REAL_DEPTH_IF_FLAT) *
                       diagonal_of(outcome->bounds);
        bool is_real = outcome->cap_area < MERE_HOLES * outcome->area ||
                       fabs(outcome->volume) > outcome->area * depth;
        outcome->is_capped =
            !has_no_volume(repair, outcome->volume, 8 * outcome->area) && (forced || is_real);
    }
    if (!forced) {
        reject_faulty_caps(closer);
    }
}

static void add_cap(Repair *repair, const Cap *cap) {
    uint32_t base = repair->corners.count;
    for (uint32_t t = 0; t < cap->triangle_count; t++) {
        const uint32_t *corners = &cap->triangles[3 * t];
        brz_add_flat_triangle(
            repair, cap->edges.items[corners[0]], cap_point(repair, cap, corners[0]),
            cap_point(repair, cap, corners[1]), cap_point(repair, cap, corners[2]));
    }
    for (uint32_t side = 0; side < 3 * cap->triangle_count; side++) {
        uint32_t twin = cap->twins[side];
        make_twins(repair->links.items, base + side,
                   twin == NO_INDEX ? cap->edges.items[cap->triangles[side]] : base + twin);
    }
    repair->report.capped_holes += cap->hole_count;
}

static void close_open_shells(Repair *repair, const Shells *shells) {
    Arena *arena = repair->arena;
    uint32_t count = triangle_count_of(repair);
    Closer closer = {.repair = repair, .shells = shells, .holes = brz_find_holes(repair, shells)};
    closer.sets = sets_create(arena, shells->count);
    closer.outcomes = SCRATCH_ZEROED(arena, Outcome, shells->count);
    if (repair->def.open_shells != BRZ_OPEN_SHELLS_THICKEN) {
        plan_caps(&closer);
        measure_outcomes(&closer);
        choose_outcomes(&closer);
    }
    for (uint32_t c = 0; c < closer.caps.count; c++) {
        if (closer.outcomes[set_of_cap(&closer, &closer.caps.items[c])].is_capped) {
            add_cap(repair, &closer.caps.items[c]);
        }
    }
    double *thicknesses = SCRATCH_ZEROED(arena, double, shells->count);
    for (uint32_t h = 0; h < closer.holes.count; h++) {
        uint32_t s = closer.holes.items[h].shell;
        if (!closer.outcomes[sets_root(closer.sets, s)].is_capped && thicknesses[s] == 0) {
            double wanted = repair->def.thickness > 0
                                ? repair->def.thickness
                                : DEFAULT_THICKNESS * diagonal_of(shells->items[s].bounds);
            thicknesses[s] = larger(wanted, 4 * repair->noise);
            repair->report.thickened_shells++;
        }
    }
    if (repair->report.thickened_shells > 0) {
        brz_thicken_shells(repair, shells, count, thicknesses);
    }
}

void brz_close_shells(Repair *repair, Shells *shells) {
    if (!repair->is_piece && unpair_folds(repair, shells)) {
        *shells = brz_find_shells(repair);
    }
    if (!repair->is_piece && drop_lines(repair, shells)) {
        *shells = brz_find_shells(repair);
    }
    for (uint32_t s = 0; s < shells->count; s++) {
        if (shells->items[s].is_open) {
            close_open_shells(repair, shells);
            *shells = brz_find_shells(repair);
            return;
        }
    }
}
