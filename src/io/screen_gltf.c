/* Checks the rules of glTF 2.0 on which Assimp relies without checking them, refuses the few forms
 * that it would misread, and removes what we have no use for. What it does check is left to it. */
#include "io/import.h"

#include <stdio.h>
#include <string.h>

enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, INT, UNSIGNED_INT, FLOAT };
enum { TRIANGLES = 4, TRIANGLE_FAN = 6 };
/* Assimp reads the tree by recursion. */
enum { DEEPEST_NODE = 500 };
/* Each holds four joints of a vertex. */
enum { MOST_JOINT_SETS = 8 };

/* Sets of component types, and of components in an element. */
#define TYPE(name) (1U << ((name)-BYTE))
#define SMALL_TYPES (TYPE(UNSIGNED_BYTE) | TYPE(UNSIGNED_SHORT))
#define WIDTH(count) (1U << (count))

static brz_status run_out(const Source *source) {
    return FAIL(source->context, BRZ_ERROR_MEMORY, "out of memory reading '%s'", source->path);
}

static json_t *list_of(const Source *source, const char *name) {
    return json_object_get(source->gltf, name);
}

/* Negative if it is there, but is no whole number of a sensible size. */
static json_int_t whole(const json_t *object, const char *key, json_int_t fallback) {
    json_t *value = json_object_get(object, key);
    json_int_t number = json_is_integer(value) ? json_integer_value(value) : -1;
    return !value ? fallback : number <= INT32_MAX ? number : -1;
}

static json_int_t component_size(json_int_t type) {
    static const int sizes[] = {1, 1, 2, 2, 0, 4, 4};
    return type >= BYTE && type <= FLOAT ? sizes[type - BYTE] : 0;
}

static json_int_t width_of(const json_t *accessor) {
    static const char *const names[17] = {[1] = "SCALAR", "VEC2",       "VEC3",
                                          "VEC4",         [9] = "MAT3", [16] = "MAT4"};
    const char *type = json_string_value(json_object_get(accessor, "type"));
    for (int width = 1; type && width <= 16; width++) {
        if (names[width] && strcmp(type, names[width]) == 0) {
            return width;
        }
    }
    return 0;
}

static json_int_t element_size(const json_t *accessor) {
    return width_of(accessor) * component_size(whole(accessor, "componentType", 0));
}

/* Whether the bufferView of `user` holds `count` elements from its byteOffset on. */
static bool fits_view(const Source *source, const json_t *user, json_int_t count, json_int_t size) {
    json_t *view = brz_gltf_item(source, "bufferViews", json_object_get(user, "bufferView"));
    json_int_t offset = whole(user, "byteOffset", 0);
    json_int_t stride = whole(view, "byteStride", 0);
    stride = stride == 0 ? size : stride;
    return view && size > 0 && count > 0 && offset >= 0 && stride >= size &&
           offset + (count - 1) * stride + size <= whole(view, "byteLength", 0);
}

static bool is_sound_accessor(const Source *source, const json_t *accessor) {
    json_int_t count = whole(accessor, "count", 0);
    json_int_t size = element_size(accessor);
    json_t *sparse = json_object_get(accessor, "sparse");
    json_t *indices = json_object_get(sparse, "indices");
    json_int_t changes = whole(sparse, "count", 0);
    return count > 0 && size > 0 &&
           (json_object_get(accessor, "bufferView")
                ? fits_view(source, accessor, count, size)
                : count <= 3 * (json_int_t)MESH_MAX_TRIANGLES) &&
           (!sparse || (fits_view(source, json_object_get(sparse, "values"), changes, size) &&
                        fits_view(source, indices, changes,
                                  component_size(whole(indices, "componentType", 0)))));
}

/* Gives the number of elements of the accessor that `index` names. */
static brz_status check_data(const Source *source, const char *what, const json_t *index,
                             unsigned types, unsigned widths, json_int_t *count) {
    json_t *accessor = brz_gltf_item(source, "accessors", index);
    if (!is_sound_accessor(source, accessor) || !(widths & WIDTH(width_of(accessor)))) {
        return REFUSE(source, "its %.40s data is damaged or cut short", what);
    }
    if (!(types & TYPE(whole(accessor, "componentType", 0)))) {
        return REFUSE(source,
                      "its %.40s data is in a number format that is not read; export it without "
                      "quantization",
                      what);
    }
    *count = whole(accessor, "count", 0);
    return BRZ_OK;
}

