/* From a file's bytes to its JSON, and to tinygltf's reading of that. */
#include "io/file.h"
#include "io/gltf/reader.h"
#include "io/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GLTF_BYTE = 5120, GLTF_FLOAT = 5126 }; /* the first and last component types */
enum { GLB_HEADER = 12, CHUNK_HEADER = 8 };

static brz_status find_chunks(GltfReader *reader, Span *json) {
    const uint8_t *data = (const uint8_t *)reader->source->bytes.data;
    size_t size = reader->source->bytes.size;
    *json = (Span){.data = data, .size = size};
    if (reader->source->format != FORMAT_GLB) {
        return BRZ_OK;
    }
    size_t at = GLB_HEADER + CHUNK_HEADER;
    if (size < at || read_word(data + 8) > size || read_word(data + GLB_HEADER) > size - at) {
        return REFUSE(reader->source, "it is cut short");
    }
    *json = (Span){.data = data + at, .size = read_word(data + GLB_HEADER)};
    at += json->size;
    if (size - at >= CHUNK_HEADER && memcmp(data + at + 4, "BIN", 4) != 0) {
        at = (at + 3) & ~(size_t)3;
    }
    if (size - at >= CHUNK_HEADER && memcmp(data + at + 4, "BIN", 4) == 0) {
        size_t left = size - at - CHUNK_HEADER;
        reader->binary = (Span){.data = data + at + CHUNK_HEADER,
                                .size = read_word(data + at) < left ? read_word(data + at) : left};
    }
    return BRZ_OK;
}

/* Some exporters write names in Latin-1. */
static json_t *parse_json(Span text, json_error_t *error) {
    json_t *root = json_loadb((const char *)text.data, text.size, JSON_DISABLE_EOF_CHECK, error);
    bool is_latin = !root && json_error_code(error) == json_error_invalid_utf8;
    char *converted = is_latin ? malloc(2 * text.size) : NULL;
    if (converted) {
        text.size = brz_convert_latin((const char *)text.data, text.size, converted);
        root = json_loadb(converted, text.size, JSON_DISABLE_EOF_CHECK, error);
    }
    free(converted);
    return root;
}

/* tinygltf refuses indices that have no buffer view, which is how Draco and sparse data have them.
 * It lets attributes pass. Returns the number of failures to allocate. */
static int list_indices_as_attributes(const GltfReader *reader) {
    int failures = 0;
    size_t m;
    json_t *mesh;
    json_array_foreach(gltf_list(reader, "meshes"), m, mesh) {
        size_t p;
        json_t *primitive;
        json_array_foreach(json_object_get(mesh, "primitives"), p, primitive) {
            if (!json_object_get(primitive, "attributes")) {
                failures += json_object_set_new(primitive, "attributes", json_object()) != 0;
            }
            json_t *indices = json_object_get(primitive, "indices");
            failures += indices && json_object_set(json_object_get(primitive, "attributes"),
                                                   INDICES_ATTRIBUTE, indices) != 0;
            (void)json_object_del(primitive, "indices");
        }
    }
    return failures;
}

/* One damaged accessor would have tinygltf refuse them all. With a count of 0 it fails only what
 * uses it. Returns the number of failures to allocate. */
static int empty_damaged_accessors(const GltfReader *reader) {
    int failures = 0;
    size_t i;
    json_t *accessor;
    json_array_foreach(gltf_list(reader, "accessors"), i, accessor) {
        char type[12];
        (void)snprintf(type, sizeof type, " %s ", gltf_text(accessor, "type", ""));
        json_int_t component = gltf_whole(accessor, "componentType", 0);
        if (gltf_whole(accessor, "count", 0) <= 0 || component < GLTF_BYTE ||
            component > GLTF_FLOAT || !strstr(" SCALAR VEC2 VEC3 VEC4 MAT2 MAT3 MAT4 ", type)) {
            failures += json_array_set_new(gltf_list(reader, "accessors"), i,
                                           json_pack("{si si ss}", "count", 0, "componentType",
                                                     GLTF_FLOAT, "type", "SCALAR")) != 0;
        }
    }
    return failures;
}

static brz_status run_tinygltf(GltfReader *reader) {
    static const char *const lists[] = {"accessors", "meshes", "nodes", "skins", "animations"};
    json_t *part = json_pack("{s{ss}}", "asset", "version", "2.0");
    int failures = list_indices_as_attributes(reader) + empty_damaged_accessors(reader);
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        json_t *list = gltf_list(reader, lists[i]);
        failures += list && json_object_set(part, lists[i], list) != 0;
    }
    char *text = failures == 0 ? json_dumps(part, JSON_COMPACT) : NULL;
    json_decref(part);
    char cause[160] = "";
    GltfResult result =
        text ? brz_gltf_parse(text, strlen(text), &reader->document, cause, sizeof cause)
             : GLTF_NO_MEMORY;
    brz_free_json_text(text);
    if (result == GLTF_NO_MEMORY) {
        return source_out_of_memory(reader->source);
    }
    if (result == GLTF_DAMAGED && !*cause) {
        return REFUSE(reader->source,
                      "a skin has no joints"); /* the one fault that it does not name */
    }
    if (result == GLTF_DAMAGED) {
        return REFUSE(reader->source, "it is damaged or cut short (%.*s)",
                      (int)strcspn(cause, "\n"), cause);
    }
    reader->counts = brz_gltf_counts(reader->document);
    return BRZ_OK;
}

brz_status brz_parse_gltf(GltfReader *reader) {
    Span json;
    json_error_t error;
    TRY(find_chunks(reader, &json));
    reader->root = parse_json(json, &error);
    if (!reader->root) {
        return REFUSE(reader->source, "its JSON is damaged on line %d (%s)", error.line,
                      error.text);
    }
    if (*gltf_text(gltf_list(reader, "asset"), "version", "") != '2') {
        return REFUSE(reader->source, "it is not glTF 2.0 (see asset.version); export it again");
    }
    TRY(brz_check_gltf_numbers(reader));
    return run_tinygltf(reader);
}
