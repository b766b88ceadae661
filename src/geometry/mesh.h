/* A render mesh, shared by counting references. */
#ifndef BRZ_GEOMETRY_MESH_H
#define BRZ_GEOMETRY_MESH_H

#include "base/context.h"
#include "base/vector.h"

#include <brisance/mesh.h>

enum { MESH_MAX_TRIANGLES = 5000000 };

/* The flags of a mesh's `extras`, which pass on to whatever is made from it. */
enum {
    MESH_TANGENTS = 1,
    MESH_SECOND_UVS = 2,
    MESH_USER_FLOATS = 4,
    MESH_CUT_COLORS = 8, /* cut faces take the colour of the surface beside them */
    MESH_ALL_EXTRAS = 15
};

typedef struct Solid Solid;

typedef struct Mesh {
    brz_vec3 *positions;
    brz_vec3 *normals;
    float *uvs;                                 /* or null */
    uint8_t *colors;                            /* or null */
    float *tangents, *second_uvs, *user_floats; /* 4, 2 and 4 a vertex, or null; see extras.h */
    uint32_t extras;
    uint32_t *piece_indices; /* of a packed mesh, or null; an allocation of its own */
    uint32_t *indices;
    brz_mesh_range *ranges;
    uint32_t vertex_count, index_count, range_count;
    uint32_t references;
    Box bounds;
    Solid *solid;    /* made on first need; see solid.h */
    uint64_t handle; /* given on first need */
    uint64_t key;    /* the user's name for it in snapshots, or 0 */
    bool user_owned; /* one of the references is the user's */
    bool is_piece;   /* closed already, once equal positions are joined: needs no repair */
} Mesh;

typedef struct MeshSize {
    uint32_t vertex_count, index_count, range_count;
    bool has_uvs, has_colors;
    uint32_t extras;
} MeshSize;

static inline MeshSize size_of_mesh(const Mesh *mesh) {
    return (MeshSize){mesh->vertex_count, mesh->index_count,    mesh->range_count,
                      mesh->uvs != NULL,  mesh->colors != NULL, mesh->extras};
}

/* A mesh with `scale` (which may mirror) and then `pose` applied. */
typedef struct MeshInstance {
    const Mesh *mesh;
    Pose pose;
    Vec3 scale;
} MeshInstance;

extern const HandleKind brz_mesh_kind;

/* One allocation, with one reference and unfilled arrays. Null if memory ran out. */
Mesh *brz_allocate_mesh(Context *context, MeshSize size);
/* A copy whose vertices its owner may change. */
brz_status brz_copy_mesh(Context *context, const Mesh *mesh, Mesh **copy);
/* A copy with `scale` (which may mirror) and then `pose` applied. */
brz_status brz_transform_mesh(Context *context, const Mesh *mesh, Pose pose, Vec3 scale,
                              Mesh **moved);

/* One mesh out of several, with one range for each material and kind of face. */
brz_status brz_merge_meshes(Context *context, const MeshInstance *instances, uint32_t count,
                            Mesh **merged);
/* The same for meshes as they are, of which some may be null. Each vertex notes which it is from.
 */
brz_status brz_pack_meshes(Arena *arena, const Mesh *const *meshes, uint32_t count, Mesh **packed);
/* Checks the def and its arrays, and copies them. */
BRZ_API brz_status brz_mesh_from_def(Context *context, const brz_mesh_def *def, Mesh **mesh);
/* Refuses none, and too many. */
brz_status brz_check_triangle_count(Context *context, size_t count);
/* Sets `bounds` to those of the vertices that triangles use. */
void brz_update_mesh_bounds(Mesh *mesh);

static inline Mesh *retain_mesh(Mesh *mesh) {
    mesh->references++;
    return mesh;
}

/* Safe on null. */
void brz_release_mesh(Context *context, Mesh *mesh);

/* A handle that lives as long as the mesh, and holds no reference. */
brz_status brz_lend_mesh(Context *context, Mesh *mesh, brz_mesh *handle);
/* Hands one reference over to the user, also when it fails. */
brz_status brz_give_mesh(Context *context, Mesh *mesh, brz_mesh *handle);
/* Null, with a BRZ_ERROR_HANDLE recorded. */
Mesh *brz_resolve_mesh(Context *context, brz_mesh handle, const char *argument);

#endif
