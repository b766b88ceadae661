#include "support/yard.h"

#define SPACING 6.0 /* m between things, along x */
#define BLOCK 0.5
#define CUBE v3(1, 1, 1)

enum { TOWER_ROW = 1, CLUSTER_ROW, FENCE_ROW, SHELF_ROW, CRATE_ROW, CAR_ROW };

static Vec3 place_of_rigid(YardRigid which) {
    return v3(SPACING * (int)which, 0.5, 0);
}

static Vec3 place_of_row(int row) {
    return v3(SPACING * row, 0, 20);
}

void give_role(brz_world *world, brz_role role) {
    brz_replication_def def = brz_replication_def_default();
    def.role = role;
    assert_ok(world, brz_world_set_replication(world, &def));
}

brz_replication_state replication_of(brz_world *world) {
    brz_replication_state state = {0};
    assert_ok(world, brz_world_get_replication(world, &state));
    return state;
}

/* Blocks of 0.5 m whose lowest stand on the origin. */
static brz_model blocks(brz_world *world, int columns, int layers) {
    brz_model model = new_model(world);
    for (int layer = 0; layer < layers; layer++) {
        for (int column = 0; column < columns; column++) {
            add_box_node(world, model, "block", BRZ_NODE_NONE,
                         v3(BLOCK * column, BLOCK * (layer + 0.5), 0), v3(BLOCK, BLOCK, BLOCK));
        }
    }
    return model;
}

/* A cube whose top follows the second of two joints. */
static brz_model figure(brz_world *world) {
    brz_model model = new_model(world);
    brz_model_joint_def joint = brz_model_joint_def_default();
    for (int i = 0; i < 2; i++) {
        joint.node = add_box_node(world, model, "bone", BRZ_NODE_NONE, v3(0, 0, 0), v3(0, 0, 0));
        assert_ok(world, brz_model_add_joint(world, model, &joint, NULL));
    }
    enum { CORNERS = 24 };
    uint16_t joints[CORNERS][4] = {{0}};
    float weights[CORNERS][4] = {{0}};
    brz_model_node_def node = brz_model_node_def_default();
    node.mesh = box_mesh(world, CUBE);
    brz_mesh_view view = {0};
    assert_ok(world, brz_mesh_get_view(world, node.mesh, &view));
    assert_true(view.vertex_count <= CORNERS);
    for (uint32_t i = 0; i < view.vertex_count; i++) {
        joints[i][0] = view.positions[i].y > 0;
        weights[i][0] = 1;
    }
    node.joints = joints[0];
    node.weights = weights[0];
    assert_ok(world, brz_model_add_node(world, model, &node, NULL));
    return model;
}

static void add_rigids(Yard *yard) {
    brz_world *world = yard->world;
    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.amount = 6;
    fracture.contact_bias = 0.7F;
    brz_rigid_def defs[YARD_RIGIDS];
    for (YardRigid i = 0; i < YARD_RIGIDS; i++) {
        defs[i] = cube_def(world, place_of_rigid(i));
        defs[i].key = 100 + i;
        defs[i].fracture = &fracture;
    }
    brz_model pair = blocks(world, 2, 1);
    defs[YARD_WALL].simulation = BRZ_SIMULATION_STATIC;
    defs[YARD_WALL].depth = 2;
    defs[YARD_PRECACHED].demolition = BRZ_DEMOLITION_PRECACHE;
    defs[YARD_PREFRAGMENTED].demolition = BRZ_DEMOLITION_PREFRAGMENT;
    defs[YARD_REFERENCE].demolition = BRZ_DEMOLITION_REFERENCE;
    defs[YARD_REFERENCE].references = &pair;
    defs[YARD_REFERENCE].reference_count = 1;
    defs[YARD_CACHED].caching = BRZ_CACHING_BY_STEPS;
    defs[YARD_SKIPPING].skip_first_demolition = 1;
    defs[YARD_SKIPPING].use_damage = 1;
    defs[YARD_NESTED].object = BRZ_OBJECT_NESTED_CLUSTER;
    defs[YARD_NESTED].model = pair;
    defs[YARD_SKINNED].object = BRZ_OBJECT_SKINNED_MESH;
    defs[YARD_SKINNED].model = figure(world);
    defs[YARD_NESTED].mesh = defs[YARD_SKINNED].mesh = (brz_mesh){0};
    defs[YARD_HANGING].simulation = BRZ_SIMULATION_INACTIVE;
    defs[YARD_HANGING].activate_by_impact = 1;
    defs[YARD_HANGING].pose.position.y = 2;
    defs[YARD_LATE].initialization = BRZ_INITIALIZATION_BY_CALL;
    defs[YARD_FADING].fade = BRZ_FADE_SCALE_DOWN;
    defs[YARD_FADING].lifetime = defs[YARD_FADING].lifetime_variation = 0.2F;
    defs[YARD_FADING].fade_time = 0.3F;
    defs[YARD_ADOPTED].body = add_box(world, place_of_rigid(YARD_ADOPTED), v3(0.3, 0.5, 0.1), 40);
    defs[YARD_ADOPTED].mesh = (brz_mesh){0};
    defs[YARD_ADOPTED].pose.position = v3(0, 0, 0);
    for (YardRigid i = 0; i < YARD_RIGIDS; i++) {
        yard->rigids[i] = new_rigid(world, &defs[i]);
    }
}

