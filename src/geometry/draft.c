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

/* All but its position and its normal. */
static inline void copy_attributes(const Mesh *mesh, size_t index, DraftVertex *vertex) {
    *vertex = (DraftVertex){.color = {255, 255, 255, 255}};
    if (mesh->uvs) {
        memcpy(vertex->uv, &mesh->uvs[2 * index], sizeof vertex->uv);
    }
    if (mesh->colors) {
        memcpy(vertex->color, &mesh->colors[4 * index], sizeof vertex->color);
    }
    if (mesh->extras) {
        vertex->extras = brz_vertex_extras(mesh, index);
    }
}

DraftVertex brz_vertex_of_mesh(const Mesh *mesh, size_t index) {
    DraftVertex vertex;
    copy_attributes(mesh, index, &vertex);
    vertex.position = mesh->positions[index];
    vertex.normal = mesh->normals[index];
    return vertex;
}

static Vec3 blend_vectors(brz_vec3 a, brz_vec3 b, brz_vec3 c, float second, float third) {
    Vec3 first = v3_widen(a);
    return v3_add_scaled(v3_lerp(first, v3_widen(b), second), v3_sub(v3_widen(c), first), third);
}

DraftVertex brz_blend_vertices(const Mesh *mesh, const uint32_t corners[3], float second,
                               float third) {
    size_t a = corners[0], b = corners[1], c = corners[2];
    const brz_vec3 *positions = mesh->positions, *normals = mesh->normals;
    Vec3 normal = blend_vectors(normals[a], normals[b], normals[c], second, third);
    DraftVertex mixed =
        plain_vertex(blend_vectors(positions[a], positions[b], positions[c], second, third),
                     v3_dot(normal, normal) > 0 ? v3_normalize(normal) : v3_widen(normals[a]));
    for (int k = 0; mesh->uvs && k < 2; k++) {
        const float *uv = mesh->uvs + k;
        mixed.uv[k] =
            uv[2 * a] + (uv[2 * b] - uv[2 * a]) * second + (uv[2 * c] - uv[2 * a]) * third;
    }
    for (int k = 0; mesh->colors && k < 4; k++) {
        const uint8_t *color = mesh->colors + k;
        double level = color[4 * a] + (color[4 * b] - color[4 * a]) * (double)second +
                       (color[4 * c] - color[4 * a]) * (double)third;
        mixed.color[k] = (uint8_t)(smaller(larger(level, 0), 255) + 0.5);
    }
    if (mesh->extras) {
        VertexExtras extras[] = {brz_vertex_extras(mesh, a), brz_vertex_extras(mesh, b),
                                 brz_vertex_extras(mesh, c)};
        mixed.extras = brz_blend_extras(&extras[0], &extras[1], &extras[2], second, third);
    }
    return mixed;
}

/* Takes a mesh's vertices to where an instance has them. */
typedef struct Placer {
    const MeshInstance *instance;
    Mat3 turn;
    Affine transform;
    Vec3 normal_scale;
    bool is_stretched;
    uint32_t mirrored; /* 0 or 1 */
} Placer;

static Placer start_placing(Draft *draft, const MeshInstance *instance) {
    const Mesh *mesh = instance->mesh;
    Vec3 scale = instance->scale;
    draft->has_uvs = draft->has_uvs || mesh->uvs;
    draft->has_colors = draft->has_colors || mesh->colors;
    draft->extras |= mesh->extras;
    SCRATCH_RESERVE(draft->arena, &draft->vertices, mesh->vertex_count);
    SCRATCH_RESERVE(draft->arena, &draft->triangles, mesh->index_count / 3);
    return (Placer){.instance = instance,
                    .turn = mat3_from_quat(instance->pose.rotation),
                    .transform = affine_from(instance->pose, scale),
                    .normal_scale = v3(1 / scale.x, 1 / scale.y, 1 / scale.z),
                    .is_stretched = scale.x != 1 || scale.y != 1 || scale.z != 1,
                    .mirrored = scale.x * scale.y * scale.z < 0};
}

/* There must be room for it. */
static inline void add_placed_vertex(Draft *draft, const Placer *placer, uint32_t index,
                                     brz_vec3 position) {
    const Mesh *mesh = placer->instance->mesh;
    DraftVertex *vertex = &draft->vertices.items[draft->vertices.count++];
    copy_attributes(mesh, index, vertex);
    Vec3 normal =
        mat3_apply(&placer->turn, v3_mul(v3_widen(mesh->normals[index]), placer->normal_scale));
    vertex->position = position;
    vertex->normal = v3_narrow(placer->is_stretched ? v3_normalize(normal) : normal);
    if (mesh->tangents) {
        brz_transform_tangent(vertex->extras.tangent, &placer->transform);
    }
}

/* With the mesh's own numbers for its corners. */
static DraftTriangle placed_triangle(const Placer *placer, brz_mesh_range range, uint32_t index) {
    const uint32_t *from = &placer->instance->mesh->indices[index];
    return (DraftTriangle){{from[0], from[1 + placer->mirrored], from[2 - placer->mirrored]},
                           range.material,
                           range.is_cut != 0,
                           false};
}

void brz_draft_add_mesh(Draft *draft, const MeshInstance *instance) {
    const Mesh *mesh = instance->mesh;
    uint32_t base = draft->vertices.count;
    Placer placer = start_placing(draft, instance);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        Vec3 arm = mat3_apply(&placer.turn, v3_mul(v3_widen(mesh->positions[i]), instance->scale));
        add_placed_vertex(draft, &placer, i, v3_narrow(v3_add(arm, instance->pose.position)));
    }
    for (uint32_t r = 0; r < mesh->range_count; r++) {
        brz_mesh_range range = mesh->ranges[r];
        for (uint32_t i = range.first_index; i < range.first_index + range.index_count; i += 3) {
            DraftTriangle triangle = placed_triangle(&placer, range, i);
            for (int k = 0; k < 3; k++) {
                triangle.corners[k] += base;
            }
            ARRAY_APPEND(&draft->triangles, triangle);
        }
    }
}

void brz_draft_add_visible(Draft *draft, const MeshInstance *instance, const bool *is_hidden,
                           const brz_vec3 *positions) {
    const Mesh *mesh = instance->mesh;
    Placer placer = start_placing(draft, instance);
    ArenaMark mark = arena_mark(draft->arena);
    uint32_t *numbers = blank_indices(draft->arena, mesh->vertex_count);
    for (uint32_t r = 0; r < mesh->range_count; r++) {
        brz_mesh_range range = mesh->ranges[r];
        for (uint32_t i = range.first_index; i < range.first_index + range.index_count; i += 3) {
            if (is_hidden[i / 3]) {
                continue;
            }
            DraftTriangle triangle = placed_triangle(&placer, range, i);
            for (int k = 0; k < 3; k++) {
                uint32_t own = triangle.corners[k];
                if (numbers[own] == NO_INDEX) {
                    numbers[own] = draft->vertices.count;
                    add_placed_vertex(draft, &placer, own, positions[own]);
                }
                triangle.corners[k] = numbers[own];
            }
            ARRAY_APPEND(&draft->triangles, triangle);
        }
    }
    brz_arena_rewind(draft->arena, mark);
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