/* Of a primitive. One that Draco has packed lists them a second time. */
typedef struct Attributes {
    const Source *source;
    json_t *given, *kept;
    json_t *given_packed, *kept_packed;
    json_int_t vertices;
} Attributes;

static brz_status keep(Attributes *attributes, const char *name, const char *new_name,
                       unsigned types, unsigned widths) {
    json_t *index = json_object_get(attributes->given, name);
    json_int_t count = 0;
    if (!index) {
        return BRZ_OK;
    }
    TRY(check_data(attributes->source, name, index, types, widths, &count));
    attributes->vertices = attributes->vertices > 0 ? attributes->vertices : count;
    if (count != attributes->vertices) {
        return REFUSE(attributes->source, "a mesh has %lld of %s for %lld vertices",
                      (long long)count, name, (long long)attributes->vertices);
    }
    json_t *packed = json_object_get(attributes->given_packed, name);
    name = new_name ? new_name : name;
    return json_object_set(attributes->kept, name, index) == 0 &&
                   (!packed || json_object_set(attributes->kept_packed, name, packed) == 0)
               ? BRZ_OK
               : run_out(attributes->source);
}

/* Assimp takes sets only in the order of their numbers. The UVs are those of the colour's texture.
 */
static brz_status keep_attributes(Attributes *attributes, const json_t *primitive) {
    json_t *material =
        brz_gltf_item(attributes->source, "materials", json_object_get(primitive, "material"));
    json_t *texture =
        json_object_get(json_object_get(material, "pbrMetallicRoughness"), "baseColorTexture");
    char name[32];
    (void)snprintf(name, sizeof name, "TEXCOORD_%d", (int)whole(texture, "texCoord", 0));
    TRY(keep(attributes, "POSITION", NULL, TYPE(FLOAT), WIDTH(3)));
    TRY(keep(attributes, "NORMAL", NULL, TYPE(FLOAT), WIDTH(3)));
    TRY(keep(attributes, name, "TEXCOORD_0", TYPE(FLOAT), WIDTH(2)));
    TRY(keep(attributes, "COLOR_0", NULL, TYPE(FLOAT) | SMALL_TYPES, WIDTH(3) | WIDTH(4)));
    for (int set = 0; set < MOST_JOINT_SETS; set++) {
        (void)snprintf(name, sizeof name, "WEIGHTS_%d", set);
        if (!json_object_get(attributes->given, name)) {
            break;
        }
        TRY(keep(attributes, name, NULL, TYPE(FLOAT), WIDTH(4)));
        (void)snprintf(name, sizeof name, "JOINTS_%d", set);
        if (!json_object_get(attributes->given, name)) {
            return REFUSE(attributes->source, "a mesh has WEIGHTS with no JOINTS");
        }
        TRY(keep(attributes, name, NULL, SMALL_TYPES, WIDTH(4)));
    }
    return BRZ_OK;
}

static brz_status check_primitive(const Source *source, json_t *primitive, uint64_t *triangles) {
    json_t *draco =
        json_object_get(json_object_get(primitive, "extensions"), "KHR_draco_mesh_compression");
    Attributes attributes = {source,
                             json_object_get(primitive, "attributes"),
                             json_object(),
                             json_object_get(draco, "attributes"),
                             json_is_object(draco) ? json_object() : NULL,
                             0};
    brz_status status = keep_attributes(&attributes, primitive);
    bool is_kept = json_object_set_new(primitive, "attributes", attributes.kept) == 0;
    is_kept &= !json_is_object(draco) ||
               json_object_set_new(draco, "attributes", attributes.kept_packed) == 0;
    TRY(status == BRZ_OK && !is_kept ? run_out(source) : status);
    json_int_t corners = attributes.vertices;
    json_t *indices = json_object_get(primitive, "indices");
    if (indices) {
        TRY(check_data(source, "index", indices, SMALL_TYPES | TYPE(UNSIGNED_INT), WIDTH(1),
                       &corners));
    }
    json_int_t mode = whole(primitive, "mode", TRIANGLES);
    if (mode < 0 || mode > TRIANGLE_FAN || corners < 3) {
        return REFUSE(source, "a mesh has an unknown mode, or too few vertices for its mode");
    }
    *triangles += brz_gltf_triangle_count(source, primitive);
    return BRZ_OK;
}

