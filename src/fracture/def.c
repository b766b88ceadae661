/* The fracture def: its defaults, and what it may hold. */
#include "base/def.h"
#include "fracture/fracture.h"
#include "fracture/patterns/pattern.h"

#include <stdio.h>
#include <string.h>

/* Beyond these, a float could not hold the positions or the volumes of pieces. */
#define LEAST_SCALE 1e-9
#define MOST_SCALE 1e9

static const brz_fracture_def DEFAULTS = {.amount = 15,
                                          .scale = {1, 1, 1},
                                          .inner_material = BRZ_MATERIAL_KEEP,
                                          .outer_material = BRZ_MATERIAL_KEEP,
                                          .mapping_scale = 1,
                                          .decompose = 1,
                                          .cut_faces = 1,
                                          .colliders = 1,
                                          .stretch = 0.5F,
                                          .jitter = 0.5F,
                                          .row_offset = 0.5F};

static const DefField FIELDS[] = {FIELD_ANY(brz_fracture_def, seed, UINT64),
                                  FIELD_ANY(brz_fracture_def, impact, DVEC3),
                                  FIELD(brz_fracture_def, site_count, UINT, 0, MOST_PIECES),
                                  FIELD(brz_fracture_def, plane_count, UINT, 0, MOST_PIECES),
                                  FIELD(brz_fracture_def, pattern, UINT, 0, BRZ_PATTERN_COURSES),
                                  FIELD(brz_fracture_def, amount, UINT, 1, MOST_PIECES),
                                  FIELD(brz_fracture_def, scale, VEC3, -MOST_SCALE, MOST_SCALE),
                                  FIELD_ANY(brz_fracture_def, has_impact, BOOL),
                                  FIELD(brz_fracture_def, contact_bias, FLOAT, 0, 1),
                                  FIELD(brz_fracture_def, centre_bias, FLOAT, 0, 1),
                                  FIELD_ANY(brz_fracture_def, inner_material, BITS),
                                  FIELD_ANY(brz_fracture_def, outer_material, BITS),
                                  FIELD(brz_fracture_def, mapping_scale, FLOAT, TINY, HUGE_VALUE),
                                  FIELD_ANY(brz_fracture_def, decompose, BOOL),
                                  FIELD_ANY(brz_fracture_def, remove_collinear, BOOL),
                                  FIELD_ANY(brz_fracture_def, cut_faces, BOOL),
                                  FIELD_ANY(brz_fracture_def, colliders, BOOL),
                                  FIELD(brz_fracture_def, chunks, UINT, 0, MOST_PIECES),
                                  FIELD_ANY(brz_fracture_def, axis, VEC3),
                                  FIELD(brz_fracture_def, stretch, FLOAT, 0, 1),
                                  FIELD(brz_fracture_def, radius, FLOAT, 0, HUGE_VALUE),
                                  FIELD(brz_fracture_def, rings, UINT, 0, 1000),
                                  FIELD(brz_fracture_def, rays, UINT, 0, 1000),
                                  FIELD(brz_fracture_def, jitter, FLOAT, 0, 1),
                                  FIELD(brz_fracture_def, twist, FLOAT, -PI, PI),
                                  FIELD(brz_fracture_def, brick_size, VEC3, 0, HUGE_VALUE),
                                  FIELD(brz_fracture_def, row_offset, FLOAT, 0, 1),
                                  FIELD(brz_fracture_def, cell_size, FLOAT, 0, HUGE_VALUE),
                                  FIELD(brz_fracture_def, roughness, FLOAT, 0, 1),
                                  FIELD(brz_fracture_def, rough_depth, FLOAT, 0, HUGE_VALUE),
                                  FIELD(brz_fracture_def, rough_size, FLOAT, 0, HUGE_VALUE),
                                  FIELD(brz_fracture_def, rough_grain, FLOAT, 0, 1),
                                  FIELD(brz_fracture_def, chips, FLOAT, 0, 4),
                                  FIELD(brz_fracture_def, crumb_size, FLOAT, 0, HUGE_VALUE),
                                  FIELD(brz_fracture_def, crumb_share, FLOAT, 0, 1),
                                  FIELD_ANY(brz_fracture_def, each_shell, BOOL),
                                  FIELD_ANY(brz_fracture_def, coarse_colliders, BOOL),
                                  FIELD(brz_fracture_def, reserved, UINT, 0, 0)};

