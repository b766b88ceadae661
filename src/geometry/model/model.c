#include "geometry/model/model.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void abandon_model(Context *context, void *model) {
    brz_release_model(context, model);
}

const HandleKind brz_model_kind = {"model", abandon_model};

Model *brz_new_model(Context *context, const char *name, uint32_t first_material) {
    Model *model = NEW(context, Model);
    char *copy = model ? brz_copy_string(context, name ? name : "") : NULL;
    if (!copy) {
        brz_free(context, model);
        return NULL;
    }
    model->name = copy;
    model->first_material = first_material;
    model->references = 1;
    return model;
}

static void free_node(Context *context, ModelNode *node) {
    for (uint32_t i = 0; i < node->properties.count; i++) {
        brz_free(context, node->properties.items[i].key);
        brz_free(context, node->properties.items[i].value);
    }
    ARRAY_FREE(context, &node->properties);
    brz_release_mesh(context, node->mesh);
    brz_release_mesh(context, node->placed);
    brz_release_mesh(context, node->merged);
    brz_free(context, node->influences);
    brz_free(context, node->name);
}

void brz_release_model(Context *context, Model *model) {
    if (!model || --model->references > 0) {
        return;
    }
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        free_node(context, &model->nodes.items[i]);
    }
    for (uint32_t i = 0; i < model->looks.count; i++) {
        brz_free_look(context, &model->looks.items[i]);
    }
    for (uint32_t i = 0; i < model->warnings.count; i++) {
        brz_free(context, model->warnings.items[i]);
    }
    for (uint32_t i = 0; i < model->clips.count; i++) {
        brz_free(context, model->clips.items[i].name);
    }
    for (uint32_t i = 0; i < model->tracks.count; i++) {
        brz_free(context, model->tracks.items[i].times);
    }
    ARRAY_FREE(context, &model->nodes);
    ARRAY_FREE(context, &model->looks);
    ARRAY_FREE(context, &model->joints);
    ARRAY_FREE(context, &model->clips);
    ARRAY_FREE(context, &model->tracks);
    ARRAY_FREE(context, &model->bonds);
    ARRAY_FREE(context, &model->warnings);
    brz_release_mesh(context, model->merged);
    brz_free(context, model->name);
    brz_free(context, model);
}

brz_status brz_give_model(Context *context, Model *model, brz_model *handle) {
    brz_status status = brz_handle_add(context, &brz_model_kind, model, &handle->bits);
    if (status != BRZ_OK) {
        brz_release_model(context, model);
    }
    return status;
}

Model *brz_resolve_model(Context *context, brz_model handle, const char *argument) {
    return brz_handle_resolve(context, &brz_model_kind, handle.bits, argument);
}

brz_status brz_add_node(Context *context, Model *model, const char *name, uint32_t parent,
                        const Affine *local, Mesh *mesh) {
    if (!ARRAY_RESERVE(context, &model->nodes, 1)) {
        return BRZ_ERROR_MEMORY;
    }
    ModelNode node = {.parent = parent, .joint = BRZ_NODE_NONE, .transform = *local};
    node.name = brz_copy_string(context, name ? name : "");
    if (!node.name) {
        return BRZ_ERROR_MEMORY;
    }
    node.use = brz_name_use(node.name);
    if (parent != BRZ_NODE_NONE) {
        node.use = node.use == BRZ_NODE_DRAWN ? model->nodes.items[parent].use : node.use;
        node.transform = affine_mul(&model->nodes.items[parent].transform, local);
    }
    Vec3 model_scale;
    node.pose = brz_affine_split(local, &node.scale);
    node.model_pose = brz_affine_split(&node.transform, &model_scale);
    node.mesh = mesh ? retain_mesh(mesh) : NULL;
    ARRAY_APPEND(&model->nodes, node);
    brz_release_mesh(context, model->merged);
    model->merged = NULL;
    for (uint32_t above = parent; above != BRZ_NODE_NONE;
         above = model->nodes.items[above].parent) {
        brz_release_mesh(context, model->nodes.items[above].merged);
        model->nodes.items[above].merged = NULL;
    }
    return BRZ_OK;
}

brz_status brz_add_look(Context *context, Model *model, const brz_model_look_def *def) {
    ModelLook look = brz_plain_look();
    look.name = (char *)def->name;
    look.color = def->color;
    look.opacity = def->opacity;
    look.roughness = def->roughness;
    look.metallic = def->metallic;
    look.alpha_mode = def->opacity < 1 ? BRZ_ALPHA_BLEND : BRZ_ALPHA_OPAQUE;
    LookImage *image = NULL;
    if (def->texture_path || def->texture) {
        image = brz_new_image(context, NULL, def->texture_path, def->texture,
                              (size_t)def->texture_size);
        if (!image) {
            return BRZ_ERROR_MEMORY;
        }
        look.maps[BRZ_MAP_COLOR] = brz_plain_map(image);
        look.images.items = &image;
        look.images.count = 1;
    }
    brz_status status = brz_copy_look(context, model, &look);
    brz_release_image(image);
    return status;
}

brz_status brz_copy_look(Context *context, Model *model, const ModelLook *look) {
    ModelLook copy;
    TRY(brz_clone_look(context, look, &copy));
    if (!ARRAY_PUSH(context, &model->looks, copy)) {
        brz_free_look(context, &copy);
        return BRZ_ERROR_MEMORY;
    }
    return BRZ_OK;
}

brz_status brz_add_warning(Context *context, Model *model, const char *format, ...) {
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (uint32_t i = 0; i < model->warnings.count; i++) {
        if (strcmp(model->warnings.items[i], text) == 0) {
            return BRZ_OK;
        }
    }
    char *copy =
        ARRAY_RESERVE(context, &model->warnings, 1) ? brz_copy_string(context, text) : NULL;
    if (!copy) {
        return BRZ_ERROR_MEMORY;
    }
    ARRAY_APPEND(&model->warnings, copy);
    return BRZ_OK;
}

brz_model_bond brz_transform_bond(brz_model_bond bond, const Affine *transform) {
    Vec3 normal = v3_normalize(v3_widen(bond.normal));
    Vec3 across = v3_perpendicular(normal);
    Vec3 spanned = v3_cross(affine_direction(transform, across),
                            affine_direction(transform, v3_cross(normal, across)));
    bond.centre = affine_point(transform, bond.centre);
    bond.normal = v3_narrow(brz_affine_normal(transform, normal));
    bond.area = (float)(bond.area * v3_length(spanned));
    return bond;
}

bool brz_node_is_under(const Model *model, uint32_t node, uint32_t ancestor) {
    if (ancestor == BRZ_NODE_NONE) {
        return true;
    }
    while (node != BRZ_NODE_NONE && node > ancestor) {
        node = model->nodes.items[node].parent;
    }
    return node == ancestor;
}

const ModelLook *brz_find_look(const Model *model, uint32_t material) {
    uint32_t index = material - model->first_material;
    return index < model->looks.count ? &model->looks.items[index] : NULL;
}

const ModelLook *brz_outer_look(const Model *model, const ModelLook *look) {
    for (uint32_t i = 0; look && i < model->looks.count; i++) {
        const ModelLook *other = &model->looks.items[i];
        size_t length = strlen(other->name);
        if (strncmp(look->name, other->name, length) == 0 &&
            strcmp(look->name + length, INNER_LOOK_ENDING) == 0) {
            return other;
        }
    }
    return look;
}
