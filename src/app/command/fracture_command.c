/* brisance fracture: a model file in, a file of pieces out. */
#include "app/command/bake_warnings.h"
#include "app/command/command.h"
#include "app/command/fracture_report.h"
#include "app/command/model_flags.h"
#include "io/file.h"
#include "io/images.h"

#include <brisance/io.h>

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

/* In the order of brz_pattern. */
static const char *const patterns[] = {"voronoi", "splinters", "slabs",   "radial",
                                       "bricks",  "voxels",    "hexagons"};

typedef struct Job {
    const char *input, *output, *pattern, *open_shells;
    ModelOptions options;
    brz_model_look_def inner; /* counts if it has a colour or a texture */
    bool has_inner_color;
    brz_fracture_def def;
    brz_repair_def repair;
    uint32_t depth;
    brz_world *world;
    brz_model source;
    brz_mesh_report report;
    brz_pieces_state result;
} Job;

/* The index of `word`, or `count`. */
static uint32_t find_word(const char *word, const char *const *words, uint32_t count) {
    uint32_t i = 0;
    while (i < count && strcasecmp(word, words[i]) != 0) {
        i++;
    }
    return i;
}

static bool read_job(Invocation *invocation, Job *job) {
    brz_fracture_def *def = &job->def;
    double bias = 0;
    double thickness = 0;
    double mapping_scale = def->mapping_scale;
    bool has_impact = false;
    const Flag flags[] = {
        {"--output", "OUT", "the .obj or .glb file to write", FLAG_TEXT, &job->output,
         .alias = "-o"},
        {"--pieces", "N", "about how many pieces [15]", FLAG_COUNT, &def->amount, .low = 1,
         .high = 100000},
        {"--pattern", "NAME", "voronoi, splinters, slabs, radial, bricks, voxels or hexagons",
         FLAG_TEXT, .value = &job->pattern},
        {"--seed", "N", "another seed gives other pieces [0]", FLAG_SEED, .value = &def->seed},
        {"--depth", "N", "break the pieces again, each into half as many [1]", FLAG_COUNT,
         &job->depth, .low = 1, .high = 16},
        {"--impact", "X,Y,Z", "where it is hit, in the model's coordinates", FLAG_POINT,
         &def->impact, .is_given = &has_impact},
        {"--bias", "B", "0 to 1: small pieces near the impact, or else the centre [0]", FLAG_NUMBER,
         &bias, .low = 0, .high = 1},
        {"--chunks", "N", "glue the pieces into this many concave chunks", FLAG_COUNT, &def->chunks,
         .low = 1, .high = 100000},
        {"--open-shells", "HOW", "auto, cap or thicken", FLAG_TEXT, .value = &job->open_shells},
        {"--thickness", "T", "of thickened shells [1% of their size]", FLAG_NUMBER, &thickness,
         .low = 0, .high = 1e6},
        {"--inner-color", "RRGGBB", "of cut faces [the mean colour of the surface]", FLAG_COLOR,
         &job->inner.color, .is_given = &job->has_inner_color},
        {"--inner-texture", "FILE", "an image for cut faces", FLAG_TEXT,
         .value = &job->inner.texture_path},
        {"--mapping-scale", "S", "how often that image repeats in a unit of length [1]",
         FLAG_NUMBER, &mapping_scale, .low = 1e-6, .high = 1e6},
        MODEL_FLAGS(&job->options),
    };
    if (!brz_read_flags(invocation, flags, COUNT_OF(flags))) {
        return false;
    }
    job->input = invocation->operands.items[0];
    job->repair.thickness = (float)thickness;
    def->mapping_scale = (float)mapping_scale;
    def->has_impact = has_impact;
    def->colliders = false;
    *(has_impact ? &def->contact_bias : &def->centre_bias) = (float)bias;
    return true;
}

