/* What we keep of a shape besides the engine's object. */
#ifndef BRZ_PHYSICS_SHAPE_H
#define BRZ_PHYSICS_SHAPE_H

#include "physics/body.h"

typedef struct Leaf {
    uint32_t part;
    bool is_removed;
} Leaf;

typedef struct TaggedLeaf {
    uint32_t tag, leaf;
} TaggedLeaf;

struct Shape {
    void *native;
    ShapePart *parts; /* in the order of the leaves; it holds what they point to */
    Leaf *leaves;
    TaggedLeaf *by_tag;
    uint32_t part_count, leaf_count, leaves_left;
    uint32_t references;
    float thickness; /* m from a leaf's centre to its nearest face, on average */
    float radius;    /* m from the origin to the furthest point, or a little more */
    bool has_materials;
    bool is_concave;
};

/* The place in `by_tag` of the first leaf with this tag or a higher one. */
uint32_t brz_first_with_tag(const Shape *shape, uint32_t tag);

static inline uint32_t leaves_of(const ShapePart *part) {
    return part->kind == SHAPE_HULLS ? part->collider->hull_count : 1;
}

static inline const ShapePart *part_of_leaf(const Shape *shape, uint32_t leaf) {
    return &shape->parts[shape->leaves[leaf].part];
}

/* The engine may name a leaf that is not there: a triangle, or a child of a nested compound. */
static inline uint32_t tag_of_leaf(const Body *body, uint32_t leaf) {
    if (!body || !body->shape) {
        return leaf;
    }
    return part_of_leaf(body->shape, leaf < body->shape->leaf_count ? leaf : 0)->tag;
}

#endif
