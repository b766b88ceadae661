/* The parts of a glTF file that we read ourselves. Assimp refuses extras that are not objects, and
 * confuses bones that share a name, so it gets neither extras nor the real names. */
#include "io/file.h"
#include "io/glb.h"
#include "io/import.h"

#include <stdlib.h>
#include <string.h>

enum { JSON_START = 20 };

static json_t *parse(const char *text, size_t size, json_error_t *error) {
    json_t *root = json_loadb(text, size, JSON_DISABLE_EOF_CHECK, error);
    if (root || json_error_code(error) != json_error_invalid_utf8) {
        return root;
    }
    char *copy = strndup(text, size);
    json_t *converted = copy ? brz_json_text(copy) : NULL;
    root =
        converted ? json_loads(json_string_value(converted), JSON_DISABLE_EOF_CHECK, error) : NULL;
    json_decref(converted);
    free(copy);
    return root;
}

/* Each of these trims a shallow copy of an entry, and returns false if memory ran out. */
typedef bool Trim(json_t *root, json_t *entry, size_t index);

/* Replaces a list with copies of its entries that have no extras. `trim` may be null. */
static bool trim_list(json_t *root, json_t *owner, const char *key, Trim *trim) {
    json_t *old = json_object_get(owner, key);
    json_t *list = json_is_array(old) ? json_array() : NULL;
    bool is_whole = list || !json_is_array(old);
    for (size_t i = 0; list && is_whole && i < json_array_size(old); i++) {
        json_t *entry = json_copy(json_array_get(old, i));
        (void)json_object_del(entry, "extras");
        is_whole = !trim || !json_is_object(entry) || trim(root, entry, i);
        is_whole &= json_array_append_new(list, entry) == 0;
    }
    return (!list || json_object_set_new(owner, key, list) == 0) && is_whole;
}

static bool trim_node(json_t *root, json_t *node, size_t index) {
    (void)root;
    (void)json_object_del(node, "camera");
    (void)json_object_del(node, "extensions");
    return json_object_set_new(node, "name", json_sprintf("#%zu", index)) == 0;
}

/* Assimp wants room for a whole stride after the last element, which glTF does not. */
static bool trim_view(json_t *root, json_t *view, size_t index) {
    (void)index;
    json_int_t buffer = 0;
    json_int_t offset = 0;
    json_int_t length = 0;
    json_int_t stride = 0;
    (void)json_unpack(view, "{sI s?I sI s?I}", "buffer", &buffer, "byteOffset", &offset,
                      "byteLength", &length, "byteStride", &stride);
    json_t *whole = json_array_get(json_object_get(root, "buffers"), (size_t)buffer);
    json_int_t room = json_integer_value(json_object_get(whole, "byteLength")) - offset - length;
    json_int_t lacking = stride > 0 && length % stride > 0 ? stride - length % stride : 0;
    return lacking > room ||
           json_object_set_new(view, "byteLength", json_integer(length + lacking)) == 0;
}

/* Assimp crashes on a media type with no slash. We tell an image's kind from its bytes. */
static bool trim_image(json_t *root, json_t *image, size_t index) {
    (void)root;
    (void)index;
    const char *uri = json_string_value(json_object_get(image, "uri"));
    const char *data = uri && strncmp(uri, "data:", 5) == 0 ? strstr(uri, ";base64,") : NULL;
    return json_object_set_new(image, "mimeType", json_string("image/png")) == 0 &&
           (!data ||
            json_object_set_new(image, "uri", json_sprintf("data:image/png%s", data)) == 0);
}

static bool trim_primitive(json_t *root, json_t *primitive, size_t index) {
    (void)root;
    (void)index;
    (void)json_object_del(primitive, "targets");
    return true;
}

static bool trim_mesh(json_t *root, json_t *mesh, size_t index) {
    (void)index;
    (void)json_object_del(mesh, "name");
    return trim_list(root, mesh, "primitives", trim_primitive);
}

/* Assimp needs the matrices, which glTF does not. It gets zeros, which we take for identities. */
static bool trim_skin(json_t *root, json_t *skin, size_t index) {
    (void)index;
    json_t *accessors = json_object_get(root, "accessors");
    if (json_object_get(skin, "inverseBindMatrices") || !json_is_array(accessors)) {
        return true;
    }
    json_t *zeros = json_pack("{sI ss si s{si s{si si} s{si}}}", "count",
                              (json_int_t)json_array_size(json_object_get(skin, "joints")), "type",
                              "MAT4", "componentType", 5126, "sparse", "count", 0, "indices",
                              "bufferView", 0, "componentType", 5121, "values", "bufferView", 0);
    return json_array_append_new(accessors, zeros) == 0 &&
           json_object_set_new(skin, "inverseBindMatrices",
                               json_integer((json_int_t)json_array_size(accessors) - 1)) == 0;
}

