/* Manifolds that are given to the engine, and those that are read from it. */
#include "debris/rubble.h"

void brz_expose_leaf_pair(Rubble *rubble, NearPair *pair, LeafPair *leaf, Exposure exposure) {
    exposure = leaf->manifold.count > 0 ? exposure : EXPOSE_NOTHING;
    if (!leaf->manifold.native && exposure == EXPOSE_NOTHING) {
        return;
    }
    const Actor *second = actor_in(rubble, pair, 1);
    ManifoldView view = {&leaf->manifold,
                         {actor_in(rubble, pair, 0)->native, second->native},
                         &leaf->contact,
                         second->state.shape.kind == CONTACT_MESH ? &leaf->triangle : NULL,
                         exposure};
    rubble->backend->expose(rubble->engine, &view);
    pair->has_copies |= leaf->manifold.native != NULL;
}

void brz_list_copies(Rubble *rubble, uint32_t pair, void (*found)(void *user, void *native),
                     void *user) {
    uint32_t near = rubble->pairs.items[pair].near;
    FOR_EACH_LEAF_PAIR(leaf, rubble, near ? near_pair_at(rubble, near)->first : 0) {
        if (leaf->manifold.native) {
            found(user, leaf->manifold.native);
        }
    }
}

void brz_drop_read_manifolds(Rubble *rubble, NearPair *pair) {
    while (is_read_from_engine(pair->kind) && pair->first_solved) {
        LIST_PUSH(rubble, &rubble->free_leaf_pairs, pair->first_solved);
        pair->first_solved = rubble->leaf_pairs.items[pair->first_solved].next_solved;
    }
}

Manifold *brz_offer_manifold(Rubble *rubble) {
    NearPair *pair = near_pair_at(rubble, rubble->offered);
    uint32_t index = brz_new_leaf_pair(rubble, pair);
    LeafPair *leaf = &rubble->leaf_pairs.items[index];
    leaf->next_solved = pair->first_solved;
    pair->first_solved = index;
    leaf->manifold.offset = v3_narrow(v3_sub(actor_in(rubble, pair, 0)->state.position,
                                             actor_in(rubble, pair, 1)->state.position));
    return &leaf->manifold;
}

void brz_read_manifolds(Rubble *rubble, uint32_t near, uint32_t *home) {
    NearPair *pair = near_pair_at(rubble, near);
    brz_drop_read_manifolds(rubble, pair);
    rubble->offered = near;
    pair->needs_host = actor_in(rubble, pair, 0)->is_sound && actor_in(rubble, pair, 1)->is_sound &&
                       !rubble->backend->list_manifolds(rubble->engine, home);
}

static bool has_touching_point(const Manifold *manifold) {
    for (uint32_t i = 0; i < manifold->count; i++) {
        if (is_touching(&manifold->points[i])) {
            return true;
        }
    }
    return false;
}

static void publish(Rubble *rubble, NearPair *pair) {
    pair->has_copies &= is_read_from_engine(pair->kind);
    FOR_EACH_SOLVED(leaf, rubble, pair->first_solved) {
        if (is_read_from_engine(pair->kind)) {
            if (!pair->is_hosts && !pair->is_spared) {
                rubble->backend->write_impulses(rubble->engine, actor_in(rubble, pair, 0)->native,
                                                &leaf->manifold);
            }
        } else if (pair->is_hosts) {
            brz_expose_leaf_pair(rubble, pair, leaf, EXPOSE_TO_SOLVER);
        } else {
            bool is_shown = !pair->is_spared && has_touching_point(&leaf->manifold);
            brz_expose_leaf_pair(rubble, pair, leaf, is_shown ? EXPOSE_SOLVED : EXPOSE_NOTHING);
        }
    }
}

static bool is_published(const NearPair *pair) {
    return (pair->has_points || pair->has_copies) && (pair->kind != PAIR_PRIVATE || pair->is_hosts);
}

void brz_publish_contacts(Rubble *rubble) {
    Numbers *due = &rubble->scratch;
    due->count = 0;
    for (uint32_t i = 0; i < rubble->looked.count; i++) {
        if (is_published(near_pair_at(rubble, rubble->looked.items[i]))) {
            LIST_PUSH(rubble, due, rubble->looked.items[i]);
        }
    }
    for (uint32_t i = 0; i < due->count; i++) {
        const LeafPair *later = leaf_pair_at(
            rubble, near_pair_at(rubble, due->items[i + 6 < due->count ? i + 6 : i])->first_solved);
        const LeafPair *next = leaf_pair_at(
            rubble, near_pair_at(rubble, due->items[i + 3 < due->count ? i + 3 : i])->first_solved);
        if (later) {
            prefetch_all(later, offsetof(LeafPair, triangle));
        }
        if (next && next->manifold.native) {
            prefetch_all(next->manifold.native, NATIVE_SIZE);
        }
        publish(rubble, near_pair_at(rubble, due->items[i]));
    }
}

/* The copy of a private pair goes at once: the host may free its body without a word to us. */
void brz_take_hosts_impulses(Rubble *rubble) {
    for (uint32_t i = 0; i < rubble->touching.count; i++) {
        NearPair *pair = near_pair_at(rubble, rubble->touching.items[i]);
        FOR_EACH_SOLVED(leaf, rubble, pair->is_hosts ? pair->first_solved : 0) {
            if (leaf->manifold.native) {
                rubble->backend->read_impulses(rubble->engine, actor_in(rubble, pair, 0)->native,
                                               &leaf->manifold);
            }
            if (pair->kind == PAIR_PRIVATE) {
                brz_expose_leaf_pair(rubble, pair, leaf, EXPOSE_NOTHING);
            }
        }
    }
}

static void list_points(const Rubble *rubble, const Manifold *manifold,
                        void (*found)(void *user, const EnginePoint *point), void *user) {
    const Actor *first = actor_at(rubble, manifold->actors[0]);
    for (uint32_t i = 0; i < manifold->count; i++) {
        const ManifoldPoint *point = &manifold->points[i];
        EnginePoint listed = {{first->native, actor_at(rubble, manifold->actors[1])->native},
                              {manifold->leaves[0], manifold->leaves[1]},
                              v3_add(first->state.position, v3_widen(point->arm)),
                              v3_widen(manifold->normal),
                              point->distance,
                              point->impulse};
        if (is_touching(point)) {
            found(user, &listed);
        }
    }
}

void brz_list_private_points(Rubble *rubble, void (*found)(void *user, const EnginePoint *point),
                             void *user) {
    brz_check_guests(rubble);
    for (uint32_t i = 0; i < rubble->pairs.count && rubble->private_pairs.count > 0; i++) {
        const Pair *pair = &rubble->pairs.items[i];
        if (pair->kind == PAIR_PRIVATE && pair->near) {
            FOR_EACH_LEAF_PAIR(leaf, rubble, near_pair_at(rubble, pair->near)->first) {
                list_points(rubble, &leaf->manifold, found, user);
            }
        }
    }
}
