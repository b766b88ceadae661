/* Reads FBX, COLLADA, OBJ, STL and PLY. Assimp parses; these files tidy its input and its output.
 */
#ifndef BRZ_IO_ASSIMP_READER_H
#define BRZ_IO_ASSIMP_READER_H

#include "io/import.h"

#include <assimp/cfileio.h>
#include <assimp/scene.h>

/* The files that Assimp may open. */
typedef struct Files {
    struct aiFileIO io; /* first */
    Source *source;
    char name[1024];    /* under which Assimp asks for the source */
    char missing[256];  /* the first file beside it that Assimp asked for in vain */
    bool has_companion; /* some file beside it was read */
    bool ran_out;       /* of memory, inside a call from Assimp */
} Files;

/* A mesh's faces as they were before Assimp cut them into triangles. */
typedef struct Polygons {
    uint32_t *starts; /* count + 1, into `corners` */
    uint32_t *corners;
    uint32_t count;
} Polygons;

typedef struct AssimpReader {
    Import *import;
    Files files;
    const struct aiScene *scene;
    const struct aiScene *with_pivots;    /* an FBX once more, while its pivots are folded */
    Polygons *polygons;                   /* for each of the scene's meshes */
    uint32_t *looks;                      /* for each of the scene's materials */
    ARRAY(const struct aiNode *) origins; /* for each of the model's nodes; null for our own */
} AssimpReader;

/* files.c */

/* Tidies and screens the source, and serves it. */
brz_status brz_serve_source(Source *source, Files *files);
brz_status brz_check_file_corners(const Source *source, uint32_t count);

/* screen_*.c: what is checked, or put right, before Assimp gets a file. Text has been tidied. */

brz_status brz_screen_obj(Source *source);
brz_status brz_screen_mtl(const Source *source, Bytes *bytes);
brz_status brz_screen_text_stl(const Source *source);
brz_status brz_screen_binary_stl(Source *source);
brz_status brz_screen_ply(Source *source);

/* fbx.c: what Assimp gets wrong in FBX, or does not tell */

/* Whether Assimp has made up nodes for pivots. */
bool brz_has_pivot_nodes(const struct aiNode *node);
/* Gives each node of reader->scene the product of its chain in reader->with_pivots. */
brz_status brz_fold_pivots(AssimpReader *reader);
void brz_stand_upright(const struct aiScene *scene);
/* Marks the lower levels of LOD groups, and warns of transforms that cannot be put right. */
brz_status brz_finish_fbx_nodes(Arena *arena, AssimpReader *reader);

/* polygons.c */

/* Before Assimp triangulates. It is spared the largest polygons. */
Polygons brz_note_polygons(Arena *arena, struct aiMesh *mesh);
/* The indices of a triangulated mesh: Assimp's where they fill their polygon, and else our own. */
uint32_t *brz_list_triangles(Arena *arena, const struct aiMesh *mesh, const Polygons *polygons,
                             uint32_t *count);

/* metadata.c */

brz_status brz_read_user_properties(Arena *arena, ModelNode *node,
                                    const struct aiMetadata *entries);
/* The value, or null. */
const void *brz_find_metadata(const struct aiMetadata *entries, const char *key,
                              enum aiMetadataType type);

/* looks.c, meshes.c and skin.c */

brz_status brz_read_assimp_looks(Arena *arena, AssimpReader *reader);
brz_status brz_read_assimp_meshes(Arena *arena, AssimpReader *reader);
/* Adds the mesh's bones as joints, and fills an influence for each vertex. */
brz_status brz_read_assimp_bones(AssimpReader *reader, const struct aiMesh *mesh,
                                 Influence *influences);
brz_status brz_read_assimp_clips(Arena *arena, AssimpReader *reader);

static inline Affine assimp_matrix(const Import *import, const struct aiMatrix4x4 *m) {
    Affine affine = {{{m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}},
                     v3_scale(v3(m->a4, m->b4, m->c4), import->scale)};
    return affine;
}

static inline Vec3 assimp_vector(struct aiVector3D v) {
    return v3(v.x, v.y, v.z);
}

#endif
