#include "app/render/overlays.h"

#include <brisance/bullet.h>
#include <brisance/structure.h>

#define CONTACT_COLOR 0xff2010U
#define CONTACT_LENGTH 0.016F /* of the distance to the camera's target */
#define ALWAYS ((Overlay)0)   /* part of the scene, and no overlay */

const char *const brz_overlay_names[OVERLAY_COUNT] = {"colliders", "contacts", "bonds", "anchors",
                                                      "load"};

typedef struct Pen {
    const Gallery *gallery;
    Frame *frame;
    Overlay overlay;
    brz_status status;
} Pen;

static uint32_t to_byte(float share) {
    return (uint32_t)lrint(255 * clamp(share, 0, 1));
}

static void add_line(void *user, brz_dvec3 from, brz_dvec3 to, brz_vec3 color) {
    Pen *pen = user;
    Line line = {.from = quat_rotate(pen->gallery->upright, from),
                 .to = quat_rotate(pen->gallery->upright, to),
                 .color = to_byte(color.x) << 16 | to_byte(color.y) << 8 | to_byte(color.z),
                 .hidden_opacity = pen->overlay == ALWAYS              ? 0
                                   : pen->overlay == OVERLAY_COLLIDERS ? 24
                                                                       : 230};
    if (pen->overlay == OVERLAY_CONTACTS) {
        line.color = CONTACT_COLOR;
        line.relative_length = CONTACT_LENGTH;
    }
    if (!ARRAY_PUSH(pen->gallery->context, &pen->frame->lines, line)) {
        pen->status = BRZ_ERROR_MEMORY;
    }
}

brz_status brz_add_overlays(const Gallery *gallery, uint32_t overlays, Frame *frame) {
    static const struct {
        Overlay overlay;
        uint32_t what;
        brz_status (*draw)(brz_world *world, uint32_t what, brz_line_fn *line, void *user);
    } sources[] = {
        {ALWAYS, BRZ_DRAW_BARS, brz_world_draw_structures},
        {OVERLAY_COLLIDERS, BRZ_BULLET_DRAW_COLLIDERS, brz_bullet_draw},
        {OVERLAY_CONTACTS, BRZ_BULLET_DRAW_CONTACTS, brz_bullet_draw},
        {OVERLAY_BONDS, BRZ_DRAW_BONDS, brz_world_draw_structures},
        {OVERLAY_ANCHORS, BRZ_DRAW_ANCHORS, brz_world_draw_structures},
        {OVERLAY_LOAD, BRZ_DRAW_LOAD, brz_world_draw_structures},
    };
    brz_world *world = gallery->subject.world;
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        if (sources[i].overlay == ALWAYS || (overlays & sources[i].overlay)) {
            Pen pen = {gallery, frame, sources[i].overlay, BRZ_OK};
            TRY(relay_status(gallery->context, world,
                             sources[i].draw(world, sources[i].what, add_line, &pen)));
            TRY(pen.status);
        }
    }
    return BRZ_OK;
}
