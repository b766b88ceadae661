/* The geometry of a Rigid's pieces: fractured now, ahead of time or in instalments, or taken from
 * a reference or from a nested cluster's own tree. */
#include "rigid/internal.h"

#include "base/random.h"
#include "rigid/local/internal.h"
#include "rigid/mixture.h"
#include "rigid/thrift.h"

uint64_t brz_seed_of_rigid(const Rigid *rigid, SeedUse use) {
    uint64_t seed = rigid->settings->fracture.seed;
    /* What the user made breaks as brz_mesh_fracture() would break it with the same def. */
    if (rigid->parent || rigid->is_piece) {
        seed = mix_seeds(seed, rigid->visual.id);
    }
    return use == SEED_PATTERN ? seed : mix_seeds(mix_seeds(seed, rigid->visual.id), use);
}

static uint32_t amount_of(const Rigid *rigid) {
    const brz_rigid_def *def = def_of(rigid);
    double amount = rigid->settings->fracture.amount;
    for (uint32_t i = 0; i < rigid->generation; i++) {
        amount *= def->depth_fade;
    }
    uint32_t least = (uint32_t)larger(amount + 0.5, rigid->generation > 0 ? 2 : 1);
    Random random = random_from(brz_seed_of_rigid(rigid, SEED_AMOUNT));
    uint32_t extra = (uint32_t)((double)least * def->amount_variation + 1e-4);
    return (uint32_t)smaller(least + random_below(&random, extra + 1), 100000);
}

Model *brz_pick_reference(const Rigid *rigid) {
    Random random = random_from(brz_seed_of_rigid(rigid, SEED_REFERENCE));
    return rigid->settings->references[random_below(&random, def_of(rigid)->reference_count)];
}

uint32_t brz_expected_pieces(const Rigid *rigid) {
    const brz_fracture_def *fracture = &rigid->settings->fracture;
    if (rigid->extras && (rigid->extras->prepared || rigid->extras->spares.count > 0)) {
        const RigidExtras *extras = rigid->extras;
        return extras->prepared ? extras->prepared->piece_count : extras->spares.count;
    }
    if (rigid->demolition == BRZ_DEMOLITION_REFERENCE) {
        const Model *model = brz_pick_reference(rigid);
        return !model ? 0 : model->nodes.count > 2 ? model->nodes.count : amount_of(rigid);
    }
    if (rigid->object == BRZ_OBJECT_NESTED_CLUSTER) {
        return brz_model_of_rigid(rigid)->nodes.count;
    }
    return rigid->is_piece                           ? amount_of(rigid)
           : fracture->chunks > 0                    ? fracture->chunks
           : fracture->pattern == BRZ_PATTERN_POINTS ? fracture->site_count
           : fracture->pattern == BRZ_PATTERN_SLICES ? fracture->plane_count + 1
                                                     : amount_of(rigid);
}

/* A pattern that is laid out for the whole object means nothing in one of its pieces. */
static void fit_pattern_to_piece(brz_fracture_def *def) {
    if (def->pattern != BRZ_PATTERN_SPLINTERS && def->pattern != BRZ_PATTERN_SLABS &&
        def->pattern != BRZ_PATTERN_SHARDS) {
        def->pattern = BRZ_PATTERN_VORONOI;
    }
    def->site_count = 0;
    def->plane_count = 0;
    def->chunks = 0;
    def->has_impact = false;
}

/* `order` is null for pieces that are made ahead of any impact. */
static brz_fracture_def fracture_def_of(const Rigid *rigid, const Order *order) {
    brz_fracture_def def = rigid->settings->fracture;
    def.seed = brz_seed_of_rigid(rigid, SEED_PATTERN);
    def.amount = amount_of(rigid);
    def.scale = rigid->visual.scale;
    if (rigid->is_piece) {
        fit_pattern_to_piece(&def);
    }
    if (order && order->has_point) {
        def.has_impact = true;
        def.impact = v3_widen(v3_narrow(order->point)); /* as a record holds it */
    }
    if (order && order->plane_count > 0) {
        def.pattern = BRZ_PATTERN_SLICES;
        def.planes = order->planes;
        def.plane_count = order->plane_count;
        def.roughness = def.rough_depth = def.chips = 0; /* a blade leaves clean faces */
        def.each_shell = false;
        def.site_count = 0;
        def.chunks = 0;
    }
    return def;
}

