#include "base/def.h"
#include "rigid/heaps.h"
#include "stage/drawing.h"
#include "world/scenery.h"
#include "world/world.h"

#include <brisance/visual.h>

static const brz_visual_def visual_defaults = {.pose.rotation.w = 1, .scale = {1, 1, 1}};
static const DefField visual_fields[] = {
    FIELD_ANY(brz_visual_def, pose, POSE),
    FIELD_ANY(brz_visual_def, key, UINT64),
    FIELD_ANY(brz_visual_def, scale, VEC3),
};
static const DefType visual_def_type = DEF_TYPE(brz_visual_def, visual_defaults, visual_fields);

static void init_scenery(void *state, Stage *stage) {
    ((Scenery *)state)->stage = stage;
}

static void remove_scenery(Scenery *scenery, uint32_t index) {
    Visual *visual = scenery->visuals.items[index];
    ARRAY_SWAP_REMOVE(&scenery->visuals, index);
    brz_hide_visual(scenery->stage, visual);
    brz_release_mesh(scenery->stage->context, visual->mesh);
    brz_free(scenery->stage->context, visual);
}

static void free_scenery(void *state) {
    Scenery *scenery = state;
    while (scenery->visuals.count > 0) {
        remove_scenery(scenery, scenery->visuals.count - 1);
    }
    ARRAY_FREE(scenery->stage->context, &scenery->visuals);
}

const Component brz_scenery_component = {
    .size = sizeof(Scenery), .init = init_scenery, .free = free_scenery};

void brz_remove_scenery_on(brz_world *world, const Body *body) {
    Scenery *scenery = world->components[COMPONENT_SCENERY].state;
    for (uint32_t i = scenery ? scenery->visuals.count : 0; i-- > 0;) {
        if (scenery->visuals.items[i]->body == body) {
            remove_scenery(scenery, i);
        }
    }
}

void brz_visual_def_init(brz_visual_def *def, size_t size) {
    brz_def_fill(&visual_def_type, def, size);
}

brz_status brz_visual_create(brz_world *world, const brz_visual_def *def, brz_visual *visual) {
    REQUIRE_WORLD(world);
    Context *context = &world->context;
    brz_visual_def read;
    TRY(brz_def_read(context, &visual_def_type, def, &read));
    Mesh *mesh = brz_resolve_mesh(context, read.mesh, "brz_visual_def.mesh");
    Body *body = NULL;
    if (mesh && read.body.bits != 0) {
        REQUIRE_PHYSICS(world);
        body = brz_resolve_body(world->physics, read.body, "brz_visual_def.body");
    }
    if (!mesh || (read.body.bits != 0 && !body)) {
        return BRZ_ERROR_HANDLE;
    }
    Scenery *scenery = brz_use_component(world, COMPONENT_SCENERY, &brz_scenery_component);
    Visual *made =
        scenery && ARRAY_RESERVE(context, &scenery->visuals, 1) ? NEW(context, Visual) : NULL;
    if (!made) {
        return BRZ_ERROR_MEMORY;
    }
    *made = (Visual){.id = brz_take_id(&world->stage, read.key),
                     .mesh = retain_mesh(mesh),
                     .body = body,
                     .pose = pose_widen(read.pose),
                     .scale = read.scale,
                     .user_data = read.user_data};
    ARRAY_APPEND(&scenery->visuals, made);
    brz_status status = brz_show_visual(&world->stage, made);
    if (status != BRZ_OK) {
        remove_scenery(scenery, scenery->visuals.count - 1);
    } else if (visual) {
        visual->bits = made->handle;
    }
    return status;
}

static Visual *resolve_visual(brz_world *world, brz_visual visual) {
    return brz_handle_resolve(&world->context, &brz_visual_kind, visual.bits, "visual");
}

