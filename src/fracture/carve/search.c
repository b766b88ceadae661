/* Finds a carving's chunks by place: first among its batches, then within them. */
#include "fracture/carve/carving.h"

/* A share of the carving's size. The hulls of neighbours may be this far apart. */
#define SEAM 2e-4

void brz_find_chunks(Arena *arena, const Carving *carving, Box box, IndexArray *slots) {
    for (uint32_t b = 0; b < carving->batches.count; b++) {
        const ChunkBatch *batch = &carving->batches.items[b];
        uint32_t count = box_overlaps(batch->bounds, box) ? batch->slots.count : 0;
        for (uint32_t i = 0; i < count; i++) {
            if (box_overlaps(carving->chunks.items[batch->slots.items[i]]->bounds, box)) {
                SCRATCH_PUSH(arena, slots, batch->slots.items[i]);
            }
        }
    }
}

static bool line_meets_box(Box box, Vec3 origin, Vec3 direction) {
    double from = -INFINITY, to = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        double low = v3_at(box.low, axis) - v3_at(origin, axis);
        double high = v3_at(box.high, axis) - v3_at(origin, axis);
        double rise = v3_at(direction, axis);
        if (rise == 0 && (low > 0 || high < 0)) {
            return false;
        }
        if (rise != 0) {
            from = larger(from, (rise > 0 ? low : high) / rise);
            to = smaller(to, (rise > 0 ? high : low) / rise);
        }
    }
    return from <= to;
}

bool brz_find_stretch(Arena *arena, const Carving *carving, Vec3 origin, Vec3 direction,
                      double from, Stretch *stretch) {
    ArenaMark mark = arena_mark(arena);
    ARRAY(Stretch) met = {0};
    stretch->enter = INFINITY;
    for (uint32_t b = 0; b < carving->batches.count; b++) {
        const ChunkBatch *batch = &carving->batches.items[b];
        uint32_t count = line_meets_box(batch->bounds, origin, direction) ? batch->slots.count : 0;
        for (uint32_t i = 0; i < count; i++) {
            const Chunk *chunk = carving->chunks.items[batch->slots.items[i]];
            Stretch own;
            if (line_meets_box(chunk->bounds, origin, direction) &&
                brz_line_meets_hull(hull_of_chunk(chunk), origin, direction, &own)) {
                SCRATCH_PUSH(arena, &met, own);
                *stretch = own.leave > from && own.enter < stretch->enter ? own : *stretch;
            }
        }
    }
    double seam = SEAM * carving->size;
    for (bool has_grown = isfinite(stretch->enter); has_grown;) {
        has_grown = false;
        for (uint32_t at = 0; at < met.count; at++) {
            const Stretch *own = &met.items[at];
            if (own->enter > stretch->leave + seam || own->leave < stretch->enter - seam) {
                continue;
            }
            has_grown |= own->enter < stretch->enter || own->leave > stretch->leave;
            stretch->normal = own->enter < stretch->enter ? own->normal : stretch->normal;
            stretch->enter = smaller(stretch->enter, own->enter);
            stretch->leave = larger(stretch->leave, own->leave);
        }
    }
    brz_arena_rewind(arena, mark);
    return isfinite(stretch->enter);
}

static bool is_within(Box box, Vec3 point, double reach) {
    Vec3 away = v3_sub(point, box_nearest(box, point));
    return v3_dot(away, away) <= reach * reach;
}

uint32_t brz_find_nearest_chunk(const Carving *carving, Vec3 point, double reach, Vec3 *nearest) {
    uint32_t found = NO_INDEX;
    for (uint32_t b = 0; b < carving->batches.count; b++) {
        const ChunkBatch *batch = &carving->batches.items[b];
        uint32_t count = is_within(batch->bounds, point, reach) ? batch->slots.count : 0;
        for (uint32_t i = 0; i < count; i++) {
            uint32_t slot = batch->slots.items[i];
            const Chunk *chunk = carving->chunks.items[slot];
            if (!is_within(chunk->bounds, point, reach)) {
                continue;
            }
            Vec3 own = brz_nearest_in_hull(hull_of_chunk(chunk), point);
            double distance = v3_distance(own, point);
            if (distance < reach || (distance == reach && slot < found)) {
                reach = distance;
                found = slot;
                *nearest = own;
            }
        }
    }
    return found;
}
