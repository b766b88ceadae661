/* What every fuzzer defines, and a way to read its input. CMocka's assertions work in a fuzzer. */
#ifndef BRZ_TESTS_FUZZ_H
#define BRZ_TESTS_FUZZ_H

#include "support/check.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Gives zeros once it has run out. */
typedef struct Input {
    const uint8_t *data;
    size_t size;
} Input;

static inline void take_bytes(Input *input, void *bytes, size_t count) {
    size_t given = count < input->size ? count : input->size;
    memset(bytes, 0, count);
    if (given > 0) {
        memcpy(bytes, input->data, given);
        input->data += given;
        input->size -= given;
    }
}

static inline uint32_t take_byte(Input *input) {
    uint8_t byte;
    take_bytes(input, &byte, 1);
    return byte;
}

#endif
