/* Sites go in one at a time (Bowyer and Watson): each removes the tetrahedra whose vertex it
 * undercuts, and is joined to the rim of the hollow. They go in random rounds of growing size,
 * each along a space-filling curve, so the work a site costs does not depend on how they cluster.
 */
#include "fracture/delaunay.h"

#include "base/array.h"
#include "base/random.h"

enum { TABLE_SITES = 64, CURVE_BITS = 20, LAST_ROUND = 15 };

/* Facet k's sites, in positive order when followed by sites[k]. */
static const uint8_t FACETS[4][3] = {{2, 1, 3}, {0, 2, 3}, {1, 0, 3}, {0, 1, 2}};

typedef struct RimFacet {
    uint32_t sites[3];
    uint32_t outside;
    uint32_t tetrahedron; /* the new one */
} RimFacet;

typedef struct Builder {
    Arena *arena;
    const Site *sites;
    ARRAY(Tetrahedron) all;
    ARRAY(uint32_t) visits; /* for each tetrahedron: `visit` if it stays, one more if it goes */
    ARRAY(uint32_t) unused; /* free slots; the hollow is at its end */
    ARRAY(RimFacet) rim;
    uint32_t *rim_numbers; /* for each site: `rim_base` plus its number on the rim */
    uint32_t *edge_table;
    uint32_t visit, rim_base, latest;
} Builder;

/* The sum of the magnitudes of the terms of a cross product. */
static Vec3 cross_size(Vec3 a, Vec3 b) {
    a = v3_abs(a);
    b = v3_abs(b);
    return v3(a.y * b.z + a.z * b.y, a.z * b.x + a.x * b.z, a.x * b.y + a.y * b.x);
}

static bool is_beyond(const Site *sites, const Tetrahedron *tetrahedron, int facet, Vec3 slope) {
    Vec3 a = v3_sub(sites[tetrahedron->sites[FACETS[facet][0]]].slope, slope);
    Vec3 b = v3_sub(sites[tetrahedron->sites[FACETS[facet][1]]].slope, slope);
    Vec3 c = v3_sub(sites[tetrahedron->sites[FACETS[facet][2]]].slope, slope);
    double determinant = v3_dot(v3_cross(a, b), c);
    double error = ROUNDING * v3_dot(cross_size(a, b), v3_abs(c));
    return fabs(determinant) >= error ? determinant > 0 : brz_orient_exactly(a, b, c) > 0;
}

static uint32_t locate(const Builder *builder, uint32_t site) {
    uint32_t at = builder->latest, entry = NONE;
    for (int facet = 0; facet < 4;) {
        const Tetrahedron *tetrahedron = &builder->all.items[at];
        if ((uint32_t)facet != entry &&
            is_beyond(builder->sites, tetrahedron, facet, builder->sites[site].slope)) {
            at = tetrahedron->across[facet] / 4;
            entry = tetrahedron->across[facet] % 4;
            facet = 0;
        } else {
            facet++;
        }
    }
    return at;
}

static bool undercuts_closely(const Site *sites, const uint32_t four[4], uint32_t site,
                              double determinant) {
    Site walls[4];
    for (int i = 0; i < 4; i++) {
        walls[i] = site_sub(sites[four[i]], sites[site]);
    }
    double size = 0;
    for (int i = 0; i < 4; i++) {
        Vec3 cross = cross_size(walls[(i & 2) ^ 2].slope, walls[(i & 2) ^ 3].slope);
        size += fabs(walls[i].height) * v3_dot(cross, v3_abs(walls[i ^ 1].slope));
    }
    return fabs(determinant) > 2 * ROUNDING * size ? determinant < 0
                                                   : brz_undercuts_exactly(sites, four, site);
}

static inline bool undercuts(const Site *sites, const uint32_t four[4], uint32_t site) {
    Site a = site_sub(sites[four[0]], sites[site]), b = site_sub(sites[four[1]], sites[site]);
    Site c = site_sub(sites[four[2]], sites[site]), d = site_sub(sites[four[3]], sites[site]);
    Vec3 first = v3_sub(v3_scale(a.slope, b.height), v3_scale(b.slope, a.height));
    Vec3 second = v3_sub(v3_scale(c.slope, d.height), v3_scale(d.slope, c.height));
    double determinant =
        v3_dot(first, v3_cross(c.slope, d.slope)) + v3_dot(second, v3_cross(a.slope, b.slope));
    /* 24 terms, none larger than the product of the largest entries of the columns. */
    Vec3 slope =
        v3_max(v3_max(v3_abs(a.slope), v3_abs(b.slope)), v3_max(v3_abs(c.slope), v3_abs(d.slope)));
    double height =
        larger(larger(fabs(a.height), fabs(b.height)), larger(fabs(c.height), fabs(d.height)));
    if (fabs(determinant) > 48 * ROUNDING * (slope.x * slope.y) * (slope.z * height)) {
        return determinant < 0;
    }
    return undercuts_closely(sites, four, site, determinant);
}

