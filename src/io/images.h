/* Image files and their pixels. */
#ifndef BRZ_IO_IMAGES_H
#define BRZ_IO_IMAGES_H

#include "geometry/model/look.h"

#include <math.h>

/* RGBA, with the top row first. `data` is freed with free(), and is null for what cannot be read.
 */
typedef struct Pixels {
    uint8_t *data;
    int width, height;
} Pixels;

/* The media type by the file's first bytes, such as "image/png"; null if glTF has none for it. */
BRZ_API const char *brz_image_type(const void *bytes, size_t size);
/* Whether it is PNG or JPEG, which every program reads. */
BRZ_API bool brz_is_common_image(const LookImage *image);
/* False in a build without libwebp. */
bool brz_reads_webp(void);

/* PNG, JPEG, WebP, TGA, BMP, GIF, PSD or PNM. `image` may be null. */
BRZ_API Pixels brz_decode_image(const LookImage *image);
/* With one reference. */
brz_status brz_encode_image(Context *context, Pixels pixels, const char *name, LookImage **png);
/* A new reference to the image itself if it is common, else to a PNG of it, or null if it cannot
 * be decoded. */
brz_status brz_make_common_image(Context *context, LookImage *image, LookImage **common);

/* Where a mesh's UV is in a map's image, without filtering. */
BRZ_API const uint8_t *brz_sample_map(const LookMap *map, Pixels pixels, float u, float v);

static inline float linear_from_srgb(float value) {
    return value <= 0.04045F ? value / 12.92F : fminf(powf((value + 0.055F) / 1.055F, 2.4F), 1);
}

#endif
