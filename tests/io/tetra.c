#include "io/tetra.h"

#include "io/file.h"

#include <stdlib.h>

json_t *parse(const char *text) {
    char *copy = strdup(text);
    for (char *c = copy; *c; c++) {
        *c = (char)(*c == '\'' ? '"' : *c);
    }
    json_t *value = json_loads(copy, JSON_DECODE_ANY, NULL);
    free(copy);
    assert_non_null(value);
    return value;
}

static json_t *step(json_t *owner, const char *key, size_t length) {
    return json_is_array(owner) ? json_array_get(owner, strtoul(key, NULL, 10))
                                : json_object_getn(owner, key, length);
}

json_t *find(json_t *root, const char *path) {
    for (size_t length; *path; path += length + (path[length] == '/')) {
        length = strcspn(path, "/");
        root = step(root, path, length);
    }
    return root;
}

void put(json_t *root, const char *path, const char *value) {
    for (size_t length; path[length = strcspn(path, "/")]; path += length + 1) {
        root = step(root, path, length);
    }
    assert_int_equal(json_object_set_new(root, path, parse(value)), 0);
}

json_t *add_accessor(json_t *root, const void *bytes, size_t size, int component, const char *type,
                     int count) {
    int index = (int)json_array_size(find(root, "buffers"));
    char name[32];
    (void)snprintf(name, sizeof name, "%d.bin", index);
    write_scratch_file(name, bytes, size);
    json_array_append_new(find(root, "buffers"),
                          json_pack("{ss si}", "uri", name, "byteLength", (int)size));
    json_array_append_new(find(root, "bufferViews"),
                          json_pack("{si si}", "buffer", index, "byteLength", (int)size));
    json_t *accessor = json_pack("{si si ss si}", "bufferView", index, "componentType", component,
                                 "type", type, "count", count);
    json_array_append_new(find(root, "accessors"), accessor);
    return accessor;
}

json_t *tetra(void) {
    static const float corners[] = {0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3};
    static const uint8_t indices[] = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};
    static const float uvs[] = {0, 0, 1, 0, 0, 2, 0, 0};
    json_t *root = parse("{'asset':{'version':'2.0'},'buffers':[],'bufferViews':[],'accessors':[],"
                         "'nodes':[{'name':'tetra','mesh':0}],'meshes':[{'primitives':"
                         "[{'attributes':{'POSITION':0,'TEXCOORD_0':2},'indices':1}]}]}");
    add_accessor(root, corners, sizeof corners, FLOAT, "VEC3", 4);
    add_accessor(root, indices, sizeof indices, UNSIGNED_BYTE, "SCALAR", 12);
    add_accessor(root, uvs, sizeof uvs, FLOAT, "VEC2", 4);
    return root;
}

const char *write_gltf(json_t *root) {
    const char *path = scratch_file("tetra.gltf");
    assert_int_equal(json_dump_file(root, path, 0), 0);
    json_decref(root);
    return path;
}

json_t *read_glb(const char *path) {
    const char *bytes = read_whole_file(path, NULL);
    assert_non_null(bytes);
    json_t *root = json_loadb(bytes + 20, read_word(bytes + 12), 0, NULL);
    assert_non_null(root);
    return root;
}

const char *write_ppm(const char *name, const uint8_t (*pixels)[3], int count) {
    char bytes[128];
    size_t size = (size_t)snprintf(bytes, sizeof bytes, "P6 %d 1 255\n", count);
    memcpy(bytes + size, pixels, 3 * (size_t)count);
    return write_scratch_file(name, bytes, size + 3 * (size_t)count);
}
