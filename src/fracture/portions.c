/* Breaks the portions in turn, and gathers their pieces into one set. */
#include "fracture/portions.h"

#include "fracture/piece_set.h"

static brz_status adopt(Context *context, Portions *portions, PieceSet *set) {
    if (!ARRAY_RESERVE(context, &portions->pieces, set->piece_count) ||
        !ARRAY_RESERVE(context, &portions->bonds, set->bond_count)) {
        return BRZ_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < set->bond_count; i++) {
        PieceBond bond = set->bonds[i];
        bond.first += portions->pieces.count;
        bond.second += portions->pieces.count;
        ARRAY_APPEND(&portions->bonds, bond);
    }
    for (uint32_t i = 0; i < set->piece_count; i++) {
        set->pieces[i].substance = portions->all.items[portions->next].substance;
        ARRAY_APPEND(&portions->pieces, set->pieces[i]);
    }
    set->piece_count = 0;
    return BRZ_OK;
}

/* Where portions cross, each has all the space that they share. All pieces then weigh a little
 * less, so that the total is right. */
static brz_status gather(Context *context, Portions *portions, PieceSet **pieces) {
    PieceSet *set = NULL;
    TRY(brz_allocate_piece_set(context, portions->pieces.count, &set));
    double volume = 0;
    for (uint32_t i = 0; i < set->piece_count; i++) {
        set->pieces[i] = portions->pieces.items[i];
        volume += set->pieces[i].mass.mass;
    }
    for (uint32_t i = 0; i < set->piece_count && volume > 1.000001 * portions->volume; i++) {
        set->pieces[i].mass = brz_mass_times(&set->pieces[i].mass, portions->volume / volume);
    }
    portions->pieces.count = 0;
    set->bonds = portions->bonds.items;
    set->bond_count = portions->bonds.count;
    portions->bonds.items = NULL;
    *pieces = set;
    return BRZ_OK;
}

/* By `cells` of its amount, which may not be the number of cells that it really has. */
static brz_status advance_next(Context *context, Portions *portions, uint32_t cells) {
    const Portion *portion = &portions->all.items[portions->next];
    if (!portions->job) {
        TRY(brz_fracture_job_start(context, portion->mesh, &portion->def, &portions->job));
    }
    uint64_t left = brz_fracture_job_cells_left(portions->job);
    left = left * cells / (portion->def.amount - portions->cells_done);
    portions->cells_done += cells;
    PieceSet *set = NULL;
    TRY(brz_fracture_job_advance(portions->job, (uint32_t)left, &set));
    if (!set) {
        return BRZ_OK;
    }
    brz_status status = adopt(context, portions, set);
    brz_release_piece_set(context, set);
    brz_fracture_job_free(portions->job);
    portions->job = NULL;
    portions->cells_done = 0;
    portions->next++;
    return status;
}

brz_status brz_advance_portions(Context *context, Portions *portions, uint32_t cells,
                                PieceSet **pieces) {
    while (cells > 0 && portions->cells_left > 0) {
        uint32_t left = portions->all.items[portions->next].def.amount - portions->cells_done;
        uint32_t step = cells < left ? cells : left;
        TRY(advance_next(context, portions, step));
        cells -= step;
        portions->cells_left -= step;
    }
    return portions->cells_left == 0 ? gather(context, portions, pieces) : BRZ_OK;
}

void brz_free_portions(Context *context, Portions *portions) {
    brz_fracture_job_free(portions->job);
    for (uint32_t i = 0; i < portions->all.count; i++) {
        brz_release_mesh(context, portions->all.items[i].mesh);
    }
    for (uint32_t i = 0; i < portions->pieces.count; i++) {
        brz_release_piece(context, &portions->pieces.items[i]);
    }
    ARRAY_FREE(context, &portions->all);
    ARRAY_FREE(context, &portions->pieces);
    ARRAY_FREE(context, &portions->bonds);
}
