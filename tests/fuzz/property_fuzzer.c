/* Names and properties as an artist types them, through the model check and a prop's life. A line
 * "[name]" starts a node, "[[name]" a child of the last one, and "(name)" an empty node; other
 * lines are a text block of its properties. They reach the library in a glTF file. */
#include "base/context.h"
#include "fuzz/fuzz.h"
#include "support/art.h"
#include "support/bullet.h"

#include <brisance/io.h>
#include <brisance/prop.h>

#include <stdio.h>

enum { MOST_NODES = 8, MOST_COPIES = 12 };

static void put_text(FILE *out, const uint8_t *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        bool is_plain = text[i] >= ' ' && text[i] != '"' && text[i] != '\\';
        (void)fprintf(out, is_plain ? "%c" : "\\u%04x", text[i] ? text[i] : ' ');
    }
}

/* Every mesh is the same tetrahedron, each a little farther along x. */
static const char *write_model(const uint8_t *data, size_t size) {
    const char *path = scratch_file("prop.gltf");
    FILE *out = fopen(path, "wb");
    assert_non_null(out);
    (void)fputs("{\"nodes\":[{\"name\":\"root\",\"extras\":\"", out);
    bool is_child[MOST_NODES + 1] = {false};
    int count = 1;
    for (size_t start = 0, end = 0; start < size; start = ++end) {
        while (end < size && data[end] != '\n') {
            end++;
        }
        if ((data[start] != '[' && data[start] != '(') || end - start < 3 || count == MOST_NODES) {
            put_text(out, data + start, end - start + (end < size));
            continue;
        }
        is_child[count] = data[start + 1] == data[start];
        (void)fprintf(out, is_child[count] ? "\",\"children\":[%d]}," : "\"},", count);
        (void)fprintf(out, "{\"translation\":[%d,0,0],%s\"name\":\"", count / 3,
                      data[start] == '[' ? "\"mesh\":0," : "");
        put_text(out, data + start + 1 + is_child[count], end - start - 2 - is_child[count]);
        (void)fputs("\",\"extras\":\"", out);
        count++;
    }
    (void)fputs("\"}],\"scenes\":[{\"nodes\":[0", out);
    for (int i = 1; i < count; i++) {
        (void)fprintf(out, is_child[i] ? " " : ",%d", i);
    }
    (void)fputs(
        "]}],\"asset\":{\"version\":\"2.0\"},"
        "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0},\"indices\":1}]}],"
        "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":4,\"type\":\"VEC3\"},"
        "{\"bufferView\":0,\"byteOffset\":48,\"componentType\":5121,\"count\":12,"
        "\"type\":\"SCALAR\"}],\"bufferViews\":[{\"buffer\":0,\"byteLength\":60}],"
        "\"buffers\":[{\"byteLength\":60,\"uri\":\"data:application/octet-stream;base64,"
        "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAAAAAAAAAAAAAIA/AAIBAAEDAAMCAQID\"}]}",
        out);
    assert_int_equal(fclose(out), 0);
    return path;
}

static void live_and_die(brz_world *world, brz_prop prop) {
    assert_ok(world, brz_prop_kill(world, prop));
    run_for(world, 1.0 / 60);
    brz_prop_piece piece;
    for (uint32_t i = 0; brz_prop_get_piece(world, prop, i, &piece) == BRZ_OK; i++) {
        assert_true(piece.mass > 0 && isfinite(piece.mass));
        assert_true(v3_is_finite(body_state(world, piece.body).pose.position));
    }
    assert_ok(world, brz_prop_reset(world, prop));
}

/* The check and the prop must agree on what is an error. */
static void check_prop(brz_world *world, const brz_prop_def *def) {
    brz_prop_check check;
    brz_prop_check_state state;
    brz_prop prop;
    brz_status status = brz_prop_check_create(world, def, &check);
    if (status != BRZ_OK) {
        assert_true(status == BRZ_ERROR_MESH || status == BRZ_ERROR_LIMIT);
        return;
    }
    assert_ok(world, brz_prop_check_get_state(world, check, &state));
    uint32_t copies = 0;
    for (uint32_t i = 0; i < state.node_count; i++) {
        brz_prop_node node;
        assert_ok(world, brz_prop_check_get_node(world, check, i, &node));
        copies += node.copies;
    }
    if (state.error_count > 0) {
        assert_fails(world, brz_prop_create(world, def, &prop), BRZ_ERROR_FORMAT, "prop.gltf");
        return;
    }
    assert_ok(world, brz_prop_create(world, def, &prop));
    if (copies <= MOST_COPIES) {
        live_and_die(world, prop);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    brz_world *world = new_weightless_world();
    brz_prop_def def = brz_prop_def_default();
    if (brz_model_import(world, write_model(data, size), NULL, &def.model) == BRZ_OK) {
        check_prop(world, &def);
    } else {
        assert_non_null(strstr(brz_world_error(world), "no triangles"));
    }
    brz_world_destroy(world);
    return 0;
}
