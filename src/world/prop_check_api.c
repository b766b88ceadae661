/* The model check of props. */
#include "base/def.h"
#include "prop/def.h"
#include "world/world.h"

static void abandon_check(Context *context, void *kit) {
    (void)context;
    brz_free_kit(kit);
}

static const HandleKind check_kind = {"prop check", abandon_check};

static brz_status finish_check(brz_world *world, Kit *kit, bool all_entities,
                               brz_prop_check *check) {
    TRY(brz_check_kit(kit));
    TRY(world->physics ? brz_check_surfaces(kit, world->physics) : BRZ_OK);
    for (uint32_t i = 0; i < kit->parts.count; i++) {
        const KitPart *part = &kit->parts.items[i];
        kit->nodes.items[part->node].role = role_of_part(kit, part, all_entities);
    }
    return brz_handle_add(&world->context, &check_kind, kit, &check->bits);
}

brz_status brz_prop_check_create(brz_world *world, const brz_prop_def *def, brz_prop_check *check) {
    REQUIRE_WORLD(world);
    Context *context = &world->context;
    REQUIRE(context, check);
    brz_prop_def read;
    Model **models;
    TRY(brz_read_prop_def(context, def, &read, &models));
    Kit *kit = NULL;
    brz_status status = brz_make_kit(context, models, 1 + read.dead_model_count, &kit);
    brz_free(context, models);
    if (status == BRZ_OK) {
        status = finish_check(world, kit, read.all_entities, check);
    }
    if (status != BRZ_OK) {
        brz_free_kit(kit);
    }
    return status;
}

static brz_status find(brz_world *world, brz_prop_check check, const void *result, Kit **kit) {
    REQUIRE_WORLD(world);
    REQUIRE(&world->context, result);
    *kit = brz_handle_resolve(&world->context, &check_kind, check.bits, "check");
    return *kit ? BRZ_OK : BRZ_ERROR_HANDLE;
}

brz_status brz_prop_check_destroy(brz_world *world, brz_prop_check check) {
    Kit *kit = NULL;
    TRY(find(world, check, &kit, &kit));
    brz_handle_remove(&world->context, check.bits);
    brz_free_kit(kit);
    return BRZ_OK;
}

brz_status brz_prop_check_get_state_sized(brz_world *world, brz_prop_check check,
                                          brz_prop_check_state *state, size_t size) {
    Kit *kit;
    TRY(find(world, check, state, &kit));
    brz_prop_check_state result = {.node_count = kit->nodes.count,
                                   .fault_count = kit->faults.count};
    for (uint32_t i = 0; i < kit->faults.count; i++) {
        result.error_count += brz_fault_is_error(kit->faults.items[i].kind);
    }
    brz_copy_result(state, size, &result, sizeof result);
    return BRZ_OK;
}

brz_status brz_prop_check_get_node_sized(brz_world *world, brz_prop_check check, uint32_t index,
                                         brz_prop_node *node, size_t size) {
    Kit *kit;
    TRY(find(world, check, node, &kit));
    TRY(brz_check_index(&world->context, "index", index, kit->nodes.count));
    const KitNode *own = &kit->nodes.items[index];
    bool is_for_main = own->role >= BRZ_PROP_COLLIDER && own->owner == NONE;
    brz_prop_node result = {own->source->name, own->role,
                            is_for_main ? kit->alive.node : own->owner, own->traits.copies,
                            own->bone};
    brz_copy_result(node, size, &result, sizeof result);
    return BRZ_OK;
}

brz_status brz_prop_check_get_fault_sized(brz_world *world, brz_prop_check check, uint32_t index,
                                          brz_prop_fault *fault, size_t size) {
    Kit *kit;
    TRY(find(world, check, fault, &kit));
    TRY(brz_check_index(&world->context, "index", index, kit->faults.count));
    const KitFault *own = &kit->faults.items[index];
    brz_prop_fault result = {
        own->message, own->remedy, own->kind, own->node, brz_fault_is_error(own->kind), 0};
    brz_copy_result(fault, size, &result, sizeof result);
    return BRZ_OK;
}
