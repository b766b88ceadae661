#include "fracture/patterns/pattern.h"

#include "fracture/delaunay.h"

/* A slanted axis is taken over a coordinate axis when the solid's variance along it is more than
 * this many times larger, or smaller. */
#define CLEARLY 1.3

Frame brz_frame_solid(const Solid *solid, brz_vec3 scale) {
    Frame frame = {.scale = v3_widen(scale)};
    Vec3 a = v3_mul(solid->bounds.low, frame.scale), b = v3_mul(solid->bounds.high, frame.scale);
    Box bounds = {v3_min(a, b), v3_max(a, b)};
    frame.centre = box_centre(bounds);
    int exponent = 0;
    (void)frexp(0.5001 * v3_largest(box_extent(bounds)), &exponent);
    frame.unit = ldexp(1, exponent);
    frame.bounds = (Box){into_frame(&frame, bounds.low), into_frame(&frame, bounds.high)};
    return frame;
}

/* In proportion to the variance of the solid along a direction. */
static double spread_along(const Mat3 *inertia, Vec3 direction) {
    double trace = inertia->rows[0].x + inertia->rows[1].y + inertia->rows[2].z;
    return trace / 2 - v3_dot(direction, mat3_apply(inertia, direction));
}

Vec3 brz_extreme_axis(const MassProperties *mass, bool longest) {
    Vec3 moments;
    Quat principal = brz_mass_principal_frame(mass, &moments).rotation;
    static const int coordinate_order[3] = {1, 2, 0};
    Vec3 best = v3_axis(1);
    double best_spread = spread_along(&mass->inertia, best), margin = 1.001;
    for (int i = 1; i < 6; i++) {
        Vec3 axis = i < 3 ? v3_axis(coordinate_order[i]) : quat_rotate(principal, v3_axis(i - 3));
        double spread = spread_along(&mass->inertia, axis);
        margin = i == 3 ? CLEARLY : margin;
        if (longest ? spread > best_spread * margin : spread * margin < best_spread) {
            best = axis;
            best_spread = spread;
            margin = 1.001;
        }
    }
    return best;
}

static Vec3 main_axis(const PatternInput *input, AxisChoice choice) {
    Vec3 given = v3_widen(input->def->axis);
    if (v3_dot(given, given) > 0) {
        return v3_normalize(given);
    }
    if (choice == AXIS_LONGEST || choice == AXIS_THINNEST) {
        MassProperties mass =
            brz_mass_transform(&input->solid->mass, pose_identity(), input->frame->scale);
        return brz_extreme_axis(&mass, choice == AXIS_LONGEST);
    }
    Vec3 extent = box_extent(input->frame->bounds);
    bool lies_flat = extent.y * CLEARLY < smaller(extent.x, extent.z);
    return v3_axis(choice == AXIS_UP_ALONG_WALL && lies_flat ? 2 : 1);
}

Metric brz_choose_axes(const PatternInput *input, AxisChoice choice) {
    Metric metric = {.weights = {1, 1, 1}};
    Vec3 axis = metric.axes[1] = main_axis(input, choice);
    double longest = -1;
    for (int i = 0; i < 3; i++) {
        Vec3 across = v3_add_scaled(v3_axis(i), axis, -v3_at(axis, i));
        double length = v3_at(box_extent(input->frame->bounds), i);
        if (v3_length(across) > 0.5 && length > longest) {
            longest = length;
            metric.axes[0] = v3_normalize(across);
        }
    }
    metric.axes[2] = v3_cross(metric.axes[0], axis);
    return metric;
}

Box brz_bounds_along(const PatternInput *input, const Metric *metric) {
    Box bounds = box_empty();
    for (uint32_t i = 0; i < input->solid->point_count; i++) {
        Vec3 point = solid_point_in_frame(input->frame, input->solid, i);
        bounds = box_include(bounds, along_axes(metric, point));
    }
    return bounds;
}

