#include "base/bytes.h"

static bool grow(Writer *writer, size_t extra) {
    if (!writer->context || extra > SIZE_MAX / 4 || writer->size > SIZE_MAX / 4) {
        return false;
    }
    size_t capacity = 2 * (writer->size + extra) + 256;
    uint8_t *data = brz_allocate(writer->context, capacity, 1);
    if (!data) {
        return false;
    }
    if (writer->data) {
        memcpy(data, writer->data, writer->size);
        brz_free(writer->context, writer->data);
    }
    writer->data = data;
    writer->capacity = capacity;
    return true;
}

uint8_t *brz_write_room(Writer *writer, size_t size) {
    bool fits = writer->data && size <= writer->capacity - writer->size;
    if (writer->has_failed || !(fits || grow(writer, size))) {
        writer->has_failed = true;
        return NULL;
    }
    writer->size += size;
    return writer->data + writer->size - size;
}

void brz_write_bytes(Writer *writer, const void *bytes, size_t size) {
    uint8_t *room = size > 0 ? brz_write_room(writer, size) : NULL;
    if (room) {
        memcpy(room, bytes, size);
    }
}

void brz_write_varint(Writer *writer, uint64_t value) {
    for (; value >= 0x80; value >>= 7) {
        write_uint(writer, value | 0x80, 1);
    }
    write_uint(writer, value, 1);
}

const uint8_t *brz_read_bytes(Reader *reader, size_t size) {
    if (reader->has_failed || !reader->data || size > reader->left) {
        reader->has_failed = true;
        return NULL;
    }
    reader->data += size;
    reader->left -= size;
    return reader->data - size;
}

uint64_t brz_read_varint(Reader *reader) {
    uint64_t value = 0;
    for (uint32_t shift = 0; shift < 64; shift += 7) {
        uint64_t byte = read_uint(reader, 1);
        if (shift == 63 && byte > 1) {
            break;
        }
        value |= (byte & 0x7f) << shift;
        if (byte < 0x80) {
            return reader->has_failed ? 0 : value;
        }
    }
    reader->has_failed = true;
    return 0;
}

static uint32_t crc_of_byte(uint32_t crc) {
    for (int bit = 0; bit < 8; bit++) {
        crc = (crc >> 1) ^ (0xedb88320U & (0U - (crc & 1)));
    }
    return crc;
}

/* Eight bytes at a time. The tables take about as long to make as 500 bytes do without them. */
static uint32_t crc_of_words(uint32_t crc, const uint8_t *bytes, size_t words) {
    uint32_t tables[8][256];
    for (uint32_t i = 0; i < 256; i++) {
        tables[0][i] = crc_of_byte(i);
    }
    for (uint32_t k = 1; k < 8; k++) {
        for (uint32_t i = 0; i < 256; i++) {
            tables[k][i] = (tables[k - 1][i] >> 8) ^ tables[0][tables[k - 1][i] & 0xff];
        }
    }
    for (size_t i = 0; i < words; i++) {
        uint64_t word = load_uint(bytes + 8 * i, 8) ^ crc;
        crc = 0;
        for (uint32_t k = 0; k < 8; k++) {
            crc ^= tables[7 - k][(word >> (8 * k)) & 0xff];
        }
    }
    return crc;
}

uint32_t brz_crc32(uint32_t crc, const void *bytes, size_t size) {
    const uint8_t *next = bytes;
    size_t words = size > 512 ? size / 8 : 0;
    crc = words > 0 ? crc_of_words(~crc, next, words) : ~crc;
    for (size_t i = 8 * words; i < size; i++) {
        crc = crc_of_byte(crc ^ next[i]);
    }
    return ~crc;
}
