/* The Rigid's def: defaults, ranges, and the combinations that cannot work. */
#include "rigid/internal.h"

#include "impact/burden.h"
#include "physics/material.h"
#include "rigid/mixture.h"

static const brz_rigid_def defaults = {
    .pose.rotation.w = 1,
    .scale = {1, 1, 1},
    .node = BRZ_NODE_NONE,
    .use_gravity = 1,
    .dampening = 1,
    .solidity = 1,
    .depth = 1,
    .safe_time = 0.2F,
    .min_size = 0.1F,
    .reference_adds_rigid = 1,
    .reference_inherits_scale = 1,
    .depth_fade = 0.5F,
    .caching_count = 3,
    .max_damage = 100,
    .damage_multiplier = 1,
    .lifetime = 7,
    .lifetime_variation = 3,
    .fade_time = 5,
};

#define ANY(name, kind) FIELD_ANY(brz_rigid_def, name, kind)
#define CHOICE(name, last) FIELD(brz_rigid_def, name, UINT, 0, last)
#define AMOUNT(name) FIELD(brz_rigid_def, name, FLOAT, 0, HUGE_VALUE)

static const DefField fields[] = {
    ANY(key, UINT64),
    ANY(pose, POSE),
    ANY(scale, VEC3),
    ANY(velocity, DVEC3),
    ANY(angular_velocity, DVEC3),
    ANY(node, BITS),
    FIELD(brz_rigid_def, reference_count, UINT, 0, 100000),
    CHOICE(initialization, BRZ_INITIALIZATION_BY_CALL),
    CHOICE(simulation, BRZ_SIMULATION_STATIC),
    CHOICE(object, BRZ_OBJECT_NESTED_CLUSTER),
    CHOICE(mass_source, BRZ_MASS_GIVEN),
    AMOUNT(mass),
    CHOICE(collider, BRZ_COLLIDER_TRIANGLES),
    ANY(group, BITS),
    ANY(mask, BITS),
    ANY(use_gravity, BOOL),
    FIELD(brz_rigid_def, dampening, FLOAT, 0, 10),
    AMOUNT(activation_velocity),
    AMOUNT(activation_offset),
    AMOUNT(activation_damage),
    ANY(activate_by_activator, BOOL),
    ANY(activate_by_impact, BOOL),
    ANY(activate_by_connectivity, BOOL),
    ANY(unyielding, BOOL),
    ANY(activatable, BOOL),
    CHOICE(demolition, BRZ_DEMOLITION_LOCAL),
    AMOUNT(solidity),
    FIELD(brz_rigid_def, depth, UINT, 0, 1000),
    AMOUNT(safe_time),
    AMOUNT(min_size),
    ANY(only_when_visible, BOOL),
    ANY(slice_by_blade, BOOL),
    ANY(reference_adds_rigid, BOOL),
    ANY(reference_inherits_scale, BOOL),
    FIELD(brz_rigid_def, amount_variation, FLOAT, 0, 1),
    FIELD(brz_rigid_def, depth_fade, FLOAT, 0, 1),
    CHOICE(mesh_input, BRZ_MESH_INPUT_AT_DEMOLITION),
    CHOICE(piece_collider, BRZ_COLLIDER_NONE),
    AMOUNT(piece_collider_size),
    ANY(piece_group, BITS),
    ANY(piece_mask, BITS),
    CHOICE(caching, BRZ_CACHING_BY_PIECES),
    FIELD(brz_rigid_def, caching_count, UINT, 1, 100000),
    ANY(skip_first_demolition, BOOL),
    ANY(reuse_pieces, BOOL),
    ANY(use_damage, BOOL),
    FIELD(brz_rigid_def, max_damage, FLOAT, TINY, HUGE_VALUE),
    ANY(collect_damage, BOOL),
    AMOUNT(damage_multiplier),
    CHOICE(fade, BRZ_FADE_DESTROY),
    AMOUNT(lifetime),
    AMOUNT(lifetime_variation),
    AMOUNT(fade_time),
    AMOUNT(fade_size),
    FIELD(brz_rigid_def, mapping_count, UINT, 0, 256),
    FIELD(brz_rigid_def, reserved, UINT, 0, 0),
};

