#include "collision/patch.h"

#include <string.h>

static void keep(const Candidates *candidates, uint32_t index, Patch *patch) {
    patch->points[patch->count] = candidates->points[index];
    patch->distances[patch->count++] = candidates->distances[index];
}

/* The point that lies furthest out for its height above the deepest, which is the one that a body
 * would tip onto; or `deepest` if none is further out than `least`. Without `across`, any way is
 * out. */
static uint32_t next_support(const Candidates *candidates, uint32_t deepest, const brz_vec3 *across,
                             float least, float spacing) {
    uint32_t best = deepest;
    float best_offset = 0;
    float best_height = 1;
    for (uint32_t i = 0; i < candidates->count; i++) {
        brz_vec3 arm = f3_sub(candidates->points[i], candidates->points[deepest]);
        float offset = across ? f3_dot(*across, arm) : sqrtf(f3_dot(arm, arm));
        float height = candidates->distances[i] - candidates->distances[deepest] + 0.1F * spacing;
        if (offset > least && offset * best_height > best_offset * height) {
            best = i;
            best_offset = offset;
            best_height = height;
        }
    }
    return best;
}

/* The first two lie along a rim, so there is room for a point beyond the third side of the
 * triangle that they make. */
static void add_beyond(const Candidates *candidates, float spacing, Patch *patch) {
    uint32_t best = 0;
    float best_score = 0;
    for (int end = 0; end < 2; end++) {
        brz_vec3 across = f3_cross(patch->normal, f3_sub(patch->points[2], patch->points[end]));
        float inward = f3_dot(across, f3_sub(patch->points[!end], patch->points[2]));
        across = f3_scale(across, (inward > 0 ? -1.0F : 1.0F) / sqrtf(f3_dot(across, across)));
        for (uint32_t i = 0; i < candidates->count; i++) {
            float offset = f3_dot(across, f3_sub(candidates->points[i], patch->points[2]));
            float score =
                offset / (candidates->distances[i] - patch->distances[0] + 0.1F * spacing);
            if (offset > 0.5F * spacing && score > best_score) {
                best = i;
                best_score = score;
            }
        }
    }
    if (best_score > 0) {
        keep(candidates, best, patch);
    }
}

void brz_choose_points(const Candidates *candidates, float spacing, Patch *patch) {
    patch->count = 0;
    if (candidates->count == 0) {
        return;
    }
    uint32_t deepest = 0;
    for (uint32_t i = 1; i < candidates->count; i++) {
        deepest = candidates->distances[i] < candidates->distances[deepest] ? i : deepest;
    }
    keep(candidates, deepest, patch);
    uint32_t second =
        candidates->count > 1 ? next_support(candidates, deepest, NULL, spacing, spacing) : deepest;
    if (second == deepest) {
        return;
    }
    keep(candidates, second, patch);
    /* One on each side of the line between those two. A thin shard's face is narrow, and needs
     * them all the same. */
    brz_vec3 across = f3_cross(patch->normal, f3_sub(patch->points[1], patch->points[0]));
    float least = 0.1F * spacing * sqrtf(f3_dot(across, across));
    for (int side = 0; side < 2 && candidates->count > 2; side++) {
        uint32_t widest = next_support(candidates, deepest, &across, least, spacing);
        if (widest != deepest) {
            keep(candidates, widest, patch);
        }
        across = f3_scale(across, -1);
    }
    if (patch->count == 3 && candidates->count > 3) {
        add_beyond(candidates, spacing, patch);
    }
}

void brz_clip_to_window(Polygon *polygon, const Polygon *window, brz_vec3 axis) {
    brz_vec3 spare[MAX_CANDIDATES];
    brz_vec3 *from = polygon->corners;
    brz_vec3 *to = spare;
    uint32_t count = polygon->count;
    brz_vec3 start = window->corners[window->count - 1];
    for (uint32_t side = 0; side < window->count && count > 0; side++) {
        brz_vec3 outward = f3_cross(f3_sub(window->corners[side], start), axis);
        start = window->corners[side];
        brz_vec3 before = from[count - 1];
        float height_before = f3_dot(outward, f3_sub(before, start));
        uint32_t kept = 0;
        for (uint32_t i = 0; i < count && kept + 2 <= MAX_CANDIDATES; i++) {
            float height = f3_dot(outward, f3_sub(from[i], start));
            if ((height > 0) != (height_before > 0)) {
                to[kept++] = f3_add_scaled(before, f3_sub(from[i], before),
                                           height_before / (height_before - height));
            }
            to[kept] = from[i];
            kept += height <= 0;
            before = from[i];
            height_before = height;
        }
        brz_vec3 *filled = to;
        to = from;
        from = filled;
        count = kept;
    }
    if (from == spare) {
        memcpy(polygon->corners, spare, count * sizeof *spare);
    }
    polygon->count = count;
}
