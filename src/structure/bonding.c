#include "structure/bonding.h"

#include "base/random.h"
#include "geometry/box_tree.h"

#include <string.h>

enum { RECENT_FORMS = 256, RECENT_PAIRS = 512 };

/* Shares of the smaller shard's size: how far rounding may have moved a face, and the width given
 * to a bond between boxes that meet only along an edge. */
static const double ROUNDING = 1e-5;
static const double HAIRLINE = 1e-3;

/* A mesh, scaled and turned. Bricks share a few of these. */
struct Form {
    const Placement *sample;
    Box box;
    Facets facets; /* made on first need */
};

/* How two forms are bonded at one offset, about the first's position. Masonry repeats a few. */
struct Verdict {
    const Form *first, *second;
    uint32_t offset[3]; /* the bits of its floats */
    Bond bond;          /* with no area if there is none */
};

static bool has_form(const Placement *a, const Placement *b) {
    Quat p = a->pose.rotation, q = b->pose.rotation;
    return a->mesh == b->mesh && v3_distance(a->scale, b->scale) == 0 && p.x == q.x && p.y == q.y &&
           p.z == q.z && p.w == q.w;
}

static Form *make_form(Arena *arena, const Placement *placement) {
    Form *form = SCRATCH(arena, Form, 1);
    *form = (Form){.sample = placement, .box = box_empty()};
    Mat3 turn = mat3_from_quat(placement->pose.rotation);
    for (uint32_t i = 0; i < placement->mesh->vertex_count; i++) {
        Vec3 point = v3_mul(v3_widen(placement->mesh->positions[i]), placement->scale);
        form->box = box_include(form->box, mat3_apply(&turn, point));
    }
    return form;
}

/* Only finds work that was done before, so the pointer in it decides no result. */
static size_t hash_form(const Placement *placement) {
    Quat q = placement->pose.rotation;
    double mixture = q.x + 3 * q.y + 7 * q.z + v3_dot(placement->scale, v3(11, 13, 17));
    uint64_t bits;
    memcpy(&bits, &mixture, sizeof bits);
    return scramble(bits ^ (uintptr_t)placement->mesh) % RECENT_FORMS;
}

Bonder brz_start_bonding(Arena *arena, const Placement *placements, uint32_t count,
                         brz_bonding bonding, double expand) {
    Bonder bonder = {arena, placements, .count = count, .bonding = bonding, .expand = expand};
    bonder.boxes = SCRATCH(arena, Box, count);
    bonder.forms = SCRATCH(arena, Form *, count);
    bonder.verdicts = SCRATCH_ZEROED(arena, Verdict, RECENT_PAIRS);
    SCRATCH_RESERVE(arena, &bonder.bonds, 4 * (size_t)count);
    Form *recent[RECENT_FORMS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        const Placement *placement = &placements[i];
        if (!placement->mesh) {
            continue;
        }
        Form **form = &recent[hash_form(placement)];
        if (!*form || !has_form((*form)->sample, placement)) {
            *form = make_form(arena, placement);
        }
        bonder.forms[i] = *form;
        bonder.boxes[i] = (Box){v3_add((*form)->box.low, placement->pose.position),
                                v3_add((*form)->box.high, placement->pose.position)};
    }
    return bonder;
}

static Facets facets_of(Arena *arena, Form *form) {
    if (!form->facets.items) {
        const Placement *sample = form->sample;
        form->facets = brz_make_facets(arena, sample->mesh, sample->scale, sample->pose.rotation);
    }
    return form->facets;
}

/* The shard's axis that lies most nearly in the bond's plane, laid into that plane. */
static Vec3 axis_in_plane(Quat rotation, Vec3 normal) {
    Vec3 own = quat_unrotate(rotation, normal);
    int axis = fabs(own.x) < 0.6 ? 0 : fabs(own.y) < 0.6 ? 1 : 2;
    Vec3 along = quat_rotate(rotation, v3_axis(axis));
    return v3_normalize(v3_add_scaled(along, normal, -v3_at(own, axis)));
}

/* Two shards, in a frame about the first's position. */
typedef struct Pair {
    Form *first, *second;
    Vec3 offset;
    Box overlap; /* inside out along an axis on which the two are apart */
    Vec3 way;    /* from centre to centre */
    double size; /* of the smaller shard */
} Pair;

static Pair pair_of(Form *first, Form *second, Vec3 offset) {
    Box a = first->box, b = {v3_add(second->box.low, offset), v3_add(second->box.high, offset)};
    Vec3 p = box_extent(a), q = box_extent(b);
    return (Pair){first,
                  second,
                  offset,
                  {v3_max(a.low, b.low), v3_min(a.high, b.high)},
                  v3_sub(box_centre(b), box_centre(a)),
                  sqrt(smaller(v3_dot(p, p), v3_dot(q, q)))};
}

