#include "io/file.h"

#include "geometry/model/model.h"
#include "io/system.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static brz_status refuse(Context *context, const char *verb, const char *path, int cause) {
    return FAIL(context, BRZ_ERROR_FILE, "cannot %s '%s': %s", verb, path, strerror(cause));
}

static void forget(Context *context, OutputFile *file) {
    brz_free(context, file->path);
    brz_free(context, file->temporary);
    *file = (OutputFile){0};
}

/* The name is short and its own, so that it fits wherever the final name does. */
static brz_status open_temporary(Context *context, OutputFile *file) {
    int folder = (int)(brz_file_name(file->path) - file->path);
    size_t size = (size_t)folder + 48;
    file->temporary = brz_allocate(context, size, 1);
    if (!file->temporary) {
        return BRZ_ERROR_MEMORY;
    }
    errno = EEXIST;
    for (int attempt = 0; !file->stream && errno == EEXIST && attempt < 1000; attempt++) {
        (void)snprintf(file->temporary, size, "%.*s.brisance-%u-%d.tmp", folder, file->path,
                       brz_process_id(), attempt);
        file->stream = brz_open_stream(file->temporary, STREAM_CREATE);
    }
    return BRZ_OK;
}

brz_status brz_output_open(Context *context, const char *path, OutputFile *file) {
    *file = (OutputFile){0};
    PathFacts old;
    bool exists = brz_inspect_path(path, &old);
    if (!*path || (exists && !brz_may_write(path))) {
        return refuse(context, "write", path, errno);
    }
    /* Through a symbolic link, it is the file behind it that is replaced. */
    char *real = exists && old.kind == PATH_FILE ? brz_resolve_path(path) : NULL;
    file->path = brz_copy_string(context, real ? real : path);
    free(real);
    brz_status status = file->path ? BRZ_OK : BRZ_ERROR_MEMORY;
    if (status == BRZ_OK && exists && old.kind != PATH_FILE) {
        file->stream = brz_open_stream(path, STREAM_WRITE);
    } else if (status == BRZ_OK) {
        status = open_temporary(context, file);
    }
    if (status == BRZ_OK && !file->stream) {
        status = refuse(context, "write", path, errno);
    }
    if (status != BRZ_OK) {
        forget(context, file);
    } else if (exists && file->temporary) {
        brz_set_permissions(file->stream, old.permissions);
    }
    return status;
}

void brz_output_discard(Context *context, OutputFile *file) {
    if (file->stream) {
        (void)fclose(file->stream);
    }
    if (file->temporary) {
        brz_remove_file(file->temporary);
    }
    forget(context, file);
}

brz_status brz_output_commit(Context *context, OutputFile *file) {
    bool written = !ferror(file->stream);
    written &= fclose(file->stream) == 0;
    file->stream = NULL;
    if (written && (!file->temporary || brz_move_file(file->temporary, file->path))) {
        forget(context, file);
        return BRZ_OK;
    }
    brz_status status = refuse(context, "write", file->path, errno ? errno : EIO);
    brz_output_discard(context, file);
    return status;
}

brz_status brz_write_file(Context *context, const char *path, const void *bytes, size_t size) {
    OutputFile file;
    TRY(brz_output_open(context, path, &file));
    (void)fwrite(bytes, 1, size, file.stream);
    return brz_output_commit(context, &file);
}

brz_status brz_read_file(Context *context, const char *path, char **bytes, size_t *size) {
    PathFacts facts;
    if (!brz_inspect_path(path, &facts)) {
        return refuse(context, "read", path, errno);
    }
    if (facts.kind != PATH_FILE) {
        return FAIL(context, BRZ_ERROR_FILE, "cannot read '%s': it is %s", path,
                    facts.kind == PATH_FOLDER ? "a folder" : "not an ordinary file");
    }
    if (facts.size > INT32_MAX) {
        return FAIL(context, BRZ_ERROR_LIMIT, "cannot read '%s': it is larger than 2 GB", path);
    }
    FILE *stream = brz_open_stream(path, STREAM_READ);
    if (!stream) {
        return refuse(context, "read", path, errno);
    }
    size_t length = (size_t)facts.size;
    char *content = brz_allocate(context, length + 2, 1);
    brz_status status = content ? BRZ_OK : BRZ_ERROR_MEMORY;
    if (content && fread(content, 1, length, stream) != length) {
        status = refuse(context, "read", path, ferror(stream) ? errno : EIO);
        brz_free(context, content);
    } else if (content) {
        *bytes = content;
        *size = length;
    }
    (void)fclose(stream);
    return status;
}

const char *brz_file_name(const char *path) {
    const char *name = path;
    for (const char *c = path; *c; c++) {
        name = *c == '/' || *c == '\\' ? c + 1 : name;
    }
    return name;
}

const char *brz_file_extension(const char *path) {
    const char *dot = strrchr(brz_file_name(path), '.');
    return dot ? dot : path + strlen(path);
}

bool brz_has_extension(const char *path, const char *extension) {
    const char *own = brz_file_extension(path);
    return strlen(own) == strlen(extension) && brz_starts_with(own, extension);
}
