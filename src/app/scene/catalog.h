/* Finds a scene by name, or compiles and loads a user's file. */
#ifndef BRZ_APP_SCENE_CATALOG_H
#define BRZ_APP_SCENE_CATALOG_H

#include "app/command/command.h"

#include <brisance/scene.h>

typedef void SceneEntry(brz_scene *scene);

typedef struct SceneProgram {
    const char *name;
    SceneEntry *entry;
    const char *source; /* the user's file; null for a shipped scene */
} SceneProgram;

/* In order of name, and ending with a null name. CMake writes it. */
extern const SceneProgram brz_shipped_scenes[];

/* Null if no shipped scene has that name. */
const SceneProgram *brz_find_shipped_scene(const char *name);

/* `argument` is a shipped scene's name or the path of a C file. Complains if it cannot be used.
 * What is loaded stays until the process ends. */
Exit brz_load_scene(Invocation *invocation, const char *argument, SceneProgram *program);

/* Compiles `path` with $CC and $CFLAGS. The compiler writes to standard error. */
Exit brz_compile_scene(Invocation *invocation, const char *path, SceneEntry **entry);

#endif
