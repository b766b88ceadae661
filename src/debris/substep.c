/* The life of the debris solver, and the order of its work in a substep. */
#include "debris/rubble.h"

#include <string.h>

/* What a hit wakes may wake more. After this many rounds, the rest waits for the next substep. */
enum { MAX_ROUNDS = 4 };

Rubble *brz_create_rubble(Physics *physics, const DebrisBackend *backend) {
    Rubble *rubble = backend->allocate(sizeof *rubble);
    BatchSolver *wide = brz_eight_wide_solver();
    *rubble = (Rubble){.physics = physics,
                       .backend = backend,
                       .engine = physics->engine,
                       .tick = 1,
                       .solve = wide ? wide : brz_solve_four_wide};
    physics->debris.rubble = rubble;
    return rubble;
}

void brz_destroy_rubble(Rubble *rubble) {
    if (!rubble) {
        return;
    }
    void *blocks[] = {rubble->actors.items,
                      rubble->movements.items,
                      rubble->rounds.items,
                      rubble->seats.items,
                      rubble->glances.items,
                      rubble->free_actors.items,
                      rubble->guests.items,
                      rubble->actor_table.slots,
                      rubble->pairs.items,
                      rubble->private_pairs.slots,
                      rubble->near_pairs.items,
                      rubble->leaf_pairs.items,
                      rubble->free_near_pairs.items,
                      rubble->free_leaf_pairs.items,
                      rubble->doubted.items,
                      rubble->placed.items,
                      rubble->live.items,
                      rubble->looked.items,
                      rubble->touching.items,
                      rubble->nearby.items,
                      rubble->moving.items,
                      rubble->found.items,
                      rubble->arrivals.items,
                      rubble->touches.items,
                      rubble->kept_touches.items,
                      rubble->loads.items,
                      rubble->manifolds.items,
                      rubble->scratch.items,
                      rubble->lineups.items,
                      rubble->batches.items,
                      rubble->batch_points.items,
                      rubble->changes.items,
                      rubble->open_batches.items,
                      rubble};
    void (*release)(void *memory) = rubble->backend->release;
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        release(blocks[i]);
    }
}

static void begin(Rubble *rubble) {
    rubble->tick++;
    rubble->in_substep = true;
    rubble->round = 0;
    rubble->looked.count = rubble->touching.count = rubble->moving.count = 0;
    rubble->touches.count = rubble->kept_touches.count = rubble->manifolds.count = 0;
    brz_read_actors(rubble);
    for (; rubble->placed.count > 0; rubble->placed.count--) {
        uint32_t index = rubble->placed.items[rubble->placed.count - 1];
        if (actor_at(rubble, index)->is_frozen) {
            brz_enliven(rubble, index);
        }
    }
    brz_close_pairs_of_the_gone(rubble);
}

static void end(Rubble *rubble) {
    for (uint32_t i = 0; i < rubble->live.count; i++) {
        rubble->rounds.items[rubble->live.items[i]] = NO_ROUND;
    }
    for (uint32_t i = 0; i < rubble->moving.count; i++) {
        rubble->seats.items[rubble->moving.items[i]].region = 0;
    }
    rubble->live.count = 0;
    rubble->in_substep = false;
}

void brz_begin_debris(Rubble *rubble, const SolverSettings *settings) {
    rubble->last_time_step = rubble->time_step > 0 ? rubble->time_step : (float)settings->time_step;
    rubble->time_step = (float)settings->time_step;
    rubble->iterations = settings->iterations;
    rubble->least_bounce_speed = (float)settings->least_bounce_speed;
    brz_check_guests(rubble);
    brz_thaw_unbalanced(rubble, 0);
    begin(rubble);
}

/* Returns whether the host lets the two push each other. */
static bool ask_host(const Rubble *rubble, NearPair *pair) {
    pair->response = RESPONSE_PUSH;
    if (pair->needs_asking) {
        void *const natives[2] = {actor_in(rubble, pair, 0)->native,
                                  actor_in(rubble, pair, 1)->native};
        pair->response = (uint8_t)rubble->backend->response(rubble->engine, natives);
    }
    pair->is_spared = pair->response == RESPONSE_NONE;
    return pair->response == RESPONSE_PUSH;
}

