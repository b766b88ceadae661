// Our three places in Bullet's substep: a near callback that is chained to the host's, a stand-in
// for its island manager, which is called between the narrow phase and the solver, and an action.
#include "access.h"
#include "debris.h"
#include "host_joints.h"
#include "kinds.h"
#include "touches.h"

#include <atomic>
#include <mutex>

namespace brz {
namespace shim {

namespace {

// Bullet zeroes btDispatcherInfo::m_stepCount as each substep begins, and does not read it. That
// tells a substep's narrow phase from one that the host runs for a query.
const int substep_is_over = 1;

// The near callback is given no user pointer, so it finds its engine by the dispatcher. Seats are
// used again but never freed, which lets a reader go without the lock.
struct Seat {
    std::atomic<const btCollisionDispatcher *> dispatcher{nullptr};
    Engine *engine = nullptr;
    Seat *next = nullptr;
};

std::mutex seat_lock;
std::atomic<Seat *> first_seat{nullptr};

Seat *find_seat(const btCollisionDispatcher *dispatcher) {
    Seat *seat = first_seat.load(std::memory_order_acquire);
    while (seat && seat->dispatcher.load(std::memory_order_acquire) != dispatcher) {
        seat = seat->next;
    }
    return seat;
}

bool take_seat(Engine &engine) {
    std::lock_guard<std::mutex> guard(seat_lock);
    if (find_seat(engine.dispatcher)) {
        return false;
    }
    Seat *seat = find_seat(nullptr);
    if (!seat) {
        seat = new Seat;
        seat->next = first_seat.load();
        first_seat.store(seat, std::memory_order_release);
    }
    seat->engine = &engine;
    seat->dispatcher.store(engine.dispatcher, std::memory_order_release);
    return true;
}

void leave_seat(const Engine &engine) {
    std::lock_guard<std::mutex> guard(seat_lock);
    find_seat(engine.dispatcher)->dispatcher.store(nullptr, std::memory_order_release);
}

void begin_substep(Engine &engine) {
    if (engine.in_substep) {
        return;
    }
    engine.in_substep = true;
    engine.pairs = &engine.world->getPairCache()->getOverlappingPairArray();
    engine.substep++;
    engine.time_step = engine.world->getDispatchInfo().m_timeStep;
    const btContactSolverInfo &info = engine.world->getSolverInfo();
    const SolverSettings settings = {engine.time_step, uint32_t(btMax(info.m_numIterations, 1)),
                                     info.m_restitutionVelocityThreshold};
    check_frozen_pieces(engine);
    brz_begin_debris(rubble_of(engine), &settings);
    engine.skips_direct_pairs = !engine.has_hosts_callback && !gContactAddedCallback &&
                                !gContactProcessedCallback &&
                                !engine.physics->debris.def.is_private;
}

// How many of the host's near callbacks this thread is inside.
thread_local int callback_depth = 0;

void call_host(const Engine &engine, btBroadphasePair &pair, const btDispatcherInfo &info) {
    int index = engine.callbacks.size() - ++callback_depth;
    btNearCallback callback =
        index >= 0 ? engine.callbacks[index] : btCollisionDispatcher::defaultNearCallback;
    callback(pair, *engine.dispatcher, info);
    callback_depth--;
}

// With a threaded dispatcher, these wait until its threads are done.
bool needs_our_thread(const Engine &engine, const btBroadphasePair &pair) {
    for (const btBroadphaseProxy *proxy : {pair.m_pProxy0, pair.m_pProxy1}) {
        const btCollisionObject &object = *object_of(proxy);
        if (own_body(engine, &object) || has_own_shape(object) ||
            (is_beyond_bullet(object) && !object.isStaticOrKinematicObject())) {
            return true;
        }
    }
    return is_own_algorithm(engine, pair.m_algorithm);
}

void finish_threaded_pairs(Engine &engine) {
    btOverlappingPairCache &cache = *engine.world->getPairCache();
    for (int i = 0; i < cache.getNumOverlappingPairs(); i++) {
        btBroadphasePair &pair = cache.getOverlappingPairArrayPtr()[i];
        btCollisionObject *objects[2] = {object_of(pair.m_pProxy0), object_of(pair.m_pProxy1)};
        if (needs_our_thread(engine, pair)) {
            handle_pair(engine, pair);
        } else if (objects[0]->isActive() || objects[1]->isActive()) {
            Body *const bodies[2] = {record_of(engine, objects[0]), record_of(engine, objects[1])};
            if (bodies[0] || bodies[1]) {
                finish_pair(engine, pair, bodies);
            }
        }
    }
}

void note_joints(Engine &engine) {
    struct Noter final : JointVisitor {
        explicit Noter(Engine &owner) : engine(owner) {
        }
        void visit(const btCollisionObject *held, const EngineJoint &) override {
            brz_note_joint(rubble_of(engine), const_cast<btCollisionObject *>(held));
            if (OwnBody *piece = piece_of(engine, held)) {
                enlist(engine, *piece);
            }
        }

        Engine &engine;
    } noter(engine);
    const Debris &debris = engine.physics->debris;
    if (debris.awake.count + debris.frozen.count > 0) {
        visit_joints(engine, noter);
    }
}

void give_islands_back(Engine &engine) {
    if (btSimulationIslandManager *hosts = engine.hosts_islands.exchange(nullptr)) {
        hosts->setSplitIslands(engine.island_relay.getSplitIslands());
        WorldAccess::islands(*engine.world) = hosts;
    }
}

// Bullet walks its array of pairs in order, and in a large heap each one's data is far from the
// cache. Fetching it ahead more than pays for what we ask of a host's pairs.
void look_ahead(const btBroadphasePairArray &pairs, const btBroadphasePair &pair) {
    if (pairs.size() <= prefetch_lead) {
        return;
    }
    size_t index = (uintptr_t(&pair) - uintptr_t(&pairs[0])) / sizeof pair;
    if (index >= size_t(pairs.size() - prefetch_lead)) {
        return;
    }
    const btBroadphasePair &later = pairs[int(index) + prefetch_lead];
    const btBroadphasePair &next = pairs[int(index) + prefetch_lead / 2];
    for (const btBroadphaseProxy *proxy : {later.m_pProxy0, later.m_pProxy1}) {
        if (proxy) {
            prefetch(proxy, 0, 1);
        }
    }
    if (later.m_algorithm) {
        prefetch(later.m_algorithm, 0, 2);
    }
    for (const btBroadphaseProxy *proxy : {next.m_pProxy0, next.m_pProxy1}) {
        if (proxy) {
            prefetch(proxy->m_clientObject, 0, 5);
        }
    }
}

// Most of a host's pairs are of two such bodies, and should cost it next to nothing.
bool is_stranger(const Engine &engine, const btBroadphaseProxy *proxy) {
    const HostTable &hosts = engine.physics->hosts;
    return !hosts.slots[home_of_host(&hosts, object_of(proxy))] &&
           !own_body(engine, object_of(proxy));
}

void near_callback(btBroadphasePair &pair, btCollisionDispatcher &dispatcher,
                   const btDispatcherInfo &info) {
    static thread_local Seat *seat = nullptr;
    if (!seat || seat->dispatcher.load(std::memory_order_acquire) != &dispatcher) {
        seat = find_seat(&dispatcher);
    }
    if (!seat) {
        // A callback of the host's still calls ours, and we have left.
        btCollisionDispatcher::defaultNearCallback(pair, dispatcher, info);
        return;
    }
    Engine &engine = *seat->engine;
    if (callback_depth > 0 || info.m_stepCount != 0 || &info != &engine.world->getDispatchInfo()) {
        pair.m_internalInfo1 = pair.m_algorithm ? pair.m_internalInfo1 : nullptr;
        if (engine.is_threaded && is_own_algorithm(engine, pair.m_algorithm) &&
            callback_depth == 0) {
            std::lock_guard<std::mutex> guard(seat_lock);
            call_host(engine, pair, info);
        } else {
            call_host(engine, pair, info);
        }
    } else if (engine.is_threaded) {
        await_islands(engine);
        if (!needs_our_thread(engine, pair)) {
            call_host(engine, pair, info);
        }
    } else {
        if (!engine.in_substep) {
            await_islands(engine);
            begin_substep(engine);
        }
        if (engine.skips_direct_pairs && is_direct(pair)) {
            return;
        }
        look_ahead(*engine.pairs, pair);
        if (!engine.has_hosts_callback && is_stranger(engine, pair.m_pProxy0) &&
            is_stranger(engine, pair.m_pProxy1)) {
            btCollisionDispatcher::defaultNearCallback(pair, dispatcher, info);
        } else {
            handle_pair(engine, pair);
        }
    }
}

// Also notices a callback that the host has set since.
void chain_callback(Engine &engine) {
    btNearCallback current = engine.dispatcher->getNearCallback();
    if (current == near_callback) {
        return;
    }
    int earlier = engine.callbacks.findLinearSearch(current);
    engine.callbacks.resize(earlier);
    engine.callbacks.push_back(current);
    engine.has_hosts_callback = !is_default_callback(current, *engine.dispatcher);
    engine.dispatcher->setNearCallback(near_callback);
}

} // namespace

void handle_pair(Engine &engine, btBroadphasePair &pair) {
    const btDispatcherInfo &info = engine.world->getDispatchInfo();
    btCollisionObject *first = object_of(pair.m_pProxy0);
    btCollisionObject *second = object_of(pair.m_pProxy1);
    OwnBody *const pieces[2] = {piece_of(engine, first), piece_of(engine, second)};
    if (engine.physics->debris.def.is_private) {
        if (take_private_pair(engine, pair)) {
            return;
        }
        for (OwnBody *piece : pieces) {
            if (piece) {
                engine.paired_pieces.push_back(piece);
            }
        }
    }
    bool is_active = first->isActive() || second->isActive();
    if (!is_active && (pair.m_algorithm || !(pieces[0] || pieces[1]))) {
        call_host(engine, pair, info);
        return;
    }
    Body *const bodies[2] = {record_of(engine, first), record_of(engine, second)};
    if (!bodies[0] && !bodies[1]) {
        call_host(engine, pair, info);
        return;
    }
    if (pass_through_each_other(bodies)) {
        return;
    }
    fit_algorithm(engine, pair);
    if (!is_direct(pair)) {
        call_host(engine, pair, info);
        if (is_active && engine.in_substep) {
            finish_pair(engine, pair, bodies);
        }
    }
}

void await_islands(Engine &engine) {
    if (engine.hosts_islands.load(std::memory_order_acquire)) {
        return;
    }
    std::lock_guard<std::mutex> guard(seat_lock);
    btSimulationIslandManager *&islands = WorldAccess::islands(*engine.world);
    if (islands != &engine.island_relay) {
        engine.island_relay.setSplitIslands(islands->getSplitIslands());
        engine.hosts_islands.store(islands, std::memory_order_release);
        islands = &engine.island_relay;
    }
}

void IslandRelay::updateActivationState(btCollisionWorld *world, btDispatcher *dispatcher) {
    give_islands_back(engine);
    begin_substep(engine);
    if (engine.is_threaded) {
        finish_threaded_pairs(engine);
    }
    drop_taken_pairs(engine);
    note_joints(engine);
    brz_solve_debris(rubble_of(engine));
    hide_pieces(engine);
    btSimulationIslandManager &islands = *engine.world->getSimulationIslandManager();
    islands.updateActivationState(world, dispatcher);
    // Bullet joins islands by its own pairs, and a private pair is none of those.
    for (int i = 0; i < engine.lent_manifolds.size(); i++) {
        const btCollisionObject *a = engine.lent_manifolds[i]->getBody0();
        const btCollisionObject *b = engine.lent_manifolds[i]->getBody1();
        if (a->mergesSimulationIslands() && b->mergesSimulationIslands()) {
            islands.getUnionFind().unite(a->getIslandTag(), b->getIslandTag());
        }
    }
    engine.lent_manifolds.resizeNoInitialize(0);
}

// Bullet looks only at pairs of which one is active, so the frozen pieces are made so for a while.
// The host's callbacks are asked as in a substep, and the bodies' owners hear nothing.
void survey_pairs(Engine &engine) {
    // A body is added with bare bounds, and only an active one is given the margin for contacts.
    for (int i = 0; i < engine.frozen.size(); i++) {
        if (!is_private(*engine.frozen[i].body)) {
            engine.world->updateSingleAabb(engine.frozen[i].body);
        }
        engine.frozen[i].body->forceActivationState(ACTIVE_TAG);
    }
    engine.world->computeOverlappingPairs();
    btOverlappingPairCache &cache = *engine.world->getPairCache();
    for (int i = 0; i < cache.getNumOverlappingPairs(); i++) {
        btBroadphasePair &pair = cache.getOverlappingPairArrayPtr()[i];
        const OwnBody *a = piece_of(engine, object_of(pair.m_pProxy0));
        const OwnBody *b = piece_of(engine, object_of(pair.m_pProxy1));
        if ((a && a->record->rest.is_frozen) || (b && b->record->rest.is_frozen)) {
            handle_pair(engine, pair);
        }
    }
    for (int i = 0; i < engine.frozen.size(); i++) {
        engine.frozen[i].body->forceActivationState(ISLAND_SLEEPING);
    }
    drop_taken_pairs(engine);
    brz_survey_debris(rubble_of(engine));
    engine.paired_pieces.resizeNoInitialize(0);
}

void Action::updateAction(btCollisionWorld *, btScalar time_step) {
    begin_substep(engine);
    engine.world->getDispatchInfo().m_stepCount = substep_is_over;
    give_islands_back(engine);
    show_pieces(engine);
    finish_handed_bodies(engine);
    finish_private_substep(engine);
    add_impulses(engine);
    const Touch *touches = nullptr;
    for (uint32_t i = 0, count = brz_finish_debris(rubble_of(engine), &touches); i < count; i++) {
        engine.touches.push_back(touches[i]);
    }
    int count = engine.touches.size();
    brz_engine_end_substep(engine.physics, count ? &engine.touches[0] : nullptr, uint32_t(count),
                           time_step);
    engine.touches.resizeNoInitialize(0);
    engine.spans.resizeNoInitialize(0);
    engine.touched_manifolds.resizeNoInitialize(0);
    engine.in_substep = false;
    chain_callback(engine);
    if (engine.physics->debris.def.is_private) {
        await_islands(engine);
    }
}

void Action::debugDraw(btIDebugDraw *drawer) {
    const Debris &debris = engine.physics->debris;
    bool draws_shapes = drawer && (drawer->getDebugMode() & btIDebugDraw::DBG_DrawWireframe) != 0;
    for (const BodyList *pieces : {&debris.awake, &debris.frozen}) {
        for (uint32_t i = 0; draws_shapes && i < pieces->count; i++) {
            const auto &piece = *static_cast<const OwnBody *>(object_of(pieces->items[i]));
            if (is_private(piece)) {
                const btIDebugDraw::DefaultColors colors = drawer->getDefaultColors();
                engine.world->debugDrawObject(piece.getWorldTransform(), piece.getCollisionShape(),
                                              piece.isActive() ? colors.m_activeObject
                                                               : colors.m_deactivatedObject);
            }
        }
    }
    brz_engine_draw(engine.physics);
}

// Our action goes first, so that no other has changed a body or freed a contact since the solver
// ran. The host's actions keep their order, which Bullet's own removal would not.
bool hook_into_step(Engine &engine) {
    if (!take_seat(engine)) {
        return false;
    }
    btAlignedObjectArray<btActionInterface *> &actions = WorldAccess::actions(*engine.world);
    actions.push_back(&engine.action);
    for (int i = actions.size() - 1; i > 0; i--) {
        actions.swap(i, i - 1);
    }
    engine.world->getDispatchInfo().m_stepCount = substep_is_over;
    chain_callback(engine);
    return true;
}

void unhook_from_step(Engine &engine) {
    give_islands_back(engine);
    btAlignedObjectArray<btActionInterface *> &actions = WorldAccess::actions(*engine.world);
    int index = actions.findLinearSearch(&engine.action);
    for (int i = index + 1; i < actions.size(); i++) {
        actions.swap(i, i - 1);
    }
    if (index < actions.size()) {
        actions.pop_back();
    }
    if (engine.dispatcher->getNearCallback() == near_callback) {
        engine.dispatcher->setNearCallback(engine.callbacks[engine.callbacks.size() - 1]);
    }
    leave_seat(engine);
}

} // namespace shim
} // namespace brz
