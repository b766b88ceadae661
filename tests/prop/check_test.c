/* The model check finds each fault, names the node, and is silent on a good model. */
#include "prop/props.h"

enum { MAIN, REMAIN = 2, PIECE = 4, SPARE = 6, NODE_COUNT = 9 };

typedef struct Sketch {
    ArtNode nodes[NODE_COUNT];
} Sketch;

#define HALF .half = {0.5, 0.25, 0.5}

static const Sketch good = {{{"main", {0, 0.5, 0}, {0.5, 0.5, 0.5}, .properties = "mass=10"},
                             {"proxy", .half = {0.5, 0.5, 0.5}, .parent = "main"},
                             {"remain", {0, 0.25, 0}, HALF},
                             {"UCX_remain", {0, 0.25, 0}, HALF},
                             {"lid", {0, 0.75, 0}, HALF, "mass=5;entity;surface=wood"},
                             {"proxy.001", HALF, .parent = "lid"}}};

static brz_prop_check check_of(brz_world *world, Sketch sketch) {
    brz_prop_def def = def_of(world, sketch.nodes);
    brz_prop_check check = {0};
    assert_ok(world, brz_prop_check_create(world, &def, &check));
    return check;
}

static brz_prop_fault expect(brz_world *world, Sketch sketch, brz_prop_fault_kind kind,
                             const char *words) {
    brz_prop_check check = check_of(world, sketch);
    brz_prop_fault fault = {0};
    for (uint32_t i = 0; brz_prop_check_get_fault(world, check, i, &fault) == BRZ_OK; i++) {
        if (fault.kind == kind && strstr(fault.message, words)) {
            assert_true(strlen(fault.remedy) > 10);
            return fault;
        }
    }
    fail_msg("no fault of kind %d says \"%s\"", kind, words);
    return fault;
}

static void a_good_model_has_roles_and_no_faults(void **state) {
    (void)state;
    brz_world *world = new_bare_world(NULL);
    brz_prop_check check = check_of(world, good);
    brz_prop_check_state counts;
    assert_ok(world, brz_prop_check_get_state(world, check, &counts));
    assert_int_equal(counts.fault_count, 0);
    assert_int_equal(counts.node_count, 6);
    const brz_prop_role roles[] = {BRZ_PROP_MAIN, BRZ_PROP_REMAIN, BRZ_PROP_ENTITY};
    for (uint32_t i = 0; i < 6; i++) {
        brz_prop_node node;
        assert_ok(world, brz_prop_check_get_node(world, check, i, &node));
        assert_string_equal(node.name, good.nodes[i].name);
        assert_int_equal(node.role, i % 2 ? BRZ_PROP_COLLIDER : roles[i / 2]);
        assert_int_equal(node.owner, i % 2 ? i - 1 : BRZ_NODE_NONE);
    }
    assert_ok(world, brz_prop_check_destroy(world, check));
    brz_world_destroy(world);
}

static void names_that_nearly_mean_something_are_found(void **state) {
    Sketch sketch = good;
    sketch.nodes[MAIN].name = sketch.nodes[MAIN + 1].parent = "Mian";
    expect(*state, sketch, BRZ_PROP_FAULT_NO_MAIN, "'Mian' is taken for it");
    expect(*state, sketch, BRZ_PROP_FAULT_NAME, "'Mian' has a name that is close to 'main'");
    sketch = good;
    sketch.nodes[REMAIN].name = "remains";
    expect(*state, sketch, BRZ_PROP_FAULT_NAME, "'remains' has a name that is close to 'remain'");
    expect(*state, sketch, BRZ_PROP_FAULT_NAME, "'UCX_remain' belongs to no mesh");
    sketch = good;
    sketch.nodes[PIECE + 1].name = "proxi";
    sketch.nodes[SPARE] = (ArtNode){.name = "grab_1"};
    sketch.nodes[SPARE + 1] = (ArtNode){"remain.001", HALF};
    expect(*state, sketch, BRZ_PROP_FAULT_NAME, "'proxi' has a name that is close to 'proxy'");
    expect(*state, sketch, BRZ_PROP_FAULT_NAME,
           "'grab_1' has a name that is close to 'grab_onehanded_01'");
    expect(*state, sketch, BRZ_PROP_FAULT_NAME, "'remain.001' is a second remain");
    expect(*state, sketch, BRZ_PROP_FAULT_NO_COLLIDER, "'lid'");
}

