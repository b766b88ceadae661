#include "app/regression/results.h"

#include "app/regression/junit.h"
#include "app/regression/report.h"
#include "app/text.h"
#include "io/file.h"

#include <inttypes.h>
#include <sys/stat.h>

Exit brz_check_output(Invocation *invocation, const char *path) {
    OutputFile file = {0};
    struct stat found;
    /* Opening a pipe just to close it would end its reader. */
    if (!path || (stat(path, &found) == 0 && S_ISFIFO(found.st_mode))) {
        return EXIT_DONE;
    }
    if (brz_output_open(&invocation->context, path, &file) != BRZ_OK) {
        return brz_complain(invocation, "%s", invocation->context.error.message);
    }
    brz_output_discard(&invocation->context, &file);
    return EXIT_DONE;
}

Exit brz_open_results(Results *results, size_t count) {
    TRY_EXIT(brz_check_output(results->invocation, results->junit_path));
    results->runs = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(results->runs, json_null());
    }
    return EXIT_DONE;
}

json_t *brz_add_result(Results *results, size_t index, const char *name, const json_t *report) {
    static const char *const keys[] = {"scene", "seed",  "passed", "error",
                                       "hash",  "steps", "elapsed"};
    json_t *result = json_pack("{so}", "name", brz_json_text(name));
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (json_object_get(report, keys[i])) {
            json_object_set(result, keys[i], json_object_get(report, keys[i]));
        }
    }
    json_object_set_new(result, "problems", brz_list_problems(report));
    json_array_set_new(results->runs, index, result);
    return json_array_get(results->runs, index);
}

void brz_announce_result(const Results *results, json_t *result, const char *repeat,
                         bool is_quiet) {
    json_t *problems = json_object_get(result, "problems");
    bool has_passed = json_array_size(problems) == 0;
    json_object_set_new(result, "passed", json_boolean(has_passed));
    if (has_passed && (is_quiet || results->invocation->wants_json)) {
        return;
    }
    FILE *file = results->invocation->wants_json ? stderr : stdout;
    const char *note = brz_text_in(result, "note");
    (void)fprintf(file, "%-7s%s%s%s\n", has_passed ? "ok" : "FAILED", brz_text_in(result, "name"),
                  *note ? ": " : "", note);
    size_t index = 0;
    json_t *problem = NULL;
    json_array_foreach(problems, index, problem) {
        (void)fprintf(file, "         %s\n", json_string_value(problem));
    }
    if (!has_passed) {
        json_object_set_new(result, "repeat", brz_json_text(repeat));
        (void)fprintf(file, "         repeat with: %s\n", repeat);
    }
    (void)fflush(file);
}

static brz_status write_junit(const Results *results) {
    Context *context = &results->invocation->context;
    OutputFile file = {0};
    TRY(brz_output_open(context, results->junit_path, &file));
    brz_print_junit(file.stream, results->invocation->command->name, results->runs);
    return brz_output_commit(context, &file);
}

static Exit print_totals(const Results *results) {
    size_t count = json_array_size(results->runs);
    size_t failed = 0;
    for (size_t i = 0; i < count; i++) {
        failed += !json_is_true(json_object_get(json_array_get(results->runs, i), "passed"));
    }
    if (results->invocation->wants_json) {
        brz_print_json(json_pack("{sb sI sI sO}", "passed", failed == 0, "runs", (json_int_t)count,
                                 "failed", (json_int_t)failed, "results", results->runs));
    } else {
        printf("%zu of %zu passed\n", count - failed, count);
    }
    return failed > 0 ? EXIT_FAILED : EXIT_DONE;
}

Exit brz_close_results(Results *results, Exit status) {
    Invocation *invocation = results->invocation;
    if (status == EXIT_DONE && results->junit_path && write_junit(results) != BRZ_OK) {
        status = brz_complain(invocation, "%s", invocation->context.error.message);
    }
    if (status == EXIT_DONE) {
        status = print_totals(results);
    }
    json_decref(results->runs);
    return status;
}

const char *brz_command_for_plan(const Invocation *invocation, Arena *arena, const RunPlan *plan) {
    const char *scene = plan->program.source ? plan->program.source : plan->program.name;
    Words words = {0};
    brz_add_word(arena, &words, invocation->program);
    brz_add_word(arena, &words, "run");
    brz_add_word(arena, &words, *scene == '-' ? brz_format(arena, "./%s", scene) : scene);
    brz_add_word(arena, &words, "--seed");
    brz_add_word(arena, &words, brz_format(arena, "%" PRIu64, plan->seed));
    if (plan->hz != DEFAULT_HZ) {
        brz_add_word(arena, &words, "--hz");
        brz_add_word(arena, &words, brz_format(arena, "%u", plan->hz));
    }
    if (plan->has_seconds) {
        brz_add_word(arena, &words, "--seconds");
        brz_add_word(arena, &words, brz_format(arena, "%.15g", plan->seconds));
    }
    if (plan->model.has_up) {
        brz_add_word(arena, &words, "--up");
        brz_add_word(arena, &words, axis_name(plan->model.up));
    }
    if (plan->model.scale > 0) {
        brz_add_word(arena, &words, "--scale");
        brz_add_word(arena, &words, brz_format(arena, "%.15g", plan->model.scale));
    }
    for (size_t i = 0; i < plan->settings.count; i++) {
        brz_add_word(arena, &words, "--set");
        brz_add_word(arena, &words, plan->settings.items[i]);
    }
    return brz_join_for_shell(arena, words);
}
