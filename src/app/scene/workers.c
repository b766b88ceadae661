#include "app/scene/workers.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>

struct Workers {
    pthread_mutex_t lock; /* guards all below */
    pthread_cond_t has_work, is_done;
    brz_task_fn *task;
    void *task_data;
    uint32_t count, taken, finished;
    bool is_stopping;
    uint32_t thread_count;
    pthread_t threads[MAX_WORKERS];
};

/* Called, and returns, with the lock held. */
static void take_items(Workers *workers) {
    while (workers->taken < workers->count) {
        uint32_t index = workers->taken++;
        pthread_mutex_unlock(&workers->lock);
        workers->task(workers->task_data, index);
        pthread_mutex_lock(&workers->lock);
        if (++workers->finished == workers->count) {
            pthread_cond_signal(&workers->is_done);
        }
    }
}

static void *work(void *data) {
    Workers *workers = data;
    pthread_mutex_lock(&workers->lock);
    for (take_items(workers); !workers->is_stopping; take_items(workers)) {
        pthread_cond_wait(&workers->has_work, &workers->lock);
    }
    pthread_mutex_unlock(&workers->lock);
    return NULL;
}

Workers *brz_start_workers(uint32_t count) {
    Workers *workers = calloc(1, sizeof *workers);
    if (!workers) {
        return NULL;
    }
    pthread_mutex_init(&workers->lock, NULL);
    pthread_cond_init(&workers->has_work, NULL);
    pthread_cond_init(&workers->is_done, NULL);
    /* With fewer threads than asked for, the results are still the same. */
    while (workers->thread_count + 1 < count &&
           pthread_create(&workers->threads[workers->thread_count], NULL, work, workers) == 0) {
        workers->thread_count++;
    }
    return workers;
}

void brz_stop_workers(Workers *workers) {
    if (!workers) {
        return;
    }
    pthread_mutex_lock(&workers->lock);
    workers->is_stopping = true;
    pthread_cond_broadcast(&workers->has_work);
    pthread_mutex_unlock(&workers->lock);
    for (uint32_t i = 0; i < workers->thread_count; i++) {
        pthread_join(workers->threads[i], NULL);
    }
    pthread_cond_destroy(&workers->has_work);
    pthread_cond_destroy(&workers->is_done);
    pthread_mutex_destroy(&workers->lock);
    free(workers);
}

void brz_share_among_workers(void *user, brz_task_fn *task, void *task_data, uint32_t count) {
    Workers *workers = user;
    pthread_mutex_lock(&workers->lock);
    workers->task = task;
    workers->task_data = task_data;
    workers->count = count;
    workers->taken = 0;
    workers->finished = 0;
    pthread_cond_broadcast(&workers->has_work);
    take_items(workers);
    while (workers->finished < count) {
        pthread_cond_wait(&workers->is_done, &workers->lock);
    }
    pthread_mutex_unlock(&workers->lock);
}
