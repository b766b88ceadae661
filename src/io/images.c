#include "io/images.h"

#include "gltf.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#ifdef BRZ_HAS_WEBP
#include <webp/decode.h>
#endif

const char *brz_image_type(const void *bytes, size_t size) {
    static const struct {
        size_t offset;
        const char *mark, *type;
    } kinds[] = {{0, "\x89PNG", "image/png"},     {0, "\xff\xd8\xff", "image/jpeg"},
                 {8, "WEBP", "image/webp"},       {1, "KTX 20", "image/ktx2"},
                 {0, "DDS ", "image/vnd-ms.dds"}, {4, "ftypavif", "image/avif"}};
    for (size_t i = 0; bytes && size >= 12 && i < COUNT_OF(kinds); i++) {
        const char *mark = kinds[i].mark;
        if (memcmp((const char *)bytes + kinds[i].offset, mark, strlen(mark)) == 0) {
            return kinds[i].type;
        }
    }
    return NULL;
}

static bool has_type(const LookImage *image, const char *wanted) {
    const char *type = brz_image_type(image->bytes, image->size);
    return type && strcmp(type, wanted) == 0;
}

bool brz_is_common_image(const LookImage *image) {
    return has_type(image, "image/png") || has_type(image, "image/jpeg");
}

#ifdef BRZ_HAS_WEBP
bool brz_reads_webp(void) {
    return true;
}

static Pixels decode_webp(const LookImage *image) {
    Pixels pixels = {0};
    if (WebPGetInfo(image->bytes, image->size, &pixels.width, &pixels.height)) {
        size_t size = 4 * (size_t)pixels.width * (size_t)pixels.height;
        uint8_t *data = malloc(size);
        if (data && WebPDecodeRGBAInto(image->bytes, image->size, data, size, 4 * pixels.width)) {
            pixels.data = data;
        } else {
            free(data);
        }
    }
    return pixels;
}
#else
bool brz_reads_webp(void) {
    return false;
}

static Pixels decode_webp(const LookImage *image) {
    (void)image;
    return (Pixels){0};
}
#endif

Pixels brz_decode_image(const LookImage *image) {
    GltfPixels pixels = {0};
    if (!image || !image->bytes || image->size > INT32_MAX) {
        return (Pixels){0};
    }
    if (has_type(image, "image/webp")) {
        return decode_webp(image);
    }
    (void)brz_gltf_decode_image(image->bytes, image->size, &pixels);
    return (Pixels){pixels.data, pixels.width, pixels.height};
}

brz_status brz_encode_image(Context *context, Pixels pixels, const char *name, LookImage **png) {
    GltfBytes bytes = {0};
    if (brz_gltf_encode_png((GltfPixels){pixels.data, pixels.width, pixels.height}, &bytes) !=
        GLTF_DONE) {
        return FAIL(context, BRZ_ERROR_MEMORY, "out of memory while making a PNG");
    }
    *png = brz_new_image(context, name, NULL, bytes.data, bytes.size);
    free(bytes.data);
    return *png ? BRZ_OK : BRZ_ERROR_MEMORY;
}

brz_status brz_make_common_image(Context *context, LookImage *image, LookImage **common) {
    *common = NULL;
    if (brz_is_common_image(image)) {
        image->references++;
        *common = image;
        return BRZ_OK;
    }
    Pixels pixels = brz_decode_image(image);
    brz_status status =
        pixels.data ? brz_encode_image(context, pixels, image->name, common) : BRZ_OK;
    free(pixels.data);
    return status;
}

static size_t wrap_to_pixel(double at, brz_wrap wrap, int size) {
    if (wrap == BRZ_WRAP_MIRROR) {
        at = fabs(at - 2 * floor(at / 2 + 0.5));
    } else if (wrap == BRZ_WRAP_REPEAT) {
        at -= floor(at);
    }
    return (size_t)fmin(fmax(at * size, 0), size - 1);
}

const uint8_t *brz_sample_map(const LookMap *map, Pixels pixels, float u, float v) {
    const float *t = map->transform;
    size_t x = wrap_to_pixel(t[0] * u + t[2] * v + t[4], map->wrap_u, pixels.width);
    size_t y = wrap_to_pixel(t[1] * u + t[3] * v + t[5], map->wrap_v, pixels.height);
    return pixels.data + 4 * (y * (size_t)pixels.width + x);
}
