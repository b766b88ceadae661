/* A kit is stored as its models, and worked out again. A piece names its node in them. */
#include "prop/save.h"

#include "geometry/model/skin.h"
#include "prop/prop.h"
#include "rigid/save.h"

static const ArchiveKind prop_kind = {"a prop", NULL};
static const ArchiveKind kit_kind;

uint64_t brz_id_of_prop_with(const Body *body) {
    return body->role == &brz_prop_body_role ? ((const Prop *)body->owner)->visual.id : 0;
}

static uint64_t name_of_kit(Model *const *models, uint32_t count) {
    uint64_t name = count;
    for (uint32_t i = 0; i < count; i++) {
        name = mix_seeds(name, (uintptr_t)models[i]);
    }
    return name;
}

/* One that has no other user is new, and so has no shapes. */
static void release_kit(Archive *archive, void *object) {
    (void)archive;
    Kit *kit = object;
    if (--kit->users == 0) {
        brz_free_kit(kit);
    }
}

static Kit *find_or_make_kit(Archive *archive, Model *const *models, uint32_t count) {
    const Namesake *twin = brz_archive_find(archive, &kit_kind, name_of_kit(models, count), true);
    Kit *kit = twin ? twin->object : NULL;
    if (!kit) {
        brz_archive_require(archive, brz_make_kit(archive->context, models, count, &kit));
    }
    kit->users++;
    brz_archive_duty(archive, AT_THE_END, release_kit, kit);
    for (uint32_t i = 0; i < kit->faults.count; i++) {
        const KitFault *fault = &kit->faults.items[i];
        ARCHIVE_CHECK(archive, !brz_fault_is_error(fault->kind), "%s", fault->message);
    }
    return kit;
}

static void *archive_kit(Archive *archive, void *object) {
    Kit *kit = object;
    uint32_t count = brz_archive_count(archive, kit ? kit->models.count : 0, 1);
    ARCHIVE_CHECK(archive, count > 0 && count <= 1 + MAX_PROP_PIECES, "one has %u models", count);
    Model **models = kit ? kit->models.items : SCRATCH_ZEROED(&archive->arena, Model *, count);
    for (uint32_t i = 0; i < count; i++) {
        models[i] = brz_archive_model(archive, models[i]);
        ARCHIVE_CHECK(archive, models[i], "a model is missing");
    }
    brz_archive_offer(archive, &kit_kind, name_of_kit(models, count), kit, 0);
    return kit ? kit : find_or_make_kit(archive, models, count);
}

static const ArchiveKind kit_kind = {"a prop's models", archive_kit};

static _Noreturn void miss_model(Archive *archive, const Kit *kit, const char *things) {
    brz_stop_archive(archive, BRZ_ERROR_MISMATCH,
                     "model '%s' has other %s than when the snapshot was saved",
                     kit_name(kit, NONE), things);
}

/* For a list whose length follows from the models. */
static void archive_length(Archive *archive, const Kit *kit, uint32_t count, const char *things) {
    uint32_t saved = count;
    ARCHIVE_U32(archive, saved);
    if (saved != count) {
        miss_model(archive, kit, things);
    }
}

static void archive_surfaces(Archive *archive, Prop *prop) {
    const Kit *kit = prop->kit;
    archive_length(archive, kit, kit->surfaces.count, "surfaces");
    ARCHIVE_PLACE(archive, prop->surfaces, kit->surfaces.count);
    for (uint32_t i = 0; i < kit->surfaces.count; i++) {
        PropSurface *surface = &prop->surfaces[i];
        brz_archive_held_material(archive, &surface->material);
        ARCHIVE_CHECK(archive, surface->material, "a surface has no material");
        brz_archive_rigid_settings(archive, &surface->settings, ~mix_seeds(prop->visual.id, i));
    }
    for (uint32_t i = 0; i < kit->parts.count; i++) {
        const KitPart *part = &kit->parts.items[i];
        if (role_of_part(kit, part, prop->def.all_entities) == BRZ_PROP_ENTITY &&
            !prop->surfaces[part->surface].settings) {
            miss_model(archive, kit, "entities");
        }
    }
}

static void dress_visual(const Prop *prop, const KitPart *part, Body *body, Visual *visual) {
    visual->mesh = part->mesh;
    visual->lods = part->lods.items;
    visual->lod_count = part->lods.count;
    visual->body = body;
    visual->user_data = prop->def.user_data;
}

