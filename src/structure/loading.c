#include "structure/loading.h"

#include "physics/material.h"
#include "rigid/form.h"

/* Impulses are averaged over about this time, s. A resting body then weighs what it weighs, and an
 * impact is the same force at any step rate. */
static const double AVERAGING_TIME = 0.05;

/* The loads count as unchanged while they differ from those of the last answer by less than the
 * first share of themselves, for the jitter of contacts, plus the second of all the load. */
static const double JITTER = 0.02;
static const double NEGLIGIBLE = 1e-3;

/* Of the overloaded bonds, those within this share of the worst break together. The others get
 * another answer first, since what breaks may relieve them. */
static const double TOGETHER = 0.8;

brz_status brz_create_loading(Structure *structure, const Graph *graph, Loading **loading) {
    Context *context = context_of_structure(structure);
    Loading *made = NEW(context, Loading);
    if (!made) {
        return BRZ_ERROR_MEMORY;
    }
    made->first_burdens = NEW_ARRAY(context, uint32_t, graph->node_count);
    made->differences = NEW_ARRAY(context, Screw, graph->node_count);
    if (!made->first_burdens || !made->differences ||
        brz_create_stress(context, graph, &made->stress) != BRZ_OK) {
        brz_destroy_loading(structure, made);
        return BRZ_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < graph->node_count; i++) {
        made->first_burdens[i] = NO_INDEX;
    }
    made->stress->graph = &structure->graph;
    made->has_new_graph = made->has_new_nodes = true;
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
    brz_destroy_stress(context, loading->stress);
    ARRAY_FREE(context, &loading->burdens);
    ARRAY_FREE(context, &loading->next_loads);
    ARRAY_FREE(context, &loading->materials);
    brz_free(context, loading->first_burdens);
    brz_free(context, loading->differences);
    brz_free(context, loading);
}

void brz_burden_shard(Structure *structure, uint32_t shard, brz_body body, Vec3 point,
                      Vec3 impulse) {
    Loading *loading = structure->loading;
    if (!loading || structure->shards.items[shard].phase != BRZ_SHARD_STANDING ||
        structure->graph.nodes[shard].is_anchor) {
        return;
    }
    uint32_t at = loading->first_burdens[shard];
    while (at != NO_INDEX && loading->burdens.items[at].body.bits != body.bits) {
        at = loading->burdens.items[at].next;
    }
    if (at == NO_INDEX) {
        Burden fresh = {.body = body, .shard = shard, .next = loading->first_burdens[shard]};
        if (!ARRAY_PUSH(context_of_structure(structure), &loading->burdens, fresh)) {
            brz_warn_of_structure(structure, BRZ_ERROR_MEMORY);
            return;
        }
        at = loading->first_burdens[shard] = loading->burdens.count - 1;
    }
    Burden *burden = &loading->burdens.items[at];
    burden->impulse =
        screw_add(burden->impulse, force_at(quat_unrotate(structure->frame.rotation, impulse),
                                            pose_unapply(structure->frame, point)));
    burden->is_pressed = true;
}

/* A body that sleeps reports no contacts, and goes on weighing the same. */
static bool is_asleep(Physics *physics, brz_body handle) {
    Body *body = brz_find_body(physics, handle);
    if (!body || body->is_leaving) {
        return false;
    }
    BodyState state = brz_read_body(physics, body);
    return state.in_world && state.motion == MOTION_DYNAMIC && !state.is_awake;
}

/* Returns the sum of the forces' sizes. */
static double average_burdens(Structure *structure, double time_step) {
    Loading *loading = structure->loading;
    double share = smaller(time_step / AVERAGING_TIME, 1);
    double least = 1e-3 * NEGLIGIBLE * sqrt(loading->stress->load_norm) + 1e-6;
    double total = 0;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < loading->burdens.count; i++) {
        loading->first_burdens[loading->burdens.items[i].shard] = NO_INDEX;
    }
    for (uint32_t i = 0; i < loading->burdens.count; i++) {
        Burden burden = loading->burdens.items[i];
        if (burden.is_pressed || !is_asleep(structure->stage->physics, burden.body)) {
            burden.load = screw_add_scaled(screw_add_scaled(burden.load, burden.load, -share),
                                           burden.impulse, share / time_step);
        }
        double size = v3_length(burden.load.linear);
        if (size > least && structure->shards.items[burden.shard].phase == BRZ_SHARD_STANDING) {
            total += size;
            loading->burdens.items[kept] =
                (Burden){burden.body, burden.shard, loading->first_burdens[burden.shard],
                         .load = burden.load};
            loading->first_burdens[burden.shard] = kept++;
        }
    }
    loading->burdens.count = kept;
    return total;
}

/* A busy solver must not miss an impact, so the heaviest loads wait for it. */
static brz_status offer_loads(Context *context, Loading *loading, double total) {
    if (total < loading->next_total) {
        return BRZ_OK;
    }
    loading->next_loads.count = 0;
    if (!ARRAY_RESERVE(context, &loading->next_loads, loading->burdens.count)) {
        return BRZ_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < loading->burdens.count; i++) {
        const Burden *burden = &loading->burdens.items[i];
        ARRAY_APPEND(&loading->next_loads, (NodeLoad){burden->shard, burden->load});
    }
    loading->next_total = total;
    return BRZ_OK;
}

