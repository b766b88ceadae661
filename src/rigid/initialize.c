/* Creating, editing and initializing Rigids. */
#include "rigid/internal.h"

#include "base/random.h"
#include "rigid/ignored.h"
#include "rigid/mixture.h"
#include "rigid/standing.h"

brz_simulation brz_first_simulation(const Rigid *rigid) {
    const Adoption *adoption = adoption_of(rigid);
    if (def_of(rigid)->simulation != BRZ_SIMULATION_AUTO) {
        return def_of(rigid)->simulation;
    }
    Motion motion = adoption ? adoption->original.motion : MOTION_DYNAMIC;
    return motion == MOTION_STATIC      ? BRZ_SIMULATION_STATIC
           : motion == MOTION_KINEMATIC ? BRZ_SIMULATION_KINEMATIC
                                        : BRZ_SIMULATION_DYNAMIC;
}

static brz_status check_source(const RigidSettings *settings) {
    static const char *const objects[] = {"", "a mesh root", "a skinned mesh", "a nested cluster"};
    Context *context = settings->stage->context;
    const brz_rigid_def *def = &settings->def;
    if (def->object != BRZ_OBJECT_MESH && !settings->model) {
        return FAIL(context, BRZ_ERROR_ARGUMENT, "brz_rigid_def.model is null, but %s needs one",
                    objects[def->object]);
    }
    if (!settings->mesh && !settings->model && def->body.bits == 0) {
        return FAIL(context, BRZ_ERROR_ARGUMENT, "brz_rigid_def needs a mesh, a model or a body");
    }
    if (def->object == BRZ_OBJECT_SKINNED_MESH && settings->model->joints.count == 0) {
        return FAIL(context, BRZ_ERROR_ARGUMENT,
                    "brz_rigid_def.model has no joints, but a skinned mesh needs them");
    }
    return BRZ_OK;
}

static brz_status fail_for_want_of_meshes(const Rigid *rigid) {
    return FAIL(stage_of(rigid)->context, BRZ_ERROR_MESH,
                "brz_rigid_def.model '%s' has no mesh that can be used",
                rigid->settings->model->name);
}

static brz_status find_mesh(Rigid *rigid, Mesh **mesh) {
    const RigidSettings *settings = rigid->settings;
    Context *context = stage_of(rigid)->context;
    if (!settings->model && !settings->mesh) {
        return brz_mesh_from_body(stage_of(rigid)->physics, rigid->body, mesh);
    }
    *mesh = settings->mesh;
    if (settings->model) {
        TRY(settings->def.node == BRZ_NODE_NONE
                ? brz_merge_model(context, settings->model, mesh)
                : brz_merge_under(context, settings->model, settings->def.node, mesh));
    }
    retain_mesh(*mesh);
    return BRZ_OK;
}

static brz_status take_cluster_form(Rigid *rigid, RigidForm wanted) {
    FormList forms = {0};
    brz_status status = brz_list_cluster_form(rigid, rigid->settings->model, wanted.node,
                                              v3(0, 0, 0), wanted.scale, &forms);
    if (status == BRZ_OK && forms.count == 0) {
        status = fail_for_want_of_meshes(rigid);
    } else if (status == BRZ_OK) {
        RigidForm form = brz_form_of_child(&forms.items[0]);
        form.pose = wanted.pose;
        brz_give_form(rigid, &form);
    }
    brz_free_forms(stage_of(rigid)->context, &forms);
    return status;
}

/* Gives it the geometry that its def names, unless it has that already. */
static brz_status take_form(Rigid *rigid) {
    const brz_rigid_def *def = def_of(rigid);
    RigidForm form = {
        .pose = pose_widen(def->pose), .scale = v3_widen(def->scale), .node = def->node};
    if (rigid->visual.mesh) {
        return BRZ_OK;
    }
    if (rigid->object == BRZ_OBJECT_NESTED_CLUSTER) {
        return take_cluster_form(rigid, form);
    }
    TRY(find_mesh(rigid, &form.mesh));
    brz_give_form(rigid, &form);
    brz_release_mesh(stage_of(rigid)->context, form.mesh);
    return def->mesh_input == BRZ_MESH_INPUT_AT_DEMOLITION ? BRZ_OK : brz_weigh_rigid(rigid);
}

/* Takes it from inert to whole, but for its body. */
static brz_status come_alive(Rigid *rigid) {
    const brz_rigid_def *def = def_of(rigid);
    const Adoption *adoption = adoption_of(rigid);
    if (def->mass_source == BRZ_MASS_GIVEN) {
        rigid->own_mass = def->mass;
    } else if (def->mass_source == BRZ_MASS_AUTO && adoption) {
        rigid->own_mass = adoption->original.mass;
    }
    rigid->phase = BRZ_RIGID_WHOLE;
    rigid->simulation = (uint8_t)brz_first_simulation(rigid);
    rigid->demolition = (uint8_t)def->demolition;
    rigid->is_unyielding = def->unyielding;
    rigid->is_activatable = def->activatable;
    rigid->born = stage_of(rigid)->time;
    rigid->home = adoption ? adoption->original.pose : rigid->visual.pose;
    if (is_root(rigid)) {
        return BRZ_OK;
    }
    TRY(brz_mix_materials(rigid, rigid->parent != NULL));
    TRY(brz_prepare_rigid(rigid));
    brz_note_standing_change(rigid);
    return brz_show_visual(stage_of(rigid), &rigid->visual);
}