const DefType brz_rigid_def_type = DEF_TYPE(brz_rigid_def, defaults, fields);

typedef struct Conflict {
    bool holds;
    const char *message;
} Conflict;

static brz_status refuse_first(Context *context, const Conflict *conflicts, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (conflicts[i].holds) {
            return FAIL(context, BRZ_ERROR_ARGUMENT, "brz_rigid_def.%s", conflicts[i].message);
        }
    }
    return BRZ_OK;
}

static bool is_zero(Vec3 v) {
    return v.x == 0 && v.y == 0 && v.z == 0;
}

static brz_status check_body_settings(Context *context, const brz_rigid_def *def) {
    bool adopts = def->body.bits != 0;
    bool has_model = def->model.bits != 0;
    bool is_fixed =
        def->simulation == BRZ_SIMULATION_STATIC || def->simulation == BRZ_SIMULATION_KINEMATIC;
    bool is_free =
        def->simulation == BRZ_SIMULATION_AUTO || def->simulation == BRZ_SIMULATION_DYNAMIC;
    bool is_skinned = def->object == BRZ_OBJECT_SKINNED_MESH;
    const Conflict conflicts[] = {
        {def->scale.x == 0 || def->scale.y == 0 || def->scale.z == 0, "scale has a component of 0"},
        {has_model && def->mesh.bits != 0, "mesh and model are both set: give one"},
        {!has_model && def->node != BRZ_NODE_NONE, "node is set, but model is not"},
        {is_skinned && def->node != BRZ_NODE_NONE,
         "node is set, but a skinned mesh is all of its model"},
        {adopts && def->object == BRZ_OBJECT_MESH_ROOT, "body is set, but a mesh root has no body"},
        {adopts && !has_model && def->mesh.bits == 0 &&
             v3_distance(v3_widen(def->scale), v3(1, 1, 1)) > 0,
         "scale is set, but the mesh comes from the adopted body's shape"},
        {adopts && def->collider != BRZ_COLLIDER_MESH,
         "collider is set, but an adopted body keeps its shape"},
        {adopts && (v3_length(def->pose.position) > 0 || fabsf(def->pose.rotation.w) < 1),
         "pose is set, but an adopted body keeps its own"},
        {def->mass_source == BRZ_MASS_GIVEN && def->mass <= 0,
         "mass must be more than 0 with BRZ_MASS_GIVEN"},
        {def->mass_source != BRZ_MASS_GIVEN && def->mass > 0,
         "mass is set, but mass_source is not BRZ_MASS_GIVEN"},
        {def->collider == BRZ_COLLIDER_TRIANGLES && !is_fixed,
         "collider is BRZ_COLLIDER_TRIANGLES, which needs a static or kinematic simulation"},
        {def->collider == BRZ_COLLIDER_TRIANGLES && is_skinned,
         "collider is BRZ_COLLIDER_TRIANGLES, which a skinned mesh cannot use"},
        {!is_free && !(is_zero(def->velocity) && is_zero(def->angular_velocity)),
         "velocity or angular_velocity is set, which needs a dynamic simulation"},
        {def->group == 0 && def->mask != 0, "mask is set, but group is 0"},
        {def->piece_group == 0 && def->piece_mask != 0, "piece_mask is set, but piece_group is 0"},
    };
    return refuse_first(context, conflicts, COUNT_OF(conflicts));
}

