#include "vehicle/naming.h"

#include "base/context.h"

#include <string.h>

enum { LONGEST_TEXT = 128 };

typedef struct Word {
    const char *text;
    NodeRole role; /* ROLE_NONE for a word that only qualifies another */
    int end;
    int rank; /* of the words in a name the highest decides, and among equals the last */
} Word;

/* "wheel_arch" is a body mesh, "door_window" a pane, and "col_hood" a collider. */
enum { RANK_PLAIN = 1, RANK_THING, RANK_FITTING, RANK_BODYWORK, RANK_SKIP, RANK_COLLIDER };

/* clang-format off */
#define THING(text, role) {text, ROLE_##role, 0, RANK_THING}
#define FITTING(text, role) {text, ROLE_##role, 0, RANK_FITTING}
#define BODYWORK(text) {text, ROLE_BODY, 0, RANK_BODYWORK}
#define SKIP(text) {text, ROLE_SKIPPED, 0, RANK_SKIP}
#define COLLIDER(text) {text, ROLE_COLLIDER, 0, RANK_COLLIDER}
#define QUALIFIER(text, end) {text, ROLE_NONE, end, 0}
static const Word words[] = {
    {"body", ROLE_BODY, 0, RANK_PLAIN}, {"chassis", ROLE_BODY, 0, RANK_PLAIN},
    {"glass", ROLE_PANE, 0, RANK_PLAIN},
    {"hood", ROLE_HOOD, 1, RANK_THING}, {"bonnet", ROLE_HOOD, 1, RANK_THING},
    {"trunk", ROLE_TRUNK, -1, RANK_THING}, {"boot", ROLE_TRUNK, -1, RANK_THING},
    {"tailgate", ROLE_TRUNK, -1, RANK_THING}, {"hatch", ROLE_TRUNK, -1, RANK_THING},
    THING("door", DOOR), THING("bumper", BUMPER), THING("fender", OTHER_PART),
    THING("spoiler", OTHER_PART), THING("mirror", OTHER_PART), THING("detachable", OTHER_PART),
    THING("wheel", WHEEL), THING("tire", WHEEL), THING("tyre", WHEEL), THING("rim", WHEEL),
    THING("hubcap", WHEEL), THING("hub", HUB),
    FITTING("light", LIGHT), FITTING("lamp", LIGHT), FITTING("indicator", LIGHT),
    FITTING("blinker", LIGHT), FITTING("siren", LIGHT), FITTING("beacon", LIGHT),
    FITTING("window", PANE), FITTING("windshield", PANE), FITTING("windscreen", PANE),
    FITTING("pane", PANE),
    BODYWORK("steering"), BODYWORK("spare"), BODYWORK("arch"), BODYWORK("well"),
    BODYWORK("house"), BODYWORK("housing"), BODYWORK("sill"),
    SKIP("detached"), SKIP("debris"), SKIP("ignore"),
    COLLIDER("col"), COLLIDER("coll"), COLLIDER("collider"), COLLIDER("collision"),
    COLLIDER("ucx"),
    QUALIFIER("front", 1), QUALIFIER("head", 1), QUALIFIER("rear", -1), QUALIFIER("back", -1),
    QUALIFIER("tail", -1), QUALIFIER("brake", 0), QUALIFIER("reverse", -1), QUALIFIER("left", 0),
    QUALIFIER("right", 0), QUALIFIER("side", 0), QUALIFIER("mid", 0), QUALIFIER("middle", 0),
    QUALIFIER("top", 0), QUALIFIER("small", 0), QUALIFIER("big", 0), QUALIFIER("fog", 0),
    QUALIFIER("spot", 0), QUALIFIER("bar", 0), QUALIFIER("lid", 0), QUALIFIER("handle", 0),
    QUALIFIER("mesh", 0), QUALIFIER("car", 0), QUALIFIER("driver", 0), QUALIFIER("passenger", 0),
    QUALIFIER("panel", 0), QUALIFIER("l", 0), QUALIFIER("r", 0), QUALIFIER("f", 0),
    QUALIFIER("b", 0), QUALIFIER("s", 0),
};
/* clang-format on */

typedef struct Reading {
    NameReading name;
    int rank;
} Reading;

static bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

static bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

static char lower(char c) {
    return (char)(is_upper(c) ? c - 'A' + 'a' : c);
}

/* Copies the next run of letters in lower case, and returns what follows it, or null. */
static const char *next_token(const char *text, char token[LONGEST_TEXT]) {
    while (*text && !is_upper(*text) && !is_lower(*text)) {
        text++;
    }
    size_t length = 0;
    while ((is_upper(*text) || is_lower(*text)) && length + 1 < LONGEST_TEXT) {
        if (length > 0 && is_upper(*text) && (is_lower(text[-1]) || is_lower(text[1]))) {
            break;
        }
        token[length++] = lower(*text++);
    }
    token[length] = '\0';
    return length > 0 ? text : NULL;
}

static const Word *longest_word_at(const char *text) {
    const Word *found = NULL;
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        size_t length = strlen(words[i].text);
        if (strncmp(text, words[i].text, length) == 0 && (!found || length > strlen(found->text))) {
            found = &words[i];
        }
    }
    return found;
}

/* A token counts only if it is made of known words from end to end. */
static Reading read_token(Reading before, const char *token) {
    Reading reading = before;
    while (*token) {
        const Word *word = longest_word_at(token);
        if (!word) {
            return before;
        }
        token += strlen(word->text);
        if (word->role != ROLE_NONE && word->rank >= reading.rank) {
            reading.rank = word->rank;
            reading.name.role = word->role;
            reading.name.is_plural = strcmp(token, "s") == 0;
        }
        reading.name.end = reading.name.end ? reading.name.end : word->end;
    }
    return reading;
}

NameReading brz_read_node_name(const char *name) {
    Reading reading = {.rank = RANK_PLAIN};
    char token[LONGEST_TEXT];
    while ((name = next_token(name, token))) {
        reading = read_token(reading, token);
    }
    return reading.name;
}

/* The name's letters and digits in lower case, without the word that marks a collider. */
static void squash(const char *name, char out[LONGEST_TEXT]) {
    size_t length = 0;
    char token[LONGEST_TEXT];
    while (*name && *name != '.' && length + 1 < LONGEST_TEXT) {
        if (!is_upper(*name) && !is_lower(*name)) {
            if (*name >= '0' && *name <= '9') {
                out[length++] = *name;
            }
            name++;
            continue;
        }
        name = next_token(name, token);
        const Word *word = longest_word_at(token);
        const char *kept = token + (word && word->role == ROLE_COLLIDER ? strlen(word->text) : 0);
        while (*kept && length + 1 < LONGEST_TEXT) {
            out[length++] = *kept++;
        }
    }
    out[length] = '\0';
}

bool brz_collider_names_part(const char *collider, const char *part) {
    char whole[LONGEST_TEXT];
    char start[LONGEST_TEXT];
    squash(collider, whole);
    squash(part, start);
    return start[0] != '\0' && strncmp(whole, start, strlen(start)) == 0;
}
