/* Which solver takes what.
 *
 * A piece is ours alone, and hidden from the host's solver, unless it has a joint or touches a body
 * that has. A guest stays the host's. We solve it too, with its own mass and the rest of its
 * contacts, but hand on only what the hidden pieces do to it; the host's solver then finds the rest
 * again. So each contact counts once: it is the host's if neither of its bodies is hidden.
 *
 * A body of which we cannot see all contacts and joints is taken to be free, and to go on bearing
 * whatever it bore. That makes it softer than it is, which is stable. */
#include "debris/rubble.h"

/* A jointed body is taken for free by a piece, if it is this many times as heavy. Of a jointed
 * piece we know all else, so it may be far lighter. */
#define STEADY_GUEST 20.0F
#define STEADY_PIECE 0.25F

static bool can_move(const Actor *actor) {
    return actor->state.mass > 0 && actor->is_sound && !actor->is_frozen && !actor->state.is_asleep;
}

static void take(Rubble *rubble, uint32_t index, Handling handling) {
    Actor *actor = actor_at(rubble, index);
    if (actor->handling != HANDLING_FIXED || !can_move(actor)) {
        return;
    }
    actor->handling = handling;
    if (handling != HANDLING_OURS) {
        brz_set_mobility(actor);
    }
    LIST_PUSH(rubble, &rubble->moving, index);
}

static void note_borrowed(const Rubble *rubble, const NearPair *pair) {
    for (int side = 0; side < 2; side++) {
        Actor *actor = actor_in(rubble, pair, side);
        const Actor *other = actor_in(rubble, pair, !side);
        float steady = (other->is_piece ? STEADY_PIECE : STEADY_GUEST) * actor->state.mass;
        bool is_steady = !other->state.needs_host && other->state.mass > steady;
        bool acts = can_move(other) || (other->state.mass == 0 && other->state.needs_host);
        actor->bearing.is_borrowed |=
            pair->needs_host || (is_tied(rubble, other) && acts && !is_steady);
    }
}

static bool is_hidden(const Rubble *rubble, const Actor *actor) {
    return actor->is_piece &&
           (actor->handling == HANDLING_OURS ||
            (actor->handling == HANDLING_FIXED && actor->joint_tick != rubble->tick &&
             (actor->is_frozen || actor->state.is_asleep || actor->state.is_private)));
}

bool brz_piece_is_ours(const Rubble *rubble, const Body *piece) {
    return is_hidden(rubble, actor_at(rubble, piece->rest.actor));
}

static bool is_beyond_host(const Actor *actor) {
    return actor->state.mass == 0 || actor->state.is_too_heavy;
}

static void list_manifolds(Rubble *rubble, NearPair *pair, bool all_are_ours) {
    const Actor *first = actor_in(rubble, pair, 0);
    const Actor *second = actor_in(rubble, pair, 1);
    pair->is_hosts = !all_are_ours && !is_hidden(rubble, first) && !is_hidden(rubble, second) &&
                     !(is_beyond_host(first) && is_beyond_host(second));
    if (pair->spare == INFINITY && !pair->is_hosts && !is_read_from_engine(pair->kind)) {
        LIST_PUSH(rubble, &rubble->manifolds, &rubble->leaf_pairs.items[pair->first].manifold);
        return;
    }
    FOR_EACH_SOLVED(leaf, rubble, pair->first_solved) {
        if (leaf->manifold.count > 0) {
            leaf->manifold.bounce = pair->is_hosts ? -1 : leaf->manifold.restitution;
            LIST_PUSH(rubble, &rubble->manifolds, &leaf->manifold);
        }
    }
}

Manifold *brz_offer_nearby(Rubble *rubble, void *const natives[2]) {
    const Actor *known[2] = {brz_find_actor(rubble, natives[0]),
                             brz_find_actor(rubble, natives[1])};
    bool is_wanted = false;
    for (int side = 0; side < 2; side++) {
        is_wanted |= known[side] && known[side]->read_tick == rubble->tick &&
                     known[side]->handling == HANDLING_SHARED;
    }
    if (!is_wanted) {
        return NULL;
    }
    uint32_t first = brz_actor_of(rubble, natives[0]);
    Pair pair = {.actors = {first, brz_actor_of(rubble, natives[1])}, .kind = PAIR_NEARBY};
    for (int side = 0; side < 2; side++) {
        brz_meet_actor(rubble, pair.actors[side]);
        if (!actor_at(rubble, pair.actors[side])->is_sound) {
            return NULL;
        }
        take(rubble, pair.actors[side], HANDLING_HOSTS);
    }
    rubble->offered = brz_new_near_pair(rubble, &pair);
    LIST_PUSH(rubble, &rubble->nearby, rubble->offered);
    return brz_offer_manifold(rubble);
}

