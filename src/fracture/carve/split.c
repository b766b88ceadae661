/* Splits a cell by a plane.
 *
 * The plane is first moved clear of every point, so each point is plainly on one side. An edge is
 * split once for all its faces, and each face that is split gives a side of the new face. These
 * sides close up by the numbers of their points alone, so both halves are closed, whatever rounding
 * does to the positions. */
#include "fracture/carve/cells.h"

typedef struct Splitting {
    Cells *cells;
    Halves halves;
    Sides sides; /* of the new face, as the back half sees it */
} Splitting;

static CellPoint *listed_point(const Cells *cells, uint32_t index) {
    return &cells->points.items[cells->listed.items[index]];
}

void brz_move_plane_clear(Cells *cells, const uint32_t *points, uint32_t count) {
    double shift = 0;
    for (uint32_t i = 0; i < count; i++) {
        double height = cells->points.items[points[i]].height;
        if (fabs(height - shift) < cells->clearance) {
            shift = height + 1.5 * cells->clearance;
            i = UINT32_MAX;
        }
    }
    for (uint32_t i = 0; shift != 0 && i < count; i++) {
        cells->points.items[points[i]].height -= shift;
    }
}

uint32_t brz_split_edge(Cells *cells, uint32_t back, uint32_t front) {
    uint64_t key = key_of_edge(back, front);
    uint32_t found = map_get(&cells->middle_of_edge, key);
    if (found == 0) {
        CellPoint *a = &cells->points.items[back], *b = &cells->points.items[front];
        a->split_at = b->split_at = cells->points.count;
        Vec3 position = v3_lerp(a->position, b->position, a->height / (a->height - b->height));
        found = brz_add_cell_point(cells, position, cells->ids_taken++) + 1;

        brz_map_set(cells->arena, &cells->middle_of_edge, key, found);
    }
    return found - 1;
}

static bool is_in_front(const Cells *cells, uint32_t point) {
    return cells->points.items[point].height > 0;
}

/* The polygon keeps its corners behind the plane, of which `start` is one, and each run of corners
 * in front becomes a new one. There is just one run unless rounding has bent the polygon. */
static void split_polygon(Splitting *splitting, uint32_t index, uint32_t start) {
    Cells *cells = splitting->cells;
    Polygon whole = cells->polygons.items[index];
    int own = whole.cells[0] != splitting->halves.back;
    Polygon back = whole, front = whole;
    front.cells[own] = splitting->halves.front;
    back.corners = SCRATCH(cells->arena, uint32_t, whole.count + whole.count / 2 + 1);
    back.count = 0;
    for (uint32_t i = 0, k = start; i < whole.count; i++) {
        uint32_t point = whole.corners[k];
        k = k + 1 < whole.count ? k + 1 : 0;
        uint32_t next = whole.corners[k];
        if (!is_in_front(cells, point)) {
            back.corners[back.count++] = point;
            if (is_in_front(cells, next)) {
                front.corners = SCRATCH(cells->arena, uint32_t, whole.count + 1);
                front.corners[0] = back.corners[back.count++] = brz_split_edge(cells, point, next);
                front.count = 1;
            }
            continue;
        }
        front.corners[front.count++] = point;
        if (!is_in_front(cells, next)) {
            uint32_t ends[2] = {brz_split_edge(cells, next, point), front.corners[0]};
            front.corners[front.count++] = back.corners[back.count++] = ends[0];
            SCRATCH_PUSH(cells->arena, &splitting->sides, (Side){ends[own], ends[!own]});
            brz_add_polygon(cells, front);
        }
    }
    cells->polygons.items[index] = back;
    brz_note_polygon_changed(cells, &back);
}

static void share_polygons(Splitting *splitting) {
    Cells *cells = splitting->cells;
    Halves halves = splitting->halves;
    IndexArray all = cell_at(cells, halves.back)->polygons;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < all.count; i++) {
        uint32_t index = all.items[i];
        Polygon *polygon = &cells->polygons.items[index];
        uint32_t behind = NO_INDEX, ahead = 0;
        for (uint32_t k = 0; k < polygon->count; k++) {
            bool is_ahead = is_in_front(cells, polygon->corners[k]);
            ahead += is_ahead;
            behind = is_ahead ? behind : k;
        }
        if (behind == NO_INDEX) {
            polygon->cells[polygon->cells[0] != halves.back] = halves.front;
            brz_note_polygon_changed(cells, polygon);
            SCRATCH_PUSH(cells->arena, &cell_at(cells, halves.front)->polygons, index);
            continue;
        }
        all.items[kept++] = index;
        if (ahead > 0) {
            split_polygon(splitting, index, behind);
        }
    }
    cell_at(cells, halves.back)->polygons.count = kept;
}

Halves brz_split_cell(Cells *cells, uint32_t cell, Plane plane, double thinnest) {
    double lowest = INFINITY, highest = -INFINITY;
    for (uint32_t i = 0; i < cells->listed.count; i++) {
        CellPoint *point = listed_point(cells, i);
        point->height = plane_distance(plane, point->position);
        lowest = smaller(lowest, point->height);
        highest = larger(highest, point->height);
    }
    thinnest = larger(thinnest, 8 * cells->clearance);
    bool is_crossed = highest > thinnest && lowest < -thinnest;
    if (is_crossed) {
        brz_move_plane_clear(cells, cells->listed.items, cells->listed.count);
        is_crossed = false;
        for (uint32_t i = 0; i < cells->listed.count && !is_crossed; i++) {
            is_crossed = listed_point(cells, i)->height > 0;
        }
    }
    if (!is_crossed) {
        return highest > -lowest ? (Halves){NO_INDEX, cell} : (Halves){cell, NO_INDEX};
    }
    Splitting splitting = {cells, {cell, brz_add_sibling(cells, cell)}, {0}};
    share_polygons(&splitting);
    brz_add_cap(cells, splitting.sides, splitting.halves, plane.normal);
    return splitting.halves;
}
