/* Bodies in snapshots: their plans, and how each finds the body of the world that it stands for. */
#include "base/random.h"
#include "base/sort.h"
#include "physics/query.h"
#include "physics/records.h"
#include "physics/save.h"
#include "physics/shape.h"

typedef enum Naming { BY_KEY, BY_FLAT_NUMBER, BY_OWNER, BY_ID } Naming;

static const ArchiveKind body_kind;

static uint64_t name_by(const BodyPlan *plan, Naming naming) {
    const uint64_t values[] = {plan->key, plan->flat_number, plan->owner_id, plan->id};
    return mix_seeds(mix_seeds(plan->origin, naming), values[naming]);
}

static Naming best_naming(const BodyPlan *plan) {
    return plan->key           ? BY_KEY
           : plan->flat_number ? BY_FLAT_NUMBER
           : plan->owner_id    ? BY_OWNER
                               : BY_ID;
}

static BodyPlan names_of(const Archive *archive, Body *body) {
    Origin origin = !body->is_made ? ORIGIN_HOST : body->is_hosts ? ORIGIN_FLAT : ORIGIN_OURS;
    return (BodyPlan){.body = body,
                      .origin = origin,
                      .id = body->id,
                      .key = body->key,
                      .flat_number = body->flat_number,
                      .owner_id = archive->physics->owner_id_of(body)};
}

static void read_exact_state(Physics *physics, BodyPlan *plan) {
    if (physics->backend->read_exact_state) {
        physics->backend->read_exact_state(physics->engine, plan->body, &plan->exact);
        return;
    }
    plan->exact.position = plan->state.pose.position;
    plan->exact.basis = mat3_from_quat(plan->state.pose.rotation);
    plan->exact.is_asleep = !plan->state.is_awake;
}

static void describe(const Archive *archive, Body *body, BodyPlan *plan) {
    Physics *physics = physics_of_archive(archive);
    *plan = names_of(archive, body);
    plan->is_absent = !brz_body_is_reachable(physics, body);
    plan->state = brz_read_body(physics, body);
    plan->state.in_world |= body->is_waiting;
    if (!body->is_held_out && !plan->is_absent) {
        read_exact_state(physics, plan);
        plan->tuning = brz_read_tuning(physics, body);
    }
    plan->is_frozen = body->rest.is_frozen;
    plan->rest_time = body->rest.time;
    plan->shape = body->shape;
    plan->first_shape = body->first_shape;
    plan->material = body->material;
    plan->overrides.items = body->overrides;
    plan->overrides.count = body->override_count;
    plan->carried_mass = body->carried_mass;
    plan->is_debris = body->is_debris;
    plan->is_one_way = body->is_one_way;
    plan->weighs_by_density = body->weighs_by_density;
}

void brz_archive_velocity(Archive *archive, Velocity *velocity) {
    ARCHIVE_VECTOR(archive, velocity->linear);
    ARCHIVE_VECTOR(archive, velocity->angular);
}

void brz_archive_body_state(Archive *archive, BodyState *state) {
    ARCHIVE_UINT(archive, state->motion, MOTION_STATIC);
    brz_archive_velocity(archive, &state->velocity);
    if (state->motion == MOTION_DYNAMIC) {
        ARCHIVE_REAL(archive, state->mass, 1 / VAST, VAST);
        ARCHIVE_VECTOR_IN(archive, state->moments, 0, VAST);
    }
    ARCHIVE_U32(archive, state->layer.group);
    ARCHIVE_U32(archive, state->layer.mask);
    ARCHIVE_BOOL(archive, state->has_gravity);
    ARCHIVE_BOOL(archive, state->in_world);
}

static void archive_exact_state(Archive *archive, ExactState *exact, bool is_made) {
    const Vec3 *rows = exact->basis.rows;
    ARCHIVE_VECTOR(archive, exact->position);
    for (int i = 0; i < 3; i++) {
        ARCHIVE_VECTOR(archive, exact->basis.rows[i]);
    }
    ARCHIVE_AMOUNT(archive, exact->idle_time);
    ARCHIVE_BOOL(archive, exact->is_asleep);
    if (!is_made) {
        return; /* some hosts put a scale into the basis */
    }
    for (int i = 0; i < 3; i++) {
        Vec3 across = v3_cross(rows[(i + 1) % 3], rows[(i + 2) % 3]);
        ARCHIVE_CHECK(archive,
                      v3_distance(across, rows[i]) < 0.01 && fabs(v3_length(across) - 1) < 0.01,
                      "a body's axes are not those of a rotation");
    }
    ARCHIVE_REAL(archive, exact->surface.friction, 0, HUGE_VALUE);
    ARCHIVE_REAL(archive, exact->surface.restitution, 0, HUGE_VALUE);
    ARCHIVE_REAL(archive, exact->linear_damping, 0, 1);
    ARCHIVE_REAL(archive, exact->angular_damping, 0, 1);
    ARCHIVE_REAL(archive, exact->ccd_radius, 0, HUGE_VALUE);
    ARCHIVE_REAL(archive, exact->ccd_threshold, 0, HUGE_VALUE);
}

