/* Vehicle damage: dents, wheels, lights, parts and repair, on a chassis body with or without a
 * ray-cast vehicle (bullet_car.h). See docs/vehicles.md.
 *
 * Numbers are 0 or more unless the comment says otherwise. Falloff runs smoothly from 1 at an
 * impact to 0 at the radius. */
#ifndef BRISANCE_VEHICLE_H
#define BRISANCE_VEHICLE_H

#include <brisance/mesh.h>
#include <brisance/part.h>

struct brz_rigid_def;

typedef enum brz_dent_mode {
    BRZ_DENT_FAST = 0,    /* dents and repairs show at once */
    BRZ_DENT_ACCURATE = 1 /* they ease in */
} brz_dent_mode;

typedef enum brz_dent_direction {
    BRZ_DENT_TOWARD_ORIGIN = 0, /* of the chassis */
    BRZ_DENT_ALONG_IMPACT = 1
} brz_dent_direction;

/* How a vehicle takes damage. */
typedef struct brz_vehicle_damage_def {
    brz_stamp stamp;
    brz_bool use_damage; /* switches everything, repair included [1] */
    brz_bool use_dents;  /* each of these switches the damage and the repair of one list [1] */
    brz_bool use_wheels; /* [1] */
    brz_bool use_lights; /* [1] */
    brz_bool use_parts;  /* [1] */

    uint32_t mask;         /* the collision groups that do damage [0: all] */
    float min_speed;       /* m/s of approach; a slower collision is ignored [5] */
    float strength_factor; /* strength is this times the impulse over the vehicle's mass [0.5] */
    float reference_mass;  /* kg, more than 0; a dynamic body's mass over this multiplies the */
    float min_mass_factor; /* strength, but by no less than this [1,000 and 0.5] */
    float min_strength;    /* a weaker impact is ignored [0.5] */
    float max_strength;    /* a stronger one counts as this; no less than min_strength [10] */
    float hit_factor;      /* the strength of a gun's or a bomb's hit for each unit of its
                              damage; its impulse adds to that as a collision's would [0.1] */

    brz_dent_mode dent_mode;           /* [FAST] */
    brz_dent_direction dent_direction; /* [TOWARD_ORIGIN] */
    float dent_radius;                 /* m, more than 0 [0.75] */
    float dent_multiplier;  /* vertices move 0.05 m x strength x multiplier x falloff [1] */
    float max_dent;         /* m that a vertex may end from where it began; 0 is no limit [0.5] */
    float dent_crumple;     /* creases take up to this share off a dent's depth, 0 to 1 [0] */
    float dent_time;        /* s in which an accurate dent eases in [0.25] */
    float subdivision;      /* m; a mesh's first dent splits its longer edges; 0 is off [0] */
    brz_bool dent_collider; /* a chassis that we made, and fallen parts, collide as dented [0] */

    float wheel_reach;         /* m from a wheel's centre within which an impact shifts it [1] */
    float wheel_multiplier;    /* as for dents [1] */
    float max_wheel_shift;     /* m of shift that a wheel can bear; 0 is no limit [0.5] */
    float wheel_toe;           /* rad that a wheel turns aside for each m of shift [0.3] */
    brz_bool wheel_detachment; /* past the maximum it comes off, or else goes no further [1] */
    float wheel_mass;          /* kg of a wheel that has come off, more than 0 [20] */
    float deflated_size;       /* times the radius of a flat tyre, 0.1 to 1 [0.8] */
    float deflated_grip;       /* times its grip, 0 to 1 [0.4] */

    float repair_time; /* s that an accurate repair takes [1] */
    brz_bool reattach; /* off: a repair only enables fallen parts, and leaves loose wheels [1] */
} brz_vehicle_damage_def;

/* A light, or a pane of glass. */
typedef struct brz_light_def {
    brz_stamp stamp;
    const char *name; /* [""] */
    brz_mesh mesh;    /* impacts are measured from its bounds, or else from `pose` [none] */
    brz_part part;    /* of the same vehicle; the light moves with it [none] */
    /* When the light breaks, its mesh becomes a Rigid with this def and is demolished. The def has
     * runtime demolition and no geometry of its own [null: the mesh stays] */
    const struct brz_rigid_def *shatter;
    brz_pose pose;            /* in the chassis's frame [identity] */
    brz_vec3 scale;           /* of the mesh; no component is 0 [1, 1, 1] */
    uint32_t broken_material; /* a mesh that stays is then drawn with this [BRZ_MATERIAL_KEEP] */
    brz_bool breakable;       /* [1] */
    float strength;           /* more than break_point [100] */
    float break_point;        /* at this strength or under, it is off [35] */
    float radius;             /* m [0.5] */
    float multiplier;         /* it loses 20 x strength x multiplier x falloff [1] */
    uint32_t reserved;
} brz_light_def;

/* A body mesh, which dents. */
typedef struct brz_panel_def {
    brz_stamp stamp;
    const char *name; /* [""] */
    brz_mesh mesh;    /* required */
    brz_pose pose;    /* in the chassis's frame [identity] */
    brz_vec3 scale;   /* negative mirrors, and no component is 0 [1, 1, 1] */
    uint32_t reserved;
} brz_panel_def;

