/* What the commands share: their table, their flags, and how they end.
 *
 * src/app/NAME_command.c defines `const Command brz_NAME_command`, and CMake lists it. */
#ifndef BRZ_APP_COMMAND_COMMAND_H
#define BRZ_APP_COMMAND_COMMAND_H

#include "base/context.h"
#include "io/text.h"

#include <jansson.h>

typedef enum Exit { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_BAD_INPUT = 2 } Exit;

/* Returns from the enclosing command unless `call` gives EXIT_DONE. */
#define TRY_EXIT(call)                                                                             \
    do {                                                                                           \
        Exit tried = (call);                                                                       \
        if (tried != EXIT_DONE) {                                                                  \
            return tried;                                                                          \
        }                                                                                          \
    } while (0)

typedef struct Words {
    const char **items;
    size_t count;
} Words;

/* Each names the type that Flag.value points to. */
typedef enum FlagKind {
    FLAG_SWITCH, /* bool */
    FLAG_TEXT,   /* const char * */
    FLAG_LIST,   /* Words: the flag may be repeated */
    FLAG_COUNT,  /* uint32_t, from `low` to `high` */
    FLAG_SEED,   /* uint64_t */
    FLAG_NUMBER, /* double, from `low` to `high` */
    FLAG_AXIS,   /* brz_axis, written x, y or z */
    FLAG_COLOR,  /* brz_vec3, linear; written in sRGB, as RRGGBB or R,G,B from 0 to 1 */
    FLAG_POINT   /* brz_dvec3, written X,Y,Z */
} FlagKind;

/* Written `--name VALUE` or `--name=VALUE`. A flag that is absent leaves its value as it was. */
typedef struct Flag {
    const char *name;        /* "--pieces" */
    const char *placeholder; /* "N"; null for a switch */
    const char *help;
    FlagKind kind;
    void *value;
    double low, high;
    const char *alias; /* "-o", or null */
    bool *is_given;    /* or null */
} Flag;

typedef struct Command Command;
typedef struct PictureOptions PictureOptions;

/* One use of a command. */
typedef struct Invocation {
    const char *program; /* as it was typed */
    const Command *command;
    Words arguments; /* what follows the command's name */
    Words operands;  /* those that are not flags; set by brz_read_flags() */
    bool wants_json;
    PictureOptions *picture;  /* set it before brz_read_flags() to take the picture flags too */
    const char *picture_flag; /* the last of those that was given */
    Exit exit;                /* what to return when brz_read_flags() is false */
    Context context;          /* context.scratch lasts until the command returns */
} Invocation;

struct Command {
    const char *name;
    const char *synopsis; /* "MODEL -o OUT" */
    const char *summary;
    size_t fewest_operands, most_operands;
    Exit (*run)(Invocation *invocation);
};

/* Ends with a null. */
extern const Command *const brz_commands[];

/* Reads `flags`, --json and --help, and counts the operands. False if the command is over, because
 * it printed the help or a complaint: return invocation->exit. */
bool brz_read_flags(Invocation *invocation, const Flag *flags, size_t count);

/* Prints the cause as one line on standard error, and with --json also as {"error": ...} on
 * standard output. Returns EXIT_BAD_INPUT. */
Exit brz_complain(const Invocation *invocation, const char *format, ...) PRINTF_LIKE(2);
/* One line on standard error. */
void brz_print_warning(const char *format, ...) PRINTF_LIKE(1);

/* Prints the command's one object on standard output, and releases it. */
void brz_print_json(json_t *object);
/* Sends whatever else is printed on standard output, as by a scene, to standard error. */
void brz_reserve_output_for_json(void);
/* False if some output could not be written. */
bool brz_flush_output(void);
/* Null for a number that is not finite. For strings, see brz_json_text(). */
json_t *brz_json_number(double number);

#endif
