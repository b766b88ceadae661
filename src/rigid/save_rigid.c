/* Rigids in snapshots: each tree from the top down, and then the lists that they are on. */
#include "geometry/model/model.h"
#include "rigid/internal.h"
#include "rigid/save.h"

static const ArchiveKind rigid_kind = {"a Rigid", NULL};

static void archive_life(Archive *archive, Rigid *rigid) {
    ARCHIVE_UINT(archive, rigid->phase, BRZ_RIGID_GONE);
    ARCHIVE_UINT(archive, rigid->simulation, BRZ_SIMULATION_STATIC);
    ARCHIVE_UINT(archive, rigid->object, BRZ_OBJECT_NESTED_CLUSTER);
    ARCHIVE_UINT(archive, rigid->demolition, BRZ_DEMOLITION_LOCAL);
    ARCHIVE_UINT(archive, rigid->generation, UINT16_MAX);
    ARCHIVE_BOOL(archive, rigid->is_piece);
    ARCHIVE_BOOL(archive, rigid->is_unyielding);
    ARCHIVE_BOOL(archive, rigid->is_activatable);
    ARCHIVE_BOOL(archive, rigid->is_unbreakable);
    if (rigid->phase != BRZ_RIGID_INERT || rigid->is_piece) {
        ARCHIVE_POSE(archive, rigid->home);
    }
    ARCHIVE_TIME(archive, rigid->born);
    ARCHIVE_REAL(archive, rigid->damage, 0, INFINITY);
    const Life *lives = archive->stage->saved.rigids->lives.list.items;
    float life = rigid->life_slot != 0 ? (float)lives[rigid->life_slot - 1].span : INFINITY;
    ARCHIVE_REAL(archive, life, 0, INFINITY);
    if (is_loading(archive) && isfinite(life)) {
        brz_archive_loaded_life(
            archive, (Life){&brz_rigid_life, rigid, &rigid->life_slot, rigid->born, life});
    }
}

static void archive_form(Archive *archive, Rigid *rigid) {
    uint32_t node = rigid->node + 1;
    ARCHIVE_U32(archive, node);
    rigid->node = node - 1;
    brz_archive_held_collider(archive, &rigid->collider);
    ARCHIVE_BOOL(archive, rigid->is_measured);
    ARCHIVE_AMOUNT(archive, rigid->volume);
    ARCHIVE_AMOUNT(archive, rigid->own_mass);
    if (def_of(rigid)->mapping_count > 0) {
        ARCHIVE_AMOUNT(archive, rigid->mean_density);
    }
    ARCHIVE_VECTOR(archive, rigid->centre);
    ARCHIVE_VAST_VECTOR(archive, rigid->moments);
    ARCHIVE_ROTATION(archive, rigid->axes);
}

static bool may_be_piece_of(const Rigid *piece, const Rigid *parent) {
    bool is_found = piece->settings == parent->settings;
    for (uint32_t i = 0; i < def_of(parent)->mapping_count; i++) {
        is_found |= piece->settings == parent->settings->mapped[i];
    }
    return is_found;
}

static void check_form(Archive *archive, const Rigid *rigid) {
    const Model *model = brz_model_of_rigid(rigid);

    bool is_inert = rigid->phase == BRZ_RIGID_INERT;
    bool is_stripped = rigid->handle == 0 || (rigid->is_piece && rigid->phase == BRZ_RIGID_BROKEN);
    ARCHIVE_CHECK(archive, rigid->visual.mesh || is_inert || is_stripped || is_root(rigid),
                  "a Rigid has no mesh");
    ARCHIVE_CHECK(archive, !rigid->visual.mesh || (rigid->volume > 0 && !is_root(rigid)),
                  "a Rigid has a mesh and no volume");
    ARCHIVE_CHECK(archive, is_a_scale(rigid->visual.scale), "a scale is 0");
    bool has_own_body = rigid->body && !adoption_of(rigid);
    ARCHIVE_CHECK(archive, rigid->collider || !has_own_body || !brz_rigid_needs_hulls(rigid),
                  "a Rigid has a body and no collider");
    bool needs_model = rigid->object == BRZ_OBJECT_NESTED_CLUSTER ||
                       rigid->object == BRZ_OBJECT_SKINNED_MESH || (is_inert && is_root(rigid));
    ARCHIVE_CHECK(archive, model || !needs_model, "a Rigid has no model");
    ARCHIVE_CHECK(archive,
                  rigid->node == BRZ_NODE_NONE || (model && rigid->node < model->nodes.count),
                  "a Rigid names a node that its model does not have");
    ARCHIVE_CHECK(archive,
                  rigid->demolition != BRZ_DEMOLITION_REFERENCE || def_of(rigid)->reference_count,
                  "a Rigid has no reference to break into");
}

