#include "structure/loading.h"

#include "rigid/form.h"

brz_status brz_create_loading(Structure *structure, const Graph *graph, Loading **loading) {
    Context *context = context_of_structure(structure);
    Loading *made = NEW(context, Loading);
    if (made) {
        made->solves = NEW_ARRAY(context, ClusterSolve, graph->node_count);
    }
    if (!made || !made->solves || brz_open_statics(context, graph, &made->statics) != BRZ_OK) {
        brz_destroy_loading(structure, made);
        return BRZ_ERROR_MEMORY;
    }
    made->statics.stress->graph = &structure->graph;
    *loading = made;
    return BRZ_OK;
}

static void forget_materials(Structure *structure, Loading *loading) {
    while (loading->materials.count > 0) {
        brz_release_material(structure->stage->physics,
                             loading->materials.items[--loading->materials.count].material);
    }
}

void brz_destroy_loading(Structure *structure, Loading *loading) {
    Context *context = context_of_structure(structure);
    if (!loading) {
        return;
    }
    forget_materials(structure, loading);
    brz_free_statics(context, &loading->statics);
    brz_end_floating(context, &loading->floating);
    brz_free(context, loading->solves);
    brz_free_hinges(structure, &loading->hinges);
    ARRAY_FREE(context, &loading->materials);
    brz_free(context, loading);
}

void brz_burden_shard(Structure *structure, uint32_t shard, brz_body body, Vec3 point,
                      Vec3 impulse) {
    if (!structure->loading || !is_bonded(&structure->shards.items[shard])) {
        return;
    }
    brz_warn_of_structure(structure,
                          brz_add_burden(context_of_structure(structure),
                                         &structure->loading->statics.burdens, shard, body,
                                         brz_frame_at_shard(structure, shard), point, impulse));
}

static brz_status watch_material(Context *context, Loading *loading, Material *material) {
    for (uint32_t i = loading->materials.count; i-- > 0;) {
        if (loading->materials.items[i].material == material) {
            return BRZ_OK;
        }
    }
    if (!ARRAY_RESERVE(context, &loading->materials, 1)) {
        return BRZ_ERROR_MEMORY;
    }
    ARRAY_APPEND(&loading->materials,
                 (WatchedMaterial){retain_material(material), material->edits});
    return BRZ_OK;
}

brz_status brz_describe_shards(Structure *structure) {
    Loading *loading = structure->loading;
    for (uint32_t i = 0; i < loading->materials.count; i++) {
        const WatchedMaterial *watched = &loading->materials.items[i];
        loading->is_described &= watched->edits == watched->material->edits;
    }
    if (loading->is_described) {
        return BRZ_OK;
    }
    forget_materials(structure, loading);
    for (uint32_t i = 0; i < structure->graph.node_count; i++) {
        const Shard *shard = &structure->shards.items[i];
        if (!shard->rigid || !shard->was_bonded) {
            continue;
        }
        Material *material = shard->rigid->settings->material;
        TRY(watch_material(context_of_structure(structure), loading, material));
        StressNode *node = &stress_of(structure)->nodes[i];
        *node = brz_node_of_material(&material->def, structure->stress_def.model,
                                     structure->def.strength_multiplier);
        node->centre = shard->centre;
        node->mass = is_bonded(shard) ? (float)brz_mass_of_rigid(shard->rigid).mass : 0;
    }
    brz_crack_dry_joints(stress_of(structure));
    loading->is_described = loading->statics.has_new_nodes = true;
    return BRZ_OK;
}

brz_status brz_make_sound(Structure *structure) {
    if (!structure->loading || structure->stress_def.sound_margin == 0) {
        return BRZ_OK;
    }
    TRY(brz_describe_shards(structure));
    Field field = {.gravity = quat_unrotate(structure->frame.rotation,
                                            brz_gravity(structure->stage->physics))};
    Context *context = context_of_structure(structure);
    TRY(brz_begin_sounding(context, stress_of(structure), field));
    /* Enough for hundreds of iterations, and an end if the solve should find none. */
    int64_t budget = 10000000 + 5000 * (int64_t)structure->graph.bond_count;
    brz_status status = brz_advance_stress(context, stress_of(structure), &budget);
    brz_end_sounding(stress_of(structure), structure->stress_def.sound_margin);
    return status;
}

