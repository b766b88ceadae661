/* Reads a model file and those beside it for Assimp, undoing what editors and other systems do to
 * text: byte-order marks, UTF-16, line ends, tabs and indentation. */
#include "io/file.h"
#include "io/import.h"

#include <dirent.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static const char *const extensions[] = {".obj", ".gltf", ".glb", ".fbx", ".stl", ".ply"};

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

brz_status brz_check_file_corners(const Source *source, uint32_t count) {
    return count <= AI_MAX_FACE_INDICES
               ? BRZ_OK
               : FAIL(source->context, BRZ_ERROR_LIMIT,
                      "cannot read '%s': a face has more than %d corners; export it as triangles",
                      source->path, AI_MAX_FACE_INDICES);
}

static bool is_file(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
}

/* Corrects the case of the last name in the path, if its folder has such a file. */
static bool find_in_any_case(char *path) {
    if (is_file(path)) {
        return true;
    }
    char *name = path + (brz_file_name(path) - path);
    char folder_path[PATH_SIZE + 1];
    (void)snprintf(folder_path, sizeof folder_path, "%.*s.", (int)(name - path), path);
    DIR *folder = opendir(folder_path);
    if (!folder) {
        return false;
    }
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        if (strcasecmp(entry->d_name, name) == 0) {
            memcpy(name, entry->d_name, strlen(name) + 1);
            break;
        }
    }
    (void)closedir(folder);
    return is_file(path);
}

static void clean_name(const char *name, bool unescape, char *clean) {
    size_t length = 0;
    for (; *name && length + 1 < PATH_SIZE; name++) {
        if (unescape && *name == '%' && strspn(name + 1, "0123456789abcdefABCDEF") >= 2) {
            char digits[] = {name[1], name[2], '\0'};
            clean[length++] = (char)strtol(digits, NULL, 16);
            name += 2;
        } else if (*name != '"') {
            clean[length++] = (char)(*name == '\\' ? '/' : *name);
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
            int length = snprintf(found, PATH_SIZE, "%.*s%s%s", *tail == '/' ? 0 : prefix,
                                  model_path, folders[i], tail);
            if (length < PATH_SIZE && find_in_any_case(found)) {
                return true;
            }
        }
    }
    return false;
}

static size_t put_utf8(char *out, uint32_t code) {
    static const uint32_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    uint32_t extra = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    out[0] = (char)(leads[extra] | code >> (6 * extra));
    for (uint32_t i = 1; i <= extra; i++) {
        out[i] = (char)(0x80 | (code >> (6 * (extra - i)) & 0x3f));
    }
    return extra + 1;
}

/* Leaves UTF-8 with no mark, and room for one more byte. */
static brz_status decode_text(Context *context, Bytes *text) {
    const uint8_t *in = (const uint8_t *)text->data;
    bool little = in[0] == 0xff && in[1] == 0xfe;
    if (!little && (in[0] != 0xfe || in[1] != 0xff)) {
        size_t mark = strncmp(text->data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
        text->size -= mark;
        memmove(text->data, in + mark, text->size + 1);
        return BRZ_OK;
    }
    char *out = brz_allocate(context, text->size / 2 * 3 + 2, 1);
    if (!out) {
        return BRZ_ERROR_MEMORY;
    }
    size_t length = 0;
    for (size_t i = 2; i + 1 < text->size; i += 2) {
        uint32_t code = (uint32_t)in[i + little] << 8 | in[i + !little];
        if (code >> 10 == 0x36 && i + 3 < text->size) {
            i += 2;
            code = 0x10000 + ((code & 0x3ff) << 10 | (in[i + little] & 3U) << 8 | in[i + !little]);
        }
        length += put_utf8(out + length, code);
    }
    brz_free(context, text->data);
    *text = (Bytes){out, length};
    return BRZ_OK;
}

/* Whether a '#' in this line of an OBJ file starts a comment, and cannot be part of a name. */
static bool holds_numbers(const char *line) {
    return (line[0] == 'f' && line[1] == ' ') || line[0] == 'v';
}

/* Every line ends in one LF, is not empty, and has no control characters or outer spaces. */
static void tidy_lines(Bytes *text, Format format) {
    char *data = text->data;
    size_t length = 0;
    size_t line = 0;
    bool in_comment = false;
    for (size_t i = 0; i <= text->size; i++) {
        char c = data[i];
        if (c == '\r' || c == '\n' || c == '\0') {
            while (length > line && data[length - 1] == ' ') {
                length--;
            }
            if (length > line) {
                data[length++] = '\n';
            }
            line = length;
            in_comment = false;
            continue;
        }
        c = (char)((uint8_t)c < ' ' ? ' ' : c);
        in_comment |= format == FORMAT_OBJ && c == '#' && holds_numbers(data + line);
        if (!in_comment && (c != ' ' || length > line)) {
            data[length++] = (char)(format == FORMAT_STL && c >= 'A' && c <= 'Z' ? c | 32 : c);
        }
    }
    data[length] = '\0';
    text->size = length;
}

static bool is_binary(const Source *source) {
    const uint8_t *data = (const uint8_t *)source->bytes.data;
    size_t size = source->bytes.size;
    /* The top byte of an STL's count of facets. */
    if (source->format == FORMAT_STL && size >= 84 && data[83] == 0 && data[0] < 0xfe) {
        return true;
    }
    bool wide = size >= 2 && data[0] >= 0xfe && data[1] >= 0xfe;
    return !wide &&
           (source->format == FORMAT_PLY ? strstr(source->bytes.data, "format binary_") != NULL
                                         : memchr(data, 0, size / 2) != NULL);
}

/* Assimp's view of a file in memory. */
typedef struct Reader {
    struct aiFile file; /* first */
    Bytes bytes;
    size_t position;
} Reader;

static size_t read_items(struct aiFile *file, char *out, size_t size, size_t count) {
    Reader *reader = (Reader *)file;
    size_t left = size ? (reader->bytes.size - reader->position) / size : 0;
    count = count < left ? count : left;
    if (count > 0) {
        memcpy(out, reader->bytes.data + reader->position, size * count);
    }
    reader->position += size * count;
    return count;
}

static size_t tell(struct aiFile *file) {
    return ((Reader *)file)->position;
}

static size_t size_of(struct aiFile *file) {
    return ((Reader *)file)->bytes.size;
}

static enum aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    offset += origin == aiOrigin_CUR ? tell(file) : origin == aiOrigin_END ? size_of(file) : 0;
    if (offset > size_of(file)) {
        return aiReturn_FAILURE;
    }
    ((Reader *)file)->position = offset;
    return aiReturn_SUCCESS;
}

