/* Custom properties: glTF extras, FBX user properties, and the text block of 3ds Max. */
#include "io/glb.h"
#include "io/import.h"

#include <string.h>

/* Starts of the keys that exporters add to every FBX node. */
static const char *const built_in_keys[] = {
    "IsNull",      "DefaultAttribute", "InheritType",  "Scaling",         "Rotation",
    "Translation", "Geometric",        "PreRotation",  "PostRotation",    "Prefered",
    "MinDamp",     "MaxDamp",          "Stiffness",    "LookAt",          "UpVector",
    "Lcl ",        "Visibility",       "currentUVSet", "MaxHandle",       "lockInfluence",
    "filmbox",     "mr displacement",  "LODBox",       "NegativePercent", "QuaternionInterpolate",
    "AxisLen",     "Freeze",           "Show",         "MultiTake",       "ManipulationMode"};

typedef struct Target {
    Arena *arena;
    ModelNode *node;
} Target;

static brz_status set(Target target, const char *key, const char *value) {
    return brz_keys_match(key, "")
               ? BRZ_OK
               : brz_set_property(target.arena->context, target.node, key, value);
}

/* `key = value` or a bare key on each line. FBX spells line ends as &cr; and &lf;. */
static brz_status read_block(Target target, const char *block) {
    char *line = SCRATCH(target.arena, char, strlen(block) + 1);
    while (*block) {
        size_t length = 0;
        for (; *block && *block != '\r' && *block != '\n'; block++) {
            if (strncmp(block, "&cr;", 4) == 0 || strncmp(block, "&lf;", 4) == 0) {
                block += 3;
                break;
            }
            if (strncmp(block, "&quot;", 6) == 0) {
                block += 5;
            } else if (*block != '"') {
                line[length++] = *block;
            }
        }
        block += *block != '\0';
        line[length] = '\0';
        char *value = line + strcspn(line, "=:");
        if (*value) {
            *value++ = '\0';
        }
        TRY(set(target, line, value));
    }
    return BRZ_OK;
}

static brz_status read_text(Target target, const char *key, const char *text) {
    bool is_block = brz_keys_match(key, "UDP3DSMAX") || brz_keys_match(key, "UserProperties");
    return is_block ? read_block(target, text) : set(target, key, text);
}

/* Jansson spells numbers the same in every locale. */
static brz_status read_json(Target target, const char *key, const json_t *value, size_t digits) {
    if (json_is_string(value)) {
        return read_text(target, key, json_string_value(value));
    }
    size_t flags = JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(digits);
    size_t length = json_dumpb(value, NULL, 0, flags);
    char *text = brz_allocate(target.arena->context, length + 1, 1);
    if (!text) {
        return BRZ_ERROR_MEMORY;
    }
    (void)json_dumpb(value, text, length, flags);
    brz_status status = set(target, key, length > 0 ? text : "NaN");
    brz_free(target.arena->context, text);
    return status;
}

static brz_status read_extras(Target target, json_t *extras) {
    if (json_is_string(extras)) {
        return read_block(target, json_string_value(extras));
    }
    const char *key;
    json_t *value;
    json_object_foreach(extras, key, value) {
        /* FBX2glTF nests user properties, each as a type and a value. */
        json_t *wrapped = json_object_get(value, "value");
        if (strcmp(key, "fromFBX") == 0) {
            TRY(read_extras(target, json_object_get(value, "userProperties")));
        } else if (strcmp(key, GLB_BAKED_KEY) != 0 && strcmp(key, "_RNA_UI") != 0 &&
                   strcmp(key, "targetNames") != 0) {
            TRY(read_json(target, key, wrapped ? wrapped : value, 15));
        }
    }
    return BRZ_OK;
}

static brz_status read_entry(Target target, const char *key, const struct aiMetadataEntry *entry) {
    json_t *value = NULL;
    switch (entry->mType) {
    case AI_AISTRING:
        return read_text(target, key, ((const struct aiString *)entry->mData)->data);
    case AI_BOOL:
        return set(target, key, *(const bool *)entry->mData ? "true" : "false");
    case AI_INT32:
        value = json_integer(*(const int32_t *)entry->mData);
        break;
    case AI_UINT64:
        value = json_integer((json_int_t) * (const uint64_t *)entry->mData);
        break;
    case AI_FLOAT:
        value = json_real(*(const float *)entry->mData);
        break;
    case AI_DOUBLE:
        value = json_real(*(const double *)entry->mData);
        break;
    default:
        return BRZ_OK;
    }
    brz_status status = read_json(target, key, value, 7);
    json_decref(value);
    return status;
}

static bool is_built_in(const char *key) {
    for (size_t i = 0; i < COUNT_OF(built_in_keys); i++) {
        if (strncmp(key, built_in_keys[i], strlen(built_in_keys[i])) == 0) {
            return true;
        }
    }
    return false;
}

brz_status brz_import_properties(Arena *arena, Import *import, uint32_t node) {
    Target target = {arena, &import->model->nodes.items[node]};
    const struct aiNode *origin = import->origins.items[node];
    if (import->source->gltf) {
        TRY(read_extras(target, json_object_get(brz_gltf_mesh(import->source, origin), "extras")));
        return read_extras(target,
                           json_object_get(brz_gltf_node(import->source, origin), "extras"));
    }
    const struct aiMetadata *entries = origin->mMetaData;
    for (uint32_t i = 0; entries && i < entries->mNumProperties; i++) {
        if (entries->mValues[i].mData && !is_built_in(entries->mKeys[i].data)) {
            TRY(read_entry(target, entries->mKeys[i].data, &entries->mValues[i]));
        }
    }
    return BRZ_OK;
}
