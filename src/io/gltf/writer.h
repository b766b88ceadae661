/* Builds a binary glTF file. The caller adds nodes, scenes and animations to `root` with Jansson,
 * which keeps the nulls, empty lists, long integers and order of keys that tinygltf would lose.
 *
 * No call reports failure: the first is remembered, and brz_glb_save() returns it. Indices that
 * come back are those of glTF's own lists. */
#ifndef BRZ_IO_GLTF_WRITER_H
#define BRZ_IO_GLTF_WRITER_H

#include "geometry/model/model.h"

#include <brisance/mesh.h>

#include <jansson.h>

typedef struct GlbImage {
    const LookImage *source;
    bool is_converted; /* to PNG */
} GlbImage;

/* What a material needs of the primitives that use it. */
typedef struct GlbMaterial {
    bool uvs[2]; /* TEXCOORD_0 and TEXCOORD_1 */
    bool swaps_uvs;
} GlbMaterial;

typedef struct Glb {
    Context *context;
    json_t *root;
    ARRAY(uint8_t) buffer;
    ARRAY(GlbImage) images;
    ARRAY(GlbMaterial) materials;
    brz_status status;
} Glb;

/* For a range that has no material. */
#define GLB_NONE 0xffffffffU

/* Our keys in extras: a node's id and bonds, and the mark of a primitive made by breaking. */
#define GLB_BAKED_KEY "brisance"
#define GLB_CUT_KEY "brisance_cut"
#define GLB_BAKED_VERSION 1
/* The attribute of a mesh's user floats. */
#define GLB_USER_ATTRIBUTE "_USER"

BRZ_API void brz_glb_begin(Glb *glb, Context *context);
BRZ_API brz_status brz_glb_save(Glb *glb, const char *path);
BRZ_API void brz_glb_free(Glb *glb);

/* These take over `value`. A null one counts as memory that ran out. */
/* Appends to the array `key` of `object`, such as "nodes" of the root, which is made if need be. */
BRZ_API uint32_t brz_glb_append(Glb *glb, json_t *object, const char *key, json_t *value);
BRZ_API void brz_glb_set(Glb *glb, json_t *object, const char *key, json_t *value);

/* Into the node's extras, with the type that its file gave it. */
BRZ_API void brz_glb_set_property(Glb *glb, json_t *node, const ModelProperty *property);

/* An accessor, with its bounds, of `count` elements of `width` floats (1 to 4). `per_vertex` is for
 * attributes and morph targets, and not for animations. */
BRZ_API uint32_t brz_glb_add_floats(Glb *glb, const float *values, uint32_t count, uint32_t width,
                                    bool per_vertex);
/* Null `bytes` stand for zeros. `target` is one of glTF's, or 0. */
json_int_t brz_glb_add_view(Glb *glb, const void *bytes, size_t size, int target);
/* Equal images are stored once, and must last as long as `glb`. A map is left out if its image is
 * missing, or is of a kind that glTF does not take and that cannot be decoded. */
BRZ_API uint32_t brz_glb_add_material(Glb *glb, const ModelLook *look);
/* One primitive for each range that is not empty, drawn with materials[range]. The primitives
 * share their vertices. `name` may be null. */
BRZ_API uint32_t brz_glb_add_mesh(Glb *glb, const char *name, const brz_mesh_view *mesh,
                                  const uint32_t *materials);

#endif
