/* A mesh from the caller's arrays. */
#include "base/def.h"
#include "geometry/draft.h"

#include <string.h>

static const brz_mesh_def mesh_defaults = {.index_size = 4,
                                           .position_stride = 12,
                                           .normal_stride = 12,
                                           .uv_stride = 8,
                                           .color_stride = 4,
                                           .tangent_stride = 16,
                                           .second_uv_stride = 8,
                                           .user_float_count = 4};
static const DefField mesh_fields[] = {
    FIELD(brz_mesh_def, index_size, UINT, 2, 4),
    FIELD(brz_mesh_def, position_stride, UINT, 12, HUGE_VALUE),
    FIELD(brz_mesh_def, normal_stride, UINT, 12, HUGE_VALUE),
    FIELD(brz_mesh_def, uv_stride, UINT, 8, HUGE_VALUE),
    FIELD(brz_mesh_def, color_stride, UINT, 4, HUGE_VALUE),
    FIELD(brz_mesh_def, tangent_stride, UINT, 16, HUGE_VALUE),
    FIELD(brz_mesh_def, second_uv_stride, UINT, 8, HUGE_VALUE),
    FIELD(brz_mesh_def, user_float_count, UINT, 1, 4),
};
static const DefType mesh_def_type = DEF_TYPE(brz_mesh_def, mesh_defaults, mesh_fields);

void brz_mesh_def_init(brz_mesh_def *def, size_t size) {
    brz_def_fill(&mesh_def_type, def, size);
}

static uint32_t corner_count_of(const brz_mesh_def *def) {
    return def->indices ? def->index_count : def->vertex_count;
}

static brz_status check_counts(Context *context, const brz_mesh_def *def) {
    if (def->index_size == 3) {
        return FAIL(context, BRZ_ERROR_ARGUMENT, "brz_mesh_def.index_size is 3: it must be 2 or 4");
    }
    if (!def->indices && def->index_count > 0) {
        return FAIL(context, BRZ_ERROR_ARGUMENT,
                    "brz_mesh_def.indices is null, and index_count is %u", def->index_count);
    }
    uint32_t corners = corner_count_of(def);
    TRY(brz_check_triangle_count(context, corners / 3));
    if (corners % 3 != 0) {
        return FAIL(context, BRZ_ERROR_MESH, "brz_mesh_def.%s is %u, which is not a multiple of 3",
                    def->indices ? "index_count" : "vertex_count", corners);
    }
    if (!def->positions) {
        return FAIL(context, BRZ_ERROR_ARGUMENT, "brz_mesh_def.positions is null");
    }
    if (def->user_stride != 0 && def->user_stride < def->user_float_count * sizeof(float)) {
        return FAIL(context, BRZ_ERROR_ARGUMENT,
                    "brz_mesh_def.user_stride is %u, which is too short for %u floats",
                    def->user_stride, def->user_float_count);
    }
    return BRZ_OK;
}

static void read_item(const void *array, size_t stride, uint32_t index, void *item, size_t size) {
    if (array) {
        memcpy(item, (const char *)array + stride * index, size);
    }
}

static brz_status check_values(Context *context, const char *what, uint32_t vertex, Vec3 values) {
    for (int axis = 0; axis < 3; axis++) {
        double value = v3_at(values, axis);
        if (!(fabs(value) <= HUGE_VALUE)) {
            const char *fault = isnan(value) ? "NaN" : isinf(value) ? "infinite" : "beyond 1e12";
            return FAIL(context, BRZ_ERROR_MESH, "the %s of vertex %u is %s", what, vertex, fault);
        }
    }
    return BRZ_OK;
}

static brz_status read_extras(Context *context, const brz_mesh_def *def, uint32_t i,
                              VertexExtras *extras) {
    size_t user_size = def->user_float_count * sizeof(float);
    const float *tangent = extras->tangent, *uv = extras->second_uv, *user = extras->user;
    read_item(def->tangents, def->tangent_stride, i, extras->tangent, sizeof extras->tangent);
    read_item(def->second_uvs, def->second_uv_stride, i, extras->second_uv,
              sizeof extras->second_uv);
    read_item(def->user_floats, def->user_stride ? def->user_stride : user_size, i, extras->user,
              user_size);
    for (int k = 0; k < 4; k += 2) {
        TRY(check_values(context, "tangent", i, v3(tangent[k], tangent[k + 1], 0)));
        TRY(check_values(context, "user float", i, v3(user[k], user[k + 1], 0)));
    }
    return check_values(context, "second UV", i, v3(uv[0], uv[1], 0));
}

