#ifndef BRZ_BULLET_NEAR_LEAVES_H
#define BRZ_BULLET_NEAR_LEAVES_H

#include "shapes.h"

namespace brz {
namespace shim {

inline void stretch_box(btVector3 &low, btVector3 &high, const btVector3 &travel,
                        const btVector3 &reach) {
    low.setMin(low + travel);
    high.setMax(high + travel);
    low -= reach;
    high += reach;
}

// Finds the leaves of a compound that may be near to a shape, as that travels. A node must overlap
// it both along the compound's axes and along the shape's, since a floor is huge along any others.
class NearLeaves {
  public:
    NearLeaves(const CompoundShape &searched, const btTransform &at, const btCollisionShape &shape,
               const btTransform &shape_at, const btVector3 &travel, btScalar within)
        : compound(searched), distance(within), in_shape(shape_at.inverseTimes(at)),
          spread(in_shape.getBasis().absolute()) {
        const btVector3 reach(distance, distance, distance);
        if (shape.getShapeType() == STATIC_PLANE_PROXYTYPE) {
            plane = static_cast<const btStaticPlaneShape *>(&shape);
            distance +=
                btMax(plane->getPlaneNormal().dot(travel * shape_at.getBasis()), btScalar(0));
            return;
        }
        shape.getAabb(in_shape.inverse(), low, high);
        stretch_box(low, high, travel * at.getBasis(), reach);
        volume = btDbvtVolume::FromMM(low, high);
        if (shape.getShapeType() == BOX_SHAPE_PROXYTYPE) {
            is_box = true;
            low = travel * shape_at.getBasis() / 2;
            high = static_cast<const btBoxShape &>(shape).getHalfExtentsWithMargin() + reach +
                   low.absolute();
        }
    }

    template <typename Found> void find(Found found) const {
        descend(compound.getDynamicAabbTree()->m_root, found);
    }

  private:
    bool is_near(const btDbvtVolume &node) const {
        if (plane) {
            btVector3 normal = plane->getPlaneNormal() * in_shape.getBasis();
            btScalar height = plane->getPlaneNormal().dot(in_shape(node.Center()));
            return height - normal.absolute().dot(node.Extents()) <=
                   plane->getPlaneConstant() + distance;
        }
        if (!Intersect(node, volume)) {
            return false;
        }
        if (!is_box) {
            return true;
        }
        btVector3 gap = (in_shape(node.Center()) - low).absolute() - spread * node.Extents() - high;
        return gap[gap.maxAxis()] <= 0;
    }

    template <typename Found> void descend(const btDbvtNode *node, Found &found) const {
        for (; is_near(node->volume); node = node->childs[1]) {
            if (node->isleaf()) {
                found(compound.slots[node->dataAsInt].leaf);
                return;
            }
            descend(node->childs[0], found);
        }
    }

    const CompoundShape &compound;
    btScalar distance;
    btTransform in_shape;
    btMatrix3x3 spread;
    const btStaticPlaneShape *plane = nullptr;
    bool is_box = false;
    btDbvtVolume volume;
    btVector3 low, high; // for a box: the centre and half extents of its way, in its own frame
};

} // namespace shim
} // namespace brz

#endif
