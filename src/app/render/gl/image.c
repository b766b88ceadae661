#include "app/render/gl/image.h"

#include <math.h>
#include <stdio.h>

#include <stb_easy_font.h>
#include <stb_truetype.h>

#define WHITE 0xffffffU

brz_status brz_create_image(Context *context, int width, int height, Image *image) {
    *image = (Image){brz_allocate(context, (size_t)width * (size_t)height, 4), width, height};
    return image->pixels ? BRZ_OK : BRZ_ERROR_MEMORY;
}

static void blend_pixel(Image *image, int x, int y, uint32_t color, float opacity) {
    if (x < 0 || y < 0 || x >= image->width || y >= image->height) {
        return;
    }
    uint8_t *pixel = image->pixels + 4 * ((size_t)y * (size_t)image->width + (size_t)x);
    uint32_t channels[4] = {color >> 16 & 255, color >> 8 & 255, color & 255, 255};
    for (int i = 0; i < 4; i++) {
        pixel[i] = (uint8_t)lrintf((float)channels[i] * opacity + (float)pixel[i] * (1 - opacity));
    }
}

void brz_fill_rectangle(Image *image, Rectangle area, uint32_t color, float opacity) {
    for (int y = area.y; y < area.y + area.height; y++) {
        for (int x = area.x; x < area.x + area.width; x++) {
            blend_pixel(image, x, y, color, opacity);
        }
    }
}

static uint8_t *read_font_file(Context *context, const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        return NULL;
    }
    long size = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : 0;
    uint8_t *bytes = size >= 1024 ? brz_allocate(context, (size_t)size, 1) : NULL;
    stbtt_fontinfo info;
    if (bytes && (fseek(file, 0, SEEK_SET) != 0 || fread(bytes, (size_t)size, 1, file) != 1 ||
                  !stbtt_InitFont(&info, bytes, 0))) {
        brz_free(context, bytes);
        bytes = NULL;
    }
    fclose(file);
    return bytes;
}

uint8_t *brz_load_font(Context *context) {
    static const char *const paths[] = {
        "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
        "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
        "/usr/share/fonts/TTF/DejaVuSans.ttf",
        "/System/Library/Fonts/Supplemental/Arial.ttf",
    };
    uint8_t *font = NULL;
    for (size_t i = 0; i < COUNT_OF(paths) && !font; i++) {
        font = read_font_file(context, paths[i]);
    }
    return font;
}

/* Both writers return the text's width, and with a null image only measure it. */
static int write_outlines(Image *image, const uint8_t *font, Rectangle line, const char *text) {
    stbtt_fontinfo info;
    stbtt_InitFont(&info, font, 0);
    float scale = stbtt_ScaleForPixelHeight(&info, 0.68F * (float)line.height);
    int baseline = line.y + line.height * 72 / 100;
    float pen = 0;
    for (; *text; text++) {
        int letter = (unsigned char)*text;
        if (image) {
            Rectangle glyph = {0};
            uint8_t *cover =
                stbtt_GetCodepointBitmapSubpixel(&info, scale, scale, pen - floorf(pen), 0, letter,
                                                 &glyph.width, &glyph.height, &glyph.x, &glyph.y);
            for (int i = 0; cover && i < glyph.width * glyph.height; i++) {
                blend_pixel(image, line.x + (int)pen + glyph.x + i % glyph.width,
                            baseline + glyph.y + i / glyph.width, WHITE, (float)cover[i] / 255);
            }
            stbtt_FreeBitmap(cover, NULL);
        }
        int advance = 0;
        stbtt_GetCodepointHMetrics(&info, letter, &advance, NULL);
        pen += scale * (float)advance;
    }
    return (int)ceilf(pen);
}

static int write_strokes(Image *image, Rectangle line, const char *text) {
    int scale = line.height < 24 ? 1 : line.height / 12;
    int top = line.y + (line.height - 7 * scale) / 2;
    int pen = 0;
    for (; *text; text++) {
        char letter[2] = {(char)(*text >= ' ' && *text <= '~' ? *text : '?'), 0};
        float quads[16][4][4]; /* corners, each x, y, z and a colour */
        int count = image ? stb_easy_font_print(0, 0, letter, NULL, quads, sizeof quads) : 0;
        for (int i = 0; i < count; i++) {
            const float *low = quads[i][0];
            const float *high = quads[i][2];
            Rectangle stroke = {line.x + pen + scale * (int)low[0], top + scale * (int)low[1],
                                scale * (int)(high[0] - low[0]), scale * (int)(high[1] - low[1])};
            brz_fill_rectangle(image, stroke, WHITE, 1);
        }
        pen += scale * stb_easy_font_width(letter);
    }
    return pen;
}

static int write_text(Image *image, const uint8_t *font, Rectangle line, const char *text) {
    return font ? write_outlines(image, font, line, text) : write_strokes(image, line, text);
}

int brz_draw_label(Image *image, const uint8_t *font, int x, int y, int height, const char *text) {
    int margin = height / 3;
    Rectangle line = {x + margin, y, 0, height};
    Rectangle plate = {x, y, write_text(NULL, font, line, text) + 2 * margin, height};
    brz_fill_rectangle(image, plate, 0x141c26, 0.62F);
    write_text(image, font, line, text);
    return plate.width;
}
