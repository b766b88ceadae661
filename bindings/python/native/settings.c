#include "settings.h"

/* clang-format off */
#define SETTING(kind, field) {#field, offsetof(DEF, field), SETTING_##kind, NULL}
#define ONE_OF(choices, field) {#field, offsetof(DEF, field), SETTING_CHOICE, choices}

static const char *const patterns[] = {
    [BRZ_PATTERN_VORONOI] = "voronoi", [BRZ_PATTERN_SPLINTERS] = "splinters",
    [BRZ_PATTERN_SLABS] = "slabs", [BRZ_PATTERN_RADIAL] = "radial",
    [BRZ_PATTERN_BRICKS] = "bricks", [BRZ_PATTERN_VOXELS] = "voxels",
    [BRZ_PATTERN_HEXAGONS] = "hexagons", [BRZ_PATTERN_POINTS] = "points",
    [BRZ_PATTERN_SLICES] = "slices", [BRZ_PATTERN_SHARDS] = "shards",
    [BRZ_PATTERN_COURSES] = "courses", NULL};
static const char *const breakages[] = {
    [BRZ_BREAKAGE_RUBBLE] = "rubble", [BRZ_BREAKAGE_RAYS] = "rays",
    [BRZ_BREAKAGE_SPLINTERS] = "splinters", [BRZ_BREAKAGE_COURSES] = "courses",
    [BRZ_BREAKAGE_CLEAN] = "clean", NULL};
static const char *const simulations[] = {
    [BRZ_SIMULATION_AUTO] = "auto", [BRZ_SIMULATION_DYNAMIC] = "dynamic",
    [BRZ_SIMULATION_SLEEPING] = "sleeping", [BRZ_SIMULATION_INACTIVE] = "inactive",
    [BRZ_SIMULATION_KINEMATIC] = "kinematic", [BRZ_SIMULATION_STATIC] = "static", NULL};
static const char *const mass_sources[] = {
    [BRZ_MASS_AUTO] = "auto", [BRZ_MASS_BY_DENSITY] = "by_density", [BRZ_MASS_GIVEN] = "given",
    NULL};
static const char *const demolitions[] = {
    [BRZ_DEMOLITION_NONE] = "none", [BRZ_DEMOLITION_RUNTIME] = "runtime",
    [BRZ_DEMOLITION_PRECACHE] = "precache", [BRZ_DEMOLITION_PREFRAGMENT] = "",
    [BRZ_DEMOLITION_REFERENCE] = "", [BRZ_DEMOLITION_LOCAL] = "local", NULL};
static const char *const fades[] = {
    [BRZ_FADE_NONE] = "none", [BRZ_FADE_EXCLUDE] = "exclude", [BRZ_FADE_MOVE_DOWN] = "move_down",
    [BRZ_FADE_SCALE_DOWN] = "scale_down", [BRZ_FADE_DESTROY] = "destroy", NULL};
static const char *const structure_kinds[] = {
    [BRZ_STRUCTURE_CONNECTIVITY] = "connectivity", [BRZ_STRUCTURE_CLUSTER] = "cluster", NULL};
static const char *const distance_units[] = {
    [BRZ_DISTANCE_RATIO] = "ratio", [BRZ_DISTANCE_METRES] = "metres", NULL};
static const char *const when_full[] = {
    [BRZ_WHEN_FULL_REMOVE_OLDEST] = "remove_oldest", [BRZ_WHEN_FULL_REFUSE] = "refuse", NULL};
static const char *const falloffs[] = {
    [BRZ_FALLOFF_NONE] = "none", [BRZ_FALLOFF_LINEAR] = "linear",
    [BRZ_FALLOFF_QUADRATIC] = "quadratic", NULL};
const char *const brz_py_collapse_kinds[] = {
    [BRZ_COLLAPSE_AREA] = "area", [BRZ_COLLAPSE_SIZE] = "size", [BRZ_COLLAPSE_RANDOM] = "random",
    NULL};
