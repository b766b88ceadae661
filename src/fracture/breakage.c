#include "fracture/breakage.h"

typedef struct Style {
    brz_pattern pattern;
    float contact_bias;
    float roughness; /* times the material's */
    float rough_grain, chips, crumb_share;
    brz_bool each_shell;
} Style;

/* The bumps of a lump of bricks follow the size of the lump, and must not hide its courses. */
static const Style STYLES[] = {
    [BRZ_BREAKAGE_RUBBLE] = {BRZ_PATTERN_VORONOI, 0.5F, 1, 0, 0.5F, 0.01F, 0},
    [BRZ_BREAKAGE_RAYS] = {BRZ_PATTERN_SHARDS, 0, 1, 0, 0, 0.01F, 1},
    [BRZ_BREAKAGE_SPLINTERS] = {BRZ_PATTERN_SPLINTERS, 0.5F, 1, 0.7F, 0, 0.01F, 1},
    [BRZ_BREAKAGE_COURSES] = {BRZ_PATTERN_COURSES, 0.6F, 0.25F, 0, 0.4F, 0.01F, 0},
    [BRZ_BREAKAGE_CLEAN] = {BRZ_PATTERN_VORONOI, 0.5F, 1, 0, 0, 0.01F, 0}};

void brz_suit_def_to_breakage(brz_fracture_def *def, brz_breakage breakage, float roughness) {
    const Style *style = &STYLES[breakage];
    brz_fracture_def suited = brz_fracture_def_default();
    suited.seed = def->seed;
    suited.amount = def->amount;
    suited.scale = def->scale;
    suited.has_impact = def->has_impact;
    suited.impact = def->impact;
    suited.inner_material = def->inner_material;
    suited.outer_material = def->outer_material;
    suited.mapping_scale = def->mapping_scale;
    suited.cut_faces = def->cut_faces;
    suited.colliders = def->colliders;
    suited.coarse_colliders = def->coarse_colliders;

    suited.pattern = style->pattern;
    suited.contact_bias = style->contact_bias;
    suited.stretch = 0.6F;
    suited.jitter = 0.6F;
    suited.roughness = style->roughness * roughness;
    suited.rough_grain = style->rough_grain;
    suited.chips = style->chips;
    suited.crumb_share = style->crumb_share;
    suited.each_shell = style->each_shell;
    *def = suited;
}

double brz_effort_of_def(const brz_fracture_def *def) {
    double cells = def->pattern == BRZ_PATTERN_COURSES ? 5 : 1 + def->chips;
    return cells * (def->roughness > 0 || def->rough_depth > 0 ? 2.5 : 1);
}
