// Frozen pieces, and how the pieces that are ours alone are kept from Bullet's solver. Between
// steps a frozen piece is an ordinary sleeping body, so the host can treat it as one.
#include "access.h"
#include "debris.h"

namespace brz {
namespace shim {

namespace {

bool was_stirred(const FrozenPiece &frozen) {
    const OwnBody &body = *frozen.body;
    btVector3 any = body.getLinearVelocity().absolute() + body.getAngularVelocity().absolute() +
                    body.getTotalForce().absolute() + body.getTotalTorque().absolute() +
                    (body.getWorldTransform().getOrigin() - frozen.position).absolute();
    return !any.isZero() || body.isActive() || !body.getBroadphaseHandle() ||
           frozen.is_private != (body.getWorldArrayIndex() < 0);
}

void put_to_rest(Engine &engine, OwnBody &body) {
    const btVector3 zero(0, 0, 0);
    body.setLinearVelocity(zero);
    body.setAngularVelocity(zero);
    body.setCenterOfMassTransform(btTransform(body.getWorldTransform()));
    body.clearForces();
    body.forceActivationState(ISLAND_SLEEPING);
    body.frozen_gravity = engine.world->getGravity();
    if (body.frozen_index < 0) {
        body.frozen_index = engine.frozen.size();
        engine.frozen.expand();
    }
    engine.frozen[body.frozen_index] =
        FrozenPiece{body.getWorldTransform().getOrigin(), &body, is_private(body)};
}

// The body stays in all of Bullet's lists, and keeps its contacts for when it thaws.
void freeze(void *state, Body *body, bool is_frozen) {
    Engine &engine = engine_of(state);
    OwnBody &own = *static_cast<OwnBody *>(object_of(body));
    if (is_frozen) {
        put_to_rest(engine, own);
        return;
    }
    const FrozenPiece last = engine.frozen[engine.frozen.size() - 1];
    engine.frozen[own.frozen_index] = last;
    last.body->frozen_index = own.frozen_index;
    engine.frozen.pop_back();
    own.frozen_index = -1;
    // Bullet passes a new gravity on only to the bodies that are awake.
    if (!(own.getFlags() & BT_DISABLE_WORLD_GRAVITY) && own.getGravity() == own.frozen_gravity) {
        own.setGravity(engine.world->getGravity());
    }
    bool lacks_gravity = engine.in_substep && !own.isActive() && !is_private(own);
    own.activate();
    if (lacks_gravity) {
        own.applyGravity();
    }
}

void hide(Engine &engine, OwnBody &piece) {
    const int flags =
        btCollisionObject::CF_STATIC_OBJECT | btCollisionObject::CF_NO_CONTACT_RESPONSE;
    int added = flags & ~piece.getCollisionFlags();
    if (added != 0) {
        engine.hidden.push_back(HiddenPiece{&piece, added});
        piece.setCollisionFlags(piece.getCollisionFlags() | flags);
    }
}

void hide_if_ours(Engine &engine, const btCollisionObject *object) {
    OwnBody *piece = piece_of(engine, object);
    if (piece && brz_piece_is_ours(rubble_of(engine), piece->record)) {
        hide(engine, *piece);
    }
}

} // namespace

void check_frozen_pieces(Engine &engine) {
    for (int i = engine.frozen.size(); i-- > 0;) {
        if (i >= prefetch_lead) {
            const OwnBody *next = engine.frozen[i - prefetch_lead].body;
            prefetch(&next->getWorldTransform().getOrigin(), 0, 1);
            prefetch(&next->getAnisotropicFriction(), 24, 2);
            prefetch(&next->getLinearVelocity(), 0, 1);
            prefetch(&next->getTotalForce(), 0, 1);
        }
        if (was_stirred(engine.frozen[i])) {
            brz_engine_stir(engine.physics, engine.frozen[i].body->record);
        }
    }
}

void hide_pieces(Engine &engine) {
    const Debris &debris = engine.physics->debris;
    // Bullet can reach a private piece only through a pair, or a contact from its CCD.
    for (int i = 0; i < engine.paired_pieces.size(); i++) {
        hide_if_ours(engine, engine.paired_pieces[i]);
    }
    engine.paired_pieces.resizeNoInitialize(0);
    const btManifoldArray &predictive = WorldAccess::predictive_manifolds(*engine.world);
    for (int i = 0; i < predictive.size(); i++) {
        hide_if_ours(engine, predictive[i]->getBody1());
    }
    for (int i = 0; i < engine.frozen.size(); i++) {
        if (!engine.frozen[i].is_private) {
            hide(engine, *engine.frozen[i].body);
        }
    }
    for (uint32_t i = 0; i < debris.awake.count; i++) {
        const btCollisionObject *object = object_of(debris.awake.items[i]);
        if (object->getWorldArrayIndex() >= 0) {
            hide_if_ours(engine, object);
        }
    }
    // Without islands, Bullet gives its solver every body and manifold.
    btSimulationIslandManager &islands = *engine.world->getSimulationIslandManager();
    engine.had_whole_islands = !islands.getSplitIslands() && engine.hidden.size() > 0;
    if (engine.had_whole_islands) {
        islands.setSplitIslands(true);
    }
}

void show_pieces(Engine &engine) {
    for (int i = 0; i < engine.hidden.size(); i++) {
        OwnBody &piece = *engine.hidden[i].body;
        piece.setCollisionFlags(piece.getCollisionFlags() & ~engine.hidden[i].flags);
    }
    engine.hidden.resizeNoInitialize(0);
    if (engine.had_whole_islands) {
        engine.world->getSimulationIslandManager()->setSplitIslands(false);
        engine.had_whole_islands = false;
    }
}

void fill_frozen_entries(Backend &backend) {
    backend.freeze = freeze;
}

} // namespace shim
} // namespace brz
