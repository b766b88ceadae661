/* Decides which shards take part, and finds their bonds. */
#include "base/random.h"
#include "geometry/model/model.h"
#include "rigid/embody.h"
#include "rigid/form.h"
#include "structure/bonding.h"
#include "structure/loading.h"

typedef struct SetUp {
    Structure *structure;
    Placement *placements;      /* with a mesh for each shard that takes part */
    const brz_zone_def **zones; /* for each shard, the one that it is in or null */
    bool *is_held;              /* for each shard: it is an anchor, or has fallen already */
    Pose frame;
} SetUp;

/* Null if the shard can be bonded. */
static const char *find_fault(const Structure *structure, const Shard *shard) {
    const Rigid *rigid = shard->rigid;
    if (rigid->object != BRZ_OBJECT_MESH) {
        return "it is no Mesh Rigid; set brz_rigid_def.object to a mesh or a mesh root";
    }
    if (rigid->phase == BRZ_RIGID_INERT) {
        return "it is not initialized; call brz_rigid_initialize()";
    }
    if (rigid->phase != BRZ_RIGID_WHOLE) {
        return "it has broken or faded; call brz_rigid_reset()";
    }
    if (rigid->body && !brz_body_is_reachable(structure->stage->physics, rigid->body)) {
        return "the host took its body out of the world; add it again";
    }
    if (structure->def.kind == BRZ_STRUCTURE_CLUSTER || shard->phase == BRZ_SHARD_CLUSTERED) {
        return NULL;
    }
    if (rigid->simulation != BRZ_SIMULATION_INACTIVE &&
        rigid->simulation != BRZ_SIMULATION_KINEMATIC) {
        return "it is neither inactive nor kinematic; set brz_rigid_def.simulation";
    }
    return def_of_shard(shard)->activate_by_connectivity
               ? NULL
               : "brz_rigid_def.activate_by_connectivity is off; turn it on";
}

static bool has_fallen(const Structure *structure, const Shard *shard) {
    return structure->def.kind == BRZ_STRUCTURE_CONNECTIVITY && shard->phase == BRZ_SHARD_CLUSTERED;
}

static brz_status explain_failure(const Structure *structure, bool has_fit_shard) {
    Context *context = context_of_structure(structure);
    if (has_fit_shard) {
        return FAIL(
            context, BRZ_ERROR_STATE,
            "the structure has no unyielding shard, so all of it would fall: cover its base "
            "with brz_structure_add_zone(), or set brz_rigid_def.unyielding");
    }
    for (uint32_t i = 0; i < structure->shards.count; i++) {
        if (structure->shards.items[i].rigid) {
            return FAIL(context, BRZ_ERROR_STATE, "no shard can be bonded; as for shard %u, %s", i,
                        find_fault(structure, &structure->shards.items[i]));
        }
    }
    return FAIL(context, BRZ_ERROR_STATE, "the structure has no shards: call brz_structure_add()");
}

static brz_status place_shards(SetUp *set_up) {
    Structure *structure = set_up->structure;
    bool has_frame = false;
    bool has_anchor = structure->def.kind == BRZ_STRUCTURE_CLUSTER;
    for (uint32_t i = 0; i < structure->shards.count; i++) {
        const Shard *shard = &structure->shards.items[i];
        Rigid *rigid = shard->rigid;
        if (!rigid || find_fault(structure, shard)) {
            continue;
        }
        TRY(brz_measure_rigid(rigid));
        Pose pose = brz_pose_of_rigid(rigid);
        set_up->frame = has_frame ? set_up->frame : pose;
        has_frame = true;
        set_up->placements[i] = (Placement){rigid->visual.mesh, v3_widen(rigid->visual.scale),
                                            pose_mul(pose_inverse(set_up->frame), pose), 0};
        if (has_fallen(structure, shard)) {
            set_up->placements[i].group = shard->carrier ? shard->carrier->slot + 1 : NO_INDEX;
            set_up->is_held[i] = true;
        } else {
            const brz_zone_def *zone = set_up->zones[i] = brz_find_zone(structure, rigid);
            set_up->is_held[i] = zone ? zone->unyielding : rigid->is_unyielding;
            has_anchor = has_anchor || set_up->is_held[i];
        }
    }
    return has_frame && has_anchor ? BRZ_OK : explain_failure(structure, has_frame);
}

/* From the coordinates of known bonds to the structure's frame. */
typedef struct Source {
    Pose pose;
    Vec3 scale;
} Source;

static void add_known(Bonder *bonder, const Source *source, PieceBond known) {
    Vec3 s = source->scale;
    Vec3 stretched = v3_mul(v3_widen(known.normal), v3(s.y * s.z, s.x * s.z, s.x * s.y));
    Vec3 normal = v3_normalize(v3_scale(stretched, s.x * s.y * s.z));
    Bond bond = {known.first, known.second, (float)(known.area * v3_length(stretched)),
                 v3_narrow(pose_apply(source->pose, v3_mul(known.centre, s))),
                 .normal = v3_narrow(quat_rotate(source->pose.rotation, normal))};
    brz_add_known_bond(bonder, bond);
}

