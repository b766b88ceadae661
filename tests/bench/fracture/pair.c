#include "bench/fracture/pair.h"

#include "bench/harness.h"

#include <sched.h>

static void *help(void *argument) {
    WorkerPair *pair = argument;
    while (!atomic_load(&pair->is_over)) {
        if (atomic_load(&pair->has_task)) {
            pair->task(pair->data, 1);
            atomic_store(&pair->has_task, false);
        }
        sched_yield();
    }
    return NULL;
}

static void run_on_pair(void *user, brz_task_fn *task, void *data, uint32_t count) {
    WorkerPair *pair = user;
    pair->task = task;
    pair->data = data;
    atomic_store(&pair->has_task, count > 1);
    task(data, 0);
    while (atomic_load(&pair->has_task)) {
        sched_yield();
    }
}

void start_pair(WorkerPair *pair) {
    atomic_init(&pair->has_task, false);
    atomic_init(&pair->is_over, false);
    bench_require(pthread_create(&pair->helper, NULL, help, pair) == 0, "cannot start a thread");
}

brz_world_def world_def_with_pair(WorkerPair *pair) {
    brz_world_def def = brz_world_def_default();
    def.parallel_for = run_on_pair;
    def.parallel_for_user = pair;
    def.workers = 2;
    return def;
}

void stop_pair(WorkerPair *pair) {
    atomic_store(&pair->is_over, true);
    pthread_join(pair->helper, NULL);
}
