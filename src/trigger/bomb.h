#ifndef BRZ_TRIGGER_BOMB_H
#define BRZ_TRIGGER_BOMB_H

#include "trigger/tools.h"

#include <brisance/bomb.h>

typedef struct Bomb {
    Tool tool;
    brz_bomb_def def;
    Pose carrier;  /* where its body was last seen; the identity if it has none */
    double due;    /* s */
    uint32_t uses; /* so far; each blast has a seed of its own */
    bool is_lit;
} Bomb;

extern const DefType brz_bomb_def_type;
extern const HandleKind brz_bomb_kind;
extern const Component brz_bomb_component;

void brz_follow_carrier(const Stage *stage, Bomb *bomb);
brz_status brz_light_bomb(Tools *bombs, Bomb *bomb);

#endif
