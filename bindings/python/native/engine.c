/* Calls to Python, and the proxies of pybullet's bodies. */
#include "engine.h"

#include "world/world.h"

brz_status brz_py_attach(Engine *engine, PyObject *client) {
    engine->client = Py_NewRef(client);
    engine->proxies = PyDict_New();
    engine->doomed = PyList_New(0);
    if (!engine->proxies || !engine->doomed) {
        return BRZ_ERROR_MEMORY;
    }
    TRY(brz_world_create(NULL, &engine->world, NULL));
    engine->context = context_of(engine->world);
    TRY(brz_attach_backend(engine->world, &brz_py_backend, engine));
    engine->physics = engine->world->physics;
    return BRZ_OK;
}

void brz_py_keep_error(Engine *engine) {
    if (has_failed(engine)) {
        PyErr_Clear();
        return;
    }
    if (!PyErr_Occurred()) {
        brz_py_raise(engine->context->error.status, engine->context->error.message);
    }
    PyErr_Fetch(&engine->error_type, &engine->error, &engine->traceback);
}

PyObject *brz_py_ask(Engine *engine, PyObject *object, const char *method, const char *format,
                     ...) {
    if (has_failed(engine)) {
        return NULL;
    }
    va_list values;
    va_start(values, format);
    PyObject *args = Py_VaBuildValue(format, values);
    va_end(values);
    PyObject *function = args ? PyObject_GetAttrString(object, method) : NULL;
    PyObject *result = function ? PyObject_CallObject(function, args) : NULL;
    if (!result) {
        brz_py_keep_error(engine);
    }
    Py_XDECREF(function);
    Py_XDECREF(args);
    return result;
}

Proxy *brz_py_new_proxy(Engine *engine, Body *record) {
    ProxyList *list = record ? &engine->made : &engine->hosts;
    /* Either list can hold all, since a proxy changes sides where nothing may fail. */
    bool has_room = ARRAY_RESERVE(engine->context, &engine->made, engine->hosts.count + 1) &&
                    ARRAY_RESERVE(engine->context, &engine->hosts, engine->made.count + 1);
    Proxy *proxy = has_room ? NEW(engine->context, Proxy) : NULL;
    if (proxy) {
        *proxy = (Proxy){.record = record, .serial = ++engine->serials, .index = list->count};
        ARRAY_APPEND(list, proxy);
    }
    return proxy;
}

void brz_py_free_proxy(Engine *engine, Proxy *proxy) {
    brz_py_end_pair_rules(engine, proxy);
    brz_py_drop_units(engine, proxy);
    ProxyList *list = proxy->record ? &engine->made : &engine->hosts;
    list->items[list->count - 1]->index = proxy->index;
    ARRAY_SWAP_REMOVE(list, proxy->index);
    if (!proxy->record) {
        brz_py_free_leaves(engine->context, proxy->shape);
    }
    ARRAY_FREE(engine->context, &proxy->units);
    brz_free(engine->context, proxy);
}

bool brz_py_add_unit(Engine *engine, Proxy *proxy, Unit unit) {
    PyObject *address =
        ARRAY_RESERVE(engine->context, &proxy->units, 1) ? PyLong_FromVoidPtr(proxy) : NULL;
    bool is_listed = address && PyDict_SetItem(engine->proxies, unit.link, address) == 0;
    Py_XDECREF(address);
    if (!is_listed) {
        brz_py_keep_error(engine);
        return false;
    }
    ARRAY_APPEND(&proxy->units, (Unit){Py_NewRef(unit.link), unit.tag});
    return true;
}

void brz_py_drop_unit(Engine *engine, Proxy *proxy, uint32_t index) {
    Unit *unit = &proxy->units.items[index];
    if (PyDict_DelItem(engine->proxies, unit->link) < 0 ||
        (proxy->record && PyList_Append(engine->doomed, unit->link) < 0)) {
        brz_py_keep_error(engine);
    }
    Py_DECREF(unit->link);
    memmove(unit, unit + 1, (--proxy->units.count - index) * sizeof *unit);
}

