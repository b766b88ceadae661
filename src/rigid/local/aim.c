/* From a round, a blast, a blade or a call to the bites that it takes. */
#include "rigid/local/internal.h"

#include "impact/blast.h"
#include "physics/material.h"

/* What a unit of damage is worth. A blast brings that much to each litre. */
#define JOULES_PER_DAMAGE 3.0
#define LITRES 1000.0
/* m. A narrower round goes no deeper than one of this radius, since its energy spreads. */
#define SPREAD_RADIUS 0.1
#define LEAST_RADIUS 0.004
/* A crater is at least this many of its radii deep; with less energy it is narrower instead. */
#define LEAST_DEPTH 0.4
/* What has been broken this far through gives way. */
#define BREAKTHROUGH 0.85
/* m by which a collider may stand out of its mesh. */
#define COLLIDER_ERROR 0.025
/* m: the pieces of a hole of SPREAD_RADIUS. Those of a larger one grow with the root of its radius.
 */
#define PIECE_SIZE 0.09
/* About the most pieces that a bite has, and the most across its outline. */
#define MOST_PIECES 200.0
#define MOST_ACROSS 120.0

/* A ball takes a bite out of each wall that it reaches. */
enum { BITES_PER_BALL = 6 };

Resistance brz_resistance_of(const Rigid *rigid, const brz_material_def *material) {
    double solidity = def_of(rigid)->solidity * stage_of(rigid)->rigids->limits.solidity;
    double speed = solidity * material->break_speed;
    return (Resistance){larger(0.5 * material->density * speed * speed, 1),
                        2 * solidity * material->toughness, material->density, speed};
}

/* The mesh's axis that lies most across the bite: for bricks a level one, and for wood the longest.
 */
static Vec3 choose_across(const Rigid *rigid, const Carving *carving, Vec3 axis,
                          BitePattern pattern) {
    Vec3 extent = box_extent(carving->surface->bounds);
    Vec3 up = quat_unrotate(brz_pose_of_rigid(rigid).rotation,
                            v3_normalize(brz_gravity(stage_of(rigid)->physics)));
    Vec3 best = v3_perpendicular(axis);
    double most = 0;
    for (int i = 0; i < 3; i++) {
        Vec3 way = v3_add_scaled(v3_axis(i), axis, -v3_at(axis, i));
        double weight = pattern == BITE_SPLINTERS ? v3_at(extent, i) : 1.01 - fabs(v3_at(up, i));
        if (v3_length(way) > 0.5 && weight * v3_length(way) > most) {
            most = weight * v3_length(way);
            best = way;
        }
    }
    return v3_normalize(best);
}

Bite brz_round_bite(const Rigid *rigid, const Carving *carving, Vec3 origin, Vec3 axis,
                    double radius) {
    Bite bite = {.origin = v3_narrow(origin),
                 .axis = v3_narrow(axis),
                 .pattern = pattern_of_breakage(rigid->settings->material->def.breaks_like)};
    bite.across = v3_narrow(choose_across(rigid, carving, axis, bite.pattern));
    for (int side = 0; side < BITE_SIDES; side++) {
        bite.reach[side] = (float)clamp(radius, 1e-4 * carving->size, 1.5 * carving->size);
    }
    return bite;
}

static double radius_of(const Bite *bite) {
    return sqrt(brz_bite_area(bite) / PI);
}

static void size_pieces(Bite *bite, double thickness) {
    double area = brz_bite_area(bite), radius = radius_of(bite);
    double size = smaller(PIECE_SIZE * sqrt(radius / SPREAD_RADIUS), 0.9 * radius);
    size = larger(size,
                  larger(sqrt(area / MOST_ACROSS), brz_cube_root(area * thickness / MOST_PIECES)));
    bite->piece_size = (float)size;
}

/* The ends reach on as far as a slanted or curved surface may within the outline. */
void brz_make_tunnel(Bite *bite, double thickness, double slant) {
    double tangent = smaller(sqrt(larger(1 - slant * slant, 0)) / larger(slant, 0.1), 3);
    double beyond = radius_of(bite) * (0.25 + 1.3 * tangent);
    bite->shape = BITE_TUNNEL;
    bite->start = (float)-beyond;
    bite->end = (float)(thickness + beyond);
    size_pieces(bite, thickness);
}

