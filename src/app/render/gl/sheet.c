#include "app/render/sheet.h"

#include "app/render/gl/headless.h"
#include "app/render/gl/renderer.h"
#include "io/file.h"

#include <stb_image_write.h>

#define GAP 4 /* pixels */
#define SMALLEST_TILE 24
#define TILE_ASPECT 1.5
#define SHEET_WIDTH 1808
#define LONE_WIDTH 1600
#define LONE_HEIGHT 900

struct Sheet {
    Context *context;
    int columns, width, height, tile_width, tile_height;
    Headless headless;
    Renderer *renderer;
    Image image;
    uint8_t *font;
};

static int rows_for(int count, int columns) {
    return (count + columns - 1) / columns;
}

/* The number of columns that gives the largest pictures of a pleasant shape. */
static int choose_columns(int count, int width, int height) {
    int best = 1;
    double best_size = 0;
    for (int columns = 1; columns <= count; columns++) {
        double size =
            smaller((double)width / columns, TILE_ASPECT * height / rows_for(count, columns));
        if (size > best_size) {
            best = columns;
            best_size = size;
        }
    }
    return best;
}

static brz_status lay_out(Sheet *sheet, const PictureOptions *options) {
    int count = (int)options->moment_count;
    sheet->width = (int)options->width;
    sheet->height = (int)options->height;
    if (!sheet->width && count == 1) {
        sheet->width = LONE_WIDTH;
        sheet->height = LONE_HEIGHT;
    }
    if (sheet->width) {
        sheet->columns = choose_columns(count, sheet->width, sheet->height);
    } else {
        sheet->columns = count == 3 ? 3 : (int)ceil(sqrt(count));
        sheet->width = SHEET_WIDTH;
        int pitch = (int)((double)SHEET_WIDTH / sheet->columns / TILE_ASPECT) + GAP;
        sheet->height = rows_for(count, sheet->columns) * pitch - GAP;
    }
    sheet->tile_width = (sheet->width + GAP) / sheet->columns - GAP;
    sheet->tile_height = (sheet->height + GAP) / rows_for(count, sheet->columns) - GAP;
    if (sheet->tile_width < SMALLEST_TILE || sheet->tile_height < SMALLEST_TILE) {
        return FAIL(sheet->context, BRZ_ERROR_ARGUMENT, "--size %dx%d is too small for %d moments",
                    sheet->width, sheet->height, count);
    }
    return BRZ_OK;
}

brz_status brz_open_sheet(Context *context, const PictureOptions *options, Sheet **sheet) {
    Sheet *made = *sheet = NEW(context, Sheet);
    if (!made) {
        return BRZ_ERROR_MEMORY;
    }
    made->context = context;
    made->font = options->hides_labels ? NULL : brz_load_font(context);
    TRY(lay_out(made, options));
    TRY(brz_create_image(context, made->width, made->height, &made->image));
    TRY(brz_open_headless(context, &made->headless));
    return brz_create_renderer(context, &made->renderer);
}

void brz_close_sheet(Sheet *sheet) {
    if (sheet) {
        brz_destroy_renderer(sheet->renderer);
        brz_close_headless(&sheet->headless);
        brz_free(sheet->context, sheet->image.pixels);
        brz_free(sheet->context, sheet->font);
        brz_free(sheet->context, sheet);
    }
}

static void label_tile(Sheet *sheet, int x, int y, const char *name, double time) {
    int height = (int)clamp(12 + sheet->tile_height / 36.0, 14, 96);
    char text[80];
    snprintf(text, sizeof text, "%.40s%s%.2f s", name ? name : "", name ? "   " : "", time);
    brz_draw_label(&sheet->image, sheet->font, x + height / 3, y + height / 3, height, text);
}

static void write_to_stream(void *stream, void *bytes, int size) {
    (void)fwrite(bytes, 1, (size_t)size, stream);
}

static brz_status save_png(Context *context, const Image *image, const char *path) {
    OutputFile file;
    TRY(brz_output_open(context, path, &file));
    if (!stbi_write_png_to_func(write_to_stream, file.stream, image->width, image->height, 4,
                                image->pixels, 0)) {
        brz_output_discard(context, &file);
        return FAIL(context, BRZ_ERROR_MEMORY, "out of memory while making %s", path);
    }
    return brz_output_commit(context, &file);
}

brz_status brz_write_sheet(Sheet *sheet, const Gallery *gallery, Moments *moments,
                           const char *path) {
    const PictureOptions *options = &moments->options;
    brz_level_ground(moments->frames, moments->taken);
    Camera camera;
    TRY(brz_place_camera(gallery, moments->frames, moments->taken,
                         (double)sheet->tile_width / sheet->tile_height, &camera));
    brz_fill_rectangle(&sheet->image, (Rectangle){0, 0, sheet->width, sheet->height}, 0x20262e, 1);
    for (int i = 0; i < (int)moments->taken; i++) {
        int x = i % sheet->columns * (sheet->tile_width + GAP);
        int y = i / sheet->columns * (sheet->tile_height + GAP);
        TRY(brz_draw_frame(sheet->renderer, &moments->frames[i], &gallery->palette, &camera,
                           sheet->tile_width, sheet->tile_height));
        brz_read_picture(sheet->renderer, &sheet->image, x, y);
        if (!options->hides_labels) {
            label_tile(sheet, x, y, i == 0 ? gallery->subject.name : NULL, moments->frames[i].time);
        }
    }
    return save_png(sheet->context, &sheet->image, path);
}