SiteList brz_sites_about(Arena *arena, const Metric *metric, const Vec3 *centres, uint32_t count) {
    Vec3 reach = v3(0, 0, 0);
    for (uint32_t i = 0; i < count; i++) {
        reach = v3_max(reach, v3_abs(centres[i]));
    }
    double largest = v3_dot(metric->weights, v3_mul(reach, v3_add(reach, v3(2, 2, 2))));
    int exponent = 0;
    (void)frexp(1.001 * largest, &exponent);
    Vec3 weights = v3_scale(metric->weights, ldexp(1, -exponent));
    SiteList sites = {.items = SCRATCH(arena, Site, count + GHOST_COUNT), .count = count};
    for (uint32_t i = 0; i < count; i++) {
        /* The squared distance, less the part that all sites share. Each axis is rounded on its
         * own, so that the cells of a lattice still meet exactly. */
        Site site = {{0, 0, 0}, 0};
        for (int k = 0; k < 3; k++) {
            double at = v3_at(centres[i], k), weighted = v3_at(weights, k) * at;
            site = site_add(site, site_on_grid((Site){v3_scale(metric->axes[k], -2 * weighted),
                                                      weighted * at}));
        }
        sites.items[i] = site;
    }
    return sites;
}

SiteList brz_sites_at(Arena *arena, const Vec3 *centres, uint32_t count) {
    static const Metric plain = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {1, 1, 1}};
    return brz_sites_about(arena, &plain, centres, count);
}

static SiteList stretched_sites(const PatternInput *input, bool splinters) {
    Metric metric = brz_choose_axes(input, splinters ? AXIS_LONGEST : AXIS_THINNEST);
    double factor = factor_of_stretch(input->def->stretch);
    metric.weights.y = splinters ? 1 / (factor * factor) : factor * factor;
    Vec3 *centres = brz_scatter_points(input);
    for (uint32_t i = 0; i < input->def->amount; i++) {
        centres[i] = along_axes(&metric, centres[i]);
    }
    return brz_sites_about(input->arena, &metric, centres, input->def->amount);
}

/* A site too far away to have any of the solid is left out: it would cost the others precision. */
static SiteList given_sites(const PatternInput *input) {
    Vec3 *centres = SCRATCH(input->arena, Vec3, input->def->site_count);
    double nearest = INFINITY;
    for (uint32_t i = 0; i < input->def->site_count; i++) {
        centres[i] = into_frame(input->frame, input->def->sites[i]);
        nearest = smaller(nearest, v3_length(centres[i]));
    }
    double reach = nearest + v3_length(box_extent(input->frame->bounds));
    uint32_t count = 0;
    for (uint32_t i = 0; i < input->def->site_count; i++) {
        if (v3_length(centres[i]) <= reach) {
            centres[count++] = centres[i];
        }
    }
    return brz_sites_at(input->arena, centres, count);
}

static brz_status make_cells(const PatternInput *input, SiteList *sites) {
    switch (input->def->pattern) {
    case BRZ_PATTERN_RADIAL:
        return brz_make_radial_pattern(input, sites);
    case BRZ_PATTERN_SHARDS:
        return brz_make_shard_pattern(input, sites);
    case BRZ_PATTERN_COURSES:
    case BRZ_PATTERN_BRICKS:
    case BRZ_PATTERN_VOXELS:
    case BRZ_PATTERN_HEXAGONS:
        return brz_make_lattice_pattern(input, sites);
    case BRZ_PATTERN_SLICES:
        return brz_make_slice_pattern(input, sites);
    case BRZ_PATTERN_SPLINTERS:
    case BRZ_PATTERN_SLABS:
        *sites = stretched_sites(input, input->def->pattern == BRZ_PATTERN_SPLINTERS);
        break;
    case BRZ_PATTERN_POINTS:
        *sites = given_sites(input);
        break;
    case BRZ_PATTERN_VORONOI:
        *sites = brz_sites_at(input->arena, brz_scatter_points(input), input->def->amount);
        break;
    }
    return BRZ_OK;
}

brz_status brz_make_pattern(const PatternInput *input, SiteList *sites) {
    TRY(make_cells(input, sites));
    if (input->def->chips > 0 && input->def->pattern != BRZ_PATTERN_COURSES) {
        brz_add_chips(input, sites);
    }
    return BRZ_OK;
}
