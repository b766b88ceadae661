/* A file that `brisance fracture` baked in format 1 still opens whole. It is a box of 2 x 1 x 1 m
 * from the origin, of the material "brick", in four pieces. */
#include "support/bullet.h"
#include "support/solid_check.h"

#include <brisance/brisance.h>
#include <brisance/io.h>

static brz_model open_pieces(brz_world *world) {
    brz_model model = {0};
    assert_ok(world, brz_model_import(world, COMPAT_FOLDER "/formats/pieces-v1.glb", NULL, &model));
    return model;
}

static brz_dvec3 position_of(brz_world *world, brz_model model, uint32_t index) {
    brz_model_node node;
    assert_ok(world, brz_model_get_node(world, model, index, &node));
    return node.model_pose.position;
}

static void its_pieces_looks_and_bonds_are_all_there(void **state) {
    (void)state;
    brz_world *world = new_bare_world(NULL);
    brz_model model = open_pieces(world);
    brz_model_state held;
    brz_model_look look;
    brz_mesh mesh;
    assert_ok(world, brz_model_get_state(world, model, &held));
    assert_int_equal(held.node_count, 4);
    assert_near_vector(held.low, v3(0, 0, 0), 1e-6);
    assert_near_vector(held.high, v3(2, 1, 1), 1e-6);
    assert_ok(world, brz_model_get_look(world, model, 0, &look));
    assert_string_equal(look.name, "brick");
    assert_near_vector(v3_widen(look.color), v3(0.5, 0.25, 0.125), 1e-6);
    assert_ok(world, brz_model_merge(world, model, BRZ_NODE_NONE, &mesh));
    brz_mesh_view view = view_of(world, mesh);
    SolidCheck solid = check_solid(&view);
    assert_near(solid.volume, 2, 1e-5);
    assert_near(material_area(&view, 0), 10, 1e-5);
    double bonded = 0;
    for (uint32_t i = 0; i < held.bond_count; i++) {
        brz_model_bond bond;
        assert_ok(world, brz_model_get_bond(world, model, i, &bond));
        double first = v3_dot(v3_widen(bond.normal), position_of(world, model, bond.first));
        double second = v3_dot(v3_widen(bond.normal), position_of(world, model, bond.second));
        assert_between(v3_dot(v3_widen(bond.normal), bond.centre), first, second);
        bonded += bond.area;
    }
    assert_true(bonded > 1);
    assert_near(2 * bonded, solid.cut_area, 1e-5);
    brz_world_destroy(world);
}

static void it_is_a_prop(void **state) {
    (void)state;
    brz_world *world = new_bullet_world(NULL);
    brz_prop_def def = brz_prop_def_default();
    def.model = open_pieces(world);
    brz_prop prop;
    brz_prop_state dead;
    assert_ok(world, brz_prop_create(world, &def, &prop));
    assert_ok(world, brz_prop_kill(world, prop));
    assert_ok(world, brz_prop_get_state(world, prop, &dead));
    assert_int_equal(dead.piece_count, 4);
    brz_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(its_pieces_looks_and_bonds_are_all_there),
                                       cmocka_unit_test(it_is_a_prop)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
