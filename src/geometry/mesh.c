#include "geometry/mesh.h"

#include "base/def.h"
#include "geometry/draft.h"
#include "geometry/solid.h"

#include <string.h>

/* The next `count` floats of a block, or null if they are not wanted. */
static float *take_floats(float **next, bool is_wanted, size_t count) {
    *next += is_wanted ? count : 0;
    return is_wanted ? *next - count : NULL;
}

Mesh *brz_allocate_mesh(Context *context, MeshSize size) {
    size_t vertices = size.vertex_count;
    size_t vertex_bytes = 24U + (size.has_uvs ? 8U : 0U) + (size.has_colors ? 4U : 0U) +
                          (size.extras & MESH_TANGENTS ? 16U : 0U) +
                          (size.extras & MESH_SECOND_UVS ? 8U : 0U) +
                          (size.extras & MESH_USER_FLOATS ? 16U : 0U);
    Mesh *mesh =
        brz_allocate(context, 1,
                     sizeof(Mesh) + vertices * vertex_bytes + size.index_count * sizeof(uint32_t) +
                         size.range_count * sizeof(brz_mesh_range));
    if (!mesh) {
        return NULL;
    }
    mesh->positions = (brz_vec3 *)(mesh + 1);
    mesh->normals = mesh->positions + vertices;
    mesh->indices = (uint32_t *)(mesh->normals + vertices);
    mesh->ranges = (brz_mesh_range *)(mesh->indices + size.index_count);
    float *rest = (float *)(mesh->ranges + size.range_count);
    mesh->uvs = take_floats(&rest, size.has_uvs, 2 * vertices);
    mesh->tangents = take_floats(&rest, size.extras & MESH_TANGENTS, 4 * vertices);
    mesh->second_uvs = take_floats(&rest, size.extras & MESH_SECOND_UVS, 2 * vertices);
    mesh->user_floats = take_floats(&rest, size.extras & MESH_USER_FLOATS, 4 * vertices);
    mesh->colors = size.has_colors ? (uint8_t *)rest : NULL;
    mesh->extras = size.extras;
    mesh->vertex_count = size.vertex_count;
    mesh->index_count = size.index_count;
    mesh->range_count = size.range_count;
    mesh->references = 1;
    return mesh;
}

void brz_update_mesh_bounds(Mesh *mesh) {
    Box bounds = box_empty();
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        bounds = box_include(bounds, v3_widen(mesh->positions[mesh->indices[i]]));
    }
    mesh->bounds = bounds;
}

brz_status brz_copy_mesh(Context *context, const Mesh *mesh, Mesh **copy) {
    Mesh *made = brz_allocate_mesh(context, size_of_mesh(mesh));
    if (!made) {
        return BRZ_ERROR_MEMORY;
    }
    size_t vertices = mesh->vertex_count;
    memcpy(made->positions, mesh->positions, vertices * sizeof(brz_vec3));
    memcpy(made->normals, mesh->normals, vertices * sizeof(brz_vec3));
    memcpy(made->indices, mesh->indices, mesh->index_count * sizeof(uint32_t));
    memcpy(made->ranges, mesh->ranges, mesh->range_count * sizeof(brz_mesh_range));
    if (mesh->uvs) {
        memcpy(made->uvs, mesh->uvs, 2 * vertices * sizeof(float));
    }
    if (mesh->colors) {
        memcpy(made->colors, mesh->colors, 4 * vertices);
    }
    brz_copy_extras(made, 0, mesh);
    made->bounds = mesh->bounds;
    made->is_piece = mesh->is_piece;
    *copy = made;
    return BRZ_OK;
}

brz_status brz_transform_mesh(Context *context, const Mesh *mesh, Pose pose, Vec3 scale,
                              Mesh **moved) {
    TRY(brz_copy_mesh(context, mesh, moved));
    Mesh *made = *moved;
    Vec3 normal_scale = v3(1 / scale.x, 1 / scale.y, 1 / scale.z);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        Vec3 normal = v3_normalize(v3_mul(v3_widen(mesh->normals[i]), normal_scale));
        made->positions[i] =
            v3_narrow(pose_apply(pose, v3_mul(v3_widen(mesh->positions[i]), scale)));
        made->normals[i] = v3_narrow(quat_rotate(pose.rotation, normal));
    }
    Affine transform = affine_from(pose, scale);
    for (size_t i = 0; made->tangents && i < mesh->vertex_count; i++) {
        brz_transform_tangent(&made->tangents[4 * i], &transform);
    }
    if (scale.x * scale.y * scale.z < 0) {
        for (uint32_t i = 0; i < mesh->index_count; i += 3) {
            made->indices[i + 1] = mesh->indices[i + 2];
            made->indices[i + 2] = mesh->indices[i + 1];
        }
    }
    brz_update_mesh_bounds(made);
    return BRZ_OK;
}

