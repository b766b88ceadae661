/* One decision of an authority, and its form as bytes. docs/replication.md gives the format, whose
 * numbers and layouts never change. */
#ifndef BRZ_RIGID_RECORD_H
#define BRZ_RIGID_RECORD_H

#include "base/bytes.h"
#include "base/vector.h"

#include <brisance/event.h>

enum {
    RECORD_HEADER_SIZE = 20,
    RECORD_CHECKSUM_SIZE = 4,
    RECORD_MAX_SIZE = 8 << 20,
    PLANE_REALS = 6,
    JOINT_REALS = 12
};

typedef enum RecordKind {
    RECORD_POSES = 1, /* a packet, in the same envelope */

    RECORD_INITIALIZATION = 2,
    RECORD_ACTIVATION = 3,
    RECORD_PREPARATION = 4,
    RECORD_DEMOLITION = 5,
    RECORD_FADE = 6,
    RECORD_REMOVAL = 7,
    RECORD_DESTRUCTION = 8,
    RECORD_RIGID_RESET = 9,

    RECORD_BONDS = 16,
    RECORD_LOOSENING = 17,
    RECORD_GIVING_WAY = 18,
    RECORD_CRUMBLING = 19,
    RECORD_SETTLING = 20,
    RECORD_STRUCTURE_RESET = 21,

    RECORD_DEATH = 32,
    RECORD_EXPIRY = 33,
    RECORD_PROP_RESET = 34,

    RECORD_DENT = 48,
    RECORD_WHEEL = 49,
    RECORD_LIGHT = 50,
    RECORD_SCATTERING = 51,
    RECORD_REPAIR_START = 52,
    RECORD_REPAIR_STOP = 53,
    RECORD_REPAIR_END = 54,

    RECORD_PART_DENT = 64,
    RECORD_PART_DAMAGE = 65,
    RECORD_PART_DISABLING = 66,
    RECORD_PART_REPAIR = 67,

    RECORD_FIRST_OPTIONAL = 128 /* a reader passes over those from here on that it does not know */
} RecordKind;

typedef enum RecordSubject {
    ABOUT_NOTHING,
    ABOUT_RIGID,
    ABOUT_STRUCTURE,
    ABOUT_PROP,
    ABOUT_VEHICLE,
    ABOUT_PART
} RecordSubject;

/* A kind stores only some of the fields after `id`; see the table in record.c. */
typedef struct Record {
    RecordKind kind;
    brz_cause cause;
    uint32_t state; /* 0 to 255 */
    uint32_t number;
    uint64_t id;

    uint32_t index;
    brz_vec3 point, direction;
    Vec3 normal; /* for events only, and stored coarsely */
    float strength, speed;
    uint32_t hash;
    const uint32_t *indices;
    const void *planes, *joints; /* doubles: PLANE_REALS or JOINT_REALS for each */
    uint32_t index_count, plane_count, joint_count;
} Record;

RecordSubject brz_subject_of_record(RecordKind kind);

/* The envelope, for a body that the caller writes in between. `start` is where the header began. */
void brz_write_record_header(Writer *writer, const Record *record);
void brz_end_record(Writer *writer, size_t start);
void brz_write_record(Writer *writer, const Record *record);
/* Of a record that brz_end_record() has completed. */
size_t brz_size_of_record(const uint8_t *bytes);
uint32_t brz_number_of_record(const uint8_t *bytes);

/* Checks the envelope, and fills in the fields up to `id`. Messages call the bytes `noun`. */
brz_status brz_open_record(Context *context, const char *noun, const void *data, size_t size,
                           Record *record, Reader *body);
/* Checks and fills in the rest. The lists go into the arena. */
brz_status brz_read_record(Arena *arena, Reader *body, Record *record);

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
