#include "world/world.h"

#include "base/def.h"

static const brz_world_def world_defaults = {.workers = 1, .max_events = 1U << 18};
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

void brz_world_destroy(brz_world *world) {
    if (!world) {
        return;
    }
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
