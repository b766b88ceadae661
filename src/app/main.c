#include "app/command/command.h"

#include <stdio.h>
#include <string.h>

static void print_help(void) {
    printf("Brisance %s: runtime destruction for Bullet Physics\n\n"
           "Usage: brisance COMMAND [ARGUMENTS]\n\n",
           brz_version());
    for (const Command *const *command = brz_commands; *command; command++) {
        printf("  %-10s%s\n", (*command)->name, (*command)->summary);
    }
    printf("\nEach command takes --help and --json.\n"
           "Exit status: 0 done, 1 an expectation or baseline failed, 2 bad input or usage.\n");
}

static const Command *find_command(const char *name) {
    const Command *const *command = brz_commands;
    while (*command && strcmp((*command)->name, name) != 0) {
        command++;
    }
    return *command;
}

static brz_status dispatch(Arena *arena, void *data) {
    (void)arena;
    Invocation *invocation = data;
    invocation->exit = invocation->command->run(invocation);
    return BRZ_OK;
}

static Exit invoke(Invocation *invocation, const char *name) {
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_help();
        return EXIT_DONE;
    }
    if (strcmp(name, "--version") == 0) {
        printf("brisance %s\n", brz_version());
        return EXIT_DONE;
    }
    invocation->command = find_command(name);
    if (!invocation->command) {
        return brz_complain(invocation, "there is no command '%s'; see brisance --help", name);
    }
    if (brz_arena_run(&invocation->context.scratch, dispatch, invocation) != BRZ_OK) {
        return brz_complain(invocation, "out of memory");
    }
    return invocation->exit;
}

int main(int argc, char **argv) {
    Invocation invocation = {.program = argv[0]};
    if (argc < 2) {
        return (int)brz_complain(&invocation, "a command is needed; see brisance --help");
    }
    invocation.arguments = (Words){(const char **)argv + 2, (size_t)argc - 2};
    /* Known before the flags are read, so that a complaint about them is JSON too. */
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++) {
        invocation.wants_json |= strcmp(argv[i], "--json") == 0;
    }
    brz_context_init(&invocation.context);
    Exit status = invoke(&invocation, argv[1]);
    brz_context_free(&invocation.context);
    if (!brz_flush_output()) {
        brz_print_warning("cannot write to standard output");
        return EXIT_BAD_INPUT;
    }
    return (int)status;
}
