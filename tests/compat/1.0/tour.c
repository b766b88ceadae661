/* A C program written against release 1.0, which uses each component once. It never changes. */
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

static void count_event(brz_world *source, const brz_event *event, void *counts) {
    (void)source;
    ((unsigned *)counts)[event->kind % 64]++;
}

static void run_for(int steps) {
    for (int i = 0; i < steps; i++) {
        MUST(brz_bullet_step(world, 1.0 / 60));
        brz_world_dispatch_events(world);
    }
}

static brz_mesh box(float x, float y, float z) {
    brz_mesh mesh;
    MUST(brz_mesh_create_box(world, (brz_vec3){x, y, z}, 0, &mesh));
    return mesh;
}

static brz_body add_body(brz_dvec3 position, brz_vec3 half_extents, float mass) {
    brz_bullet_body_def def = brz_bullet_body_def_default();
    MUST(brz_bullet_shape_create_box(world, half_extents, &def.shape));
    def.pose.position = position;
    def.motion = mass > 0 ? BRZ_MOTION_DYNAMIC : BRZ_MOTION_STATIC;
    def.mass = mass;
    brz_body body;
    MUST(brz_bullet_body_create(world, &def, &body));
    return body;
}

static void fracture_a_box(void) {
    brz_pieces pieces;
    brz_pieces_state state;
    MUST(brz_mesh_fracture(world, box(1, 1, 1), NULL, &pieces));
    MUST(brz_pieces_get_state(world, pieces, &state));
    CHECK(state.piece_count == 15 && fabs(state.volume - 8) < 1e-4);
    MUST(brz_pieces_destroy(world, pieces));
}

static void drop_a_rigid(void) {
    brz_rigid_def def = brz_rigid_def_default();
    def.mesh = box(0.5F, 0.5F, 0.5F);
    def.material = brz_material_preset(world, BRZ_PRESET_GLASS);
    def.demolition = BRZ_DEMOLITION_RUNTIME;
    def.pose.position.y = 2;
    brz_rigid rigid;
    brz_rigid_state state;
    MUST(brz_rigid_create(world, &def, &rigid));
    run_for(45);
    MUST(brz_rigid_get_state(world, rigid, &state));
    CHECK(state.phase == BRZ_RIGID_BROKEN && state.child_count == 15);
    CHECK(events[BRZ_EVENT_DEMOLITION] == 1 && brz_world_visual_count(world) == 15);
    MUST(brz_rigid_reset(world, rigid, BRZ_RESET_ALL));
    MUST(brz_rigid_destroy(world, rigid));
    CHECK(brz_rigid_activate(world, rigid) == BRZ_ERROR_HANDLE);
}

static void blow_up_a_pillar(void) {
    brz_rigid_def shards = brz_rigid_def_default();
    shards.mesh = box(0.3F, 3, 0.3F);
    shards.pose.position = (brz_dvec3){20, 3, 0};
    shards.activate_by_impact = 1;
    brz_structure_def def = brz_structure_def_default();
    def.shards = &shards;
    brz_zone_def zone = brz_zone_def_default();
    zone.pose.position = (brz_dvec3){20, -0.4, 0};
    brz_bomb_def charge = brz_bomb_def_default();
    charge.position = (brz_dvec3){20, 3, 0};
    charge.range = 1;
    brz_structure pillar;
    brz_structure_state state;
    brz_bomb bomb;
    MUST(brz_structure_create(world, &def, &pillar));
    MUST(brz_structure_add_zone(world, pillar, &zone));
    MUST(brz_bomb_create(world, &charge, &bomb));
    run_for(2);
    MUST(brz_bomb_explode(world, bomb));
    run_for(2);
    MUST(brz_structure_get_state(world, pillar, &state));
    CHECK(state.integrity > 0 && state.integrity < 0.7);
}

