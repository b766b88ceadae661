/* Reads glTF. tinygltf parses what has a fixed form: accessors, meshes, nodes, skins and clips.
 * What must come through whole, such as materials, extras and extensions, is taken from the JSON,
 * and bytes are fetched only when they are used, with the world's allocator. */
#ifndef BRZ_IO_GLTF_READER_H
#define BRZ_IO_GLTF_READER_H

#include "gltf.h"
#include "io/import.h"

/* The attribute under which tinygltf is given a primitive's indices; see document.c. */
#define INDICES_ATTRIBUTE "(indices)"

typedef struct Span {
    const uint8_t *data; /* null until it has been fetched */
    size_t size;
    size_t stride; /* of a buffer view, or 0 */
} Span;

/* What became of one of the file's materials. */
typedef struct GltfLook {
    bool is_read;
    uint32_t look;
    int uv_sets[2]; /* the TEXCOORD_n that go into a mesh's uvs and second_uvs */
} GltfLook;

/* Where one of the model's nodes came from. */
typedef struct GltfOrigin {
    int node; /* or -1 */
    int mesh; /* or -1 */
} GltfOrigin;

typedef struct GltfReader {
    Import *import;
    Source *source;
    json_t *root;
    Gltf *document;
    GltfCounts counts;
    Span binary;           /* a GLB's second chunk */
    Span *buffers, *views; /* one for each of the file's */
    LookImage **images;    /* the same */
    GltfLook *looks;       /* the same, and a last one for primitives with no material */
    uint32_t *nodes;       /* for each of the file's: the model's, or BRZ_NODE_NONE */
    ARRAY(GltfOrigin) origins;
    ARRAY(void *) blocks; /* that spans point into */
    DracoMesh *draco;     /* of the primitive that is being read, or null */
} GltfReader;

static inline json_t *gltf_list(const GltfReader *reader, const char *name) {
    return json_object_get(reader->root, name);
}

/* The entry of one of the file's lists, or null. */
static inline json_t *gltf_item(const GltfReader *reader, const char *list, json_int_t index) {
    return index >= 0 ? json_array_get(gltf_list(reader, list), (size_t)index) : NULL;
}

static inline json_t *gltf_extension(const json_t *owner, const char *name) {
    return json_object_get(json_object_get(owner, "extensions"), name);
}

static inline json_int_t gltf_whole(const json_t *owner, const char *key, json_int_t fallback) {
    json_t *value = json_object_get(owner, key);
    return json_is_integer(value) ? json_integer_value(value) : fallback;
}

static inline const char *gltf_text(const json_t *owner, const char *key, const char *fallback) {
    const char *text = json_string_value(json_object_get(owner, key));
    return text ? text : fallback;
}

/* document.c: fills `root`, `document`, `counts` and `binary`. */
brz_status brz_parse_gltf(GltfReader *reader);
/* numbers.c: makes 1.0 a whole number, and refuses by its path what is no number and should be. */
brz_status brz_check_gltf_numbers(const GltfReader *reader);

/* buffers.c */

brz_status brz_fetch_view(GltfReader *reader, json_int_t index, Span *view);
brz_status brz_fetch_image(GltfReader *reader, json_int_t index, LookImage **image);
/* Sets reader->draco to the decoded primitive, or to null if `packed` is. */
brz_status brz_unpack_draco(GltfReader *reader, const json_t *packed);

/* accessors.c. `what` names the data in messages. */

typedef struct Floats {
    float *values;
    uint32_t count; /* of elements */
    int width;
} Floats;

/* `packed_id` is the attribute's in reader->draco, or -1. `is_share` is for data that runs from 0
 * to 1 even where the file forgets to say that it is normalized. */
typedef struct FloatsRequest {
    const char *what;
    json_int_t accessor, packed_id;
    int least_width, most_width;
    bool is_share;
} FloatsRequest;

brz_status brz_read_floats(Arena *arena, GltfReader *reader, FloatsRequest request, Floats *floats);
brz_status brz_read_indices(Arena *arena, GltfReader *reader, int accessor, uint32_t **indices,
                            uint32_t *count);

static inline FloatsRequest plain_floats(const char *what, json_int_t accessor, int width) {
    return (FloatsRequest){what, accessor, -1, width, width, false};
}

/* The stages, in order: nodes.c, looks.c, meshes.c, clips.c and bonds.c */

brz_status brz_read_gltf_nodes(Arena *arena, GltfReader *reader);
/* Makes a look of the material, or of none for -1, unless it has one. */
brz_status brz_read_gltf_material(GltfReader *reader, int material);
/* Points and lines are not, and nor is a primitive with no positions. */
bool brz_is_gltf_surface(const GltfReader *reader, size_t mesh, size_t primitive);
brz_status brz_read_gltf_meshes(Arena *arena, GltfReader *reader);
brz_status brz_read_gltf_clips(Arena *arena, GltfReader *reader);
brz_status brz_read_gltf_bonds(Arena *arena, GltfReader *reader);

static inline GltfLook *gltf_look(const GltfReader *reader, int material) {
    return &reader->looks[material < 0 ? json_array_size(gltf_list(reader, "materials"))
                                       : (size_t)material];
}

#endif
