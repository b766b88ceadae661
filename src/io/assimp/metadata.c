/* The user properties of nodes, and the settings of a scene. */
#include "io/assimp/reader.h"

#include <string.h>

/* Starts of the keys that exporters add to every FBX node, and Assimp to those of COLLADA. */
static const char *const built_in_keys[] = {
    "IsNull",      "DefaultAttribute", "InheritType",  "Scaling",         "Rotation",
    "Translation", "Geometric",        "PreRotation",  "PostRotation",    "Prefered",
    "MinDamp",     "MaxDamp",          "Stiffness",    "LookAt",          "UpVector",
    "Lcl ",        "Visibility",       "currentUVSet", "MaxHandle",       "lockInfluence",
    "filmbox",     "mr displacement",  "LODBox",       "NegativePercent", "QuaternionInterpolate",
    "AxisLen",     "Freeze",           "Show",         "MultiTake",       "ManipulationMode",
    "Collada_"};

static bool is_built_in(const char *key) {
    for (size_t i = 0; i < COUNT_OF(built_in_keys); i++) {
        if (strncmp(key, built_in_keys[i], strlen(built_in_keys[i])) == 0) {
            return true;
        }
    }
    return false;
}

static brz_status read_entry(Arena *arena, ModelNode *node, const char *key,
                             const struct aiMetadataEntry *entry) {
    json_t *value = NULL;
    switch (entry->mType) {
    case AI_AISTRING:
        return brz_import_text_property(arena, node, key,
                                        ((const struct aiString *)entry->mData)->data);
    case AI_BOOL:
        value = json_boolean(*(const bool *)entry->mData);
        break;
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
    brz_status status = brz_import_property(arena, node, key, value, 7);
    json_decref(value);
    return status;
}

brz_status brz_read_user_properties(Arena *arena, ModelNode *node,
                                    const struct aiMetadata *entries) {
    for (uint32_t i = 0; entries && i < entries->mNumProperties; i++) {
        if (entries->mValues[i].mData && !is_built_in(entries->mKeys[i].data)) {
            TRY(read_entry(arena, node, entries->mKeys[i].data, &entries->mValues[i]));
        }
    }
    return BRZ_OK;
}

const void *brz_find_metadata(const struct aiMetadata *entries, const char *key,
                              enum aiMetadataType type) {
    for (uint32_t i = 0; entries && i < entries->mNumProperties; i++) {
        if (strcmp(entries->mKeys[i].data, key) == 0 && entries->mValues[i].mType == type) {
            return entries->mValues[i].mData;
        }
    }
    return NULL;
}
