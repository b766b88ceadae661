#include "app/regression/baseline.h"

#include "app/configuration.h"
#include "app/regression/report.h"
#include "app/text.h"
#include "io/file.h"

#include <brisance/bullet.h>

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#ifdef __GLIBC__
#include <gnu/libc-version.h>
#endif

static const char format_name[] = "brisance baseline";
enum { FORMAT_VERSION = 1 };

json_t *brz_describe_build(void) {
    json_t *bullet = brz_json_format("%u %s", brz_bullet_version(), brz_bullet_precision());
    json_t *build = json_pack("{ss so ss ss ss}", "brisance", brz_version(), "bullet", bullet,
                              "compiler", BRZ_COMPILER_DESCRIPTION, "flags", BRZ_FLAGS_DESCRIPTION,
                              "system", BRZ_SYSTEM_DESCRIPTION);
#ifdef __GLIBC__
    /* Bullet calls libm's sine and cosine. */
    json_object_set_new(build, "libc", brz_json_format("glibc %s", gnu_get_libc_version()));
#endif
    return build;
}

const char *brz_baseline_path(Arena *arena, const char *folder, const char *scene) {
    return brz_format(arena, "%s%s%s.json", folder, brz_ends_with(folder, "/") ? "" : "/", scene);
}

/* `path` as seen from `folder`, so that a checkout can move. */
static const char *relative_path(Arena *arena, const char *folder, const char *path) {
    char from[PATH_MAX];
    char to[PATH_MAX];
    if (!realpath(folder, from) || !realpath(path, to)) {
        return path;
    }
    const char *base = brz_format(arena, "%s/", strcmp(from, "/") == 0 ? "" : from);
    size_t shared = 0;
    for (size_t i = 0; base[i] && base[i] == to[i]; i++) {
        shared = base[i] == '/' ? i + 1 : shared;
    }
    const char *relative = brz_format(arena, "%s", to + shared);
    for (const char *c = base + shared; *c; c++) {
        relative = *c == '/' ? brz_format(arena, "../%s", relative) : relative;
    }
    return relative;
}

static json_t *describe_plan(const RunPlan *plan) {
    json_t *given = json_array();
    for (size_t i = 0; i < plan->settings.count; i++) {
        json_array_append_new(given, brz_json_text(plan->settings.items[i]));
    }
    return json_pack("{so si so* ss* so* so}", "seed", brz_json_seed(plan->seed), "hz",
                     (int)plan->hz, "seconds", plan->has_seconds ? json_real(plan->seconds) : NULL,
                     "up", plan->model.has_up ? axis_name(plan->model.up) : NULL, "scale",
                     plan->model.scale > 0 ? json_real(plan->model.scale) : NULL, "set", given);
}

static void print_member(FILE *file, const char *key, const json_t *value) {
    (void)fprintf(file, "  \"%s\": ", key);
    (void)json_dumpf(value, file, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    (void)fputs(",\n", file);
}

/* One line for each member and each step, so that it reads and diffs well. */
static void print_baseline(FILE *file, json_t *heading, json_t *report) {
    static const char *const keys[] = {"settings", "steps",   "hash",
                                       "events",   "metrics", "tolerances"};
    (void)fputs("{\n", file);
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(heading, key, value) {
        print_member(file, key, value);
    }
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        print_member(file, keys[i], json_object_get(report, keys[i]));
    }
    (void)fputs("  \"timeline\": [", file);
    size_t index = 0;
    json_array_foreach(json_object_get(report, "timeline"), index, value) {
        (void)fputs(index > 0 ? ",\n    " : "\n    ", file);
        (void)json_dumpf(value, file, JSON_REAL_PRECISION(15));
    }
    (void)fputs("\n  ]\n}\n", file);
}

brz_status brz_write_baseline(Context *context, const char *folder, const RunPlan *plan,
                              json_t *report) {
    Arena *arena = &context->scratch;
    const char *source = plan->program.source;
    source = source ? relative_path(arena, folder, source) : NULL;
    OutputFile file = {0};
    TRY(brz_output_open(context, brz_baseline_path(arena, folder, plan->program.name), &file));
    json_t *heading =
        json_pack("{ss si sO so* so so}", "format", format_name, "version", FORMAT_VERSION, "scene",
                  json_object_get(report, "scene"), "source", source ? brz_json_text(source) : NULL,
                  "build", brz_describe_build(), "run", describe_plan(plan));
    print_baseline(file.stream, heading, report);
    json_decref(heading);
    return brz_output_commit(context, &file);
}

#define MALFORMED(context, ...) FAIL(context, BRZ_ERROR_FORMAT, __VA_ARGS__)

static bool is_hash(const json_t *value, size_t digits) {
    return json_string_length(value) == digits &&
           strspn(json_string_value(value), "0123456789abcdef") == digits;
}

/* Null stands for a figure that was not finite. */
static bool holds_figures(json_t *object) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(object, key, value) {
        if (!json_is_number(value) && !json_is_null(value)) {
            return false;
        }
    }
    return json_is_object(object);
}

static brz_status validate_timeline(Context *context, json_t *baseline) {
    json_t *timeline = json_object_get(baseline, "timeline");
    json_int_t steps = json_integer_value(json_object_get(baseline, "steps"));
    if (steps < 0 || json_array_size(timeline) != (size_t)steps + 1) {
        return MALFORMED(context,
                         "\"timeline\" needs a row for the start and for each of %lld steps",
                         (long long)steps);
    }
    size_t index = 0;
    json_t *row = NULL;
    json_array_foreach(timeline, index, row) {
        json_t *events = json_object_get(row, "events");
        json_t *metrics = json_object_get(row, "metrics");
        if (brz_number_in(row, "step") != (double)index ||
            !is_hash(json_object_get(row, "hash"), 16) ||
            !is_hash(json_object_get(row, "poses"), 8) ||
            !is_hash(json_object_get(row, "meshes"), 8) || (events && !holds_figures(events)) ||
            (metrics && !holds_figures(metrics))) {
            return MALFORMED(context, "the row for step %zu of \"timeline\" is damaged", index);
        }
    }
    return BRZ_OK;
}

