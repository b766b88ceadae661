/* What a model's names and properties make of a prop's death. */
#include "prop/props.h"

#include "support/solid_check.h"

#define CUBE .half = {0.5, 0.5, 0.5}
#define SMALL .half = {0.1, 0.1, 0.1}

static void pieces_appear_where_they_lie_relative_to_main(void **state) {
    brz_world *world = *state;
    brz_prop_def def = def_of(world, crate);
    def.motion = BRZ_MOTION_STATIC;
    def.scale = 2;
    brz_prop prop = new_prop(world, &def);
    brz_pose turned = {{10, 0, 0}, {0, 0, sqrtf(0.5F), sqrtf(0.5F)}};
    assert_ok(world, brz_prop_set_pose(world, prop, turned));
    assert_near_vector(visual_bounds(world, prop_state(world, prop).visual).low, v3(8, -1, -1),
                       1e-4);
    assert_near(prop_state(world, prop).mass, 640, 1e-2);
    assert_ok(world, brz_prop_kill(world, prop));
    assert_int_equal(brz_world_visual_count(world), 4);
    assert_near_vector(piece_body(world, prop, "right").pose.position, v3(8.5, 0.5, 0), 1e-4);
    assert_near_vector(visual_bounds(world, piece_named(world, prop, "remain_01").visual).low,
                       v3(9, -1, -1), 1e-4);
    assert_near(piece_body(world, prop, "remain_01").mass, 160, 1e-2);
    assert_int_equal(piece_body(world, prop, "remain").motion, BRZ_MOTION_STATIC);
    brz_prop owner;
    assert_ok(world, brz_body_get_prop(world, piece_named(world, prop, "left").body, &owner));
    assert_int_equal(owner.bits, prop.bits);
}

static void particles_bounce_push_nothing_and_go(void **state) {
    brz_world *world = *state;
    const ArtNode nodes[] = {{"main", CUBE},
                             {"chip", {0, 0.3, 0}, SMALL},
                             {"lump", {0, -0.3, 0}, SMALL, "entity=1"},
                             {0}};
    brz_prop_def def = def_of(world, nodes);
    def.lifetime = 2;
    def.group = 64;
    def.mask = 3;
    brz_body first = add_box(world, v3(1, 0.3, 0), v3(0.1, 0.1, 0.1), 1);
    brz_body second = add_box(world, v3(1, -0.3, 0), v3(0.1, 0.1, 0.1), 1);
    brz_prop prop = new_prop(world, &def);
    assert_ok(world,
              brz_body_set_velocity(world, prop_state(world, prop).body, v3(2, 0, 0), v3(0, 0, 0)));
    assert_ok(world, brz_prop_kill(world, prop));
    assert_int_equal(piece_body(world, prop, "chip").group, 64);
    assert_int_equal(piece_body(world, prop, "lump").mask, 3);
    run_for(world, 1.9);
    /* The solver gives a particle a ten-thousandth of its mass, here 2 g against 1 kg. */
    assert_near(body_state(world, first).velocity.x, 0, 0.005);
    assert_true(piece_body(world, prop, "chip").pose.position.x < 1);
    assert_true(body_state(world, second).velocity.x > 1);
    run_for(world, 0.2);
    assert_int_equal(piece_named(world, prop, "chip").body.bits, 0);
    assert_int_equal(brz_world_visual_count(world), 1);
    assert_ok(world, brz_prop_destroy(world, prop));
    assert_int_equal(brz_world_rigid_count(world), 1);
    def.all_entities = 1;
    assert_int_equal(piece_named(world, new_dead_prop(world, &def), "chip").role, BRZ_PROP_ENTITY);
}

static void names_and_properties_work_however_they_were_typed(void **state) {
    brz_world *world = *state;
    const ArtNode nodes[] = {{"Main.001", CUBE, "DENSITY= 500"},
                             {"REMAIN.002", {0, -0.4, 0}, SMALL},
                             {"REMAIN_1.001", {0.3, 0, 0}, SMALL, "Mass=2,5;Entity=True"},
                             {"Remain 2", {-0.3, 0, 0}, SMALL, " density =1e3;entity=0"},
                             {0}};
    brz_prop_def def = def_of(world, nodes);
    def.all_entities = 1;
    brz_prop prop = new_dead_prop(world, &def);
    assert_near(prop_state(world, prop).mass, 500, 1e-2);
    assert_int_equal(piece_named(world, prop, "REMAIN.002").role, BRZ_PROP_REMAIN);
    assert_near(piece_body(world, prop, "REMAIN.002").mass, 4, 1e-3);
    assert_near(piece_body(world, prop, "REMAIN_1.001").mass, 2.5, 1e-4);
    assert_int_equal(piece_named(world, prop, "Remain 2").role, BRZ_PROP_PARTICLE);
    assert_near(piece_body(world, prop, "Remain 2").mass, 8, 1e-3);
    def.mass = 50;
    assert_near(piece_body(world, new_dead_prop(world, &def), "REMAIN.002").mass, 0.4, 1e-4);
}

