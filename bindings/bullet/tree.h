// Keeps the broadphase's tree shallow as bodies are added.
#ifndef BRZ_BULLET_TREE_H
#define BRZ_BULLET_TREE_H

#include <BulletCollision/BroadphaseCollision/btDbvt.h>

namespace brz {
namespace shim {

inline btScalar half_area_of(const btDbvtVolume &volume) {
    btVector3 size = volume.Lengths();
    return size.x() * size.y() + size.y() * size.z() + size.z() * size.x();
}

// Swaps a child of the node with a grandchild, if that makes the other child's box smaller.
inline void rotate_node(btDbvtNode &node) {
    btScalar most_saved = 0;
    int best_side = -1, best_grandchild = 0;
    btDbvtVolume best_volume = node.volume, volume = node.volume;
    for (int side = 0; side < 2; side++) {
        const btDbvtNode &child = *node.childs[side];
        for (int k = 0; k < 2 && child.isinternal(); k++) {
            Merge(node.childs[!side]->volume, child.childs[!k]->volume, volume);
            btScalar saved = half_area_of(child.volume) - half_area_of(volume);
            if (saved > most_saved) {
                most_saved = saved;
                best_side = side;
                best_grandchild = k;
                best_volume = volume;
            }
        }
    }
    if (best_side >= 0) {
        btDbvtNode &child = *node.childs[best_side];
        btSwap(node.childs[!best_side], child.childs[best_grandchild]);
        node.childs[!best_side]->parent = &node;
        child.childs[best_grandchild]->parent = &child;
        child.volume = best_volume;
    }
}

// Bullet puts a new leaf beside the nearest one and leaves it at that, so bodies that come in rows
// make chains, and each takes longer to add than the one before.
inline void rotate_ancestors(const btDbvtNode &leaf) {
    for (btDbvtNode *node = leaf.parent; node; node = node->parent) {
        rotate_node(*node);
    }
    // A leaf that was put beside the floor is beside all the rest by now, and has to sink into it.
    for (btDbvtNode *parent = nullptr; parent != leaf.parent;) {
        parent = leaf.parent;
        rotate_node(*parent);
    }
}

} // namespace shim
} // namespace brz

#endif