static bool is_same_file(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static uint32_t next_amount(uint32_t amount) {
    return amount < 4 ? 2 : amount / 2;
}

static Exit check_job(const Invocation *invocation, Job *job) {
    static const char *const repairs[] = {"auto", "cap", "thicken"};
    job->def.pattern = (brz_pattern)find_word(job->pattern, patterns, COUNT_OF(patterns));
    job->repair.open_shells =
        (brz_open_shells)find_word(job->open_shells, repairs, COUNT_OF(repairs));
    if ((size_t)job->def.pattern == COUNT_OF(patterns)) {
        return brz_complain(invocation,
                            "unknown --pattern '%s': use voronoi, splinters, slabs, radial, "
                            "bricks, voxels or hexagons",
                            job->pattern);
    }
    if ((size_t)job->repair.open_shells == COUNT_OF(repairs)) {
        return brz_complain(invocation, "unknown --open-shells '%s': use auto, cap or thicken",
                            job->open_shells);
    }
    if (!job->output) {
        return brz_complain(invocation, "no output file: add -o OUT.obj or -o OUT.glb");
    }
    if (!brz_has_extension(job->output, ".obj") && !brz_has_extension(job->output, ".glb")) {
        return brz_complain(invocation, "cannot write '%s': its name must end in .glb or .obj",
                            job->output);
    }
    if (is_same_file(job->input, job->output)) {
        return brz_complain(invocation, "'%s' is the model itself: choose another output file",
                            job->output);
    }
    double total = job->def.chunks ? job->def.chunks : job->def.amount;
    for (uint32_t level = 1, amount = job->def.amount; level < job->depth; level++) {
        amount = next_amount(amount);
        total *= amount;
    }
    if (total > 100000) {
        return brz_complain(invocation,
                            "--pieces %u with --depth %u makes %.3g pieces: the limit is 100,000",
                            job->def.amount, job->depth, total);
    }
    return EXIT_DONE;
}

/* The bytes last as long as the arena. */
static brz_status read_inner_texture(Arena *arena, Job *job) {
    Context *context = context_of(job->world);
    const char *path = job->inner.texture_path;
    LookImage image = {0};
    char *bytes;
    TRY(brz_read_file(context, path, &bytes, &image.size));
    job->inner.texture = image.bytes =
        memcpy(SCRATCH(arena, char, image.size + 1), bytes, image.size);
    job->inner.texture_size = image.size;
    brz_free(context, bytes);
    Pixels pixels = brz_decode_image(&image);
    bool is_image = pixels.data;
    free(pixels.data);
    return is_image
               ? BRZ_OK
               : FAIL(context, BRZ_ERROR_FORMAT,
                      "cannot read '%s': --inner-texture takes PNG, JPEG, WebP, TGA or BMP", path);
}

static brz_status write_pieces(Job *job, brz_pieces pieces) {
    brz_world *world = job->world;
    Context *context = context_of(world);
    bool has_inner = job->has_inner_color || job->inner.texture;
    brz_model baked;
    job->inner.name = "inside";
    TRY(brz_model_bake(world, pieces, job->source, has_inner ? &job->inner : NULL, &baked));
    TRY(brz_note_bake_losses(context, brz_resolve_model(context, job->source, "source"),
                             brz_has_extension(job->output, ".glb")));
    return brz_model_export(world, baked, job->output);
}

static brz_status run_job(Arena *arena, Job *job) {
    brz_world *world = job->world;
    brz_mesh mesh;
    TRY(job->inner.texture_path ? read_inner_texture(arena, job) : BRZ_OK);
    TRY(brz_open_model_file(world, job->input, job->options, 0, &job->source));
    TRY(brz_model_merge(world, job->source, BRZ_NODE_NONE, &mesh));
    if (job->repair.open_shells != BRZ_OPEN_SHELLS_AUTO || job->repair.thickness > 0) {
        TRY(brz_mesh_repair(world, mesh, &job->repair, &mesh));
    }
    TRY(brz_mesh_get_report(world, mesh, &job->report));
    brz_fracture_def def = job->def;
    brz_pieces pieces;
    TRY(brz_mesh_fracture(world, mesh, &def, &pieces));
    def.chunks = 0;
    for (uint32_t level = 1; level < job->depth; level++) {
        brz_pieces coarse = pieces;
        def.amount = next_amount(def.amount);
        TRY(brz_pieces_fracture(world, coarse, &def, &pieces));
        TRY(brz_pieces_destroy(world, coarse));
    }
    TRY(brz_pieces_get_state(world, pieces, &job->result));
    return write_pieces(job, pieces);
}

static void report(const Invocation *invocation, const Job *job) {
    brz_print_model_warnings(job->world, job->source);
    if (invocation->wants_json) {
        brz_print_json(
            json_pack("{so so ss si si so so so}", "model", brz_json_text(job->input), "output",
                      brz_json_text(job->output), "pattern", patterns[job->def.pattern], "pieces",
                      (int)job->result.piece_count, "bonds", (int)job->result.bond_count, "volume",
                      brz_json_number(job->result.volume), "repair", brz_repair_json(&job->report),
                      "warnings", brz_warnings_json(job->world, job->source)));
        return;
    }
    printf("Wrote %s: %u pieces, %u bonds, volume %.7g\n", job->output, job->result.piece_count,
           job->result.bond_count, job->result.volume);
    brz_print_repair(&job->report);
}

static Exit run(Invocation *invocation) {
    Job job = {.pattern = patterns[0],
               .open_shells = "auto",
               .inner = brz_model_look_def_default(),
               .def = brz_fracture_def_default(),
               .repair = brz_repair_def_default(),
               .depth = 1};
    if (!read_job(invocation, &job)) {
        return invocation->exit;
    }
    Exit exit = check_job(invocation, &job);
    if (exit != EXIT_DONE) {
        return exit;
    }
    brz_error error;
    if (brz_world_create(NULL, &job.world, &error) != BRZ_OK) {
        return brz_complain(invocation, "%s", error.message);
    }
    if (run_job(&invocation->context.scratch, &job) == BRZ_OK) {
        report(invocation, &job);
    } else {
        exit = brz_complain(invocation, "%s", brz_world_error(job.world));
    }
    brz_world_destroy(job.world);
    return exit;
}

const Command brz_fracture_command = {
    "fracture", "MODEL -o OUT.obj|OUT.glb", "Break a model, and write its pieces", 1, 1, run};
