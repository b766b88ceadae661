/* FBX, COLLADA and OBJ, where Assimp needs help. */
#include "io/images.h"
#include "io/tetra.h"

#include <stdlib.h>

/* In metres. Geometry 1 is a tetrahedron with legs of 1, 2 and 3. */
static const char *write_fbx(const char *objects, const char *connections) {
    char text[4096];
    (void)snprintf(text, sizeof text,
                   "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
                   "GlobalSettings: {\nProperties70: {\nP: \"UnitScaleFactor\", \"double\", "
                   "\"Number\", \"\",100\n}\n}\n"
                   "Objects: {\nGeometry: 1, \"Geometry::\", \"Mesh\" {\nVertices: *12 {\na: "
                   "0,0,0,1,0,0,0,2,0,0,0,3\n}\n"
                   "PolygonVertexIndex: *12 {\na: "
                   "0,2,-2,0,1,-4,0,3,-3,1,2,-4\n}\n}\n%s}\nConnections: {\n%s}\n",
                   objects, connections);
    return write_scratch_text("a.fbx", text);
}

#define MODEL(id, name, type, properties)                                                          \
    "Model: " #id ", \"Model::" name "\", \"" type "\" {\nProperties70: {\n" properties "}\n}\n"
#define VECTOR(name, values) "P: \"" name "\", \"Vector3D\", \"Vector\", \"\"," values "\n"
#define WHOLE(name, value) "P: \"" name "\", \"enum\", \"\", \"\"," #value "\n"
#define LINK(child, parent) "C: \"OO\"," #child "," #parent "\n"

static void assert_bounds(brz_world *world, const char *path, Vec3 low, Vec3 high) {
    brz_model_state model = state_of(world, imported(world, path));
    assert_near_vector(model.low, low, 1e-5);
    assert_near_vector(model.high, high, 1e-5);
}

static void pivots_and_post_rotations_follow_the_fbx_formula(void **state) {
    /* A post-rotation counts backward. */
    assert_bounds(
        *state,
        write_fbx(MODEL(2, "a", "Mesh", VECTOR("PostRotation", "0,0,90")), LINK(2, 0) LINK(1, 2)),
        v3(0, -1, 0), v3(2, 0, 3));
    assert_bounds(
        *state,
        write_fbx(MODEL(2, "a", "Mesh",
                        VECTOR("Lcl Rotation", "0,0,90") VECTOR("RotationPivot", "1,0,0")),
                  LINK(2, 0) LINK(1, 2)),
        v3(-1, -1, 0), v3(1, 0, 3));
    /* A geometric transform moves the mesh, and not the node's children. */
    const char *path = write_fbx(MODEL(2, "a", "Mesh", VECTOR("GeometricTranslation", "10,0,0"))
                                     MODEL(3, "b", "Null", VECTOR("Lcl Translation", "0,1,0")),
                                 LINK(2, 0) LINK(1, 2) LINK(3, 2));
    assert_bounds(*state, path, v3(10, 0, 0), v3(11, 2, 3));
    assert_near_vector(node_named(*state, imported(*state, path), "b").model_pose.position,
                       v3(0, 1, 0), 1e-5);
}

static void only_the_first_level_of_an_lod_group_is_the_model(void **state) {
    const char *path = write_fbx(MODEL(2, "rock", "LodGroup", "") MODEL(3, "fine", "Mesh", "")
                                     MODEL(4, "coarse", "Mesh", VECTOR("Lcl Scaling", "2,2,2")),
                                 LINK(2, 0) LINK(3, 2) LINK(4, 2) LINK(1, 3) LINK(1, 4));
    brz_model model = imported(*state, path);
    assert_int_equal(node_named(*state, model, "coarse").use, BRZ_NODE_LOD);
    assert_near(solid_of(*state, model).volume, 1, 1e-5);
}

static void a_rule_of_inheritance_that_is_not_read_is_named(void **state) {
    const char *path = write_fbx(MODEL(2, "arm", "Null", VECTOR("Lcl Scaling", "2,2,2"))
                                     MODEL(3, "hand", "Mesh", WHOLE("InheritType", 2)),
                                 LINK(2, 0) LINK(3, 2) LINK(1, 3));
    assert_warns(*state, imported(*state, path), "node 'hand'");
}