const DefType brz_fracture_def_type = DEF_TYPE(brz_fracture_def, DEFAULTS, FIELDS);

void brz_fracture_def_init(brz_fracture_def *def, size_t size) {
    brz_def_fill(&brz_fracture_def_type, def, size);
}

/* A list goes with its pattern, and the pattern with its list. */
static brz_status check_list(Context *context, const char *name, const void *items, uint32_t count,
                             bool is_used, const char *pattern) {
    if (is_used && count == 0) {
        return FAIL(context, BRZ_ERROR_ARGUMENT, "%s_count is 0, and %s needs %ss", name, pattern,
                    name);
    }
    if (!is_used && count > 0) {
        return FAIL(context, BRZ_ERROR_ARGUMENT, "%s_count is %u, but only %s has %ss", name, count,
                    pattern, name);
    }
    if (count > 0 && !items) {
        return FAIL(context, BRZ_ERROR_ARGUMENT, "%ss is null", name);
    }
    return BRZ_OK;
}

typedef brz_status VectorCheck(Context *context, const char *name, Vec3 value);

/* The name is spelled out only for a value that fails. */
static brz_status check_item(Context *context, VectorCheck *check, Vec3 value, const char *list,
                             uint32_t index, const char *field) {
    if (check(context, list, value) == BRZ_OK) {
        return BRZ_OK;
    }
    char name[48];
    (void)snprintf(name, sizeof name, "%s[%u]%s", list, index, field);
    return check(context, name, value);
}

static brz_status check_def(Context *context, const brz_fracture_def *def) {
    for (int axis = 0; axis < 3; axis++) {
        double scale = v3_at(v3_widen(def->scale), axis);
        if (fabs(scale) < LEAST_SCALE) {
            return FAIL(context, BRZ_ERROR_ARGUMENT, "scale.%c is %g, which leaves no volume",
                        "xyz"[axis], scale);
        }
    }
    if (def->rays == 1 || def->rays == 2) {
        return FAIL(context, BRZ_ERROR_ARGUMENT, "rays is %u: it must be 0, or from 3 to 1000",
                    def->rays);
    }
    TRY(check_list(context, "site", def->sites, def->site_count, def->pattern == BRZ_PATTERN_POINTS,
                   "BRZ_PATTERN_POINTS"));
    TRY(check_list(context, "plane", def->planes, def->plane_count,
                   def->pattern == BRZ_PATTERN_SLICES, "BRZ_PATTERN_SLICES"));
    for (uint32_t i = 0; i < def->site_count; i++) {
        TRY(check_item(context, brz_check_vector, def->sites[i], "sites", i, ""));
    }
    for (uint32_t i = 0; i < def->plane_count; i++) {
        const brz_plane *plane = &def->planes[i];
        TRY(check_item(context, brz_check_vector, plane->position, "planes", i, ".position"));
        TRY(check_item(context, brz_check_direction, plane->normal, "planes", i, ".normal"));
    }
    return BRZ_OK;
}

static const void *copy_list(Context *context, const void *items, uint32_t count, size_t size) {
    void *copy = count > 0 ? brz_allocate(context, count, size) : NULL;
    return copy ? memcpy(copy, items, count * size) : NULL;
}

brz_status brz_copy_fracture_def(Context *context, const brz_fracture_def *def,
                                 brz_fracture_def *copy) {
    brz_fracture_def read;
    TRY(brz_def_read_optional(context, &brz_fracture_def_type, def, &read));
    TRY(check_def(context, &read));
    /* At most one of the lists has items, so a failure leaves nothing to free. */
    read.sites = copy_list(context, read.sites, read.site_count, sizeof *read.sites);
    read.planes = copy_list(context, read.planes, read.plane_count, sizeof *read.planes);
    if (read.site_count + read.plane_count > 0 && !read.sites && !read.planes) {
        return BRZ_ERROR_MEMORY;
    }
    *copy = read;
    return BRZ_OK;
}

void brz_free_fracture_def(Context *context, brz_fracture_def *copy) {
    brz_free(context, (void *)copy->sites);
    brz_free(context, (void *)copy->planes);
    copy->sites = NULL;
    copy->planes = NULL;
    copy->site_count = copy->plane_count = 0;
}