static brz_status validate(Context *context, json_t *baseline, const char *scene) {
    json_t *version = json_object_get(baseline, "version");
    if (strcmp(brz_text_in(baseline, "format"), format_name) != 0 || !json_is_integer(version)) {
        return MALFORMED(context, "it has no \"format\": \"%s\" and \"version\"", format_name);
    }
    if (json_integer_value(version) != FORMAT_VERSION) {
        return MALFORMED(context, "its version is %lld, and this command reads version %d",
                         (long long)json_integer_value(version), FORMAT_VERSION);
    }
    const struct {
        const char *key;
        bool is_sound;
    } members[] = {{"build", json_is_object(json_object_get(baseline, "build"))},
                   {"settings", json_is_object(json_object_get(baseline, "settings"))},
                   {"steps", json_is_integer(json_object_get(baseline, "steps"))},
                   {"hash", is_hash(json_object_get(baseline, "hash"), 16)},
                   {"events", holds_figures(json_object_get(baseline, "events"))},
                   {"metrics", holds_figures(json_object_get(baseline, "metrics"))},
                   {"tolerances", holds_figures(json_object_get(baseline, "tolerances"))}};
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        if (!members[i].is_sound) {
            return MALFORMED(context, "\"%s\" is missing or damaged", members[i].key);
        }
    }
    json_t *name = brz_json_text(scene);
    bool is_same_scene = json_equal(name, json_object_get(baseline, "scene"));
    json_decref(name);
    if (!is_same_scene) {
        return MALFORMED(context, "its \"scene\" is '%s'", brz_text_in(baseline, "scene"));
    }
    return validate_timeline(context, baseline);
}

static brz_status read_plan(Context *context, json_t *run, RunPlan *plan) {
    json_t *seed = json_object_get(run, "seed");
    json_t *seconds = json_object_get(run, "seconds");
    json_t *given = json_object_get(run, "set");
    json_int_t hz = json_integer_value(json_object_get(run, "hz"));
    plan->seed = (uint64_t)json_integer_value(seed);
    bool has_seed = json_is_integer(seed) ? json_integer_value(seed) >= 0
                                          : brz_read_whole(brz_text_in(run, "seed"), &plan->seed);
    if (!has_seed || hz < 1 || hz > HIGHEST_HZ || !json_is_array(given)) {
        return MALFORMED(context, "\"run\" needs a \"seed\", a \"set\" and \"hz\" from 1 to %d",
                         HIGHEST_HZ);
    }
    plan->hz = (uint32_t)hz;
    plan->has_seconds = seconds != NULL;
    plan->seconds = json_number_value(seconds);
    if (seconds && (!json_is_number(seconds) || plan->seconds < 0 || plan->seconds > LONGEST_RUN)) {
        return MALFORMED(context, "\"seconds\" must be from 0 to %d", LONGEST_RUN);
    }
    json_t *scale = json_object_get(run, "scale");
    ModelOptions *model = &plan->model;
    *model =
        (ModelOptions){.has_up = json_object_get(run, "up"), .scale = json_number_value(scale)};
    if ((scale && (model->scale < LEAST_SCALE || model->scale > 1 / LEAST_SCALE)) ||
        (model->has_up && !brz_read_axis(brz_text_in(run, "up"), &model->up))) {
        return MALFORMED(context, "\"up\" must be x, y or z, and \"scale\" from %g to %g",
                         LEAST_SCALE, 1 / LEAST_SCALE);
    }
    plan->settings = (Words){0};
    for (size_t i = 0; i < json_array_size(given); i++) {
        const char *setting = json_string_value(json_array_get(given, i));
        if (!setting || !strchr(setting, '=')) {
            return MALFORMED(context, "each entry of \"set\" must be \"KEY=VALUE\"");
        }
        brz_add_word(&context->scratch, &plan->settings, setting);
    }
    return BRZ_OK;
}

brz_status brz_read_baseline(Context *context, const char *folder, const char *scene,
                             json_t **baseline, RunPlan *plan, const char **source) {
    const char *path = brz_baseline_path(&context->scratch, folder, scene);
    char *bytes = NULL;
    size_t size = 0;
    TRY(brz_read_file(context, path, &bytes, &size));
    size_t mark = strncmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    json_error_t error;
    json_t *parsed = json_loadb(bytes + mark, size - mark, JSON_REJECT_DUPLICATES, &error);
    brz_free(context, bytes);
    if (!parsed) {
        return MALFORMED(context, "%s is not a baseline: line %d: %s", path, error.line,
                         error.text);
    }
    if (validate(context, parsed, scene) != BRZ_OK ||
        read_plan(context, json_object_get(parsed, "run"), plan) != BRZ_OK) {
        json_decref(parsed);
        return MALFORMED(context, "%s is not a baseline of %s: %s", path, scene,
                         context->error.message);
    }
    const char *file = brz_text_in(parsed, "source");
    *source = *file == '/' ? file
              : *file      ? brz_format(&context->scratch, "%s/%s", folder, file)
                           : NULL;
    *baseline = parsed;
    return BRZ_OK;
}
