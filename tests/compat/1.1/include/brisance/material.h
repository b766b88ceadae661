/* Physics materials: what a body weighs, how it slides and bounces, and when it breaks. */
#ifndef BRISANCE_MATERIAL_H
#define BRISANCE_MATERIAL_H

#include <brisance/base.h>

typedef enum brz_preset {
    BRZ_PRESET_CONCRETE = 0, /* the default */
    BRZ_PRESET_HEAVY_METAL = 1,
    BRZ_PRESET_LIGHT_METAL = 2,
    BRZ_PRESET_DENSE_ROCK = 3,
    BRZ_PRESET_POROUS_ROCK = 4,
    BRZ_PRESET_BRICK = 5,
    BRZ_PRESET_GLASS = 6,
    BRZ_PRESET_ICE = 7,
    BRZ_PRESET_WOOD = 8,
    BRZ_PRESET_RUBBER = 9,
    BRZ_PRESET_REINFORCED_CONCRETE = 10
} brz_preset;

/* The shape of the pieces, where a material chooses it. */
typedef enum brz_breakage {
    BRZ_BREAKAGE_RUBBLE = 0,    /* lumps, like concrete and rock */
    BRZ_BREAKAGE_RAYS = 1,      /* rays and rings about the hit, like glass */
    BRZ_BREAKAGE_SPLINTERS = 2, /* long and jagged along the grain, like wood */
    BRZ_BREAKAGE_COURSES = 3,   /* along the joints, like brick */
    BRZ_BREAKAGE_CLEAN = 4      /* lumps with sharp edges and no chips, like ice */
} brz_breakage;

/* The defaults are concrete's values, with no names. Numbers are 0 or more. */
typedef struct brz_material_def {
    brz_stamp stamp;
    const char *surface;          /* such as "wood"; events carry all three names [""] */
    const char *breakage_effect;  /* [""] */
    const char *destroy_effect;   /* [""] */
    float density;                /* kg/m^3; 0 collides, but adds no mass or inertia [2400] */
    float friction;               /* up to 10; a pair uses sqrt(a * b) [0.8] */
    float restitution;            /* up to 1; a pair uses the larger [0.1] */
    float friction_importance;    /* the side with the higher one decides alone [0] */
    float restitution_importance; /* the same [0] */
    brz_bool high_priority;       /* deprecated: a restitution importance of at least 1 [0] */
    brz_bool breakable;           /* off: no collision breaks it [1] */
    float break_speed;            /* m/s of approach that an impact needs [7] */
    float toughness;              /* J/m^2, times volume^(2/3): the energy that it needs [120] */
    float tension_strength;       /* Pa, for stress in structures [3e6] */
    float compression_strength;   /* Pa [30e6] */
    float shear_strength;         /* Pa [5e6] */
    brz_breakage breaks_like;     /* [BRZ_BREAKAGE_RUBBLE] */
    float break_roughness;        /* of broken faces, from 0 (flat) to 1 (crumbly) [0.7] */
    /* With BRZ_STRESS_FULL, a bond past its strength yields and hinges unless both are 0: */

    float ductile_turn;    /* rad through which it turns before it tears, up to 3 [0] */
    float ductile_stretch; /* m by which it lengthens before it does, up to 10 [0] */
    float bar_spacing;     /* m between the bars that BRZ_DRAW_BARS shows at a break [0: none] */
    uint32_t reserved;
} brz_material_def;

BRZ_API void brz_material_def_init(brz_material_def *def, size_t size);
static inline brz_material_def brz_material_def_default(void) {
    brz_material_def def;
    brz_material_def_init(&def, sizeof def);
    return def;
}

/* The world's own copy of a preset, which can be edited but not destroyed. Null if there is no such
 * preset, or the world has no physics. */
BRZ_API brz_material brz_material_preset(brz_world *world, brz_preset preset);
/* The newest material whose surface has this name, or null. Letter case does not count, and space,
 * hyphen and underscore are alike. */
BRZ_API brz_material brz_material_find(brz_world *world, const char *surface);

BRZ_API brz_status brz_material_create(brz_world *world, const brz_material_def *def,
                                       brz_material *material);
/* A copy that later edits of either leave alone. */
BRZ_API brz_status brz_material_clone(brz_world *world, brz_material material, brz_material *clone);
/* Gives up the caller's handle. The material itself lasts until nothing uses it. */
BRZ_API brz_status brz_material_destroy(brz_world *world, brz_material material);

/* The def comes stamped, and its strings last as long as the world. */
BRZ_API brz_status brz_material_get_def_sized(brz_world *world, brz_material material,
                                              brz_material_def *def, size_t size);
static inline brz_status brz_material_get_def(brz_world *world, brz_material material,
                                              brz_material_def *def) {
    return brz_material_get_def_sized(world, material, def, sizeof *def);
}

/* Reaches the material's users in the next step, their mass and inertia included. */
BRZ_API brz_status brz_material_set_def(brz_world *world, brz_material material,
                                        const brz_material_def *def);
/* Brings masses up to date at once. Does nothing if no density has changed. */
BRZ_API brz_status brz_world_update_materials(brz_world *world);

#endif
