/* tinygltf takes a member of the wrong type for one that was left out, and so would read a model
 * wrongly without a word. These are the numbers that a model is made from. */
#include "io/gltf/material.h"
#include "io/gltf/reader.h"

#include <stdio.h>
#include <string.h>

typedef enum Kind { WHOLE, REAL } Kind;

/* A path is keys between slashes. "a|b" stands for both keys, "#" for each item of a list, "*" for
 * each member of an object, and "@" for each reference to a texture, at any depth. */
typedef struct Rule {
    const char *path;
    Kind kind;
    size_t length; /* that the last list must have, or 0 */
} Rule;

#define MESHOPT "extensions/EXT_meshopt_compression|KHR_meshopt_compression/"
#define PRIMITIVE "meshes/#/primitives/#/"
#define DRACO PRIMITIVE "extensions/KHR_draco_mesh_compression/"
#define MATERIAL_EXTENSION "materials/#/extensions/"
#define SPECULAR MATERIAL_EXTENSION "KHR_materials_pbrSpecularGlossiness/"
#define TRANSFORM "materials/#/@/extensions/KHR_texture_transform/"

static const Rule rules[] = {
    {"scene", WHOLE, 0},
    {"scenes/#/nodes/#", WHOLE, 0},
    {"nodes/#/mesh|skin", WHOLE, 0},
    {"nodes/#/children/#", WHOLE, 0},
    {"nodes/#/translation|scale/#", REAL, 3},
    {"nodes/#/rotation/#", REAL, 4},
    {"nodes/#/matrix/#", REAL, 16},
    {"nodes|meshes/#/weights/#", REAL, 0},
    {"nodes/#/extensions/EXT_mesh_gpu_instancing/attributes/*", WHOLE, 0},
    {PRIMITIVE "indices|material|mode", WHOLE, 0},
    {PRIMITIVE "attributes/*", WHOLE, 0},
    {PRIMITIVE "targets/#/*", WHOLE, 0},
    {DRACO "bufferView", WHOLE, 0},
    {DRACO "attributes/*", WHOLE, 0},
    {"accessors/#/bufferView|byteOffset|componentType|count", WHOLE, 0},
    {"accessors/#/sparse/count", WHOLE, 0},
    {"accessors/#/sparse/indices|values/bufferView|byteOffset|componentType", WHOLE, 0},
    {"bufferViews/#/buffer|byteOffset|byteLength|byteStride", WHOLE, 0},
    {"bufferViews/#/" MESHOPT "buffer|byteOffset|byteLength|byteStride|count", WHOLE, 0},
    {"buffers/#/byteLength", WHOLE, 0},
    {"skins/#/inverseBindMatrices", WHOLE, 0},
    {"skins/#/joints/#", WHOLE, 0},
    {"animations/#/channels/#/sampler", WHOLE, 0},
    {"animations/#/channels/#/target/node", WHOLE, 0},
    {"animations/#/samplers/#/input|output", WHOLE, 0},
    {"materials/#/pbrMetallicRoughness/baseColorFactor/#", REAL, 0},
    {"materials/#/pbrMetallicRoughness/metallicFactor|roughnessFactor", REAL, 0},
    {"materials/#/emissiveFactor/#", REAL, 0},
    {"materials/#/alphaCutoff", REAL, 0},
    {"materials/#/@/index|texCoord", WHOLE, 0},
    {"materials/#/@/scale|strength", REAL, 0},
    {TRANSFORM "offset|scale/#", REAL, 2},
    {TRANSFORM "rotation", REAL, 0},
    {TRANSFORM "texCoord", WHOLE, 0},
    {MATERIAL_EXTENSION "KHR_materials_transmission/transmissionFactor", REAL, 0},
    {MATERIAL_EXTENSION "KHR_materials_emissive_strength/emissiveStrength", REAL, 0},
    {MATERIAL_EXTENSION "KHR_materials_ior/ior", REAL, 0},
    {SPECULAR "diffuseFactor/#", REAL, 0},
    {SPECULAR "glossinessFactor", REAL, 0},
    {"textures/#/sampler|source", WHOLE, 0},
    {"textures/#/extensions/*/source", WHOLE, 0},
    {"samplers/#/magFilter|minFilter|wrapS|wrapT", WHOLE, 0},
    {"images/#/bufferView", WHOLE, 0},
};

/* One step of the way from the root to a value. */
typedef struct Place {
    const struct Place *above; /* null for the root */
    json_t *value;
    const char *key; /* null for an item of a list */
    size_t index;
} Place;

typedef struct Check {
    const Source *source;
    const Rule *rule;
} Check;

