/* The bite that a collision takes. A hitter with the energy for it goes through, in a hole of its
 * own outline. Any other is left to the solver, and makes a crater. */
#include "rigid/local/internal.h"

#include "physics/material.h"
#include "physics/physics.h"

/* A hole is wider than its hitter by this share, and so many metres. */
#define ROOM_SHARE 0.04
#define ROOM 0.01
/* The cosine of the flattest angle at which a hitter goes through. */
#define GRAZING 0.3
/* The share of the energy beyond the threshold that goes into a crater, and the least radius, m. */
#define CRATER_SHARE 0.3
#define LEAST_CRATER 0.03
/* m/s. However weak a thing is, what only lies on it takes no bite. */
#define LEAST_SPEED 0.5

/* Lines through a hitter's outline, by which the material in its way is measured: on each side of
 * the outline, at these shares of the way out. Each ring stands for a third of the area. */
static const double rings[] = {0.4, 0.7, 0.92};

typedef struct Silhouette {
    Pose frame; /* of the hitter's body, in the Rigid's frame */
    Vec3 origin, sides[BITE_SIDES];
    double reach[BITE_SIDES];
} Silhouette;

static double reach_of_leaf(const LeafOutline *leaf, Vec3 way) {
    Vec3 size = leaf->size;
    double reach = -INFINITY, round = sqrt(way.x * way.x + way.z * way.z);
    switch (leaf->kind) {
    case SHAPE_BOX:
        return fabs(size.x * way.x) + fabs(size.y * way.y) + fabs(size.z * way.z);
    case SHAPE_SPHERE:
        return size.x;
    case SHAPE_CAPSULE:
        return size.x + size.y / 2 * fabs(way.y);
    case SHAPE_CYLINDER:
    case SHAPE_CONE:
        return size.x * round + size.y / 2 * fabs(way.y);
    case SHAPE_PLANE:
        return INFINITY;
    case SHAPE_HULLS:
    case SHAPE_TRIANGLES:
        break;
    }
    for (uint32_t i = 0; i < leaf->point_count; i++) {
        reach = larger(reach, v3_dot(v3_widen(leaf->points[i]), way));
    }
    return reach;
}

static brz_status add_leaf(void *user, const LeafOutline *leaf) {
    Silhouette *silhouette = user;
    Pose pose = pose_mul(silhouette->frame, leaf->pose);
    for (int side = 0; side < BITE_SIDES; side++) {
        Vec3 way = silhouette->sides[side];
        double reach = v3_dot(v3_sub(pose.position, silhouette->origin), way) +
                       reach_of_leaf(leaf, quat_unrotate(pose.rotation, way));
        silhouette->reach[side] = larger(silhouette->reach[side], reach);
    }
    return BRZ_OK;
}

typedef struct Collision {
    Arena *arena;
    Rigid *rigid;
    const Contact *contact;
    const Carving *carving;
    Pose pose; /* of the mesh */
    Vec3 point, normal;
    Resistance resistance;
    double width; /* m, of the hitter */
    Biting biting;
    double energy;
    bool has_bite, goes_through;
} Collision;

/* About the middle of the hitter, as far as it can meet the Rigid. False if it has no outline. */
static bool take_outline(Collision *collision, Bite *bite) {
    Physics *physics = stage_of(collision->rigid)->physics;
    Silhouette silhouette = {
        .frame = pose_mul(pose_inverse(collision->pose), collision->contact->other_pose),
        .origin = collision->point};
    for (uint32_t side = 0; side < BITE_SIDES; side++) {
        silhouette.sides[side] = brz_bite_side(bite, side);
    }
    if (physics->backend->outline(physics->engine, collision->contact->other, add_leaf,
                                  &silhouette) != BRZ_OK) {
        return false;
    }
    double *reach = silhouette.reach;
    for (int side = 0; side < BITE_SIDES; side++) {
        reach[side] = smaller(reach[side], collision->carving->size);
    }
    Vec3 shift = v3_add_scaled(v3_scale(silhouette.sides[0], (reach[0] - reach[4]) / 2),
                               silhouette.sides[2], (reach[2] - reach[6]) / 2);
    collision->width = larger(reach[0] + reach[4], reach[2] + reach[6]);
    bite->origin = v3_narrow(v3_add(collision->point, shift));
    for (int side = 0; side < BITE_SIDES; side++) {
        double own = larger(reach[side] - v3_dot(shift, silhouette.sides[side]), 0);
        bite->reach[side] = (float)(own + ROOM_SHARE * collision->width + ROOM);
    }
    return collision->width > 0;
}

