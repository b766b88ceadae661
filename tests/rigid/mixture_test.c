/* One Rigid of several materials, by the render materials of its shells. */
#include "support/rigids.h"
#include "support/shapes.h"
#include "support/snapshots.h"
#include "support/solid_check.h"

#include <stdlib.h>

enum { WALL = 0, PLANK = 1, PANE = 2, FRESH_WOOD = 9 };

/* Side by side along x: a block of 0.2 m^3, a plank of 0.02 and a pane of 0.01. */
static brz_mesh make_front(brz_world *world) {
    static const brz_vec3 lows[] = {{0, 0, 0}, {1.1F, 0, 0}, {1.4F, 0, 0}};
    static const brz_vec3 highs[] = {{1, 1, 0.2F}, {1.3F, 2, 0.05F}, {2.4F, 1, 0.01F}};
    return shape_boxes(world, lows, highs, 3);
}

#define FRONT_MASS (0.2 * 2400 + 0.02 * 600 + 0.01 * 2500)

typedef struct Front {
    brz_material_mapping mappings[2];
    brz_fracture_def fracture;
    brz_rigid_def def;
} Front;

static void describe_front(brz_world *world, Front *front) {
    front->mappings[0] =
        (brz_material_mapping){brz_material_preset(world, BRZ_PRESET_WOOD), PLANK, FRESH_WOOD};
    front->mappings[1] = (brz_material_mapping){brz_material_preset(world, BRZ_PRESET_GLASS), PANE,
                                                BRZ_MATERIAL_KEEP};
    front->fracture = brz_fracture_def_default();
    front->fracture.amount = 60;
    front->def = brz_rigid_def_default();
    front->def.mesh = make_front(world);
    front->def.demolition = BRZ_DEMOLITION_RUNTIME;
    front->def.fracture = &front->fracture;
    front->def.mappings = front->mappings;
    front->def.mapping_count = 2;
}

static void assert_pieces_are_of_their_shells(brz_world *world, brz_rigid rigid) {
    static const double densities[] = {2400, 600, 2500};
    uint32_t counts[3] = {0};
    double mass = 0;
    for (uint32_t i = 0; i < rigid_state(world, rigid).child_count; i++) {
        brz_rigid_state piece = child_state(world, rigid, i);
        brz_visual_state visual;
        assert_ok(world, brz_visual_get_state(world, piece.visual, &visual));
        brz_mesh_view view = view_of(world, visual.mesh);
        uint32_t shell = piece.centre.x < 1.05 ? WALL : piece.centre.x < 1.35 ? PLANK : PANE;
        assert_near(piece.mass / piece.volume, densities[shell], 0.5);
        assert_int_equal(view.ranges[view.range_count - 1].material,
                         shell == PLANK ? FRESH_WOOD : shell);
        assert_true(shell != PLANK || view.high.y - view.low.y > 2 * (view.high.x - view.low.x));
        counts[shell]++;
        mass += piece.mass;
    }
    assert_true(counts[WALL] >= 15 && counts[PLANK] >= 5 && counts[PANE] >= 15);
    assert_near(mass, FRONT_MASS, 0.05);
}

static void it_weighs_and_breaks_as_its_shells_do(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    Front front;
    describe_front(world, &front);
    brz_rigid rigid = new_rigid(world, &front.def);
    brz_rigid_state whole = rigid_state(world, rigid);
    assert_near(whole.mass, FRONT_MASS, 0.01);
    assert_near(whole.centre.x, (480 * 0.5 + 12 * 1.2 + 25 * 1.9) / FRONT_MASS, 1e-5);
    assert_ok(world, brz_rigid_demolish(world, rigid, NULL));
    assert_pieces_are_of_their_shells(world, rigid);
    assert_ok(world, brz_rigid_reset(world, rigid, BRZ_RESET_ALL));
    assert_near(rigid_state(world, rigid).mass, FRONT_MASS, 0.01);
    brz_world_destroy(world);
}

static void an_edited_density_reaches_it(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    Front front;
    describe_front(world, &front);
    brz_rigid rigid = new_rigid(world, &front.def);
    brz_material_def wood;
    assert_ok(world, brz_material_get_def(world, front.mappings[0].material, &wood));
    wood.density = 1100;
    assert_ok(world, brz_material_set_def(world, front.mappings[0].material, &wood));
    assert_ok(world, brz_world_update_materials(world));
    assert_near(body_state(world, rigid_state(world, rigid).body).mass, FRONT_MASS + 10, 0.01);
    brz_world_destroy(world);
}

