/* Runs the stages of a cut, all at once or in instalments, on as many workers as there are. */
#include "fracture/job.h"

#include "base/tasks.h"
#include "fracture/cut/rough.h"
#include "fracture/piece_set.h"
#include "fracture/portions.h"

/* Workers take this many runs of items each, on average: enough to even out their loads. */
enum { RUNS_A_WORKER = 16 };

typedef void StageItem(Cut *cut, Worker *worker, uint32_t index);

/* `begin` runs on the calling thread, and sets how many items there are. */
typedef struct Stage {
    brz_status (*begin)(FractureJob *job);
    StageItem *item;
    double end; /* the share of all the work that is done when it ends, roughly */
    bool needs_marks;
} Stage;

/* Each has cache lines of its own. */
typedef struct WorkerSlot {
    Worker worker;
    Arena arena;
    char padding[64];
} WorkerSlot;

struct FractureJob {
    Context *context;
    Cut cut;
    WorkerSlot *workers;
    uint32_t stage, item_count, items_done;
    bool stage_begun;
    double goal; /* the share of the work to reach in this instalment */
    /* For a job that outlives a call. */
    Arena arena;
    Mesh *mesh;
    brz_fracture_def def;
    uint32_t cells_done;
    brz_status status;
    Portions portions; /* if there are any, they have jobs of their own, and the cut is not used */
};

typedef struct Shift {
    FractureJob *job;
    const Stage *stage;
    uint32_t end, run;
    uint32_t next; /* shared by the workers */
} Shift;

typedef struct Turn {
    Shift *shift;
    Worker *worker;
} Turn;

static brz_status begin_probes(FractureJob *job) {
    Cut *cut = &job->cut;
    brz_build_diagram(cut->arena, cut->sites.items, cut->sites.count, &cut->diagram);
    brz_prepare_surface(cut);
    job->item_count = brz_plan_probes(cut, job->context->workers);
    return BRZ_OK;
}

static brz_status begin_labels(FractureJob *job) {
    brz_pin_probes(&job->cut);
    job->item_count = brz_plan_batches(&job->cut);
    return BRZ_OK;
}

static brz_status begin_splitting(FractureJob *job) {
    job->item_count = job->cut.batch_count;
    return BRZ_OK;
}

static brz_status begin_joining(FractureJob *job) {
    job->item_count = brz_number_points(&job->cut);
    return BRZ_OK;
}

static brz_status begin_faces(FractureJob *job) {
    job->item_count = brz_outline_faces(&job->cut);
    return BRZ_OK;
}

static brz_status begin_components(FractureJob *job) {
    job->item_count = brz_sort_into_cells(&job->cut);
    return BRZ_OK;
}

static brz_status begin_survey(FractureJob *job) {
    Cut *cut = &job->cut;
    TRY(brz_allocate_piece_set(job->context, brz_form_pieces(cut), &cut->pieces));
    job->item_count = wants_rough_faces(cut->def) ? brz_start_roughening(cut) : 0;
    return BRZ_OK;
}

static brz_status begin_rough_faces(FractureJob *job) {
    job->item_count = job->cut.rough ? brz_plan_rough_faces(&job->cut) : 0;
    return BRZ_OK;
}

static brz_status begin_pieces(FractureJob *job) {
    if (job->cut.rough) {
        brz_make_rough_twin(&job->cut);
        for (uint32_t i = 0; i < job->context->workers; i++) {
            job->workers[i].worker.point_marks = NULL; /* there are more points now */
        }
    }
    job->item_count = job->cut.pieces->piece_count;
    return BRZ_OK;
}

/* Closes the gaps that pieces with no volume left, and returns each piece's new number. */
static uint32_t *close_gaps(Arena *arena, PieceSet *set) {
    uint32_t *numbers = SCRATCH(arena, uint32_t, set->piece_count), kept = 0;
    for (uint32_t i = 0; i < set->piece_count; i++) {
        numbers[i] = set->pieces[i].mesh ? kept : NONE;
        if (set->pieces[i].mesh) {
            set->pieces[kept++] = set->pieces[i];
        }
    }
    set->piece_count = kept;
    return numbers;
}