static bool read_beside(Source *source, const char *name, Bytes *bytes) {
    char path[PATH_SIZE];
    brz_status status = brz_find_beside(source->path, name, path)
                            ? brz_read_file(source->context, path, &bytes->data, &bytes->size)
                            : BRZ_ERROR_FILE;
    if (status == BRZ_OK && source->format == FORMAT_OBJ) {
        status = decode_text(source->context, bytes);
        if (status == BRZ_OK) {
            tidy_lines(bytes, FORMAT_OBJ);
            status = brz_screen_mtl(source, bytes);
        }
    }
    if (status != BRZ_OK) {
        (void)snprintf(source->missing, sizeof source->missing, "%s", brz_file_name(name));
        source->ran_out |= status == BRZ_ERROR_MEMORY;
    }
    return status == BRZ_OK;
}

static void close_reader(struct aiFileIO *files, struct aiFile *file) {
    Source *source = (Source *)files->UserData;
    Reader *reader = (Reader *)file;
    if (reader->bytes.data != source->bytes.data) {
        brz_free(source->context, reader->bytes.data);
    }
    brz_free(source->context, reader);
}

static struct aiFile *open_reader(struct aiFileIO *files, const char *name, const char *mode) {
    (void)mode;
    Source *source = (Source *)files->UserData;
    Reader *reader = NEW(source->context, Reader);
    if (!reader) {
        source->ran_out = true;
        return NULL;
    }
    reader->file = (struct aiFile){
        .ReadProc = read_items, .TellProc = tell, .FileSizeProc = size_of, .SeekProc = seek};
    if (strcmp(name, source->name) == 0) {
        reader->bytes = source->bytes;
    } else if (!read_beside(source, name, &reader->bytes)) {
        close_reader(files, &reader->file);
        return NULL;
    }
    return &reader->file;
}

static brz_status choose_format(Source *source) {
    size_t format = 0;
    while (format < COUNT_OF(extensions) && !brz_has_extension(source->path, extensions[format])) {
        format++;
    }
    if (format == COUNT_OF(extensions)) {
        return FAIL(source->context, BRZ_ERROR_FORMAT,
                    "cannot read '%s': its name must end in .obj, .gltf, .glb, .fbx, .stl or .ply",
                    source->path);
    }
    if (format == FORMAT_GLTF || format == FORMAT_GLB) {
        format = strncmp(source->bytes.data, "glTF", 4) == 0 ? FORMAT_GLB : FORMAT_GLTF;
    }
    source->format = (Format)format;
    const char *name = brz_file_name(source->path);
    (void)snprintf(source->name, sizeof source->name, "%.*s%s",
                   (int)(brz_file_extension(name) - name), name, extensions[format]);
    return BRZ_OK;
}

brz_status brz_open_source(Context *context, const char *path, Source *source) {
    *source = (Source){.context = context, .path = path};
    source->files = (struct aiFileIO){open_reader, close_reader, (aiUserData)source};
    TRY(brz_read_file(context, path, &source->bytes.data, &source->bytes.size));
    TRY(choose_format(source));
    if (source->bytes.size == 0) {
        return REFUSE(source, "it is empty");
    }
    if (strncmp(source->bytes.data, "version https://git-lfs", 23) == 0) {
        return REFUSE(source, "it is a Git LFS pointer; run 'git lfs pull'");
    }
    bool is_text = source->format != FORMAT_GLB && !is_binary(source);
    if (is_text) {
        TRY(decode_text(context, &source->bytes));
        if (source->format != FORMAT_GLTF) {
            tidy_lines(&source->bytes, source->format);
        }
    }
    switch (source->format) {
    case FORMAT_OBJ:
        return is_text ? brz_screen_obj(source)
                       : REFUSE(source, "it is not text, so it is damaged or is no model");
    case FORMAT_STL:
        return is_text ? brz_screen_text_stl(source) : brz_screen_binary_stl(source);
    case FORMAT_PLY:
        return brz_screen_ply(source);
    case FORMAT_FBX:
        return BRZ_OK;
    default:
        return brz_prepare_gltf(source);
    }
}

void brz_close_source(Source *source) {
    brz_free(source->context, source->bytes.data);
    json_decref(source->gltf);
}
