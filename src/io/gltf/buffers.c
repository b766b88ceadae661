/* Where a glTF file's bytes are: in its own chunk, in data URIs, in files beside it, or packed by
 * meshopt or Draco. */
#include "io/file.h"
#include "io/gltf/reader.h"

#include <stdlib.h>
#include <string.h>

#ifdef BRZ_HAS_MESHOPTIMIZER
#include <meshoptimizer.h>
#endif

#define LACKS(reader, what, library)                                                               \
    FAIL((reader)->import->context, BRZ_ERROR_UNSUPPORTED,                                         \
         "cannot read '%s': it uses " what ", and this build of Brisance has no " library,         \
         (reader)->source->path)

/* The block lasts as long as the reader. Null if memory ran out. */
static uint8_t *new_block(GltfReader *reader, size_t size) {
    Context *context = reader->import->context;
    uint8_t *block =
        ARRAY_RESERVE(context, &reader->blocks, 1) ? brz_allocate(context, size + 1, 1) : NULL;
    if (block) {
        ARRAY_APPEND(&reader->blocks, block);
    }
    return block;
}

static bool is_data_uri(const char *uri) {
    return strncmp(uri, "data:", 5) == 0;
}

/* Whatever its media type. A damaged one gives no bytes. */
static brz_status decode_data_uri(GltfReader *reader, const char *uri, Span *span) {
    const char *text = strstr(uri, ";base64,");
    GltfBytes decoded = {0};
    if (text && brz_gltf_decode_base64(text + 8, &decoded) == GLTF_NO_MEMORY) {
        return source_out_of_memory(reader->source);
    }
    uint8_t *block = new_block(reader, decoded.size);
    if (block && decoded.data) {
        memcpy(block, decoded.data, decoded.size);
    }
    free(decoded.data);
    *span = (Span){.data = block, .size = decoded.size};
    return block ? BRZ_OK : BRZ_ERROR_MEMORY;
}

static brz_status read_buffer_file(GltfReader *reader, const char *uri, Span *span) {
    Context *context = reader->import->context;
    char path[PATH_SIZE];
    char *bytes = NULL;
    if (!brz_find_beside(reader->source->path, uri, path)) {
        return FAIL(context, BRZ_ERROR_FILE, "cannot read '%s': it needs '%s' beside it",
                    reader->source->path, brz_file_name(uri));
    }
    if (!ARRAY_RESERVE(context, &reader->blocks, 1)) {
        return BRZ_ERROR_MEMORY;
    }
    TRY(brz_read_file(context, path, &bytes, &span->size));
    ARRAY_APPEND(&reader->blocks, bytes);
    span->data = (const uint8_t *)bytes;
    return BRZ_OK;
}

/* The bytes that the `buffer`, `byteOffset` and `byteLength` of `range` name. */
static brz_status fetch_range(GltfReader *reader, json_int_t view, const json_t *range,
                              Span *span) {
    json_int_t index = gltf_whole(range, "buffer", -1);
    json_int_t offset = gltf_whole(range, "byteOffset", 0);
    json_int_t length = gltf_whole(range, "byteLength", 0);
    json_t *stored = gltf_item(reader, "buffers", index);
    if (!stored || offset < 0 || length <= 0 ||
        offset + length > gltf_whole(stored, "byteLength", 0)) {
        return REFUSE(reader->source, "buffer view %lld lies outside its buffer", (long long)view);
    }
    Span *buffer = &reader->buffers[index];
    const char *uri = gltf_text(stored, "uri", NULL);
    if (!buffer->data && uri) {
        TRY(is_data_uri(uri) ? decode_data_uri(reader, uri, buffer)
                             : read_buffer_file(reader, uri, buffer));
    } else if (!uri && index == 0) {
        *buffer = reader->binary;
    }
    if ((size_t)(offset + length) > buffer->size) {
        return REFUSE(reader->source, "the data of buffer %lld is missing or cut short",
                      (long long)index);
    }
    *span = (Span){.data = buffer->data + offset, .size = (size_t)length};
    return BRZ_OK;
}

#ifdef BRZ_HAS_MESHOPTIMIZER
/* meshoptimizer asserts on the strides and counts that it cannot take. */
static bool decode_meshopt(const json_t *packed, Span bytes, size_t count, size_t stride,
                           uint8_t *out) {
    const char *mode = gltf_text(packed, "mode", "");
    const char *filter = gltf_text(packed, "filter", "NONE");
    bool is_index = stride == 2 || stride == 4;
    if (strcmp(mode, "TRIANGLES") == 0) {
        return is_index && count % 3 == 0 &&
               meshopt_decodeIndexBuffer(out, count, stride, bytes.data, bytes.size) == 0;
    }
    if (strcmp(mode, "INDICES") == 0) {
        return is_index &&
               meshopt_decodeIndexSequence(out, count, stride, bytes.data, bytes.size) == 0;
    }
    if (stride % 4 != 0 ||
        meshopt_decodeVertexBuffer(out, count, stride, bytes.data, bytes.size) != 0) {
        return false;
    }
    if (strcmp(filter, "OCTAHEDRAL") == 0 && stride <= 8) {
        meshopt_decodeFilterOct(out, count, stride);
    } else if (strcmp(filter, "QUATERNION") == 0 && stride == 8) {
        meshopt_decodeFilterQuat(out, count, stride);
    } else if (strcmp(filter, "EXPONENTIAL") == 0) {
        meshopt_decodeFilterExp(out, count, stride);
    } else {
        return strcmp(filter, "NONE") == 0;
    }
    return true;
}

