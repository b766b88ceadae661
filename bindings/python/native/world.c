/* What concerns the world as a whole: its budget, and snapshots. */
#include "calls.h"
#include "settings.h"

#include "structure/structure.h"
#include "vehicle/vehicle.h"
#include "world/world.h"

PyObject *brz_py_set_budget(Engine *engine, PyObject *args) {
    brz_budget_def def = brz_budget_def_default();
    PyObject *settings = NULL;
    bool is_set = PyArg_ParseTuple(args, "IO!", &def.work, &PyDict_Type, &settings) &&
                  FILL(settings, {brz_py_budget_settings, &def}) &&
                  WORKS(brz_world_set_budget(engine->world, &def));
    return is_set ? none() : NULL;
}

PyObject *brz_py_budget_state(Engine *engine, PyObject *args) {
    (void)args;
    brz_budget_state state;
    if (!WORKS(brz_world_get_budget_state(engine->world, &state))) {
        return NULL;
    }
    return Py_BuildValue("(KIKKK)", (Bits)state.work_last_step, state.put_off,
                         (Bits)state.steps_short, (Bits)state.groups_kept_whole,
                         (Bits)state.crumbs_removed);
}

PyObject *brz_py_save(Engine *engine, PyObject *args) {
    (void)args;
    const void *data = NULL;
    size_t size = 0;
    return WORKS(brz_world_save(engine->world, &data, &size)) ? bytes_of(data, size, 1) : NULL;
}

PyObject *brz_py_load(Engine *engine, PyObject *args) {
    const char *data = NULL;
    Py_ssize_t size = 0;
    bool is_loaded = PyArg_ParseTuple(args, "y#", &data, &size) &&
                     WORKS(brz_world_load(engine->world, data, (size_t)size));
    return is_loaded ? none() : NULL;
}

PyObject *brz_py_list_rigids(Engine *engine, PyObject *args) {
    (void)args;
    PyObject *list = PyList_New(0);
    for (uint32_t i = 0; list && i < brz_world_rigid_count(engine->world); i++) {
        brz_rigid rigid = brz_world_rigid_at(engine->world, i);
        brz_rigid_state state;
        bool is_read = WORKS(brz_rigid_get_state(engine->world, rigid, &state));
        append(&list, is_read ? Py_BuildValue("(KK)", (Bits)state.id, (Bits)rigid.bits) : NULL);
    }
    return list;
}

PyObject *brz_py_list_structures(Engine *engine, PyObject *args) {
    (void)args;
    const Structures *structures = engine->world->components[COMPONENT_STRUCTURES].state;
    PyObject *list = PyList_New(0);
    for (uint32_t i = 0; list && structures && i < structures->all.count; i++) {
        const Structure *structure = structures->all.items[i];
        append(&list, Py_BuildValue("(KK)", (Bits)structure->id, (Bits)structure->handle));
    }
    return list;
}

PyObject *brz_py_list_parts(Engine *engine, PyObject *args) {
    (void)args;
    const Vehicles *carriers = engine->world->components[COMPONENT_VEHICLES].state;
    PyObject *list = PyList_New(0);
    for (uint32_t i = 0; carriers && i < carriers->list.count; i++) {
        const Vehicle *carrier = carriers->list.items[i];
        for (uint32_t p = 0; list && p < carrier->parts.count; p++) {
            const Part *part = carrier->parts.items[p];
            append(&list, Py_BuildValue("(KK)", (Bits)part->id, (Bits)part->handle));
        }
    }
    return list;
}
