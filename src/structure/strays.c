/* Models have parts that float just clear of the rest: a sign, a window frame, a handle. To be
 * sound as built, each is bonded to the nearest shard that it is not joined to yet. */
#include "base/sets.h"
#include "structure/bonding.h"

typedef struct Approach {
    uint32_t from, to;
    double gap; /* m between their boxes, and a little for the distance between their centres */
} Approach;

typedef struct Strays {
    Bonder *bonder;
    uint32_t *sets; /* one more than there are shards; 0 is the ground, and shard i is i + 1 */
    Approach *nearest;
} Strays;

static double size_of(Box box) {
    return v3_length(box_extent(box));
}

static void look_around(const Strays *strays, uint32_t from, uint32_t set) {
    const Bonder *bonder = strays->bonder;
    Box own = bonder->boxes[from];
    for (uint32_t to = 0; to < bonder->count; to++) {
        if (!bonder->placements[to].mesh ||
            bonder->placements[to].group != bonder->placements[from].group) {
            continue;
        }
        Box other = bonder->boxes[to];
        Vec3 apart = v3_max(v3_sub(own.low, other.high), v3_sub(other.low, own.high));
        double gap = v3_length(v3_max(apart, v3(0, 0, 0)));
        bool is_near = gap < larger(size_of(own), size_of(other)) / 2;
        gap += 0.01 * v3_distance(box_centre(own), box_centre(other));
        if (is_near && gap < strays->nearest[set].gap && sets_root(strays->sets, to + 1) != set) {
            strays->nearest[set] = (Approach){from, to, gap};
        }
    }
}

/* A square with a third of the smaller shard's size. */
static Bond bond_across(const Bonder *bonder, Approach approach) {
    Box a = bonder->boxes[approach.from];
    Box b = bonder->boxes[approach.to];
    Vec3 way = v3_sub(box_centre(b), box_centre(a));
    Vec3 normal = v3_length(way) > 0 ? v3_normalize(way) : v3_axis(1);
    double side = smaller(size_of(a), size_of(b)) / 3;
    return (Bond){approach.from,
                  approach.to,
                  (float)(side * side),
                  v3_narrow(box_centre((Box){v3_max(a.low, b.low), v3_min(a.high, b.high)})),
                  v3_narrow(normal),
                  v3_narrow(v3_scale(v3_normalize(v3_perpendicular(normal)), side))};
}

/* One round of Boruvka's algorithm. False if it joined nothing. */
static bool join_nearest(const Strays *strays) {
    Bonder *bonder = strays->bonder;
    for (uint32_t set = 0; set <= bonder->count; set++) {
        strays->nearest[set].gap = INFINITY;
    }
    for (uint32_t i = 0; i < bonder->count; i++) {
        uint32_t set = sets_root(strays->sets, i + 1);
        if (set != 0 && bonder->placements[i].mesh) {
            look_around(strays, i, set);
        }
    }
    bool has_joined = false;
    for (uint32_t set = 1; set <= bonder->count; set++) {
        Approach approach = strays->nearest[set];
        if (isfinite(approach.gap) && sets_root(strays->sets, approach.from + 1) !=
                                          sets_root(strays->sets, approach.to + 1)) {
            SCRATCH_PUSH(bonder->arena, &bonder->bonds, bond_across(bonder, approach));
            sets_join(strays->sets, approach.from + 1, approach.to + 1);
            has_joined = true;
        }
    }
    return has_joined;
}

void brz_bond_strays(Bonder *bonder, const bool *is_held) {
    Strays strays = {bonder, sets_create(bonder->arena, bonder->count + 1),
                     SCRATCH(bonder->arena, Approach, bonder->count + 1)};
    for (uint32_t i = 0; i < bonder->count; i++) {
        sets_join(strays.sets, is_held[i] ? 0 : i + 1, i + 1);
    }
    for (uint32_t i = 0; i < bonder->bonds.count; i++) {
        sets_join(strays.sets, bonder->bonds.items[i].first + 1, bonder->bonds.items[i].second + 1);
    }
    while (join_nearest(&strays)) {
    }
}
