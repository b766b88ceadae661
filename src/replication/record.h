/* A record: one command as bytes. docs/replication.md gives the format, whose
 * numbers and layouts never change. */
#ifndef BRZ_REPLICATION_RECORD_H
#define BRZ_REPLICATION_RECORD_H

#include "base/bytes.h"
#include "stage/command.h"

enum { RECORD_HEADER_SIZE = 20, RECORD_CHECKSUM_SIZE = 4, RECORD_MAX_SIZE = 8 << 20 };

typedef enum CommandSubject {
    ABOUT_NOTHING,
    ABOUT_RIGID,
    ABOUT_STRUCTURE,
    ABOUT_PROP,
    ABOUT_VEHICLE,
    ABOUT_PART,
    ABOUT_JOINT
} CommandSubject;

CommandSubject brz_subject_of_command(CommandKind kind);
/* Whether it is only a list, so that commands which follow each other can share a record. */
bool brz_is_a_list(CommandKind kind);

/* The envelope, for a body that the caller writes in between. `start` is where the header began. */
void brz_write_record_header(Writer *writer, const Command *record);
void brz_end_record(Writer *writer, size_t start);
void brz_write_record(Writer *writer, const Command *record);
/* Of a record that brz_end_record() has completed. */
size_t brz_size_of_record(const uint8_t *bytes);
uint32_t brz_number_of_record(const uint8_t *bytes);

/* Checks the envelope, and fills in the fields up to `id`. Messages call the bytes `noun`. */
brz_status brz_open_record(Context *context, const char *noun, const void *data, size_t size,
                           Command *record, Reader *body);
/* Checks and fills in the rest. The lists go into the arena. */
brz_status brz_read_record(Arena *arena, Reader *body, Command *record);

/* A number from -limit to limit in two bytes; one beyond that is clamped. */
void brz_write_fixed(Writer *writer, double value, double limit);
double brz_read_fixed(Reader *reader, double limit);
void brz_write_fixed_vector(Writer *writer, Vec3 vector, double limit);
Vec3 brz_read_fixed_vector(Reader *reader, double limit);
void brz_write_float_vector(Writer *writer, brz_vec3 vector);
/* These fail the reader on NaN, and on what is beyond HUGE_VALUE. */
brz_vec3 brz_read_float_vector(Reader *reader);
double brz_read_real(Reader *reader);

#endif
