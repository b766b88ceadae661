#include "base/def.h"
#include "geometry/primitives.h"
#include "geometry/solid.h"
#include "world/world.h"

#include <stdio.h>

brz_status brz_mesh_create(brz_world *world, const brz_mesh_def *def, brz_mesh *mesh) {
    REQUIRE_WORLD(world);
    Context *context = &world->context;
    REQUIRE(context, mesh);
    Mesh *made = NULL;
    TRY(brz_mesh_from_def(context, def, &made));
    return brz_give_mesh(context, made, mesh);
}

brz_status brz_mesh_create_box(brz_world *world, brz_vec3 half_extents, uint32_t material,
                               brz_mesh *mesh) {
    REQUIRE_WORLD(world);
    Context *context = &world->context;
    REQUIRE(context, mesh);
    Mesh *made = NULL;
    TRY(brz_make_box_mesh(context, v3_widen(half_extents), material, &made));
    return brz_give_mesh(context, made, mesh);
}

static brz_status create_round(brz_world *world, RoundShape shape, uint32_t material,
                               brz_mesh *mesh) {
    REQUIRE_WORLD(world);
    Context *context = &world->context;
    REQUIRE(context, mesh);
    Mesh *made = NULL;
    TRY(brz_make_round_mesh(context, shape, material, &made));
    return brz_give_mesh(context, made, mesh);
}

brz_status brz_mesh_create_sphere(brz_world *world, float radius, uint32_t material,
                                  brz_mesh *mesh) {
    return create_round(world, (RoundShape){ROUND_SPHERE, radius, 0, BRZ_AXIS_Y}, material, mesh);
}

brz_status brz_mesh_create_cylinder(brz_world *world, float radius, float height, brz_axis axis,
                                    uint32_t material, brz_mesh *mesh) {
    return create_round(world, (RoundShape){ROUND_CYLINDER, radius, height, axis}, material, mesh);
}

brz_status brz_mesh_create_cone(brz_world *world, float radius, float height, brz_axis axis,
                                uint32_t material, brz_mesh *mesh) {
    return create_round(world, (RoundShape){ROUND_CONE, radius, height, axis}, material, mesh);
}

brz_status brz_mesh_create_capsule(brz_world *world, float radius, float height, brz_axis axis,
                                   uint32_t material, brz_mesh *mesh) {
    return create_round(world, (RoundShape){ROUND_CAPSULE, radius, height, axis}, material, mesh);
}

brz_status brz_mesh_create_hull(brz_world *world, const brz_vec3 *points, uint32_t count,
                                uint32_t material, brz_mesh *mesh) {
    REQUIRE_WORLD(world);
    Context *context = &world->context;
    REQUIRE(context, mesh);
    Mesh *made = NULL;
    TRY(brz_make_hull_mesh(context, points, count, material, &made));
    return brz_give_mesh(context, made, mesh);
}

static brz_status read_instance(Context *context, const brz_mesh *meshes, const brz_pose *poses,
                                const brz_vec3 *scales, uint32_t index, MeshInstance *instance) {
    char name[32];
    (void)snprintf(name, sizeof name, "meshes[%u]", index);
    *instance = (MeshInstance){brz_resolve_mesh(context, meshes[index], name), pose_identity(),
                               scales ? v3_widen(scales[index]) : v3(1, 1, 1)};
    if (!instance->mesh) {
        return BRZ_ERROR_HANDLE;
    }
    if (poses) {
        (void)snprintf(name, sizeof name, "poses[%u]", index);
        TRY(brz_check_pose(context, name, poses[index]));
        instance->pose = pose_widen(poses[index]);
    }
    (void)snprintf(name, sizeof name, "scales[%u]", index);
    TRY(brz_check_vector(context, name, instance->scale));
    if (instance->scale.x * instance->scale.y * instance->scale.z == 0) {
        return FAIL(context, BRZ_ERROR_ARGUMENT, "%s is zero along an axis", name);
    }
    return BRZ_OK;
}

