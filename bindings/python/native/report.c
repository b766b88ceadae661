/* Events and states, as tuples. */
#include "calls.h"

#include "rigid/embody.h"
#include "rigid/rigid.h"

/* clang-format off */
static const char *const causes[] = {
    [BRZ_CAUSE_CALL] = "call", [BRZ_CAUSE_COLLISION] = "collision", [BRZ_CAUSE_DAMAGE] = "damage",
    [BRZ_CAUSE_GUN] = "gun", [BRZ_CAUSE_BOMB] = "bomb", [BRZ_CAUSE_VELOCITY] = "velocity",
    [BRZ_CAUSE_OFFSET] = "offset", [BRZ_CAUSE_CONNECTIVITY] = "connectivity",
    [BRZ_CAUSE_COLLAPSE] = "collapse", [BRZ_CAUSE_STRESS] = "stress", [BRZ_CAUSE_AGE] = "age",
    [BRZ_CAUSE_LIMIT] = "limit", [BRZ_CAUSE_BOUNDS] = "bounds"};
static const char *const rigid_phases[] = {
    [BRZ_RIGID_WHOLE] = "whole", [BRZ_RIGID_BREAKING] = "breaking", [BRZ_RIGID_BROKEN] = "broken",
    [BRZ_RIGID_FADING] = "fading", [BRZ_RIGID_EXCLUDED] = "excluded", [BRZ_RIGID_GONE] = "gone"};
static const char *const part_phases[] = {
    [BRZ_PART_LOCKED] = "locked", [BRZ_PART_LOOSE] = "loose", [BRZ_PART_DETACHED] = "detached",
    [BRZ_PART_DISABLED] = "disabled"};
/* clang-format on */

/* Null, which becomes None, for a number that has no name. */
#define NAME(names, number) ((size_t)(number) < COUNT_OF(names) ? (names)[number] : NULL)

static PyObject *or_none(PyObject *link) {
    return link ? link : Py_None;
}

PyObject *brz_py_link_of_body(Engine *engine, brz_body handle) {
    const Body *body = brz_find_body(engine->physics, handle);
    return or_none(body && body->native ? link_of(body->native) : NULL);
}

static PyObject *write_event(Engine *engine, const brz_event *event) {
    PyObject *pieces = PyList_New(0);
    for (uint32_t i = 0; pieces && i < event->piece_count; i++) {
        append(&pieces, PyLong_FromUnsignedLongLong(event->pieces[i].bits));
    }
    const char *name =
        event->kind == BRZ_EVENT_PART ? NAME(part_phases, event->state) : event->name;
    return Py_BuildValue("(szd(KKK)" VEC VEC "dddNOz)", brz_event_kind_name(event->kind),
                         NAME(causes, event->cause), event->time, (Bits)event->rigid.bits,
                         (Bits)event->structure.bits, (Bits)event->part.bits,
                         FROM_VEC(event->point), FROM_VEC(event->normal), (double)event->speed,
                         (double)event->strength, event->volume, pieces,
                         brz_py_link_of_body(engine, event->other), name);
}

PyObject *brz_py_take_events(Engine *engine, PyObject *args) {
    (void)args;
    PyObject *events = PyList_New(0);
    for (const brz_event *event = NULL; events && (event = brz_world_poll_event(engine->world));) {
        /* Those two are for a renderer, and here pybullet is that. */
        if (event->kind != BRZ_EVENT_APPEAR && event->kind != BRZ_EVENT_VANISH) {
            append(&events, write_event(engine, event));
        }
    }
    return events;
}

