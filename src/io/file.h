/* Files that are read whole, and written whole or not at all. */
#ifndef BRZ_IO_FILE_H
#define BRZ_IO_FILE_H

#include "base/context.h"

#include <stdio.h>

/* Written under a temporary name beside its place, and renamed once it is complete. */
typedef struct OutputFile {
    FILE *stream;
    char *path;
    char *temporary; /* null for a device or a pipe, which is written directly */
} OutputFile;

/* After success, end with one of the two calls below. */
BRZ_API brz_status brz_output_open(Context *context, const char *path, OutputFile *file);
/* Puts the file in place, unless any write to its stream failed. */
BRZ_API brz_status brz_output_commit(Context *context, OutputFile *file);
/* Leaves what was at the path. Safe on a zeroed or committed file. */
BRZ_API void brz_output_discard(Context *context, OutputFile *file);

BRZ_API brz_status brz_write_file(Context *context, const char *path, const void *bytes,
                                  size_t size);
/* The bytes are followed by two zeros, and are freed with brz_free(). */
BRZ_API brz_status brz_read_file(Context *context, const char *path, char **bytes, size_t *size);

/* Four bytes, the lowest first. */
static inline uint32_t read_word(const void *bytes) {
    const uint8_t *b = bytes;
    return b[0] | (uint32_t)b[1] << 8 | (uint32_t)b[2] << 16 | (uint32_t)b[3] << 24;
}

/* What follows the last slash or backslash. */
BRZ_API const char *brz_file_name(const char *path);
/* From the last dot of the file's name, or the empty end of the path. */
BRZ_API const char *brz_file_extension(const char *path);
/* `extension` has its dot. Case does not count. */
BRZ_API bool brz_has_extension(const char *path, const char *extension);

#endif
