/* Files that are damaged, too large, or in a form that a parser alone would misread. */
#include "io/models.h"

#include <jansson.h>
#include <unistd.h>

static const float corners[4][3] = {{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}};
static const char faces[] = "021013032123";

typedef struct File {
    char bytes[2048];
    size_t size;
} File;

static void put(File *file, const void *bytes, size_t size) {
    memcpy(file->bytes + file->size, bytes, size);
    file->size += size;
}

static void put_text(File *file, const char *text) {
    put(file, text, strlen(text));
}

/* Its header has CRLF and an element of its own, and its body starts with a line feed. */
static File binary_ply(void) {
    File file = {.size = 0};
    put_text(&file, "ply\r\nformat binary_little_endian 1.0\r\nelement scanner 1\r\n"
                    "property uchar beams\r\nelement vertex 4\r\nproperty float x\r\n"
                    "property float y\r\nproperty float z\r\nelement face 4\r\n"
                    "property list uchar uchar vertex_indices\r\nend_header\r\n\n");
    put(&file, corners, sizeof corners);
    for (int i = 0; i < 12; i++) {
        const char list[] = {3, (char)(faces[i] - '0')};
        put(&file, list + (i % 3 > 0), 1 + (i % 3 == 0));
    }
    return file;
}

static File text_ply(void) {
    File file = {.size = 0};
    put_text(&file,
             "ply\nformat ascii 1.0\ncomment not binary_\nelement vertex 4\n"
             "property float x\nproperty float y\nproperty float z\nelement camera 1\n"
             "property float zoom\nelement face 4\nproperty list uchar int vertex_indices\n"
             "end_header\n0 0 0\n1 0 0\n0 2 0\n0 0 3\n4.5\n3 0 2 1\n3 0 1 3\n3 0 3 2\n3 1 2 3");
    return file;
}

static File binary_stl(void) {
    File file = {.bytes = {[80] = 4}, .size = 84 + 4 * 50};
    for (size_t i = 0; i < 12; i++) {
        memcpy(file.bytes + 96 + 50 * (i / 3) + 12 * (i % 3), corners[faces[i] - '0'], 12);
    }
    return file;
}

static File text_stl(void) {
    File file = {.size = 0};
    put_text(&file, "solid a\n");
    for (int i = 0; i < 12; i++) {
        const float *p = corners[faces[i] - '0'];
        file.size += (size_t)sprintf(file.bytes + file.size, "%svertex %g %g %g\n%s",
                                     i % 3 == 0 ? "facet normal 0 0 0\nouter loop\n" : "", p[0],
                                     p[1], p[2], i % 3 == 2 ? "endloop\nendfacet\n" : "");
    }
    put_text(&file, "endsolid");
    return file;
}

static void a_file_that_is_cut_anywhere_is_refused(void **state) {
    brz_world *world = *state;
    const File files[] = {binary_ply(), text_ply(), binary_stl(), text_stl()};
    for (size_t f = 0; f < COUNT_OF(files); f++) {
        const char *name = f < 2 ? "cut.ply" : "cut.stl";
        brz_model model = imported(world, write_scratch_file(name, files[f].bytes, files[f].size));
        assert_near(solid_of(world, model).volume, 1, 1e-6);
        for (size_t size = 1; size < files[f].size; size++) {
            const char *path = write_scratch_file(name, files[f].bytes, size);
            assert_fails(world, brz_model_import(world, path, NULL, &model), BRZ_ERROR_FORMAT,
                         f == 1 ? "cannot read" : "cut short");
        }
    }
}

static void bytes_after_the_last_facet_do_no_harm(void **state) {
    File file = binary_stl();
    put_text(&file, "\r\nend");
    brz_model model = imported(*state, write_scratch_file("long.stl", file.bytes, file.size));
    assert_near(solid_of(*state, model).volume, 1, 1e-6);
}

static const ArtNode leg[] = {{"hip", .is_bone = true},
                              {"knee", .parent = "hip", .is_bone = true},
                              {"leg", .half = {1, 2, 3}, .is_skinned = true},
                              {0}};

