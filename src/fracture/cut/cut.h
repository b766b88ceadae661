/* One fracture in progress: the state that its stages hand on. job.c lists them in order.
 *
 * The surface is split once among all cells. Every point has a number and one position, however
 * many pieces have it, and which cell has what is decided exactly. So the edges of a piece pair
 * up by their numbers alone, and it is closed even where the surface is degenerate. */
#ifndef BRZ_FRACTURE_CUT_CUT_H
#define BRZ_FRACTURE_CUT_CUT_H

#include "base/array.h"
#include "base/sort.h"
#include "fracture/diagram.h"
#include "fracture/fracture.h"
#include "fracture/patterns/pattern.h"
#include "geometry/triangles.h"

/* In the frame. Neighbouring points closer than this become one, which is about what the floats
 * of a piece could still tell apart. */
#define WELD_DISTANCE 0x1p-22
/* In the frame. How far inside the surface its points are taken to be, at least; see probes.c.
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

/* Of the second and third corners of a triangle; on an edge, of the end of its lower half. */
typedef struct Weights {
    float second, third;
} Weights;

typedef struct Link {
    uint32_t from, to;
} Link;

/* What made a point: an edge's lower half and a face, or else a triangle (with its bits flipped)
 * and a forward edge of the diagram. */
typedef struct PointName {
    uint32_t on_surface, on_diagram;
} PointName;

typedef struct MadePoint {
    PointName name;
    Vec3 position;
    Weights weights;
    int32_t step; /* in a triangle, that of its crossing; else 0 */
} MadePoint;

typedef struct NamedPoint {
    PointName name;
    uint32_t point; /* 0 in an empty slot */
} NamedPoint;

/* What comes of a run of triangles. */
typedef struct SplitBatch {
    ARRAY(Fragment) fragments;
    ARRAY(MadePoint) points;
    ARRAY(Link) short_sides; /* to be welded */
    uint32_t segment_count, first_segment, first_fragment;
} SplitBatch;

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
    uint32_t *points;          /* welded */
    const uint32_t *triangles; /* indices into `points` */
    const brz_vec3 *normals;   /* for each point, out of the first cell; null if it is flat */
    uint32_t point_count, triangle_count, face, part;
    double area;
    Vec3 centre;
    /* The sums over its triangles of the area vector, and of that times a corner. Welding bends a
     * patch a little, and these still give the exact volume of a cone over it. */
    Vec3 area_vector;
    double flux;
} Patch;

/* The boundary of what one part covers of one face, in no order. */
typedef struct FaceOutline {
    uint32_t face, part;
    uint32_t first_link, link_count; /* no links if the part covers the whole face, once */
    Patch *patches;
    uint32_t patch_count;
} FaceOutline;

/* What hangs together in one cell. See items.h for its items. */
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

/* What one worker needs. The marks map a point's or a vertex's index in the cut to its index in
 * the piece being built. Each is stored plus a base that rises from piece to piece, so a stale mark
 * is told by its value and the arrays never need clearing. */
typedef struct Worker {
    Arena *keep;    /* lasts as long as the cut */
    Arena *scratch; /* lasts for one item */
    Context heap;   /* the world's allocator, with a place for errors of its own */
    uint32_t *cell_visits;
    uint32_t *point_links;
    uint32_t *point_marks, *vertex_marks;
    uint32_t next_mark;
    brz_status status;
} Worker;

typedef struct Roughening Roughening;
typedef struct ReliefFace ReliefFace;

