/* A regular pattern often has a wall in a face of the solid, exactly or but for rounding. If the
 * face fell on the far side, it would become a piece, or a fin on one, with no thickness. So all
 * decisions are made for probes, which lie just inside the surface, and only positions are taken
 * from the true points. */
#include "fracture/cut/cut.h"

enum { MOST_PASSES = 6 };

/* In depths. At a sharp tip the way that is inside all faces is long. */
#define LONGEST_PUSH 4.0
/* In the frame. Probes are deeper in a mesh whose floats are coarse, but no deeper than this. */
#define GREATEST_DEPTH 0x1p-15
/* In the frame. A piece has the rounding errors of a larger mesh. */
#define PIECE_DEPTH 0x1p-17

/* A run of points, whose probes hold their pushes for now. A push depends only on the triangles
 * round its point, so it does not matter how the points are shared out. */
typedef struct Share {
    uint32_t first, count;
    uint8_t *moves;    /* for each point: 0, 1, or 2 if it has moved again */
    uint8_t *restless; /* 2 for the points to be visited in this pass */
} Share;

static bool is_restless(const Share *share, uint32_t point) {
    return point - share->first < share->count && share->restless[point - share->first] == 2;
}

/* Moves the pushes of a triangle's corners until they are well behind it. */
static void push_behind(Cut *cut, const Share *share, const uint32_t corners[3]) {
    Vec3 outward = outward_of(cut, corners);
    double squared = v3_dot(outward, outward);
    for (int k = 0; k < 3; k++) {
        uint32_t own = corners[k] - share->first;
        if (own >= share->count) {
            continue;
        }
        Vec3 *push = &cut->probes[corners[k]];
        double depth = -v3_dot(*push, outward);
        if (depth * fabs(depth) < 0.25 * squared) {
            *push = v3_add_scaled(*push, outward, (depth - sqrt(squared)) / squared);
            share->moves[own] = share->moves[own] == 0 ? 1 : 2;
        }
    }
}

/* A point that moved again may have come out from behind an earlier triangle, so those round it
 * are visited once more. Returns whether all came to rest. */
static bool find_pushes(Cut *cut, const Share *share) {
    memset(&cut->probes[share->first], 0, share->count * sizeof(Vec3));
    memset(share->moves, 0, share->count);
    memset(share->restless, 2, share->count);
    for (int pass = 0; pass < MOST_PASSES; pass++) {
        for (uint32_t t = 0; t < cut->solid->triangle_count; t++) {
            const uint32_t *corners = &cut->triangles[3 * t];
            if (is_restless(share, corners[0]) || is_restless(share, corners[1]) ||
                is_restless(share, corners[2])) {
                push_behind(cut, share, corners);
            }
        }
        if (!memchr(share->moves, 2, share->count)) {
            return true;
        }
        memcpy(share->restless, share->moves, share->count);
        memset(share->moves, 1, share->count);
    }
    return false;
}

uint32_t brz_plan_probes(Cut *cut, uint32_t workers) {
    brz_pattern pattern = cut->def->pattern;
    /* A random wall is never in a face. */
    if (pattern == BRZ_PATTERN_VORONOI || pattern == BRZ_PATTERN_SPLINTERS ||
        pattern == BRZ_PATTERN_SLABS) {
        return 0;
    }
    const Solid *solid = cut->solid;
    Vec3 scale = v3_abs(cut->frame.scale);
    Box bounds = {v3_mul(solid->bounds.low, scale), v3_mul(solid->bounds.high, scale)};
    cut->probe_depth = clamp(float_spacing_in(bounds) / cut->frame.unit,
                             solid->surface->is_piece ? PIECE_DEPTH : PROBE_DEPTH, GREATEST_DEPTH);
    cut->probes = SCRATCH(cut->arena, Vec3, solid->point_count);
    uint32_t most = solid->point_count / POINTS_A_BATCH + 1;
    cut->probe_shares = workers < most ? workers : most;
    cut->restless_shares = SCRATCH(cut->arena, bool, cut->probe_shares);
    return cut->probe_shares;
}

void brz_place_probes(Cut *cut, Worker *worker, uint32_t index) {
    uint64_t point_count = cut->solid->point_count;
    Share share = {.first = (uint32_t)(point_count * index / cut->probe_shares)};
    share.count = (uint32_t)(point_count * (index + 1) / cut->probe_shares) - share.first;
    share.moves = SCRATCH(worker->scratch, uint8_t, share.count);
    share.restless = SCRATCH(worker->scratch, uint8_t, share.count);
    cut->restless_shares[index] = !find_pushes(cut, &share);
    /* Takes both ends of an edge that lies in a wall to the same side of it. */
    Vec3 aside = v3(0.031, 0.057, 0.083);
    for (uint32_t i = share.first; i < share.first + share.count; i++) {
        double length = larger(v3_largest(v3_abs(cut->probes[i])), LONGEST_PUSH);
        Vec3 push = v3_add_scaled(aside, cut->probes[i], LONGEST_PUSH / length);
        cut->probes[i] = point_on_grid(v3_add_scaled(cut->points[i], push, cut->probe_depth));
    }
}