static brz_status check_breaking_settings(Context *context, const brz_rigid_def *def) {
    bool is_prepared =
        def->demolition == BRZ_DEMOLITION_PRECACHE || def->demolition == BRZ_DEMOLITION_PREFRAGMENT;
    bool is_reference = def->demolition == BRZ_DEMOLITION_REFERENCE;
    bool is_skinned = def->object == BRZ_OBJECT_SKINNED_MESH;
    bool is_late = def->mesh_input == BRZ_MESH_INPUT_AT_DEMOLITION;
    bool has_own_body = def->body.bits == 0;
    bool weighs_solid = def->mass_source == BRZ_MASS_BY_DENSITY ||
                        (def->mass_source == BRZ_MASS_AUTO && has_own_body);
    bool is_local = def->demolition == BRZ_DEMOLITION_LOCAL;
    bool is_cached = def->caching != BRZ_CACHING_OFF || def->skip_first_demolition;
    const Conflict conflicts[] = {
        {is_reference && def->reference_count == 0,
         "references is empty, but demolition is BRZ_DEMOLITION_REFERENCE"},
        {!is_reference && def->reference_count > 0,
         "references is set, but demolition is not BRZ_DEMOLITION_REFERENCE"},
        {def->reference_count > 0 && !def->references,
         "references is null, but reference_count is not 0"},
        {def->slice_by_blade && def->demolition == BRZ_DEMOLITION_NONE,
         "slice_by_blade is on, but demolition is BRZ_DEMOLITION_NONE"},
        {is_cached && def->demolition != BRZ_DEMOLITION_RUNTIME,
         "caching and skip_first_demolition need BRZ_DEMOLITION_RUNTIME"},
        {is_skinned && (is_prepared || is_cached || def->reuse_pieces),
         "object is a skinned mesh, which breaks in the pose of the moment: it cannot be "
         "precached, "
         "prefragmented or cached, nor reuse pieces"},
        {def->object == BRZ_OBJECT_NESTED_CLUSTER && (is_cached || is_late),
         "object is a nested cluster, whose pieces exist already: it takes no caching and no late "
         "mesh_input"},
        {is_late && (is_prepared || (has_own_body && def->collider == BRZ_COLLIDER_MESH) ||
                     (weighs_solid && def->simulation != BRZ_SIMULATION_STATIC)),
         "mesh_input is AT_DEMOLITION, but the solid is needed at initialization, for prepared "
         "pieces, a mesh collider or a mass by density"},
        {is_local && (is_skinned || def->object == BRZ_OBJECT_NESTED_CLUSTER),
         "object must be a mesh or a mesh root, with BRZ_DEMOLITION_LOCAL"},
        {is_local && def->reuse_pieces,
         "reuse_pieces is on, but with BRZ_DEMOLITION_LOCAL pieces follow from the hits"},
        {is_local && def->max_damage != defaults.max_damage,
         "max_damage is set, but with BRZ_DEMOLITION_LOCAL damage never breaks all of it"},
        {is_late && def->mapping_count > 0,
         "mappings need the solid at initialization, but mesh_input is AT_DEMOLITION"},
        {def->collect_damage && !def->use_damage, "collect_damage needs use_damage"},
        {def->activation_damage > 0 && !def->use_damage, "activation_damage needs use_damage"},
    };
    return refuse_first(context, conflicts, COUNT_OF(conflicts));
}

brz_status brz_check_rigid_def(Context *context, const brz_rigid_def *def) {
    TRY(check_body_settings(context, def));
    return check_breaking_settings(context, def);
}

static brz_status resolve_materials(RigidSettings *settings, const brz_rigid_def *def) {
    Physics *physics = settings->stage->physics;
    Material *material = brz_default_material(physics);
    if (def->material.bits != 0) {
        material = brz_resolve_material(physics, def->material, "brz_rigid_def.material");
    } else if (def->body.bits != 0) {
        const Body *body = brz_resolve_body(physics, def->body, "brz_rigid_def.body");
        material = !body ? NULL : body->material ? body->material : material;
    }
    Material *contact = material;
    if (material && def->contact_material.bits != 0) {
        contact =
            brz_resolve_material(physics, def->contact_material, "brz_rigid_def.contact_material");
    }
    if (!contact) {
        return BRZ_ERROR_HANDLE;
    }
    settings->material = retain_material(material);
    settings->contact_material = retain_material(contact);
    return BRZ_OK;
}