static void add_model_bonds(Bonder *bonder, const Structure *structure, const Model *model,
                            const Source *source) {
    uint32_t *shards = SCRATCH_ZEROED(bonder->arena, uint32_t, model->nodes.count); /* plus 1 */
    for (uint32_t i = 0; i < structure->shards.count; i++) {
        const Rigid *rigid = structure->shards.items[i].rigid;
        if (rigid && rigid->node < model->nodes.count) {
            shards[rigid->node] = i + 1;
        }
    }
    for (uint32_t i = 0; i < model->bonds.count; i++) {
        brz_model_bond bond = model->bonds.items[i];
        if (shards[bond.first] > 0 && shards[bond.second] > 0) {
            add_known(bonder, source,
                      (PieceBond){shards[bond.first] - 1, shards[bond.second] - 1, bond.area,
                                  bond.normal, bond.centre});
        }
    }
}

/* The root whose children all the shards are, if none has moved from where it was made. */
static const Rigid *find_undisturbed_root(const Structure *structure) {
    const Rigid *root = NULL;
    for (uint32_t i = 0; i < structure->shards.count; i++) {
        const Rigid *rigid = structure->shards.items[i].rigid;
        if (!rigid) {
            continue;
        }
        if (!rigid->parent || rigid->is_piece || (root && rigid->parent != root) ||
            !brz_is_at(rigid, rigid->home)) {
            return NULL;
        }
        root = rigid->parent;
    }
    return root;
}

static bool add_known_bonds(Bonder *bonder, const SetUp *set_up) {
    const Structure *structure = set_up->structure;
    const Rigid *root = structure->def.use_known_bonds ? find_undisturbed_root(structure) : NULL;
    if (!root) {
        return false;
    }
    const RigidSettings *settings = root->settings;
    Source source = {pose_mul(pose_inverse(set_up->frame), root->home),
                     settings->mesh ? v3(1, 1, 1) : v3_widen(settings->def.scale)};
    if (settings->model && settings->model->bonds.count > 0) {
        add_model_bonds(bonder, structure, settings->model, &source);
        return true;
    }
    if (!structure->pieces || root->handle != structure->root.bits) {
        return false;
    }
    for (uint32_t i = 0; i < structure->pieces->bond_count; i++) {
        add_known(bonder, &source, structure->pieces->bonds[i]);
    }
    return true;
}

static bool passes_filters(const Structure *structure, const Bond *bond) {
    const brz_structure_def *def = &structure->def;
    const Shard *shards = structure->shards.items;
    uint32_t low = bond->first < bond->second ? bond->first : bond->second;
    uint32_t high = bond->first ^ bond->second ^ low;
    Random random = random_from(mix_seeds(def->seed, (uint64_t)high << 32 | low));
    return bond->area >= def->min_area && random_unit(&random) >= def->dropped_share &&
           (def->min_size == 0 || (brz_size_of_rigid(shards[low].rigid) >= def->min_size &&
                                   brz_size_of_rigid(shards[high].rigid) >= def->min_size));
}

static BondList find_bonds(Arena *arena, const SetUp *set_up) {
    const Structure *structure = set_up->structure;
    Bonder bonder = brz_start_bonding(arena, set_up->placements, structure->shards.count,
                                      structure->def.bonding, structure->def.expand);
    if (!add_known_bonds(&bonder, set_up)) {
        brz_find_bonds(&bonder);
    }
    if (structure->stress_def.sound_margin > 0 && structure->def.kind != BRZ_STRUCTURE_CLUSTER) {
        brz_bond_strays(&bonder, set_up->is_held);
    }
    BondList kept = {bonder.bonds.items, 0, bonder.bonds.capacity};
    for (uint32_t i = 0; i < bonder.bonds.count; i++) {
        if (passes_filters(structure, &bonder.bonds.items[i])) {
            ARRAY_APPEND(&kept, bonder.bonds.items[i]);
        }
    }
    return kept;
}

static void leave_out(Structure *structure, uint32_t index) {
    const Shard *shard = &structure->shards.items[index];
    if (!shard->rigid || shard->phase == BRZ_SHARD_LOOSE) {
        return;
    }
    brz_event event = event_of_structure(structure, BRZ_EVENT_WARNING, BRZ_CAUSE_NONE);
    event.rigid.bits = shard->rigid->handle;
    brz_warn(structure->stage,
             FAIL(context_of_structure(structure), BRZ_ERROR_STATE, "shard %u is left out: %s",
                  index, find_fault(structure, shard)),
             event);
    if (shard->carrier) {
        brz_stow_rigid(shard->rigid, NULL);
        brz_leave_carrier(structure, index);
    }
    brz_set_shard_phase(structure, index, BRZ_SHARD_LEFT_OUT);
}

static void widen_range(Range *range, double value) {
    *range = (Range){(float)smaller(range->low, value), (float)larger(range->high, value)};
}

