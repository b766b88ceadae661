/* Breaking a mesh into pieces, for the floors above. */
#ifndef BRZ_FRACTURE_FRACTURE_H
#define BRZ_FRACTURE_FRACTURE_H

#include "base/def.h"
#include "geometry/solid.h"

#include <brisance/fracture.h>
#include <brisance/material.h>

/* A piece has the source's axes, and `origin` (its centre of mass, near enough) as its origin. */
typedef struct Piece {
    Vec3 origin; /* in the source's coordinates, scale applied */
    Mesh *mesh;
    Collider *collider;  /* null if the def turned colliders off */
    MassProperties mass; /* at density 1, in the piece's coordinates */
    uint32_t parent;     /* see brz_fracture_pieces() */
    uint32_t substance;  /* 0, or the place of its own among the substances plus 1 */
} Piece;

typedef struct PieceBond {
    uint32_t first, second;
    float area;
    brz_vec3 normal; /* from first to second */
    Vec3 centre;     /* in the source's coordinates, scale applied */
} PieceBond;

/* Shared by counting references. */
typedef struct PieceSet {
    Piece *pieces;
    PieceBond *bonds;
    uint32_t piece_count, bond_count;
    uint32_t references;
} PieceSet;

/* The shells that are mostly drawn with a render material break in their own way. */
typedef struct Substance {
    uint32_t render_material, inner_material;
    brz_breakage breaks_like;
    float roughness;
    bool is_unbreakable; /* each of its shells stays whole */
} Substance;

typedef struct Substances {
    const Substance *items;
    uint32_t count;
} Substances;

/* As in Piece. */
static inline uint32_t substance_of(Substances substances, uint32_t render_material) {
    uint32_t number = substances.count;
    while (number > 0 && substances.items[number - 1].render_material != render_material) {
        number--;
    }
    return number;
}

typedef struct FractureJob FractureJob;

extern const DefType brz_fracture_def_type;

/* Checks a caller's def (null for the defaults) and copies it, with the arrays it points to. */
brz_status brz_copy_fracture_def(Context *context, const brz_fracture_def *def,
                                 brz_fracture_def *copy);
void brz_free_fracture_def(Context *context, brz_fracture_def *copy);

/* `def` has been checked. */
brz_status brz_fracture_mesh(Context *context, Mesh *mesh, const brz_fracture_def *def,
                             PieceSet **pieces);

/* The same for a mesh of several substances. `def` is for the other shells. */
brz_status brz_fracture_mixed(Context *context, Mesh *mesh, const brz_fracture_def *def,
                              Substances substances, PieceSet **pieces);

/* Breaks each piece again, and bonds the children of neighbours too. */
brz_status brz_fracture_pieces(Context *context, const PieceSet *pieces,
                               const brz_fracture_def *def, PieceSet **finer);

/* The same work as brz_fracture_mesh in instalments, with the same result. The job keeps what it
 * needs. */
brz_status brz_fracture_job_start(Context *context, Mesh *mesh, const brz_fracture_def *def,
                                  FractureJob **job);
brz_status brz_mixed_job_start(Context *context, Mesh *mesh, const brz_fracture_def *def,
                               Substances substances, FractureJob **job);
/* Its arrays are those of the def that it was started with. */
const brz_fracture_def *brz_fracture_job_def(const FractureJob *job);
uint32_t brz_fracture_job_cells_left(const FractureJob *job);
/* Makes the pieces of up to `cells` more cells. Sets *pieces once none is left. */
brz_status brz_fracture_job_advance(FractureJob *job, uint32_t cells, PieceSet **pieces);
void brz_fracture_job_free(FractureJob *job);

/* Null, with a BRZ_ERROR_HANDLE recorded. */
PieceSet *brz_resolve_pieces(Context *context, brz_pieces handle, const char *argument);
/* Hands one reference over to the user, also when it fails. */
brz_status brz_give_pieces(Context *context, PieceSet *pieces, brz_pieces *handle);
/* Safe on null. */
void brz_release_piece_set(Context *context, PieceSet *pieces);

/* One hull if that fits the mesh, else a compound. Kept in its solid, which owns the reference. */
brz_status brz_fit_collider(Context *context, Mesh *mesh, Collider **collider);

#endif
