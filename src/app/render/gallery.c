#include "app/render/gallery.h"

#include "base/floats.h"
#include "base/random.h"
#include "io/images.h"

#include <stdio.h>

#define GROUND_WIDTH 100.0   /* m: the least that counts as endless */
#define GROUND_FLATNESS 20.0 /* width over thickness */
#define GROUND_INDICES 36    /* those of a box */

static Quat turn_to_y(Vec3 up) {
    Vec3 from = v3_normalize(up);
    if (from.y < -1 + 1e-12) {
        return (Quat){1, 0, 0, 0};
    }
    return quat_normalize((Quat){-from.z, 0, from.x, 1 + from.y});
}

Gallery brz_open_gallery(Context *context, const Subject *subject, const PictureOptions *options) {
    Gallery gallery = {.context = context, .subject = *subject, .upright = turn_to_y(subject->up)};
    if (options->viewpoint.is_set) {
        gallery.subject.viewpoint = options->viewpoint;
    }
    return gallery;
}

static void release_figures(Context *context, Table *figures) {
    for (uint32_t i = 0; i < figures->capacity; i++) {
        brz_release_figure(context, figures->entries[i].pointer);
    }
    brz_clear_table(figures);
}

void brz_close_gallery(Gallery *gallery) {
    Context *context = gallery->context;
    if (!context) {
        return;
    }
    for (uint32_t i = 0; i < gallery->palette.count; i++) {
        brz_free_look(context, &gallery->palette.items[i].surface);
        brz_free_look(context, &gallery->palette.items[i].inner);
    }
    ARRAY_FREE(context, &gallery->palette);
    ARRAY_FREE(context, &gallery->followed);
    release_figures(context, &gallery->figures);
    release_figures(context, &gallery->last_figures);
    brz_free_table(context, &gallery->paints);
    brz_free_table(context, &gallery->figures);
    brz_free_table(context, &gallery->last_figures);
    *gallery = (Gallery){0};
}

static Appearance plain_appearance(uint32_t material) {
    static const float colors[][3] = {{0.70F, 0.70F, 0.69F}, {0.72F, 0.36F, 0.27F},
                                      {0.33F, 0.50F, 0.68F}, {0.42F, 0.60F, 0.40F},
                                      {0.80F, 0.66F, 0.30F}, {0.56F, 0.42F, 0.62F}};
    const float *color = colors[material % COUNT_OF(colors)];
    return (Appearance){.color = {color[0], color[1], color[2], 1}, .roughness = 0.8F};
}

/* Paler and warmer than the surface. */
static Appearance cut_appearance(Appearance surface) {
    vec3 stone = {0.96F, 0.78F, 0.55F};
    vec3 glass = {0.62F, 0.95F, 0.88F};
    bool is_glass = surface.color[3] < 1;
    Appearance cut = {.color = {0, 0, 0, is_glass ? 0.6F + 0.35F * surface.color[3] : 1},
                      .roughness = is_glass ? surface.roughness : 1};
    glm_vec3_lerp(surface.color, is_glass ? glass : stone, 0.6F, cut.color);
    return cut;
}

static ModelLook look_of(Appearance appearance, char *name) {
    ModelLook look = brz_plain_look();
    look.name = name;
    look.color =
        (brz_vec3){linear_from_srgb(appearance.color[0]), linear_from_srgb(appearance.color[1]),
                   linear_from_srgb(appearance.color[2])};
    look.opacity = appearance.color[3];
    look.alpha_mode = look.opacity < 1 ? BRZ_ALPHA_BLEND : BRZ_ALPHA_OPAQUE;
    look.roughness = appearance.roughness;
    look.metallic = appearance.metallic;
    look.is_double_sided = true;
    return look;
}

