/* Keyword arguments, laid over the core's defs. Defaults and ranges stay the core's. */
#ifndef BRZ_PYTHON_SETTINGS_H
#define BRZ_PYTHON_SETTINGS_H

#include "binding.h"

typedef enum SettingKind {
    SETTING_FLAG,
    SETTING_COUNT,
    SETTING_BITS,
    SETTING_SEED,
    SETTING_NUMBER,
    SETTING_VECTOR,
    SETTING_TEXT,
    SETTING_CHOICE,
    SETTING_SITES,
    SETTING_PLANES
} SettingKind;

typedef struct Setting {
    const char *name; /* null ends a table */
    size_t offset;
    SettingKind kind;
    const char *const *choices; /* by their numbers, "" if not offered, and then null */
} Setting;

/* The fields of each def that Python offers. */
extern const Setting brz_py_fracture_settings[], brz_py_rigid_settings[],
    brz_py_structure_settings[], brz_py_cluster_settings[], brz_py_part_settings[],
    brz_py_material_settings[], brz_py_limits_settings[], brz_py_gun_settings[],
    brz_py_bomb_settings[], brz_py_budget_settings[];

extern const char *const brz_py_collapse_kinds[], *const brz_py_presets[];

typedef struct Form {
    const Setting *settings;
    void *def;
} Form;

/* Writes each item of the dict into every def that has a field of its name; an item that fits none
 * is a TypeError. The defs borrow strings and arrays from the dict. */
bool brz_py_fill(PyObject *dict, const Form *forms, size_t count);
#define FILL(dict, ...)                                                                            \
    brz_py_fill(dict, (Form[]){__VA_ARGS__}, sizeof((Form[]){__VA_ARGS__}) / sizeof(Form))

/* The index of `value` among `names`, which end with null. */
bool brz_py_choose(const char *key, const char *const *names, PyObject *value, uint32_t *index);

#endif
