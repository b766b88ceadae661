/* Materials, and the things that are made from pybullet's bodies. */
#include "calls.h"
#include "settings.h"

PyObject *brz_py_set_limits(Engine *engine, PyObject *args) {
    PyObject *settings = NULL;
    brz_limits_def def = brz_limits_def_default();
    bool is_set = PyArg_ParseTuple(args, "O!", &PyDict_Type, &settings) &&
                  FILL(settings, {brz_py_limits_settings, &def}) &&
                  WORKS(brz_world_set_limits(engine->world, &def));
    return is_set ? none() : NULL;
}

PyObject *brz_py_make_material(Engine *engine, PyObject *args) {
    PyObject *name = NULL;
    PyObject *settings = NULL;
    uint32_t preset = 0;
    brz_material_def def;
    brz_material material;
    if (!PyArg_ParseTuple(args, "OO!", &name, &PyDict_Type, &settings) ||
        !brz_py_choose("material", brz_py_presets, name, &preset) ||
        !WORKS(brz_material_get_def(engine->world, brz_material_preset(engine->world, preset),
                                    &def)) ||
        !FILL(settings, {brz_py_material_settings, &def}) ||
        !WORKS(brz_material_create(engine->world, &def, &material))) {
        return NULL;
    }
    return Py_BuildValue("(Kdd)", (Bits)material.bits, (double)def.friction,
                         (double)def.restitution);
}

/* A pybullet body that something is made from. */
typedef struct Source {
    brz_body body;
    BodyState state;
    brz_mesh mesh;  /* to be destroyed */
    PyObject *look; /* borrowed; Client keeps it */
    brz_material material;
    int is_like_material; /* its fracture defs start from the material's */
} Source;

static bool wrap(Engine *engine, PyObject *link, brz_body *handle, BodyState *state) {
    Proxy *proxy = brz_py_proxy_of(engine, link);
    Body *body = NULL;
    if (!proxy) {
        brz_py_raise(BRZ_ERROR_STATE, "the body cannot be reached");
        return false;
    }
    if (!WORKS(brz_wrap_body(engine->physics, proxy, &body))) {
        return false;
    }
    if (!proxy->record) {
        /* The Link may tell more of its shape by now. */
        brz_py_free_leaves(engine->context, proxy->shape);
        proxy->shape = NULL;
    }
    handle->bits = body->handle;
    *state = brz_read_body(engine->physics, body);
    return true;
}

/* From a Source of _world.py. With no meshes, the body's shape gives one. */
static bool open_source(Engine *engine, PyObject *given, Source *source) {
    PyObject *link = NULL;
    PyObject *meshes = NULL;
    Bits material = 0;
    PyObject *walls = NULL;
    *source = (Source){0};
    if (!PyArg_ParseTuple(given, "OO!OKpO", &link, &PyList_Type, &meshes, &source->look, &material,
                          &source->is_like_material, &walls) ||
        !wrap(engine, link, &source->body, &source->state) ||
        !brz_py_read_meshes(engine->world, meshes, &source->mesh)) {
        return false;
    }
    source->material.bits = material;
    return (source->mesh.bits ||
            WORKS(brz_body_create_mesh(engine->world, source->body, &source->mesh))) &&
           brz_py_hollow(engine->world, walls, &source->mesh);
}

static brz_fracture_def first_fracture_def(Engine *engine, const Source *source) {
    brz_fracture_def def = brz_fracture_def_default();
    brz_material material = source->material.bits
                                ? source->material
                                : brz_material_preset(engine->world, BRZ_PRESET_CONCRETE);
    if (source->is_like_material) {
        (void)brz_material_get_fracture_def(engine->world, material, &def);
    }
    return def;
}

static PyObject *close_source(Engine *engine, const Source *source, bool is_made, uint64_t handle) {
    if (source->mesh.bits) {
        (void)brz_mesh_destroy(engine->world, source->mesh);
    }
    return is_made ? PyLong_FromUnsignedLongLong(handle) : NULL;
}

static bool fill_rigid(const Source *source, PyObject *settings, brz_rigid_def *def,
                       brz_fracture_def *fracture) {
    def->material = source->material;
    def->user_data = source->look;
    def->fracture = fracture;
    if (!FILL(settings, {brz_py_rigid_settings, def}, {brz_py_fracture_settings, fracture})) {
        return false;
    }
    if (def->fade == BRZ_FADE_SCALE_DOWN) {
        brz_py_raise(BRZ_ERROR_UNSUPPORTED,
                     "fade is 'scale_down', but pybullet cannot scale a body");
        return false;
    }
    return true;
}

static bool adopt(Engine *engine, const Source *source, PyObject *settings, brz_structure structure,
                  brz_rigid *rigid) {
    brz_rigid_def def = brz_rigid_def_default();
    brz_fracture_def fracture = first_fracture_def(engine, source);
    def.body = source->body;
    def.mesh = source->mesh;
    def.activate_by_connectivity = structure.bits != 0;
    if (!fill_rigid(source, settings, &def, &fracture) ||
        !WORKS(brz_rigid_create(engine->world, &def, rigid))) {
        return false;
    }
    if (structure.bits && !WORKS(brz_structure_add(engine->world, structure, *rigid, NULL))) {
        brz_py_keep_error(engine);
        (void)brz_rigid_destroy(engine->world, *rigid);
        return false;
    }
    return true;
}

