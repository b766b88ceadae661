/* Names and properties as artists type them. Nothing here depends on the locale. */
#include "geometry/model/model.h"

#include <string.h>

static bool is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static int lower(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static const char *skip_spaces(const char *text) {
    while (is_space(*text)) {
        text++;
    }
    return text;
}

static size_t without_spaces(const char *text, size_t length) {
    while (length > 0 && is_space(text[length - 1])) {
        length--;
    }
    return length;
}

size_t brz_name_length(const char *name) {
    size_t length = without_spaces(name, strlen(name));
    for (;;) {
        size_t start = length;
        while (start > 0 && is_digit(name[start - 1])) {
            start--;
        }
        if (length - start < 3 || start < 2 || name[start - 1] != '.') {
            return length;
        }
        length = without_spaces(name, start - 1);
    }
}

bool brz_names_match(const char *a, const char *b) {
    a = skip_spaces(a);
    b = skip_spaces(b);
    size_t length = brz_name_length(a);
    if (length != brz_name_length(b)) {
        return false;
    }
    size_t i = 0;
    while (i < length && lower(a[i]) == lower(b[i])) {
        i++;
    }
    return i == length;
}

bool brz_starts_with(const char *text, const char *start) {
    while (*start && lower(*text) == lower(*start)) {
        text++;
        start++;
    }
    return !*start;
}

int brz_name_lod(const char *name, size_t *stem) {
    size_t end = brz_name_length(name);
    size_t digits = end;
    int level = 0;
    for (int unit = 1; digits > 0 && is_digit(name[digits - 1]) && unit < 1000; unit *= 10) {
        level += unit * (name[--digits] - '0');
    }
    if (digits == end || digits < 4 || !brz_starts_with(name + digits - 3, "lod") ||
        !strchr("$_-. ", name[digits - 4])) {
        return -1;
    }
    *stem = digits - 4;
    return level;
}

/* "col" and a number is more likely a column. */
brz_node_use brz_name_use(const char *name) {
    static const char *const starts[] = {"$physics_proxy", "ucx_", "collider", "collision",
                                         "proxy_"};
    name = skip_spaces(name);
    bool collides = brz_names_match(name, "proxy") ||
                    (strncmp(name, "col", 3) == 0 && lower(name[3]) != name[3]) ||
                    (brz_starts_with(name, "col_") && !is_digit(name[4])) ||
                    (brz_starts_with(name, "proxy") && is_digit(name[5]));
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        collides |= brz_starts_with(name, starts[i]);
    }
    size_t stem;
    return collides                        ? BRZ_NODE_COLLIDER
           : brz_name_lod(name, &stem) > 0 ? BRZ_NODE_LOD
                                           : BRZ_NODE_DRAWN;
}

static const char *skip_separators(const char *text) {
    while (is_space(*text) || *text == '_' || *text == '-') {
        text++;
    }
    return text;
}

bool brz_keys_match(const char *a, const char *b) {
    for (;; a++, b++) {
        a = skip_separators(a);
        b = skip_separators(b);
        if (!*a || lower(*a) != lower(*b)) {
            return !*a && !*b;
        }
    }
}

uint32_t brz_find_node(const Model *model, const char *name) {
    uint32_t near = BRZ_NODE_NONE;
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        if (strcmp(model->nodes.items[i].name, name) == 0) {
            return i;
        }
        if (near == BRZ_NODE_NONE && brz_names_match(model->nodes.items[i].name, name)) {
            near = i;
        }
    }
    return near;
}

static ModelProperty *property_of(const ModelNode *node, const char *key) {
    for (uint32_t i = 0; i < node->properties.count; i++) {
        if (brz_keys_match(node->properties.items[i].key, key)) {
            return &node->properties.items[i];
        }
    }
    return NULL;
}

const char *brz_find_property(const ModelNode *node, const char *key) {
    const ModelProperty *property = property_of(node, key);
    return property ? property->value : NULL;
}

static char *copy_trimmed(Context *context, const char *text) {
    char *copy = brz_copy_string(context, skip_spaces(text));
    if (copy) {
        copy[without_spaces(copy, strlen(copy))] = '\0';
    }
    return copy;
}

brz_status brz_set_property(Context *context, ModelNode *node, const char *key, const char *value) {
    return brz_set_typed_property(context, node, key, value, false);
}

brz_status brz_set_typed_property(Context *context, ModelNode *node, const char *key,
                                  const char *value, bool is_json) {
    ModelProperty *old = property_of(node, key);
    ModelProperty made = {copy_trimmed(context, key), copy_trimmed(context, value), is_json};
    if (!made.key || !made.value || (!old && !ARRAY_PUSH(context, &node->properties, made))) {
        brz_free(context, made.key);
        brz_free(context, made.value);
        return BRZ_ERROR_MEMORY;
    }
    if (old) {
        brz_free(context, old->key);
        brz_free(context, old->value);
        *old = made;
    }
    return BRZ_OK;
}

/* Appends the digits at *text to *number, and returns how many there were. */
static int read_digits(const char **text, double *number) {
    int count = 0;
    for (; is_digit(**text) && count < 300; (*text)++, count++) {
        *number = *number * 10 + (**text - '0');
    }
    return count;
}

static double read_sign(const char **text) {
    double sign = **text == '-' ? -1 : 1;
    *text += **text == '-' || **text == '+';
    return sign;
}

bool brz_parse_number(const char *text, double *value) {
    text = skip_spaces(text);
    double sign = read_sign(&text);
    double digits = 0;
    double exponent = 0;
    int whole = read_digits(&text, &digits);
    int decimals = 0;
    if (*text == '.' || *text == ',') {
        text++;
        decimals = read_digits(&text, &digits);
    }
    if (lower(*text) == 'e') {
        text++;
        double exponent_sign = read_sign(&text);
        if (read_digits(&text, &exponent) == 0) {
            return false;
        }
        exponent = exponent_sign * smaller(exponent, 1000);
    }
    exponent -= decimals;
    double power = 1;
    for (int i = 0; i < (int)fabs(exponent); i++) {
        power *= 10;
    }
    double number = sign * (exponent < 0 ? digits / power : digits * power);
    if (whole + decimals == 0 || *skip_spaces(text) || !isfinite(number)) {
        return false;
    }
    *value = number;
    return true;
}

bool brz_parse_flag(const char *text, bool *value) {
    static const char *const yes[] = {"", "true", "yes", "on"};
    static const char *const no[] = {"false", "false", "no", "off"};
    double number;
    if (brz_parse_number(text, &number)) {
        *value = number != 0;
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(yes); i++) {
        if (brz_keys_match(text, yes[i]) || brz_keys_match(text, no[i])) {
            *value = brz_keys_match(text, yes[i]);
            return true;
        }
    }
    return false;
}
