/* What every file of the extension module shares: Python's stable ABI, and conversions. */
#ifndef BRZ_PYTHON_BINDING_H
#define BRZ_PYTHON_BINDING_H

#define PY_SSIZE_T_CLEAN
#define Py_LIMITED_API 0x030A0000
#include <Python.h>

#include "base/context.h"
#include "base/vector.h"

#include <brisance/brisance.h>

/* Formats for Py_BuildValue and PyArg_Parse, with the arguments that each of the two wants. */
#define VEC "(ddd)"
#define POSE "((ddd)(dddd))"
#define FROM_VEC(v) (double)(v).x, (double)(v).y, (double)(v).z
#define FROM_POSE(p) FROM_VEC((p).position), FROM_VEC((p).rotation), (p).rotation.w
#define INTO_VEC(v) &(v).x, &(v).y, &(v).z
#define INTO_POSE(p) INTO_VEC((p).position), INTO_VEC((p).rotation), &(p).rotation.w

/* The type of the format K, in which handles travel. */
typedef unsigned long long Bits;

static inline PyObject *none(void) {
    return Py_NewRef(Py_None);
}

/* A copy of `count` items, or None if there is no such array. */
static inline PyObject *bytes_of(const void *items, size_t count, size_t size) {
    return items ? PyBytes_FromStringAndSize(items, (Py_ssize_t)(count * size)) : none();
}

/* Takes the reference to `item`. If that is null, or cannot be added, the list becomes null. */
static inline void append(PyObject **list, PyObject *item) {
    if (*list && (!item || PyList_Append(*list, item) < 0)) {
        Py_CLEAR(*list);
    }
    Py_XDECREF(item);
}

/* Raises the exception that stands for the status, and returns null. */
PyObject *brz_py_raise(brz_status status, const char *message);
/* True for BRZ_OK; anything else is raised with the world's message. */
bool brz_py_check(brz_world *world, brz_status status);

/* A mesh from the bytes (positions, indices, normals, uvs). All but the first may be None. */
bool brz_py_read_mesh(brz_world *world, PyObject *arrays, brz_mesh *mesh);
/* One mesh from a list of (arrays, pose, scale). */
bool brz_py_read_meshes(brz_world *world, PyObject *list, brz_mesh *mesh);
/* Replaces the mesh by one with walls of this thickness, unless that is None. */
bool brz_py_hollow(brz_world *world, PyObject *thickness, brz_mesh *mesh);
/* The same four arrays. */
PyObject *brz_py_write_mesh(const brz_mesh_view *view);

PyObject *brz_py_fracture(PyObject *module, PyObject *args);

#endif
