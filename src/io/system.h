/* What the operating system does with files. Paths are UTF-8, also on Windows. A call that fails
 * sets errno. */
#ifndef BRZ_IO_SYSTEM_H
#define BRZ_IO_SYSTEM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { PATH_SIZE = 4096 };

typedef enum PathKind { PATH_FILE, PATH_FOLDER, PATH_DEVICE } PathKind;

/* Of what a symbolic link leads to. A pipe is a device. */
typedef struct PathFacts {
    PathKind kind;
    uint64_t size;
    uint32_t permissions;
} PathFacts;

bool brz_inspect_path(const char *path, PathFacts *facts);
bool brz_may_write(const char *path);
/* The path with no symbolic link in it, to be freed with free(). */
char *brz_resolve_path(const char *path);
bool brz_is_absolute(const char *path);
/* Changes `name`, the end of `path`, to the case that a file in that folder has. */
void brz_correct_case(const char *path, char *name);

/* STREAM_CREATE fails with EEXIST rather than overwrite. No stream translates line ends. */
typedef enum StreamMode { STREAM_READ, STREAM_WRITE, STREAM_CREATE } StreamMode;

FILE *brz_open_stream(const char *path, StreamMode mode);
void brz_set_permissions(FILE *stream, uint32_t permissions);
/* In one step, and over a file that is there. */
bool brz_move_file(const char *from, const char *to);
void brz_remove_file(const char *path);

uint32_t brz_process_id(void);

#endif
