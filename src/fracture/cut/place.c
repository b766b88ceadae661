/* Places the points that splitting makes. Of all the fragments that have a point, one makes it. */
#include "fracture/cut/cut.h"

/* Weights are worked out exactly if rounding may have changed them by more than this. */
#define WEIGHT_ERROR 0x1p-30
/* A point goes where the true surface meets the wall, if that is within this many depths of where
 * the probes do. */
#define SETTLE_DEPTHS 128

static MadePoint made_at(Vec3 position, double second, double third) {
    return (MadePoint){.position = position, .weights = {(float)second, (float)third}};
}

static MadePoint place_on_edge(const Cut *cut, uint32_t edge, uint32_t face) {
    uint32_t from = cut->triangles[edge], to = cut->triangles[cut->twins[edge]];
    Site wall = wall_of_face(&cut->diagram, face);
    double start = site_value(wall, cut->probes[from]), end = site_value(wall, cut->probes[to]);
    if (ROUNDING * site_size(wall) >= WEIGHT_ERROR * fabs(start - end)) {
        start = brz_wall_value_exactly(wall, cut->probes[from]);
        end = brz_wall_value_exactly(wall, cut->probes[to]);
    }
    double share = clamp(start / (start - end), 0, 1);
    Vec3 along = v3_sub(cut->points[to], cut->points[from]);
    start = site_value(wall, cut->points[from]);
    end = site_value(wall, cut->points[to]);
    if (cut->probes != cut->points && start != end) {
        double settled = clamp(start / (start - end), 0, 1), move = settled - share;
        bool near = fabs(move) * v3_length(along) <= SETTLE_DEPTHS * cut->probe_depth;
        share = near ? settled : share;
    }
    return made_at(v3_add_scaled(cut->points[from], along, share), share, 0);
}

static Vec3 values_at(Site wall, const Vec3 corners[3]) {
    return v3(site_value(wall, corners[0]), site_value(wall, corners[1]),
              site_value(wall, corners[2]));
}

/* Weights that add up to 1, with none below 0. Their sum is not 0. */
static Vec3 share_out(Vec3 weights) {
    weights = v3_max(v3_sum(weights) > 0 ? weights : v3_scale(weights, -1), v3(0, 0, 0));
    return v3_scale(weights, 1 / v3_sum(weights));
}

static Vec3 weighted_point(const Vec3 corners[3], Vec3 weights) {
    Vec3 point = v3_add_scaled(corners[0], v3_sub(corners[1], corners[0]), weights.y);
    return v3_add_scaled(point, v3_sub(corners[2], corners[0]), weights.z);
}

static MadePoint place_in_triangle(const Cut *cut, uint32_t triangle, uint32_t face,
                                   uint32_t third) {
    const uint32_t *cells = cut->diagram.faces[face].cells;
    TriangleInCell probed = {.sites = cut->diagram.sites, .cell = cells[0]};
    Vec3 corners[3];
    for (uint32_t k = 0; k < 3; k++) {
        probed.corners[k] = cut->probes[cut->triangles[3 * triangle + k]];
        corners[k] = cut->points[cut->triangles[3 * triangle + k]];
    }
    Site a = wall_of_face(&cut->diagram, face);
    Site b = site_sub(probed.sites[third], probed.sites[cells[0]]);
    Vec3 first = values_at(a, probed.corners), second = values_at(b, probed.corners);
    Vec3 weights = v3_cross(first, second);
    double error = site_size(a) * (v3_sum(v3_abs(second)) + ROUNDING * site_size(b)) +
                   site_size(b) * v3_sum(v3_abs(first));
    if (ROUNDING * error >= WEIGHT_ERROR * fabs(v3_sum(weights))) {
        weights = brz_meet_lines_exactly(&probed, cells[1], third);
    }
    weights = share_out(weights);
    Vec3 position = weighted_point(corners, weights);
    Vec3 settled = v3_cross(values_at(a, corners), values_at(b, corners));
    if (cut->probes != cut->points && v3_sum(settled) != 0) {
        settled = share_out(settled);
        if (v3_distance(weighted_point(corners, settled), position) <=
            SETTLE_DEPTHS * cut->probe_depth) {
            weights = settled;
            position = weighted_point(corners, settled);
        }
    }
    return made_at(position, weights.y, weights.z);
}

/* On an edge, the maker is in the face's first cell and has the edge's lower half. In a triangle,
 * it is in the lowest of the three cells. */
void brz_make_points(const Cut *cut, Arena *arena, const Fragment *fragment, SplitBatch *batch) {
    const Diagram *diagram = &cut->diagram;
    uint32_t triangle = fragment->triangle;
    for (uint32_t i = 0; i < fragment->corner_count; i++) {
        const FragmentCorner *corner = &fragment->corners[i];
        bool has_segment =
            corner->face != NONE && diagram->faces[corner->face].cells[0] == fragment->cell;
        uint32_t edge = 3 * triangle + corner->place - ON_EDGE;
        batch->segment_count += has_segment;
        MadePoint made;
        if (corner->place == IN_TRIANGLE && has_segment &&
            diagram->steps[corner->name].third > fragment->cell) {
            FaceStep step = diagram->steps[corner->name];
            made = place_in_triangle(cut, triangle, corner->face, step.third);
            /* The face's outline arrives here, and goes on along the step. */
            made.step = step.edge == forward_edge(diagram, step.edge) ? 1 : -1;
        } else if (corner->place - ON_EDGE < 3 && edge < cut->twins[edge] &&
                   diagram->faces[corner->name].cells[0] == fragment->cell) {
            made = place_on_edge(cut, edge, corner->name);
        } else {
            continue;
        }
        made.name = name_of_corner(cut, triangle, corner);
        SCRATCH_PUSH(arena, &batch->points, made);
    }
}