PyObject *brz_py_find_rigid(Engine *engine, PyObject *args) {
    PyObject *link = NULL;
    if (!PyArg_ParseTuple(args, "O", &link)) {
        return NULL;
    }
    Proxy *proxy = brz_py_proxy_of(engine, link);
    const Body *body = NULL;
    for (uint32_t i = 0; proxy && i < engine->physics->bodies.count && !body; i++) {
        body = engine->physics->bodies.items[i]->native == proxy ? engine->physics->bodies.items[i]
                                                                 : NULL;
    }
    brz_rigid rigid = {0};
    if (body && proxy->is_split) {
        for (uint32_t i = 0; i < proxy->units.count; i++) {
            Unit unit = proxy->units.items[i];
            rigid.bits = unit.link == link ? body->role->subject(body, unit.tag) : rigid.bits;
        }
    } else if (body &&
               !WORKS(brz_body_get_rigid(engine->world, (brz_body){body->handle}, &rigid))) {
        return NULL;
    }
    return PyLong_FromUnsignedLongLong(rigid.bits);
}

PyObject *brz_py_rigid_state(Engine *engine, PyObject *args) {
    Bits handle = 0;
    brz_rigid_state state;
    if (!PyArg_ParseTuple(args, "K", &handle) ||
        !WORKS(brz_rigid_get_state(engine->world, (brz_rigid){handle}, &state))) {
        return NULL;
    }
    PyObject *pieces = PyList_New(0);
    for (uint32_t i = 0; pieces && i < state.child_count; i++) {
        brz_rigid piece;
        bool is_read = WORKS(brz_rigid_get_child(engine->world, (brz_rigid){handle}, i, &piece));
        append(&pieces, is_read ? PyLong_FromUnsignedLongLong(piece.bits) : NULL);
    }
    return Py_BuildValue("(Ozdd" VEC "Nd)", or_none(brz_py_link_of_visual(engine, state.visual)),
                         NAME(rigid_phases, state.phase), state.mass, (double)state.damage,
                         FROM_VEC(state.centre), pieces, state.volume);
}

PyObject *brz_py_rigid_links(Engine *engine, PyObject *args) {
    Bits handle = 0;
    brz_rigid_state state;
    if (!PyArg_ParseTuple(args, "K", &handle) ||
        !WORKS(brz_rigid_get_state(engine->world, (brz_rigid){handle}, &state))) {
        return NULL;
    }
    PyObject *links = Py_BuildValue("[O]", or_none(brz_py_link_of_visual(engine, state.visual)));
    for (uint32_t i = 0; links && state.body.bits && i < engine->made.count; i++) {
        const Proxy *proxy = engine->made.items[i];
        const Rigid *rigid = brz_rigid_of_body(proxy->record);
        if (rigid && rigid->handle == handle && proxy->record->handle != state.body.bits) {
            append(&links, Py_NewRef(or_none(link_of(proxy))));
        }
    }
    return links;
}

PyObject *brz_py_structure_state(Engine *engine, PyObject *args) {
    Bits handle = 0;
    brz_structure_state state;
    if (!PyArg_ParseTuple(args, "K", &handle) ||
        !WORKS(brz_structure_get_state(engine->world, (brz_structure){handle}, &state))) {
        return NULL;
    }
    PyObject *shards = PyList_New(0);
    for (uint32_t i = 0; shards && i < state.shard_count; i++) {
        brz_shard_state shard;
        if (!WORKS(brz_structure_get_shard(engine->world, (brz_structure){handle}, i, &shard))) {
            Py_CLEAR(shards);
        } else if (shard.rigid.bits) {
            append(&shards, PyLong_FromUnsignedLongLong(shard.rigid.bits));
        }
    }
    return Py_BuildValue("(ddN)", (double)state.integrity, (double)state.worst_load, shards);
}

PyObject *brz_py_part_state(Engine *engine, PyObject *args) {
    Bits handle = 0;
    brz_part_state state;
    if (!PyArg_ParseTuple(args, "K", &handle) ||
        !WORKS(brz_part_get_state(engine->world, (brz_part){handle}, &state))) {
        return NULL;
    }
    return Py_BuildValue("(Ozdd)", brz_py_link_of_body(engine, state.body),
                         NAME(part_phases, state.phase), (double)state.strength,
                         (double)state.angle);
}