static void check_inert(Archive *archive, const Rigid *rigid) {
    const RigidSettings *settings = rigid->settings;
    bool is_adopted = adoption_of(rigid) != NULL;
    ARCHIVE_CHECK(archive,
                  rigid->object == settings->def.object && rigid->visual.handle == 0 &&
                      brz_count_children(rigid) == 0 && is_adopted == (rigid->body != NULL) &&
                      !(rigid->extras && (rigid->extras->skin || rigid->extras->parked)) &&
                      (settings->mesh || settings->model || is_adopted),
                  "a Rigid that is not initialized has something that it should not, or no source");
    ARCHIVE_CHECK(archive,
                  rigid->object != BRZ_OBJECT_SKINNED_MESH ||
                      (settings->model && settings->model->joints.count > 0),
                  "a skinned Rigid has no joints");
}

static void check_phase(Archive *archive, const Rigid *rigid) {
    const RigidExtras *extras = rigid->extras;
    ARCHIVE_CHECK(archive, (rigid->phase == BRZ_RIGID_BREAKING) == (extras && extras->order),
                  "a Rigid's order to break does not suit its phase");
    ARCHIVE_CHECK(archive, rigid->phase != BRZ_RIGID_FADING || extras,
                  "a Rigid fades from nowhere");
    ARCHIVE_CHECK(archive, !(rigid->body && extras && extras->parked), "a Rigid has two bodies");
    ARCHIVE_CHECK(archive, !adoption_of(rigid) || (brz_any_body_of(rigid) && !rigid->is_piece),
                  "a Rigid has adopted no body");
    ARCHIVE_CHECK(archive, !brz_any_body_of(rigid) || rigid->visual.mesh || adoption_of(rigid),
                  "a Rigid has a body and no mesh");
    ARCHIVE_CHECK(archive,
                  !is_root(rigid) ||
                      (!rigid->parent && !rigid->is_piece && !brz_any_body_of(rigid) &&
                       (rigid->phase <= BRZ_RIGID_WHOLE || rigid->handle == 0)),
                  "a mesh root has a parent or a body");
    if (rigid->phase == BRZ_RIGID_INERT) {
        check_inert(archive, rigid);
    }
}

/* A body that waits outside the world still tells its Rigid when it is lost. */
static void finish_rigid(Archive *archive, void *object) {
    (void)archive;
    Rigid *rigid = object;
    Body *body = rigid->body;
    rigid->visual.user_data = def_of(rigid)->user_data;
    rigid->body = brz_any_body_of(rigid);
    brz_refresh_role(rigid);
    rigid->body = body;
}

static void archive_body(Archive *archive, Rigid *rigid) {
    rigid->body = brz_archive_body(archive, rigid->body);
    bool is_carried = brz_archive_flag(archive, rigid->body && rigid->visual.body == rigid->body);
    if (is_loading(archive)) {
        /* One that rides in a compound is put there by its structure. */
        rigid->visual.body = is_carried ? rigid->body : NULL;
    }
    if (brz_any_body_of(rigid)) {
        brz_claim_body(archive, brz_any_body_of(rigid), adoption_of(rigid), NULL, rigid);
    }
}

static void archive_rigid(Archive *archive, Rigid *rigid) {
    brz_archive_visual(archive, &rigid->visual);
    if (brz_archive_flag(archive, rigid->handle != 0)) {
        brz_archive_identity(archive, &brz_rigid_kind, rigid->visual.id, rigid, &rigid->handle);
    }
    brz_archive_rigid_settings(archive, &rigid->settings, rigid->visual.id);
    ARCHIVE_CHECK(archive, rigid->settings, "a Rigid has no settings");
    archive_life(archive, rigid);
    archive_form(archive, rigid);
    if (ARCHIVE_OPTIONAL(archive, rigid->extras)) {
        brz_archive_rigid_extras(archive, rigid);
    } else {
        brz_archive_held_mesh(archive, &rigid->visual.mesh);
    }
    archive_body(archive, rigid);
    if (is_loading(archive)) {
        rigid->visual.rigid.bits = rigid->handle;
        rigid->slot = rigid->watch_slot = rigid->piece_slot = NO_SLOT;
    }
    brz_archive_duty(archive, ON_SUCCESS, finish_rigid, rigid);
}

static bool is_bare(const Rigid *rigid) {
    return rigid->handle == 0 && rigid->visual.handle == 0 && !adoption_of(rigid) &&
           !(rigid->extras && (rigid->extras->order || rigid->extras->job));
}

