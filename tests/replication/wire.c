#include "replication/wire.h"

Wire *new_wire(void) {
    return test_calloc(1, sizeof(Wire));
}

static void keep(void *user, const void *data, size_t size) {
    Wire *wire = user;
    assert_true(wire->count < MOST_MESSAGES && size <= MOST_BYTES);
    memcpy(wire->messages[wire->count].bytes, data, size);
    wire->messages[wire->count++].size = size;
}

void collect_records(brz_world *authority, Wire *wire) {
    size_t size;
    for (const void *data; (data = brz_world_poll_record(authority, &size, NULL));) {
        keep(wire, data, size);
    }
}

void collect_poses(brz_world *authority, brz_poses_def def, Wire *wire) {
    def.send = keep;
    def.user = wire;
    assert_ok(authority, brz_world_pack_poses(authority, &def));
}

void deliver_records(Wire *wire, brz_world *follower) {
    for (; wire->delivered < wire->count; wire->delivered++) {
        assert_ok(follower, apply(follower, &wire->messages[wire->delivered]));
    }
}

uint32_t relay_records(brz_world *authority, brz_world *follower) {
    uint32_t count = 0;
    size_t size;
    for (const void *data; (data = brz_world_poll_record(authority, &size, NULL)); count++) {
        assert_ok(follower, brz_world_apply_record(follower, data, size));
    }
    return count;
}

static void apply_packet(void *follower, const void *data, size_t size) {
    assert_ok(follower, brz_world_apply_poses(follower, data, size));
}

void relay_poses(brz_world *authority, brz_world *follower, bool includes_resting) {
    brz_poses_def def = brz_poses_def_default();
    def.send = apply_packet;
    def.user = follower;
    def.includes_resting = includes_resting;
    assert_ok(authority, brz_world_pack_poses(authority, &def));
}

Message only_record(brz_world *authority) {
    Wire *wire = new_wire();
    collect_records(authority, wire);
    assert_int_equal(wire->count, 1);
    Message message = wire->messages[0];
    test_free(wire);
    return message;
}

Message message_of(const Command *record) {
    Message message = {0};
    Writer writer = {.data = message.bytes, .capacity = MOST_BYTES};
    brz_write_record(&writer, record);
    message.size = writer.size;
    return message;
}

void reseal_message(Message *message) {
    Writer writer = {.data = message->bytes,
                     .size = message->size - RECORD_CHECKSUM_SIZE,
                     .capacity = MOST_BYTES};
    brz_end_record(&writer, 0);
}
