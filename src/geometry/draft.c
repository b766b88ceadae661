#include "geometry/draft.h"

#include "base/sort.h"

#include <string.h>

/* Triangles share a normal at a vertex if they are within about 40 degrees of the first. */
#define CREASE_COSINE 0.76

DraftVertex brz_flat_vertex(Vec3 position, Vec3 normal, Vec3 origin) {
    DraftVertex vertex = plain_vertex(position, normal);
    Vec3 across = v3_perpendicular(normal);
    Vec3 offset = v3_sub(position, origin);
    vertex.uv[0] = (float)v3_dot(offset, across);
    vertex.uv[1] = (float)v3_dot(offset, v3_cross(normal, across));
    return vertex;
}

DraftVertex brz_vertex_of_mesh(const Mesh *mesh, size_t index) {
    DraftVertex vertex =
        plain_vertex(v3_widen(mesh->positions[index]), v3_widen(mesh->normals[index]));
    if (mesh->uvs) {
        memcpy(vertex.uv, &mesh->uvs[2 * index], sizeof vertex.uv);
    }
    if (mesh->colors) {
        memcpy(vertex.color, &mesh->colors[4 * index], sizeof vertex.color);
    }
    if (mesh->extras) {
        vertex.extras = brz_vertex_extras(mesh, index);
    }
    return vertex;
}

static Vec3 blend_vectors(brz_vec3 a, brz_vec3 b, brz_vec3 c, float second, float third) {
    Vec3 first = v3_widen(a);
    return v3_add_scaled(v3_lerp(first, v3_widen(b), second), v3_sub(v3_widen(c), first), third);
}

DraftVertex brz_blend_vertices(const Mesh *mesh, const uint32_t corners[3], float second,
                               float third) {
    DraftVertex a = brz_vertex_of_mesh(mesh, corners[0]), b = brz_vertex_of_mesh(mesh, corners[1]);
    DraftVertex c = brz_vertex_of_mesh(mesh, corners[2]);
    Vec3 normal = blend_vectors(a.normal, b.normal, c.normal, second, third);
    DraftVertex mixed =
        plain_vertex(blend_vectors(a.position, b.position, c.position, second, third),
                     v3_dot(normal, normal) > 0 ? v3_normalize(normal) : v3_widen(a.normal));
    for (int k = 0; k < 2; k++) {
        mixed.uv[k] = a.uv[k] + (b.uv[k] - a.uv[k]) * second + (c.uv[k] - a.uv[k]) * third;
    }
    for (int k = 0; k < 4; k++) {
        double level = a.color[k] + (b.color[k] - a.color[k]) * (double)second +
                       (c.color[k] - a.color[k]) * (double)third;
        mixed.color[k] = (uint8_t)(smaller(larger(level, 0), 255) + 0.5);
    }
    mixed.extras = brz_blend_extras(&a.extras, &b.extras, &c.extras, second, third);
    return mixed;
}

static void add_vertices(Draft *draft, const MeshInstance *instance) {
    const Mesh *mesh = instance->mesh;
    Vec3 scale = instance->scale;
    Vec3 normal_scale = v3(1 / scale.x, 1 / scale.y, 1 / scale.z);
    Mat3 turn = mat3_from_quat(instance->pose.rotation);
    Affine transform = affine_from(instance->pose, scale);
    bool stretched = scale.x != 1 || scale.y != 1 || scale.z != 1;
    SCRATCH_RESERVE(draft->arena, &draft->vertices, mesh->vertex_count);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        Vec3 position = mat3_apply(&turn, v3_mul(v3_widen(mesh->positions[i]), scale));
        Vec3 normal = mat3_apply(&turn, v3_mul(v3_widen(mesh->normals[i]), normal_scale));
        DraftVertex vertex = brz_vertex_of_mesh(mesh, i);
        vertex.position = v3_narrow(v3_add(position, instance->pose.position));
        vertex.normal = v3_narrow(stretched ? v3_normalize(normal) : normal);
        if (mesh->tangents) {
            brz_transform_tangent(vertex.extras.tangent, &transform);
        }
        ARRAY_APPEND(&draft->vertices, vertex);
    }
    draft->has_uvs = draft->has_uvs || mesh->uvs;
    draft->has_colors = draft->has_colors || mesh->colors;
    draft->extras |= mesh->extras;
}

void brz_draft_add_mesh(Draft *draft, const MeshInstance *instance) {
    const Mesh *mesh = instance->mesh;
    uint32_t base = draft->vertices.count;
    uint32_t mirrored = instance->scale.x * instance->scale.y * instance->scale.z < 0;
    add_vertices(draft, instance);
    SCRATCH_RESERVE(draft->arena, &draft->triangles, mesh->index_count / 3);
    for (uint32_t r = 0; r < mesh->range_count; r++) {
        brz_mesh_range range = mesh->ranges[r];
        for (uint32_t i = range.first_index; i < range.first_index + range.index_count; i += 3) {
            const uint32_t *from = &mesh->indices[i];
            DraftTriangle triangle = {
                {base + from[0], base + from[1 + mirrored], base + from[2 - mirrored]},
                range.material,
                range.is_cut != 0,
                false};
            ARRAY_APPEND(&draft->triangles, triangle);
        }
    }
}

