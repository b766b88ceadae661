#include "support/snapshots.h"

#include "base/bytes.h"
#include "support/likeness.h"

#include <brisance/brisance.h>

#include <stdlib.h>

/* From docs/snapshots.md. */
enum { SIZE_AT = 12, HEADER_SIZE = 20, CHUNK_HEADER_SIZE = 12, CHECKSUM_SIZE = 4 };

Saved copy_saved(const void *bytes, size_t size) {
    Saved saved = {malloc(size + !size), size};
    assert_non_null(saved.bytes);
    memcpy(saved.bytes, bytes, size);
    return saved;
}

Saved save_world(brz_world *world) {
    const void *bytes = "";
    size_t size = 0;
    assert_ok(world, brz_world_save(world, &bytes, &size));
    return copy_saved(bytes, size);
}

void load_world(brz_world *world, Saved saved) {
    assert_ok(world, brz_world_load(world, saved.bytes, saved.size));
}

void reseal(Saved saved) {
    if (saved.size >= HEADER_SIZE + CHECKSUM_SIZE) {
        size_t summed = saved.size - CHECKSUM_SIZE;
        store_uint(saved.bytes + SIZE_AT, saved.size, sizeof(uint64_t));
        store_uint(saved.bytes + summed, brz_crc32(0, saved.bytes, summed), CHECKSUM_SIZE);
    }
}

void assert_saves_as(brz_world *world, Saved saved) {
    const void *data = "";
    size_t size = 0;
    assert_ok(world, brz_world_save(world, &data, &size));
    const uint8_t *bytes = data;
    for (size_t at = HEADER_SIZE; at + CHECKSUM_SIZE < size;) {
        size_t end = at + CHUNK_HEADER_SIZE + load_uint(bytes + at + 4, sizeof(uint64_t));
        if (end > saved.size || memcmp(bytes + at, saved.bytes + at, end - at) != 0) {
            size_t same = at + CHUNK_HEADER_SIZE;
            while (same < end && same < saved.size && bytes[same] == saved.bytes[same]) {
                same++;
            }
            fail_msg("at %.3f s, the chunk %.4s differs after %zu of its %zu bytes",
                     brz_world_time(world), (const char *)bytes + at, same - at, end - at);
        }
        at = end;
    }
    assert_int_equal(size, saved.size);
    assert_true(memcmp(bytes, saved.bytes, size) == 0);
}

static void assert_same_body(brz_world *const worlds[2], const brz_visual_state visuals[2]) {
    brz_body_state bodies[2] = {{0}};
    for (int i = 0; i < 2; i++) {
        assert_ok(worlds[i], brz_body_get_state(worlds[i], visuals[i].body, &bodies[i]));
    }
    assert_near_vector(bodies[1].velocity, bodies[0].velocity, 0);
    assert_near_vector(bodies[1].angular_velocity, bodies[0].angular_velocity, 0);
    assert_near(bodies[1].mass, bodies[0].mass, 0);
    assert_int_equal(bodies[1].motion, bodies[0].motion);
    assert_int_equal(bodies[1].is_awake, bodies[0].is_awake);
    assert_int_equal(bodies[1].is_frozen, bodies[0].is_frozen);
    assert_int_equal(bodies[1].in_world, bodies[0].in_world);
}

void assert_same_state(brz_world *first, brz_world *second) {
    brz_world *const worlds[2] = {first, second};
    assert_near(brz_world_time(second), brz_world_time(first), 0);
    assert_same_shapes(first, second);
    for (uint32_t v = 0; v < brz_world_visual_count(first); v++) {
        brz_visual_state visuals[2] = {{0}};
        for (int i = 0; i < 2; i++) {
            assert_ok(worlds[i], brz_visual_get_state(worlds[i], brz_world_visual_at(worlds[i], v),
                                                      &visuals[i]));
        }
        assert_int_equal(visuals[1].id, visuals[0].id);
        assert_near_vector(visuals[1].pose.position, visuals[0].pose.position, 0);
        assert_memory_equal(&visuals[1].pose.rotation, &visuals[0].pose.rotation, sizeof(brz_quat));
        assert_memory_equal(&visuals[1].scale, &visuals[0].scale, sizeof(brz_vec3));
        assert_int_equal(visuals[1].lod_count, visuals[0].lod_count);
        assert_int_equal(visuals[1].body.bits != 0, visuals[0].body.bits != 0);
        if (visuals[0].body.bits != 0) {
            assert_same_body(worlds, visuals);
        }
    }
}
