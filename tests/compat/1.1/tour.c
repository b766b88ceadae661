/* A C program written against release 1.1, which uses once each thing that it added. It never
 * changes. */
#include <brisance/brisance.h>
#include <brisance/bullet.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check(condition, #condition)
#define MUST(call) check((call) == BRZ_OK, #call)

static brz_world *world;
static unsigned events[64];

static void check(int holds, const char *what) {
    if (!holds) {
        printf("failed: %s (%s)\n", what, brz_world_error(world));
        exit(1);
    }
}

static void run_for(int steps) {
    for (int i = 0; i < steps; i++) {
        MUST(brz_bullet_step(world, 1.0 / 60));
        for (const brz_event *event; (event = brz_world_poll_event(world));) {
            events[event->kind % 64]++;
        }
    }
}

static void begin_world(void) {
    brz_world_destroy(world);
    memset(events, 0, sizeof events);
    CHECK(brz_bullet_world_create(NULL, &world, NULL) == BRZ_OK);
    brz_bullet_body_def floor = brz_bullet_body_def_default();
    MUST(brz_bullet_shape_create_box(world, (brz_vec3){100, 1, 100}, &floor.shape));
    floor.pose.position.y = -1;
    floor.motion = BRZ_MOTION_STATIC;
    floor.mass = 0;
    brz_body body;
    MUST(brz_bullet_body_create(world, &floor, &body));
}

static brz_mesh box(float x, float y, float z) {
    brz_mesh mesh;
    MUST(brz_mesh_create_box(world, (brz_vec3){x, y, z}, 0, &mesh));
    return mesh;
}

static brz_rigid add_brick_wall(void) {
    brz_rigid_def def = brz_rigid_def_default();
    def.mesh = box(3, 1.5F, 0.05F);
    def.pose.position.y = 1.5;
    def.simulation = BRZ_SIMULATION_STATIC;
    def.demolition = BRZ_DEMOLITION_LOCAL;
    def.material = brz_material_preset(world, BRZ_PRESET_BRICK);
    brz_rigid wall;
    MUST(brz_rigid_create(world, &def, &wall));
    return wall;
}

static brz_bullet_ray_hit look_at(double x, double y) {
    brz_bullet_ray_hit hit;
    MUST(brz_bullet_cast_ray(world, (brz_dvec3){x, y, -1}, (brz_dvec3){x, y, 1}, 0, &hit));
    return hit;
}

static void shoot_holes(void) {
    brz_reports_def reports = brz_reports_def_default();
    reports.changed_boxes = reports.impacts = 1;
    MUST(brz_world_set_reports(world, &reports));
    brz_rigid wall = add_brick_wall();
    brz_gun gun;
    MUST(brz_rigid_prepare(world, wall));
    MUST(brz_gun_create(world, NULL, &gun));
    MUST(brz_gun_fire(world, gun, (brz_dvec3){-1, 2, -5}, (brz_dvec3){0, 0, 1}, NULL));
    MUST(brz_rigid_demolish_region(world, wall, (brz_dvec3){1.5, 2, 0}, 0.4F));
    run_for(90);
    CHECK(!look_at(-1, 2).body.bits && !look_at(1.5, 2).body.bits);
    CHECK(events[BRZ_EVENT_DEMOLITION] >= 2 && events[BRZ_EVENT_CHANGED_BOX] > 0);
    CHECK(events[BRZ_EVENT_IMPACT] > 0);

    brz_bullet_ray_hit hit = look_at(0, 2);
    brz_identity met;
    MUST(brz_body_identify(world, hit.body, hit.point, &met));
    CHECK(met.rigid.bits == wall.bits);
    MUST(brz_rigid_reset(world, wall, BRZ_RESET_ALL));
    CHECK(look_at(-1, 2).body.bits != 0);
}

static void hollow_and_splinter(void) {
    brz_fracture_def def;
    brz_mesh hollow;
    brz_pieces pieces;
    brz_pieces_state state;
    MUST(brz_material_get_fracture_def(world, brz_material_preset(world, BRZ_PRESET_WOOD), &def));
    CHECK(def.roughness > 0);
    MUST(brz_mesh_hollow(world, box(1, 1, 1), 0.2F, BRZ_MATERIAL_KEEP, &hollow));
    MUST(brz_mesh_fracture(world, hollow, &def, &pieces));
    MUST(brz_pieces_get_state(world, pieces, &state));
    CHECK(state.piece_count > 1 && fabs(state.volume - (8 - 1.6 * 1.6 * 1.6)) < 0.4);
}

static void draw_a_wall_in_batches(void) {
    brz_fracture_def pattern = brz_fracture_def_default();
    pattern.amount = 200;
    brz_rigid_def shards = brz_rigid_def_default();
    shards.mesh = box(2, 1, 0.2F);
    shards.pose.position.y = 1;
    shards.fracture = &pattern;
    brz_stress_def stress = brz_stress_def_default();
    brz_structure_def def = brz_structure_def_default();
    def.shards = &shards;
    def.stress = &stress;
    def.batch_visuals = 1;
    brz_zone_def foot = brz_zone_def_default();
    foot.half_extents = (brz_vec3){5, 0.05F, 5};
    brz_structure wall;
    brz_structure_state state;
    MUST(brz_structure_create(world, &def, &wall));
    MUST(brz_structure_add_zone(world, wall, &foot));
    run_for(30);
    MUST(brz_structure_get_state(world, wall, &state));
    CHECK(state.broken_count == 0);

    brz_visual_change changes[16];
    uint32_t count;
    MUST(brz_world_get_changes(world, changes, 16, &count));
    CHECK(count > 0 && count < 16 && (changes[0].what & BRZ_VISUAL_APPEARED));
    CHECK(changes[0].state.member_count > 1);
    MUST(brz_world_get_changes(world, changes, 16, &count));
    CHECK(count == 0);
}

static void break_within_a_budget(void) {
    brz_debris_def debris = brz_debris_def_default();
    debris.is_private = 1;
    brz_budget_def budget = brz_budget_def_default();
    budget.work = 8000;
    MUST(brz_world_set_debris(world, &debris));
    MUST(brz_world_set_budget(world, &budget));
    MUST(brz_rigid_demolish_region(world, add_brick_wall(), (brz_dvec3){0, 1.5, 0}, 0.6F));
    run_for(1);
    brz_budget_state state;
    MUST(brz_world_get_budget_state(world, &state));
    CHECK(state.work_last_step > 0);
    run_for(120);
    CHECK(!look_at(0, 1.5).body.bits);
}

int main(void) {
    void (*const stops[])(void) = {shoot_holes, hollow_and_splinter, draw_a_wall_in_batches,
                                   break_within_a_budget};
    for (size_t i = 0; i < sizeof stops / sizeof *stops; i++) {
        begin_world();
        stops[i]();
    }
    brz_world_destroy(world);
    return 0;
}
