/* What a game's network does for the tests: it keeps records and packets, and delivers them. */
#ifndef BRZ_TESTS_REPLICATION_WIRE_H
#define BRZ_TESTS_REPLICATION_WIRE_H

#include "replication/record.h"
#include "support/likeness.h"
#include "support/structure_check.h"
#include "support/yard.h"

enum { MOST_BYTES = 2048, MOST_MESSAGES = 512 };

typedef struct Message {
    uint8_t bytes[MOST_BYTES];
    size_t size;
} Message;

typedef struct Wire {
    Message messages[MOST_MESSAGES];
    uint32_t count, delivered;
} Wire;

/* Free it with test_free(). */
Wire *new_wire(void);
void collect_records(brz_world *authority, Wire *wire);
/* `def` gives all but `send` and `user`. */
void collect_poses(brz_world *authority, brz_poses_def def, Wire *wire);
/* Applies the records that have not been yet. */
void deliver_records(Wire *wire, brz_world *follower);

/* These go straight from one world to the other. The first returns how many there were. */
uint32_t relay_records(brz_world *authority, brz_world *follower);
void relay_poses(brz_world *authority, brz_world *follower, bool includes_resting);

/* The one record that waits. */
Message only_record(brz_world *authority);
Message message_of(const Command *record);
/* Writes its size and its checksum anew. */
void reseal_message(Message *message);

static inline CommandKind kind_of(const Message *message) {
    return (CommandKind)message->bytes[1];
}

static inline brz_status apply(brz_world *follower, const Message *message) {
    return brz_world_apply_record(follower, message->bytes, message->size);
}

#endif
