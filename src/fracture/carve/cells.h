/* Chunks while they are being cut, in scratch memory. A cell is loaded from a chunk, split by
 * planes, and stored as new chunks. The face between two cells is one polygon that both list. */
#ifndef BRZ_FRACTURE_CARVE_CELLS_H
#define BRZ_FRACTURE_CARVE_CELLS_H

#include "base/map.h"
#include "base/sort.h"
#include "fracture/carve/carve.h"

typedef struct CellPoint {
    Vec3 position;
    double height; /* above the plane in hand */
    uint32_t id;
    uint32_t mark;     /* the pass that saw it last */
    uint32_t number;   /* for that pass to use */
    uint32_t split_at; /* the newest point that was put on an edge that ends here, or 0 */
} CellPoint;

typedef struct Polygon {
    uint32_t *corners; /* counter-clockwise seen from outside cells[0] */
    uint32_t count;
    uint32_t triangle; /* of the surface, or NO_INDEX for a cut face */
    uint32_t cells[2]; /* the second may be NO_INDEX */
    brz_vec3 normal;   /* of a cut face, out of cells[0] */
    bool is_flat;
    uint32_t fresh_at; /* it has all the points on its edges that are older than this one */
} Polygon;

/* Until it is loaded, a cell lists only the polygons that loaded cells have with it. */
typedef struct Cell {
    IndexArray polygons;
    const Chunk *chunk; /* that it is, or came from */
    uint32_t origin;    /* the slot of that chunk */
    uint32_t slot;      /* that it is stored in; NO_INDEX for one that has none */
    uint32_t piece;     /* the loose piece that it is part of, or NO_INDEX if it stays */
    uint32_t shell, material;
    bool is_loaded;
    bool is_reshaped;  /* it needs a new hull */
    bool may_be_apart; /* a split has crossed it in several places */
    bool is_changed;   /* some polygon of it is not as it was */
    bool looks_changed;
} Cell;

typedef struct Cells {
    Arena *arena;
    const Carving *carving;
    ARRAY(CellPoint) points;
    ARRAY(Polygon) polygons;
    ARRAY(Cell) cells;
    Map point_of_id, cell_of_slot, middle_of_edge; /* each gives an index plus 1 */
    IndexArray listed;                             /* by brz_list_cell_points() */
    uint32_t ids_taken, mark;
    bool cuts_flat;   /* gives new cut faces their is_flat */
    double clearance; /* m that a plane keeps from every point, so that no side is in doubt */
} Cells;

Cells brz_start_cells(Arena *arena, const Carving *carving);
uint32_t brz_add_cell_point(Cells *cells, Vec3 position, uint32_t id);
/* Lists the polygon in its cells. */
uint32_t brz_add_polygon(Cells *cells, Polygon polygon);
/* The cell of the chunk in this slot, which may not be loaded yet. */
uint32_t brz_cell_of_slot(Cells *cells, uint32_t slot);
void brz_load_cell(Cells *cells, uint32_t cell);

void brz_note_polygon_changed(Cells *cells, const Polygon *polygon);
/* Gives the cell's polygons the points that splits of its neighbours have put on their edges. */
void brz_refresh_cell(Cells *cells, uint32_t cell);
/* Does that, and fills cells->listed. Each point's `number` is then its place in that list. */
void brz_list_cell_points(Cells *cells, uint32_t cell);
Box brz_bounds_of_listed(const Cells *cells);
Hull brz_hull_of_listed(Cells *cells, Vec3 origin);

/* Adds all points on an edge from `a` up to `b`, without `b`. */
void brz_follow_edge(Cells *cells, uint32_t a, uint32_t b, IndexArray *corners);
/* Where the heights of its ends pass through 0. */
uint32_t brz_split_edge(Cells *cells, uint32_t back, uint32_t front);
/* Shifts the heights of these points, so that none is within the clearance of 0. */
void brz_move_plane_clear(Cells *cells, const uint32_t *points, uint32_t count);

/* An empty cell that comes from the same chunk. */
uint32_t brz_add_sibling(Cells *cells, uint32_t cell);
/* For the cell whose points were listed last. It keeps what is behind the plane, and `front` gets
 * the rest. A side that would be thinner than `thinnest` is not split off. Either result is
 * NO_INDEX if there is nothing on that side. */
typedef struct Halves {
    uint32_t back, front;
} Halves;
Halves brz_split_cell(Cells *cells, uint32_t cell, Plane plane, double thinnest);

typedef struct Side {
    uint32_t from, to;
} Side;
typedef ARRAY(Side) Sides;

/* cap.c: fills closed loops of sides, in a plane, with convex polygons between the two halves. */
void brz_add_cap(Cells *cells, Sides sides, Halves halves, Vec3 normal);

/* Gives each further connected part of the cell a new one, at the end of the list. A cell with a
 * cavity stays whole. */
void brz_part_cell(Cells *cells, uint32_t cell);

/* With the slots that its neighbours have now. Sets *chunk as soon as there is one, so that the
 * caller can free it. */
brz_status brz_store_cell(Cells *cells, uint32_t cell, Chunk **chunk);

/* The same in scratch memory, with no collider. It leaves the cell's points listed. */
Chunk brz_view_cell(Cells *cells, uint32_t cell);

/* loose.c: makes the pieces and the crumbs of job->carved out of these cells. */
brz_status brz_gather_pieces(Cells *cells, IndexList loose, CarveJob *job);

static inline Cell *cell_at(const Cells *cells, uint32_t cell) {
    return &cells->cells.items[cell];
}

static inline Polygon *polygon_of(const Cells *cells, uint32_t cell, uint32_t index) {
    return &cells->polygons.items[cell_at(cells, cell)->polygons.items[index]];
}

static inline Vec3 corner_of(const Cells *cells, const Polygon *polygon, uint32_t corner) {
    return cells->points.items[polygon->corners[corner]].position;
}

static inline uint32_t cell_beyond(const Polygon *polygon, uint32_t cell) {
    return polygon->cells[polygon->cells[0] == cell];
}

static inline uint64_t key_of_edge(uint32_t a, uint32_t b) {
    return a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
}

/* Twice as long as its area, out of cells[0]. */
static inline Vec3 area_of_polygon(const Cells *cells, const Polygon *polygon) {
    Vec3 sum = v3(0, 0, 0);
    for (uint32_t k = 2; k < polygon->count; k++) {
        sum =
            v3_add(sum, area_normal(corner_of(cells, polygon, 0), corner_of(cells, polygon, k - 1),
                                    corner_of(cells, polygon, k)));
    }
    return sum;
}

#endif