static void the_halves_of_a_slice_are_mixed_too(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    Front front;
    describe_front(world, &front);
    front.fracture.decompose = 0;
    brz_rigid rigid = new_rigid(world, &front.def);
    assert_ok(world, brz_rigid_slice(world, rigid, &(brz_plane){{0, 1.5, 0}, {0, 1, 0}}, 1));
    assert_near(child_state(world, rigid, 0).mass, FRONT_MASS - 3, 0.01);
    assert_near(child_state(world, rigid, 1).mass, 3, 0.01);
    brz_world_destroy(world);
}

static void a_snapshot_keeps_the_mappings_and_the_work_under_way(void **state) {
    (void)state;
    for (brz_caching caching = BRZ_CACHING_OFF; caching <= BRZ_CACHING_BY_STEPS; caching++) {
        brz_world *world = new_weightless_world(), *other = new_weightless_world();
        Front front;
        describe_front(world, &front);
        front.def.caching = caching;
        front.def.demolition = caching ? BRZ_DEMOLITION_RUNTIME : BRZ_DEMOLITION_PREFRAGMENT;
        brz_rigid rigid = new_rigid(world, &front.def);
        if (caching) {
            assert_ok(world, brz_rigid_demolish(world, rigid, NULL));
        }
        Saved saved = save_world(world);
        load_world(other, saved);
        assert_saves_as(other, saved);
        rigid = brz_world_rigid_at(other, 0);
        assert_near(rigid_state(other, rigid).mass, FRONT_MASS, 0.01);
        if (!caching) {
            assert_ok(other, brz_rigid_demolish(other, rigid, NULL));
        }
        while (!is_broken(other, rigid)) {
            run_for(other, 1.0 / 60);
        }
        assert_pieces_are_of_their_shells(other, rigid);
        free(saved.bytes);
        brz_world_destroy(world);
        brz_world_destroy(other);
    }
}

static void bad_mappings_are_refused(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    Front front;
    describe_front(world, &front);
    brz_rigid rigid;
    front.mappings[1].render_material = PLANK;
    assert_fails(world, brz_rigid_create(world, &front.def, &rigid), BRZ_ERROR_ARGUMENT, "twice");
    front.mappings[0].material.bits = 0;
    assert_fails(world, brz_rigid_create(world, &front.def, &rigid), BRZ_ERROR_HANDLE, "mappings");
    front.def.mappings = NULL;
    assert_fails(world, brz_rigid_create(world, &front.def, &rigid), BRZ_ERROR_ARGUMENT,
                 "mappings is null");
    brz_world_destroy(world);
}

static brz_status hollow_and_break(brz_world *world, Front *front) {
    brz_rigid rigid;
    brz_status status = brz_mesh_hollow(world, front->def.mesh, 0.03F, WALL, &front->def.mesh);
    status = status == BRZ_OK ? brz_rigid_create(world, &front->def, &rigid) : status;
    return status == BRZ_OK ? brz_rigid_demolish(world, rigid, NULL) : status;
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    bool has_failed = true;
    for (size_t failing = 1; has_failed; failing += 1 + failing / 16) {
        Ledger ledger = {0};
        brz_world_def world_def = world_def_with_ledger(&ledger);
        brz_world *world = new_bullet_world(&world_def);
        Front front;
        describe_front(world, &front);
        front.fracture.roughness = 0.7F;
        front.fracture.amount = 12;
        ledger.failing_call = ledger.calls + failing;
        brz_status status = hollow_and_break(world, &front);
        has_failed = ledger.calls >= ledger.failing_call;
        assert_true(status == BRZ_OK || (has_failed && status == BRZ_ERROR_MEMORY));
        brz_world_destroy(world);
        assert_int_equal(ledger.live_blocks, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_weighs_and_breaks_as_its_shells_do),
        cmocka_unit_test(an_edited_density_reaches_it),
        cmocka_unit_test(the_halves_of_a_slice_are_mixed_too),
        cmocka_unit_test(a_snapshot_keeps_the_mappings_and_the_work_under_way),
        cmocka_unit_test(bad_mappings_are_refused),
        cmocka_unit_test(any_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
