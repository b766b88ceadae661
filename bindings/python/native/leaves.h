/* Shapes as lists of convex leaves. pybullet has no sweeps and does not say which child of a
 * compound was touched, so those questions are answered from these. */
#ifndef BRZ_PYTHON_LEAVES_H
#define BRZ_PYTHON_LEAVES_H

#include "binding.h"

#include "collision/polytope.h"
#include "geometry/convex_cast.h"
#include "physics/backend.h"

typedef struct ConvexLeaf {
    LeafOutline outline;
    const Polytope *polytope; /* of a hull of ours, in the body's frame; else null */
    void *memory;
    Vec3 centre; /* of a sphere about it, in the body's frame */
    double radius;
    uint32_t tag;
    bool is_removed;
} ConvexLeaf;

/* With no leaves, it is a shape that pybullet does not show: terrain, or a concave mesh. */
typedef struct Leaves {
    uint32_t count;
    double radius; /* about the body's origin */
    double margin; /* m by which pybullet is to inflate the polytopes' cores */
    ConvexLeaf items[];
} Leaves;

brz_status brz_py_leaves_from_parts(Context *context, const ShapePart *parts, uint32_t count,
                                    Leaves **leaves);
/* From what Link.outline() returns. Null, with an exception set, on failure. */
Leaves *brz_py_leaves_from_list(Context *context, PyObject *list);
void brz_py_free_leaves(Context *context, Leaves *leaves);

/* The leaf on which a point in the body's frame lies, or nearest to which. */
uint32_t brz_py_leaf_at(const Leaves *leaves, Vec3 point);

/* A leaf in the world, shrunk about its centre by `scale`. */
typedef struct PlacedLeaf {
    const ConvexLeaf *leaf;
    Pose body_pose;
    double scale;
} PlacedLeaf;

/* It points to `placed`. */
Convex brz_py_convex(const PlacedLeaf *placed);
Box brz_py_leaf_bounds(const ConvexLeaf *leaf, Pose body_pose);
/* A box or a sphere, with a size as in a ShapePart. */
ConvexLeaf brz_py_primitive_leaf(ShapeKind kind, Vec3 size, Pose pose);

#endif
