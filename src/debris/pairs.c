/* Opening and closing pairs, and the parts that they have while their bodies are near. */
#include "debris/rubble.h"

/* Each private pair is checked for need once in this many substeps. */
enum { STALE_INTERVAL = 16 };

/* A private piece's room reaches this share of its radius beyond its bounds, and as far as it
 * travels in this many substeps. More room means more pairs, and fewer searches. */
#define ROOM_SHARE 0.25F
#define ROOM_SUBSTEPS 4

static uint64_t key_of(const uint32_t actors[2]) {
    int high = actors[1] > actors[0];
    return (uint64_t)actors[high] << 32 | actors[!high];
}

static void add_pair(Rubble *rubble, Pair pair) {
    LIST_PUSH(rubble, &rubble->pairs, pair);
    for (int side = 0; side < 2; side++) {
        Actor *actor = actor_at(rubble, pair.actors[side]);
        actor->pair_count++;
        actor->solved_count += pair.is_solved;
        if (pair.is_solved && rubble->in_substep) {
            brz_meet_actor(rubble, pair.actors[side]);
        }
    }
}

void brz_open_pair(Rubble *rubble, void *const natives[2], PairKind kind, bool is_solved,
                   uint32_t *home) {
    uint32_t first = brz_actor_of(rubble, natives[0]);
    uint32_t second = brz_actor_of(rubble, natives[1]);
    *home = rubble->pairs.count;
    add_pair(rubble, (Pair){{first, second}, 0, (uint8_t)kind, is_solved, home});
}

void brz_open_private_pair(Rubble *rubble, void *const natives[2]) {
    uint32_t first = brz_actor_of(rubble, natives[0]);
    Pair pair = {{first, brz_actor_of(rubble, natives[1])}, 0, PAIR_PRIVATE, true, NULL};
    if (!brz_find_in_table(&rubble->private_pairs, key_of(pair.actors))) {
        brz_add_to_table(rubble, &rubble->private_pairs, key_of(pair.actors), 0);
        add_pair(rubble, pair);
    }
}

void brz_close_pair(Rubble *rubble, uint32_t index) {
    Pair *pair = &rubble->pairs.items[index];
    if (pair->near) {
        brz_drop_near_pair(rubble, pair->near);
    }
    for (int side = 0; side < 2; side++) {
        actor_at(rubble, pair->actors[side])->pair_count--;
        actor_at(rubble, pair->actors[side])->solved_count -= pair->is_solved;
    }
    if (pair->kind == PAIR_PRIVATE) {
        brz_remove_from_table(&rubble->private_pairs, key_of(pair->actors));
    }
    ARRAY_SWAP_REMOVE(&rubble->pairs, index);
    if (index < rubble->pairs.count && pair->home) {
        *pair->home = index;
    }
}

/* Takes a number off the list of those that are free, or else the next. None is 0. */
static uint32_t take_number(Numbers *spare, uint32_t *count) {
    *count += *count == 0;
    return spare->count ? spare->items[--spare->count] : (*count)++;
}

uint32_t brz_new_near_pair(Rubble *rubble, const Pair *pair) {
    uint32_t index = take_number(&rubble->free_near_pairs, &rubble->near_pairs.count);
    LIST_FIT(rubble, &rubble->near_pairs, rubble->near_pairs.count);
    *near_pair_at(rubble, index) = (NearPair){.actors = {pair->actors[0], pair->actors[1]},
                                              .kind = pair->kind,
                                              .is_solved = pair->is_solved};
    return index;
}

void brz_drop_near_pair(Rubble *rubble, uint32_t index) {
    NearPair *pair = near_pair_at(rubble, index);
    brz_drop_leaf_pairs(rubble, pair);
    brz_drop_read_manifolds(rubble, pair);
    if (pair->has_points && pair->is_solved) {
        brz_part_pair(rubble, pair);
    }
    LIST_PUSH(rubble, &rubble->free_near_pairs, index);
}

