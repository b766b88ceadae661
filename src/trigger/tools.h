/* What guns, bombs and blades have in common: a handle, an id, and a place in a list. */
#ifndef BRZ_TRIGGER_TOOLS_H
#define BRZ_TRIGGER_TOOLS_H

#include "base/def.h"
#include "physics/query.h"
#include "stage/stage.h"

/* The first member of each tool. */
typedef struct Tool {
    uint64_t handle, id;
} Tool;

/* The state of the component for one kind of tool. */
typedef struct Tools {
    Stage *stage;
    ARRAY(Tool *) all; /* oldest first */
    FoundList found;   /* for their queries */
} Tools;

/* Component.init and Component.free. */
void brz_init_tools(void *state, Stage *stage);
void brz_free_tools(void *state);

/* Lists a copy of the `size` bytes at `tool`. */
brz_status brz_add_tool(Tools *tools, const HandleKind *kind, const Tool *tool, size_t size,
                        uint64_t key, uint64_t *handle);
void brz_remove_tool(Tools *tools, Tool *tool);

/* The Rigid that a part of a body is, or 0. */
uint64_t brz_rigid_at(const Body *body, uint32_t tag);

#endif
