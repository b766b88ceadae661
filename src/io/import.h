/* What the stages of an import share. Assimp parses; the stages tidy its input and its output. */
#ifndef BRZ_IO_IMPORT_H
#define BRZ_IO_IMPORT_H

#include "geometry/model/skin.h"

#include <assimp/cfileio.h>
#include <assimp/scene.h>
#include <jansson.h>

typedef enum Format {
    FORMAT_OBJ,
    FORMAT_GLTF,
    FORMAT_GLB,
    FORMAT_FBX,
    FORMAT_STL,
    FORMAT_PLY
} Format;

typedef struct Bytes {
    char *data; /* followed by a zero */
    size_t size;
} Bytes;

enum { PATH_SIZE = 4096 };

/* A model file in memory, in the form that Assimp reads best. */
typedef struct Source {
    Context *context;
    const char *path;
    Format format;
    Bytes bytes;
    char name[1024];   /* under which Assimp asks for `bytes` */
    char missing[256]; /* the last file beside it that Assimp asked for in vain */
    json_t *gltf;      /* the screened JSON, with its names and extras, or null */
    bool ran_out;      /* of memory, inside a call from Assimp */
    struct aiFileIO files;
} Source;

typedef struct Import {
    Context *context;
    Source *source;
    const struct aiScene *scene;
    Model *model;
    double scale;
    uint32_t *looks;                      /* for each of the scene's materials */
    ARRAY(const struct aiNode *) origins; /* for each of the model's nodes */
} Import;

/* Fails with the file's name and a cause. */
#define REFUSE(source, ...) (brz_refuse_source(source, __VA_ARGS__), (brz_status)BRZ_ERROR_FORMAT)
void brz_refuse_source(const Source *source, const char *format, ...) PRINTF_LIKE(2);

/* source.c */

/* Free it with brz_close_source(), also after a failure. */
brz_status brz_open_source(Context *context, const char *path, Source *source);
void brz_close_source(Source *source);
/* Looks for a file that the model names, forgiving backslashes, case, URI escapes and the folders
 * of the artist's machine. `found` has PATH_SIZE bytes. */
bool brz_find_beside(const char *model_path, const char *name, char *found);

/* These fail if the count is outside what is read. */
brz_status brz_check_file_triangles(const Source *source, uint64_t count);
brz_status brz_check_file_corners(const Source *source, uint32_t count);

/* screen_*.c: what is checked, or put right, before Assimp gets a file. Text has been tidied. */

brz_status brz_screen_obj(Source *source);
brz_status brz_screen_mtl(const Source *source, Bytes *bytes);
brz_status brz_screen_text_stl(const Source *source);
brz_status brz_screen_binary_stl(Source *source);
brz_status brz_screen_ply(Source *source);
brz_status brz_screen_gltf(Source *source);
/* The triangles that a primitive should have; 0 if it is null. */
size_t brz_gltf_triangle_count(const Source *source, const json_t *primitive);
/* Whether an animation's channel is of a kind that we read. */
bool brz_gltf_moves_a_node(const json_t *channel);

/* gltf_extras.c */

/* Parses and screens the JSON, and gives Assimp only what it needs, with nodes named by number. */
brz_status brz_prepare_gltf(Source *source);
/* The entry of one of the file's lists, or null. */
json_t *brz_gltf_item(const Source *source, const char *list, const json_t *index);
/* The JSON of a node, or null if the file is not glTF or Assimp made the node up. */
json_t *brz_gltf_node(const Source *source, const struct aiNode *node);
json_t *brz_gltf_mesh(const Source *source, const struct aiNode *node);

/* import_*.c */

brz_status brz_import_properties(Arena *arena, Import *import, uint32_t node);
brz_status brz_import_looks(Arena *arena, Import *import);
brz_status brz_import_meshes(Arena *arena, Import *import);
/* Adds the mesh's bones as joints, and fills an influence for each vertex. */
brz_status brz_import_bones(Import *import, const struct aiMesh *mesh, Influence *influences);
brz_status brz_import_clips(Arena *arena, Import *import);
brz_status brz_import_bonds(Arena *arena, Import *import);

static inline Affine import_matrix(const Import *import, const struct aiMatrix4x4 *m) {
    Affine affine = {{{m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}},
                     v3_scale(v3(m->a4, m->b4, m->c4), import->scale)};
    return affine;
}

static inline bool affine_is_finite(const Affine *affine) {
    return v3_is_finite(affine->origin) && isfinite(affine_determinant(affine));
}

#endif
