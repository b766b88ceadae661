/* Gathers a piece's triangles, and gives their vertices normals, UVs and colours. */
#include "fracture/cut/piece_draft.h"

#include "fracture/rough/relief.h"

#include <string.h>

/* What a vertex of the outer surface was made from. Two triangles share it if all is the same. */
typedef struct VertexSource {
    uint32_t point; /* before welding */
    uint32_t vertices[2];
} VertexSource;

typedef struct Drafter {
    PieceDraft draft;
    const Cut *cut;
    const Mesh *surface;
    Worker *worker;
    Vec3 origin;
    uint32_t base; /* of the worker's marks */
    VertexSource *sources;
    const brz_mesh_range *range; /* of the latest triangle */
    Vec3 normal_scale;
    bool keeps_normals;
} Drafter;

static inline uint32_t add_point(Drafter *drafter, uint32_t number) {
    uint32_t *mark = &drafter->worker->point_marks[number];
    if (*mark < drafter->base) {
        const Cut *cut = drafter->cut;
        *mark = drafter->base + drafter->draft.point_count;
        drafter->draft.points[drafter->draft.point_count++] =
            v3_narrow(v3_scale(v3_sub(cut->points[number], drafter->origin), cut->frame.unit));
    }
    return *mark - drafter->base;
}

static inline void add_triangle(PieceDraft *draft, const uint32_t vertices[3], uint64_t look,
                                uint32_t part) {
    size_t triangle = draft->triangle_count++;
    for (size_t k = 0; k < 3; k++) {
        draft->triangle_vertices[3 * triangle + k] = vertices[k];
        draft->triangle_points[3 * triangle + k] = draft->vertices[vertices[k]].point;
    }
    draft->looks[triangle] = look;
    draft->parts[triangle] = part;
}

static inline uint64_t look_of_triangle(Drafter *drafter, uint32_t triangle) {
    if (3 * triangle - drafter->range->first_index >= drafter->range->index_count) {
        drafter->range = range_of_triangle(drafter->surface, triangle);
    }
    return surface_material(drafter->cut->def, drafter->range) |
           (drafter->range->is_cut ? LOOK_CUT : 0);
}

/* The vertex with that mark, if it is from the same source; else NONE. */
static inline uint32_t find_vertex(const Drafter *drafter, uint32_t mark, VertexSource source) {
    uint32_t vertex = mark - drafter->base;
    bool is_same =
        mark >= drafter->base && memcmp(&drafter->sources[vertex], &source, sizeof source) == 0;
    return is_same ? vertex : NONE;
}

/* It has only its point so far. */
static inline PieceVertex *add_vertex(Drafter *drafter, uint32_t *mark, VertexSource source) {
    uint32_t point = add_point(drafter, drafter->cut->welded[source.point]);
    uint32_t vertex = drafter->draft.vertex_count++;
    *mark = drafter->base + vertex;
    drafter->sources[vertex] = source;
    drafter->draft.vertices[vertex] = (PieceVertex){.color = {255, 255, 255, 255}, .point = point};
    return &drafter->draft.vertices[vertex];
}

static brz_vec3 scale_normal(const Drafter *drafter, Vec3 normal) {
    return v3_narrow(v3_normalize(v3_mul(normal, drafter->normal_scale)));
}

static void keep_extras(Drafter *drafter, PieceVertex *vertex, VertexExtras extras) {
    Affine scale = affine_from(pose_identity(), drafter->cut->frame.scale);
    if (!drafter->keeps_normals) {
        brz_transform_tangent(extras.tangent, &scale);
    }
    vertex->source = (uint32_t)(vertex - drafter->draft.vertices) + 1;
    drafter->draft.extras[vertex->source - 1] = extras;
}

static inline uint32_t copy_vertex(Drafter *drafter, uint32_t corner) {
    const Mesh *surface = drafter->surface;
    size_t from = drafter->cut->triangle_vertices[corner];
    uint32_t *mark = &drafter->worker->vertex_marks[from];
    VertexSource source = {drafter->cut->triangles[corner], {(uint32_t)from, NONE}};
    if (find_vertex(drafter, *mark, source) == NONE) {
        PieceVertex *vertex = add_vertex(drafter, mark, source);
        brz_vec3 normal = surface->normals[from];
        vertex->normal = drafter->keeps_normals ? normal : scale_normal(drafter, v3_widen(normal));
        if (surface->uvs) {
            memcpy(vertex->uv, &surface->uvs[2 * from], sizeof vertex->uv);
        }
        if (surface->colors) {
            memcpy(vertex->color, &surface->colors[4 * from], sizeof vertex->color);
        }
        if (surface->extras) {
            keep_extras(drafter, vertex, brz_vertex_extras(surface, from));
        }
    }
    return *mark - drafter->base;
}

