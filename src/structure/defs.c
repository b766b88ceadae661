/* The defaults and the ranges of the structure's defs. */
#include "structure/structure.h"

static const brz_cluster_def cluster_defaults = {
    .distance = 0.15F, .shard_area = 1, .min_clusters = 3, .max_clusters = 6, .demolishable = 1};
static const DefField cluster_fields[] = {
    FIELD(brz_cluster_def, distance, FLOAT, 0, HUGE_VALUE),
    FIELD(brz_cluster_def, distance_unit, UINT, 0, BRZ_DISTANCE_METRES),
    FIELD(brz_cluster_def, shard_area, FLOAT, 0, 1),
    FIELD(brz_cluster_def, min_clusters, UINT, 1, 64),
    FIELD(brz_cluster_def, max_clusters, UINT, 1, 64),
    FIELD_ANY(brz_cluster_def, demolishable, BOOL),
    FIELD_ANY(brz_cluster_def, shard_demolition, BOOL),
};
const DefType brz_cluster_def_type = DEF_TYPE(brz_cluster_def, cluster_defaults, cluster_fields);

static const brz_structure_def structure_defaults = {.use_known_bonds = 1,
                                                     .expand = 0.001F,
                                                     .clusterize = 1,
                                                     .demolishable = 1,
                                                     .strength_multiplier = 1,
                                                     .stress_budget = 200000};
static const DefField structure_fields[] = {
    FIELD_ANY(brz_structure_def, key, UINT64),
    FIELD_ANY(brz_structure_def, seed, UINT64),
    FIELD(brz_structure_def, kind, UINT, 0, BRZ_STRUCTURE_CLUSTER),
    FIELD(brz_structure_def, bonding, UINT, 0, BRZ_BONDING_MESH),
    FIELD_ANY(brz_structure_def, use_known_bonds, BOOL),
    FIELD(brz_structure_def, expand, FLOAT, 0, 10),
    FIELD(brz_structure_def, min_area, FLOAT, 0, HUGE_VALUE),
    FIELD(brz_structure_def, min_size, FLOAT, 0, HUGE_VALUE),
    FIELD(brz_structure_def, dropped_share, FLOAT, 0, 1),
    FIELD_ANY(brz_structure_def, clusterize, BOOL),
    FIELD_ANY(brz_structure_def, demolishable, BOOL),
    FIELD_ANY(brz_structure_def, use_stress, BOOL),
    FIELD(brz_structure_def, strength_multiplier, FLOAT, TINY, HUGE_VALUE),
    FIELD(brz_structure_def, stress_budget, UINT, 100, UINT32_MAX),
    FIELD_ANY(brz_structure_def, batch_visuals, BOOL),
    FIELD(brz_structure_def, shard_amount, UINT, 0, 100000),
};
const DefType brz_structure_def_type =
    DEF_TYPE(brz_structure_def, structure_defaults, structure_fields);

static const brz_zone_def zone_defaults = {
    .pose.rotation.w = 1, .half_extents = {0.5F, 0.5F, 0.5F}, .unyielding = 1};
static const DefField zone_fields[] = {
    FIELD_ANY(brz_zone_def, pose, POSE),
    FIELD(brz_zone_def, half_extents, VEC3, TINY, HUGE_VALUE),
    FIELD_ANY(brz_zone_def, unyielding, BOOL),
    FIELD_ANY(brz_zone_def, activatable, BOOL),
};
const DefType brz_zone_def_type = DEF_TYPE(brz_zone_def, zone_defaults, zone_fields);

static const brz_collapse_def collapse_defaults = {.end = 0.75F, .steps = 10, .duration = 15};
static const DefField collapse_fields[] = {
    FIELD(brz_collapse_def, kind, UINT, 0, BRZ_COLLAPSE_RANDOM),
    FIELD(brz_collapse_def, start, FLOAT, 0, 1),
    FIELD(brz_collapse_def, end, FLOAT, 0, 1),
    FIELD(brz_collapse_def, steps, UINT, 1, 10000),
    FIELD(brz_collapse_def, duration, FLOAT, 0, HUGE_VALUE),
    FIELD_ANY(brz_collapse_def, seed, UINT64),
};
const DefType brz_collapse_def_type =
    DEF_TYPE(brz_collapse_def, collapse_defaults, collapse_fields);
