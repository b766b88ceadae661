/* Patterns: from a def to the sites whose cells it describes. */
#ifndef BRZ_FRACTURE_PATTERNS_PATTERN_H
#define BRZ_FRACTURE_PATTERNS_PATTERN_H

#include "fracture/site.h"
#include "geometry/solid.h"

#include <brisance/fracture.h>

/* Cells may miss the solid, so a pattern may have more of them than there may be pieces. */
enum { MOST_PIECES = 100000, MOST_CELLS = 400000 };

/* The kernel's coordinates, in which the scaled solid fits the cube from -1 to 1. */
typedef struct Frame {
    Vec3 scale;
    Vec3 centre; /* in the source's coordinates, scale applied */
    double unit; /* m; a power of two, so that it rounds nothing */
    Box bounds;  /* of the solid, in the frame */
} Frame;

Frame brz_frame_solid(const Solid *solid, brz_vec3 scale);

/* From the source's coordinates, scale applied. */
static inline Vec3 into_frame(const Frame *frame, Vec3 point) {
    return v3_scale(v3_sub(point, frame->centre), 1 / frame->unit);
}

static inline Vec3 out_of_frame(const Frame *frame, Vec3 point) {
    return v3_add_scaled(frame->centre, point, frame->unit);
}

static inline Vec3 solid_point_in_frame(const Frame *frame, const Solid *solid, uint32_t point) {
    return into_frame(frame, v3_mul(v3_widen(solid->points[point]), frame->scale));
}

static inline double volume_in_frame(const Frame *frame, const Solid *solid) {
    Vec3 scale = v3_scale(frame->scale, 1 / frame->unit);
    return solid->mass.mass * fabs(scale.x * scale.y * scale.z);
}

typedef struct PatternInput {
    Context *context;
    Arena *arena;
    const brz_fracture_def *def;
    const Solid *solid;
    const Frame *frame;
} PatternInput;

/* In the arena, with room for the ghosts. */
typedef struct SiteList {
    Site *items;
    uint32_t count; /* 1 or more */
    /* Null, or a number for each cell. Cells of one lump are glued where they touch, and those that
     * are in one row too are convex together. There may be lumps and no rows. */
    const uint32_t *lumps, *rows;
} SiteList;

brz_status brz_make_pattern(const PatternInput *input, SiteList *sites);

/* What the patterns share. */

/* The squared distance is the sum of the weighted squares along three axes at right angles. */
typedef struct Metric {
    Vec3 axes[3];
    Vec3 weights;
} Metric;

/* The direction in which a solid is longest, or thinnest. */
Vec3 brz_extreme_axis(const MassProperties *mass, bool longest);

typedef enum AxisChoice { AXIS_LONGEST, AXIS_THINNEST, AXIS_UP, AXIS_UP_ALONG_WALL } AxisChoice;

/* With all weights 1. axes[1] is the def's axis, or the choice; of the others, axes[0] is the
 * longer way through the solid. */
Metric brz_choose_axes(const PatternInput *input, AxisChoice choice);

static inline Vec3 along_axes(const Metric *metric, Vec3 point) {
    return v3(v3_dot(metric->axes[0], point), v3_dot(metric->axes[1], point),
              v3_dot(metric->axes[2], point));
}

/* The solid's bounds along the axes. */
Box brz_bounds_along(const PatternInput *input, const Metric *metric);
/* The sites of the Voronoi cells of `centres`, which are given along the axes. */
SiteList brz_sites_about(Arena *arena, const Metric *metric, const Vec3 *centres, uint32_t count);

/* The same for centres in the frame, by plain distance. */
SiteList brz_sites_at(Arena *arena, const Vec3 *centres, uint32_t count);

/* How many times as long as wide a def's `stretch` makes things. */
static inline double factor_of_stretch(double stretch) {
    return 1 + 19 * stretch * stretch;
}

/* In the plane of x and z. It is the same on every platform, as libm's sine is not. */
Vec3 brz_direction_at(double angle);

/* def->amount points inside the solid, in the frame, under the def's biases. */
Vec3 *brz_scatter_points(const PatternInput *input);
brz_status brz_make_radial_pattern(const PatternInput *input, SiteList *sites);
brz_status brz_make_shard_pattern(const PatternInput *input, SiteList *sites);
brz_status brz_make_lattice_pattern(const PatternInput *input, SiteList *sites);
brz_status brz_make_slice_pattern(const PatternInput *input, SiteList *sites);
/* Adds def->chips cells for each that there is, or as many as have a place. */
void brz_add_chips(const PatternInput *input, SiteList *sites);

#endif
