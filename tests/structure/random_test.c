/* Random calls on small structures, with the validator after each, and then the same with each
 * allocation failing in turn. BRZ_TEST_SEEDS gives more seeds. */
#include "base/random.h"
#include "structure/blocks.h"
#include "support/structure_check.h"

#include <stdlib.h>

enum { ACTIONS = 20 };

typedef struct Game {
    brz_world *world;
    brz_structure structure;
    brz_gun gun;
    uint64_t seed;
    Random random;
} Game;

static bool chance(Game *game, double share) {
    return random_unit(&game->random) < share;
}

static Plan random_plan(Game *game) {
    Plan plan = plan_of(4, 4, 1 + random_below(&game->random, 2));
    plan.structure.seed = random_below(&game->random, 1000);
    if (chance(game, 0.3)) {
        plan.structure.kind = BRZ_STRUCTURE_CLUSTER;
    } else {
        plan.structure.use_stress = chance(game, 0.5);
        plan.structure.strength_multiplier = 0.05F;
        plan.structure.stress_budget = chance(game, 0.5) ? 500 : 100000;
        plan.structure.clusterize = chance(game, 0.8);
    }
    plan.structure.bonding = (brz_bonding)random_below(&game->random, 3);
    plan.cluster.distance = 0.4F;
    plan.cluster.shard_area = 0.4F;
    plan.cluster.shard_demolition = chance(game, 0.3);
    plan.shard.demolition = chance(game, 0.5) ? BRZ_DEMOLITION_RUNTIME : BRZ_DEMOLITION_NONE;
    plan.shard.activate_by_impact = plan.shard.activate_by_activator = 1;
    plan.shard.activation_offset = chance(game, 0.4) ? 0.1F : 0;

    plan.shard.simulation = plan.structure.kind == BRZ_STRUCTURE_CONNECTIVITY && chance(game, 0.3)
                                ? BRZ_SIMULATION_KINEMATIC
                                : BRZ_SIMULATION_AUTO;
    uint32_t colliders = plan.shard.simulation == BRZ_SIMULATION_KINEMATIC ? 5 : 4;
    plan.shard.collider =
        (brz_collider)(chance(game, 0.7) ? 0 : random_below(&game->random, colliders));
    plan.shard.fade = (brz_fade)random_below(&game->random, 5);
    plan.shard.lifetime = plan.shard.lifetime_variation = plan.shard.fade_time = 0.1F;
    return plan;
}

static Game start_game(Ledger *ledger, uint64_t seed) {
    brz_world_def def = world_def_with_ledger(ledger);
    Game game = {.world = new_bullet_world(&def), .seed = seed, .random = random_from(seed)};
    add_floor(game.world);
    Plan plan = random_plan(&game);
    bool stands = plan.structure.kind == BRZ_STRUCTURE_CONNECTIVITY;
    game.structure = build(game.world, plan);
    if (stands) {
        add_zone(game.world, game.structure, v3(0, 0, 0), v3(1.5, 0.5, 9));
    }
    assert_ok(game.world, brz_gun_create(game.world, NULL, &game.gun));
    return game;
}

static void throw_ball(Game *game, Vec3 target) {
    brz_rigid_def def = brz_rigid_def_default();
    def.pose.position = v3_add(target, v3(0, 0, -1));
    def.velocity.z = 15;
    def.collider = BRZ_COLLIDER_SPHERE;
    brz_rigid ball;
    if (brz_mesh_create_box(game->world, (brz_vec3){0.3F, 0.3F, 0.3F}, 0, &def.mesh) == BRZ_OK) {
        (void)brz_rigid_create(game->world, &def, &ball);
    }
}