const char *const brz_py_presets[] = {
    [BRZ_PRESET_CONCRETE] = "concrete", [BRZ_PRESET_HEAVY_METAL] = "heavy_metal",
    [BRZ_PRESET_LIGHT_METAL] = "light_metal", [BRZ_PRESET_DENSE_ROCK] = "dense_rock",
    [BRZ_PRESET_POROUS_ROCK] = "porous_rock", [BRZ_PRESET_BRICK] = "brick",
    [BRZ_PRESET_GLASS] = "glass", [BRZ_PRESET_ICE] = "ice", [BRZ_PRESET_WOOD] = "wood",
    [BRZ_PRESET_RUBBER] = "rubber", [BRZ_PRESET_REINFORCED_CONCRETE] = "reinforced_concrete", NULL};

#define DEF brz_fracture_def
const Setting brz_py_fracture_settings[] = {
    SETTING(SEED, seed), SETTING(COUNT, amount), ONE_OF(patterns, pattern),
    SETTING(SITES, sites), SETTING(PLANES, planes),
    SETTING(NUMBER, contact_bias), SETTING(NUMBER, centre_bias), SETTING(NUMBER, mapping_scale),
    SETTING(FLAG, decompose), SETTING(FLAG, remove_collinear), SETTING(COUNT, chunks),
    SETTING(VECTOR, axis), SETTING(NUMBER, stretch),
    SETTING(NUMBER, radius), SETTING(COUNT, rings), SETTING(COUNT, rays), SETTING(NUMBER, jitter),
    SETTING(NUMBER, twist),
    SETTING(VECTOR, brick_size), SETTING(NUMBER, row_offset), SETTING(NUMBER, cell_size),
    SETTING(NUMBER, roughness), SETTING(NUMBER, rough_depth), SETTING(NUMBER, rough_size),
    SETTING(NUMBER, rough_grain), SETTING(NUMBER, chips), SETTING(NUMBER, crumb_size),
    SETTING(NUMBER, crumb_share), SETTING(FLAG, each_shell), {0}};
#undef DEF

#define DEF brz_rigid_def
const Setting brz_py_rigid_settings[] = {
    ONE_OF(simulations, simulation), ONE_OF(mass_sources, mass_source), SETTING(NUMBER, mass),
    SETTING(BITS, group), SETTING(BITS, mask), SETTING(FLAG, use_gravity),
    SETTING(NUMBER, dampening),
    SETTING(NUMBER, activation_velocity), SETTING(NUMBER, activation_offset),
    SETTING(NUMBER, activation_damage), SETTING(FLAG, activate_by_impact),
    ONE_OF(demolitions, demolition), SETTING(NUMBER, solidity), SETTING(COUNT, depth),
    SETTING(NUMBER, safe_time), SETTING(NUMBER, min_size), SETTING(NUMBER, amount_variation),
    SETTING(NUMBER, depth_fade), SETTING(BITS, piece_group), SETTING(BITS, piece_mask),
    SETTING(FLAG, use_damage), SETTING(NUMBER, max_damage), SETTING(FLAG, collect_damage),
    SETTING(NUMBER, damage_multiplier),
    ONE_OF(fades, fade), SETTING(NUMBER, lifetime), SETTING(NUMBER, lifetime_variation),
    SETTING(NUMBER, fade_time), SETTING(NUMBER, fade_size), {0}};
#undef DEF

#define DEF brz_structure_def
const Setting brz_py_structure_settings[] = {
    SETTING(SEED, seed), ONE_OF(structure_kinds, kind), SETTING(NUMBER, expand),
    SETTING(NUMBER, min_area), SETTING(NUMBER, dropped_share), SETTING(FLAG, clusterize),
    SETTING(FLAG, demolishable), SETTING(FLAG, use_stress), SETTING(NUMBER, strength_multiplier),
    {0}};
#undef DEF

#define DEF brz_cluster_def
const Setting brz_py_cluster_settings[] = {
    SETTING(NUMBER, distance), ONE_OF(distance_units, distance_unit), SETTING(NUMBER, shard_area),
    SETTING(COUNT, min_clusters), SETTING(COUNT, max_clusters), SETTING(FLAG, demolishable),
    SETTING(FLAG, shard_demolition), {0}};
