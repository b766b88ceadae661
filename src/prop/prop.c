/* Making, moving, resetting and ending props, and sharing their kits. */
#include "prop/prop.h"

#include "geometry/model/skin.h"
#include "physics/material.h"
#include "physics/query.h"
#include "rigid/create.h"

#include <stdio.h>
#include <string.h>

const HandleKind brz_prop_kind = {"prop", NULL};

/* One warning for each kind of fault, so that a model of a thousand pieces sends few. */
static void warn_of_faults(Stage *stage, const Kit *kit, brz_event event) {
    for (uint32_t kind = 0; kind <= BRZ_PROP_FAULT_UNKNOWN_SURFACE; kind++) {
        const KitFault *first = NULL;
        uint32_t count = 0;
        for (uint32_t i = 0; i < kit->faults.count; i++) {
            if (kit->faults.items[i].kind == kind && count++ == 0) {
                first = &kit->faults.items[i];
            }
        }
        if (first) {
            char more[48] = "";
            char message[700];
            (void)snprintf(more, count > 1 ? sizeof more : 1, " (and %u more like it)", count - 1);
            (void)snprintf(message, sizeof message, "%s%s: %s", first->message, more,
                           first->remedy);
            event.name = message;
            event.index = BRZ_ERROR_FORMAT;
            brz_emit(stage, event);
        }
    }
}

static brz_status refuse_errors(const Kit *kit) {
    for (uint32_t i = 0; i < kit->faults.count; i++) {
        const KitFault *fault = &kit->faults.items[i];
        if (brz_fault_is_error(fault->kind)) {
            return FAIL(kit->context, BRZ_ERROR_FORMAT, "in model '%s', %s: %s",
                        kit->nodes.items[fault->node].model->name, fault->message, fault->remedy);
        }
    }
    return BRZ_OK;
}

static brz_status take_kit(Prop *prop, Model *const *models, uint32_t count) {
    Props *props = prop->props;
    for (uint32_t i = 0; i < props->kits.count; i++) {
        Kit *kit = props->kits.items[i];
        if (kit->models.count == count &&
            memcmp(kit->models.items, models, count * sizeof *models) == 0) {
            prop->kit = kit;
            kit->users++;
            return BRZ_OK;
        }
    }
    if (!ARRAY_RESERVE(props->stage->context, &props->kits, 1)) {
        return BRZ_ERROR_MEMORY;
    }
    TRY(brz_make_kit(props->stage->context, models, count, &prop->kit));
    prop->kit->users = 1;
    ARRAY_APPEND(&props->kits, prop->kit);
    TRY(refuse_errors(prop->kit));
    return brz_check_surfaces(prop->kit, props->stage->physics);
}

static void release_kit(Props *props, Kit *kit) {
    if (--kit->users > 0) {
        return;
    }
    brz_release_shape(props->stage->physics, kit->alive.shape);
    for (uint32_t i = 0; i < kit->parts.count; i++) {
        brz_release_shape(props->stage->physics, kit->parts.items[i].shape);
    }
    for (uint32_t i = 0; i < props->kits.count; i++) {
        if (props->kits.items[i] == kit) {
            ARRAY_SWAP_REMOVE(&props->kits, i);
        }
    }
    brz_free_kit(kit);
}

/* A render material may be called Wood.001. */
static Material *find_material(Physics *physics, const char *name) {
    if (!name || !*name) {
        return NULL;
    }
    char plain[128];
    (void)snprintf(plain, sizeof plain, "%.*s", (int)brz_name_length(name), name);
    Material *exact = brz_find_material(physics, name);
    return exact ? exact : brz_find_material(physics, plain);
}

static brz_status make_entity_settings(Prop *prop, const brz_rigid_def *given,
                                       PropSurface *surface) {
    brz_rigid_def def = brz_rigid_def_default();
    if (given) {
        /* The stamp goes with it, so the Rigid's own checks still see what the caller gave. */
        memcpy(&def, given, given->stamp.size < sizeof def ? given->stamp.size : sizeof def);
        def.stamp = given->stamp;
    }
    def.material.bits = surface->material->handle;
    def.user_data = def.user_data ? def.user_data : prop->def.user_data;
    if (def.group == 0) {
        def.group = prop->def.group;
        def.mask = prop->def.mask;
    }
    return brz_make_rigid_settings(prop->props->stage, &def, &surface->settings);
}

