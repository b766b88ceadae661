/* Making, changing and breaking structures. */
#include "world/structure_api.h"
#include "impact/burden.h"

void brz_cluster_def_init(brz_cluster_def *def, size_t size) {
    brz_def_fill(&brz_cluster_def_type, def, size);
}

void brz_structure_def_init(brz_structure_def *def, size_t size) {
    brz_def_fill(&brz_structure_def_type, def, size);
}

void brz_zone_def_init(brz_zone_def *def, size_t size) {
    brz_def_fill(&brz_zone_def_type, def, size);
}

void brz_collapse_def_init(brz_collapse_def *def, size_t size) {
    brz_def_fill(&brz_collapse_def_type, def, size);
}

static brz_status read_cluster_def(Context *context, const brz_cluster_def *given,
                                   brz_cluster_def *def) {
    TRY(brz_def_read_optional(context, &brz_cluster_def_type, given, def));
    if (def->min_clusters > def->max_clusters) {
        return FAIL(context, BRZ_ERROR_ARGUMENT,
                    "brz_cluster_def.min_clusters is %u, which is more than max_clusters, %u",
                    def->min_clusters, def->max_clusters);
    }
    return BRZ_OK;
}

static brz_status check_for_cluster(Context *context, const brz_structure_def *def,
                                    const brz_stress_def *stress) {
    const char *fault = !def->clusterize                   ? "clusterize is off"
                        : def->ground.bits != 0            ? "ground is set"
                        : stress->model == BRZ_STRESS_FULL ? NULL
                        : def->stress                      ? "stress has BRZ_STRESS_LINEAR"
                        : def->use_stress                  ? "use_stress is on"
                                                           : NULL;
    if (def->kind == BRZ_STRUCTURE_CLUSTER && fault) {
        return FAIL(context, BRZ_ERROR_ARGUMENT,
                    "brz_structure_def.%s, which is for BRZ_STRUCTURE_CONNECTIVITY only", fault);
    }
    return BRZ_OK;
}

brz_status brz_structure_create(brz_world *world, const brz_structure_def *def,
                                brz_structure *structure) {
    REQUIRE_PHYSICS(world);
    REQUIRE(&world->context, structure);
    brz_structure_def checked;
    brz_cluster_def cluster;
    TRY(brz_def_read_optional(&world->context, &brz_structure_def_type, def, &checked));
    TRY(read_cluster_def(&world->context, checked.cluster, &cluster));
    brz_stress_def stress = {0};
    TRY(checked.stress ? brz_read_stress_def(&world->context, checked.stress, &stress) : BRZ_OK);
    TRY(check_for_cluster(&world->context, &checked, &stress));
    checked.use_stress = checked.use_stress || checked.stress;
    if (checked.ground.bits != 0 &&
        !brz_resolve_body(world->physics, checked.ground, "brz_structure_def.ground")) {
        return BRZ_ERROR_HANDLE;
    }
    Structures *structures =
        brz_use_component(world, COMPONENT_STRUCTURES, &brz_structures_component);
    Structure *made;
    TRY(structures ? brz_create_structure(structures, &checked, &cluster, &stress, &made)
                   : BRZ_ERROR_MEMORY);
    structure->bits = made->handle;
    return BRZ_OK;
}

brz_status brz_structure_destroy(brz_world *world, brz_structure structure) {
    Structure *found;
    TRY(resolve_structure(world, structure, &found));
    brz_destroy_structure(found);
    return BRZ_OK;
}

brz_status brz_structure_add(brz_world *world, brz_structure structure, brz_rigid rigid,
                             const brz_cluster_def *cluster) {
    Structure *found;
    TRY(resolve_structure(world, structure, &found));
    brz_cluster_def checked;
    TRY(read_cluster_def(&world->context, cluster, &checked));
    Rigid *added = brz_resolve_rigid(&world->stage, rigid, "rigid");
    return added ? brz_add_shards(found, added, cluster ? &checked : NULL) : BRZ_ERROR_HANDLE;
}

brz_status brz_structure_remove(brz_world *world, brz_structure structure, brz_rigid rigid) {
    Structure *found;
    TRY(resolve_structure(world, structure, &found));
    Rigid *removed = brz_resolve_rigid(&world->stage, rigid, "rigid");
    TRY(removed ? brz_remove_shards(found, removed) : BRZ_ERROR_HANDLE);
    return brz_settle_structure(found);
}

