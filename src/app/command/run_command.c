#include "app/command/plan_flags.h"
#include "app/command/progress.h"
#include "app/regression/report.h"
#include "app/regression/results.h"
#include "app/regression/trace.h"
#include "io/file.h"

#include <brisance/snapshot.h>

typedef struct Run {
    Invocation *invocation;
    const char *png_path, *glb_path, *trace_path, *save_path, *load_path;
    brz_scene *scene;
    Film *film;       /* if a picture or an animation is wanted */
    json_t *timeline; /* if a trace is */
    json_t *report;
} Run;

static void pass_event(void *film, const brz_event *event) {
    brz_film_note_event(film, event);
}

static brz_status start_film(Run *run, brz_error *error) {
    Subject subject = brz_scene_subject(run->scene);
    double steps = (double)(run->scene->last_step - run->scene->step);
    FilmPlan plan = {.wants_sheet = run->png_path != NULL,
                     .wants_animation = run->glb_path != NULL,
                     .end_time = brz_world_time(subject.world) + steps / run->scene->plan.hz,
                     .options = *run->invocation->picture};
    return brz_film_start(&subject, &plan, &run->film, error);
}

static brz_status play(Run *run, brz_error *error) {
    brz_scene *scene = run->scene;
    brz_status status = run->png_path || run->glb_path ? start_film(run, error) : BRZ_OK;
    Progress progress = brz_start_progress(scene->plan.program.name);
    while (status == BRZ_OK) {
        if (run->timeline) {
            json_array_append_new(run->timeline, brz_report_step(scene));
        }
        if (scene_is_over(scene) ||
            !brz_step_scene(scene, run->film ? pass_event : NULL, run->film)) {
            break;
        }
        status = run->film ? brz_film_note_step(run->film, error) : BRZ_OK;
        brz_show_progress(&progress, scene_progress(scene));
    }
    brz_hide_progress(&progress);
    return status;
}

static brz_status write_snapshot(const Run *run, Context *context) {
    brz_world *world = run->scene->world;
    const void *bytes = NULL;
    size_t size = 0;
    brz_status status = brz_world_save(world, &bytes, &size);
    return status == BRZ_OK
               ? brz_write_file(context, run->save_path, bytes, size)
               : FAIL(context, status, "%s: %s", run->save_path, brz_world_error(world));
}

/* A run that failed is written too: it is the one that someone will want to look at. */
static brz_status write_files(const Run *run, Context *context) {
    if (run->trace_path) {
        OutputFile file = {0};
        TRY(brz_output_open(context, run->trace_path, &file));
        brz_print_trace(file.stream, run->report, run->timeline);
        TRY(brz_output_commit(context, &file));
    }
    if (run->png_path) {
        TRY(brz_film_write_png(run->film, run->png_path, &context->error));
    }
    if (run->glb_path) {
        TRY(brz_film_write_glb(run->film, run->glb_path, &context->error));
    }
    return run->save_path ? write_snapshot(run, context) : BRZ_OK;
}

static void print_figures(const char *heading, json_t *figures, bool with_zeros) {
    const char *separator = "";
    const char *name = NULL;
    json_t *value = NULL;
    printf("  %-9s", heading);
    json_object_foreach(figures, name, value) {
        if (with_zeros || json_number_value(value) != 0) {
            printf("%s%s %.6g", separator, name,
                   json_is_null(value) ? NAN : json_number_value(value));
            separator = ", ";
        }
    }
    printf("%s\n", *separator ? "" : "none");
}

static void print_findings(FILE *file, json_t *report) {
    size_t index = 0;
    json_t *entry = NULL;
    json_array_foreach(json_object_get(report, "skipped"), index, entry) {
        (void)fprintf(file, "  skipped  %s: the run does not cover %g to %g s\n",
                      brz_text_in(entry, "check"), brz_number_in(entry, "from"),
                      brz_number_in(entry, "to"));
    }
    json_t *problems = brz_list_problems(report);
    json_array_foreach(problems, index, entry) {
        (void)fprintf(file, "  FAILED   %s\n", json_string_value(entry));
    }
    json_decref(problems);
}