static void archive_joints(Archive *archive, Prop *prop) {
    const Kit *kit = prop->kit;
    const Model *model = kit->models.items[0];
    archive_length(archive, kit, model->joints.count, "joints");
    ARCHIVE_PLACE(archive, prop->joints, model->joints.count);
    for (uint32_t i = 0; i < model->joints.count; i++) {
        brz_archive_affine(archive, &prop->joints[i]);
    }
    if (is_loading(archive)) {
        brz_archive_require(archive, brz_pose_nodes(archive->context, model, kit->alive_nodes.items,
                                                    kit->alive_nodes.count, prop->joints,
                                                    kit->alive.pose, &prop->posed));
        prop->visual.mesh = brz_borrow_mesh(archive, prop->posed);
        prop->visual.lod_count = 0;
        brz_archive_hold(archive, &prop->posed->references);
    }
}

static void archive_grips(Archive *archive, Prop *prop) {
    uint32_t count = prop->kit->grabs.count;
    archive_length(archive, prop->kit, count, "grab points");
    ARCHIVE_PLACE(archive, prop->grips, count);
    for (uint32_t i = 0; i < count; i++) {
        Grip *grip = &prop->grips[i];
        brz_archive_handle(archive, &grip->body);
        if (grip->body != 0) {
            ARCHIVE_REAL(archive, grip->mass, 1 / VAST, VAST);
            ARCHIVE_VECTOR_IN(archive, grip->moments, 0, VAST);
        }
    }
}

static void archive_entity(Archive *archive, PropPiece *piece) {
    Rigid *rigid = brz_archive_rigid_handle(archive, &piece->rigid);
    ARCHIVE_CHECK(archive, !rigid || !(rigid->parent || rigid->is_piece),
                  "an entity is a piece of something else");
    if (rigid && is_loading(archive)) {
        rigid->visual.lods = piece->part->lods.items;
        rigid->visual.lod_count = piece->part->lods.count;
    }
}

static void archive_piece(Archive *archive, Prop *prop, PropPiece *piece) {
    Kit *kit = prop->kit;
    uint32_t node = piece->part ? piece->part->node : 0;
    ARCHIVE_U32(archive, node);
    if (node >= kit->nodes.count || kit->nodes.items[node].part == NONE) {
        miss_model(archive, kit, "pieces");
    }
    piece->part = &kit->parts.items[kit->nodes.items[node].part];
    ARCHIVE_UINT(archive, piece->role, UINT8_MAX);
    ARCHIVE_CHECK(archive, is_dead_role(piece->role), "a piece has the role %u", piece->role);
    ARCHIVE_AMOUNT(archive, piece->scale);
    ARCHIVE_AMOUNT(archive, piece->mass);
    if (piece->role == BRZ_PROP_ENTITY) {
        archive_entity(archive, piece);
        return;
    }
    piece->body = brz_archive_body(archive, piece->body);
    if (!piece->body) {
        return;
    }
    brz_claim_body(archive, piece->body, false, &brz_prop_piece_role, prop);
    piece->prop = prop;
    brz_archive_time_left(archive, piece->role == BRZ_PROP_PARTICLE ? &brz_particle_life : NULL,
                          piece, &piece->life_slot);
    brz_archive_visual(archive, &piece->visual);
    if (is_loading(archive)) {
        dress_visual(prop, piece->part, piece->body, &piece->visual);
        prop->particle_count += piece->role == BRZ_PROP_PARTICLE;
    }
}

static void archive_death(Archive *archive, Prop *prop) {
    ARCHIVE_POSE(archive, prop->death_pose);
    ARCHIVE_BOOL(archive, prop->is_lit);
    if (prop->is_lit) {
        ARCHIVE_NUMBER(archive, prop->fuse);
        ARCHIVE_CHECK(archive, prop->def.explosion_radius > 0, "one is lit, and cannot explode");
    }
    prop->piece_count = prop->kit->piece_count;
    archive_length(archive, prop->kit, prop->piece_count, "pieces");
    ARCHIVE_PLACE(archive, prop->pieces, prop->piece_count);
    for (uint32_t i = 0; i < prop->piece_count; i++) {
        archive_piece(archive, prop, &prop->pieces[i]);
    }
}

