/* Writes an OBJ or MTL file again in the one form that Assimp reads right. Assimp skips a vertex
 * such as
 * ".5 0 0", or one after a comment that ends in a backslash, and so shifts all later indices. It
 * reads the index 01 twice, and ends the name of an object, but not of a group, at a space. */
#include "io/assimp/reader.h"

#include <string.h>

/* What a line can gain, beside a zero for each number that starts with a point. */
enum { MOST_PADDING = 8 };
enum { LONGEST_WORD = 64, LONGEST_NAME = 1000 };

typedef struct Obj {
    const Source *source;
    const char *line, *at;
    char word[LONGEST_WORD + 1];
    char *out;
    bool has_colors, has_material;

} Obj;

static bool is_continued(const char *at) {
    return at[0] == '\\' && at[1] == '\n';
}

/* False at the end of the line. A word that is too long comes out as one that makes no sense. */
static bool read_word_of_line(Obj *obj) {
    while (*obj->at == ' ' || is_continued(obj->at)) {
        obj->at += *obj->at == ' ' ? 1 : 2;
    }
    size_t length = 0;
    for (; (uint8_t)*obj->at > ' ' && !is_continued(obj->at); obj->at++, length++) {
        obj->word[length < LONGEST_WORD ? length : 0] =
            (char)(length < LONGEST_WORD ? *obj->at : '?');
    }
    obj->word[length < LONGEST_WORD ? length : 1] = '\0';
    return length > 0;
}

static uint64_t count_words(Obj *obj) {
    uint64_t count = 0;
    while (read_word_of_line(obj)) {
        count++;
    }
    return count;
}

/* Reads the keyword of the next line. */
static bool start_line(Obj *obj) {
    if (obj->line) {
        obj->at += strcspn(obj->at, "\n");
        obj->at += *obj->at == '\n';
    }
    obj->line = obj->at;
    (void)read_word_of_line(obj);
    return *obj->line != '\0';
}

static bool is_word(const Obj *obj, const char *word) {
    return strcmp(obj->word, word) == 0;
}

static void put(Obj *obj, const char *text, size_t length) {
    memcpy(obj->out, text, length);
    obj->out += length;
}

static void put_text(Obj *obj, const char *text) {
    put(obj, text, strlen(text));
}

static brz_status refuse_line(const Obj *obj) {
    size_t length = strcspn(obj->line, "\n");
    return REFUSE(obj->source, "it is damaged or cut short at '%.*s'",
                  length < 60 ? (int)length : 60, obj->line);
}

/* Copies up to `most` numbers, and returns how many there were. */
static int copy_numbers(Obj *obj, int most) {
    int count = 0;
    for (double value; count < most && read_word_of_line(obj); count++) {
        const char *digits = obj->word + (*obj->word == '-' || *obj->word == '+');
        if (!brz_parse_number(obj->word, &value) && !brz_starts_with(digits, "nan") &&
            !brz_starts_with(digits, "inf")) {
            break;
        }
        put_text(obj, *obj->word == '-' ? " -" : " ");
        put_text(obj, *digits == '.' || *digits == ',' ? "0" : "");
        put_text(obj, digits);
    }
    return count;
}

static void copy_and_pad(Obj *obj, int wanted, const char *padding) {
    for (int count = copy_numbers(obj, wanted); count < wanted; count++) {
        put_text(obj, padding);
    }
}

/* A fourth number is the weight of a control point, and a seventh is alpha. */
static brz_status copy_vertex(Obj *obj) {
    put_text(obj, "v");
    if (copy_numbers(obj, 3) < 3) {
        return refuse_line(obj);
    }
    char *end = obj->out;
    if (obj->has_colors && copy_numbers(obj, 3) < 3) {
        obj->out = end;
        put_text(obj, " 1 1 1");
    }
    return BRZ_OK;
}

/* Some programs write 0 for the index of a UV or normal that is not there. */
static bool copy_corner(Obj *obj) {
    const char *at = obj->word;
    for (int part = 0; part < 3; part++) {
        bool is_relative = *at == '-';
        at += is_relative || *at == '+';
        at += strspn(at, "0");
        size_t digits = strspn(at, "0123456789");
        if (digits > 9 || (digits == 0 && (part == 0 || is_relative))) {
            return false;
        }
        put_text(obj, part == 0 ? " " : "/");
        put_text(obj, is_relative ? "-" : "");
        put(obj, at, digits);
        at += digits;
        if (*at != '/') {
            break;
        }
        at++;
    }
    return *at == '\0';
}

static brz_status copy_face(Obj *obj) {
    char *start = obj->out;
    put_text(obj, "f");
    uint32_t corners = 0;
    for (; read_word_of_line(obj); corners++) {
        if (!copy_corner(obj)) {
            return refuse_line(obj);
        }
    }
    obj->out = corners < 3 ? start : obj->out;
    return brz_check_file_corners(obj->source, corners);
}

