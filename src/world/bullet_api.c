/* The flat API's stepping, bodies and queries. They go through the backend, so they need no C++ of
 * their own. */
#include "base/def.h"
#include "physics/flat_shape.h"
#include "physics/query.h"
#include "physics/records.h"
#include "world/world.h"

static const brz_bullet_body_def body_defaults = {
    .pose = {{0, 0, 0}, {0, 0, 0, 1}}, .friction = 0.5F, .use_gravity = 1};
static const DefField body_fields[] = {
    FIELD_ANY(brz_bullet_body_def, pose, POSE),
    FIELD_ANY(brz_bullet_body_def, velocity, DVEC3),
    FIELD_ANY(brz_bullet_body_def, angular_velocity, DVEC3),
    FIELD(brz_bullet_body_def, motion, UINT, BRZ_MOTION_DYNAMIC, BRZ_MOTION_STATIC),
    FIELD(brz_bullet_body_def, mass, FLOAT, 0, HUGE_VALUE),
    FIELD(brz_bullet_body_def, friction, FLOAT, 0, 10),
    FIELD(brz_bullet_body_def, restitution, FLOAT, 0, 1),
    FIELD(brz_bullet_body_def, linear_damping, FLOAT, 0, 1),
    FIELD(brz_bullet_body_def, angular_damping, FLOAT, 0, 1),
    FIELD(brz_bullet_body_def, ccd_radius, FLOAT, 0, HUGE_VALUE),
    FIELD_ANY(brz_bullet_body_def, group, BITS),
    FIELD_ANY(brz_bullet_body_def, mask, BITS),
    FIELD_ANY(brz_bullet_body_def, use_gravity, BOOL),
};
static const DefType body_def_type = DEF_TYPE(brz_bullet_body_def, body_defaults, body_fields);

void brz_bullet_body_def_init(brz_bullet_body_def *def, size_t size) {
    brz_def_fill(&body_def_type, def, size);
}

brz_status brz_bullet_set_gravity(brz_world *world, brz_dvec3 gravity) {
    REQUIRE_PHYSICS(world);
    Physics *physics = world->physics;
    TRY(brz_check_vector(&world->context, "gravity", gravity));
    if (!physics->backend->set_gravity) {
        return FAIL(&world->context, BRZ_ERROR_UNSUPPORTED, "this engine's gravity is its host's");
    }
    Box point = {{0, 0, 0}, {0, 0, 0}};
    brz_wake_in_box(physics, box_expand(point, HUGE_VALUE));
    physics->backend->set_gravity(physics->engine, gravity);
    return BRZ_OK;
}

brz_status brz_bullet_get_gravity(brz_world *world, brz_dvec3 *gravity) {
    REQUIRE_PHYSICS(world);
    REQUIRE(&world->context, gravity);
    *gravity = brz_gravity(world->physics);
    return BRZ_OK;
}

brz_status brz_bullet_step(brz_world *world, double seconds) {
    REQUIRE_PHYSICS(world);
    Physics *physics = world->physics;
    TRY(brz_check_range(&world->context, "seconds", seconds, 1e-5, 1));
    if (!physics->backend->step) {
        return FAIL(&world->context, BRZ_ERROR_STATE,
                    "the Bullet world is the host's, which steps it itself");
    }
    if (physics->batch_depth > 0) {
        return FAIL(&world->context, BRZ_ERROR_STATE, "the world is in the middle of a step");
    }
    brz_update_materials(physics);
    physics->backend->step(physics->engine, seconds);
    return BRZ_OK;
}

static brz_status check_body_def(Context *context, const brz_bullet_body_def *def,
                                 const Shape *shape) {
    bool is_dynamic = def->motion == BRZ_MOTION_DYNAMIC;
    if (is_dynamic && shape->is_concave) {
        return FAIL(context, BRZ_ERROR_ARGUMENT,
                    "brz_bullet_body_def.shape has triangles or a plane, so `motion` cannot be "
                    "dynamic");
    }
    bool moves = v3_length(def->velocity) > 0 || v3_length(def->angular_velocity) > 0;
    if (!is_dynamic && (def->mass > 0 || moves)) {
        return FAIL(
            context, BRZ_ERROR_ARGUMENT,
            "brz_bullet_body_def has a mass or a velocity, but its `motion` is not dynamic");
    }
    return BRZ_OK;
}

/* A given mass is spread evenly through the shape. */
static brz_status weigh(Physics *physics, Body *body, double given, Material *material) {
    if (given == 0) {
        brz_set_body_material(physics, body, material);
        body->weighs_by_density = true;
        return brz_apply_density(physics, body);
    }
    Material even = {.def = {.density = 1}};
    MassProperties mass;
    body->material = &even;
    brz_status status = brz_weigh_body(physics, body, &mass);
    body->material = retain_material(material);
    TRY(status);
    brz_set_body_motion(physics, body, MOTION_DYNAMIC, given,
                        v3_scale(brz_moments_about_origin(&mass), given / mass.mass));
    return BRZ_OK;
}

