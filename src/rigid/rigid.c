/* The tree of Rigids, and their lifetime.
 *
 * A destroyed Rigid loses its handle but stays in the tree while it has pieces, so that these
 * still find their root and their model. */
#include "rigid/internal.h"

#include "base/random.h"
#include "rigid/local/internal.h"
#include "rigid/standing.h"

const HandleKind brz_rigid_kind = {"Rigid", NULL};

Rigid *brz_resolve_rigid(Stage *stage, brz_rigid handle, const char *argument) {
    return brz_handle_resolve(stage->context, &brz_rigid_kind, handle.bits, argument);
}

Rigid *brz_allocate_rigid(RigidSettings *settings, uint64_t id) {
    Rigid *rigid = NEW(settings->stage->context, Rigid);
    if (!rigid) {
        return NULL;
    }
    settings->users++;
    rigid->settings = settings;
    rigid->visual.id = id;
    rigid->visual.pose = pose_identity();
    rigid->visual.scale = (brz_vec3){1, 1, 1};
    rigid->visual.user_data = settings->def.user_data;
    rigid->axes.w = 1;
    rigid->node = BRZ_NODE_NONE;
    rigid->watch_slot = NO_SLOT;
    rigid->piece_slot = NO_SLOT;

    return rigid;
}

RigidExtras *brz_extras_of(Rigid *rigid) {
    if (!rigid->extras) {
        rigid->extras = NEW(stage_of(rigid)->context, RigidExtras);
    }
    return rigid->extras;
}

brz_status brz_enlist_rigid(Rigid *rigid, Rigid *parent) {
    Context *context = stage_of(rigid)->context;
    RigidList *all = &stage_of(rigid)->rigids->all;
    if (!ARRAY_RESERVE(context, all, 1) ||
        (parent &&
         !(brz_extras_of(parent) && ARRAY_RESERVE(context, &parent->extras->children, 1)))) {
        return BRZ_ERROR_MEMORY;
    }
    TRY(brz_handle_add(context, &brz_rigid_kind, rigid, &rigid->handle));
    rigid->visual.rigid.bits = rigid->handle;
    brz_enter_id(context, &stage_of(rigid)->rigid_ids, rigid->visual.id, rigid->handle);
    rigid->slot = all->count;
    ARRAY_APPEND(all, rigid);
    if (parent) {
        rigid->parent = parent;
        rigid->child_slot = parent->extras->children.count;
        ARRAY_APPEND(&parent->extras->children, rigid);
    }
    return BRZ_OK;
}

uint32_t brz_count_children(const Rigid *rigid) {
    return rigid->extras ? rigid->extras->children.count : 0;
}

Rigid *brz_child_of(const Rigid *rigid, uint32_t index) {
    return rigid->extras->children.items[index];
}

Model *brz_model_of_rigid(const Rigid *rigid) {
    for (const Rigid *above = rigid->parent; above; above = above->parent) {
        if (above->extras->reference) {
            return above->extras->reference;
        }
    }
    return rigid->settings->model;
}

void brz_leave_holder(Rigid *rigid, brz_cause cause, bool is_destroyed) {
    if (rigid->holder && (is_whole(rigid) || is_destroyed)) {
        rigid->holder->lose(rigid->holder, rigid, cause, is_destroyed);
    }
}

void brz_withdraw_rigid(Rigid *rigid, brz_cause cause, bool is_destroyed) {
    brz_note_standing_change(rigid);
    brz_leave_holder(rigid, cause, is_destroyed);
    brz_cancel_order(rigid);
    brz_unwatch_rigid(rigid);
    brz_uncount_piece(rigid);
    brz_hide_visual(stage_of(rigid), &rigid->visual);
    /* A body that will be back after a reset keeps its handle and its joints. */
    brz_drop_rigid_body(rigid, !is_destroyed && !rigid->is_piece && !rigid->holder);
}

static void delist(Rigid *rigid) {
    if (rigid->handle == 0) {
        return;
    }
    RigidList *all = &stage_of(rigid)->rigids->all;
    all->items[all->count - 1]->slot = rigid->slot;
    ARRAY_SWAP_REMOVE(all, rigid->slot);
    brz_handle_remove(stage_of(rigid)->context, rigid->handle);
    rigid->handle = 0;
}

