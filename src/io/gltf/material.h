/* A glTF material, kept whole between files.
 *
 * ModelLook.gltf is the material's JSON, made to stand alone. In each reference to a texture,
 * "index" is the texture's own object. In that, "sampler" is the sampler's object, and "source",
 * there and in its extensions, is an index into the look's images. "texCoord" is 0 or 1. */
#ifndef BRZ_IO_GLTF_MATERIAL_H
#define BRZ_IO_GLTF_MATERIAL_H

#include "base/context.h"

#include <jansson.h>

enum {
    GLTF_NEAREST = 9728,
    GLTF_REPEAT = 10497,
    GLTF_CLAMP_TO_EDGE = 33071,
    GLTF_MIRRORED_REPEAT = 33648
};

/* In an extension that we do not know, this goes by the key or the form. `key` may be null. */
bool brz_is_texture_reference(const char *key, json_t *value);

/* Clears *is_kept to have the reference removed. */
typedef brz_status TextureVisitor(void *user, json_t *reference, bool *is_kept);
/* Visits each reference at any depth of `owner`, but for those in extras. */
brz_status brz_visit_textures(json_t *owner, TextureVisitor *visit, void *user);

/* The object that has a reference's "texCoord": its transform may overrule it. */
json_t *brz_uv_set_owner(json_t *reference);

#endif
