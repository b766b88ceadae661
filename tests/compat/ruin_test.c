/* Records and a snapshot of version 2, written with GCC and float Bullet: holes, a hinge and a
 * joint that breaks. Whatever builds this test must make the same meshes from them, bit for bit.
 * The level never changes. Given a folder, the program writes samples of today's versions there. */
#include "base/archive.h"
#include "support/art.h"
#include "support/likeness.h"
#include "support/snapshots.h"
#include "support/tape.h"
#include "support/walls.h"
#include "support/yard.h"

#include <brisance/bullet_joint.h>

#include <stdlib.h>

#define TAPE "/records-2.tape"
#define SNAPSHOT "/snapshot-v2.brzs"

enum { SNAPSHOT_STEP = 30, STEPS = 150 };

typedef struct Ruin {
    brz_world *world;
    brz_rigid post;
    brz_structure balcony;
} Ruin;

static brz_rigid add_slab(brz_world *world, double x, Vec3 size, brz_preset preset) {
    brz_rigid_def def = box_def(world, v3(x, size.y / 2, 0), size);
    def.simulation = BRZ_SIMULATION_STATIC;
    def.demolition = BRZ_DEMOLITION_LOCAL;
    def.material = brz_material_preset(world, preset);
    return new_rigid(world, &def);
}

/* Of reinforced concrete, and far too long. */
static brz_structure add_balcony(brz_world *world) {
    brz_rigid_def shards = brz_rigid_def_default();
    shards.material = brz_material_preset(world, BRZ_PRESET_REINFORCED_CONCRETE);
    shards.model = new_model(world);
    for (int i = 0; i < 9; i++) {
        add_box_node(world, shards.model, "", BRZ_NODE_NONE, v3(i, 20, 20), v3(1, 0.2, 1));
    }
    brz_stress_def stress = brz_stress_def_default();
    stress.sound_margin = 0;
    brz_structure_def def = brz_structure_def_default();
    def.shards = &shards;
    def.stress = &stress;
    brz_zone_def zone = brz_zone_def_default();
    zone.pose.position = v3(0, 20, 20);
    zone.half_extents.x = 0.1F;
    brz_structure balcony;
    assert_ok(world, brz_structure_create(world, &def, &balcony));
    assert_ok(world, brz_structure_add_zone(world, balcony, &zone));
    return balcony;
}

static Ruin build_ruin(brz_role role) {
    brz_world *world = new_bullet_world(NULL);
    add_floor(world);
    (void)add_slab(world, 0, v3(1, 1, 0.1), BRZ_PRESET_BRICK);
    (void)add_slab(world, 2, v3(1, 1, 0.01), BRZ_PRESET_GLASS);
    (void)add_slab(world, 4, v3(0.3, 1, 0.03), BRZ_PRESET_WOOD);
    Ruin ruin = {world, add_slab(world, 6, v3(0.1, 1, 0.1), BRZ_PRESET_CONCRETE),
                 add_balcony(world)};
    brz_bullet_joint_def joint = brz_bullet_joint_def_default();
    joint.body = add_box(world, v3(0, 2, -20), v3(1, 1, 1), 100);
    joint.break_force = 900;
    assert_ok(world, brz_bullet_joint_create(world, &joint, &(brz_bullet_joint){0}));
    give_role(world, role);
    return ruin;
}

static void shoot_slabs(brz_world *world, double y) {
    brz_gun_def def = brz_gun_def_default();
    def.radius = 0.05F;
    brz_gun gun;
    assert_ok(world, brz_gun_create(world, &def, &gun));
    for (int x = 0; x <= 4; x += 2) {
        assert_ok(world, brz_gun_fire(world, gun, v3(x, y, -5), v3(0, 0, 1), NULL));
    }
}

static void write_samples(void **state) {
    char path[4096];
    (void)snprintf(path, sizeof path, "%s" TAPE, (const char *)*state);
    FILE *tape = fopen(path, "wb");
    (void)snprintf(path, sizeof path, "%s" SNAPSHOT, (const char *)*state);
    FILE *snapshot = fopen(path, "wb");
    assert_true(tape && snapshot);
    Ruin ruin = build_ruin(BRZ_ROLE_AUTHORITY);
    brz_world *world = ruin.world;
    shoot_slabs(world, 0.5);
    assert_ok(world, brz_rigid_demolish_region(world, ruin.post, v3(6, 0.4, 0), 0.1F));
    for (int step = 1; step <= STEPS; step++) {
        run_for(world, 1.0 / 60);
        tape_step(tape, world, false);
        if (step == SNAPSHOT_STEP) {
            Saved saved = save_world(world);
            assert_int_equal(fwrite(saved.bytes, 1, saved.size, snapshot), saved.size);
            free(saved.bytes);
            shoot_slabs(world, 0.6);
            set_off_rocket(world, v3(0.3, 0.8, -0.1), 0.3);
        }
    }
    tape_end(tape, world);
    brz_world_destroy(world);
    assert_true(fclose(tape) == 0 && fclose(snapshot) == 0);
}

