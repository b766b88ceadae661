/* Turns a model's nodes into the forms of Rigids: for roots, references and nested clusters. */
#include "rigid/internal.h"

/* A sliver is thinner than this, m, and has less than this share of an average part's room. No
 * solver could hold such a crumb between its neighbours. */
#define SLIVER_THICKNESS 1e-3
#define SLIVER_SHARE 1e-5

RigidForm brz_form_of_child(const ChildForm *child) {
    RigidForm form = child->form;
    form.mass = child->has_mass ? &child->mass : NULL;
    return form;
}

static void release_form(Context *context, const ChildForm *child) {
    brz_release_mesh(context, child->form.mesh);
    brz_release_collider(context, child->form.collider);
}

void brz_free_forms(Context *context, FormList *forms) {
    for (uint32_t i = 0; i < forms->count; i++) {
        release_form(context, &forms->items[i]);
    }
    ARRAY_FREE(context, forms);
}

/* Takes over the child's references, also when it fails. */
static brz_status push_form(Context *context, FormList *forms, const ChildForm *child) {
    if (ARRAY_PUSH(context, forms, *child)) {
        return BRZ_OK;
    }
    release_form(context, child);
    return BRZ_ERROR_MEMORY;
}

static bool is_drawn(const Model *model, uint32_t node) {
    return model->nodes.items[node].mesh && model->nodes.items[node].use == BRZ_NODE_DRAWN;
}

/* Shares the node's mesh, unless an uneven scale would shear it. */
static brz_status place_node(Context *context, Model *model, uint32_t node, Vec3 scale,
                             RigidForm *form) {
    Pose pose = model->nodes.items[node].model_pose;
    *form = (RigidForm){.pose = pose, .scale = scale, .node = node};
    form->pose.position = v3_mul(pose.position, scale);
    if ((scale.x == scale.y && scale.y == scale.z) || fabs(pose.rotation.w) == 1) {
        TRY(brz_place_node(context, model, node, &form->mesh));
        retain_mesh(form->mesh);
        return BRZ_OK;
    }
    form->pose.rotation = quat_identity();
    return brz_merge_nodes(context, model, &node, 1, pose_at(pose.position), &form->mesh);
}

static brz_status weigh_node(Context *context, ChildForm *child, double least_volume) {
    Solid *solid;
    TRY(brz_make_solid(context, child->form.mesh, &solid));
    Vec3 moments;
    (void)brz_mass_principal_frame(&solid->mass, &moments);
    Vec3 edges = brz_equivalent_box(solid->mass.mass, moments);
    if (solid->mass.mass < least_volume &&
        smaller(edges.x, smaller(edges.y, edges.z)) < SLIVER_THICKNESS) {
        return FAIL(context, BRZ_ERROR_MESH, "it is a sliver of %.3g m^3", solid->mass.mass);
    }
    child->mass = solid->mass;
    child->has_mass = true;
    return BRZ_OK;
}

static brz_status list_node(const Rigid *rigid, Model *model, uint32_t node, Vec3 scale,
                            double least_volume, FormList *forms) {
    Context *context = stage_of(rigid)->context;
    ChildForm child = {0};
    TRY(place_node(context, model, node, scale, &child.form));
    bool is_late = is_root(rigid) && def_of(rigid)->mesh_input == BRZ_MESH_INPUT_AT_DEMOLITION;
    brz_status status = is_late ? BRZ_OK : weigh_node(context, &child, least_volume);
    if (status == BRZ_OK) {
        return push_form(context, forms, &child);
    }
    release_form(context, &child);
    if (status != BRZ_ERROR_MESH) {
        return status;
    }
    brz_warn_about(rigid, FAIL(context, status, "node '%s' of model '%s' is left out: %s",
                               model->nodes.items[node].name, model->name, context->error.message));
    return BRZ_OK;
}

static double sliver_volume(const Model *model, uint32_t top) {
    Vec3 extent = box_extent(brz_subtree_bounds(model, top));
    return SLIVER_SHARE * extent.x * extent.y * extent.z / model->nodes.count;
}

/* A node with nothing at or under it was probably meant to be a piece. Children follow parents. */
static void report_empty_nodes(const Rigid *rigid, const Model *model, uint32_t top) {
    uint32_t count = model->nodes.count;
    uint32_t empty = 0;
    const char *first = "";
    for (uint32_t node = 0; node < count; node++) {
        const ModelNode *nodes = model->nodes.items;
        if (nodes[node].mesh || !brz_node_is_under(model, node, top)) {
            continue;
        }
        uint32_t child = node + 1;
        while (child < count && nodes[child].parent != node) {
            child++;
        }
        first = child == count && empty++ == 0 ? nodes[node].name : first;
    }
    if (empty > 0) {
        brz_warn_about(rigid,
                       FAIL(stage_of(rigid)->context, BRZ_ERROR_MESH,
                            "%u nodes of model '%s', such as '%s', have no mesh and are left out",
                            empty, model->name, first));
    }
}

brz_status brz_list_mesh_forms(const Rigid *rigid, Model *model, uint32_t top, Vec3 scale,
                               FormList *forms) {
    double least_volume = sliver_volume(model, top);
    report_empty_nodes(rigid, model, top);
    for (uint32_t node = 0; node < model->nodes.count; node++) {
        if (is_drawn(model, node) && brz_node_is_under(model, node, top)) {
            TRY(list_node(rigid, model, node, scale, least_volume, forms));
        }
    }
    return BRZ_OK;
}