static float blend(float first, float second, float third, Weights weights) {
    return first + (second - first) * weights.second + (third - first) * weights.third;
}

static void blend_vertex(Drafter *drafter, PieceVertex *vertex, const size_t from[3],
                         Weights weights) {
    const Mesh *surface = drafter->surface;
    brz_vec3 a = surface->normals[from[0]], b = surface->normals[from[1]];
    brz_vec3 c = surface->normals[from[2]];
    Vec3 normal = v3(blend(a.x, b.x, c.x, weights), blend(a.y, b.y, c.y, weights),
                     blend(a.z, b.z, c.z, weights));
    vertex->normal = scale_normal(drafter, v3_dot(normal, normal) > 0 ? normal : v3_widen(a));
    for (size_t k = 0; surface->uvs && k < 2; k++) {
        const float *uvs = surface->uvs + k;
        vertex->uv[k] = blend(uvs[2 * from[0]], uvs[2 * from[1]], uvs[2 * from[2]], weights);
    }
    for (size_t k = 0; surface->colors && k < 4; k++) {
        const uint8_t *colors = surface->colors + k;
        float level = blend(colors[4 * from[0]], colors[4 * from[1]], colors[4 * from[2]], weights);
        vertex->color[k] = (uint8_t)(level + 0.5F);
    }
    if (surface->extras) {
        keep_extras(drafter, vertex,
                    brz_blend_vertex_extras(surface, from, weights.second, weights.third));
    }
}

static uint32_t fragment_vertex(Drafter *drafter, uint32_t triangle, const FragmentCorner *corner) {
    const Cut *cut = drafter->cut;
    if (corner->place < ON_EDGE) {
        return copy_vertex(drafter, 3 * triangle + corner->place);
    }
    const uint32_t *vertices = &cut->triangle_vertices[3 * triangle];
    size_t from[3] = {vertices[0], vertices[1], vertices[2]};
    if (corner->place < IN_TRIANGLE) {
        uint32_t k = corner->place - ON_EDGE;
        bool is_upper = 3 * triangle + k > cut->twins[3 * triangle + k];
        from[is_upper] = vertices[k];
        from[!is_upper] = vertices[k == 2 ? 0 : k + 1];
    }
    uint32_t made = corner->point - cut->first_made;
    uint32_t *mark = &drafter->worker->vertex_marks[drafter->surface->vertex_count + made];
    VertexSource source = {corner->point, {(uint32_t)from[0], (uint32_t)from[1]}};
    if (find_vertex(drafter, *mark, source) == NONE) {
        blend_vertex(drafter, add_vertex(drafter, mark, source), from, cut->weights[made]);
    }
    return *mark - drafter->base;
}

static void add_fragment(Drafter *drafter, const Fragment *fragment) {
    const Cut *cut = drafter->cut;
    const FragmentCorner *corners = fragment->corners;
    uint32_t triangle = fragment->triangle, vertices[3] = {NONE, NONE, NONE};
    uint64_t look = look_of_triangle(drafter, triangle);
    for (uint32_t i = 2; i < fragment->corner_count; i++) {
        vertices[1] = vertices[2];
        vertices[2] = NONE;
        if (is_triangle(cut->welded[corners[0].point], cut->welded[corners[i - 1].point],
                        cut->welded[corners[i].point])) {
            const uint32_t places[3] = {0, i - 1, i};
            for (int k = 0; k < 3; k++) {
                if (vertices[k] == NONE) {
                    vertices[k] = fragment_vertex(drafter, triangle, &corners[places[k]]);
                }
            }
            add_triangle(&drafter->draft, vertices, look, cut->solid->triangle_parts[triangle]);
        }
    }
}

static void add_divided_fragment(Drafter *drafter, const Fragment *fragment,
                                 const ReliefFace *face) {
    uint32_t triangle = fragment->triangle;
    uint64_t look = look_of_triangle(drafter, triangle);
    for (uint32_t t = 0; t < face->triangle_count; t++) {
        uint32_t vertices[3];
        for (uint32_t k = 0; k < 3; k++) {
            const FragmentCorner *corner = &fragment->corners[face->triangles[3 * t + k]];
            vertices[k] = fragment_vertex(drafter, triangle, corner);
        }
        add_triangle(&drafter->draft, vertices, look,
                     drafter->cut->solid->triangle_parts[triangle]);
    }
}