static void find_all_contacts(Rubble *rubble, bool may_wake) {
    for (uint32_t first_live = 0; first_live < rubble->live.count;) {
        uint32_t first = rubble->looked.count;
        brz_find_pairs(rubble, first_live);
        first_live = rubble->live.count;
        brz_find_contacts(rubble);
        rubble->round++;
        for (uint32_t i = first; i < rubble->looked.count; i++) {
            NearPair *pair = near_pair_at(rubble, rubble->looked.items[i]);
            if (pair->has_points && ask_host(rubble, pair)) {
                if (may_wake && pair->may_wake && rubble->round < MAX_ROUNDS) {
                    brz_feel_pair(rubble, rubble->looked.items[i]);
                }
            } else if (pair->had_points && (!pair->has_points || f3_length(pair->load) > 0)) {
                brz_part_pair(rubble, pair);
            }
        }
    }
}

void brz_solve_debris(Rubble *rubble) {
    find_all_contacts(rubble, true);
    brz_judge_pairs(rubble);
    brz_assign_handling(rubble);
    if (rubble->moving.count > 0) {
        brz_fill_batches(rubble);
        brz_solve_batches(rubble);
    }
    brz_publish_contacts(rubble);
    brz_hand_over(rubble);
    while (rubble->nearby.count > 0) {
        brz_drop_near_pair(rubble, rubble->nearby.items[--rubble->nearby.count]);
    }
}

static void advance_pieces(Rubble *rubble, uint32_t first, uint32_t end, const void *data) {
    (void)data;
    for (uint32_t i = first; i < end; i++) {
        if (i + 4 < end) {
            prefetch_all(actor_at(rubble, rubble->moving.items[i + 4]), sizeof(Actor));
            prefetch_all(actor_at(rubble, rubble->moving.items[i + 2])->native, NATIVE_SIZE);
        }
        Actor *actor = actor_at(rubble, rubble->moving.items[i]);
        if (actor->handling == HANDLING_OURS) {
            rubble->backend->advance(actor->native, &actor->result, rubble->time_step);
        }
        if (actor->is_piece) {
            actor->bearing.needs_sweep = brz_needs_sweep(rubble, rubble->moving.items[i]);
            actor->bearing.has_left_room =
                actor->state.is_private && brz_may_have_left_room(rubble, actor);
            brz_time_rest(rubble, actor);
        }
    }
}

uint32_t brz_finish_debris(Rubble *rubble, const Touch **touches) {
    brz_take_hosts_impulses(rubble);
    brz_finish_touches(rubble);
    if (rubble->physics->debris.def.settle) {
        brz_weigh_pairs(rubble);
    }
    brz_share_out(rubble, rubble->moving.count, 256, advance_pieces, NULL);
    brz_widen_rooms(rubble);
    brz_put_islands_to_sleep(rubble);
    end(rubble);
    *touches = rubble->touches.items;
    return rubble->touches.count;
}

void brz_restart_debris(Rubble *rubble) {
    brz_check_guests(rubble);
    rubble->time_step = 0;
    rubble->stale_cursor = rubble->stale_debt = 0;
    rubble->has_idle_pairs = false;
    for (uint32_t i = 0; i < rubble->actors.count; i++) {
        actor_at(rubble, i)->balance.is_doubted = false;
        actor_at(rubble, i)->state = (ActorState){.entry = 0};
        rubble->movements.items[i] = (Movement){.swing = 0};
    }
    rubble->doubted.count = rubble->placed.count = 0;
}

void brz_survey_debris(Rubble *rubble) {
    const BodyList *frozen = &rubble->physics->debris.frozen;
    float time_step = rubble->time_step;
    rubble->time_step = 0;
    brz_check_guests(rubble);
    begin(rubble);
    for (uint32_t i = 0; i < frozen->count; i++) {
        brz_enliven(rubble, frozen->items[i]->rest.actor);
    }
    find_all_contacts(rubble, false);
    for (uint32_t i = 0; i < rubble->looked.count; i++) {
        NearPair *pair = near_pair_at(rubble, rubble->looked.items[i]);
        pair->is_surveyed = pair->depth > -TOUCHING_DISTANCE;
    }
    brz_publish_contacts(rubble);
    end(rubble);
    rubble->time_step = time_step;
}
