/* Defs: their stamps, defaults and ranges. Each def is described once, by a table of its fields,
 * and reading a caller's def checks every field in the table. */
#ifndef BRZ_BASE_DEF_H
#define BRZ_BASE_DEF_H

#include "base/context.h"
#include "base/vector.h"

#include <float.h>

typedef enum FieldKind {
    FIELD_BOOL,
    FIELD_UINT, /* uint32_t or an enum */
    FIELD_BITS, /* uint32_t, any value */
    FIELD_UINT64,
    FIELD_FLOAT,
    FIELD_DOUBLE,
    FIELD_VEC3,  /* the range holds for each component */
    FIELD_DVEC3, /* the same */
    FIELD_QUAT,
    FIELD_POSE
} FieldKind;

/* Handles, pointers and callbacks are not in the table: their def's reader checks them. */
typedef struct DefField {
    const char *name;
    size_t offset;
    FieldKind kind;
    double low, high; /* both allowed */
} DefField;

/* Bounds for quantities with no natural limit. Their products still fit a float. */
#define TINY 1e-12
#define HUGE_VALUE 1e12

/* clang-format off */
#define FIELD(Def, name, kind, low, high) {#name, offsetof(Def, name), FIELD_##kind, low, high}
#define FIELD_ANY(Def, name, kind) FIELD(Def, name, kind, -HUGE_VALUE, HUGE_VALUE)
#define DEF_TYPE(Def, defaults, fields) {#Def, sizeof(Def), &(defaults), fields, COUNT_OF(fields)}
/* clang-format on */

typedef struct DefType {
    const char *name; /* "brz_rigid_def"; the stamp's kind is a hash of it */
    size_t size;
    const void *defaults;
    const DefField *fields;
    size_t field_count;
} DefType;

/* The body of every brz_x_def_init(): the first `size` bytes of the defaults, stamped. */
BRZ_API void brz_def_fill(const DefType *type, void *def, size_t size);

/* Lays the caller's def over the defaults, into `out`, and checks each field. Null is an error. */
BRZ_API brz_status brz_def_read(Context *context, const DefType *type, const void *def, void *out);
/* The same, but null stands for the defaults. */
BRZ_API brz_status brz_def_read_optional(Context *context, const DefType *type, const void *def,
                                         void *out);

/* Copies a result into the caller's struct, which may be older and smaller than ours. */
BRZ_API void brz_copy_result(void *out, size_t out_size, const void *result, size_t size);

/* Checks for plain arguments, with the same messages as for fields. */
BRZ_API brz_status brz_check_range(Context *context, const char *name, double value, double low,
                                   double high);
BRZ_API brz_status brz_check_vector(Context *context, const char *name, Vec3 value);
BRZ_API brz_status brz_check_direction(Context *context, const char *name, Vec3 value);
BRZ_API brz_status brz_check_pose(Context *context, const char *name, brz_pose pose);
BRZ_API brz_status brz_check_index(Context *context, const char *name, size_t index, size_t count);

#endif