void brz_py_drop_units(Engine *engine, Proxy *proxy) {
    brz_py_loosen_joints(engine, proxy);
    while (proxy->units.count > 0) {
        brz_py_drop_unit(engine, proxy, proxy->units.count - 1);
    }
}

static bool has_flag(PyObject *link, const char *name) {
    PyObject *flag = PyObject_GetAttrString(link, name);
    Py_XDECREF(flag);
    return flag == Py_True;
}

Proxy *brz_py_proxy_of(Engine *engine, PyObject *link) {
    PyObject *address = PyDict_GetItem(engine->proxies, link);
    if (address) {
        return PyLong_AsVoidPtr(address);
    }
    if (has_flag(link, "is_ours")) {
        return NULL;
    }
    Proxy *proxy = brz_py_new_proxy(engine, NULL);
    if (!proxy) {
        brz_py_keep_error(engine);
        return NULL;
    }
    if (!brz_py_add_unit(engine, proxy, (Unit){link, 0})) {
        brz_py_free_proxy(engine, proxy);
        return NULL;
    }
    proxy->is_jointed = has_flag(link, "is_jointed");
    proxy->state = (BodyState){
        .pose = pose_identity(), .motion = MOTION_STATIC, .has_gravity = true, .in_world = true};
    return proxy;
}

static void read_mass(Engine *engine, Proxy *proxy) {
    BodyState *state = &proxy->state;
    PyObject *answer = brz_py_ask(engine, link_of(proxy), "weigh", "()");
    if (answer && !PyArg_ParseTuple(answer, "d" VEC "dd", &state->mass, INTO_VEC(state->moments),
                                    &proxy->surface.friction, &proxy->surface.restitution)) {
        brz_py_keep_error(engine);
    }
    Py_XDECREF(answer);
    /* To pybullet a kinematic body is a static one, so that is remembered here. */
    if (state->mass > 0 || state->motion == MOTION_DYNAMIC) {
        state->motion = state->mass > 0 ? MOTION_DYNAMIC : MOTION_STATIC;
    }
}

bool brz_py_exists(Engine *engine, PyObject *link) {
    PyObject *answer = brz_py_ask(engine, link, "exists", "()");
    Py_XDECREF(answer);
    return answer != Py_False;
}

/* What does not move is only checked for being there. */
static void check_presence(Engine *engine, Proxy *proxy) {
    bool is_gone = true;
    for (uint32_t i = 0; i < proxy->units.count && is_gone; i++) {
        is_gone = !brz_py_exists(engine, proxy->units.items[i].link);
    }
    proxy->is_gone = is_gone;
}

Proxy *brz_py_read(Engine *engine, Proxy *proxy) {
    if (proxy->read_at == engine->epoch || proxy->is_gone || proxy->units.count == 0) {
        return proxy;
    }
    proxy->read_at = engine->epoch;
    bool is_ahead = proxy->changes & (CHANGED_MASS | CHANGED_POSE | CHANGED_VELOCITY);
    if (proxy->is_split || proxy->is_parked || is_ahead) {
        check_presence(engine, proxy);
        return proxy;
    }
    BodyState *state = &proxy->state;
    PyObject *answer = brz_py_ask(engine, link_of(proxy), "read", "()");
    if (answer == Py_None) {
        proxy->is_gone = true;
    } else if (answer && !PyArg_ParseTuple(answer, POSE VEC VEC, INTO_POSE(state->pose),
                                           INTO_VEC(state->velocity.linear),
                                           INTO_VEC(state->velocity.angular))) {
        brz_py_keep_error(engine);
    } else if (!proxy->record) {
        read_mass(engine, proxy);
    }
    Py_XDECREF(answer);
    return proxy;
}

const Leaves *brz_py_shape_of(Engine *engine, Proxy *proxy) {
    if (proxy->shape || proxy->record || brz_py_read(engine, proxy)->is_gone) {
        return proxy->shape;
    }
    PyObject *list = brz_py_ask(engine, link_of(proxy), "outline", "()");
    proxy->shape = list ? brz_py_leaves_from_list(engine->context, list) : NULL;
    if (!proxy->shape) {
        brz_py_keep_error(engine);
    }
    Py_XDECREF(list);
    return proxy->shape;
}
