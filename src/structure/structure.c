/* Making and ending structures, and their part in a step. */
#include "structure/structure.h"

#include "base/random.h"
#include "physics/physics.h"
#include "rigid/create.h"
#include "rigid/embody.h"
#include "stage/drawing.h"
#include "structure/backlog.h"
#include "structure/batches.h"
#include "structure/loading.h"

#include <string.h>

const HandleKind brz_structure_handle_kind = {"structure", NULL};

void brz_warn_of_structure(const Structure *structure, brz_status status) {
    if (status != BRZ_OK) {
        brz_warn(structure->stage, status,
                 event_of_structure(structure, BRZ_EVENT_WARNING, BRZ_CAUSE_NONE));
    }
}

static brz_status read_shard_def(Structure *structure, const brz_rigid_def *given, bool has_pieces,
                                 brz_rigid_def *def) {
    Context *context = context_of_structure(structure);
    *def = brz_rigid_def_default();
    if (given) {
        RigidSettings *checked;
        TRY(brz_make_rigid_settings(structure->stage, given, &checked));
        brz_release_rigid_settings(checked);
        size_t size = given->stamp.size < sizeof *def ? given->stamp.size : sizeof *def;
        memcpy((char *)def + sizeof def->stamp, (const char *)given + sizeof def->stamp,
               size - sizeof def->stamp);
    }
    int sources = has_pieces + (def->mesh.bits != 0) + (def->model.bits != 0);
    if (def->body.bits != 0 || sources != 1) {
        return FAIL(context, BRZ_ERROR_ARGUMENT,
                    "brz_structure_def needs one of pieces, shards->mesh and shards->model; for a "
                    "host's body, make a Rigid of it and call brz_structure_add()");
    }
    if (def->object != BRZ_OBJECT_MESH && def->object != BRZ_OBJECT_MESH_ROOT) {
        return FAIL(context, BRZ_ERROR_ARGUMENT,
                    "brz_structure_def.shards->object must be a mesh or a mesh root");
    }
    def->object = def->model.bits != 0 ? BRZ_OBJECT_MESH_ROOT : BRZ_OBJECT_MESH;
    if (def->initialization != BRZ_INITIALIZATION_AT_ONCE) {
        brz_error before = context->error;
        brz_warn_of_structure(structure,
                              FAIL(context, BRZ_ERROR_ARGUMENT,
                                   "brz_rigid_def.initialization has no effect: a structure makes "
                                   "its shards at once"));
        context->error = before;
    }
    def->initialization = BRZ_INITIALIZATION_BY_CALL;
    if (structure->def.kind == BRZ_STRUCTURE_CLUSTER) {
        bool is_dynamic =
            def->simulation == BRZ_SIMULATION_AUTO || def->simulation == BRZ_SIMULATION_DYNAMIC;
        return is_dynamic
                   ? BRZ_OK
                   : FAIL(context, BRZ_ERROR_ARGUMENT,
                          "brz_structure_def.shards->simulation must be dynamic in a cluster");
    }
    def->activate_by_connectivity = 1;
    if (def->simulation == BRZ_SIMULATION_AUTO) {
        def->simulation = BRZ_SIMULATION_INACTIVE;
    }
    if (def->simulation != BRZ_SIMULATION_INACTIVE && def->simulation != BRZ_SIMULATION_KINEMATIC) {
        return FAIL(context, BRZ_ERROR_ARGUMENT,
                    "brz_structure_def.shards->simulation must be inactive or kinematic");
    }
    return BRZ_OK;
}

static brz_status add_pieces(Rigid *root, const PieceSet *pieces, Vec3 scale) {
    for (uint32_t i = 0; i < pieces->piece_count; i++) {
        const Piece *piece = &pieces->pieces[i];
        RigidForm form = {.mesh = piece->mesh,
                          .collider = piece->collider,
                          .mass = &piece->mass,
                          .pose = pose_at(v3_mul(piece->origin, scale)),
                          .scale = scale,
                          .node = UINT32_MAX};
        Rigid *member;
        TRY(brz_add_member(root, &form, &member));
    }
    return BRZ_OK;
}

static brz_status fill_root(Structure *structure, Rigid *root) {
    RigidSettings *settings = root->settings;
    brz_fracture_def fracture = settings->fracture;
    if (structure->def.shard_amount > 0) {
        brz_set_piece_amount(settings, structure->def.shard_amount);
    }
    if (settings->model) {
        return brz_initialize_rigid(root, false);
    }
    if (structure->pieces) {
        return add_pieces(root, structure->pieces, v3_widen(settings->def.scale));
    }
    fracture.scale = settings->def.scale;
    TRY(brz_fracture_mesh(context_of_structure(structure), settings->mesh, &fracture,
                          &structure->pieces));
    return add_pieces(root, structure->pieces, v3(1, 1, 1));
}