void brz_make_crater(Bite *bite, double depth) {
    bite->shape = BITE_CRATER;
    bite->start = (float)-larger(radius_of(bite), depth);
    bite->end = (float)depth;
    size_pieces(bite, 0.65 * depth);
}

/* A hit, in the Rigid's frame. */
typedef struct Aim {
    Arena *arena;
    Rigid *rigid;
    uint64_t handle;
    const Hit *hit;
    Vec3 point, direction;
    double radius;
    Biting biting; /* all but the bite and the impulse */
    double volume; /* taken so far */
    brz_status (*shoot)(struct Aim *aim, const Carving *carving);
} Aim;

static brz_status take(Aim *aim, Bite bite, double impulse) {
    Biting biting = aim->biting;
    biting.bite = bite;
    biting.impulse = impulse;
    TRY(brz_take_bite(aim->rigid, &biting));
    aim->volume += biting.volume;
    return BRZ_OK;
}

static bool is_still_there(const Aim *aim) {
    const Rigid *rigid = brz_handle_find(aim->arena->context, &brz_rigid_kind, aim->handle);
    return rigid && rigid->phase == BRZ_RIGID_WHOLE;
}

/* For a point in the material or on it: the shortest way through, from the side that is nearest. */
static Vec3 shortest_way_through(const Aim *aim, const Carving *carving, uint32_t slot,
                                 Vec3 point) {
    const Hull *hull = hull_of_chunk(carving->chunks.items[slot]);
    Vec3 inside = v3_lerp(point, carving->chunks.items[slot]->mass.centre, 1e-3);
    Vec3 best = v3_axis(0);
    double least = INFINITY;
    for (uint32_t i = 0; i < 3 + hull->face_count && i < 15; i++) {
        Vec3 way = i < 3 ? v3_axis((int)i) : v3_widen(hull->faces[i - 3].normal);
        Stretch run;
        if (brz_find_stretch(aim->arena, carving, inside, way, 0, &run)) {
            double length = run.leave - run.enter + 2 * smaller(fabs(run.enter), run.leave);
            best = length < least ? v3_scale(way, -run.enter <= run.leave ? 1 : -1) : best;
            least = smaller(length, least);
        }
    }
    return best;
}

/* Whether most of what lies about a tunnel is far thicker than its middle, as behind a ledge. */
static bool is_bulky(const Aim *aim, const Carving *carving, const Bite *bite, double thickness) {
    Vec3 axis = v3_widen(bite->axis);
    uint32_t thick = 0, thin = 0;
    for (uint32_t i = 0; i < 2 * BITE_SIDES; i++) {
        double out = (i < BITE_SIDES ? 0.4 : 0.8) * bite->reach[0];
        Vec3 from = v3_add_scaled(v3_widen(bite->origin), brz_bite_side(bite, i % BITE_SIDES), out);
        Stretch run;
        if (brz_find_stretch(aim->arena, carving, from, axis, 0, &run) &&
            run.enter < aim->radius / 2) {
            *(run.leave - run.enter > larger(aim->radius / 2, 2 * thickness) ? &thick : &thin) += 1;
        }
    }
    return thick > thin;
}

/* From the middle of the ball toward most of the material in it. */
static Vec3 toward_bulk(const Aim *aim, const Carving *carving, Vec3 otherwise) {
    Vec3 sum = v3_scale(otherwise, 1e-3 * aim->radius);
    for (int i = 0; i < 27; i++) {
        const int cell[] = {i % 3, i / 3 % 3, i / 9};
        Vec3 way = v3_normalize(v3(cell[0] - 1, cell[1] - 1, cell[2] - 1));
        Stretch run;
        if (i != 13 && brz_find_stretch(aim->arena, carving, aim->point, way, 0, &run)) {
            sum = v3_add_scaled(sum, way,
                                larger(smaller(run.leave, aim->radius) - larger(run.enter, 0), 0));
        }
    }
    return v3_normalize(sum);
}