/* A spare has no handle, no parent and no phase yet. */
static void archive_spares(Archive *archive, Rigid *rigid) {
    RigidList *spares = &rigid->extras->spares;
    ARCHIVE_ARRAY(archive, spares, 40);
    for (uint32_t i = 0; i < spares->count; i++) {
        Rigid *spare = ARCHIVE_PLACE(archive, spares->items[i], 1);
        archive_rigid(archive, spare);
        ARCHIVE_CHECK(archive,
                      is_bare(spare) && !spare->extras && spare->is_piece && spare->visual.mesh &&
                          spare->volume > 0 && may_be_piece_of(spare, rigid) &&
                          spare->phase == BRZ_RIGID_INERT &&
                          spare->object != BRZ_OBJECT_MESH_ROOT &&
                          spare->object != BRZ_OBJECT_SKINNED_MESH && rigid->handle != 0 &&
                          spare->demolition == BRZ_DEMOLITION_RUNTIME,
                      "a prefragmented piece is not one");
        spare->parent = rigid;
        check_form(archive, spare);
        spare->parent = NULL;
    }
}

/* Returns whether it has a handle. */
static bool archive_member(Archive *archive, Rigid *rigid) {
    archive_rigid(archive, rigid);
    if (rigid->extras) {
        ARCHIVE_ARRAY(archive, &rigid->extras->children, 40);
        archive_spares(archive, rigid);
    }
    check_form(archive, rigid);
    check_phase(archive, rigid);
    if (rigid->handle != 0) {
        brz_archive_enter(archive, &rigid_kind, rigid);
        return true;
    }
    const RigidExtras *extras = rigid->extras;
    ARCHIVE_CHECK(archive,
                  extras && is_bare(rigid) && extras->children.count > 0 &&
                      !brz_any_body_of(rigid) && rigid->phase == BRZ_RIGID_GONE &&
                      !rigid->visual.mesh && !rigid->collider && !extras->prepared,
                  "a Rigid that was destroyed has more than its pieces");
    return false;
}

static Rigid *child_in_slot(Archive *archive, Rigid *parent, uint32_t slot) {
    Rigid *child = ARCHIVE_PLACE(archive, parent->extras->children.items[slot], 1);
    child->parent = parent;
    child->child_slot = slot;
    return child;
}

/* With no recursion, since nothing limits a tree's depth. Returns how many have a handle. */
static uint32_t archive_tree(Archive *archive, Rigid *top) {
    uint32_t count = 0;
    for (Rigid *rigid = top;;) {
        count += archive_member(archive, rigid);
        const Rigid *parent = rigid->parent;
        ARCHIVE_CHECK(archive, !parent || is_root(parent) != rigid->is_piece,
                      "a Rigid is neither a piece nor the child of a root");
        ARCHIVE_CHECK(archive, !parent || rigid->phase != BRZ_RIGID_INERT,
                      "a child is not initialized");
        if (brz_count_children(rigid) > 0) {
            rigid = child_in_slot(archive, rigid, 0);
            continue;
        }
        while (rigid != top && rigid->child_slot + 1 == brz_count_children(rigid->parent)) {
            rigid = rigid->parent;
        }
        if (rigid == top) {
            return count;
        }
        rigid = child_in_slot(archive, rigid->parent, rigid->child_slot + 1);
    }
}

/* Each is taken at the first of its Rigids in the world's list. */
static RigidList list_tops(Archive *archive, const RigidList *all) {
    RigidList tops = {0};
    Map seen = {0};
    for (uint32_t i = 0; i < all->count; i++) {
        Rigid *top = all->items[i];
        while (top->parent) {
            top = top->parent;
        }
        if (map_get(&seen, (uintptr_t)top) == 0) {
            brz_map_set(&archive->arena, &seen, (uintptr_t)top, 1);
            SCRATCH_PUSH(&archive->arena, &tops, top);
        }
    }
    return tops;
}

Rigid *brz_archive_rigid_link(Archive *archive, Rigid *rigid) {
    return brz_archive_link(archive, &rigid_kind, rigid);
}

Rigid *brz_archive_rigid_handle(Archive *archive, uint64_t *handle) {
    if (!brz_archive_flag(archive, *handle != 0)) {
        return NULL;
    }
    Rigid *rigid = brz_handle_find(archive->context, &brz_rigid_kind, *handle);
    rigid = brz_archive_rigid_link(archive, rigid);
    if (is_loading(archive)) {
        *handle = rigid ? rigid->handle : STALE_HANDLE;
    }
    return rigid;
}

typedef uint32_t *SlotFn(Rigid *rigid);

static uint32_t *slot_in_all(Rigid *rigid) {
    return &rigid->slot;
}

