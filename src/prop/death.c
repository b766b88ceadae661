/* Swaps a prop for its remains and pieces, sets them moving, and tells of it. */
#include "prop/prop.h"

#include "physics/material.h"
#include "physics/query.h"
#include "rigid/create.h"
#include "rigid/embody.h"
#include "rigid/rigids.h"

enum { VOLUME_POINTS = 32 };

typedef struct Death {
    Prop *prop;
    const DeathBlow *blow;
    Pose pose; /* of the model */
    Vec3 centre;
    Velocity velocity;
    Occupant *places;
    Vec3 volume_points[VOLUME_POINTS];
    Body **lasting; /* the bodies of remains and entities */
    brz_rigid *entities;
    uint32_t lasting_count, entity_count;
} Death;

Rigid *brz_rigid_of_piece(const Prop *prop, const PropPiece *piece) {
    return piece->rigid ? brz_handle_find(prop->kit->context, &brz_rigid_kind, piece->rigid) : NULL;
}

Body *brz_body_of_piece(const Prop *prop, const PropPiece *piece) {
    const Rigid *rigid = brz_rigid_of_piece(prop, piece);
    if (rigid) {
        return rigid->phase == BRZ_RIGID_WHOLE || rigid->phase == BRZ_RIGID_BREAKING ? rigid->body
                                                                                     : NULL;
    }
    return piece->body;
}

void brz_remove_piece(Prop *prop, PropPiece *piece) {
    if (piece->body) {
        brz_call_off_life(prop->props->stage, &piece->life_slot);
        brz_hide_visual(prop->props->stage, &piece->visual);
        brz_destroy_body(prop->props->stage->physics, piece->body);
        piece->body = NULL;
        prop->particle_count -= piece->role == BRZ_PROP_PARTICLE;
    }
}

void brz_clear_pieces(Prop *prop, bool keep_entities) {
    brz_begin_batch(prop->props->stage->physics);
    bool has_lost_entity = false;
    for (uint32_t i = 0; i < prop->piece_count; i++) {
        Rigid *rigid = brz_rigid_of_piece(prop, &prop->pieces[i]);
        has_lost_entity |= !rigid && prop->pieces[i].role == BRZ_PROP_ENTITY;
        if (rigid && keep_entities) {
            rigid->visual.lod_count = 0; /* they are the kit's, which may go now */
            rigid->visual.lods = NULL;
        } else if (rigid) {
            brz_destroy_pieces(rigid); /* an entity that broke has pieces of its own */
            brz_destroy_rigid(rigid);
        }
        brz_remove_piece(prop, &prop->pieces[i]);
    }
    /* Left lying, they would share their ids with the pieces of the next death. */
    if (has_lost_entity && !keep_entities) {
        brz_destroy_orphans(prop->props->stage, prop->visual.id, prop->piece_count);
    }
    brz_end_batch(prop->props->stage->physics);
    brz_free(prop->kit->context, prop->pieces);
    prop->pieces = NULL;
    prop->piece_count = 0;
}

static brz_status make_entity(Death *death, PropPiece *piece, Collider *trimmed, Pose pose,
                              uint64_t id) {
    const KitPart *part = piece->part;
    RigidForm form = {.mesh = part->mesh,
                      .collider = trimmed ? trimmed : part->collider,
                      .mass = &part->mass,
                      .pose = pose,
                      .scale = v3(piece->scale, piece->scale, piece->scale),
                      .node = NONE};
    Rigid *rigid;
    TRY(brz_create_rigid_from_form(death->prop->surfaces[part->surface].settings, &form, id,
                                   &rigid));
    piece->rigid = rigid->handle;
    rigid->own_mass = piece->mass;
    rigid->visual.lods = part->lods.items;
    rigid->visual.lod_count = part->lods.count;
    TRY(brz_unstow_rigid(rigid, BRZ_SIMULATION_DYNAMIC));
    death->entities[death->entity_count++].bits = rigid->handle;
    return rigid->settings->def.fade == BRZ_FADE_NONE ? BRZ_OK : brz_treat_as_debris(rigid);
}

