/* The chunks of a snapshot, and the order in which a load takes effect. */
#include "world/save.h"

#include "impact/backlog.h"
#include "prop/save.h"
#include "replication/journal.h"
#include "rigid/embody.h"
#include "rigid/rigids.h"
#include "rigid/save.h"
#include "rigid/sounds.h"
#include "rigid/standing.h"
#include "stage/gate.h"
#include "structure/batches.h"
#include "structure/save.h"
#include "trigger/save.h"
#include "vehicle/save.h"
#include "world/scenery.h"

enum { TAG_SIZE = 4, LENGTH_SIZE = 8 };

typedef struct WorldPlan {
    brz_world *world;
    Archive *archive;
    StagePlan stage;
    PhysicsPlan physics;
    void *states[COMPONENT_COUNT]; /* that a load has made */
    uint64_t next_record;
    Reader chunks; /* that are still to be read */
} WorldPlan;

typedef struct Chunk {
    char tag[TAG_SIZE + 1];
    const char *subject;
    ArchiveFn *archive;    /* gets the component's state, or else the WorldPlan */
    const Component *type; /* or null */
    ComponentId component;
    bool needs_physics;
} Chunk;

static void archive_clock(Archive *archive, void *data) {
    WorldPlan *plan = data;
    bool has_physics = archive->physics != NULL;
    if (brz_archive_flag(archive, has_physics) != has_physics) {
        brz_stop_archive(archive, BRZ_ERROR_MISMATCH,
                         "the snapshot is of a world %s physics, and this is one %s",
                         has_physics ? "without" : "with", has_physics ? "with" : "without");
    }
    brz_archive_stage(archive);
    ARCHIVE_TALLY(archive, plan->next_record);
    if (archive->version >= 2) {
        brz_archive_waiting_blasts(archive, &plan->stage.saved);
    }
}

static void archive_bodies(Archive *archive, void *data) {
    (void)data;
    brz_archive_bodies(archive);
}

static void archive_joints(Archive *archive, void *data) {
    (void)data;
    brz_archive_joints(archive);
}

static void archive_rigids(Archive *archive, void *data) {
    (void)data;
    brz_archive_rigids(archive);
}

static void archive_scenery(Archive *archive, void *state) {
    Scenery *scenery = state;
    ARCHIVE_ARRAY(archive, &scenery->visuals, 16);
    for (uint32_t i = 0; i < scenery->visuals.count; i++) {
        Visual *visual = ARCHIVE_PLACE(archive, scenery->visuals.items[i], 1);
        const Visual *twin = brz_archive_visual(archive, visual);
        ARCHIVE_CHECK(archive, visual->handle != 0, "one is hidden");
        visual->user_data = twin ? twin->user_data : visual->user_data;
        brz_archive_held_mesh(archive, &visual->mesh);
        if (archive->physics) {
            visual->body = brz_archive_body(archive, visual->body);
        }
    }
}

/* Each may name the objects of those before it. */
static const Chunk chunks[] = {
    {"TIME", "clock and counts", archive_clock, NULL, 0, false},
    {"BODY", "bodies", archive_bodies, NULL, 0, true},
    {"JOIN", "joints and cars", archive_joints, NULL, 0, true},
    {"RIGD", "Rigids", archive_rigids, NULL, 0, false},
    {"STRC", "structures", brz_archive_structures, &brz_structures_component, COMPONENT_STRUCTURES,
     true},
    {"PROP", "props", brz_archive_props, &brz_props_component, COMPONENT_PROPS, true},
    {"VHCL", "vehicles", brz_archive_vehicles, &brz_vehicles_component, COMPONENT_VEHICLES, true},
    {"GUNS", "guns", brz_archive_guns, &brz_gun_component, COMPONENT_GUNS, true},
    {"BOMB", "bombs", brz_archive_bombs, &brz_bomb_component, COMPONENT_BOMBS, true},
    {"BLAD", "blades", brz_archive_blades, &brz_blade_component, COMPONENT_BLADES, true},
    {"ACTV", "Activators", brz_archive_activators, &brz_activator_component, COMPONENT_ACTIVATORS,
     true},
    {"SCEN", "visuals", archive_scenery, &brz_scenery_component, COMPONENT_SCENERY, false},
};

