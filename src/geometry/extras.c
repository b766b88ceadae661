#include "geometry/extras.h"

#include "base/floats.h"

#include <string.h>

static void copy_floats(float *to, size_t to_first, const float *from, size_t from_first,
                        size_t count) {
    if (to && from) {
        memcpy(to + to_first, from + from_first, count * sizeof(float));
    } else if (to) {
        memset(to + to_first, 0, count * sizeof(float));
    }
}

VertexExtras brz_vertex_extras(const Mesh *mesh, size_t vertex) {
    VertexExtras extras;
    copy_floats(extras.tangent, 0, mesh->tangents, 4 * vertex, 4);
    copy_floats(extras.second_uv, 0, mesh->second_uvs, 2 * vertex, 2);
    copy_floats(extras.user, 0, mesh->user_floats, 4 * vertex, 4);
    return extras;
}

void brz_set_extras(Mesh *mesh, size_t vertex, const VertexExtras *extras) {
    copy_floats(mesh->tangents, 4 * vertex, extras->tangent, 0, 4);
    copy_floats(mesh->second_uvs, 2 * vertex, extras->second_uv, 0, 2);
    copy_floats(mesh->user_floats, 4 * vertex, extras->user, 0, 4);
}

void brz_copy_extras(Mesh *to, size_t first, const Mesh *from) {
    size_t count = from->vertex_count;
    copy_floats(to->tangents, 4 * first, from->tangents, 0, 4 * count);
    copy_floats(to->second_uvs, 2 * first, from->second_uvs, 0, 2 * count);
    copy_floats(to->user_floats, 4 * first, from->user_floats, 0, 4 * count);
}

static void blend(float *a, const float *b, const float *c, int count, float second, float third) {
    for (int k = 0; k < count; k++) {
        a[k] = a[k] + (b[k] - a[k]) * second + (c[k] - a[k]) * third;
    }
}

VertexExtras brz_blend_extras(const VertexExtras *a, const VertexExtras *b, const VertexExtras *c,
                              float second, float third) {
    VertexExtras mixed = *a;
    blend(mixed.tangent, b->tangent, c->tangent, 4, second, third);
    blend(mixed.second_uv, b->second_uv, c->second_uv, 2, second, third);
    blend(mixed.user, b->user, c->user, 4, second, third);
    return mixed;
}

VertexExtras brz_blend_vertex_extras(const Mesh *mesh, const size_t vertices[3], float second,
                                     float third) {
    VertexExtras a = brz_vertex_extras(mesh, vertices[0]), b = brz_vertex_extras(mesh, vertices[1]);
    VertexExtras c = brz_vertex_extras(mesh, vertices[2]);
    return brz_blend_extras(&a, &b, &c, second, third);
}

void brz_transform_tangent(float tangent[4], const Affine *transform) {
    Vec3 moved = v3_normalize(affine_direction(transform, v3(tangent[0], tangent[1], tangent[2])));
    brz_vec3 narrow = v3_narrow(moved);
    memcpy(tangent, &narrow, sizeof narrow);
    tangent[3] = affine_determinant(transform) < 0 ? -tangent[3] : tangent[3];
}

static vec3s direction_of(const float *tangent) {
    return (vec3s){{tangent[0], tangent[1], tangent[2]}};
}

void brz_square_tangents(Mesh *mesh, const Mesh *rest, size_t first, size_t end) {
    for (size_t i = first; mesh->tangents && i < end; i++) {
        const float *from = &rest->tangents[4 * i];
        vec3s normal = to_vec3s(mesh->normals[i]), along = direction_of(from);
        float lean = glms_vec3_dot(along, normal);
        /* One that is square already keeps its bits. */
        if (fabsf(lean) > 1e-6F || fabsf(glms_vec3_norm2(along) - 1) > 1e-6F) {
            along = glms_vec3_sub(along, glms_vec3_scale(normal, lean));
            along = glms_vec3_norm2(along) > 1e-10F
                        ? glms_vec3_normalize(along)
                        : narrow_to_vec3s(v3_perpendicular(v3_widen(mesh->normals[i])));
        }
        const float squared[4] = {along.x, along.y, along.z, from[3] < 0 ? -1.0F : 1.0F};
        memcpy(&mesh->tangents[4 * i], squared, sizeof squared);
    }
}

/* From the first triangle at the vertex whose UVs have an area: cut faces are mapped flat, so the
 * others agree with it. As in glTF, the bitangent points up the image, which is the way v falls. */
static void derive_tangent(Mesh *mesh, size_t vertex, size_t b, size_t c) {
    const float *uvs = mesh->uvs;
    Vec3 origin = v3_widen(mesh->positions[vertex]);
    Vec3 to_b = v3_sub(v3_widen(mesh->positions[b]), origin);
    Vec3 to_c = v3_sub(v3_widen(mesh->positions[c]), origin);
    double bu = uvs[2 * b] - uvs[2 * vertex], bv = uvs[2 * b + 1] - uvs[2 * vertex + 1];
    double cu = uvs[2 * c] - uvs[2 * vertex], cv = uvs[2 * c + 1] - uvs[2 * vertex + 1];
    double area = bu * cv - cu * bv, sign = area < 0 ? -1 : 1;
    if (fabs(area) > 1e-4 * (bu * bu + bv * bv + cu * cu + cv * cv)) {
        Vec3 along = v3_normalize(v3_sub(v3_scale(to_b, cv * sign), v3_scale(to_c, bv * sign)));
        const float tangent[4] = {(float)along.x, (float)along.y, (float)along.z, (float)-sign};
        memcpy(&mesh->tangents[4 * vertex], tangent, sizeof tangent);
    }
}

void brz_finish_tangents(Mesh *mesh) {
    for (uint32_t i = 0; mesh->tangents && mesh->uvs && i < mesh->index_count; i++) {
        const uint32_t *corners = &mesh->indices[i - i % 3];
        size_t vertex = mesh->indices[i];
        if (glms_vec3_norm2(direction_of(&mesh->tangents[4 * vertex])) == 0) {
            derive_tangent(mesh, vertex, corners[(i + 1) % 3], corners[(i + 2) % 3]);
        }
    }
    brz_square_tangents(mesh, mesh, 0, mesh->vertex_count);
}
