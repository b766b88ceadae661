/* Running an archive, and its plain values. */
#include "base/archive.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

/* A real number takes the first of these forms that holds it exactly. */
enum { REAL_ZERO, REAL_FLOAT, REAL_DOUBLE };

typedef struct Job {
    Archive *archive;
    ArchiveFn *run;
    void *data;
} Job;

static brz_status run_job(Arena *arena, void *data) {
    const Job *job = data;
    SCRATCH_RESERVE(arena, &job->archive->duties, 1);
    job->run(job->archive, job->data);
    return job->archive->writer.has_failed ? BRZ_ERROR_MEMORY : BRZ_OK;
}

brz_status brz_run_archive(Archive *archive, ArchiveMode mode, ArchiveFn *job, void *data) {
    archive->mode = mode;
    archive->arena.context = archive->writer.context = archive->context;
    archive->entries.count = 0;
    archive->numbers = (Map){0};
    brz_status status = brz_arena_try(&archive->arena, run_job, &(Job){archive, job, data});
    if (status != BRZ_OK && archive->status == BRZ_OK) {
        archive->status = FAIL(archive->context, status, "out of memory");
    }
    return archive->status;
}

static _Noreturn void stop(Archive *archive, brz_status status) {
    archive->status = status;
    longjmp(*(jmp_buf *)archive->arena.escape, 1);
}

