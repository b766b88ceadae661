/* Random points inside a solid. A bulky one is sampled through its box, and a thin one from just
 * under its surface. A bias draws a point again, from a smaller box about its focus. */
#include "fracture/patterns/pattern.h"

#include "base/random.h"

enum { THIN_TRIES = 64, BULKY_TRIES = 512, FOCUS_TRIES = 200 };

/* A solid that fills less of its box than this is thin. */
#define THIN_SHARE (1.0 / 12)

/* Works in the solid's own coordinates, where the test for inside is. */
typedef struct Scatter {
    const Solid *solid;
    Random random;
    double *areas; /* for a thin solid: twice the area of the triangles up to each one */
    double thickness;
} Scatter;

static Vec3 corner_of(const Solid *solid, uint32_t triangle, uint32_t corner) {
    return v3_widen(solid->points[solid->triangles[3 * triangle + corner]]);
}

static void measure_surface(Arena *arena, Scatter *scatter) {
    const Solid *solid = scatter->solid;
    scatter->areas = SCRATCH(arena, double, solid->triangle_count);
    double total = 0;
    for (uint32_t t = 0; t < solid->triangle_count; t++) {
        Vec3 a = corner_of(solid, t, 0);
        total += v3_length(
            v3_cross(v3_sub(corner_of(solid, t, 1), a), v3_sub(corner_of(solid, t, 2), a)));
        scatter->areas[t] = total;
    }
    scatter->thickness = 4 * solid->mass.mass / total;
}

static Vec3 draw_under_surface(Scatter *scatter) {
    const Solid *solid = scatter->solid;
    uint32_t low = 0, high = solid->triangle_count - 1;
    double area = random_unit(&scatter->random) * scatter->areas[high];
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (scatter->areas[middle] <= area) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    double u = random_unit(&scatter->random);
    double v = random_unit(&scatter->random);
    double depth = random_unit(&scatter->random) * scatter->thickness;
    bool fold = u + v > 1;
    Vec3 a = corner_of(solid, low, 0);
    Vec3 ab = v3_sub(corner_of(solid, low, 1), a), ac = v3_sub(corner_of(solid, low, 2), a);
    Vec3 point = v3_add_scaled(v3_add_scaled(a, ab, fold ? 1 - u : u), ac, fold ? 1 - v : v);
    return v3_add_scaled(point, v3_normalize(v3_cross(ab, ac)), -depth);
}

static Vec3 draw_inside(Scatter *scatter) {
    for (int tries = scatter->areas ? THIN_TRIES : BULKY_TRIES;; tries--) {
        Vec3 point = scatter->areas ? draw_under_surface(scatter)
                                    : random_in_box(&scatter->random, scatter->solid->bounds);
        if (tries == 0 || brz_solid_contains(scatter->solid, point)) {
            return point;
        }
    }
}

/* The box grows while it misses, since the focus may be in a hole. */
static Vec3 draw_closer(Scatter *scatter, Vec3 point, Vec3 focus, Vec3 scale, double bias) {
    double draw = random_unit(&scatter->random);
    double share = 1 - bias * 0.94 * (1 - draw * sqrt(draw));
    Vec3 pulled = v3_lerp(focus, point, share);
    if (brz_solid_contains(scatter->solid, pulled)) {
        return pulled;
    }
    double distance = v3_length(v3_mul(v3_sub(point, focus), scale)), reach = share * distance;
    Box bounds = scatter->solid->bounds;
    for (int i = 0; i < FOCUS_TRIES && reach < distance; i++) {
        Vec3 half = v3_abs(v3(reach / scale.x, reach / scale.y, reach / scale.z));
        Box box = {v3_max(bounds.low, v3_sub(focus, half)),
                   v3_min(bounds.high, v3_add(focus, half))};
        Vec3 closer = random_in_box(&scatter->random, box);
        if (brz_solid_contains(scatter->solid, closer)) {
            return closer;
        }
        reach *= 1.012;
    }
    return point;
}

Vec3 *brz_scatter_points(const PatternInput *input) {
    const brz_fracture_def *def = input->def;
    const Solid *solid = input->solid;
    Scatter scatter = {.solid = solid, .random = random_from(def->seed)};
    Vec3 extent = box_extent(solid->bounds), scale = input->frame->scale;
    if (solid->mass.mass < THIN_SHARE * extent.x * extent.y * extent.z) {
        measure_surface(input->arena, &scatter);
    }
    Vec3 impact = box_nearest(solid->bounds, v3(def->impact.x / scale.x, def->impact.y / scale.y,
                                                def->impact.z / scale.z));
    double contact = def->has_impact ? def->contact_bias : 0, centre = def->centre_bias;
    Vec3 *points = SCRATCH(input->arena, Vec3, def->amount);
    for (uint32_t i = 0; i < def->amount; i++) {
        Vec3 point = draw_inside(&scatter);
        if (contact + centre > 0) {
            bool to_impact = random_unit(&scatter.random) * (contact + centre) < contact;
            point = draw_closer(&scatter, point, to_impact ? impact : solid->mass.centre, scale,
                                to_impact ? contact : centre);
        }
        points[i] = into_frame(input->frame, v3_mul(point, scale));
    }
    return points;
}