static brz_status begin_bonds(FractureJob *job) {
    const Cut *cut = &job->cut;
    const uint32_t *numbers = close_gaps(cut->arena, cut->pieces);
    if (cut->pieces->piece_count == 0) {
        return FAIL(job->context, BRZ_ERROR_MESH, "the mesh is too thin for its size to be broken");
    }
    Contact *contacts = SCRATCH(cut->arena, Contact, cut->patch_count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < cut->patch_count; i++) {
        const Patch *patch = cut->patches[i];
        uint32_t pieces[2];
        for (uint32_t side = 0; side < 2; side++) {
            uint32_t component = component_beside(cut, i, side);
            pieces[side] = component == NONE ? NONE : numbers[cut->component_pieces[component]];
        }
        if (pieces[0] != pieces[1] && pieces[0] != NONE && pieces[1] != NONE &&
            patch->area > WELD_DISTANCE * WELD_DISTANCE) {
            double area = patch->area * cut->frame.unit * cut->frame.unit;
            contacts[count++] =
                (Contact){pieces[0], pieces[1], area, out_of_frame(&cut->frame, patch->centre),
                          face_normal(cut, patch->face)};
        }
    }
    job->item_count = 0;
    return brz_bond_pieces(job->context, cut->arena, contacts, count, cut->pieces);
}

#define CELLS_END 0.4

static const Stage STAGES[] = {{begin_probes, brz_place_probes, 0.08, false},
                               {begin_labels, brz_label_points, 0.1, false},
                               {begin_splitting, brz_split_triangles, 0.2, false},
                               {begin_joining, brz_join_fragments, 0.23, false},
                               {begin_faces, brz_fill_faces, 0.33, true},
                               {begin_components, brz_find_components, CELLS_END, true},
                               {begin_survey, brz_survey_piece, 0.41, false},
                               {begin_rough_faces, brz_divide_rough_face, 0.5, false},
                               {begin_pieces, brz_build_piece, 1, true},
                               {begin_bonds, NULL, 1, false}};

static brz_status take_items(Arena *keep, void *data) {
    const Turn *turn = data;
    Shift *shift = turn->shift;
    Worker *worker = turn->worker;
    Cut *cut = &shift->job->cut;
    if (shift->stage->needs_marks && !worker->point_marks) {
        size_t count = cut->rough ? cut->rough->twin.point_count : cut->point_count;
        size_t made = count - cut->first_made;
        worker->vertex_marks =
            SCRATCH_ZEROED(keep, uint32_t, cut->solid->surface->vertex_count + made);
        worker->point_marks = SCRATCH_ZEROED(keep, uint32_t, count);
        worker->point_links = SCRATCH(keep, uint32_t, count);
        worker->next_mark = 1;
    }
    /* With a block in hand at the mark, items do not each have to look for one. */
    (void)SCRATCH(worker->scratch, char, 1);
    ArenaMark mark = arena_mark(worker->scratch);
    for (;;) {
        uint32_t first = add_atomically(&shift->next, shift->run);
        for (uint32_t i = first; i < first + shift->run; i++) {
            if (i >= shift->end || worker->status != BRZ_OK) {
                return worker->status;
            }
            shift->stage->item(cut, worker, i);
            brz_arena_rewind(worker->scratch, mark);
        }
    }
}

static void run_worker(Arena *scratch, void *data, uint32_t index) {
    Shift *shift = data;
    Turn turn = {shift, &shift->job->workers[index].worker};
    turn.worker->scratch = scratch;
    turn.worker->status = brz_arena_try(turn.worker->keep, take_items, &turn);
}

