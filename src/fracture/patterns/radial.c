/* Cracks in glass: Voronoi cells, in the plane across the axis, of sites on rings and spokes.
 * A crack runs between two spokes, or between two rings of sites. */
#include "fracture/patterns/pattern.h"

#include "base/random.h"

/* With no radius given, the last ring is this far to the farthest corner of the solid. */
#define DEFAULT_REACH 0.6

typedef struct Web {
    Vec3 centre; /* along the axes */
    Box bounds;
    double radius;
    uint32_t rings, rays;
} Web;

/* A series for a small part of the angle is doubled up. */
Vec3 brz_direction_at(double angle) {
    double small = angle / 256, squared = small * small;
    double sine = small * (1 - squared / 6 * (1 - squared / 20 * (1 - squared / 42)));
    double cosine = sqrt(1 - sine * sine);
    for (int i = 0; i < 8; i++) {
        double doubled = 2 * sine * cosine;
        cosine = cosine * cosine - sine * sine;
        sine = doubled;
    }
    return v3_normalize(v3(cosine, 0, sine));
}

/* Of a ring of sites. Rings lie closer near the centre; the last crack is at the web's radius. */
static double ring_radius(const Web *web, double ring) {
    double rings = larger(web->rings, 1);
    double last = (rings * rings + (rings + 1) * (rings + 1)) / 2;
    return web->radius * (ring + 1) * (ring + 1) / last;
}

/* Roughly how many cells of an even web meet the solid's box. */
static uint32_t count_cells(const Web *web) {
    uint32_t count = 0;
    for (uint32_t ray = 0; ray < web->rays; ray++) {
        Vec3 direction = brz_direction_at(2 * PI * (ray + 0.5) / web->rays);
        for (uint32_t ring = 0; ring <= web->rings; ring++) {
            double inner = ring == 0 ? 1e-3 : ring_radius(web, ring - 0.7);
            Vec3 point = v3_add_scaled(web->centre, direction, inner);
            count += box_overlaps(web->bounds, (Box){point, point});
        }
    }
    return count;
}

static void choose_counts(Web *web, const brz_fracture_def *def) {
    double cells = def->amount;
    /* Cells beside the solid do not count, so a web about an impact near the rim has more. */
    for (int round = 0; round < 3; round++) {
        double rays = def->rays > 0    ? def->rays
                      : def->rings > 0 ? cells / (def->rings + 1)
                                       : 1.4 * sqrt(cells);
        web->rays = (uint32_t)(clamp(rays, 3, 1000) + 0.5);
        web->rings =
            def->rings > 0 ? def->rings : (uint32_t)clamp(cells / web->rays - 0.5, 0, 1000);
        if (def->rays == 0) {
            web->rays = (uint32_t)(clamp(cells / (web->rings + 1), 3, 1000) + 0.5);
        }
        cells = clamp(cells * def->amount / larger(count_cells(web), 1), def->amount,
                      3.9 * def->amount);
    }
}

static Vec3 *spin_web(Arena *arena, const Web *web, const brz_fracture_def *def) {
    Random random = random_from(def->seed);
    double step = 2 * PI / web->rays, jitter = def->jitter;
    double start = jitter > 0 ? random_unit(&random) * step : step / 2;
    Vec3 *centres = SCRATCH(arena, Vec3, (size_t)web->rays * (web->rings + 1));
    for (uint32_t ray = 0; ray < web->rays; ray++) {
        double spoke = start + step * (ray + jitter * random_between(&random, -0.45, 0.45));
        for (uint32_t ring = 0; ring <= web->rings; ring++) {
            double radius = ring_radius(web, ring);
            /* Little enough that the cracks between spokes stay nearly straight. */
            double play = smaller(radius - ring_radius(web, ring - 1.0), radius * step / 2);
            radius += jitter * play * random_between(&random, -0.4, 0.4);
            double angle = spoke + step * jitter * random_between(&random, -0.12, 0.12) +
                           (double)def->twist * ring / larger(web->rings, 1);
            centres[ring * web->rays + ray] =
                v3_add_scaled(web->centre, brz_direction_at(angle), radius);
        }
    }
    return centres;
}

brz_status brz_make_radial_pattern(const PatternInput *input, SiteList *sites) {
    const brz_fracture_def *def = input->def;
    Metric metric = brz_choose_axes(input, AXIS_THINNEST);
    metric.weights.y = 0;
    Web web = {.bounds = brz_bounds_along(input, &metric)};
    Vec3 middle = box_centre(web.bounds);
    Vec3 impact = along_axes(&metric, into_frame(input->frame, def->impact));
    web.centre = def->has_impact ? box_nearest(web.bounds, impact) : middle;
    Vec3 corner = v3_add_scaled(v3_abs(v3_sub(web.centre, middle)), box_extent(web.bounds), 0.5);
    double farthest = v3_length(v3(corner.x, 0, corner.z));
    web.radius = def->radius > 0 ? def->radius / input->frame->unit : DEFAULT_REACH * farthest;
    choose_counts(&web, def);
    uint32_t count = web.rays * (web.rings + 1);
    if (count > MOST_CELLS) {
        return FAIL(input->context, BRZ_ERROR_LIMIT,
                    "%u rings and %u rays give more than 100,000 pieces", web.rings, web.rays);
    }
    *sites = brz_sites_about(input->arena, &metric, spin_web(input->arena, &web, def), count);
    return BRZ_OK;
}
