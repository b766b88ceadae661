#include "io/gltf/material.h"

#include <string.h>

bool brz_is_texture_reference(const char *key, json_t *value) {
    static const char *const members[] = {"index",    "texCoord",   "scale",
                                          "strength", "extensions", "extras"};
    size_t known = 0;
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        known += json_object_get(value, members[i]) != NULL;
    }
    bool is_named = key && (strstr(key, "Texture") || strstr(key, "texture") || strstr(key, "Map"));
    return json_object_get(value, "index") &&
           (is_named || (known == json_object_size(value) && json_object_get(value, "texCoord")));
}

brz_status brz_visit_textures(json_t *owner, TextureVisitor *visit, void *user) {
    const char *key;
    void *next;
    json_t *value;
    json_object_foreach_safe(owner, next, key, value) {
        bool is_kept = true;
        if (brz_is_texture_reference(key, value)) {
            TRY(visit(user, value, &is_kept));
        } else if (strcmp(key, "extras") != 0) {
            TRY(brz_visit_textures(value, visit, user));
        }
        if (!is_kept) {
            (void)json_object_del(owner, key);
        }
    }
    size_t i;
    json_array_foreach(owner, i, value) {
        TRY(brz_visit_textures(value, visit, user));
    }
    return BRZ_OK;
}

json_t *brz_uv_set_owner(json_t *reference) {
    json_t *transform =
        json_object_get(json_object_get(reference, "extensions"), "KHR_texture_transform");
    return json_object_get(transform, "texCoord") ? transform : reference;
}
