/* Actors: making them, and reading them from the engine. */
#include "debris/rubble.h"

#include "physics/records.h"

#include <float.h>
#include <string.h>

/* Overlap that is left alone: this share of a body's radius, and no more than MAX_SLOP m. */
#define SLOP_SHARE 0.002F
#define MAX_SLOP 0.0005F

/* A piece that lies on something, and is no larger (m) and turns no faster (m/s at its rim) than
 * this, loses this share of its spin a second. */
#define ROLLING_RADIUS 0.5F
#define ROLLING_SPEED 0.3F
#define ROLLING_DRAG 3.0F

/* A squeezed piece has at least this share of the mass whose weight would squeeze it so. */
#define BALLAST_SHARE 0.25F

static uint64_t key_of(const void *native) {
    return (uint64_t)(uintptr_t)native;
}

static uint32_t new_actor(Rubble *rubble, void *native) {
    Numbers *spare = &rubble->free_actors;
    uint32_t index = spare->count ? spare->items[--spare->count] : rubble->actors.count++;
    LIST_FIT(rubble, &rubble->actors, rubble->actors.count);
    LIST_FIT(rubble, &rubble->movements, rubble->actors.count);
    LIST_FIT(rubble, &rubble->rounds, rubble->actors.count);
    LIST_FIT(rubble, &rubble->seats, rubble->actors.count);
    rubble->seats.items[index] = (Seat){0, 0};
    *actor_at(rubble, index) = (Actor){.native = native};
    rubble->movements.items[index] = (Movement){.swing = 0};
    rubble->rounds.items[index] = NO_ROUND;
    brz_add_to_table(rubble, &rubble->actor_table, key_of(native), index);
    return index;
}

static void add_guest(Rubble *rubble, uint32_t index) {
    actor_at(rubble, index)->is_guest = true;
    LIST_PUSH(rubble, &rubble->guests, index);
}

uint32_t brz_actor_of(Rubble *rubble, void *native) {
    Physics *physics = rubble->physics;
    const Body *body = physics->backend->record_of(physics->engine, native);
    if (body && body->rest.is_listed) {
        return body->rest.actor;
    }
    const uint32_t *known = brz_find_in_table(&rubble->actor_table, key_of(native));
    uint32_t index = known ? *known : new_actor(rubble, native);
    Actor *actor = actor_at(rubble, index);
    if (!known) {
        add_guest(rubble, index);
    }
    if (!body && actor->pair_count == 0) {
        Body trial = {.native = native};
        (void)physics->backend->reaches(physics->engine, &trial, true);
        memcpy(actor->notes, trial.engine_notes, sizeof actor->notes);
    }
    actor->is_made = body != NULL;
    return index;
}

Actor *brz_find_actor(const Rubble *rubble, const void *native) {
    const uint32_t *index = brz_find_in_table(&rubble->actor_table, key_of(native));
    return index ? actor_at(rubble, *index) : NULL;
}

void brz_set_piece(Rubble *rubble, Body *body, bool is_piece) {
    const uint32_t *known = brz_find_in_table(&rubble->actor_table, key_of(body->native));
    body->rest.actor = known ? *known : new_actor(rubble, body->native);
    Actor *actor = actor_at(rubble, body->rest.actor);
    actor->body = is_piece ? body : NULL;
    actor->is_piece = is_piece;
    actor->is_made = true;
    actor->is_frozen = false;
    actor->is_searched = !rubble->physics->debris.def.is_private;
    actor->handling = HANDLING_FIXED;
    actor->bearing = (Bearing){.stop = 1};
    actor->calm = (Calm){.speed = 0};
    actor->balance = (Balance){.is_doubted = actor->balance.is_doubted};
    actor->read_tick = actor->joint_tick = 0;
    actor->ballast = 0;
    if (!is_piece && !actor->is_guest) {
        add_guest(rubble, body->rest.actor);
    }
}

static void put(float to[4], brz_vec3 v) {
    to[0] = v.x;
    to[1] = v.y;
    to[2] = v.z;
}

void brz_set_mobility(Actor *actor) {
    const ActorState *state = &actor->state;
    Mobility *mobility = &actor->mobility;
    bool is_still = actor->is_frozen || state->is_asleep;
    *mobility =
        (Mobility){.slop = lesser(greater(SLOP_SHARE * state->radius, (float)EXACT_FIT), MAX_SLOP)};
    if (!is_still) {
        mobility->linear = state->linear;
        mobility->angular = state->angular;
    }
    if (is_still || state->mass == 0) {
        return;
    }
    float share =
        actor->handling > HANDLING_OURS ? 1 : state->mass / (state->mass + actor->ballast);
    if (actor->handling != HANDLING_HOSTS) {
        mobility->linear = f3_add_scaled(state->linear, state->linear_gain, share);
        mobility->angular = f3_add(state->angular, state->angular_gain);
        put(mobility->gain, f3_scale(state->linear_gain, share));
    }
    put(mobility->inverse_masses, f3_scale(state->inverse_masses, share));
    brz_vec3 moments = f3_scale(state->inverse_moments, share);
    brz_vec3 roots = f3(sqrtf(moments.x), sqrtf(moments.y), sqrtf(moments.z));
    const float factors[3] = {state->angular_factors.x, state->angular_factors.y,
                              state->angular_factors.z};
    for (int i = 0; i < 3; i++) {
        brz_vec3 row =
            factors[i] == 1 ? state->rows[i] : f3_scale(state->rows[i], sqrtf(fabsf(factors[i])));
        put(mobility->root[i], f3(row.x * roots.x, row.y * roots.y, row.z * roots.z));
    }
}