PyObject *brz_py_make_rigid(Engine *engine, PyObject *args) {
    PyObject *given = NULL;
    PyObject *settings = NULL;
    Bits structure = 0;
    Source source = {0};
    brz_rigid rigid = {0};
    bool is_made = PyArg_ParseTuple(args, "OO!K", &given, &PyDict_Type, &settings, &structure) &&
                   open_source(engine, given, &source) &&
                   adopt(engine, &source, settings, (brz_structure){structure}, &rigid);
    return close_source(engine, &source, is_made, rigid.bits);
}

/* `division` is (source, the shards' settings, those of the fracture that makes them). */
static bool divide(Engine *engine, PyObject *division, Source *source, brz_structure_def def,
                   brz_structure *structure) {
    PyObject *given = NULL;
    PyObject *settings[2];
    brz_rigid_def shards = brz_rigid_def_default();
    if (!PyArg_ParseTuple(division, "OO!O!", &given, &PyDict_Type, &settings[0], &PyDict_Type,
                          &settings[1]) ||
        !open_source(engine, given, source)) {
        return false;
    }
    brz_fracture_def shattering = first_fracture_def(engine, source);
    brz_fracture_def dividing = shattering;
    if (!fill_rigid(source, settings[0], &shards, &shattering) ||
        !FILL(settings[1], {brz_py_fracture_settings, &dividing}) ||
        !WORKS(brz_mesh_fracture(engine->world, source->mesh, &dividing, &def.pieces))) {
        return false;
    }
    shards.pose = pose_narrow(source->state.pose);
    if (def.kind == BRZ_STRUCTURE_CLUSTER) {
        shards.velocity = source->state.velocity.linear;
        shards.angular_velocity = source->state.velocity.angular;
    }
    def.shards = &shards;
    bool is_made = WORKS(brz_structure_create(engine->world, &def, structure));
    (void)brz_pieces_destroy(engine->world, def.pieces);
    return is_made;
}

PyObject *brz_py_make_structure(Engine *engine, PyObject *args) {
    PyObject *settings[2];
    PyObject *division = NULL;
    brz_structure_def def = brz_structure_def_default();
    brz_cluster_def cluster = brz_cluster_def_default();
    def.cluster = &cluster;
    Source source = {0};
    brz_structure structure = {0};
    bool is_made =
        PyArg_ParseTuple(args, "O!O!O", &PyDict_Type, &settings[0], &PyDict_Type, &settings[1],
                         &division) &&
        FILL(settings[0], {brz_py_structure_settings, &def}) &&
        FILL(settings[1], {brz_py_cluster_settings, &cluster}) &&
        (division == Py_None ? WORKS(brz_structure_create(engine->world, &def, &structure))
                             : divide(engine, division, &source, def, &structure));
    return close_source(engine, &source, is_made, structure.bits);
}

static brz_zone_def zone_of(Box box) {
    brz_zone_def def = brz_zone_def_default();
    def.pose.position = box_centre(box);
    def.half_extents = v3_narrow(v3_scale(box_extent(box), 0.5));
    return def;
}

PyObject *brz_py_add_zone(Engine *engine, PyObject *args) {
    Bits rigid = 0;
    Box box;
    int holds = 0;
    if (!PyArg_ParseTuple(args, "K" VEC VEC "p", &rigid, INTO_VEC(box.low), INTO_VEC(box.high),
                          &holds)) {
        return NULL;
    }
    brz_zone_def def = zone_of(box);
    def.unyielding = (brz_bool)holds;
    return WORKS(brz_rigid_add_zone(engine->world, (brz_rigid){rigid}, &def)) ? none() : NULL;
}

PyObject *brz_py_keep(Engine *engine, PyObject *args) {
    PyObject *link = NULL;
    brz_body body;
    BodyState state;
    if (!PyArg_ParseTuple(args, "O", &link) || !wrap(engine, link, &body, &state)) {
        return NULL;
    }
    bool is_kept = brz_find_body(engine->physics, body)->key != 0 ||
                   WORKS(brz_body_set_key(engine->world, body, ++engine->keys));
    return is_kept ? none() : NULL;
}

PyObject *brz_py_add_anchor(Engine *engine, PyObject *args) {
    Bits structure = 0;
    Box box;
    if (!PyArg_ParseTuple(args, "K" VEC VEC, &structure, INTO_VEC(box.low), INTO_VEC(box.high))) {
        return NULL;
    }
    brz_zone_def def = zone_of(box);
    return WORKS(brz_structure_add_zone(engine->world, (brz_structure){structure}, &def)) ? none()
                                                                                          : NULL;
}

static bool attach_part(Engine *engine, PyObject *args, Source *source, brz_part *part) {
    PyObject *given = NULL;
    PyObject *link = NULL;
    PyObject *settings = NULL;
    Pose joint;
    BodyState carrier;
    brz_part_def def = brz_part_def_default();
    if (!PyArg_ParseTuple(args, "OO" POSE "O!", &given, &link, INTO_POSE(joint), &PyDict_Type,
                          &settings) ||
        !open_source(engine, given, source) || !wrap(engine, link, &def.carrier, &carrier)) {
        return false;
    }
    def.mesh = source->mesh;
    def.material = source->material;
    def.user_data = source->look;
    def.mass = source->state.mass > 0 ? (float)source->state.mass : def.mass;
    def.pose = pose_narrow(pose_mul(pose_inverse(carrier.pose), source->state.pose));
    def.joint_pose = pose_narrow(pose_mul(pose_inverse(carrier.pose), joint));
    return FILL(settings, {brz_py_part_settings, &def}) &&
           WORKS(brz_part_create(engine->world, &def, part));
}

PyObject *brz_py_make_part(Engine *engine, PyObject *args) {
    Source source = {0};
    brz_part part = {0};
    bool is_made = attach_part(engine, args, &source, &part);
    return close_source(engine, &source, is_made, part.bits);
}