static brz_status find_scenery(brz_world *world, brz_visual handle, Scenery **scenery,
                               uint32_t *index) {
    REQUIRE_WORLD(world);
    const Visual *visual = resolve_visual(world, handle);
    if (!visual) {
        return BRZ_ERROR_HANDLE;
    }
    *scenery = world->components[COMPONENT_SCENERY].state;
    for (*index = 0; *scenery && *index < (*scenery)->visuals.count; ++*index) {
        if ((*scenery)->visuals.items[*index] == visual) {
            return BRZ_OK;
        }
    }
    return FAIL(&world->context, BRZ_ERROR_STATE,
                "visual belongs to a Rigid, a vehicle or a prop, which moves and ends it");
}

brz_status brz_visual_set_pose(brz_world *world, brz_visual visual, brz_pose pose) {
    Scenery *scenery;
    uint32_t index;
    TRY(find_scenery(world, visual, &scenery, &index));
    TRY(brz_check_pose(&world->context, "pose", pose));
    scenery->visuals.items[index]->pose = pose_widen(pose);
    brz_touch_visual(&world->stage, scenery->visuals.items[index]);
    return BRZ_OK;
}

brz_status brz_visual_destroy(brz_world *world, brz_visual visual) {
    Scenery *scenery;
    uint32_t index;
    TRY(find_scenery(world, visual, &scenery, &index));
    remove_scenery(scenery, index);
    return BRZ_OK;
}

uint32_t brz_world_visual_count(const brz_world *world) {
    return world ? brz_count_drawn(&world->stage) : 0;
}

brz_visual brz_world_visual_at(const brz_world *world, uint32_t index) {
    bool exists = index < brz_world_visual_count(world);
    return (brz_visual){exists ? brz_drawn_at(&world->stage, index)->handle : 0};
}

brz_status brz_visual_get_state_sized(brz_world *world, brz_visual visual, brz_visual_state *state,
                                      size_t size) {
    REQUIRE_WORLD(world);
    REQUIRE(&world->context, state);
    Visual *found = resolve_visual(world, visual);
    if (!found) {
        return BRZ_ERROR_HANDLE;
    }
    brz_visual_state result;
    TRY(brz_describe_visual(&world->stage, found, &result));
    brz_copy_result(state, size, &result, sizeof result);
    return BRZ_OK;
}

brz_status brz_world_get_changes_sized(brz_world *world, brz_visual_change *changes,
                                       uint32_t capacity, uint32_t *count, size_t size) {
    REQUIRE_WORLD(world);
    REQUIRE(&world->context, count);
    *count = 0;
    REQUIRE(&world->context, changes);
    TRY(brz_check_range(&world->context, "capacity", capacity, 1, UINT32_MAX));
    return brz_list_changes(&world->stage, (char *)changes, size, capacity, count);
}

brz_status brz_world_forget_changes(brz_world *world) {
    REQUIRE_WORLD(world);
    brz_forget_changes(&world->stage);
    return BRZ_OK;
}

brz_status brz_world_interpolate(brz_world *world, double share) {
    REQUIRE_WORLD(world);
    TRY(brz_check_range(&world->context, "share", share, 0, 1));
    world->stage.interpolation.step = world->stage.step + 1;
    world->stage.interpolation.time = (share - 1) * world->stage.time_step;
    return BRZ_OK;
}

brz_status brz_world_batch_heaps(brz_world *world, brz_bool is_on) {
    REQUIRE_WORLD(world);
    brz_batch_heaps(&world->stage, is_on != 0);
    return BRZ_OK;
}

brz_status brz_visual_get_lod(brz_world *world, brz_visual visual, uint32_t index, brz_mesh *mesh) {
    REQUIRE_WORLD(world);
    REQUIRE(&world->context, mesh);
    const Visual *found = resolve_visual(world, visual);
    if (!found) {
        return BRZ_ERROR_HANDLE;
    }
    TRY(brz_check_index(&world->context, "index", index, found->lod_count));
    return brz_lend_mesh(&world->context, found->lods[index], mesh);
}
