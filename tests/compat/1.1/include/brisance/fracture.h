/* Fracture on its own, with no physics: a mesh in, pieces and bonds out. */
#ifndef BRISANCE_FRACTURE_H
#define BRISANCE_FRACTURE_H

#include <brisance/mesh.h>

typedef enum brz_pattern {
    BRZ_PATTERN_VORONOI = 0,   /* cells about random sites inside the solid */
    BRZ_PATTERN_SPLINTERS = 1, /* the same, drawn out along the axis */
    BRZ_PATTERN_SLABS = 2,     /* the same, flattened along the axis */
    BRZ_PATTERN_RADIAL = 3,    /* rings and rays about the impact, cut through along the axis */
    BRZ_PATTERN_BRICKS = 4,    /* in rows that are stacked along the axis */
    BRZ_PATTERN_VOXELS = 5,    /* cubes */
    BRZ_PATTERN_HEXAGONS = 6,  /* columns along the axis */
    BRZ_PATTERN_POINTS = 7,    /* cells about the caller's sites */
    BRZ_PATTERN_SLICES = 8,    /* what the caller's planes leave between them */
    BRZ_PATTERN_SHARDS = 9,    /* long rays and rings that follow a curved wall too, like glass */
    BRZ_PATTERN_COURSES = 10   /* lumps of bricks, with stepped edges */
} brz_pattern;

/* Positions and sizes are in the mesh's coordinates, after `scale`. A size or a count of 0 is
 * chosen so as to give about `amount` cells. */
typedef struct brz_fracture_def {
    brz_stamp stamp;
    uint64_t seed;           /* [0] */
    brz_dvec3 impact;        /* m; counts if has_impact [0, 0, 0] */
    const brz_dvec3 *sites;  /* for BRZ_PATTERN_POINTS [none] */
    const brz_plane *planes; /* for BRZ_PATTERN_SLICES [none] */
    uint32_t site_count;     /* up to 100,000 [0] */
    uint32_t plane_count;    /* up to 100,000 [0] */
    brz_pattern pattern;     /* [BRZ_PATTERN_VORONOI] */
    uint32_t amount;         /* cells, 1 to 100,000 [15] */
    brz_vec3 scale;          /* applied to the mesh first; not 0; negative mirrors [1, 1, 1] */
    brz_bool has_impact;     /* [0] */
    float contact_bias;      /* 0 to 1: small pieces near the impact, large ones far from it [0] */
    float centre_bias;       /* 0 to 1: the same about the centre [0] */
    uint32_t inner_material; /* of cut faces [BRZ_MATERIAL_KEEP: the outer one] */
    uint32_t outer_material; /* replaces those of the surface [BRZ_MATERIAL_KEEP] */
    float mapping_scale;     /* UV units a metre on cut faces, more than 0 [1] */
    brz_bool decompose;      /* a piece of each disconnected part of a cell [1] */
    brz_bool remove_collinear; /* drop needless vertices on straight edges [0] */
    brz_bool cut_faces;        /* off leaves the meshes of slices open [1] */
    brz_bool colliders;        /* off saves their time where only meshes are wanted [1] */
    uint32_t chunks;           /* glue the pieces into this many, up to 100,000 [0: no glue] */
    /* The pattern's axis, of any length. [0, 0, 0: the solid's longest direction for splinters;
     * its thinnest for slabs, radial and hexagons; Y for voxels; Y for bricks, or Z if the solid
     * is thinnest along Y] */
    brz_vec3 axis;
    float stretch;       /* splinters, slabs: 0 (not at all) to 1 (twentyfold) [0.5] */
    float radius;        /* radial: of the outermost ring, m [0: most of the solid] */
    uint32_t rings;      /* radial: up to 1,000 [0] */
    uint32_t rays;       /* radial: 3 to 1,000 [0] */
    float jitter;        /* radial: 0 (a regular web) to 1 [0.5] */
    float twist;         /* radial: turn of the outermost ring, -pi to pi rad [0] */
    brz_vec3 brick_size; /* bricks: length, height and depth, m [0, 0, 0] */
    float row_offset;    /* bricks: shift of every other row, 0 to 1 of a length [0.5] */
    float cell_size;     /* voxels: edge; hexagons: width across the flats; m [0] */

    /* Cut faces are rough if either of the first two is more than 0. */
    float roughness;     /* 0 to 1: their depth, in proportion to each piece [0] */
    float rough_depth;   /* m that a face may stray, across the grain; overrides `roughness` [0] */
    float rough_size;    /* of a bump, m [0: in proportion to each piece] */
    float rough_grain;   /* bumps are drawn out along the axis, as cells are by `stretch` [0] */
    float chips;         /* 0 to 4: small extra pieces for each cell, where cracks meet [0] */
    float crumb_size;    /* a piece smaller than a cube with this edge joins a neighbour, m [0] */
    float crumb_share;   /* and so does one under this share of the mean volume, 0 to 1 [0] */
    brz_bool each_shell; /* each shell, such as a plank, has its own pattern and axis [0] */

    brz_bool coarse_colliders; /* have half the corners: cheaper, and a looser fit [0] */
    uint32_t reserved;
} brz_fracture_def;