void brz_start_moving(Rigid *rigid) {
    const brz_rigid_def *def = def_of(rigid);
    Velocity velocity = {def->velocity, def->angular_velocity};
    if (v3_length(velocity.linear) == 0 && v3_length(velocity.angular) == 0) {
        if (adoption_of(rigid) && rigid->simulation == BRZ_SIMULATION_DYNAMIC) {
            brz_set_body_velocity(stage_of(rigid)->physics, rigid->body,
                                  adoption_of(rigid)->original.velocity);
        }
        return;
    }
    if (rigid->parent) {
        Vec3 arm = v3_sub(brz_centre_of_rigid(rigid), rigid->parent->home.position);
        velocity = shift_velocity(velocity, arm);
    }
    brz_set_rigid_velocity(rigid, velocity);
}

static brz_status enter_world(Rigid *rigid) {
    TRY(brz_unstow_rigid(rigid, brz_first_simulation(rigid)));
    brz_start_moving(rigid);
    return BRZ_OK;
}

static brz_status make_whole(RigidSettings *settings, const RigidForm *form, uint64_t id,
                             Rigid *parent, Rigid **made) {
    Rigid *rigid = brz_allocate_rigid(settings, id);
    if (!rigid) {
        return BRZ_ERROR_MEMORY;
    }
    brz_give_form(rigid, form);
    bool is_late = settings->def.mesh_input == BRZ_MESH_INPUT_AT_DEMOLITION;
    brz_status status = is_late ? BRZ_OK : brz_weigh_rigid(rigid);
    status = status == BRZ_OK ? brz_enlist_rigid(rigid, parent) : status;
    status = status == BRZ_OK ? come_alive(rigid) : status;
    if (status != BRZ_OK) {
        brz_destroy_rigid(rigid);
        return status;
    }
    *made = rigid;
    return BRZ_OK;
}

brz_status brz_create_rigid_from_form(RigidSettings *settings, const RigidForm *form, uint64_t id,
                                      Rigid **rigid) {
    return make_whole(settings, form, id, NULL, rigid);
}

brz_status brz_add_member(Rigid *root, const RigidForm *form, Rigid **member) {
    RigidForm placed = *form;
    placed.pose = pose_mul(root->home, form->pose);
    uint64_t id = mix_seeds(root->visual.id, brz_count_children(root));
    return make_whole(root->settings, &placed, id, root, member);
}

static brz_status add_members(Rigid *root, const FormList *forms, bool make_bodies) {
    if (forms->count == 0) {
        return fail_for_want_of_meshes(root);
    }
    for (uint32_t i = 0; i < forms->count; i++) {
        RigidForm form = brz_form_of_child(&forms->items[i]);
        Rigid *member;
        TRY(brz_add_member(root, &form, &member));
        if (make_bodies) {
            TRY(enter_world(member));
        }
    }
    return BRZ_OK;
}

static brz_status list_members(const Rigid *root, FormList *forms) {
    const brz_rigid_def *def = def_of(root);
    return brz_list_mesh_forms(root, root->settings->model, def->node, v3_widen(def->scale), forms);
}

static brz_status initialize_root(Rigid *root, bool make_bodies) {
    FormList forms = {0};
    brz_status status = come_alive(root);
    status = status == BRZ_OK ? list_members(root, &forms) : status;
    status = status == BRZ_OK ? add_members(root, &forms, make_bodies) : status;
    brz_free_forms(stage_of(root)->context, &forms);
    return status;
}

static brz_status initialize_single(Rigid *rigid, bool make_bodies) {
    Stage *stage = stage_of(rigid);
    if (adoption_of(rigid)) {
        if (!brz_body_is_reachable(stage->physics, rigid->body)) {
            return FAIL(stage->context, BRZ_ERROR_STATE, "the adopted body has left the world");
        }
        adoption_of(rigid)->original = brz_read_body(stage->physics, rigid->body);
    }
    TRY(take_form(rigid));
    if (rigid->object == BRZ_OBJECT_SKINNED_MESH) {
        TRY(brz_start_skin(rigid));
    }
    TRY(come_alive(rigid));
    if (!adoption_of(rigid)) {
        return make_bodies ? enter_world(rigid) : BRZ_OK;
    }
    TRY(brz_take_over_body(rigid));
    const brz_rigid_def *def = def_of(rigid);
    if (v3_length(def->velocity) + v3_length(def->angular_velocity) > 0) {
        brz_start_moving(rigid);
    }
    if (!make_bodies) {
        brz_stow_rigid(rigid, NULL);
    }
    return BRZ_OK;
}