/* Gives the bond the proportions and the principal axis of a surface with this covariance. */
static Bond with_side(const Pair *pair, Bond bond, Symmetric spread) {
    Vec3 normal = v3_widen(bond.normal);
    Vec3 u = axis_in_plane(pair->first->sample->pose.rotation, normal);
    Vec3 v = v3_cross(normal, u);
    double uu = v3_dot(u, symmetric_apply(&spread, u));
    double vv = v3_dot(v, symmetric_apply(&spread, v));
    double uv = v3_dot(u, symmetric_apply(&spread, v));
    double mean = (uu + vv) / 2;
    if (fabs(uv) > 0.01 * mean) {
        double swing = sqrt((uu - mean) * (uu - mean) + uv * uv);
        u = v3_normalize(v3_add_scaled(v3_scale(u, uv), v, mean + swing - uu));
        uu = mean + swing;
        vv = mean - swing;
    }
    double proportion = uu > 0 && vv > 0 ? sqrt(clamp(uu / vv, 1e-8, 1e8)) : 1;
    bond.side = v3_narrow(v3_scale(u, sqrt(bond.area * proportion)));
    return bond;
}

static Vec3 sides_of(const Pair *pair) {
    double least = HAIRLINE * pair->size;
    return v3_max(box_extent(pair->overlap), v3(least, least, least));
}

static Symmetric spread_of(Vec3 sides) {
    return (Symmetric){.xx = sides.x * sides.x, .yy = sides.y * sides.y, .zz = sides.z * sides.z};
}

static Bond bond_by_box(const Pair *pair) {
    Vec3 depth = box_extent(pair->overlap);
    int axis = depth.x <= depth.y && depth.x <= depth.z ? 0 : depth.y <= depth.z ? 1 : 2;
    Vec3 sides = sides_of(pair);
    double sign = v3_at(pair->way, axis) < 0 ? -1 : 1;
    Bond bond = {.area = (float)(v3_at(sides, (axis + 1) % 3) * v3_at(sides, (axis + 2) % 3)),
                 .centre = v3_narrow(box_centre(pair->overlap)),
                 .normal = v3_narrow(v3_scale(v3_axis(axis), sign))};
    return with_side(pair, bond, spread_of(sides));
}

/* Faces that lie against each other overlap in at least two directions. */
static bool can_share_a_face(const Pair *pair) {
    Vec3 depth = box_extent(pair->overlap);
    double least = ROUNDING * pair->size;
    return (depth.x > least) + (depth.y > least) + (depth.z > least) >= 2;
}

static Bond bond_by_mesh(const Bonder *bonder, const Pair *pair) {
    if (!can_share_a_face(pair)) {
        return (Bond){0};
    }
    Facets own = facets_of(bonder->arena, pair->first);
    Facets other = facets_of(bonder->arena, pair->second);
    Patch patch = brz_find_patch(bonder->arena, own, other, pair->offset, pair->overlap,
                                 2 * bonder->expand + ROUNDING * pair->size);
    if (patch.area <= ROUNDING * pair->size * pair->size / 10) {
        return (Bond){0};
    }
    Vec3 mean = v3_scale(patch.first, 1 / patch.area);
    Symmetric spread =
        symmetric_add(symmetric_scale(patch.second, -1 / patch.area),
                      (Symmetric){mean.x * mean.x, mean.y * mean.y, mean.z * mean.z,
                                  mean.x * mean.y, mean.x * mean.z, mean.y * mean.z});
    /* The faces of a peg in a hole cancel out. */
    Vec3 normal = v3_length(patch.normal) > 1e-3 * patch.area ? patch.normal : pair->way;
    normal = v3_length(normal) > 0 ? v3_normalize(normal) : v3_axis(0);
    Bond bond = {.area = (float)patch.area,
                 .centre = v3_narrow(v3_add(box_centre(pair->overlap), mean)),
                 .normal = v3_narrow(normal)};
    return with_side(pair, bond, symmetric_scale(spread, -1));
}