brz_status brz_mesh_merge(brz_world *world, const brz_mesh *meshes, const brz_pose *poses,
                          const brz_vec3 *scales, uint32_t count, brz_mesh *merged) {
    REQUIRE_WORLD(world);
    Context *context = &world->context;
    REQUIRE(context, meshes);
    REQUIRE(context, merged);
    TRY(brz_check_range(context, "count", count, 1, MESH_MAX_TRIANGLES));
    MeshInstance *instances = NEW_ARRAY(context, MeshInstance, count);
    brz_status status = instances ? BRZ_OK : BRZ_ERROR_MEMORY;
    for (uint32_t i = 0; i < count && status == BRZ_OK; i++) {
        status = read_instance(context, meshes, poses, scales, i, &instances[i]);
    }
    Mesh *made = NULL;
    if (status == BRZ_OK) {
        status = brz_merge_meshes(context, instances, count, &made);
    }
    brz_free(context, instances);
    return status == BRZ_OK ? brz_give_mesh(context, made, merged) : status;
}

brz_status brz_mesh_get_view_sized(brz_world *world, brz_mesh mesh, brz_mesh_view *view,
                                   size_t size) {
    REQUIRE_WORLD(world);
    Context *context = &world->context;
    REQUIRE(context, view);
    const Mesh *found = brz_resolve_mesh(context, mesh, "mesh");
    if (!found) {
        return BRZ_ERROR_HANDLE;
    }
    brz_mesh_view result = {.positions = found->positions,
                            .normals = found->normals,
                            .uvs = found->uvs,
                            .colors = found->colors,
                            .tangents = found->tangents,
                            .second_uvs = found->second_uvs,
                            .user_floats = found->user_floats,
                            .piece_indices = found->piece_indices,
                            .indices = found->indices,
                            .ranges = found->ranges,
                            .vertex_count = found->vertex_count,
                            .index_count = found->index_count,
                            .range_count = found->range_count,
                            .low = v3_narrow(found->bounds.low),
                            .high = v3_narrow(found->bounds.high)};
    brz_copy_result(view, size, &result, sizeof result);
    return BRZ_OK;
}

brz_status brz_mesh_repair(brz_world *world, brz_mesh mesh, const brz_repair_def *def,
                           brz_mesh *repaired) {
    REQUIRE_WORLD(world);
    Context *context = &world->context;
    REQUIRE(context, repaired);
    const Mesh *found = brz_resolve_mesh(context, mesh, "mesh");
    if (!found) {
        return BRZ_ERROR_HANDLE;
    }
    Mesh *made = NULL;
    TRY(brz_repair_mesh(context, found, def, &made));
    return brz_give_mesh(context, made, repaired);
}

brz_status brz_mesh_get_report_sized(brz_world *world, brz_mesh mesh, brz_mesh_report *report,
                                     size_t size) {
    REQUIRE_WORLD(world);
    Context *context = &world->context;
    REQUIRE(context, report);
    Mesh *found = brz_resolve_mesh(context, mesh, "mesh");
    if (!found) {
        return BRZ_ERROR_HANDLE;
    }
    Solid *solid = NULL;
    TRY(brz_make_solid(context, found, &solid));
    brz_copy_result(report, size, &solid->report, sizeof solid->report);
    return BRZ_OK;
}

brz_status brz_mesh_destroy(brz_world *world, brz_mesh mesh) {
    REQUIRE_WORLD(world);
    Context *context = &world->context;
    Mesh *found = brz_resolve_mesh(context, mesh, "mesh");
    if (!found) {
        return BRZ_ERROR_HANDLE;
    }
    if (!found->user_owned) {
        return FAIL(context, BRZ_ERROR_STATE,
                    "mesh is not the caller's to destroy: it was lent, or destroyed already");
    }
    found->user_owned = false;
    brz_release_mesh(context, found);
    return BRZ_OK;
}