uint32_t brz_new_leaf_pair(Rubble *rubble, const NearPair *pair) {
    uint32_t index = take_number(&rubble->free_leaf_pairs, &rubble->leaf_pairs.count);
    LIST_FIT(rubble, &rubble->leaf_pairs, rubble->leaf_pairs.count);
    LeafPair *leaf = &rubble->leaf_pairs.items[index];
    leaf->manifold.count = 0;
    leaf->manifold.leaves[0] = leaf->manifold.leaves[1] = 0;
    leaf->manifold.actors[0] = pair->actors[0];
    leaf->manifold.actors[1] = pair->actors[1];
    leaf->manifold.first_native_point = 0;
    leaf->manifold.native = NULL;
    leaf->key = leaf->next = 0;
    leaf->clearance = 0;
    leaf->axis = f3(0, 0, 0);
    leaf->contact.normal = f3(0, 0, 0);
    leaf->contact.radius = 0;
    leaf->contact.count = 0;
    leaf->contact.is_near = false;
    return index;
}

void brz_drop_leaf_pair(Rubble *rubble, NearPair *pair, uint32_t index) {
    LeafPair *leaf = &rubble->leaf_pairs.items[index];
    pair->has_lost |= leaf->manifold.count > 0;
    brz_expose_leaf_pair(rubble, pair, leaf, EXPOSE_NOTHING);
    LIST_PUSH(rubble, &rubble->free_leaf_pairs, index);
}

void brz_drop_leaf_pairs(Rubble *rubble, NearPair *pair) {
    for (; pair->first; pair->first = rubble->leaf_pairs.items[pair->first].next) {
        brz_drop_leaf_pair(rubble, pair, pair->first);
    }
}

void brz_forget_actor(Rubble *rubble, void *native) {
    Actor *actor = brz_find_actor(rubble, native);
    if (actor) {
        actor->is_gone = rubble->has_gone = true;
        actor->state.entry = 0;
    }
}

/* A body that has come back may have lost pairs that it had just been given, so all those that it
 * had a pair with look about them again. */
void brz_close_pairs_of_the_gone(Rubble *rubble) {
    if (!rubble->has_gone) {
        return;
    }
    for (uint32_t i = rubble->private_pairs.count ? rubble->pairs.count : 0; i-- > 0;) {
        const Pair *pair = &rubble->pairs.items[i];
        Actor *actors[2] = {actor_at(rubble, pair->actors[0]), actor_at(rubble, pair->actors[1])};
        if (pair->kind == PAIR_PRIVATE && (actors[0]->is_gone || actors[1]->is_gone)) {
            actors[0]->is_searched = actors[1]->is_searched = false;
            brz_close_pair(rubble, i);
        }
    }
    for (uint32_t i = 0; i < rubble->actors.count; i++) {
        Actor *actor = actor_at(rubble, i);
        actor->is_searched &= !actor->is_gone;
        actor->is_gone = false;
    }
    rubble->has_gone = false;
}

static Vec3 corner_at(const float corner[4]) {
    return v3(corner[0], corner[1], corner[2]);
}

static bool box_holds(Box outer, Box inner) {
    return outer.low.x <= inner.low.x && outer.low.y <= inner.low.y && outer.low.z <= inner.low.z &&
           outer.high.x >= inner.high.x && outer.high.y >= inner.high.y &&
           outer.high.z >= inner.high.z;
}

static Box way_of(const Movement *movement) {
    return (Box){corner_at(movement->low), corner_at(movement->high)};
}

static void make_room(Rubble *rubble, Actor *actor, Box way, brz_vec3 travel) {
    Vec3 lead = v3_scale(v3_widen(travel), ROOM_SUBSTEPS);
    Box room = box_expand(way, smaller(ROOM_SHARE * actor->state.radius, 0.25));
    room =
        (Box){v3_min(room.low, v3_add(room.low, lead)), v3_max(room.high, v3_add(room.high, lead))};
    rubble->backend->make_room(rubble->engine, actor->native, &room);
    actor->state.room = room;
    actor->is_searched = false;
    rubble->stale_debt = rubble->pairs.count;
}

