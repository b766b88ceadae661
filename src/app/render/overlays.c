#include "app/render/overlays.h"

const char *const brz_overlay_names[OVERLAY_COUNT] = {"colliders", "contacts", "bonds", "anchors",
                                                      "load"};

brz_status brz_add_overlays(const Gallery *gallery, uint32_t overlays, Frame *frame) {
    (void)frame;
    return overlays ? FAIL(gallery->context, BRZ_ERROR_UNSUPPORTED, "this build draws no overlays")
                    : BRZ_OK;
}
