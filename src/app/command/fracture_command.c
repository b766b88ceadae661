/* brisance fracture: a model file in, a file of pieces out. */
#include "app/command/bake_warnings.h"
#include "app/command/command.h"
#include "app/command/fracture_plan.h"
#include "app/command/fracture_report.h"
#include "app/command/model_flags.h"
#include "fracture/breakage.h"
#include "io/file.h"
#include "io/images.h"

#include <brisance/bullet.h>
#include <brisance/io.h>

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

/* In the order of brz_pattern. Points and slices have no flags. */
static const char *const patterns[] = {"voronoi", "splinters", "slabs",    "radial",
                                       "bricks",  "voxels",    "hexagons", NULL,
                                       NULL,      "shards",    "courses"};
#define PATTERN_NAMES                                                                              \
    "voronoi, splinters, slabs, radial, bricks, voxels, hexagons, shards or courses"
#define MATERIAL_NAMES "concrete, dense_rock, porous_rock, brick, glass, ice or wood"

/* Of a fresh break, linear. What is clear is the same inside. */
static const brz_vec3 inner_colors[] = {[BRZ_BREAKAGE_RUBBLE] = {0.37F, 0.35F, 0.31F},
                                        [BRZ_BREAKAGE_SPLINTERS] = {0.77F, 0.52F, 0.23F},
                                        [BRZ_BREAKAGE_COURSES] = {0.48F, 0.11F, 0.045F},
                                        [BRZ_BREAKAGE_CLEAN] = {0, 0, 0}};

typedef struct Job {
    const char *input, *output, *pattern, *open_shells, *material;
    ModelOptions options;
    brz_model_look_def inner; /* counts if it has a colour or a texture */
    bool has_inner_color;
    double bias, rough;
    bool has_bias, has_rough;
    FracturePlan plan;
    brz_world *world;
    brz_model source;
    brz_mesh_report report;
    brz_pieces_state result;
} Job;

/* The index of `word`, or `count`. */
static uint32_t find_word(const char *word, const char *const *words, uint32_t count) {
    uint32_t i = 0;
    while (i < count && (!words[i] || strcasecmp(word, words[i]) != 0)) {
        i++;
    }
    return i;
}

