#include "render/pixels.h"

#include <string.h>

#include <stb_image.h>

void develop(Studio *studio, Picture *picture) {
    if (brz_film_write_png(studio->film, studio->path, &studio->error) != BRZ_OK) {
        fail_msg("%s", studio->error.message);
    }
    uint8_t *pixels = stbi_load(studio->path, &picture->width, &picture->height, NULL, 3);
    size_t size = 3 * (size_t)picture->width * (size_t)picture->height;
    assert_true(pixels && size <= sizeof picture->pixels);
    if (pixels) {
        memcpy(picture->pixels, pixels, size);
    }
    stbi_image_free(pixels);
}

void take_portrait(Studio *studio, Picture *picture) {
    studio->plan.wants_sheet = true;
    studio->plan.end_time = brz_world_time(studio->world);
    studio->plan.options.width = studio->plan.options.height = SIDE;
    studio->plan.options.moment_count = 1;
    studio->plan.options.hides_labels = true;
    start_film(studio);
    develop(studio, picture);
}

Vec3 color_at(const Picture *picture, int x, int y) {
    const uint8_t *pixel = picture->pixels + 3 * (y * picture->width + x);
    return v3(pixel[0], pixel[1], pixel[2]);
}

int hue_at(const Picture *picture, int x, int y) {
    Vec3 color = color_at(picture, x, y);
    for (int i = 0; i < 3; i++) {
        if (v3_at(color, i) > 2.5 * larger(v3_at(color, (i + 1) % 3), v3_at(color, (i + 2) % 3))) {
            return RED + i;
        }
    }
    return WHITE;
}

int count_hue(const Picture *picture, int hue, int left, int right) {
    int count = 0;
    for (int y = 0; y < picture->height; y++) {
        for (int x = left; x < right; x++) {
            count += hue_at(picture, x, y) == hue;
        }
    }
    return count;
}

int count_differences(const Picture *a, const Picture *b, double tolerance) {
    int count = 0;
    for (int y = 0; y < a->height; y++) {
        for (int x = 0; x < a->width; x++) {
            count += v3_distance(color_at(a, x, y), color_at(b, x, y)) > tolerance;
        }
    }
    return count;
}