static void shoot_a_prop(void) {
    brz_prop_def def = brz_prop_def_default();
    brz_model_node_def node = brz_model_node_def_default();
    MUST(brz_model_create(world, NULL, &def.model));
    node.name = "main";
    node.mesh = box(0.5F, 0.5F, 0.5F);
    MUST(brz_model_add_node(world, def.model, &node, NULL));
    node.name = "remain_01";
    node.mesh = box(0.2F, 0.2F, 0.2F);
    MUST(brz_model_add_node(world, def.model, &node, NULL));
    def.pose.position = (brz_dvec3){-20, 0.5, 0};
    def.health = 50;
    brz_prop prop;
    brz_gun gun;
    MUST(brz_prop_create(world, &def, &prop));
    MUST(brz_gun_create(world, NULL, &gun));
    MUST(brz_gun_fire(world, gun, (brz_dvec3){-20, 0.5, 5}, (brz_dvec3){0, 0, -1}, NULL));
    run_for(1);
    CHECK(events[BRZ_EVENT_DEATH] == 1);
}

static void dent_a_car(void) {
    brz_vehicle_def def = brz_vehicle_def_default();
    def.chassis = add_body((brz_dvec3){0, 0.5, 20}, (brz_vec3){1, 0.5F, 2}, 1500);
    brz_panel_def panel = brz_panel_def_default();
    panel.mesh = box(1, 0.5F, 2);
    brz_part_def hood = brz_part_def_default();
    hood.carrier = def.chassis;
    hood.mesh = box(0.8F, 0.05F, 0.5F);
    hood.pose.position = (brz_dvec3){0, 0.55, 1.5};
    brz_vehicle vehicle;
    brz_vehicle_state state;
    brz_part part;
    MUST(brz_vehicle_create(world, &def, &vehicle));
    MUST(brz_vehicle_add_panel(world, vehicle, &panel));
    MUST(brz_part_create(world, &hood, &part));
    MUST(brz_vehicle_hit(world, vehicle, (brz_dvec3){1, 1, 22}, (brz_dvec3){0, 0, -1}, 8));
    run_for(1);
    MUST(brz_vehicle_get_state(world, vehicle, &state));
    CHECK(fabs(state.dent_depth - 0.4) < 0.01 && events[BRZ_EVENT_PART] == 1);
    MUST(brz_vehicle_repair(world, vehicle));
    MUST(brz_vehicle_get_state(world, vehicle, &state));
    CHECK(state.dent_depth == 0);
}

static void save_and_load(void) {
    const void *lent;
    size_t size;
    MUST(brz_world_save(world, &lent, &size));
    void *bytes = malloc(size);
    CHECK(bytes != NULL);
    memcpy(bytes, lent, size);
    uint32_t visuals = brz_world_visual_count(world);
    run_for(5);
    CHECK(brz_world_load(world, bytes, size - 1) == BRZ_ERROR_FORMAT);
    MUST(brz_world_load(world, bytes, size));
    CHECK(brz_world_visual_count(world) == visuals);
    free(bytes);
}

static brz_rigid add_shared_cube(brz_role role) {
    brz_rigid_def def = brz_rigid_def_default();
    def.key = 7;
    def.mesh = box(0.5F, 0.5F, 0.5F);
    def.demolition = BRZ_DEMOLITION_RUNTIME;
    brz_replication_def replication = brz_replication_def_default();
    replication.role = role;
    brz_rigid cube;
    MUST(brz_rigid_create(world, &def, &cube));
    MUST(brz_world_set_replication(world, &replication));
    return cube;
}

static void follow_a_demolition(void) {
    brz_world *authority = world;
    MUST(brz_rigid_demolish(world, add_shared_cube(BRZ_ROLE_AUTHORITY), NULL));
    size_t size;
    const void *record = brz_world_poll_record(authority, &size, NULL);
    CHECK(record && size <= 64);
    CHECK(brz_bullet_world_create(NULL, &world, NULL) == BRZ_OK);
    add_shared_cube(BRZ_ROLE_FOLLOWER);
    MUST(brz_world_apply_record(world, record, size));
    CHECK(brz_world_visual_count(world) == 15);
    brz_world_destroy(authority);
}

int main(void) {
    CHECK(brz_bullet_world_create(NULL, &world, NULL) == BRZ_OK);
    brz_subscription_def subscription = brz_subscription_def_default();
    subscription.callback = count_event;
    subscription.user = events;
    MUST(brz_subscription_create(world, &subscription, NULL));
    add_body((brz_dvec3){0, -1, 0}, (brz_vec3){100, 1, 100}, 0);
    fracture_a_box();
    drop_a_rigid();
    blow_up_a_pillar();
    shoot_a_prop();
    dent_a_car();
    save_and_load();
    follow_a_demolition();
    brz_world_destroy(world);
    return 0;
}
