/* What src/core.ts calls where a function of the C API takes or gives a struct, so that TypeScript
 * knows no layout. Results are written in order into cells of eight bytes. */
#include <brisance/brisance.h>
#include <brisance/bullet.h>

#include <stdbool.h>
#include <stddef.h>

#define EXPORT __attribute__((used, visibility("default")))

#define TRY(call)                                                                                  \
    do {                                                                                           \
        brz_status tried = (call);                                                                 \
        if (tried != BRZ_OK) {                                                                     \
            return tried;                                                                          \
        }                                                                                          \
    } while (0)

enum { CHANGES_AT_ONCE = 64 };

typedef union Cell {
    double number;
    uint64_t handle;
} Cell;

static void put(Cell **out, double number) {
    (*out)++->number = number;
}

static void put_handle(Cell **out, uint64_t handle) {
    (*out)++->handle = handle;
}

static void put_address(Cell **out, const void *address) {
    put(out, (double)(uintptr_t)address);
}

static void put_vector(Cell **out, brz_dvec3 vector) {
    put(out, vector.x);
    put(out, vector.y);
    put(out, vector.z);
}

/* Gives the world also if its settings fail, for the sake of the message. */
EXPORT brz_status web_create_world(uint32_t max_pieces, double budget_ms, Cell *out) {
    brz_world *world = NULL;
    TRY(brz_bullet_world_create(NULL, &world, NULL));
    put_address(&out, world);
    brz_limits_def limits = brz_limits_def_default();
    limits.max_pieces = max_pieces;
    TRY(brz_world_set_limits(world, &limits));
    if (budget_ms > 0) {
        double work_per_ms = 0;
        brz_budget_def budget = brz_budget_def_default();
        TRY(brz_measure_work_rate(world, &work_per_ms));
        budget.work = (uint32_t)(budget_ms * work_per_ms) + 1;
        TRY(brz_world_set_budget(world, &budget));
    }
    return brz_world_batch_heaps(world, true);
}

/* `arrays` are the positions, normals, UVs, colours, indices and looks. */
EXPORT brz_status web_create_mesh(brz_world *world, const void *const arrays[6],
                                  uint32_t vertex_count, uint32_t index_count, uint32_t look,
                                  float hollow, Cell *out) {
    brz_mesh_def def = brz_mesh_def_default();
    def.positions = arrays[0];
    def.normals = arrays[1];
    def.uvs = arrays[2];
    def.colors = arrays[3];
    def.indices = arrays[4];
    def.materials = arrays[5];
    def.vertex_count = vertex_count;
    def.index_count = index_count;
    def.material = look;
    brz_mesh mesh;
    TRY(brz_mesh_create(world, &def, &mesh));
    if (hollow != 0) {
        brz_mesh solid = mesh;
        brz_status status = brz_mesh_hollow(world, solid, hollow, BRZ_MATERIAL_KEEP, &mesh);
        (void)brz_mesh_destroy(world, solid);
        TRY(status);
    }
    put_handle(&out, mesh.bits);
    return BRZ_OK;
}

/* `motion` is the position, the velocity, and then the rotation. */
EXPORT brz_status web_create_rigid(brz_world *world, brz_mesh mesh, brz_preset preset,
                                   brz_demolition demolition, brz_bool is_fixed, float mass,
                                   const double motion[10], void *number, Cell *out) {
    brz_rigid_def def = brz_rigid_def_default();
    brz_fracture_def fracture = brz_fracture_def_default();
    def.mesh = mesh;
    def.material = brz_material_preset(world, preset);
    def.demolition = demolition;
    def.simulation = is_fixed ? BRZ_SIMULATION_STATIC : BRZ_SIMULATION_DYNAMIC;
    def.mass_source = mass != 0 ? BRZ_MASS_GIVEN : BRZ_MASS_BY_DENSITY;
    def.mass = mass;
    def.pose = (brz_pose){{motion[0], motion[1], motion[2]},
                          {(float)motion[6], (float)motion[7], (float)motion[8], (float)motion[9]}};
    def.velocity = (brz_dvec3){motion[3], motion[4], motion[5]};
    def.user_data = number;
    if (demolition == BRZ_DEMOLITION_RUNTIME) {
        TRY(brz_material_get_fracture_def(world, def.material, &fracture));
        def.fracture = &fracture;
        def.use_damage = true;
        def.max_damage = 50;
    }
    brz_rigid rigid;
    TRY(brz_rigid_create(world, &def, &rigid));
    brz_status status =
        demolition == BRZ_DEMOLITION_LOCAL ? brz_rigid_prepare(world, rigid) : BRZ_OK;
    if (status != BRZ_OK) {
        (void)brz_rigid_destroy(world, rigid);
    }
    put_handle(&out, rigid.bits);
    return status;
}

