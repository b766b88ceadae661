/* An authority on the left, and a follower on the right that breaks nothing by itself. The follower
 * sees the wall go, loses its link and misses the tower's fall. Half-way a new follower joins with
 * a snapshot, and then sees the pillar blown up. */
#include "common/masonry.h"

#include <brisance/snapshot.h>

#include <string.h>

#define SECONDS 5.0
#define LINK_LOST 1.0 /* s */
#define SHOT 1.1
#define JOIN (SECONDS / 2)
#define BLAST 3.0

enum { COURSES = 8, STEPS_BETWEEN_ALL_POSES = 10 };
static const brz_dvec3 follower_offset = {12, 0, 0};
static const brz_dvec3 tower_foot = {-3.2, 0, -1.5};
static const brz_dvec3 pillar_foot = {3, 0, 1};

/* Handles are each world's own. */
typedef struct Level {
    brz_gun gun;
    brz_bomb bomb;
} Level;

typedef struct Mirror {
    Level level; /* the authority's */
    brz_world *follower;
    double record_bytes;
} Mirror;

static void add_breakable(brz_scene *scene, brz_dvec3 foot, brz_vec3 size, uint32_t amount,
                          uint32_t look) {
    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.seed = brz_scene_seed(scene);
    fracture.amount = amount;
    fracture.contact_bias = 0.6F;
    fracture.inner_material = BRZ_LOOK_BRICK;
    brz_rigid_def def = brz_rigid_def_default();
    def.simulation = BRZ_SIMULATION_STATIC;
    def.demolition = BRZ_DEMOLITION_RUNTIME;
    def.fracture = &fracture;
    def.use_damage = 1;
    def.max_damage = 50;
    brz_scene_add_box(scene, (brz_dvec3){foot.x, size.y / 2, foot.z}, size, look, &def);
}

/* A slab of blocks that stands on one of them, off its middle. */
static void add_tower(brz_scene *scene) {
    brz_world *world = brz_scene_world(scene);
    brz_rigid_def shards = brz_rigid_def_default();
    shards.model = start_model(scene);
    shards.pose.position = tower_foot;
    shards.activate_by_impact = 1;
    brz_model_node_def block = brz_model_node_def_default();
    brz_mesh cubes[2];
    for (int i = 0; i < 2; i++) {
        BRZ_MUST(scene, brz_mesh_create_box(world, (brz_vec3){0.25F, 0.25F, 0.25F},
                                            i ? BRZ_LOOK_YELLOW : BRZ_LOOK_WOOD, &cubes[i]));
    }
    for (int course = 0; course < COURSES; course++) {
        for (int column = 0; column < (course < 2 ? 1 : 3); column++) {
            block.mesh = cubes[(course + column) % 2];
            block.pose.position = (brz_dvec3){-0.5 * column, 0.5 * course + 0.25, 0};
            BRZ_MUST(scene, brz_model_add_node(world, shards.model, &block, NULL));
        }
    }
    brz_structure tower = build_structure(scene, brz_structure_def_default(), &shards);
    anchor_box(scene, tower, tower_foot, (brz_vec3){1, 0.1F, 1});
}

/* Every world runs this, so the ids agree without keys. */
static Level build_level(brz_scene *scene, brz_role role) {
    brz_world *world = brz_scene_world(scene);
    brz_scene_add_floor(scene);
    add_breakable(scene, (brz_dvec3){0, 0, -1}, (brz_vec3){3.2F, 2.4F, 0.25F}, 60,
                  BRZ_LOOK_PLASTER);
    add_breakable(scene, pillar_foot, (brz_vec3){0.7F, 3, 0.7F}, 25, BRZ_LOOK_BLUE);
    add_tower(scene);
    brz_scene_add_ball(scene, (brz_dvec3){0, 1.2, -4}, 0.25, (brz_dvec3){0, 1.2, 11});

    Level level;
    brz_gun_def gun = brz_gun_def_default();
    gun.impulse = 3000;
    gun.radius = 0;
    BRZ_MUST(scene, brz_gun_create(world, &gun, &level.gun));
    brz_bomb_def bomb = brz_bomb_def_default();
    bomb.position = (brz_dvec3){pillar_foot.x, 0.8, pillar_foot.z + 0.6};
    bomb.range = 2;
    BRZ_MUST(scene, brz_bomb_create(world, &bomb, &level.bomb));

    brz_replication_def replication = brz_replication_def_default();
    replication.role = role;
    BRZ_MUST(scene, brz_world_set_replication(world, &replication));
    return level;
}

static void build_follower(brz_scene *scene, void *user) {
    (void)user;
    (void)build_level(scene, BRZ_ROLE_FOLLOWER);
}

static void set_up(brz_scene *scene, void *user) {
    Mirror *run = user;
    run->level = build_level(scene, BRZ_ROLE_AUTHORITY);
    run->follower = brz_scene_add_companion(scene, follower_offset, build_follower, NULL);
}

static void load_snapshot(brz_scene *scene, void *authority) {
    build_follower(scene, NULL);
    const void *snapshot;
    size_t size;
    BRZ_MUST(scene, brz_world_save(authority, &snapshot, &size));
    BRZ_MUST(scene, brz_world_load(brz_scene_world(scene), snapshot, size));
}

static void join(brz_scene *scene, Mirror *run) {
    run->follower =
        brz_scene_add_companion(scene, follower_offset, load_snapshot, brz_scene_world(scene));
}

static uint64_t next_record_of(brz_scene *scene, brz_world *world) {
    brz_replication_state state;
    BRZ_MUST(scene, brz_world_get_replication(world, &state));
    return state.next_record;
}

