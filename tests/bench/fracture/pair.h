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

/* Such a world may work only while the pair is started. */
brz_world_def world_def_with_pair(WorkerPair *pair);
void start_pair(WorkerPair *pair);
void stop_pair(WorkerPair *pair);

#endif
