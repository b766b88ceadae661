#include "support/check.h"

#include "base/context.h"
#include "base/platform.h"
#include "base/vector.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void check_status(const brz_world *world, brz_status status, brz_status wanted, const char *words,
                  const char *file, int line) {
    const char *message = status == BRZ_OK ? "" : brz_world_error(world);
    if (status != wanted || !strstr(message, words)) {
        print_error("got status %d \"%s\", wanted %d \"%s\"\n", status, message, wanted, words);
        _fail(file, line);
    }
}

void check_between(double value, double low, double high, const char *name, const char *file,
                   int line) {
    if (!(value >= low && value <= high)) {
        print_error("%s is %.9g, wanted %.9g to %.9g\n", name, value, low, high);
        _fail(file, line);
    }
}

void check_near(double value, double wanted, double tolerance, const char *name, const char *file,
                int line) {
    check_between(value, wanted - tolerance, wanted + tolerance, name, file, line);
}

void check_near_vector(Vec3 value, Vec3 wanted, double tolerance, const char *name,
                       const char *file, int line) {
    if (!(v3_distance(value, wanted) <= tolerance)) {
        print_error("%s is (%.9g, %.9g, %.9g), wanted (%.9g, %.9g, %.9g) within %g\n", name,
                    value.x, value.y, value.z, wanted.x, wanted.y, wanted.z, tolerance);
        _fail(file, line);
    }
}

/* Each block starts with its size, padded to keep the alignment. */
enum { HEADER = 16 };

static void *ledger_allocate(void *user, size_t size) {
    Ledger *ledger = user;
    char *block =
        ++ledger->calls == ledger->failing_call ? NULL : brz_system_allocate(HEADER + size);
    if (!block) {
        return NULL;
    }
    memcpy(block, &size, sizeof size);
    ledger->live_blocks++;
    ledger->live_bytes += size;
    if (ledger->live_bytes > ledger->peak_bytes) {
        ledger->peak_bytes = ledger->live_bytes;
    }
    return block + HEADER;
}

static void ledger_free(void *user, void *memory) {
    Ledger *ledger = user;
    char *block = (char *)memory - HEADER;
    size_t size;
    memcpy(&size, block, sizeof size);
    ledger->live_blocks--;
    ledger->live_bytes -= size;
    brz_system_free(block);
}

brz_world_def world_def_with_ledger(Ledger *ledger) {
    brz_world_def def = brz_world_def_default();
    def.allocate = ledger_allocate;
    def.free = ledger_free;
    def.allocator_user = ledger;
    return def;
}

typedef struct Worker {
    pthread_t thread;
    brz_task_fn *task;
    void *data;
    uint32_t index;
} Worker;

#if defined(__EMSCRIPTEN__) && !defined(__EMSCRIPTEN_PTHREADS__)

/* There are no threads, so the workers take turns, from the last. */
static void run_on_threads(void *user, brz_task_fn *task, void *data, uint32_t count) {
    (void)user;
    while (count-- > 0) {
        task(data, count);
    }
}

#else

static void *run_worker(void *argument) {
    const Worker *worker = argument;
    worker->task(worker->data, worker->index);
    return NULL;
}

static void run_on_threads(void *user, brz_task_fn *task, void *data, uint32_t count) {
    (void)user;
    Worker workers[64];
    for (uint32_t i = 0; i < count; i++) {
        workers[i] = (Worker){.task = task, .data = data, .index = i};
        assert_int_equal(pthread_create(&workers[i].thread, NULL, run_worker, &workers[i]), 0);
    }
    for (uint32_t i = 0; i < count; i++) {
        pthread_join(workers[i].thread, NULL);
    }
}

#endif

void free_scratch(brz_world *world) {
    brz_arena_free(&context_of(world)->scratch);
}

brz_world_def world_def_with_threads(uint32_t workers) {
    brz_world_def def = brz_world_def_default();
    def.parallel_for = run_on_threads;
    def.workers = workers;
    return def;
}

brz_world *new_bare_world(const brz_world_def *def) {
    brz_world *world = NULL;
    brz_error error;
    if (brz_world_create(def, &world, &error) != BRZ_OK) {
        fail_msg("%s", error.message);
    }
    return world;
}

const char *test_model(const char *name) {
    static char path[4096];
    const char *folder = getenv("BRZ_TEST_MODELS");
    if (!folder || !*folder) {
        print_message("BRZ_TEST_MODELS is not set\n");
        skip();
    }
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}
