#include "app/scene/catalog.h"

#include "app/text.h"

#include <string.h>

const SceneProgram *brz_find_shipped_scene(const char *name) {
    for (const SceneProgram *scene = brz_shipped_scenes; scene->name; scene++) {
        if (strcmp(scene->name, name) == 0) {
            return scene;
        }
    }
    return NULL;
}

Exit brz_load_scene(Invocation *invocation, const char *argument, SceneProgram *program) {
    if (brz_ends_with(argument, ".c")) {
        const char *slash = strrchr(argument, '/');
        const char *file = slash ? slash + 1 : argument;
        program->name =
            brz_format(&invocation->context.scratch, "%.*s", (int)strlen(file) - 2, file);
        program->source = argument;
        return brz_compile_scene(invocation, argument, &program->entry);
    }
    const SceneProgram *shipped = brz_find_shipped_scene(argument);
    if (!shipped) {
        return brz_complain(invocation,
                            "there is no scene '%s': give a name from brisance list, or a FILE.c",
                            argument);
    }
    *program = *shipped;
    return EXIT_DONE;
}
