/* Pieces as a model, ready to be saved or to become a prop, a cluster or a structure. */
#include "fracture/fracture.h"
#include "geometry/model/model.h"
#include "world/world.h"

#include <stdio.h>

static brz_status fill_model(Context *context, const PieceSet *pieces, const Model *source,
                             Model *model) {
    for (uint32_t i = 0; source && i < source->looks.count; i++) {
        TRY(brz_copy_look(context, model, &source->looks.items[i]));
    }
    int digits = snprintf(NULL, 0, "%u", pieces->piece_count);
    for (uint32_t i = 0; i < pieces->piece_count; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "piece_%0*u", digits < 2 ? 2 : digits % 16, i + 1);
        Affine place = affine_of_pose(pose_at(pieces->pieces[i].origin));
        TRY(brz_add_node(context, model, name, BRZ_NODE_NONE, &place, pieces->pieces[i].mesh));
    }
    if (!ARRAY_RESERVE(context, &model->bonds, pieces->bond_count)) {
        return BRZ_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < pieces->bond_count; i++) {
        const PieceBond *bond = &pieces->bonds[i];
        ARRAY_APPEND(&model->bonds, (brz_model_bond){bond->centre, bond->normal, bond->area,
                                                     bond->first, bond->second});
    }
    return BRZ_OK;
}

brz_status brz_model_create_from_pieces(brz_world *world, brz_pieces pieces, brz_model source,
                                        brz_model *model) {
    REQUIRE_WORLD(world);
    Context *context = &world->context;
    REQUIRE(context, model);
    const PieceSet *set = brz_resolve_pieces(context, pieces, "pieces");
    const Model *looks = set && source.bits ? brz_resolve_model(context, source, "source") : NULL;
    if (!set || (source.bits && !looks)) {
        return BRZ_ERROR_HANDLE;
    }
    Model *made =
        brz_new_model(context, looks ? looks->name : "pieces", looks ? looks->first_material : 0);
    brz_status status = made ? fill_model(context, set, looks, made) : BRZ_ERROR_MEMORY;
    if (status != BRZ_OK) {
        brz_release_model(context, made);
        return status;
    }
    return brz_give_model(context, made, model);
}
