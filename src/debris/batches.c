/* Arranges manifolds for the solver.
 *
 * The moving bodies are halved by a plane, again and again, into a tree of regions: region r has
 * the halves 2r and 2r + 1. A manifold belongs to the smallest region that holds both its bodies.
 * Regions of one level share no body, so workers can solve them at once, and the tree depends only
 * on the bodies, so any number of workers gives the same bits.
 *
 * Within a region, a manifold goes into the first open batch that has neither of its bodies. */
#include "debris/rubble.h"

#include <string.h>

/* Fewer bodies than this are not worth a worker's time. */
enum { REGION_BODIES = 400, OPEN_BATCHES = 64 };
/* A region has a bucket for each number of points, and then the same again for the manifolds with a
 * fixed body. Those come last, so that what is pressed hard yields to the ground and not into it.
 */
enum { REGION_BUCKETS = 2 * PATCH_MAX_POINTS };

static Vec3 position_of(const Rubble *rubble, uint32_t actor) {
    return actor_at(rubble, actor)->state.position;
}

/* Puts first those on the low side of their mean, along the axis in which they are most spread. */
static uint32_t halve(const Rubble *rubble, uint32_t *actors, uint32_t count) {
    enum { SAMPLES = 128 };
    uint32_t stride = count / SAMPLES + 1;
    Vec3 sum = v3(0, 0, 0);
    Vec3 squares = sum;
    double samples = 0;
    for (uint32_t i = 0; i < count; i += stride, samples++) {
        Vec3 position = position_of(rubble, actors[i]);
        sum = v3_add(sum, position);
        squares = v3_add(squares, v3_mul(position, position));
    }
    Vec3 spread = v3_sub(v3_scale(squares, samples), v3_mul(sum, sum));
    int axis = spread.x >= larger(spread.y, spread.z) ? 0 : spread.y >= spread.z ? 1 : 2;
    double mean = v3_at(sum, axis) / larger(samples, 1);
    uint32_t low = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t actor = actors[i];
        actors[i] = actors[low];
        actors[low] = actor;
        low += v3_at(position_of(rubble, actor), axis) < mean;
    }
    return low;
}

static void divide(Rubble *rubble, uint32_t region, uint32_t first, uint32_t count) {
    uint32_t *actors = rubble->moving.items + first;
    if (2 * region < rubble->region_count) {
        uint32_t low = halve(rubble, actors, count);
        divide(rubble, 2 * region, first, low);
        divide(rubble, 2 * region + 1, first + low, count - low);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        rubble->seats.items[actors[i]] = (Seat){first + i, region};
    }
}

/* Stands for every fixed body of a region. Two make a cache line, which no other region uses. */
static uint32_t fixed_slot(const Rubble *rubble, uint32_t region) {
    return rubble->moving.count + 2 * region;
}

/* A manifold's number and its two slots. */
typedef struct Entry {
    uint32_t manifold, slots[2];
} Entry;

/* Returns its bucket. Region 0, which is not solved, takes one between two fixed bodies. */
static uint32_t describe(const Rubble *rubble, uint32_t index, Entry *entry) {
    const Manifold *manifold = rubble->manifolds.items[index];
    const Seat seats[2] = {rubble->seats.items[manifold->actors[0]],
                           rubble->seats.items[manifold->actors[1]]};
    bool is_fixed[2] = {seats[0].region == 0, seats[1].region == 0};
    uint32_t region = seats[is_fixed[0]].region;
    for (uint32_t other = seats[!is_fixed[1]].region; other != region; other /= 2) {
        region /= 2;
    }
    entry->manifold = index;
    for (int side = 0; side < 2; side++) {
        entry->slots[side] = is_fixed[side] ? fixed_slot(rubble, region) : seats[side].slot;
    }
    return region * REGION_BUCKETS + (is_fixed[0] || is_fixed[1] ? PATCH_MAX_POINTS : 0) +
           manifold->count - 1;
}

typedef struct Filling {
    Rubble *rubble;
    uint32_t fixed, point_count;
    uint64_t open; /* a bit for each place that has a batch */
    uint32_t lineups[OPEN_BATCHES];
    uint8_t sizes[OPEN_BATCHES];
} Filling;

static void open_batch(Filling *filling, uint32_t place) {
    Rubble *rubble = filling->rubble;
    Lineup lineup = {.first_point = rubble->batch_points.count,
                     .point_count = filling->point_count};
    for (int i = 0; i < BATCH_SIZE; i++) {
        lineup.slots[0][i] = lineup.slots[1][i] = filling->fixed;
    }
    rubble->batch_points.count += filling->point_count;
    filling->lineups[place] = rubble->lineups.count;
    filling->sizes[place] = 0;
    filling->open |= (uint64_t)1 << place;
    LIST_PUSH(rubble, &rubble->lineups, lineup);
}