/* Its surface and damping are in the exact state. Few bodies have more, so that takes one byte. */
static void archive_tuning(Archive *archive, Tuning *tuning) {
    const Vec3 free = v3(1, 1, 1);
    bool has_locks = v3_distance(tuning->linear_factor, free) > 0 ||
                     v3_distance(tuning->angular_factor, free) > 0;
    if (archive->version < 2 || !brz_archive_flag(archive, has_locks || tuning->has_own_gravity)) {
        *tuning = (Tuning){.linear_factor = free, .angular_factor = free};
        return;
    }
    ARCHIVE_VECTOR(archive, tuning->linear_factor);
    ARCHIVE_VECTOR(archive, tuning->angular_factor);
    ARCHIVE_BOOL(archive, tuning->has_own_gravity);
    if (tuning->has_own_gravity) {
        ARCHIVE_VECTOR(archive, tuning->gravity);
    }
}

static void archive_debris(Archive *archive, BodyPlan *plan) {
    ARCHIVE_BOOL(archive, plan->is_one_way);
    ARCHIVE_BOOL(archive, plan->is_debris);
    if (!plan->is_debris || !plan->state.in_world || plan->state.motion != MOTION_DYNAMIC) {
        return;
    }
    ARCHIVE_BOOL(archive, plan->is_frozen);
    ARCHIVE_CHECK(archive, !plan->is_frozen || plan->shape, "a frozen body has no shape");
    if (!plan->is_frozen) {
        ARCHIVE_AMOUNT(archive, plan->rest_time);
    }
}

static Shape *archive_worn_shape(Archive *archive, Shape *shape) {
    Map *uses = &archive->physics->shape_uses;
    shape = brz_archive_shape(archive, shape);
    if (shape) {
        uint32_t count = map_get(uses, (uintptr_t)shape);
        ARCHIVE_CHECK(archive, count < UINT32_MAX, "a compound shares its shape");
        brz_map_set(&archive->arena, uses, (uintptr_t)shape, count + (count < UINT32_MAX));
        brz_archive_hold(archive, &shape->references);
    }
    return shape;
}

static void archive_materials(Archive *archive, BodyPlan *plan) {
    brz_archive_held_material(archive, &plan->material);
    ARCHIVE_BOOL(archive, plan->weighs_by_density);
    ARCHIVE_ARRAY(archive, &plan->overrides, 2);
    for (uint32_t i = 0; i < plan->overrides.count; i++) {
        PartMaterial *override = &plan->overrides.items[i];
        ARCHIVE_U32(archive, override->tag);
        ARCHIVE_CHECK(archive, i == 0 || override[-1].tag < override->tag,
                      "the materials of a body's parts are out of order");
        brz_archive_held_material(archive, &override->material);
    }
}

static void archive_plan(Archive *archive, BodyPlan *plan) {
    ARCHIVE_UINT(archive, plan->origin, ORIGIN_HOST);
    ARCHIVE_TALLY(archive, plan->id);
    ARCHIVE_U64(archive, plan->owner_id);
    ARCHIVE_UINT(archive, plan->key, plan->origin == ORIGIN_OURS ? 0 : UINT64_MAX);
    ARCHIVE_UINT(archive, plan->flat_number, plan->origin == ORIGIN_FLAT ? UINT64_MAX : 0);
    ARCHIVE_UINT(archive, plan->is_absent, plan->origin == ORIGIN_HOST);
    ARCHIVE_AMOUNT(archive, plan->carried_mass);
    archive_materials(archive, plan);
    if (plan->is_absent) {
        return;
    }
    plan->shape = archive_worn_shape(archive, plan->shape);
    brz_archive_body_state(archive, &plan->state);
    ARCHIVE_CHECK(archive,
                  !(plan->shape && plan->shape->is_concave && plan->state.motion == MOTION_DYNAMIC),
                  "a dynamic body has triangles or a plane");
    if (is_held_out(plan)) {
        ARCHIVE_POSE(archive, plan->state.pose);
        plan->exact.position = plan->state.pose.position;
        plan->exact.basis = mat3_from_quat(plan->state.pose.rotation);
        return;
    }
    archive_exact_state(archive, &plan->exact, plan->origin != ORIGIN_HOST);
    if (plan->origin != ORIGIN_HOST) {
        archive_tuning(archive, &plan->tuning);
    }
    if (plan->origin == ORIGIN_FLAT) {
        plan->first_shape = archive_worn_shape(archive, plan->first_shape);
        ARCHIVE_CHECK(archive, plan->shape, "a body of the flat API has no shape");
    } else if (plan->origin == ORIGIN_OURS) {
        archive_debris(archive, plan);
    }
}