static brz_status choose_materials(Prop *prop, const brz_rigid_def *entity, Material *fallback) {
    const Kit *kit = prop->kit;
    Physics *physics = prop->props->stage->physics;
    prop->surfaces = NEW_ARRAY(kit->context, PropSurface, kit->surfaces.count);
    if (!prop->surfaces) {
        return BRZ_ERROR_MEMORY;
    }
    /* Main's surface is the prop's own, which pieces fall back on. */
    Material *own = find_material(physics, kit->alive.traits.surface);
    fallback = own ? own : fallback ? fallback : brz_default_material(physics);
    for (uint32_t i = 0; i < kit->surfaces.count; i++) {
        Material *material = find_material(physics, kit->surfaces.items[i].named);
        material = material ? material : find_material(physics, kit->surfaces.items[i].look);
        prop->surfaces[i].material = retain_material(material ? material : fallback);
    }
    if (entity) {
        TRY(make_entity_settings(prop, entity, &prop->surfaces[kit->alive.surface]));
    }
    for (uint32_t i = 0; i < kit->parts.count; i++) {
        const KitPart *part = &kit->parts.items[i];
        PropSurface *surface = &prop->surfaces[part->surface];
        if (!surface->settings &&
            role_of_part(kit, part, prop->def.all_entities) == BRZ_PROP_ENTITY) {
            TRY(make_entity_settings(prop, entity, surface));
        }
    }
    return BRZ_OK;
}

double brz_density_of_prop(const Prop *prop) {
    const KitPart *alive = &prop->kit->alive;
    if (prop->def.mass > 0) {
        return prop->def.mass / (alive->mass.mass * cube(prop->def.scale));
    }
    return part_mass(alive, prop->surfaces[alive->surface].material->def.density) /
           alive->mass.mass;
}

double brz_mass_of_prop(const Prop *prop) {
    const Kit *kit = prop->kit;
    double density = brz_density_of_prop(prop);
    if (!kit->is_assembled || prop->def.mass > 0) {
        return density * kit->alive.mass.mass * cube(prop->def.scale);
    }
    double sum = 0;
    for (uint32_t i = 0; i < kit->parts.count; i++) {
        const KitPart *part = &kit->parts.items[i];
        sum += kit->nodes.items[part->node].is_alive ? part_mass(part, density) : 0;
    }
    return sum * cube(prop->def.scale);
}

brz_status brz_set_up_part(Prop *prop, KitPart *part, Collider *trimmed, Pose pose, double scale,
                           double mass, BodySetup *setup, Visual *visual) {
    Pose frame = pose_scaled(part->frame, scale);
    *setup = (BodySetup){.material = prop->surfaces[part->surface].material,
                         .pose = pose_mul(pose, frame),
                         .mass = mass,
                         .moments = moments_of_part(part, scale, mass),
                         .layer = {prop->def.group, prop->def.mask},
                         .has_gravity = true};
    visual->mesh = part->mesh;
    visual->pose = pose_inverse(frame);
    visual->scale = v3_narrow(v3(scale, scale, scale));
    visual->lods = part->lods.items;
    visual->lod_count = part->lods.count;
    visual->user_data = prop->def.user_data;
    bool is_shared = !trimmed && scale == 1;
    if (is_shared && part->shape) {
        setup->shape = brz_retain_shape(part->shape);
        return BRZ_OK;
    }
    ShapePart hulls = {.kind = SHAPE_HULLS,
                       .collider = trimmed ? trimmed : part->collider,
                       .scale = v3(scale, scale, scale),
                       .pose = visual->pose};
    TRY(brz_create_shape(prop->props->stage->physics, &hulls, 1, &setup->shape));
    if (is_shared) {
        part->shape = brz_retain_shape(setup->shape);
    }
    return BRZ_OK;
}

static Motion motion_of(const Prop *prop) {
    return prop->def.motion == BRZ_MOTION_DYNAMIC  ? MOTION_DYNAMIC
           : prop->def.motion == BRZ_MOTION_STATIC ? MOTION_STATIC
                                                   : MOTION_KINEMATIC;
}

