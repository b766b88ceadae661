/* Each tool reaches each component, through the one damage path. */
#include "support/yard.h"

typedef enum Weapon { GUN, BOMB, BLADE, WEAPONS } Weapon;

/* `target` is on a top face. */
static void strike(brz_world *world, Weapon weapon, Vec3 target) {
    const float damage = 1000;
    if (weapon == GUN) {
        brz_gun_def def = brz_gun_def_default();
        def.damage = damage;
        brz_gun gun = {0};
        assert_ok(world, brz_gun_create(world, &def, &gun));
        assert_ok(world, brz_gun_fire(world, gun, v3_add(target, v3(0, 1, 0)), v3(0, -1, 0), NULL));
    } else if (weapon == BOMB) {
        brz_bomb_def def = brz_bomb_def_default();
        def.damage = damage;
        def.range = 1;
        def.position = v3_add(target, v3(0, 0.1, 0));
        brz_bomb bomb = {0};
        assert_ok(world, brz_bomb_create(world, &def, &bomb));
        assert_ok(world, brz_bomb_explode(world, bomb));
    } else {
        brz_blade_def def = brz_blade_def_default();
        def.damage = damage;
        def.pose.position = v3_add(target, v3(0, 0.5, 0));
        brz_blade blade = {0};
        assert_ok(world, brz_blade_create(world, &def, &blade));
        def.pose.position.y -= 0.6;
        assert_ok(world, brz_blade_set_pose(world, blade, def.pose));
    }
    run_for(world, 1.0 / 60);
}

static void assert_heard(brz_world *world, brz_event_kind kind, Weapon weapon) {
    static const brz_cause causes[] = {BRZ_CAUSE_GUN, BRZ_CAUSE_BOMB, BRZ_CAUSE_BLADE};
    bool is_heard = false;
    for (const brz_event *event; (event = brz_world_poll_event(world));) {
        is_heard |= event->kind == kind && event->cause == causes[weapon];
    }
    if (!is_heard) {
        fail_msg("weapon %d caused no event '%s'", weapon, brz_event_kind_name(kind));
    }
}

static void add_cluster(brz_world *world, Vec3 position) {
    brz_rigid_def shards = brz_rigid_def_default();
    shards.model = new_model(world);
    for (int i = 0; i < 4; i++) {
        add_box_node(world, shards.model, "block", BRZ_NODE_NONE, v3(i, 0, 0), v3(1, 1, 1));
    }
    shards.pose.position = position;
    shards.use_damage = true;
    brz_structure_def def = brz_structure_def_default();
    def.kind = BRZ_STRUCTURE_CLUSTER;
    def.shards = &shards;
    brz_structure cluster = {0};
    assert_ok(world, brz_structure_create(world, &def, &cluster));
}

static void every_tool_harms_rigids_clusters_props_and_vehicles(void **state) {
    (void)state;
    for (Weapon weapon = GUN; weapon < WEAPONS; weapon++) {
        Yard yard = build_yard(new_bullet_world(NULL), BRZ_ROLE_ALONE);
        brz_world *world = yard.world;
        brz_rigid rigid = yard.rigids[YARD_SKIPPING];
        strike(world, weapon, v3_add(rigid_state(world, rigid).centre, v3(0, 0.5, 0)));
        assert_between(rigid_state(world, rigid).damage, 850, 1000);

        add_cluster(world, v3(-20, 0.5, 0));
        strike(world, weapon, v3(-20, 1, 0));
        assert_heard(world, BRZ_EVENT_BOND_BROKEN, weapon);

        brz_prop_state crate = {0};
        assert_ok(world, brz_prop_get_state(world, yard.crate, &crate));
        strike(world, weapon, v3_add(crate.pose.position, v3(0, 1, 0)));
        assert_heard(world, BRZ_EVENT_DEATH, weapon);

        strike(world, weapon, v3_add(body_state(world, yard.chassis).pose.position, v3(0, 0.3, 0)));
        assert_heard(world, BRZ_EVENT_VEHICLE_IMPACT, weapon);
        brz_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_tool_harms_rigids_clusters_props_and_vehicles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
