/* What a host has set on a body besides its mass, and how that passes to another. */
#include "physics/records.h"

Tuning brz_read_tuning(Physics *physics, Body *body) {
    Tuning tuning = {
        .surface.friction = 0.5, .linear_factor = {1, 1, 1}, .angular_factor = {1, 1, 1}};
    if (physics->backend->read_tuning) {
        physics->backend->read_tuning(physics->engine, body, &tuning);
    }
    return tuning;
}

void brz_tune_body(Physics *physics, Body *body, Tuning tuning) {
    if (!physics->backend->write_tuning) {
        return;
    }
    if (body->material && body->is_made && !body->is_hosts) {
        tuning.surface = (Surface){body->material->def.friction, body->material->def.restitution};
    }
    if (tuning.has_own_gravity) {
        body->seen.has_gravity = v3_length(tuning.gravity) > 0;
    }
    physics->backend->write_tuning(physics->engine, body, &tuning);
}
