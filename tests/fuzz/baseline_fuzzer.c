/* Baselines: read, and then compared both ways with a small run and with themselves. */
#include "app/regression/baseline.h"
#include "app/regression/compare.h"
#include "fuzz/fuzz.h"
#include "support/art.h"

#include <stdio.h>

#define ROW "\"hash\":\"0123456789abcdef\",\"poses\":\"01234567\",\"meshes\":\"89abcdef\""
static const char run[] =
    "{\"hz\":60,\"steps\":1,\"hash\":\"0123456789abcdef\",\"settings\":{\"speed\":20},"
    "\"events\":{\"demolition\":1},\"metrics\":{\"pieces\":9},\"timeline\":[{\"step\":0," ROW "},"
    "{\"step\":1," ROW ",\"events\":{\"demolition\":1},\"metrics\":{\"pieces\":9}}]}";

static brz_status read_and_compare(Arena *arena, void *folder) {
    json_t *baseline = NULL;
    RunPlan plan = {0};
    const char *source = NULL;
    TRY(brz_read_baseline(arena->context, folder, "wall", &baseline, &plan, &source));
    assert_in_range(plan.hz, 1, HIGHEST_HZ);
    json_t *problems = json_array();
    assert_int_equal(brz_compare_exactly(arena, baseline, baseline, problems), -1);
    json_t *report = json_loads(run, 0, NULL);
    long long step = brz_compare_exactly(arena, baseline, report, problems);
    assert_int_equal(step >= 0, json_array_size(problems) > 0);
    json_array_clear(problems);
    step = brz_compare_roughly(arena, baseline, report, 0.25, problems);
    assert_int_equal(step >= 0, json_array_size(problems) > 0);
    json_decref(report);
    json_decref(problems);
    json_decref(baseline);
    return BRZ_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    write_scratch_file("wall.json", data, size);
    char folder[1024];
    (void)snprintf(folder, sizeof folder, "%s", scratch_file(""));
    Context context;
    brz_context_init(&context);
    if (brz_arena_run(&context.scratch, read_and_compare, folder) != BRZ_OK) {
        assert_non_null(strstr(context.error.message, "wall.json is not a baseline"));
    }
    brz_context_free(&context);
    return 0;
}