/* The bite that takes the part of the ball that is behind its nearest surface. */
static bool aim_ball(const Aim *aim, const Carving *carving, double reach, Bite *bite) {
    Vec3 nearest;
    uint32_t slot = brz_find_nearest_chunk(carving, aim->point, reach, &nearest);
    if (slot == NO_INDEX) {
        return false;
    }
    double radius = aim->radius, distance = v3_distance(nearest, aim->point);
    Vec3 axis = distance > 0.01 * radius ? v3_normalize(v3_sub(nearest, aim->point))
                                         : shortest_way_through(aim, carving, slot, nearest);
    Vec3 inside = v3_lerp(nearest, carving->chunks.items[slot]->mass.centre, 1e-3);
    Stretch run = {0, 0, axis};
    (void)brz_find_stretch(aim->arena, carving, inside, axis, 0, &run);
    double near = distance + larger(smaller(run.enter, 0), -radius), far = distance + run.leave;
    bool goes_through = far < BREAKTHROUGH * radius;
    double middle = goes_through ? (near + far) / 2 : larger(near, 0);
    *bite = brz_round_bite(aim->rigid, carving, v3_add_scaled(aim->point, axis, near), axis,
                           sqrt(larger(radius * radius - middle * middle, 0)));
    if (goes_through && is_bulky(aim, carving, bite, far - near)) {
        *bite = brz_round_bite(aim->rigid, carving, aim->point, toward_bulk(aim, carving, axis),
                               radius);
        brz_make_crater(bite, radius);
    } else if (goes_through) {
        brz_make_tunnel(bite, far - near, fabs(v3_dot(run.normal, axis)));
        double beyond = smaller(-bite->start, radius);
        bite->start = (float)-beyond;
        bite->end = (float)(far - near + beyond);
    } else {
        brz_make_crater(bite, smaller(radius - near, far - near + radius));
    }
    return far > near && near < radius;
}

static brz_status shoot_ball(Aim *aim, const Carving *carving) {
    Bite bite;
    for (int i = 0;
         i < BITES_PER_BALL && aim_ball(aim, carving, (i == 0 ? 0.999 : 0.7) * aim->radius, &bite);
         i++) {
        double before = aim->volume;
        TRY(take(aim, bite, 0));
        if (aim->volume == before || !is_still_there(aim)) {
            break;
        }
        TRY(brz_carving_of(aim->rigid, &carving));
    }
    return BRZ_OK;
}

static brz_status shoot_at_surface(Aim *aim, const Carving *carving) {
    bool is_found = brz_find_nearest_chunk(carving, aim->point, INFINITY, &aim->point) != NO_INDEX;
    return is_found ? shoot_ball(aim, carving) : BRZ_OK;
}

/* A round that meets the lip of a hole has more material beside its line than on it. */
static Stretch widen_run(const Aim *aim, const Carving *carving, Stretch run, double radius,
                         double range) {
    Vec3 across = v3_normalize(v3_perpendicular(aim->direction)),
         up = v3_cross(aim->direction, across);
    const Vec3 ways[] = {across, up, v3_scale(across, -1), v3_scale(up, -1)};
    Stretch wide = run, own;
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        Vec3 from = v3_add_scaled(aim->point, ways[i], 0.7 * radius);
        if (brz_find_stretch(aim->arena, carving, from, aim->direction, run.enter, &own) &&
            own.enter < run.leave && BREAKTHROUGH * (own.leave - own.enter) < range) {
            wide.enter = smaller(wide.enter, own.enter);
            wide.leave = larger(wide.leave, own.leave);
        }
    }
    return wide;
}

