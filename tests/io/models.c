#include "io/models.h"

const uint8_t tiny_png[67] = {137, 80, 78,  71,  13, 10, 26,  10,  0,   0,   0,   13,  73,  72,
                              68,  82, 0,   0,   0,  1,  0,   0,   0,   1,   8,   0,   0,   0,
                              0,   58, 126, 155, 85, 0,  0,   0,   10,  73,  68,  65,  84,  120,
                              156, 99, 104, 0,   0,  0,  130, 0,   129, 119, 205, 114, 182, 0,
                              0,   0,  0,   73,  69, 78, 68,  174, 66,  96,  130};

int start_world(void **state) {
    *state = new_bare_world(NULL);
    return 0;
}

int end_world(void **state) {
    brz_world_destroy(*state);
    return 0;
}

brz_model imported(brz_world *world, const char *path) {
    brz_model model = {0};
    assert_ok(world, brz_model_import(world, path, NULL, &model));
    return model;
}

brz_model_state state_of(brz_world *world, brz_model model) {
    brz_model_state state;
    assert_ok(world, brz_model_get_state(world, model, &state));
    return state;
}

uint32_t index_of(brz_world *world, brz_model model, const char *name) {
    uint32_t index = BRZ_NODE_NONE;
    assert_ok(world, brz_model_find_node(world, model, name, &index));
    return index;
}

brz_model_node node_named(brz_world *world, brz_model model, const char *name) {
    brz_model_node node;
    assert_ok(world, brz_model_get_node(world, model, index_of(world, model, name), &node));
    return node;
}

const char *property_of(brz_world *world, brz_model model, const char *name, const char *key) {
    brz_model_property property;
    uint32_t node = index_of(world, model, name);
    for (uint32_t i = 0; brz_model_get_property(world, model, node, i, &property) == BRZ_OK; i++) {
        if (strcmp(property.key, key) == 0) {
            return property.value;
        }
    }
    return "(none)";
}

SolidCheck solid_of(brz_world *world, brz_model model) {
    brz_mesh mesh;
    assert_ok(world, brz_model_merge(world, model, BRZ_NODE_NONE, &mesh));
    brz_mesh_view view = view_of(world, mesh);
    SolidCheck check = check_solid(&view);
    assert_ok(world, brz_mesh_destroy(world, mesh));
    return check;
}

void assert_warns(brz_world *world, brz_model model, const char *words) {
    const char *text;
    for (uint32_t i = 0; brz_model_get_warning(world, model, i, &text) == BRZ_OK; i++) {
        if (strstr(text, words)) {
            return;
        }
    }
    fail_msg("no warning holds \"%s\"", words);
}
