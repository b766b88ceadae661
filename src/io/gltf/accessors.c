/* Arrays of numbers, in any of glTF's types: interleaved, sparse, normalized or packed. */
#include "io/gltf/reader.h"

#include <string.h>

enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, INT, UNSIGNED_INT, FLOAT };

static size_t component_size(int type) {
    static const size_t sizes[] = {1, 1, 2, 2, 0, 4, 4};
    return type >= BYTE && type <= FLOAT ? sizes[type - BYTE] : 0;
}

static bool is_unsigned(int type) {
    return type == UNSIGNED_BYTE || type == UNSIGNED_SHORT || type == UNSIGNED_INT;
}

static uint32_t read_bits(const uint8_t *at, size_t size) {
    uint32_t bits = 0;
    for (size_t i = 0; i < size; i++) {
        bits |= (uint32_t)at[i] << 8 * i;
    }
    return bits;
}

static float float_from_bits(uint32_t bits, int type) {
    float real;
    memcpy(&real, &bits, sizeof real);
    return type == FLOAT   ? real
           : type == BYTE  ? (float)(int8_t)bits
           : type == SHORT ? (float)(int16_t)bits
                           : (float)bits;
}

static brz_status refuse_data(const GltfReader *reader, const char *what) {
    return REFUSE(reader->source, "its %.40s data is damaged or cut short", what);
}

/* `count` elements of `size` bytes. */
static brz_status fetch_elements(GltfReader *reader, const char *what, int view, size_t offset,
                                 size_t count, size_t size, Span *elements) {
    TRY(brz_fetch_view(reader, view, elements));
    elements->stride = elements->stride > 0 ? elements->stride : size;
    if (offset > elements->size || elements->stride < size ||
        (uint64_t)(count - 1) * elements->stride + size > elements->size - offset) {
        return refuse_data(reader, what);
    }
    elements->data += offset;
    return BRZ_OK;
}

static void copy_element(const GltfAccessor *accessor, const uint8_t *from, uint32_t *to) {
    size_t size = component_size(accessor->component_type);
    for (int k = 0; k < accessor->width; k++) {
        to[k] = read_bits(from + size * (size_t)k, size);
    }
}

static brz_status apply_sparse(GltfReader *reader, const char *what, const GltfAccessor *accessor,
                               uint32_t *bits) {
    size_t width = (size_t)accessor->width;
    size_t count = (size_t)accessor->sparse.count;
    size_t index_size = component_size(accessor->sparse.index_type);
    Span indices;
    Span values;
    if (accessor->sparse.count <= 0 || !is_unsigned(accessor->sparse.index_type)) {
        return refuse_data(reader, what);
    }
    TRY(fetch_elements(reader, what, accessor->sparse.index_view,
                       (size_t)accessor->sparse.index_offset, count, index_size, &indices));
    TRY(fetch_elements(reader, what, accessor->sparse.value_view,
                       (size_t)accessor->sparse.value_offset, count,
                       width * component_size(accessor->component_type), &values));
    for (size_t i = 0; i < count; i++) {
        size_t index = read_bits(indices.data + i * indices.stride, index_size);
        if (index >= accessor->count) {
            return refuse_data(reader, what);
        }
        copy_element(accessor, values.data + i * values.stride, bits + index * width);
    }
    return BRZ_OK;
}

/* The bits of each component. With no buffer view, they are zero but for the sparse ones. */
static brz_status gather_bits(Arena *arena, GltfReader *reader, const char *what,
                              const GltfAccessor *accessor, uint32_t **bits) {
    size_t width = (size_t)accessor->width;
    Span elements = {0};
    if (accessor->view >= 0) {
        TRY(fetch_elements(reader, what, accessor->view, accessor->offset, accessor->count,
                           width * component_size(accessor->component_type), &elements));
    } else if (accessor->count > 3 * (size_t)MESH_MAX_TRIANGLES) {
        return refuse_data(reader, what);
    }
    *bits = SCRATCH_ZEROED(arena, uint32_t, accessor->count * width);
    for (size_t i = 0; elements.data && i < accessor->count; i++) {
        copy_element(accessor, elements.data + i * elements.stride, *bits + i * width);
    }
    return accessor->is_sparse ? apply_sparse(reader, what, accessor, *bits) : BRZ_OK;
}

static brz_status find_accessor(const GltfReader *reader, FloatsRequest request,
                                GltfAccessor *accessor) {
    if (request.accessor < 0 || (size_t)request.accessor >= reader->counts.accessors) {
        return refuse_data(reader, request.what);
    }
    *accessor = brz_gltf_accessor(reader->document, (size_t)request.accessor);
    return accessor->count > 0 && component_size(accessor->component_type) > 0 &&
                   accessor->width >= request.least_width && accessor->width <= request.most_width
               ? BRZ_OK
               : refuse_data(reader, request.what);
}

static void normalize(Floats floats, int type) {
    static const float largest[] = {127, 255, 32767, 65535, 0, 4294967295.0F};
    for (size_t i = 0; type != FLOAT && i < (size_t)floats.count * (size_t)floats.width; i++) {
        floats.values[i] = fmaxf(floats.values[i] / largest[type - BYTE], -1);
    }
}

/* False if the attribute is not there. Draco may have changed the number of vertices. */
static bool read_packed(Arena *arena, const GltfReader *reader, uint32_t id, Floats *floats) {
#ifdef BRZ_HAS_DRACO
    floats->count = brz_draco_vertex_count(reader->draco);
    floats->values = SCRATCH(arena, float, (size_t)floats->count *(size_t)floats->width + 1);
    return brz_draco_read_attribute(reader->draco, id, floats->width, floats->values);
#else
    (void)arena, (void)reader, (void)id, (void)floats;
    return false;
#endif
}

brz_status brz_read_floats(Arena *arena, GltfReader *reader, FloatsRequest request,
                           Floats *floats) {
    GltfAccessor accessor;
    TRY(find_accessor(reader, request, &accessor));
    *floats = (Floats){.count = (uint32_t)accessor.count, .width = accessor.width};
    if (reader->draco && request.packed_id >= 0) {
        if (!read_packed(arena, reader, (uint32_t)request.packed_id, floats)) {
            return refuse_data(reader, request.what);
        }
    } else {
        uint32_t *bits = NULL;
        TRY(gather_bits(arena, reader, request.what, &accessor, &bits));
        floats->values = SCRATCH(arena, float, accessor.count *(size_t)accessor.width);
        for (size_t i = 0; i < accessor.count * (size_t)accessor.width; i++) {
            floats->values[i] = float_from_bits(bits[i], accessor.component_type);
        }
    }
    if (accessor.is_normalized || request.is_share) {
        normalize(*floats, accessor.component_type);
    }
    return BRZ_OK;
}

brz_status brz_read_indices(Arena *arena, GltfReader *reader, int accessor, uint32_t **indices,
                            uint32_t *count) {
#ifdef BRZ_HAS_DRACO
    if (reader->draco) {
        *count = brz_draco_index_count(reader->draco);
        *indices = SCRATCH(arena, uint32_t, (size_t)*count + 1);
        brz_draco_read_indices(reader->draco, *indices);
        return BRZ_OK;
    }
#endif
    GltfAccessor found;
    TRY(find_accessor(reader, plain_floats("index", accessor, 1), &found));
    *count = (uint32_t)found.count;
    return is_unsigned(found.component_type) ? gather_bits(arena, reader, "index", &found, indices)
                                             : refuse_data(reader, "index");
}
