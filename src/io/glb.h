/* Builds a binary glTF file. The caller adds nodes, scenes and animations to `root` with Jansson.
 *
 * No call reports failure: the first is remembered, and brz_glb_save() returns it. Indices that
 * come back are those of glTF's own lists. */
#ifndef BRZ_IO_GLB_H
#define BRZ_IO_GLB_H

#include "base/array.h"

#include <brisance/mesh.h>

#include <jansson.h>

typedef struct GlbImage {
    uint32_t offset, size;
} GlbImage;

typedef struct Glb {
    Context *context;
    json_t *root;
    ARRAY(uint8_t) buffer;
    ARRAY(GlbImage) images;
    brz_status status;
} Glb;

typedef struct GlbMaterial {
    const char *name;    /* or null */
    const void *texture; /* a PNG or JPEG file's bytes; null and other formats are left out */
    size_t texture_size;
    float color[4]; /* linear; with alpha under 1 it is blended */
    float roughness, metallic;
    bool double_sided;
} GlbMaterial;

/* For a range that has no material. */
#define GLB_NONE 0xffffffffU

/* Our keys in extras: a node's id and bonds, and the mark of a primitive made by breaking. */
#define GLB_BAKED_KEY "brisance"
#define GLB_CUT_KEY "brisance_cut"
#define GLB_BAKED_VERSION 1

BRZ_API void brz_glb_begin(Glb *glb, Context *context);
BRZ_API brz_status brz_glb_save(Glb *glb, const char *path);
BRZ_API void brz_glb_free(Glb *glb);

/* These take over `value`. A null one counts as memory that ran out. */
/* Appends to the array `key` of `object`, such as "nodes" of the root, which is made if need be. */
BRZ_API uint32_t brz_glb_append(Glb *glb, json_t *object, const char *key, json_t *value);
BRZ_API void brz_glb_set(Glb *glb, json_t *object, const char *key, json_t *value);

/* An accessor, with its bounds, of `count` elements of `width` floats (1 to 4). `per_vertex` is for
 * attributes and morph targets, and not for animations. */
BRZ_API uint32_t brz_glb_add_floats(Glb *glb, const float *values, uint32_t count, uint32_t width,
                                    bool per_vertex);
/* Equal textures are stored once. */
BRZ_API uint32_t brz_glb_add_material(Glb *glb, const GlbMaterial *material);
/* One primitive for each range that is not empty, drawn with materials[range]. The primitives
 * share their vertices. `name` may be null. */
BRZ_API uint32_t brz_glb_add_mesh(Glb *glb, const char *name, const brz_mesh_view *mesh,
                                  const uint32_t *materials);

/* A JSON string of any bytes: those that are not UTF-8 are taken for Latin-1. */
BRZ_API json_t *brz_json_text(const char *text);
/* "image/png", "image/jpeg" or null. */
BRZ_API const char *brz_image_type(const void *bytes, size_t size);

#endif
