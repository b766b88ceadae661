#include "world/world.h"

#include "physics/physics.h"
#include "replication/journal.h"
#include "rigid/rigids.h"
#include "stage/drawing.h"

static const brz_world_def world_defaults = {.workers = 1, .max_events = 1U << 17};
static const DefField world_fields[] = {
    FIELD(brz_world_def, workers, UINT, 1, 64),
    FIELD(brz_world_def, max_events, UINT, 1, 1 << 30),
};
static const DefType world_def_type = DEF_TYPE(brz_world_def, world_defaults, world_fields);

void brz_world_def_init(brz_world_def *def, size_t size) {
    brz_def_fill(&world_def_type, def, size);
}

static brz_status create_world(Context *early, const brz_world_def *given, brz_world **world) {
    REQUIRE(early, world);
    brz_world_def def;
    TRY(brz_def_read_optional(early, &world_def_type, given, &def));
    if (!def.allocate != !def.free) {
        return FAIL(early, BRZ_ERROR_ARGUMENT, "brz_world_def needs both allocate and free");
    }
    if (def.workers > 1 && !def.parallel_for) {
        return FAIL(early, BRZ_ERROR_ARGUMENT, "brz_world_def.workers is %u with no parallel_for",
                    def.workers);
    }
    brz_context_configure(early, &def);
    brz_world *made = NEW(early, brz_world);
    if (!made) {
        return BRZ_ERROR_MEMORY;
    }
    brz_context_init(&made->context);
    brz_context_configure(&made->context, &def);
    made->stage = (Stage){.context = &made->context, .events.limit = def.max_events};
    brz_impacts_component.init(&made->impacts, &made->stage);
    made->stage.budget.def = brz_budget_def_default();
    made->stage.reports.def = brz_reports_def_default();
    if (brz_create_rigids(&made->stage) != BRZ_OK) {
        early->error = made->context.error;
        brz_world_destroy(made);
        return BRZ_ERROR_MEMORY;
    }
    *world = made;
    return BRZ_OK;
}

brz_status brz_world_create(const brz_world_def *def, brz_world **world, brz_error *error) {
    Context early;
    brz_context_init(&early);
    brz_status status = create_world(&early, def, world);
    if (error) {
        *error = early.error;
    }
    return status;
}

void brz_free_components(brz_world *world) {

    for (int i = COMPONENT_COUNT; i-- > 0;) {
        if (world->components[i].state) {
            world->components[i].type->free(world->components[i].state);
            brz_free(&world->context, world->components[i].state);
            world->components[i].state = NULL;
        }
    }
}

static void free_objects(brz_world *world) {
    if (world->physics) {
        brz_begin_batch(world->physics);
    }
    brz_free_components(world);
    (void)brz_set_role(&world->stage, &(brz_replication_def){.role = BRZ_ROLE_ALONE});
    brz_destroy_rigids(&world->stage);
    brz_impacts_component.free(&world->impacts);
    if (world->physics) {
        brz_end_batch(world->physics);
    }
    brz_destroy_physics(world->physics);
}

void brz_world_destroy(brz_world *world) {
    if (!world) {
        return;
    }
    if (world->is_dispatching) {
        world->is_doomed = true;
        return;
    }
    world->stage.events.limit = 0;
    world->stage.reports.def = brz_reports_def_default();
    world->stage.reports.subscribed = 0;
    free_objects(world);
    for (uint32_t i = 0; i < world->subscribers.count; i++) {
        brz_free(&world->context, world->subscribers.items[i]);
    }
    ARRAY_FREE(&world->context, &world->subscribers);
    ARRAY_FREE(&world->context, &world->stage.reports.sounds);
    brz_free_drawing(&world->stage);
    ARRAY_FREE(&world->context, &world->stage.waiting_blasts);
    ARRAY_FREE(&world->context, &world->stage.visuals);
    brz_free_events(&world->context, &world->stage.events);
    brz_free(&world->context, world->snapshot);
    brz_context_free(&world->context);
    brz_free(&world->context, world);
}

const char *brz_world_error(const brz_world *world) {
    return world ? world->context.error.message : "world is null";
}

#define SPELL(number) #number
#define SPELL_VERSION(major, minor, patch) SPELL(major) "." SPELL(minor) "." SPELL(patch)

const char *brz_version(void) {
    return SPELL_VERSION(BRZ_VERSION_MAJOR, BRZ_VERSION_MINOR, BRZ_VERSION_PATCH);
}