typedef struct MergeJob {
    const MeshInstance *instances;
    uint32_t count;
    Mesh **merged;
} MergeJob;

static brz_status run_merge(Arena *arena, void *data) {
    const MergeJob *job = data;
    Draft draft = {.arena = arena};
    size_t vertices = 0;
    size_t triangles = 0;
    bool all_pieces = true;
    for (uint32_t i = 0; i < job->count; i++) {
        vertices += job->instances[i].mesh->vertex_count;
        triangles += job->instances[i].mesh->index_count / 3;
        all_pieces = all_pieces && job->instances[i].mesh->is_piece;
    }
    TRY(brz_check_triangle_count(arena->context, triangles));
    SCRATCH_RESERVE(arena, &draft.vertices, vertices);
    SCRATCH_RESERVE(arena, &draft.triangles, triangles);
    for (uint32_t i = 0; i < job->count; i++) {
        brz_draft_add_mesh(&draft, &job->instances[i]);
    }
    for (uint32_t i = 0; i < draft.vertices.count; i++) {
        if (!(v3_length(v3_widen(draft.vertices.items[i].position)) < 2 * HUGE_VALUE)) {
            return FAIL(arena->context, BRZ_ERROR_MESH, "a pose or scale takes a vertex beyond %g",
                        HUGE_VALUE);
        }
    }
    TRY(brz_finish_draft(&draft, NULL, job->merged));
    (*job->merged)->is_piece = all_pieces;
    return BRZ_OK;
}

brz_status brz_merge_meshes(Context *context, const MeshInstance *instances, uint32_t count,
                            Mesh **merged) {
    MergeJob job = {instances, count, merged};
    return brz_arena_run(&context->scratch, run_merge, &job);
}

brz_status brz_pack_meshes(Arena *arena, const Mesh *const *meshes, uint32_t count, Mesh **packed) {
    Context *context = arena->context;
    MeshInstance *instances = SCRATCH(arena, MeshInstance, count);
    uint32_t present = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (meshes[i]) {
            instances[present++] = (MeshInstance){meshes[i], pose_identity(), {1, 1, 1}};
        }
    }
    Mesh *made;
    TRY(brz_merge_meshes(context, instances, present, &made));
    uint32_t *next = made->piece_indices = NEW_ARRAY(context, uint32_t, made->vertex_count);
    if (!next) {
        brz_release_mesh(context, made);
        return BRZ_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t k = 0; meshes[i] && k < meshes[i]->vertex_count; k++) {
            *next++ = i;
        }
    }
    made->is_piece = false; /* its shells lie in each other */
    *packed = made;
    return BRZ_OK;
}

brz_status brz_check_triangle_count(Context *context, size_t count) {
    if (count == 0) {
        return FAIL(context, BRZ_ERROR_MESH, "the mesh has no triangles");
    }
    if (count > MESH_MAX_TRIANGLES) {
        return FAIL(context, BRZ_ERROR_LIMIT,
                    "the mesh has %zu triangles, and the limit is 5 million", count);
    }
    return BRZ_OK;
}

void brz_release_mesh(Context *context, Mesh *mesh) {
    if (mesh && --mesh->references == 0) {
        brz_handle_remove(context, mesh->handle);
        brz_free_solid(context, mesh->solid);
        brz_free(context, mesh->piece_indices);
        brz_free(context, mesh);
    }
}

static void abandon_mesh(Context *context, void *object) {
    Mesh *mesh = object;
    if (mesh->user_owned) {
        mesh->user_owned = false;
        brz_release_mesh(context, mesh);
    }
}

const HandleKind brz_mesh_kind = {"mesh", abandon_mesh};

brz_status brz_lend_mesh(Context *context, Mesh *mesh, brz_mesh *handle) {
    if (mesh->handle == 0) {
        TRY(brz_handle_add(context, &brz_mesh_kind, mesh, &mesh->handle));
    }
    handle->bits = mesh->handle;
    return BRZ_OK;
}

brz_status brz_give_mesh(Context *context, Mesh *mesh, brz_mesh *handle) {
    brz_status status = brz_lend_mesh(context, mesh, handle);
    if (status != BRZ_OK || mesh->user_owned) {
        brz_release_mesh(context, mesh);
        return status;
    }
    mesh->user_owned = true;
    return BRZ_OK;
}

Mesh *brz_resolve_mesh(Context *context, brz_mesh handle, const char *argument) {
    return brz_handle_resolve(context, &brz_mesh_kind, handle.bits, argument);
}
