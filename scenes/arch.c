/* Two spans of the same stones and the same weak mortar, under stress. The flat one falls under its
 * own weight. The arch stands, until its crown is blown out. Try `--overlay load`. */
#include "common/masonry.h"

#define SECONDS 4.5
#define BLAST_TIME 1.5 /* s */

enum { STONES = 21, RINGS = 3 }; /* the first and the last stone of a ring are anchors */
static const brz_vec3 stone = {0.45F, 0.6F, 0.5F};
static const double radius = 5;   /* of the arch's middle line, m */
static const double spring = 1.2; /* the height of its ends */
static const double arch_z = 1.8, flat_z = -3.2, flat_height = 4.6;

typedef struct Arch {
    double mortar;
    brz_structure arch, flat;
} Arch;

static double stone_angle(void) {
    return stone.x / radius;
}

/* On the middle line, at an angle from the crown. */
static brz_dvec3 point_of_arch(double angle, double z) {
    double rise = radius * (cos(angle) - cos(STONES * stone_angle() / 2));
    return (brz_dvec3){radius * sin(angle), spring + rise, z};
}

/* A stone that tapers toward the centre of the arch, with the volume of a square one. */
static brz_mesh make_voussoir(brz_scene *scene, uint32_t look) {
    brz_vec3 corners[8];
    for (int i = 0; i < 8; i++) {
        float y = (i & 2 ? 0.5F : -0.5F) * stone.y;
        float x = (float)((radius + y) * tan(stone_angle() / 2));
        corners[i] = (brz_vec3){i & 1 ? x : -x, y, (i & 4 ? 0.5F : -0.5F) * stone.z};
    }
    brz_mesh mesh;
    BRZ_MUST(scene, brz_mesh_create_hull(brz_scene_world(scene), corners, 8, look, &mesh));
    return mesh;
}

static void lay_spans(brz_scene *scene, brz_model arch, brz_model flat) {
    Palette palette = mix_palette(scene, 0xd9b98a);
    brz_mesh voussoirs[SHADES];
    for (int i = 0; i < SHADES; i++) {
        voussoirs[i] = make_voussoir(scene, palette.looks[i]);
    }
    for (int i = 0; i < STONES * RINGS; i++) {
        int ring = i / STONES;
        double place = i % STONES - (STONES - 1) / 2.0;
        double z = (ring - (RINGS - 1) / 2.0) * stone.z;
        brz_model_node_def node = brz_model_node_def_default();
        node.mesh = voussoirs[pick_shade(scene)];
        node.pose.position = point_of_arch(place * stone_angle(), arch_z + z);
        node.pose.rotation = turn_about((brz_vec3){0, 0, -1}, place * stone_angle());
        uint32_t index;
        BRZ_MUST(scene, brz_model_add_node(brz_scene_world(scene), arch, &node, &index));
        lay_block(scene, flat, &palette, (brz_dvec3){place * stone.x, flat_height, flat_z + z},
                  stone);
    }
}

static brz_structure build_span(brz_scene *scene, brz_model model, brz_material material,
                                brz_dvec3 end) {
    brz_rigid_def shards = brz_rigid_def_default();
    shards.model = model;
    shards.material = material;
    shards.activate_by_impact = 1;
    brz_cluster_def cluster = brz_cluster_def_default();
    cluster.distance = 0.5F;
    cluster.shard_area = 0.5F;
    brz_structure_def def = brz_structure_def_default();
    def.bonding = BRZ_BONDING_MESH;
    def.use_stress = 1;
    def.cluster = &cluster;
    brz_structure span = build_structure(scene, def, &shards);
    for (int side = -1; side <= 1; side += 2) {
        anchor_box(scene, span, (brz_dvec3){side * end.x, end.y, end.z},
                   (brz_vec3){0.05F, 0.05F, 1});
        float pier = (float)end.y + 0.1F;
        add_fixture(scene, (brz_dvec3){side * (end.x + 0.45), pier / 2, end.z},
                    (brz_vec3){1.2F, pier, RINGS * stone.z + 0.3F}, BRZ_LOOK_STONE);
    }
    return span;
}