/* Frees a destroyed Rigid that has no pieces, and then each ancestor that only stayed for it. */
static void prune(Rigid *rigid) {
    while (rigid && brz_count_children(rigid) == 0 &&
           (rigid->handle == 0 || (rigid->is_piece && rigid->phase == BRZ_RIGID_BROKEN))) {
        Context *context = stage_of(rigid)->context;
        Rigid *parent = rigid->parent;
        brz_leave_holder(rigid, BRZ_CAUSE_CALL, true); /* it may have been added since it broke */
        if (parent) {
            RigidList *siblings = &parent->extras->children;
            siblings->items[siblings->count - 1]->child_slot = rigid->child_slot;
            ARRAY_SWAP_REMOVE(siblings, rigid->child_slot);
        }
        delist(rigid);
        if (rigid->extras) {
            ARRAY_FREE(context, &rigid->extras->children);
            brz_free(context, rigid->extras->strain);
            brz_free(context, rigid->extras);
        }
        brz_release_rigid_settings(rigid->settings);
        brz_free(context, rigid);
        rigid = parent;
    }
}

static void strip(Rigid *rigid) {
    brz_drop_prepared(rigid, false);
    brz_free_skin(rigid);
    brz_free_local(rigid);
    brz_drop_form(rigid);
}

void brz_destroy_rigid(Rigid *rigid) {
    for (uint32_t i = is_root(rigid) ? brz_count_children(rigid) : 0; i-- > 0;) {
        if (brz_child_of(rigid, i)->handle != 0) {
            brz_destroy_rigid(brz_child_of(rigid, i));
        }
    }
    brz_end_adoption(rigid);
    brz_withdraw_rigid(rigid, BRZ_CAUSE_CALL, true);
    rigid->holder = NULL;
    rigid->phase = BRZ_RIGID_GONE;
    strip(rigid);
    delist(rigid);
    prune(rigid);
}

void brz_finish_broken(Rigid *rigid, brz_cause cause) {
    brz_withdraw_rigid(rigid, cause, false);
    rigid->phase = BRZ_RIGID_BROKEN;
    if (rigid->is_piece) {
        /* No reset brings a piece back, so a structure that held it lets go for good. */
        brz_leave_holder(rigid, cause, true);
        rigid->holder = NULL;
        strip(rigid);
        prune(rigid);
    }
}

void brz_retire_rigid(Rigid *rigid, brz_cause cause) {
    if (cause == BRZ_CAUSE_LIMIT || cause == BRZ_CAUSE_BOUNDS) {
        brz_event event = event_about(rigid, BRZ_EVENT_FADE, cause);
        event.point = brz_centre_of_rigid(rigid);
        brz_emit(stage_of(rigid), event);
        stage_of(rigid)->rigids->counters.pieces_removed += cause == BRZ_CAUSE_LIMIT;
    }
    brz_stop_fading(rigid);
    if (rigid->is_piece) {
        brz_destroy_rigid(rigid);
    } else {
        brz_withdraw_rigid(rigid, cause, false);
        rigid->phase = BRZ_RIGID_GONE;
    }
}

void brz_destroy_pieces(Rigid *rigid) {
    /* Leaves first: each broken piece then goes with its last child, as may `rigid` itself. */
    for (bool is_last = brz_count_children(rigid) == 0; !is_last;) {
        Rigid *leaf = rigid;
        is_last = true;
        while (brz_count_children(leaf) > 0) {
            /* A part that fell from a local Rigid may have pieces and still be whole. */
            bool stays = leaf != rigid && leaf->handle != 0 && leaf->phase != BRZ_RIGID_BROKEN;
            is_last = is_last && brz_count_children(leaf) == 1 && !stays;
            leaf = brz_child_of(leaf, brz_count_children(leaf) - 1);
        }
        brz_destroy_rigid(leaf);
    }
}

void brz_destroy_orphans(Stage *stage, uint64_t maker, uint32_t count) {
    const RigidList *all = &stage->rigids->all;
    /* Removals only ever move a Rigid to a lower slot. */
    for (uint32_t slot = all->count; slot-- > 0;) {
        Rigid *top = slot < all->count ? all->items[slot] : NULL;
        while (top && top->parent) {
            top = top->parent;
        }
        for (uint32_t i = 0; top && top->handle == 0 && i < count; i++) {
            if (top->visual.id == mix_seeds(maker, i)) {
                brz_destroy_pieces(top);
                break;
            }
        }
    }
}

static brz_status carry_out(void *rigid, Command *command) {
    if (command->kind == COMMAND_INITIALIZATION) {
        return brz_initialize_rigid(rigid, true);
    }
    if (command->kind == COMMAND_REMOVAL) {
        brz_retire_rigid(rigid, command->cause);
    } else {
        brz_destroy_rigid(rigid);
    }
    return BRZ_OK;
}

static brz_status issue(Rigid *rigid, void *command) {
    return brz_issue_command(stage_of(rigid), *(Command *)command, carry_out, rigid);
}

brz_status brz_command_rigid(Rigid *rigid, CommandKind kind, brz_cause cause) {
    return brz_remove_support(rigid, issue,
                              &(Command){.kind = kind, .cause = cause, .id = rigid->visual.id});
}