static brz_status resolve_model(Context *context, brz_model handle, const char *name,
                                Model **model) {
    if (handle.bits == 0) {
        return BRZ_OK;
    }
    *model = brz_resolve_model(context, handle, name);
    return *model && retain_model(*model) ? BRZ_OK : BRZ_ERROR_HANDLE;
}

static brz_status resolve_geometry(RigidSettings *settings, const brz_rigid_def *def) {
    Context *context = settings->stage->context;
    if (def->mesh.bits != 0) {
        settings->mesh = brz_resolve_mesh(context, def->mesh, "brz_rigid_def.mesh");
        if (!settings->mesh) {
            return BRZ_ERROR_HANDLE;
        }
        retain_mesh(settings->mesh);
    }
    TRY(resolve_model(context, def->model, "brz_rigid_def.model", &settings->model));
    if (def->node != BRZ_NODE_NONE) {
        TRY(brz_check_index(context, "brz_rigid_def.node", def->node,
                            settings->model->nodes.count));
    }
    if (def->reference_count == 0) {
        return BRZ_OK;
    }
    settings->references = NEW_ARRAY(context, Model *, def->reference_count);
    if (!settings->references) {
        return BRZ_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < def->reference_count; i++) {
        TRY(resolve_model(context, def->references[i], "an entry of brz_rigid_def.references",
                          &settings->references[i]));
    }
    return BRZ_OK;
}

static brz_status fill_settings(RigidSettings *settings) {
    Context *context = settings->stage->context;
    brz_rigid_def *def = &settings->def;
    TRY(brz_copy_fracture_def(context, def->fracture, &settings->fracture));
    const brz_fracture_def *fracture = &settings->fracture;
    const Conflict conflicts[] = {
        {fracture->scale.x != 1 || fracture->scale.y != 1 || fracture->scale.z != 1,
         "fracture has a scale: set brz_rigid_def.scale instead"},
        {!fracture->colliders, "fracture has colliders off: set piece_collider instead"},
        {def->stress && def->demolition == BRZ_DEMOLITION_NONE,
         "stress is set, but demolition is BRZ_DEMOLITION_NONE"},
    };
    TRY(refuse_first(context, conflicts, COUNT_OF(conflicts)));
    TRY(resolve_materials(settings, def));
    TRY(resolve_geometry(settings, def));
    TRY(brz_make_mappings(settings, def));
    def->mappings = NULL;
    TRY(def->stress ? brz_read_stress_def(context, def->stress, &settings->stress) : BRZ_OK);
    settings->has_stress = def->stress != NULL;
    def->stress = NULL;
    def->fracture = NULL;
    def->references = NULL;
    return BRZ_OK;
}

brz_status brz_make_rigid_settings(Stage *stage, const brz_rigid_def *def,
                                   RigidSettings **settings) {
    RigidSettings wanted = {.stage = stage, .users = 1};
    TRY(brz_def_read(stage->context, &brz_rigid_def_type, def, &wanted.def));
    TRY(brz_check_rigid_def(stage->context, &wanted.def));
    RigidSettings *made = NEW(stage->context, RigidSettings);
    if (!made) {
        return BRZ_ERROR_MEMORY;
    }
    *made = wanted;
    stage->has_local_damage |= wanted.def.demolition == BRZ_DEMOLITION_LOCAL;
    brz_status status = fill_settings(made);
    if (status != BRZ_OK) {
        brz_release_rigid_settings(made);
        return status;
    }
    *settings = made;
    return BRZ_OK;
}

void brz_release_rigid_settings(RigidSettings *settings) {
    if (!settings || --settings->users > 0) {
        return;
    }
    Context *context = settings->stage->context;
    for (uint32_t i = 0; settings->references && i < settings->def.reference_count; i++) {
        brz_release_model(context, settings->references[i]);
    }
    brz_free(context, settings->references);
    brz_release_mappings(settings);
    brz_release_model(context, settings->model);
    brz_release_mesh(context, settings->mesh);
    brz_release_material(settings->stage->physics, settings->material);
    brz_release_material(settings->stage->physics, settings->contact_material);
    brz_free_fracture_def(context, &settings->fracture);
    brz_free(context, settings);
}
