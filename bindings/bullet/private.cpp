// Private pieces. Each has a proxy in the host's broadphase, so its bodies, rays and sweeps find
// it, but is on none of the world's lists, so Bullet spends nothing on it. We move the proxy
// ourselves, and make Bullet's pairs only with what Bullet moves or alone can collide.
#include "access.h"
#include "debris.h"
#include "move_leaf.h"

namespace brz {
namespace shim {

namespace {

btDbvtProxy &tree_proxy_of(const void *native) {
    return *static_cast<btDbvtProxy *>(const_cast<btBroadphaseProxy *>(
        static_cast<const btCollisionObject *>(native)->getBroadphaseHandle()));
}

bool is_private_piece(const Engine &engine, const btCollisionObject *object) {
    const OwnBody *own = own_body(engine, object);
    return own && is_private(*own);
}

void open_private_pair(const Engine &engine, btCollisionObject *const objects[2]) {
    const OwnBody *owns[2] = {own_body(engine, objects[0]), own_body(engine, objects[1])};
    if (!(owns[0] && owns[1] && owns[0]->record->is_one_way && owns[1]->record->is_one_way)) {
        void *const natives[2] = {objects[0], objects[1]};
        brz_open_private_pair(rubble_of(engine), natives);
    }
}

void make_room(void *state, void *native, const Box *room) {
    btDbvtBroadphase &broadphase = *engine_of(state).tree_broadphase;
    btDbvtProxy &proxy = tree_proxy_of(native);
    proxy.m_aabbMin = to_bullet(room->low);
    proxy.m_aabbMax = to_bullet(room->high);
    move_leaf(broadphase.m_sets[proxy.stage == btDbvtBroadphase::STAGECOUNT], *proxy.leaf,
              btDbvtVolume::FromMM(proxy.m_aabbMin, proxy.m_aabbMax));
    broadphase.m_needcleanup = true;
}

void list_neighbours(const btDbvtNode *node, const btDbvtVolume &volume,
                     btAlignedObjectArray<btBroadphaseProxy *> &found) {
    for (; node && Intersect(node->volume, volume); node = node->childs[1]) {
        if (node->isleaf()) {
            found.push_back(static_cast<btDbvtProxy *>(node->data));
            return;
        }
        list_neighbours(node->childs[0], volume, found);
    }
}

void find_pairs(void *state, void *native) {
    Engine &engine = engine_of(state);
    if (!has_plain_tree(engine)) {
        return;
    }
    btOverlappingPairCache &cache = *engine.world->getPairCache();
    btDbvtProxy &proxy = tree_proxy_of(native);
    engine.neighbours.resizeNoInitialize(0);
    for (const btDbvt &tree : engine.tree_broadphase->m_sets) {
        list_neighbours(tree.m_root, proxy.leaf->volume, engine.neighbours);
    }
    for (int i = 0; i < engine.neighbours.size(); i++) {
        btBroadphaseProxy *other = engine.neighbours[i];
        btCollisionObject *objects[2] = {object_of(&proxy), object_of(other)};
        if (other == &proxy) {
            continue;
        }
        if (is_private_pair(engine, objects)) {
            if (may_pair(cache, &proxy, other)) {
                open_private_pair(engine, objects);
            }
        } else if (!cache.findPair(&proxy, other)) {
            if (btBroadphasePair *pair = cache.addOverlappingPair(&proxy, other)) {
                handle_pair(engine, *pair);
            }
        }
    }
}

bool are_near(void *const natives[2]) {
    return Intersect(tree_proxy_of(natives[0]).leaf->volume,
                     tree_proxy_of(natives[1]).leaf->volume);
}

// It is the last on both.
void unlist(Engine &engine, OwnBody &body) {
    engine.world->getCollisionObjectArray().pop_back();
    WorldAccess::moving_bodies(*engine.world).pop_back();
    body.setWorldArrayIndex(-1);
    body.setIslandTag(-1);
}

} // namespace

bool is_private_pair(const Engine &engine, btCollisionObject *objects[2]) {
    int private_count = 0;
    for (int side = 0; side < 2; side++) {
        if (is_private_piece(engine, objects[side])) {
            private_count++;
        } else if (!objects[side]->isStaticObject() || objects[side]->isKinematicObject() ||
                   objects[side]->getInternalType() == btCollisionObject::CO_GHOST_OBJECT) {
            return false;
        }
    }
    return private_count > 0 && order_for_contacts(objects);
}

// The broadphase looks for no pairs of a new proxy while it is told to find them all later.
void add_private_piece(Engine &engine, OwnBody &body, Layer layer) {
    bool &defers = engine.tree_broadphase->m_deferedcollide;
    bool deferred = defers;
    defers = true;
    engine.world->addRigidBody(&body, int(layer.group), int(layer.mask));
    defers = deferred;
    rotate_ancestors(*tree_proxy_of(static_cast<btCollisionObject *>(&body)).leaf);
    body.clearForces();
    unlist(engine, body);
    if (!engine.in_substep) {
        await_islands(engine);
    }
}

bool take_private_pair(Engine &engine, const btBroadphasePair &pair) {
    btCollisionObject *objects[2] = {object_of(pair.m_pProxy0), object_of(pair.m_pProxy1)};
    if (!is_private_pair(engine, objects)) {
        return false;
    }
    open_private_pair(engine, objects);
    engine.taken_pairs.push_back(pair.m_pProxy0);
    engine.taken_pairs.push_back(pair.m_pProxy1);
    return true;
}

void drop_taken_pairs(Engine &engine) {
    for (int i = 0; i < engine.taken_pairs.size(); i += 2) {
        engine.world->getPairCache()->removeOverlappingPair(
            engine.taken_pairs[i], engine.taken_pairs[i + 1], engine.dispatcher);
    }
    engine.taken_pairs.resizeNoInitialize(0);
}

void enlist(Engine &engine, OwnBody &body) {
    if (!is_private(body) || body.is_enlisted || !body.getBroadphaseHandle()) {
        return;
    }
    body.is_enlisted = true;
    body.setWorldArrayIndex(engine.world->getNumCollisionObjects());
    engine.world->getCollisionObjectArray().push_back(&body);
    WorldAccess::moving_bodies(*engine.world).push_back(&body);
    engine.enlisted.push_back(&body);
    if (body.isActive()) {
        body.applyGravity();
    }
}

void finish_private_substep(Engine &engine) {
    for (; engine.enlisted.size() > 0; engine.enlisted.pop_back()) {
        OwnBody &body = *engine.enlisted[engine.enlisted.size() - 1];
        unlist(engine, body);
        body.is_enlisted = false;
        finish_private_piece(body, engine.time_step);
    }
}

void fill_private_entries(DebrisBackend &backend) {
    backend.allows_privacy = [](void *engine) { return has_plain_tree(engine_of(engine)); };
    backend.make_room = make_room;
    backend.find_pairs = find_pairs;
    backend.are_near = are_near;
}

} // namespace shim
} // namespace brz
