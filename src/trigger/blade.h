#ifndef BRZ_TRIGGER_BLADE_H
#define BRZ_TRIGGER_BLADE_H

#include "trigger/tools.h"

#include <brisance/blade.h>

/* A part of a body that the blade is in. */
typedef struct Wound {
    brz_body body;
    uint32_t tag;
} Wound;

typedef struct Blade {
    Tool tool;
    brz_blade_def def;
    Pose pose;       /* of its volume in the world, at the end of the last substep */
    double ready_at; /* s */
    ARRAY(Wound) wounds;
} Blade;

extern const DefType brz_blade_def_type;
extern const HandleKind brz_blade_kind;
extern const Component brz_blade_component;

/* What the table of ranges cannot say. */
brz_status brz_check_blade_def(Context *context, const brz_blade_def *def);
/* False if the body that carried it is gone. */
bool brz_locate_blade(const Stage *stage, const Blade *blade, Pose *pose);
void brz_remove_blade(Tools *blades, Blade *blade);

#endif
