/* The shapes of the flat API. They go through the backend, so they need no C++ of their own. */
#include "base/def.h"
#include "fracture/fracture.h"
#include "physics/flat_shape.h"
#include "physics/shape.h"
#include "world/world.h"

#define MIN_SIZE 1e-5
#define MAX_SIZE 1e6

static brz_status check_size(brz_world *world, const char *name, float size) {
    REQUIRE_PHYSICS(world);
    return brz_check_range(&world->context, name, size, MIN_SIZE, MAX_SIZE);
}

static brz_status create(brz_world *world, ShapePart part, brz_bullet_shape *shape) {
    REQUIRE(&world->context, shape);
    return brz_create_flat_shape(world->physics, &part, 1, shape);
}

static ShapePart part_of(ShapeKind kind, Vec3 scale) {
    ShapePart part = {.kind = kind, .scale = scale, .pose = pose_identity()};
    return part;
}

/* The shortest turn from the y axis to a unit vector. */
static Quat turn_from_y(Vec3 to) {
    Quat half_turn = {1, 0, 0, 0};
    return to.y < -1 + 1e-12 ? half_turn : quat_normalize((Quat){to.z, 0, -to.x, 1 + to.y});
}

brz_status brz_bullet_shape_create_box(brz_world *world, brz_vec3 half_extents,
                                       brz_bullet_shape *shape) {
    TRY(check_size(world, "half_extents.x", half_extents.x));
    TRY(check_size(world, "half_extents.y", half_extents.y));
    TRY(check_size(world, "half_extents.z", half_extents.z));
    return create(world, part_of(SHAPE_BOX, v3_widen(half_extents)), shape);
}

brz_status brz_bullet_shape_create_sphere(brz_world *world, float radius, brz_bullet_shape *shape) {
    TRY(check_size(world, "radius", radius));
    return create(world, part_of(SHAPE_SPHERE, v3(radius, radius, radius)), shape);
}

static brz_status create_round(brz_world *world, ShapeKind kind, float radius, float height,
                               brz_axis axis, brz_bullet_shape *shape) {
    TRY(check_size(world, "radius", radius));
    TRY(check_size(world, "height", height));
    TRY(brz_check_range(&world->context, "axis", axis, BRZ_AXIS_X, BRZ_AXIS_Z));
    ShapePart part = part_of(kind, v3(radius, height, radius));
    part.pose.rotation = turn_from_y(v3_axis((int)axis));
    return create(world, part, shape);
}

brz_status brz_bullet_shape_create_cylinder(brz_world *world, float radius, float height,
                                            brz_axis axis, brz_bullet_shape *shape) {
    return create_round(world, SHAPE_CYLINDER, radius, height, axis, shape);
}

brz_status brz_bullet_shape_create_capsule(brz_world *world, float radius, float height,
                                           brz_axis axis, brz_bullet_shape *shape) {
    return create_round(world, SHAPE_CAPSULE, radius, height, axis, shape);
}

brz_status brz_bullet_shape_create_plane(brz_world *world, brz_vec3 normal,
                                         brz_bullet_shape *shape) {
    REQUIRE_PHYSICS(world);
    TRY(brz_check_direction(&world->context, "normal", v3_widen(normal)));
    ShapePart part = part_of(SHAPE_PLANE, v3(1, 1, 1));
    part.pose.rotation = turn_from_y(v3_normalize(v3_widen(normal)));
    return create(world, part, shape);
}

brz_status brz_bullet_shape_create_hull(brz_world *world, const brz_vec3 *points, uint32_t count,
                                        brz_bullet_shape *shape) {
    REQUIRE_PHYSICS(world);
    Context *context = &world->context;
    REQUIRE(context, points);
    TRY(brz_check_range(context, "count", count, 1, 3.0 * MESH_MAX_TRIANGLES));
    for (uint32_t i = 0; i < count; i++) {
        TRY(brz_check_vector(context, "a point", v3_widen(points[i])));
    }
    ShapePart part = part_of(SHAPE_HULLS, v3(1, 1, 1));
    TRY(brz_collider_from_points(context, points, count, &part.collider));
    brz_status status = create(world, part, shape);
    brz_release_collider(context, part.collider);
    return status;
}

brz_status brz_bullet_shape_create_hulls(brz_world *world, brz_mesh mesh, brz_bullet_shape *shape) {
    REQUIRE_PHYSICS(world);
    Mesh *found = brz_resolve_mesh(&world->context, mesh, "mesh");
    if (!found) {
        return BRZ_ERROR_HANDLE;
    }
    ShapePart part = part_of(SHAPE_HULLS, v3(1, 1, 1));
    TRY(brz_fit_collider(&world->context, found, &part.collider));
    return create(world, part, shape);
}

brz_status brz_bullet_shape_create_triangles(brz_world *world, brz_mesh mesh,
                                             brz_bullet_shape *shape) {
    REQUIRE_PHYSICS(world);
    ShapePart part = part_of(SHAPE_TRIANGLES, v3(1, 1, 1));
    part.mesh = brz_resolve_mesh(&world->context, mesh, "mesh");
    return part.mesh ? create(world, part, shape) : BRZ_ERROR_HANDLE;
}

typedef ARRAY(ShapePart) PartList;

static brz_status add_child(Physics *physics, PartList *parts, brz_bullet_shape shape,
                            brz_pose pose, uint32_t child) {
    const FlatShape *flat = brz_resolve_flat_shape(physics, shape, "a child shape");
    if (!flat) {
        return BRZ_ERROR_HANDLE;
    }
    TRY(brz_check_pose(physics->context, "a child's pose", pose));
    if (!ARRAY_RESERVE(physics->context, parts, flat->shape->part_count)) {
        return BRZ_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < flat->shape->part_count; i++) {
        ShapePart part = flat->shape->parts[i];
        part.pose = pose_mul(pose_widen(pose), part.pose);
        part.tag = child;
        ARRAY_APPEND(parts, part);
    }
    return BRZ_OK;
}

brz_status brz_bullet_shape_create_compound(brz_world *world, const brz_bullet_shape *shapes,
                                            const brz_pose *poses, uint32_t count,
                                            brz_bullet_shape *shape) {
    REQUIRE_PHYSICS(world);
    Context *context = &world->context;
    REQUIRE(context, shapes);
    REQUIRE(context, poses);
    REQUIRE(context, shape);
    TRY(brz_check_range(context, "count", count, 1, 1e6));
    PartList parts = {0};
    brz_status status = BRZ_OK;
    for (uint32_t i = 0; i < count && status == BRZ_OK; i++) {
        status = add_child(world->physics, &parts, shapes[i], poses[i], i);
    }
    if (status == BRZ_OK) {
        status = brz_create_flat_shape(world->physics, parts.items, parts.count, shape);
    }
    ARRAY_FREE(context, &parts);
    return status;
}

brz_status brz_bullet_shape_destroy(brz_world *world, brz_bullet_shape shape) {
    REQUIRE_PHYSICS(world);
    FlatShape *flat = brz_resolve_flat_shape(world->physics, shape, "shape");
    if (!flat) {
        return BRZ_ERROR_HANDLE;
    }
    brz_destroy_flat_shape(world->physics, flat);
    return BRZ_OK;
}
