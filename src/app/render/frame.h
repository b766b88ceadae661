/* One moment of a world, copied so that it can be drawn after the world has moved on.
 * Positions are turned so that +Y is up. */
#ifndef BRZ_APP_RENDER_FRAME_H
#define BRZ_APP_RENDER_FRAME_H

#include "app/render/render.h"
#include "base/array.h"
#include "base/vector.h"

#include <brisance/mesh.h>

/* The look of one render material. */
typedef struct Paint {
    uint32_t material;
    ModelLook surface, inner; /* see brz_face_look() */
    bool is_seen_outside;     /* some face that was not made by breaking uses it */
    bool has_look;            /* the scene chose the appearance */
    bool is_from_model;
} Paint;

typedef ARRAY(Paint) Palette;

/* A copy of a mesh as it was at one version, shared by counting references. */
typedef struct Figure {
    brz_mesh_view mesh;
    uint32_t *paints; /* for each range, an index into the palette */
    uint64_t serial;  /* no two figures of a gallery have the same */
    uint32_t references;
    bool is_closed; /* its back faces can never be seen */
} Figure;

#define MAX_LEVELS 4

typedef struct Item {
    uint64_t id;
    Pose pose;
    Vec3 scale;
    Figure *levels[MAX_LEVELS]; /* the full mesh first, then ever coarser ones or nulls */
} Item;

typedef struct Puff {
    Vec3 position;
    float radius, opacity;
    float heat; /* 0 for dust, up to 1 for flame */
    float seed; /* 0 to 1: tells one puff's outline from another's */
} Puff;

typedef struct Line {
    Vec3 from, to;
    uint32_t color; /* 0xRRGGBB */
    /* If not 0, it is centred on `from`, and this long in distances to the camera's target. */
    float relative_length;
    uint8_t hidden_opacity; /* behind a surface, of 255 */
} Line;

typedef struct Frame {
    double time;
    ARRAY(Item) items;
    ARRAY(Puff) puffs;
    ARRAY(Line) lines;
    bool has_ground; /* a slab was left out of the items, to be drawn as endless ground */
    double ground;   /* the height of its top, or else of the lowest item, or else infinite */
} Frame;

/* With one reference and no paints yet. Null if memory ran out. */
Figure *brz_copy_figure(Context *context, const brz_mesh_view *mesh);
/* Safe on null. */
void brz_release_figure(Context *context, Figure *figure);

/* Empties a frame, and keeps its memory. */
void brz_clear_frame(Context *context, Frame *frame);
void brz_free_frame(Context *context, Frame *frame);

/* Gives frames one height of ground: the lowest slab's, or with no slab the lowest item's. */
void brz_level_ground(Frame *frames, uint32_t count);

Box brz_item_bounds(const Item *item);

/* Cut faces that share a material with the surface get the paint's inner look, since the surface's
 * textures were not laid out for them. */
const ModelLook *brz_face_look(const Paint *paint, bool is_cut);

#endif