/* `pose` takes the set's coordinates to the Rigid's. */
static brz_status list_set(Context *context, const PieceSet *set, Pose pose, bool has_substances,
                           FormList *forms) {
    if (!ARRAY_RESERVE(context, forms, set->piece_count)) {
        return BRZ_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < set->piece_count; i++) {
        const Piece *piece = &set->pieces[i];
        RigidForm form = {.mesh = retain_mesh(piece->mesh),
                          .collider = retain_collider(piece->collider),
                          .pose = pose_mul(pose, pose_at(piece->origin)),
                          .scale = {1, 1, 1},
                          .node = BRZ_NODE_NONE};
        ARRAY_APPEND(forms, (ChildForm){.form = form,
                                        .mass = piece->mass,
                                        .has_mass = true,
                                        .is_one_substance = has_substances,
                                        .substance = piece->substance});
    }
    return BRZ_OK;
}

static brz_status list_fracture(Context *context, Mesh *mesh, const brz_fracture_def *def,
                                Pose pose, FormList *forms) {
    PieceSet *set;
    TRY(brz_fracture_mesh(context, mesh, def, &set));
    brz_status status = list_set(context, set, pose, false, forms);
    brz_release_piece_set(context, set);
    return status;
}

/* Artists often leave the whole object in the file, beside its pieces. */
static void drop_whole_among_pieces(const Rigid *rigid, const Model *model, FormList *forms) {
    double total = 0;
    uint32_t largest = 0;
    Box others = box_empty();
    for (uint32_t i = 0; i < forms->count; i++) {
        total += forms->items[i].mass.mass;
        largest = forms->items[i].mass.mass > forms->items[largest].mass.mass ? i : largest;
    }
    if (forms->count < 3 || forms->items[largest].mass.mass > 0.6 * total) {
        return;
    }
    for (uint32_t i = 0; i < forms->count; i++) {
        Box bounds = brz_node_bounds(model, forms->items[i].form.node);
        others = i == largest ? others : box_union(others, bounds);
    }
    const RigidForm *whole = &forms->items[largest].form;
    Box bounds = brz_node_bounds(model, whole->node);
    double gap = v3_distance(bounds.low, others.low) + v3_distance(bounds.high, others.high);
    if (forms->items[largest].mass.mass < 0.45 * total ||
        gap > 0.05 * v3_length(box_extent(bounds))) {
        return;
    }
    Context *context = stage_of(rigid)->context;
    brz_warn_about(rigid, FAIL(context, BRZ_ERROR_MESH,
                               "node '%s' of model '%s' is left out: it is the whole, not a piece",
                               model->nodes.items[whole->node].name, model->name));
    brz_release_mesh(context, whole->mesh);
    ARRAY_SWAP_REMOVE(forms, largest);
}

static brz_status list_reference(Rigid *rigid, const Order *order, FormList *forms) {
    Context *context = stage_of(rigid)->context;
    Model *model = brz_pick_reference(rigid);
    Vec3 scale =
        def_of(rigid)->reference_inherits_scale ? v3_widen(rigid->visual.scale) : v3(1, 1, 1);
    rigid->extras->reference = model;
    if (!model) {
        return BRZ_OK;
    }
    TRY(brz_list_mesh_forms(rigid, model, BRZ_NODE_NONE, scale, forms));
    if (forms->count != 1) {
        drop_whole_among_pieces(rigid, model, forms);
        return BRZ_OK;
    }
    RigidForm only = forms->items[--forms->count].form;
    brz_fracture_def def = fracture_def_of(rigid, order);
    def.scale = v3_narrow(only.scale);
    def.impact = pose_unapply(only.pose, def.impact);
    brz_status status = list_fracture(context, only.mesh, &def, only.pose, forms);
    brz_release_mesh(context, only.mesh);
    return status;
}

static void drop_job(RigidExtras *extras) {
    if (extras->job) {
        brz_fracture_job_free(extras->job);
        extras->job = NULL;
    }
}

static brz_status advance_job(RigidExtras *extras, uint32_t cells) {
    brz_status status = brz_fracture_job_advance(extras->job, cells, &extras->prepared);
    if (status != BRZ_OK || extras->prepared) {
        drop_job(extras);
    }
    return status;
}

