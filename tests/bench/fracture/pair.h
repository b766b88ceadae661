/* Two workers as a game's job system has them: the caller, and a thread that is already waiting. */
#ifndef BRZ_BENCH_FRACTURE_PAIR_H
#define BRZ_BENCH_FRACTURE_PAIR_H

#include <brisance/world.h>

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

typedef struct WorkerPair {
    pthread_t helper;
    brz_task_fn *task;
    void *data;
    atomic_bool has_task, is_over;
} WorkerPair;

/* Returns the def of a world that uses the pair. */
brz_world_def start_pair(WorkerPair *pair);
void stop_pair(WorkerPair *pair);

#endif