static bool read_job(Invocation *invocation, Job *job) {
    brz_fracture_def *def = &job->plan.def;
    double thickness = 0;
    double mapping_scale = def->mapping_scale;
    bool has_impact = false;
    const Flag flags[] = {
        {"--output", "OUT", "the .obj or .glb file to write", FLAG_TEXT, &job->output,
         .alias = "-o"},
        {"--pieces", "N", "about how many pieces [15]", FLAG_COUNT, &def->amount, .low = 1,
         .high = 100000},
        {"--pattern", "NAME", PATTERN_NAMES, FLAG_TEXT, .value = &job->pattern},
        {"--material", "NAME", "break as this does: " MATERIAL_NAMES, FLAG_TEXT,
         .value = &job->material},
        {"--rough", "DEPTH", "how far cut faces stray from flat [0, or the material's]",
         FLAG_NUMBER, &job->rough, .low = 0, .high = 1e6, .is_given = &job->has_rough},
        {"--hollow", "THICKNESS", "make it a shell with walls this thick", FLAG_NUMBER,
         &job->plan.hollow, .low = 0, .high = 1e6},
        {"--per-node", NULL, "break each node of the model on its own", FLAG_SWITCH,
         .value = &job->plan.per_node},
        {"--seed", "N", "another seed gives other pieces [0]", FLAG_SEED, .value = &def->seed},
        {"--depth", "N", "break the pieces again, each into half as many [1]", FLAG_COUNT,
         &job->plan.depth, .low = 1, .high = 16},
        {"--impact", "X,Y,Z", "where it is hit, in the model's coordinates", FLAG_POINT,
         &def->impact, .is_given = &has_impact},
        {"--bias", "B", "0 to 1: small pieces near the impact, or else the centre [0]", FLAG_NUMBER,
         &job->bias, .low = 0, .high = 1, .is_given = &job->has_bias},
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
    job->plan.repair.thickness = (float)thickness;
    def->mapping_scale = (float)mapping_scale;
    def->has_impact = has_impact;
    def->colliders = false;
    return true;
}

static bool is_same_file(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/* Only a world with physics has materials. */
static Exit take_material(const Invocation *invocation, Job *job) {
    brz_world *world;
    brz_error error;
    if (brz_bullet_world_create(NULL, &world, &error) != BRZ_OK) {
        return brz_complain(invocation, "%s", error.message);
    }
    brz_material_def material;
    brz_status status =
        brz_material_get_def(world, brz_material_find(world, job->material), &material);
    brz_world_destroy(world);
    if (status != BRZ_OK) {
        return brz_complain(invocation, "unknown --material '%s': use " MATERIAL_NAMES,
                            job->material);
    }
    uint32_t chunks = job->plan.def.chunks;
    brz_suit_def_to_breakage(&job->plan.def, material.breaks_like, material.break_roughness);
    job->plan.def.chunks = chunks;
    if (!job->has_inner_color && !job->inner.texture_path &&
        inner_colors[material.breaks_like].x > 0) {
        job->inner.color = inner_colors[material.breaks_like];
        job->has_inner_color = true;
    }
    return EXIT_DONE;
}

/* What is given outright overrides the material. */
static Exit choose_pattern(const Invocation *invocation, Job *job) {
    brz_fracture_def *def = &job->plan.def;
    TRY_EXIT(job->material ? take_material(invocation, job) : EXIT_DONE);
    if (job->has_bias) {
        *(def->has_impact ? &def->contact_bias : &def->centre_bias) = (float)job->bias;
    }
    if (job->has_rough) {
        def->roughness = 0;
        def->rough_depth = (float)job->rough;
    }
    if (job->pattern) {
        def->pattern = (brz_pattern)find_word(job->pattern, patterns, COUNT_OF(patterns));
    }
    return (size_t)def->pattern < COUNT_OF(patterns)
               ? EXIT_DONE
               : brz_complain(invocation, "unknown --pattern '%s': use " PATTERN_NAMES,
                              job->pattern);
}

static Exit check_job(const Invocation *invocation, Job *job) {
    static const char *const repairs[] = {"auto", "cap", "thicken"};
    TRY_EXIT(choose_pattern(invocation, job));
    job->plan.repair.open_shells =
        (brz_open_shells)find_word(job->open_shells, repairs, COUNT_OF(repairs));
    if ((size_t)job->plan.repair.open_shells == COUNT_OF(repairs)) {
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
    double total = job->plan.def.chunks ? job->plan.def.chunks : job->plan.def.amount;
    for (uint32_t level = 1, amount = job->plan.def.amount; level < job->plan.depth; level++) {
        amount = next_amount(amount);
        total *= amount;
    }
    if (total > 100000) {
        return brz_complain(invocation,
                            "--pieces %u with --depth %u makes %.3g pieces: the limit is 100,000",
                            job->plan.def.amount, job->plan.depth, total);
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
    brz_pieces pieces;
    TRY(job->inner.texture_path ? read_inner_texture(arena, job) : BRZ_OK);
    TRY(brz_open_model_file(world, job->input, job->options, 0, &job->source));
    TRY(brz_break_model(world, job->source, &job->plan, &pieces, &job->report));
    TRY(brz_pieces_get_state(world, pieces, &job->result));
    return write_pieces(job, pieces);
}

static void report(const Invocation *invocation, const Job *job) {
    brz_print_model_warnings(job->world, job->source);
    if (invocation->wants_json) {
        brz_print_json(json_pack(
            "{so so ss si si so so so}", "model", brz_json_text(job->input), "output",
            brz_json_text(job->output), "pattern", patterns[job->plan.def.pattern], "pieces",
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
    Job job = {.open_shells = "auto",
               .inner = brz_model_look_def_default(),
               .plan = {brz_fracture_def_default(), brz_repair_def_default(), .depth = 1}};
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