/* The volume that is in the way, and where along the axis it begins and ends. */
static double measure_plug(const Collision *collision, const Bite *bite, double slant,
                           Stretch *plug) {
    Vec3 axis = v3_widen(bite->axis);
    double slack = collision->width * (0.5 + sqrt(1 - slant * slant) / slant);
    double length = 0;
    Stretch run;
    *plug = (Stretch){INFINITY, -INFINITY, axis};
    const uint32_t line_count = COUNT_OF(rings) * BITE_SIDES + 1;
    for (uint32_t i = 0; i < line_count; i++) {
        uint32_t side = i % BITE_SIDES, ring = i / BITE_SIDES;
        Vec3 from = ring == COUNT_OF(rings)
                        ? collision->point
                        : v3_add_scaled(v3_widen(bite->origin), brz_bite_side(bite, side),
                                        rings[ring] * bite->reach[side]);
        /* What reaches back past the hitter, as a floor under it does, is not in its way. */
        if (brz_find_stretch(collision->arena, collision->carving, from, axis, -slack, &run) &&
            fabs(run.enter) < slack) {
            length += run.leave - run.enter;
            plug->enter = smaller(plug->enter, run.enter);
            plug->leave = larger(plug->leave, run.leave);
        }
    }
    return brz_bite_area(bite) * length / line_count;
}

static bool try_tunnel(Collision *collision, Vec3 velocity) {
    const Contact *contact = collision->contact;
    Vec3 axis = v3_normalize(velocity);
    double slant = smaller(v3_dot(axis, collision->normal), 1);
    Bite bite = brz_round_bite(collision->rigid, collision->carving, collision->point,
                               slant > GRAZING ? axis : collision->normal, 0);
    if (!take_outline(collision, &bite) || slant <= GRAZING) {
        return false;
    }
    Stretch plug;
    double volume = measure_plug(collision, &bite, slant, &plug), area = brz_bite_area(&bite);
    double cracks = 2 * sqrt(PI / area) * volume;
    double energy = collision->resistance.volume * volume + collision->resistance.area * cracks;
    /* What it has left once it has shared its momentum with all that is in its way. */
    double share = 1 / (1 + volume * collision->resistance.density / contact->reduced_mass);
    if (!(volume > 0) ||
        share * 0.5 * contact->reduced_mass * v3_dot(velocity, velocity) < energy) {
        return false;
    }
    bite.origin = v3_narrow(v3_add_scaled(v3_widen(bite.origin), axis, plug.enter));
    brz_make_tunnel(&bite, plug.leave - plug.enter, larger(slant, 0.98));
    collision->biting.bite = bite;
    /* The pieces start at half the break speed, and the hitter gives them the rest as it meets
     * them. */
    collision->biting.speed = smaller(collision->biting.speed, collision->resistance.speed / 2);
    collision->energy =
        collision->resistance.area * cracks + collision->resistance.volume * volume / 4;
    return true;
}

static bool try_crater(Collision *collision) {
    const Contact *contact = collision->contact;
    Resistance resistance = collision->resistance;
    double mass = smaller(contact->reduced_mass, HUGE_VALUE);
    double volume = CRATER_SHARE * 0.5 * mass *
                    (contact->speed * contact->speed - resistance.speed * resistance.speed) /
                    resistance.volume;
    double radius = smaller(brz_cube_root(larger(volume, 0)), 0.55 * collision->width);
    if (radius < smaller(LEAST_CRATER, 0.05 * collision->carving->size)) {
        return false;
    }
    Bite *bite = &collision->biting.bite;
    *bite = brz_round_bite(collision->rigid, collision->carving, collision->point,
                           collision->normal, radius);
    brz_make_crater(bite, smaller(volume / (0.65 * PI * radius * radius), 2 * radius));
    return true;
}

