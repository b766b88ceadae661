#include "replication/record.h"

#include "base/def.h"

/* Of the newest records that this library reads. Each is written as the oldest that can hold it. */
enum { RECORD_VERSION = 2 };
enum { SIZE_OFFSET = 4, NUMBER_OFFSET = 8, FIXED_STEPS = 32767 };

/* In the order in which they are stored. */
enum {
    INDEX = 1 << 0,
    POINT = 1 << 1,
    DIRECTION = 1 << 2,
    NORMAL = 1 << 3,
    STRENGTH = 1 << 4,
    SPEED = 1 << 5,
    HASH = 1 << 6,
    INDICES = 1 << 7,
    PLANES = 1 << 8,
    JOINTS = 1 << 9,
    NUMBERS = 1 << 10,
    SECOND_VERSION = 1 << 11, /* no field: the version that brought the kind */

    BLOW = POINT | DIRECTION | STRENGTH,
    IMPACT = POINT | NORMAL | STRENGTH | SPEED
};

static const struct {
    CommandSubject subject;
    uint32_t fields;
} layouts[UINT8_MAX + 1] = {
    [COMMAND_INITIALIZATION] = {ABOUT_RIGID, 0},
    [COMMAND_ACTIVATION] = {ABOUT_RIGID, 0},
    [COMMAND_PREPARATION] = {ABOUT_RIGID, POINT},
    [COMMAND_DEMOLITION] = {ABOUT_RIGID, INDEX | IMPACT | HASH | PLANES | JOINTS},
    [COMMAND_FADE] = {ABOUT_RIGID, 0},
    [COMMAND_REMOVAL] = {ABOUT_RIGID, 0},
    [COMMAND_DESTRUCTION] = {ABOUT_RIGID, 0},
    [COMMAND_RIGID_RESET] = {ABOUT_RIGID, 0},
    [COMMAND_BITE] = {ABOUT_RIGID, INDEX | BLOW | SPEED | NUMBERS | SECOND_VERSION},
    [COMMAND_FALL] = {ABOUT_RIGID, INDEX | INDICES | SECOND_VERSION},
    [COMMAND_CRUSHING] = {ABOUT_RIGID, SECOND_VERSION},
    [COMMAND_BONDS] = {ABOUT_STRUCTURE, INDICES},
    [COMMAND_LOOSENING] = {ABOUT_STRUCTURE, INDICES},
    [COMMAND_GIVING_WAY] = {ABOUT_STRUCTURE, INDICES},
    [COMMAND_CRUMBLING] = {ABOUT_STRUCTURE, INDEX | IMPACT | INDICES},
    [COMMAND_SETTLING] = {ABOUT_STRUCTURE, 0},
    [COMMAND_STRUCTURE_RESET] = {ABOUT_STRUCTURE, 0},
    [COMMAND_TYING] = {ABOUT_STRUCTURE, POINT | DIRECTION | INDICES | SECOND_VERSION},
    [COMMAND_TEARING] = {ABOUT_STRUCTURE, INDICES | SECOND_VERSION},
    [COMMAND_DEATH] = {ABOUT_PROP, POINT | DIRECTION},
    [COMMAND_EXPIRY] = {ABOUT_PROP, INDICES},
    [COMMAND_PROP_RESET] = {ABOUT_PROP, 0},
    [COMMAND_DENT] = {ABOUT_VEHICLE, BLOW | SPEED},
    [COMMAND_WHEEL] = {ABOUT_VEHICLE, INDEX | POINT},
    [COMMAND_LIGHT] = {ABOUT_VEHICLE, INDEX | BLOW},
    [COMMAND_SCATTERING] = {ABOUT_VEHICLE, INDEX | STRENGTH},
    [COMMAND_REPAIR_START] = {ABOUT_VEHICLE, 0},
    [COMMAND_REPAIR_STOP] = {ABOUT_VEHICLE, STRENGTH},
    [COMMAND_REPAIR_END] = {ABOUT_VEHICLE, 0},
    [COMMAND_PART_DENT] = {ABOUT_PART, BLOW},
    [COMMAND_PART_DAMAGE] = {ABOUT_PART, STRENGTH},
    [COMMAND_PART_DISABLING] = {ABOUT_PART, 0},
    [COMMAND_PART_REPAIR] = {ABOUT_PART, 0},
    [COMMAND_JOINT_BREAKING] = {ABOUT_JOINT, STRENGTH | SECOND_VERSION},
};

CommandSubject brz_subject_of_command(CommandKind kind) {
    return layouts[kind].subject;
}

bool brz_is_a_list(CommandKind kind) {
    return layouts[kind].fields == INDICES;
}

/* What a reader would refuse is never written. NaN becomes 0. */
static double within(double value, double limit) {
    return isnan(value) ? 0 : clamp(value, -limit, limit);
}