/* As with forms, the pointers only find work that was done before. */
static Bond judge_pair(Bonder *bonder, Form *first, Form *second, brz_vec3 offset) {
    uint32_t bits[3];
    memcpy(bits, &offset, sizeof bits);
    uint64_t key = scramble((uint64_t)bits[0] << 32 | bits[1]) + bits[2];
    key = scramble(key + 3 * (uintptr_t)first + (uintptr_t)second);
    Verdict *verdict = &bonder->verdicts[key % RECENT_PAIRS];
    if (verdict->first == first && verdict->second == second &&
        memcmp(verdict->offset, bits, sizeof bits) == 0) {
        return verdict->bond;
    }
    Pair pair = pair_of(first, second, v3_widen(offset));
    Bond bond = bonder->bonding != BRZ_BONDING_BOX ? bond_by_mesh(bonder, &pair) : (Bond){0};
    if (bond.area == 0 && bonder->bonding != BRZ_BONDING_MESH) {
        bond = bond_by_box(&pair);
    }
    *verdict = (Verdict){first, second, {bits[0], bits[1], bits[2]}, bond};
    return bond;
}

void brz_bond_pair(Bonder *bonder, uint32_t first, uint32_t second) {
    const Placement *a = &bonder->placements[first], *b = &bonder->placements[second];
    if (a->group != b->group) {
        return;
    }
    Bond bond = judge_pair(bonder, bonder->forms[first], bonder->forms[second],
                           v3_narrow(v3_sub(b->pose.position, a->pose.position)));
    if (bond.area > 0) {
        bond.first = first;
        bond.second = second;
        bond.centre = v3_narrow(v3_add(a->pose.position, v3_widen(bond.centre)));
        SCRATCH_PUSH(bonder->arena, &bonder->bonds, bond);
    }
}

void brz_add_known_bond(Bonder *bonder, Bond bond) {
    const Placement *a = &bonder->placements[bond.first], *b = &bonder->placements[bond.second];
    if (a->mesh && b->mesh && a != b && bond.area > 0) {
        Pair pair = pair_of(bonder->forms[bond.first], bonder->forms[bond.second],
                            v3_sub(b->pose.position, a->pose.position));
        SCRATCH_PUSH(bonder->arena, &bonder->bonds,
                     with_side(&pair, bond, spread_of(sides_of(&pair))));
    }
}

typedef struct Search {
    Bonder *bonder;
    const BoxNode *nodes;
    const uint32_t *shards; /* for each item of the tree */
    const Box *boxes;       /* the same, expanded */
} Search;

typedef struct NodePair {
    uint32_t first, second;
} NodePair;

static bool nodes_overlap(const BoxNode *a, const BoxNode *b) {
    return (a->low.x <= b->high.x) & (b->low.x <= a->high.x) & (a->low.y <= b->high.y) &
           (b->low.y <= a->high.y) & (a->low.z <= b->high.z) & (b->low.z <= a->high.z);
}

static void bond_leaves(const Search *search, uint32_t a, uint32_t b) {
    if (box_overlaps(search->boxes[a], search->boxes[b])) {
        brz_bond_pair(search->bonder, search->shards[a < b ? a : b], search->shards[a < b ? b : a]);
    }
}

/* Descends the tree against itself: each pair of leaves lies under the two sides of one branch. */
static void bond_tree(const Search *search, uint32_t node_count) {
    const BoxNode *nodes = search->nodes;
    NodePair *stack = SCRATCH(search->bonder->arena, NodePair, node_count + 1);
    for (uint32_t branch = 0; branch < node_count; branch++) {
        if (nodes[branch].item != BOX_TREE_BRANCH) {
            continue;
        }
        stack[0] = (NodePair){branch + 1, nodes[branch + 1].end};
        uint32_t depth = nodes_overlap(&nodes[stack[0].first], &nodes[stack[0].second]);
        while (depth > 0) {
            NodePair pair = stack[--depth];
            if (nodes[pair.first].end - pair.first < nodes[pair.second].end - pair.second) {
                pair = (NodePair){pair.second, pair.first};
            }
            if (nodes[pair.first].item != BOX_TREE_BRANCH) {
                bond_leaves(search, nodes[pair.first].item, nodes[pair.second].item);
                continue;
            }
            uint32_t left = pair.first + 1, right = nodes[left].end;
            stack[depth] = (NodePair){right, pair.second};
            depth += nodes_overlap(&nodes[right], &nodes[pair.second]);
            stack[depth] = (NodePair){left, pair.second};
            depth += nodes_overlap(&nodes[left], &nodes[pair.second]);
        }
    }
}

void brz_find_bonds(Bonder *bonder) {
    uint32_t *shards = SCRATCH(bonder->arena, uint32_t, bonder->count);
    Box *boxes = SCRATCH(bonder->arena, Box, bonder->count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < bonder->count; i++) {
        if (bonder->placements[i].mesh) {
            shards[count] = i;
            boxes[count++] = box_expand(bonder->boxes[i], bonder->expand);
        }
    }
    BoxTree tree = brz_build_box_tree(bonder->arena, boxes, count);
    bond_tree(&(Search){bonder, tree.nodes, shards, boxes}, tree.node_count);
}
