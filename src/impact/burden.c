#include "impact/burden.h"

/* m/s; what is slower after a blow has passed it on to the ground. */
static const double STILL = 1;

/* The forces of a heap on its floor and its walls add up to no more than so many times its weight.
 */
static const double HEAP_THRUST = 2;

static const brz_stress_def stress_defaults = {.model = BRZ_STRESS_FULL, .sound_margin = 2};
static const DefField stress_fields[] = {
    FIELD(brz_stress_def, model, UINT, 0, BRZ_STRESS_FULL),
    FIELD(brz_stress_def, sound_margin, FLOAT, 0, 1000),
};
const DefType brz_stress_def_type = DEF_TYPE(brz_stress_def, stress_defaults, stress_fields);

void brz_stress_def_init(brz_stress_def *def, size_t size) {
    brz_def_fill(&brz_stress_def_type, def, size);
}

brz_status brz_read_stress_def(Context *context, const brz_stress_def *given, brz_stress_def *def) {
    TRY(brz_def_read(context, &brz_stress_def_type, given, def));
    if (def->sound_margin > 0 && def->sound_margin < 1) {
        return FAIL(context, BRZ_ERROR_ARGUMENT,
                    "brz_stress_def.sound_margin is %g: it must be 1 or more, or 0 for none",
                    (double)def->sound_margin);
    }
    return BRZ_OK;
}

static float limit_of(float strength, double multiplier) {
    return (float)clamp(strength * multiplier, LEAST_STRENGTH, 1e30);
}

StressNode brz_node_of_material(const brz_material_def *material, brz_stress_model model,
                                double multiplier) {
    bool is_ductile = material->ductile_turn > 0 || material->ductile_stretch > 0;
    return (StressNode){.strength = {limit_of(material->tension_strength, multiplier),
                                     limit_of(material->compression_strength, multiplier),
                                     limit_of(material->shear_strength, multiplier)},
                        .friction = material->friction,
                        .behaviour = model == BRZ_STRESS_LINEAR ? BEHAVIOUR_SNAPS
                                     : is_ductile               ? BEHAVIOUR_YIELDS
                                                                : BEHAVIOUR_CRACKS};
}

Burden *brz_find_burden(Context *context, Burdens *burdens, uint32_t node, brz_body body) {
    while (burdens->firsts.count <= node) {
        if (!ARRAY_PUSH(context, &burdens->firsts, NO_INDEX)) {
            return NULL;
        }
    }
    uint32_t *first = &burdens->firsts.items[node];
    for (uint32_t at = *first; at != NO_INDEX; at = burdens->all.items[at].next) {
        if (burdens->all.items[at].body.bits == body.bits) {
            return &burdens->all.items[at];
        }
    }
    if (!ARRAY_PUSH(context, &burdens->all, (Burden){.body = body, .node = node, .next = *first})) {
        return NULL;
    }
    *first = burdens->all.count - 1;
    return &burdens->all.items[*first];
}

brz_status brz_add_burden(Context *context, Burdens *burdens, uint32_t node, brz_body body,
                          Pose frame, Vec3 point, Vec3 impulse) {
    Burden *burden = brz_find_burden(context, burdens, node, body);
    if (!burden) {
        return BRZ_ERROR_MEMORY;
    }
    burden->impulse = screw_add(burden->impulse, force_at(quat_unrotate(frame.rotation, impulse),
                                                          pose_unapply(frame, point)));
    burden->is_pressed = true;
    return BRZ_OK;
}

/* A body that sleeps reports no contacts, and goes on weighing the same. */
static bool is_asleep(Physics *physics, brz_body handle) {
    Body *body = brz_find_body(physics, handle);
    if (!body || body->is_leaving) {
        return false;
    }
    BodyState state = brz_read_body(physics, body);
    return state.in_world && state.motion == MOTION_DYNAMIC && !state.is_awake;
}

static bool is_from_debris(Physics *physics, const Burden *burden) {
    const Body *body = burden->is_pressed ? brz_find_body(physics, burden->body) : NULL;
    return body && body->is_debris;
}

