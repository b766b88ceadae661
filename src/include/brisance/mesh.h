/* Triangle meshes. A mesh never changes once it is made, and any number of things may share it. */
#ifndef BRISANCE_MESH_H
#define BRISANCE_MESH_H

#include <brisance/base.h>

/* A run of triangles that are drawn with one material. */
typedef struct brz_mesh_range {
    uint32_t first_index;
    uint32_t index_count;
    uint32_t material; /* the caller's own id for a render material */
    brz_bool is_cut;   /* these faces were made by breaking */
} brz_mesh_range;

/* A mesh's arrays, tightly packed. They stay valid for as long as the mesh does. */
typedef struct brz_mesh_view {
    const brz_vec3 *positions; /* m */
    const brz_vec3 *normals;   /* of unit length; never null */
    const float *uvs;          /* two a vertex, or null */
    const uint8_t *colors;     /* RGBA, four a vertex, or null */
    const uint32_t *indices;   /* three a triangle, counter-clockwise seen from outside */
    const brz_mesh_range *ranges;
    uint32_t vertex_count;
    uint32_t index_count;
    uint32_t range_count;
    brz_vec3 low, high; /* bounds, m */
    uint32_t reserved;
} brz_mesh_view;

BRZ_API brz_status brz_mesh_get_view_sized(brz_world *world, brz_mesh mesh, brz_mesh_view *view,
                                           size_t size);
static inline brz_status brz_mesh_get_view(brz_world *world, brz_mesh mesh, brz_mesh_view *view) {
    return brz_mesh_get_view_sized(world, mesh, view, sizeof *view);
}

/* Gives up the caller's handle. The mesh itself lasts until nothing uses it. */
BRZ_API brz_status brz_mesh_destroy(brz_world *world, brz_mesh mesh);

#endif