static void a_surface_is_named_or_follows_the_render_material_or_the_prop(void **state) {
    brz_world *world = *state;
    const ArtNode nodes[] = {
        {"main", CUBE},
        {"named", {0.3, 0, 0}, SMALL, "surface=Dense_Rock;entity", .material = "Glass"},
        {"painted", {0, 0, 0}, SMALL, .material = "GLASS.001"},
        {"plain", {-0.3, 0, 0}, SMALL},
        {0}};
    brz_prop_def def = def_of(world, nodes);
    def.material = brz_material_preset(world, BRZ_PRESET_WOOD);
    brz_prop prop = new_prop(world, &def);
    assert_near(body_state(world, prop_state(world, prop).body).mass, 600, 0.01);
    brz_material_def wood;
    assert_ok(world, brz_material_get_def(world, def.material, &wood));
    wood.density = 300;
    assert_ok(world, brz_material_set_def(world, def.material, &wood));
    assert_ok(world, brz_world_update_materials(world));
    assert_near(body_state(world, prop_state(world, prop).body).mass, 300, 0.01);
    assert_ok(world, brz_prop_kill(world, prop));
    assert_int_equal(piece_body(world, prop, "named").material.bits,
                     brz_material_preset(world, BRZ_PRESET_DENSE_ROCK).bits);
    assert_int_equal(piece_body(world, prop, "painted").material.bits,
                     brz_material_preset(world, BRZ_PRESET_GLASS).bits);
    assert_int_equal(piece_body(world, prop, "plain").material.bits, def.material.bits);
}

static void generic_pieces_are_scattered_scaled_and_turned(void **state) {
    brz_world *world = *state;
    const ArtNode nodes[] = {{"main", {0, 3, 0}, .half = {2, 0.5, 1}},
                             {"chip",
                              {9, 9, 9},
                              {0.02, 0.01, 0.03},
                              .properties = "generic=60;sizevar=0.5;rotaxes=Z;mass=1"},
                             {"nail", {9, 9, 9}, SMALL, "generic=5"},
                             {0}};
    brz_prop_def def = def_of(world, nodes);
    def.key = 1;
    brz_prop prop = new_dead_prop(world, &def);
    assert_int_equal(prop_state(world, prop).piece_count, 65);
    Box spread = box_empty();
    Box scales = box_empty();
    for (uint32_t i = 0; i < 65; i++) {
        brz_prop_piece piece = piece_at(world, prop, i);
        brz_visual_state visual = visual_state(world, piece.visual);
        Vec3 x_axis = quat_rotate(pose_widen(visual.pose).rotation, v3(1, 0, 0));
        spread = box_include(spread, body_state(world, piece.body).pose.position);
        scales = box_include(scales, v3(visual.scale.x, x_axis.x, x_axis.z));
        if (strcmp(piece.name, "nail") == 0) {
            assert_near_vector(v3_scale(x_axis, piece.scale), v3(1, 0, 0), 1e-5);
        } else {
            assert_near(body_state(world, piece.body).mass, pow(piece.scale, 3), 1e-4);
        }
    }
    assert_near_vector(box_nearest((Box){{-2, 2.5, -1}, {2, 3.5, 1}}, spread.low), spread.low,
                       1e-5);
    assert_near_vector(box_nearest((Box){{-2, 2.5, -1}, {2, 3.5, 1}}, spread.high), spread.high,
                       1e-5);
    assert_true(box_extent(spread).x > 3);
    assert_between(scales.low.x, 0.5, 0.6);
    assert_between(scales.high.x, 1.4, 1.5);
    assert_true(scales.low.y < -0.9);
    assert_near(box_extent(scales).z, 0, 1e-5);

    Vec3 first = body_state(world, piece_at(world, prop, 0).body).pose.position;
    for (def.seed = 0; def.seed < 2; def.seed++) {
        assert_ok(world, brz_prop_destroy(world, prop));
        prop = new_dead_prop(world, &def);
        Vec3 again = body_state(world, piece_at(world, prop, 0).body).pose.position;
        assert_int_equal(v3_distance(first, again) == 0, def.seed == 0);
    }
}

