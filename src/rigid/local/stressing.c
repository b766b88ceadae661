/* The life of a lattice: which Rigids share one, and its work in each substep. */
#include "rigid/local/lattice.h"

#include "physics/physics.h"

/* Visits for all lattices in a substep, at most and when the world's budget is spent; and what
 * cutting one crack counts as. */
enum { MOST_VISITS = 200000, LEAST_VISITS = 20000, CRACK_COST = 40000 };

/* An untouched Rigid gets a lattice when it is pressed with this share of its own weight. */
static const double NOTICEABLE = 0.05;

static bool is_tenable(const Rigid *rigid) {
    return rigid->settings->has_stress && brz_stands_locally(rigid) && brz_is_breakable(rigid);
}

static void ask_for_lattice(Rigid *rigid) {
    local_of(rigid)->wants_lattice = stage_of(rigid)->rigids->wants_lattices = true;
}

void brz_note_harm(Rigid *rigid, Box box) {
    Local *local = local_of(rigid);
    if (!rigid->settings->has_stress || rigid->simulation != BRZ_SIMULATION_STATIC) {
        return;
    }
    if (!local->lattice) {
        ask_for_lattice(rigid);
    } else if (local->lattice->phase == LATTICE_STANDING && box.low.x <= box.high.x) {
        Pose pose = pose_mul(pose_inverse(local->lattice->frame), brz_pose_of_rigid(rigid));
        brz_mark_cubes(local->lattice, box_transform(box, pose));
    }
}

brz_status brz_press_locally(Rigid *rigid, Body *other, Vec3 point, Vec3 impulse) {
    Stage *stage = stage_of(rigid);
    Lattice *lattice = local_of(rigid) ? local_of(rigid)->lattice : NULL;
    if (!lattice) {
        double weight = brz_weight_of_rigid(rigid) * v3_length(brz_gravity(stage->physics));
        if (v3_length(impulse) > NOTICEABLE * weight * stage->time_step) {
            TRY(brz_local_of(rigid) ? BRZ_OK : BRZ_ERROR_MEMORY);
            ask_for_lattice(rigid);
        }
        return BRZ_OK;
    }
    uint32_t node =
        lattice->phase == LATTICE_SAMPLING
            ? NO_INDEX
            : brz_find_cube(lattice, pose_unapply(lattice->frame, point),
                            quat_unrotate(lattice->frame.rotation, v3_normalize(impulse)));
    return node == NO_INDEX
               ? BRZ_OK
               : brz_add_burden(stage->context, &lattice->statics.burdens, node,
                                (brz_body){other->handle}, lattice->frame, point, impulse);
}

/* With `renews`, the Rigids that were damaged ask for another. */
static void destroy_lattice(Lattice *lattice, bool renews) {
    Context *context = lattice->stage->context;
    for (uint32_t t = 0; t < lattice->tenants.count; t++) {
        Rigid *rigid = rigid_of_tenant(lattice, &lattice->tenants.items[t]);
        if (rigid && local_of(rigid) && local_of(rigid)->lattice == lattice) {
            local_of(rigid)->lattice = NULL;
            if (renews && is_carved(rigid)) {
                ask_for_lattice(rigid);
            }
        }
    }
    brz_free_statics(context, &lattice->statics);
    brz_free_graph(context, &lattice->graph);
    ARRAY_FREE(context, &lattice->tenants);
    ARRAY_FREE(context, &lattice->cubes);
    ARRAY_FREE(context, &lattice->stale);
    ARRAY_FREE(context, &lattice->cracks);
    brz_free(context, lattice->cube_at);
    brz_free(context, lattice);
}

void brz_free_lattices(Stage *stage) {
    Rigids *rigids = stage->rigids;
    while (rigids->lattices.count > 0) {
        destroy_lattice(rigids->lattices.items[--rigids->lattices.count], false);
    }
    ARRAY_FREE(stage->context, &rigids->lattices);
}

static brz_status admit(Lattice *lattice, Rigid *rigid) {
    Context *context = lattice->stage->context;
    const Carving *carving;
    TRY(brz_carving_of(rigid, &carving));
    Local *local = local_of(rigid);
    if (!local->plan) {
        TRY(brz_take_plan(context, local->first.mesh, local->first.scale, &local->plan));
    }
    Pose pose = pose_mul(pose_inverse(lattice->frame), brz_pose_of_rigid(rigid));
    Tenant tenant = {rigid->handle, pose,
                     box_transform(brz_bounds_of_carving(&local->plan->carving), pose),
                     rigid->settings->material->edits, is_carved(rigid)};
    TRY(ARRAY_PUSH(context, &lattice->tenants, tenant) ? BRZ_OK : BRZ_ERROR_MEMORY);
    local->lattice = lattice;
    local->wants_lattice = false;
    return BRZ_OK;
}