static void add_differences(Loading *loading, const NodeLoad *loads, uint32_t count, double sign) {
    for (uint32_t i = 0; i < count; i++) {
        Screw *sum = &loading->differences[loads[i].node];
        *sum = screw_add_scaled(*sum, loads[i].load, sign);
    }
}

static double take_differences(Loading *loading, const NodeLoad *loads, uint32_t count) {
    const Stress *stress = loading->stress;
    double total = 0;
    for (uint32_t i = 0; i < count; i++) {
        Screw *sum = &loading->differences[loads[i].node];
        Vec3 moment = moment_about(*sum, v3_widen(stress->nodes[loads[i].node].centre));
        total += v3_length(sum->linear) + v3_length(moment) / stress->lever;
        *sum = (Screw){0};
    }
    return total;
}

static bool have_loads_changed(Loading *loading, Vec3 gravity) {
    const Stress *stress = loading->stress;
    add_differences(loading, stress->loads.items, stress->loads.count, -1);
    add_differences(loading, loading->next_loads.items, loading->next_loads.count, 1);
    double change = take_differences(loading, stress->loads.items, stress->loads.count);
    change += take_differences(loading, loading->next_loads.items, loading->next_loads.count);
    return change > JITTER * loading->next_total + NEGLIGIBLE * sqrt(stress->load_norm) ||
           v3_distance(gravity, stress->gravity) > NEGLIGIBLE * v3_length(gravity);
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

/* The least limit keeps a share finite. */
static float limit_of(float strength, float multiplier) {
    return (float)clamp((double)strength * multiplier, 1e-6, 1e30);
}

static brz_status describe_nodes(Structure *structure) {
    Loading *loading = structure->loading;
    float multiplier = structure->def.strength_multiplier;
    forget_materials(structure, loading);
    for (uint32_t i = 0; i < structure->graph.node_count; i++) {
        const Shard *shard = &structure->shards.items[i];
        if (shard->phase != BRZ_SHARD_STANDING) {
            continue;
        }
        Material *material = shard->rigid->settings->material;
        TRY(watch_material(context_of_structure(structure), loading, material));
        Strength strength = {limit_of(material->def.tension_strength, multiplier),
                             limit_of(material->def.compression_strength, multiplier),
                             limit_of(material->def.shear_strength, multiplier)};
        loading->stress->nodes[i] =
            (StressNode){shard->centre, (float)brz_mass_of_rigid(shard->rigid).mass, strength};
    }
    return BRZ_OK;
}

static double total_of(const NodeLoad *loads, uint32_t count) {
    double total = 0;
    for (uint32_t i = 0; i < count; i++) {
        total += v3_length(loads[i].load.linear);
    }
    return total;
}

static brz_status begin_if_needed(Structure *structure) {
    Loading *loading = structure->loading;
    Stress *stress = loading->stress;
    for (uint32_t i = 0; i < loading->materials.count; i++) {
        const WatchedMaterial *watched = &loading->materials.items[i];
        loading->has_new_nodes |= watched->edits != watched->material->edits;
    }
    if (loading->has_new_nodes) {
        TRY(describe_nodes(structure));
    }
    Vec3 gravity = quat_unrotate(structure->frame.rotation, brz_gravity(structure->stage->physics));
    if (!loading->has_new_graph && !loading->has_new_nodes &&
        (loading->is_unjudged || !have_loads_changed(loading, gravity))) {
        loading->next_total = loading->is_unjudged ? loading->next_total : 0;
        return BRZ_OK;
    }
    /* A solve that is cut short keeps its loads, unless heavier ones have come. */
    bool keeps_loads = loading->is_unjudged &&
                       total_of(stress->loads.items, stress->loads.count) > loading->next_total;
    TRY(brz_begin_stress(context_of_structure(structure), stress, loading->has_new_graph, gravity,
                         keeps_loads ? stress->loads.items : loading->next_loads.items,
                         keeps_loads ? stress->loads.count : loading->next_loads.count));
    loading->has_new_graph = loading->has_new_nodes = false;
    loading->is_unjudged = true;
    loading->next_total = 0;
    return BRZ_OK;
}

static void break_overloaded(Structure *structure) {
    const Stress *stress = structure->loading->stress;
    for (uint32_t i = 0; i < stress->overloaded.count; i++) {
        uint32_t bond = stress->overloaded.items[i];
        if (stress->bond_loads[bond].share >= TOGETHER * stress->worst_share) {
            brz_sever_bond(structure, bond, BRZ_CAUSE_STRESS);
        }
    }
}

brz_status brz_advance_loading(Structure *structure, double time_step) {
    Context *context = context_of_structure(structure);
    Loading *loading = structure->loading;
    TRY(offer_loads(context, loading, average_burdens(structure, time_step)));
    for (int64_t budget = structure->def.stress_budget; budget > 0;) {
        TRY(begin_if_needed(structure));
        if (!loading->is_unjudged) {
            break;
        }
        TRY(brz_advance_stress(context, loading->stress, &budget));
        if (brz_stress_is_solved(loading->stress)) {
            loading->is_unjudged = false;
            break_overloaded(structure);
            TRY(brz_settle_structure(structure));
        }
    }
    return BRZ_OK;
}