static brz_status weigh_collision(Arena *arena, void *data) {
    Collision *collision = data;
    const Contact *contact = collision->contact;
    Physics *physics = stage_of(collision->rigid)->physics;
    TRY(brz_carving_of(collision->rigid, &collision->carving));
    collision->arena = arena;
    BodyState own = brz_read_body(physics, contact->body),
              other = brz_read_body(physics, contact->other);
    collision->pose = pose_mul(pose_mul(contact->pose, pose_inverse(own.pose)),
                               brz_pose_of_rigid(collision->rigid));
    collision->point = pose_unapply(collision->pose, contact->point);
    collision->normal = quat_unrotate(collision->pose.rotation, contact->normal);
    Vec3 velocity =
        v3_sub(shift_velocity(other.velocity, v3_sub(contact->point, other.pose.position)).linear,
               shift_velocity(own.velocity, v3_sub(contact->point, own.pose.position)).linear);
    velocity = v3_add_scaled(velocity, contact->normal,
                             contact->speed - v3_dot(velocity, contact->normal));
    /* The ground goes through nothing, and nor does what is larger than the Rigid that falls on it.
     */
    collision->width = 0.5 * brz_size_of_rigid(collision->rigid);
    collision->goes_through =
        other.motion != MOTION_STATIC &&
        try_tunnel(collision, quat_unrotate(collision->pose.rotation, velocity));
    const Rigid *hitter = brz_rigid_of_body(contact->other);
    bool is_rubble = hitter && hitter->is_piece && !is_local(hitter);
    collision->has_bite = collision->goes_through || (!is_rubble && try_crater(collision));
    return BRZ_OK;
}

/* A hitter that has gone meanwhile finds any tunnel. */
static DueBite *find_due(const Rigid *rigid, const Contact *contact) {
    const Rigids *rigids = stage_of(rigid)->rigids;
    for (uint32_t i = 0; i < rigids->bites.count; i++) {
        DueBite *due = &rigids->bites.items[i];
        if (due->rigid == rigid->handle &&
            (contact->other ? due->biting.other.bits == contact->other->handle
                            : due->goes_through)) {
            return due;
        }
    }
    return NULL;
}

/* Each of its holes would set more of it flying, without end. */
static bool is_fresh_rubble(const Rigid *rigid) {
    return rigid->is_piece && def_of(rigid)->demolition == BRZ_DEMOLITION_LOCAL &&
           stage_of(rigid)->time - rigid->born < FLIGHT_TIME && !is_local(rigid);
}

bool brz_judge_locally(Rigid *rigid, const Contact *contact) {
    Stage *stage = stage_of(rigid);
    const Rigid *hitter = brz_rigid_of_body(contact->other);
    const brz_material_def *material = brz_material_near(rigid, contact->point);
    Collision collision = {
        .rigid = rigid, .contact = contact, .resistance = brz_resistance_of(rigid, material)};
    if (contact->speed < larger(collision.resistance.speed, LEAST_SPEED) || !material->breakable ||
        contact->other->is_one_way || (hitter && is_fresh_rubble(hitter)) ||
        !brz_may_break(rigid, 1)) {
        return false;
    }
    const DueBite *earlier = find_due(rigid, contact);
    if (earlier) {
        return earlier->goes_through;
    }
    collision.biting = (Biting){.cause = BRZ_CAUSE_COLLISION,
                                .other = {contact->other->handle},
                                .strength = smaller(energy_of(contact), HUGE_VALUE),
                                .approach = contact->speed,
                                .speed = clamp(0.3 * contact->speed, 1, 10)};
    brz_warn_about(rigid, brz_arena_run(&stage->context->scratch, weigh_collision, &collision));
    DueBite due = {rigid->handle, collision.biting, collision.energy, collision.goes_through};
    return collision.has_bite && ARRAY_PUSH(stage->context, &stage->rigids->bites, due) &&
           due.goes_through;
}

static void take_due(Stage *stage, DueBite *due, Yield *yield) {
    Rigid *rigid = brz_handle_find(stage->context, &brz_rigid_kind, due->rigid);
    Biting biting = due->biting;
    due->rigid = 0;
    biting.yield = yield;
    if (rigid && brz_may_break(rigid, 1)) {
        brz_event subject = event_about(rigid, BRZ_EVENT_WARNING, BRZ_CAUSE_COLLISION);
        brz_warn(stage, brz_take_bite(rigid, &biting), subject);
    }
}

brz_status brz_yield_locally(Rigid *rigid, const Contact *contact, Yield *yield) {
    Stage *stage = stage_of(rigid);
    DueBite *due = find_due(rigid, contact);
    if (due && due->goes_through) {
        uint64_t handle = rigid->handle;
        yield->energy = due->energy;
        take_due(stage, due, yield);
        rigid = brz_handle_find(stage->context, &brz_rigid_kind, handle);
        yield->rest = rigid && is_whole(rigid) ? rigid->visual.body : NULL;
    }
    return BRZ_OK;
}

void brz_run_local_collisions(Stage *stage) {
    for (uint32_t i = 0; i < stage->rigids->bites.count; i++) {
        take_due(stage, &stage->rigids->bites.items[i], NULL);
    }
    stage->rigids->bites.count = 0;
}
