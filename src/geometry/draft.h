/* A mesh under construction, in an arena. */
#ifndef BRZ_GEOMETRY_DRAFT_H
#define BRZ_GEOMETRY_DRAFT_H

#include "geometry/mesh.h"
#include "geometry/triangles.h"

typedef struct DraftVertex {
    brz_vec3 position, normal;
    float uv[2];
    uint8_t color[4];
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
} Draft;

/* White, and with a UV of zero. */
static inline DraftVertex plain_vertex(Vec3 position, Vec3 normal) {
    DraftVertex vertex = {v3_narrow(position), v3_narrow(normal), {0, 0}, {255, 255, 255, 255}};
    return vertex;
}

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

/* Gives a normal to each vertex whose normal is zero. Where its triangles meet at a crease, copies
 * of it are added at the end. */
void brz_draft_fill_normals(Draft *draft);

/* Makes the mesh, with the triangles in order of kind and material. If `places` is not null, it
 * gets each triangle's number in the mesh. */
brz_status brz_finish_draft(const Draft *draft, uint32_t *places, Mesh **mesh);

#endif