static void write_single(Writer *writer, float value) {
    write_float(writer, (float)within(value, HUGE_VALUE));
}

static double checked(Reader *reader, double value) {
    bool is_sound = fabs(value) <= HUGE_VALUE;
    reader->has_failed |= !is_sound;
    return is_sound ? value : 0;
}

static float read_single(Reader *reader) {
    return (float)checked(reader, read_float(reader));
}

double brz_read_real(Reader *reader) {
    return checked(reader, read_double(reader));
}

void brz_write_fixed(Writer *writer, double value, double limit) {
    write_uint(writer, (uint64_t)lround(within(value, limit) / limit * FIXED_STEPS), 2);
}

double brz_read_fixed(Reader *reader, double limit) {
    double steps = (double)read_uint(reader, 2);
    return (steps > FIXED_STEPS ? steps - 65536 : steps) * limit / FIXED_STEPS;
}

void brz_write_fixed_vector(Writer *writer, Vec3 vector, double limit) {
    for (int axis = 0; axis < 3; axis++) {
        brz_write_fixed(writer, v3_at(vector, axis), limit);
    }
}

Vec3 brz_read_fixed_vector(Reader *reader, double limit) {
    double x = brz_read_fixed(reader, limit);
    double y = brz_read_fixed(reader, limit);
    return v3(x, y, brz_read_fixed(reader, limit));
}

void brz_write_float_vector(Writer *writer, brz_vec3 vector) {
    write_single(writer, vector.x);
    write_single(writer, vector.y);
    write_single(writer, vector.z);
}

brz_vec3 brz_read_float_vector(Reader *reader) {
    float x = read_single(reader);
    float y = read_single(reader);
    return (brz_vec3){x, y, read_single(reader)};
}

void brz_write_record_header(Writer *writer, const Command *record) {
    write_uint(writer, layouts[record->kind].fields & SECOND_VERSION ? 2 : 1, 1);
    write_uint(writer, record->kind, 1);
    write_uint(writer, record->cause, 1);
    write_uint(writer, record->state, 1);
    write_uint(writer, 0, 4);
    write_uint(writer, record->number, 4);
    write_uint(writer, record->id, 8);
}

void brz_end_record(Writer *writer, size_t start) {
    if (!writer->has_failed) {
        size_t size = writer->size - start;
        store_uint(writer->data + start + SIZE_OFFSET, size + RECORD_CHECKSUM_SIZE, 4);
        write_uint(writer, brz_crc32(0, writer->data + start, size), RECORD_CHECKSUM_SIZE);
    }
}

size_t brz_size_of_record(const uint8_t *bytes) {
    return (size_t)load_uint(bytes + SIZE_OFFSET, 4);
}

uint32_t brz_number_of_record(const uint8_t *bytes) {
    return (uint32_t)load_uint(bytes + NUMBER_OFFSET, 4);
}

static void write_reals(Writer *writer, const void *reals, uint32_t count, size_t each) {
    brz_write_varint(writer, count);
    for (size_t i = 0; i < count * each; i++) {
        double value;
        memcpy(&value, (const char *)reals + i * sizeof value, sizeof value);
        write_double(writer, within(value, HUGE_VALUE));
    }
}

void brz_write_record(Writer *writer, const Command *record) {
    size_t start = writer->size;
    uint32_t fields = layouts[record->kind].fields;
    brz_write_record_header(writer, record);
    if (fields & INDEX) {
        brz_write_varint(writer, record->index);
    }
    if (fields & POINT) {
        brz_write_float_vector(writer, record->point);
    }
    if (fields & DIRECTION) {
        brz_write_float_vector(writer, record->direction);
    }
    if (fields & NORMAL) {
        brz_write_fixed_vector(writer, record->normal, 1);
    }
    if (fields & STRENGTH) {
        write_single(writer, record->strength);
    }
    if (fields & SPEED) {
        write_single(writer, record->speed);
    }
    if (fields & HASH) {
        write_uint(writer, record->hash, 4);
    }
    if (fields & INDICES) {
        brz_write_varint(writer, record->index_count);
        for (uint32_t i = 0; i < record->index_count; i++) {
            brz_write_varint(writer, record->indices[i]);
        }
    }
    if (fields & PLANES) {
        write_reals(writer, record->planes, record->plane_count, PLANE_REALS);
    }
    if (fields & JOINTS) {
        write_reals(writer, record->joints, record->joint_count, JOINT_REALS);
    }
    if (fields & NUMBERS) {
        brz_write_varint(writer, record->number_count);
        for (uint32_t i = 0; i < record->number_count; i++) {
            write_single(writer, record->numbers[i]);
        }
    }
    brz_end_record(writer, start);
}

