// Our algorithm for a pair of Bullet's. It is put into the pair itself, and not registered with the
// dispatcher, so the host's tables stay as they are and its near callback runs it like any other.
// Its life is that of the debris solver's pair: Bullet frees it before either body can go.
#include "debris.h"
#include "touches.h"

#include <cstring>

namespace brz {
namespace shim {

namespace {

struct PairAlgorithm;

struct PairHome {
    uint32_t number;
    PairAlgorithm *algorithm;
};

struct PairPlan {
    btCollisionObject *objects[2];
    PairKind kind;
    bool is_solved;
};

struct PairAlgorithm final : btCollisionAlgorithm {
    PairAlgorithm(Engine &owner, const PairPlan &its_plan) : engine(owner), plan(its_plan) {
        m_dispatcher = engine.dispatcher;
        std::memcpy(&engine.algorithm_table, static_cast<void *>(this), sizeof(void *));
        void *const natives[2] = {plan.objects[0], plan.objects[1]};
        brz_open_pair(rubble_of(engine), natives, plan.kind, plan.is_solved, &home.number);
    }
    PairAlgorithm(const PairAlgorithm &) = delete;
    ~PairAlgorithm() override {
        brz_close_pair(rubble_of(engine), home.number);
        if (bullets) {
            bullets->~btCollisionAlgorithm();
            m_dispatcher->freeCollisionAlgorithm(bullets);
        }
    }

    void processCollision(const btCollisionObjectWrapper *a, const btCollisionObjectWrapper *b,
                          const btDispatcherInfo &info, btManifoldResult *result) override {
        if (plan.kind != PAIR_FOREIGN) {
            brz_collide_now(rubble_of(engine), home.number);
            return;
        }
        bullets = bullets ? bullets
                          : m_dispatcher->findAlgorithm(a, b, nullptr, BT_CONTACT_POINT_ALGORITHMS);
        if (bullets) {
            bullets->processCollision(a, b, info, result);
        }
    }
    btScalar calculateTimeOfImpact(btCollisionObject *a, btCollisionObject *b,
                                   const btDispatcherInfo &info,
                                   btManifoldResult *result) override {
        return bullets ? bullets->calculateTimeOfImpact(a, b, info, result) : 1;
    }
    void getAllContactManifolds(btManifoldArray &manifolds) override {
        if (bullets) {
            add_manifolds(engine, *bullets, plan.objects, manifolds);
            return;
        }
        brz_list_copies(
            rubble_of(engine), home.number,
            [](void *list, void *copy) {
                static_cast<btManifoldArray *>(list)->push_back(
                    static_cast<btPersistentManifold *>(copy));
            },
            &manifolds);
    }

