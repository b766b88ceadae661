#include "abuse/player.h"

#include <stdlib.h>

/* Enough for heaps and holes, and few enough to check them all after each call. */
enum { MOST_PIECES = 600 };

/* Of the world before the call under way. Calls nest only in a dispatch, which is never judged. */
static _Thread_local uint64_t digest_before;

uint64_t number_from_environment(const char *name, uint64_t fallback) {
    const char *text = getenv(name);
    return text && *text ? strtoull(text, NULL, 10) : fallback;
}

uint32_t below(Player *player, uint32_t count) {
    return random_below(&player->random, count);
}

bool one_in(Player *player, uint32_t count) {
    return below(player, count) == 0;
}

float any_amount(Player *player, double high) {
    const float unsound[] = {NAN, INFINITY, -1, 0};
    return one_in(player, 60) ? unsound[below(player, 4)]
                              : (float)random_between(&player->random, 0, high);
}

Vec3 any_vector(Player *player, double length) {
    return v3_scale(random_direction(&player->random), any_amount(player, length));
}

Vec3 any_point(Player *player) {
    return v3_add(v3(0, 1.5, 0), any_vector(player, 2.5));
}

brz_pose any_pose(Player *player) {
    Vec3 turn = any_vector(player, one_in(player, 2) ? 0 : 2);
    return pose_narrow(
        (Pose){any_point(player), quat_normalize((Quat){turn.x, turn.y, turn.z, 1})});
}

void keep(Player *player, Pool pool, uint64_t bits) {
    if (bits != 0) {
        player->handles[pool][player->kept[pool]++ % POOL_SIZE] = bits;
    }
}

uint64_t pick(Player *player, Pool pool) {
    if (one_in(player, 50)) {
        pool = (Pool)below(player, POOL_COUNT);
    }
    uint32_t kept = player->kept[pool];
    uint32_t age = one_in(player, 2) ? 0 : below(player, POOL_SIZE);
    return kept == 0 ? 0 : player->handles[pool][(kept - 1 - age % kept) % POOL_SIZE];
}

void begin_call(Player *player) {
    digest_before = digest_world(player->world);
}

bool judge_call(Player *player, brz_status status, const char *call) {
    player->calls++;
    if (status == BRZ_OK) {
        return true;
    }
    player->refusals++;
    const char *message = brz_world_error(player->world);
    if (!*message) {
        fail_msg("%s gave status %d and no reason", call, status);
    }
    if (status == BRZ_ERROR_MEMORY) {
        player->memory_errors++;
    } else if (digest_world(player->world) != digest_before) {
        fail_msg("%s changed the world, and yet failed: %s", call, message);
    }
    return false;
}

void make_any_move(Player *player) {
    static Move *const moves[] = {
        move_assets,   move_bodies,   move_bodies, move_world,     move_rigids,     move_rigids,
        move_rigids,   move_rigids,   move_tools,  move_tools,     move_structures, move_structures,
        move_vehicles, move_vehicles, move_props,  move_snapshots,
    };
    moves[below(player, sizeof moves / sizeof *moves)](player);
}

static void hear(brz_world *world, const brz_event *event, void *user) {
    (void)world;
    Player *player = user;
    assert_true(v3_is_finite(event->point) && v3_is_finite(event->normal));
    assert_true(event->name && event->effect);
    player->memory_errors += event->kind == BRZ_EVENT_WARNING && event->index == BRZ_ERROR_MEMORY;
    player->memory_errors += event->kind == BRZ_EVENT_OVERFLOW;
    if (player->reactions_left == 0 || !one_in(player, 6)) {
        return;
    }
    player->reactions_left--;
    keep(player, BODIES, event->other.bits);
    keep(player, VISUALS, event->visual.bits);
    keep(player, RIGIDS, event->rigid.bits);
    make_any_move(player);
    /* The event's lists outlast whatever the move destroyed. */
    if (event->piece_count > 0) {
        keep(player, RIGIDS, event->pieces[below(player, event->piece_count)].bits);
    }
}

static void subscribe(Player *player, uint64_t subject) {
    brz_subscription_def def = brz_subscription_def_default();
    def.callback = hear;
    def.user = player;
    def.subject = subject;
    brz_subscription made;
    if (PLAY(brz_subscription_create(player->world, &def, &made)) && subject != 0) {
        keep(player, SUBSCRIPTIONS, made.bits);
    }
}

void move_world(Player *player) {
    brz_world *world = player->world;
    brz_limits_def limits = brz_limits_def_default();
    brz_debris_def debris = brz_debris_def_default();
    switch (below(player, 6)) {
    case 0:
        limits.max_pieces = below(player, 80);
        limits.when_full = (brz_when_full)below(player, 2);
        limits.pieces_per_step = below(player, 40);
        PLAY(brz_world_set_limits(world, &limits));
        break;
    case 1:
        debris.own_contacts = !one_in(player, 4);
        debris.settle = !one_in(player, 4);
        debris.settle_time = any_amount(player, 0.1);
        debris.max_awake = one_in(player, 3) ? below(player, 20) : 0;
        debris.one_way = one_in(player, 4);
        debris.is_private = one_in(player, 2);
        PLAY(brz_world_set_debris(world, &debris));
        break;
    case 2:
        PLAY(brz_world_wake(world, v3(-2, -2, -2), any_point(player)));
        break;
    case 3:
        PLAY(brz_bullet_set_gravity(world, v3_add(v3(0, -9.81, 0), any_vector(player, 3))));
        break;
    case 4:
        subscribe(player, pick(player, (Pool)(VISUALS + below(player, GUNS - VISUALS))));
        break;
    default:
        PLAY(brz_subscription_destroy(world, (brz_subscription){pick(player, SUBSCRIPTIONS)}));
    }
}

bool start_playing(Player *player, uint64_t seed, const brz_world_def *def) {
    *player = (Player){.random = random_from(seed)};
    if (brz_bullet_world_create(def, &player->world, NULL) != BRZ_OK) {
        return false;
    }
    subscribe(player, 0);
    brz_limits_def limits = brz_limits_def_default();
    limits.max_pieces = MOST_PIECES;
    PLAY(brz_world_set_limits(player->world, &limits));
    brz_bullet_body_def floor = brz_bullet_body_def_default();
    floor.motion = BRZ_MOTION_STATIC;
    floor.pose.position.y = -1;
    PLAY(brz_bullet_shape_create_box(player->world, (brz_vec3){50, 1, 50}, &floor.shape));
    PLAY(brz_bullet_body_create(player->world, &floor, &(brz_body){0}));
    return true;
}

void advance(Player *player) {
    assert_ok(player->world, brz_bullet_step(player->world, 1.0 / 60));
    player->reactions_left = 3;
    brz_world_dispatch_events(player->world);
}

void stop_playing(Player *player) {
    brz_world_destroy(player->world);
    free(player->snapshot);
}

uint64_t play_game(Player *player, uint64_t seed, const brz_world_def *def) {
    enum { STEPS = 60, MOVES_A_STEP = 3 };
    assert_true(start_playing(player, seed, def));
    for (int step = 0; step < STEPS; step++) {
        for (int i = 0; i < MOVES_A_STEP; i++) {
            make_any_move(player);
            validate_world(player->world);
        }
        advance(player);
        validate_world(player->world);
    }
    uint64_t digest = digest_world(player->world);
    stop_playing(player);
    return digest;
}
