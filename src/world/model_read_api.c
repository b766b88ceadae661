/* Reading, merging and posing models. */
#include "base/def.h"
#include "geometry/model/skin.h"
#include "world/world.h"

#include <string.h>

/* Resolves the model, and checks that there is a place for the result. */
static brz_status find(brz_world *world, brz_model handle, const void *result, Model **model) {
    REQUIRE_WORLD(world);
    REQUIRE(&world->context, result);
    *model = brz_resolve_model(&world->context, handle, "model");
    return *model ? BRZ_OK : BRZ_ERROR_HANDLE;
}

brz_status brz_model_get_state_sized(brz_world *world, brz_model model, brz_model_state *state,
                                     size_t size) {
    Model *found;
    TRY(find(world, model, state, &found));
    brz_model_state result = {.name = found->name,
                              .node_count = found->nodes.count,
                              .look_count = found->looks.count,
                              .joint_count = found->joints.count,
                              .clip_count = found->clips.count,
                              .bond_count = found->bonds.count,
                              .first_material = found->first_material,
                              .warning_count = found->warnings.count};
    for (uint32_t i = 0; i < found->nodes.count; i++) {
        const Mesh *mesh = found->nodes.items[i].mesh;
        result.triangle_count += mesh ? mesh->index_count / 3 : 0;
    }
    if (result.triangle_count > 0) {
        Box bounds = brz_subtree_bounds(found, BRZ_NODE_NONE);
        result.low = bounds.low;
        result.high = bounds.high;
    }
    brz_copy_result(state, size, &result, sizeof result);
    return BRZ_OK;
}

brz_status brz_model_get_node_sized(brz_world *world, brz_model model, uint32_t index,
                                    brz_model_node *node, size_t size) {
    Model *found;
    TRY(find(world, model, node, &found));
    TRY(brz_check_index(&world->context, "index", index, found->nodes.count));
    const ModelNode *own = &found->nodes.items[index];
    brz_model_node result = {.name = own->name,
                             .pose = pose_narrow(own->pose),
                             .scale = v3_narrow(own->scale),
                             .parent = own->parent,
                             .model_pose = pose_narrow(own->model_pose),
                             .property_count = own->properties.count,
                             .is_skinned = own->influences != NULL,
                             .use = own->use};
    if (own->mesh) {
        TRY(brz_lend_mesh(&world->context, own->mesh, &result.mesh));
    }
    brz_copy_result(node, size, &result, sizeof result);
    return BRZ_OK;
}

brz_status brz_model_get_look_sized(brz_world *world, brz_model model, uint32_t index,
                                    brz_model_look *look, size_t size) {
    Model *found;
    TRY(find(world, model, look, &found));
    TRY(brz_check_index(&world->context, "index", index, found->looks.count));
    const ModelLook *own = &found->looks.items[index];
    const LookImage *image = own->maps[BRZ_MAP_COLOR].image;
    brz_model_look result = {.name = own->name,
                             .texture_path = image ? image->path : NULL,
                             .texture = image ? image->bytes : NULL,
                             .texture_size = image ? image->size : 0,
                             .color = own->color,
                             .opacity = own->opacity,
                             .roughness = own->roughness,
                             .metallic = own->metallic,
                             .emission = own->emission,
                             .transmission = own->transmission,
                             .alpha_cutoff = own->alpha_cutoff,
                             .alpha_mode = own->alpha_mode,
                             .is_double_sided = own->is_double_sided};
    brz_copy_result(look, size, &result, sizeof result);
    return BRZ_OK;
}

brz_status brz_model_get_map_sized(brz_world *world, brz_model model, uint32_t look,
                                   brz_map_kind kind, brz_model_map *map, size_t size) {
    Model *found;
    TRY(find(world, model, map, &found));
    TRY(brz_check_index(&world->context, "look", look, found->looks.count));
    TRY(brz_check_index(&world->context, "kind", (uint32_t)kind, MAP_KINDS));
    LookMap own = found->looks.items[look].maps[kind];
    own = own.image ? own : brz_plain_map(NULL);
    brz_model_map result = {.path = own.image ? own.image->path : NULL,
                            .bytes = own.image ? own.image->bytes : NULL,
                            .size = own.image ? own.image->size : 0,
                            .strength = own.strength,
                            .uv_set = own.uv_set,
                            .wrap_u = own.wrap_u,
                            .wrap_v = own.wrap_v,
                            .is_nearest = own.is_nearest};
    memcpy(result.transform, own.transform, sizeof own.transform);
    brz_copy_result(map, size, &result, sizeof result);
    return BRZ_OK;
}

brz_status brz_model_get_warning(brz_world *world, brz_model model, uint32_t index,
                                 const char **text) {
    Model *found;
    TRY(find(world, model, text, &found));
    TRY(brz_check_index(&world->context, "index", index, found->warnings.count));
    *text = found->warnings.items[index];
    return BRZ_OK;
}

