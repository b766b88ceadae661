/* One fracture in progress: the state that its stages hand on. job.c lists them in order.
 *
 * The surface is split once among all cells. Every point has a number and one position, however
 * many pieces have it, and which cell has what is decided exactly. So the edges of a piece pair
 * up by their numbers alone, and it is closed even where the surface is degenerate. */
#ifndef BRZ_FRACTURE_CUT_H
#define BRZ_FRACTURE_CUT_H

#include "base/array.h"
#include "base/sort.h"
#include "fracture/diagram.h"
#include "fracture/fracture.h"
#include "fracture/pattern.h"

/* In the frame. Neighbouring points closer than this become one, which is about what the floats
 * of a piece could still tell apart. */
#define WELD_DISTANCE 0x1p-22
/* In the frame. How far inside the surface its points are taken to be, at least; see cut_probes.c.
 */
#define PROBE_DEPTH 0x1p-20

/* Where a corner of a fragment is in its triangle. */
enum { AT_CORNER = 0 /* to 2 */, ON_EDGE = 3 /* to 5 */, IN_TRIANGLE = 6 };

typedef struct FragmentCorner {
    uint32_t place;
    uint32_t name;  /* on an edge, the face that crosses it; in the triangle, a step of `face` */
    uint32_t face;  /* that the next side lies in, or NONE if it is on the triangle's edge */
    uint32_t point; /* before welding */
} FragmentCorner;

/* The convex part of a triangle that lies in one cell. */
typedef struct Fragment {
    FragmentCorner *corners;
    uint32_t corner_count, triangle, cell;
} Fragment;

typedef ARRAY(Fragment) FragmentList;

/* Of the second and third corners of a triangle; on an edge, of the end of its lower half. */
typedef struct Weights {
    float second, third;
} Weights;

typedef struct Link {
    uint32_t from, to;
} Link;

/* Where a triangle meets a face, in the direction in which the face's outline runs. */
typedef struct Segment {
    Link link;
    uint32_t face, part;
} Segment;

/* Where a forward edge of the diagram passes through a triangle. */
typedef struct Crossing {
    uint32_t edge, point, part;
    int32_t step; /* 1 going in, -1 going out */
} Crossing;

/* A connected bit of cut face, with the triangles that the face's first cell needs. */
typedef struct Patch {
    uint32_t *triangles;
    uint32_t triangle_count, face, part;
    uint32_t components[2]; /* on each side, counted within the cell; NONE if it was dropped */
    double area;
    Vec3 centre;
} Patch;

/* The boundary of what one part covers of one face, in no order. */
typedef struct FaceOutline {
    uint32_t face, part;
    uint32_t first_link, link_count;
    Patch *patches;
    uint32_t patch_count;
} FaceOutline;

/* What hangs together in one cell. An item is a whole triangle, a fragment or a side of a patch,
 * numbered in that order. */
typedef struct Component {
    IndexList items;
    double volume;
    Vec3 centre;
} Component;

typedef struct CellContent {
    Component *components;
    uint32_t count;
    uint32_t first; /* the number of its first component among all */
} CellContent;

/* What one worker needs. Its slots map numbers in the cut to numbers in what it is building, and
 * are never cleared: a slot is believed only if what it points to points back. */
typedef struct Lane {
    Arena *keep;    /* lasts as long as the cut */
    Arena *scratch; /* lasts for one item */
    Context heap;   /* the world's allocator, with a place for errors of its own */
    uint32_t *cell_visits;
    uint32_t *point_slots, *vertex_slots;
    brz_status status;
} Lane;