static void a_bone_piece_lies_along_its_bone_in_the_current_pose(void **state) {
    brz_world *world = *state;
    const ArtNode nodes[] = {
        {"Hip", .is_bone = true},
        {"Knee", .at = {0, 1, 0}, .parent = "Hip", .is_bone = true},
        {"body", .half = {0.1, 1, 0.1}, .offset = {0, 1, 0}, .is_skinned = true},
        {"thigh", {5, 0, 0}, {0.5, 0.1, 0.1}, "bone=hip", .offset = {0.5, 0, 0}},
        {"shin", {7, 0, 0}, {0.5, 0.1, 0.1}, "bone=KNEE", .offset = {0.5, 0, 0}},
        {0}};
    brz_prop_def def = def_of(world, nodes);
    def.motion = BRZ_MOTION_KINEMATIC;
    def.pose.position.z = 3;
    brz_prop prop = new_dead_prop(world, &def);
    assert_near_vector(piece_body(world, prop, "shin").pose.position, v3(0, 1.5, 3), 1e-4);
    assert_ok(world, brz_prop_reset(world, prop));
    const float bent[32] = {1, 0, 0, 0, 0,  1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1,
                            0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 1, 1, 0, 1};
    assert_ok(world, brz_prop_set_joints(world, prop, bent, 2));
    assert_near(visual_bounds(world, prop_state(world, prop).visual).low.x, -1, 1e-4);
    assert_ok(world, brz_prop_kill(world, prop));
    assert_near_vector(piece_body(world, prop, "thigh").pose.position, v3(0, 0.5, 3), 1e-4);
    assert_near_vector(piece_body(world, prop, "shin").pose.position, v3(-0.5, 1, 3), 1e-4);

    assert_ok(world, brz_model_import(world, write_art(ART_GLTF, nodes), NULL, &def.model));
    prop = new_prop(world, &def);
    assert_ok(world, brz_prop_set_clip(world, prop, 0, 1.0 / 3));
    assert_ok(world, brz_prop_kill(world, prop));
    assert_near_vector(piece_body(world, prop, "shin").pose.position, v3(-0.25, 1 + sqrt(3) / 4, 3),
                       1e-4);
}

static double height_hit(brz_world *world, double x) {
    brz_bullet_ray_hit hit;
    assert_ok(world, brz_bullet_cast_ray(world, v3(x, 9, 0), v3(x, -9, 0), 0, &hit));
    return hit.body.bits ? hit.point.y : -9;
}

static void proxies_are_the_colliders_and_a_missing_one_is_warned_of(void **state) {
    brz_world *world = *state;
    const ArtNode nodes[] = {{"main", CUBE},
                             {"Proxy", {0, 1, 0}, CUBE, .parent = "main"},
                             {"a", {2, 0, 0}, SMALL, "entity"},
                             {"$physics_proxy", {0, 2, 0}, SMALL, .parent = "a"},
                             {"b", {4, 0, 0}, SMALL, "entity"},
                             {"UCX_B_01", {4, 3, 0}, SMALL},
                             {"UCX_b_02", {5, 4, 0}, SMALL},
                             {"c", {6, 0, 0}, SMALL, "entity"},
                             {0}};
    brz_prop_def def = def_of(world, nodes);
    brz_prop prop = new_prop(world, &def);
    assert_non_null(strstr(next_event(world, BRZ_EVENT_WARNING)->name, "node 'c' has no collider"));
    assert_near(height_hit(world, 0), 1.5, 0.01);
    assert_ok(world, brz_prop_kill(world, prop));
    assert_int_equal(prop_state(world, prop).piece_count, 3);
    assert_near(height_hit(world, 0), -9, 0);
    assert_near(height_hit(world, 2), 2.1, 0.01);
    assert_near(height_hit(world, 4), 3.1, 0.01);
    assert_near(height_hit(world, 5), 4.1, 0.01);
    assert_near(height_hit(world, 6), 0.1, 0.01);
    new_prop(world, &def);
    assert_null(next_event(world, BRZ_EVENT_WARNING));
}

static double lod_width(brz_world *world, brz_visual visual, uint32_t index) {
    brz_mesh mesh;
    assert_ok(world, brz_visual_get_lod(world, visual, index, &mesh));
    return view_of(world, mesh).high.x;
}

static void lods_go_to_the_renderer_and_are_never_pieces(void **state) {
    brz_world *world = *state;
    const ArtNode nodes[] = {{"main_LOD0", CUBE},
                             {"$LOD2", .half = {0.3, 0.3, 0.3}, .parent = "main_LOD0"},
                             {"Main_lod1", .half = {0.4, 0.4, 0.4}},
                             {"lid", {0.2, 0, 0}, SMALL, "entity"},
                             {"lid_LOD1", {0.2, 0, 0}, .half = {0.05, 0.05, 0.05}},
                             {0}};
    brz_prop_def def = def_of(world, nodes);
    brz_prop prop = new_prop(world, &def);
    assert_int_equal(visual_state(world, prop_state(world, prop).visual).lod_count, 2);
    assert_near(lod_width(world, prop_state(world, prop).visual, 0), 0.4, 1e-5);
    assert_near(lod_width(world, prop_state(world, prop).visual, 1), 0.3, 1e-5);
    assert_ok(world, brz_prop_kill(world, prop));
    assert_int_equal(prop_state(world, prop).piece_count, 1);
    assert_near(lod_width(world, piece_at(world, prop, 0).visual, 0), 0.05, 1e-5);
}

