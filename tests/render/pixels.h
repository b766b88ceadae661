/* Reads back the sheets that tests draw. */
#ifndef BRZ_TESTS_RENDER_PIXELS_H
#define BRZ_TESTS_RENDER_PIXELS_H

#include "render/studio.h"

#define SIDE 128 /* pixels of a portrait */

typedef struct Picture {
    int width, height;
    uint8_t pixels[3 * 400 * 300];
} Picture;

/* Writes the studio's film. */
void develop(Studio *studio, Picture *picture);
/* One square picture of the studio as it is, with no labels. */
void take_portrait(Studio *studio, Picture *picture);

/* Red, green and blue, from 0 to 255. */
Vec3 color_at(const Picture *picture, int x, int y);
/* RED, GREEN or BLUE if that channel is far above the other two, and otherwise WHITE. */
int hue_at(const Picture *picture, int x, int y);
/* In the columns from `left` up to `right`. */
int count_hue(const Picture *picture, int hue, int left, int right);
/* Pixels that differ by more than `tolerance` in colour. */
int count_differences(const Picture *a, const Picture *b, double tolerance);

#endif
