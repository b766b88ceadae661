/* Built from the top: each range is split at the middle of its centres' longest side. */
#include "geometry/box_tree.h"

#include "geometry/triangles.h"

#include <float.h>

/* Below this depth ranges are halved, which bounds the recursion whatever the boxes. */
enum { DEEPEST_SPATIAL_SPLIT = 48 };

typedef struct Leaf {
    float low[3], high[3];
    uint32_t item;
} Leaf;

static float float_below(double value) {
    float narrow = (float)clamp(value, -FLT_MAX / 4, FLT_MAX / 4);
    return narrow > value ? nextafterf(narrow, -FLT_MAX) : narrow;
}

static Leaf leaf_of(Box box, uint32_t item) {
    Leaf leaf = {{float_below(box.low.x), float_below(box.low.y), float_below(box.low.z)},
                 {-float_below(-box.high.x), -float_below(-box.high.y), -float_below(-box.high.z)},
                 item};
    return leaf;
}

/* Reorders the leaves, and returns how many go to the first child. */
static uint32_t split_leaves(Leaf *leaves, uint32_t count) {
    float low[3] = {FLT_MAX, FLT_MAX, FLT_MAX};
    float high[3] = {-FLT_MAX, -FLT_MAX, -FLT_MAX};
    for (uint32_t i = 0; i < count; i++) {
        for (int k = 0; k < 3; k++) {
            float twice_centre = leaves[i].low[k] + leaves[i].high[k];
            low[k] = twice_centre < low[k] ? twice_centre : low[k];
            high[k] = twice_centre > high[k] ? twice_centre : high[k];
        }
    }
    int axis = high[1] - low[1] > high[0] - low[0];
    axis = high[2] - low[2] > high[axis] - low[axis] ? 2 : axis;
    float middle = (low[axis] + high[axis]) / 2;
    uint32_t before = 0;
    for (uint32_t i = 0; i < count; i++) {
        Leaf leaf = leaves[i];
        leaves[i] = leaves[before];
        leaves[before] = leaf;
        before += leaf.low[axis] + leaf.high[axis] < middle;
    }
    return before > 0 && before < count ? before : count / 2;
}

static void build_nodes(BoxNode *nodes, uint32_t at, Leaf *leaves, uint32_t count, int depth) {
    if (count == 1) {
        const float *low = leaves->low;
        const float *high = leaves->high;
        nodes[at] =
            (BoxNode){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}, leaves->item, at + 1};
        return;
    }
    bool spatial = count > 2 && depth < DEEPEST_SPATIAL_SPLIT;
    uint32_t first = spatial ? split_leaves(leaves, count) : count / 2;
    build_nodes(nodes, at + 1, leaves, first, depth + 1);
    build_nodes(nodes, at + 2 * first, leaves + first, count - first, depth + 1);
    Box box = box_union(box_of_node(&nodes[at + 1]), box_of_node(&nodes[at + 2 * first]));
    nodes[at] =
        (BoxNode){v3_narrow(box.low), v3_narrow(box.high), BOX_TREE_BRANCH, at + 2 * count - 1};
}

static uint32_t node_count_for(uint32_t count) {
    return count > 0 ? 2 * count - 1 : 0;
}

static void fill_from_boxes(Arena *arena, BoxTree tree, const Box *boxes) {
    uint32_t count = (tree.node_count + 1) / 2;
    ArenaMark mark = arena_mark(arena);
    Leaf *leaves = SCRATCH(arena, Leaf, count);
    for (uint32_t i = 0; i < count; i++) {
        leaves[i] = leaf_of(boxes[i], i);
    }
    if (count > 0) {
        build_nodes(tree.nodes, 0, leaves, count, 0);
    }
    brz_arena_rewind(arena, mark);
}