static bool is_present(const Chunk *chunk, const brz_world *world) {
    return world->physics || !chunk->needs_physics;
}

static void *object_of_chunk(Archive *archive, WorldPlan *plan, const Chunk *chunk) {
    if (!chunk->type) {
        return plan;
    }
    void *state = plan->world->components[chunk->component].state;
    if (is_loading(archive)) {
        state = plan->states[chunk->component] =
            brz_archive_place(archive, NULL, 1, chunk->type->size);
    } else if (state) {
        return state;
    } else {
        state = brz_arena_allocate_zeroed(&archive->arena, 1, chunk->type->size);
    }
    chunk->type->init(state, &plan->world->stage);
    return state;
}

/* Passes over the chunks that a reader may do without, and returns the next tag or null. */
static const uint8_t *open_chunk(Archive *archive, Reader *left) {
    while (left->left > 0) {
        const uint8_t *tag = brz_read_bytes(left, TAG_SIZE);
        uint64_t length = read_uint(left, LENGTH_SIZE);
        if (left->has_failed || length > left->left) {
            brz_stop_archive(archive, BRZ_ERROR_FORMAT,
                             "the snapshot is damaged: a chunk runs past its end");
        }
        archive->reader = (Reader){brz_read_bytes(left, (size_t)length), (size_t)length, false};
        if (tag[0] < 'a' || tag[0] > 'z') {
            return tag;
        }
    }
    return NULL;
}

static void read_chunk(Archive *archive, WorldPlan *plan, const Chunk *chunk) {
    const uint8_t *tag = open_chunk(archive, &plan->chunks);
    if (!tag || memcmp(tag, chunk->tag, TAG_SIZE) != 0) {
        brz_stop_archive(archive, BRZ_ERROR_FORMAT,
                         "the snapshot is damaged: its chunk %s is missing", chunk->tag);
    }
    chunk->archive(archive, object_of_chunk(archive, plan, chunk));
    ARCHIVE_CHECK(archive, archive->reader.left == 0, "%zu bytes are left over",
                  archive->reader.left);
}

static void write_chunk(Archive *archive, WorldPlan *plan, const Chunk *chunk) {
    Writer *writer = &archive->writer;
    brz_write_bytes(writer, chunk->tag, TAG_SIZE);
    write_uint(writer, 0, LENGTH_SIZE);
    size_t start = writer->size;
    chunk->archive(archive, object_of_chunk(archive, plan, chunk));
    if (!writer->has_failed) {
        store_uint(writer->data + start - LENGTH_SIZE, writer->size - start, LENGTH_SIZE);
    }
}

/* What a body is found by, if it has no key. */
static uint64_t owner_id_of(const Body *body) {
    const Rigid *rigid = brz_rigid_of_body(body);
    if (rigid) {
        return rigid->visual.id;
    }
    uint64_t id = brz_id_of_prop_with(body);
    return id != 0 ? id : brz_id_of_vehicle_with(body);
}

static void archive_world(Archive *archive, void *data) {
    WorldPlan *plan = data;
    brz_world *world = plan->world;
    plan->stage = (StagePlan){.stage = &world->stage};
    plan->physics = (PhysicsPlan){.physics = world->physics, .owner_id_of = owner_id_of};
    archive->stage = &plan->stage;
    archive->physics = world->physics ? &plan->physics : NULL;
    brz_gather_keyed_geometry(archive);
    for (const Chunk *chunk = chunks; chunk < chunks + COUNT_OF(chunks); chunk++) {
        archive->subject = chunk->subject;
        if (!is_present(chunk, world)) {
            continue;
        }
        if (archive->mode == ARCHIVE_LOAD) {
            read_chunk(archive, plan, chunk);
        } else if (archive->mode == ARCHIVE_SAVE) {
            write_chunk(archive, plan, chunk);
        } else {
            chunk->archive(archive, object_of_chunk(archive, plan, chunk));
        }
    }
    if (is_loading(archive) && open_chunk(archive, &plan->chunks)) {
        brz_stop_archive(archive, BRZ_ERROR_FORMAT,
                         "the snapshot is damaged: it has a chunk that its version does not");
    }
    archive->subject = "objects";
    brz_check_archived_visuals(archive);
    brz_finish_archived_lives(archive);
    brz_resolve_archived_handles(archive);
}

