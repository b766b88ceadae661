/* The bites that take all within a radius of a point. */
#include "rigid/local/aim.h"

/* A ball takes a bite out of each wall that it reaches. */
enum { BITES_PER_BALL = 6 };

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

brz_status brz_shoot_ball(Aim *aim, const Carving *carving) {
    Bite bite;
    for (int i = 0;
         i < BITES_PER_BALL && aim_ball(aim, carving, (i == 0 ? 0.999 : 0.7) * aim->radius, &bite);
         i++) {
        double before = aim->volume;
        TRY(brz_take_aimed_bite(aim, bite, 0));
        if (aim->volume == before || !is_still_there(aim)) {
            break;
        }
        TRY(brz_carving_of(aim->rigid, &carving));
    }
    return BRZ_OK;
}

brz_status brz_shoot_at_surface(Aim *aim, const Carving *carving) {
    bool is_found = brz_find_nearest_chunk(carving, aim->point, INFINITY, &aim->point) != NO_INDEX;
    return is_found ? brz_shoot_ball(aim, carving) : BRZ_OK;
}
