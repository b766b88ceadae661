#include "vehicle/rig.h"

#include "vehicle/subdivide.h"

brz_mesh fine_box(brz_world *world, Vec3 half_extents) {
    Context *context = context_of(world);
    brz_mesh coarse;
    brz_mesh handle;
    Mesh *fine = NULL;
    assert_ok(world, brz_mesh_create_box(world, v3_narrow(half_extents), 0, &coarse));
    assert_ok(world, brz_subdivide_mesh(context, brz_resolve_mesh(context, coarse, "box"),
                                        v3(1, 1, 1), 0.15, &fine));
    assert_ok(world, brz_give_mesh(context, fine, &handle));
    assert_ok(world, brz_mesh_destroy(world, coarse));
    return handle;
}

Rig add_rig(brz_world *world, Vec3 position, const brz_vehicle_damage_def *damage) {
    Rig rig = {.world = world, .chassis = add_box(world, position, RIG_HALF, RIG_MASS)};
    brz_vehicle_def def = brz_vehicle_def_default();
    def.chassis = rig.chassis;
    def.damage = damage;
    assert_ok(world, brz_vehicle_create(world, &def, &rig.vehicle));
    brz_panel_def panel = brz_panel_def_default();
    panel.mesh = rig.mesh = fine_box(world, RIG_HALF);
    assert_ok(world, brz_vehicle_add_panel(world, rig.vehicle, &panel));
    return rig;
}

Rig floating_rig(const brz_vehicle_damage_def *damage) {
    return add_rig(new_weightless_world(), v3(0, 0, 0), damage);
}

Rig driving_rig(const brz_vehicle_damage_def *damage) {
    brz_world *world = new_bullet_world(NULL);
    add_floor(world);
    Rig rig = add_rig(world, v3(0, 0.25 + TYRE_RADIUS, 0), damage);
    brz_wheel_def wheel = brz_wheel_def_default();
    assert_ok(world, brz_mesh_create_cylinder(world, (float)TYRE_RADIUS, 0.2F, BRZ_AXIS_X, 0,
                                              &wheel.mesh));
    for (int i = 0; i < 4; i++) {
        wheel.pose.position = v3(i % 2 ? -0.8 : 0.8, -0.25, i < 2 ? 1.3 : -1.3);
        assert_ok(world, brz_vehicle_add_wheel(world, rig.vehicle, &wheel));
    }
    brz_bullet_car_def car = brz_bullet_car_def_default();
    car.vehicle = rig.vehicle;
    assert_ok(world, brz_bullet_car_create(world, &car, &rig.car));
    run_for(world, 1);
    return rig;
}

void launch(const Rig *rig, Vec3 velocity) {
    assert_ok(rig->world,
              brz_vehicle_place(rig->world, rig->vehicle, vehicle_state(rig).pose, velocity));
}

brz_body add_wall(const Rig *rig, double gap) {
    Vec3 centre = v3_add(vehicle_state(rig).pose.position, v3(0, 0, 2 + gap + 2));
    return add_box(rig->world, centre, v3(5, 5, 2), 0);
}

void hit(const Rig *rig, Vec3 point, double strength) {
    Vec3 in_world = pose_apply(pose_widen(vehicle_state(rig).pose), point);
    assert_ok(rig->world, brz_vehicle_hit(rig->world, rig->vehicle, in_world, (brz_dvec3){0, 0, 0},
                                          (float)strength));
}

static brz_part_def part_at(const Rig *rig, const char *name, Vec3 centre, Vec3 half_extents) {
    brz_part_def def = brz_part_def_default();
    def.carrier = rig->chassis;
    def.name = name;
    def.mesh = fine_box(rig->world, half_extents);
    def.pose.position = def.joint_pose.position = centre;
    return def;
}

brz_part_def hood_def(const Rig *rig) {
    brz_part_def def = part_at(rig, "hood", v3(0, 0.33, 1.3), v3(0.7, 0.03, 0.6));
    def.joint_pose.position.z = 0.7;
    def.angular_low.x = -1;
    return def;
}

brz_part_def bumper_def(const Rig *rig) {
    return part_at(rig, "bumper", v3(0, 0, 2.1), v3(0.85, 0.1, 0.1));
}

brz_part_def door_def(const Rig *rig) {
    brz_part_def def = part_at(rig, "door", v3(0.93, 0.1, 0), v3(0.04, 0.3, 0.5));
    def.joint_pose.position.z = 0.5;
    def.angular_low.y = -1.3F;
    return def;
}

brz_part add_part(brz_world *world, const brz_part_def *def) {
    brz_part part = {0};
    assert_ok(world, brz_part_create(world, def, &part));
    return part;
}

brz_vehicle_state vehicle_state(const Rig *rig) {
    brz_vehicle_state state;
    assert_ok(rig->world, brz_vehicle_get_state(rig->world, rig->vehicle, &state));
    return state;
}

brz_part_state part_state(brz_world *world, brz_part part) {
    brz_part_state state;
    assert_ok(world, brz_part_get_state(world, part, &state));
    return state;
}

brz_wheel_state wheel_state(const Rig *rig, uint32_t index) {
    brz_wheel_state state;
    assert_ok(rig->world, brz_vehicle_get_wheel(rig->world, rig->vehicle, index, &state));
    return state;
}

brz_light_state light_state(const Rig *rig, uint32_t index) {
    brz_light_state state;
    assert_ok(rig->world, brz_vehicle_get_light(rig->world, rig->vehicle, index, &state));
    return state;
}

brz_visual_state visual_state(brz_world *world, brz_visual visual) {
    brz_visual_state state;
    assert_ok(world, brz_visual_get_state(world, visual, &state));
    return state;
}

brz_visual_state panel_visual(const Rig *rig, uint32_t index) {
    brz_panel_state state;
    assert_ok(rig->world, brz_vehicle_get_panel(rig->world, rig->vehicle, index, &state));
    return visual_state(rig->world, state.visual);
}

brz_mesh_view mesh_view(brz_world *world, brz_mesh mesh) {
    brz_mesh_view view;
    assert_ok(world, brz_mesh_get_view(world, mesh, &view));
    return view;
}

brz_mesh_view panel_view(const Rig *rig, uint32_t index) {
    return mesh_view(rig->world, panel_visual(rig, index).mesh);
}

Events take_events(brz_world *world, brz_event_kind kind) {
    Events events = {0};
    for (const brz_event *event; (event = brz_world_poll_event(world));) {
        if (event->kind == kind) {
            assert_true(events.count < MOST_EVENTS);
            events.items[events.count++] = *event;
        }
    }
    return events;
}