size_t brz_gltf_triangle_count(const Source *source, const json_t *primitive) {
    json_t *index = json_object_get(primitive, "indices");
    index = index ? index : json_object_get(json_object_get(primitive, "attributes"), "POSITION");
    json_int_t corners = whole(brz_gltf_item(source, "accessors", index), "count", 0);
    bool is_list = whole(primitive, "mode", TRIANGLES) == TRIANGLES;
    return corners < 3 ? 0 : (size_t)(is_list ? corners / 3 : corners - 2);
}

/* Points and lines are left out, and so is a primitive with no positions, as glTF advises. */
static brz_status check_meshes(const Source *source) {
    uint64_t triangles = 0;
    size_t m;
    json_t *mesh;
    json_array_foreach(list_of(source, "meshes"), m, mesh) {
        json_t *primitives = json_object_get(mesh, "primitives");
        for (size_t p = json_array_size(primitives); p-- > 0;) {
            json_t *primitive = json_array_get(primitives, p);
            json_int_t mode = whole(primitive, "mode", TRIANGLES);
            if ((mode >= 0 && mode < TRIANGLES) ||
                !json_object_get(json_object_get(primitive, "attributes"), "POSITION")) {
                (void)json_array_remove(primitives, p);
            } else {
                TRY(check_primitive(source, primitive, &triangles));
            }
        }
    }
    return brz_check_file_triangles(source, triangles);
}

/* Assimp applies the changes of any sparse accessor that it meets, and as if it had no stride. */
static brz_status check_sparse_accessors(const Source *source) {
    size_t i;
    json_t *accessor;
    json_array_foreach(list_of(source, "accessors"), i, accessor) {
        if (!json_object_get(accessor, "sparse")) {
            continue;
        }
        if (!is_sound_accessor(source, accessor)) {
            return REFUSE(source, "accessor %zu is damaged or cut short", i);
        }
        json_t *view =
            brz_gltf_item(source, "bufferViews", json_object_get(accessor, "bufferView"));
        if (whole(view, "byteStride", 0) > element_size(accessor)) {
            return REFUSE(source, "data that is both sparse and interleaved is not read");
        }
    }
    return BRZ_OK;
}

static brz_status check_views(const Source *source) {
    size_t i;
    json_t *view;
    json_array_foreach(list_of(source, "bufferViews"), i, view) {
        json_t *buffer = brz_gltf_item(source, "buffers", json_object_get(view, "buffer"));
        json_int_t offset = whole(view, "byteOffset", 0);
        json_int_t length = whole(view, "byteLength", 0);
        if (offset < 0 || length <= 0 || offset + length > whole(buffer, "byteLength", 0)) {
            return REFUSE(source, "buffer view %zu lies outside its buffer", i);
        }
    }
    return BRZ_OK;
}

static brz_status check_skins(const Source *source) {
    size_t i;
    json_t *skin;
    json_array_foreach(list_of(source, "skins"), i, skin) {
        json_t *matrices = json_object_get(skin, "inverseBindMatrices");
        json_int_t joints = (json_int_t)json_array_size(json_object_get(skin, "joints"));
        json_int_t count = joints;
        if (matrices) {
            TRY(check_data(source, "skin", matrices, TYPE(FLOAT), WIDTH(16), &count));
        }
        if (joints == 0 || count < joints) {
            return REFUSE(source, "skin %zu has no joints, or too few matrices for them", i);
        }
    }
    return BRZ_OK;
}

static bool is_text(const json_t *value, const char *text) {
    return json_is_string(value) && strcmp(json_string_value(value), text) == 0;
}

static brz_status check_channel(const Source *source, json_t *animation, json_t *channel) {
    json_t *path = json_object_get(json_object_get(channel, "target"), "path");
    if (!brz_gltf_moves_a_node(channel)) {
        return BRZ_OK;
    }
    json_t *sampler = json_array_get(json_object_get(animation, "samplers"),
                                     (size_t)whole(channel, "sampler", -1));
    json_int_t times = 0;
    json_int_t values = 0;
    TRY(check_data(source, "animation", json_object_get(sampler, "input"), TYPE(FLOAT), WIDTH(1),
                   &times));
    TRY(check_data(source, "animation", json_object_get(sampler, "output"), TYPE(FLOAT),
                   is_text(path, "rotation") ? WIDTH(4) : WIDTH(3), &values));
    times *= is_text(json_object_get(sampler, "interpolation"), "CUBICSPLINE") ? 3 : 1;
    return values < times ? REFUSE(source, "an animation has fewer values than times") : BRZ_OK;
}