static void dig_hollow(Builder *builder, uint32_t start, uint32_t site) {
    const Tetrahedron *all = builder->all.items;
    uint32_t *visits = builder->visits.items;
    uint32_t stays = builder->visit += 2, goes = stays + 1;
    uint32_t next = builder->unused.count;
    visits[start] = goes;
    SCRATCH_PUSH(builder->arena, &builder->unused, start);
    builder->rim.count = 0;
    for (; next < builder->unused.count; next++) {
        SCRATCH_RESERVE(builder->arena, &builder->unused, 4);
        SCRATCH_RESERVE(builder->arena, &builder->rim, 4);
        const Tetrahedron *gone = &all[builder->unused.items[next]];
        for (int facet = 0; facet < 4; facet++) {
            uint32_t outside = gone->across[facet], other = outside / 4;
            bool on_rim = true;
            if (outside != NONE) {
                if (visits[other] < stays) {
                    bool cut = undercuts(builder->sites, all[other].sites, site);
                    visits[other] = stays + cut;
                    builder->unused.items[builder->unused.count] = other;
                    builder->unused.count += cut;
                }
                on_rim = visits[other] == stays;
            }
            const uint8_t *order = FACETS[facet];
            builder->rim.items[builder->rim.count] =
                (RimFacet){{gone->sites[order[0]], gone->sites[order[1]], gone->sites[order[2]]},
                           outside,
                           NONE};
            builder->rim.count += on_rim;
        }
        builder->all.items[builder->unused.items[next]].sites[0] = NONE;
    }
}

/* New tetrahedra meet along the edges of the rim. A small rim finds them in a table. */
static void join_by_table(Builder *builder) {
    uint32_t base = builder->rim_base += TABLE_SITES, count = 0;
    uint32_t *table = builder->edge_table;
    for (uint32_t i = 0; i < builder->rim.count; i++) {
        RimFacet *facet = &builder->rim.items[i];
        for (int k = 0; k < 3; k++) {
            uint32_t *number = &builder->rim_numbers[facet->sites[k]];
            uint32_t is_new = *number < base;
            *number += (base + count - *number) & -is_new;
            count += is_new;
            facet->sites[k] = *number - base;
        }
        table[facet->sites[1] * TABLE_SITES + facet->sites[2]] = 4 * facet->tetrahedron;
        table[facet->sites[2] * TABLE_SITES + facet->sites[0]] = 4 * facet->tetrahedron + 1;
        table[facet->sites[0] * TABLE_SITES + facet->sites[1]] = 4 * facet->tetrahedron + 2;
    }
    for (uint32_t i = 0; i < builder->rim.count; i++) {
        const RimFacet *facet = &builder->rim.items[i];
        uint32_t *across = builder->all.items[facet->tetrahedron].across;
        across[0] = table[facet->sites[2] * TABLE_SITES + facet->sites[1]];
        across[1] = table[facet->sites[0] * TABLE_SITES + facet->sites[2]];
        across[2] = table[facet->sites[1] * TABLE_SITES + facet->sites[0]];
    }
}

static void join_by_sorting(Builder *builder) {
    ArenaMark mark = arena_mark(builder->arena);
    uint32_t count = 3 * builder->rim.count;
    Keyed *edges = SCRATCH(builder->arena, Keyed, count);
    for (uint32_t i = 0; i < count; i++) {
        const RimFacet *facet = &builder->rim.items[i / 3];
        uint64_t a = facet->sites[(i + 1) % 3], b = facet->sites[(i + 2) % 3];
        edges[i] = (Keyed){a < b ? a << 32 | b : b << 32 | a, 4 * facet->tetrahedron + i % 3};
    }
    brz_sort_keyed(builder->arena, edges, count);
    for (uint32_t i = 0; i < count; i++) {
        builder->all.items[edges[i].item / 4].across[edges[i].item % 4] = edges[i ^ 1].item;
    }
    brz_arena_rewind(builder->arena, mark);
}

