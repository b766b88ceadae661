// Our two places in Bullet's substep: a near callback that is chained to the host's, and an action.
#include "access.h"
#include "apart.h"
#include "frozen.h"
#include "own_pairs.h"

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
    engine.in_substep = true;
    engine.substep++;
    engine.time_step = engine.world->getDispatchInfo().m_timeStep;
    hold_frozen_bodies(engine);
    engine.pairs = &engine.world->getPairCache()->getOverlappingPairArray();
}

void prefetch(const void *memory, int lines) {
#if defined(__GNUC__)
    for (ptrdiff_t i = 0; i < lines; i++) {
        __builtin_prefetch(static_cast<const char *>(memory) + 64 * i);
    }
    // Without it GCC takes the callers for functions with no effect, and drops them.
    __asm__ volatile("");
#else
    (void)memory;
    (void)lines;
#endif
}

// Bullet walks its array of pairs in order, and in a large heap each one's data is far from the
// cache.
void look_ahead(const btBroadphasePairArray &pairs, const btBroadphasePair &pair) {
    size_t index = (uintptr_t(&pair) - uintptr_t(&pairs[0])) / sizeof pair;
    if (index >= size_t(btMax(pairs.size() - 8, 0))) {
        return;
    }
    const btBroadphasePair &later = pairs[int(index) + 8];
    prefetch(later.m_pProxy0, 1);
    prefetch(later.m_pProxy1, 1);
    if (later.m_algorithm && !(PairMemory(later.m_internalTmpValue) & apart_bit)) {
        prefetch(later.m_algorithm, 2);
    }
    const btBroadphasePair &next = pairs[int(index) + 4];
    for (const btBroadphaseProxy *proxy : {next.m_pProxy0, next.m_pProxy1}) {
        if (proxy && (PairMemory(next.m_internalTmpValue) & apart_bit)) {
            prefetch(&static_cast<const OwnBody *>(object_of(proxy))->odometer, 1);
        } else if (proxy) {
            prefetch(proxy->m_clientObject, 5);
        }
    }
}

void call_host(Engine &engine, btBroadphasePair &pair, const btDispatcherInfo &info) {
    int index = engine.callbacks.size() - ++engine.callback_depth;
    btNearCallback callback =
        index >= 0 ? engine.callbacks[index] : btCollisionDispatcher::defaultNearCallback;
    callback(pair, *engine.dispatcher, info);
    engine.callback_depth--;
}

// A host's callbacks may have a say in any contact, which rules out what follows from ours alone.
void follow_up(Engine &engine, btBroadphasePair &pair, Body *const bodies[2]) {
    btCollisionObject *objects[2] = {object_of(pair.m_pProxy0), object_of(pair.m_pProxy1)};
    bool is_debris[2] = {bodies[0] && bodies[0]->rest.is_listed && bodies[0]->shape,
                         bodies[1] && bodies[1]->rest.is_listed && bodies[1]->shape};
    if (is_debris[0] && is_debris[1]) {
        if (engine.clearance > 0 && memory_of(pair) == 0 && !engine.has_hosts_callback) {
            mark_apart(engine, pair, engine.clearance);
        }
        return;
    }
    int side = is_debris[1];
    if (is_debris[side] && objects[side]->isActive() &&
        objects[!side]->isStaticOrKinematicObject() &&
        engine.dispatcher->needsResponse(objects[0], objects[1]) &&
        !has_point_callback(*objects[0], *objects[1])) {
        engine.walls.push_back(WallPair{bodies[side], objects[!side]});
    }
}

void handle_pair(Engine &engine, btBroadphasePair &pair, const btDispatcherInfo &info) {
    if (is_marked_apart(pair)) {
        if (!engine.has_hosts_callback && is_still_apart(engine, pair)) {
            return;
        }
        memory_of(pair) = 0;
    }
    btCollisionObject *first = object_of(pair.m_pProxy0);
    btCollisionObject *second = object_of(pair.m_pProxy1);
    if (!first->isActive() && !second->isActive()) {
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
    if (!pair.m_algorithm && engine.has_own_contacts) {
        pair.m_algorithm = make_own_algorithm(engine, *first, *second);
    }
    engine.clearance = -1;
    call_host(engine, pair, info);
    // Bullet's CCD makes contacts for a pair that is still apart.
    bool has_ccd = first->getCcdMotionThreshold() > 0 || second->getCcdMotionThreshold() > 0;
    if (engine.clearance <= 0 || memory_of(pair) != 0 || has_ccd) {
        finish_pair(engine, pair, bodies);
    }
    if (engine.clearance >= 0) {
        follow_up(engine, pair, bodies);
    }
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
    if (engine.callback_depth > 0 || info.m_stepCount != 0 ||
        &info != &engine.world->getDispatchInfo()) {
        call_host(engine, pair, info);
        return;
    }
    if (!engine.in_substep) {
        begin_substep(engine);
    }
    if (engine.pairs->size() > 0) {
        look_ahead(*engine.pairs, pair);
    }
    handle_pair(engine, pair, info);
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
    engine.has_hosts_callback = current != btCollisionDispatcher::defaultNearCallback;
    engine.dispatcher->setNearCallback(near_callback);
}

} // namespace

void Action::updateAction(btCollisionWorld *, btScalar time_step) {
    if (!engine.in_substep) {
        begin_substep(engine);
    }
    engine.world->getDispatchInfo().m_stepCount = substep_is_over;
    release_frozen_bodies(engine);
    add_impulses(engine);
    int count = engine.touches.size();
    brz_engine_end_substep(engine.physics, count ? &engine.touches[0] : nullptr, uint32_t(count),
                           time_step);
    engine.touches.resizeNoInitialize(0);
    engine.spans.resizeNoInitialize(0);
    engine.touched_manifolds.resizeNoInitialize(0);
    engine.walls.resizeNoInitialize(0);
    restore_lost_pairs(engine);
    engine.in_substep = false;
    chain_callback(engine);
}

void Action::debugDraw(btIDebugDraw *) {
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
