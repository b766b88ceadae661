/* Makes the Rigids of a demolition's pieces, and shares the parent's mass among them. */
#include "rigid/internal.h"

#include "base/random.h"
#include "physics/material.h"
#include "rigid/inherit.h"
#include "rigid/mixture.h"

void brz_discard_pieces(Context *context, RigidList *pieces) {
    for (uint32_t i = 0; i < pieces->count; i++) {
        brz_destroy_rigid(pieces->items[i]);
    }
    ARRAY_FREE(context, pieces);
}

brz_status brz_allocate_piece(Rigid *parent, const RigidForm *form, uint64_t id,
                              RigidList *pieces) {
    Rigid *piece = ARRAY_RESERVE(stage_of(parent)->context, pieces, 1)
                       ? brz_allocate_rigid(parent->settings, id)
                       : NULL;
    if (!piece) {
        return BRZ_ERROR_MEMORY;
    }
    ARRAY_APPEND(pieces, piece);
    brz_give_form(piece, form);
    piece->home = form->pose;
    piece->visual.user_data = parent->visual.user_data;
    piece->generation = (uint16_t)(parent->generation + (parent->generation < UINT16_MAX));
    piece->simulation = BRZ_SIMULATION_DYNAMIC;
    piece->demolition = BRZ_DEMOLITION_RUNTIME; /* however its parent broke */
    piece->is_piece = true;
    return BRZ_OK;
}

static brz_status allocate_pieces(Rigid *parent, const FormList *forms, RigidList *pieces) {
    for (uint32_t i = 0; i < forms->count; i++) {
        RigidForm form = brz_form_of_child(&forms->items[i]);
        TRY(brz_allocate_piece(parent, &form, mix_seeds(parent->visual.id, i), pieces));
        pieces->items[i]->object =
            forms->items[i].is_cluster ? BRZ_OBJECT_NESTED_CLUSTER : BRZ_OBJECT_MESH;
        if (forms->items[i].is_one_substance) {
            brz_take_settings(pieces->items[i],
                              settings_of_substance(parent->settings, forms->items[i].substance));
        } else {
            TRY(brz_mix_materials(pieces->items[i], true));
        }
    }
    return BRZ_OK;
}

void brz_limit_piece_mass(Rigid *piece) {
    const brz_limits_def *limits = &stage_of(piece)->rigids->limits;
    double weight = brz_weight_of_rigid(piece);
    if (weight < limits->min_piece_mass) {
        piece->own_mass = limits->min_piece_mass;
    } else if (limits->max_piece_mass > 0 && weight > limits->max_piece_mass) {
        piece->own_mass = limits->max_piece_mass;
    }
}

/* A piece goes on weighing density times volume, and so follows edits of its material, wherever
 * that keeps the parent's mass. */
static void share_mass(const Rigid *parent, const RigidList *pieces) {

    double volume = 0;
    for (uint32_t i = 0; i < pieces->count; i++) {
        volume += bulk_of(pieces->items[i], parent);
    }
    bool by_density = parent->own_mass == 0 && fabs(volume / parent->volume - 1) < 1e-4;
    for (uint32_t i = 0; i < pieces->count; i++) {
        Rigid *piece = pieces->items[i];
        piece->own_mass =
            by_density ? 0 : brz_weight_of_rigid(parent) * bulk_of(piece, parent) / volume;
        brz_limit_piece_mass(piece);
    }
}

brz_status brz_embody_pieces(Rigid *parent, const RigidList *pieces) {
    Layer layer = brz_layer_of_pieces(parent);
    for (uint32_t i = 0; i < pieces->count; i++) {
        TRY(brz_make_rigid_body(pieces->items[i], layer));
    }
    return BRZ_OK;
}

static brz_status build_pieces(Rigid *rigid, const Order *order, FormList *forms,
                               RigidList *pieces) {
    bool is_slice = order && order->plane_count > 0;
    TRY(brz_weigh_rigid(rigid));
    TRY(brz_list_piece_forms(rigid, order, forms));
    if (is_slice && forms->count < 2) {
        return FAIL(stage_of(rigid)->context, BRZ_ERROR_ARGUMENT,
                    "no plane passes through the Rigid");
    }
    TRY(allocate_pieces(rigid, forms, pieces));
    share_mass(rigid, pieces);
    if (rigid->demolition == BRZ_DEMOLITION_REFERENCE && !def_of(rigid)->reference_adds_rigid &&
        !is_slice) {
        return BRZ_OK;
    }
    return brz_embody_pieces(rigid, pieces);
}

brz_status brz_make_pieces(Rigid *rigid, const Order *order, RigidList *pieces) {
    Context *context = stage_of(rigid)->context;
    FormList forms = {0};
    brz_status status = build_pieces(rigid, order, &forms, pieces);
    brz_free_forms(context, &forms);
    if (status != BRZ_OK) {
        brz_discard_pieces(context, pieces);
    }
    return status;
}

brz_status brz_place_piece(Rigid *parent, Rigid *piece, Pose pose, Velocity velocity) {
    if (piece->body && brz_count_children(parent) == 0) {
        brz_check_footing_of_rigid(parent);
    }
    if (piece->body) {
        /* Only now, since the host may have changed the parent after the piece was made. */
        Legacy legacy = brz_legacy_of(parent);
        brz_inherit(stage_of(piece)->physics, piece->body, &legacy);
        brz_set_body_layer(stage_of(piece)->physics, piece->body, brz_layer_of_pieces(parent));
        brz_set_rigid_velocity(piece, velocity);
    }
    piece->home = pose_mul(pose, piece->home);
    brz_move_rigid(piece, piece->home);
    piece->phase = piece->body ? BRZ_RIGID_WHOLE : BRZ_RIGID_EXCLUDED;
    TRY(brz_enlist_rigid(piece, parent));
    TRY(brz_treat_as_debris(piece));
    return brz_show_visual(stage_of(piece), &piece->visual);
}

void brz_count_pieces_made(Stage *stage, uint32_t count) {
    stage->rigids->counters.pieces_made += count;
    stage->rigids->pieces_this_step += count;
    stage->rigids->pieces_promised += count;
}
