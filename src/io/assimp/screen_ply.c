/* Checks that a PLY file holds what its header promises, and writes the header again in the one
 * form that Assimp reads right. Assimp would loop on a header that is cut short, repeat the last
 * line of a body that is, and lose its place after an element with a name that it does not know. */
#include "io/assimp/reader.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ELEMENTS = 16, MOST_PROPERTIES = 128, LONGEST_LINE = 512 };

typedef struct Type {
    const char *name, *alias;
    uint8_t size;
    bool is_whole;
} Type;

typedef struct Property {
    const Type *type;
    const Type *count_type; /* null unless it is a list */
    bool is_corners;
} Property;

typedef struct Element {
    uint32_t count;
    uint32_t first, end; /* of its properties */
} Element;

typedef struct Ply {
    Source *source;
    const char *at, *end;
    bool is_binary, is_big_endian, has_vertices, has_faces, in_faces;
    Element elements[MOST_ELEMENTS];
    Property properties[MOST_PROPERTIES];
    uint32_t element_count, property_count;
    char texture[LONGEST_LINE + 1];
    /* Elements and properties, as Assimp will get them. */
    char header[(MOST_ELEMENTS + MOST_PROPERTIES) * 80];
    uint64_t triangles;
} Ply;

static const Type *find_type(const char *name) {
    static const Type types[] = {{"char", "int8", 1, true},      {"uchar", "uint8", 1, true},
                                 {"short", "int16", 2, true},    {"ushort", "uint16", 2, true},
                                 {"int", "int32", 4, true},      {"uint", "uint32", 4, true},
                                 {"float", "float32", 4, false}, {"double", "float64", 8, false}};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (strcmp(name, types[i].name) == 0 || strcmp(name, types[i].alias) == 0) {
            return &types[i];
        }
    }
    return NULL;
}

static bool read_line(Ply *ply, char *line) {
    const char *end = memchr(ply->at, '\n', (size_t)(ply->end - ply->at));
    if (end) {
        int length = (int)(end - ply->at) - (end > ply->at && end[-1] == '\r');
        (void)snprintf(line, LONGEST_LINE, "%.*s", length, ply->at);
        ply->at = end + 1;
    }
    return end != NULL;
}

static bool add_element(Ply *ply, const char *name, const char *count) {
    bool is_vertex = strcmp(name, "vertex") == 0;
    ply->in_faces = strcmp(name, "face") == 0;
    size_t digits = strspn(count, "0123456789");
    if (ply->element_count == MOST_ELEMENTS || digits == 0 || digits > 9 || count[digits] ||
        (is_vertex && ply->has_vertices) || (ply->in_faces && ply->has_faces)) {
        return false;
    }
    ply->has_vertices |= is_vertex;
    ply->has_faces |= ply->in_faces;
    ply->elements[ply->element_count++] =
        (Element){(uint32_t)strtoul(count, NULL, 10), ply->property_count, ply->property_count};
    (void)sprintf(strchr(ply->header, '\0'), "element %s %s\n",
                  is_vertex || ply->in_faces ? name : "edge", count);
    return true;
}

static bool add_property(Ply *ply, const char *count_type, const char *type, const char *name) {
    Property property = {find_type(type), count_type ? find_type(count_type) : NULL,
                         count_type && ply->in_faces && strncmp(name, "vertex_ind", 10) == 0};
    if (ply->element_count == 0 || ply->property_count == MOST_PROPERTIES || !property.type ||
        (count_type && (!property.count_type || !property.count_type->is_whole))) {
        return false;
    }
    ply->properties[ply->property_count++] = property;
    ply->elements[ply->element_count - 1].end = ply->property_count;
    char *end = strchr(ply->header, '\0');
    (void)(count_type ? sprintf(end, "property list %.8s %.8s %s\n", count_type, type, name)
                      : sprintf(end, "property %.8s %s\n", type, name));
    return true;
}

