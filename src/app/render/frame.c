#include "app/render/frame.h"

#include <string.h>

/* Copies an array to `*next`, and moves that on. Every size here is a multiple of four. */
static void *append_copy(char **next, const void *items, size_t size) {
    if (!items) {
        return NULL;
    }
    void *copy = memcpy(*next, items, size);
    *next += size;
    return copy;
}

Figure *brz_copy_figure(Context *context, const brz_mesh_view *mesh) {
    size_t vectors = mesh->vertex_count * sizeof(brz_vec3);
    size_t uvs = mesh->uvs ? mesh->vertex_count * sizeof(float[2]) : 0;
    size_t second_uvs = mesh->second_uvs ? mesh->vertex_count * sizeof(float[2]) : 0;
    size_t tangents = mesh->tangents ? mesh->vertex_count * sizeof(float[4]) : 0;
    size_t user_floats = mesh->user_floats ? mesh->vertex_count * sizeof(float[4]) : 0;
    size_t colors = mesh->colors ? mesh->vertex_count * sizeof(uint8_t[4]) : 0;
    size_t indices = mesh->index_count * sizeof(uint32_t);
    size_t ranges = mesh->range_count * sizeof(brz_mesh_range);
    size_t paints = mesh->range_count * sizeof(uint32_t);
    Figure *figure = brz_allocate(context, 1,
                                  sizeof(Figure) + 2 * vectors + uvs + second_uvs + tangents +
                                      user_floats + colors + indices + ranges + paints);
    if (!figure) {
        return NULL;
    }
    char *next = (char *)(figure + 1);
    figure->mesh = *mesh;
    figure->mesh.positions = append_copy(&next, mesh->positions, vectors);
    figure->mesh.normals = append_copy(&next, mesh->normals, vectors);
    figure->mesh.uvs = append_copy(&next, mesh->uvs, uvs);
    figure->mesh.second_uvs = append_copy(&next, mesh->second_uvs, second_uvs);
    figure->mesh.tangents = append_copy(&next, mesh->tangents, tangents);
    figure->mesh.user_floats = append_copy(&next, mesh->user_floats, user_floats);
    figure->mesh.colors = append_copy(&next, mesh->colors, colors);
    figure->mesh.indices = append_copy(&next, mesh->indices, indices);
    figure->mesh.ranges = append_copy(&next, mesh->ranges, ranges);
    figure->paints = (void *)next;
    figure->references = 1;
    for (uint32_t i = 0; i < mesh->range_count; i++) {
        figure->is_closed |= mesh->ranges[i].is_cut != 0;
    }
    return figure;
}

void brz_release_figure(Context *context, Figure *figure) {
    if (figure && --figure->references == 0) {
        brz_free(context, figure);
    }
}

void brz_clear_frame(Context *context, Frame *frame) {
    for (uint32_t i = 0; i < frame->items.count; i++) {
        for (int level = 0; level < MAX_LEVELS; level++) {
            brz_release_figure(context, frame->items.items[i].levels[level]);
        }
    }
    frame->items.count = 0;
    frame->puffs.count = 0;
    frame->lines.count = 0;
}

void brz_free_frame(Context *context, Frame *frame) {
    brz_clear_frame(context, frame);
    ARRAY_FREE(context, &frame->items);
    ARRAY_FREE(context, &frame->puffs);
    ARRAY_FREE(context, &frame->lines);
}

void brz_level_ground(Frame *frames, uint32_t count) {
    double slab = INFINITY;
    double lowest = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        slab = frames[i].has_ground ? smaller(slab, frames[i].ground) : slab;
        lowest = smaller(lowest, frames[i].ground);
    }
    for (uint32_t i = 0; i < count; i++) {
        frames[i].ground = isfinite(slab) ? slab : isfinite(lowest) ? lowest : 0;
    }
}

Box brz_item_bounds(const Item *item) {
    Vec3 low = v3_mul(v3_widen(item->levels[0]->mesh.low), item->scale);
    Vec3 high = v3_mul(v3_widen(item->levels[0]->mesh.high), item->scale);
    return box_transform((Box){v3_min(low, high), v3_max(low, high)}, item->pose);
}

const ModelLook *brz_face_look(const Paint *paint, bool is_cut) {
    bool shares = paint->is_seen_outside || !paint->has_look || paint->is_from_model;
    return is_cut && shares ? &paint->inner : &paint->surface;
}