static void foresee(const Actor *actor, float time_step, Movement *movement) {
    const ActorState *state = &actor->state;
    const Mobility *mobility = &actor->mobility;
    /* What gravity adds at 60 Hz is within any reach. It is no part of the travel, since a piece
     * that slides over a seam does not really sink. */
    brz_vec3 gain = f3(mobility->gain[0], mobility->gain[1], mobility->gain[2]);
    float sag = greater(f3_length(gain) * time_step - 0.75F * MIN_REACH, 0);
    /* A ball's spin brings no part of it nearer to anything. */
    float radius = state->shape.kind == CONTACT_BALL ? 0 : state->radius;
    movement->travel = f3_scale(f3_sub(mobility->linear, gain), time_step);
    movement->swing = radius * lesser(f3_length(mobility->angular) * time_step, 1) + sag;
    float margin = movement->swing + reach_for(state->radius) / 2;
    _Alignas(16) float parts[4][4] = {{0}};
    put(parts[0], v3_narrow(state->position));
    put(parts[1], state->low);
    put(parts[2], state->high);
    put(parts[3], movement->travel);
    Lanes origin = lanes_load(parts[0]);
    Lanes travel = lanes_load(parts[3]);
    Lanes size = lanes_max(origin, lanes_sub(lanes_of(0), origin));
    Lanes slack = lanes_add(lanes_of(margin), lanes_mul(size, lanes_of(2 * FLT_EPSILON)));
    Lanes low = lanes_add(lanes_load(parts[1]), lanes_min(travel, lanes_of(0)));
    Lanes high = lanes_add(lanes_load(parts[2]), lanes_max(travel, lanes_of(0)));
    lanes_store(movement->low, lanes_add(origin, lanes_sub(low, slack)));
    lanes_store(movement->high, lanes_add(origin, lanes_add(high, slack)));
}

/* Null if its leaves may differ. */
static const Material *sole_material(const Body *body) {
    return body && body->override_count == 0 && !(body->shape && body->shape->has_materials)
               ? body->material
               : NULL;
}

/* A contact point has no width, so a piece that hangs on two would swing for ever. */
static void resist_rolling(Actor *actor, float time_step) {
    ActorState *state = &actor->state;
    if (actor->bearing.supports > 0 && state->shape.kind != CONTACT_BALL &&
        state->radius < ROLLING_RADIUS &&
        state->radius * f3_length(state->angular) < ROLLING_SPEED) {
        state->angular_gain = f3_add_scaled(state->angular_gain, state->angular,
                                            -lesser(ROLLING_DRAG * time_step, 1));
    }
}

/* The solver passes a load through a light body only slowly, so a building on rubble would sink and
 * shake. A piece that is squeezed therefore gets the inertia of a share of its load, but keeps its
 * weight. At rest that changes nothing, and in motion it goes with what squeezes it. */
static void take_ballast(const Rubble *rubble, Actor *actor) {
    float gravity = (float)rubble->physics->debris.gravity;
    float squeeze = (actor->bearing.burden - f3_length(actor->bearing.net_load)) / 2;
    float mass = actor->state.mass;
    float wanted = gravity > 0 ? BALLAST_SHARE * squeeze / gravity - mass : 0;
    /* It changes by steps, as the loads do in answer to it. It goes at once with the squeeze. */
    float most = 2 * actor->ballast + mass;
    actor->ballast =
        wanted > 0 && !actor->is_frozen ? greater(lesser(wanted, most), 0.7F * actor->ballast) : 0;
}

