/* The module brisance._native, and its type World. */
#include "calls.h"

typedef struct World {
    PyObject base;
    Engine engine;
    bool is_busy; /* a call is under way, and has called Python */
} World;

PyObject *brz_py_raise(brz_status status, const char *message) {
    const char *name = "StateError";
    if (status == BRZ_ERROR_MEMORY) {
        return PyErr_NoMemory();
    }
    if (status == BRZ_ERROR_ARGUMENT || status == BRZ_ERROR_MESH || status == BRZ_ERROR_FORMAT) {
        name = "ArgumentError";
    } else if (status == BRZ_ERROR_UNSUPPORTED) {
        name = "UnsupportedError";
    } else if (status == BRZ_ERROR_HANDLE) {
        message = "it no longer exists";
    }
    PyObject *errors = PyImport_ImportModule("brisance._errors");
    PyObject *error = errors ? PyObject_CallMethod(errors, "from_core", "sy", name, message) : NULL;
    if (error) {
        PyErr_SetObject((PyObject *)Py_TYPE(error), error);
    }
    Py_XDECREF(error);
    Py_XDECREF(errors);
    return NULL;
}

bool brz_py_check(brz_world *world, brz_status status) {
    if (status != BRZ_OK) {
        brz_py_raise(status, brz_world_error(world));
    }
    return status == BRZ_OK;
}

static bool begin(World *world) {
    if (!world->engine.physics || world->is_busy) {
        brz_py_raise(BRZ_ERROR_STATE, world->is_busy ? "the world is in use by another thread"
                                                     : "the world is closed");
        return false;
    }
    world->is_busy = true;
    world->engine.epoch++;
    return true;
}

/* Raises the first exception of the call, if there was one. */
static PyObject *end(World *world, PyObject *result) {
    Engine *engine = &world->engine;
    world->is_busy = false;
    if (engine->error_type) {
        Py_CLEAR(result);
        /* A lost connection is the cause of whatever else went wrong. */
        PyObject *answer = PyObject_CallMethod(engine->client, "require_connection", NULL);
        if (answer) {
            PyErr_Restore(Py_NewRef(engine->error_type), Py_XNewRef(engine->error),
                          Py_XNewRef(engine->traceback));
        }
        Py_XDECREF(answer);
        Py_CLEAR(engine->error_type);
        Py_CLEAR(engine->error);
        Py_CLEAR(engine->traceback);
    }
    return result;
}

static PyObject *run(PyObject *self, PyObject *args, Call *call, bool writes) {
    World *world = (World *)self;
    if (!begin(world)) {
        return NULL;
    }
    PyObject *result = call(&world->engine, args);
    if (!result) {
        brz_py_keep_error(&world->engine);
    } else if (writes) {
        brz_py_sync(&world->engine);
    }
    return end(world, result);
}

/* clang-format off */
#define FOR_EACH_CALL(DO) \
    DO(set_limits, false) DO(make_material, false) DO(make_rigid, true) DO(make_structure, true) \
    DO(add_anchor, true) DO(make_part, true) DO(advance, true) DO(shoot, true) DO(explode, true) \
    DO(act_on_rigid, true) DO(act_on_structure, true) DO(act_on_part, true) \
    DO(take_events, false) DO(find_rigid, false) DO(rigid_state, false) \
    DO(structure_state, false) DO(part_state, false) DO(add_zone, true) DO(rigid_links, false) \
    DO(set_budget, false) DO(budget_state, false) DO(keep, false) DO(save, false) DO(load, true) \
    DO(list_rigids, false) DO(list_structures, false) DO(list_parts, false)
#define DEFINE_METHOD(name, writes) \
    static PyObject *name(PyObject *self, PyObject *args) { \
        return run(self, args, brz_py_##name, writes); \
    }
#define LIST_METHOD(name, writes) {#name, name, METH_VARARGS, NULL},
/* clang-format on */

FOR_EACH_CALL(DEFINE_METHOD)

static void destroy_core(Engine *engine) {
    brz_world_destroy(engine->world);
    engine->world = NULL;
    engine->physics = NULL;
}

static PyObject *close_world(PyObject *self, PyObject *args) {
    (void)args;
    World *world = (World *)self;
    if (!begin(world)) {
        return NULL;
    }
    destroy_core(&world->engine);
    return end(world, none());
}

static void free_world(PyObject *self) {
    Engine *engine = &((World *)self)->engine;
    engine->is_abandoned = true;
    destroy_core(engine);
    Py_XDECREF(engine->client);
    Py_XDECREF(engine->proxies);
    Py_XDECREF(engine->doomed);
    PyTypeObject *type = Py_TYPE(self);
    PyObject_Free(self);
    Py_DECREF(type);
}

static PyObject *new_world(PyTypeObject *type, PyObject *args, PyObject *keywords) {
    (void)keywords;
    PyObject *client = NULL;
    PyObject *self = PyArg_ParseTuple(args, "O", &client) ? PyType_GenericAlloc(type, 0) : NULL;
    if (self && brz_py_attach(&((World *)self)->engine, client) != BRZ_OK) {
        Py_DECREF(self);
        return PyErr_NoMemory();
    }
    return self;
}

static PyMethodDef methods[] = {{"close", close_world, METH_NOARGS, NULL},
                                FOR_EACH_CALL(LIST_METHOD){0}};
static PyType_Slot slots[] = {
    {Py_tp_new, new_world}, {Py_tp_dealloc, free_world}, {Py_tp_methods, methods}, {0}};
static PyType_Spec spec = {"brisance._native.World", sizeof(World), 0, Py_TPFLAGS_DEFAULT, slots};

static PyMethodDef functions[] = {{"fracture", brz_py_fracture, METH_VARARGS, NULL}, {0}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "brisance._native", .m_size = -1,
                                 .m_methods = functions};

PyMODINIT_FUNC PyInit__native(void) {
    PyObject *module = PyModule_Create(&definition);
    PyObject *type = module ? PyType_FromSpec(&spec) : NULL;
    if (!type || PyModule_AddObjectRef(module, "World", type) < 0 ||
        PyModule_AddStringConstant(module, "version", brz_version()) < 0) {
        Py_CLEAR(module);
    }
    Py_XDECREF(type);
    return module;
}