static _Noreturn void miss_body(Archive *archive, const BodyPlan *plan, const char *cause) {
    if (plan->key != 0) {
        brz_stop_archive(archive, BRZ_ERROR_MISMATCH,
                         "the snapshot needs the host's body with the key %llu, and %s",
                         (unsigned long long)plan->key, cause);
    }
    brz_stop_archive(archive, BRZ_ERROR_MISMATCH,
                     "the snapshot needs the host's body %s %llu, and %s: build the level in the "
                     "same order, or give its bodies keys",
                     plan->owner_id ? "of the Rigid or vehicle with the id" : "with the id",
                     (unsigned long long)(plan->owner_id ? plan->owner_id : plan->id), cause);
}

static void destroy_body(Archive *archive, void *body) {
    brz_destroy_body(physics_of_archive(archive), body);
}

static Body *find_or_make_body(Archive *archive, const BodyPlan *plan) {
    Physics *physics = physics_of_archive(archive);
    uint64_t name = name_by(plan, best_naming(plan));
    Body *body = NULL;
    for (const Namesake *found;
         !body && (found = brz_archive_find(archive, &body_kind, name, true));) {
        body = brz_plan_of_body(archive, found->object) ? NULL : found->object;
    }
    if (plan->origin == ORIGIN_HOST && !body) {
        miss_body(archive, plan, "the world has none");
    }
    if (body && !plan->is_absent && !brz_body_is_reachable(physics, body)) {
        miss_body(archive, plan, "the host has taken it out of its world");
    }
    if (!body) {
        BodySetup blank = {.pose = pose_identity(), .motion = MOTION_STATIC};
        uint64_t ids_taken = physics->ids_taken;
        brz_status status = brz_create_body(physics, &blank, &body);
        physics->ids_taken = ids_taken;
        brz_archive_require(archive, status);
        brz_archive_duty(archive, ON_FAILURE, destroy_body, body);
    }
    return body;
}

static void *archive_body(Archive *archive, void *object) {
    PhysicsPlan *all = archive->physics;
    BodyPlan *plan = SCRATCH_ZEROED(&archive->arena, BodyPlan, 1);
    if (object) {
        describe(archive, object, plan);
    }
    archive_plan(archive, plan);
    plan->body = object ? object : find_or_make_body(archive, plan);
    if (!object && plan->origin == ORIGIN_FLAT) {
        all->flat_count++;
        bool has_room = ARRAY_RESERVE(archive->context, &all->physics->flat, all->flat_count);
        brz_archive_require(archive, has_room ? BRZ_OK : BRZ_ERROR_MEMORY);
    }
    SCRATCH_PUSH(&archive->arena, &all->bodies, plan);
    brz_map_set(&archive->arena, &all->plans, (uintptr_t)plan->body, all->bodies.count);
    brz_archive_kept_handle(archive, plan->body->handle);
    return plan->body;
}

static const ArchiveKind body_kind = {"a body", archive_body};

Body *brz_archive_body(Archive *archive, Body *body) {
    return brz_archive_shared(archive, &body_kind, body);
}

void brz_archive_body_handle(Archive *archive, brz_body *handle) {
    Body *body = is_loading(archive) ? NULL : brz_find_body(physics_of_archive(archive), *handle);
    body = brz_archive_body(archive, body);
    if (body) {
        handle->bits = body->handle;
    } else {
        brz_archive_handle(archive, &handle->bits);
    }
}

BodyPlan *brz_plan_of_body(const Archive *archive, const Body *body) {
    uint32_t number = map_get(&archive->physics->plans, (uintptr_t)body);
    return number > 0 ? archive->physics->bodies.items[number - 1] : NULL;
}

