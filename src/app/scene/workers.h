/* The command's threads, behind the library's parallel-for hook. */
#ifndef BRZ_APP_SCENE_WORKERS_H
#define BRZ_APP_SCENE_WORKERS_H

#include <brisance/world.h>

#define MAX_WORKERS 64

typedef struct Workers Workers;

/* `count` includes the calling thread. Null if there is no memory. */
Workers *brz_start_workers(uint32_t count);
/* Safe on null. */
void brz_stop_workers(Workers *workers);

/* A brz_parallel_for_fn whose user pointer is a Workers. */
void brz_share_among_workers(void *user, brz_task_fn *task, void *task_data, uint32_t count);

#endif
