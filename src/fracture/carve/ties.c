/* What holds a carving's chunks together. Within a shell that is a shared face. Chunks of
 * different shells hold where they touch or cross. */
#include "fracture/carve/carving.h"

#include "base/sort.h"
#include "geometry/convex_cast.h"

/* In a small thing, what touches is within this share of its size. */
#define TOUCHING_SHARE 0.01

Vec3 brz_support_of_chunk(const void *placed, Vec3 direction) {
    const PlacedChunk *own = placed;
    const Hull *hull = hull_of_chunk(own->chunk);
    Vec3 way = quat_unrotate(own->pose.rotation, direction);
    Vec3 best = v3_widen(hull->vertices[0]);
    for (uint32_t i = 1; i < hull->vertex_count; i++) {
        Vec3 vertex = v3_widen(hull->vertices[i]);
        best = v3_dot(vertex, way) > v3_dot(best, way) ? vertex : best;
    }
    return pose_apply(own->pose, best);
}

double brz_touching_in(const Carving *carving) {
    return smaller(TOUCHING, TOUCHING_SHARE * carving->size);
}

void brz_find_touching(Arena *arena, const Carving *carving, PlacedChunk placed, double reach,
                       uint32_t skipped, IndexArray *slots) {
    uint32_t kept = slots->count;
    brz_find_chunks(arena, carving,
                    box_expand(box_transform(placed.chunk->bounds, placed.pose), reach), slots);
    Convex grown = {brz_support_of_chunk, &placed, reach};
    for (uint32_t i = kept; i < slots->count; i++) {
        PlacedChunk other = {carving->chunks.items[slots->items[i]], pose_identity()};
        CastHit hit;
        if (other.chunk->shell != skipped &&
            brz_cast_convex(&grown, v3(0, 0, 0), &(Convex){brz_support_of_chunk, &other, 0},
                            &hit)) {
            slots->items[kept++] = slots->items[i];
        }
    }
    slots->count = kept;
}

static void find_at(Arena *arena, const Carving *carving, Vec3 point, IndexArray *slots) {
    uint32_t kept = slots->count;
    double reach = brz_touching_in(carving);
    brz_find_chunks(arena, carving, box_expand((Box){point, point}, reach), slots);
    for (uint32_t i = kept; i < slots->count; i++) {
        const Hull *hull = hull_of_chunk(carving->chunks.items[slots->items[i]]);
        if (v3_distance(point, brz_nearest_in_hull(hull, point)) <= reach) {
            slots->items[kept++] = slots->items[i];
        }
    }
    slots->count = kept;
}

/* With a hull, the end must be that near to it too. */
static void find_bridged(Arena *arena, const Carving *carving, Box box, const Hull *hull,
                         IndexArray *slots) {
    double reach = brz_touching_in(carving);
    box = box_expand(box, reach);
    for (uint32_t i = 0; i < 2 * carving->bridges.count; i++) {
        const Vec3 *ends = carving->bridges.items[i / 2].ends;
        Vec3 near = ends[i % 2];
        if (box_overlaps(box, (Box){near, near}) &&
            (!hull || v3_distance(near, brz_nearest_in_hull(hull, near)) <= reach)) {
            find_at(arena, carving, ends[1 - i % 2], slots);
        }
    }
}

void brz_find_bridged(Arena *arena, const Carving *carving, Box box, IndexArray *slots) {
    find_bridged(arena, carving, box, NULL, slots);
}

void brz_find_tied(Arena *arena, const Carving *carving, uint32_t slot, IndexArray *slots) {
    const Chunk *chunk = carving->chunks.items[slot];
    if (carving->shell_count > 1) {
        brz_find_touching(arena, carving, (PlacedChunk){chunk, pose_identity()},
                          brz_touching_in(carving), chunk->shell, slots);
        find_bridged(arena, carving, chunk->bounds, hull_of_chunk(chunk), slots);
    }
}