BoxTree brz_build_box_tree(Arena *arena, const Box *boxes, uint32_t count) {
    BoxTree tree = {SCRATCH(arena, BoxNode, node_count_for(count)), node_count_for(count)};
    fill_from_boxes(arena, tree, boxes);
    return tree;
}

BoxTree brz_build_triangle_tree(Arena *arena, const brz_vec3 *points, const uint32_t *triangles,
                                uint32_t count) {
    BoxTree tree = {SCRATCH(arena, BoxNode, node_count_for(count)), node_count_for(count)};
    ArenaMark mark = arena_mark(arena);
    Leaf *leaves = SCRATCH(arena, Leaf, count);
    for (uint32_t t = 0; t < count; t++) {
        leaves[t] = leaf_of(bounds_of_triangle(points, &triangles[3 * t]), t);
    }
    if (count > 0) {
        build_nodes(tree.nodes, 0, leaves, count, 0);
    }
    brz_arena_rewind(arena, mark);
    return tree;
}

typedef struct TreeJob {
    BoxTree tree;
    const Box *boxes;
} TreeJob;

static brz_status run_tree_job(Arena *arena, void *data) {
    const TreeJob *job = data;
    fill_from_boxes(arena, job->tree, job->boxes);
    return BRZ_OK;
}

brz_status brz_create_box_tree(Context *context, const Box *boxes, uint32_t count, BoxTree *tree) {
    TreeJob job = {{NEW_ARRAY(context, BoxNode, 2 * (size_t)count + 1), node_count_for(count)},
                   boxes};
    if (!job.tree.nodes) {
        return BRZ_ERROR_MEMORY;
    }
    brz_status status = brz_arena_run(&context->scratch, run_tree_job, &job);
    if (status != BRZ_OK) {
        brz_free_box_tree(context, &job.tree);
        return status;
    }
    *tree = job.tree;
    return BRZ_OK;
}

void brz_free_box_tree(Context *context, BoxTree *tree) {
    brz_free(context, tree->nodes);
    *tree = (BoxTree){0};
}

static double inverse_or_zero(double value) {
    return fabs(value) > 1e-300 ? 1 / value : 0;
}

RayQuery brz_ray_query(const BoxTree *tree, Vec3 origin, Vec3 direction, double reach) {
    Vec3 inverse = v3(inverse_or_zero(direction.x), inverse_or_zero(direction.y),
                      inverse_or_zero(direction.z));
    return (RayQuery){.tree = *tree, .origin = origin, .inverse = inverse, .reach = reach};
}

/* Narrows [*enter, *leave] to where the ray is between `low` and `high` on one axis. */
static inline bool cross_slab(double low, double high, double inverse, double *enter,
                              double *leave) {
    if (inverse == 0) {
        return low <= 0 && high >= 0;
    }
    *enter = larger(*enter, smaller(low * inverse, high * inverse));
    *leave = smaller(*leave, larger(low * inverse, high * inverse));
    return *enter <= *leave * (1 + 1e-14);
}

static inline bool ray_meets(const RayQuery *query, const BoxNode *node) {
    Box box = box_expand(box_of_node(node), query->radius);
    Vec3 low = v3_sub(box.low, query->origin);
    Vec3 high = v3_sub(box.high, query->origin);
    double enter = 0;
    double leave = query->reach;
    return cross_slab(low.x, high.x, query->inverse.x, &enter, &leave) &&
           cross_slab(low.y, high.y, query->inverse.y, &enter, &leave) &&
           cross_slab(low.z, high.z, query->inverse.z, &enter, &leave);
}

bool brz_ray_query_next(RayQuery *query, uint32_t *item) {
    for (uint32_t at = query->next; at < query->tree.node_count;) {
        const BoxNode *node = &query->tree.nodes[at];
        if (!ray_meets(query, node)) {
            at = node->end;
        } else if (node->item == BOX_TREE_BRANCH) {
            at++;
        } else {
            query->next = at + 1;
            *item = node->item;
            return true;
        }
    }
    return false;
}
