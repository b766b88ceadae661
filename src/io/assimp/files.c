/* Serves Assimp the model and the files beside it, undoing what editors and other systems do to
 * text: line ends, tabs and indentation. */
#include "io/assimp/reader.h"
#include "io/file.h"

#include <string.h>

brz_status brz_check_file_corners(const Source *source, uint32_t count) {
    return count <= AI_MAX_FACE_INDICES
               ? BRZ_OK
               : FAIL(source->context, BRZ_ERROR_LIMIT,
                      "cannot read '%s': a face has more than %d corners; export it as triangles",
                      source->path, AI_MAX_FACE_INDICES);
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

/* Assimp's view of a file in memory. */
typedef struct File {
    struct aiFile file; /* first */
    Bytes bytes;
    size_t position;
} File;

static size_t read_items(struct aiFile *file, char *out, size_t size, size_t count) {
    File *own = (File *)file;
    size_t left = size ? (own->bytes.size - own->position) / size : 0;
    count = count < left ? count : left;
    if (count > 0) {
        memcpy(out, own->bytes.data + own->position, size * count);
    }
    own->position += size * count;
    return count;
}

static size_t tell(struct aiFile *file) {
    return ((File *)file)->position;
}

static size_t size_of(struct aiFile *file) {
    return ((File *)file)->bytes.size;
}

static enum aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    offset += origin == aiOrigin_CUR ? tell(file) : origin == aiOrigin_END ? size_of(file) : 0;
    if (offset > size_of(file)) {
        return aiReturn_FAILURE;
    }
    ((File *)file)->position = offset;
    return aiReturn_SUCCESS;
}

static bool read_beside(Files *files, const char *name, Bytes *bytes) {
    const Source *source = files->source;
    char path[PATH_SIZE];
    brz_status status = brz_find_beside(source->path, name, path)
                            ? brz_read_file(source->context, path, &bytes->data, &bytes->size)
                            : BRZ_ERROR_FILE;
    if (status == BRZ_OK && source->format == FORMAT_OBJ) {
        status = brz_decode_text(source, bytes);
        if (status == BRZ_OK) {
            tidy_lines(bytes, FORMAT_OBJ);
            status = brz_screen_mtl(source, bytes);
        }
    }
    if (status != BRZ_OK && !*files->missing) {
        (void)snprintf(files->missing, sizeof files->missing, "%s", brz_file_name(name));
    }
    files->has_companion |= status == BRZ_OK;
    files->ran_out |= status == BRZ_ERROR_MEMORY;
    return status == BRZ_OK;
}

static void close_file(struct aiFileIO *io, struct aiFile *file) {
    const Source *source = ((Files *)io)->source;
    File *own = (File *)file;
    if (own->bytes.data != source->bytes.data) {
        brz_free(source->context, own->bytes.data);
    }
    brz_free(source->context, own);
}

static struct aiFile *open_file(struct aiFileIO *io, const char *name, const char *mode) {
    (void)mode;
    Files *files = (Files *)io;
    File *own = NEW(files->source->context, File);
    if (!own) {
        files->ran_out = true;
        return NULL;
    }
    own->file = (struct aiFile){
        .ReadProc = read_items, .TellProc = tell, .FileSizeProc = size_of, .SeekProc = seek};
    if (strcmp(name, files->name) == 0) {
        own->bytes = files->source->bytes;
    } else if (!read_beside(files, name, &own->bytes)) {
        close_file(io, &own->file);
        return NULL;
    }
    return &own->file;
}

brz_status brz_serve_source(Source *source, Files *files) {
    *files = (Files){.io = {open_file, close_file, NULL}, .source = source};
    (void)snprintf(files->name, sizeof files->name, "%s", brz_file_name(source->path));
    if (source->is_text) {
        tidy_lines(&source->bytes, source->format);
    }
    switch (source->format) {
    case FORMAT_OBJ:
        return source->is_text ? brz_screen_obj(source)
                               : REFUSE(source, "it is not text, so it is damaged or is no model");
    case FORMAT_STL:
        return source->is_text ? brz_screen_text_stl(source) : brz_screen_binary_stl(source);
    case FORMAT_PLY:
        return brz_screen_ply(source);
    default:
        return BRZ_OK;
    }
}
