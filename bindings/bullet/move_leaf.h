// Moves a leaf of the broadphase's tree to where it adds the least area.
#ifndef BRZ_BULLET_MOVE_LEAF_H
#define BRZ_BULLET_MOVE_LEAF_H

#include "tree.h"

namespace brz {
namespace shim {

inline btDbvtNode *&link_to(btDbvt &tree, const btDbvtNode &node) {
    return node.parent ? node.parent->childs[node.parent->childs[1] == &node] : tree.m_root;
}

inline void refit_from(btDbvtNode *node) {
    for (; node; node = node->parent) {
        btDbvtVolume before = node->volume;
        Merge(node->childs[0]->volume, node->childs[1]->volume, node->volume);
        if (!NotEqual(before, node->volume)) {
            return;
        }
    }
}

inline btScalar merged_area(const btDbvtVolume &a, const btDbvtVolume &b) {
    btDbvtVolume both = a;
    Merge(a, b, both);
    return half_area_of(both);
}

// The node beside which a box adds the least area, as far as one walk down can tell.
inline btDbvtNode *find_sibling(btDbvtNode *node, const btDbvtVolume &volume) {
    btDbvtNode *best = node;
    btScalar least = merged_area(node->volume, volume);
    btScalar above = 0; // what the ancestors grow by
    for (btScalar area = least; node->isinternal();) {
        above += area - half_area_of(node->volume);
        btScalar areas[2];
        btScalar bounds[2]; // on the cost of any place at or below each child
        for (int side = 0; side < 2; side++) {
            const btDbvtNode &child = *node->childs[side];
            areas[side] = merged_area(child.volume, volume);
            bounds[side] =
                child.isleaf()
                    ? SIMD_INFINITY
                    : above + areas[side] +
                          btMin(half_area_of(volume) - half_area_of(child.volume), btScalar(0));
            if (above + areas[side] < least) {
                least = above + areas[side];
                best = node->childs[side];
            }
        }
        int side = bounds[0] == bounds[1] ? areas[1] < areas[0] : bounds[1] < bounds[0];
        if (!(bounds[side] < least)) {
            break;
        }
        area = areas[side];
        node = node->childs[side];
    }
    return best;
}

// Bullet's own update goes by the distance of centres, and its tree then grows hundreds deep.
inline void move_leaf(btDbvt &tree, btDbvtNode &leaf, const btDbvtVolume &volume) {
    leaf.volume = volume;
    btDbvtNode *joint = leaf.parent;
    if (!joint) {
        return;
    }
    btDbvtNode *sibling = joint->childs[joint->childs[0] == &leaf];
    link_to(tree, *joint) = sibling;
    sibling->parent = joint->parent;
    refit_from(sibling->parent);
    sibling = find_sibling(tree.m_root, volume);
    link_to(tree, *sibling) = joint;
    joint->parent = sibling->parent;
    joint->childs[0] = sibling;
    joint->childs[1] = &leaf;
    sibling->parent = joint;
    Merge(sibling->volume, volume, joint->volume);
    refit_from(joint->parent);
    rotate_ancestors(leaf);
}

} // namespace shim
} // namespace brz

#endif