/* A wheel is paired with the nearest wheel of the chassis's ray-cast vehicle, and then turns and
 * rides with it. A ray-cast wheel that finds no partner joins the list without a mesh. */
typedef struct brz_wheel_def {
    brz_stamp stamp;
    const char *name; /* [""] */
    brz_mesh mesh;    /* the middle of its bounds is the wheel's centre [none: that is `pose`] */
    brz_pose pose;    /* in the chassis's frame [identity] */
    brz_vec3 scale;   /* negative mirrors, and no component is 0 [1, 1, 1] */
    float radius;     /* m [0: half the longest side of the mesh, or with none 0.3] */
} brz_wheel_def;

typedef struct brz_vehicle_def {
    brz_stamp stamp;
    brz_body chassis;      /* [none: we make one from the model's colliders, or its body meshes] */
    brz_model model;       /* [none: fill the lists by hand] */
    brz_material material; /* of the bodies that we make [the chassis's, or friction 0.5] */
    const brz_vehicle_damage_def *damage; /* [null: the defaults] */
    /* What auto install starts each part, light and pane from. These name no carrier, part or mesh,
     * and auto install sets their names, poses, scales and limits. */
    const brz_part_def *parts;   /* [null: the defaults] */
    const brz_light_def *lights; /* [null: the defaults] */
    const brz_light_def *panes;  /* they join the lights [null: panes are body meshes] */
    void *user_data;             /* [null] */
    uint64_t key;                /* names it in snapshots [0: its place in the order of creation] */
    brz_pose pose;    /* of the model: in the frame of `chassis`, or else in the world [identity] */
    brz_vec3 up;      /* in the model, along one of its axes [0, 1, 0] */
    brz_vec3 forward; /* the same, at right angles to `up` [0: worked out from the names] */
    float scale;      /* of the model, more than 0 [1] */
    float mass;       /* kg of a chassis that we make, without its parts; more than 0 [1,500] */
    brz_bool auto_install; /* sorts the model's nodes into the lists; off: they start empty [1] */
    uint32_t reserved;
} brz_vehicle_def;

BRZ_API void brz_vehicle_damage_def_init(brz_vehicle_damage_def *def, size_t size);
static inline brz_vehicle_damage_def brz_vehicle_damage_def_default(void) {
    brz_vehicle_damage_def def;
    brz_vehicle_damage_def_init(&def, sizeof def);
    return def;
}

BRZ_API void brz_light_def_init(brz_light_def *def, size_t size);
static inline brz_light_def brz_light_def_default(void) {
    brz_light_def def;
    brz_light_def_init(&def, sizeof def);
    return def;
}

BRZ_API void brz_panel_def_init(brz_panel_def *def, size_t size);
static inline brz_panel_def brz_panel_def_default(void) {
    brz_panel_def def;
    brz_panel_def_init(&def, sizeof def);
    return def;
}

BRZ_API void brz_wheel_def_init(brz_wheel_def *def, size_t size);
static inline brz_wheel_def brz_wheel_def_default(void) {
    brz_wheel_def def;
    brz_wheel_def_init(&def, sizeof def);
    return def;
}

BRZ_API void brz_vehicle_def_init(brz_vehicle_def *def, size_t size);
static inline brz_vehicle_def brz_vehicle_def_default(void) {
    brz_vehicle_def def;
    brz_vehicle_def_init(&def, sizeof def);
    return def;
}

/* Each node that auto install cannot use sends a BRZ_EVENT_WARNING that says why. */
BRZ_API brz_status brz_vehicle_create(brz_world *world, const brz_vehicle_def *def,
                                      brz_vehicle *vehicle);
/* Takes its parts, its loose wheels and a chassis that we made with it. A chassis that was given
 * stays, and its ray-cast wheels are put right. A vehicle also ends when its chassis does. */
BRZ_API brz_status brz_vehicle_destroy(brz_world *world, brz_vehicle vehicle);
/* Holds for impacts from now on. `def` may be null. */
BRZ_API brz_status brz_vehicle_set_damage_def(brz_world *world, brz_vehicle vehicle,
                                              const brz_vehicle_damage_def *def);

/* Puts the chassis at `pose` with `velocity` (m/s) and no spin, and all that hangs on it too. */
BRZ_API brz_status brz_vehicle_place(brz_world *world, brz_vehicle vehicle, brz_pose pose,
                                     brz_dvec3 velocity);

/* An impact at a world point, under the limits on strength. `direction` is the way in which it
 * pushes, in the world; zero stands for toward the chassis's origin. */
BRZ_API brz_status brz_vehicle_hit(brz_world *world, brz_vehicle vehicle, brz_dvec3 point,
                                   brz_dvec3 direction, float strength);
/* These two do nothing while their switches are off. BRZ_EVENT_REPAIR tells that a repair is
 * complete; in accurate mode an impact before then cancels it. */
BRZ_API brz_status brz_vehicle_deflate(brz_world *world, brz_vehicle vehicle, uint32_t wheel);
BRZ_API brz_status brz_vehicle_repair(brz_world *world, brz_vehicle vehicle);

