/* Putting a set of pieces together. */
#ifndef BRZ_FRACTURE_PIECE_SET_H
#define BRZ_FRACTURE_PIECE_SET_H

#include "fracture/fracture.h"

/* A bit of surface that two different pieces share, in either order. */
typedef struct Contact {
    uint32_t first, second;
    double area;
    Vec3 centre;
    Vec3 normal; /* from first to second */
} Contact;

/* With one reference, zeroed pieces and no bonds. More than 100,000 pieces are refused. */
brz_status brz_allocate_piece_set(Context *context, size_t piece_count, PieceSet **pieces);

/* Gives up its mesh and its collider. */
void brz_release_piece(Context *context, const Piece *piece);

/* Gives the set one bond for each pair of pieces in contact, in the order of their numbers. */
brz_status brz_bond_pieces(Context *context, Arena *arena, const Contact *contacts, uint32_t count,
                           PieceSet *pieces);

#endif