static Saved read_snapshot(void) {
    size_t size = 0;
    const char *bytes = read_whole_file(COMPAT_FOLDER "/formats" SNAPSHOT, &size);
    assert_non_null(bytes);
    return copy_saved(bytes, size);
}

static Ruin open_ruin(brz_role role) {
    Ruin ruin = build_ruin(role);
    Saved saved = read_snapshot();
    load_world(ruin.world, saved);
    free(saved.bytes);
    return ruin;
}

static uint32_t count_bonds(Ruin ruin, brz_bond_condition condition) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < wall_state(ruin.world, ruin.balcony).bond_count; i++) {
        brz_bond_state bond;
        assert_ok(ruin.world, brz_structure_get_bond(ruin.world, ruin.balcony, i, &bond));
        count += bond.condition == condition;
    }
    return count;
}

static void the_records_give_the_ruin_that_the_snapshot_holds(void **state) {
    (void)state;
    FILE *tape = fopen(COMPAT_FOLDER "/formats" TAPE, "rb");
    assert_non_null(tape);
    Ruin follower = build_ruin(BRZ_ROLE_FOLLOWER), loaded = open_ruin(BRZ_ROLE_FOLLOWER);
    for (int step = 1; tape_has_step(tape); step++) {
        run_for(follower.world, 1.0 / 60);
        follow_step(tape, follower.world);
        if (step == SNAPSHOT_STEP) {
            assert_same_shapes(follower.world, loaded.world);
            assert_int_equal(count_bonds(follower, BRZ_BOND_HINGED), 1);
        }
    }
    assert_int_equal(count_bonds(follower, BRZ_BOND_PARTED), 1);
    follow_end(tape, follower.world);
    assert_int_equal(fclose(tape), 0);
    brz_world_destroy(follower.world);
    brz_world_destroy(loaded.world);
}

static void what_was_under_way_in_the_snapshot_goes_on(void **state) {
    (void)state;
    Ruin ruin = open_ruin(BRZ_ROLE_AUTHORITY);
    assert_int_equal(count_bonds(ruin, BRZ_BOND_HINGED), 1);
    assert_between(rigid_state(ruin.world, ruin.post).volume, 0.002, 0.004);
    shoot_slabs(ruin.world, 0.8);
    assert_int_equal(drain_events(ruin.world, BRZ_EVENT_DEMOLITION, NULL), 3);
    run_for(ruin.world, 2.5);
    assert_int_equal(count_bonds(ruin, BRZ_BOND_HINGED), 0);
    assert_ok(ruin.world, brz_rigid_reset(ruin.world, ruin.post, BRZ_RESET_ALL));
    assert_near(rigid_state(ruin.world, ruin.post).volume, 0.01, 1e-6);
    brz_world_destroy(ruin.world);
}

/* Either Bullet holds a float's numbers exactly. A new version moves this test to its own sample.
 */
static void the_format_has_not_changed_without_a_new_version(void **state) {
    (void)state;
    assert_int_equal(ARCHIVE_VERSION, 2);
    Ruin ruin = open_ruin(BRZ_ROLE_AUTHORITY);
    Saved saved = read_snapshot();
    assert_saves_as(ruin.world, saved);
    free(saved.bytes);
    brz_world_destroy(ruin.world);
}

int main(int argc, char **argv) {
    const struct CMUnitTest writer[] = {cmocka_unit_test_prestate(write_samples, argv[argc - 1])};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_records_give_the_ruin_that_the_snapshot_holds),
        cmocka_unit_test(what_was_under_way_in_the_snapshot_goes_on),
        cmocka_unit_test(the_format_has_not_changed_without_a_new_version),
    };
    return argc > 1 ? cmocka_run_group_tests(writer, NULL, NULL)
                    : cmocka_run_group_tests(tests, NULL, NULL);
}