/* A comb with teeth 1 wide and 5 long, on a back 1 thick. */
static void a_large_concave_polygon_is_filled_exactly(void **state) {
    for (int teeth = 3; teeth <= 3000; teeth *= 10) {
        FILE *out = fopen(scratch_file("comb.obj"), "w");
        assert_non_null(out);
        (void)fprintf(out, "v 0 -1 0\nv %d -1 0\n", 2 * teeth);
        for (int i = teeth; i > 0; i--) {
            (void)fprintf(out, "v %d 0 0\nv %d 0 0\nv %d 5 0\nv %d 5 0\n", 2 * i, 2 * i - 1,
                          2 * i - 1, 2 * i - 2);
        }
        (void)fputs("f", out);
        for (int i = 1; i <= 4 * teeth + 2; i++) {
            (void)fprintf(out, " %d", i);
        }
        assert_int_equal(fclose(out), 0);
        brz_model model = imported(*state, scratch_file("comb.obj"));
        brz_mesh_view view = view_of(*state, node_named(*state, model, "comb").mesh);
        assert_near(material_area(&view, 0), 7 * teeth, 1e-6);
    }
}

static const char collada[] =
    "<?xml version='1.0' encoding='utf-8'?>\n<COLLADA "
    "xmlns='http://www.collada.org/2005/11/COLLADASchema' version='1.4.1'>\n"
    "<asset><unit name='centimetre' meter='0.01'/><up_axis>Z_UP</up_axis></asset>\n"
    "<library_effects><effect id='e'><profile_COMMON><technique sid='t'><lambert><diffuse>"
    "<color>1 0.5 0 "
    "1</color></diffuse></lambert></technique></profile_COMMON></effect></library_effects>\n"
    "<library_materials><material id='m' name='orange'><instance_effect "
    "url='#e'/></material></library_materials>\n"
    "<library_geometries><geometry id='g'><mesh><source id='p'>"
    "<float_array id='a' count='12'>0 0 0 100 0 0\n0 200 0 0 0 300</float_array><technique_common>"
    "<accessor source='#a' count='4' stride='3'><param name='X' type='float'/><param name='Y' "
    "type='float'/>"
    "<param name='Z' type='float'/></accessor></technique_common></source>"
    "<vertices id='v'><input semantic='POSITION' source='#p'/></vertices>"
    "<triangles count='4' material='s'><input semantic='VERTEX' source='#v' offset='0'/>"
    "<p>0 2 1 0 1 3 0 3 2 1 2 3</p></triangles></mesh></geometry></library_geometries>\n"
    "<library_visual_scenes><visual_scene id='scene'><node id='n' name='forearm "
    "link'><translate>100 0 0</translate>"
    "<instance_geometry url='#g'><bind_material><technique_common><instance_material symbol='s' "
    "target='#m'/>"
    "</technique_common></bind_material></instance_geometry></node></visual_scene></"
    "library_visual_scenes>\n"
    "<scene><instance_visual_scene url='#scene'/></scene></COLLADA>\n";

static void collada_comes_in_metres_with_y_up(void **state) {
    brz_world *world = *state;
    const char *path = write_scratch_text("arm.DAE", collada);
    assert_bounds(world, path, v3(1, 0, -2), v3(2, 3, 0));
    brz_model model = imported(world, path);
    assert_near(solid_of(world, model).volume, 1, 1e-5);
    assert_int_not_equal(node_named(world, model, "forearm link").mesh.bits, 0);
    assert_int_equal(node_named(world, model, "forearm link").property_count, 0);
    brz_model_look look;
    assert_ok(world, brz_model_get_look(world, model, 0, &look));
    assert_string_equal(look.name, "orange");
    assert_near_vector(v3_widen(look.color), v3(1, 0.5, 0), 0);
    assert_fails(world,
                 brz_model_import(world, write_scratch_file("cut.dae", collada, 900), NULL, &model),
                 BRZ_ERROR_FORMAT, "cut.dae");
}