static void pieces_may_come_from_other_files_or_from_none(void **state) {
    brz_world *world = *state;
    const ArtNode whole[] = {{"vase", CUBE}, {"handle", {0.6, 0, 0}, SMALL}, {0}};
    const ArtNode shard[] = {{"shard", {0.2, 0.7, 0}, SMALL}, {0}};
    brz_prop_def def = def_of(world, whole);
    const brz_model dead[] = {model_of(world, crate), model_of(world, shard)};
    def.dead_models = dead;
    def.dead_model_count = 2;
    brz_prop prop = new_prop(world, &def);
    assert_near(visual_bounds(world, prop_state(world, prop).visual).high.x, 0.7, 1e-5);
    assert_ok(world, brz_prop_kill(world, prop));
    assert_int_equal(prop_state(world, prop).piece_count, 5);
    assert_near_vector(piece_body(world, prop, "shard").pose.position, v3(0.2, 0.7, 0), 1e-5);

    def = def_of(world, shard);
    def.effect = "puff";
    new_dead_prop(world, &def);
    assert_int_equal(brz_world_visual_count(world), 5);
    assert_string_equal(next_event(world, BRZ_EVENT_EFFECT)->effect, "puff");
}

static void without_main_an_enclosing_mesh_or_the_pieces_are_alive(void **state) {
    brz_world *world = *state;
    const ArtNode nodes[] = {{"whole", CUBE},
                             {"a", {-0.25, 0, 0}, {0.25, 0.5, 0.5}, .properties = "mass=3"},
                             {"b", {0.25, 0, 0}, {0.25, 0.5, 0.5}, .properties = "mass=4"},
                             {0}};
    for (int skipped = 0; skipped < 2; skipped++) {
        brz_prop_def def = def_of(world, nodes + skipped);
        brz_prop prop = new_prop(world, &def);
        assert_near_vector(box_extent(visual_bounds(world, prop_state(world, prop).visual)),
                           v3(1, 1, 1), 1e-5);
        assert_near(prop_state(world, prop).mass, skipped ? 7 : 2400, 0.01);
        assert_near(height_hit(world, 0.4), 0.5, 0.01);
        assert_ok(world, brz_prop_kill(world, prop));
        assert_int_equal(prop_state(world, prop).piece_count, 2);
        assert_ok(world, brz_prop_destroy(world, prop));
    }
}

static void overlapping_colliders_neither_burst_nor_sink(void **state) {
    brz_world *world = *state;
    const ArtNode nodes[] = {{"main", {0, 0.5, 0}, CUBE},
                             {"remain", {0, 0.2, 0}, .half = {0.5, 0.2, 0.5}},
                             {"a", {-0.15, 0.5, 0}, {0.3, 0.2, 0.4}, .properties = "entity"},
                             {"b", {0.15, 0.5, 0}, {0.3, 0.2, 0.4}, .properties = "entity"},
                             {"c", {-0.2, 0.77, 0}, SMALL},
                             {"d", {-0.25, 0.78, 0}, SMALL},
                             {0}};
    brz_prop_def def = def_of(world, nodes);
    def.motion = BRZ_MOTION_STATIC;
    brz_prop prop = new_dead_prop(world, &def);
    for (int with_gravity = 0; with_gravity < 2; with_gravity++) {
        run_for(world, 1);
        for (int i = 1; nodes[i].name; i++) {
            brz_body_state body = piece_body(world, prop, nodes[i].name);
            assert_near_vector(body.pose.position, nodes[i].at, with_gravity ? 0.01 : 0.001);
            assert_near(v3_length(body.velocity), 0, with_gravity ? 0.02 : 0.001);
        }
        add_ground(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PROP_TEST(pieces_appear_where_they_lie_relative_to_main),
        PROP_TEST(particles_bounce_push_nothing_and_go),
        PROP_TEST(names_and_properties_work_however_they_were_typed),
        PROP_TEST(a_surface_is_named_or_follows_the_render_material_or_the_prop),
        PROP_TEST(generic_pieces_are_scattered_scaled_and_turned),
        PROP_TEST(a_bone_piece_lies_along_its_bone_in_the_current_pose),
        PROP_TEST(proxies_are_the_colliders_and_a_missing_one_is_warned_of),
        PROP_TEST(lods_go_to_the_renderer_and_are_never_pieces),
        PROP_TEST(pieces_may_come_from_other_files_or_from_none),
        PROP_TEST(without_main_an_enclosing_mesh_or_the_pieces_are_alive),
        PROP_TEST(overlapping_colliders_neither_burst_nor_sink),
    };
    return run_in_every_style(tests, COUNT_OF(tests));
}
