// Our two places in Bullet's substep: a near callback that is chained to the host's, and an action.
#include "access.h"
#include "own_pairs.h"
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

bool was_stirred(const OwnBody &body) {
    return body.isActive() || !body.getLinearVelocity().isZero() ||
           !body.getAngularVelocity().isZero() || !body.getTotalForce().isZero() ||
           !body.getTotalTorque().isZero();
}

// Between steps a frozen piece has its true mass, so the host can push it like any other body.
void begin_substep(Engine &engine) {
    engine.in_substep = true;
    engine.time_step = engine.world->getDispatchInfo().m_timeStep;
    if (engine.physics->debris.awake.count + engine.physics->debris.frozen.count == 0) {
        return;
    }
    for (int i = 0; i < engine.world->getNumConstraints(); i++) {
        btTypedConstraint &joint = *engine.world->getConstraint(i);
        for (btRigidBody *end : {&joint.getRigidBodyA(), &joint.getRigidBodyB()}) {
            OwnBody *own = joint.isEnabled() ? own_body(engine, end) : nullptr;
            if (own) {
                brz_engine_stir(engine.physics, own->record);
            }
        }
    }
    for (int i = engine.frozen.size(); i-- > 0;) {
        OwnBody &body = *engine.frozen[i];
        if (was_stirred(body)) {
            brz_engine_stir(engine.physics, body.record);
        } else {
            body.hide_mass();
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

Body *record_of(Engine &engine, btCollisionObject *object) {
    OwnBody *own = own_body(engine, object);
    return own ? own->record : brz_engine_find_body(engine.physics, object);
}

void handle_pair(Engine &engine, btBroadphasePair &pair, const btDispatcherInfo &info) {
    auto *first = static_cast<btCollisionObject *>(pair.m_pProxy0->m_clientObject);
    auto *second = static_cast<btCollisionObject *>(pair.m_pProxy1->m_clientObject);
    if (!first->isActive() && !second->isActive()) {
        call_host(engine, pair, info);
        return;
    }
    Body *const bodies[2] = {record_of(engine, first), record_of(engine, second)};
    if (bodies[0] && bodies[1] && bodies[0]->is_one_way && bodies[1]->is_one_way) {
        return;
    }
    bool has_our_shape = (bodies[0] && bodies[0]->shape) || (bodies[1] && bodies[1]->shape);
    if (!pair.m_algorithm && has_our_shape && engine.has_own_contacts) {
        pair.m_algorithm = make_own_algorithm(engine, *first, *second);
    }
    call_host(engine, pair, info);
    if (bodies[0] || bodies[1]) {
        finish_pair(engine, pair, bodies);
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
    for (int i = 0; i < engine.frozen.size(); i++) {
        engine.frozen[i]->show_mass();
    }
    add_impulses(engine);
    int count = engine.touches.size();
    brz_engine_end_substep(engine.physics, count ? &engine.touches[0] : nullptr, uint32_t(count),
                           time_step);
    engine.touches.resizeNoInitialize(0);
    engine.spans.resizeNoInitialize(0);
    engine.touched_manifolds.resizeNoInitialize(0);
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