static brz_status run_items(FractureJob *job, const Stage *stage, uint32_t end) {
    Context *context = job->context;
    uint32_t count = end - job->items_done;
    uint32_t workers = count < context->workers ? count : context->workers;
    Shift shift = {job, stage, end, count / (RUNS_A_WORKER * workers) + 1, job->items_done};
    brz_status status = brz_tasks_run(context, workers, run_worker, &shift);
    brz_tasks_release(context);
    for (uint32_t i = 0; i < workers && status == BRZ_OK; i++) {
        status = job->workers[i].worker.status;
    }
    job->items_done = end;
    return status;
}

static brz_status work(Arena *arena, void *data) {
    (void)arena;
    FractureJob *job = data;
    for (; job->stage < COUNT_OF(STAGES); job->stage++) {
        const Stage *stage = &STAGES[job->stage];
        double start = job->stage > 0 ? STAGES[job->stage - 1].end : 0;
        if (job->goal <= start && job->goal < 1) {
            break;
        }
        if (!job->stage_begun) {
            job->stage_begun = true;
            job->items_done = 0;
            TRY(stage->begin(job));
        }
        double share = job->goal >= stage->end ? 1 : (job->goal - start) / (stage->end - start);
        uint32_t end = (uint32_t)(share * job->item_count);
        if (end > job->items_done) {
            TRY(run_items(job, stage, end));
        }
        if (share < 1) {
            break;
        }
        job->stage_begun = false;
    }
    return BRZ_OK;
}

/* The first worker keeps its results in the cut's own arena, which nothing else uses meanwhile. */
static brz_status set_up(Arena *arena, void *data) {
    FractureJob *job = data;
    Context *context = job->context;
    Cut *cut = &job->cut;
    cut->arena = arena;
    cut->frame = brz_frame_solid(cut->solid, cut->def->scale);
    job->workers = SCRATCH_ZEROED(arena, WorkerSlot, context->workers);
    for (uint32_t i = 0; i < context->workers; i++) {
        WorkerSlot *slot = &job->workers[i];
        slot->arena.context = context;
        slot->worker.keep = i == 0 ? arena : &slot->arena;
        slot->worker.heap.allocate = context->allocate;
        slot->worker.heap.free = context->free;
        slot->worker.heap.allocator_user = context->allocator_user;
    }
    PatternInput input = {context, arena, cut->def, cut->solid, &cut->frame};
    if (cut->def->rough_grain > 0) {
        cut->grain = brz_choose_axes(&input, AXIS_LONGEST).axes[1];
    }
    return brz_make_pattern(&input, &cut->sites);
}

static void free_workers(FractureJob *job) {
    for (uint32_t i = 1; job->workers && i < job->context->workers; i++) {
        brz_arena_free(&job->workers[i].arena);
    }
}

static brz_status attempt(FractureJob *job, Arena *arena, ArenaJob *step) {
    brz_status status = brz_arena_try(arena, step, job);
    return status == BRZ_ERROR_MEMORY ? FAIL(job->context, status, "out of memory") : status;
}

typedef struct Inspection {
    FractureJob job;
    CutVisitor *visit;
    void *user;
} Inspection;

static brz_status run_whole(Arena *arena, void *data) {
    Inspection *inspection = data;
    FractureJob *job = &inspection->job;
    brz_status status = attempt(job, arena, set_up);
    status = status == BRZ_OK ? attempt(job, arena, work) : status;
    if (status == BRZ_OK && inspection->visit) {
        inspection->visit(&job->cut, inspection->user);
    }
    free_workers(job);
    return status;
}

static brz_status run_now(Context *context, Mesh *mesh, const brz_fracture_def *def,
                          Inspection *inspection) {
    Solid *solid = NULL;
    TRY(brz_make_solid(context, mesh, &solid));
    inspection->job.context = context;
    inspection->job.cut = (Cut){.def = def, .solid = solid};
    return brz_arena_run(&context->scratch, run_whole, inspection);
}