/* The leg as glTF, with the member at a path such as "nodes/0/skin" replaced, or removed. */
static const char *edited_leg(const char *path, const char *value) {
    json_t *root = json_load_file(write_art(ART_GLTF, leg), 0, NULL);
    json_t *owner = root;
    for (size_t length; path[length = strcspn(path, "/")]; path += length + 1) {
        owner = json_is_array(owner) ? json_array_get(owner, (size_t)(*path - '0'))
                                     : json_object_getn(owner, path, length);
    }
    assert_int_equal(
        value ? json_object_set_new(owner, path, json_loads(value, JSON_DECODE_ANY, NULL))
              : json_object_del(owner, path),
        0);
    assert_int_equal(json_dump_file(root, scratch_file("leg.gltf"), 0), 0);
    json_decref(root);
    return scratch_file("leg.gltf");
}

static void damaged_gltf_is_refused_with_the_cause(void **state) {
    brz_world *world = *state;
    static const char *const cases[][3] = {
        {"nodes/2/skin", "7", "a skin that is not in the file"},
        {"nodes/2/children", "[1]", "two parents"},
        {"nodes/1/children", "[0]", "form a loop"},
        {"skins/0/joints", "[]", "has no joints"},
        {"bufferViews/0/byteLength", "999999", "outside its buffer"},
        {"meshes/2/primitives/0/mode", "9", "unknown mode"},
        {"meshes/2/primitives/0/attributes/POSITION", "99", "POSITION data is damaged"},
        {"scenes/0/nodes", "[3]", "a node that is not in the file"},
        {"nodes/2/mesh", "7", "a mesh that is not in the file"},
        {"meshes/2/primitives/0/material", "7", "a material that is not in the file"},
        {"nodes/2/mesh", "null", "nodes[2].mesh is null, where a whole number belongs"},
        {"nodes/2/skin", "0.5", "nodes[2].skin is 0.5"},
        {"accessors/1/count", "\"36\"", "accessors[1].count is \"36\""},
        {"nodes/1/translation", "[0, \"1\", 0]", "nodes[1].translation[1] is \"1\""},
        {"nodes/1/rotation", "[0, 0, 1]", "where a list of 4 numbers belongs"},
        {"materials", "[{\"normalTexture\": {\"index\": null}}]",
         "materials[0].normalTexture.index is null"},
        {"meshes/2/primitives/0/attributes/JOINTS_0", NULL, "WEIGHTS with no JOINTS"},
        {"accessors/0/byteOffset", "999999", "damaged or cut short"},
        {"accessors/0/sparse", "{\"count\": 1}", "damaged or cut short"},
        {"animations/0/samplers/0/interpolation", "\"CUBICSPLINE\"", "fewer values than times"},
        {"nodes/2/extras", "{\"brisance\": {\"version\": 2}}", "baked in format 2"},
        {"nodes/2/extras", "{\"brisance\": {\"version\": 1, \"id\": -1}}", "bake the file again"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        brz_model model;
        assert_fails(world,
                     brz_model_import(world, edited_leg(cases[i][0], cases[i][1]), NULL, &model),
                     BRZ_ERROR_FORMAT, cases[i][2]);
    }
}

static void what_gltf_allows_and_parsers_refuse_is_read(void **state) {
    brz_world *world = *state;
    static const char *const cases[][2] = {{"skins/0/inverseBindMatrices", NULL},
                                           {"meshes/2/extras", "\"text\""},
                                           {"scenes/0/extras", "[1]"},
                                           {"scenes", NULL},
                                           {"nodes/2/mesh", "2.0"},
                                           {"skins/0/joints", "[0.0, 1e0]"},
                                           {"cameras", "[{}]"},
                                           {"nodes/2/matrix", "[]"},
                                           {"meshes/2/primitives/0/targets", "null"},
                                           {"materials/0/doubleSided", "1"},
                                           {"materials/0/emissiveFactor", "[0, 0, 0, 1]"},
                                           {"scenes/0/nodes", "[0, 1, 2, 2]"},
                                           {"meshes/2/primitives/0/attributes/TEXCOORD_1", "1"},
                                           {"meshes/2/primitives/0/attributes/TANGENT", "1"},
                                           {"meshes/2/primitives/0/targets", "[{}]"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        brz_model model = imported(world, edited_leg(cases[i][0], cases[i][1]));
        assert_near(solid_of(world, model).volume, 48, 1e-4);
        assert_int_equal(state_of(world, model).joint_count, 2);
    }
}

/* The positions have a stride of 16 bytes, and their view ends with the last of them. Beside the
 * tetrahedron are lines, and a primitive with no positions. */
static void interleaved_data_is_read_and_lines_are_left_out(void **state) {
    char bytes[72] = {0};
    for (size_t i = 0; i < 12; i++) {
        memcpy(bytes + 16 * (i % 4), corners[i % 4], 12);
        bytes[60 + i] = (char)(faces[i] - '0');
    }
    write_scratch_file("a.bin", bytes, sizeof bytes);
    const char *path = write_scratch_text(
        "a.gltf",
        "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"mesh\":0}],\"meshes\":[{\"primitives\":["
        "{\"attributes\":{\"POSITION\":0},\"mode\":2},{\"attributes\":{}},"
        "{\"attributes\":{\"POSITION\":0},\"indices\":1,\"material\":0}]}],"
        "\"materials\":[{\"pbrMetallicRoughness\":{\"baseColorTexture\":{\"index\":0}}}],"
        "\"textures\":[{\"source\":0}],\"images\":[{\"uri\":\"data:png;base64,QUJD\"}],"
        "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":4,\"type\":\"VEC3\"},"
        "{\"bufferView\":1,\"componentType\":5121,\"count\":12,\"type\":\"SCALAR\"}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":60,\"byteStride\":16},"
        "{\"buffer\":0,\"byteOffset\":60,\"byteLength\":12}],"
        "\"buffers\":[{\"byteLength\":72,\"uri\":\"a.bin\"}]}");
    brz_model model = imported(*state, path);
    assert_near(solid_of(*state, model).volume, 1, 1e-6);
    brz_model_look look;
    assert_ok(*state, brz_model_get_look(*state, model, 0, &look));
    assert_memory_equal(look.texture, "ABC", 3);
}

static void obj_is_read_in_all_its_spellings(void **state) {
    brz_world *world = *state;
    static const char *const vertices[] = {
        "v .0 -.0 +0\nv 1. 0 0\nv 0 .2e1 0\nv 0 0 3,0\n",
        "# from C:\\art\\\nv 0 0 0\nv 1 \\\n 0 0\nv 0 2 0\nv 0 0 3\n",
        "v 0 0 0 1 0 0 1\nv 1 0 0 0.5\nv 0 2 0 0 1 0\nv 0 0 3\n",
        "v 0 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 3\nvt .5\nvn -1.#IND 0 0\nlod 1\np 1\nf 1 2\n"};
    char text[256];
    for (size_t i = 0; i < COUNT_OF(vertices); i++) {
        (void)snprintf(text, sizeof text,
                       "%so remain 1\nf 01 +3 002\nf 1/0/0 2/0/0 4/0/0\no remain 2\nf 1 4\\\n3\n"
                       "o remain 1\nf -3 -2 -1\n\x1a",
                       vertices[i]);
        brz_model model = imported(world, write_scratch_text("a.obj", text));
        assert_near(solid_of(world, model).volume, 1, 1e-6);
        assert_int_equal(solid_of(world, model).open_edges, 0);
        assert_int_equal(view_of(world, node_named(world, model, "remain 2").mesh).index_count, 3);
    }
    static const char *const damaged[] = {"v 1 0", "v 1 x 0", "f 1 2 0", "f 1 2 3x",
                                          "f 1 2 3/1/1/1"};
    for (size_t i = 0; i < COUNT_OF(damaged); i++) {
        (void)snprintf(text, sizeof text, "%sf 1 2 3\n%s", vertices[0], damaged[i]);
        brz_model model;
        assert_fails(world,
                     brz_model_import(world, write_scratch_text("a.obj", text), NULL, &model),
                     BRZ_ERROR_FORMAT, damaged[i]);
    }
}

static void mtl_is_read_in_all_its_spellings(void **state) {
    write_scratch_text("a.mtl", "map_Kd lost.png\nNEWMTL old oak\nkd .5\nd -halo\nTr 0.25\n"
                                "map_kd -s 2 -2 1 -clamp on old oak.png\n");
    const char *path = write_scratch_text(
        "a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl old oak\nf 1 2 3\n");
    brz_model_look look;
    assert_ok(*state, brz_model_get_look(*state, imported(*state, path), 0, &look));
    assert_near_vector(v3_widen(look.color), v3(0.5, 0.5, 0.5), 0);
    assert_near(look.opacity, 0.75, 0);
    assert_string_equal(look.texture_path, "old oak.png");
}

/* One triangle, whose positions are also its colours. */
static const char *triangle_gltf(int component_type, const char *indices) {
    char text[1024];
    (void)snprintf(
        text, sizeof text,
        "{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0]}],"
        "\"nodes\":[{\"name\":\"a\",\"mesh\":0}],"
        "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0,\"COLOR_0\":0}%s}]}],"
        "\"accessors\":[{\"bufferView\":0,\"componentType\":%d,\"count\":3,\"type\":\"VEC3\"},"
        "{\"componentType\":5125,\"count\":15000000,\"type\":\"SCALAR\"}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],"
        "\"buffers\":[{\"byteLength\":36,\"uri\":\"corners%%20%%C3%%A9.bin\"}]}",
        indices, component_type);
    write_scratch_file("corners é.bin", corners, 36);
    return write_scratch_text("triangle.gltf", text);
}

static void colours_with_no_alpha_are_opaque(void **state) {
    brz_world *world = *state;
    brz_model model = imported(world, triangle_gltf(5126, ""));
    brz_mesh_view view = view_of(world, node_named(world, model, "a").mesh);
    assert_memory_equal(view.colors + 4, "\xff\0\0\xff", 4);
}

static void too_many_triangles_are_refused_before_they_are_read(void **state) {
    brz_world *world = *state;
    brz_model model;
    const char *path = triangle_gltf(5126, ",\"indices\":1,\"mode\":5");
    assert_fails(world, brz_model_import(world, path, NULL, &model), BRZ_ERROR_LIMIT, "5 million");
    FILE *out = fopen(scratch_file("fan.obj"), "wb");
    assert_non_null(out);
    char line[2 * 1002 + 2] = "f";
    for (size_t i = 0; i < 1002; i++) {
        memcpy(line + 1 + 2 * i, " 1", 3);
    }
    for (int i = 0; i <= 5000; i++) {
        (void)fprintf(out, "%s\n", line);
    }
    assert_int_equal(fclose(out), 0);
    assert_fails(world, brz_model_import(world, scratch_file("fan.obj"), NULL, &model),
                 BRZ_ERROR_LIMIT, "5 million");
}

static void the_other_limits_are_named(void **state) {
    brz_world *world = *state;
    brz_model model;
    const char *path = write_scratch_text("huge.glb", "glTF");
    assert_int_equal(truncate(path, (off_t)INT32_MAX + 1), 0);
    assert_fails(world, brz_model_import(world, path, NULL, &model), BRZ_ERROR_LIMIT, "2 GB");

    static char text[1 + 2 * 32768 + 1] = "f";
    for (size_t i = 0; i < 32768; i++) {
        memcpy(text + 1 + 2 * i, " 1", 3);
    }
    path = write_scratch_text("disc.obj", text);
    assert_fails(world, brz_model_import(world, path, NULL, &model), BRZ_ERROR_LIMIT, "corners");

    for (int depth = 500; depth <= 501; depth++) {
        json_t *root = json_load_file(triangle_gltf(5126, ""), 0, NULL);
        json_t *nodes = json_object_get(root, "nodes");
        for (int i = 1; i < depth; i++) {
            json_array_append_new(nodes, json_pack("{s[i]}", "children", i - 1));
        }
        path = scratch_file("deep.gltf");
        assert_int_equal(json_dump_file(root, path, 0), 0);
        json_decref(root);
        if (depth == 500) {
            assert_int_equal(state_of(world, imported(world, path)).node_count, 500);
        }
    }
    assert_fails(world, brz_model_import(world, path, NULL, &model), BRZ_ERROR_FORMAT, "500 deep");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_file_that_is_cut_anywhere_is_refused),
        WORLD_TEST(bytes_after_the_last_facet_do_no_harm),
        WORLD_TEST(damaged_gltf_is_refused_with_the_cause),
        WORLD_TEST(what_gltf_allows_and_parsers_refuse_is_read),
        WORLD_TEST(interleaved_data_is_read_and_lines_are_left_out),
        WORLD_TEST(obj_is_read_in_all_its_spellings),
        WORLD_TEST(mtl_is_read_in_all_its_spellings),
        WORLD_TEST(colours_with_no_alpha_are_opaque),
        WORLD_TEST(too_many_triangles_are_refused_before_they_are_read),
        WORLD_TEST(the_other_limits_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
