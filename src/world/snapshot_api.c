/* The envelope of a snapshot, and keys. */
#include "geometry/save.h"
#include "physics/physics.h"
#include "world/save.h"

#include <brisance/snapshot.h>

enum { VERSION_AT = 8, SIZE_AT = 12, HEADER_SIZE = 20, CHECKSUM_SIZE = 4 };

/* A transfer as text would change the last byte. */
static const uint8_t magic[VERSION_AT] = {'B', 'R', 'Z', 'S', 'N', 'A', 'P', '\n'};

static brz_status require_pause(brz_world *world) {
    if (world->physics && world->physics->batch_depth > 0) {
        return FAIL(&world->context, BRZ_ERROR_STATE,
                    "the world is in the middle of a step: save and load between steps");
    }
    return BRZ_OK;
}

static brz_status write_snapshot(brz_world *world, Writer *writer) {
    brz_write_bytes(writer, magic, sizeof magic);
    write_uint(writer, ARCHIVE_VERSION, SIZE_AT - VERSION_AT);
    write_uint(writer, 0, HEADER_SIZE - SIZE_AT);
    TRY(brz_save_chunks(world, writer));
    store_uint(writer->data + SIZE_AT, writer->size + CHECKSUM_SIZE, HEADER_SIZE - SIZE_AT);
    write_uint(writer, brz_crc32(0, writer->data, writer->size), CHECKSUM_SIZE);
    return writer->has_failed ? BRZ_ERROR_MEMORY : BRZ_OK;
}

brz_status brz_world_save(brz_world *world, const void **data, size_t *size) {
    REQUIRE_WORLD(world);
    Context *context = &world->context;
    REQUIRE(context, data);
    REQUIRE(context, size);
    TRY(require_pause(world));
    Writer writer = {.context = context};
    brz_status status = write_snapshot(world, &writer);
    if (status != BRZ_OK) {
        brz_free(context, writer.data);
        return status;
    }
    brz_free(context, world->snapshot);
    *data = world->snapshot = writer.data;
    *size = writer.size;
    return BRZ_OK;
}

/* The version comes before the rest, whose layout a later one may change. */
static brz_status open_snapshot(Context *context, const uint8_t *bytes, size_t size,
                                uint32_t *version) {
    if (memcmp(bytes, magic, size < sizeof magic ? size : sizeof magic) != 0) {
        return FAIL(context, BRZ_ERROR_FORMAT, "the data is no snapshot: it does not begin as one");
    }
    if (size < HEADER_SIZE + CHECKSUM_SIZE) {
        return FAIL(context, BRZ_ERROR_FORMAT, "the snapshot is cut short: it has only %zu bytes",
                    size);
    }
    *version = (uint32_t)load_uint(bytes + VERSION_AT, SIZE_AT - VERSION_AT);
    if (*version > ARCHIVE_VERSION) {
        return FAIL(context, BRZ_ERROR_FORMAT,
                    "the snapshot is too new: it has version %u, and this library reads up to %d",
                    *version, ARCHIVE_VERSION);
    }
    unsigned long long promised = load_uint(bytes + SIZE_AT, HEADER_SIZE - SIZE_AT);
    if (size != promised) {
        return FAIL(context, BRZ_ERROR_FORMAT,
                    "the snapshot is %s: it has %zu bytes, and its header says %llu",
                    size < promised ? "cut short" : "oversized", size, promised);
    }
    size_t summed = size - CHECKSUM_SIZE;
    if (brz_crc32(0, bytes, summed) != load_uint(bytes + summed, CHECKSUM_SIZE)) {
        return FAIL(context, BRZ_ERROR_FORMAT, "the snapshot is damaged: its checksum is wrong");
    }
    if (*version == 0) {
        return FAIL(context, BRZ_ERROR_FORMAT, "the snapshot is damaged: there is no version 0");
    }
    return BRZ_OK;
}

brz_status brz_world_load(brz_world *world, const void *data, size_t size) {
    REQUIRE_WORLD(world);
    REQUIRE(&world->context, data);
    TRY(require_pause(world));
    uint32_t version = 0;
    TRY(open_snapshot(&world->context, data, size, &version));
    Reader chunks = {.data = (const uint8_t *)data + HEADER_SIZE,
                     .left = size - HEADER_SIZE - CHECKSUM_SIZE};
    return brz_load_chunks(world, chunks, version);
}

brz_status brz_mesh_set_key(brz_world *world, brz_mesh mesh, uint64_t key) {
    REQUIRE_WORLD(world);
    Mesh *found = brz_resolve_mesh(&world->context, mesh, "mesh");
    if (!found) {
        return BRZ_ERROR_HANDLE;
    }
    brz_withdraw_key(&world->context, &brz_mesh_kind, key);
    found->key = key;
    return BRZ_OK;
}

brz_status brz_model_set_key(brz_world *world, brz_model model, uint64_t key) {
    REQUIRE_WORLD(world);
    Model *found = brz_resolve_model(&world->context, model, "model");
    if (!found) {
        return BRZ_ERROR_HANDLE;
    }
    brz_withdraw_key(&world->context, &brz_model_kind, key);
    found->key = key;
    return BRZ_OK;
}

brz_status brz_body_set_key(brz_world *world, brz_body body, uint64_t key) {
    REQUIRE_PHYSICS(world);
    Body *found = brz_resolve_body(world->physics, body, "body");
    if (!found) {
        return BRZ_ERROR_HANDLE;
    }
    if (!found->is_hosts) {
        return FAIL(&world->context, BRZ_ERROR_ARGUMENT,
                    "body was made for a Rigid, a structure, a prop or a vehicle: give the key in "
                    "that one's def");
    }
    found->key = key;
    return BRZ_OK;
}
