/* Little-endian bytes, for snapshots and records.
 *
 * Failure is sticky: a writer that has run out of room drops what follows, and a reader that has
 * run out of bytes gives zeros. So check `has_failed` once, before anything depends on it. */
#ifndef BRZ_BASE_BYTES_H
#define BRZ_BASE_BYTES_H

#include "base/context.h"

#include <string.h>

/* With a context it grows, and its owner frees `data`. With none it fills the given buffer. */
typedef struct Writer {
    Context *context;
    uint8_t *data;
    size_t size, capacity;
    bool has_failed;
} Writer;

typedef struct Reader {
    const uint8_t *data;
    size_t left;
    bool has_failed;
} Reader;

/* Room for the next `size` bytes, or null. It may move with the next write. */
BRZ_API uint8_t *brz_write_room(Writer *writer, size_t size);
BRZ_API void brz_write_bytes(Writer *writer, const void *bytes, size_t size);
/* Seven bits a byte, the lowest first; the top bit says that more follow. */
BRZ_API void brz_write_varint(Writer *writer, uint64_t value);

/* The next `size` bytes, or null. */
BRZ_API const uint8_t *brz_read_bytes(Reader *reader, size_t size);
BRZ_API uint64_t brz_read_varint(Reader *reader);

/* The CRC-32 of zlib and PNG. Start with 0, or go on from an earlier result. */
BRZ_API uint32_t brz_crc32(uint32_t crc, const void *bytes, size_t size);

/* The lowest `size` bytes of a number, for a size of 8 at most. */
static inline void store_uint(uint8_t *bytes, uint64_t value, size_t size) {
    for (size_t i = 0; i < size; i++) {
        bytes[i] = (uint8_t)(value >> (8 * i));
    }
}

static inline uint64_t load_uint(const uint8_t *bytes, size_t size) {
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++) {
        value |= (uint64_t)bytes[i] << (8 * i);
    }
    return value;
}

static inline void write_uint(Writer *writer, uint64_t value, size_t size) {
    uint8_t *bytes = brz_write_room(writer, size);
    if (bytes) {
        store_uint(bytes, value, size);
    }
}

static inline uint64_t read_uint(Reader *reader, size_t size) {
    const uint8_t *bytes = brz_read_bytes(reader, size);
    return bytes ? load_uint(bytes, size) : 0;
}

static inline void write_float(Writer *writer, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    write_uint(writer, bits, sizeof bits);
}

static inline void write_double(Writer *writer, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    write_uint(writer, bits, sizeof bits);
}

/* These two may give NaN or an infinity. */
static inline float read_float(Reader *reader) {
    uint32_t bits = (uint32_t)read_uint(reader, sizeof bits);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline double read_double(Reader *reader) {
    uint64_t bits = read_uint(reader, sizeof bits);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

#endif