brz_status brz_structure_add_zone(brz_world *world, brz_structure structure,
                                  const brz_zone_def *def) {
    Structure *found;
    TRY(resolve_structure(world, structure, &found));
    brz_zone_def zone;
    TRY(brz_def_read(&world->context, &brz_zone_def_type, def, &zone));
    return brz_add_zone(found, &zone);
}

brz_status brz_structure_set_up(brz_world *world, brz_structure structure) {
    Structure *found;
    TRY(resolve_structure(world, structure, &found));
    return brz_set_up_structure(found);
}

brz_status brz_structure_clear(brz_world *world, brz_structure structure) {
    Structure *found;
    TRY(resolve_structure(world, structure, &found));
    return brz_clear_structure(found);
}

brz_status brz_structure_reset(brz_world *world, brz_structure structure, uint32_t keep) {
    Structure *found;
    TRY(resolve_structure(world, structure, &found));
    REQUIRE_SAY(world);
    TRY(brz_check_range(&world->context, "keep", keep, 0,
                        BRZ_RESET_KEEP_POSE | BRZ_RESET_KEEP_DAMAGE | BRZ_RESET_KEEP_BONDS));
    return brz_reset_structure(found, keep);
}

brz_status brz_structure_demolish(brz_world *world, brz_structure structure, brz_dvec3 point) {
    Structure *found;
    TRY(resolve_structure(world, structure, &found));
    REQUIRE_SAY(world);
    TRY(brz_check_vector(&world->context, "point", point));
    return brz_demolish_structure(found, point);
}

brz_status brz_structure_break_bond(brz_world *world, brz_structure structure, uint32_t index) {
    Structure *found;
    TRY(resolve_structure(world, structure, &found));
    REQUIRE_SAY(world);
    TRY(brz_check_bonds(found));
    TRY(brz_check_index(&world->context, "index", index, found->graph.bond_count));
    brz_sever_bond(found, index, BRZ_CAUSE_CALL);
    return BRZ_OK;
}

brz_status brz_structure_collapse(brz_world *world, brz_structure structure, brz_collapse_kind kind,
                                  float threshold) {
    Structure *found;
    TRY(resolve_structure(world, structure, &found));
    REQUIRE_SAY(world);
    TRY(brz_check_range(&world->context, "kind", kind, 0, BRZ_COLLAPSE_RANDOM));
    TRY(brz_check_range(&world->context, "threshold", threshold, 0,
                        kind == BRZ_COLLAPSE_RANDOM ? 100 : HUGE_VALUE));
    return brz_collapse_structure(found, kind, threshold, false, 0);
}

brz_status brz_structure_collapse_share(brz_world *world, brz_structure structure,
                                        brz_collapse_kind kind, float share) {
    Structure *found;
    TRY(resolve_structure(world, structure, &found));
    REQUIRE_SAY(world);
    TRY(brz_check_range(&world->context, "kind", kind, 0, BRZ_COLLAPSE_RANDOM));
    TRY(brz_check_range(&world->context, "share", share, 0, 1));
    return brz_collapse_structure(found, kind, share, true, 0);
}

brz_status brz_structure_collapse_random(brz_world *world, brz_structure structure, float share,
                                         uint64_t seed) {
    Structure *found;
    TRY(resolve_structure(world, structure, &found));
    REQUIRE_SAY(world);
    TRY(brz_check_range(&world->context, "share", share, 0, 1));
    return brz_collapse_structure(found, BRZ_COLLAPSE_RANDOM, share, true, seed);
}

brz_status brz_structure_start_collapse(brz_world *world, brz_structure structure,
                                        const brz_collapse_def *def) {
    Structure *found;
    TRY(resolve_structure(world, structure, &found));
    REQUIRE_SAY(world);
    TimedCollapse collapse = {.start_time = world->stage.time, .is_running = true};
    TRY(brz_def_read_optional(&world->context, &brz_collapse_def_type, def, &collapse.def));
    if (collapse.def.end < collapse.def.start) {
        return FAIL(&world->context, BRZ_ERROR_ARGUMENT,
                    "brz_collapse_def.end is %g, which is less than start, %g",
                    (double)collapse.def.end, (double)collapse.def.start);
    }
    TRY(brz_require_bonds(found));
    found->collapse = collapse;
    return BRZ_OK;
}

brz_status brz_structure_stop_collapse(brz_world *world, brz_structure structure) {
    Structure *found;
    TRY(resolve_structure(world, structure, &found));
    found->collapse.is_running = false;
    return BRZ_OK;
}