/* `run` is the material that it meets, measured along its line. */
static brz_status pierce(Aim *aim, const Carving *carving, Stretch run, Piercing *piercing) {
    Vec3 inside =
        v3_add_scaled(aim->point, aim->direction, run.enter + 1e-3 * (run.leave - run.enter));
    Resistance resistance =
        brz_resistance_of(aim->rigid, brz_material_in(aim->rigid, carving, inside));
    double radius = larger(aim->radius, LEAST_RADIUS), spread = larger(radius, SPREAD_RADIUS);
    double per_metre = PI * spread * (spread * resistance.volume + 2 * resistance.area);
    double range = JOULES_PER_DAMAGE * aim->hit->damage / per_metre,
           thickness = run.leave - run.enter;
    double slant = fabs(v3_dot(run.normal, aim->direction));
    Vec3 entry = v3_add_scaled(aim->point, aim->direction, run.enter);
    bool goes_through = range > BREAKTHROUGH * thickness;
    Bite bite;
    if (goes_through) {
        Stretch wide = widen_run(aim, carving, run, radius, range);
        entry = v3_add_scaled(aim->point, aim->direction, wide.enter);
        bite = brz_round_bite(aim->rigid, carving, entry, aim->direction, radius);
        brz_make_tunnel(&bite, wide.leave - wide.enter, slant);
    } else {
        double depth = range * larger(slant, 0.3);
        radius = smaller(radius, brz_cube_root(radius * radius * depth / LEAST_DEPTH));
        /* The floor of a crater is rough, and must not turn the next round aside. */
        Vec3 axis = slant > 0.6 ? aim->direction : v3_scale(run.normal, -1);
        bite = brz_round_bite(aim->rigid, carving, entry, axis, radius);
        brz_make_crater(&bite, larger(slant > 0.6 ? range : depth, LEAST_DEPTH * radius));
    }
    double spent = smaller(thickness / range, 1);
    if (piercing) {
        Vec3 exit = v3_add_scaled(aim->point, aim->direction, run.leave);
        *piercing = (Piercing){true, 1 - spent, pose_apply(brz_pose_of_rigid(aim->rigid), exit)};
    }
    return take(aim, bite, piercing ? spent * aim->hit->impulse : 0);
}

static brz_status shoot_round(Aim *aim, const Carving *carving) {
    Rigid *rigid = aim->rigid;
    Piercing *piercing = aim->hit->piercing;
    Stretch run;
    bool is_met =
        brz_find_stretch(aim->arena, carving, aim->point, aim->direction, -COLLIDER_ERROR, &run);
    bool has_true_collider = piercing && is_carved(rigid);
    if (is_met && run.enter <= COLLIDER_ERROR + (has_true_collider ? 2 * aim->radius : 0)) {
        run.enter = larger(run.enter, -COLLIDER_ERROR);
        return run.leave > run.enter ? pierce(aim, carving, run, piercing) : BRZ_OK;
    }
    if (piercing && rigid->body && !is_carved(rigid)) {
        /* It met a collider that was only roughly the mesh. A true one takes its place. */
        *piercing = (Piercing){
            true, 1, v3_add_scaled(aim->hit->point, aim->hit->direction, -COLLIDER_ERROR)};
        Bite nothing = brz_round_bite(rigid, carving, aim->point, aim->direction, 0);
        brz_make_tunnel(&nothing, 0, 1);
        return take(aim, nothing, 0);
    }
    /* What lies further along the line has its turn if the round gets there. */
    Vec3 nearest;
    uint32_t slot = is_met && run.enter < 2 * aim->radius
                        ? NO_INDEX
                        : brz_find_nearest_chunk(carving, aim->point, aim->radius, &nearest);
    if (slot == NO_INDEX) {
        return BRZ_OK;
    }
    Vec3 inside = v3_lerp(nearest, carving->chunks.items[slot]->mass.centre, 1e-3);
    double ahead = v3_dot(v3_sub(inside, aim->point), aim->direction);
    if (!brz_find_stretch(aim->arena, carving, inside, aim->direction, 0, &run) ||
        run.enter < -aim->radius) {
        return BRZ_OK; /* it flies along this one, as along a floor */
    }
    run.enter += ahead;
    run.leave += ahead;
    return pierce(aim, carving, run, run.leave > 0 ? piercing : NULL);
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
    return take(aim, bite, 0);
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
                 .shoot = shoot_ball,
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
    aim.shoot = shoot_at_surface;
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
        aim.shoot = shoot_round;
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
