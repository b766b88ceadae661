/* Spreads independent items over the host's workers. */
#ifndef BRZ_BASE_TASKS_H
#define BRZ_BASE_TASKS_H

#include "base/context.h"

/* Which worker gets which item varies, so a result may depend on `index` alone. An item may not
 * touch the context: it allocates from `arena`, which is its worker's own. */
typedef void TaskItem(Arena *arena, void *data, uint32_t index);

/* Runs `item` for each index below `count`. What the items allocate stays until
 * brz_tasks_release(). Fails only for want of memory. */
brz_status brz_tasks_run(Context *context, uint32_t count, TaskItem *item, void *data);
void brz_tasks_release(Context *context);

#endif