/* All that touch the first tenant, and so on, going by their bounds as built. */
static brz_status admit_neighbours(Arena *arena, void *data) {
    Lattice *lattice = data;
    for (uint32_t t = 0; t < lattice->tenants.count; t++) {
        Rigid *rigid = rigid_of_tenant(lattice, &lattice->tenants.items[t]);
        RigidList near = {0};
        TRY(brz_list_locals_near(arena, rigid,
                                 brz_bounds_of_carving(&local_of(rigid)->plan->carving), &near));
        for (uint32_t i = 0; i < near.count; i++) {
            Rigid *other = near.items[i];
            if (is_tenable(other) && !(local_of(other) && local_of(other)->lattice)) {
                brz_status status = admit(lattice, other);
                TRY(status == BRZ_ERROR_MESH ? BRZ_OK : status);
            }
        }
    }
    return BRZ_OK;
}

static brz_status fill_lattice(Lattice *lattice, Rigid *first) {
    TRY(admit(lattice, first));
    TRY(brz_arena_run(&lattice->stage->context->scratch, admit_neighbours, lattice));
    return brz_lay_lattice(lattice);
}

static brz_status create_lattice(Rigid *first) {
    Stage *stage = stage_of(first);
    Lattice *lattice = ARRAY_RESERVE(stage->context, &stage->rigids->lattices, 1)
                           ? NEW(stage->context, Lattice)
                           : NULL;
    if (!lattice) {
        return BRZ_ERROR_MEMORY;
    }
    *lattice = (Lattice){.stage = stage,
                         .frame = brz_pose_of_rigid(first),
                         .sound_margin = first->settings->stress.sound_margin};
    brz_status status = fill_lattice(lattice, first);
    if (status == BRZ_OK) {
        ARRAY_APPEND(&stage->rigids->lattices, lattice);
    } else {
        destroy_lattice(lattice, false);
    }
    return status;
}

static void create_wanted(Stage *stage) {
    const RigidList *all = &stage->rigids->all;
    stage->rigids->wants_lattices = false;
    for (uint32_t i = 0; i < all->count; i++) {
        Rigid *rigid = all->items[i];
        Local *local = local_of(rigid);
        if (local && local->wants_lattice) {
            local->wants_lattice = false;
            brz_warn_about(rigid,
                           is_tenable(rigid) && !local->lattice ? create_lattice(rigid) : BRZ_OK);
        }
    }
}

static bool has_moved(const Lattice *lattice, const Tenant *tenant, const Rigid *rigid) {
    Pose off =
        pose_mul(pose_inverse(pose_mul(lattice->frame, tenant->pose)), brz_pose_of_rigid(rigid));
    return v3_length(off.position) > TOUCHING ||
           v3_length(v3(off.rotation.x, off.rotation.y, off.rotation.z)) > 1e-3;
}

/* Lets go of the tenants that have fallen or gone. False if the lattice fits the rest no more. */
static bool check_tenants(Lattice *lattice) {
    bool has_any = false;
    for (uint32_t t = 0; t < lattice->tenants.count; t++) {
        Tenant *tenant = &lattice->tenants.items[t];
        Rigid *rigid = rigid_of_tenant(lattice, tenant);
        Local *local = rigid ? local_of(rigid) : NULL;
        if (rigid && brz_stands_locally(rigid)) {
            if (!local || local->lattice != lattice || (tenant->is_carved && !is_carved(rigid)) ||
                tenant->material_edits != rigid->settings->material->edits ||
                has_moved(lattice, tenant, rigid)) {
                return false;
            }
            tenant->is_carved = is_carved(rigid);
            has_any = true;
        } else if (tenant->rigid != 0) {
            if (local && local->lattice == lattice) {
                local->lattice = NULL;
            }
            tenant->rigid = 0;
            if (lattice->phase == LATTICE_STANDING) {
                brz_mark_cubes(lattice, tenant->bounds);
            }
        }
    }
    return has_any;
}

static Field field_of(const Lattice *lattice) {
    return (Field){
        .gravity = quat_unrotate(lattice->frame.rotation, brz_gravity(lattice->stage->physics))};
}

typedef struct Work {
    Lattice *lattice;
    int64_t *budget;
} Work;

