/* Meshes to and from Python's bytes, and fracture with no physics. */
#include "settings.h"

#include "fracture/breakage.h"
#include "physics/material.h"

bool brz_py_read_mesh(brz_world *world, PyObject *arrays, brz_mesh *mesh) {
    brz_mesh_def def = brz_mesh_def_default();
    Py_ssize_t sizes[4];
    if (!PyArg_ParseTuple(arrays, "y#z#z#z#", &def.positions, &sizes[0], &def.indices, &sizes[1],
                          &def.normals, &sizes[2], &def.uvs, &sizes[3])) {
        return false;
    }
    def.vertex_count = (uint32_t)((size_t)sizes[0] / sizeof(brz_vec3));
    def.index_count = (uint32_t)((size_t)sizes[1] / sizeof(uint32_t));
    return brz_py_check(world, brz_mesh_create(world, &def, mesh));
}

/* Replaces `whole`, which may be null, by itself and one more mesh. */
static bool add_placed_mesh(brz_world *world, PyObject *item, brz_mesh *whole) {
    PyObject *arrays = NULL;
    Pose pose;
    Vec3 scale;
    brz_mesh meshes[2] = {{0}, *whole};
    if (!PyArg_ParseTuple(item, "O" POSE VEC, &arrays, INTO_POSE(pose), INTO_VEC(scale)) ||
        !brz_py_read_mesh(world, arrays, &meshes[0])) {
        return false;
    }
    brz_pose poses[2] = {pose_narrow(pose), pose_narrow(pose_identity())};
    brz_vec3 scales[2] = {v3_narrow(scale), {1, 1, 1}};
    uint32_t count = whole->bits ? 2 : 1;
    whole->bits = 0;
    bool is_merged =
        brz_py_check(world, brz_mesh_merge(world, meshes, poses, scales, count, whole));
    for (uint32_t i = 0; i < count; i++) {
        (void)brz_mesh_destroy(world, meshes[i]);
    }
    return is_merged;
}

bool brz_py_read_meshes(brz_world *world, PyObject *list, brz_mesh *mesh) {
    for (Py_ssize_t i = 0; i < PyList_Size(list); i++) {
        if (!add_placed_mesh(world, PyList_GetItem(list, i), mesh)) {
            return false;
        }
    }
    return true;
}

bool brz_py_hollow(brz_world *world, PyObject *thickness, brz_mesh *mesh) {
    float walls = 0;
    brz_mesh hollow;
    if (thickness == Py_None) {
        return true;
    }
    if (!PyArg_Parse(thickness, "f", &walls) ||
        !brz_py_check(world, brz_mesh_hollow(world, *mesh, walls, BRZ_MATERIAL_KEEP, &hollow))) {
        return false;
    }
    (void)brz_mesh_destroy(world, *mesh);
    *mesh = hollow;
    return true;
}

PyObject *brz_py_write_mesh(const brz_mesh_view *view) {
    return Py_BuildValue("(NNNN)", bytes_of(view->positions, view->vertex_count, sizeof(brz_vec3)),
                         bytes_of(view->indices, view->index_count, sizeof(uint32_t)),
                         bytes_of(view->normals, view->vertex_count, sizeof(brz_vec3)),
                         bytes_of(view->uvs, view->vertex_count, 2 * sizeof(float)));
}

/* A byte for each triangle: 1 if it lies in a cut face. */
static PyObject *write_cut_flags(const brz_mesh_view *view) {
    PyObject *flags = PyBytes_FromStringAndSize(NULL, view->index_count / 3);
    for (uint32_t i = 0; flags && i < view->range_count; i++) {
        brz_mesh_range range = view->ranges[i];
        memset(PyBytes_AsString(flags) + range.first_index / 3, range.is_cut != 0,
               range.index_count / 3);
    }
    return flags;
}