static void close_batch(Filling *filling, uint32_t place) {
    const Lineup *lineup = &filling->rubble->lineups.items[filling->lineups[place]];
    uint64_t *masks = filling->rubble->open_batches.items;
    uint64_t others = ~((uint64_t)1 << place);
    for (int i = 0; i < BATCH_SIZE; i++) {
        masks[lineup->slots[0][i]] &= others;
        masks[lineup->slots[1][i]] &= others;
    }
    filling->open &= others;
}

static void place_entry(Filling *filling, const Entry *entry) {
    Rubble *rubble = filling->rubble;
    uint64_t *masks = rubble->open_batches.items; /* by slot: the open batches that have it */
    masks[filling->fixed] = 0;
    uint64_t fitting = filling->open & ~(masks[entry->slots[0]] | masks[entry->slots[1]]);
    if (!fitting && filling->open == UINT64_MAX) {
        close_batch(filling, entry->manifold % OPEN_BATCHES);
    }
    uint32_t place = lowest_bit(fitting ? fitting : ~filling->open);
    if (!fitting) {
        open_batch(filling, place);
    }
    Lineup *lineup = &rubble->lineups.items[filling->lineups[place]];
    uint8_t lane = filling->sizes[place]++;
    lineup->manifolds[lane] = rubble->manifolds.items[entry->manifold];
    for (int side = 0; side < 2; side++) {
        lineup->slots[side][lane] = entry->slots[side];
        masks[entry->slots[side]] |= (uint64_t)1 << place;
    }
    if (lane == BATCH_SIZE - 1) {
        close_batch(filling, place);
    }
}

/* Returns the entries by bucket, and where each bucket ends. */
static const Entry *sort_entries(Rubble *rubble, uint32_t *ends) {
    uint32_t count = rubble->manifolds.count;
    LIST_FIT(rubble, &rubble->scratch, (size_t)7 * count);
    uint32_t *buckets = rubble->scratch.items;
    Entry *entries = (Entry *)(buckets + count);
    Entry *sorted = entries + count;
    uint32_t bucket_count = rubble->region_count * REGION_BUCKETS;
    memset(ends, 0, (bucket_count + 1) * sizeof *ends);
    for (uint32_t i = 0; i < count; i++) {
        prefetch(&rubble->manifolds.items[i + 8 < count ? i + 8 : i]->count);
        buckets[i] = describe(rubble, i, &entries[i]);
        ends[buckets[i] + 1]++;
    }
    for (uint32_t i = 0; i < bucket_count; i++) {
        ends[i + 1] += ends[i];
    }
    for (uint32_t i = 0; i < count; i++) {
        sorted[ends[buckets[i]]++] = entries[i];
    }
    return sorted;
}

void brz_fill_batches(Rubble *rubble) {
    rubble->region_count = 2;
    while (rubble->region_count < MAX_REGIONS &&
           rubble->moving.count >= rubble->region_count * REGION_BODIES) {
        rubble->region_count *= 2;
    }
    divide(rubble, 1, 0, rubble->moving.count);
    uint32_t slot_count = fixed_slot(rubble, rubble->region_count);
    LIST_FIT(rubble, &rubble->open_batches, slot_count);
    memset(rubble->open_batches.items, 0, slot_count * sizeof(uint64_t));
    rubble->open_batches.count = slot_count;
    rubble->lineups.count = rubble->batch_points.count = 0;
    memset(rubble->regions, 0, rubble->region_count * sizeof(Region));
    if (rubble->manifolds.count == 0) {
        return;
    }
    uint32_t ends[MAX_REGIONS * REGION_BUCKETS + 1];
    const Entry *entries = sort_entries(rubble, ends);
    Filling filling = {.rubble = rubble};
    uint32_t at = ends[REGION_BUCKETS - 1];
    for (uint32_t region = 1; region < rubble->region_count; region++) {
        rubble->regions[region].first = rubble->lineups.count;
        filling.fixed = fixed_slot(rubble, region);
        for (uint32_t bucket = 0; bucket < REGION_BUCKETS; bucket++) {
            filling.point_count = bucket % PATCH_MAX_POINTS + 1;
            for (; at < ends[region * REGION_BUCKETS + bucket]; at++) {
                place_entry(&filling, &entries[at]);
            }
            while (filling.open) {
                close_batch(&filling, lowest_bit(filling.open));
            }
        }
        rubble->regions[region].end = rubble->lineups.count;
    }
    LIST_FIT(rubble, &rubble->batches, rubble->lineups.count);
    LIST_FIT(rubble, &rubble->batch_points, rubble->batch_points.count);
}