static void make_inert(Rigid *rigid) {
    brz_destroy_pieces(rigid);
    brz_hide_visual(stage_of(rigid), &rigid->visual);
    if (!adoption_of(rigid)) {
        brz_drop_rigid_body(rigid, false);
    }
    brz_drop_prepared(rigid, false);
    brz_free_skin(rigid);
    brz_drop_form(rigid);
    rigid->visual.body = NULL;
    rigid->phase = BRZ_RIGID_INERT;
    rigid->own_mass = 0;
}

brz_status brz_initialize_rigid(Rigid *rigid, bool make_bodies) {
    if (rigid->phase != BRZ_RIGID_INERT) {
        return FAIL(stage_of(rigid)->context, BRZ_ERROR_STATE, "the Rigid is initialized already");
    }
    brz_status status = is_root(rigid) ? initialize_root(rigid, make_bodies)
                                       : initialize_single(rigid, make_bodies);
    if (status != BRZ_OK) {
        make_inert(rigid);
        return status;
    }
    brz_warn_of_ignored_fields(rigid);
    return BRZ_OK;
}

static brz_status make_solids_early(Rigid *rigid) {
    if (!is_root(rigid)) {
        return take_form(rigid);
    }
    FormList forms = {0};
    brz_status status = list_members(rigid, &forms);
    brz_free_forms(stage_of(rigid)->context, &forms);
    return status;
}

/* Applies its settings to an inert Rigid that has no form and no body. */
static brz_status configure(Rigid *rigid) {
    const brz_rigid_def *def = def_of(rigid);
    rigid->object = (uint8_t)def->object;
    rigid->visual.pose = pose_widen(def->pose);
    rigid->visual.user_data = def->user_data;
    if (def->body.bits != 0) {
        Body *body = brz_resolve_body(stage_of(rigid)->physics, def->body, "brz_rigid_def.body");
        TRY(body ? brz_adopt_body(rigid, body) : BRZ_ERROR_HANDLE);
    }
    if (def->initialization == BRZ_INITIALIZATION_AT_ONCE) {
        return brz_initialize_rigid(rigid, true);
    }
    if (def->mesh_input == BRZ_MESH_INPUT_AT_CREATION) {
        TRY(make_solids_early(rigid));
    }
    return brz_watch_rigid(rigid);
}

static brz_status make_empty_root(Rigid *root) {
    root->object = BRZ_OBJECT_MESH_ROOT;
    root->visual.pose = pose_widen(def_of(root)->pose);
    TRY(come_alive(root));
    brz_warn_of_ignored_fields(root);
    return BRZ_OK;
}

static brz_status create(Stage *stage, const brz_rigid_def *def, uint64_t id,
                         brz_status (*set_up)(Rigid *rigid), Rigid **made) {
    RigidSettings *settings;
    TRY(brz_make_rigid_settings(stage, def, &settings));
    uint64_t ids_taken = stage->ids_taken;
    brz_status status = set_up == configure ? check_source(settings) : BRZ_OK;
    Rigid *rigid = NULL;
    if (status == BRZ_OK) {
        rigid = brz_allocate_rigid(settings, id != 0 ? id : brz_take_id(stage, settings->def.key));
        status = rigid ? brz_enlist_rigid(rigid, NULL) : BRZ_ERROR_MEMORY;
    }
    brz_release_rigid_settings(settings);
    status = status == BRZ_OK ? set_up(rigid) : status;
    if (status == BRZ_OK) {
        *made = rigid;
        return BRZ_OK;
    }
    if (rigid) {
        brz_destroy_rigid(rigid);
    }
    stage->ids_taken = ids_taken;
    return status;
}

brz_status brz_create_rigid(Stage *stage, const brz_rigid_def *def, uint64_t id, Rigid **rigid) {
    return create(stage, def, id, configure, rigid);
}

brz_status brz_create_empty_root(Stage *stage, const brz_rigid_def *def, uint64_t id,
                                 Rigid **root) {
    return create(stage, def, id, make_empty_root, root);
}

static brz_status swap_settings(Rigid *rigid, RigidSettings *settings) {
    brz_end_adoption(rigid);
    brz_drop_form(rigid);
    rigid->settings = settings;
    return configure(rigid);
}

brz_status brz_edit_rigid(Rigid *rigid, const brz_rigid_def *def) {
    Context *context = stage_of(rigid)->context;
    RigidSettings *before = rigid->settings;
    if (rigid->phase != BRZ_RIGID_INERT) {
        return FAIL(context, BRZ_ERROR_STATE, "a Rigid cannot be edited once it is initialized");
    }
    RigidSettings *settings;
    TRY(brz_make_rigid_settings(stage_of(rigid), def, &settings));
    brz_status status = check_source(settings);
    if (status == BRZ_OK && settings->def.key != before->def.key) {
        status = FAIL(context, BRZ_ERROR_ARGUMENT, "brz_rigid_def.key cannot be edited");
    }
    status = status == BRZ_OK ? swap_settings(rigid, settings) : status;
    if (status != BRZ_OK && rigid->settings != before) {
        brz_error error = context->error;
        (void)swap_settings(rigid, before);
        context->error = error;
    }
    brz_release_rigid_settings(status == BRZ_OK ? before : settings);
    return status;
}