    Engine &engine;
    PairPlan plan;
    PairHome home = {0, this};
    btCollisionAlgorithm *bullets = nullptr; // for shapes that we cannot collide
};

// Told by its table of virtual functions, since a host may have no run-time type information.
PairAlgorithm *own_algorithm(const Engine &engine, btCollisionAlgorithm *algorithm) {
    bool is_own = algorithm && std::memcmp(static_cast<void *>(algorithm), &engine.algorithm_table,
                                           sizeof(void *)) == 0;
    return is_own ? static_cast<PairAlgorithm *>(algorithm) : nullptr;
}

// False if the pair is Bullet's alone.
bool plan_pair(const Engine &engine, PairPlan &plan) {
    btCollisionObject **objects = plan.objects;
    bool has_piece = piece_of(engine, objects[0]) || piece_of(engine, objects[1]);
    bool has_moving =
        !objects[0]->isStaticOrKinematicObject() || !objects[1]->isStaticOrKinematicObject();
    plan.is_solved =
        has_piece || (has_moving && is_beyond_bullet(*objects[0]) && is_beyond_bullet(*objects[1]));
    bool has_own_contacts =
        engine.has_own_contacts &&
        (plan.is_solved || has_own_shape(*objects[0]) || has_own_shape(*objects[1])) &&
        order_for_contacts(objects);
    bool is_watched = engine.has_hosts_callback || has_point_callback(*objects[0], *objects[1]);
    plan.kind = !has_own_contacts          ? PAIR_FOREIGN
                : has_piece && !is_watched ? PAIR_DIRECT
                                           : PAIR_RELAYED;
    return has_own_contacts || plan.is_solved;
}

Response response(void *state, void *const natives[2]) {
    btCollisionDispatcher &dispatcher = *engine_of(state).dispatcher;
    const auto *a = static_cast<const btCollisionObject *>(natives[0]);
    const auto *b = static_cast<const btCollisionObject *>(natives[1]);
    bool collides = a->isActive() || b->isActive()
                        ? dispatcher.needsCollision(a, b)
                        : a->checkCollideWith(b) && b->checkCollideWith(a);
    return !collides                        ? RESPONSE_NONE
           : dispatcher.needsResponse(a, b) ? RESPONSE_PUSH
                                            : RESPONSE_SENSE;
}

bool list_manifolds(void *state, uint32_t *home) {
    Engine &engine = engine_of(state);
    PairAlgorithm &algorithm = *reinterpret_cast<PairHome *>(home)->algorithm;
    btCollisionObject *const *objects = algorithm.plan.objects;
    engine.manifolds.resizeNoInitialize(0);
    algorithm.getAllContactManifolds(engine.manifolds);
    if (algorithm.plan.kind == PAIR_FOREIGN && engine.in_substep) {
        add_predictive(engine, objects);
    }
    // A deformable body has contacts of its own, which are in no manifold.
    bool is_plain = objects[0]->getInternalType() != btCollisionObject::CO_SOFT_BODY &&
                    objects[1]->getInternalType() != btCollisionObject::CO_SOFT_BODY;
    for (int i = 0; i < engine.manifolds.size(); i++) {
        is_plain &= offer_manifold(engine, *engine.manifolds[i], objects[0]);
    }
    return is_plain;
}

// Two frozen pieces that do not touch lose their pair, which Bullet would visit in every substep.
void drop_idle_pairs(void *state) {
    struct IdlePairs final : btOverlapCallback {
        explicit IdlePairs(const Engine &owner) : engine(owner) {
        }
        bool processOverlap(btBroadphasePair &pair) override {
            if (object_of(pair.m_pProxy0)->isActive() || object_of(pair.m_pProxy1)->isActive()) {
                return false;
            }
            const PairAlgorithm *own = own_algorithm(engine, pair.m_algorithm);
            return own && brz_pair_is_idle(rubble_of(engine), own->home.number);
        }

        const Engine &engine;
    };
    Engine &engine = engine_of(state);
    IdlePairs idle(engine);
    if (has_plain_tree(engine)) {
        engine.world->getPairCache()->processAllOverlappingPairs(&idle, engine.dispatcher);
    }
}

} // namespace

bool is_own_algorithm(const Engine &engine, btCollisionAlgorithm *algorithm) {
    return own_algorithm(engine, algorithm) != nullptr;
}

bool has_own_shape(const btCollisionObject &object) {
    ContactShapeKind kind = contact_kind_of(*object.getCollisionShape());
    return kind == CONTACT_POLYTOPE || kind == CONTACT_COMPOUND;
}

bool order_for_contacts(btCollisionObject *objects[2]) {
    ContactShapeKind kinds[2];
    bool may_lead[2];
    for (int side = 0; side < 2; side++) {
        kinds[side] = contact_kind_of(*objects[side]->getCollisionShape());
        may_lead[side] = kinds[side] <= CONTACT_BOX || kinds[side] == CONTACT_COMPOUND;
    }
    if (kinds[0] == CONTACT_OTHER || kinds[1] == CONTACT_OTHER || !(may_lead[0] || may_lead[1])) {
        return false;
    }
    if (!may_lead[0] || (may_lead[1] && objects[0]->isStaticObject())) {
        std::swap(objects[0], objects[1]);
    }
    return true;
}

void fit_algorithm(Engine &engine, btBroadphasePair &pair) {
    PairPlan plan = {{object_of(pair.m_pProxy0), object_of(pair.m_pProxy1)}, PAIR_FOREIGN, false};
    bool is_wanted = plan_pair(engine, plan);
    const PairAlgorithm *own = own_algorithm(engine, pair.m_algorithm);
    if (own ? is_wanted && own->plan.kind == plan.kind && own->plan.is_solved == plan.is_solved &&
                  own->plan.objects[0] == plan.objects[0]
            : !is_wanted) {
        return;
    }
    engine.world->getPairCache()->cleanOverlappingPair(pair, engine.dispatcher);
    // The dispatcher's pool is sized for Bullet's own, and it frees any other with btAlignedFree.
    pair.m_algorithm = is_wanted ? ::new (btAlignedAlloc(sizeof(PairAlgorithm), 16))
                                       PairAlgorithm(engine, plan)
                                 : nullptr;
    pair.m_internalInfo1 = plan.kind == PAIR_DIRECT ? pair.m_algorithm : nullptr;
}

void release_algorithms(Engine &engine) {
    btOverlappingPairCache &cache = *engine.world->getPairCache();
    for (int i = 0; i < cache.getNumOverlappingPairs(); i++) {
        btBroadphasePair &pair = cache.getOverlappingPairArrayPtr()[i];
        if (own_algorithm(engine, pair.m_algorithm)) {
            cache.cleanOverlappingPair(pair, engine.dispatcher);
            pair.m_internalInfo1 = nullptr;
        }
    }
}

void fill_pair_entries(DebrisBackend &backend) {
    backend.response = response;
    backend.list_manifolds = list_manifolds;
    backend.drop_idle_pairs = drop_idle_pairs;
}

} // namespace shim
} // namespace brz
