/* What lies on a hitter's path, and the contact that each part there would have with it. */
#include "impact/flight.h"

#include <stdlib.h>

/* The nearest comes last. Ties are broken to the last field, so that qsort decides nothing. */
static int compare_found(const void *left, const void *right) {
    const Found *a = left;
    const Found *b = right;
    if (a->fraction != b->fraction) {
        return a->fraction > b->fraction ? -1 : 1;
    }
    if (a->body != b->body) {
        return a->body->id > b->body->id ? -1 : 1;
    }
    return (a->tag < b->tag) - (a->tag > b->tag);
}

static void forget_waypoints(Impacts *impacts, const Body *body) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < impacts->waypoints.count; i++) {
        if (impacts->waypoints.items[i].body.bits != body->handle) {
            impacts->waypoints.items[kept++] = impacts->waypoints.items[i];
        }
    }
    impacts->waypoints.count = kept;
}

brz_status brz_survey_leg(Flight *flight, const Body *target) {
    Impacts *impacts = flight->impacts;
    FoundList *found = &impacts->found;
    double length = larger(flight->length - flight->distance, 0);
    Probe probe = {
        .body = flight->body, .pose = flight->pose, .motion = v3_scale(flight->heading, length)};
    if (target && target == impacts->yield.rest) {
        forget_waypoints(impacts, target);
    }
    TRY(brz_probe_path(flight->physics, &probe, target, found));
    if (!ARRAY_RESERVE(flight->physics->context, &impacts->waypoints, found->count)) {
        return BRZ_ERROR_MEMORY;
    }
    if (found->count > 1) {
        qsort(found->items, found->count, sizeof(Found), compare_found);
    }
    /* A merge from the near end, where new pieces belong. */
    Waypoint *items = impacts->waypoints.items;
    uint32_t old = impacts->waypoints.count;
    impacts->waypoints.count += found->count;
    for (uint32_t left = found->count; left > 0; left--) {
        const Found *part = &found->items[left - 1];
        double distance = flight->distance + part->fraction * length;
        for (; old > 0 && items[old - 1].distance <= distance; old--) {
            items[old - 1 + left] = items[old - 1];
        }
        items[old + left - 1] =
            (Waypoint){.body = {part->body->handle},
                       .tag = part->tag,
                       .is_overlap = part->fraction == 0 && v3_length(part->normal) == 0,
                       .distance = distance,
                       .point = part->point,
                       .normal = part->normal};
    }
    return BRZ_OK;
}

static bool is_the_body(void *user, Body *body) {
    return body == user;
}

/* Whether the body has a surface that faces `normal` within `reach` of the point. */
static brz_status has_surface(Physics *physics, Body *body, Vec3 point, Vec3 normal, double reach,
                              bool *is_there) {
    Ray ray = {.from = v3_add_scaled(point, normal, reach),
               .to = v3_add_scaled(point, normal, -reach),
               .accept = is_the_body,
               .user = body};
    Found hit;
    TRY(brz_cast_ray(physics, &ray, &hit));
    *is_there = hit.body != NULL;
    return BRZ_OK;
}

/* Where two faces meet, a cast gives any corner. The point before the hitter's centre is better, if
 * both bodies touch there. */
static brz_status centre_point(const Flight *flight, Contact *contact) {
    Physics *physics = flight->physics;
    Vec3 centre = flight->pose.position;
    double ahead = v3_dot(v3_sub(contact->point, centre), contact->normal);
    Vec3 point = v3_add_scaled(centre, contact->normal, ahead);
    Vec3 offset = v3_sub(brz_read_body_pose(physics, flight->body).position, centre);
    double reach = 2 * (1 - PATH_SCALE) * fabs(ahead) + TOUCHING_DISTANCE;
    bool on_body = false;
    bool on_hitter = false;
    TRY(has_surface(physics, contact->body, point, v3_scale(contact->normal, -1), reach, &on_body));
    TRY(has_surface(physics, flight->body, v3_add(point, offset), contact->normal, reach,
                    &on_hitter));
    contact->point = on_body && on_hitter ? point : contact->point;
    return BRZ_OK;
}

brz_status brz_describe_contact(const Flight *flight, const Waypoint *waypoint, Body *body,
                                Contact *contact) {
    BodyState hitter = brz_read_hitter(flight);
    BodyState struck = brz_read_body(flight->physics, body);
    Touch pair = {.bodies = {body, flight->body}, .masses = {struck.mass, hitter.mass}};
    pair.masses[1] -= hitter.mass > 0 ? flight->body->carried_mass : 0;
    double inverse_mass = 1 / brz_mass_in_touch(&pair, 0) + 1 / brz_mass_in_touch(&pair, 1);
    *contact = (Contact){.body = body,
                         .other = flight->body,
                         .tag = waypoint->tag,
                         .point = waypoint->point,
                         .normal = v3_scale(waypoint->normal, -1),
                         .reduced_mass = inverse_mass > 0 ? 1 / inverse_mass : INFINITY,
                         .pose = struck.pose,
                         .other_pose = flight->pose,
                         .is_new = !waypoint->is_overlap};
    /* A shard is small enough for any of its points to do. */
    if (!waypoint->is_overlap && judges(body) && !body->role->subject) {
        TRY(centre_point(flight, contact));
    }
    Vec3 closing = v3_sub(velocity_of_point(&hitter, contact->point),
                          velocity_of_point(&struck, contact->point));
    if (waypoint->is_overlap) {
        contact->normal = v3_normalize(closing);
    }
    contact->speed = larger(v3_dot(closing, contact->normal), 0);
    return BRZ_OK;
}

Contact brz_mirror_contact(const Contact *contact) {
    Contact mirrored = *contact;
    mirrored.body = contact->other;
    mirrored.other = contact->body;
    mirrored.tag = contact->other_tag;
    mirrored.other_tag = contact->tag;
    mirrored.normal = v3_scale(contact->normal, -1);
    mirrored.pose = contact->other_pose;
    mirrored.other_pose = contact->pose;
    return mirrored;
}
