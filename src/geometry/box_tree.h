/* A bounding volume hierarchy over numbered boxes. Nodes are in depth-first order and know where
 * their subtree ends, so a query needs no stack and no callback:
 *
 *     BoxQuery query = box_query(&tree, box);
 *     for (uint32_t item; box_query_next(&query, &item);) { ... }
 *
 * Boxes are kept as floats, rounded outward: a query misses nothing, and may give a near miss.
 * The order of the results depends on the boxes alone. */
#ifndef BRZ_GEOMETRY_BOX_TREE_H
#define BRZ_GEOMETRY_BOX_TREE_H

#include "base/context.h"
#include "base/vector.h"

#define BOX_TREE_BRANCH UINT32_MAX

typedef struct BoxNode {
    brz_vec3 low, high;
    uint32_t item; /* or BOX_TREE_BRANCH, whose first child is the next node */
    uint32_t end;  /* the first node after this subtree */
} BoxNode;

/* Zeroed, it is empty. */
typedef struct BoxTree {
    BoxNode *nodes;
    uint32_t node_count;
} BoxTree;

/* In the arena. Item i is boxes[i], and none is empty. */
BoxTree brz_build_box_tree(Arena *arena, const Box *boxes, uint32_t count);
/* In the arena. Item t is the triangle of the points triangles[3t] to triangles[3t + 2]. */
BoxTree brz_build_triangle_tree(Arena *arena, const brz_vec3 *points, const uint32_t *triangles,
                                uint32_t count);
/* A tree that lasts until brz_free_box_tree(). */
brz_status brz_create_box_tree(Context *context, const Box *boxes, uint32_t count, BoxTree *tree);
void brz_free_box_tree(Context *context, BoxTree *tree);

static inline Box box_of_node(const BoxNode *node) {
    Box box = {v3_widen(node->low), v3_widen(node->high)};
    return box;
}

typedef struct BoxQuery {
    BoxTree tree;
    uint32_t next;
    Box box;
} BoxQuery;

static inline BoxQuery box_query(const BoxTree *tree, Box box) {
    BoxQuery query = {*tree, 0, box};
    return query;
}

/* Gives the next item whose box overlaps or touches the query's. */
static inline bool box_query_next(BoxQuery *query, uint32_t *item) {
    for (uint32_t at = query->next; at < query->tree.node_count;) {
        const BoxNode *node = &query->tree.nodes[at];
        if (!box_overlaps(box_of_node(node), query->box)) {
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

/* The points origin + t * direction, for t from 0 to `reach`. */
typedef struct RayQuery {
    BoxTree tree;
    uint32_t next;
    Vec3 origin, inverse;
    double radius; /* by which every box is grown, for a swept shape; starts at 0 */
    double reach;  /* shorten it at each hit to find the nearest sooner */
} RayQuery;

RayQuery brz_ray_query(const BoxTree *tree, Vec3 origin, Vec3 direction, double reach);
/* Gives the next item whose box the ray meets, in no order of distance. */
bool brz_ray_query_next(RayQuery *query, uint32_t *item);

#endif
