/* Reads a command's flags from its table, and writes its help from the same table. */
#include "app/command/command.h"
#include "app/render/render.h"
#include "app/scene/model_file.h"
#include "app/text.h"
#include "io/images.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_flag(const char *alias, const char *name, const char *placeholder,
                       const char *help) {
    char usage[64];
    (void)snprintf(usage, sizeof usage, "%s%s%s %s", alias ? alias : "", alias ? ", " : "", name,
                   placeholder ? placeholder : "");
    printf("  %-21s %s\n", usage, help);
}

static void print_help(const Invocation *invocation, const Flag *flags, size_t count) {
    const Command *command = invocation->command;
    printf("Usage: brisance %s %s%s[FLAGS]\n\n%s\n\n", command->name, command->synopsis,
           *command->synopsis ? " " : "", command->summary);
    for (size_t i = 0; i < count; i++) {
        print_flag(flags[i].alias, flags[i].name, flags[i].placeholder, flags[i].help);
    }
    if (invocation->picture) {
        (void)fputs(brz_picture_flags_help, stdout);
    }
    print_flag(NULL, "--json", NULL, "print one JSON object on standard output");
    print_flag("-h", "--help", NULL, "print this help");
}

static bool read_point(Arena *arena, const char *text, brz_dvec3 *point) {
    char *first = brz_format(arena, "%s", text);
    char *second = brz_split(first, ",");
    char *third = second ? brz_split(second, ",") : NULL;
    return third && brz_read_number(first, &point->x) && brz_read_number(second, &point->y) &&
           brz_read_number(third, &point->z);
}

static bool read_color(Arena *arena, const char *text, brz_vec3 *color) {
    const char *digits = text + (*text == '#');
    brz_dvec3 srgb;
    if (strlen(digits) == 6 && strspn(digits, "0123456789abcdefABCDEF") == 6) {
        unsigned long bits = strtoul(digits, NULL, 16);
        srgb = (brz_dvec3){(double)(bits >> 16) / 255, (double)(bits >> 8 & 255) / 255,
                           (double)(bits & 255) / 255};
    } else if (!read_point(arena, text, &srgb)) {
        return false;
    }
    *color = (brz_vec3){linear_from_srgb((float)srgb.x), linear_from_srgb((float)srgb.y),
                        linear_from_srgb((float)srgb.z)};
    return fmin(srgb.x, fmin(srgb.y, srgb.z)) >= 0 && fmax(srgb.x, fmax(srgb.y, srgb.z)) <= 1;
}

/* Returns what the flag takes if `text` is not that, and otherwise null. */
static const char *store_value(Invocation *invocation, const Flag *flag, const char *text) {
    Arena *arena = &invocation->context.scratch;
    uint64_t whole = 0;
    double number = 0;
    switch (flag->kind) {
    case FLAG_SWITCH:
        *(bool *)flag->value = true;
        return NULL;
    case FLAG_TEXT:
        *(const char **)flag->value = text;
        return *text ? NULL : flag->placeholder;
    case FLAG_LIST:
        brz_add_word(arena, flag->value, text);
        return NULL;
    case FLAG_COUNT:
        if (!brz_read_whole(text, &whole) || (double)whole < flag->low ||
            (double)whole > flag->high) {
            return brz_format(arena, "a whole number from %.0f to %.0f", flag->low, flag->high);
        }
        *(uint32_t *)flag->value = (uint32_t)whole;
        return NULL;
    case FLAG_SEED:
        return brz_read_whole(text, flag->value) ? NULL : "a whole number from 0 to 2^64 - 1";
    case FLAG_NUMBER:
        if (!brz_read_number(text, &number) || number < flag->low || number > flag->high) {
            return brz_format(arena, "a number from %g to %g", flag->low, flag->high);
        }
        *(double *)flag->value = number;
        return NULL;
    case FLAG_AXIS:
        return brz_read_axis(text, flag->value) ? NULL : "x, y or z";
    case FLAG_COLOR:
        return read_color(arena, text, flag->value)
                   ? NULL
                   : "a colour such as b08050, or R,G,B from 0 to 1";
    case FLAG_POINT:
        return read_point(arena, text, flag->value) ? NULL : "three numbers, as X,Y,Z";
    }
    return NULL;
}

static const Flag *find_flag(const Flag *flags, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(flags[i].name, name) == 0 ||
            (flags[i].alias && strcmp(flags[i].alias, name) == 0)) {
            return &flags[i];
        }
    }
    return NULL;
}

/* Reads the flag at *index, and moves *index on to its value if that is a word of its own. */
static Exit read_flag(Invocation *invocation, const Flag *flags, size_t count, size_t *index) {
    const Words *arguments = &invocation->arguments;
    char *name = brz_format(&invocation->context.scratch, "%s", arguments->items[*index]);
    const char *value = brz_split(name, "=");
    const Flag json = {.name = "--json", .kind = FLAG_SWITCH, .value = &invocation->wants_json};
    const Flag *flag = strcmp(name, json.name) == 0 ? &json : find_flag(flags, count, name);
    if (!flag && !(invocation->picture && brz_is_picture_flag(name))) {
        return brz_complain(invocation, "there is no flag %s; see brisance %s --help", name,
                            invocation->command->name);
    }
    bool is_switch = flag && flag->kind == FLAG_SWITCH;
    if (is_switch && value) {
        return brz_complain(invocation, "%s takes no value", name);
    }
    if (!is_switch && !value) {
        if (*index + 1 == arguments->count || strncmp(arguments->items[*index + 1], "--", 2) == 0) {
            return brz_complain(invocation, "%s needs a value", name);
        }
        value = arguments->items[++*index];
    }
    if (!flag) {
        brz_error error = {0};
        invocation->picture_flag = name;
        return brz_read_picture_flag(invocation->picture, name, value, &error) == BRZ_OK
                   ? EXIT_DONE
                   : brz_complain(invocation, "%s", error.message);
    }
    const char *wanted = store_value(invocation, flag, is_switch ? "" : value);
    if (wanted) {
        return brz_complain(invocation, "%s takes %s, not '%s'", name, wanted, value);
    }
    if (flag->is_given) {
        *flag->is_given = true;
    }
    return EXIT_DONE;
}

static Exit count_operands(const Invocation *invocation) {
    const Command *command = invocation->command;
    if (invocation->operands.count < command->fewest_operands) {
        return brz_complain(invocation, "an argument is missing: the usage is brisance %s %s",
                            command->name, command->synopsis);
    }
    if (invocation->operands.count > command->most_operands) {
        return brz_complain(invocation, "'%s' is one argument too many; see brisance %s --help",
                            invocation->operands.items[command->most_operands], command->name);
    }
    return EXIT_DONE;
}

bool brz_read_flags(Invocation *invocation, const Flag *flags, size_t count) {
    bool takes_flags = true;
    invocation->exit = EXIT_DONE;
    for (size_t i = 0; i < invocation->arguments.count; i++) {
        const char *word = invocation->arguments.items[i];
        if (!takes_flags || word[0] != '-') {
            brz_add_word(&invocation->context.scratch, &invocation->operands, word);
        } else if (strcmp(word, "--") == 0) {
            takes_flags = false;
        } else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            print_help(invocation, flags, count);
            return false;
        } else {
            invocation->exit = read_flag(invocation, flags, count, &i);
            if (invocation->exit != EXIT_DONE) {
                return false;
            }
        }
    }
    if (invocation->wants_json) {
        brz_reserve_output_for_json();
    }
    invocation->exit = count_operands(invocation);
    return invocation->exit == EXIT_DONE;
}