static brz_status unpack_meshopt(GltfReader *reader, json_int_t index, const json_t *packed,
                                 Span *view) {
    json_int_t count = gltf_whole(packed, "count", 0);
    json_int_t stride = gltf_whole(packed, "byteStride", 0);
    Span bytes;
    TRY(fetch_range(reader, index, packed, &bytes));
    if (count > 0 && count <= 3 * (json_int_t)MESH_MAX_TRIANGLES && stride > 0 && stride <= 256) {
        uint8_t *block = new_block(reader, (size_t)(count * stride));
        if (!block) {
            return BRZ_ERROR_MEMORY;
        }
        if (decode_meshopt(packed, bytes, (size_t)count, (size_t)stride, block)) {
            *view = (Span){.data = block, .size = (size_t)(count * stride)};
            return BRZ_OK;
        }
    }
    return REFUSE(reader->source,
                  "the meshopt data of buffer view %lld is damaged, or is of a later version than "
                  "this build's meshoptimizer reads",
                  (long long)index);
}
#else
static brz_status unpack_meshopt(GltfReader *reader, json_int_t index, const json_t *packed,
                                 Span *view) {
    (void)index, (void)packed, (void)view;
    return LACKS(reader, "meshopt compression", "meshoptimizer (Debian: libmeshoptimizer-dev)");
}
#endif

/* A packed view may also have its bytes as they are, for readers that cannot unpack it. */
static bool has_plain_bytes(const GltfReader *reader, const json_t *view) {
    json_int_t buffer = gltf_whole(view, "buffer", -1);
    return json_object_get(gltf_item(reader, "buffers", buffer), "uri") ||
           (buffer == 0 && reader->binary.data);
}

brz_status brz_fetch_view(GltfReader *reader, json_int_t index, Span *view) {
    json_t *stored = gltf_item(reader, "bufferViews", index);
    if (!stored) {
        return REFUSE(reader->source, "buffer view %lld is not in the file", (long long)index);
    }
    Span *known = &reader->views[index];
    json_t *packed = gltf_extension(stored, "EXT_meshopt_compression");
    packed = packed ? packed : gltf_extension(stored, "KHR_meshopt_compression");
    if (!known->data) {
        TRY(packed && !has_plain_bytes(reader, stored)
                ? unpack_meshopt(reader, index, packed, known)
                : fetch_range(reader, index, stored, known));
        json_int_t stride = gltf_whole(stored, "byteStride", 0);
        known->stride = stride > 0 ? (size_t)stride : 0;
    }
    *view = *known;
    return BRZ_OK;
}

brz_status brz_fetch_image(GltfReader *reader, json_int_t index, LookImage **image) {
    json_t *stored = gltf_item(reader, "images", index);
    if (!stored) {
        return REFUSE(reader->source, "image %lld is not in the file", (long long)index);
    }
    LookImage **known = &reader->images[index];
    const char *name = gltf_text(stored, "name", NULL);
    const char *uri = gltf_text(stored, "uri", "");
    json_int_t view = gltf_whole(stored, "bufferView", -1);
    if (!*known && view < 0 && *uri && !is_data_uri(uri)) {
        TRY(brz_import_image_file(reader->import, name, uri, known));
    } else if (!*known) {
        Span bytes;
        TRY(view >= 0 ? brz_fetch_view(reader, view, &bytes)
                      : decode_data_uri(reader, uri, &bytes));
        TRY(brz_import_image(reader->import, name, NULL, bytes.data, bytes.size, known));
        TRY(bytes.size > 0
                ? BRZ_OK
                : WARN(reader->import, "image %lld is empty or damaged", (long long)index));
    }
    *image = *known;
    return BRZ_OK;
}

#ifdef BRZ_HAS_DRACO
brz_status brz_unpack_draco(GltfReader *reader, const json_t *packed) {
    brz_draco_free(reader->draco);
    reader->draco = NULL;
    if (!packed) {
        return BRZ_OK;
    }
    Span bytes;
    TRY(brz_fetch_view(reader, gltf_whole(packed, "bufferView", -1), &bytes));
    GltfResult result = brz_draco_decode(bytes.data, bytes.size, &reader->draco);
    if (result != GLTF_DONE) {
        return result == GLTF_NO_MEMORY ? source_out_of_memory(reader->source)
                                        : REFUSE(reader->source, "its Draco data is damaged");
    }
    return BRZ_OK;
}
#else
brz_status brz_unpack_draco(GltfReader *reader, const json_t *packed) {
    return packed ? LACKS(reader, "Draco compression", "Draco (Debian: libdraco-dev)") : BRZ_OK;
}
#endif