static brz_status read_vertices(Draft *draft, const brz_mesh_def *def) {
    Context *context = draft->arena->context;
    SCRATCH_RESERVE(draft->arena, &draft->vertices, def->vertex_count);
    for (uint32_t i = 0; i < def->vertex_count; i++) {
        DraftVertex vertex = plain_vertex(v3(0, 0, 0), v3(0, 0, 0));
        read_item(def->positions, def->position_stride, i, &vertex.position, sizeof(brz_vec3));
        read_item(def->normals, def->normal_stride, i, &vertex.normal, sizeof(brz_vec3));
        read_item(def->uvs, def->uv_stride, i, vertex.uv, sizeof vertex.uv);
        read_item(def->colors, def->color_stride, i, vertex.color, sizeof vertex.color);
        Vec3 normal = v3_widen(vertex.normal);
        TRY(check_values(context, "position", i, v3_widen(vertex.position)));
        TRY(check_values(context, "normal", i, normal));
        TRY(check_values(context, "UV", i, v3(vertex.uv[0], vertex.uv[1], 0)));
        if (draft->extras) {
            TRY(read_extras(context, def, i, &vertex.extras));
        }
        if (fabs(v3_dot(normal, normal) - 1) > 1e-6) {
            vertex.normal = v3_narrow(v3_normalize(normal));
        }
        ARRAY_APPEND(&draft->vertices, vertex);
    }
    return BRZ_OK;
}

static uint32_t read_index(const brz_mesh_def *def, uint32_t corner) {
    if (def->indices && def->index_size == 2) {
        uint16_t narrow = 0;
        read_item(def->indices, sizeof narrow, corner, &narrow, sizeof narrow);
        return narrow;
    }
    uint32_t index = corner;
    read_item(def->indices, sizeof index, corner, &index, sizeof index);
    return index;
}

static brz_status read_triangles(Draft *draft, const brz_mesh_def *def) {
    uint32_t count = corner_count_of(def) / 3;
    SCRATCH_RESERVE(draft->arena, &draft->triangles, count);
    for (uint32_t t = 0; t < count; t++) {
        DraftTriangle triangle = {.material = def->materials ? def->materials[t] : def->material};
        for (uint32_t k = 0; k < 3; k++) {
            triangle.corners[k] = read_index(def, 3 * t + k);
            if (triangle.corners[k] >= def->vertex_count) {
                return FAIL(draft->arena->context, BRZ_ERROR_MESH,
                            "index %u is out of range: it is %u, and there are %u vertices",
                            3 * t + k, triangle.corners[k], def->vertex_count);
            }
        }
        ARRAY_APPEND(&draft->triangles, triangle);
    }
    return BRZ_OK;
}

typedef struct ReadJob {
    brz_mesh_def def;
    Mesh **mesh;
} ReadJob;

static brz_status run_read(Arena *arena, void *data) {
    const ReadJob *job = data;
    Draft draft = {
        .arena = arena, .has_uvs = job->def.uvs != NULL, .has_colors = job->def.colors != NULL};
    draft.extras = (job->def.tangents ? MESH_TANGENTS : 0U) |
                   (job->def.second_uvs ? MESH_SECOND_UVS : 0U) |
                   (job->def.user_floats ? MESH_USER_FLOATS : 0U) |
                   (job->def.color_cut_faces ? MESH_CUT_COLORS : 0U);
    TRY(read_vertices(&draft, &job->def));
    TRY(read_triangles(&draft, &job->def));
    brz_draft_fill_normals(&draft);
    return brz_finish_draft(&draft, NULL, job->mesh);
}

brz_status brz_mesh_from_def(Context *context, const brz_mesh_def *def, Mesh **mesh) {
    ReadJob job = {.mesh = mesh};
    TRY(brz_def_read(context, &mesh_def_type, def, &job.def));
    TRY(check_counts(context, &job.def));
    return brz_arena_run(&context->scratch, run_read, &job);
}
