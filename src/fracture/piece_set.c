#include "fracture/piece_set.h"

#include "base/sort.h"
#include "fracture/patterns/pattern.h"

static void abandon(Context *context, void *pieces) {
    brz_release_piece_set(context, pieces);
}

static const HandleKind KIND = {"set of pieces", abandon};

brz_status brz_allocate_piece_set(Context *context, size_t piece_count, PieceSet **pieces) {
    if (piece_count > MOST_PIECES) {
        return FAIL(context, BRZ_ERROR_LIMIT, "there would be more than 100,000 pieces");
    }
    PieceSet *set = brz_allocate(context, 1, sizeof *set + piece_count * sizeof(Piece));
    if (!set) {
        return BRZ_ERROR_MEMORY;
    }
    *set = (PieceSet){
        .pieces = (Piece *)(set + 1), .piece_count = (uint32_t)piece_count, .references = 1};
    *pieces = set;
    return BRZ_OK;
}

void brz_release_piece(Context *context, const Piece *piece) {
    brz_release_mesh(context, piece->mesh);
    brz_release_collider(context, piece->collider);
}

void brz_release_piece_set(Context *context, PieceSet *pieces) {
    if (!pieces || --pieces->references > 0) {
        return;
    }
    for (uint32_t i = 0; i < pieces->piece_count; i++) {
        brz_release_piece(context, &pieces->pieces[i]);
    }
    brz_free(context, pieces->bonds);
    brz_free(context, pieces);
}

PieceSet *brz_resolve_pieces(Context *context, brz_pieces handle, const char *argument) {
    return brz_handle_resolve(context, &KIND, handle.bits, argument);
}

brz_status brz_give_pieces(Context *context, PieceSet *pieces, brz_pieces *handle) {
    brz_status status = brz_handle_add(context, &KIND, pieces, &handle->bits);
    if (status != BRZ_OK) {
        brz_release_piece_set(context, pieces);
    }
    return status;
}

static uint32_t lower_piece(const Contact *contact) {
    return contact->first < contact->second ? contact->first : contact->second;
}

static uint32_t higher_piece(const Contact *contact) {
    return contact->first < contact->second ? contact->second : contact->first;
}

static Vec3 upward_normal(const Contact *contact) {
    return v3_scale(contact->normal, contact->first < contact->second ? 1 : -1);
}

static PieceBond merge_contacts(const Contact *contacts, const uint32_t *order, uint32_t count) {
    const Contact *first = &contacts[order[0]];
    Vec3 moment = v3(0, 0, 0), normal = moment;
    double area = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Contact *contact = &contacts[order[i]];
        area += contact->area;
        moment = v3_add_scaled(moment, v3_sub(contact->centre, first->centre), contact->area);
        normal = v3_add_scaled(normal, upward_normal(contact), contact->area);
    }
    /* Faces all round a piece cancel out. */
    normal = v3_length(normal) > 1e-6 * area ? v3_normalize(normal) : upward_normal(first);
    return (PieceBond){lower_piece(first), higher_piece(first), (float)area, v3_narrow(normal),
                       v3_add_scaled(first->centre, moment, 1 / area)};
}

/* By the lower piece, then by the higher. */
static uint32_t *sort_contacts(Arena *arena, const Contact *contacts, uint32_t count,
                               uint32_t piece_count) {
    uint32_t *keys = SCRATCH(arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = higher_piece(&contacts[i]);
    }
    const uint32_t *by_higher = brz_fill_buckets(arena, keys, count, piece_count).items;
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = lower_piece(&contacts[by_higher[i]]);
    }
    uint32_t *order = brz_fill_buckets(arena, keys, count, piece_count).items;
    for (uint32_t i = 0; i < count; i++) {
        order[i] = by_higher[order[i]];
    }
    return order;
}

static bool same_pair(const Contact *a, const Contact *b) {
    return lower_piece(a) == lower_piece(b) && higher_piece(a) == higher_piece(b);
}

brz_status brz_bond_pieces(Context *context, Arena *arena, const Contact *contacts, uint32_t count,
                           PieceSet *pieces) {
    const uint32_t *order = sort_contacts(arena, contacts, count, pieces->piece_count);
    uint32_t *starts = SCRATCH(arena, uint32_t, (size_t)count + 1), bond_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (i == 0 || !same_pair(&contacts[order[i]], &contacts[order[i - 1]])) {
            starts[bond_count++] = i;
        }
    }
    starts[bond_count] = count;
    pieces->bonds = NEW_ARRAY(context, PieceBond, bond_count);
    if (!pieces->bonds) {
        return BRZ_ERROR_MEMORY;
    }
    pieces->bond_count = bond_count;
    for (uint32_t i = 0; i < bond_count; i++) {
        pieces->bonds[i] = merge_contacts(contacts, &order[starts[i]], starts[i + 1] - starts[i]);
    }
    return BRZ_OK;
}
