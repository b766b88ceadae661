#include "app/command/fracture_plan.h"

#include "fracture/portions.h"
#include "geometry/model/model.h"
#include "geometry/triangles.h"

static brz_status repair(brz_world *world, const FracturePlan *plan, brz_mesh *mesh) {
    bool is_default =
        plan->repair.open_shells == BRZ_OPEN_SHELLS_AUTO && plan->repair.thickness == 0;
    return is_default ? BRZ_OK : brz_mesh_repair(world, *mesh, &plan->repair, mesh);
}

static brz_status hollow(brz_world *world, const FracturePlan *plan, brz_mesh *mesh) {
    Context *context = context_of(world);
    brz_status status = plan->hollow > 0 ? brz_mesh_hollow(world, *mesh, (float)plan->hollow,
                                                           BRZ_MATERIAL_KEEP, mesh)
                                         : BRZ_OK;
    brz_error cause = context->error;
    return status == BRZ_OK ? status : FAIL(context, status, "--hollow: %s", cause.message);
}

static double area_of(const Mesh *mesh) {
    double area = 0;
    for (uint32_t i = 0; i < mesh->index_count; i += 3) {
        area += v3_length(indexed_normal(mesh->positions, &mesh->indices[i])) / 2;
    }
    return area;
}

/* A node that makes no solid, such as a line, is left out with a warning. */
static brz_status add_node(brz_world *world, Model *model, uint32_t node, const FracturePlan *plan,
                           Portions *portions) {
    Context *context = context_of(world);
    Mesh *merged = NULL;
    brz_mesh mesh;
    brz_mesh_report report;
    TRY(brz_merge_nodes(context, model, &node, 1, pose_identity(), &merged));
    TRY(brz_give_mesh(context, merged, &mesh));
    brz_status status = repair(world, plan, &mesh);
    status = status == BRZ_OK ? brz_mesh_get_report(world, mesh, &report) : status;
    if (status == BRZ_ERROR_MESH) {
        brz_error cause = context->error;
        return brz_add_warning(context, model, "node '%s' is left out: %s",
                               model->nodes.items[node].name, cause.message);
    }
    TRY(status);
    TRY(hollow(world, plan, &mesh));
    if (!ARRAY_RESERVE(context, &portions->all, 1)) {
        return BRZ_ERROR_MEMORY;
    }
    ARRAY_APPEND(&portions->all,
                 (Portion){retain_mesh(brz_resolve_mesh(context, mesh, "mesh")), plan->def, 0});
    return BRZ_OK;
}

static brz_status break_nodes(brz_world *world, Model *model, const FracturePlan *plan,
                              Portions *portions, brz_pieces *pieces) {
    Context *context = context_of(world);
    for (int pass = 0; pass < 2 && portions->all.count == 0; pass++) {
        for (uint32_t i = 0; i < model->nodes.count; i++) {
            const ModelNode *node = &model->nodes.items[i];
            bool counts = node->mesh && (pass == 1 || node->use == BRZ_NODE_DRAWN);
            TRY(counts ? add_node(world, model, i, plan, portions) : BRZ_OK);
        }
    }
    if (portions->all.count == 0) {
        return FAIL(context, BRZ_ERROR_MESH, "no node encloses any volume");
    }
    double total = 0;
    for (uint32_t i = 0; i < portions->all.count; i++) {
        total += area_of(portions->all.items[i].mesh);
    }
    for (uint32_t i = 0; i < portions->all.count; i++) {
        brz_give_portion_its_share(portions, i, area_of(portions->all.items[i].mesh) / total);
    }
    PieceSet *set = NULL;
    TRY(brz_advance_portions(context, portions, portions->cells_left, &set));
    return brz_give_pieces(context, set, pieces);
}

brz_status brz_break_model(brz_world *world, brz_model model, const FracturePlan *plan,
                           brz_pieces *pieces, brz_mesh_report *report) {
    Context *context = context_of(world);
    brz_mesh mesh;
    TRY(brz_model_merge(world, model, BRZ_NODE_NONE, &mesh));
    TRY(repair(world, plan, &mesh));
    TRY(brz_mesh_get_report(world, mesh, report));
    if (plan->per_node) {
        Portions portions = {.volume = INFINITY};
        brz_status status =
            break_nodes(world, brz_resolve_model(context, model, "model"), plan, &portions, pieces);
        brz_free_portions(context, &portions);
        TRY(status);
    } else {
        TRY(hollow(world, plan, &mesh));
        TRY(brz_mesh_fracture(world, mesh, &plan->def, pieces));
    }
    brz_fracture_def def = plan->def;
    def.chunks = 0;
    for (uint32_t level = 1; level < plan->depth; level++) {
        brz_pieces coarse = *pieces;
        def.amount = next_amount(def.amount);
        TRY(brz_pieces_fracture(world, coarse, &def, pieces));
        TRY(brz_pieces_destroy(world, coarse));
    }
    return BRZ_OK;
}