static void set_up(brz_scene *scene, void *user) {
    Arch *run = user;
    brz_world *world = brz_scene_world(scene);
    brz_scene_add_floor(scene);
    brz_material_def def;
    BRZ_MUST(scene,
             brz_material_get_def(world, brz_material_preset(world, BRZ_PRESET_BRICK), &def));
    def.tension_strength = (float)run->mortar;
    brz_material masonry;
    BRZ_MUST(scene, brz_material_create(world, &def, &masonry));
    brz_model arch = start_model(scene), flat = start_model(scene);
    lay_spans(scene, arch, flat);
    double last = (STONES - 1) / 2.0;
    run->arch = build_span(scene, arch, masonry, point_of_arch(last * stone_angle(), arch_z));
    run->flat = build_span(scene, flat, masonry, (brz_dvec3){last * stone.x, flat_height, flat_z});
    add_fixture(scene, (brz_dvec3){-0.8, 0.6, flat_z}, (brz_vec3){0.8F, 1.2F, 2},
                BRZ_LOOK_CONCRETE);
}

static void blow_out_crown(brz_scene *scene, void *user) {
    (void)user;
    brz_bomb_def def = brz_bomb_def_default();
    def.seed = brz_scene_seed(scene);
    def.position = point_of_arch(brz_scene_random(scene, -0.1, 0.1), arch_z);
    def.position.y -= stone.y;
    def.range = 1.2F;
    def.falloff = BRZ_FALLOFF_NONE;
    def.impulse = 4500;
    def.variation = 0.3F;
    def.spin = 3;
    brz_bomb bomb;
    BRZ_MUST(scene, brz_bomb_create(brz_scene_world(scene), &def, &bomb));
    BRZ_MUST(scene, brz_bomb_explode(brz_scene_world(scene), bomb));
}

static double mass_of_stones(int count) {
    return 1900.0 * count * RINGS * stone.x * stone.y * stone.z;
}

static void check_own_weight(brz_scene *scene, void *user) {
    const Arch *run = user;
    brz_structure_state arch = structure_state_of(scene, run->arch);
    double weight = GRAVITY * mass_of_stones(STONES - 2);
    BRZ_EXPECT(scene, arch.broken_count, ==, 0);
    BRZ_EXPECT_NEAR(scene, arch.reaction.y, weight, 0.01 * weight);
    BRZ_EXPECT(scene, structure_state_of(scene, run->flat).standing_count, ==, 2 * RINGS);
    brz_scene_metric(scene, "arch_load", arch.worst_load, 0.02);
}

static void check_ruin(brz_scene *scene, void *user) {
    const Arch *run = user;
    BRZ_EXPECT(scene, structure_state_of(scene, run->arch).integrity, <, 0.6);
    Rubble arch = expect_sound_ruin(scene, run->arch, mass_of_stones(STONES));
    BRZ_EXPECT(scene, arch.centre.y, <, 1.8); /* from 2.6 */
    Rubble flat = expect_sound_ruin(scene, run->flat, mass_of_stones(STONES));
    BRZ_EXPECT(scene, flat.centre.y, <, flat_height / 3);
}

BRZ_SCENE(scene) {
    Arch *run = brz_scene_allocate(scene, sizeof *run);
    brz_scene_describe(
        scene, "An arch with weak joints stands, and a flat span of its stones falls", SECONDS);
    run->mortar =
        brz_scene_number(scene, "mortar", 1e5, 5e4, 3e5, "the joints' strength in tension, Pa");
    brz_scene_set_camera(scene, (brz_dvec3){6, 5.5, 13.5}, (brz_dvec3){0, 2.4, 0}, 0);
    brz_scene_on_start(scene, set_up, run);
    brz_scene_at(scene, BLAST_TIME, blow_out_crown, run);
    brz_scene_check(scene, "the arch stands, and the flat span does not", BLAST_TIME, BLAST_TIME,
                    check_own_weight, run);
    brz_scene_check(scene, "without its crown the arch falls", SECONDS, SECONDS, check_ruin, run);
}
