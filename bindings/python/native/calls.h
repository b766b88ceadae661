/* The methods of _native.World; _native.pyi gives their arguments. Each returns null after raising,
 * and module.c does what all have in common. */
#ifndef BRZ_PYTHON_CALLS_H
#define BRZ_PYTHON_CALLS_H

#include "engine.h"

typedef PyObject *Call(Engine *engine, PyObject *args);

/* make.c */
Call brz_py_set_limits, brz_py_make_material, brz_py_make_rigid, brz_py_make_structure,
    brz_py_add_anchor, brz_py_add_zone, brz_py_make_part, brz_py_keep;

/* act.c */
Call brz_py_advance, brz_py_shoot, brz_py_explode, brz_py_act_on_rigid, brz_py_act_on_structure,
    brz_py_act_on_part;

/* world.c */
Call brz_py_set_budget, brz_py_budget_state, brz_py_save, brz_py_load, brz_py_list_rigids,
    brz_py_list_structures, brz_py_list_parts;

/* report.c */
Call brz_py_take_events, brz_py_find_rigid, brz_py_rigid_state, brz_py_rigid_links,
    brz_py_structure_state, brz_py_part_state;
/* Borrowed; None unless the body is just one pybullet body or link. */
PyObject *brz_py_link_of_body(Engine *engine, brz_body handle);

/* Whether a call to the core went well; if not, it raises. */
#define WORKS(call) brz_py_check(engine->world, call)

#endif
