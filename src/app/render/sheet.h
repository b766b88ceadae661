/* Draws moments side by side into a PNG file, with no display. */
#ifndef BRZ_APP_RENDER_SHEET_H
#define BRZ_APP_RENDER_SHEET_H

#include "app/render/moments.h"

typedef struct Sheet Sheet;

/* Fails, saying what is missing, if nothing can be drawn. Only one may be open at a time.
 * Close it after a failure too. */
brz_status brz_open_sheet(Context *context, const PictureOptions *options, Sheet **sheet);
/* Safe on null. */
void brz_close_sheet(Sheet *sheet);

/* All moments have been taken. */
brz_status brz_write_sheet(Sheet *sheet, const Gallery *gallery, Moments *moments,
                           const char *path);

#endif
