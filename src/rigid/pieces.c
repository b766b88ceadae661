/* Makes the Rigids of a demolition's pieces, and shares the parent's mass among them. */
#include "rigid/internal.h"

#include "base/random.h"
#include "physics/material.h"

void brz_discard_pieces(Context *context, RigidList *pieces) {
    for (uint32_t i = 0; i < pieces->count; i++) {
        brz_destroy_rigid(pieces->items[i]);
    }
    ARRAY_FREE(context, pieces);
}

static brz_status allocate_pieces(Rigid *parent, const FormList *forms, RigidList *pieces) {
    if (!ARRAY_RESERVE(stage_of(parent)->context, pieces, forms->count)) {
        return BRZ_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < forms->count; i++) {
        Rigid *piece = brz_allocate_rigid(parent->settings, mix_seeds(parent->visual.id, i));
        if (!piece) {
            return BRZ_ERROR_MEMORY;
        }
        ARRAY_APPEND(pieces, piece);
        RigidForm form = brz_form_of_child(&forms->items[i]);
        brz_give_form(piece, &form);
        piece->home = form.pose;
        piece->visual.user_data = parent->visual.user_data;
        piece->generation = (uint16_t)(parent->generation + (parent->generation < UINT16_MAX));
        piece->object = forms->items[i].is_cluster ? BRZ_OBJECT_NESTED_CLUSTER : BRZ_OBJECT_MESH;
        piece->simulation = BRZ_SIMULATION_DYNAMIC;
        piece->demolition = BRZ_DEMOLITION_RUNTIME; /* however its parent broke */
        piece->is_piece = true;
    }
    return BRZ_OK;
}

/* A piece goes on weighing density times volume, and so follows edits of its material, wherever
 * that keeps the parent's mass. */
static void share_mass(const Rigid *parent, const RigidList *pieces) {
    const brz_limits_def *limits = &stage_of(parent)->rigids->limits;
    double volume = 0;
    for (uint32_t i = 0; i < pieces->count; i++) {
        volume += pieces->items[i]->volume;
    }
    bool by_density = parent->own_mass == 0 && fabs(volume / parent->volume - 1) < 1e-4;
    for (uint32_t i = 0; i < pieces->count; i++) {
        Rigid *piece = pieces->items[i];
        piece->own_mass = by_density ? 0 : brz_weight_of_rigid(parent) * piece->volume / volume;
        double weight = brz_weight_of_rigid(piece);
        if (weight < limits->min_piece_mass) {
            piece->own_mass = limits->min_piece_mass;
        } else if (limits->max_piece_mass > 0 && weight > limits->max_piece_mass) {
            piece->own_mass = limits->max_piece_mass;
        }
    }
}

static Layer layer_of_pieces(const Rigid *parent) {
    const brz_rigid_def *def = def_of(parent);
    if (def->piece_group != 0) {
        return (Layer){def->piece_group, def->piece_mask};
    }
    while (parent->is_piece && parent->parent) {
        if (parent->body) {
            return brz_read_body(stage_of(parent)->physics, parent->body).layer;
        }
        parent = parent->parent;
    }
    return brz_layer_of_rigid(parent);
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
    Layer layer = layer_of_pieces(rigid);
    for (uint32_t i = 0; i < pieces->count; i++) {
        TRY(brz_make_rigid_body(pieces->items[i], layer));
    }
    return BRZ_OK;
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
