#include "fracture/carve/save.h"

#include "base/random.h"
#include "fracture/carve/cells.h"

#include <float.h>

static void release_chunk(Archive *archive, void *chunk) {
    brz_release_chunk(archive->context, chunk);
}

static void archive_faces(Archive *archive, Chunk *chunk) {
    uint32_t corner_count = chunk->faces[chunk->face_count].first;
    for (uint32_t f = 0, first = 0; f < chunk->face_count; f++) {
        ChunkFace *face = &chunk->faces[f];
        uint32_t count = is_loading(archive) ? 0 : corner_count_of_face(face),
                 link = face->link + 1;
        ARCHIVE_UINT(archive, count, corner_count - first);
        ARCHIVE_U32(archive, link);
        face->first = first;
        face->link = link - 1;
        first += count;
        ARCHIVE_CHECK(archive, count >= 2 && (f + 1 < chunk->face_count || first == corner_count),
                      "a chunk's faces do not add up");
        if (f < chunk->cut_count) {
            ARCHIVE_DIRECTION(archive, face->normal);
            ARCHIVE_BOOL(archive, face->is_flat);
        }
    }
    for (uint32_t k = 0; k < corner_count; k++) {
        ARCHIVE_INDEX(archive, chunk->corners[k], chunk->point_count);
    }
}

static void *archive_chunk(Archive *archive, void *object) {
    Chunk *chunk = object;
    uint32_t points = brz_archive_count(archive, chunk ? chunk->point_count : 0, 4);
    uint32_t faces = brz_archive_count(archive, chunk ? chunk->face_count : 0, 2);
    uint32_t corners = brz_archive_count(archive, chunk ? chunk->faces[faces].first : 0, 1);
    ARCHIVE_CHECK(archive, points > 0 && faces > 0, "a chunk is empty");
    if (!chunk) {
        chunk = brz_allocate_chunk(archive->context, points, faces, corners);
        if (!chunk) {
            brz_archive_require(archive, BRZ_ERROR_MEMORY);
            return NULL;
        }
        brz_archive_duty(archive, AT_THE_END, release_chunk, chunk);
    }
    ARCHIVE_UINT(archive, chunk->cut_count, faces);
    ARCHIVE_U32(archive, chunk->shell);
    ARCHIVE_U32(archive, chunk->material);
    ARCHIVE_DIRECTION(archive, chunk->grain);
    for (uint32_t i = 0; i < points; i++) {
        ARCHIVE_VECTOR(archive, chunk->points[i]);
        ARCHIVE_U32(archive, chunk->point_ids[i]);
    }
    archive_faces(archive, chunk);
    ARCHIVE_VECTOR(archive, chunk->bounds.low);
    ARCHIVE_VECTOR(archive, chunk->bounds.high);
    ARCHIVE_AMOUNT(archive, chunk->mass.mass);
    ARCHIVE_VECTOR(archive, chunk->mass.centre);
    for (int row = 0; row < 3; row++) {
        ARCHIVE_VAST_VECTOR(archive, chunk->mass.inertia.rows[row]);
    }
    Collider *collider = brz_archive_collider(archive, chunk->collider);
    ARCHIVE_CHECK(archive, collider, "a chunk has no collider");
    chunk->collider = is_loading(archive) ? retain_collider(collider) : collider;
    return chunk;
}

/* Edges are summed as hashes, one way adding and the other taking away. The sums come to 0 only if
 * each chunk is closed, and each face between two is the same in both. */
static uint64_t hash_of_edge(uint64_t owner, uint32_t from, uint32_t to) {
    uint64_t hash = mix_seeds(owner, key_of_edge(from, to));
    return from < to ? hash : -hash;
}

