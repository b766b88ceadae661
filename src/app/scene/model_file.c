/* Not every kind of damage can be found before Assimp meets it, so a child process tries first. */
#include "app/scene/model_file.h"

#include "app/command/command.h"

#include <errno.h>
#include <fcntl.h>
#include <strings.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Of processor time: over ten times what a sound file takes. */
enum { LEAST_SECONDS = 20, SECONDS_A_MEGABYTE = 10 };

static void try_in_child(const char *path, off_t size) {
    rlim_t seconds = LEAST_SECONDS + SECONDS_A_MEGABYTE * ((rlim_t)size >> 20);
    (void)setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds});
    (void)setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    int nowhere = open("/dev/null", O_WRONLY);
    if (nowhere >= 0) {
        (void)dup2(nowhere, STDERR_FILENO);
    }
    brz_world *world;
    brz_model model;
    if (brz_world_create(NULL, &world, NULL) == BRZ_OK) {
        (void)brz_model_import(world, path, NULL, &model);
    }
    _exit(0);
}

static bool stops_the_importer(const char *path) {
    struct stat facts;
    pid_t child = path && stat(path, &facts) == 0 ? fork() : -1;
    if (child == 0) {
        try_in_child(path, facts.st_size);
    }
    int outcome = 0;
    while (child > 0 && waitpid(child, &outcome, 0) < 0 && errno == EINTR) {
    }
    return outcome != 0;
}

brz_status brz_open_model_file(brz_world *world, const char *path, ModelOptions options,
                               uint32_t first_material, brz_model *model) {
    if (stops_the_importer(path)) {
        return FAIL(context_of(world), BRZ_ERROR_FORMAT,
                    "cannot read '%s': it, or a file beside it, is damaged in a way that makes "
                    "the importer crash or hang; export it again",
                    path);
    }
    brz_import_def def = brz_import_def_default();
    def.up = options.has_up ? options.up : def.up;
    def.scale = options.scale > 0 ? (float)options.scale : def.scale;
    def.first_material = first_material;
    return brz_model_import(world, path, &def, model);
}

void brz_print_model_warnings(brz_world *world, brz_model model) {
    brz_model_state state = {0};
    const char *text;
    (void)brz_model_get_state(world, model, &state);
    for (uint32_t i = 0;
         i < state.warning_count && brz_model_get_warning(world, model, i, &text) == BRZ_OK; i++) {
        brz_print_warning("%s: %s", state.name, text);
    }
}

bool brz_read_axis(const char *text, brz_axis *axis) {
    for (*axis = BRZ_AXIS_X; *axis <= BRZ_AXIS_Z; ++*axis) {
        if (strcasecmp(text, axis_name(*axis)) == 0) {
            return true;
        }
    }
    return false;
}
