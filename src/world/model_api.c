/* Making and building models. */
#include "base/def.h"
#include "geometry/model/skin.h"
#include "world/world.h"

static const brz_model_def model_defaults = {.name = ""};
static const DefField model_fields[] = {FIELD(brz_model_def, first_material, UINT, 0, 0xf0000000U)};
static const DefType model_type = DEF_TYPE(brz_model_def, model_defaults, model_fields);

static const brz_model_node_def node_defaults = {
    .name = "", .pose.rotation.w = 1, .scale = {1, 1, 1}, .parent = BRZ_NODE_NONE};
static const DefField node_fields[] = {
    FIELD_ANY(brz_model_node_def, pose, POSE),
    FIELD_ANY(brz_model_node_def, scale, VEC3),
};
static const DefType node_type = DEF_TYPE(brz_model_node_def, node_defaults, node_fields);

static const brz_model_look_def look_defaults = {
    .name = "", .color = {1, 1, 1}, .opacity = 1, .roughness = 0.8F};
static const DefField look_fields[] = {
    FIELD(brz_model_look_def, color, VEC3, 0, 1),
    FIELD(brz_model_look_def, opacity, FLOAT, 0, 1),
    FIELD(brz_model_look_def, roughness, FLOAT, 0, 1),
    FIELD(brz_model_look_def, metallic, FLOAT, 0, 1),
};
static const DefType look_type = DEF_TYPE(brz_model_look_def, look_defaults, look_fields);

static const brz_model_joint_def joint_defaults = {.node = 0};
static const DefField joint_fields[] = {FIELD_ANY(brz_model_joint_def, node, BITS)};
static const DefType joint_type = DEF_TYPE(brz_model_joint_def, joint_defaults, joint_fields);

static const brz_model_track_def track_defaults = {.clip = ""};
static const DefField track_fields[] = {FIELD(brz_model_track_def, key_count, UINT, 1, 1 << 24)};
static const DefType track_type = DEF_TYPE(brz_model_track_def, track_defaults, track_fields);

static const brz_model_bond_def bond_defaults = {.normal = {0, 1, 0}, .area = 1};
static const DefField bond_fields[] = {
    FIELD_ANY(brz_model_bond_def, centre, DVEC3),
    FIELD(brz_model_bond_def, area, FLOAT, 0, HUGE_VALUE),
};
static const DefType bond_type = DEF_TYPE(brz_model_bond_def, bond_defaults, bond_fields);

void brz_model_def_init(brz_model_def *def, size_t size) {
    brz_def_fill(&model_type, def, size);
}

void brz_model_node_def_init(brz_model_node_def *def, size_t size) {
    brz_def_fill(&node_type, def, size);
}

void brz_model_look_def_init(brz_model_look_def *def, size_t size) {
    brz_def_fill(&look_type, def, size);
}

void brz_model_joint_def_init(brz_model_joint_def *def, size_t size) {
    brz_def_fill(&joint_type, def, size);
}

void brz_model_track_def_init(brz_model_track_def *def, size_t size) {
    brz_def_fill(&track_type, def, size);
}

void brz_model_bond_def_init(brz_model_bond_def *def, size_t size) {
    brz_def_fill(&bond_type, def, size);
}

brz_status brz_model_create(brz_world *world, const brz_model_def *def, brz_model *model) {
    REQUIRE_WORLD(world);
    Context *context = &world->context;
    REQUIRE(context, model);
    brz_model_def read;
    TRY(brz_def_read_optional(context, &model_type, def, &read));
    Model *made = brz_new_model(context, read.name, read.first_material);
    return made ? brz_give_model(context, made, model) : BRZ_ERROR_MEMORY;
}

brz_status brz_model_destroy(brz_world *world, brz_model model) {
    REQUIRE_WORLD(world);
    Model *found = brz_resolve_model(&world->context, model, "model");
    if (!found) {
        return BRZ_ERROR_HANDLE;
    }
    brz_handle_remove(&world->context, model.bits);
    brz_release_model(&world->context, found);
    return BRZ_OK;
}