#undef DEF

#define DEF brz_part_def
const Setting brz_py_part_settings[] = {
    SETTING(NUMBER, mass),
    SETTING(VECTOR, linear_low), SETTING(VECTOR, linear_high),
    SETTING(VECTOR, angular_low), SETTING(VECTOR, angular_high), SETTING(VECTOR, torque),
    SETTING(FLAG, lock_at_start), SETTING(FLAG, breakable), SETTING(NUMBER, strength),
    SETTING(NUMBER, loose_point), SETTING(NUMBER, detach_point), SETTING(NUMBER, radius),
    SETTING(NUMBER, multiplier), SETTING(NUMBER, deactivate_after), {0}};
#undef DEF

#define DEF brz_material_def
const Setting brz_py_material_settings[] = {
    SETTING(TEXT, surface), SETTING(NUMBER, density), SETTING(NUMBER, friction),
    SETTING(NUMBER, restitution), SETTING(FLAG, breakable), SETTING(NUMBER, break_speed),
    SETTING(NUMBER, toughness), SETTING(NUMBER, tension_strength),
    SETTING(NUMBER, compression_strength), SETTING(NUMBER, shear_strength),
    ONE_OF(breakages, breaks_like), SETTING(NUMBER, break_roughness), {0}};
#undef DEF

#define DEF brz_limits_def
const Setting brz_py_limits_settings[] = {
    SETTING(COUNT, max_pieces), ONE_OF(when_full, when_full), SETTING(COUNT, pieces_per_step),
    SETTING(NUMBER, solidity), SETTING(NUMBER, min_piece_mass), SETTING(NUMBER, max_piece_mass),
    SETTING(VECTOR, bounds_low), SETTING(VECTOR, bounds_high), {0}};
#undef DEF

#define DEF brz_budget_def
const Setting brz_py_budget_settings[] = {
    SETTING(NUMBER, debris_share), SETTING(NUMBER, crumb_size), {0}};
#undef DEF

#define DEF brz_gun_def
const Setting brz_py_gun_settings[] = {
    SETTING(NUMBER, range), SETTING(NUMBER, impulse), SETTING(NUMBER, max_speed),
    SETTING(NUMBER, damage), SETTING(NUMBER, radius), SETTING(FLAG, activates), {0}};
#undef DEF

#define DEF brz_bomb_def
const Setting brz_py_bomb_settings[] = {
    SETTING(SEED, seed), SETTING(NUMBER, range), ONE_OF(falloffs, falloff),
    SETTING(NUMBER, impulse), SETTING(NUMBER, max_speed), SETTING(NUMBER, variation),
    SETTING(NUMBER, spin), SETTING(NUMBER, damage), SETTING(FLAG, shielding),
    SETTING(FLAG, activates), {0}};
#undef DEF
/* clang-format on */

static bool refuse_type(const char *key, PyObject *value, const char *wanted) {
    PyErr_Clear();
    PyErr_Format(PyExc_TypeError, "%s is %R: it must be %s", key, value, wanted);
    return false;
}

static bool refuse_value(const char *key, PyObject *value, const char *wanted) {
    PyErr_Clear();
    PyObject *message = PyUnicode_FromFormat("%s is %R: it must be %s", key, value, wanted);
    const char *text = message ? PyUnicode_AsUTF8AndSize(message, NULL) : NULL;
    if (text) {
        brz_py_raise(BRZ_ERROR_ARGUMENT, text);
    }
    Py_XDECREF(message);
    return false;
}

bool brz_py_choose(const char *key, const char *const *names, PyObject *value, uint32_t *index) {
    char wanted[256] = "one of";
    for (uint32_t i = 0; names[i]; i++) {
        if (names[i][0] == '\0') {
            continue;
        }
        if (PyUnicode_Check(value) && PyUnicode_CompareWithASCIIString(value, names[i]) == 0) {
            *index = i;
            return true;
        }
        size_t used = strlen(wanted);
        (void)snprintf(wanted + used, sizeof wanted - used, "%s '%s'", i ? "," : "", names[i]);
    }
    return refuse_value(key, value, wanted);
}