static brz_status make_body(Death *death, PropPiece *piece, Collider *trimmed, Pose pose,
                            uint64_t id) {
    Prop *prop = death->prop;
    Stage *stage = prop->props->stage;
    BodySetup setup;
    TRY(brz_set_up_part(prop, piece->part, trimmed, pose, piece->scale, piece->mass, &setup,
                        &piece->visual));
    setup.is_one_way = setup.is_debris = piece->role == BRZ_PROP_PARTICLE;
    bool stands = piece->role == BRZ_PROP_REMAIN && prop->def.motion != BRZ_MOTION_DYNAMIC;
    setup.motion = stands ? MOTION_STATIC : MOTION_DYNAMIC;
    brz_status status = brz_create_body(stage->physics, &setup, &piece->body);
    brz_release_shape(stage->physics, setup.shape);
    TRY(status);
    prop->particle_count += piece->role == BRZ_PROP_PARTICLE;
    piece->body->role = &brz_prop_piece_role;
    piece->body->owner = prop;
    piece->visual.id = id;
    piece->visual.body = piece->body;
    brz_add_body(stage->physics, piece->body);
    if (piece->role == BRZ_PROP_PARTICLE) {
        TRY(brz_begin_life(stage, (Life){&brz_particle_life, piece, &piece->life_slot,
                                         FROM_THIS_SUBSTEP, prop->def.lifetime}));
    }
    return brz_show_visual(stage, &piece->visual);
}

static brz_status make_piece(Death *death, uint32_t index) {
    Prop *prop = death->prop;
    PropPiece *piece = &prop->pieces[index];
    const Occupant *place = &death->places[index];
    Collider *trimmed = NULL;
    if (place->is_trimmed) {
        TRY(brz_collider_from_hulls(prop->kit->context, place->hulls, place->collider->hull_count,
                                    &trimmed));
    }
    Pose pose = pose_mul(death->pose, place->pose);
    uint64_t id = mix_seeds(prop->visual.id, index);
    brz_status status = piece->role == BRZ_PROP_ENTITY
                            ? make_entity(death, piece, trimmed, pose, id)
                            : make_body(death, piece, trimmed, pose, id);
    brz_release_collider(prop->kit->context, trimmed);
    Body *body = brz_body_of_piece(prop, piece);
    if (body && piece->role != BRZ_PROP_PARTICLE) {
        death->lasting[death->lasting_count++] = body;
    }
    return status;
}

/* Shared by mass, the impulses change every piece's speed by the same amount. */
static void set_moving(const Death *death) {
    const Prop *prop = death->prop;
    Physics *physics = prop->props->stage->physics;
    bool remains_move = prop->def.motion == BRZ_MOTION_DYNAMIC;
    double moving = 0;
    double flying = 0;
    for (uint32_t i = 0; i < prop->piece_count; i++) {
        bool is_remain = prop->pieces[i].role == BRZ_PROP_REMAIN;
        moving += !is_remain || remains_move ? prop->pieces[i].mass : 0;
        flying += is_remain ? 0 : prop->pieces[i].mass;
    }
    for (uint32_t i = 0; i < prop->piece_count; i++) {
        const PropPiece *piece = &prop->pieces[i];
        Body *body = brz_body_of_piece(prop, piece);
        if (!body || (piece->role == BRZ_PROP_REMAIN && !remains_move)) {
            continue;
        }
        Vec3 arm = v3_sub(brz_read_body_pose(physics, body).position, death->centre);
        Velocity velocity = death->velocity;
        velocity.linear = v3_add(velocity.linear, v3_cross(velocity.angular, arm));
        velocity.linear = v3_add_scaled(velocity.linear, death->blow->impulse, 1 / moving);
        if (piece->role != BRZ_PROP_REMAIN && v3_length(arm) > 1e-6) {
            velocity.linear = v3_add_scaled(velocity.linear, v3_normalize(arm),
                                            prop->def.outward_impulse / flying);
        }
        brz_set_body_velocity(physics, body, velocity);
    }
}

static void send_effect(const Death *death, const KitPart *part, const char *effect,
                        const Vec3 *points, uint32_t count) {
    if (!*effect) {
        return;
    }
    brz_event event = event_of_prop(death->prop, BRZ_EVENT_EFFECT);
    event.effect = effect;
    event.name = death->prop->surfaces[part->surface].material->def.surface;
    event.point = death->centre;
    event.points = points;
    event.point_count = count;
    brz_emit(death->prop->props->stage, event);
}

