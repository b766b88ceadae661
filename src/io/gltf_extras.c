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

/* Shares all but the nodes with `root`. */
static json_t *with_numbered_nodes(json_t *root) {
    json_t *copy = json_copy(root);
    json_t *nodes = json_object_get(root, "nodes");
    json_t *numbered = json_array();
    int failures = json_object_set_new(copy, "nodes", numbered);
    for (size_t i = 0; !failures && i < json_array_size(nodes); i++) {
        json_t *node = json_copy(json_array_get(nodes, i));
        (void)json_object_del(node, "extras");
        failures |=
            json_is_object(node) && json_object_set_new(node, "name", json_sprintf("#%zu", i)) != 0;
        failures |= json_array_append_new(numbered, node);
    }
    if (failures) {
        json_decref(copy);
        return NULL;
    }
    return copy;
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
        return FAIL(source->context, BRZ_ERROR_FORMAT, "cannot read '%s': it is cut short",
                    source->path);
    }
    size = start > 0 ? read_word(data + 12) : size;
    json_error_t error;
    source->gltf = parse(data + start, size, &error);
    if (!source->gltf) {
        return FAIL(source->context, BRZ_ERROR_FORMAT,
                    "cannot read '%s': its JSON is damaged on line %d (%s)", source->path,
                    error.line, error.text);
    }
    const char *version = "";
    (void)json_unpack(source->gltf, "{s{ss}}", "asset", "version", &version);
    if (*version != '2') {
        return FAIL(source->context, BRZ_ERROR_FORMAT,
                    "cannot read '%s': it is not glTF 2.0; export it again", source->path);
    }
    json_t *numbered = with_numbered_nodes(source->gltf);
    brz_status status = replace_json(source, numbered, start, size);
    json_decref(numbered);
    return status;
}

static json_t *item(const Source *source, const char *list, const json_t *index) {
    json_t *items = json_is_integer(index) ? json_object_get(source->gltf, list) : NULL;
    return json_array_get(items, (size_t)json_integer_value(index));
}

json_t *brz_gltf_node(const Source *source, const struct aiNode *node) {
    json_t *nodes = node->mName.data[0] == '#' ? json_object_get(source->gltf, "nodes") : NULL;
    return nodes ? json_array_get(nodes, strtoul(node->mName.data + 1, NULL, 10)) : NULL;
}

json_t *brz_gltf_mesh(const Source *source, const struct aiNode *node) {
    return item(source, "meshes", json_object_get(brz_gltf_node(source, node), "mesh"));
}

size_t brz_gltf_triangle_count(const Source *source, json_t *primitive) {
    json_t *mode = json_object_get(primitive, "mode");
    json_t *indices = item(source, "accessors", json_object_get(primitive, "indices"));
    bool is_list = !mode || json_integer_value(mode) == 4;
    return is_list ? (size_t)json_integer_value(json_object_get(indices, "count")) / 3 : 0;
}

static json_t *baked_data(const Import *import, uint32_t node) {
    json_t *own = brz_gltf_node(import->source, import->origins.items[node]);
    json_t *baked = json_object_get(json_object_get(own, "extras"), GLB_BAKED_KEY);
    return import->model->nodes.items[node].mesh ? baked : NULL;
}

/* A bond is stored in its first node's coordinates, and names the other by an id, so that both
 * survive an editor that moves the model and reorders its nodes. */
static brz_status read_bond(Import *import, uint32_t first, json_t *stored, const uint32_t *by_id,
                            size_t id_count) {
    const ModelNode *node = &import->model->nodes.items[first];
    json_int_t to;
    double area;
    Vec3 centre;
    Vec3 normal;
    if (json_unpack(stored, "{sI sF s[FFF] s[FFF]}", "to", &to, "area", &area, "centre", &centre.x,
                    &centre.y, &centre.z, "normal", &normal.x, &normal.y, &normal.z) != 0 ||
        !(area >= 0 && area < 1e12) || !(fabs(v3_length(normal) - 1) < 0.01)) {
        return FAIL(import->context, BRZ_ERROR_FORMAT,
                    "cannot read '%s': a bond of node '%s' is damaged; bake the file again",
                    import->source->path, node->name);
    }
    if (to < 0 || (size_t)to >= id_count || by_id[to] == 0 || by_id[to] - 1 == first) {
        return BRZ_OK; /* the other piece was deleted */
    }
    brz_model_bond bond = {v3_scale(centre, import->scale), v3_narrow(normal),
                           (float)(area * import->scale * import->scale), first, by_id[to] - 1};
    bond = brz_transform_bond(bond, &node->transform);
    return ARRAY_PUSH(import->context, &import->model->bonds, bond) ? BRZ_OK : BRZ_ERROR_MEMORY;
}

brz_status brz_import_bonds(Arena *arena, Import *import) {
    uint32_t count = import->model->nodes.count;
    size_t id_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        size_t id = (size_t)json_integer_value(json_object_get(baked_data(import, i), "id"));
        id_count = id >= id_count && id < 1U << 24 ? id + 1 : id_count;
    }
    uint32_t *by_id = SCRATCH_ZEROED(arena, uint32_t, id_count + 1); /* node + 1 */
    for (uint32_t i = 0; i < count; i++) {
        json_t *stored = json_object_get(baked_data(import, i), "id");
        size_t id = json_is_integer(stored) ? (size_t)json_integer_value(stored) : SIZE_MAX;
        if (id < id_count && by_id[id]) {
            return BRZ_OK; /* pieces were duplicated, so the bonds no longer tell the truth */
        }
        if (id < id_count) {
            by_id[id] = i + 1;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        json_t *bonds = json_object_get(baked_data(import, i), "bonds");
        for (size_t k = 0; k < json_array_size(bonds); k++) {
            TRY(read_bond(import, i, json_array_get(bonds, k), by_id, id_count));
        }
    }
    return BRZ_OK;
}
