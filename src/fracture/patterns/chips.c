/* Small cells where three cracks meet on the surface. A chip's site is a mean of the three, lowered
 * a little, so that it takes a prism along their common edge; and tilted, so that the prism tapers
 * to a point under the surface. An uneven mean draws it out along one crack, as a flake. */
#include "fracture/patterns/pattern.h"

#include "base/random.h"
#include "fracture/diagram.h"
#include "geometry/crossing.h"
#include "geometry/triangles.h"

/* The width of a chip from its middle, as a share of the cells' own. */
#define NARROWEST 0.22
#define WIDEST 0.42
/* An edge that meets the surface at a shallower angle gets no chip. */
#define LEAST_COSINE 0.4

typedef struct Junction {
    Vec3 point, outward; /* in the frame */
    uint32_t cells[3];
} Junction;

/* Where the segment, which is in the frame, meets the surface steeply enough. */
static bool meet_surface(const PatternInput *input, Vec3 from, Vec3 to, Junction *junction) {
    const Solid *solid = input->solid;
    Vec3 scale = input->frame->scale, inverse = v3(1 / scale.x, 1 / scale.y, 1 / scale.z);
    Vec3 start = v3_mul(out_of_frame(input->frame, from), inverse);
    Vec3 way = v3_sub(v3_mul(out_of_frame(input->frame, to), inverse), start);
    RayQuery query = brz_ray_query(&solid->tree, start, way, 1);
    bool has_tree = solid->tree.node_count > 0;
    for (uint32_t t = 0; has_tree ? brz_ray_query_next(&query, &t) : t < solid->triangle_count;
         t++) {
        const uint32_t *corners = &solid->triangles[3 * t];
        Triangle triangle = triangle_from(solid->points, corners, start);
        double share = brz_segment_crossing(v3(0, 0, 0), way, &triangle, 0);
        if (share >= 0) {
            junction->point = v3_lerp(from, to, share);
            junction->outward =
                v3_normalize(v3_mul(indexed_normal(solid->points, corners), inverse));
            return fabs(v3_dot(junction->outward, v3_normalize(v3_sub(to, from)))) > LEAST_COSINE;
        }
    }
    return false;
}

static bool find_junction(const PatternInput *input, const Diagram *diagram, uint32_t edge,
                          Junction *junction) {
    const Tetrahedron *tetrahedron = &diagram->tetrahedra[edge / 4];
    for (uint32_t k = 0; k < 3; k++) {
        junction->cells[k] = tetrahedron->sites[(edge + k + 1) % 4];
        if (tetrahedron->sites[0] == NONE || junction->cells[k] >= diagram->cell_count) {
            return false;
        }
    }
    uint32_t reverse = reverse_edge(diagram, edge);
    Vec3 from = diagram->vertices[edge / 4], to = diagram->vertices[reverse / 4];
    return edge < reverse && v3_is_finite(v3_sub(to, from)) &&
           meet_surface(input, from, to, junction);
}

/* The mean distance to a cell's walls is about half its width, from anywhere in it. */
static double room_at(const Diagram *diagram, const Junction *junction) {
    double least = INFINITY;
    for (int k = 0; k < 3; k++) {
        uint32_t cell = junction->cells[k], count = 0;
        BlockRange blocks = diagram->cell_blocks[cell];
        double sum = 0;
        for (uint32_t i = blocks.first * BLOCK_WALLS; i < blocks.end * BLOCK_WALLS; i++) {
            const WallBlock *block = &diagram->blocks[i / BLOCK_WALLS];
            uint32_t lane = i % BLOCK_WALLS;
            Site wall = {v3(block->x[lane], block->y[lane], block->z[lane]), block->height[lane]};
            if (v3_length(wall.slope) > 0 && diagram->neighbours[i].cell < diagram->cell_count) {
                sum += site_value(wall, junction->point) / v3_length(wall.slope);
                count++;
            }
        }
        least = smaller(least, sum / larger(count, 1));
    }
    return least;
}

static Site chip_site(const Diagram *diagram, const Junction *junction, double width,
                      Random *random) {
    Site sites[3], mean = {{0, 0, 0}, 0};
    double total = 0, steepness = 0;
    for (int k = 0; k < 3; k++) {
        sites[k] = diagram->sites[junction->cells[k]];
    }
    for (int k = 0; k < 3; k++) {
        double weight = v3_distance(sites[(k + 1) % 3].slope, sites[(k + 2) % 3].slope) *
                        random_between(random, 0.15, 1);
        mean = site_add(mean, site_scale(sites[k], weight));
        total += weight;
    }
    mean = site_scale(mean, 1 / total);
    for (int k = 0; k < 3; k++) {
        steepness += 1 / v3_distance(mean.slope, sites[k].slope);
    }
    double drop = 3 * width / steepness, tilt = drop / (width * random_between(random, 1, 2));
    Site rise = {v3_scale(junction->outward, -tilt),
                 tilt * v3_dot(junction->outward, junction->point) - drop};
    return site_on_grid(site_add(mean, rise));
}

void brz_add_chips(const PatternInput *input, SiteList *sites) {
    Arena *arena = input->arena;
    uint32_t count = sites->count, wanted = (uint32_t)(input->def->chips * (double)count + 0.5);
    Site *items = SCRATCH(arena, Site, (size_t)count + wanted + GHOST_COUNT);
    memcpy(items, sites->items, count * sizeof *items);
    ArenaMark mark = arena_mark(arena);
    Diagram diagram;
    brz_build_diagram(arena, sites->items, count, &diagram);
    brz_place_vertices(&diagram, SCRATCH(arena, Vec3, diagram.vertex_count));
    Random random = random_from(mix_seeds(input->def->seed, 0x63686970U));
    uint32_t left = 4 * diagram.vertex_count, *edges = SCRATCH(arena, uint32_t, left);
    for (uint32_t i = 0; i < left; i++) {
        edges[i] = i;
    }
    double widest = v3_largest(box_extent(input->frame->bounds)) / 4;
    while (left > 0 && sites->count < count + wanted) {
        uint32_t place = random_below(&random, left), edge = edges[place];
        edges[place] = edges[--left];
        Junction junction;
        if (find_junction(input, &diagram, edge, &junction)) {
            double width = random_between(&random, NARROWEST, WIDEST);
            width *= smaller(room_at(&diagram, &junction), widest);
            Site site = chip_site(&diagram, &junction, width, &random);
            items[sites->count] = site;
            sites->count +=
                width > 0 && v3_largest(v3_abs(site.slope)) < 1 && fabs(site.height) < 1;
        }
    }
    brz_arena_rewind(arena, mark);
    sites->items = items;
    if (sites->lumps) {
        uint32_t *lumps = SCRATCH(arena, uint32_t, sites->count);
        for (uint32_t i = 0; i < sites->count; i++) {
            lumps[i] = i < count ? sites->lumps[i] : ~i;
        }
        sites->lumps = lumps;
        sites->rows = NULL; /* a row with a chip out of it is not convex */
    }
}
