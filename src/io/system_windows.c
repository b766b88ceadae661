/* Through the wide calls, since the narrow ones read a path in the user's code page. */
#include "io/system.h"

#if defined(_WIN32)

#define WIN32_LEAN_AND_MEAN
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <windows.h>

/* Sets errno from the last error of Windows, and returns false. */
static bool fail(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
        errno = ENOENT;
        break;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
        errno = EACCES;
        break;
    case ERROR_INSUFFICIENT_BUFFER:
    case ERROR_FILENAME_EXCED_RANGE:
        errno = ENAMETOOLONG;
        break;
    case ERROR_NO_UNICODE_TRANSLATION:
        errno = EILSEQ;
        break;
    case ERROR_INVALID_NAME:
        errno = EINVAL;
        break;
    default:
        errno = EIO;
    }
    return false;
}

static bool widen(const char *path, wchar_t wide[PATH_SIZE]) {
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, PATH_SIZE) > 0 ||
           fail();
}

/* For questions alone. It opens folders too, and follows links. */
static bool open_handle(const char *path, HANDLE *handle) {
    wchar_t wide[PATH_SIZE];
    if (!widen(path, wide)) {
        return false;
    }
    DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    *handle = CreateFileW(wide, 0, sharing, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    return *handle != INVALID_HANDLE_VALUE || fail();
}

bool brz_inspect_path(const char *path, PathFacts *facts) {
    HANDLE handle;
    if (!open_handle(path, &handle)) {
        return false;
    }
    *facts = (PathFacts){.kind = PATH_DEVICE};
    BY_HANDLE_FILE_INFORMATION found;
    if (GetFileType(handle) == FILE_TYPE_DISK && GetFileInformationByHandle(handle, &found)) {
        facts->kind = found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? PATH_FOLDER : PATH_FILE;
        facts->size = (uint64_t)found.nFileSizeHigh << 32 | found.nFileSizeLow;
    }
    CloseHandle(handle);
    return true;
}

bool brz_may_write(const char *path) {
    enum { FOR_WRITING = 2 };
    wchar_t wide[PATH_SIZE];
    return widen(path, wide) && _waccess(wide, FOR_WRITING) == 0;
}

char *brz_resolve_path(const char *path) {
    HANDLE handle;
    if (!open_handle(path, &handle)) {
        return NULL;
    }
    wchar_t wide[PATH_SIZE];
    DWORD length = GetFinalPathNameByHandleW(handle, wide, PATH_SIZE, 0);
    CloseHandle(handle);
    char *real = length > 0 && length < PATH_SIZE ? malloc(3 * length + 1) : NULL;
    if (real && !WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide, -1, real,
                                     3 * (int)length + 1, NULL, NULL)) {
        free(real);
        return NULL;
    }
    return real;
}

bool brz_is_absolute(const char *path) {
    return *path == '/' || *path == '\\' || (*path && path[1] == ':');
}

/* Windows finds a file in any case. */
void brz_correct_case(const char *path, char *name) {
    (void)path;
    (void)name;
}

/* The "x" of fopen() is missing from the C library that MinGW uses. */
FILE *brz_open_stream(const char *path, StreamMode mode) {
    static const int flags[] = {[STREAM_READ] = _O_RDONLY,
                                [STREAM_WRITE] = _O_WRONLY | _O_CREAT | _O_TRUNC,
                                [STREAM_CREATE] = _O_WRONLY | _O_CREAT | _O_EXCL};
    wchar_t wide[PATH_SIZE];
    int file = widen(path, wide) ? _wopen(wide, flags[mode] | _O_BINARY, _S_IREAD | _S_IWRITE) : -1;
    FILE *stream = file >= 0 ? _fdopen(file, mode == STREAM_READ ? "rb" : "wb") : NULL;
    if (file >= 0 && !stream) {
        _close(file);
    }
    return stream;
}

/* A new file has those of its folder. */
void brz_set_permissions(FILE *stream, uint32_t permissions) {
    (void)stream;
    (void)permissions;
}

bool brz_move_file(const char *from, const char *to) {
    wchar_t wide[2][PATH_SIZE];
    return widen(from, wide[0]) && widen(to, wide[1]) &&
           (MoveFileExW(wide[0], wide[1], MOVEFILE_REPLACE_EXISTING) || fail());
}

void brz_remove_file(const char *path) {
    wchar_t wide[PATH_SIZE];
    if (widen(path, wide)) {
        DeleteFileW(wide);
    }
}

uint32_t brz_process_id(void) {
    return GetCurrentProcessId();
}

#endif