/* The texture lies in the face at its true size, with v upward where the face is steep. */
static void add_patch(Drafter *drafter, const Patch *patch, uint32_t side) {
    const Cut *cut = drafter->cut;
    PieceDraft *draft = &drafter->draft;
    Vec3 normal = v3_scale(face_normal(cut, patch->face), side == 0 ? 1 : -1);
    Vec3 u = fabs(normal.y) < 0.9 ? v3(normal.z, 0, -normal.x) : v3(normal.y, -normal.x, 0);
    u = v3_scale(u, cut->frame.unit * cut->def->mapping_scale / v3_length(u));
    Vec3 v = v3_cross(normal, u);
    uint64_t look =
        cut->inner_materials[patch->part] | LOOK_CUT | (cut->def->cut_faces ? 0 : LOOK_NEW);
    const PieceVertex flat = {.normal = v3_narrow(normal), .color = {255, 255, 255, 255}};
    float sign = side == 0 ? 1 : -1;
    uint32_t first = draft->vertex_count;
    for (uint32_t i = 0; i < patch->point_count; i++) {
        Vec3 position = cut->points[patch->points[i]];
        PieceVertex *vertex = &draft->vertices[first + i];
        *vertex = flat;
        vertex->point = add_point(drafter, patch->points[i]);
        vertex->uv[0] = (float)v3_dot(u, position);
        vertex->uv[1] = (float)v3_dot(v, position);
        if (patch->normals) {
            brz_vec3 own = patch->normals[i];
            vertex->normal = (brz_vec3){sign * own.x, sign * own.y, sign * own.z};
        }
    }
    draft->vertex_count += patch->point_count;
    for (size_t t = 0; t < patch->triangle_count; t++) {
        const uint32_t *corners = &patch->triangles[3 * t];
        uint32_t vertices[3] = {first + corners[0], first + corners[1 + side],
                                first + corners[2 - side]};
        add_triangle(draft, vertices, look, patch->part);
    }
}

/* `group` is NONE if no patch is to be left out. */
static void add_items(Drafter *drafter, IndexList items, const uint32_t *groups, uint32_t group) {
    const Cut *cut = drafter->cut;
    uint32_t first_fragment = first_fragment_item(cut), first_patch = first_patch_item(cut);
    for (uint32_t i = 0; i < items.count; i++) {
        uint32_t item = items.items[i];
        if (item < first_fragment) {
            uint32_t vertices[3];
            for (uint32_t k = 0; k < 3; k++) {
                vertices[k] = copy_vertex(drafter, 3 * item + k);
            }
            add_triangle(&drafter->draft, vertices, look_of_triangle(drafter, item),
                         cut->solid->triangle_parts[item]);
        } else if (item < first_patch) {
            uint32_t index = item - first_fragment;
            if (cut->fragment_faces && cut->fragment_faces[index].point_count > 0) {
                add_divided_fragment(drafter, &cut->fragments[index], &cut->fragment_faces[index]);
            } else {
                add_fragment(drafter, &cut->fragments[index]);
            }
        } else {
            uint32_t patch = (item - first_patch) / 2, side = (item - first_patch) % 2;
            uint32_t other = group == NONE ? NONE : component_beside(cut, patch, 1 - side);
            if (other == NONE || groups[other] != group) {
                add_patch(drafter, cut->patches[patch], side);
            }
        }
    }
}

PieceDraft brz_draft_components(const Cut *cut, Worker *worker, IndexList components,
                                const uint32_t *groups, Vec3 origin) {
    size_t most = 0;
    for (uint32_t i = 0; i < components.count; i++) {
        most += count_triangles(cut, cut->components[components.items[i]].items);
    }
    Vec3 scale = cut->frame.scale;
    Drafter drafter = {.cut = cut,
                       .surface = cut->solid->surface,
                       .worker = worker,
                       .origin = origin,
                       .base = worker->next_mark,
                       .range = cut->solid->surface->ranges,
                       .normal_scale = {1 / scale.x, 1 / scale.y, 1 / scale.z},
                       .keeps_normals = scale.x > 0 && scale.x == scale.y && scale.x == scale.z};
    Arena *arena = worker->scratch;
    PieceDraft *draft = &drafter.draft;
    draft->points = SCRATCH(arena, brz_vec3, 3 * most);
    draft->vertices = SCRATCH(arena, PieceVertex, 3 * most);
    draft->triangle_points = SCRATCH(arena, uint32_t, 3 * most);
    draft->triangle_vertices = SCRATCH(arena, uint32_t, 3 * most);
    draft->extras = drafter.surface->extras ? SCRATCH(arena, VertexExtras, 3 * most) : NULL;
    draft->looks = SCRATCH(arena, uint64_t, most);
    draft->parts = SCRATCH(arena, uint32_t, most);
    drafter.sources = SCRATCH(arena, VertexSource, 3 * most);
    uint32_t group = components.count > 1 ? groups[components.items[0]] : NONE;
    for (uint32_t i = 0; i < components.count; i++) {
        add_items(&drafter, cut->components[components.items[i]].items, groups, group);
    }
    worker->next_mark += draft->vertex_count;
    return drafter.draft;
}
