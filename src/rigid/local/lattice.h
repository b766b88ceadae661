/* Stress in local Rigids that stand.
 *
 * Chunks are no use as nodes: a whole wall may be one. So a lattice of cubes is laid over all the
 * Rigids that hold each other. The material in a cube is a node, and that in a cube's face is a
 * bond. It is made from their intact forms, which makes them sound as built; holes then only shrink
 * its nodes and bonds. Where a part of it comes free, the Rigids are cracked through by bites.
 *
 * All of it follows from the Rigids, so it is in no snapshot and no record. */
#ifndef BRZ_RIGID_LOCAL_LATTICE_H
#define BRZ_RIGID_LOCAL_LATTICE_H

#include "impact/statics.h"
#include "rigid/local/internal.h"

/* A cube is sampled by so many sections along each axis. The first is its own lower face. */
enum { CUBE_SECTIONS = 4 };

/* The material in one section. u and v are the two axes after its own, from the cube's corner. */
typedef struct Slab {
    float area;
    float u, v, uu, vv; /* the integrals of these */
} Slab;

typedef struct Cube {
    uint32_t place[3];
    uint32_t bonds[3]; /* through its lower faces, or NO_INDEX */
    uint32_t tenant;   /* that has the most of it; NO_INDEX if it is empty */
    Slab slabs[3][CUBE_SECTIONS];
    float intact[3][CUBE_SECTIONS]; /* their areas as built */
    Box bounds;                     /* of its material */
    bool is_stale;
} Cube;

typedef struct Tenant {
    uint64_t rigid; /* a handle; 0 once it has gone */
    Pose pose;      /* of its mesh, in the lattice's frame */
    Box bounds;     /* the same, as built */
    uint32_t material_edits;
    bool is_carved;
} Tenant;

/* A stretch of faces that is to be cut through. */
typedef struct Crack {
    Box bounds;
    int normal, along; /* axes */
} Crack;

typedef enum LatticePhase { LATTICE_SAMPLING, LATTICE_SOUNDING, LATTICE_STANDING } LatticePhase;

struct Lattice {
    Stage *stage;
    ARRAY(Tenant) tenants;
    Pose frame; /* at the lowest corner of the first cube */
    double edge;
    uint32_t counts[3];
    uint32_t *cube_at; /* for each place; NO_INDEX where no chunk's bounds reach */
    ARRAY(Cube) cubes; /* cube i is node i */
    IndexArray stale;  /* cubes to sample */
    ARRAY(Crack) cracks;
    Graph graph;
    Statics statics;
    LatticePhase phase;
    double sound_margin; /* of the Rigid that asked for it */
    bool has_parted;     /* a load has broken bonds since the last cracks were listed */
    bool has_failed;     /* for want of memory, and is to be made anew */
};

/* lattice.c */

/* Chooses the cubes for its tenants, which have their plans. All of them are then stale. */
brz_status brz_lay_lattice(Lattice *lattice);
/* Once each cube has been sampled as built. */
brz_status brz_bond_lattice(Lattice *lattice);
/* Has the cubes that reach into the box sampled again. */
void brz_mark_cubes(Lattice *lattice, Box box);
/* Makes the cube's node and bonds follow what was last sampled. */
brz_status brz_update_node(Lattice *lattice, uint32_t index);
/* NO_INDEX if there is none. */
uint32_t brz_cube_beside(const Lattice *lattice, const Cube *cube, int axis, int side);
/* The node that a point on the surface belongs to, or NO_INDEX. */
uint32_t brz_find_cube(const Lattice *lattice, Vec3 point, Vec3 inward);

/* Null once it has gone. */
static inline Rigid *rigid_of_tenant(const Lattice *lattice, const Tenant *tenant) {
    return brz_handle_find(lattice->stage->context, &brz_rigid_kind, tenant->rigid);
}

static inline Vec3 corner_of_cube(const Lattice *lattice, const Cube *cube) {
    return v3_scale(v3(cube->place[0], cube->place[1], cube->place[2]), lattice->edge);
}

/* sample.c */

/* As built while the lattice is LATTICE_SAMPLING. Returns the visits that it took. */
int64_t brz_sample_cube(Arena *arena, const Lattice *lattice, Cube *cube);
/* Its volume, and its centre in the lattice's frame. */
double brz_measure_cube(const Lattice *lattice, const Cube *cube, Vec3 *centre);

/* crack.c */

/* Lists the cracks round the islands that have come free, and takes those out of the graph. */
brz_status brz_crack_lattice(Lattice *lattice);
/* Cuts the next one into the Rigids. */
brz_status brz_open_crack(Lattice *lattice);

#endif