typedef struct Cut {
    Arena *arena;
    const brz_fracture_def *def;
    const Solid *solid;
    Frame frame;
    SiteList sites;
    Vec3 grain; /* of rough faces, or 0 */
    Diagram diagram;

    /* The solid's, turned over if the scale mirrors. */
    const uint32_t *triangles, *twins, *triangle_vertices;
    /* The solid's points, then the diagram's vertices, then those that cutting makes. */
    Vec3 *points;
    Vec3 *probes;       /* where the solid's points are for all decisions */
    double probe_depth; /* 0 if `probes` is `points` */
    uint32_t probe_shares;
    bool *restless_shares; /* those with a probe that is not behind all its faces */
    uint32_t point_count, first_made;
    uint32_t *point_cells;
    uint32_t *welded; /* for each point, the one that stands for it */
    Weights *weights; /* for each made point */

    uint32_t *triangle_cells; /* NO_BUCKET for a triangle that is split */
    SplitBatch *batches;
    uint32_t batch_count, batch_size;
    NamedPoint *names;
    uint32_t name_mask;
    Fragment *fragments;
    Segment *segments;
    uint32_t fragment_count, segment_count;
    ARRAY(Crossing) crossings;
    ARRAY(Link) links;
    ARRAY(FaceOutline) outlines;
    const Patch **patches;
    uint32_t patch_count;
    uint32_t *side_components; /* two a patch, counted within the cell; NONE if it was dropped */

    Buckets cell_items;
    CellContent *cells;
    Component *components;
    uint32_t component_count;
    uint32_t *component_pieces;
    Buckets piece_components;
    /* For each component, the first of those that share its hulls, or NONE if it gets none. */
    uint32_t *component_hulls;
    uint32_t *inner_materials; /* for each part */
    PieceSet *pieces;

    Roughening *rough;                /* null if the faces stay flat; see rough.h */
    const ReliefFace *fragment_faces; /* in a rough twin: triangles in place of each fan, if any */
} Cut;

enum { POINTS_A_BATCH = 2048, OUTLINES_A_BATCH = 16 };

/* Of unit length, out of the face's first cell. */
static inline Vec3 face_normal(const Cut *cut, uint32_t face) {
    return v3_normalize(v3_scale(wall_of_face(&cut->diagram, face).slope, -1));
}

static inline Vec3 outward_of(const Cut *cut, const uint32_t corners[3]) {
    return area_normal(cut->points[corners[0]], cut->points[corners[1]], cut->points[corners[2]]);
}

static inline bool are_close(const Cut *cut, uint32_t first, uint32_t second) {
    Vec3 gap = v3_sub(cut->points[first], cut->points[second]);
    return v3_dot(gap, gap) <= WELD_DISTANCE * WELD_DISTANCE;
}

/* For a corner that is not one of the triangle's own. */
static inline PointName name_of_corner(const Cut *cut, uint32_t triangle,
                                       const FragmentCorner *corner) {
    if (corner->place == IN_TRIANGLE) {
        return (PointName){~triangle,
                           forward_edge(&cut->diagram, cut->diagram.steps[corner->name].edge)};
    }
    uint32_t edge = 3 * triangle + corner->place - ON_EDGE;
    return (PointName){edge < cut->twins[edge] ? edge : cut->twins[edge], corner->name};
}

static inline bool is_triangle(uint32_t a, uint32_t b, uint32_t c) {
    return a != b && b != c && c != a;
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

/* The stages, in order. Those without a worker run on one thread, and may return how many items the
 * next one has. An item may run on any worker, and writes only what is its own. */
void brz_prepare_surface(Cut *cut);
uint32_t brz_plan_probes(Cut *cut, uint32_t workers);
void brz_place_probes(Cut *cut, Worker *worker, uint32_t index);
/* May put a copy with a few more points and triangles in the place of the solid. */
void brz_pin_probes(Cut *cut);
uint32_t brz_plan_batches(Cut *cut);
void brz_label_points(Cut *cut, Worker *worker, uint32_t batch);
void brz_split_triangles(Cut *cut, Worker *worker, uint32_t batch);
uint32_t brz_number_points(Cut *cut);
void brz_join_fragments(Cut *cut, Worker *worker, uint32_t index);
uint32_t brz_outline_faces(Cut *cut);
void brz_fill_faces(Cut *cut, Worker *worker, uint32_t batch);
uint32_t brz_sort_into_cells(Cut *cut);
void brz_find_components(Cut *cut, Worker *worker, uint32_t turn);
uint32_t brz_form_pieces(Cut *cut);
void brz_build_piece(Cut *cut, Worker *worker, uint32_t index);

void brz_make_points(const Cut *cut, Arena *arena, const Fragment *fragment, SplitBatch *batch);
/* Joins more of the sets in component_pieces, before they are numbered. */
void brz_join_crumbs(Cut *cut);
/* Makes two neighbouring points one, if they are close enough. */
void brz_weld_points(Cut *cut, uint32_t first, uint32_t second);

#endif
