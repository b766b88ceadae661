#include "geometry/model/look.h"

#include <string.h>

/* Copies `size` bytes to *next, and moves that on. */
static const void *append_copy(char **next, const void *bytes, size_t size) {
    if (size == 0) {
        return NULL;
    }
    *next += size;
    return memcpy(*next - size, bytes, size);
}

LookImage *brz_new_image(Context *context, const char *name, const char *path, const void *bytes,
                         size_t size) {
    size_t name_size = name ? strlen(name) + 1 : 0;
    size_t path_size = path ? strlen(path) + 1 : 0;
    size = bytes ? size : 0;
    LookImage *image = brz_allocate(context, 1, sizeof *image + size + name_size + path_size);
    if (!image) {
        return NULL;
    }
    char *next = (char *)(image + 1);
    image->bytes = append_copy(&next, bytes, size);
    image->name = append_copy(&next, name, name_size);
    image->path = append_copy(&next, path, path_size);
    image->size = size;
    image->references = 1;
    image->free = context->free;
    image->allocator_user = context->allocator_user;
    return image;
}

void brz_release_image(LookImage *image) {
    if (image && --image->references == 0) {
        image->free(image->allocator_user, image);
    }
}

ModelLook brz_plain_look(void) {
    return (ModelLook){.color = {1, 1, 1}, .opacity = 1, .roughness = 0.8F, .alpha_cutoff = 0.5F};
}

LookMap brz_plain_map(LookImage *image) {
    return (LookMap){.image = image, .transform = {1, 0, 0, 1, 0, 0}, .strength = 1};
}

brz_status brz_hold_image(Context *context, ModelLook *look, LookImage *image, uint32_t *index) {
    for (*index = 0; *index < look->images.count; ++*index) {
        if (look->images.items[*index] == image) {
            return BRZ_OK;
        }
    }
    if (!ARRAY_PUSH(context, &look->images, image)) {
        return BRZ_ERROR_MEMORY;
    }
    image->references++;
    return BRZ_OK;
}

brz_status brz_set_map(Context *context, ModelLook *look, brz_map_kind kind, LookImage *image) {
    uint32_t index;
    TRY(brz_hold_image(context, look, image, &index));
    look->maps[kind] = brz_plain_map(image);
    return BRZ_OK;
}

brz_status brz_clone_look(Context *context, const ModelLook *look, ModelLook *copy) {
    *copy = *look;
    memset(&copy->images, 0, sizeof copy->images);
    copy->name = brz_copy_string(context, look->name ? look->name : "");
    copy->gltf = look->gltf ? brz_copy_string(context, look->gltf) : NULL;
    if (!copy->name || (look->gltf && !copy->gltf) ||
        !ARRAY_RESERVE(context, &copy->images, look->images.count)) {
        brz_free_look(context, copy);
        return BRZ_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < look->images.count; i++) {
        ARRAY_APPEND(&copy->images, look->images.items[i]);
        look->images.items[i]->references++;
    }
    return BRZ_OK;
}

void brz_free_look(Context *context, ModelLook *look) {
    for (uint32_t i = 0; i < look->images.count; i++) {
        brz_release_image(look->images.items[i]);
    }
    ARRAY_FREE(context, &look->images);
    brz_free(context, look->name);
    brz_free(context, look->gltf);
    *look = (ModelLook){0};
}
