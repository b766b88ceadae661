/* The stages that make a solid out of any triangles. solid.c runs them in this order. */
#ifndef BRZ_GEOMETRY_REPAIR_REPAIR_H
#define BRZ_GEOMETRY_REPAIR_REPAIR_H

#include "geometry/draft.h"

typedef struct Repair {
    Arena *arena;
    brz_repair_def def;
    brz_mesh_report report;
    bool is_piece; /* closed and oriented already, however odd it looks */
    Box bounds;
    double gap;   /* m */
    double noise; /* m: what rounding to floats can explain */
    Draft draft;  /* what is drawn; its triangle t has the points corners[3t] to corners[3t + 2] */
    ARRAY(brz_vec3) points;
    IndexArray corners;
    /* For each edge, the next edge between the same two points, in a ring. Once the edges are
     * paired: its twin, or NO_INDEX if it is open. */
    IndexArray links;
} Repair;

static inline uint32_t triangle_count_of(const Repair *repair) {
    return repair->draft.triangles.count;
}

static inline Vec3 point_at_corner(const Repair *repair, uint32_t corner) {
    return v3_widen(repair->points.items[repair->corners.items[corner]]);
}

static inline Vec3 normal_at(const Repair *repair, uint32_t triangle) {
    return indexed_normal(repair->points.items, &repair->corners.items[3 * triangle]);
}

/* Whether triangles with these normals, which share an edge, lie flat on each other. */
static inline bool is_fold(Vec3 a, Vec3 b) {
    double dot = v3_dot(a, b);
    return dot < 0 && dot * dot > 0.99999 * v3_dot(a, a) * v3_dot(b, b);
}

/* Appends a triangle whose edges are open, and returns the first of them. */
uint32_t brz_add_triangle(Repair *repair, DraftTriangle triangle, uint32_t a, uint32_t b,
                          uint32_t c);
/* The same for a new flat face, with the material and the colour at the edge `beside`. */
uint32_t brz_add_flat_triangle(Repair *repair, uint32_t beside, uint32_t a, uint32_t b, uint32_t c);
/* Reverses a triangle. Twins stay right if the rest of its shell is turned too. */
void brz_turn_triangle(Repair *repair, uint32_t triangle);
/* Removes triangles, but not their links, and counts them. Returns whether there were any. */
bool brz_drop_triangles(Repair *repair, const bool *dropped);

/* weld.c: makes the points, one for each position, and the rings. */
void brz_join_vertices(Repair *repair);
/* weld.c: drops repeated triangles, and closes gaps and T-junctions. */
void brz_mend_seams(Repair *repair);

/* edges.c: the rings of `count` edges. */
void brz_ring_edges(Arena *arena, const uint32_t *corners, uint32_t count, uint32_t *links);
/* edges.c: makes the rings again, after the triangles have changed. */
void brz_relink(Repair *repair);
/* edges.c: turns triangles to agree with their neighbours, and makes twins of the rings. */
void brz_pair_edges(Repair *repair);
/* edges.c: gives each fan of triangles its own point. */
void brz_part_points(Repair *repair);

typedef struct Shell {
    Vec3 origin;   /* a point of it */
    double volume; /* signed; for an open shell, of the cone from `origin` */
    double area;
    Box bounds;
    uint32_t largest; /* triangle */
    bool is_open;
} Shell;

/* Sets of triangles that twins connect. */
typedef struct Shells {
    Shell *items;
    uint32_t *of_triangle;
    uint32_t count;
} Shells;

/* shells.c */
Shells brz_find_shells(const Repair *repair);
/* close.c: caps or thickens open shells, and drops those with no area. Updates `shells`. */
void brz_close_shells(Repair *repair, Shells *shells);
/* thicken.c: adds backs and rims to the shells whose thickness is not 0. Triangles from
 * `count` on are in no shell. */
void brz_thicken_shells(Repair *repair, const Shells *shells, uint32_t count,
                        const double *thicknesses);
/* shells.c: turns shells outward, but for cavities. Fills in the part of each triangle, and
 * returns how many parts there are. */
uint32_t brz_nest_shells(Repair *repair, const Shells *shells, uint32_t *triangle_parts);

#endif
