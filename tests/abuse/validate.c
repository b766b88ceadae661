/* What must hold of a world between any two calls. */
#include "abuse/player.h"

#include "physics/physics.h"
#include "rigid/embody.h"
#include "rigid/internal.h"
#include "rigid/rigids.h"
#include "support/structure_check.h"
#include "world/world.h"

#include <string.h>

static void validate_pose(Pose pose) {
    Quat q = pose.rotation;
    assert_true(v3_is_finite(pose.position));
    assert_near(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w, 1, 1e-3);
}

static void validate_bodies(Physics *physics) {
    for (uint32_t i = 0; i < physics->bodies.count; i++) {
        Body *body = physics->bodies.items[i];
        assert_int_equal(body->index, i);
        assert_ptr_equal(brz_find_body(physics, (brz_body){body->handle}), body);
        BodyState state = brz_read_body(physics, body);
        validate_pose(state.pose);
        assert_true(v3_is_finite(state.velocity.linear) && v3_is_finite(state.velocity.angular));
    }
    for (uint32_t i = 0; i < physics->movers.count; i++) {
        assert_int_equal(physics->movers.items[i]->moving_index, i + 1);
    }
    const BodyList *debris[] = {&physics->debris.awake, &physics->debris.frozen};
    for (uint32_t is_frozen = 0; is_frozen < 2; is_frozen++) {
        for (uint32_t i = 0; i < debris[is_frozen]->count; i++) {
            const Body *body = debris[is_frozen]->items[i];
            assert_true(body->rest.is_listed && !body->is_gone);
            assert_int_equal(body->rest.index, i);
            assert_int_equal(body->rest.is_frozen, is_frozen);
        }
    }
}

static void validate_visuals(Stage *stage) {
    for (uint32_t i = 0; i < stage->visuals.count; i++) {
        const Visual *visual = stage->visuals.items[i];
        assert_int_equal(visual->slot, i);
        assert_ptr_equal(brz_handle_find(stage->context, &brz_visual_kind, visual->handle), visual);
        assert_non_null(visual->mesh);
        if (visual->body) {
            assert_ptr_equal(brz_find_body(stage->physics, (brz_body){visual->body->handle}),
                             visual->body);
        }
        validate_pose(brz_pose_of_visual(stage, visual));
        for (uint32_t earlier = 0; earlier < i; earlier++) {
            assert_true(stage->visuals.items[earlier]->id != visual->id);
        }
    }
}

static void validate_slot(const RigidList *list, uint32_t slot, const Rigid *rigid) {
    if (slot != NO_SLOT) {
        assert_true(slot < list->count);
        assert_ptr_equal(list->items[slot], rigid);
    }
}

static void validate_rigids(Stage *stage) {
    const Rigids *rigids = stage->rigids;
    uint32_t pieces = 0;
    for (uint32_t i = 0; i < rigids->all.count; i++) {
        const Rigid *rigid = rigids->all.items[i];
        assert_int_equal(rigid->slot, i);
        assert_ptr_equal(brz_handle_find(stage->context, &brz_rigid_kind, rigid->handle), rigid);
        validate_slot(&rigids->watched, rigid->watch_slot, rigid);
        validate_slot(&rigids->pieces, rigid->piece_slot, rigid);
        pieces += rigid->piece_slot != NO_SLOT;
        if (rigid->parent) {
            validate_slot(&rigid->parent->extras->children, rigid->child_slot, rigid);
        }
        if (rigid->body) {
            assert_ptr_equal(brz_rigid_of_body(rigid->body), rigid);
        }
        if (rigid->phase == BRZ_RIGID_BROKEN || rigid->phase == BRZ_RIGID_GONE) {
            assert_true(!rigid->body && rigid->visual.handle == 0);
        }
    }
    assert_int_equal(pieces, rigids->pieces.count);
}

void validate_world(brz_world *world) {
    validate_bodies(world->physics);
    validate_visuals(&world->stage);
    validate_rigids(&world->stage);
    assert_sound_structures(world);
}

static uint64_t mix_number(uint64_t digest, double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return mix_seeds(digest, bits);
}

uint64_t digest_world(brz_world *world) {
    Stage *stage = &world->stage;
    uint64_t digest = mix_seeds(stage->step, world->physics->movers.count);
    for (uint32_t i = 0; i < stage->visuals.count; i++) {
        const Visual *visual = stage->visuals.items[i];
        /* A sum, since the list's order is not part of the state. */
        digest += mix_number(mix_seeds(visual->id, visual->version), visual->pose.position.y);
    }
    for (uint32_t i = 0; i < stage->rigids->all.count; i++) {
        const Rigid *rigid = stage->rigids->all.items[i];
        uint64_t kind = mix_seeds(rigid->phase, rigid->simulation);
        digest += mix_number(mix_seeds(rigid->visual.id, kind), rigid->damage);
    }
    return digest;
}
