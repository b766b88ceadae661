/* Halves a set of vertices across its longest side, again and again, at a multiple of the size of
 * a block or else of a group. */
#include "base/random.h"
#include "vehicle/dent_index.h"

typedef struct Entry {
    float at[3];
    uint32_t vertex;
} Entry;

static int longest_axis(const Entry *entries, uint32_t count) {
    Entry low = entries[0];
    Entry high = entries[0];
    for (uint32_t i = 1; i < count; i++) {
        for (int k = 0; k < 3; k++) {
            low.at[k] = low.at[k] < entries[i].at[k] ? low.at[k] : entries[i].at[k];
            high.at[k] = high.at[k] > entries[i].at[k] ? high.at[k] : entries[i].at[k];
        }
    }
    int axis = high.at[1] - low.at[1] > high.at[0] - low.at[0];
    return high.at[2] - low.at[2] > high.at[axis] - low.at[axis] ? 2 : axis;
}

/* Brings those under `limit` to the front, with no branch to mispredict, and counts them. */
static uint32_t partition(Entry *entries, uint32_t count, int axis, float limit) {
    uint32_t under = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t is_under = entries[i].at[axis] < limit;
        Entry entry = entries[i];
        entries[i] = entries[under];
        entries[under] = entry;
        under += is_under;
    }
    return under;
}

/* Quickselect: brings the `wanted` lowest to the front. */
static void select_lowest(Entry *entries, uint32_t count, int axis, uint32_t wanted) {
    while (wanted > 0 && wanted < count) {
        float pivot = entries[(uint32_t)scramble(count) % count].at[axis];
        uint32_t under = partition(entries, count, axis, pivot);
        if (under == 0) {
            /* The pivot is the lowest, and so its equals are settled. */
            under = partition(entries, count, axis, nextafterf(pivot, INFINITY));
            if (under >= wanted || under == 0) {
                return;
            }
        }
        if (wanted <= under) {
            count = under;
        } else {
            entries += under;
            count -= under;
            wanted -= under;
        }
    }
}

static void sort_entries(Entry *entries, uint32_t count) {
    if (count <= GROUP_NODES) {
        return;
    }
    uint32_t unit = count > DENT_LANES ? DENT_LANES : GROUP_NODES;
    uint32_t half = (count + unit - 1) / unit / 2 * unit;
    select_lowest(entries, count, longest_axis(entries, count), half);
    sort_entries(entries, half);
    sort_entries(entries + half, count - half);
}

void brz_sort_into_blocks(Arena *arena, const brz_vec3 *positions, uint32_t *vertices,
                          uint32_t count) {
    ArenaMark mark = arena_mark(arena);
    Entry *entries = SCRATCH(arena, Entry, count);
    for (uint32_t i = 0; i < count; i++) {
        brz_vec3 position = positions[vertices[i]];
        entries[i] = (Entry){{position.x, position.y, position.z}, vertices[i]};
    }
    sort_entries(entries, count);
    for (uint32_t i = 0; i < count; i++) {
        vertices[i] = entries[i].vertex;
    }
    brz_arena_rewind(arena, mark);
}