/* The block at `anchor`, from the row's place, is unyielding. */
static brz_structure add_structure(brz_world *world, int row, brz_structure_def def,
                                   brz_rigid_def shards, Vec3 anchor) {
    shards.pose.position = place_of_row(row);
    def.shards = &shards;
    def.key = 200 + (uint64_t)row;
    brz_structure structure = {0};
    assert_ok(world, brz_structure_create(world, &def, &structure));
    if (def.kind == BRZ_STRUCTURE_CONNECTIVITY) {
        brz_zone_def zone = brz_zone_def_default();
        zone.pose.position = v3_add(place_of_row(row), anchor);
        zone.half_extents = (brz_vec3){0.1F, 0.1F, 0.1F};
        assert_ok(world, brz_structure_add_zone(world, structure, &zone));
    }
    return structure;
}

static void add_structures(Yard *yard) {
    brz_world *world = yard->world;
    const Vec3 corner = v3(0, BLOCK / 2, 0);
    const brz_structure_def usual = brz_structure_def_default();
    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.amount = 3;
    brz_rigid_def shards = brz_rigid_def_default();
    shards.model = blocks(world, 1, 6);
    shards.demolition = BRZ_DEMOLITION_RUNTIME;
    shards.fracture = &fracture;
    yard->tower = add_structure(world, TOWER_ROW, usual, shards, corner);

    brz_structure_def def = usual;
    def.kind = BRZ_STRUCTURE_CLUSTER;
    shards = brz_rigid_def_default();
    shards.model = blocks(world, 4, 2);
    yard->cluster = add_structure(world, CLUSTER_ROW, def, shards, corner);

    def = usual;
    def.clusterize = 0;
    shards.activation_offset = 0.2F;
    yard->fence = add_structure(world, FENCE_ROW, def, shards, corner);

    def = usual;
    def.use_stress = 1;
    def.strength_multiplier = 0.01F;
    shards = brz_rigid_def_default();
    shards.model = blocks(world, 5, 1);
    yard->shelf = add_structure(world, SHELF_ROW, def, shards, corner);
}

static void add_crate(Yard *yard) {
    brz_world *world = yard->world;
    brz_prop_def def = brz_prop_def_default();
    def.model = new_model(world);
    add_box_node(world, def.model, "main", BRZ_NODE_NONE, v3(0, 0.5, 0), CUBE);
    add_box_node(world, def.model, "remain", BRZ_NODE_NONE, v3(0, 0.25, 0), v3(1, 0.5, 1));
    add_box_node(world, def.model, "left", BRZ_NODE_NONE, v3(-0.25, 0.75, 0), v3(0.5, 0.5, 1));
    uint32_t right =
        add_box_node(world, def.model, "right", BRZ_NODE_NONE, v3(0.25, 0.75, 0), v3(0.5, 0.5, 1));
    assert_ok(world, brz_model_set_property(world, def.model, right, "entity", "1"));
    def.key = 300;
    def.pose.position = place_of_row(CRATE_ROW);
    def.health = 50;
    def.lifetime = 0.3F;
    assert_ok(world, brz_prop_create(world, &def, &yard->crate));
}

static brz_part add_part(const Yard *yard, brz_part_def def, Vec3 centre, Vec3 size) {
    def.carrier = yard->chassis;
    def.mesh = box_mesh(yard->world, size);
    def.pose.position = centre;
    brz_part part = {0};
    assert_ok(yard->world, brz_part_create(yard->world, &def, &part));
    return part;
}