static void copy_name(Obj *obj, const char *keyword) {
    size_t length = strcspn(obj->at, "\n");
    length = length < LONGEST_NAME ? length : LONGEST_NAME;
    while (length > 0 && (obj->at[length - 1] == '\\' || obj->at[length - 1] == ' ')) {
        length--;
    }
    put_text(obj, length > 0 ? keyword : "");
    put(obj, obj->at, length);
}

static brz_status copy_obj_line(Obj *obj) {

    if (is_word(obj, "v")) {
        TRY(copy_vertex(obj));
    } else if (is_word(obj, "vt") || is_word(obj, "vn")) {
        put_text(obj, obj->word);
        copy_and_pad(obj, is_word(obj, "vt") ? 2 : 3, " 0");
    } else if (is_word(obj, "f")) {
        TRY(copy_face(obj));
    } else if (is_word(obj, "o") || is_word(obj, "g")) {
        copy_name(obj, "g");
    } else if (is_word(obj, "usemtl") || is_word(obj, "mtllib")) {
        copy_name(obj, obj->word);
    }
    return BRZ_OK;
}

/* An option, such as "-s 2 2 1" or "-clamp on", has one value and perhaps more numbers. */
static void skip_options(Obj *obj) {
    const char *rest = obj->at;
    double value;
    for (bool is_in_option = false; read_word_of_line(obj); rest = obj->at) {
        bool is_number = brz_parse_number(obj->word, &value);
        if (is_number ? !is_in_option : *obj->word != '-') {
            break;
        }
        is_in_option = is_number || read_word_of_line(obj);
    }
    obj->at = rest;
}

/* The keyword as Assimp spells it, or null. */
static const char *find_keyword(const Obj *obj, const char *const *keywords) {
    while (*keywords && !brz_keys_match(obj->word, *keywords)) {
        keywords++;
    }
    return *keywords;
}

/* Assimp crashes on a statement that comes before the first material. One number is a grey. */
static brz_status copy_mtl_line(Obj *obj) {
    static const char *const maps[] = {"map_Kd", "map_Ke", "map_Pr",   "map_Pm", "map_d",
                                       "map_Ks", "norm",   "map_bump", "bump",   NULL};
    static const char *const colors[] = {"Kd", "Ke", NULL};
    static const char *const numbers[] = {"d", "Tr", "Pr", "Pm", NULL};
    char *start = obj->out;
    const char *keyword;
    if (brz_keys_match(obj->word, "newmtl")) {
        copy_name(obj, "newmtl");
        obj->has_material = obj->out > start;
    } else if (!obj->has_material) {
        return BRZ_OK;
    } else if ((keyword = find_keyword(obj, maps))) {
        skip_options(obj);
        copy_name(obj, keyword);
    } else if ((keyword = find_keyword(obj, colors))) {
        put_text(obj, keyword);
        int count = copy_numbers(obj, 3);
        size_t length = (size_t)(obj->out - start) - 2;
        for (int i = 0; count == 1 && i < 2; i++) {
            put(obj, start + 2, length);
        }
        obj->out = count % 2 ? obj->out : start;
    } else if ((keyword = find_keyword(obj, numbers))) {
        put_text(obj, keyword);
        obj->out = copy_numbers(obj, 1) ? obj->out : start;
    }
    return BRZ_OK;
}

static brz_status rewrite(Obj obj, Bytes *bytes, size_t room, brz_status (*copy_line)(Obj *)) {
    char *made = brz_allocate(obj.source->context, room + 1, 1);
    if (!made) {
        return BRZ_ERROR_MEMORY;
    }
    obj.line = NULL;
    obj.at = bytes->data;
    obj.out = made;
    brz_status status = BRZ_OK;
    while (status == BRZ_OK && start_line(&obj)) {
        const char *start = obj.out;
        status = copy_line(&obj);
        put_text(&obj, obj.out > start ? "\n" : "");
    }
    *obj.out = '\0';
    brz_free(obj.source->context, bytes->data);
    *bytes = (Bytes){made, (size_t)(obj.out - made)};
    return status;
}

brz_status brz_screen_mtl(const Source *source, Bytes *bytes) {
    return rewrite((Obj){.source = source}, bytes, 4 * bytes->size, copy_mtl_line);
}

brz_status brz_screen_obj(Source *source) {
    Obj obj = {.source = source, .at = source->bytes.data};
    uint64_t triangles = 0;
    size_t lines = 0;
    for (; triangles <= MESH_MAX_TRIANGLES && start_line(&obj); lines++) {
        if (is_word(&obj, "f")) {
            uint64_t corners = count_words(&obj);
            triangles += corners > 2 ? corners - 2 : 0;
        } else if (is_word(&obj, "v")) {
            obj.has_colors |= count_words(&obj) >= 6;
        }
    }
    TRY(brz_check_file_triangles(source, triangles));
    size_t size = source->bytes.size;
    return rewrite(obj, &source->bytes, size + size / 2 + MOST_PADDING * lines, copy_obj_line);
}