bool brz_gltf_moves_a_node(const json_t *channel) {
    json_t *target = json_object_get(channel, "target");
    json_t *path = json_object_get(target, "path");
    return json_is_integer(json_object_get(target, "node")) &&
           (is_text(path, "translation") || is_text(path, "rotation") || is_text(path, "scale"));
}

static brz_status check_animations(const Source *source) {
    size_t a;
    json_t *animation;
    json_array_foreach(list_of(source, "animations"), a, animation) {
        size_t c;
        json_t *channel;
        json_array_foreach(json_object_get(animation, "channels"), c, channel) {
            TRY(check_channel(source, animation, channel));
        }
    }
    return BRZ_OK;
}

/* Leaves one scene, which lists each of its trees once. With no scene, all trees are taken. */
static brz_status choose_roots(Arena *arena, const Source *source, const size_t *parents) {
    size_t node_count = json_array_size(list_of(source, "nodes"));
    json_t *scene =
        json_array_get(list_of(source, "scenes"), (size_t)whole(source->gltf, "scene", 0));
    json_t *listed = json_object_get(scene, "nodes");
    bool *is_taken = SCRATCH_ZEROED(arena, bool, node_count + 1);
    json_t *roots = json_array();
    int failures = json_object_set_new(source->gltf, "scene", json_integer(0));
    for (size_t i = 0; i < (scene ? json_array_size(listed) : node_count); i++) {
        json_t *entry = json_array_get(listed, i);
        if (scene && !brz_gltf_item(source, "nodes", entry)) {
            json_decref(roots);
            return REFUSE(source, "its scene has a node that is not in the file");
        }
        size_t root = scene ? (size_t)json_integer_value(entry) : i;
        while (parents[root]) {
            root = parents[root] - 1;
        }
        failures |=
            is_taken[root] ? 0 : json_array_append_new(roots, json_integer((json_int_t)root));
        is_taken[root] = true;
    }
    failures |= json_object_set_new(source->gltf, "scenes", json_pack("[{so}]", "nodes", roots));
    return failures ? run_out(source) : BRZ_OK;
}

static brz_status check_tree(Arena *arena, void *data) {
    const Source *source = data;
    json_t *nodes = list_of(source, "nodes");
    size_t *parents = SCRATCH_ZEROED(arena, size_t, json_array_size(nodes) + 1); /* node + 1 */
    size_t i;
    json_t *node;
    json_array_foreach(nodes, i, node) {
        json_t *skin = json_object_get(node, "skin");
        if (skin && !brz_gltf_item(source, "skins", skin)) {
            return REFUSE(source, "node %zu has a skin that is not in the file", i);
        }
        size_t k;
        json_t *child;
        json_array_foreach(json_object_get(node, "children"), k, child) {
            if (!brz_gltf_item(source, "nodes", child) || parents[json_integer_value(child)]) {
                return REFUSE(source, "a child of node %zu is missing, or has two parents", i);
            }
            parents[json_integer_value(child)] = i + 1;
        }
    }
    for (i = 0; i < json_array_size(nodes); i++) {
        int depth = 0;
        for (size_t up = parents[i]; up; up = parents[up - 1]) {
            if (++depth == DEEPEST_NODE) {
                return REFUSE(source, "its nodes form a loop, or are nested over %d deep", depth);
            }
        }
    }
    return choose_roots(arena, source, parents);
}

/* Other extensions that a file may require change only how it is shaded. */
static brz_status check_extensions(const Source *source) {
    size_t i;
    json_t *extension;
    json_array_foreach(list_of(source, "extensionsRequired"), i, extension) {
        if (json_is_string(extension) && strstr(json_string_value(extension), "_meshopt_")) {
            return REFUSE(source, "meshopt compression is not read; export it uncompressed");
        }
    }
    json_array_foreach(list_of(source, "extensionsUsed"), i, extension) {
        if (is_text(extension, "EXT_mesh_gpu_instancing")) {
            return REFUSE(source, "GPU instances are not read; export each copy as a node");
        }
    }
    return BRZ_OK;
}

brz_status brz_screen_gltf(Source *source) {
    TRY(check_extensions(source));
    TRY(check_views(source));
    TRY(check_sparse_accessors(source));
    TRY(check_meshes(source));
    TRY(check_skins(source));
    TRY(check_animations(source));
    return brz_arena_run(&source->context->scratch, check_tree, source);
}