static brz_status read_header(Ply *ply) {
    char line[LONGEST_LINE];
    while (read_line(ply, line)) {
        char words[5][32] = {{0}};
        (void)sscanf(line, "%31s %31s %31s %31s %31s", words[0], words[1], words[2], words[3],
                     words[4]);
        bool is_sound = true;
        if (strcmp(words[0], "end_header") == 0) {
            return BRZ_OK;
        }
        if (strcmp(words[0], "format") == 0) {
            ply->is_big_endian = strcmp(words[1], "binary_big_endian") == 0;
            ply->is_binary = ply->is_big_endian || strcmp(words[1], "binary_little_endian") == 0;
            is_sound = ply->is_binary || strcmp(words[1], "ascii") == 0;
        } else if (strcmp(words[0], "element") == 0 && strcmp(words[1], "tristrips") == 0) {
            return REFUSE(ply->source, "triangle strips in PLY are not read; export plain faces");
        } else if (strcmp(words[0], "element") == 0) {
            is_sound = add_element(ply, words[1], words[2]);
        } else if (strcmp(words[0], "property") == 0) {
            is_sound = strcmp(words[1], "list") == 0
                           ? *words[4] && add_property(ply, words[2], words[3], words[4])
                           : *words[2] && add_property(ply, NULL, words[1], words[2]);
        } else if (strcmp(words[1], "TextureFile") == 0 && *words[2]) {
            (void)snprintf(ply->texture, sizeof ply->texture, "%s\n", strstr(line, "TextureFile"));
        }
        if (!is_sound && ply->at < ply->end) {
            return REFUSE(ply->source, "its header is damaged at '%.60s'", line);
        }
    }
    return REFUSE(ply->source, "it is cut short, or is not a PLY file: it has no end_header");
}

/* Steps over one value. A whole number is also read, and a negative one comes out very large. */
static bool read_value(Ply *ply, const Type *type, uint64_t *value) {
    *value = 0;
    if (ply->is_binary) {
        if (ply->end - ply->at < type->size) {
            return false;
        }
        for (int i = 0; i < type->size; i++) {
            uint8_t byte = (uint8_t)ply->at[ply->is_big_endian ? i : type->size - 1 - i];
            bool is_minus = i == 0 && byte >= 128 && *type->name != 'u';
            *value = (is_minus ? UINT64_MAX : *value) << 8 | byte;
        }
        ply->at += type->size;

        return true;
    }
    ply->at += strspn(ply->at, " ");
    size_t length = strcspn(ply->at, " \n");
    if (length == 0 || (type->is_whole && strspn(ply->at, "+-0123456789") != length)) {
        return false;
    }
    *value = type->is_whole ? strtoull(ply->at, NULL, 10) : 0;
    ply->at += length;
    return true;
}

static bool read_instance(Ply *ply, Element element) {
    for (uint32_t p = element.first; p < element.end; p++) {
        const Property *property = &ply->properties[p];
        uint64_t count = 1;
        if (property->count_type && !read_value(ply, property->count_type, &count)) {
            return false;
        }
        for (uint64_t i = 0, value; i < count; i++) {
            if (!read_value(ply, property->type, &value)) {
                return false;
            }
        }
        ply->triangles += property->is_corners && count > 2 ? count - 2 : 0;
    }
    if (!ply->is_binary) {
        ply->at += strcspn(ply->at, "\n");
        ply->at += *ply->at == '\n';
    }
    return element.first < element.end;
}

static brz_status read_body(Ply *ply) {
    for (uint32_t e = 0; e < ply->element_count; e++) {
        for (uint32_t i = 0; i < ply->elements[e].count; i++) {
            if (!read_instance(ply, ply->elements[e])) {
                return REFUSE(ply->source,
                              "it is damaged or cut short at entry %u of the %u in a list", i + 1,
                              ply->elements[e].count);
            }
        }
    }
    return brz_check_file_triangles(ply->source, ply->triangles);
}

static brz_status screen(Arena *arena, void *data) {
    Ply *ply = SCRATCH_ZEROED(arena, Ply, 1);
    Source *source = ply->source = data;
    ply->at = source->bytes.data;
    ply->end = ply->at + source->bytes.size;
    TRY(read_header(ply));
    const char *body = ply->at;
    TRY(read_body(ply));
    size_t body_size = (size_t)(ply->at - body);
    char *made = brz_allocate(source->context, sizeof *ply + body_size, 1);
    if (!made) {
        return BRZ_ERROR_MEMORY;
    }
    /* Assimp drops the first byte of a binary body if it is a line feed, so a spare element of one
     * digit comes first. */
    const char *format = !ply->is_binary      ? "ascii"
                         : ply->is_big_endian ? "binary_big_endian"
                                              : "binary_little_endian";
    size_t length = (size_t)snprintf(
        made, sizeof *ply,
        "ply\nformat %s 1.0\n%s%selement edge 1\nproperty uchar spare\n%send_header\n0%s", format,
        *ply->texture ? "comment " : "", ply->texture, ply->header, ply->is_binary ? "" : "\n");
    memcpy(made + length, body, body_size);
    brz_free(source->context, source->bytes.data);
    source->bytes = (Bytes){made, length + body_size};
    return BRZ_OK;
}

brz_status brz_screen_ply(Source *source) {
    return brz_arena_run(&source->context->scratch, screen, source);
}