static brz_status make_body(Prop *prop) {
    Physics *physics = prop->props->stage->physics;
    KitPart *alive = &prop->kit->alive;
    double mass = brz_mass_of_prop(prop);
    if (!(mass > 0 && brz_density_of_prop(prop) > 0)) {
        return FAIL(prop->kit->context, BRZ_ERROR_ARGUMENT,
                    "the prop has no mass: its material's density is 0, and no mass is given");
    }
    Pose pose = pose_mul(pose_widen(prop->def.pose), pose_scaled(alive->pose, prop->def.scale));
    BodySetup setup;
    TRY(brz_set_up_part(prop, alive, NULL, pose, prop->def.scale, mass, &setup, &prop->visual));
    setup.motion = motion_of(prop);
    brz_status status = brz_create_body(physics, &setup, &prop->body);
    brz_release_shape(physics, setup.shape);
    TRY(status);
    prop->body->role = &brz_prop_body_role;
    prop->body->owner = prop;
    prop->visual.body = prop->body;
    return BRZ_OK;
}

static void free_prop(Prop *prop) {
    Stage *stage = prop->props->stage;
    Context *context = stage->context;
    if (prop->body) {
        brz_destroy_body(stage->physics, prop->body);
    }
    for (uint32_t i = 0; prop->surfaces && i < prop->kit->surfaces.count; i++) {
        brz_release_material(stage->physics, prop->surfaces[i].material);
        if (prop->surfaces[i].settings) {
            brz_release_rigid_settings(prop->surfaces[i].settings);
        }
    }
    if (prop->kit) {
        release_kit(prop->props, prop->kit);
    }
    brz_handle_remove(context, prop->handle);
    brz_release_mesh(context, prop->posed);
    brz_free(context, prop->surfaces);
    brz_free(context, prop->effect);
    brz_free(context, prop->joints);
    brz_free(context, prop->grips);
    brz_free(context, prop);
}

static brz_status build(Prop *prop, const brz_prop_def *def, Model *const *models,
                        Material *material) {
    Stage *stage = prop->props->stage;
    TRY(take_kit(prop, models, 1 + def->dead_model_count));
    TRY(choose_materials(prop, def->entity, material));
    prop->effect = brz_copy_string(stage->context, def->effect ? def->effect : "");
    prop->grips = NEW_ARRAY(stage->context, Grip, prop->kit->grabs.count + 1);
    if (!prop->effect || !prop->grips) {
        return BRZ_ERROR_MEMORY;
    }
    TRY(make_body(prop));
    TRY(brz_handle_add(stage->context, &brz_prop_kind, prop, &prop->handle));
    prop->visual.id = brz_take_id(stage, def->key);
    return brz_show_visual(stage, &prop->visual);
}

brz_status brz_create_prop(Props *props, const brz_prop_def *def, Model *const *models,
                           Material *material, Prop **prop) {
    Context *context = props->stage->context;
    if (!ARRAY_RESERVE(context, &props->all, 1) ||
        !ARRAY_RESERVE(context, &props->busy, props->all.count + 1 - props->busy.count)) {
        return BRZ_ERROR_MEMORY;
    }
    Prop *made = NEW(context, Prop);
    if (!made) {
        return BRZ_ERROR_MEMORY;
    }
    made->props = props;
    made->def = *def;
    made->def.dead_models = NULL;
    made->def.entity = NULL;
    made->def.effect = NULL;
    brz_status status = build(made, def, models, material);
    if (status != BRZ_OK) {
        free_prop(made);
        return status;
    }
    brz_add_body(props->stage->physics, made->body);
    made->slot = props->all.count;
    ARRAY_APPEND(&props->all, made);
    if (made->kit->users == 1) {
        warn_of_faults(props->stage, made->kit, event_of_prop(made, BRZ_EVENT_WARNING));
    }
    *prop = made;
    return BRZ_OK;
}

void brz_destroy_prop(Prop *prop) {
    Props *props = prop->props;
    brz_begin_batch(props->stage->physics);
    brz_let_go_of_all(prop);
    brz_clear_pieces(prop, true);
    brz_hide_visual(props->stage, &prop->visual);
    for (uint32_t i = 0; prop->is_busy && i < props->busy.count; i++) {
        if (props->busy.items[i] == prop) {
            memmove(&props->busy.items[i], &props->busy.items[i + 1],
                    (--props->busy.count - i) * sizeof prop);
        }
    }
    props->all.items[props->all.count - 1]->slot = prop->slot;
    ARRAY_SWAP_REMOVE(&props->all, prop->slot);
    free_prop(prop);
    brz_end_batch(props->stage->physics);
}