static void check_chunks(Archive *archive, const Carving *carving) {
    uint64_t closure = 0;
    for (uint32_t slot = 0; slot < carving->chunks.count; slot++) {
        const Chunk *chunk = carving->chunks.items[slot];
        for (uint32_t f = 0; chunk && f < chunk->face_count; f++) {
            const ChunkFace *face = &chunk->faces[f];
            bool is_shared = f < chunk->cut_count && face->link != NO_INDEX;
            bool is_sound =
                is_shared ? face->link < carving->chunks.count && face->link != slot &&
                                carving->chunks.items[face->link]
                          : f < chunk->cut_count || face->link < carving->surface->index_count / 3;
            for (uint32_t k = face->first, before = face[1].first - 1; k < face[1].first;
                 before = k++) {
                uint32_t from = chunk->point_ids[chunk->corners[before]],
                         to = chunk->point_ids[chunk->corners[k]];
                is_sound &= from < carving->ids_taken && from != to;
                closure += hash_of_edge(slot, from, to);
                closure += is_shared ? hash_of_edge(~key_of_edge(slot, face->link), from, to) : 0;
            }
            ARCHIVE_CHECK(archive, is_sound, "a chunk names a face or a point that is not there");
        }
    }
    ARCHIVE_CHECK(archive, closure == 0, "the chunks of a damaged Rigid do not fit together");
}

static void archive_batch(Archive *archive, Carving *carving, uint32_t index) {
    ChunkBatch *batch = &carving->batches.items[index];
    ARCHIVE_ARRAY(archive, &batch->slots, 1);
    for (uint32_t i = 0; i < batch->slots.count; i++) {
        ARCHIVE_INDEX(archive, batch->slots.items[i], carving->chunks.count);
        if (is_loading(archive)) {
            uint32_t slot = batch->slots.items[i];
            const Chunk *chunk = carving->chunks.items[slot];
            ARCHIVE_CHECK(archive, chunk && carving->batch_of.items[slot] == NO_INDEX,
                          "a batch names a chunk that is not its own");
            carving->batch_of.items[slot] = index;
            carving->chunk_count++;
        }
    }
    brz_archive_held_mesh(archive, &batch->mesh);
    brz_archive_held_collider(archive, &batch->collider);
    ARCHIVE_BOOL(archive, batch->needs_mesh);
    ARCHIVE_BOOL(archive, batch->needs_collider);
    ARCHIVE_CHECK(archive,
                  batch->collider || batch->needs_collider ||
                      (batch->slots.count == 0 && (!batch->mesh || batch->needs_mesh)),
                  "a batch has no collider");
    if (is_loading(archive)) {
        brz_measure_batch(carving, batch);
    }
}

void brz_archive_carving(Archive *archive, Carving *carving) {
    static const ArchiveKind chunk_kind = {"a chunk", archive_chunk};
    brz_archive_held_mesh(archive, &carving->surface);
    if (!carving->surface) {
        return;
    }
    ARCHIVE_U32(archive, carving->ids_taken);
    ARCHIVE_U32(archive, carving->shell_count);
    ARCHIVE_REAL(archive, carving->size, DBL_MIN, VAST);
    ARCHIVE_REAL(archive, carving->fill, DBL_MIN, 1);
    ARCHIVE_ARRAY(archive, &carving->bridges, 6);
    for (uint32_t i = 0; i < 2 * carving->bridges.count; i++) {
        ARCHIVE_VECTOR(archive, carving->bridges.items[i / 2].ends[i % 2]);
    }
    ARCHIVE_ARRAY(archive, &carving->chunks, 1);
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < carving->chunks.count; slot++) {
        Chunk *chunk = carving->chunks.items[slot] =
            brz_archive_shared(archive, &chunk_kind, carving->chunks.items[slot]);
        if (chunk) {
            brz_archive_hold(archive, &chunk->references);
            count++;
        }
    }
    ARCHIVE_ARRAY(archive, &carving->batches, 5);
    ARCHIVE_CHECK(archive, carving->chunks.count > 0 && carving->batches.count > 0,
                  "a damaged Rigid has no chunks");
    if (is_loading(archive)) {
        carving->batch_of.count = carving->batch_of.capacity = carving->chunks.count;
        memset(ARCHIVE_PLACE(archive, carving->batch_of.items, carving->chunks.count), 0xff,
               carving->chunks.count * sizeof(uint32_t));
        check_chunks(archive, carving);
    }
    for (uint32_t i = 0; i < carving->batches.count; i++) {
        archive_batch(archive, carving, i);
    }
    ARCHIVE_CHECK(archive, carving->chunk_count == count, "a chunk is in no batch");
}
