/* Built in place of gl/window.c where a library that it needs is missing. */
#include "app/render/render.h"

brz_status brz_view(const Player *player, const PictureOptions *options, brz_error *error) {
    (void)player;
    (void)options;
    *error = (brz_error){
        BRZ_ERROR_UNSUPPORTED,
        "view cannot open a window, because this brisance was built without " BRZ_WINDOW_LACKS};
    return error->status;
}