brz_status brz_list_piece_forms(Rigid *rigid, const Order *order, FormList *forms) {
    Context *context = stage_of(rigid)->context;
    brz_fracture_def def = fracture_def_of(rigid, order);
    if (order && order->plane_count > 0) {
        return list_fracture(context, rigid->visual.mesh, &def, pose_identity(), forms);
    }
    if (rigid->demolition == BRZ_DEMOLITION_REFERENCE) {
        return list_reference(rigid, order, forms);
    }
    if (rigid->object == BRZ_OBJECT_NESTED_CLUSTER) {
        return brz_list_cluster_children(rigid, forms);
    }
    /* A follower's job may be behind its authority's. */
    while (rigid->extras->job) {
        TRY(advance_job(rigid->extras, brz_fracture_job_cells_left(rigid->extras->job)));
    }
    if (!rigid->extras->prepared) {
        TRY(brz_fracture_mixed(context, rigid->visual.mesh, &def, brz_substances_in(rigid),
                               &rigid->extras->prepared));
    }
    return list_set(context, rigid->extras->prepared, pose_identity(), true, forms);
}

bool brz_keeps_piece_meshes(const Rigid *rigid) {
    brz_demolition demolition = rigid->demolition;
    return demolition == BRZ_DEMOLITION_PRECACHE || demolition == BRZ_DEMOLITION_PREFRAGMENT ||
           (def_of(rigid)->reuse_pieces && !rigid->is_piece);
}

brz_status brz_prepare_rigid(Rigid *rigid) {
    brz_demolition demolition = rigid->demolition;
    if (demolition != BRZ_DEMOLITION_PRECACHE && demolition != BRZ_DEMOLITION_PREFRAGMENT) {
        return BRZ_OK;
    }
    if (!brz_extras_of(rigid)) {
        return BRZ_ERROR_MEMORY;
    }
    if (demolition == BRZ_DEMOLITION_PREFRAGMENT) {
        return rigid->extras->spares.count > 0
                   ? BRZ_OK
                   : brz_make_pieces(rigid, NULL, &rigid->extras->spares);
    }
    FormList forms = {0};
    brz_status status = brz_list_piece_forms(rigid, NULL, &forms);
    brz_free_forms(stage_of(rigid)->context, &forms);
    return status;
}

brz_status brz_start_cutting(Rigid *rigid, const Order *order, bool is_coarse) {
    brz_fracture_def def = fracture_def_of(rigid, order);
    def.coarse_colliders |= is_coarse;
    rigid->extras->steps_left = def_of(rigid)->caching_count;
    return brz_mixed_job_start(stage_of(rigid)->context, rigid->visual.mesh, &def,
                               brz_substances_in(rigid), &rigid->extras->job);
}

brz_status brz_go_on_cutting(Rigid *rigid, uint32_t cells) {
    return advance_job(rigid->extras, cells);
}

void brz_set_piece_amount(RigidSettings *settings, uint32_t amount) {
    fit_pattern_to_piece(&settings->fracture);
    settings->fracture.amount = amount;
}

brz_status brz_start_caching(Rigid *rigid, const Order *order) {
    Context *context = stage_of(rigid)->context;
    const brz_rigid_def *settings = def_of(rigid);
    RigidExtras *extras = rigid->extras;
    brz_fracture_def def = fracture_def_of(rigid, order);
    if (settings->caching == BRZ_CACHING_OFF) {
        return brz_fracture_mixed(context, rigid->visual.mesh, &def, brz_substances_in(rigid),
                                  &extras->prepared);
    }
    TRY(brz_start_cutting(rigid, order, false));
    brz_status status = brz_watch_rigid(rigid);
    if (status != BRZ_OK) {
        drop_job(extras);
    }
    return status;
}

brz_status brz_continue_caching(Rigid *rigid) {
    RigidExtras *extras = rigid->extras;
    uint32_t cells = def_of(rigid)->caching_count;
    if (def_of(rigid)->caching == BRZ_CACHING_BY_STEPS) {
        cells = brz_fracture_job_cells_left(extras->job) / extras->steps_left;
        if (--extras->steps_left > 0 && cells == 0) {
            return BRZ_OK;
        }
    }
    return advance_job(extras, cells);
}

void brz_drop_prepared(Rigid *rigid, bool keep_meshes) {
    RigidExtras *extras = rigid->extras;
    if (!extras) {
        return;
    }
    drop_job(extras);
    brz_discard_pieces(stage_of(rigid)->context, &extras->spares);
    if (!keep_meshes) {
        brz_release_piece_set(stage_of(rigid)->context, extras->prepared);
        extras->prepared = NULL;
    }
}

bool brz_is_prepared(const Rigid *rigid) {
    return rigid->extras && ((local_of(rigid) && local_of(rigid)->is_prepared) ||
                             rigid->extras->prepared || rigid->extras->spares.count > 0);
}
