/* Turns a user's C file into a shared object and loads it. The object links nothing: the command
 * exports the whole public API. No shell is involved, so any file name is safe. */
#include "app/configuration.h"
#include "app/scene/catalog.h"
#include "app/text.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

/* The headers that were installed with this command, or else those it was built from. */
static const char *find_headers(Arena *arena) {
    char folder[PATH_MAX] = "";
    char *slash =
        readlink("/proc/self/exe", folder, sizeof folder - 1) > 0 ? strrchr(folder, '/') : NULL;
    if (slash) {
        *slash = '\0';
    }
    const char *places[] = {brz_format(arena, "%s/%s", folder, BRZ_HEADERS_FROM_COMMAND),
                            BRZ_SOURCE_HEADERS, BRZ_INSTALLED_HEADERS};
    bool is_build_tree = strcmp(folder, BRZ_BUILD_FOLDER) == 0;
    for (size_t i = is_build_tree ? 1 : 0; i < COUNT_OF(places); i++) {
        if (access(brz_format(arena, "%s/brisance/scene.h", places[i]), R_OK) == 0) {
            return places[i];
        }
    }
    return NULL;
}

static void add_words_of(Arena *arena, Words *words, const char *text) {
    char *rest = NULL;
    char *copy = brz_format(arena, "%s", text ? text : "");
    for (char *word = strtok_r(copy, " \t", &rest); word; word = strtok_r(NULL, " \t", &rest)) {
        brz_add_word(arena, words, word);
    }
}

static Words compiler_command(Arena *arena, const char *headers, const char *source,
                              const char *object) {
    Words words = {0};
    add_words_of(arena, &words, getenv("CC"));
    if (words.count == 0) {
        brz_add_word(arena, &words, "cc");
    }
    add_words_of(arena, &words,
                 "-O1 -g -shared -fPIC -fvisibility=hidden -ffp-contract=off -Wall "
                 "-Werror=implicit-function-declaration -Werror=incompatible-pointer-types");
    /* A name that starts like a flag or a response file must not be taken for one. */
    const char *file = strchr("-@", *source) ? brz_format(arena, "./%s", source) : source;
    const char *rest[] = {"-I", headers, "-o", object, "-x", "c", file, "-x", "none", "-lm"};
    for (size_t i = 0; i < COUNT_OF(rest); i++) {
        brz_add_word(arena, &words, rest[i]);
    }
    add_words_of(arena, &words, getenv("CFLAGS"));
    brz_add_word(arena, &words, NULL);
    return words;
}

static Exit run_compiler(const Invocation *invocation, Words command, const char *source) {
    posix_spawn_file_actions_t actions;
    pid_t child = 0;
    int error = posix_spawn_file_actions_init(&actions);
    if (error == 0) {
        (void)posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
        error = posix_spawnp(&child, command.items[0], &actions, NULL, (char *const *)command.items,
                             environ);
        (void)posix_spawn_file_actions_destroy(&actions);
    }
    if (error != 0) {
        return brz_complain(invocation, "cannot start the C compiler '%s' (%s); name one in CC",
                            command.items[0], strerror(error));
    }
    int status = 0;
    if (waitpid(child, &status, 0) < 0 || !WIFEXITED(status) || WEXITSTATUS(status) != 0) {
        return brz_complain(invocation, "%s does not compile", source);
    }
    return EXIT_DONE;
}

static Exit load_entry(const Invocation *invocation, const char *object, const char *source,
                       SceneEntry **entry) {
    void *library = dlopen(object, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        const char *cause = dlerror();
        size_t length = strlen(object);
        cause += strncmp(cause, object, length) == 0 ? length + 2 : 0;
        return brz_complain(invocation, "cannot load %s: %s", source, cause);
    }
    void *symbol = dlsym(library, "brz_scene_entry");
    if (!symbol) {
        return brz_complain(invocation, "%s is not a scene: it has no BRZ_SCENE", source);
    }
    memcpy(entry, &symbol, sizeof *entry);
    return EXIT_DONE;
}

Exit brz_compile_scene(Invocation *invocation, const char *path, SceneEntry **entry) {
    Arena *arena = &invocation->context.scratch;
    if (access(path, R_OK) != 0) {
        return brz_complain(invocation, "cannot read %s: %s", path, strerror(errno));
    }
    const char *headers = find_headers(arena);
    if (!headers) {
        return brz_complain(invocation, "cannot compile %s: brisance/scene.h is not installed",
                            path);
    }
    const char *temporary = getenv("TMPDIR");
    temporary = temporary && *temporary ? temporary : "/tmp";
    char *folder = brz_format(arena, "%s/brisance-XXXXXX", temporary);
    if (!mkdtemp(folder)) {
        return brz_complain(invocation, "cannot make a folder in %s (%s); name another in TMPDIR",
                            temporary, strerror(errno));
    }
    const char *object = brz_format(arena, "%s/scene.so", folder);
    Exit status = run_compiler(invocation, compiler_command(arena, headers, path, object), path);
    if (status == EXIT_DONE) {
        status = load_entry(invocation, object, path, entry);
    }
    (void)unlink(object);
    (void)rmdir(folder);
    return status;
}
