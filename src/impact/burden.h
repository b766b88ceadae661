/* The forces with which bodies press on the nodes of a thing that has stress. */
#ifndef BRZ_IMPACT_BURDEN_H
#define BRZ_IMPACT_BURDEN_H

#include "base/def.h"
#include "graph/stress.h"
#include "physics/contact.h"
#include "physics/material.h"

#include <brisance/stress.h>

/* Impulses are averaged over about this time, s. A resting body then weighs what it weighs, and an
 * impact is the same force at any step rate. */
#define AVERAGING_TIME 0.05

/* What one body does to one node, in the graph's frame. */
typedef struct Burden {
    brz_body body; /* null for guns and bombs, and where it does not matter */
    uint32_t node;
    uint32_t next; /* on the same node */
    Screw impulse; /* in this substep */
    Screw load;    /* averaged over the last moments */
    bool is_pressed;
} Burden;

/* Zeroed, it is empty. */
typedef struct Burdens {
    ARRAY(Burden) all;
    ARRAY(uint32_t) firsts; /* for each node up to the last that has had one */
} Burdens;

/* The one that the body has on the node, made if need be. Null if memory ran out. */
Burden *brz_find_burden(Context *context, Burdens *burdens, uint32_t node, brz_body body);
/* An impulse at a point, both in the world, on a node of the graph whose frame lies at `frame`. */
brz_status brz_add_burden(Context *context, Burdens *burdens, uint32_t node, brz_body body,
                          Pose frame, Vec3 point, Vec3 impulse);
/* Ends a substep. Forgets the loads under `least` N, and those on nodes that `graph` has lost,
 * unless that is null. */
void brz_average_burdens(Physics *physics, Burdens *burdens, const Graph *graph, double least,
                         double time_step);
void brz_free_burdens(Context *context, Burdens *burdens);

static inline double averaging_share(double time_step) {
    return smaller(time_step / AVERAGING_TIME, 1);
}

/* Adds a contact's impulse, about the body's centre, if it comes from something that is at rest. */
void brz_note_stopping(Physics *physics, Body *body, Body *other, Vec3 point, Vec3 impulse,
                       Screw *stopping);
/* The solver stopped `whole` as if it were rigid, but it was `share` times too weak for that, and
 * passed on only what it could bear. So its pieces get back the rest of the motion that it had. */
void brz_carry_on(Physics *physics, const BodyState *whole, Screw stopping, double share,
                  Body *const *pieces, uint32_t count);

extern const DefType brz_stress_def_type;

brz_status brz_read_stress_def(Context *context, const brz_stress_def *given, brz_stress_def *def);
/* A node of this material, with no centre or mass yet. */
StressNode brz_node_of_material(const brz_material_def *material, brz_stress_model model,
                                double multiplier);

#endif