void brz_find_pairs(Rubble *rubble, uint32_t first_live) {
    for (uint32_t i = first_live; i < rubble->live.count && rubble->physics->debris.def.is_private;
         i++) {
        Actor *actor = actor_at(rubble, rubble->live.items[i]);
        const Movement *movement = &rubble->movements.items[rubble->live.items[i]];
        if (actor->state.is_private && actor->is_sound &&
            !box_holds(actor->state.room, way_of(movement))) {
            make_room(rubble, actor, way_of(movement), movement->travel);
        }
    }
    for (uint32_t i = first_live; i < rubble->live.count; i++) {
        Actor *actor = actor_at(rubble, rubble->live.items[i]);
        if (actor->is_piece && actor->is_sound && !actor->is_searched) {
            actor->is_searched = true;
            rubble->backend->find_pairs(rubble->engine, actor->native);
        }
    }
}

void brz_widen_rooms(Rubble *rubble) {
    for (uint32_t i = 0; i < rubble->moving.count && rubble->physics->debris.def.is_private; i++) {
        Actor *actor = actor_at(rubble, rubble->moving.items[i]);
        if (!actor->bearing.has_left_room) {
            continue;
        }
        Box bounds = rubble->physics->backend->bounds(rubble->engine, actor->body);
        if (!box_holds(actor->state.room, bounds)) {
            make_room(rubble, actor, bounds, f3_scale(actor->result.linear, rubble->time_step));
        }
    }
}

bool brz_may_have_left_room(const Rubble *rubble, const Actor *actor) {
    const ActorState *state = &actor->state;
    Vec3 end =
        v3_add_scaled(state->position, v3_widen(actor->result.way_linear), rubble->time_step);
    float swing = state->radius * f3_length(actor->result.way_angular) * rubble->time_step;
    Box bounds = {v3_add(end, v3_widen(state->low)), v3_add(end, v3_widen(state->high))};
    return actor->handling != HANDLING_OURS ||
           !box_holds(state->room, box_expand(bounds, lesser(swing, state->radius)));
}

bool brz_pair_is_idle(const Rubble *rubble, uint32_t index) {
    const Pair *pair = &rubble->pairs.items[index];
    if (rubble->rounds.items[pair->actors[0]] != NO_ROUND ||
        rubble->rounds.items[pair->actors[1]] != NO_ROUND) {
        return false;
    }
    return actor_at(rubble, pair->actors[0])->is_frozen &&
           actor_at(rubble, pair->actors[1])->is_frozen &&
           !(pair->near && near_pair_at(rubble, pair->near)->has_points);
}

static bool is_stale(const Rubble *rubble, uint32_t index) {
    const Pair *pair = &rubble->pairs.items[index];
    if (pair->kind != PAIR_PRIVATE) {
        return false;
    }
    if (brz_pair_is_idle(rubble, index)) {
        return true;
    }
    void *const natives[2] = {actor_at(rubble, pair->actors[0])->native,
                              actor_at(rubble, pair->actors[1])->native};
    return !pair->near && !rubble->backend->are_near(natives);
}

void brz_close_stale_pairs(Rubble *rubble) {
    if (rubble->has_idle_pairs && rubble->physics->step % STALE_INTERVAL == 0) {
        rubble->has_idle_pairs = false;
        rubble->stale_debt = rubble->pairs.count;
        rubble->backend->drop_idle_pairs(rubble->engine);
    }
    uint32_t share = rubble->pairs.count / STALE_INTERVAL + 8;
    for (; share > 0 && rubble->stale_debt > 0 && rubble->private_pairs.count > 0; share--) {
        rubble->stale_debt--;
        uint32_t at = rubble->stale_cursor;
        rubble->stale_cursor = at =
            (at == 0 || at > rubble->pairs.count ? rubble->pairs.count : at) - 1;
        if (is_stale(rubble, at)) {
            brz_close_pair(rubble, at);
        }
    }
}
