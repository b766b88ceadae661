#include "io/gltf/writer.h"

#include "io/file.h"
#include "io/text.h"

#include <math.h>
#include <string.h>

enum {
    UNSIGNED_BYTE = 5121,
    UNSIGNED_INT = 5125,
    FLOAT = 5126,
    VERTEX_TARGET = 34962,
    INDEX_TARGET = 34963
};

static void run_out(Glb *glb) {
    if (glb->status == BRZ_OK) {
        glb->status =
            FAIL(glb->context, BRZ_ERROR_MEMORY, "out of memory while making a glTF file");
    }
}

void brz_glb_begin(Glb *glb, Context *context) {
    *glb = (Glb){.context = context, .root = json_object()};
    brz_glb_set(glb, glb->root, "asset",
                json_pack("{ss ss+}", "version", "2.0", "generator", "Brisance ", brz_version()));
}

void brz_glb_free(Glb *glb) {
    json_decref(glb->root);
    glb->root = NULL;
    ARRAY_FREE(glb->context, &glb->buffer);
    ARRAY_FREE(glb->context, &glb->images);
    ARRAY_FREE(glb->context, &glb->materials);
}

void brz_glb_set(Glb *glb, json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value) != 0) {
        run_out(glb);
    }
}

uint32_t brz_glb_append(Glb *glb, json_t *object, const char *key, json_t *value) {
    if (!json_object_get(object, key)) {
        brz_glb_set(glb, object, key, json_array());
    }
    json_t *list = json_object_get(object, key);
    uint32_t index = (uint32_t)json_array_size(list);
    if (json_array_append_new(list, value) != 0) {
        run_out(glb);
    }
    return index;
}

void brz_glb_set_property(Glb *glb, json_t *node, const ModelProperty *property) {
    if (!json_object_get(node, "extras")) {
        brz_glb_set(glb, node, "extras", json_object());
    }
    json_t *key = brz_json_text(property->key);
    brz_glb_set(glb, json_object_get(node, "extras"), json_string_value(key),
                property->is_json ? json_loads(property->value, JSON_DECODE_ANY, NULL)
                                  : brz_json_text(property->value));
    json_decref(key);
}

/* Views start at multiples of four. */
json_int_t brz_glb_add_view(Glb *glb, const void *bytes, size_t size, int target) {
    size_t padded = (size + 3) & ~(size_t)3;
    uint32_t offset = glb->buffer.count;
    if (glb->status == BRZ_OK && offset + padded > INT32_MAX) {
        glb->status = FAIL(glb->context, BRZ_ERROR_LIMIT, "the glTF file would exceed 2 GB");
    }
    if (glb->status != BRZ_OK || !ARRAY_RESERVE(glb->context, &glb->buffer, padded + 1)) {
        run_out(glb);
        return 0;
    }
    memset(glb->buffer.items + offset, 0, padded);
    if (bytes) {
        memcpy(glb->buffer.items + offset, bytes, size);
    }
    glb->buffer.count += (uint32_t)padded;
    json_t *view = json_pack("{si sI sI}", "buffer", 0, "byteOffset", (json_int_t)offset,
                             "byteLength", (json_int_t)size);
    if (target) {
        brz_glb_set(glb, view, "target", json_integer(target));
    }
    return brz_glb_append(glb, glb->root, "bufferViews", view);
}

static json_t *new_accessor(json_int_t view, int component, uint32_t count, uint32_t width) {
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    return json_pack("{sI si sI ss}", "bufferView", view, "componentType", component, "count",
                     (json_int_t)count, "type", types[width - 1]);
}

uint32_t brz_glb_add_floats(Glb *glb, const float *values, uint32_t count, uint32_t width,
                            bool per_vertex) {
    size_t size = (size_t)count * width * sizeof(float);
    json_int_t view = brz_glb_add_view(glb, values, size, per_vertex ? VERTEX_TARGET : 0);
    json_t *accessor = new_accessor(view, FLOAT, count, width);
    for (size_t k = 0; values && count > 0 && k < width; k++) {
        float low = values[k];
        float high = values[k];
        for (size_t i = k; i < (size_t)count * width; i += width) {
            if (!isfinite(values[i]) && glb->status == BRZ_OK) {
                glb->status = FAIL(glb->context, BRZ_ERROR_ARGUMENT,
                                   "a glTF file cannot hold NaN or infinity");
            }
            low = values[i] < low ? values[i] : low;
            high = values[i] > high ? values[i] : high;
        }
        brz_glb_append(glb, accessor, "min", json_real(low));
        brz_glb_append(glb, accessor, "max", json_real(high));
    }
    return brz_glb_append(glb, glb->root, "accessors", accessor);
}

static GlbMaterial needs_of(const Glb *glb, uint32_t material) {
    return material < glb->materials.count ? glb->materials.items[material] : (GlbMaterial){0};
}

static void add_attribute(Glb *glb, json_t *attributes, const char *name, const void *values,
                          uint32_t count, uint32_t width) {
    brz_glb_set(glb, attributes, name,
                json_integer(brz_glb_add_floats(glb, values, count, width, true)));
}