typedef struct ClusterJob {
    FormList *parts;
    ChildForm *whole;
} ClusterJob;

/* Moves each part's collider into the cluster's frame, and joins them. */
static brz_status join_parts(Arena *arena, void *data) {
    const ClusterJob *job = data;
    ARRAY(Hull) hulls = {0};
    for (uint32_t i = 0; i < job->parts->count; i++) {
        ChildForm *part = &job->parts->items[i];
        Collider *fitted;
        TRY(brz_fit_collider(arena->context, part->form.mesh, &fitted));
        TRY(brz_transform_collider(arena->context, fitted, part->form.pose, part->form.scale,
                                   &part->form.collider));
        for (uint32_t h = 0; h < fitted->hull_count; h++) {
            SCRATCH_PUSH(arena, &hulls, part->form.collider->hulls[h]);
        }
        MassProperties mass = brz_mass_transform(&part->mass, part->form.pose, part->form.scale);
        job->whole->mass = i == 0 ? mass : brz_mass_add(&job->whole->mass, &mass);
    }
    return brz_collider_from_hulls(arena->context, hulls.items, hulls.count,
                                   &job->whole->form.collider);
}

static void shift_forms(FormList *forms, uint32_t first, Vec3 origin) {
    for (uint32_t i = first; i < forms->count; i++) {
        forms->items[i].form.pose.position = v3_sub(forms->items[i].form.pose.position, origin);
    }
}

brz_status brz_list_cluster_form(const Rigid *rigid, Model *model, uint32_t node, Vec3 origin,
                                 Vec3 scale, FormList *forms) {
    Context *context = stage_of(rigid)->context;
    FormList parts = {0};
    ChildForm whole = {
        .form = {.pose = pose_at(v3_mul(origin, scale)), .scale = scale, .node = node},
        .has_mass = true,
        .is_cluster = true};
    brz_status status = brz_list_mesh_forms(rigid, model, node, v3(1, 1, 1), &parts);
    if (status == BRZ_OK && parts.count > 0) {
        shift_forms(&parts, 0, origin);
        status = brz_arena_run(&context->scratch, join_parts, &(ClusterJob){&parts, &whole});
    }
    if (status == BRZ_OK && parts.count > 0) {
        status = brz_merge_subtree(context, model, node, pose_at(origin), &whole.form.mesh);
    }
    brz_free_forms(context, &parts);
    if (status != BRZ_OK || !whole.form.mesh) {
        release_form(context, &whole);
        return status;
    }
    return push_form(context, forms, &whole);
}

typedef struct SplitJob {
    const Rigid *rigid;
    FormList *forms;
} SplitJob;

/* For each node, the meshes at or under it. The last entry is for the whole model. */
static uint32_t *count_meshes(Arena *arena, const Model *model) {
    uint32_t count = model->nodes.count;
    uint32_t *meshes = SCRATCH_ZEROED(arena, uint32_t, count + 1);
    for (uint32_t node = count; node-- > 0;) {
        uint32_t parent = model->nodes.items[node].parent;
        meshes[node] += is_drawn(model, node);
        meshes[parent == BRZ_NODE_NONE ? count : parent] += meshes[node];
    }
    return meshes;
}

/* Looks through empty nodes that have everything under one child. */
static uint32_t skip_wrappers(const Model *model, const uint32_t *meshes, uint32_t top) {
    uint32_t count = model->nodes.count;
    uint32_t all = meshes[top == BRZ_NODE_NONE ? count : top];
    for (uint32_t node = 0; node < count; node++) {
        if (model->nodes.items[node].parent == top && meshes[node] == all) {
            top = node;
        }
    }
    return top;
}

static brz_status split_cluster(Arena *arena, void *data) {
    const SplitJob *job = data;
    const Rigid *rigid = job->rigid;
    Model *model = brz_model_of_rigid(rigid);
    Vec3 scale = v3_widen(rigid->visual.scale);
    const uint32_t *meshes = count_meshes(arena, model);
    uint32_t top = skip_wrappers(model, meshes, rigid->node);
    double least_volume = sliver_volume(model, top);
    for (uint32_t node = 0; node < model->nodes.count; node++) {
        const ModelNode *child = &model->nodes.items[node];
        if (node == top ? is_drawn(model, node) : child->parent == top && meshes[node] == 1) {
            uint32_t leaf = skip_wrappers(model, meshes, node);
            TRY(list_node(rigid, model, leaf, scale, least_volume, job->forms));
        } else if (child->parent == top && meshes[node] > 1) {
            TRY(brz_list_cluster_form(rigid, model, node, child->model_pose.position, scale,
                                      job->forms));
        }
    }
    if (rigid->is_piece) {
        shift_forms(job->forms, 0,
                    v3_mul(model->nodes.items[rigid->node].model_pose.position, scale));
    }
    return BRZ_OK;
}

brz_status brz_list_cluster_children(const Rigid *rigid, FormList *forms) {
    return brz_arena_run(&stage_of(rigid)->context->scratch, split_cluster,
                         &(SplitJob){rigid, forms});
}