static bool write_integer(const Setting *setting, PyObject *value, void *field) {
    PyObject *integer = PyNumber_Index(value);
    if (!integer) {
        return refuse_type(setting->name, value, "an integer");
    }
    /* pybullet's masks are signed, and -1 is all groups. */
    Bits number = setting->kind == SETTING_SEED ? PyLong_AsUnsignedLongLong(integer)
                                                : (Bits)PyLong_AsLongLong(integer);
    Py_DECREF(integer);
    bool fits = setting->kind == SETTING_SEED || number <= UINT32_MAX ||
                (setting->kind == SETTING_BITS && number >= (Bits)INT32_MIN);
    if (PyErr_Occurred() || !fits) {
        return refuse_value(setting->name, value,
                            setting->kind == SETTING_BITS    ? "a set of 32 bits"
                            : setting->kind == SETTING_COUNT ? "0 or more, and under 2**32"
                                                             : "0 or more, and under 2**64");
    }
    if (setting->kind == SETTING_SEED) {
        *(uint64_t *)field = number;
    } else {
        *(uint32_t *)field = (uint32_t)number;
    }
    return true;
}

/* Python has packed the array as doubles. */
static bool write_array(const Setting *setting, PyObject *value, brz_fracture_def *def) {
    char *bytes = NULL;
    Py_ssize_t size = 0;
    if (PyBytes_AsStringAndSize(value, &bytes, &size) < 0) {
        return false;
    }
    if (setting->kind == SETTING_SITES) {
        def->sites = (const brz_dvec3 *)bytes;
        def->site_count = (uint32_t)((size_t)size / sizeof *def->sites);
    } else {
        def->planes = (const brz_plane *)bytes;
        def->plane_count = (uint32_t)((size_t)size / sizeof *def->planes);
    }
    return true;
}

static bool write_setting(const Setting *setting, PyObject *value, void *def) {
    void *field = (char *)def + setting->offset;
    brz_vec3 *vector = field;
    switch (setting->kind) {
    case SETTING_FLAG:
        /* Any text would count as true, "false" too. */
        return (PyNumber_Check(value) && PyArg_Parse(value, "p", field)) ||
               refuse_type(setting->name, value, "True or False");
    case SETTING_COUNT:
    case SETTING_BITS:
    case SETTING_SEED:
        return write_integer(setting, value, field);
    case SETTING_NUMBER:
        return PyArg_Parse(value, "f", field) || refuse_type(setting->name, value, "a number");
    case SETTING_VECTOR:
        return PyArg_Parse(value, "(fff)", &vector->x, &vector->y, &vector->z) ||
               refuse_type(setting->name, value, "three numbers");
    case SETTING_TEXT:
        return PyArg_Parse(value, "s", field) || refuse_type(setting->name, value, "a string");
    case SETTING_CHOICE:
        return brz_py_choose(setting->name, setting->choices, value, field);
    case SETTING_SITES:
    case SETTING_PLANES:
        break;
    }
    return write_array(setting, value, def);
}

bool brz_py_fill(PyObject *dict, const Form *forms, size_t count) {
    PyObject *key = NULL;
    PyObject *value = NULL;
    for (Py_ssize_t at = 0; PyDict_Next(dict, &at, &key, &value);) {
        bool is_known = false;
        for (const Form *form = forms; form < forms + count && PyUnicode_Check(key); form++) {
            const Setting *setting = form->settings;
            while (setting->name && PyUnicode_CompareWithASCIIString(key, setting->name) != 0) {
                setting++;
            }
            if (setting->name && !write_setting(setting, value, form->def)) {
                return false;
            }
            is_known |= setting->name != NULL;
        }
        if (!is_known) {
            PyErr_Format(PyExc_TypeError, "%R is not a setting of this call", key);
            return false;
        }
    }
    return true;
}
