/* A concrete beam, which is one connected cluster, falls across a steel block. It crumbles where
 * it lands, and each end becomes a cluster of its own. */
#include "common/masonry.h"

#define SECONDS 3.0

static const brz_vec3 beam_size = {7, 0.7F, 1.1F};
static const brz_vec3 anvil_size = {0.4F, 1.2F, 2.4F};

typedef struct Cluster {
    double height, pieces;
    brz_structure beam;
} Cluster;

static double beam_mass(void) {
    return 2400.0 * beam_size.x * beam_size.y * beam_size.z;
}

static void set_up(brz_scene *scene, void *user) {
    Cluster *run = user;
    brz_scene_add_floor(scene);
    add_fixture(scene, (brz_dvec3){0, anvil_size.y / 2, 0}, anvil_size, BRZ_LOOK_STEEL);

    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.seed = brz_scene_seed(scene);
    fracture.amount = (uint32_t)run->pieces;
    fracture.inner_material = BRZ_LOOK_BRICK;
    brz_rigid_def shards = brz_rigid_def_default();
    shards.fracture = &fracture;
    brz_vec3 half = {beam_size.x / 2, beam_size.y / 2, beam_size.z / 2};
    BRZ_MUST(scene,
             brz_mesh_create_box(brz_scene_world(scene), half, BRZ_LOOK_PLASTER, &shards.mesh));
    shards.pose.position =
        (brz_dvec3){brz_scene_random(scene, -0.3, 0.3), anvil_size.y + half.y + run->height, 0};
    shards.pose.rotation = turn_about((brz_vec3){0, 1, 0}, brz_scene_random(scene, -0.2, 0.2));

    brz_cluster_def cluster = brz_cluster_def_default();
    cluster.distance = 0.24F;
    cluster.shard_area = 0.6F;
    brz_structure_def def = brz_structure_def_default();
    def.kind = BRZ_STRUCTURE_CLUSTER;
    def.cluster = &cluster;
    run->beam = build_structure(scene, def, &shards);
}

static double landing_time(const Cluster *run) {
    return sqrt(2 * run->height / GRAVITY);
}

static void check_whole(brz_scene *scene, void *user) {
    const Cluster *run = user;
    brz_body_state body;
    BRZ_MUST(scene,
             brz_body_get_state(brz_scene_world(scene), shard_of(scene, run->beam, 0).body, &body));
    BRZ_EXPECT(scene, structure_state_of(scene, run->beam).cluster_count, ==, 1);
    BRZ_EXPECT_NEAR(scene, body.mass, beam_mass(), 0.001 * beam_mass());
}

static void check_landing(brz_scene *scene, void *user) {
    const Cluster *run = user;
    brz_structure_state beam = structure_state_of(scene, run->beam);
    double speed = GRAVITY * landing_time(run);
    if (speed > 7.5) {
        BRZ_EXPECT(scene, beam.cluster_count, >=, 2 + 3); /* the ends, and the ring's least */
        BRZ_EXPECT(scene, beam.integrity, >, 0.5);
        BRZ_EXPECT(scene, beam.integrity, <, 0.95);
    } else if (speed < 6.5) {
        BRZ_EXPECT(scene, beam.broken_count, ==, 0);
    }
    brz_scene_metric(scene, "integrity", beam.integrity, 0.1);
}

static void check_ruin(brz_scene *scene, void *user) {
    const Cluster *run = user;
    Rubble rubble = expect_sound_ruin(scene, run->beam, beam_mass());
    BRZ_EXPECT(scene, rubble.centre.y, <, anvil_size.y + beam_size.y);
}

BRZ_SCENE(scene) {
    Cluster *run = brz_scene_allocate(scene, sizeof *run);
    brz_scene_describe(scene, "A beam falls across a block, and breaks only where it lands",
                       SECONDS);
    run->height = brz_scene_number(scene, "height", 3.2, 0.5, 10, "of the fall, m");
    run->pieces =
        floor(brz_scene_number(scene, "pieces", 180, 100, 5000, "that the beam is made of"));
    brz_scene_set_camera(scene, (brz_dvec3){4, 3.6, 10}, (brz_dvec3){0, 1.9, 0}, 0);
    brz_scene_on_start(scene, set_up, run);
    double before = landing_time(run) - 0.1, after = landing_time(run) + 0.1;
    brz_scene_check(scene, "it falls as one body", before, before, check_whole, run);
    brz_scene_check(scene, "a hard landing breaks it locally", after, after, check_landing, run);
    brz_scene_check(scene, "all of it lies on the ground", SECONDS, SECONDS, check_ruin, run);
}
