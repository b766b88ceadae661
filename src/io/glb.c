#include "io/glb.h"

#include "io/file.h"

#include <math.h>
#include <stdlib.h>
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

/* Null `bytes` stand for zeros. Views start at multiples of four. */
static json_int_t add_view(Glb *glb, const void *bytes, size_t size, int target) {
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
    json_int_t view = add_view(glb, values, size, per_vertex ? VERTEX_TARGET : 0);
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

const char *brz_image_type(const void *bytes, size_t size) {
    if (!bytes || size < 8) {
        return NULL;
    }
    if (memcmp(bytes, "\x89PNG", 4) == 0) {
        return "image/png";
    }
    return memcmp(bytes, "\xff\xd8\xff", 3) == 0 ? "image/jpeg" : NULL;
}

/* Image i is always the source of texture i. */
static json_int_t add_texture(Glb *glb, const void *bytes, size_t size) {
    for (uint32_t i = 0; i < glb->images.count; i++) {
        GlbImage old = glb->images.items[i];
        if (old.size == size && memcmp(glb->buffer.items + old.offset, bytes, size) == 0) {
            return i;
        }
    }
    GlbImage image = {glb->buffer.count, (uint32_t)size};
    json_int_t view = add_view(glb, bytes, size, 0);
    if (glb->status != BRZ_OK || !ARRAY_PUSH(glb->context, &glb->images, image)) {
        run_out(glb);
    }
    json_t *source =
        json_pack("{sI ss}", "bufferView", view, "mimeType", brz_image_type(bytes, size));
    json_int_t index = brz_glb_append(glb, glb->root, "images", source);
    return brz_glb_append(glb, glb->root, "textures", json_pack("{sI}", "source", index));
}

uint32_t brz_glb_add_material(Glb *glb, const GlbMaterial *material) {
    const float *color = material->color;
    json_t *surface =
        json_pack("{s[ffff] sf sf}", "baseColorFactor", color[0], color[1], color[2], color[3],
                  "metallicFactor", material->metallic, "roughnessFactor", material->roughness);
    if (brz_image_type(material->texture, material->texture_size)) {
        json_int_t texture = add_texture(glb, material->texture, material->texture_size);
        brz_glb_set(glb, surface, "baseColorTexture", json_pack("{sI}", "index", texture));
    }
    json_t *made = json_object();
    if (material->name && *material->name) {
        brz_glb_set(glb, made, "name", brz_json_text(material->name));
    }
    brz_glb_set(glb, made, "pbrMetallicRoughness", surface);
    if (color[3] < 1) {
        brz_glb_set(glb, made, "alphaMode", json_string("BLEND"));
    }
    if (material->double_sided) {
        brz_glb_set(glb, made, "doubleSided", json_true());
    }
    return brz_glb_append(glb, glb->root, "materials", made);
}

static bool is_textured(const Glb *glb, uint32_t material) {
    json_t *found = json_array_get(json_object_get(glb->root, "materials"), material);
    return json_object_get(json_object_get(found, "pbrMetallicRoughness"), "baseColorTexture");
}

static json_t *add_attributes(Glb *glb, const brz_mesh_view *mesh, bool needs_uvs) {
    uint32_t count = mesh->vertex_count;
    json_int_t positions = brz_glb_add_floats(glb, (const float *)mesh->positions, count, 3, true);
    json_int_t normals = brz_glb_add_floats(glb, (const float *)mesh->normals, count, 3, true);
    json_t *attributes = json_pack("{sI sI}", "POSITION", positions, "NORMAL", normals);
    if (mesh->uvs || needs_uvs) {
        json_int_t uvs = brz_glb_add_floats(glb, mesh->uvs, count, 2, true);
        brz_glb_set(glb, attributes, "TEXCOORD_0", json_integer(uvs));
    }
    if (mesh->colors) {
        json_int_t view = add_view(glb, mesh->colors, 4 * (size_t)count, VERTEX_TARGET);
        json_t *accessor = new_accessor(view, UNSIGNED_BYTE, count, 4);
        brz_glb_set(glb, accessor, "normalized", json_true());
        json_int_t colors = brz_glb_append(glb, glb->root, "accessors", accessor);
        brz_glb_set(glb, attributes, "COLOR_0", json_integer(colors));
    }
    return attributes;
}

uint32_t brz_glb_add_mesh(Glb *glb, const char *name, const brz_mesh_view *mesh,
                          const uint32_t *materials) {
    bool needs_uvs = false;
    for (uint32_t r = 0; r < mesh->range_count; r++) {
        needs_uvs |= is_textured(glb, materials[r]);
    }
    json_t *attributes = add_attributes(glb, mesh, needs_uvs);
    json_t *made = json_object();
    if (name && *name) {
        brz_glb_set(glb, made, "name", brz_json_text(name));
    }
    for (uint32_t r = 0; r < mesh->range_count; r++) {
        brz_mesh_range range = mesh->ranges[r];
        if (range.index_count == 0) {
            continue;
        }
        json_int_t view = add_view(glb, mesh->indices + range.first_index,
                                   range.index_count * sizeof(uint32_t), INDEX_TARGET);
        json_int_t indices = brz_glb_append(glb, glb->root, "accessors",
                                            new_accessor(view, UNSIGNED_INT, range.index_count, 1));
        json_t *primitive = json_pack("{sO sI}", "attributes", attributes, "indices", indices);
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
    json_free_t free_json;
    json_get_alloc_funcs(NULL, &free_json);
    free_json(json);
    return status;
}

json_t *brz_json_text(const char *text) {
    json_t *string = json_string(text);
    char *converted = string ? NULL : malloc(2 * strlen(text) + 1);
    if (!converted) {
        return string;
    }
    size_t length = 0;
    for (const uint8_t *c = (const uint8_t *)text; *c; c++) {
        if (*c >= 0x80) {
            converted[length++] = (char)(0xc0 | *c >> 6);
        }
        converted[length++] = (char)(*c >= 0x80 ? 0x80 | (*c & 0x3f) : *c);
    }
    string = json_stringn(converted, length);
    free(converted);
    return string;
}