static void print_summary(const Run *run) {
    json_t *report = run->report;
    const brz_scene *scene = run->scene;
    printf("%s%s%s\n", scene->plan.program.name, *scene->summary ? ": " : "", scene->summary);
    printf("  run      %g s in %.0f steps, hash %s\n", brz_number_in(report, "seconds"),
           brz_number_in(report, "steps"), brz_text_in(report, "hash"));
    printf("  pieces   %.0f\n", brz_number_in(report, "pieces"));
    print_figures("events", json_object_get(report, "events"), false);
    print_figures("metrics", json_object_get(report, "metrics"), true);
    printf("  step     %.2f ms median, %.2f ms worst\n", brz_number_in(report, "step_ms_median"),
           brz_number_in(report, "step_ms_worst"));
    const char *paths[] = {run->png_path, run->glb_path, run->trace_path, run->save_path};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        if (paths[i]) {
            printf("  wrote    %s\n", paths[i]);
        }
    }
    print_findings(stdout, report);
    printf("%s: %llu of %.0f expectations met\n", scene_has_passed(scene) ? "passed" : "FAILED",
           (unsigned long long)scene->passed_count, brz_number_in(report, "expectations"));
}

static Exit resume(const Run *run) {
    Context *context = &run->invocation->context;
    char *bytes = NULL;
    size_t size = 0;
    if (brz_read_file(context, run->load_path, &bytes, &size) != BRZ_OK) {
        return brz_complain(run->invocation, "%s", context->error.message);
    }
    brz_resume_scene(run->scene, run->load_path, bytes, size);
    brz_free(context, bytes);
    return brz_complain_of_scene(run->invocation, run->scene);
}

static Exit perform(Run *run) {
    Invocation *invocation = run->invocation;
    Context *context = &invocation->context;
    if (!run->scene || !brz_start_scene(run->scene)) {
        return brz_complain_of_scene(invocation, run->scene);
    }
    if (run->load_path) {
        TRY_EXIT(resume(run));
    }
    if (play(run, &context->error) != BRZ_OK) {
        return brz_complain(invocation, "%s", context->error.message);
    }
    if (run->scene->fault == FAULT_BAD_INPUT) {
        return brz_complain_of_scene(invocation, run->scene);
    }
    run->report = brz_report_run(run->scene);
    if (write_files(run, context) != BRZ_OK) {
        return brz_complain(invocation, "%s", context->error.message);
    }
    if (invocation->wants_json) {
        print_findings(stderr, run->report);
        brz_print_json(json_incref(run->report));
    } else {
        print_summary(run);
    }
    return scene_has_passed(run->scene) ? EXIT_DONE : EXIT_FAILED;
}

static Flag file_flag(const char *name, const char *help, const char **path) {
    return (Flag){
        .name = name, .placeholder = "FILE", .help = help, .kind = FLAG_TEXT, .value = path};
}

static Exit run_command(Invocation *invocation) {
    Run run = {.invocation = invocation};
    RunPlan plan = DEFAULT_PLAN;
    PictureOptions picture = {0};
    invocation->picture = &picture;
    const Flag flags[] = {
        SECONDS_FLAG(&plan),
        HZ_FLAG(&plan),
        SEED_FLAG(&plan),
        SET_FLAG(&plan),
        MODEL_FLAGS(&plan.model),
        WORKERS_FLAG(&plan),
        file_flag("--load", "go on from a snapshot of this scene", &run.load_path),
        file_flag("--save", "write a snapshot of the last moment", &run.save_path),
        file_flag("--trace", "write each step as a row of CSV", &run.trace_path),
        file_flag("--glb", "write the run as an animated glTF", &run.glb_path),
        file_flag("--png", "draw a sheet of moments", &run.png_path)};
    if (!brz_read_flags(invocation, flags, COUNT_OF(flags))) {
        return invocation->exit;
    }
    if (invocation->picture_flag && !run.png_path && !run.glb_path) {
        return brz_complain(invocation, "%s needs --png", invocation->picture_flag);
    }
    TRY_EXIT(brz_load_scene(invocation, invocation->operands.items[0], &plan.program));
    TRY_EXIT(brz_check_output(invocation, run.png_path));
    TRY_EXIT(brz_check_output(invocation, run.glb_path));
    TRY_EXIT(brz_check_output(invocation, run.trace_path));
    TRY_EXIT(brz_check_output(invocation, run.save_path));
    run.timeline = run.trace_path ? json_array() : NULL;
    run.scene = brz_declare_scene(&plan);
    Exit status = perform(&run);
    brz_film_destroy(run.film);
    brz_end_scene(run.scene);
    json_decref(run.timeline);
    json_decref(run.report);
    return status;
}

const Command brz_run_command = {
    "run", "SCENE|FILE.c", "Simulate a scene and judge its expectations", 1, 1, run_command};