brz_status brz_save_chunks(brz_world *world, Writer *writer) {
    WorldPlan plan = {.world = world, .next_record = brz_seal_journal(&world->stage)};
    Archive archive = {.context = &world->context, .version = ARCHIVE_VERSION, .writer = *writer};
    brz_status status = brz_run_archive(&archive, ARCHIVE_SAVE, archive_world, &plan);
    *writer = archive.writer;
    brz_close_archive(&archive, false);
    return status;
}

static void replace_objects(const WorldPlan *plan) {
    brz_world *world = plan->world;
    brz_free_components(world);
    brz_replace_rigids(&world->stage, plan->stage.saved.rigids);
    for (const Chunk *chunk = chunks; chunk < chunks + COUNT_OF(chunks); chunk++) {
        if (chunk->type && is_present(chunk, world)) {
            world->components[chunk->component].type = chunk->type;
            world->components[chunk->component].state = plan->states[chunk->component];
        }
    }
}

/* Nothing here can fail. */
static brz_status carry_out(void *data) {
    WorldPlan *plan = data;
    Archive *archive = plan->archive;
    Stage *stage = &plan->world->stage;
    Physics *physics = plan->world->physics;

    if (physics) {
        physics->debris.listener = (DebrisListener){0}; /* a load makes no sound */
    }
    brz_clear_stage(&plan->stage);
    brz_reserve_archived_handles(archive);
    if (physics) {
        brz_begin_clearing_physics(&plan->physics);
    }
    replace_objects(plan);
    if (physics) {
        brz_end_clearing_physics(&plan->physics);
    }
    brz_commit_archive(archive);
    brz_restore_stage(&plan->stage);
    if (physics) {
        brz_restore_physics(&plan->physics);
    }
    brz_resume_journal(stage, plan->next_record);
    return BRZ_OK;
}

/* What follows from the loaded objects, and is not stored. */
static void show_loaded_world(brz_world *world) {
    brz_listen_to_debris(&world->stage);
    if (world->physics) {
        world->physics->debris.awake_limit = awake_limit_of(&world->stage.budget);
    }
    const Structures *structures = world->components[COMPONENT_STRUCTURES].state;
    for (uint32_t i = 0; structures && i < structures->all.count; i++) {
        brz_catch_up_batches(structures->all.items[i]);
    }
    for (uint32_t i = 0; i < world->stage.rigids->all.count; i++) {
        brz_note_standing_change(world->stage.rigids->all.items[i]);
    }
}

brz_status brz_load_chunks(brz_world *world, Reader bytes, uint32_t version) {
    WorldPlan plan = {.world = world, .chunks = bytes};
    Archive archive = {.context = &world->context, .version = ARCHIVE_VERSION, .room = bytes.left};
    brz_status status = brz_run_archive(&archive, ARCHIVE_SURVEY, archive_world, &plan);
    if (status == BRZ_OK) {
        archive.version = version;
        status = brz_run_archive(&archive, ARCHIVE_LOAD, archive_world, &plan);
    }
    if (status == BRZ_OK) {
        plan.archive = &archive;
        status = brz_obey(&world->stage, carry_out, &plan);
    }
    brz_close_archive(&archive, status == BRZ_OK);
    if (status == BRZ_OK) {
        show_loaded_world(world);
    }
    return status;
}
