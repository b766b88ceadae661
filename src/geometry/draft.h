/* A mesh under construction, in an arena. */
#ifndef BRZ_GEOMETRY_DRAFT_H
#define BRZ_GEOMETRY_DRAFT_H

#include "geometry/extras.h"
#include "geometry/triangles.h"

typedef struct DraftVertex {
    brz_vec3 position, normal;
    float uv[2];
    uint8_t color[4];
    VertexExtras extras;
} DraftVertex;

typedef struct DraftTriangle {
    uint32_t corners[3];
    uint32_t material;
    bool is_cut;
    bool is_turned; /* by repair, so that its normals may point the wrong way */
} DraftTriangle;

typedef struct Draft {
    Arena *arena;
    ARRAY(DraftVertex) vertices;
    ARRAY(DraftTriangle) triangles;
    bool has_uvs, has_colors;
    uint32_t extras;
} Draft;

/* An empty draft whose vertices have all that the mesh's have. */
static inline Draft draft_like(Arena *arena, const Mesh *mesh) {
    return (Draft){.arena = arena,
                   .has_uvs = mesh->uvs != NULL,
                   .has_colors = mesh->colors != NULL,
                   .extras = mesh->extras};
}

/* White, and with a UV of zero. */
static inline DraftVertex plain_vertex(Vec3 position, Vec3 normal) {
    DraftVertex vertex = {.position = v3_narrow(position),
                          .normal = v3_narrow(normal),
                          .color = {255, 255, 255, 255}};
    return vertex;
}

/* The same vertex seen from behind. Its tangent and bitangent still follow the UVs. */
static inline DraftVertex reversed_vertex(DraftVertex vertex) {
    vertex.normal = v3_narrow(v3_scale(v3_widen(vertex.normal), -1));
    vertex.extras.tangent[3] = -vertex.extras.tangent[3];
    return vertex;
}

DraftVertex brz_vertex_of_mesh(const Mesh *mesh, size_t index);
/* A vertex inside a triangle; `second` and `third` are the weights of those corners. */
DraftVertex brz_blend_vertices(const Mesh *mesh, const uint32_t corners[3], float second,
                               float third);

static inline uint32_t draft_add_vertex(Draft *draft, DraftVertex vertex) {
    SCRATCH_PUSH(draft->arena, &draft->vertices, vertex);
    return draft->vertices.count - 1;
}

static inline void draft_add_triangle(Draft *draft, uint32_t a, uint32_t b, uint32_t c,
                                      uint32_t material) {
    SCRATCH_PUSH(draft->arena, &draft->triangles,
                 (DraftTriangle){{a, b, c}, material, false, false});
}

/* A vertex of a flat face, mapped at one UV unit a metre from `origin`. */
DraftVertex brz_flat_vertex(Vec3 position, Vec3 normal, Vec3 origin);

void brz_draft_add_mesh(Draft *draft, const MeshInstance *instance);
/* Only the triangles that are not hidden, and their vertices, which take the positions given. */
void brz_draft_add_visible(Draft *draft, const MeshInstance *instance, const bool *is_hidden,
                           const brz_vec3 *positions);

/* Gives a normal to each vertex whose normal is zero. Where its triangles meet at a crease, copies
 * of it are added at the end. */
void brz_draft_fill_normals(Draft *draft);

/* Makes the mesh, with the triangles in order of kind and material. If `places` is not null, it
 * gets each triangle's number in the mesh. */
brz_status brz_finish_draft(const Draft *draft, uint32_t *places, Mesh **mesh);

#endif
