/* A child counts its steps in shared memory, which tells a slow run from one that hangs and says
 * where a crash happened. It leaves its report in a nameless file, so it never blocks on a pipe. */
#define _DEFAULT_SOURCE /* for MAP_ANONYMOUS */

#include "app/regression/batch.h"

#include "app/command/progress.h"
#include "app/regression/report.h"
#include "app/text.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

typedef struct Pulse {
    _Atomic uint64_t step; /* the one under way; 0 in the set-up */
    _Atomic double progress;
} Pulse;

typedef struct Job {
    pid_t process; /* 0 while the slot is free */
    size_t index;
    FILE *report;
    Pulse *pulse;
    uint64_t step_seen;
    double start, last_sign_of_life;
    bool has_hung;
} Job;

static json_t *play(const RunPlan *plan, Depth depth, Pulse *pulse) {
    brz_scene *scene = brz_declare_scene(plan);
    if (!scene) {
        return NULL;
    }
    json_t *timeline = depth == DEPTH_TIMELINE ? json_array() : NULL;
    bool is_sound = depth != DEPTH_DECLARE && brz_start_scene(scene);
    while (is_sound) {
        if (timeline) {
            json_array_append_new(timeline, brz_report_step(scene));
        }
        pulse->step = scene->step + 1;
        pulse->progress = scene_progress(scene);
        is_sound = !scene_is_over(scene) && brz_step_scene(scene, NULL, NULL);
    }
    json_t *report = brz_report_run(scene);
    json_object_set_new(report, "is_bad_input", json_boolean(scene->fault == FAULT_BAD_INPUT));
    if (timeline) {
        json_object_set_new(report, "timeline", timeline);
        json_object_set_new(report, "tolerances", brz_report_tolerances(scene));
    }
    brz_end_scene(scene);
    return report;
}

static _Noreturn void be_child(const Batch *batch, const Job *job) {
#ifdef __linux__
    (void)prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    /* What a scene prints must stay out of the command's own output. */
    (void)dup2(STDERR_FILENO, STDOUT_FILENO);
    RunPlan plan = batch->plan(batch->user, job->index);
    json_t *report = play(&plan, batch->depth, job->pulse);
    bool is_written = json_dumpf(report, job->report, JSON_COMPACT) == 0;
    _exit(fflush(NULL) == 0 && is_written ? 0 : 1);
}

static bool start_job(const Batch *batch, Job *job, size_t index) {
    double now = brz_clock();
    *job = (Job){.index = index, .pulse = job->pulse, .start = now, .last_sign_of_life = now};
    job->pulse->step = 0;
    job->pulse->progress = 0;
    job->report = tmpfile();
    if (!job->report) {
        return false;
    }
    (void)fflush(NULL);
    pid_t process = fork();
    if (process == 0) {
        be_child(batch, job);
    }
    if (process < 0) {
        int cause = errno;
        (void)fclose(job->report);
        errno = cause;
        return false;
    }
    job->process = process;
    return true;
}

static json_t *describe_death(const Batch *batch, const Job *job, int status) {
    char place[48] = "in its set-up";
    if (job->pulse->step > 0) {
        (void)snprintf(place, sizeof place, "in step %" PRIu64, (uint64_t)job->pulse->step);
    }
    if (job->has_hung) {
        return brz_json_format("hung %s, and was stopped after %g s", place, batch->timeout);
    }
    if (WIFSIGNALED(status)) {
        return brz_json_format("crashed %s: %s", place, strsignal(WTERMSIG(status)));
    }
    return brz_json_format("exited %s with status %d", place, WEXITSTATUS(status));
}

static void finish_job(const Batch *batch, Job *job, int status) {
    rewind(job->report);
    bool has_ended_well = WIFEXITED(status) && WEXITSTATUS(status) == 0;
    json_t *report = has_ended_well ? json_loadf(job->report, 0, NULL) : NULL;
    (void)fclose(job->report);
    if (!report) {
        RunPlan plan = batch->plan(batch->user, job->index);
        report = json_pack("{so so sb so}", "scene", brz_json_text(plan.program.name), "seed",
                           brz_json_seed(plan.seed), "passed", 0, "error",
                           describe_death(batch, job, status));
    }
    json_object_set_new(report, "elapsed",
                        json_real(round(1e3 * (brz_clock() - job->start)) / 1e3));
    batch->finish(batch->user, job->index, report);
    json_decref(report);
    job->process = 0;
}

/* True once the job has ended. */
static bool poll_job(const Batch *batch, Job *job, int *status) {
    if (waitpid(job->process, status, WNOHANG) != 0) {
        return true;
    }
    uint64_t step = job->pulse->step;
    if (step != job->step_seen) {
        job->step_seen = step;
        job->last_sign_of_life = brz_clock();
    } else if (brz_clock() > job->last_sign_of_life + batch->timeout) {
        job->has_hung = true;
        (void)kill(job->process, SIGKILL);
    }
    return false;
}

