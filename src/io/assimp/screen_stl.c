/* Refuses STL files that are too large or cut short, before Assimp spends memory on them. */
#include "io/assimp/reader.h"
#include "io/file.h"

#include <string.h>

enum { STL_HEADER = 84, STL_FACET = 50 };

static const char *next_line(const char *line) {
    line += strcspn(line, "\n");
    return line + (*line == '\n');
}

brz_status brz_screen_text_stl(const Source *source) {
    if (strncmp(source->bytes.data, "solid", 5) != 0) {
        return REFUSE(source, "it is cut short, or is not an STL file");
    }
    uint64_t triangles = 0;
    bool has_ended = false;
    for (const char *line = source->bytes.data; *line; line = next_line(line)) {
        bool is_facet = strncmp(line, "facet", 5) == 0;
        triangles += is_facet;
        has_ended = !is_facet && (has_ended || strncmp(line, "end solid", 9) == 0);
        has_ended |= strncmp(line, "endsolid", 8) == 0;
    }
    return has_ended ? brz_check_file_triangles(source, triangles)
                     : REFUSE(source, "it is cut short: it has no endsolid");
}

/* Some programs leave bytes after the last facet. */
brz_status brz_screen_binary_stl(Source *source) {
    Bytes *bytes = &source->bytes;
    uint64_t count = bytes->size >= STL_HEADER ? read_word(bytes->data + STL_HEADER - 4) : 0;
    if (bytes->size < STL_HEADER + STL_FACET * count) {
        return REFUSE(source, "it is cut short, or is not an STL file");
    }
    bytes->size = (size_t)(STL_HEADER + STL_FACET * count);
    bytes->data[bytes->size] = '\0';
    return brz_check_file_triangles(source, count);
}