static void enrol_shards(const SetUp *set_up, const Graph *graph) {
    Structure *structure = set_up->structure;
    structure->frame = set_up->frame;
    brz_bind_to_ground(structure);
    structure->bonded_count = 0;
    structure->sizes = (Range){INFINITY, 0};
    structure->areas = (Range){graph->bond_count > 0 ? INFINITY : 0, 0};
    for (uint32_t i = 0; i < graph->bond_count; i++) {
        widen_range(&structure->areas, graph->bonds[i].area);
    }
    Box bounds = box_empty();
    for (uint32_t i = 0; i < structure->shards.count; i++) {
        Shard *shard = &structure->shards.items[i];
        const Placement *placement = &set_up->placements[i];
        if (!placement->mesh) {
            leave_out(structure, i);
            structure->bonded_count += shard->phase == BRZ_SHARD_LOOSE;
            shard->was_bonded = false;
            continue;
        }
        if (set_up->zones[i]) {
            brz_apply_zone(set_up->zones[i], shard->rigid);
        }
        shard->position = v3_narrow(placement->pose.position);
        shard->rotation = pose_narrow(placement->pose).rotation;
        shard->centre = v3_narrow(pose_apply(placement->pose, v3_widen(shard->rigid->centre)));
        shard->was_bonded = true;
        structure->bonded_count++;
        widen_range(&structure->sizes, brz_size_of_rigid(shard->rigid));
        if (!has_fallen(structure, shard)) {
            bool stands = structure->def.kind == BRZ_STRUCTURE_CONNECTIVITY;
            brz_set_shard_phase(structure, i, stands ? BRZ_SHARD_STANDING : BRZ_SHARD_CLUSTERED);
            bounds = box_union(bounds,
                               box_transform(brz_bounds_of_rigid(shard->rigid), placement->pose));
        }
    }
    structure->size = v3_length(box_extent(bounds));
}

void brz_install_graph(Structure *structure, const Graph *graph, Loading *loading) {
    brz_destroy_loading(structure, structure->loading);
    brz_free_graph(context_of_structure(structure), &structure->graph);
    structure->graph = *graph;
    structure->loading = loading;
    structure->has_homeless = true;
    for (uint32_t i = 0; i < graph->node_count; i++) {
        const Shard *shard = &structure->shards.items[i];
        if (!is_bonded(shard)) {
            brz_remove_node(&structure->graph, i);
        } else if (shard->phase == BRZ_SHARD_STANDING) {
            brz_set_anchor(&structure->graph, i, shard->rigid->is_unyielding);
        } else {
            shard->rigid->simulation = BRZ_SIMULATION_DYNAMIC;
        }
    }
}

brz_status brz_prepare_graph(Structure *structure, uint32_t node_count, const Bond *bonds,
                             uint32_t bond_count, Graph *graph, Loading **loading) {
    Context *context = context_of_structure(structure);
    TRY(brz_create_graph(context, node_count, bonds, bond_count, graph));
    *loading = NULL;
    if (structure->def.use_stress && brz_create_loading(structure, graph, loading) != BRZ_OK) {
        brz_free_graph(context, graph);
        return BRZ_ERROR_MEMORY;
    }
    return BRZ_OK;
}

static brz_status bond_shards(Arena *arena, void *data) {
    Structure *structure = data;
    SetUp set_up = {structure, SCRATCH_ZEROED(arena, Placement, structure->shards.count),
                    SCRATCH_ZEROED(arena, const brz_zone_def *, structure->shards.count),
                    SCRATCH_ZEROED(arena, bool, structure->shards.count), pose_identity()};
    TRY(place_shards(&set_up));
    BondList bonds = find_bonds(arena, &set_up);
    Graph graph;
    Loading *loading;
    TRY(brz_prepare_graph(structure, structure->shards.count, bonds.items, bonds.count, &graph,
                          &loading));
    enrol_shards(&set_up, &graph);
    brz_install_graph(structure, &graph, loading);
    return BRZ_OK;
}

brz_status brz_set_up_structure(Structure *structure) {
    Context *context = context_of_structure(structure);
    TRY(brz_arena_run(&context->scratch, bond_shards, structure));
    brz_release_piece_set(context, structure->pieces);
    structure->pieces = NULL;
    structure->is_set_up = true;
    structure->wants_set_up = structure->is_stale = structure->has_warned = false;
    TRY(brz_settle_structure(structure));
    return brz_make_sound(structure);
}

brz_status brz_check_bonds(const Structure *structure) {
    if (!structure->is_set_up || structure->is_stale) {
        return FAIL(context_of_structure(structure), BRZ_ERROR_STATE,
                    "the structure %s: call brz_structure_set_up()",
                    structure->is_stale ? "has a stale set-up, since shards were moved or added"
                                        : "is not set up");
    }
    return BRZ_OK;
}

brz_status brz_require_bonds(Structure *structure) {
    return structure->wants_set_up ? brz_set_up_structure(structure) : brz_check_bonds(structure);
}
