#include "leaves.h"

/* m; pybullet's own margin for hulls, which thin ones must stay under. */
#define USUAL_MARGIN 0.001
#define MARGIN_SHARE 0.1

static Leaves *allocate_leaves(Context *context, size_t count) {
    return brz_allocate(context, 1, sizeof(Leaves) + count * sizeof(ConvexLeaf));
}

void brz_py_free_leaves(Context *context, Leaves *leaves) {
    for (uint32_t i = 0; leaves && i < leaves->count; i++) {
        brz_free(context, leaves->items[i].memory);
    }
    brz_free(context, leaves);
}

ConvexLeaf brz_py_primitive_leaf(ShapeKind kind, Vec3 size, Pose pose) {
    double radius = kind == SHAPE_BOX      ? v3_length(size)
                    : kind == SHAPE_SPHERE ? size.x
                                           : size.x + size.y / 2;
    return (ConvexLeaf){.outline = {.kind = kind, .pose = pose, .size = size},
                        .centre = pose.position,
                        .radius = radius};
}

static ConvexLeaf hull_leaf(const brz_vec3 *points, uint32_t count, void *memory) {
    ConvexLeaf leaf = {.outline = {.kind = SHAPE_HULLS,
                                   .pose = pose_identity(),
                                   .points = points,
                                   .point_count = count},
                       .memory = memory};
    for (uint32_t i = 0; i < count; i++) {
        leaf.centre = v3_add_scaled(leaf.centre, v3_widen(points[i]), 1.0 / count);
    }
    for (uint32_t i = 0; i < count; i++) {
        leaf.radius = larger(leaf.radius, v3_distance(leaf.centre, v3_widen(points[i])));
    }
    return leaf;
}

static void add_leaf(Leaves *leaves, ConvexLeaf leaf) {
    leaf.outline.leaf = leaves->count;
    leaves->radius = larger(leaves->radius, v3_length(leaf.centre) + leaf.radius);
    leaves->items[leaves->count++] = leaf;
}

static brz_status add_hull(Context *context, Leaves *leaves, const ShapePart *part,
                           const Hull *hull) {
    size_t size = (brz_polytope_size(hull) + 15) / 16 * 16;
    char *memory = brz_allocate(context, 1, size + hull->vertex_count * sizeof(brz_vec3));
    if (!memory) {
        return BRZ_ERROR_MEMORY;
    }
    const Polytope *polytope =
        brz_make_polytope(hull, part->scale, part->pose, leaves->margin, memory);
    brz_vec3 *points = (brz_vec3 *)(memory + size);
    for (uint32_t i = 0; i < hull->vertex_count; i++) {
        points[i] = polytope_vertex(polytope, i);
    }
    ConvexLeaf leaf = hull_leaf(points, hull->vertex_count, memory);
    leaf.polytope = polytope;
    leaf.tag = part->tag;
    add_leaf(leaves, leaf);
    return BRZ_OK;
}

brz_status brz_py_leaves_from_parts(Context *context, const ShapePart *parts, uint32_t count,
                                    Leaves **leaves) {
    size_t total = 0;
    double margin = USUAL_MARGIN;
    for (const ShapePart *part = parts; part < parts + count; part++) {
        if (part->kind != SHAPE_HULLS) {
            return FAIL(context, BRZ_ERROR_UNSUPPORTED,
                        "in pybullet, our bodies are made of hulls");
        }
        for (uint32_t i = 0; i < part->collider->hull_count; i++, total++) {
            double thickness = brz_hull_thickness(&part->collider->hulls[i], part->scale);
            margin = smaller(margin, MARGIN_SHARE * thickness);
        }
    }
    Leaves *made = allocate_leaves(context, total);
    if (!made) {
        return BRZ_ERROR_MEMORY;
    }
    made->margin = margin;
    for (const ShapePart *part = parts; part < parts + count; part++) {
        for (uint32_t i = 0; i < part->collider->hull_count; i++) {
            if (add_hull(context, made, part, &part->collider->hulls[i]) != BRZ_OK) {
                brz_py_free_leaves(context, made);
                return BRZ_ERROR_MEMORY;
            }
        }
    }
    *leaves = made;
    return BRZ_OK;
}