static brz_status edit(brz_world *world, brz_model handle, Model **model) {
    REQUIRE_WORLD(world);
    *model = brz_resolve_model(&world->context, handle, "model");
    if (!*model) {
        return BRZ_ERROR_HANDLE;
    }
    if ((*model)->references > 1) {
        return FAIL(&world->context, BRZ_ERROR_STATE, "model '%s' is in use, so it cannot change",
                    (*model)->name);
    }
    return BRZ_OK;
}

static brz_status report_index(uint32_t *result, uint32_t index) {
    if (result) {
        *result = index;
    }
    return BRZ_OK;
}

static brz_status read_influences(Context *context, const Model *model, const Mesh *mesh,
                                  const brz_model_node_def *def, Influence **influences) {
    if (!mesh || !def->joints || !def->weights) {
        return FAIL(context, BRZ_ERROR_ARGUMENT,
                    "brz_model_node_def needs mesh, joints and weights for a skin");
    }
    for (size_t i = 0; i < 4 * (size_t)mesh->vertex_count; i++) {
        TRY(brz_check_range(context, "an entry of weights", def->weights[i], 0, HUGE_VALUE));
        if (def->weights[i] > 0) {
            TRY(brz_check_index(context, "an entry of joints", def->joints[i],
                                model->joints.count));
        }
    }
    Influence *made = *influences = NEW_ARRAY(context, Influence, mesh->vertex_count);
    if (!made) {
        return BRZ_ERROR_MEMORY;
    }
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        for (size_t k = 0; k < 4; k++) {
            made[v].weights[k] = def->weights[4 * v + k];
            made[v].joints[k] = made[v].weights[k] > 0 ? def->joints[4 * v + k] : 0;
        }
        brz_normalize_influence(&made[v]);
    }
    return BRZ_OK;
}

brz_status brz_model_add_node(brz_world *world, brz_model model, const brz_model_node_def *def,
                              uint32_t *node) {
    Model *found;
    TRY(edit(world, model, &found));
    Context *context = &world->context;
    brz_model_node_def read;
    TRY(brz_def_read(context, &node_type, def, &read));
    if (read.parent != BRZ_NODE_NONE) {
        TRY(brz_check_index(context, "brz_model_node_def.parent", read.parent, found->nodes.count));
    }
    if (read.scale.x == 0 || read.scale.y == 0 || read.scale.z == 0) {
        return FAIL(context, BRZ_ERROR_ARGUMENT, "brz_model_node_def.scale is 0 along an axis");
    }
    Mesh *mesh = NULL;
    if (read.mesh.bits) {
        mesh = brz_resolve_mesh(context, read.mesh, "brz_model_node_def.mesh");
        if (!mesh) {
            return BRZ_ERROR_HANDLE;
        }
    }
    Influence *influences = NULL;
    if (read.joints || read.weights) {
        TRY(read_influences(context, found, mesh, &read, &influences));
    }
    Affine local = affine_from(pose_widen(read.pose), v3_widen(read.scale));
    brz_status status = brz_add_node(context, found, read.name, read.parent, &local, mesh);
    if (status != BRZ_OK) {
        brz_free(context, influences);
        return status;
    }
    ModelNode *added = &found->nodes.items[found->nodes.count - 1];
    added->influences = influences;
    added->pose = pose_widen(read.pose);
    added->scale = v3_widen(read.scale);
    return report_index(node, found->nodes.count - 1);
}

brz_status brz_model_add_look(brz_world *world, brz_model model, const brz_model_look_def *def,
                              uint32_t *material) {
    Model *found;
    TRY(edit(world, model, &found));
    brz_model_look_def read;
    TRY(brz_def_read(&world->context, &look_type, def, &read));
    if (!read.texture != (read.texture_size == 0)) {
        return FAIL(&world->context, BRZ_ERROR_ARGUMENT,
                    "brz_model_look_def needs both texture and texture_size, or neither");
    }
    TRY(brz_add_look(&world->context, found, &read));
    return report_index(material, found->first_material + found->looks.count - 1);
}

