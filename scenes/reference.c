/* Crates of three sizes land, and each is swapped for one of two wrecks that were built for it. */
#include "common/rubble.h"

#include <stdio.h>
#include <string.h>

#define SECONDS 3.0
#define THICKNESS 0.05F

enum { CRATES = 3, PLANKS_A_SIDE = 4 };

typedef struct Reference {
    brz_rigid crates[CRATES];
    uint32_t woods[3];
} Reference;

/* Of a crate 1 m wide. Each pair of sides fits between the pairs before it. */
static void add_plank(brz_scene *scene, brz_model model, uint32_t side, uint32_t plank,
                      uint32_t part, uint32_t parts, uint32_t look) {
    uint32_t across = side / 2;
    uint32_t along = (across + 1) % 3;
    uint32_t beside = (across + 2) % 3;
    const float inside = 1 - 2 * THICKNESS;
    const float spans[3] = {across > 0 ? inside : 1, across > 1 ? inside : 1, 1};
    float half[3];
    float centre[3];
    half[across] = THICKNESS / 2;
    half[along] = spans[along] / (float)(2 * parts);
    half[beside] = spans[beside] / (2 * PLANKS_A_SIDE) - 0.004F;
    centre[across] = (side % 2 ? 0.5F : -0.5F) * (1 - THICKNESS);
    centre[along] = spans[along] * (((float)part + 0.5F) / (float)parts - 0.5F);
    centre[beside] = spans[beside] * (((float)plank + 0.5F) / PLANKS_A_SIDE - 0.5F);

    brz_world *world = brz_scene_world(scene);
    char name[48];
    (void)snprintf(name, sizeof name, "plank %u.%u.%u", side, plank, part);
    brz_model_node_def node = brz_model_node_def_default();
    node.name = name;
    node.pose.position = (brz_dvec3){centre[0], centre[1], centre[2]};
    BRZ_MUST(scene,
             brz_mesh_create_box(world, (brz_vec3){half[0], half[1], half[2]}, look, &node.mesh));
    BRZ_MUST(scene, brz_model_add_node(world, model, &node, NULL));
    BRZ_MUST(scene, brz_mesh_destroy(world, node.mesh));
}

/* A node for each plank; if `is_snapped`, every other plank is in two. */
static brz_model make_planks(brz_scene *scene, const Reference *run, int is_snapped) {
    brz_model model;
    BRZ_MUST(scene, brz_model_create(brz_scene_world(scene), NULL, &model));
    for (uint32_t i = 0; i < 6 * PLANKS_A_SIDE; i++) {
        uint32_t parts = is_snapped && i % 2 ? 2 : 1;
        for (uint32_t part = 0; part < parts; part++) {
            add_plank(scene, model, i / PLANKS_A_SIDE, i % PLANKS_A_SIDE, part, parts,
                      run->woods[i % LENGTH(run->woods)]);
        }
    }
    return model;
}

static float size_of_crate(uint32_t index) {
    return 0.7F + 0.35F * (float)index;
}

static void set_up(brz_scene *scene, void *user) {
    Reference *run = user;
    brz_world *world = brz_scene_world(scene);
    brz_scene_add_floor(scene);
    run->woods[0] = BRZ_LOOK_WOOD;
    run->woods[1] = brz_scene_add_look(scene, 0xc39462, 1, 0.7, 0);
    run->woods[2] = brz_scene_add_look(scene, 0x93643c, 1, 0.7, 0);
    const brz_model wrecks[] = {make_planks(scene, run, 0), make_planks(scene, run, 1)};
    for (uint32_t i = 0; i < CRATES; i++) {
        brz_fracture_def fracture = brz_fracture_def_default();
        fracture.seed = brz_scene_seed(scene) + i;
        brz_rigid_def def = brz_rigid_def_default();
        def.model = wrecks[0];
        def.collider = BRZ_COLLIDER_BOX;
        def.material = brz_material_preset(world, BRZ_PRESET_WOOD);
        def.solidity = 0.5F;
        def.demolition = BRZ_DEMOLITION_REFERENCE;
        def.references = wrecks;
        def.reference_count = LENGTH(wrecks);
        def.fracture = &fracture;
        def.scale = (brz_vec3){size_of_crate(i), size_of_crate(i), size_of_crate(i)};
        def.pose.position = (brz_dvec3){2.5 * i - 2.7, 2.2 + 0.7 * i, 0};
        def.pose.rotation = turn_about((brz_vec3){1, 2, 1}, brz_scene_random(scene, 0.5, 1.2));
        BRZ_MUST(scene, brz_rigid_create(world, &def, &run->crates[i]));
    }
}

static void check_swap(brz_scene *scene, const brz_event *event, void *user) {
    const Reference *run = user;
    int is_one_of_the_wrecks =
        event->piece_count == 6 * PLANKS_A_SIDE || event->piece_count == 9 * PLANKS_A_SIDE;
    BRZ_EXPECT(scene, is_one_of_the_wrecks, ==, 1);
    uint32_t crate = 0;
    while (crate + 1 < CRATES && run->crates[crate].bits != event->rigid.bits) {
        crate++;
    }
    /* A plank's middle lies between a side's middle and a corner, at the crate's own scale. */
    brz_dvec3 middle = survey_rubble(scene, event->rigid).centre;
    for (uint32_t i = 0; i < event->piece_count; i++) {
        brz_rigid_state plank = state_of(scene, event->pieces[i]);
        double reach = distance_between(plank.centre, middle) / size_of_crate(crate);
        BRZ_EXPECT_NEAR(scene, reach, 0.57, 0.15);
        BRZ_EXPECT(scene, strncmp(plank.name, "plank ", 6), ==, 0);
    }
}

static void check_wrecks(brz_scene *scene, void *user) {
    const Reference *run = user;
    for (uint32_t i = 0; i < CRATES; i++) {
        Rubble planks =
            expect_sound_rubble(scene, run->crates[i], state_of(scene, run->crates[i]).mass);
        BRZ_EXPECT(scene, planks.pieces, >=, 6 * PLANKS_A_SIDE);
        BRZ_EXPECT(scene, planks.centre.y, <, 0.35 * size_of_crate(i));
    }
}

BRZ_SCENE(scene) {
    Reference *run = brz_scene_allocate(scene, sizeof *run);
    brz_scene_describe(scene, "Crates are swapped for wrecks that were built beforehand", SECONDS);
    brz_scene_set_camera(scene, (brz_dvec3){1.5, 4.2, 8.8}, (brz_dvec3){0.2, 1.0, 0}, 0);
    brz_scene_on_start(scene, set_up, run);
    brz_scene_on_event(scene, BRZ_EVENT_DEMOLITION, check_swap, run);
    brz_scene_check(scene, "each crate is a heap of planks", SECONDS, SECONDS, check_wrecks, run);
}