static void add_car(Yard *yard) {
    brz_world *world = yard->world;
    const Vec3 half = v3(0.9, 0.3, 2);
    yard->chassis = add_box(world, v3_add(place_of_row(CAR_ROW), v3(0, half.y, 0)), half, 1500);
    brz_vehicle_damage_def damage = brz_vehicle_damage_def_default();
    damage.dent_mode = BRZ_DENT_ACCURATE;
    damage.dent_time = 0.1F;
    damage.repair_time = 0.2F;
    damage.subdivision = 0.5F;
    damage.max_wheel_shift = 0.2F;
    brz_vehicle_def def = brz_vehicle_def_default();
    def.chassis = yard->chassis;
    def.damage = &damage;
    def.key = 400;
    assert_ok(world, brz_vehicle_create(world, &def, &yard->car));

    brz_panel_def panel = brz_panel_def_default();
    panel.mesh = box_mesh(world, v3_scale(half, 2));
    assert_ok(world, brz_vehicle_add_panel(world, yard->car, &panel));
    brz_wheel_def wheel = brz_wheel_def_default();
    wheel.mesh = box_mesh(world, v3(0.2, 0.5, 0.5));
    for (int i = 0; i < YARD_WHEELS; i++) {
        wheel.pose.position = v3(i % 2 ? -0.8 : 0.8, 0, i < 2 ? 1.5 : -1.5);
        assert_ok(world, brz_vehicle_add_wheel(world, yard->car, &wheel));
    }
    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.amount = 3;
    brz_rigid_def glass = brz_rigid_def_default();
    glass.demolition = BRZ_DEMOLITION_RUNTIME;
    glass.fracture = &fracture;
    brz_light_def light = brz_light_def_default();
    light.mesh = box_mesh(world, v3(0.3, 0.2, 0.1));
    light.pose.position = v3(0.7, 0.1, 2);
    light.shatter = &glass;
    assert_ok(world, brz_vehicle_add_light(world, yard->car, &light));

    brz_part_def part = brz_part_def_default();
    part.deactivate_after = 0.2F;
    yard->bumper = add_part(yard, part, v3(0, 0, 2.1), v3(1.7, 0.2, 0.2));
    part.joint_pose.position = v3(0.95, 0.1, 0.5);
    part.angular_low.y = -1.3F;
    part.angular_high.y = -0.3F;
    part.multiplier = 0.1F;
    yard->door = add_part(yard, part, v3(0.95, 0.1, 0), v3(0.08, 0.4, 1));
}

Yard build_yard(brz_world *world, brz_role role) {
    Yard yard = {.world = world};
    add_floor(world);
    add_rigids(&yard);
    add_structures(&yard);
    add_crate(&yard);
    add_car(&yard);
    brz_gun_def gun = brz_gun_def_default();
    gun.key = 500;
    assert_ok(world, brz_gun_create(world, &gun, &yard.gun));
    add_ball(world, v3_add(place_of_rigid(YARD_WALL), v3(0.1, 0.1, -2)), 0.2, 300, v3(0, 0, 25));
    add_ball(world, v3_add(place_of_row(FENCE_ROW), v3(1.5, 0.9, -1)), 0.2, 900, v3(0, 0, 5));
    give_role(world, role);
    (void)drain_events(world, BRZ_EVENT_ANY, NULL);
    return yard;
}

static void shoot_down_at(const Yard *yard, Vec3 target) {
    assert_ok(yard->world, brz_gun_fire(yard->world, yard->gun, v3_add(target, v3(0, 9, 0)),
                                        v3(0, -1, 0), NULL));
}

static void demolish(const Yard *yard, brz_rigid rigid) {
    Vec3 point = v3_add(rigid_state(yard->world, rigid).centre, v3(0.1, 0.2, 0.3));
    assert_ok(yard->world, brz_rigid_demolish(yard->world, rigid, &point));
}

static void break_every_type(const Yard *yard) {
    brz_world *world = yard->world;
    const float matrices[2][16] = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1},
                                   {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0.3F, 0.2F, 0, 1}};
    assert_ok(world, brz_rigid_set_joints(world, yard->rigids[YARD_SKINNED], matrices[0], 2));
    for (YardRigid i = YARD_PRECACHED; i <= YARD_SKINNED; i++) {
        if (i != YARD_SKIPPING) {
            demolish(yard, yard->rigids[i]);
        }
    }
    demolish(yard, yard->rigids[YARD_FADING]);
    demolish(yard, yard->rigids[YARD_ADOPTED]);
    Vec3 middle = place_of_rigid(YARD_SLICED);
    const brz_plane planes[] = {{middle, {1, 0.3, 0}}, {middle, {0, 0.2, 1}}};
    assert_ok(world, brz_rigid_slice(world, yard->rigids[YARD_SLICED], planes, 2));
}

