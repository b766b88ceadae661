/* Sites, and the exact decisions about them.
 *
 * A site is a linear function of position, and its cell is where that function is the lowest.
 * Voronoi cells under any metric, and the cells that planes leave between them, are all of this
 * kind, so one kernel cuts every pattern.
 *
 * Sites and points lie on fixed grids: their differences are exact in a double, and any decision
 * can be made in integers. A tie is broken as if each site's height were raised by an amount that
 * is vanishingly small, yet far larger than for any earlier site. No decision is ever "on". */
#ifndef BRZ_FRACTURE_SITE_H
#define BRZ_FRACTURE_SITE_H

#include "base/vector.h"

#define NONE UINT32_MAX

/* Sites are multiples of 2^-46 and points of 2^-50. Both are within -1 to 1 on each axis. */
#define SITE_STEPS 0x1p46
#define POINT_STEPS 0x1p50
/* Eight roundings of a double. */
#define ROUNDING 0x1p-50

/* The function dot(slope, p) + height. */
typedef struct Site {
    Vec3 slope;
    double height;
} Site;

/* Adding a number whose last bit is one step rounds to the grid. */
static inline Site site_on_grid(Site site) {
    Vec3 shift = v3(96, 96, 96);
    return (Site){v3_sub(v3_add(site.slope, shift), shift), (site.height + 96) - 96};
}

static inline Vec3 point_on_grid(Vec3 point) {
    Vec3 shift = v3(6, 6, 6);
    return v3_sub(v3_add(point, shift), shift);
}

static inline Site site_add(Site a, Site b) {
    return (Site){v3_add(a.slope, b.slope), a.height + b.height};
}

/* The wall of b's cell toward a: it is positive on b's side. */
static inline Site site_sub(Site a, Site b) {
    return (Site){v3_sub(a.slope, b.slope), a.height - b.height};
}

static inline Site site_scale(Site site, double factor) {
    return (Site){v3_scale(site.slope, factor), site.height * factor};
}

static inline double site_value(Site site, Vec3 point) {
    return v3_dot(site.slope, point) + site.height;
}

static inline Vec3 v3_abs(Vec3 v) {
    return v3(fabs(v.x), fabs(v.y), fabs(v.z));
}

static inline double v3_sum(Vec3 v) {
    return v.x + v.y + v.z;
}

static inline double v3_largest(Vec3 v) {
    return larger(v.x, larger(v.y, v.z));
}

/* No value of the site is larger than this. */
static inline double site_size(Site site) {
    return v3_sum(v3_abs(site.slope)) + fabs(site.height);
}

/* One triangle as it is seen from one cell. */
typedef struct TriangleInCell {
    const Site *sites;
    Vec3 corners[3];
    uint32_t cell;
} TriangleInCell;

/* A line across such a triangle is named by the other site of a wall, or is one of its edges. */
#define EDGE_LINE(edge) (NONE - 3 + (edge))

/* The slow paths. Callers come here when their own error bound leaves the answer open. */

/* The value of a wall at a point, with the right sign and a small relative error. */
double brz_wall_value_exactly(Site wall, Vec3 point);
/* The sign of the determinant of three slopes. */
int brz_orient_exactly(Vec3 a, Vec3 b, Vec3 c);
/* Whether `site` is lower than four others, in positive order, at the point where those meet. */
bool brz_undercuts_exactly(const Site *sites, const uint32_t four[4], uint32_t site);
/* The point at which three walls are zero. */
Vec3 brz_meet_walls_exactly(const Site walls[3]);
/* Whether the corner between two lines, in counter-clockwise order, is inside the third. */
bool brz_corner_is_inside_exactly(const TriangleInCell *triangle, const uint32_t lines[3]);
/* The barycentric weights, times some factor, of the point at which two lines cross. */
Vec3 brz_meet_lines_exactly(const TriangleInCell *triangle, uint32_t first, uint32_t second);

#endif