void brz_read_actor(Rubble *rubble, uint32_t index) {
    Actor *actor = actor_at(rubble, index);
    ActorState *state = &actor->state;
    Movement *movement = &rubble->movements.items[index];
    float time_step = rubble->in_substep ? rubble->time_step : 0;
    const brz_vec3 rows[3] = {state->rows[0], state->rows[1], state->rows[2]};
    uint64_t shape_key = state->shape_key;
    uint32_t entry = state->entry;
    rubble->backend->read_actor(rubble->engine, actor->native, time_step, state);
    const BodyRole *role = actor->body ? actor->body->role : NULL;
    resist_rolling(actor, time_step);
    take_ballast(rubble, actor);
    actor->material = sole_material(actor->body);
    actor->is_judge = role && role->judge;
    actor->is_listener = role && (role->touched || role->pressed);
    float turn = state->radius * rows_distance(rows, state->rows);
    Vec3 shift = v3_sub(state->position, movement->position);
    bool is_known = entry != 0 && entry == state->entry;
    /* A query of the host's between steps must not hide a move from the next substep. */
    actor->has_moved = (actor->has_moved && actor->read_tick == 0) ||
                       (is_known && (turn > 0 || v3_dot(shift, shift) > 0));
    actor->is_reshaped =
        (actor->is_reshaped && actor->read_tick == 0) || shape_key != state->shape_key;
    actor->is_gone |= entry != 0 && !is_known;
    actor->read_tick = rubble->in_substep ? rubble->tick : 0;
    actor->handling = HANDLING_FIXED;
    actor->bearing = (Bearing){.stop = 1};
    movement->position = state->position;
    movement->turned += isfinite(turn) ? turn : 0;
    movement->shape_changes += shape_key != state->shape_key;
    brz_set_mobility(actor);
    foresee(actor, time_step, movement);
    /* One body that the host has made a nonsense of must not spoil those that it touches. */
    brz_vec3 spin = actor->mobility.angular;
    actor->is_sound = state->entry != 0 &&
                      isfinite(movement->high[0] + movement->high[1] + movement->high[2] + turn +
                               f3_dot(spin, spin) + f3_dot(movement->travel, movement->travel));
    if (!actor->is_sound) {
        movement->low[0] = NAN;
    }
}

void brz_meet_actor(Rubble *rubble, uint32_t index) {
    Actor *actor = actor_at(rubble, index);
    if (rubble->in_substep && (actor->read_tick == rubble->tick || actor->is_frozen)) {
        return;
    }
    if (!actor->is_piece) {
        actor->body = brz_record_of(rubble->physics, actor->native);
    }
    brz_read_actor(rubble, index);
    rubble->has_gone |= actor->is_gone;
    if (rubble->in_substep && (actor->state.is_astir || actor->has_moved || actor->is_reshaped)) {
        brz_enliven(rubble, index);
    }
}

void brz_enliven(Rubble *rubble, uint32_t index) {
    if (rubble->rounds.items[index] == NO_ROUND) {
        rubble->rounds.items[index] = rubble->round;
        LIST_PUSH(rubble, &rubble->live, index);
    }
}

static void read_pieces(Rubble *rubble, uint32_t first, uint32_t end, const void *data) {
    (void)data;
    Body *const *pieces = rubble->physics->debris.awake.items;
    for (uint32_t i = first; i < end; i++) {
        if (i + 4 < end) {
            prefetch_all(pieces[i + 4], offsetof(Body, owner));
            prefetch_all(pieces[i + 2]->native, NATIVE_SIZE);
            prefetch_all(actor_at(rubble, pieces[i + 2]->rest.actor), sizeof(Actor));
        }
        brz_read_actor(rubble, pieces[i]->rest.actor);
    }
}

/* Only its pairs in the engine vouch for a host's body; a private pair outlasts it. */
static bool is_present(Rubble *rubble, Actor *actor) {
    Body trial = {.native = actor->native, .engine_notes = {actor->notes[0], actor->notes[1]}};
    bool is_there = rubble->physics->backend->reaches(rubble->engine, &trial, false);
    actor->notes[0] = trial.engine_notes[0];
    return is_there;
}

void brz_check_guests(Rubble *rubble) {
    for (uint32_t i = 0; i < rubble->guests.count && rubble->private_pairs.count > 0; i++) {
        Actor *actor = actor_at(rubble, rubble->guests.items[i]);
        if (!actor->is_made && actor->solved_count > 0 && !is_present(rubble, actor)) {
            actor->is_gone = rubble->has_gone = true;
        }
    }
    brz_close_pairs_of_the_gone(rubble);
}

static void read_guests(Rubble *rubble) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < rubble->guests.count; i++) {
        uint32_t index = rubble->guests.items[i];
        Actor *actor = actor_at(rubble, index);
        if (actor->is_piece) {
            actor->is_guest = false;
        } else if (actor->pair_count > 0 || actor->balance.is_doubted) {
            rubble->guests.items[kept++] = index;
            if (actor->solved_count > 0) {
                brz_meet_actor(rubble, index);
            }
        } else {
            brz_remove_from_table(&rubble->actor_table, key_of(actor->native));
            actor->native = NULL;
            LIST_PUSH(rubble, &rubble->free_actors, index);
        }
    }
    rubble->guests.count = kept;
}

void brz_read_actors(Rubble *rubble) {
    const BodyList *awake = &rubble->physics->debris.awake;
    brz_share_out(rubble, awake->count, 256, read_pieces, NULL);
    for (uint32_t i = 0; i < awake->count; i++) {
        uint32_t index = awake->items[i]->rest.actor;
        const Actor *actor = actor_at(rubble, index);
        rubble->has_gone |= actor->is_gone;
        if (actor->state.is_astir || actor->has_moved) {
            brz_enliven(rubble, index);
        }
    }
    read_guests(rubble);
}