/* Returns 0, or the errno with which not even one process could be started. */
static int supervise(const Batch *batch, Job *jobs, size_t job_count, Progress *progress) {
    size_t started = 0;
    size_t finished = 0;
    while (finished < batch->count) {
        double under_way = 0;
        for (Job *job = jobs; job < jobs + job_count; job++) {
            int status = 0;
            if (job->process && poll_job(batch, job, &status)) {
                brz_hide_progress(progress);
                finish_job(batch, job, status);
                finished++;
            }
            if (!job->process && started < batch->count) {
                if (start_job(batch, job, started)) {
                    started++;
                } else if (started == finished) {
                    return errno;
                }
            }
            under_way += job->process ? job->pulse->progress : 0;
        }
        brz_show_progress(progress, ((double)finished + under_way) / (double)batch->count);
        (void)nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
    }
    return 0;
}

Exit brz_run_batch(Invocation *invocation, const Batch *batch) {
    size_t job_count = batch->jobs;
    if (job_count == 0) {
        job_count = (size_t)clamp((double)sysconf(_SC_NPROCESSORS_ONLN), 1, MAX_JOBS);
    }
    Job *jobs = SCRATCH_ZEROED(&invocation->context.scratch, Job, job_count);
    Pulse *pulses = mmap(NULL, job_count * sizeof *pulses, PROT_READ | PROT_WRITE,
                         MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (pulses == MAP_FAILED) {
        return brz_complain(invocation, "cannot share memory with the runs: %s", strerror(errno));
    }
    for (size_t i = 0; i < job_count; i++) {
        jobs[i].pulse = &pulses[i];
    }
    /* If the caller ignored it, children would end unseen. */
    (void)signal(SIGCHLD, SIG_DFL);
    Progress progress = brz_start_progress(invocation->command->name);
    int error = supervise(batch, jobs, job_count, &progress);
    brz_hide_progress(&progress);
    (void)munmap(pulses, job_count * sizeof *pulses);
    return error ? brz_complain(invocation, "cannot start a run: %s", strerror(error)) : EXIT_DONE;
}

const char *brz_complaint_in(Arena *arena, const json_t *report) {
    if (!json_is_true(json_object_get(report, "is_bad_input"))) {
        return NULL;
    }
    return brz_format(arena, "%s: %s", brz_text_in(report, "scene"), brz_text_in(report, "error"));
}

typedef struct Inquiry {
    Arena *arena;
    RunPlan *plans;
    size_t count;
    json_t *settings; /* of all the scenes together */
    const char *complaint;
    bool is_complete; /* every scene got as far as naming its settings */
} Inquiry;

static const char *key_of(Arena *arena, const char *setting) {
    return brz_format(arena, "%.*s", (int)strcspn(setting, "="), setting);
}

static RunPlan plan_inquiry(void *user, size_t index) {
    const Inquiry *inquiry = user;
    RunPlan plan = inquiry->plans[index];
    plan.allows_unknown_settings = inquiry->count > 1;
    return plan;
}

static void finish_inquiry(void *user, size_t index, json_t *report) {
    Inquiry *inquiry = user;
    json_t *declared = json_object_get(report, "settings");
    if (!inquiry->complaint) {
        inquiry->complaint = brz_complaint_in(inquiry->arena, report);
    }
    if (json_object_update(inquiry->settings, declared) != 0) {
        inquiry->is_complete = false;
        return;
    }
    Words given = inquiry->plans[index].settings;
    Words kept = {0};
    for (size_t i = 0; i < given.count; i++) {
        if (json_object_get(declared, key_of(inquiry->arena, given.items[i]))) {
            brz_add_word(inquiry->arena, &kept, given.items[i]);
        }
    }
    inquiry->plans[index].settings = kept;
}

Exit brz_check_plans(Invocation *invocation, const Batch *batch, RunPlan *plans, size_t count,
                     Words given) {
    Arena *arena = &invocation->context.scratch;
    Inquiry inquiry = {arena, plans, count, json_object(), NULL, true};
    Batch declarations = {count,    DEPTH_DECLARE, batch->jobs,   batch->timeout,
                          &inquiry, plan_inquiry,  finish_inquiry};
    Exit status = brz_run_batch(invocation, &declarations);
    if (status == EXIT_DONE && inquiry.complaint) {
        status = brz_complain(invocation, "%s", inquiry.complaint);
    }
    for (size_t i = 0; status == EXIT_DONE && inquiry.is_complete && i < given.count; i++) {
        const char *key = key_of(arena, given.items[i]);
        if (!json_object_get(inquiry.settings, key)) {
            status = brz_complain(invocation, "none of these scenes has a setting '%s'", key);
        }
    }
    json_decref(inquiry.settings);
    return status;
}
