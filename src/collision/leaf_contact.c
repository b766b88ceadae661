/* Two leaves that are about to meet are moved along their way until they nearly do, and their
 * points are found there. So a fast body gets the contact that it will really have, and none with a
 * corner that it passes by. */
#include "collision/leaf_contact.h"

#include "collision/patch.h"

/* Tries at finding where on the way they meet. Each ends on a face, so few are needed. */
enum { MAX_ADVANCES = 6 };

/* A pair keeps its points while it has moved less than this share of the distance within which they
 * were found, and than this share of the smaller leaf's radius. */
#define REUSE_SHARE 0.75F
#define REUSE_RADIUS 0.04F

/* The second leaf in the frame of the first, which is a polytope. */
typedef struct Encounter {
    const Polytope *first, *second; /* the second only if it is one */
    const ContactShape *shape;
    Frame frame;
    Vec3 origin; /* the frame's, exactly */
    Nearness nearness;
    Footing footing;
    bool looks_ahead;
} Encounter;

static float drift_of(const LeafContact *contact, const Placing *now) {
    const Placing *then = &contact->placing;
    brz_vec3 changes[3];
    float turned = 0;
    for (int i = 0; i < 3; i++) {
        changes[i] = f3_sub(now->rows[i], then->rows[i]);
        turned += f3_dot(changes[i], changes[i]);
    }
    brz_vec3 shift =
        f3_add(v3_narrow(v3_sub(now->origin, then->origin)), rows_turn(changes, contact->centre));
    return f3_length(shift) + contact->radius * sqrtf(turned / 2);
}

bool brz_contact_holds(const LeafContact *contact, const Placing *placing, float ahead) {
    float reach = reach_for(contact->radius);
    /* No corner that is missing from the points can have come to touch. */
    float limit =
        lesser(REUSE_SHARE * (reach + contact->lookahead), REUSE_RADIUS * contact->radius);
    return contact->is_near && ahead <= contact->lookahead + reach &&
           drift_of(contact, placing) < limit;
}

void brz_measure_gaps(const LeafContact *contact, const Placing *placing,
                      float gaps[PATCH_MAX_POINTS]) {
    brz_vec3 turned = f3_sub(rows_unturn(placing->rows, contact->normal),
                             rows_unturn(contact->placing.rows, contact->normal));
    float shift =
        f3_dot(contact->normal, v3_narrow(v3_sub(placing->origin, contact->placing.origin)));
    for (uint32_t i = 0; i < contact->count; i++) {
        gaps[i] = contact->distances[i] + shift + f3_dot(turned, contact->points[i]);
    }
}

static float radius_of(const ContactShape *shape) {
    switch (shape->kind) {
    case CONTACT_POLYTOPE:
        return shape->polytope->radius;
    case CONTACT_BOX:
        return f3_length(shape->size);
    default:
        return INFINITY;
    }
}

static HullFace plane_in(const Encounter *encounter, brz_vec3 normal, float offset) {
    brz_vec3 turned = frame_turn(&encounter->frame, normal);
    HullFace plane = {turned, (float)(offset + v3_dot(v3_widen(turned), encounter->origin))};
    return plane;
}

/* To a piece that stays far from its rims, a box such as a floor is just a plane. */
static bool find_plane(const Encounter *encounter, HullFace *plane) {
    const ContactShape *shape = encounter->shape;
    if (shape->kind == CONTACT_PLANE) {
        *plane = plane_in(encounter, shape->size, shape->distance);
    }
    if (shape->kind != CONTACT_BOX) {
        return shape->kind == CONTACT_PLANE;
    }
    const Frame *frame = &encounter->frame;
    Vec3 centre = v3_widen(frame_unturn(frame, f3_sub(encounter->first->centre, frame->origin)));
    Vec3 beyond = v3_sub(v3_max(centre, v3_scale(centre, -1)), v3_widen(shape->size));
    int axis = beyond.x >= larger(beyond.y, beyond.z) ? 0 : beyond.y >= beyond.z ? 1 : 2;
    double room = encounter->first->radius + f3_length(encounter->nearness.travel);
    if (larger(v3_at(beyond, (axis + 1) % 3), v3_at(beyond, (axis + 2) % 3)) > -room) {
        return false;
    }
    *plane =
        plane_in(encounter, v3_narrow(v3_scale(v3_axis(axis), v3_at(centre, axis) < 0 ? -1 : 1)),
                 (float)v3_at(v3_widen(shape->size), axis));
    return true;
}

static void collide(Encounter *encounter, Patch *patch) {
    const Frame *frame = &encounter->frame;
    const ContactShape *shape = encounter->shape;
    if (encounter->second) {
        brz_collide_polytopes(encounter->first, encounter->second, frame, &encounter->nearness,
                              patch);
    } else if (shape->kind == CONTACT_BALL) {
        brz_collide_ball(encounter->first, frame->origin, shape->distance, &encounter->nearness,
                         patch);
    } else {
        const brz_vec3 corners[3] = {frame->origin,
                                     f3_add(frame->origin, frame_turn(frame, shape->edges[0])),
                                     f3_add(frame->origin, frame_turn(frame, shape->edges[1]))};
        brz_collide_triangle(encounter->first, corners, shape->distance, &encounter->nearness,
                             patch);
        brz_keep_to_side(encounter->first, corners, encounter->footing, patch);
    }
}

