#include "io/system.h"

#if !defined(_WIN32)

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

bool brz_inspect_path(const char *path, PathFacts *facts) {
    struct stat found;
    if (stat(path, &found) != 0) {
        return false;
    }
    PathKind other = S_ISDIR(found.st_mode) ? PATH_FOLDER : PATH_DEVICE;
    *facts = (PathFacts){.kind = S_ISREG(found.st_mode) ? PATH_FILE : other,
                         .size = (uint64_t)found.st_size,
                         .permissions = found.st_mode & 0777};
    return true;
}

bool brz_may_write(const char *path) {
    return access(path, W_OK) == 0;
}

char *brz_resolve_path(const char *path) {
    return realpath(path, NULL);
}

bool brz_is_absolute(const char *path) {
    return *path == '/';
}

void brz_correct_case(const char *path, char *name) {
    char folder_path[PATH_SIZE + 1];
    (void)snprintf(folder_path, sizeof folder_path, "%.*s.", (int)(name - path), path);
    DIR *folder = opendir(folder_path);
    if (!folder) {
        return;
    }
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        if (strcasecmp(entry->d_name, name) == 0) {
            memcpy(name, entry->d_name, strlen(name) + 1);
            break;
        }
    }
    (void)closedir(folder);
}

FILE *brz_open_stream(const char *path, StreamMode mode) {
    return fopen(path, mode == STREAM_READ ? "rb" : mode == STREAM_WRITE ? "wb" : "wbx");
}

void brz_set_permissions(FILE *stream, uint32_t permissions) {
    (void)fchmod(fileno(stream), (mode_t)permissions);
}

bool brz_move_file(const char *from, const char *to) {
    return rename(from, to) == 0;
}

void brz_remove_file(const char *path) {
    (void)remove(path);
}

uint32_t brz_process_id(void) {
    return (uint32_t)getpid();
}

#endif