static void deliver_poses(void *follower, const void *packet, size_t size) {
    (void)brz_world_apply_poses(follower, packet, size); /* a later packet makes up for one */
}

static void send_poses(brz_scene *scene, const Mirror *run, brz_bool includes_resting) {
    brz_poses_def def = brz_poses_def_default();
    def.send = deliver_poses;
    def.user = run->follower;
    def.includes_resting = includes_resting;
    BRZ_MUST(scene, brz_world_pack_poses(brz_scene_world(scene), &def));
}

/* What a game's network would do. */
static void carry(brz_scene *scene, void *user) {
    Mirror *run = user;
    brz_world *authority = brz_scene_world(scene);
    double time = brz_scene_time(scene) + brz_scene_step_time(scene) / 2;
    bool is_linked = time < LINK_LOST || time >= JOIN;
    size_t size;
    for (const void *record; (record = brz_world_poll_record(authority, &size, NULL));) {
        run->record_bytes += (double)size;

        brz_status status =
            is_linked ? brz_world_apply_record(run->follower, record, size) : BRZ_OK;
        if (status != BRZ_ERROR_GAP) {
            BRZ_EXPECT(scene, status, ==, BRZ_OK);
        }
    }
    brz_scene_metric(scene, "record_bytes", run->record_bytes, 0.5 * run->record_bytes);
    if (is_linked) {
        if (next_record_of(scene, run->follower) != next_record_of(scene, authority)) {
            join(scene, run);
        }
        send_poses(scene, run, brz_world_steps(authority) % STEPS_BETWEEN_ALL_POSES == 0);
    }
}

static void shoot(brz_scene *scene, void *user) {
    const Mirror *run = user;
    brz_dvec3 origin = {tower_foot.x, 0.75, tower_foot.z + 0.5};
    BRZ_MUST(scene, brz_gun_fire(brz_scene_world(scene), run->level.gun, origin,
                                 (brz_dvec3){0, 0, -1}, NULL));
}

static void blow_up(brz_scene *scene, void *user) {
    const Mirror *run = user;
    BRZ_MUST(scene, brz_bomb_explode(brz_scene_world(scene), run->level.bomb));
}

typedef struct Shown {
    brz_visual_state visual;
    brz_mesh_view mesh;
} Shown;

static Shown shown_at(brz_scene *scene, brz_world *world, uint32_t index) {
    Shown shown;
    BRZ_MUST(scene, brz_visual_get_state(world, brz_world_visual_at(world, index), &shown.visual));
    BRZ_MUST(scene, brz_mesh_get_view(world, shown.visual.mesh, &shown.mesh));
    return shown;
}

static bool is_twin(const Shown *a, const Shown *b) {
    size_t size = a->mesh.vertex_count * sizeof *a->mesh.positions;
    return a->visual.id == b->visual.id && a->mesh.vertex_count == b->mesh.vertex_count &&
           memcmp(a->mesh.positions, b->mesh.positions, size) == 0 &&
           distance_between(a->visual.pose.position, b->visual.pose.position) < 0.001;
}

/* The authority's visuals that the follower does not show with the same id, vertices and place. */
static uint32_t count_differences(brz_scene *scene, const Mirror *run) {
    brz_world *authority = brz_scene_world(scene);
    uint32_t differences = brz_world_visual_count(authority);
    for (uint32_t i = 0; i < brz_world_visual_count(authority); i++) {
        Shown wanted = shown_at(scene, authority, i);
        for (uint32_t k = 0; k < brz_world_visual_count(run->follower); k++) {
            Shown found = shown_at(scene, run->follower, k);
            differences -= is_twin(&wanted, &found);
        }
    }
    return differences;
}

static void check_alike(brz_scene *scene, void *user) {
    const Mirror *run = user;
    send_poses(scene, run, 1);
    BRZ_EXPECT(scene, count_differences(scene, run), ==, 0);
    BRZ_EXPECT(scene, brz_world_visual_count(run->follower), ==,
               brz_world_visual_count(brz_scene_world(scene)));
}

static void check_apart(brz_scene *scene, void *user) {
    BRZ_EXPECT(scene, count_differences(scene, user), >=, 3 * (COURSES - 2));
}

static void check_records(brz_scene *scene, void *user) {
    const Mirror *run = user;
    BRZ_EXPECT(scene, brz_scene_event_count(scene, BRZ_EVENT_DEMOLITION), >=, 2);
    BRZ_EXPECT(scene, brz_scene_event_count(scene, BRZ_EVENT_GROUP_FREED), >=, 1);
    BRZ_EXPECT(scene, run->record_bytes, <, 2000);
}

BRZ_SCENE(scene) {
    Mirror *run = brz_scene_allocate(scene, sizeof *run);
    brz_scene_describe(scene, "An authority and its follower, which rejoins half-way", SECONDS);
    brz_scene_set_camera(scene, (brz_dvec3){5.5, 20, 45}, (brz_dvec3){5.5, 0.8, 0}, 0.34);
    brz_scene_on_start(scene, set_up, run);
    brz_scene_at(scene, SHOT, shoot, run);
    brz_scene_at(scene, BLAST, blow_up, run);
    brz_scene_after_step(scene, carry, run);
    brz_scene_check(scene, "the follower has the wall's pieces", 0.9, 0.9, check_alike, run);
    brz_scene_check(scene, "with no link it falls behind", 0, JOIN - 0.1, check_apart, run);
    brz_scene_check(scene, "the joiner has what it missed", JOIN + 0.1, JOIN + 0.1, check_alike,
                    run);
    brz_scene_check(scene, "and what came after", SECONDS, SECONDS, check_alike, run);
    brz_scene_check(scene, "all of it took few bytes", 0, SECONDS, check_records, run);
}