/* The lists. A new item comes last, and those after a removed one move up. For the list of parts,
 * see brz_part_create() and brz_part_destroy(). */
BRZ_API brz_status brz_vehicle_add_panel(brz_world *world, brz_vehicle vehicle,
                                         const brz_panel_def *def);
BRZ_API brz_status brz_vehicle_add_wheel(brz_world *world, brz_vehicle vehicle,
                                         const brz_wheel_def *def);
BRZ_API brz_status brz_vehicle_add_light(brz_world *world, brz_vehicle vehicle,
                                         const brz_light_def *def);
BRZ_API brz_status brz_vehicle_remove_panel(brz_world *world, brz_vehicle vehicle, uint32_t index);
BRZ_API brz_status brz_vehicle_remove_wheel(brz_world *world, brz_vehicle vehicle, uint32_t index);
BRZ_API brz_status brz_vehicle_remove_light(brz_world *world, brz_vehicle vehicle, uint32_t index);

typedef struct brz_vehicle_state {
    uint64_t id; /* the same in every run */
    void *user_data;
    brz_body chassis;
    brz_pose pose;        /* of the chassis */
    brz_dvec3 velocity;   /* m/s */
    brz_vec3 up, forward; /* in the chassis's frame */
    float mass;           /* kg, with the parts that are on it */
    float dent_depth;     /* m, of the deepest dent in its body meshes */
    uint32_t panel_count, wheel_count, light_count, part_count;
    brz_bool is_damaged; /* since it was new or repaired */
    brz_bool is_repairing;
    brz_bool has_stability_control; /* off from the loss of a wheel until repair */
    uint32_t reserved;
} brz_vehicle_state;

typedef struct brz_panel_state {
    const char *name;
    brz_visual visual; /* has the mesh as it is now, and the range that last changed */
    float dent_depth;  /* m */
    uint32_t reserved;
} brz_panel_state;

/* Each change sends one BRZ_EVENT_WHEEL, with the new phase as its state. */
typedef enum brz_wheel_phase {
    BRZ_WHEEL_INFLATED = 0,
    BRZ_WHEEL_DEFLATED = 1,
    BRZ_WHEEL_DETACHED = 2
} brz_wheel_phase;

typedef struct brz_wheel_state {
    const char *name;
    brz_visual visual; /* null without a mesh, and while it is off */
    brz_body body;     /* the free body, while it is off */
    brz_vec3 centre;   /* m, in the chassis's frame, as it was built */
    brz_vec3 shift;    /* m by which its mounting has moved, in that frame */
    float radius;      /* m, when inflated */
    brz_wheel_phase phase;
} brz_wheel_state;

/* Each change of `is_lit` sends one BRZ_EVENT_LIGHT, with the new value as its state. */
typedef struct brz_light_state {
    const char *name;
    brz_visual visual;  /* null while it is not drawn */
    brz_rigid rigid;    /* what it became when it shattered, or null */
    brz_dvec3 position; /* in the world */
    float strength;     /* what is left */
    brz_bool is_lit;
} brz_light_state;

BRZ_API brz_status brz_vehicle_get_state_sized(brz_world *world, brz_vehicle vehicle,
                                               brz_vehicle_state *state, size_t size);
static inline brz_status brz_vehicle_get_state(brz_world *world, brz_vehicle vehicle,
                                               brz_vehicle_state *state) {
    return brz_vehicle_get_state_sized(world, vehicle, state, sizeof *state);
}

BRZ_API brz_status brz_vehicle_get_panel_sized(brz_world *world, brz_vehicle vehicle,
                                               uint32_t index, brz_panel_state *state, size_t size);
static inline brz_status brz_vehicle_get_panel(brz_world *world, brz_vehicle vehicle,
                                               uint32_t index, brz_panel_state *state) {
    return brz_vehicle_get_panel_sized(world, vehicle, index, state, sizeof *state);
}

BRZ_API brz_status brz_vehicle_get_wheel_sized(brz_world *world, brz_vehicle vehicle,
                                               uint32_t index, brz_wheel_state *state, size_t size);
static inline brz_status brz_vehicle_get_wheel(brz_world *world, brz_vehicle vehicle,
                                               uint32_t index, brz_wheel_state *state) {
    return brz_vehicle_get_wheel_sized(world, vehicle, index, state, sizeof *state);
}

BRZ_API brz_status brz_vehicle_get_light_sized(brz_world *world, brz_vehicle vehicle,
                                               uint32_t index, brz_light_state *state, size_t size);
static inline brz_status brz_vehicle_get_light(brz_world *world, brz_vehicle vehicle,
                                               uint32_t index, brz_light_state *state) {
    return brz_vehicle_get_light_sized(world, vehicle, index, state, sizeof *state);
}

BRZ_API brz_status brz_vehicle_get_part(brz_world *world, brz_vehicle vehicle, uint32_t index,
                                        brz_part *part);
/* The first whose name is `name`, in any case and without endings such as ".001"; or else null. */
BRZ_API brz_status brz_vehicle_find_part(brz_world *world, brz_vehicle vehicle, const char *name,
                                         brz_part *part);

#endif
