#include "trigger/tools.h"

#include "rigid/embody.h"
#include "rigid/rigid.h"

#include <string.h>

void brz_init_tools(void *state, Stage *stage) {
    ((Tools *)state)->stage = stage;
}

void brz_free_tools(void *state) {
    Tools *tools = state;
    while (tools->all.count > 0) {
        brz_remove_tool(tools, tools->all.items[tools->all.count - 1]);
    }
    ARRAY_FREE(tools->stage->context, &tools->all);
    ARRAY_FREE(tools->stage->context, &tools->found);
}

brz_status brz_add_tool(Tools *tools, const HandleKind *kind, const Tool *tool, size_t size,
                        uint64_t key, uint64_t *handle) {
    Context *context = tools->stage->context;
    Tool *copy = ARRAY_RESERVE(context, &tools->all, 1) ? brz_allocate(context, 1, size) : NULL;
    if (!copy) {
        return BRZ_ERROR_MEMORY;
    }
    memcpy(copy, tool, size);
    brz_status status = brz_handle_add(context, kind, copy, &copy->handle);
    if (status != BRZ_OK) {
        brz_free(context, copy);
        return status;
    }
    copy->id = brz_take_id(tools->stage, key);
    ARRAY_APPEND(&tools->all, copy);
    *handle = copy->handle;
    return BRZ_OK;
}

void brz_remove_tool(Tools *tools, Tool *tool) {
    uint32_t index = --tools->all.count;
    while (tools->all.items[index] != tool) {
        index--;
    }
    memmove(&tools->all.items[index], &tools->all.items[index + 1],
            (tools->all.count - index) * sizeof *tools->all.items);
    brz_handle_remove(tools->stage->context, tool->handle);
    brz_free(tools->stage->context, tool);
}

uint64_t brz_rigid_at(const Body *body, uint32_t tag) {
    const Rigid *rigid = brz_rigid_of_body(body);
    return rigid                               ? rigid->handle
           : body->role && body->role->subject ? body->role->subject(body, tag)
                                               : 0;
}
