/* Render materials. The core only carries them from files to renderers and back. */
#ifndef BRZ_GEOMETRY_MODEL_LOOK_H
#define BRZ_GEOMETRY_MODEL_LOOK_H

#include "base/array.h"

#include <brisance/model.h>

/* An image file in one allocation, shared by counting references. It never changes, and it
 * remembers its allocator, so that a renderer can keep it after the world has gone. */
typedef struct LookImage {
    const char *name;  /* or null */
    const char *path;  /* or null */
    const void *bytes; /* null if the file was not found */
    size_t size;
    uint32_t references;
    brz_free_fn *free;
    void *allocator_user;
} LookImage;

/* The fields are those of brz_model_map. */
typedef struct LookMap {
    LookImage *image; /* one of the look's images, or null if there is no such map */
    float transform[6];
    float strength;
    uint32_t uv_set;
    brz_wrap wrap_u, wrap_v;
    bool is_nearest;
} LookMap;

/* The cut faces of baked pieces of "oak" are "oak inside". */
#define INNER_LOOK_ENDING " inside"

enum { MAP_KINDS = BRZ_MAP_EMISSION + 1 };

/* The plain fields are those of brz_model_look. */
typedef struct ModelLook {
    char *name;
    LookMap maps[MAP_KINDS];
    ARRAY(LookImage *) images;
    /* The material as its glTF file had it, or null. io/gltf/material.h describes the form. */
    char *gltf;
    brz_vec3 color, emission;
    float opacity, roughness, metallic, transmission, alpha_cutoff;
    brz_alpha_mode alpha_mode;
    bool is_double_sided;
    bool swaps_uvs; /* the file's TEXCOORD_1 is in the mesh's `uvs`, since the colour uses it */
} ModelLook;

/* With one reference. Null if memory ran out. `name`, `path` and `bytes` may be null. */
BRZ_API LookImage *brz_new_image(Context *context, const char *name, const char *path,
                                 const void *bytes, size_t size);
/* Safe on null. */
BRZ_API void brz_release_image(LookImage *image);

/* White, rough and opaque, with no name and no maps. It owns nothing yet. */
BRZ_API ModelLook brz_plain_look(void);
/* An image that repeats over the first UVs. */
BRZ_API LookMap brz_plain_map(LookImage *image);
/* Retains the image, unless the look has it already, and gives its place in look->images. */
BRZ_API brz_status brz_hold_image(Context *context, ModelLook *look, LookImage *image,
                                  uint32_t *index);
/* Gives the look a plain map of the image. */
BRZ_API brz_status brz_set_map(Context *context, ModelLook *look, brz_map_kind kind,
                               LookImage *image);
/* The copy shares the images. After a failure it owns nothing. */
BRZ_API brz_status brz_clone_look(Context *context, const ModelLook *look, ModelLook *copy);
/* Safe on a zeroed look. */
BRZ_API void brz_free_look(Context *context, ModelLook *look);

/* The image of a map, if its bytes are at hand. */
static inline const LookImage *look_image(const ModelLook *look, brz_map_kind kind) {
    const LookImage *image = look->maps[kind].image;
    return image && image->bytes ? image : NULL;
}

#endif
