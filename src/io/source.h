/* A model file in memory, and the files beside it. */
#ifndef BRZ_IO_SOURCE_H
#define BRZ_IO_SOURCE_H

#include "base/context.h"
#include "io/system.h"

typedef enum Format {
    FORMAT_OBJ,
    FORMAT_GLTF,
    FORMAT_GLB,
    FORMAT_FBX,
    FORMAT_STL,
    FORMAT_PLY,
    FORMAT_COLLADA
} Format;

typedef struct Bytes {
    char *data; /* followed by a zero */
    size_t size;
} Bytes;

typedef struct Source {
    Context *context;
    const char *path;
    Format format;
    Bytes bytes;
    bool is_text; /* and so UTF-8 with no mark */
} Source;

/* Fails with the file's name and a cause. */
#define REFUSE(source, ...) (brz_refuse_source(source, __VA_ARGS__), (brz_status)BRZ_ERROR_FORMAT)
void brz_refuse_source(const Source *source, const char *format, ...) PRINTF_LIKE(2);

static inline brz_status source_out_of_memory(const Source *source) {
    return FAIL(source->context, BRZ_ERROR_MEMORY, "out of memory reading '%s'", source->path);
}

/* Free source->bytes, also after a failure. */
brz_status brz_open_source(Context *context, const char *path, Source *source);
/* Leaves UTF-8 with no mark, and room for one more byte. `text` is the source or a file beside it.
 */
brz_status brz_decode_text(const Source *source, Bytes *text);
/* Looks for a file that the model names, forgiving backslashes, case, URI escapes and the folders
 * of the artist's machine. `found` has PATH_SIZE bytes. */
bool brz_find_beside(const char *model_path, const char *name, char *found);

/* Fails if the count is outside what is read. */
brz_status brz_check_file_triangles(const Source *source, uint64_t count);

#endif
