/* Glass of any shape. A flat pane gets the radial pattern, with long rays. On anything else the web
 * is wrapped round the surface: each spoke is the surface's section by a half plane through the
 * normal at the impact, and has a site wherever it is a ring's radius away. Sites lie in the middle
 * of a thin wall, so that the cracks between them go straight through it.
 *
 * Rays run their whole length, but a ring is cracked only here and there: cells along a spoke are
 * glued at random into daggers. */
#include "fracture/patterns/pattern.h"

#include "base/random.h"
#include "geometry/crossing.h"
#include "geometry/triangles.h"

/* A solid is flat if it is this much thinner than it is wide. */
#define FLAT 0.25
/* Rays for each root of the amount. */
#define RAYS 2.8
/* The share of the cracks across a spoke that open. */
#define OPEN_SHARE 0.55
/* Places on a ring that are nearer than this share of its radius are two sides of one wall. */
#define ONE_WALL 0.45
enum { MOST_PLACES = 6, FITTING_ROUNDS = 4 };

typedef struct Span {
    Vec3 from, to; /* about the impact */
} Span;

typedef struct Wrapper {
    const PatternInput *input;
    Vec3 *points; /* the solid's, in the frame, about the impact */
    Vec3 impact, normal;
    double radius;
    ARRAY(Span) spoke;
    ARRAY(Vec3) centres;
    IndexArray lumps;
} Wrapper;

static uint32_t rays_for(const brz_fracture_def *def, double amount) {
    double rays = def->rings > 0 ? amount / (def->rings + 1) : RAYS * sqrt(amount);
    return def->rays > 0 ? def->rays : (uint32_t)clamp(smaller(rays, amount) + 0.5, 3, 1000);
}

static bool starts_dagger(Random *random, uint32_t ring) {
    return random_unit(random) < OPEN_SHARE || ring == 0;
}

/* The cells that give `amount` daggers. */
static double cells_for(double amount, uint32_t rays) {
    return rays + larger(amount - rays, 0) / OPEN_SHARE;
}

static brz_status crack_pane(const PatternInput *input, SiteList *sites) {
    brz_fracture_def radial = *input->def;
    radial.rays = rays_for(&radial, radial.amount);
    radial.amount = (uint32_t)smaller(cells_for(radial.amount, radial.rays), MOST_PIECES);
    PatternInput flat = *input;
    flat.def = &radial;
    TRY(brz_make_radial_pattern(&flat, sites));
    uint32_t *lumps = SCRATCH(input->arena, uint32_t, sites->count);
    Random random = random_from(mix_seeds(radial.seed, radial.rays));
    for (uint32_t i = 0; i < sites->count; i++) {
        lumps[i] = starts_dagger(&random, i / radial.rays) ? i : lumps[i - radial.rays];
    }
    sites->lumps = lumps;
    return BRZ_OK;
}

/* The impact moves to the nearest point of the surface. */
static void find_impact(Wrapper *wrapper, Vec3 wanted) {
    const Solid *solid = wrapper->input->solid;
    Vec3 *points = wrapper->points = SCRATCH(wrapper->input->arena, Vec3, solid->point_count);
    for (uint32_t i = 0; i < solid->point_count; i++) {
        points[i] = v3_sub(solid_point_in_frame(wrapper->input->frame, solid, i), wanted);
    }
    Vec3 nearest = v3(INFINITY, 0, 0);
    for (uint32_t t = 0; t < solid->triangle_count; t++) {
        const uint32_t *corners = &solid->triangles[3 * t];
        Triangle triangle = {{points[corners[0]], points[corners[1]], points[corners[2]]}};
        Vec3 normal = area_normal(points[corners[0]], points[corners[1]], points[corners[2]]);
        Vec3 point = brz_nearest_to_origin(&triangle);
        if (v3_dot(point, point) < v3_dot(nearest, nearest) && v3_length(normal) > 0) {
            nearest = point;
            wrapper->normal = v3_normalize(normal);
        }
    }
    wrapper->impact = v3_add(wanted, nearest);
    for (uint32_t i = 0; i < solid->point_count; i++) {
        points[i] = v3_sub(points[i], nearest);
        wrapper->radius = larger(wrapper->radius, 0.75 * v3_length(points[i]));
    }
}

static void trace_spoke(Wrapper *wrapper, Vec3 way) {
    const Solid *solid = wrapper->input->solid;
    Vec3 across = v3_cross(wrapper->normal, way);
    wrapper->spoke.count = 0;
    for (uint32_t first = 0; first < 3 * solid->triangle_count; first += 3) {
        Vec3 ends[2];
        uint32_t count = 0;
        for (uint32_t edge = first; edge < first + 3; edge++) {
            Vec3 a = wrapper->points[solid->triangles[edge]];
            Vec3 b = wrapper->points[solid->triangles[edge_after(edge)]];
            double from = v3_dot(across, a), to = v3_dot(across, b);
            if ((from > 0) != (to > 0)) {
                ends[count++] = v3_lerp(a, b, from / (from - to));
            }
        }
        if (count == 2 && larger(v3_dot(ends[0], way), v3_dot(ends[1], way)) > 0) {
            SCRATCH_PUSH(wrapper->input->arena, &wrapper->spoke, (Span){ends[0], ends[1]});
        }
    }
}