static brz_status add_paint(Gallery *gallery, uint32_t material) {
    const Subject *subject = &gallery->subject;
    Appearance given;
    bool has_look =
        subject->find_appearance && subject->find_appearance(subject->user, material, &given);
    given = has_look ? given : plain_appearance(material);
    char names[2][32];
    (void)snprintf(names[0], sizeof names[0], "material %u", material);
    (void)snprintf(names[1], sizeof names[1], "material %u cut", material);
    ModelLook surface = given.surface ? *given.surface : look_of(given, names[0]);
    ModelLook inner = given.inner ? *given.inner : look_of(cut_appearance(given), names[1]);
    Paint added = {.material = material, .has_look = has_look, .is_from_model = given.surface};
    if (!ARRAY_PUSH(gallery->context, &gallery->palette, added)) {
        return BRZ_ERROR_MEMORY;
    }
    Paint *paint = &gallery->palette.items[gallery->palette.count - 1];
    TRY(brz_clone_look(gallery->context, &surface, &paint->surface));
    return brz_clone_look(gallery->context, &inner, &paint->inner);
}

static brz_status assign_paints(Gallery *gallery, Figure *figure) {
    for (uint32_t i = 0; i < figure->mesh.range_count; i++) {
        brz_mesh_range range = figure->mesh.ranges[i];
        Entry *entry = brz_find_entry(&gallery->paints, range.material);
        if (!entry) {
            TRY(add_paint(gallery, range.material));
            entry = brz_add_entry(gallery->context, &gallery->paints, range.material);
            if (!entry) {
                return BRZ_ERROR_MEMORY;
            }
            entry->number = gallery->palette.count - 1;
        }
        figure->paints[i] = entry->number;
        gallery->palette.items[entry->number].is_seen_outside |= !range.is_cut;
    }
    return BRZ_OK;
}

/* The figure is the gallery's until the frame after next. */
static brz_status find_figure(Gallery *gallery, brz_world *world, brz_mesh mesh, uint32_t version,
                              Figure **figure) {
    uint64_t key = mix_seeds(mesh.bits, version);
    Entry *entry = brz_add_entry(gallery->context, &gallery->figures, key);
    if (!entry) {
        return BRZ_ERROR_MEMORY;
    }
    Entry *last = entry->pointer ? NULL : brz_find_entry(&gallery->last_figures, key);
    if (last) {
        entry->pointer = last->pointer;
        last->pointer = NULL;
    }
    if (!entry->pointer) {
        brz_mesh_view view;
        TRY(relay_status(gallery->context, world, brz_mesh_get_view(world, mesh, &view)));
        Figure *made = entry->pointer = brz_copy_figure(gallery->context, &view);
        if (!made) {
            return BRZ_ERROR_MEMORY;
        }
        made->serial = ++gallery->figures_made;
        TRY(assign_paints(gallery, made));
    }
    *figure = entry->pointer;
    return BRZ_OK;
}

static bool can_be_seen(const Item *item) {
    Quat q = item->pose.rotation;
    return item->levels[0]->mesh.index_count > 0 && v3_is_finite(item->pose.position) &&
           isfinite(q.x + q.y + q.z + q.w) &&
           isnormal(item->scale.x * item->scale.y * item->scale.z);
}

static brz_status add_visual(Gallery *gallery, brz_world *world, Vec3 offset, brz_visual visual,
                             const brz_visual_state *state, Frame *frame) {
    Pose placing = {quat_rotate(gallery->upright, offset), gallery->upright};
    Item item = {.id = world == gallery->subject.world ? state->id : mix_seeds(state->id, 1),
                 .pose = pose_mul(placing, pose_widen(state->smooth_pose)),
                 .scale = v3_widen(state->scale)};
    TRY(find_figure(gallery, world, state->mesh, state->version, &item.levels[0]));
    for (uint32_t lod = 0; lod < state->lod_count && lod + 1 < MAX_LEVELS; lod++) {
        brz_mesh mesh;
        TRY(relay_status(gallery->context, world, brz_visual_get_lod(world, visual, lod, &mesh)));
        TRY(find_figure(gallery, world, mesh, state->version, &item.levels[lod + 1]));
    }
    if (!can_be_seen(&item)) {
        return BRZ_OK;
    }
    if (!ARRAY_PUSH(gallery->context, &frame->items, item)) {
        return BRZ_ERROR_MEMORY;
    }
    for (int level = 0; level < MAX_LEVELS && item.levels[level]; level++) {
        item.levels[level]->references++;
    }
    return BRZ_OK;
}