static void fill_hollow(Builder *builder, uint32_t site) {
    SCRATCH_RESERVE(builder->arena, &builder->all, builder->rim.count);
    SCRATCH_RESERVE(builder->arena, &builder->visits, builder->rim.count);
    Tetrahedron *all = builder->all.items;
    for (uint32_t i = 0; i < builder->rim.count; i++) {
        RimFacet *facet = &builder->rim.items[i];
        if (builder->unused.count > 0) {
            facet->tetrahedron = builder->unused.items[--builder->unused.count];
        } else {
            facet->tetrahedron = builder->all.count++;
            ARRAY_APPEND(&builder->visits, 0);
        }
        all[facet->tetrahedron] =
            (Tetrahedron){{facet->sites[0], facet->sites[1], facet->sites[2], site},
                          {NONE, NONE, NONE, facet->outside}};
        if (facet->outside != NONE) {
            all[facet->outside / 4].across[facet->outside % 4] = 4 * facet->tetrahedron + 3;
        }
        builder->latest = facet->tetrahedron;
    }
    /* The rim is a sphere, so it has two sites more than half its facets. */
    if (builder->rim.count / 2 + 2 <= TABLE_SITES) {
        join_by_table(builder);
    } else {
        join_by_sorting(builder);
    }
}

/* Puts two zeros between the bits of a number from 0 to 1. */
static uint64_t spread_bits(double share) {
    uint64_t bits = (uint64_t)(int64_t)(share * ((1 << CURVE_BITS) - 1));
    bits = (bits | bits << 32) & 0x1f00000000ffffU;
    bits = (bits | bits << 16) & 0x1f0000ff0000ffU;
    bits = (bits | bits << 8) & 0x100f00f00f00f00fU;
    bits = (bits | bits << 4) & 0x10c30c30c30c30c3U;
    return (bits | bits << 2) & 0x1249249249249249U;
}

Keyed *brz_order_sites(Arena *arena, const Site *sites, uint32_t count) {
    Box box = box_empty();
    for (uint32_t i = 0; i < count; i++) {
        box = box_include(box, sites[i].slope);
    }
    Vec3 extent = box_extent(box_expand(box, 1 / SITE_STEPS));
    Keyed *order = SCRATCH(arena, Keyed, count);
    for (uint32_t i = 0; i < count; i++) {
        /* Each round has seven times the sites of all those before it. */
        uint64_t round = LAST_ROUND;
        for (uint64_t draw = scramble(i + 1); round > 0 && draw % 8 == 0; draw /= 8) {
            round--;
        }
        Vec3 at = v3_sub(sites[i].slope, box.low);
        order[i] =
            (Keyed){round << 3 * CURVE_BITS | spread_bits(at.x / extent.x) |
                        spread_bits(at.y / extent.y) << 1 | spread_bits(at.z / extent.z) << 2,
                    i};
    }
    brz_sort_keyed(arena, order, count);
    return order;
}

Tetrahedron *brz_connect_sites(Arena *arena, Site *sites, const Keyed *order, uint32_t site_count,
                               uint32_t *tetrahedron_count) {
    /* In the cube, the ghosts are 8 or more and the other sites 4 or less. */
    static const Site ghosts[GHOST_COUNT] = {
        {{4, 4, 4}, 20}, {{-4, 4, -4}, 20}, {{4, -4, -4}, 20}, {{-4, -4, 4}, 20}};
    Tetrahedron first;
    for (uint32_t i = 0; i < GHOST_COUNT; i++) {
        sites[site_count + i] = ghosts[i];
        first.sites[i] = site_count + i;
        first.across[i] = NONE;
    }
    Builder builder = {.arena = arena, .sites = sites};
    SCRATCH_RESERVE(arena, &builder.all, 7 * (size_t)site_count + 256);
    SCRATCH_RESERVE(arena, &builder.visits, builder.all.capacity);
    ARRAY_APPEND(&builder.all, first);
    ARRAY_APPEND(&builder.visits, 0);
    builder.rim_numbers = SCRATCH_ZEROED(arena, uint32_t, site_count + GHOST_COUNT);
    builder.edge_table = SCRATCH(arena, uint32_t, (size_t)TABLE_SITES * TABLE_SITES);
    for (uint32_t i = 0; i < site_count; i++) {
        uint32_t site = order[i].item, start = locate(&builder, site);
        if (undercuts(sites, builder.all.items[start].sites, site)) {
            dig_hollow(&builder, start, site);
            fill_hollow(&builder, site);
        }
    }
    *tetrahedron_count = builder.all.count;
    return builder.all.items;
}