Pose brz_pose_of_prop(const Prop *prop) {
    if (prop->phase == PROP_DEAD) {
        return prop->death_pose;
    }
    Pose body = brz_read_body_pose(prop->props->stage->physics, prop->body);
    return pose_mul(body, pose_inverse(frame_of_prop(prop)));
}

void brz_move_prop(Prop *prop, Pose pose) {
    brz_touch_visual(prop->props->stage, &prop->visual);
    Physics *physics = prop->props->stage->physics;
    if (prop->def.motion == BRZ_MOTION_KINEMATIC) {
        brz_drive_body(physics, prop->body, pose_mul(pose, frame_of_prop(prop)));
    } else {
        brz_place_body(physics, prop->body, pose_mul(pose, frame_of_prop(prop)));
        brz_set_body_awake(physics, prop->body, prop->def.motion == BRZ_MOTION_DYNAMIC);
    }
}

static brz_status reset(void *subject, Command *command) {
    (void)command;
    Prop *prop = subject;
    Stage *stage = prop->props->stage;
    TRY(brz_show_visual(stage, &prop->visual));
    brz_let_go_of_all(prop);
    brz_place_body(stage->physics, prop->body,
                   pose_mul(pose_widen(prop->def.pose), frame_of_prop(prop)));
    brz_set_body_velocity(stage->physics, prop->body, (Velocity){0});
    if (prop->phase == PROP_DEAD) {
        brz_add_body(stage->physics, prop->body);
        brz_restore_joints(stage->physics, prop->body);
    }
    brz_set_body_awake(stage->physics, prop->body, prop->def.motion != BRZ_MOTION_STATIC);
    brz_clear_pieces(prop, false);
    prop->phase = PROP_ALIVE;
    prop->damage = 0;
    prop->knock = (Knock){.damage = 0};
    prop->is_lit = false;
    brz_emit(stage, event_of_prop(prop, BRZ_EVENT_RESET));
    return BRZ_OK;
}

brz_status brz_reset_prop(Prop *prop) {
    Command command = {.kind = COMMAND_PROP_RESET, .id = prop->visual.id};
    return brz_issue_command(prop->props->stage, command, reset, prop);
}

brz_status brz_pose_character(Prop *prop, const Affine *joints) {
    const Kit *kit = prop->kit;
    const Model *model = kit->models.items[0];
    Mesh *posed;
    TRY(brz_pose_nodes(kit->context, model, kit->alive_nodes.items, kit->alive_nodes.count, joints,
                       kit->alive.pose, &posed));
    prop->joints =
        prop->joints ? prop->joints : NEW_ARRAY(kit->context, Affine, model->joints.count);
    if (!prop->joints) {
        brz_release_mesh(kit->context, posed);
        return BRZ_ERROR_MEMORY;
    }
    memcpy(prop->joints, joints, model->joints.count * sizeof *joints);
    if (prop->posed) {
        /* The renderer keeps its mesh, and uploads the vertices. */
        memcpy(prop->posed->positions, posed->positions, posed->vertex_count * sizeof(brz_vec3));
        memcpy(prop->posed->normals, posed->normals, posed->vertex_count * sizeof(brz_vec3));
        prop->posed->bounds = posed->bounds;
        brz_release_mesh(kit->context, posed);
    } else {
        prop->visual.mesh = prop->posed = posed;
        prop->visual.lod_count = 0; /* they have not been posed */
    }
    brz_mark_visual_changed(prop->props->stage, &prop->visual, 0, prop->posed->vertex_count);
    return BRZ_OK;
}

static void init_props(void *state, Stage *stage) {
    ((Props *)state)->stage = stage;
}

static void free_props(void *state) {
    Props *props = state;
    props->busy.count = 0;
    brz_begin_batch(props->stage->physics);
    while (props->all.count > 0) {
        brz_destroy_prop(props->all.items[props->all.count - 1]);
    }
    brz_end_batch(props->stage->physics);
    ARRAY_FREE(props->stage->context, &props->all);
    ARRAY_FREE(props->stage->context, &props->busy);
    ARRAY_FREE(props->stage->context, &props->kits);
}

const Component brz_props_component = {
    .size = sizeof(Props),
    .init = init_props,
    .free = free_props,
    .phases = {[PHASE_DAMAGE] = brz_burn_fuses, [PHASE_FADE] = brz_drop_idle_props},
    .decisions = {[PHASE_BREAK] = brz_bury_props}};