void brz_stop_archive(Archive *archive, brz_status status, const char *format, ...) {
    char message[sizeof archive->context->error.message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    stop(archive, FAIL(archive->context, status, "%s", message));
}

void brz_refuse_archive(Archive *archive, const char *format, ...) {
    char cause[400];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (is_loading(archive)) {
        brz_stop_archive(archive, BRZ_ERROR_FORMAT, "the snapshot's %s make no sense: %s",
                         archive->subject, cause);
    }
    brz_stop_archive(archive, BRZ_ERROR_STATE, "the world's %s cannot be saved: %s",
                     archive->subject, cause);
}

void brz_archive_require(Archive *archive, brz_status status) {
    if (status == BRZ_ERROR_MEMORY || status == BRZ_ERROR_UNSUPPORTED) {
        stop(archive, status);
    }
    if (status != BRZ_OK) {
        brz_refuse_archive(archive, "%s", archive->context->error.message);
    }
}

static void check_reader(Archive *archive, const char *name) {
    ARCHIVE_CHECK(archive, !archive->reader.has_failed, "%s is cut short", name);
}

void brz_archive_uint(Archive *archive, const char *name, void *field, size_t size, uint64_t high) {
    union {
        uint8_t u8;
        uint16_t u16;
        uint32_t u32;
        uint64_t u64;
    } as = {.u64 = 0};
    memcpy(&as, field, size);
    uint64_t value = size == 1 ? as.u8 : size == 2 ? as.u16 : size == 4 ? as.u32 : as.u64;
    if (is_loading(archive)) {
        value = brz_read_varint(&archive->reader);
        check_reader(archive, name);
    } else if (archive->mode == ARCHIVE_SAVE) {
        brz_write_varint(&archive->writer, value);
    }
    ARCHIVE_CHECK(archive, value <= high, "%s is %llu, and may be %llu at most", name,
                  (unsigned long long)value, (unsigned long long)high);
    if (size == 1) {
        as.u8 = (uint8_t)value;
    } else if (size == 2) {
        as.u16 = (uint16_t)value;
    } else if (size == 4) {
        as.u32 = (uint32_t)value;
    } else {
        as.u64 = value;
    }
    memcpy(field, &as, size);
}

static void write_real(Writer *writer, double value) {
    if (value == 0 && !signbit(value)) {
        write_uint(writer, REAL_ZERO, 1);
    } else if (isinf(value) || (fabs(value) <= FLT_MAX && (float)value == value)) {
        write_uint(writer, REAL_FLOAT, 1);
        write_float(writer, (float)value);
    } else {
        write_uint(writer, REAL_DOUBLE, 1);
        write_double(writer, value);
    }
}

static double read_real(Reader *reader) {
    uint64_t form = read_uint(reader, 1);
    return form == REAL_ZERO     ? 0
           : form == REAL_FLOAT  ? read_float(reader)
           : form == REAL_DOUBLE ? read_double(reader)
                                 : NAN;
}

static double real_at(const void *fields, size_t size, size_t index) {
    const char *field = (const char *)fields + index * size;
    return size == sizeof(float) ? *(const float *)field : *(const double *)field;
}

void brz_archive_reals(Archive *archive, const char *name, void *fields, size_t size, size_t count,
                       double low, double high) {
    for (size_t i = 0; i < count && archive->mode != ARCHIVE_SURVEY; i++) {
        void *field = (char *)fields + i * size;
        if (!is_loading(archive)) {
            write_real(&archive->writer, real_at(field, size, 0));
        } else if (size == sizeof(float)) {
            *(float *)field = (float)read_real(&archive->reader);
        } else {
            *(double *)field = read_real(&archive->reader);
        }
        check_reader(archive, name);
        double value = real_at(field, size, 0);
        ARCHIVE_CHECK(archive, value >= low && value <= high, "%s is %g, and must be from %g to %g",
                      name, value, low, high);
    }
}

void brz_archive_rotation(Archive *archive, const char *name, void *field, size_t size) {
    brz_archive_reals(archive, name, field, size, 4, -2, 2);
    double square = 0;
    for (size_t i = 0; i < 4; i++) {
        square += real_at(field, size, i) * real_at(field, size, i);
    }
    ARCHIVE_CHECK(archive, fabs(square - 1) < 1e-3, "%s is not of unit length", name);
}

bool brz_archive_flag(Archive *archive, bool value) {
    brz_archive_uint(archive, "a flag", &value, sizeof value, 1);
    return value;
}

uint32_t brz_archive_count(Archive *archive, uint32_t count, size_t least_bytes) {
    brz_archive_uint(archive, "a count", &count, sizeof count, INT32_MAX);
    ARCHIVE_CHECK(archive, !is_loading(archive) || count <= archive->reader.left / least_bytes,
                  "a list of %u is longer than the bytes that are left", count);
    return count;
}

void brz_archive_bytes(Archive *archive, void *bytes, size_t size) {
    if (is_loading(archive)) {
        const uint8_t *source = brz_read_bytes(&archive->reader, size);
        check_reader(archive, "an array");
        memcpy(bytes, source, size);
    } else if (archive->mode == ARCHIVE_SAVE) {
        brz_write_bytes(&archive->writer, bytes, size);
    }
}

void brz_archive_floats(Archive *archive, const char *name, void *floats, size_t count) {
    if (archive->mode == ARCHIVE_SURVEY) {
        return;
    }
    const uint8_t *from = is_loading(archive) ? brz_read_bytes(&archive->reader, 4 * count) : NULL;
    uint8_t *to = is_loading(archive) ? NULL : brz_write_room(&archive->writer, 4 * count);
    check_reader(archive, name);
    float *values = floats;
    bool is_in_range = true;
    for (size_t i = 0; i < count; i++) {
        uint32_t bits = 0;
        if (from) {
            bits = (uint32_t)load_uint(from + 4 * i, 4);
            memcpy(&values[i], &bits, 4);
        } else if (to) {
            memcpy(&bits, &values[i], 4);
            store_uint(to + 4 * i, bits, 4);
        }
        is_in_range &= fabsf(values[i]) <= (float)(4 * HUGE_VALUE);
    }
    ARCHIVE_CHECK(archive, is_in_range, "%s holds a number that is NaN or far too large", name);
}

const char *brz_archive_text(Archive *archive, const char *text) {
    uint32_t length = brz_archive_count(archive, text ? (uint32_t)strlen(text) : 0, 1);
    char *bytes = is_loading(archive) ? SCRATCH_ZEROED(&archive->arena, char, (size_t)length + 1)
                                      : (char *)text;
    brz_archive_bytes(archive, bytes, length);
    ARCHIVE_CHECK(archive, !bytes || strlen(bytes) == length, "a text has a zero byte in it");
    return bytes;
}
