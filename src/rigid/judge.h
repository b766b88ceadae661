/* What breaks a Rigid. */
#ifndef BRZ_RIGID_JUDGE_H
#define BRZ_RIGID_JUDGE_H

#include "rigid/rigid.h"

/* A demolition or a slicing that has been decided on, and may have to wait. */
typedef struct Order {
    brz_cause cause;
    uint64_t source;
    bool has_point;
    Vec3 point;        /* in the Rigid's frame, so that it stays right while the order waits */
    brz_plane *planes; /* the same; the order owns them */
    uint32_t plane_count;
    uint32_t expected; /* pieces, roughly */
    Vec3 normal;
    double speed, strength;
    brz_body other;
    void *other_native;
    uint32_t slot;          /* in the queue */
    bool is_late;           /* it has been through the queue */
    bool is_passing;        /* its contact was kept from the solver in this substep */
    const Contact *contact; /* that one, while the order is carried out for it */
    Yield *yield;           /* the same */
    bool is_yielding;       /* it waits for the budget, and its hitter carries on meanwhile */
    double energy;          /* that breaking takes out of the contact */
    Hit hit;                /* whose push its pieces are owed, if they come too late for it */
    const Command *command; /* that a follower is carrying out; such an order never waits */
} Order;

static inline double energy_of(const Contact *contact) {
    return contact->speed > 0 ? 0.5 * contact->reduced_mass * contact->speed * contact->speed : 0;
}

/* Whether the host's visibility test and frustum both see the sphere. */
bool brz_is_seen(const Stage *stage, Vec3 centre, double radius);
/* The energy threshold, J. */
double brz_energy_to_break(const Stage *stage, const Material *material, double solidity,
                           double volume);
/* Whether the contact passes both thresholds (speed and energy) for this material and volume. */
bool brz_contact_breaks(const Stage *stage, const Contact *contact, const Material *material,
                        double solidity, double volume);
/* BodyRole.judge, .yield and .hit for one Rigid. A carrier calls them for the shard that was
 * struck; a demolition that results goes through the holder's `lose`. */
bool brz_judge_rigid(Rigid *rigid, const Contact *contact);
brz_status brz_yield_rigid(Rigid *rigid, const Contact *contact, Yield *yield);
brz_status brz_hit_rigid(Rigid *rigid, const Hit *hit);
/* For a contact that did not pass: whether it is hard enough, and only the Rigid's size, its mesh
 * or the substep's budget keeps it from breaking. */
bool brz_is_held_up(Rigid *rigid, const Contact *contact);
/* Notes an approach, and returns whether it begins a collision or goes on with one. */
bool brz_begins_impact(Rigid *rigid, const Contact *contact);

Order brz_order_at(const Rigid *rigid, const Vec3 *point, brz_cause cause);
/* As the public calls. `point` may be null. */
brz_status brz_demolish_rigid(Rigid *rigid, const Vec3 *point, brz_cause cause);
brz_status brz_damage_rigid(Rigid *rigid, double amount, const Order *order, bool *demolished);
/* `planes` are in the world. */
brz_status brz_slice_rigid(Rigid *rigid, const brz_plane *planes, uint32_t count, Order order);

#endif