brz_status brz_cut_into_cells(Context *context, Mesh *mesh, const brz_fracture_def *def,
                              CutVisitor *visit, void *user) {
    Inspection inspection = {.job.goal = CELLS_END, .visit = visit, .user = user};
    return run_now(context, mesh, def, &inspection);
}

brz_status brz_fracture_mixed(Context *context, Mesh *mesh, const brz_fracture_def *def,
                              Substances substances, PieceSet **pieces) {
    if (def->each_shell || substances.count > 0) {
        Portions portions = {0};
        brz_status status = brz_plan_portions(context, mesh, def, substances, &portions);
        if (status == BRZ_OK) {
            status = brz_advance_portions(context, &portions, portions.cells_left, pieces);
        }
        brz_free_portions(context, &portions);
        return status;
    }
    Inspection inspection = {.job.goal = 1};
    brz_status status = run_now(context, mesh, def, &inspection);
    if (status == BRZ_OK) {
        *pieces = inspection.job.cut.pieces;
    } else {
        brz_release_piece_set(context, inspection.job.cut.pieces);
    }
    return status;
}

brz_status brz_fracture_mesh(Context *context, Mesh *mesh, const brz_fracture_def *def,
                             PieceSet **pieces) {
    return brz_fracture_mixed(context, mesh, def, (Substances){0}, pieces);
}

brz_status brz_mixed_job_start(Context *context, Mesh *mesh, const brz_fracture_def *def,
                               Substances substances, FractureJob **job) {
    Solid *solid = NULL;
    TRY(brz_make_solid(context, mesh, &solid));
    FractureJob *made = NEW(context, FractureJob);
    if (!made) {
        return BRZ_ERROR_MEMORY;
    }
    made->context = made->arena.context = context;
    made->mesh = retain_mesh(mesh);
    /* Only the pattern, which is made here, reads the def's arrays. */
    made->def = *def;
    made->cut = (Cut){.def = &made->def, .solid = solid};
    brz_status status = def->each_shell || substances.count > 0
                            ? brz_plan_portions(context, mesh, def, substances, &made->portions)
                            : attempt(made, &made->arena, set_up);
    if (status == BRZ_OK) {
        *job = made;
    } else {
        brz_fracture_job_free(made);
    }
    return status;
}

brz_status brz_fracture_job_start(Context *context, Mesh *mesh, const brz_fracture_def *def,
                                  FractureJob **job) {
    return brz_mixed_job_start(context, mesh, def, (Substances){0}, job);
}

const brz_fracture_def *brz_fracture_job_def(const FractureJob *job) {
    return &job->def;
}

uint32_t brz_fracture_job_cells_left(const FractureJob *job) {
    return job->portions.cells_left + job->cut.sites.count - job->cells_done;
}

brz_status brz_fracture_job_advance(FractureJob *job, uint32_t cells, PieceSet **pieces) {
    uint32_t left = brz_fracture_job_cells_left(job);
    if (job->status != BRZ_OK || left == 0) {
        return FAIL(job->context, BRZ_ERROR_STATE, "the fracture has ended already");
    }
    if (job->portions.all.count > 0) {
        return job->status = brz_advance_portions(job->context, &job->portions, cells, pieces);
    }
    job->cells_done += cells < left ? cells : left;
    job->goal = (double)job->cells_done / job->cut.sites.count;
    job->status = attempt(job, &job->arena, work);
    if (job->status == BRZ_OK && cells >= left) {
        *pieces = job->cut.pieces;
        job->cut.pieces = NULL;
    }
    return job->status;
}

void brz_fracture_job_free(FractureJob *job) {
    if (!job) {
        return;
    }
    brz_release_piece_set(job->context, job->cut.pieces);
    brz_free_portions(job->context, &job->portions);
    free_workers(job);
    brz_arena_free(&job->arena);
    brz_release_mesh(job->context, job->mesh);
    brz_free(job->context, job);
}