static brz_status finish_body(Physics *physics, Body *body, const brz_bullet_body_def *def,
                              Material *material) {
    const Backend *backend = physics->backend;
    body->is_hosts = true;
    if (def->motion == BRZ_MOTION_DYNAMIC) {
        TRY(weigh(physics, body, def->mass, material));
    } else {
        brz_set_body_material(physics, body, material);
    }
    if (!ARRAY_PUSH(physics->context, &physics->flat, body)) {
        return BRZ_ERROR_MEMORY;
    }
    body->flat_number = ++physics->flat_numbers_taken;
    backend->set_surface(physics->engine, body, (Surface){def->friction, def->restitution});
    backend->set_damping(physics->engine, body, def->linear_damping, def->angular_damping);
    if (backend->set_ccd) {
        backend->set_ccd(physics->engine, body, def->ccd_radius, def->ccd_radius);
    }
    brz_add_body(physics, body);
    return BRZ_OK;
}

brz_status brz_bullet_body_create(brz_world *world, const brz_bullet_body_def *def,
                                  brz_body *body) {
    REQUIRE_PHYSICS(world);
    Physics *physics = world->physics;
    REQUIRE(&world->context, body);
    brz_bullet_body_def read;
    TRY(brz_def_read(&world->context, &body_def_type, def, &read));
    const FlatShape *flat =
        brz_resolve_flat_shape(physics, read.shape, "brz_bullet_body_def.shape");
    if (!flat) {
        return BRZ_ERROR_HANDLE;
    }
    Material *material = NULL;
    TRY(brz_resolve_optional_material(physics, read.material, "brz_bullet_body_def.material",
                                      &material));
    TRY(check_body_def(&world->context, &read, flat->shape));
    BodySetup setup = {.shape = flat->shape,
                       .pose = pose_widen(read.pose),
                       .velocity = {read.velocity, read.angular_velocity},
                       .mass = 1,
                       .moments = {1, 1, 1},
                       .motion = (Motion)read.motion,
                       .layer = {read.group, read.mask},
                       .has_gravity = read.use_gravity};
    Body *made = NULL;
    TRY(brz_create_body(physics, &setup, &made));
    brz_status status = finish_body(physics, made, &read, material);
    if (status != BRZ_OK) {
        brz_destroy_body(physics, made);
        return status;
    }
    body->bits = made->handle;
    return BRZ_OK;
}

brz_status brz_bullet_body_destroy(brz_world *world, brz_body body) {
    REQUIRE_PHYSICS(world);
    Body *found = brz_resolve_body(world->physics, body, "body");
    if (!found) {
        return BRZ_ERROR_HANDLE;
    }
    if (!found->is_made || !found->is_hosts) {
        return FAIL(&world->context, BRZ_ERROR_STATE,
                    "body was not made by brz_bullet_body_create()");
    }
    brz_lose_body(world->physics, found);
    return BRZ_OK;
}

uint32_t brz_bullet_body_count(const brz_world *world) {
    return world && world->physics ? world->physics->flat.count : 0;
}

brz_body brz_bullet_body_at(const brz_world *world, uint32_t index) {
    bool exists = index < brz_bullet_body_count(world);
    brz_body body = {exists ? world->physics->flat.items[index]->handle : 0};
    return body;
}

brz_status brz_bullet_cast_ray_sized(brz_world *world, brz_dvec3 from, brz_dvec3 to, uint32_t mask,
                                     brz_bullet_ray_hit *hit, size_t size) {
    REQUIRE_PHYSICS(world);
    REQUIRE(&world->context, hit);
    TRY(brz_check_vector(&world->context, "from", from));
    TRY(brz_check_vector(&world->context, "to", to));
    Ray ray = {.from = from, .to = to, .layer = {0, mask}};
    Found found;
    TRY(brz_cast_ray(world->physics, &ray, &found));
    brz_bullet_ray_hit result = {{found.body ? found.body->handle : 0},
                                 found.point,
                                 found.normal,
                                 found.fraction,
                                 found.tag,
                                 0};
    brz_copy_result(hit, size, &result, sizeof result);
    return BRZ_OK;
}

brz_status brz_bullet_find_contacts(brz_world *world, brz_body body, uint32_t *count) {
    REQUIRE_PHYSICS(world);
    Physics *physics = world->physics;
    REQUIRE(&world->context, count);
    Body *only = body.bits ? brz_resolve_body(physics, body, "body") : NULL;
    if (body.bits && !only) {
        return BRZ_ERROR_HANDLE;
    }
    ContactPointList points = {0};
    brz_status status = brz_list_contacts(physics, only, &points);
    physics->found_points.count = 0;
    if (status == BRZ_OK && !ARRAY_RESERVE(&world->context, &physics->found_points, points.count)) {
        status = BRZ_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < points.count && status == BRZ_OK; i++) {
        const ContactPoint *p = &points.items[i];
        ARRAY_APPEND(&physics->found_points, (brz_bullet_contact){{p->body->handle},
                                                                  {p->other->handle},
                                                                  p->point,
                                                                  p->normal,
                                                                  p->distance,
                                                                  p->impulse,
                                                                  p->tag,
                                                                  p->other_tag});
    }
    ARRAY_FREE(&world->context, &points);
    *count = physics->found_points.count;
    return status;
}

brz_status brz_bullet_get_contact_sized(brz_world *world, uint32_t index,
                                        brz_bullet_contact *contact, size_t size) {
    REQUIRE_PHYSICS(world);
    REQUIRE(&world->context, contact);
    TRY(brz_check_index(&world->context, "index", index, world->physics->found_points.count));
    brz_copy_result(contact, size, &world->physics->found_points.items[index], sizeof *contact);
    return BRZ_OK;
}