static brz_status house(Arena *arena, void *data) {
    return brz_house_standing(data, arena);
}

static brz_status make_shards(Structure *structure, const brz_structure_def *def) {
    Context *context = context_of_structure(structure);
    if (def->pieces.bits != 0) {
        structure->pieces = brz_resolve_pieces(context, def->pieces, "brz_structure_def.pieces");
        if (!structure->pieces) {
            return BRZ_ERROR_HANDLE;
        }
        structure->pieces->references++;
    } else if (!def->shards) {
        return def->shard_amount == 0
                   ? BRZ_OK
                   : FAIL(context, BRZ_ERROR_ARGUMENT,
                          "brz_structure_def.shard_amount is for shards that the structure makes; "
                          "those that are added have their own fracture def");
    }
    brz_rigid_def shards;
    TRY(read_shard_def(structure, def->shards, structure->pieces != NULL, &shards));
    Rigid *root;
    uint64_t id = mix_seeds(structure->id, 0);
    TRY(shards.model.bits != 0 ? brz_create_rigid(structure->stage, &shards, id, &root)
                               : brz_create_empty_root(structure->stage, &shards, id, &root));
    structure->root.bits = root->handle;
    TRY(fill_root(structure, root));
    TRY(brz_add_shards(structure, root, NULL));
    structure->made_count = structure->shards.count;
    /* They are solid from the start: a cluster needs no more from the user, and the rest stand. */
    return def->kind == BRZ_STRUCTURE_CLUSTER ? brz_set_up_structure(structure)
                                              : brz_arena_run(&context->scratch, house, structure);
}

/* The host never hears of visuals that a batch takes at once. */
static brz_status make_batched_shards(Structure *structure, const brz_structure_def *def) {
    Stage *stage = structure->stage;
    TRY(brz_start_drawing(stage));
    stage->drawing->withholds = true;
    brz_status status = make_shards(structure, def);
    stage->drawing->withholds = false;
    for (uint32_t i = 0; status == BRZ_OK && i < structure->shards.count; i++) {
        brz_draw_visual(stage, &structure->shards.items[i].rigid->visual);
    }
    return status;
}

brz_status brz_create_structure(Structures *structures, const brz_structure_def *def,
                                const brz_cluster_def *cluster, const brz_stress_def *stress,
                                Structure **structure) {
    Context *context = structures->stage->context;
    Structure *made = ARRAY_RESERVE(context, &structures->all, 1) ? NEW(context, Structure) : NULL;
    if (!made) {
        return BRZ_ERROR_MEMORY;
    }
    uint64_t ids_taken = structures->stage->ids_taken;
    *made = (Structure){.holder = brz_structure_holder,
                        .owner = structures,
                        .stage = structures->stage,
                        .id = brz_take_id(structures->stage, def->key),
                        .def = *def,
                        .stress_def = *stress,
                        .frame = pose_identity()};
    made->def.shards = NULL;
    made->def.cluster = NULL;
    made->def.stress = NULL;
    ARRAY_APPEND(&structures->all, made);
    brz_status status =
        ARRAY_PUSH(context, &made->cluster_defs, *cluster)
            ? brz_handle_add(context, &brz_structure_handle_kind, made, &made->handle)
            : BRZ_ERROR_MEMORY;
    if (status == BRZ_OK) {
        status = def->batch_visuals ? make_batched_shards(made, def) : make_shards(made, def);
    }
    if (status != BRZ_OK) {
        brz_error error = context->error;
        brz_destroy_structure(made);
        context->error = error;
        structures->stage->ids_taken = ids_taken;
        return status;
    }
    *structure = made;
    return BRZ_OK;
}

/* With `give_bodies`, the shards that were added live on. */
static void let_shards_go(Structure *structure, bool give_bodies) {
    for (uint32_t i = 0; i < structure->shards.count; i++) {
        Rigid *rigid = structure->shards.items[i].rigid;
        if (!rigid) {
            continue;
        }
        if (i >= structure->made_count) {
            brz_draw_visual(structure->stage, &rigid->visual);
        }
        if (give_bodies && i >= structure->made_count) {
            brz_warn_of_structure(structure, brz_embody_shard(structure, i));
        }
        if (structure->shards.items[i].carrier) {
            brz_stow_rigid(rigid, NULL);
            brz_leave_carrier(structure, i);
        }
        rigid->holder = NULL;
    }
}