static void send_events(const Death *death) {
    const Prop *prop = death->prop;
    const KitPart *alive = &prop->kit->alive;
    brz_event event = event_of_prop(prop, BRZ_EVENT_DEATH);
    event.cause = death->blow->cause;
    event.source = death->blow->source;
    event.other.bits = death->blow->hitter;
    event.point = death->blow->point;
    event.pieces = death->entities;
    event.piece_count = death->entity_count;
    brz_emit(prop->props->stage, event);
    send_effect(death, alive, prop->effect, &death->centre, 1);
    if (!prop->def.surface_effects) {
        return;
    }
    send_effect(death, alive, prop->surfaces[alive->surface].material->def.destroy_effect,
                death->volume_points, VOLUME_POINTS);
    for (uint32_t i = 0; i < prop->piece_count; i++) {
        const PropPiece *piece = &prop->pieces[i];
        Pose pose = pose_mul(death->pose, death->places[i].pose);
        Vec3 points[EDGE_POINTS];
        for (int k = 0; k < EDGE_POINTS; k++) {
            points[k] =
                pose_apply(pose, v3_scale(v3_widen(piece->part->edge_points[k]), piece->scale));
        }
        if (piece->role != BRZ_PROP_REMAIN) {
            const Material *material = prop->surfaces[piece->part->surface].material;
            send_effect(death, piece->part, material->def.breakage_effect, points, EDGE_POINTS);
        }
    }
}

/* All that can fail comes before the prop itself is touched. */
static brz_status prepare(Arena *arena, Death *death) {
    Prop *prop = death->prop;
    uint32_t count = prop->kit->piece_count;
    death->places = SCRATCH(arena, Occupant, count + 1);
    death->lasting = SCRATCH(arena, Body *, count + 1);
    death->entities = SCRATCH(arena, brz_rigid, count + 1);
    prop->pieces = NEW_ARRAY(arena->context, PropPiece, count + 1);
    if (!prop->pieces) {
        return BRZ_ERROR_MEMORY;
    }
    prop->piece_count = count;
    Random random = random_from(mix_seeds(prop->def.seed, prop->visual.id));
    TRY(brz_lay_out_pieces(prop, &random, prop->pieces, death->places));
    brz_trim_overlaps(arena, death->places, count);
    const Material *material = prop->surfaces[prop->kit->alive.surface].material;
    for (int i = 0; prop->def.surface_effects && *material->def.destroy_effect && i < VOLUME_POINTS;
         i++) {
        TRY(brz_point_in_prop(prop, &random, &death->volume_points[i]));
        death->volume_points[i] = pose_apply(death->pose, death->volume_points[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        TRY(make_piece(death, i));
    }
    return BRZ_OK;
}

static brz_status swap(void *subject, Command *command) {
    (void)command;
    Death *death = subject;
    Prop *prop = death->prop;
    Stage *stage = prop->props->stage;

    brz_let_go_of_all(prop);
    brz_event warning = event_of_prop(prop, BRZ_EVENT_WARNING);
    uint32_t dropped = 0;
    Pose frame = pose_mul(death->pose, frame_of_prop(prop));
    brz_warn(stage,
             brz_move_joints(stage->physics, prop->body, frame, death->lasting,
                             death->lasting_count, &dropped),
             warning);
    brz_hide_visual(stage, &prop->visual);
    brz_remove_body(stage->physics, prop->body);
    prop->phase = PROP_DEAD;
    prop->death_pose = death->pose;

    prop->is_lit = prop->def.explosion_radius > 0;
    prop->fuse = prop->def.explosion_delay;
    brz_mark_prop_busy(prop);
    set_moving(death);
    return BRZ_OK;
}

static brz_status die(Arena *arena, void *data) {
    Death *death = data;
    const DeathBlow *blow = death->blow;
    Stage *stage = death->prop->props->stage;
    TRY(prepare(arena, death));
    Command command = {.kind = COMMAND_DEATH,
                       .cause = blow->cause,
                       .id = death->prop->visual.id,
                       .point = v3_narrow(pose_unapply(death->pose, blow->point)),
                       .direction = v3_narrow(blow->impulse)};
    TRY(brz_issue_command(stage, command, swap, death));
    send_events(death);
    return BRZ_OK;
}

brz_status brz_kill_prop(Prop *prop, const DeathBlow *blow) {
    BodyState state = brz_read_body(prop->props->stage->physics, prop->body);
    if (blow->cause == BRZ_CAUSE_COLLISION) {
        state.pose = blow->pose;
        state.velocity = blow->velocity;
    }
    Death death = {.prop = prop,
                   .blow = blow,
                   .pose = pose_mul(state.pose, pose_inverse(frame_of_prop(prop))),
                   .centre = state.pose.position,
                   .velocity = state.velocity};
    brz_status status = brz_arena_run(&prop->kit->context->scratch, die, &death);
    if (status != BRZ_OK) {
        brz_clear_pieces(prop, false);
    }
    return status;
}