static void write_path(const Place *place, char *path, size_t size) {
    if (!place->above) {
        *path = '\0';
        return;
    }
    write_path(place->above, path, size);
    size_t length = strlen(path);
    if (place->key) {
        (void)snprintf(path + length, size - length, "%s%s", length ? "." : "", place->key);
    } else {
        (void)snprintf(path + length, size - length, "[%zu]", place->index);
    }
}

static brz_status refuse_value(Check check, const Place *place, const char *wanted) {
    char path[140];
    char value[41] = "";
    write_path(place, path, sizeof path);
    (void)json_dumpb(place->value, value, sizeof value - 1,
                     JSON_ENCODE_ANY | JSON_COMPACT | JSON_ENSURE_ASCII);
    return REFUSE(check.source, "%s is %s, where %s belongs", path, value, wanted);
}

static brz_status check_value(Check check, const Place *place) {
    json_t *value = place->value;
    double number = json_number_value(value);
    if (check.rule->kind == REAL) {
        return json_is_number(value) ? BRZ_OK : refuse_value(check, place, "a number");
    }
    /* Some exporters write -1 for an index that they mean to leave out. */
    if (!json_is_number(value) || number != floor(number) || number < -1 || number > INT32_MAX) {
        return refuse_value(check, place, "a whole number");
    }
    if (json_is_integer(value)) {
        return BRZ_OK;
    }
    json_t *owner = place->above->value;
    json_t *whole = json_integer((json_int_t)number);
    int failed = place->key ? json_object_set_new(owner, place->key, whole)
                            : json_array_set_new(owner, place->index, whole);
    return failed ? source_out_of_memory(check.source) : BRZ_OK;
}

/* Whether the step at the start of `path` names this key. */
static bool names_key(const char *path, const char *key) {
    size_t length = strlen(key);
    for (;; path++) {
        size_t span = strcspn(path, "|/");
        if (*path == '*' || (span == length && strncmp(path, key, span) == 0)) {
            return true;
        }
        path += span;
        if (*path != '|') {
            return false;
        }
    }
}

/* Exporters write an empty list, or a null in place of objects, for what they mean to leave out. */
static bool stands_for_nothing(Check check, const json_t *value, const char *rest) {
    bool holds_numbers = !*rest || strcmp(rest, "#") == 0;
    return json_is_null(value) ? !holds_numbers
                               : *rest && check.rule->kind == REAL && json_is_array(value) &&
                                     json_array_size(value) == 0;
}

static brz_status follow(Check check, const Place *place, const char *path);

static brz_status follow_textures(Check check, const Place *place, const char *rest) {
    if (place->key && strcmp(place->key, "extras") == 0) {
        return BRZ_OK;
    }
    if (brz_is_texture_reference(place->key, place->value)) {
        return follow(check, place, rest);
    }
    Place next = {.above = place};
    json_object_foreach(place->value, next.key, next.value) {
        TRY(follow_textures(check, &next, rest));
    }
    next.key = NULL;
    json_array_foreach(place->value, next.index, next.value) {
        TRY(follow_textures(check, &next, rest));
    }
    return BRZ_OK;
}

static brz_status follow(Check check, const Place *place, const char *path) {
    if (!*path) {
        return check_value(check, place);
    }
    const char *rest = path + strcspn(path, "/");
    rest += *rest == '/';
    Place next = {.above = place};
    if (*path == '@') {
        return follow_textures(check, place, rest);
    }
    if (*path == '#') {
        size_t length = *rest ? 0 : check.rule->length;
        if (!json_is_array(place->value) || (length && json_array_size(place->value) != length)) {
            char wanted[40];
            (void)snprintf(wanted, sizeof wanted, "a list of %zu numbers", length);
            return refuse_value(check, place, length ? wanted : "a list");
        }
        json_array_foreach(place->value, next.index, next.value) {
            TRY(follow(check, &next, rest));
        }
        return BRZ_OK;
    }
    if (!json_is_object(place->value) && !(place->key && strcmp(place->key, "extensions") == 0)) {
        return refuse_value(check, place, "an object");
    }
    void *after;
    json_object_foreach_safe(place->value, after, next.key, next.value) {
        if (names_key(path, next.key) && stands_for_nothing(check, next.value, rest)) {
            (void)json_object_del(place->value, next.key);
        } else if (names_key(path, next.key)) {
            TRY(follow(check, &next, rest));
        }
    }
    return BRZ_OK;
}

brz_status brz_check_gltf_numbers(const GltfReader *reader) {
    const Place root = {.value = reader->root};
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        TRY(follow((Check){reader->source, &rules[i]}, &root, rules[i].path));
    }
    return BRZ_OK;
}