static brz_status check_size(Context *context, const char *noun, const uint8_t *bytes,
                             size_t size) {
    if (size < RECORD_HEADER_SIZE + RECORD_CHECKSUM_SIZE) {
        return FAIL(context, BRZ_ERROR_FORMAT, "the %s is cut short: it has %zu bytes", noun, size);
    }
    if (size > RECORD_MAX_SIZE) {
        return FAIL(context, BRZ_ERROR_FORMAT,
                    "the %s is oversized: it has %zu bytes, and none has more than %d", noun, size,
                    RECORD_MAX_SIZE);
    }
    size_t stated = brz_size_of_record(bytes);
    if (size != stated) {
        return FAIL(context, BRZ_ERROR_FORMAT, "the %s is %s: it has %zu bytes, and says %zu", noun,
                    size < stated ? "cut short" : "oversized", size, stated);
    }
    return BRZ_OK;
}

brz_status brz_open_record(Context *context, const char *noun, const void *data, size_t size,
                           Command *record, Reader *body) {
    REQUIRE(context, data);
    const uint8_t *bytes = data;
    TRY(check_size(context, noun, bytes, size));
    size -= RECORD_CHECKSUM_SIZE;
    if (brz_crc32(0, bytes, size) != load_uint(bytes + size, RECORD_CHECKSUM_SIZE)) {
        return FAIL(context, BRZ_ERROR_FORMAT, "the %s was altered: its checksum is wrong", noun);
    }
    *body = (Reader){.data = bytes, .left = size};
    uint32_t version = (uint32_t)read_uint(body, 1);
    if (version == 0 || version > RECORD_VERSION) {
        return FAIL(context, BRZ_ERROR_FORMAT,
                    "the %s is %s: it is of version %u, and this library reads up to version %d",
                    noun, version == 0 ? "damaged" : "too new", version, RECORD_VERSION);
    }
    *record = (Command){.kind = (CommandKind)read_uint(body, 1)};
    record->cause = (brz_cause)read_uint(body, 1);
    record->state = (uint32_t)read_uint(body, 1);
    (void)read_uint(body, 4);
    record->number = (uint32_t)read_uint(body, 4);
    record->id = read_uint(body, 8);
    return BRZ_OK;
}

static uint32_t read_number(Reader *reader, uint64_t most) {
    uint64_t number = brz_read_varint(reader);
    reader->has_failed |= number > most;
    return reader->has_failed ? 0 : (uint32_t)number;
}

/* A list is never longer than the bytes that are left could hold. */
static const uint32_t *read_indices(Arena *arena, Reader *reader, uint32_t *count) {
    *count = read_number(reader, reader->left);
    uint32_t *indices = SCRATCH(arena, uint32_t, *count);
    for (uint32_t i = 0; i < *count; i++) {
        indices[i] = read_number(reader, UINT32_MAX);
    }
    return indices;
}

static const float *read_singles(Arena *arena, Reader *reader, uint32_t *count) {
    *count = read_number(reader, reader->left / sizeof(float));
    float *singles = SCRATCH(arena, float, *count);
    for (uint32_t i = 0; i < *count; i++) {
        singles[i] = read_single(reader);
    }
    return singles;
}

static const void *read_reals(Arena *arena, Reader *reader, uint32_t *count, size_t each) {
    *count = read_number(reader, reader->left / (each * sizeof(double)));
    size_t total = each * *count;
    double *reals = SCRATCH(arena, double, total);
    for (size_t i = 0; i < total; i++) {
        reals[i] = brz_read_real(reader);
    }
    return reals;
}

/* Bytes that are left over are fields of a later release, which a reader may do without. */
brz_status brz_read_record(Arena *arena, Reader *body, Command *record) {
    uint32_t fields = layouts[record->kind].fields;
    record->index = fields & INDEX ? read_number(body, UINT32_MAX) : 0;
    if (fields & POINT) {
        record->point = brz_read_float_vector(body);
    }
    if (fields & DIRECTION) {
        record->direction = brz_read_float_vector(body);
    }
    if (fields & NORMAL) {
        record->normal = v3_normalize(brz_read_fixed_vector(body, 1));
    }
    record->strength = fields & STRENGTH ? read_single(body) : 0;
    record->speed = fields & SPEED ? read_single(body) : 0;
    record->hash = fields & HASH ? (uint32_t)read_uint(body, 4) : 0;
    if (fields & INDICES) {
        record->indices = read_indices(arena, body, &record->index_count);
    }
    if (fields & PLANES) {
        record->planes = read_reals(arena, body, &record->plane_count, PLANE_REALS);
    }
    if (fields & JOINTS) {
        record->joints = read_reals(arena, body, &record->joint_count, JOINT_REALS);
    }
    if (fields & NUMBERS) {
        record->numbers = read_singles(arena, body, &record->number_count);
    }
    if (body->has_failed || record->strength < 0) {
        return FAIL(arena->context, BRZ_ERROR_FORMAT,
                    "the record is damaged: a field of kind %u is missing or out of range",
                    (unsigned)record->kind);
    }
    return BRZ_OK;
}