/* UVs that a material needs and the mesh lacks are zeros. */
static json_t *add_attributes(Glb *glb, const brz_mesh_view *mesh, const uint32_t *materials) {
    bool has_second_uvs = mesh->second_uvs;
    bool has_uvs = mesh->uvs;
    for (uint32_t r = 0; r < mesh->range_count; r++) {
        GlbMaterial needs = needs_of(glb, materials[r]);
        has_second_uvs |= needs.uvs[1] || needs.swaps_uvs;
        has_uvs |= needs.uvs[0];
    }
    uint32_t count = mesh->vertex_count;
    json_t *attributes = json_object();
    add_attribute(glb, attributes, "POSITION", mesh->positions, count, 3);
    add_attribute(glb, attributes, "NORMAL", mesh->normals, count, 3);
    if (mesh->tangents) {
        add_attribute(glb, attributes, "TANGENT", mesh->tangents, count, 4);
    }
    if (has_uvs || has_second_uvs) {
        add_attribute(glb, attributes, "TEXCOORD_0", mesh->uvs, count, 2);
    }
    if (has_second_uvs) {
        add_attribute(glb, attributes, "TEXCOORD_1", mesh->second_uvs, count, 2);
    }
    if (mesh->user_floats) {
        add_attribute(glb, attributes, GLB_USER_ATTRIBUTE, mesh->user_floats, count, 4);
    }
    if (mesh->colors) {
        json_int_t view = brz_glb_add_view(glb, mesh->colors, 4 * (size_t)count, VERTEX_TARGET);
        json_t *accessor = new_accessor(view, UNSIGNED_BYTE, count, 4);
        brz_glb_set(glb, accessor, "normalized", json_true());
        json_int_t colors = brz_glb_append(glb, glb->root, "accessors", accessor);
        brz_glb_set(glb, attributes, "COLOR_0", json_integer(colors));
    }
    return attributes;
}

/* The attributes with the UV sets back where the material's file had them. */
static json_t *attributes_for(Glb *glb, json_t *attributes, uint32_t material) {
    if (!needs_of(glb, material).swaps_uvs) {
        return json_incref(attributes);
    }
    json_t *swapped = json_copy(attributes);
    brz_glb_set(glb, swapped, "TEXCOORD_0", json_incref(json_object_get(attributes, "TEXCOORD_1")));
    brz_glb_set(glb, swapped, "TEXCOORD_1", json_incref(json_object_get(attributes, "TEXCOORD_0")));
    return swapped;
}

uint32_t brz_glb_add_mesh(Glb *glb, const char *name, const brz_mesh_view *mesh,
                          const uint32_t *materials) {
    json_t *attributes = add_attributes(glb, mesh, materials);
    json_t *made = json_object();
    if (name && *name) {
        brz_glb_set(glb, made, "name", brz_json_text(name));
    }
    for (uint32_t r = 0; r < mesh->range_count; r++) {
        brz_mesh_range range = mesh->ranges[r];
        if (range.index_count == 0) {
            continue;
        }
        json_int_t view = brz_glb_add_view(glb, mesh->indices + range.first_index,
                                           range.index_count * sizeof(uint32_t), INDEX_TARGET);
        json_int_t indices = brz_glb_append(glb, glb->root, "accessors",
                                            new_accessor(view, UNSIGNED_INT, range.index_count, 1));
        json_t *primitive =
            json_pack("{so sI}", "attributes", attributes_for(glb, attributes, materials[r]),
                      "indices", indices);
        if (materials[r] != GLB_NONE) {
            brz_glb_set(glb, primitive, "material", json_integer(materials[r]));
        }
        if (range.is_cut) {
            brz_glb_set(glb, primitive, "extras", json_pack("{sb}", GLB_CUT_KEY, 1));
        }
        brz_glb_append(glb, made, "primitives", primitive);
    }
    json_decref(attributes);
    return brz_glb_append(glb, glb->root, "meshes", made);
}

static void write_word(FILE *stream, size_t word) {
    for (int shift = 0; shift < 32; shift += 8) {
        (void)fputc((int)(word >> shift & 255), stream);
    }
}

static void write_chunks(const Glb *glb, const char *json, FILE *stream) {
    size_t length = strlen(json);
    size_t padded = (length + 3) & ~(size_t)3;
    size_t binary = glb->buffer.count;
    (void)fputs("glTF", stream);
    write_word(stream, 2);
    write_word(stream, 20 + padded + (binary ? 8 + binary : 0));
    write_word(stream, padded);
    (void)fputs("JSON", stream);
    (void)fwrite(json, 1, length, stream);
    (void)fwrite("   ", 1, padded - length, stream);
    if (binary) {
        write_word(stream, binary);
        (void)fwrite("BIN", 1, 4, stream);
        (void)fwrite(glb->buffer.items, 1, binary, stream);
    }
}

brz_status brz_glb_save(Glb *glb, const char *path) {
    if (glb->buffer.count > 0) {
        brz_glb_set(glb, glb->root, "buffers",
                    json_pack("[{sI}]", "byteLength", (json_int_t)glb->buffer.count));
    }
    TRY(glb->status);
    char *json = json_dumps(glb->root, JSON_COMPACT | JSON_REAL_PRECISION(13));
    if (!json) {
        run_out(glb);
        return BRZ_ERROR_MEMORY;
    }
    OutputFile file;
    brz_status status = brz_output_open(glb->context, path, &file);
    if (status == BRZ_OK) {
        write_chunks(glb, json, file.stream);
        status = brz_output_commit(glb->context, &file);
    }
    brz_free_json_text(json);
    return status;
}