IndexArray brz_list_part(Arena *arena, const Carving *carving, uint32_t slot, bool *is_listed) {
    IndexArray part = {0}, next = {0};
    SCRATCH_PUSH(arena, &part, slot);
    is_listed[slot] = true;
    for (uint32_t done = 0; done < part.count; done++) {
        const Chunk *chunk = carving->chunks.items[part.items[done]];
        next.count = 0;
        for (uint32_t f = 0; f < chunk->cut_count; f++) {
            SCRATCH_PUSH(arena, &next, chunk->faces[f].link);
        }
        brz_find_tied(arena, carving, part.items[done], &next);
        for (uint32_t i = 0; i < next.count; i++) {
            if (next.items[i] != NO_INDEX && !is_listed[next.items[i]]) {
                is_listed[next.items[i]] = true;
                SCRATCH_PUSH(arena, &part, next.items[i]);
            }
        }
    }
    return part;
}

static double gap_between(Box a, Box b) {
    return v3_length(v3_max(v3_max(v3_sub(a.low, b.high), v3_sub(b.low, a.high)), v3(0, 0, 0)));
}

/* To the nearest chunk of a part that comes before it, going by their bounds. */
static Bridge bridge_from(const Carving *carving, IndexArray part, const uint32_t *ranks) {
    Box bounds = box_empty();
    for (uint32_t i = 0; i < part.count; i++) {
        bounds = box_union(bounds, carving->chunks.items[part.items[i]]->bounds);
    }
    const Chunk *pair[2] = {carving->chunks.items[part.items[0]], carving->chunks.items[0]};
    double least = INFINITY;
    for (uint32_t slot = 0; slot < carving->chunks.count; slot++) {
        const Chunk *other = carving->chunks.items[slot];
        bool may_be_nearest =
            ranks[slot] < ranks[part.items[0]] && gap_between(bounds, other->bounds) < least;
        for (uint32_t i = 0; may_be_nearest && i < part.count; i++) {
            const Chunk *own = carving->chunks.items[part.items[i]];
            if (gap_between(own->bounds, other->bounds) < least) {
                least = gap_between(own->bounds, other->bounds);
                pair[0] = own;
                pair[1] = other;
            }
        }
    }
    Bridge bridge = {{pair[0]->mass.centre}};
    for (int turn = 1; turn < 5; turn++) {
        bridge.ends[turn % 2] =
            brz_nearest_in_hull(hull_of_chunk(pair[turn % 2]), bridge.ends[1 - turn % 2]);
    }
    return bridge;
}

brz_status brz_bridge_shells(Arena *arena, Carving *carving) {
    bool *is_listed = SCRATCH_ZEROED(arena, bool, carving->chunks.count);
    ARRAY(IndexArray) parts = {0};
    ARRAY(Keyed) order = {0};
    for (uint32_t slot = 0; slot < carving->chunks.count; slot++) {
        if (!is_listed[slot]) {
            IndexArray part = brz_list_part(arena, carving, slot, is_listed);
            double volume = 0;
            for (uint32_t i = 0; i < part.count; i++) {
                volume += carving->chunks.items[part.items[i]]->mass.mass;
            }
            SCRATCH_PUSH(arena, &order, (Keyed){falling_key(volume), parts.count});
            SCRATCH_PUSH(arena, &parts, part);
        }
    }
    brz_sort_keyed(arena, order.items, order.count);
    uint32_t *ranks = SCRATCH(arena, uint32_t, carving->chunks.count);
    for (uint32_t rank = 0; rank < order.count; rank++) {
        IndexArray part = parts.items[order.items[rank].item];
        for (uint32_t i = 0; i < part.count; i++) {
            ranks[part.items[i]] = rank;
        }
    }
    for (uint32_t rank = 1; rank < order.count; rank++) {
        Bridge bridge = bridge_from(carving, parts.items[order.items[rank].item], ranks);
        if (!ARRAY_PUSH(arena->context, &carving->bridges, bridge)) {
            return BRZ_ERROR_MEMORY;
        }
    }
    return BRZ_OK;
}