void brz_claim_body(Archive *archive, Body *body, bool is_hosts, const BodyRole *role,
                    void *owner) {
    BodyPlan *plan = brz_plan_of_body(archive, body);
    ARCHIVE_CHECK(archive, plan && !plan->is_claimed && is_hosts == (plan->origin != ORIGIN_OURS),
                  "a body is missing, or belongs to something else");
    if (plan) {
        plan->is_claimed = true;
    }
    brz_give_role(archive, body, role, owner);
}

void brz_give_role(Archive *archive, Body *body, const BodyRole *role, void *owner) {
    BodyPlan *plan = brz_plan_of_body(archive, body);
    ARCHIVE_CHECK(archive, plan && !plan->owner, "a body is missing, or belongs to something else");
    if (plan) {
        plan->role = role;
        plan->owner = owner;
    }
}

void brz_claim_shape(Archive *archive, const Body *body) {
    Map *uses = &archive->physics->shape_uses;
    const Shape *shape = brz_plan_of_body(archive, body)->shape;
    if (shape) {
        ARCHIVE_CHECK(archive, map_get(uses, (uintptr_t)shape) == 1, "a compound shares its shape");
        brz_map_set(&archive->arena, uses, (uintptr_t)shape, UINT32_MAX);
    }
}

static void offer_body(Archive *archive, Body *body) {
    BodyPlan names = names_of(archive, body);
    Naming best = best_naming(&names);
    /* A host's body may have had no key or no owner when it was saved. */
    for (Naming naming = best; naming <= (names.origin == ORIGIN_HOST ? BY_ID : best); naming++) {
        if (naming == best || naming == BY_ID || (naming == BY_OWNER && names.owner_id != 0)) {
            brz_archive_offer(archive, &body_kind, name_by(&names, naming), body, 0);
        }
    }
}

/* The order of the records depends on the world's past, and that of their ids does not. */
static uint32_t list_bodies(Archive *archive, Keyed **order) {
    Physics *physics = physics_of_archive(archive);
    Keyed *all = *order = SCRATCH(&archive->arena, Keyed, physics->bodies.count);
    for (uint32_t i = 0; i < physics->bodies.count; i++) {
        all[i] = (Keyed){physics->bodies.items[i]->id, i};
    }
    brz_sort_keyed(&archive->arena, all, physics->bodies.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < physics->bodies.count; i++) {
        Body *body = physics->bodies.items[all[i].item];
        if (archive->mode == ARCHIVE_SURVEY) {
            offer_body(archive, body);
        }
        if (body->is_made || (body->key != 0 && brz_body_is_reachable(physics, body))) {
            all[count++] = all[i];
        }
    }
    return count;
}

static void archive_settings(Archive *archive, PhysicsPlan *plan) {
    Physics *physics = plan->physics;
    plan->debris = physics->debris;
    plan->gravity = brz_gravity(physics);
    plan->ids_taken = physics->ids_taken;
    plan->flat_numbers_taken = physics->flat_numbers_taken;
    plan->step = physics->step;
    plan->time_step = physics->time_step;
    plan->has_new_density = physics->materials.has_new_density;
    ARCHIVE_VECTOR(archive, plan->gravity);
    ARCHIVE_TALLY(archive, plan->ids_taken);
    ARCHIVE_TALLY(archive, plan->flat_numbers_taken);
    ARCHIVE_TALLY(archive, plan->step);
    ARCHIVE_AMOUNT(archive, plan->time_step);
    ARCHIVE_BOOL(archive, plan->has_new_density);
    Debris *debris = &plan->debris;
    brz_archive_def(archive, debris->owner->def_type, &debris->def);
    ARCHIVE_CHECK(archive, debris->def.settle || debris->def.max_awake == 0,
                  "debris has a budget, and does not settle");

    ARCHIVE_TALLY(archive, debris->freezes);
    ARCHIVE_TALLY(archive, debris->thaws);
}

void brz_archive_bodies(Archive *archive) {
    Physics *physics = physics_of_archive(archive);
    archive_settings(archive, archive->physics);
    brz_archive_materials(archive);
    Keyed *order = NULL;
    uint32_t count = is_loading(archive) ? 0 : list_bodies(archive, &order);
    count = brz_archive_count(archive, count, 30);
    for (uint32_t i = 0; i < count; i++) {
        brz_archive_body(archive, order ? physics->bodies.items[order[i].item] : NULL);
    }
}
