/* Built in place of gl/sheet.c where a library that it needs is missing. */
#include "app/render/sheet.h"

static brz_status explain(Context *context) {
    return FAIL(context, BRZ_ERROR_UNSUPPORTED,
                "--png cannot draw, because this brisance was built without " BRZ_SHEET_LACKS);
}

brz_status brz_open_sheet(Context *context, const PictureOptions *options, Sheet **sheet) {
    (void)options;
    *sheet = NULL;
    return explain(context);
}

void brz_close_sheet(Sheet *sheet) {
    (void)sheet;
}

brz_status brz_write_sheet(Sheet *sheet, const Gallery *gallery, Moments *moments,
                           const char *path) {
    (void)sheet;
    (void)moments;
    (void)path;
    return explain(gallery->context);
}