static void add_ring(Wrapper *wrapper, Vec3 way, double radius, uint32_t lump) {
    Vec3 means[MOST_PLACES];
    uint32_t weights[MOST_PLACES], count = 0;
    for (uint32_t i = 0; i < 2 * wrapper->spoke.count; i++) {
        Span span = wrapper->spoke.items[i / 2];
        Vec3 along = v3_sub(span.to, span.from);
        double a = v3_dot(along, along), b = v3_dot(span.from, along);
        double square = b * b - a * (v3_dot(span.from, span.from) - radius * radius);
        double share = square > 0 ? ((i % 2 ? 1 : -1) * sqrt(square) - b) / a : -1;
        Vec3 place = v3_add_scaled(span.from, along, share);
        if (share < 0 || share >= 1 || v3_dot(place, way) <= 0) {
            continue;
        }
        uint32_t k = 0;
        while (k < count && v3_distance(means[k], place) > ONE_WALL * radius) {
            k++;
        }
        if (k < count) {
            means[k] = v3_lerp(means[k], place, 1.0 / ++weights[k]);
        } else if (count < MOST_PLACES) {
            means[count] = place;
            weights[count++] = 1;
        }
    }
    for (uint32_t k = 0; k < count; k++) {
        SCRATCH_PUSH(wrapper->input->arena, &wrapper->lumps, lump);
        SCRATCH_PUSH(wrapper->input->arena, &wrapper->centres, v3_add(wrapper->impact, means[k]));
    }
}

static void wrap_web(Wrapper *wrapper, uint32_t rays, uint32_t rings) {
    const brz_fracture_def *def = wrapper->input->def;
    Random random = random_from(def->seed);
    Vec3 u = v3_perpendicular(wrapper->normal), v = v3_cross(wrapper->normal, u);
    double start = random_unit(&random), step = 2 * PI / rays, jitter = def->jitter;
    wrapper->centres.count = wrapper->lumps.count = 0;
    uint32_t lump = 0;
    for (uint32_t ray = 0; ray < rays && wrapper->centres.count <= MOST_CELLS; ray++) {
        Vec3 turn =
            brz_direction_at(step * (ray + start + jitter * random_between(&random, -0.45, 0.45)));
        Vec3 way = v3_add_scaled(v3_scale(u, turn.x), v, turn.z);
        trace_spoke(wrapper, way);
        for (uint32_t ring = 0; ring <= rings; ring++) {
            double share = (ring + 1.0) / (rings + 1), radius = wrapper->radius * share * share;
            double play = smaller(1.0 / (ring + 1), step / 2) * jitter;
            lump += starts_dagger(&random, ring);
            add_ring(wrapper, way, radius * (1 + play * random_between(&random, -0.3, 0.3)), lump);
        }
    }
}

brz_status brz_make_shard_pattern(const PatternInput *input, SiteList *sites) {
    const brz_fracture_def *def = input->def;
    Metric metric = brz_choose_axes(input, AXIS_THINNEST);
    Box bounds = brz_bounds_along(input, &metric);
    Vec3 extent = box_extent(bounds);
    if (extent.y < FLAT * smaller(extent.x, extent.z)) {
        return crack_pane(input, sites);
    }
    Wrapper wrapper = {.input = input, .normal = metric.axes[1]};
    Box box = input->frame->bounds;
    find_impact(&wrapper, def->has_impact
                              ? box_nearest(box, into_frame(input->frame, def->impact))
                              : v3_add_scaled(box_centre(box), metric.axes[1], extent.y / 2));
    wrapper.radius = def->radius > 0 ? def->radius / input->frame->unit : wrapper.radius;
    /* Most spokes of a slim thing end early, so it needs more rings. */
    uint32_t rays = rays_for(def, def->amount);
    double wanted = cells_for(def->amount, rays), cells = wanted;
    for (int round = 0; round < FITTING_ROUNDS; round++) {
        wrap_web(&wrapper, rays,
                 def->rings > 0 ? def->rings : (uint32_t)clamp(cells / rays - 0.5, 0, 1000));
        cells *= clamp(wanted / larger(wrapper.centres.count, 1), 0.25, 4);
    }
    if (wrapper.centres.count > MOST_CELLS) {
        return FAIL(input->context, BRZ_ERROR_LIMIT, "there would be more than 100,000 pieces");
    }
    if (wrapper.centres.count == 0) {
        SCRATCH_PUSH(input->arena, &wrapper.centres, wrapper.impact);
    }
    *sites = brz_sites_at(input->arena, wrapper.centres.items, wrapper.centres.count);
    sites->lumps = wrapper.lumps.count > 0 ? wrapper.lumps.items : NULL;
    return BRZ_OK;
}
