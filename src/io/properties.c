/* Custom properties: glTF extras, FBX user properties, and the text block of 3ds Max. */
#include "io/gltf/writer.h"
#include "io/import.h"

#include <string.h>

typedef struct Target {
    Arena *arena;
    ModelNode *node;
} Target;

static brz_status set(Target target, const char *key, const char *value, bool is_json) {
    return brz_keys_match(key, "")
               ? BRZ_OK
               : brz_set_typed_property(target.arena->context, target.node, key, value, is_json);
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
        TRY(set(target, line, value, false));
    }
    return BRZ_OK;
}

brz_status brz_import_text_property(Arena *arena, ModelNode *node, const char *key,
                                    const char *text) {
    Target target = {arena, node};
    bool is_block = brz_keys_match(key, "UDP3DSMAX") || brz_keys_match(key, "UserProperties");
    return is_block ? read_block(target, text) : set(target, key, text, false);
}

/* Jansson spells numbers the same in every locale. */
brz_status brz_import_property(Arena *arena, ModelNode *node, const char *key, const json_t *value,
                               size_t digits) {
    if (json_is_string(value)) {
        return brz_import_text_property(arena, node, key, json_string_value(value));
    }
    size_t flags = JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(digits);
    size_t length = json_dumpb(value, NULL, 0, flags);
    char *text = brz_allocate(arena->context, length + 1, 1);
    if (!text) {
        return BRZ_ERROR_MEMORY;
    }
    (void)json_dumpb(value, text, length, flags);
    brz_status status = set((Target){arena, node}, key, length > 0 ? text : "NaN", length > 0);
    brz_free(arena->context, text);
    return status;
}

brz_status brz_import_extras(Arena *arena, ModelNode *node, json_t *extras) {
    if (json_is_string(extras)) {
        return read_block((Target){arena, node}, json_string_value(extras));
    }
    const char *key;
    json_t *value;
    json_object_foreach(extras, key, value) {
        /* FBX2glTF nests user properties, each as a type and a value. */
        json_t *wrapped = json_object_get(value, "value");
        if (strcmp(key, "fromFBX") == 0) {
            TRY(brz_import_extras(arena, node, json_object_get(value, "userProperties")));
        } else if (strcmp(key, GLB_BAKED_KEY) != 0 && strcmp(key, "_RNA_UI") != 0 &&
                   strcmp(key, "targetNames") != 0) {
            TRY(brz_import_property(arena, node, key, wrapped ? wrapped : value, 15));
        }
    }
    return BRZ_OK;
}