static bool trim_animation(json_t *root, json_t *animation, size_t index) {
    (void)index;
    bool is_whole = trim_list(root, animation, "channels", NULL);
    json_t *channels = json_object_get(animation, "channels");
    for (size_t i = json_array_size(channels); is_whole && i-- > 0;) {
        if (!brz_gltf_moves_a_node(json_array_get(channels, i))) {
            (void)json_array_remove(channels, i);
        }
    }
    return is_whole;
}

static json_t *trimmed_copy(json_t *original) {
    static const struct {
        const char *key;
        Trim *trim;
    } lists[] = {{"accessors", NULL},    {"bufferViews", trim_view},    {"buffers", NULL},
                 {"images", trim_image}, {"materials", NULL},           {"samplers", NULL},
                 {"textures", NULL},     {"nodes", trim_node},          {"meshes", trim_mesh},
                 {"skins", trim_skin},   {"animations", trim_animation}};
    /* Assimp looks only at the extensions that are listed. */
    json_t *root = json_copy(original);
    json_t *used =
        json_pack("[ss]", "KHR_draco_mesh_compression", "KHR_materials_pbrSpecularGlossiness");
    if (json_object_set_new(root, "extensionsUsed", used) != 0) {
        json_decref(root);
        return NULL;
    }
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        if (!trim_list(root, root, lists[i].key, lists[i].trim)) {
            json_decref(root);
            return NULL;
        }
    }
    return root;
}

/* Puts `root` in place of the `old_size` bytes of JSON at `start`. */
static brz_status replace_json(Source *source, json_t *root, size_t start, size_t old_size) {
    size_t length = root ? json_dumpb(root, NULL, 0, JSON_COMPACT) : 0;
    size_t padded = (length + 3) & ~(size_t)3;
    size_t rest = source->bytes.size - start - old_size;
    Bytes made = {.size = start + padded + rest};
    made.data = length > 0 ? brz_allocate(source->context, made.size + 1, 1) : NULL;
    if (!made.data) {
        return FAIL(source->context, BRZ_ERROR_MEMORY, "out of memory reading '%s'", source->path);
    }
    memcpy(made.data, source->bytes.data, start);
    memset(made.data + start, ' ', padded);
    (void)json_dumpb(root, made.data + start, length, JSON_COMPACT);
    memcpy(made.data + start + padded, source->bytes.data + start + old_size, rest);
    for (size_t i = 0; start > 0 && i < 4; i++) {
        made.data[8 + i] = (char)(made.size >> 8 * i & 255);
        made.data[12 + i] = (char)(padded >> 8 * i & 255);
    }
    brz_free(source->context, source->bytes.data);
    source->bytes = made;
    return BRZ_OK;
}

brz_status brz_prepare_gltf(Source *source) {
    const char *data = source->bytes.data;
    size_t start = source->format == FORMAT_GLB ? JSON_START : 0;
    size_t size = source->bytes.size;
    if (start > 0 &&
        (size < start || read_word(data + 8) > size || read_word(data + 12) > size - start)) {
        return REFUSE(source, "it is cut short");
    }
    size = start > 0 ? read_word(data + 12) : size;
    json_error_t error;
    source->gltf = parse(data + start, size, &error);
    if (!source->gltf) {
        return REFUSE(source, "its JSON is damaged on line %d (%s)", error.line, error.text);
    }
    const char *version = "";
    (void)json_unpack(source->gltf, "{s{ss}}", "asset", "version", &version);
    if (*version != '2') {
        return REFUSE(source, "it is not glTF 2.0; export it again");
    }
    TRY(brz_screen_gltf(source));
    json_t *trimmed = trimmed_copy(source->gltf);
    brz_status status = replace_json(source, trimmed, start, size);
    json_decref(trimmed);
    return status;
}

json_t *brz_gltf_item(const Source *source, const char *list, const json_t *index) {
    json_t *items = json_is_integer(index) ? json_object_get(source->gltf, list) : NULL;
    return json_array_get(items, (size_t)json_integer_value(index));
}

json_t *brz_gltf_node(const Source *source, const struct aiNode *node) {
    json_t *nodes = node->mName.data[0] == '#' ? json_object_get(source->gltf, "nodes") : NULL;
    return nodes ? json_array_get(nodes, strtoul(node->mName.data + 1, NULL, 10)) : NULL;
}

json_t *brz_gltf_mesh(const Source *source, const struct aiNode *node) {
    return brz_gltf_item(source, "meshes", json_object_get(brz_gltf_node(source, node), "mesh"));
}
