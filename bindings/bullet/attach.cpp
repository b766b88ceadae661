// Joining a host's Bullet world, or making one, and leaving it again.
#include "debris.h"
#include "host_joints.h"
#include "joint.h"

#include <brisance/bullet.hpp>

extern "C" {
#include "world/world.h"
}

namespace brz {
namespace shim {

struct OwnWorld {
    OwnWorld() {
        world.setGravity(btVector3(0, btScalar(-9.81), 0));
        // Static and sleeping bodies are moved only through calls that update their bounds.
        world.setForceUpdateAllAabbs(false);
    }

    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld world{&dispatcher, &broadphase, &solver, &configuration};
};

namespace {

void free_engine(Engine &engine) {
    Context *context = engine.context;
    forget_parked_joints(engine);
    while (void *memory = engine.spare_bodies) {
        engine.spare_bodies = *static_cast<void **>(memory);
        brz_free(context, memory);
    }
    if (engine.own_world) {
        destruct(context, engine.own_world);
    }
    destruct(context, &engine);
}

void destroy(void *engine) {
    unhook_from_step(engine_of(engine));
    release_algorithms(engine_of(engine));
    if (engine_of(engine).physics) {
        brz_destroy_rubble(rubble_of(engine_of(engine)));
    }
    free_engine(engine_of(engine));
}

void step(void *engine, double time_step) {
    engine_of(engine).world->stepSimulation(btScalar(time_step), 0);
}

Vec3 gravity(void *engine) {
    return from_bullet(engine_of(engine).world->getGravity());
}

void set_gravity(void *engine, Vec3 value) {
    engine_of(engine).world->setGravity(to_bullet(value));
}

void draw_line(void *engine, Vec3 from, Vec3 to, Vec3 color) {
    if (btIDebugDraw *drawer = engine_of(engine).world->getDebugDrawer()) {
        drawer->drawLine(to_bullet(from), to_bullet(to), to_bullet(color));
    }
}

Backend make_backend(bool owns_world) {
    Backend backend = {};
    backend.destroy = destroy;
    backend.step = owns_world ? step : nullptr;
    backend.gravity = gravity;
    backend.set_gravity = set_gravity;
    backend.draw_line = draw_line;
    backend.joints = &joint_backend;
    backend.wheels = &wheel_backend;
    fill_shape_entries(backend);
    fill_body_entries(backend);
    fill_motion_entries(backend);
    fill_tuning_entries(backend);
    fill_query_entries(backend);
    fill_contact_entries(backend);
    fill_flight_entries(backend);
    fill_frozen_entries(backend);
    fill_host_joint_entries(backend);
    fill_snapshot_entries(backend);
    return backend;
}

DebrisBackend make_debris_backend() {
    DebrisBackend backend = {};
    fill_actor_entries(backend);
    fill_leaf_entries(backend);
    fill_pair_entries(backend);
    fill_copy_entries(backend);
    fill_private_entries(backend);
    return backend;
}

const Backend *backend_for(const Engine &engine) {
    static const Backend backends[2] = {make_backend(false), make_backend(true)};
    return &backends[engine.own_world != nullptr];
}

const char *precision_name(uint32_t scalar_size) {
    return scalar_size == sizeof(double) ? "double" : "float";
}

// Nothing of the host's world may be read before this has passed.
brz_status check_build(Context *context, const brz_bullet_build *build) {
    REQUIRE(context, build);
    if (build->scalar_size != sizeof(btScalar)) {
        return FAIL(context, BRZ_ERROR_MISMATCH,
                    "the program's Bullet has %s precision, and this library was built for %s: "
                    "link the one that matches",
                    precision_name(build->scalar_size), precision_name(sizeof(btScalar)));
    }
    if (build->version != BT_BULLET_VERSION) {
        return FAIL(context, BRZ_ERROR_MISMATCH,
                    "the program's Bullet is version %u, and this library was built for %d: build "
                    "it against the program's Bullet",
                    build->version, BT_BULLET_VERSION);
    }
    if (build->body_size != sizeof(btRigidBody) ||
        build->world_size != sizeof(btDiscreteDynamicsWorld) ||
        build->manifold_size != sizeof(btPersistentManifold)) {
        return FAIL(context, BRZ_ERROR_MISMATCH,
                    "the program's Bullet has classes of other sizes than this library was built "
                    "for: build both with the same options");
    }
    return BRZ_OK;
}

brz_status check_host(Context *context, btDiscreteDynamicsWorld *dynamics,
                      const brz_bullet_build *build) {
    TRY(check_build(context, build));
    REQUIRE(context, dynamics);
    return BRZ_OK;
}

// With null, it makes a Bullet world of its own.
brz_status join(brz_world *world, btDiscreteDynamicsWorld *dynamics) {
    Context *context = context_of(world);
    Engine *engine = construct<Engine>(context);
    if (!engine) {
        return BRZ_ERROR_MEMORY;
    }
    engine->context = context;
    engine->own_world = dynamics ? nullptr : construct<OwnWorld>(context);
    if (!dynamics && !engine->own_world) {
        free_engine(*engine);
        return BRZ_ERROR_MEMORY;
    }
    engine->world = dynamics ? dynamics : &engine->own_world->world;
    engine->dispatcher = static_cast<btCollisionDispatcher *>(engine->world->getDispatcher());
    engine->tree_broadphase = as_tree_broadphase(*engine->world->getBroadphase());
    engine->is_threaded = is_multithreaded(*engine->dispatcher);
    engine->handle_limit = handle_limit_of(*engine->world->getBroadphase());
    engine->multibody_world = as_multibody_world(*engine->world);
    if (!hook_into_step(*engine)) {
        free_engine(*engine);
        return FAIL(context, BRZ_ERROR_STATE, "the Bullet world is attached to already");
    }
    brz_status status = brz_attach_backend(world, backend_for(*engine), engine);
    if (status != BRZ_OK && !world->physics) {
        destroy(engine);
    } else {
        static const DebrisBackend debris_backend = make_debris_backend();
        engine->physics = world->physics;
        brz_create_rubble(world->physics, &debris_backend);
    }
    return status;
}

brz_status create_world(btDiscreteDynamicsWorld *dynamics, const brz_bullet_build *build,
                        bool is_hosts, const brz_world_def *def, brz_world **world,
                        brz_error *error) {
    brz_world *made = nullptr;
    TRY(brz_world_create(def, world ? &made : nullptr, error));
    brz_status status = is_hosts ? check_host(context_of(made), dynamics, build) : BRZ_OK;
    status = status == BRZ_OK ? join(made, dynamics) : status;
    if (status != BRZ_OK) {
        if (error) {
            *error = context_of(made)->error;
        }
        brz_world_destroy(made);
        return status;
    }
    *world = made;
    return BRZ_OK;
}

} // namespace

} // namespace shim
} // namespace brz

using namespace brz::shim;

brz_status brz_bullet_attach(btDiscreteDynamicsWorld *dynamics, const brz_bullet_build *build,
                             const brz_world_def *def, brz_world **world, brz_error *error) {
    return create_world(dynamics, build, true, def, world, error);
}

brz_status brz_bullet_world_create(const brz_world_def *def, brz_world **world, brz_error *error) {
    return create_world(nullptr, nullptr, false, def, world, error);
}

const char *brz_bullet_precision(void) {
    return precision_name(sizeof(btScalar));
}

uint32_t brz_bullet_version(void) {
    return BT_BULLET_VERSION;
}

btDiscreteDynamicsWorld *brz_bullet_dynamics(brz_world *world) {
    bool is_bullet = world && world->physics && world->physics->backend->destroy == destroy;
    return is_bullet ? engine_of(world->physics->engine).world : nullptr;
}

brz_status brz_bullet_wrap(brz_world *world, btCollisionObject *object, brz_body *body) {
    REQUIRE_PHYSICS(world);
    REQUIRE(&world->context, object);
    REQUIRE(&world->context, body);
    Body *record = nullptr;
    TRY(brz_wrap_body(world->physics, object, &record));
    body->bits = record->handle;
    return BRZ_OK;
}