static PyObject *write_piece(brz_world *world, brz_pieces pieces, uint32_t index) {
    brz_piece piece;
    brz_mesh_view view;
    if (!brz_py_check(world, brz_pieces_get_piece(world, pieces, index, &piece)) ||
        !brz_py_check(world, brz_mesh_get_view(world, piece.mesh, &view))) {
        return NULL;
    }
    PyObject *hulls = PyList_New(0);
    for (uint32_t i = 0; hulls && i < piece.hull_count; i++) {
        brz_piece_hull hull;
        bool is_read = brz_py_check(world, brz_pieces_get_hull(world, pieces, index, i, &hull));
        append(&hulls,
               is_read ? bytes_of(hull.vertices, hull.vertex_count, sizeof(brz_vec3)) : NULL);
    }
    return Py_BuildValue("(NNN" VEC VEC "d(" VEC VEC VEC "))", brz_py_write_mesh(&view),
                         write_cut_flags(&view), hulls, FROM_VEC(piece.origin),
                         FROM_VEC(piece.centre), piece.volume, FROM_VEC(piece.inertia[0]),
                         FROM_VEC(piece.inertia[1]), FROM_VEC(piece.inertia[2]));
}

static PyObject *write_bond(brz_world *world, brz_pieces pieces, uint32_t index) {
    brz_piece_bond bond;
    if (!brz_py_check(world, brz_pieces_get_bond(world, pieces, index, &bond))) {
        return NULL;
    }
    return Py_BuildValue("(IId" VEC VEC ")", bond.first, bond.second, (double)bond.area,
                         FROM_VEC(bond.centre), FROM_VEC(bond.normal));
}

static PyObject *fracture_in(brz_world *world, PyObject *arrays, PyObject *walls,
                             const brz_fracture_def *def) {
    brz_mesh mesh;
    if (!brz_py_read_mesh(world, arrays, &mesh) || !brz_py_hollow(world, walls, &mesh)) {
        return NULL;
    }
    /* The world is this call's own, so other threads may run. */
    brz_pieces pieces = {0};
    PyThreadState *thread = PyEval_SaveThread();
    brz_status status = brz_mesh_fracture(world, mesh, def, &pieces);
    PyEval_RestoreThread(thread);
    brz_pieces_state state;
    if (!brz_py_check(world, status) ||
        !brz_py_check(world, brz_pieces_get_state(world, pieces, &state))) {
        return NULL;
    }
    PyObject *piece_list = PyList_New(0);
    for (uint32_t i = 0; piece_list && i < state.piece_count; i++) {
        append(&piece_list, write_piece(world, pieces, i));
    }
    PyObject *bond_list = piece_list ? PyList_New(0) : NULL;
    for (uint32_t i = 0; bond_list && i < state.bond_count; i++) {
        append(&bond_list, write_bond(world, pieces, i));
    }
    return Py_BuildValue("(NN)", piece_list, bond_list);
}

/* `material` is None, or (a preset's name, its changed settings). */
static bool suit_to_material(PyObject *material, brz_fracture_def *def) {
    PyObject *name = NULL;
    PyObject *settings = NULL;
    uint32_t preset = 0;
    if (material == Py_None) {
        return true;
    }
    if (!PyArg_ParseTuple(material, "OO!", &name, &PyDict_Type, &settings) ||
        !brz_py_choose("material", brz_py_presets, name, &preset)) {
        return false;
    }
    brz_material_def own = brz_preset_def(preset);
    if (!FILL(settings, {brz_py_material_settings, &own})) {
        return false;
    }
    brz_suit_def_to_breakage(def, own.breaks_like, own.break_roughness);
    return true;
}

PyObject *brz_py_fracture(PyObject *module, PyObject *args) {
    (void)module;
    PyObject *arrays = NULL;
    PyObject *impact = NULL;
    PyObject *settings = NULL;
    PyObject *material = NULL;
    PyObject *walls = NULL;
    brz_fracture_def def = brz_fracture_def_default();
    if (!PyArg_ParseTuple(args, "OOOOO!", &arrays, &impact, &material, &walls, &PyDict_Type,
                          &settings) ||
        !suit_to_material(material, &def) || !FILL(settings, {brz_py_fracture_settings, &def})) {
        return NULL;
    }
    def.has_impact = impact != Py_None;
    if (def.has_impact && !PyArg_Parse(impact, VEC, INTO_VEC(def.impact))) {
        return NULL;
    }
    brz_world *world = NULL;
    brz_error error;
    if (brz_world_create(NULL, &world, &error) != BRZ_OK) {
        return brz_py_raise(error.status, error.message);
    }
    PyObject *result = fracture_in(world, arrays, walls, &def);
    brz_world_destroy(world);
    return result;
}
