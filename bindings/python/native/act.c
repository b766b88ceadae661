/* Stepping, the tools, and what can be done to a Rigid, a structure or a part. */
#include "calls.h"
#include "settings.h"

PyObject *brz_py_advance(Engine *engine, PyObject *args) {
    if (!PyArg_ParseTuple(args, "d", &engine->time_step)) {
        return NULL;
    }
    brz_py_step(engine);
    return none();
}

PyObject *brz_py_shoot(Engine *engine, PyObject *args) {
    Vec3 origin;
    Vec3 direction;
    PyObject *settings = NULL;
    brz_gun_def def = brz_gun_def_default();
    brz_gun gun;
    if (!PyArg_ParseTuple(args, VEC VEC "O!", INTO_VEC(origin), INTO_VEC(direction), &PyDict_Type,
                          &settings) ||
        !FILL(settings, {brz_py_gun_settings, &def}) ||
        !WORKS(brz_gun_create(engine->world, &def, &gun))) {
        return NULL;
    }
    brz_shot shot;
    bool has_fired = WORKS(brz_gun_fire(engine->world, gun, origin, direction, &shot));
    (void)brz_gun_destroy(engine->world, gun);
    if (!has_fired || !shot.has_hit) {
        return has_fired ? none() : NULL;
    }
    return Py_BuildValue("(OK" VEC VEC ")", brz_py_link_of_body(engine, shot.body),
                         (Bits)shot.rigid.bits, FROM_VEC(shot.point), FROM_VEC(shot.normal));
}

PyObject *brz_py_explode(Engine *engine, PyObject *args) {
    PyObject *settings = NULL;
    brz_bomb_def def = brz_bomb_def_default();
    brz_bomb bomb;
    if (!PyArg_ParseTuple(args, VEC "O!", INTO_VEC(def.position), &PyDict_Type, &settings) ||
        !FILL(settings, {brz_py_bomb_settings, &def}) ||
        !WORKS(brz_bomb_create(engine->world, &def, &bomb))) {
        return NULL;
    }
    bool has_exploded = WORKS(brz_bomb_explode(engine->world, bomb));
    (void)brz_bomb_destroy(engine->world, bomb);
    return has_exploded ? none() : NULL;
}

/* The arguments of all actions: (handle, name, value, point). */
typedef struct Action {
    Bits handle;
    const char *name;
    PyObject *value;
    Vec3 point;
    bool has_point;
} Action;

static bool read_action(PyObject *args, Action *action) {
    PyObject *point = NULL;
    if (!PyArg_ParseTuple(args, "KsOO", &action->handle, &action->name, &action->value, &point)) {
        return false;
    }
    action->has_point = point != Py_None;
    return !action->has_point || PyArg_Parse(point, VEC, INTO_VEC(action->point));
}

static bool is(const Action *action, const char *name) {
    return strcmp(action->name, name) == 0;
}

static PyObject *damage_rigid(Engine *engine, brz_rigid rigid, const Action *action) {
    float amount = 0;
    brz_rigid_state state;
    brz_bool is_demolished = 0;
    bool is_done = PyArg_Parse(action->value, "f", &amount) &&
                   WORKS(brz_rigid_get_state(engine->world, rigid, &state)) &&
                   WORKS(brz_rigid_apply_damage(engine->world, rigid, amount,
                                                action->has_point ? action->point : state.centre,
                                                &is_demolished));
    return is_done ? PyBool_FromLong(is_demolished) : NULL;
}

PyObject *brz_py_act_on_rigid(Engine *engine, PyObject *args) {
    Action action = {0};
    if (!read_action(args, &action)) {
        return NULL;
    }
    brz_world *world = engine->world;
    brz_rigid rigid = {action.handle};
    if (is(&action, "damage")) {
        return damage_rigid(engine, rigid, &action);
    }
    float radius = 0;
    if (is(&action, "demolish_region")) {
        bool is_done = PyArg_Parse(action.value, "f", &radius) &&
                       WORKS(brz_rigid_demolish_region(world, rigid, action.point, radius));
        return is_done ? none() : NULL;
    }
    brz_plane plane = {action.point, {0, 0, 0}};
    if (is(&action, "slice") && !PyArg_Parse(action.value, VEC, INTO_VEC(plane.normal))) {
        return NULL;
    }
    const Vec3 *point = action.has_point ? &action.point : NULL;
    brz_status status = is(&action, "slice")      ? brz_rigid_slice(world, rigid, &plane, 1)
                        : is(&action, "demolish") ? brz_rigid_demolish(world, rigid, point)
                        : is(&action, "activate") ? brz_rigid_activate(world, rigid)
                        : is(&action, "prepare")  ? brz_rigid_prepare(world, rigid)
                        : is(&action, "reset")    ? brz_rigid_reset(world, rigid, BRZ_RESET_ALL)
                                                  : brz_rigid_destroy(world, rigid);
    return WORKS(status) ? none() : NULL;
}

static PyObject *collapse(Engine *engine, brz_structure structure, const Action *action) {
    PyObject *name = NULL;
    float share = 0;
    uint32_t kind = 0;
    unsigned long long seed = 0;
    brz_world *world = engine->world;
    bool is_done = PyArg_ParseTuple(action->value, "fOK", &share, &name, &seed) &&
                   brz_py_choose("by", brz_py_collapse_kinds, name, &kind) &&
                   WORKS(kind == BRZ_COLLAPSE_RANDOM
                             ? brz_structure_collapse_random(world, structure, share, seed)
                             : brz_structure_collapse_share(world, structure, kind, share));
    return is_done ? none() : NULL;
}

PyObject *brz_py_act_on_structure(Engine *engine, PyObject *args) {
    Action action = {0};
    if (!read_action(args, &action)) {
        return NULL;
    }
    brz_world *world = engine->world;
    brz_structure structure = {action.handle};
    if (is(&action, "collapse")) {
        return collapse(engine, structure, &action);
    }
    brz_status status =
        is(&action, "set_up")     ? brz_structure_set_up(world, structure)
        : is(&action, "demolish") ? brz_structure_demolish(world, structure, action.point)
        : is(&action, "reset")    ? brz_structure_reset(world, structure, BRZ_RESET_ALL)
                                  : brz_structure_destroy(world, structure);
    return WORKS(status) ? none() : NULL;
}

PyObject *brz_py_act_on_part(Engine *engine, PyObject *args) {
    Action action = {0};
    float amount = 0;
    if (!read_action(args, &action) ||
        (is(&action, "damage") && !PyArg_Parse(action.value, "f", &amount))) {
        return NULL;
    }
    brz_part part = {action.handle};
    brz_status status = is(&action, "damage")   ? brz_part_apply_damage(engine->world, part, amount)
                        : is(&action, "repair") ? brz_part_repair(engine->world, part)
                                                : brz_part_destroy(engine->world, part);
    return WORKS(status) ? none() : NULL;
}
