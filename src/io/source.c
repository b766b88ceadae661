#include "io/source.h"

#include "geometry/mesh.h"
#include "io/file.h"
#include "io/text.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static const char *const extensions[] = {".obj", ".gltf", ".glb", ".fbx", ".stl", ".ply", ".dae"};

void brz_refuse_source(const Source *source, const char *format, ...) {
    char cause[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    brz_record_error(source->context, BRZ_ERROR_FORMAT, "cannot read '%s': %s", source->path,
                     cause);
}

brz_status brz_check_file_triangles(const Source *source, uint64_t count) {
    if (count == 0) {
        return FAIL(source->context, BRZ_ERROR_MESH, "cannot read '%s': it has no triangles",
                    source->path);
    }
    return count <= MESH_MAX_TRIANGLES
               ? BRZ_OK
               : FAIL(source->context, BRZ_ERROR_LIMIT,
                      "cannot read '%s': it has more than 5 million triangles", source->path);
}

static bool is_file(const char *path) {
    PathFacts facts;
    return brz_inspect_path(path, &facts) && facts.kind == PATH_FILE;
}

/* Corrects the case of the last name in the path, if its folder has such a file. */
static bool find_in_any_case(char *path) {
    if (is_file(path)) {
        return true;
    }
    brz_correct_case(path, path + (brz_file_name(path) - path));
    return is_file(path);
}

static void clean_name(const char *name, bool unescape, char *clean) {
    size_t length = 0;
    for (; *name && length + 1 < PATH_SIZE; name++) {
        char c = *name;
        if (unescape && c == '%' && strspn(name + 1, "0123456789abcdefABCDEF") >= 2) {
            char digits[] = {name[1], name[2], '\0'};
            c = (char)strtol(digits, NULL, 16);
            name += 2;
        } else if (c == '"') {
            continue;
        }
        c = (char)(c == '\\' ? '/' : c);
        /* On Windows two slashes at the start would let a file name another machine. */
        if (c != '/' || length != 1 || clean[0] != '/') {
            clean[length++] = c;
        }
    }
    clean[length] = '\0';
}

bool brz_find_beside(const char *model_path, const char *name, char *found) {
    static const char *const folders[] = {"", "", "textures/", "Textures/", "../textures/"};
    int prefix = (int)(brz_file_name(model_path) - model_path);
    for (int unescape = 0; unescape < 2; unescape++) {
        char clean[PATH_SIZE];
        clean_name(name, unescape, clean);
        for (size_t i = 0; i < COUNT_OF(folders); i++) {
            const char *tail = i == 0 ? clean : brz_file_name(clean);
            int length = snprintf(found, PATH_SIZE, "%.*s%s%s", brz_is_absolute(tail) ? 0 : prefix,
                                  model_path, folders[i], tail);
            if (length < PATH_SIZE && find_in_any_case(found)) {
                return true;
            }
        }
    }
    return false;
}

static bool is_utf16(const Bytes *text) {
    return strncmp(text->data, "\xff\xfe", 2) == 0 || strncmp(text->data, "\xfe\xff", 2) == 0;
}

brz_status brz_decode_text(const Source *source, Bytes *text) {
    if (!is_utf16(text)) {
        size_t mark = strncmp(text->data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
        text->size -= mark;
        memmove(text->data, text->data + mark, text->size + 1);
        return BRZ_OK;
    }
    Bytes wide = *text;
    char *converted = brz_allocate(source->context, 2 * wide.size + 2, 1);
    if (!converted) {
        return BRZ_ERROR_MEMORY;
    }
    text->data = converted;
    bool is_sound = brz_convert_utf16(wide.data, wide.size, converted, &text->size);
    brz_free(source->context, wide.data);
    return is_sound ? BRZ_OK : REFUSE(source, "its text is marked as UTF-16, but is damaged");
}

static bool is_binary(const Source *source) {
    const uint8_t *data = (const uint8_t *)source->bytes.data;
    size_t size = source->bytes.size;
    /* The top byte of an STL's count of facets. */
    if (source->format == FORMAT_STL && size >= 84 && data[83] == 0 && data[0] < 0xfe) {
        return true;
    }
    return !is_utf16(&source->bytes) &&
           (source->format == FORMAT_PLY ? strstr(source->bytes.data, "format binary_") != NULL
                                         : memchr(data, 0, size / 2) != NULL);
}

static brz_status choose_format(Source *source) {
    size_t format = 0;
    while (format < COUNT_OF(extensions) && !brz_has_extension(source->path, extensions[format])) {
        format++;
    }
    if (format == COUNT_OF(extensions)) {
        return FAIL(
            source->context, BRZ_ERROR_FORMAT,
            "cannot read '%s': its name must end in .obj, .gltf, .glb, .fbx, .dae, .stl or .ply",
            source->path);
    }
    if (format == FORMAT_GLTF || format == FORMAT_GLB) {
        format = strncmp(source->bytes.data, "glTF", 4) == 0 ? FORMAT_GLB : FORMAT_GLTF;
    }
    source->format = (Format)format;
    return BRZ_OK;
}

brz_status brz_open_source(Context *context, const char *path, Source *source) {
    *source = (Source){.context = context, .path = path};
    TRY(brz_read_file(context, path, &source->bytes.data, &source->bytes.size));
    TRY(choose_format(source));
    if (source->bytes.size == 0) {
        return REFUSE(source, "it is empty");
    }
    if (strncmp(source->bytes.data, "version https://git-lfs", 23) == 0) {
        return REFUSE(source, "it is a Git LFS pointer; run 'git lfs pull'");
    }
    source->is_text = source->format != FORMAT_GLB && !is_binary(source);
    return source->is_text ? brz_decode_text(source, &source->bytes) : BRZ_OK;
}
