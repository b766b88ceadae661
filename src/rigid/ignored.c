#include "rigid/ignored.h"

#include "rigid/internal.h"

typedef struct Ignored {
    bool holds;
    const char *field, *reason;
} Ignored;

static void warn_of_each(const Rigid *rigid, const Ignored *list, size_t count) {
    Context *context = stage_of(rigid)->context;
    /* The call in hand has not failed, so it leaves no error. */
    brz_error before = context->error;
    for (size_t i = 0; i < count; i++) {
        if (list[i].holds) {
            brz_warn_about(rigid,
                           FAIL(context, BRZ_ERROR_ARGUMENT, "brz_rigid_def.%s has no effect: %s",
                                list[i].field, list[i].reason));
        }
    }
    context->error = before;
}

void brz_warn_of_ignored_fields(const Rigid *rigid) {
    const brz_rigid_def *def = def_of(rigid);
    bool is_static = rigid->simulation == BRZ_SIMULATION_STATIC;
    bool is_held = rigid->simulation == BRZ_SIMULATION_INACTIVE ||
                   rigid->simulation == BRZ_SIMULATION_KINEMATIC;
    bool is_cluster = rigid->object == BRZ_OBJECT_NESTED_CLUSTER;
    bool is_reference = def->demolition == BRZ_DEMOLITION_REFERENCE;
    bool is_only_drawn = is_reference && !def->reference_adds_rigid && !def->slice_by_blade;
    const char *held = "only an inactive or kinematic Rigid is activated by it";
    const char *never = "a static Rigid is never activated";
    const char *drawn = "the pieces have no bodies, since reference_adds_rigid is off";
    const char *only_reference = "demolition is not BRZ_DEMOLITION_REFERENCE";
    const Ignored list[] = {
        {!is_held && def->activation_velocity > 0, "activation_velocity", held},
        {!is_held && def->activation_offset > 0, "activation_offset", held},
        {!is_held && def->activation_damage > 0, "activation_damage", held},
        {is_static && def->activate_by_activator, "activate_by_activator", never},
        {is_static && def->activate_by_impact, "activate_by_impact", never},
        {is_static && def->activatable, "activatable", never},
        {is_cluster && def->depth == 1 && !is_reference && def->amount_variation > 0,
         "amount_variation", "a nested cluster comes apart into its own meshes"},
        {is_only_drawn && def->piece_group != 0, "piece_group", drawn},
        {is_only_drawn && def->piece_collider != BRZ_COLLIDER_MESH, "piece_collider", drawn},
        {is_only_drawn && def->dampening != 1, "dampening", drawn},
        {!is_reference && !def->reference_adds_rigid, "reference_adds_rigid", only_reference},
        {!is_reference && !def->reference_inherits_scale, "reference_inherits_scale",
         only_reference},
    };
    warn_of_each(rigid, list, COUNT_OF(list));
}

void brz_warn_of_ignored_shard_fields(const Rigid *rigid, bool in_cluster) {
    const brz_rigid_def *def = def_of(rigid);
    const char *moves = "a cluster is dynamic from the start, and has no anchors";
    const char *at_once = "a cluster comes apart at the first impact that is hard enough";
    const Ignored list[] = {
        {in_cluster && def->unyielding, "unyielding", moves},
        {in_cluster && def->activatable, "activatable", moves},
        {in_cluster && def->activate_by_impact, "activate_by_impact",
         "guns and bombs knock shards out of a cluster without it"},
        {in_cluster && def->caching != BRZ_CACHING_OFF, "caching", at_once},
        {in_cluster && def->skip_first_demolition, "skip_first_demolition", at_once},
        {adoption_of(rigid) && def->piece_collider != BRZ_COLLIDER_MESH &&
             def->demolition == BRZ_DEMOLITION_NONE,
         "piece_collider", "an adopted body keeps its shape when it is freed"},
    };
    warn_of_each(rigid, list, COUNT_OF(list));
}