/* The triangles round a vertex that share a normal. */
typedef struct Fan {
    brz_vec3 first; /* the unit normal of the first of them; zero while there is none */
    uint32_t next;  /* the copy of the vertex that has its next fan */
    Vec3 sum;
} Fan;

typedef ARRAY(Fan) Fans;

static bool is_zero(brz_vec3 v) {
    return v.x == 0 && v.y == 0 && v.z == 0;
}

/* The vertex, or a copy of it, whose fan takes a triangle with this normal. */
static uint32_t find_fan(Draft *draft, Fans *fans, uint32_t vertex, Vec3 normal) {
    while (!is_zero(fans->items[vertex].first)) {
        if (v3_dot(v3_widen(fans->items[vertex].first), normal) > CREASE_COSINE) {
            return vertex;
        }
        if (fans->items[vertex].next == 0) {
            fans->items[vertex].next = draft_add_vertex(draft, draft->vertices.items[vertex]);
            SCRATCH_PUSH(draft->arena, fans, (Fan){.next = 0});
        }
        vertex = fans->items[vertex].next;
    }
    fans->items[vertex].first = v3_narrow(normal);
    return vertex;
}

void brz_draft_fill_normals(Draft *draft) {
    uint32_t count = draft->vertices.count;
    Fans fans = {SCRATCH_ZEROED(draft->arena, Fan, count), count, count};
    for (uint32_t t = 0; t < draft->triangles.count; t++) {
        uint32_t *corners = draft->triangles.items[t].corners;
        Vec3 p[3];
        for (int k = 0; k < 3; k++) {
            p[k] = v3_widen(draft->vertices.items[corners[k]].position);
        }
        Vec3 normal = v3_normalize(area_normal(p[0], p[1], p[2]));
        for (int k = 0; k < 3 && v3_dot(normal, normal) > 0.5; k++) {
            if (is_zero(draft->vertices.items[corners[k]].normal)) {
                /* The weight grows with the angle at the corner. */
                Vec3 ahead = v3_normalize(v3_sub(p[(k + 1) % 3], p[k]));
                Vec3 behind = v3_normalize(v3_sub(p[(k + 2) % 3], p[k]));
                corners[k] = find_fan(draft, &fans, corners[k], normal);
                Fan *fan = &fans.items[corners[k]];
                fan->sum = v3_add_scaled(fan->sum, normal, v3_distance(ahead, behind));
            }
        }
    }
    for (uint32_t i = 0; i < draft->vertices.count; i++) {
        DraftVertex *vertex = &draft->vertices.items[i];
        if (is_zero(vertex->normal)) {
            Vec3 sum = fans.items[i].sum;
            vertex->normal = v3_narrow(v3_length(sum) > 0 ? v3_normalize(sum) : v3(0, 1, 0));
        }
    }
}

static void copy_vertices(const Draft *draft, Mesh *mesh) {
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        const DraftVertex *vertex = &draft->vertices.items[i];
        mesh->positions[i] = vertex->position;
        mesh->normals[i] = vertex->normal;
        if (mesh->uvs) {
            memcpy(&mesh->uvs[2 * i], vertex->uv, sizeof vertex->uv);
        }
        if (mesh->colors) {
            memcpy(&mesh->colors[4 * i], vertex->color, sizeof vertex->color);
        }
        if (mesh->extras) {
            brz_set_extras(mesh, i, &vertex->extras);
        }
    }
}

static bool starts_range(const Keyed *keys, uint32_t t) {
    return t == 0 || keys[t].key != keys[t - 1].key;
}

brz_status brz_finish_draft(const Draft *draft, uint32_t *places, Mesh **mesh) {
    uint32_t count = draft->triangles.count;
    Keyed *keys = SCRATCH(draft->arena, Keyed, count);
    for (uint32_t t = 0; t < count; t++) {
        const DraftTriangle *triangle = &draft->triangles.items[t];
        keys[t] = (Keyed){(uint64_t)triangle->is_cut << 32 | triangle->material, t};
    }
    brz_sort_keyed(draft->arena, keys, count);
    MeshSize size = {draft->vertices.count, 3 * count,         0,
                     draft->has_uvs,        draft->has_colors, draft->extras};
    for (uint32_t t = 0; t < count; t++) {
        size.range_count += starts_range(keys, t);
    }
    Mesh *made = brz_allocate_mesh(draft->arena->context, size);
    if (!made) {
        return BRZ_ERROR_MEMORY;
    }
    copy_vertices(draft, made);
    uint32_t ranges = 0;
    for (uint32_t t = 0; t < count; t++) {
        uint32_t source = keys[t].item;
        const DraftTriangle *triangle = &draft->triangles.items[source];
        if (starts_range(keys, t)) {
            made->ranges[ranges++] =
                (brz_mesh_range){3 * t, 0, triangle->material, triangle->is_cut};
        }
        made->ranges[ranges - 1].index_count += 3;
        memcpy(&made->indices[3 * t], triangle->corners, sizeof triangle->corners);
        if (places) {
            places[source] = t;
        }
    }
    brz_finish_tangents(made);
    brz_update_mesh_bounds(made);
    *mesh = made;
    return BRZ_OK;
}