EXPORT brz_status web_read_rigid(brz_world *world, brz_rigid rigid, Cell *out) {
    brz_rigid_state state;
    TRY(brz_rigid_get_state(world, rigid, &state));
    put_vector(&out, state.centre);
    put(&out, state.phase == BRZ_RIGID_BROKEN ? 0 : state.volume);
    return BRZ_OK;
}

EXPORT brz_status web_count_pieces(brz_world *world, Cell *out) {
    brz_counters counters;
    TRY(brz_world_get_counters(world, &counters));
    put(&out, counters.live_pieces);
    return BRZ_OK;
}

static void put_hit(brz_world *world, brz_body body, brz_dvec3 point, brz_dvec3 normal, Cell *out) {
    brz_identity met = {0};
    if (body.bits) {
        (void)brz_body_identify(world, body, point, &met);
    }
    put(&out, body.bits != 0);
    put_vector(&out, point);
    put_vector(&out, normal);
    put_address(&out, met.user_data);
}

EXPORT brz_status web_cast_ray(brz_world *world, const brz_dvec3 ends[2], Cell *out) {
    brz_bullet_ray_hit hit;
    TRY(brz_bullet_cast_ray(world, ends[0], ends[1], 0, &hit));
    put_hit(world, hit.body, hit.point, hit.normal, out);
    return BRZ_OK;
}

/* `ray` is the origin and the direction. */
EXPORT brz_status web_shoot(brz_world *world, const brz_dvec3 ray[2], float damage, float radius,
                            float impulse) {
    brz_gun_def def = brz_gun_def_default();
    def.damage = damage;
    def.radius = radius;
    def.impulse = impulse;
    brz_gun gun;
    TRY(brz_gun_create(world, &def, &gun));
    brz_status status = brz_gun_fire(world, gun, ray[0], ray[1], NULL);
    (void)brz_gun_destroy(world, gun);
    return status;
}

EXPORT brz_status web_explode(brz_world *world, const brz_dvec3 *position, float damage,
                              float range, float impulse) {
    brz_bomb_def def = brz_bomb_def_default();
    def.position = *position;
    def.damage = damage;
    def.range = range;
    def.impulse = impulse;
    def.variation = 0.3F;
    def.spin = 8;
    brz_bomb bomb;
    TRY(brz_bomb_create(world, &def, &bomb));
    brz_status status = brz_bomb_explode(world, bomb);
    (void)brz_bomb_destroy(world, bomb);
    return status;
}

/* False once there is none. Those that tell of visuals are left out: the changes say it all. */
EXPORT brz_bool web_poll_event(brz_world *world, Cell *out) {
    const brz_event *event = NULL;
    do {
        event = brz_world_poll_event(world);
    } while (event && (event->kind == BRZ_EVENT_APPEAR || event->kind == BRZ_EVENT_VANISH));
    if (event) {
        put_address(&out, brz_event_kind_name(event->kind));
        put_address(&out, event->user_data);
        put_vector(&out, event->point);
        put_vector(&out, event->normal);
        put(&out, event->volume);
        put(&out, event->piece_count);
        put_address(&out, event->name);
    }
    return event != NULL;
}

/* Their count, whether more may wait, and 11 cells for each. */
EXPORT brz_status web_take_changes(brz_world *world, Cell *out) {
    brz_visual_change changes[CHANGES_AT_ONCE];
    uint32_t count = 0;
    brz_status status = brz_world_get_changes(world, changes, CHANGES_AT_ONCE, &count);
    put(&out, count);
    put(&out, count == CHANGES_AT_ONCE);
    for (const brz_visual_change *change = changes; change < changes + count; change++) {
        const brz_visual_state *state = &change->state;
        brz_quat turn = state->smooth_pose.rotation;
        put(&out, change->slot);
        put(&out, (change->what & BRZ_VISUAL_VANISHED) != 0);
        put(&out, (change->what & (BRZ_VISUAL_APPEARED | BRZ_VISUAL_RESHAPED)) != 0);
        put_handle(&out, state->mesh.bits);
        put_vector(&out, state->smooth_pose.position);
        put_vector(&out, (brz_dvec3){turn.x, turn.y, turn.z});
        put(&out, turn.w);
    }
    return status;
}

EXPORT brz_status web_view_mesh(brz_world *world, brz_mesh mesh, Cell *out) {
    _Static_assert(sizeof(brz_mesh_range) == 4 * sizeof(uint32_t), "TypeScript reads four words");
    brz_mesh_view view;
    TRY(brz_mesh_get_view(world, mesh, &view));
    put(&out, view.vertex_count);
    put(&out, view.index_count);
    put(&out, view.range_count);
    const void *arrays[] = {view.positions, view.normals, view.uvs,
                            view.colors,    view.indices, view.ranges};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) {
        put_address(&out, arrays[i]);
    }
    return BRZ_OK;
}