static void any_axis_may_be_up(void **state) {
    const Vec3 lows[] = {{-2, 0, 0}, {0, 0, 0}, {0, 0, -2}};
    const Vec3 highs[] = {{0, 1, 3}, {1, 2, 3}, {1, 3, 0}};
    brz_import_def def = brz_import_def_default();
    for (def.up = BRZ_AXIS_X; def.up <= BRZ_AXIS_Z; def.up++) {
        for (int i = 0; i < 2; i++) {
            const char *path = i ? write_gltf(tetra())
                                 : write_fbx(MODEL(2, "a", "Mesh", ""), LINK(2, 0) LINK(1, 2));
            brz_model model;
            assert_ok(*state, brz_model_import(*state, path, &def, &model));
            assert_near_vector(state_of(*state, model).low, lows[def.up], 1e-6);
            assert_near_vector(state_of(*state, model).high, highs[def.up], 1e-6);
            assert_near(solid_of(*state, model).volume, 1, 1e-6);
        }
    }
}

static void separate_maps_of_metal_and_roughness_become_one(void **state) {
    brz_world *world = *state;
    write_ppm("rough.tga", (const uint8_t[][3]){{10, 10, 10}, {200, 200, 200}}, 2);
    write_ppm("metal.tga", (const uint8_t[][3]){{77, 77, 77}}, 1);
    write_scratch_file("n.png", tiny_png, sizeof tiny_png);
    write_scratch_text(
        "a.mtl",
        "newmtl m\nKe 0 3 0\nmap_Pr rough.tga\nmap_Pm metal.tga\nnorm n.png\nmap_Ks n.png\n");
    brz_model model = imported(
        world, write_scratch_text("a.obj",
                                  "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl m\nf 1 2 3\n"));
    assert_warns(world, model, "the map 'n.png' of material 'm' is left out");
    assert_ok(world, brz_model_export(world, model, scratch_file("a.glb")));
    model = imported(world, scratch_file("a.glb"));
    brz_model_look look;
    brz_model_map map;
    assert_ok(world, brz_model_get_look(world, model, 0, &look));
    assert_near_vector(v3(look.metallic, look.roughness, look.emission.y), v3(1, 1, 3), 1e-6);
    assert_ok(world, brz_model_get_map(world, model, 0, BRZ_MAP_NORMAL, &map));
    assert_memory_equal(map.bytes, tiny_png, sizeof tiny_png);
    assert_ok(world, brz_model_get_map(world, model, 0, BRZ_MAP_METAL_ROUGHNESS, &map));
    Pixels pixels = brz_decode_image(&(LookImage){.bytes = map.bytes, .size = map.size});
    assert_int_equal(pixels.width, 2);
    assert_memory_equal(pixels.data + 1, ((uint8_t[]){10, 77}), 2);
    assert_memory_equal(pixels.data + 5, ((uint8_t[]){200, 77}), 2);
    free(pixels.data);
}

static void utf16_of_either_order_keeps_its_names_or_is_refused(void **state) {
    static const char text[] = "o ????\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    for (size_t is_big = 0; is_big < 2; is_big++) {
        uint16_t units[sizeof text] = {0xfeff};
        uint8_t bytes[sizeof units];
        for (size_t i = 1; i < COUNT_OF(units); i++) {
            units[i] = i >= 3 && i < 7 ? (uint16_t[]){0xe9, 0x7bb1, 0xd83e, 0xddf1}[i - 3]
                                       : (uint16_t)text[i - 1];
        }
        for (size_t i = 0; i < sizeof bytes; i++) {
            bytes[i] = (uint8_t)(units[i / 2] >> (i % 2 == is_big ? 0 : 8));
        }
        brz_model model = imported(*state, write_scratch_file("wide.obj", bytes, sizeof bytes));
        assert_int_equal(index_of(*state, model, "é箱🧱"), 0);
        bytes[12] = bytes[13] = 'x';
        assert_fails(*state,
                     brz_model_import(*state, write_scratch_file("wide.obj", bytes, sizeof bytes),
                                      NULL, &model),
                     BRZ_ERROR_FORMAT, "UTF-16");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(pivots_and_post_rotations_follow_the_fbx_formula),
        WORLD_TEST(only_the_first_level_of_an_lod_group_is_the_model),
        WORLD_TEST(a_rule_of_inheritance_that_is_not_read_is_named),
        WORLD_TEST(a_large_concave_polygon_is_filled_exactly),
        WORLD_TEST(collada_comes_in_metres_with_y_up),
        WORLD_TEST(any_axis_may_be_up),
        WORLD_TEST(separate_maps_of_metal_and_roughness_become_one),
        WORLD_TEST(utf16_of_either_order_keeps_its_names_or_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