static void end_structure(Structure *structure, bool give_bodies) {
    Context *context = context_of_structure(structure);
    brz_begin_batch(structure->stage->physics);
    structure->made.count = 0;
    brz_drop_batches(structure);
    structure->def.batch_visuals = false; /* so that the shards that go with it stay withheld */
    brz_drop_backlog(structure);
    let_shards_go(structure, give_bodies);
    brz_tidy_carriers(structure, true);
    Rigid *root = brz_handle_find(context, &brz_rigid_kind, structure->root.bits);
    if (root) {
        brz_destroy_rigid(root);
    }
    brz_end_batch(structure->stage->physics);
    brz_destroy_loading(structure, structure->loading);
    brz_free_graph(context, &structure->graph);
    brz_release_piece_set(context, structure->pieces);
    ARRAY_FREE(context, &structure->shards);
    ARRAY_FREE(context, &structure->cluster_defs);
    ARRAY_FREE(context, &structure->zones);
    ARRAY_FREE(context, &structure->carriers);
    ARRAY_FREE(context, &structure->strikes);
    ARRAY_FREE(context, &structure->made);
    brz_handle_remove(context, structure->handle);
    brz_free(context, structure);
}

void brz_destroy_structure(Structure *structure) {
    Structures *structures = structure->owner;
    uint32_t at = --structures->all.count;
    for (Structure *moved = NULL; moved != structure; at--) {
        Structure *here = structures->all.items[at];
        structures->all.items[at] = moved;
        moved = here;
    }
    end_structure(structure, true);
}

static void prepare(Structure *structure) {
    if (structure->wants_set_up) {
        structure->wants_set_up = false;
        brz_warn_of_structure(structure, brz_set_up_structure(structure));
    }
    if (structure->is_stale && !structure->has_warned) {
        structure->has_warned = true;
        brz_warn_of_structure(structure, brz_require_bonds(structure));
    }
}

static void run_damage_phase(void *state, double time_step) {
    Structures *structures = state;
    for (uint32_t i = 0; i < structures->all.count; i++) {
        Structure *structure = structures->all.items[i];
        prepare(structure);
        if (structure->ground.is_bound && structure->is_set_up) {
            brz_follow_ground(structure, time_step);
        }
        brz_catch_up_batches(structure);
    }
}

static void free_what_is_due(void *state, double time_step) {
    (void)time_step;
    Structures *structures = state;
    for (uint32_t i = 0; i < structures->all.count; i++) {
        brz_warn_of_structure(structures->all.items[i],
                              brz_work_off_backlog(structures->all.items[i]));
        if (structures->all.items[i]->collapse.is_running) {
            brz_advance_collapse(structures->all.items[i]);
        }
    }
}

/* Impacts have dealt with them by now. */
static void forget_strikes(void *state, double time_step) {
    (void)time_step;
    Structures *structures = state;
    for (uint32_t i = 0; i < structures->all.count; i++) {
        structures->all.items[i]->strikes.count = 0;
    }
}

static void run_split_phase(void *state, double time_step) {
    (void)time_step;
    Structures *structures = state;
    for (uint32_t i = 0; i < structures->all.count; i++) {
        Structure *structure = structures->all.items[i];
        brz_remove_stray_clusters(structure);
        brz_status status = brz_settle_structure(structure);
        structure->is_unsettled = status != BRZ_OK;
        brz_warn_of_structure(structure, status);
    }
}

static void advance_loads(void *state, double time_step) {
    Structures *structures = state;
    for (uint32_t i = 0; i < structures->all.count; i++) {
        Structure *structure = structures->all.items[i];
        if (structure->loading && !structure->is_unsettled) {
            brz_warn_of_structure(structure, brz_advance_loading(structure, time_step));
        }
    }
}

/* Last of all, when the shards have the bodies that they begin the next substep in. */
static void run_fade_phase(void *state, double time_step) {
    (void)time_step;
    Structures *structures = state;
    for (uint32_t i = 0; i < structures->all.count; i++) {
        Structure *structure = structures->all.items[i];
        if (structure->loading && !structure->is_unsettled) {
            brz_warn_of_structure(structure, brz_update_hinges(structure));
        }
    }
}

static void init_structures(void *state, Stage *stage) {
    ((Structures *)state)->stage = stage;
}

static void free_structures(void *state) {
    Structures *structures = state;
    for (uint32_t i = 0; i < structures->all.count; i++) {
        end_structure(structures->all.items[i], false);
    }
    structures->stage->physics->on_draw = NULL;
    ARRAY_FREE(structures->stage->context, &structures->all);
    ARRAY_FREE(structures->stage->context, &structures->found);
}

const Component brz_structures_component = {
    .size = sizeof(Structures),
    .init = init_structures,
    .free = free_structures,
    .phases = {[PHASE_DAMAGE] = run_damage_phase,
               [PHASE_BREAK] = forget_strikes,
               [PHASE_SPLIT] = run_split_phase,
               [PHASE_FADE] = run_fade_phase},
    .decisions = {[PHASE_DAMAGE] = free_what_is_due, [PHASE_SPLIT] = advance_loads}};