/* Returns whether one is shared. */
static bool take_guests(Rubble *rubble) {
    bool has_shared = false;
    for (uint32_t i = 0; i < rubble->touching.count; i++) {
        const NearPair *pair = near_pair_at(rubble, rubble->touching.items[i]);
        for (int side = 0; side < 2 && !pair->is_plain; side++) {
            const Actor *actor = actor_in(rubble, pair, side);
            if (!actor->is_piece && actor->handling == HANDLING_FIXED && can_move(actor)) {
                bool is_plain = !is_tied(rubble, actor) || actor->state.is_too_heavy;
                take(rubble, pair->actors[side], is_plain ? HANDLING_SHARED : HANDLING_HOSTS);
                has_shared |= is_plain;
            }
        }
    }
    return has_shared;
}

void brz_assign_handling(Rubble *rubble) {
    bool all_are_ours = true;
    for (uint32_t i = 0; i < rubble->touching.count; i++) {
        const NearPair *pair = near_pair_at(rubble, rubble->touching.items[i]);
        if (!pair->is_plain) {
            all_are_ours = false;
            note_borrowed(rubble, pair);
        }
    }
    for (uint32_t i = 0; i < rubble->live.count; i++) {
        const Actor *actor = actor_at(rubble, rubble->live.items[i]);
        if (actor->is_piece) {
            take(rubble, rubble->live.items[i],
                 is_tied(rubble, actor)       ? HANDLING_HOSTS
                 : actor->bearing.is_borrowed ? HANDLING_SHARED
                                              : HANDLING_OURS);
        }
    }
    if (!all_are_ours && take_guests(rubble)) {
        rubble->backend->list_nearby(rubble->engine);
    }
    for (uint32_t i = 0; i < rubble->touching.count; i++) {
        prefetch_touching(rubble, i, 1);
        list_manifolds(rubble, near_pair_at(rubble, rubble->touching.items[i]), all_are_ours);
    }
    for (uint32_t i = 0; i < rubble->nearby.count; i++) {
        list_manifolds(rubble, near_pair_at(rubble, rubble->nearby.items[i]), false);
    }
}

static void add_impulses(const Rubble *rubble, const NearPair *pair, int side) {
    ActorResult *result = &actor_in(rubble, pair, side)->result;
    FOR_EACH_SOLVED(leaf, rubble, pair->first_solved) {
        const Manifold *manifold = &leaf->manifold;
        for (uint32_t i = 0; i < manifold->count; i++) {
            const ManifoldPoint *point = &manifold->points[i];
            brz_vec3 impulse = f3_scale(impulse_at(manifold, point), side ? -1 : 1);
            brz_vec3 arm = side ? f3_add(point->arm, manifold->offset) : point->arm;
            result->impulse = f3_add(result->impulse, impulse);
            result->angular_impulse = f3_add(result->angular_impulse, f3_cross(arm, impulse));
        }
    }
}

void brz_hand_over(Rubble *rubble) {
    bool has_others = false;
    for (uint32_t i = 0; i < rubble->moving.count && !has_others; i++) {
        has_others = actor_at(rubble, rubble->moving.items[i])->handling != HANDLING_OURS;
    }
    if (!has_others) {
        return;
    }
    for (uint32_t i = 0; i < rubble->touching.count; i++) {
        const NearPair *pair = near_pair_at(rubble, rubble->touching.items[i]);
        for (int side = 0; side < 2 && !pair->is_hosts; side++) {
            if (actor_in(rubble, pair, side)->handling >= HANDLING_SHARED) {
                add_impulses(rubble, pair, side);
            }
        }
    }
    for (uint32_t i = 0; i < rubble->moving.count; i++) {
        const Actor *actor = actor_at(rubble, rubble->moving.items[i]);
        if (actor->handling != HANDLING_OURS) {
            rubble->backend->hand_over(rubble->engine, actor->native, &actor->result);
        }
    }
}