/* Many of these calls are refused, which has to leave it just as sound. */
static brz_status act(Game *game, uint32_t action) {
    brz_world *world = game->world;
    brz_structure structure = game->structure;
    Random *random = &game->random;
    brz_structure_state state = structure_state(world, structure);
    brz_shard_state shard = shard_state(world, structure, random_below(random, state.shard_count));
    Vec3 point = {0, 0, 0.5};
    point.x = random_between(random, 0, 4);
    point.y = random_between(random, 0, 4);
    brz_zone_def zone = brz_zone_def_default();
    brz_activator_def volume = brz_activator_def_default();
    zone.pose.position = volume.pose.position = point;
    zone.unyielding = chance(game, 0.7);
    zone.activatable = chance(game, 0.5);
    switch (action) {
    case 0:
        return brz_structure_set_up(world, structure);
    case 1:
        return brz_structure_clear(world, structure);
    case 2:
        return brz_structure_reset(world, structure, random_below(random, 8));
    case 3:
        return brz_rigid_reset(world, chance(game, 0.7) ? shard.rigid : state.root,
                               random_below(random, 8));
    case 4:
        return brz_structure_demolish(world, structure, point);
    case 5:
        return brz_structure_break_bond(world, structure, random_below(random, 24));
    case 6:
        return brz_structure_collapse_share(world, structure, BRZ_COLLAPSE_RANDOM, 0.2F);
    case 7:
        return brz_structure_add_zone(world, structure, &zone);
    case 8:
        return brz_rigid_activate(world, shard.rigid);
    case 9:
        return brz_rigid_demolish(world, shard.rigid, NULL);
    case 10:
        return brz_rigid_destroy(world, shard.rigid);
    case 11:
        return brz_rigid_set_pose(world, shard.rigid, zone.pose);
    case 12:
        (void)brz_structure_remove(world, structure, shard.rigid);
        return brz_structure_add(world, structure, shard.rigid, NULL);
    case 13:
        return brz_gun_fire(world, game->gun, v3_add(point, v3(0, 0, -9)), v3(0, 0, 1), NULL);
    case 14:
        return brz_activator_create(world, &volume, &(brz_activator){0});
    case 15:
        throw_ball(game, point);
        return BRZ_OK;
    default:
        return brz_bullet_step(world, 1.0 / 30);
    }
}

static void play(Game *game, int moves) {
    for (int move = 0; move < moves; move++) {
        uint32_t action = random_below(&game->random, ACTIONS + 8);
        (void)act(game, action);
        const char *fault = find_structure_fault(game->world);
        if (fault) {
            fail_msg("seed %d, move %d, action %u: %s", (int)game->seed, move, action, fault);
        }
    }
}

/* Once memory is there again, no whole shard is left without a body. */
static void end_game(Game *game, const Ledger *ledger) {
    step(game->world);
    step(game->world);
    for (uint32_t i = structure_state(game->world, game->structure).shard_count; i-- > 0;) {
        brz_shard_state shard = shard_state(game->world, game->structure, i);
        if (shard.rigid.bits && rigid_state(game->world, shard.rigid).phase == BRZ_RIGID_WHOLE) {
            if (shard.body.bits == 0) {
                fail_msg("seed %d: shard %u, in phase %d, has no body", (int)game->seed, i,
                         shard.phase);
            }
            assert_true(isfinite(v3_length(rigid_state(game->world, shard.rigid).centre)));
        }
    }
    if (chance(game, 0.5)) {
        assert_ok(game->world, brz_structure_destroy(game->world, game->structure));
        step(game->world);
    }
    brz_world_destroy(game->world);
    assert_int_equal(ledger->live_blocks, 0);
}

static uint64_t count_seeds(void) {
    const char *text = getenv("BRZ_TEST_SEEDS");
    return text ? strtoull(text, NULL, 10) : 30;
}

static void random_calls_leave_it_sound(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < count_seeds(); seed++) {
        Ledger ledger = {0};
        Game game = start_game(&ledger, seed);
        play(&game, 60);
        end_game(&game, &ledger);
    }
}

static void it_survives_each_failed_allocation(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < count_seeds() / 20; seed++) {
        bool has_failed = true;
        for (size_t call = 1; has_failed; call++) {
            Ledger ledger = {0};
            Game game = start_game(&ledger, seed);
            ledger.failing_call = ledger.calls + call;
            play(&game, 10);
            has_failed = ledger.calls >= ledger.failing_call;
            ledger.failing_call = 0;
            end_game(&game, &ledger);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_calls_leave_it_sound),
        cmocka_unit_test(it_survives_each_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
