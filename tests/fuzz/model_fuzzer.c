/* Model files. The first line is the extension. In an OBJ, what follows "@@" is its MTL file.
 * FBX is left out: no code of ours screens it, so only Assimp's own faults would be found. */
#include "base/context.h"
#include "fuzz/fuzz.h"
#include "support/art.h"

#include <brisance/io.h>

#include <stdio.h>

/* Assimp leaks on some of its error paths. A stack may be traced only as far as operator new, which
 * nothing else in this program calls. */
BRZ_API const char *__lsan_default_suppressions(void) {
    return "leak:libassimp\nleak:operator new";
}

BRZ_API const char *__lsan_default_options(void) {
    return "print_suppressions=0";
}

static void assert_usable(brz_world *world, brz_model model) {
    brz_model_state state;
    assert_ok(world, brz_model_get_state(world, model, &state));
    assert_true(state.triangle_count > 0);
    for (uint32_t i = 0; i < state.bond_count; i++) {
        brz_model_bond bond;
        assert_ok(world, brz_model_get_bond(world, model, i, &bond));
        assert_true(bond.first < state.node_count && bond.second < state.node_count);
    }
    brz_mesh mesh;
    (void)brz_model_merge(world, model, BRZ_NODE_NONE, &mesh);
    float matrices[16 * 8];
    if (state.joint_count <= 8 &&
        brz_model_sample_clip(world, model, 0, 0.5, matrices, state.joint_count) == BRZ_OK) {
        (void)brz_model_merge_posed(world, model, matrices, state.joint_count, &mesh);
    }
    (void)brz_model_export(world, model, scratch_file("out.glb"));
}

static size_t write_companion(const uint8_t *data, size_t size) {
    size_t length = 0;
    while (length + 1 < size && memcmp(data + length, "@@", 2) != 0) {
        length++;
    }
    length = length + 1 < size ? length : size;
    size_t start = length < size ? length + 2 : size;
    write_scratch_file("a.mtl", data + start, size - start);
    return length;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const names[] = {"a.obj", "a.gltf", "a.glb", "a.stl", "a.ply"};
    const char *name = NULL;
    size_t start = 0;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        size_t length = strlen(names[i] + 2);
        if (size > length && memcmp(data, names[i] + 2, length) == 0) {
            name = names[i];
            start = length + 1;
        }
    }
    if (!name) {
        return 0;
    }
    size -= start;
    size = name == names[0] ? write_companion(data + start, size) : size;
    char path[1024];
    (void)snprintf(path, sizeof path, "%s", write_scratch_file(name, data + start, size));
    brz_world *world = new_bare_world(NULL);
    brz_model model;
    if (brz_model_import(world, path, NULL, &model) == BRZ_OK) {
        assert_usable(world, model);
    } else {
        assert_non_null(strstr(brz_world_error(world), name));
    }
    brz_world_destroy(world);
    return 0;
}