typedef struct Cut {
    Arena *arena;
    const brz_fracture_def *def;
    const Solid *solid;
    Frame frame;
    SiteList sites;
    Diagram diagram;

    /* The solid's, turned over if the scale mirrors. */
    const uint32_t *triangles, *twins, *triangle_vertices;
    /* The solid's points, then the diagram's vertices, then those that cutting makes. */
    Vec3 *points;
    Vec3 *probes; /* where the solid's points are for all decisions; may be `points` */
    double probe_depth;
    uint32_t point_count, first_made;
    uint32_t *point_cells;
    uint32_t *welded; /* for each point, the one that stands for it */
    Weights *weights; /* for each made point */

    uint32_t *triangle_cells; /* NO_BUCKET for a triangle that is split */
    FragmentList *batches;
    uint32_t batch_count, batch_size;
    FragmentList fragments;
    ARRAY(Segment) segments;
    ARRAY(Crossing) crossings;
    ARRAY(Link) links;
    ARRAY(FaceOutline) outlines;
    Patch *patches;
    uint32_t patch_count;

    Buckets cell_items;
    CellContent *cells;
    Component *components;
    uint32_t component_count;
    uint32_t *component_pieces;
    Buckets piece_components;
    uint32_t *inner_materials; /* for each part */
    PieceSet *pieces;
} Cut;

enum { POINTS_A_BATCH = 2048, OUTLINES_A_BATCH = 16 };

static inline uint32_t first_fragment_item(const Cut *cut) {
    return cut->solid->triangle_count;
}

static inline uint32_t first_patch_item(const Cut *cut) {
    return cut->solid->triangle_count + cut->fragments.count;
}

/* Among all components, or NONE. */
static inline uint32_t component_beside(const Cut *cut, const Patch *patch, uint32_t side) {
    uint32_t cell = cut->diagram.faces[patch->face].cells[side];
    return patch->components[side] == NONE ? NONE
                                           : cut->cells[cell].first + patch->components[side];
}

/* Of unit length, out of the face's first cell. */
static inline Vec3 face_normal(const Cut *cut, uint32_t face) {
    return v3_normalize(v3_scale(wall_of_face(&cut->diagram, face).slope, -1));
}

static inline bool is_triangle(uint32_t a, uint32_t b, uint32_t c) {
    return a != b && b != c && c != a;
}

static inline uint32_t part_of_item(const Cut *cut, uint32_t item) {
    if (item >= first_patch_item(cut)) {
        return cut->patches[(item - first_patch_item(cut)) / 2].part;
    }
    uint32_t fragment = item - first_fragment_item(cut);
    return cut->solid
        ->triangle_parts[item < first_fragment_item(cut) ? item
                                                         : cut->fragments.items[fragment].triangle];
}

static inline const brz_mesh_range *range_of_triangle(const Mesh *mesh, uint32_t triangle) {
    const brz_mesh_range *range = mesh->ranges;
    for (uint32_t count = mesh->range_count; count > 1; count -= count / 2) {
        range += range[count / 2].first_index <= 3 * triangle ? count / 2 : 0;
    }
    return range;
}

static inline uint32_t surface_material(const brz_fracture_def *def, const brz_mesh_range *range) {
    bool replaced = def->outer_material != BRZ_MATERIAL_KEEP && !range->is_cut;
    return replaced ? def->outer_material : range->material;
}

/* The most triangles that the items can have. */
uint32_t brz_count_item_triangles(const Cut *cut, IndexList items);

/* The stages that run on one thread return how many items the next one has. An item may run on
 * any lane, and writes only what is its own. */
uint32_t brz_prepare_surface(Cut *cut);
void brz_label_points(Cut *cut, Lane *lane, uint32_t batch);
void brz_split_triangles(Cut *cut, Lane *lane, uint32_t batch);
void brz_join_fragments(Cut *cut);
uint32_t brz_outline_faces(Cut *cut);
void brz_fill_faces(Cut *cut, Lane *lane, uint32_t batch);
uint32_t brz_sort_into_cells(Cut *cut);
void brz_find_components(Cut *cut, Lane *lane, uint32_t cell);
uint32_t brz_form_pieces(Cut *cut);
void brz_build_piece(Cut *cut, Lane *lane, uint32_t piece);

/* May put a copy with a few more points and triangles in the place of the solid. */
void brz_place_probes(Cut *cut);
/* Makes two neighbouring points one, if they are close enough. */
void brz_weld_points(Cut *cut, uint32_t first, uint32_t second);

#endif
