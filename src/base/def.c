#include "base/def.h"

#include <stdio.h>
#include <string.h>

/* FNV-1a of the def's name. */
static uint32_t kind_of(const DefType *type) {
    uint32_t hash = 2166136261U;
    for (const char *c = type->name; *c; c++) {
        hash = (hash ^ (uint8_t)*c) * 16777619U;
    }
    return hash;
}

void brz_copy_result(void *out, size_t out_size, const void *result, size_t size) {
    memset(out, 0, out_size);
    memcpy(out, result, out_size < size ? out_size : size);
}

void brz_def_fill(const DefType *type, void *def, size_t size) {
    if (!def || size < sizeof(brz_stamp)) {
        return;
    }
    brz_copy_result(def, size, type->defaults, type->size);
    brz_stamp stamp = {kind_of(type), (uint32_t)size};
    memcpy(def, &stamp, sizeof stamp);
}

brz_status brz_check_range(Context *context, const char *name, double value, double low,
                           double high) {
    if (value >= low && value <= high) {
        return BRZ_OK;
    }
    if (!isfinite(value)) {
        return FAIL(context, BRZ_ERROR_ARGUMENT, "%s is %s", name,
                    isnan(value) ? "NaN" : "infinite");
    }
    if (value < low && low == TINY) {
        return FAIL(context, BRZ_ERROR_ARGUMENT, "%s is %g: it must be more than 0", name, value);
    }
    if (value < low && high == HUGE_VALUE) {
        return FAIL(context, BRZ_ERROR_ARGUMENT, "%s is %g: it must be %g or more", name, value,
                    low);
    }
    return FAIL(context, BRZ_ERROR_ARGUMENT, "%s is %.7g: it must be from %.10g to %.10g", name,
                value, low, high);
}

static brz_status check_components(Context *context, const char *name, Vec3 value, double low,
                                   double high) {
    for (int axis = 0; axis < 3; axis++) {
        double component = v3_at(value, axis);
        if (!(component >= low && component <= high)) {
            char full[160];
            (void)snprintf(full, sizeof full, "%s.%c", name, "xyz"[axis]);
            return brz_check_range(context, full, component, low, high);
        }
    }
    return BRZ_OK;
}

brz_status brz_check_vector(Context *context, const char *name, Vec3 value) {
    return check_components(context, name, value, -HUGE_VALUE, HUGE_VALUE);
}

brz_status brz_check_direction(Context *context, const char *name, Vec3 value) {
    TRY(brz_check_vector(context, name, value));
    if (v3_length(value) < TINY) {
        return FAIL(context, BRZ_ERROR_ARGUMENT, "%s is zero, which is no direction", name);
    }
    return BRZ_OK;
}

static brz_status check_rotation(Context *context, const char *name, brz_quat q) {
    double length = sqrt((double)(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w));
    if (!(fabs(length - 1) < 0.01)) {
        return FAIL(context, BRZ_ERROR_ARGUMENT,
                    "%s has a rotation of length %g, not 1 (no rotation is {0, 0, 0, 1})", name,
                    length);
    }
    return BRZ_OK;
}

brz_status brz_check_pose(Context *context, const char *name, brz_pose pose) {
    TRY(brz_check_vector(context, name, pose.position));
    return check_rotation(context, name, pose.rotation);
}

brz_status brz_check_index(Context *context, const char *name, size_t index, size_t count) {
    if (index >= count) {
        return FAIL(context, BRZ_ERROR_ARGUMENT, "%s is %zu, and there are only %zu", name, index,
                    count);
    }
    return BRZ_OK;
}

static brz_status check_field(Context *context, const DefField *field, const void *value) {
    const char *name = field->name;
    switch (field->kind) {
    case FIELD_BOOL:
        return brz_check_range(context, name, *(const uint32_t *)value, 0, 1);
    case FIELD_UINT:
        return brz_check_range(context, name, *(const uint32_t *)value, field->low, field->high);
    case FIELD_FLOAT:
        /* A bound such as 0.1 is met by the float nearest to it. */
        if (*(const float *)value == (float)field->low ||
            *(const float *)value == (float)field->high) {
            return BRZ_OK;
        }
        return brz_check_range(context, name, *(const float *)value, field->low, field->high);
    case FIELD_DOUBLE:
        return brz_check_range(context, name, *(const double *)value, field->low, field->high);
    case FIELD_VEC3:
        return check_components(context, name, v3_widen(*(const brz_vec3 *)value), field->low,
                                field->high);
    case FIELD_DVEC3:
        return check_components(context, name, *(const Vec3 *)value, field->low, field->high);
    case FIELD_QUAT:
        return check_rotation(context, name, *(const brz_quat *)value);
    case FIELD_POSE:
        return brz_check_pose(context, name, *(const brz_pose *)value);
    case FIELD_BITS:
    case FIELD_UINT64:
        break;
    }
    return BRZ_OK;
}

brz_status brz_def_read(Context *context, const DefType *type, const void *def, void *out) {
    if (!def) {
        return FAIL(context, BRZ_ERROR_ARGUMENT, "the %s is null", type->name);
    }
    brz_stamp stamp;
    memcpy(&stamp, def, sizeof stamp);
    if (stamp.kind != kind_of(type) || stamp.size < sizeof stamp) {
        return FAIL(context, BRZ_ERROR_DEF, "the %s has no stamp: start it from %s_default()",
                    type->name, type->name);
    }
    if (stamp.size > type->size) {
        return FAIL(context, BRZ_ERROR_DEF, "the %s comes from headers newer than this library",
                    type->name);
    }
    brz_def_fill(type, out, type->size);
    memcpy((char *)out + sizeof stamp, (const char *)def + sizeof stamp, stamp.size - sizeof stamp);
    for (size_t i = 0; i < type->field_count; i++) {
        const DefField *field = &type->fields[i];
        if (check_field(context, field, (const char *)out + field->offset) != BRZ_OK) {
            return FAIL(context, BRZ_ERROR_ARGUMENT, "%s.%s", type->name, context->error.message);
        }
    }
    return BRZ_OK;
}

brz_status brz_def_read_optional(Context *context, const DefType *type, const void *def,
                                 void *out) {
    if (!def) {
        brz_def_fill(type, out, type->size);
        return BRZ_OK;
    }
    return brz_def_read(context, type, def, out);
}