/* Returns the gap between them now, at the least. The patch is as seen from now. */
static float advance(Encounter *encounter, Patch *patch) {
    Nearness *nearness = &encounter->nearness;
    brz_vec3 travel = nearness->travel;
    brz_vec3 start = encounter->frame.origin;
    float share = 0;
    collide(encounter, patch);
    float gap = patch->separation;
    int advances = encounter->looks_ahead ? MAX_ADVANCES : 0;
    for (int i = 0; i < advances && patch->separation > nearness->reach; i++) {
        float closing = -f3_dot(patch->normal, travel);
        if (!(patch->separation - nearness->reach < closing * (1 - share))) {
            break;
        }
        share = (float)smaller(share + (patch->separation - 0.5F * nearness->reach) / closing, 1);
        encounter->frame.origin = f3_add_scaled(start, travel, share);
        nearness->travel = f3_scale(travel, 1 - share);
        nearness->axis = patch->normal;
        collide(encounter, patch);
    }
    for (uint32_t i = 0; i < patch->count; i++) {
        patch->points[i] = f3_add_scaled(patch->points[i], patch->normal, -patch->distances[i]);
        patch->distances[i] -= share * f3_dot(patch->normal, travel);
    }
    return gap;
}

/* The patch's points are left on the first. */
static float find_patch(Encounter *encounter, bool were_apart, Patch *patch) {
    const Nearness *nearness = &encounter->nearness;
    HullFace plane;
    if (find_plane(encounter, &plane)) {
        float closing = encounter->looks_ahead ? f3_dot(plane.normal, nearness->travel) : 0;
        closing = greater(closing - nearness->reach / 2, 0);
        brz_collide_plane(encounter->first, plane, nearness->reach + closing, patch);
        for (uint32_t i = 0; i < patch->count; i++) {
            patch->points[i] = f3_add_scaled(patch->points[i], plane.normal, patch->distances[i]);
        }
        return patch->separation;
    }
    /* Most pairs end here: the axis that last parted them still does. */
    brz_vec3 last_axis = nearness->axis;
    if (encounter->second && were_apart && f3_dot(last_axis, last_axis) > 0) {
        float gap =
            brz_separation_along(encounter->first, encounter->second, &encounter->frame, last_axis);
        if (gap + smaller(f3_dot(last_axis, nearness->travel), 0) > nearness->reach) {
            patch->count = 0;
            patch->normal = last_axis;
            return gap;
        }
    }
    return advance(encounter, patch);
}

static void place_second(const Placing *first, const Placing *second, Encounter *encounter) {
    rows_between(first->rows, second->rows, encounter->frame.rows);
    encounter->origin = rows_unturn_exactly(first->rows, v3_sub(second->origin, first->origin));
    encounter->frame.origin = v3_narrow(encounter->origin);
}

static const Polytope *polytope_of(const ContactShape *shape, BoxTables *tables, Polytope *box) {
    if (shape->kind == CONTACT_BOX) {
        brz_make_box_polytope(shape->size, tables, box);
        return box;
    }
    return shape->kind == CONTACT_POLYTOPE ? shape->polytope : NULL;
}

/* For a new pair, the line between their centres. */
static brz_vec3 guess_axis(const Encounter *encounter, brz_vec3 last_axis) {
    if (f3_dot(last_axis, last_axis) > 0 || !encounter->second) {
        return last_axis;
    }
    brz_vec3 centre =
        f3_add(encounter->frame.origin, frame_turn(&encounter->frame, encounter->second->centre));
    brz_vec3 between = f3_sub(centre, encounter->first->centre);
    return f3_length(between) > 0 ? f3_scale(between, 1 / f3_length(between)) : between;
}

float brz_find_leaf_contact(const LeafMeeting *meeting, const Placing *placing,
                            LeafContact *contact) {
    /* The work is done in the frame of the smaller polytope. */
    int side = radius_of(&meeting->shapes[1]) < radius_of(&meeting->shapes[0]);
    float sign = side ? 1 : -1;
    const Placing *home = &meeting->placings[side];
    _Alignas(16) BoxTables tables[2];
    Polytope boxes[2];
    Encounter encounter = {
        .first = polytope_of(&meeting->shapes[side], &tables[0], &boxes[0]),
        .second = polytope_of(&meeting->shapes[!side], &tables[1], &boxes[1]),
        .shape = &meeting->shapes[!side],
        .footing = {rows_unturn(home->rows, meeting->footing.outward), meeting->footing.winding},
        .looks_ahead = meeting->looks_ahead};
    place_second(home, &meeting->placings[!side], &encounter);
    float radius = encounter.first->radius;
    float reach = reach_for(radius);
    float swing = (float)clamp(meeting->swing - reach / 2, 0,
                               lesser(greater(radius, 2 * MAX_REACH), MAX_SWING));
    encounter.nearness = (Nearness){
        reach + swing, rows_unturn(home->rows, f3_scale(meeting->travel, sign)), {0, 0, 0}};
    brz_vec3 last_axis = rows_unturn(home->rows, rows_unturn(placing->rows, contact->normal));
    encounter.nearness.axis = guess_axis(&encounter, f3_scale(last_axis, sign));
    Patch patch;
    float gap = find_patch(&encounter, contact->count == 0, &patch);
    brz_vec3 origin = v3_narrow(home->origin);
    brz_vec3 normal = rows_turn(home->rows, f3_scale(patch.normal, sign));
    contact->placing = *placing;
    contact->centre = f3_add(origin, rows_turn(home->rows, encounter.first->centre));
    contact->radius = radius;
    contact->normal = rows_turn(placing->rows, normal);
    contact->lookahead = swing;
    contact->count = (uint8_t)patch.count;
    contact->is_near = gap <= reach + swing;
    for (uint32_t i = 0; i < patch.count; i++) {
        contact->distances[i] = patch.distances[i];
        contact->points[i] = f3_add_scaled(f3_add(origin, rows_turn(home->rows, patch.points[i])),
                                           normal, side ? patch.distances[i] : 0);
    }
    return patch.count > 0 ? 0 : (float)larger(gap - reach, 0);
}
