/* A follower hinges, tears and breaks joints where its authority does, and nowhere else. */
#include "replication/wire.h"
#include "support/rigids.h"

#include <brisance/bullet_joint.h>

typedef struct Site {
    brz_world *world;
    brz_structure balcony;
} Site;

/* A slab of reinforced concrete that is far too long, and a joint that is too weak. */
static Site build_site(brz_role role) {
    Site site = {.world = new_bullet_world(NULL)};
    brz_world *world = site.world;
    brz_replication_def replication = brz_replication_def_default();
    replication.role = role;
    assert_ok(world, brz_world_set_replication(world, &replication));
    brz_rigid_def shards = brz_rigid_def_default();
    shards.material = brz_material_preset(world, BRZ_PRESET_REINFORCED_CONCRETE);
    shards.model = new_model(world);
    for (int i = 0; i < 9; i++) {
        add_box_node(world, shards.model, "", BRZ_NODE_NONE, v3(i, 0, 0), v3(1, 0.2, 1));
    }
    brz_stress_def stress = brz_stress_def_default();
    stress.sound_margin = 0;
    brz_structure_def def = brz_structure_def_default();
    def.shards = &shards;
    def.stress = &stress;
    assert_ok(world, brz_structure_create(world, &def, &site.balcony));
    brz_zone_def zone = brz_zone_def_default();
    zone.half_extents.x = 0.1F;
    assert_ok(world, brz_structure_add_zone(world, site.balcony, &zone));
    brz_bullet_joint_def joint = brz_bullet_joint_def_default();
    joint.body = add_box(world, v3(0, 0, 20), v3(1, 1, 1), 100);
    joint.break_force = 900;
    assert_ok(world, brz_bullet_joint_create(world, &joint, &(brz_bullet_joint){0}));
    return site;
}

static brz_bond_condition root_of(Site site) {
    brz_bond_state bond = {.first = 1, .second = 1};
    for (uint32_t i = 0; bond.first != 0 && bond.second != 0; i++) {
        assert_ok(site.world, brz_structure_get_bond(site.world, site.balcony, i, &bond));
    }
    return bond.condition;
}

static Vec3 tip_of(Site site) {
    brz_shard_state shard;
    assert_ok(site.world, brz_structure_get_shard(site.world, site.balcony, 8, &shard));
    return rigid_state(site.world, shard.rigid).centre;
}

static void a_follower_has_the_hinges_and_the_joints_of_its_authority(void **state) {
    (void)state;
    Site authority = build_site(BRZ_ROLE_AUTHORITY);
    Site follower = build_site(BRZ_ROLE_FOLLOWER);
    run_for(follower.world, 0.5);
    assert_int_equal(root_of(follower), BRZ_BOND_WHOLE);
    assert_int_equal(drain_events(follower.world, BRZ_EVENT_JOINT_BROKEN, NULL), 0);
    int hinged_steps = 0;
    for (int i = 0; i < 180; i++) {
        run_for(authority.world, 1.0 / 60);
        relay_records(authority.world, follower.world);
        assert_int_equal(root_of(follower), root_of(authority));
        if (root_of(authority) == BRZ_BOND_HINGED) {
            hinged_steps++;
            assert_near_vector(tip_of(follower), tip_of(authority), 0.6);
        }
        run_for(follower.world, 1.0 / 60);
    }
    assert_in_range(hinged_steps, 30, 170);
    assert_int_equal(root_of(follower), BRZ_BOND_PARTED);
    assert_int_equal(drain_events(follower.world, BRZ_EVENT_JOINT_BROKEN, NULL), 1);
    brz_world_destroy(authority.world);
    brz_world_destroy(follower.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_follower_has_the_hinges_and_the_joints_of_its_authority),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