static brz_status add_visuals(Gallery *gallery, brz_world *world, Vec3 offset, Frame *frame) {
    for (uint32_t i = 0; i < brz_world_visual_count(world); i++) {
        brz_visual visual = brz_world_visual_at(world, i);
        brz_visual_state state;
        TRY(relay_status(gallery->context, world, brz_visual_get_state(world, visual, &state)));
        TRY(add_visual(gallery, world, offset, visual, &state, frame));
    }
    return BRZ_OK;
}

static brz_status follow_change(Gallery *gallery, const brz_visual_change *change) {
    while (gallery->followed.count <= change->slot) {
        if (!ARRAY_PUSH(gallery->context, &gallery->followed, (brz_visual_change){0})) {
            return BRZ_ERROR_MEMORY;
        }
    }
    gallery->followed.items[change->slot] =
        change->what == BRZ_VISUAL_VANISHED ? (brz_visual_change){0} : *change;
    return BRZ_OK;
}

static brz_status add_followed(Gallery *gallery, Frame *frame) {
    brz_world *world = gallery->subject.world;
    brz_visual_change changes[128];
    for (uint32_t count = COUNT_OF(changes); count == COUNT_OF(changes);) {
        TRY(relay_status(gallery->context, world,
                         brz_world_get_changes(world, changes, COUNT_OF(changes), &count)));
        for (uint32_t i = 0; i < count; i++) {
            TRY(follow_change(gallery, &changes[i]));
        }
    }
    for (uint32_t slot = 0; slot < gallery->followed.count; slot++) {
        const brz_visual_change *last = &gallery->followed.items[slot];
        if (last->what != 0) {
            TRY(add_visual(gallery, world, v3(0, 0, 0), last->visual, &last->state, frame));
        }
    }
    return BRZ_OK;
}

static bool is_ground_slab(const Item *item, Box bounds) {
    Vec3 size = box_extent(bounds);
    double width = smaller(size.x, size.z);
    return item->levels[0]->mesh.index_count <= GROUND_INDICES && !item->levels[1] &&
           width >= GROUND_WIDTH && width >= GROUND_FLATNESS * size.y;
}

/* Takes the lowest slabs out of the items. */
static void find_ground(Context *context, Frame *frame) {
    double lowest = INFINITY;
    double slab_top = INFINITY;
    for (uint32_t i = 0; i < frame->items.count; i++) {
        Box bounds = brz_item_bounds(&frame->items.items[i]);
        lowest = smaller(lowest, bounds.low.y);
        if (is_ground_slab(&frame->items.items[i], bounds)) {
            slab_top = smaller(slab_top, bounds.high.y);
        }
    }
    frame->has_ground = isfinite(slab_top);
    frame->ground = frame->has_ground ? slab_top : lowest;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < frame->items.count; i++) {
        Item *item = &frame->items.items[i];
        if (item->levels[0]->mesh.index_count <= GROUND_INDICES) {
            Box bounds = brz_item_bounds(item);
            if (is_ground_slab(item, bounds) && bounds.high.y <= slab_top + 1e-3) {
                brz_release_figure(context, item->levels[0]);
                continue;
            }
        }
        frame->items.items[kept++] = *item;
    }
    frame->items.count = kept;
}

brz_status brz_take_frame(Gallery *gallery, Frame *frame) {
    const Subject *subject = &gallery->subject;
    brz_clear_frame(gallery->context, frame);
    frame->time = brz_world_time(subject->world);
    Table spare = gallery->last_figures;
    release_figures(gallery->context, &spare);
    gallery->last_figures = gallery->figures;
    gallery->figures = spare;
    TRY(gallery->follows_changes ? add_followed(gallery, frame)
                                 : add_visuals(gallery, subject->world, v3(0, 0, 0), frame));
    Vec3 offset = v3(0, 0, 0);
    brz_world *companion = subject->companion ? subject->companion(subject->user, &offset) : NULL;
    if (companion) {
        TRY(add_visuals(gallery, companion, offset, frame));
    }
    find_ground(gallery->context, frame);
    return BRZ_OK;
}