/* Version 1 has the other body's id and the number of the substep, which name no opponent. */
static void archive_encounter(Archive *archive, Encounter *encounter) {
    if (archive->version < 2) {
        uint64_t id = 0;
        uint64_t step = 0;
        ARCHIVE_U64(archive, id);
        ARCHIVE_TALLY(archive, step);
        return;
    }
    ARCHIVE_TIME(archive, encounter->time);
    brz_archive_handle(archive, &encounter->opponent.family);
    brz_archive_encounter(archive, encounter);
}

/* A collision kills in its own substep, so a blow that waits is never one. */
static void archive_blow(Archive *archive, DeathBlow *blow) {
    ARCHIVE_CAUSE(archive, blow->cause);
    ARCHIVE_CHECK(archive, blow->cause != BRZ_CAUSE_COLLISION, "one waits to die of a collision");
    brz_archive_handle(archive, &blow->source);
    ARCHIVE_VECTOR(archive, blow->point);
    ARCHIVE_VAST_VECTOR(archive, blow->impulse);
}

static void archive_life(Archive *archive, Prop *prop) {
    ARCHIVE_REAL(archive, prop->damage, 0, INFINITY);
    archive_encounter(archive, &prop->knock.encounter);
    ARCHIVE_REAL(archive, prop->knock.damage, 0, INFINITY);
    ARCHIVE_UINT(archive, prop->phase, PROP_DEAD);
    if (prop->phase == PROP_DYING) {
        archive_blow(archive, &prop->blow);
    } else if (prop->phase == PROP_DEAD) {
        archive_death(archive, prop);
    }
}

static void join_kit(Archive *archive, Prop *prop) {
    Props *props = prop->props;
    brz_archive_hold(archive, &prop->kit->users);
    for (uint32_t i = 0; i < props->kits.count; i++) {
        if (props->kits.items[i] == prop->kit) {
            return;
        }
    }
    ARRAY_APPEND(&props->kits, prop->kit);
}

static void archive_prop(Archive *archive, Prop *prop) {
    brz_archive_visual(archive, &prop->visual);
    const Prop *twin =
        brz_archive_identity(archive, &brz_prop_kind, prop->visual.id, prop, &prop->handle);
    brz_archive_def(archive, &brz_prop_def_type, &prop->def);
    prop->def.user_data = twin ? twin->def.user_data : prop->def.user_data;
    ARCHIVE_CHECK(archive, prop->def.explosion_inner_radius <= prop->def.explosion_radius,
                  "explosion_inner_radius is more than explosion_radius");
    brz_archive_name(archive, &prop->effect);
    prop->kit = brz_archive_shared(archive, &kit_kind, prop->kit);
    if (!prop->kit) {
        brz_refuse_archive(archive, "one has no models");
    }
    prop->body = brz_archive_body(archive, prop->body);
    brz_claim_body(archive, prop->body, false, &brz_prop_body_role, prop);
    if (is_loading(archive)) {
        join_kit(archive, prop);
        dress_visual(prop, &prop->kit->alive, prop->body, &prop->visual);
    }
    archive_surfaces(archive, prop);
    if (brz_archive_flag(archive, prop->joints)) {
        archive_joints(archive, prop);
    }
    archive_grips(archive, prop);
    archive_life(archive, prop);
    brz_archive_enter(archive, &prop_kind, prop);
}

/* Their order is that of a chain of explosions. */
static void archive_busy(Archive *archive, Props *props) {
    ARCHIVE_UINT(archive, props->busy.count, props->all.count);
    for (uint32_t i = 0; i < props->busy.count; i++) {
        Prop *prop = props->busy.items[i] =
            brz_archive_link(archive, &prop_kind, props->busy.items[i]);
        if (!prop || (is_loading(archive) && prop->is_busy)) {
            brz_refuse_archive(archive, "one is busy twice, or is not there");
        }
        prop->is_busy = true;
    }
}

void brz_archive_props(Archive *archive, void *state) {
    Props *props = state;
    ARCHIVE_ARRAY(archive, &props->all, 30);
    if (is_loading(archive)) {
        props->kits.capacity = props->busy.capacity = props->all.count;
        ARCHIVE_PLACE(archive, props->kits.items, props->all.count);
        ARCHIVE_PLACE(archive, props->busy.items, props->all.count);
    }
    for (uint32_t i = 0; i < props->all.count; i++) {
        Prop *prop = ARCHIVE_PLACE(archive, props->all.items[i], 1);
        prop->props = props;
        prop->slot = i;
        archive_prop(archive, prop);
    }
    archive_busy(archive, props);
}