brz_status brz_model_add_joint(brz_world *world, brz_model model, const brz_model_joint_def *def,
                               uint32_t *joint) {
    Model *found;
    TRY(edit(world, model, &found));
    Context *context = &world->context;
    brz_model_joint_def read;
    TRY(brz_def_read(context, &joint_type, def, &read));
    TRY(brz_check_index(context, "brz_model_joint_def.node", read.node, found->nodes.count));
    for (int i = 0; read.inverse_bind && i < 16; i++) {
        TRY(brz_check_range(context, "an entry of inverse_bind", read.inverse_bind[i], -HUGE_VALUE,
                            HUGE_VALUE));
    }
    Affine given = read.inverse_bind ? brz_affine_read(read.inverse_bind) : affine_identity();
    TRY(brz_add_joint(context, found, read.node, read.inverse_bind ? &given : NULL));
    return report_index(joint, found->joints.count - 1);
}

static brz_status check_keys(Context *context, const brz_model_track_def *def) {
    REQUIRE(context, def->times);
    if (!def->positions && !def->rotations && !def->scales) {
        return FAIL(context, BRZ_ERROR_ARGUMENT,
                    "brz_model_track_def needs positions, rotations or scales");
    }
    for (uint32_t i = 0; i < def->key_count; i++) {
        double earliest = i > 0 ? def->times[i - 1] : 0;
        TRY(brz_check_range(context, "an entry of times", def->times[i], earliest, HUGE_VALUE));
        if (def->positions) {
            TRY(brz_check_vector(context, "positions", v3_widen(def->positions[i])));
        }
        if (def->rotations) {
            brz_pose turned = {.rotation = def->rotations[i]};
            TRY(brz_check_pose(context, "an entry of rotations", turned));
        }
        if (def->scales) {
            TRY(brz_check_vector(context, "scales", v3_widen(def->scales[i])));
        }
    }
    return BRZ_OK;
}

brz_status brz_model_add_track(brz_world *world, brz_model model, const brz_model_track_def *def,
                               uint32_t *clip) {
    Model *found;
    TRY(edit(world, model, &found));
    Context *context = &world->context;
    brz_model_track_def read;
    TRY(brz_def_read(context, &track_type, def, &read));
    TRY(brz_check_index(context, "brz_model_track_def.node", read.node, found->nodes.count));
    TRY(check_keys(context, &read));
    TRY(brz_add_track(context, found, &read));
    return report_index(clip, found->tracks.items[found->tracks.count - 1].clip);
}

brz_status brz_model_add_bond(brz_world *world, brz_model model, const brz_model_bond_def *def) {
    Model *found;
    TRY(edit(world, model, &found));
    Context *context = &world->context;
    brz_model_bond_def read;
    TRY(brz_def_read(context, &bond_type, def, &read));
    TRY(brz_check_direction(context, "brz_model_bond_def.normal", v3_widen(read.normal)));
    TRY(brz_check_index(context, "brz_model_bond_def.first", read.first, found->nodes.count));
    TRY(brz_check_index(context, "brz_model_bond_def.second", read.second, found->nodes.count));
    const ModelNode *nodes = found->nodes.items;
    if (read.first == read.second || !nodes[read.first].mesh || !nodes[read.second].mesh) {
        return FAIL(context, BRZ_ERROR_ARGUMENT,
                    "a bond joins two different nodes with meshes, not '%s' and '%s'",
                    nodes[read.first].name, nodes[read.second].name);
    }
    brz_model_bond bond = {read.centre, v3_narrow(v3_normalize(v3_widen(read.normal))), read.area,
                           read.first, read.second};
    return ARRAY_PUSH(context, &found->bonds, bond) ? BRZ_OK : BRZ_ERROR_MEMORY;
}

brz_status brz_model_set_property(brz_world *world, brz_model model, uint32_t node, const char *key,
                                  const char *value) {
    Model *found;
    TRY(edit(world, model, &found));
    Context *context = &world->context;
    REQUIRE(context, key);
    REQUIRE(context, value);
    TRY(brz_check_index(context, "node", node, found->nodes.count));
    if (brz_keys_match(key, "")) {
        return FAIL(context, BRZ_ERROR_ARGUMENT, "key is empty");
    }
    return brz_set_property(context, &found->nodes.items[node], key, value);
}