static uint32_t *slot_in_watched(Rigid *rigid) {
    return rigid->visual.mesh || rigid->phase == BRZ_RIGID_INERT ? &rigid->watch_slot : NULL;
}

static uint32_t *slot_in_pieces(Rigid *rigid) {
    return rigid->visual.mesh && rigid->phase != BRZ_RIGID_INERT ? &rigid->piece_slot : NULL;
}

static uint32_t *slot_in_queue(Rigid *rigid) {
    return rigid->extras && rigid->extras->order ? &rigid->extras->order->slot : NULL;
}

/* Leaves out the gaps. */
static void archive_list(Archive *archive, RigidList *list, SlotFn *slot_of) {
    RigidList dense = {0};
    for (uint32_t i = 0; i < list->count; i++) {
        if (list->items[i]) {
            SCRATCH_PUSH(&archive->arena, &dense, list->items[i]);
        }
    }
    ARCHIVE_ARRAY(archive, &dense, 1);
    for (uint32_t i = 0; i < dense.count; i++) {
        Rigid *rigid = dense.items[i] = brz_archive_rigid_link(archive, dense.items[i]);
        uint32_t *slot = rigid ? slot_of(rigid) : NULL;
        ARCHIVE_CHECK(archive, slot && (*slot == NO_SLOT || !is_loading(archive)),
                      "a Rigid is on a list twice, or on the wrong one");
        if (slot && is_loading(archive)) {
            *slot = i;
        }
    }
    if (is_loading(archive)) {
        *list = dense;
    }
}

static void archive_counters(Archive *archive, Rigids *rigids) {
    brz_archive_def(archive, &brz_limits_def_type, &rigids->limits);
    ARCHIVE_TALLY(archive, rigids->counters.demolitions);
    ARCHIVE_TALLY(archive, rigids->counters.pieces_made);
    ARCHIVE_TALLY(archive, rigids->counters.pieces_removed);
    ARCHIVE_TALLY(archive, rigids->counters.refusals);
    ARCHIVE_U32(archive, rigids->counters.pieces_last_step);
    ARCHIVE_U32(archive, rigids->pieces_this_step);
}

/* What is promised follows from the orders, each of which must have its place in the queue. */
static void add_up_orders(Archive *archive, Rigids *rigids) {
    rigids->pieces_promised = rigids->pieces_this_step;
    for (uint32_t i = 0; i < rigids->all.count; i++) {
        const RigidExtras *extras = rigids->all.items[i]->extras;
        if (extras && extras->order) {
            ARCHIVE_CHECK(archive, extras->order->slot != NO_SLOT, "an order is in no queue");
            rigids->pieces_promised += extras->order->expected;
        }
    }
}

/* A span may be stored for a Rigid that has stopped being a live piece. */
static void keep_lives_of_pieces(Rigids *rigids) {
    for (uint32_t i = 0; i < rigids->lives.list.count; i++) {
        Life *life = &rigids->lives.list.items[i];
        if (((const Rigid *)life->piece)->piece_slot == NO_SLOT) {
            life->piece = NULL;
            *life->slot = 0;
        }
    }
}

void brz_archive_rigids(Archive *archive) {
    Rigids *rigids = ARCHIVE_PLACE(archive, archive->stage->saved.rigids, 1);
    archive_counters(archive, rigids);
    RigidList tops = list_tops(archive, &rigids->all);
    uint32_t top_count = brz_archive_count(archive, tops.count, 40);
    ARCHIVE_CHECK(archive, top_count == 0 || archive->physics, "there are Rigids and no physics");
    uint32_t count = 0;
    for (uint32_t i = 0; i < top_count; i++) {
        Rigid *top = i < tops.count ? tops.items[i] : NULL;
        count += archive_tree(archive, ARCHIVE_PLACE(archive, top, 1));
    }
    archive_list(archive, &rigids->all, slot_in_all);
    ARCHIVE_CHECK(archive, rigids->all.count == count, "a Rigid is missing from the list of all");
    archive_list(archive, &rigids->watched, slot_in_watched);
    archive_list(archive, &rigids->pieces, slot_in_pieces);
    archive_list(archive, &rigids->queue, slot_in_queue);
    if (is_loading(archive)) {
        add_up_orders(archive, rigids);
        keep_lives_of_pieces(rigids);
    }
}

void brz_replace_rigids(Stage *stage, Rigids *loaded) {
    const Rigids *old = stage->rigids;
    loaded->is_visible = old->is_visible;
    loaded->visibility_user = old->visibility_user;
    loaded->frustum_count = old->frustum_count;
    memcpy(loaded->frustum, old->frustum, sizeof old->frustum);
    brz_destroy_rigids(stage);
    stage->rigids = loaded;
}
