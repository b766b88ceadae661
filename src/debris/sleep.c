/* Pieces that do not freeze still sleep, by the engine's rule: an island of bodies that touch falls
 * asleep when every one of them has been slow for long enough. */
#include "debris/rubble.h"

#include "base/sets.h"

static bool may_sleep(const Debris *debris, const Actor *actor) {
    if (!actor->is_piece) {
        return actor->state.is_drowsy;
    }
    return actor->handling == HANDLING_OURS && actor->state.is_drowsy &&
           (!debris->def.settle || brz_has_rested(debris, actor));
}

/* A guest falls asleep by itself, and is kept from that while a piece on it is restless. */
static void keep_guests_awake(Rubble *rubble) {
    for (uint32_t i = 0; i < rubble->touching.count; i++) {
        const NearPair *pair = near_pair_at(rubble, rubble->touching.items[i]);
        for (int side = 0; side < 2 && pair->is_reached && pair->speed > RESTING_SPEED; side++) {
            const Actor *actor = actor_in(rubble, pair, side);
            const Actor *other = actor_in(rubble, pair, !side);
            if (!actor->is_piece && actor->handling != HANDLING_FIXED && other->is_piece &&
                !other->body->is_one_way) {
                rubble->physics->backend->set_awake(rubble->engine, actor->native, true);
            }
        }
    }
}

static void sleep_by_island(Rubble *rubble) {
    const Debris *debris = &rubble->physics->debris;
    uint32_t count = rubble->moving.count;
    /* The last set is that of all who stay awake. */
    LIST_FIT(rubble, &rubble->scratch, count + 1);
    uint32_t *sets = rubble->scratch.items;
    for (uint32_t i = 0; i <= count; i++) {
        sets[i] = i;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!may_sleep(debris, actor_at(rubble, rubble->moving.items[i]))) {
            sets_join(sets, i, count);
        }
    }
    for (uint32_t i = 0; i < rubble->touching.count; i++) {
        const NearPair *pair = near_pair_at(rubble, rubble->touching.items[i]);
        uint32_t slots[2];
        int members = 0;
        for (int side = 0; side < 2; side++) {
            const Actor *actor = actor_in(rubble, pair, side);
            bool is_fixed = actor->handling == HANDLING_FIXED;
            /* The engine may not put an awake guest to sleep, and it would wake them again. */
            if (!is_fixed || (!actor->is_piece && actor->state.is_astir)) {
                slots[members++] =
                    actor->is_piece ? rubble->seats.items[pair->actors[side]].slot : count;
            }
        }
        if (members == 2) {
            sets_join(sets, slots[0], slots[1]);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        const Actor *actor = actor_at(rubble, rubble->moving.items[i]);
        if (actor->is_piece && sets_root(sets, i) != sets_root(sets, count)) {
            const Backend *backend = rubble->physics->backend;
            backend->set_velocity(rubble->engine, actor->body, (Velocity){{0, 0, 0}, {0, 0, 0}});
            backend->set_awake(rubble->engine, actor->native, false);
        }
    }
}

void brz_put_islands_to_sleep(Rubble *rubble) {
    bool has_sleeper = false;
    bool has_guest = false;
    for (uint32_t i = 0; i < rubble->moving.count; i++) {
        const Actor *actor = actor_at(rubble, rubble->moving.items[i]);
        has_guest |= !actor->is_piece;
        has_sleeper |= actor->is_piece && may_sleep(&rubble->physics->debris, actor);
    }
    if (has_guest) {
        keep_guests_awake(rubble);
    }
    if (has_sleeper) {
        sleep_by_island(rubble);
    }
}
