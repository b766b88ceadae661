#include "physics/shape.h"

#include "collision/polytope.h"
#include "physics/physics.h"

#include <stdlib.h>

typedef struct Extent {
    double thickness, radius;
} Extent;

static Vec3 absolute(Vec3 v) {
    return v3_max(v, v3_scale(v, -1));
}

static double least(Vec3 v) {
    return smaller(v.x, smaller(v.y, v.z));
}

static Extent extent_of_hull(const Hull *hull, const ShapePart *part) {
    Vec3 origin = pose_unapply(part->pose, v3(0, 0, 0));
    double furthest = 0;
    for (uint32_t i = 0; i < hull->vertex_count; i++) {
        Vec3 vertex = v3_widen(hull->vertices[i]);
        Vec3 arm = v3_sub(v3_mul(vertex, part->scale), origin);
        furthest = larger(furthest, v3_dot(arm, arm));
    }
    Extent extent = {brz_hull_thickness(hull, part->scale), sqrt(furthest)};
    return extent;
}

static Extent extent_of_primitive(const ShapePart *part) {
    Vec3 size = absolute(part->scale);
    Extent extent = {size.x, size.x};
    if (part->kind == SHAPE_BOX) {
        extent = (Extent){least(size), v3_length(size)};
    } else if (part->kind == SHAPE_CAPSULE) {
        extent.radius += size.y / 2;
    } else if (part->kind == SHAPE_CYLINDER || part->kind == SHAPE_CONE) {
        extent = (Extent){smaller(size.x, size.y / 2), size.x + size.y / 2};
    }
    extent.radius += v3_length(part->pose.position);
    return extent;
}

static int compare_tagged(const void *left, const void *right) {
    const TaggedLeaf *a = left;
    const TaggedLeaf *b = right;
    if (a->tag != b->tag) {
        return a->tag < b->tag ? -1 : 1;
    }
    return (a->leaf > b->leaf) - (a->leaf < b->leaf);
}

static void fill_leaves(Shape *shape, const ShapePart *parts, uint32_t count) {
    double thickness = 0;
    double radius = 0;
    bool is_sorted = true;
    uint32_t at = 0;
    for (const ShapePart *part = parts; part < parts + count; part++) {
        bool has_hulls = part->kind == SHAPE_HULLS;
        for (uint32_t i = 0; i < leaves_of(part); i++, at++) {
            Extent extent = has_hulls ? extent_of_hull(&part->collider->hulls[i], part)
                                      : extent_of_primitive(part);
            thickness += extent.thickness;
            radius = larger(radius, extent.radius);
            shape->leaves[at] = (Leaf){(uint32_t)(part - parts), false};
            shape->by_tag[at] = (TaggedLeaf){part->tag, at};
        }
        shape->parts[part - parts] = *part;
        retain_material(part->material);
        if (has_hulls) {
            retain_collider(part->collider);
        } else if (part->kind == SHAPE_TRIANGLES) {
            retain_mesh(part->mesh);
        }
        is_sorted &= part == parts || part[-1].tag <= part->tag;
        shape->has_materials |= part->material != NULL;
        shape->is_concave |= part->kind == SHAPE_TRIANGLES || part->kind == SHAPE_PLANE;
    }
    shape->thickness = (float)(thickness / at);
    shape->radius = (float)radius;
    if (!is_sorted) {
        qsort(shape->by_tag, at, sizeof *shape->by_tag, compare_tagged);
    }
}

brz_status brz_create_shape(Physics *physics, const ShapePart *parts, uint32_t count,
                            Shape **shape) {
    Context *context = physics->context;
    uint32_t leaf_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        leaf_count += leaves_of(&parts[i]);
    }
    if (leaf_count == 0) {
        return FAIL(context, BRZ_ERROR_ARGUMENT, "a shape needs at least one part");
    }
    size_t bytes =
        sizeof(Shape) + count * sizeof *parts + leaf_count * (sizeof(Leaf) + sizeof(TaggedLeaf));
    Shape *made = brz_allocate(context, 1, bytes);
    if (!made) {
        return BRZ_ERROR_MEMORY;
    }
    brz_status status =
        physics->backend->create_shape(physics->engine, parts, count, &made->native);
    if (status != BRZ_OK) {
        brz_free(context, made);
        return status;
    }
    made->parts = (ShapePart *)(made + 1);
    made->part_count = count;
    made->leaves = (Leaf *)(made->parts + count);
    made->by_tag = (TaggedLeaf *)(made->leaves + leaf_count);
    made->leaf_count = made->leaves_left = leaf_count;
    made->references = 1;
    fill_leaves(made, parts, count);
    *shape = made;
    return BRZ_OK;
}

Shape *brz_retain_shape(Shape *shape) {
    if (shape) {
        shape->references++;
    }
    return shape;
}

void brz_release_shape(Physics *physics, Shape *shape) {
    if (!shape || --shape->references > 0) {
        return;
    }
    physics->backend->destroy_shape(physics->engine, shape->native);
    for (const ShapePart *part = shape->parts; part < shape->parts + shape->part_count; part++) {
        brz_release_material(physics, part->material);
        if (part->kind == SHAPE_HULLS) {
            brz_release_collider(physics->context, part->collider);
        } else if (part->kind == SHAPE_TRIANGLES) {
            brz_release_mesh(physics->context, part->mesh);
        }
    }
    brz_free(physics->context, shape);
}

uint32_t brz_first_with_tag(const Shape *shape, uint32_t tag) {
    uint32_t low = 0;
    uint32_t high = shape->leaf_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (shape->by_tag[middle].tag < tag) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}