static brz_status sample_stale(Arena *arena, void *data) {
    const Work *work = data;
    Lattice *lattice = work->lattice;
    while (lattice->stale.count > 0 && *work->budget > 0) {
        uint32_t index = lattice->stale.items[--lattice->stale.count];
        ArenaMark mark = arena_mark(arena);
        lattice->cubes.items[index].is_stale = false;
        *work->budget -= brz_sample_cube(arena, lattice, &lattice->cubes.items[index]);
        brz_arena_rewind(arena, mark);
        TRY(lattice->phase == LATTICE_STANDING ? brz_update_node(lattice, index) : BRZ_OK);
    }
    return BRZ_OK;
}

static brz_status start_sounding(Lattice *lattice, int64_t *budget) {
    TRY(brz_bond_lattice(lattice));
    *budget -= 100 * (int64_t)lattice->cubes.count;
    lattice->phase = LATTICE_SOUNDING;
    return brz_begin_sounding(lattice->stage->context, lattice->statics.stress, field_of(lattice));
}

/* The damage so far is sampled afterwards. */
static brz_status advance_sounding(Lattice *lattice, int64_t *budget) {
    Stress *stress = lattice->statics.stress;
    TRY(lattice->sound_margin > 0 ? brz_advance_stress(lattice->stage->context, stress, budget)
                                  : BRZ_OK);
    if (lattice->sound_margin > 0 && !brz_stress_is_solved(stress)) {
        return BRZ_OK;
    }
    brz_end_sounding(stress, lattice->sound_margin);
    lattice->phase = LATTICE_STANDING;
    for (uint32_t t = 0; t < lattice->tenants.count; t++) {
        const Tenant *tenant = &lattice->tenants.items[t];
        if (tenant->is_carved || tenant->rigid == 0) {
            brz_mark_cubes(lattice, tenant->bounds);
        }
    }
    return BRZ_OK;
}

/* Does the most urgent kind of work. */
static brz_status advance(Lattice *lattice, int64_t *budget, bool *has_more) {
    Context *context = lattice->stage->context;
    *has_more = true;
    if (lattice->cracks.count > 0) {
        *budget -= CRACK_COST;
        TRY(brz_open_crack(lattice));
        *has_more = check_tenants(lattice);
        return BRZ_OK;
    }
    if (lattice->stale.count > 0) {
        return brz_arena_run(&context->scratch, sample_stale, &(Work){lattice, budget});
    }
    if (lattice->phase != LATTICE_STANDING) {
        return lattice->phase == LATTICE_SAMPLING ? start_sounding(lattice, budget)
                                                  : advance_sounding(lattice, budget);
    }
    TRY(brz_crack_lattice(lattice));
    if (lattice->cracks.count > 0) {
        return BRZ_OK;
    }
    Statics *statics = &lattice->statics;
    TRY(brz_advance_statics(context, statics, field_of(lattice), budget, has_more));
    for (uint32_t i = 0; *has_more && i < statics->failure.parting.count; i++) {
        brz_break_bond(&lattice->graph, statics->failure.parting.items[i]);
        statics->has_new_graph = lattice->has_parted = true;
    }
    return BRZ_OK;
}

static brz_status step_lattice(Lattice *lattice, int64_t *budget) {
    if (lattice->phase != LATTICE_SAMPLING) {
        TRY(brz_take_in_loads(lattice->stage->physics, &lattice->statics,
                              lattice->stage->time_step));
    }
    for (bool has_more = true; has_more && *budget > 0;) {
        TRY(advance(lattice, budget, &has_more));
    }
    return BRZ_OK;
}

void brz_advance_lattices(Stage *stage) {
    Rigids *rigids = stage->rigids;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < rigids->lattices.count; i++) {
        Lattice *lattice = rigids->lattices.items[i];
        if (!lattice->has_failed && check_tenants(lattice)) {
            rigids->lattices.items[kept++] = lattice;
        } else {
            destroy_lattice(lattice, true);
        }
    }
    rigids->lattices.count = kept;
    if (rigids->wants_lattices) {
        create_wanted(stage);
    }
    int64_t given =
        (int64_t)clamp(work_left(&stage->budget) / WORK_PER_VISIT, LEAST_VISITS, MOST_VISITS);
    int64_t budget = given;
    for (uint32_t i = 0; i < rigids->lattices.count; i++) {
        Lattice *lattice = rigids->lattices.items[(i + stage->step) % rigids->lattices.count];
        brz_status status = step_lattice(lattice, &budget);
        lattice->has_failed = status != BRZ_OK;
        brz_warn(stage, status, (brz_event){0});
    }
    spend_work(&stage->budget, (double)(given - budget) * WORK_PER_VISIT);
}