static void play_rigids(const Yard *yard, uint32_t step) {
    brz_world *world = yard->world;
    if (step == 2) {
        break_every_type(yard);
    } else if (step == 6 || step == 50) {
        shoot_down_at(yard, v3_add(place_of_rigid(YARD_SKIPPING), v3(step * 0.005, 0, 0.2)));
    } else if (step == 10) {
        shoot_down_at(yard, place_of_rigid(YARD_HANGING));
        assert_ok(world, brz_rigid_initialize(world, yard->rigids[YARD_LATE]));
    } else if (step == 30) {
        demolish(yard, yard->rigids[YARD_LATE]);
        assert_ok(world, brz_rigid_destroy(world, child_at(world, yard->rigids[YARD_LATE], 1)));
        demolish(yard, child_at(world, yard->rigids[YARD_WALL], 0));
    } else if (step == 70) {
        assert_ok(world, brz_rigid_reset(world, yard->rigids[YARD_PREFRAGMENTED], BRZ_RESET_ALL));
        assert_ok(world, brz_rigid_reset(world, yard->rigids[YARD_CACHED], BRZ_RESET_ALL));
    } else if (step == 80) {
        demolish(yard, yard->rigids[YARD_PREFRAGMENTED]);
        demolish(yard, yard->rigids[YARD_CACHED]);
    } else if (step == 100) {
        brz_limits_def limits = brz_limits_def_default();
        limits.max_pieces = counters_of(world).live_pieces - 2;
        assert_ok(world, brz_world_set_limits(world, &limits));
    }
}

static void play_structures(const Yard *yard, uint32_t step) {
    brz_world *world = yard->world;
    if (step == 4 || step == 90) {
        brz_shard_state shard = {0};
        assert_ok(world, brz_structure_get_shard(world, yard->tower, 2, &shard));
        demolish(yard, shard.rigid);
    } else if (step == 12) {
        assert_ok(world, brz_structure_demolish(world, yard->cluster,
                                                v3_add(place_of_row(CLUSTER_ROW), v3(0.5, 1, 0))));
    } else if (step == 24) {
        shoot_down_at(yard, v3_add(place_of_row(CLUSTER_ROW), v3(1.5, 0, 0)));
    } else if (step == 40) {
        brz_collapse_def collapse = brz_collapse_def_default();
        collapse.kind = BRZ_COLLAPSE_RANDOM;
        collapse.duration = 0.4F;
        assert_ok(world, brz_structure_start_collapse(world, yard->fence, &collapse));
    } else if (step == 75) {
        assert_ok(world, brz_structure_reset(world, yard->tower, BRZ_RESET_ALL));
    }
}

static void hit_car(const Yard *yard, Vec3 point, float strength) {
    Vec3 in_world = pose_apply(pose_widen(body_state(yard->world, yard->chassis).pose), point);
    assert_ok(yard->world,
              brz_vehicle_hit(yard->world, yard->car, in_world, v3(0, 0, 0), strength));
}

static void play_car(const Yard *yard, uint32_t step) {
    brz_world *world = yard->world;
    if (step == 3) {
        assert_ok(world, brz_part_apply_damage(world, yard->door, 40));
        assert_ok(world, brz_vehicle_deflate(world, yard->car, 3));
    } else if (step == 15 || step == 17 || step == 95) {
        hit_car(yard, v3(0.8, 0.1, 1.9), 9);
    } else if (step == 20 || step == 110) {
        hit_car(yard, v3(1, 0.2, 0.3), 5);
    } else if (step == 40) {
        assert_ok(world, brz_part_repair(world, yard->bumper));
    } else if (step == 55 || step == 105) { /* the second is cut short */
        assert_ok(world, brz_vehicle_repair(world, yard->car));
    } else if (step == 85) {
        assert_ok(world, brz_part_apply_damage(world, yard->door, 40));
    }
}

void play_yard(const Yard *yard, uint32_t step) {
    play_rigids(yard, step);
    play_structures(yard, step);
    play_car(yard, step);
    if (step == 8 || step == 88) {
        shoot_down_at(yard, place_of_row(CRATE_ROW));
    } else if (step == 65) {
        assert_ok(yard->world, brz_prop_reset(yard->world, yard->crate));
    }
}