BRZ_API void brz_fracture_def_init(brz_fracture_def *def, size_t size);
static inline brz_fracture_def brz_fracture_def_default(void) {
    brz_fracture_def def;
    brz_fracture_def_init(&def, sizeof def);
    return def;
}

/* The def that breaks a mesh as this material breaks: see brz_material_def.breaks_like. Its amount,
 * seed and impact are the defaults, and are yours to set. */
BRZ_API brz_status brz_material_get_fracture_def_sized(brz_world *world, brz_material material,
                                                       brz_fracture_def *def, size_t size);
static inline brz_status brz_material_get_fracture_def(brz_world *world, brz_material material,
                                                       brz_fracture_def *def) {
    return brz_material_get_fracture_def_sized(world, material, def, sizeof *def);
}

/* A copy of the mesh's solid with a sealed cavity, so that it breaks into walls `thickness` m
 * thick. What is thinner than two walls stays solid. The inside is drawn as cut faces, with
 * `inner_material` or, for BRZ_MATERIAL_KEEP, with the material of most of the outside. */
BRZ_API brz_status brz_mesh_hollow(brz_world *world, brz_mesh mesh, float thickness,
                                   uint32_t inner_material, brz_mesh *hollow);

/* The same mesh and def give the same pieces, in the same order. `def` may be null. */
BRZ_API brz_status brz_mesh_fracture(brz_world *world, brz_mesh mesh, const brz_fracture_def *def,
                                     brz_pieces *pieces);
/* Breaks each piece again, with a seed of its own, into a new set in the same coordinates. Bonds
 * also join the children of neighbours. The pieces have their scale, so def->scale must be 1. */
BRZ_API brz_status brz_pieces_fracture(brz_world *world, brz_pieces pieces,
                                       const brz_fracture_def *def, brz_pieces *finer);
BRZ_API brz_status brz_pieces_destroy(brz_world *world, brz_pieces pieces);

typedef struct brz_pieces_state {
    double volume; /* of all pieces, m^3 */
    uint32_t piece_count;
    uint32_t bond_count;
} brz_pieces_state;

/* A piece has the source's axes. Add `origin` to its mesh, hulls and centre to put it in place. */
typedef struct brz_piece {
    brz_dvec3 origin;     /* m, in the source's coordinates; close to the centre of mass */
    brz_dvec3 centre;     /* of mass, m */
    brz_dvec3 inertia[3]; /* rows of the tensor about the centre, at 1 kg/m^3 */
    double volume;        /* m^3 */
    brz_mesh mesh;        /* lasts while the set, or anything else, uses it; not to be destroyed */
    uint32_t hull_count;  /* the convex hulls that make up its collider */
    uint32_t parent;      /* after brz_pieces_fracture, the piece it was part of; else 0 */
} brz_piece;

/* Face f has the vertices corners[face_starts[f]] up to corners[face_starts[f + 1]],
 * counter-clockwise seen from outside. The arrays last as long as the set. */
typedef struct brz_piece_hull {
    const brz_vec3 *vertices; /* m; 32 at most */
    const uint8_t *face_starts;
    const uint8_t *corners;
    uint32_t vertex_count;
    uint32_t face_count;
} brz_piece_hull;

/* All the cut faces that two pieces share. */
typedef struct brz_piece_bond {
    brz_dvec3 centre; /* m, in the source's coordinates */
    brz_vec3 normal;  /* of unit length, from first to second */
    float area;       /* m^2 */
    uint32_t first;   /* the lower index */
    uint32_t second;
} brz_piece_bond;

BRZ_API brz_status brz_pieces_get_state_sized(brz_world *world, brz_pieces pieces,
                                              brz_pieces_state *state, size_t size);
static inline brz_status brz_pieces_get_state(brz_world *world, brz_pieces pieces,
                                              brz_pieces_state *state) {
    return brz_pieces_get_state_sized(world, pieces, state, sizeof *state);
}

BRZ_API brz_status brz_pieces_get_piece_sized(brz_world *world, brz_pieces pieces, uint32_t index,
                                              brz_piece *piece, size_t size);
static inline brz_status brz_pieces_get_piece(brz_world *world, brz_pieces pieces, uint32_t index,
                                              brz_piece *piece) {
    return brz_pieces_get_piece_sized(world, pieces, index, piece, sizeof *piece);
}

BRZ_API brz_status brz_pieces_get_hull_sized(brz_world *world, brz_pieces pieces, uint32_t piece,
                                             uint32_t index, brz_piece_hull *hull, size_t size);
static inline brz_status brz_pieces_get_hull(brz_world *world, brz_pieces pieces, uint32_t piece,
                                             uint32_t index, brz_piece_hull *hull) {
    return brz_pieces_get_hull_sized(world, pieces, piece, index, hull, sizeof *hull);
}

BRZ_API brz_status brz_pieces_get_bond_sized(brz_world *world, brz_pieces pieces, uint32_t index,
                                             brz_piece_bond *bond, size_t size);
static inline brz_status brz_pieces_get_bond(brz_world *world, brz_pieces pieces, uint32_t index,
                                             brz_piece_bond *bond) {
    return brz_pieces_get_bond_sized(world, pieces, index, bond, sizeof *bond);
}

#endif