/* Faces that have parted would go on propping each other up, so the lighter shard is cast out. */
static void crush(Structure *structure, const Bond *bond) {
    const StressNode *nodes = stress_of(structure)->nodes;
    const Node *ends = structure->graph.nodes;
    bool takes_first =
        ends[bond->second].is_anchor ||
        (!ends[bond->first].is_anchor && nodes[bond->first].mass < nodes[bond->second].mass);
    brz_sever_shard(structure, takes_first ? bond->first : bond->second, BRZ_CAUSE_STRESS);
}

void brz_part_bond(Structure *structure, uint32_t bond, bool may_hinge) {
    if (structure->graph.is_broken[bond]) {
        return;
    }
    const Stress *stress = stress_of(structure);
    const Bond *parted = &structure->graph.bonds[bond];
    const BondLoad *load = &stress->bond_loads[bond];
    BondLimits limits = brz_limits_of_bond(stress, bond);
    double pressure = -v3_dot(v3_widen(load->force), v3_widen(parted->normal)) / parted->area;
    if (limits.behaviour != BEHAVIOUR_SNAPS && pressure > limits.strength.compression) {
        crush(structure, parted);
    } else if (limits.behaviour == BEHAVIOUR_YIELDS && may_hinge) {
        brz_warn_of_structure(structure, brz_tie_bond(structure, bond, load->force, load->moment));
    }
    brz_sever_bond(structure, bond, BRZ_CAUSE_STRESS);
}

/* What has come free falls apart at its cracks, and folds where it has yielded far. */
static brz_status part_fallen(Structure *structure) {
    Loading *loading = structure->loading;
    Graph *graph = &structure->graph;
    if (!has_full_stress(structure) || loading->parted_count == graph->broken_count) {
        return BRZ_OK;
    }
    TRY(brz_split_islands(context_of_structure(structure), graph));
    for (uint32_t i = 0; i < graph->bond_count; i++) {
        const BondCondition *condition = &stress_of(structure)->conditions[i];
        if (condition->phase != BOND_WHOLE && !graph->is_broken[i] &&
            (condition->phase == BOND_CRACKED || has_opened(condition)) &&
            !is_supported(graph, graph->bonds[i].first)) {
            brz_part_bond(structure, i, true);
        }
    }
    loading->parted_count = graph->broken_count;
    return BRZ_OK;
}

static brz_status stress_standing(Structure *structure, int64_t *budget) {
    Statics *statics = &structure->loading->statics;
    Field field = brz_field_of_structure(structure);
    for (bool has_ended = true; has_ended && *budget > 0;) {
        TRY(brz_advance_statics(context_of_structure(structure), statics, field, budget,
                                &has_ended));
        if (has_ended && statics->failure.parting.count > 0) {
            for (uint32_t i = 0; i < statics->failure.parting.count; i++) {
                brz_part_bond(structure, statics->failure.parting.items[i], true);
            }
            TRY(part_fallen(structure));
            TRY(brz_settle_structure(structure));
        }
    }
    return BRZ_OK;
}

/* What a structure may visit however little work is left, so that none starves. */
enum { LEAST_VISITS = 10000 };

brz_status brz_advance_loading(Structure *structure, double time_step) {
    TRY(brz_describe_shards(structure));
    TRY(brz_strain_hinges(structure, time_step));
    TRY(brz_take_in_loads(structure->stage->physics, &structure->loading->statics, time_step));
    Budget *work = &structure->stage->budget;
    int64_t given = (int64_t)smaller(structure->def.stress_budget,
                                     larger(work_left(work) / WORK_PER_VISIT, LEAST_VISITS));
    int64_t budget = given;
    if (has_full_stress(structure)) {
        TRY(part_fallen(structure));
        TRY(brz_settle_structure(structure));
        TRY(brz_stress_clusters(structure, &budget));
    }
    /* Clusters cannot wait, but they must not starve what stands. */
    int64_t offered = budget > given / 4 ? budget : given / 4, left = offered;
    brz_status status = stress_standing(structure, &left);
    spend_work(work, (double)(given - budget + offered - left) * WORK_PER_VISIT);
    put_off_work(work, left <= 0 && given < structure->def.stress_budget);
    brz_report_strain(structure);
    return status;
}
