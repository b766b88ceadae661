#include "prop/props.h"

#include "support/solid_check.h"

static ArtStyle style;

const ArtNode crate[] = {{"main", {0, 0.5, 0}, {0.5, 0.5, 0.5}, .properties = "mass=80"},
                         {"remain", {0, 0.125, 0}, .half = {0.5, 0.125, 0.5}},
                         {"remain_01", {0, 0.375, 0}, {0.5, 0.125, 0.5}, .properties = "entity"},
                         {"left", {-0.25, 0.75, 0}, .half = {0.25, 0.25, 0.5}},
                         {"right", {0.25, 0.75, 0}, .half = {0.25, 0.25, 0.5}},
                         {0}};

int start_world(void **state) {
    *state = new_weightless_world();
    return 0;
}

int end_world(void **state) {
    brz_world_destroy(*state);
    return 0;
}

int run_in_every_style(const struct CMUnitTest *tests, size_t count) {
    static const char *const names[] = {"glTF", "FBX", "FBX from 3ds Max"};
    int failures = 0;
    for (style = 0; style < ART_STYLES; style++) {
        print_message("%s\n", names[style]);
        failures += _cmocka_run_group_tests(names[style], tests, count, NULL, NULL);
    }
    return failures;
}

void add_ground(brz_world *world) {
    assert_ok(world, brz_bullet_set_gravity(world, v3(0, -TEST_GRAVITY, 0)));
    add_floor(world);
}

brz_model model_of(brz_world *world, const ArtNode *nodes) {
    brz_model model = {0};
    assert_ok(world, brz_model_import(world, write_art(style, nodes), NULL, &model));
    return model;
}

brz_prop_def def_of(brz_world *world, const ArtNode *nodes) {
    brz_prop_def def = brz_prop_def_default();
    def.model = model_of(world, nodes);
    return def;
}

brz_prop new_prop(brz_world *world, const brz_prop_def *def) {
    brz_prop prop = {0};
    assert_ok(world, brz_prop_create(world, def, &prop));
    return prop;
}

brz_prop new_dead_prop(brz_world *world, const brz_prop_def *def) {
    brz_prop prop = new_prop(world, def);
    assert_ok(world, brz_prop_kill(world, prop));
    return prop;
}

brz_prop_state prop_state(brz_world *world, brz_prop prop) {
    brz_prop_state state;
    assert_ok(world, brz_prop_get_state(world, prop, &state));
    return state;
}

brz_prop_piece piece_at(brz_world *world, brz_prop prop, uint32_t index) {
    brz_prop_piece piece;
    assert_ok(world, brz_prop_get_piece(world, prop, index, &piece));
    return piece;
}

brz_prop_piece piece_named(brz_world *world, brz_prop prop, const char *name) {
    uint32_t index = 0;
    while (strcmp(piece_at(world, prop, index).name, name) != 0) {
        index++;
    }
    return piece_at(world, prop, index);
}

brz_body_state piece_body(brz_world *world, brz_prop prop, const char *name) {
    return body_state(world, piece_named(world, prop, name).body);
}

brz_visual_state visual_state(brz_world *world, brz_visual visual) {
    brz_visual_state state;
    assert_ok(world, brz_visual_get_state(world, visual, &state));
    return state;
}

Box visual_bounds(brz_world *world, brz_visual visual) {
    brz_visual_state state = visual_state(world, visual);
    brz_mesh_view view = view_of(world, state.mesh);
    Box bounds = box_empty();
    for (uint32_t v = 0; v < view.vertex_count; v++) {
        Vec3 scaled = v3_mul(v3_widen(view.positions[v]), v3_widen(state.scale));
        bounds = box_include(bounds, pose_apply(pose_widen(state.pose), scaled));
    }
    return bounds;
}

Vec3 momentum_of_pieces(brz_world *world, brz_prop prop) {
    Vec3 sum = {0};
    for (uint32_t i = 0; i < prop_state(world, prop).piece_count; i++) {
        brz_body_state body = body_state(world, piece_at(world, prop, i).body);
        sum = v3_add_scaled(sum, body.velocity, body.mass);
    }
    return sum;
}

const brz_event *next_event(brz_world *world, brz_event_kind kind) {
    const brz_event *event = brz_world_poll_event(world);
    while (event && event->kind != kind) {
        event = brz_world_poll_event(world);
    }
    return event;
}

uint32_t count_events(brz_world *world, brz_event_kind kind) {
    uint32_t count = 0;
    while (next_event(world, kind)) {
        count++;
    }
    return count;
}
