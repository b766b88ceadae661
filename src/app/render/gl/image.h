/* Pixels in memory, and lettering on them. */
#ifndef BRZ_APP_RENDER_GL_IMAGE_H
#define BRZ_APP_RENDER_GL_IMAGE_H

#include "base/context.h"

/* RGBA, with the top row first and colours multiplied by their alpha. */
typedef struct Image {
    uint8_t *pixels;
    int width, height;
} Image;

typedef struct Rectangle {
    int x, y, width, height;
} Rectangle;

/* All of it transparent. */
brz_status brz_create_image(Context *context, int width, int height, Image *image);

/* Lays a colour (0xRRGGBB) over what is there. What falls outside the image is dropped. */
void brz_fill_rectangle(Image *image, Rectangle area, uint32_t color, float opacity);

/* The bytes of a TrueType file that the system has, or null, which stands for a built-in font. */
uint8_t *brz_load_font(Context *context);

/* Writes a line of ASCII in white on a dark plate whose top left corner is at x, y. Returns the
 * plate's width. */
int brz_draw_label(Image *image, const uint8_t *font, int x, int y, int height, const char *text);

#endif
