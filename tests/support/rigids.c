#include "support/rigids.h"

brz_mesh box_mesh(brz_world *world, Vec3 size) {
    brz_mesh mesh = {0};
    assert_ok(world, brz_mesh_create_box(world, v3_narrow(v3_scale(size, 0.5)), 0, &mesh));
    return mesh;
}

brz_rigid_def box_def(brz_world *world, Vec3 position, Vec3 size) {
    brz_rigid_def def = brz_rigid_def_default();
    def.mesh = box_mesh(world, size);
    def.pose.position = position;
    return def;
}

brz_rigid_def cube_def(brz_world *world, Vec3 position) {
    brz_rigid_def def = box_def(world, position, v3(1, 1, 1));
    def.demolition = BRZ_DEMOLITION_RUNTIME;
    return def;
}

brz_rigid new_rigid(brz_world *world, const brz_rigid_def *def) {
    brz_rigid rigid = {0};
    assert_ok(world, brz_rigid_create(world, def, &rigid));
    return rigid;
}

brz_model new_model(brz_world *world) {
    brz_model model = {0};
    assert_ok(world, brz_model_create(world, NULL, &model));
    return model;
}

uint32_t add_box_node(brz_world *world, brz_model model, const char *name, uint32_t parent,
                      Vec3 position, Vec3 size) {
    brz_model_node_def def = brz_model_node_def_default();
    def.name = name;
    def.parent = parent;
    def.pose.position = position;
    if (size.x > 0) {
        def.mesh = box_mesh(world, size);
    }
    uint32_t node = 0;
    assert_ok(world, brz_model_add_node(world, model, &def, &node));
    return node;
}

brz_rigid_state rigid_state(brz_world *world, brz_rigid rigid) {
    brz_rigid_state state = {0};
    assert_ok(world, brz_rigid_get_state(world, rigid, &state));
    return state;
}

brz_rigid child_at(brz_world *world, brz_rigid rigid, uint32_t index) {
    brz_rigid child = {0};
    assert_ok(world, brz_rigid_get_child(world, rigid, index, &child));
    return child;
}

brz_rigid_state child_state(brz_world *world, brz_rigid rigid, uint32_t index) {
    return rigid_state(world, child_at(world, rigid, index));
}

bool is_broken(brz_world *world, brz_rigid rigid) {
    return rigid_state(world, rigid).phase == BRZ_RIGID_BROKEN;
}

brz_counters counters_of(brz_world *world) {
    brz_counters counters = {0};
    assert_ok(world, brz_world_get_counters(world, &counters));
    return counters;
}

Box drawn_bounds(brz_world *world, brz_rigid rigid) {
    brz_visual_state visual = {0};
    brz_mesh_view view = {0};
    assert_ok(world, brz_visual_get_state(world, rigid_state(world, rigid).visual, &visual));
    assert_ok(world, brz_mesh_get_view(world, visual.mesh, &view));
    Box bounds = box_empty();
    for (uint32_t i = 0; i < view.vertex_count; i++) {
        Vec3 scaled = v3_mul(v3_widen(view.positions[i]), v3_widen(visual.scale));
        bounds = box_include(bounds, pose_apply(pose_widen(visual.pose), scaled));
    }
    return bounds;
}

Box drawn_bounds_of_children(brz_world *world, brz_rigid rigid) {
    Box bounds = box_empty();
    for (uint32_t i = 0; i < rigid_state(world, rigid).child_count; i++) {
        bounds = box_union(bounds, drawn_bounds(world, child_at(world, rigid, i)));
    }
    return bounds;
}

static void add_to_totals(brz_world *world, brz_body body, Totals *totals) {
    if (body.bits == 0) {
        return;
    }
    brz_body_state state = body_state(world, body);
    Quat turn = pose_widen(state.pose).rotation;
    Vec3 spin =
        quat_rotate(turn, v3_mul(state.moments, quat_unrotate(turn, state.angular_velocity)));
    Vec3 momentum = v3_scale(state.velocity, state.mass);
    totals->mass += state.mass;
    totals->kinetic +=
        (v3_dot(momentum, state.velocity) + v3_dot(spin, state.angular_velocity)) / 2;
    totals->potential += state.mass * TEST_GRAVITY * state.pose.position.y;
    totals->top_speed = larger(totals->top_speed, v3_length(state.velocity));
    totals->momentum = v3_add(totals->momentum, momentum);
    totals->angular_momentum =
        v3_add(totals->angular_momentum, v3_add(spin, v3_cross(state.pose.position, momentum)));
}

Totals totals_of(brz_world *world, brz_body extra) {
    Totals totals = {0};
    add_to_totals(world, extra, &totals);
    for (uint32_t i = 0; i < brz_world_rigid_count(world); i++) {
        add_to_totals(world, rigid_state(world, brz_world_rigid_at(world, i)).body, &totals);
    }
    return totals;
}

uint32_t drain_events(brz_world *world, brz_event_kind kind, brz_event *last) {
    uint32_t count = 0;
    for (const brz_event *event; (event = brz_world_poll_event(world));) {
        count += event->kind == kind;
        if (event->kind == kind && last) {
            *last = *event;
        }
    }
    return count;
}