static void unknown_and_idle_properties_are_warnings(void **state) {
    Sketch sketch = good;
    sketch.nodes[PIECE].properties = "Denstiy=3;colour=red;sizevar=0.1;surface=cheese";
    sketch.nodes[MAIN].properties = "generic=2";
    assert_false(expect(*state, sketch, BRZ_PROP_FAULT_UNKNOWN_PROPERTY,
                        "'Denstiy', which is close to 'density'")
                     .is_error);
    expect(*state, sketch, BRZ_PROP_FAULT_UNKNOWN_PROPERTY,
           "'lid' has an unknown property 'colour'");
    expect(*state, sketch, BRZ_PROP_FAULT_UNKNOWN_PROPERTY, "without 'generic'");
    expect(*state, sketch, BRZ_PROP_FAULT_UNKNOWN_PROPERTY, "'main' has the property 'generic'");
    expect(*state, sketch, BRZ_PROP_FAULT_UNKNOWN_SURFACE, "'cheese'");
}

static void malformed_properties_and_unknown_bones_stop_the_prop(void **state) {
    brz_world *world = *state;
    const char *properties[] = {
        "mass=heavy",   "mass=-1",       "mass=1,200",          "density=2 kg",
        "generic=2.5",  "generic=99999", "sizevar=1.5",         "rotaxes=xw",
        "entity=maybe", "surface",       "generic=1;bone=main", "bone=tail"};
    for (size_t i = 0; i < COUNT_OF(properties); i++) {
        Sketch sketch = good;
        sketch.nodes[PIECE].properties = properties[i];
        bool is_bone = i + 1 == COUNT_OF(properties);
        brz_prop_fault fault =
            expect(world, sketch,
                   is_bone ? BRZ_PROP_FAULT_UNKNOWN_BONE : BRZ_PROP_FAULT_MALFORMED_PROPERTY,
                   "node 'lid' has");
        assert_true(fault.is_error);
        assert_int_equal(fault.node, PIECE);
        brz_prop_def def = def_of(world, sketch.nodes);
        brz_prop prop;
        assert_fails(world, brz_prop_create(world, &def, &prop), BRZ_ERROR_FORMAT, fault.message);
    }
}

static void overlaps_masses_and_stray_pieces_are_measured(void **state) {
    Sketch sketch = good;
    sketch.nodes[PIECE + 1].at.y = -0.15;
    expect(*state, sketch, BRZ_PROP_FAULT_OVERLAP,
           "'lid' has a collider that overlaps that of 'remain' by 10%");
    sketch = good;
    sketch.nodes[PIECE].properties = "mass=7";
    expect(*state, sketch, BRZ_PROP_FAULT_MASS,
           "'main' weighs 10 kg, but its pieces add up to 12 kg");
    sketch.nodes[PIECE].at.x = 2;
    expect(*state, sketch, BRZ_PROP_FAULT_OUTSIDE, "'lid' reaches 2 m outside main");
    sketch.nodes[SPARE] = (ArtNode){.name = "cell.017"};
    sketch.nodes[SPARE + 1] = (ArtNode){"speck", .half = {1e-4, 1e-4, 1e-4}};
    expect(*state, sketch, BRZ_PROP_FAULT_EMPTY, "'cell.017' has no triangles");
    expect(*state, sketch, BRZ_PROP_FAULT_EMPTY, "'speck' is a sliver");
}

static void transforms_that_were_not_reset_are_found(void **state) {
    Sketch sketch = good;
    sketch.nodes[PIECE].degrees = 180;
    sketch.nodes[REMAIN].scale = 0.5;
    expect(*state, sketch, BRZ_PROP_FAULT_PIVOT, "'lid' has a rotation that was not reset");
    expect(*state, sketch, BRZ_PROP_FAULT_PIVOT, "'remain' has a scale that was not reset");
    sketch = good;
    sketch.nodes[PIECE].at.x = 5;
    sketch.nodes[PIECE].offset.x = -5;
    expect(*state, sketch, BRZ_PROP_FAULT_PIVOT, "'lid' has its pivot 4.5 m away");
    sketch.nodes[MAIN].degrees = 30;
    sketch.nodes[MAIN].at.z = 40;
    expect(*state, sketch, BRZ_PROP_FAULT_PIVOT, "'main' has a rotation");
    expect(*state, sketch, BRZ_PROP_FAULT_PIVOT, "'main' lies 39.5 m away from the origin");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PROP_TEST(a_good_model_has_roles_and_no_faults),
        PROP_TEST(names_that_nearly_mean_something_are_found),
        PROP_TEST(unknown_and_idle_properties_are_warnings),
        PROP_TEST(malformed_properties_and_unknown_bones_stop_the_prop),
        PROP_TEST(overlaps_masses_and_stray_pieces_are_measured),
        PROP_TEST(transforms_that_were_not_reset_are_found),
    };
    return run_in_every_style(tests, COUNT_OF(tests));
}