brz_status brz_model_get_joint_sized(brz_world *world, brz_model model, uint32_t index,
                                     brz_model_joint *joint, size_t size) {
    Model *found;
    TRY(find(world, model, joint, &found));
    TRY(brz_check_index(&world->context, "index", index, found->joints.count));
    brz_model_joint result = {.node = found->joints.items[index].node};
    brz_affine_write(&found->joints.items[index].inverse_bind, result.inverse_bind);
    brz_copy_result(joint, size, &result, sizeof result);
    return BRZ_OK;
}

brz_status brz_model_get_clip_sized(brz_world *world, brz_model model, uint32_t index,
                                    brz_model_clip *clip, size_t size) {
    Model *found;
    TRY(find(world, model, clip, &found));
    TRY(brz_check_index(&world->context, "index", index, found->clips.count));
    brz_model_clip result = {found->clips.items[index].name, found->clips.items[index].duration};
    brz_copy_result(clip, size, &result, sizeof result);
    return BRZ_OK;
}

brz_status brz_model_get_bond_sized(brz_world *world, brz_model model, uint32_t index,
                                    brz_model_bond *bond, size_t size) {
    Model *found;
    TRY(find(world, model, bond, &found));
    TRY(brz_check_index(&world->context, "index", index, found->bonds.count));
    brz_copy_result(bond, size, &found->bonds.items[index], sizeof *bond);
    return BRZ_OK;
}

brz_status brz_model_get_property_sized(brz_world *world, brz_model model, uint32_t node,
                                        uint32_t index, brz_model_property *property, size_t size) {
    Model *found;
    TRY(find(world, model, property, &found));
    TRY(brz_check_index(&world->context, "node", node, found->nodes.count));
    const ModelNode *own = &found->nodes.items[node];
    TRY(brz_check_index(&world->context, "index", index, own->properties.count));
    brz_model_property result = {own->properties.items[index].key,
                                 own->properties.items[index].value};
    brz_copy_result(property, size, &result, sizeof result);
    return BRZ_OK;
}

brz_status brz_model_find_node(brz_world *world, brz_model model, const char *name,
                               uint32_t *node) {
    Model *found;
    TRY(find(world, model, node, &found));
    REQUIRE(&world->context, name);
    *node = brz_find_node(found, name);
    return BRZ_OK;
}

brz_status brz_model_get_node_mesh(brz_world *world, brz_model model, uint32_t node,
                                   brz_mesh *mesh) {
    Model *found;
    TRY(find(world, model, mesh, &found));
    TRY(brz_check_index(&world->context, "node", node, found->nodes.count));
    Mesh *placed;
    TRY(brz_place_node(&world->context, found, node, &placed));
    return brz_lend_mesh(&world->context, placed, mesh);
}

brz_status brz_model_merge(brz_world *world, brz_model model, uint32_t node, brz_mesh *mesh) {
    Model *found;
    TRY(find(world, model, mesh, &found));
    if (node != BRZ_NODE_NONE) {
        TRY(brz_check_index(&world->context, "node", node, found->nodes.count));
    }
    Mesh *merged;
    TRY(brz_merge_subtree(&world->context, found, node, pose_identity(), &merged));
    return brz_give_mesh(&world->context, merged, mesh);
}

brz_status brz_model_sample_clip(brz_world *world, brz_model model, uint32_t clip, double time,
                                 float *matrices, uint32_t joint_count) {
    Model *found;
    TRY(find(world, model, matrices, &found));
    Context *context = &world->context;
    TRY(brz_check_range(context, "time", time, -HUGE_VALUE, HUGE_VALUE));
    TRY(brz_check_range(context, "joint_count", joint_count, found->joints.count,
                        found->joints.count));
    Affine *joints = NEW_ARRAY(context, Affine, joint_count + 1);
    if (!joints) {
        return BRZ_ERROR_MEMORY;
    }
    brz_status status = brz_sample_clip(context, found, clip, time, joints);
    for (size_t i = 0; status == BRZ_OK && i < joint_count; i++) {
        brz_affine_write(&joints[i], matrices + 16 * i);
    }
    brz_free(context, joints);
    return status;
}

brz_status brz_model_merge_posed(brz_world *world, brz_model model, const float *matrices,
                                 uint32_t joint_count, brz_mesh *mesh) {
    Model *found;
    TRY(find(world, model, mesh, &found));
    Context *context = &world->context;
    Affine *joints = NEW_ARRAY(context, Affine, found->joints.count + 1);
    if (!joints) {
        return BRZ_ERROR_MEMORY;
    }
    Mesh *posed = NULL;
    brz_status status = brz_read_joint_matrices(context, found, matrices, joint_count, joints);
    if (status == BRZ_OK) {
        status = brz_pose_model(context, found, joints, &posed);
    }
    brz_free(context, joints);
    return status == BRZ_OK ? brz_give_mesh(context, posed, mesh) : status;
}
