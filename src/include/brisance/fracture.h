/* Fracture on its own, with no physics: a mesh in, pieces and bonds out. */
#ifndef BRISANCE_FRACTURE_H
#define BRISANCE_FRACTURE_H

#include <brisance/mesh.h>

#define BRZ_MATERIAL_KEEP 0xffffffffU

typedef enum brz_pattern {
    BRZ_PATTERN_VORONOI = 0,
    BRZ_PATTERN_SPLINTERS = 1,
    BRZ_PATTERN_SLABS = 2,
    BRZ_PATTERN_RADIAL = 3,
    BRZ_PATTERN_BRICKS = 4,
    BRZ_PATTERN_VOXELS = 5,
    BRZ_PATTERN_HEXAGONS = 6,
    BRZ_PATTERN_POINTS = 7,
    BRZ_PATTERN_SLICES = 8
} brz_pattern;

typedef struct brz_plane {
    brz_dvec3 position;
    brz_dvec3 normal; /* of any length but 0 */
} brz_plane;

/* Positions and sizes are in the mesh's coordinates, after `scale`. */
typedef struct brz_fracture_def {
    brz_stamp stamp;
    uint64_t seed;           /* [0] */
    brz_dvec3 impact;        /* m; counts if has_impact [0, 0, 0] */
    const brz_dvec3 *sites;  /* for BRZ_PATTERN_POINTS [none] */
    const brz_plane *planes; /* for BRZ_PATTERN_SLICES [none] */
    uint32_t site_count;     /* [0] */
    uint32_t plane_count;    /* [0] */
    brz_pattern pattern;     /* [BRZ_PATTERN_VORONOI] */
    uint32_t amount;         /* cells, 1 to 100,000 [15] */
    brz_vec3 scale;          /* applied to the mesh first; negative mirrors [1, 1, 1] */
    brz_bool has_impact;     /* [0] */
    float contact_bias;      /* 0 to 1: small pieces near the impact, large ones far from it [0] */
    float centre_bias;       /* 0 to 1: the same about the centre [0] */
    uint32_t inner_material; /* of cut faces [BRZ_MATERIAL_KEEP: the outer one] */
    uint32_t outer_material; /* replaces those of the surface [BRZ_MATERIAL_KEEP] */
    float mapping_scale;     /* UV units a metre on cut faces, more than 0 [1] */
    brz_bool decompose;      /* a piece of each disconnected part of a cell [1] */
    brz_bool remove_collinear; /* drop needless vertices on straight edges [0] */
    brz_bool cut_faces;        /* off leaves the meshes of slices open [1] */
} brz_fracture_def;

BRZ_API void brz_fracture_def_init(brz_fracture_def *def, size_t size);
static inline brz_fracture_def brz_fracture_def_default(void) {
    brz_fracture_def def;
    brz_fracture_def_init(&def, sizeof def);
    return def;
}

/* The same mesh and def give the same pieces, in the same order. `def` may be null. */
BRZ_API brz_status brz_mesh_fracture(brz_world *world, brz_mesh mesh, const brz_fracture_def *def,
                                     brz_pieces *pieces);
BRZ_API brz_status brz_pieces_destroy(brz_world *world, brz_pieces pieces);

#endif