/* Pieces that are jammed between fixed faces keep whatever thrust the solver once gave them, which
 * no elastic wall would. It shows as impulses that cancel, and is scaled down to that of a heap. */
static void discount_wedging(Physics *physics, Burdens *burdens) {
    Vec3 net = {0};
    double total = 0;
    for (uint32_t i = 0; i < burdens->all.count; i++) {
        const Burden *burden = &burdens->all.items[i];
        if (is_from_debris(physics, burden)) {
            net = v3_add(net, burden->impulse.linear);
            total += v3_length(burden->impulse.linear);
        }
    }
    double allowed = HEAP_THRUST * v3_length(net);
    for (uint32_t i = 0; total > allowed && i < burdens->all.count; i++) {
        Burden *burden = &burdens->all.items[i];
        if (is_from_debris(physics, burden)) {
            burden->impulse = screw_add_scaled((Screw){0}, burden->impulse, allowed / total);
        }
    }
}

void brz_average_burdens(Physics *physics, Burdens *burdens, const Graph *graph, double least,
                         double time_step) {
    double share = averaging_share(time_step);
    uint32_t *firsts = burdens->firsts.items;
    uint32_t kept = 0;
    discount_wedging(physics, burdens);
    for (uint32_t i = 0; i < burdens->all.count; i++) {
        firsts[burdens->all.items[i].node] = NO_INDEX;
    }
    for (uint32_t i = 0; i < burdens->all.count; i++) {
        Burden burden = burdens->all.items[i];
        if (burden.is_pressed || !is_asleep(physics, burden.body)) {
            burden.load = screw_add_scaled(screw_add_scaled(burden.load, burden.load, -share),
                                           burden.impulse, share / time_step);
        }
        if (v3_length(burden.load.linear) > least &&
            (!graph || graph->nodes[burden.node].island != NO_INDEX)) {
            burdens->all.items[kept] =
                (Burden){burden.body, burden.node, firsts[burden.node], .load = burden.load};
            firsts[burden.node] = kept++;
        }
    }
    burdens->all.count = kept;
}

void brz_free_burdens(Context *context, Burdens *burdens) {
    ARRAY_FREE(context, &burdens->all);
    ARRAY_FREE(context, &burdens->firsts);
}

void brz_note_stopping(Physics *physics, Body *body, Body *other, Vec3 point, Vec3 impulse,
                       Screw *stopping) {
    if (v3_length(brz_read_body(physics, other).velocity.linear) < STILL) {
        Vec3 arm = v3_sub(point, brz_read_body_pose(physics, body).position);
        *stopping = screw_add(*stopping, force_at(impulse, arm));
    }
}

static Vec3 turn_by(const BodyState *state, Vec3 angular_impulse) {
    Vec3 own = quat_unrotate(state->pose.rotation, angular_impulse);
    return quat_rotate(state->pose.rotation, v3(own.x / state->moments.x, own.y / state->moments.y,
                                                own.z / state->moments.z));
}

void brz_carry_on(Physics *physics, const BodyState *whole, Screw stopping, double share,
                  Body *const *pieces, uint32_t count) {
    Velocity lost = {v3_scale(stopping.linear, -1 / whole->mass),
                     v3_scale(turn_by(whole, stopping.angular), -1)};
    Screw mean = {v3_add_scaled(whole->velocity.linear, lost.linear, 0.5),
                  v3_add_scaled(whole->velocity.angular, lost.angular, 0.5)};
    bool has_slowed = screw_dot(stopping, mean) < 0;
    for (uint32_t i = 0; has_slowed && i < count; i++) {
        BodyState state = brz_read_body(physics, pieces[i]);
        Velocity own = shift_velocity(lost, v3_sub(state.pose.position, whole->pose.position));
        brz_set_body_velocity(
            physics, pieces[i],
            (Velocity){v3_add_scaled(state.velocity.linear, own.linear, 1 - 1 / share),
                       v3_add_scaled(state.velocity.angular, own.angular, 1 - 1 / share)});
    }
}
