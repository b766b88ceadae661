/* From a round, a blast, a blade or a call to the bites that it takes. */
#include "rigid/local/aim.h"

#include "impact/blast.h"
#include "physics/material.h"

/* In a cubic metre. */
#define LITRES 1000.0
brz_status brz_take_aimed_bite(Aim *aim, Bite bite, double impulse) {
    Biting biting = aim->biting;
    biting.bite = bite;
    biting.impulse = impulse;
    TRY(brz_take_bite(aim->rigid, &biting));
    aim->volume += biting.volume;
    return BRZ_OK;
}

/* `direction` is the normal of the cut. The slot is too wide for its two sides to hold each other.
 */
static brz_status shoot_kerf(Aim *aim, const Carving *carving) {
    bool has_ties = carving->shell_count > 1 || aim->rigid->simulation == BRZ_SIMULATION_STATIC;
    double width = (has_ties ? 1.2 : 0.1) * brz_touching_in(carving);
    Vec3 centre = box_centre(carving->surface->bounds);
    if (aim->radius > carving->size) {
        aim->point = v3_add_scaled(centre, aim->direction,
                                   v3_dot(v3_sub(aim->point, centre), aim->direction));
    }
    Bite bite = brz_round_bite(aim->rigid, carving, aim->point, aim->direction, aim->radius);
    bite.shape = BITE_KERF;
    bite.start = (float)(-width / 2);
    bite.end = (float)(width / 2);
    bite.piece_size = bite.reach[0];
    return brz_take_aimed_bite(aim, bite, 0);
}

static brz_status run_aim(Arena *arena, void *data) {
    Aim *aim = data;
    const Carving *carving;
    TRY(brz_carving_of(aim->rigid, &carving));
    Pose pose = brz_pose_of_rigid(aim->rigid);
    aim->arena = arena;
    aim->handle = aim->rigid->handle;
    aim->point = pose_unapply(pose, aim->point);
    aim->direction = v3_normalize(quat_unrotate(pose.rotation, aim->direction));
    return aim->shoot(aim, carving);
}

static brz_status fire(Aim *aim) {
    return brz_arena_run(&stage_of(aim->rigid)->context->scratch, run_aim, aim);
}

static Aim aim_at(Rigid *rigid, Vec3 point, double radius, brz_cause cause) {
    return (Aim){.rigid = rigid,
                 .point = point,
                 .radius = radius,
                 .shoot = brz_shoot_ball,
                 .biting = {.cause = cause,
                            .speed = clamp(rigid->settings->material->def.break_speed, 2, 10)}};
}

brz_status brz_break_region(Rigid *rigid, Vec3 centre, double radius) {
    TRY(brz_require_breakable(rigid, 1));
    Aim aim = aim_at(rigid, centre, radius, BRZ_CAUSE_CALL);
    return fire(&aim);
}

brz_status brz_damage_locally(Rigid *rigid, double amount, Vec3 point, bool *has_broken) {
    const brz_material_def *material = brz_material_near(rigid, point);
    double volume = JOULES_PER_DAMAGE * amount / brz_resistance_of(rigid, material).volume;
    Aim aim = aim_at(rigid, point, brz_cube_root(1.5 * volume / PI), BRZ_CAUSE_DAMAGE);
    aim.shoot = brz_shoot_at_surface;
    aim.biting.strength = amount;
    bool may_break = amount > 0 && material->breakable && brz_may_break(rigid, 1);
    TRY(may_break ? fire(&aim) : BRZ_OK);
    *has_broken = aim.volume > 0;
    return BRZ_OK;
}

brz_status brz_slice_locally(Rigid *rigid, const brz_plane *planes, uint32_t count,
                             brz_cause cause) {
    Context *context = stage_of(rigid)->context;
    uint64_t handle = rigid->handle;
    double volume = 0;
    TRY(brz_require_breakable(rigid, 1));
    for (uint32_t i = 0; i < count && rigid && rigid->phase == BRZ_RIGID_WHOLE; i++) {
        Aim aim = aim_at(rigid, planes[i].position, INFINITY, cause);
        aim.direction = planes[i].normal;
        aim.shoot = shoot_kerf;
        TRY(fire(&aim));
        volume += aim.volume;
        rigid = brz_handle_find(context, &brz_rigid_kind, handle);
    }
    return volume > 0 ? BRZ_OK
                      : FAIL(context, BRZ_ERROR_ARGUMENT, "no plane passes through the Rigid");
}

/* As far as it brings more energy to the material than that can take. */
static double radius_of_blast(Rigid *rigid, const Hit *hit) {
    double strength =
        brz_fall_off(hit->falloff, v3_distance(hit->point, hit->origin), 0, hit->radius);
    double share = strength *
                   brz_resistance_of(rigid, brz_material_near(rigid, hit->point)).volume /
                   (JOULES_PER_DAMAGE * LITRES * hit->damage);
    if (!(strength > 0 && share < 1)) {
        return 0;
    }
    return hit->radius * (hit->falloff == FALLOFF_NONE     ? 1
                          : hit->falloff == FALLOFF_LINEAR ? 1 - share
                                                           : 1 - sqrt(share));
}

static bool has_had(Rigid *rigid, const Hit *hit) {
    const Local *local = local_of(rigid);
    return local && local->annexes.count > 1 && local->last_source == hit->source &&
           local->last_step == stage_of(rigid)->step &&
           v3_distance(local->last_origin, hit->origin) == 0 && !hit->piercing;
}

brz_status brz_hit_locally(Rigid *rigid, const Hit *hit) {
    bool is_blade = hit->kind == HIT_BLADE;
    if (hit->kind == HIT_ACTIVATOR || !(hit->damage > 0 || is_blade) ||
        !brz_material_near(rigid, hit->point)->breakable || has_had(rigid, hit) ||
        !brz_may_break(rigid, 1)) {
        return BRZ_OK;
    }
    Aim aim = aim_at(rigid, hit->point, hit->radius, brz_cause_of_hit(hit));
    aim.hit = hit;
    aim.direction = hit->direction;
    aim.biting.source = hit->source;
    aim.biting.strength = hit->damage;
    if (hit->kind == HIT_GUN) {
        aim.shoot = brz_shoot_round;
    } else if (is_blade && hit->slices) {
        aim.shoot = shoot_kerf;
    } else if (hit->kind == HIT_BOMB) {
        aim.point = hit->origin;
        aim.radius = radius_of_blast(rigid, hit);
        aim.biting.speed = clamp(v3_length(hit->velocity.linear), 2, 1.3 * aim.biting.speed);
        if (aim.radius <= v3_distance(hit->point, hit->origin) - COLLIDER_ERROR ||
            aim.radius <= 0) {
            return BRZ_OK;
        }
    }
    Local *local = brz_local_of(rigid);
    if (!local) {
        return BRZ_ERROR_MEMORY;
    }
    local->last_source = hit->source;
    local->last_step = stage_of(rigid)->step;
    local->last_origin = hit->origin;
    bool waits;
    TRY(brz_put_off_hole(rigid, hit, &waits));
    return waits ? BRZ_OK : fire(&aim);
}