static bool add_listed_leaf(Context *context, Leaves *leaves, PyObject *item) {
    const char *name = NULL;
    Pose pose;
    Vec3 size;
    const char *bytes = NULL;
    Py_ssize_t length = 0;
    if (!PyArg_ParseTuple(item, "s" POSE VEC "y#", &name, INTO_POSE(pose), INTO_VEC(size), &bytes,
                          &length)) {
        return false;
    }
    if (strcmp(name, "hull") == 0) {
        brz_vec3 *points = brz_allocate(context, 1, (size_t)length);
        if (!points) {
            PyErr_NoMemory();
            return false;
        }
        memcpy(points, bytes, (size_t)length);
        add_leaf(leaves, hull_leaf(points, (uint32_t)((size_t)length / sizeof *points), points));
        return true;
    }
    ShapeKind kind = strcmp(name, "box") == 0       ? SHAPE_BOX
                     : strcmp(name, "sphere") == 0  ? SHAPE_SPHERE
                     : strcmp(name, "capsule") == 0 ? SHAPE_CAPSULE
                                                    : SHAPE_CYLINDER;
    if (kind == SHAPE_CAPSULE || kind == SHAPE_CYLINDER) {
        /* pybullet's lie along z, and the core's along y. */
        pose.rotation = quat_mul(pose.rotation, quat_normalize((Quat){1, 0, 0, 1}));
    }
    add_leaf(leaves, brz_py_primitive_leaf(kind, size, pose));
    return true;
}

Leaves *brz_py_leaves_from_list(Context *context, PyObject *list) {
    Py_ssize_t count = PyList_Size(list);
    Leaves *leaves = count < 0 ? NULL : allocate_leaves(context, (size_t)count);
    if (!leaves && count >= 0) {
        PyErr_NoMemory();
    }
    for (Py_ssize_t i = 0; leaves && i < count; i++) {
        if (!add_listed_leaf(context, leaves, PyList_GetItem(list, i))) {
            brz_py_free_leaves(context, leaves);
            return NULL;
        }
    }
    return leaves;
}

uint32_t brz_py_leaf_at(const Leaves *leaves, Vec3 point) {
    uint32_t nearest = 0;
    double least = INFINITY;
    for (uint32_t i = 0; i < leaves->count; i++) {
        const ConvexLeaf *leaf = &leaves->items[i];
        double gap = v3_distance(point, leaf->centre) - leaf->radius;
        if (leaf->is_removed || gap >= least) {
            continue;
        }
        for (uint32_t f = 0; leaf->polytope && f < leaf->polytope->face_count; f++) {
            HullFace face = polytope_face(leaf->polytope, f);
            gap = larger(gap, v3_dot(v3_widen(face.normal), point) - face.offset);
        }
        if (gap < least) {
            least = gap;
            nearest = i;
        }
    }
    return nearest;
}

/* In the outline's own frame. The core of a sphere is a point, and that of a capsule a line. */
static Vec3 furthest_in_core(const LeafOutline *outline, Vec3 way) {
    Vec3 size = outline->size;
    if (outline->kind == SHAPE_BOX) {
        return v3(copysign(size.x, way.x), copysign(size.y, way.y), copysign(size.z, way.z));
    }
    if (outline->kind != SHAPE_HULLS) {
        Vec3 end = v3(0, outline->kind == SHAPE_SPHERE ? 0 : copysign(size.y / 2, way.y), 0);
        return outline->kind == SHAPE_CYLINDER
                   ? v3_add_scaled(end, v3_normalize(v3(way.x, 0, way.z)), size.x)
                   : end;
    }
    Vec3 furthest = v3(0, 0, 0);
    double most = -INFINITY;
    for (uint32_t i = 0; i < outline->point_count; i++) {
        Vec3 point = v3_widen(outline->points[i]);
        if (v3_dot(point, way) > most) {
            most = v3_dot(point, way);
            furthest = point;
        }
    }
    return furthest;
}

static Vec3 support(const void *core, Vec3 direction) {
    const PlacedLeaf *placed = core;
    const LeafOutline *outline = &placed->leaf->outline;
    Vec3 way =
        quat_unrotate(outline->pose.rotation, quat_unrotate(placed->body_pose.rotation, direction));
    Vec3 point = pose_apply(outline->pose, furthest_in_core(outline, way));
    return pose_apply(placed->body_pose, v3_lerp(placed->leaf->centre, point, placed->scale));
}

Convex brz_py_convex(const PlacedLeaf *placed) {
    const LeafOutline *outline = &placed->leaf->outline;
    bool is_round = outline->kind == SHAPE_SPHERE || outline->kind == SHAPE_CAPSULE;
    return (Convex){support, placed, is_round ? placed->scale * outline->size.x : 0};
}

Box brz_py_leaf_bounds(const ConvexLeaf *leaf, Pose body_pose) {
    PlacedLeaf placed = {leaf, body_pose, 1};
    Box box = box_empty();
    for (int axis = 0; axis < 3; axis++) {
        box = box_include(box, support(&placed, v3_axis(axis)));
        box = box_include(box, support(&placed, v3_scale(v3_axis(axis), -1)));
    }
    return box_expand(box, brz_py_convex(&placed).radius);
}
