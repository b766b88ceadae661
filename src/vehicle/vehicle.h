/* A vehicle's state, and what its files ask of each other. A plain body that carries parts is kept
 * as a vehicle with no handle and the default settings. */
#ifndef BRZ_VEHICLE_VEHICLE_H
#define BRZ_VEHICLE_VEHICLE_H

#include "base/def.h"
#include "impact/encounter.h"
#include "physics/joint.h"
#include "physics/wheel.h"
#include "rigid/life.h"
#include "rigid/rigid.h"
#include "stage/gate.h"
#include "vehicle/dent.h"

#include <brisance/vehicle.h>

#include <string.h>

/* m that a dent or a wheel moves for each unit of strength. */
#define DEPTH_PER_STRENGTH 0.05

#define NO_RAY UINT32_MAX

typedef struct Vehicle Vehicle;
typedef struct Vehicles Vehicles;

/* A named mesh somewhere on the chassis. */
typedef struct Fitting {
    const char *name;
    Mesh *mesh; /* borrowed; null where a def allows it */
    Pose pose;  /* in the chassis's frame */
    Vec3 scale;
} Fitting;

/* Something drawn that dents: a body mesh, or that of a part or a light. */
typedef struct Panel {
    char *name;
    DentMesh dents;   /* with no source for a light that has no mesh */
    Visual visual;    /* on the chassis or on a part */
    Mesh *recoloured; /* what is drawn while `material` is set */
    uint32_t material;
} Panel;

typedef struct Part {
    Vehicle *vehicle;
    uint64_t handle, id;
    brz_part_def def; /* its handles and its name are not kept */
    Panel panel;
    Body *body;
    Collider *collider; /* in the body's frame */
    Pose home;          /* of the body, in the chassis's frame */
    Vec3 centre_shift;  /* by which that frame has followed the dents since it fell */
    Vec3 moments;
    JointLimits loose_limits;
    bool has_play; /* those limits let it leave its place */
    uint64_t joint;
    brz_part_phase phase;
    double strength;
    uint32_t life_slot; /* once it has fallen; it is disabled when that ends */
} Part;

typedef struct Light {
    Panel panel;
    brz_light_def def; /* the same */
    Part *part;        /* or null */
    RigidSettings *shatter;
    uint64_t shards; /* handle of the Rigid that it became */
    double strength;
    bool is_lit;
} Light;

/* A wheel that has come off. */
typedef struct LooseWheel {
    Visual visual; /* holds a reference to its mesh, if it has one */
    Body *body;
} LooseWheel;

typedef struct Wheel {
    char *name;
    Visual visual; /* the same */
    Pose offset;   /* of the mesh from the centre, along the chassis's axes */
    Vec3 scale;
    Vec3 centre, shift;
    double radius;
    uint32_t ray;     /* its partner in the wheel set, or NO_RAY */
    WheelMount built; /* that partner before any damage */
    LooseWheel *loose;
    brz_wheel_phase phase;
    bool is_altered; /* the partner's mount is not `built` */
} Wheel;

enum { MAX_SHARES = 16, MAX_IMPACTS = 6, MAX_HOLDS = 16 };

/* A part that is struck itself. */
typedef struct PartShare {
    uint64_t part;
    double amount; /* in an Impact its impulse, and in a Blow its strength */
} PartShare;

typedef struct PartShares {
    PartShare items[MAX_SHARES];
    uint32_t count;
} PartShares;

/* An impact whose strength is known. Applying it decides nothing more. */
typedef struct Blow {
    Vec3 point, direction; /* in the chassis's frame */
    double strength, speed;
    PartShares shares;
    brz_cause cause;
    uint64_t source;
    brz_body other;
} Blow;

/* The subject of a command that needs the blow in full. */
typedef struct BlowOn {
    Vehicle *vehicle;
    const Blow *blow;
} BlowOn;

/* A collision that is still going on. Vectors are in the chassis's frame. */
typedef struct Impact {
    brz_body other;    /* the first body that it met */
    Opponent opponent; /* as that one showed it */
    Vec3 impulse;
    Vec3 point_sum; /* weighted by impulse */
    double weight;
    struct {
        Vec3 impulse;
        double weight, depth_sum, deepest;
    } substep; /* of the contacts of the substep in hand */
    double speed, restitution, mass_factor;
    double age, quiet; /* s since it began, and since something last approached */
    PartShares shares;
    bool reaches_chassis; /* more than loose parts are struck */
} Impact;

/* A contact of a locked part, which the solver cannot pass on to the chassis in full. */
typedef struct Hold {
    uint64_t part;
    brz_body other;
    Contact contact; /* its pointers are not to be used */
    double added;    /* N s along the normal, beyond the solver's impulse */
} Hold;

/* The chassis and its locked parts as one rigid body, in the world. */
typedef struct Lump {
    Vec3 centre;
    Velocity velocity;
    double inverse_mass; /* 0 if it cannot be moved */
    Mat3 inverse_inertia;
    Vec3 shift; /* by which it is still to be moved */
} Lump;

/* The collider of a chassis that we made. */
typedef struct ChassisCollider {
    Collider *built;
    brz_vec3 *points; /* the vertices of its hulls as dented, or null */
} ChassisCollider;

struct Vehicle {
    Vehicles *all;
    Stage *stage;
    uint64_t handle, id;
    uint64_t ids_taken;
    void *user_data;
    brz_vehicle_damage_def damage;
    Body *chassis; /* null once a plain carrier is lost; see brz_find_chassis() */
    brz_body chassis_handle;
    ChassisCollider collider;
    Material *material;
    Vec3 up, forward;

    ARRAY(Panel *) panels;
    ARRAY(Wheel *) wheels;
    ARRAY(Light *) lights;
    ARRAY(Part *) parts;
    ARRAY(LooseWheel *) loose_wheels;
    uint64_t wheel_set;   /* handle of the set whose wheels were paired, */
    uint32_t paired_rays; /* and how many it had */

    Impact impacts[MAX_IMPACTS];
    uint32_t impact_count;
    Blow blast; /* the hit of a tool, which waits for the end of the substep */
    Vec3 blast_origin;
    bool has_blast, blast_has_chassis;
    Hold holds[MAX_HOLDS];
    uint32_t hold_count;
    Lump lump;
    bool is_welding; /* the lump is that of this substep */
    bool was_absent; /* the host had taken the chassis out of its world */

    double ease_left;     /* s until the dents, or the repair, have eased in */
    double repair_length; /* s that the repair in hand takes in all */
    bool is_damaged, is_repairing;
    bool has_stability_control;
};

struct Vehicles {
    Stage *stage;
    ARRAY(Vehicle *) list; /* in the order of creation */
};

extern const DefType brz_vehicle_damage_def_type, brz_part_def_type, brz_light_def_type;
extern const BodyRole brz_chassis_role, brz_part_role;
extern const Component brz_vehicles_component;
extern const HandleKind brz_vehicle_kind, brz_part_kind;

/* defs.c. Each checks a caller's def, which may be null for the first. `is_template` is for the
 * defs that auto install starts from. */

brz_status brz_read_damage_def(Context *context, const brz_vehicle_damage_def *given,
                               brz_vehicle_damage_def *def);
brz_status brz_read_vehicle_def(Context *context, const brz_vehicle_def *given,
                                brz_vehicle_def *def);
brz_status brz_read_part_def(Context *context, const brz_part_def *given, bool is_template,
                             brz_part_def *def);
brz_status brz_read_light_def(Context *context, const brz_light_def *given, bool is_template,
                              brz_light_def *def);
brz_status brz_read_panel_def(Context *context, const brz_panel_def *given, brz_panel_def *def);
brz_status brz_read_wheel_def(Context *context, const brz_wheel_def *given, brz_wheel_def *def);
brz_status brz_check_collider_setting(Context *context, const brz_vehicle_damage_def *damage,
                                      bool owns_chassis);

/* vehicle.c */

/* From a def that has been read. */
brz_status brz_create_vehicle(Vehicles *all, const brz_vehicle_def *def, Vehicle **vehicle);
/* The vehicle whose chassis the body is, or else a new one with no handle. */
brz_status brz_use_carrier(Vehicles *all, Body *body, Vehicle **vehicle);
void brz_destroy_vehicle(Vehicle *vehicle);
/* A carrier that has a role of its own goes without telling us. False if it has gone, or is out of
 * the world. */
bool brz_find_chassis(Vehicle *vehicle);
/* The same, and the parts of a plain carrier then fall. */
bool brz_check_chassis(Vehicle *vehicle);
/* The vehicle of a chassis or of a part that is on one, or null. */
Vehicle *brz_vehicle_of_body(const Body *body);
/* With the parts that are on it; 0 if the chassis cannot be moved. */
double brz_mass_of_vehicle(const Vehicle *vehicle);
void brz_place_vehicle(Vehicle *vehicle, Pose pose, Vec3 velocity);
uint64_t brz_take_vehicle_id(Vehicle *vehicle);
/* An event about the vehicle, for the caller to fill in. */
brz_event brz_vehicle_event(const Vehicle *vehicle, brz_event_kind kind);

static inline Context *vehicle_context(const Vehicle *vehicle) {
    return vehicle->stage->context;
}

static inline Physics *vehicle_physics(const Vehicle *vehicle) {
    return vehicle->stage->physics;
}

/* Of the point of a body that is at `point` in the world. */
static inline Vec3 velocity_at(Velocity velocity, Vec3 centre, Vec3 point) {
    return v3_add(velocity.linear, v3_cross(velocity.angular, v3_sub(point, centre)));
}

/* Keeps the order of the rest. */
#define LIST_REMOVE(list, index)                                                                   \
    memmove(&(list)->items[index], &(list)->items[(index) + 1],                                    \
            (--(list)->count - (index)) * sizeof *(list)->items)

/* install.c and chassis.c */

/* Makes the chassis if the vehicle has none, and fills the lists if the def asks for that. */
brz_status brz_install_model(Vehicle *vehicle, const brz_vehicle_def *def, Model *model);
brz_status brz_dent_shell(Vehicle *vehicle, const Dent *dent);
brz_status brz_repair_shell(Vehicle *vehicle);

/* bodies.c */

/* Makes a dynamic body outside the world, with the centre of mass of `collider` moved by `offset`.
 * `principal` is the body's frame in that of the collider. */
brz_status brz_create_hull_body(Vehicle *vehicle, const Collider *collider, double mass,
                                Vec3 offset, Pose *principal, Body **body);
/* The hull of the mesh, in the chassis's frame. */
brz_status brz_hull_of_fitting(Context *context, const Fitting *fitting, Collider **collider);
/* Gives a body these hulls, which are in its frame. Its mass and inertia stay. */
brz_status brz_wear_collider(Vehicle *vehicle, Body *body, Collider *collider);
/* Makes a dented part collide as the hull of its mesh, so that it lies on the ground as it looks.
 */
brz_status brz_wear_dents(Part *part);
/* Gives it its own collider and centre of mass back. */
brz_status brz_shed_dents(Part *part);
/* A free copy of the wheel. Its pose and spin are relative to the chassis. */
brz_status brz_add_loose_wheel(Vehicle *vehicle, Wheel *wheel, Pose pose, Vec3 spin);
void brz_remove_loose_wheels(Vehicle *vehicle);

/* panel.c */

/* Shows it on `body`, whose frame is `home` in the chassis's. Free it also if this fails. */
brz_status brz_init_panel(Vehicle *vehicle, Panel *panel, const Fitting *fitting, Body *body,
                          Pose home);
void brz_free_panel(Vehicle *vehicle, Panel *panel);
brz_status brz_add_panel(Vehicle *vehicle, const Fitting *fitting);
void brz_remove_panel(Vehicle *vehicle, uint32_t index);
/* In the chassis's frame, where it is now. */
Pose brz_pose_of_panel(const Vehicle *vehicle, const Panel *panel);
/* BRZ_MATERIAL_KEEP gives it its own materials back. */
brz_status brz_recolour_panel(Vehicle *vehicle, Panel *panel, uint32_t material);
brz_status brz_show_panel_dents(Vehicle *vehicle, Panel *panel, double fraction);
/* The body meshes, then those of the parts, then those of the lights; null past the end. `part` is
 * the one that it is on, or null. */
Panel *brz_panel_at(const Vehicle *vehicle, uint32_t index, Part **part);

/* part.c */

/* `collider` is in the chassis's frame, and is borrowed. */
brz_status brz_add_part(Vehicle *vehicle, const Fitting *fitting, const brz_part_def *def,
                        const Collider *collider, Material *material, Part **part);
void brz_remove_part(Part *part);
/* Null if the body is no part's. */
Part *brz_part_of_body(const Body *body);
void brz_damage_part(Part *part, double amount);
/* Gives an attached part this strength, and moves it on to `phase` unless it is there already. */
void brz_weaken_part(Part *part, double strength, brz_part_phase phase);
void brz_detach_part(Part *part);
/* Takes one that has fallen out of the world. */
brz_status brz_disable_part(Part *part);
extern const LifeRules brz_part_life;
/* Puts it back, and takes its dents out. */
brz_status brz_repair_part(Part *part);
/* Without `reattaches`, one that has fallen is only enabled. Its dents are not touched. */
brz_status brz_restore_part(Part *part, bool reattaches);
/* From a point in the world to its collider; 0 inside it. */
double brz_distance_to_part(const Part *part, Vec3 point);
void brz_update_part(Part *part, double time_step);
/* Lets a body that starts inside the vehicle pass through it and its parts until it is clear. */
brz_status brz_pass_until_clear(Vehicle *vehicle, Body *body);

static inline bool part_is_attached(const Part *part) {
    return part->phase == BRZ_PART_LOCKED || part->phase == BRZ_PART_LOOSE;
}

static inline bool part_is_welded(const Part *part) {
    return part->phase == BRZ_PART_LOCKED || (part->phase == BRZ_PART_LOOSE && !part->has_play);
}

/* weld.c */

/* Makes each chassis and its locked parts move as one, and finishes those parts' contacts. */
void brz_weld_vehicles(Vehicles *all);

/* wheels.c */

/* A radius of 0 is taken from the mesh. */
brz_status brz_add_wheel(Vehicle *vehicle, const Fitting *fitting, double radius);
void brz_remove_wheel(Vehicle *vehicle, uint32_t index);
/* Gives the wheel just added a ray-cast wheel that has no partner, or none with a mesh. */
void brz_pair_last_wheel(Vehicle *vehicle);
/* Puts the ray-cast wheels right, before they go. */
void brz_unpair_wheels(Vehicle *vehicle);
/* Pairs ray-cast wheels that are new, and poses the visuals. */
brz_status brz_update_wheels(Vehicle *vehicle);
brz_status brz_shift_wheels(Vehicle *vehicle, const Blow *blow);
/* A wheel's phase only gets worse by this. */
brz_status brz_set_wheel(Vehicle *vehicle, uint32_t index, brz_wheel_phase phase, Vec3 shift);

void brz_deflate_wheel(Vehicle *vehicle, uint32_t index);
/* Takes this share off each wheel's shift. */
void brz_align_wheels(Vehicle *vehicle, double fraction);
brz_status brz_restore_wheels(Vehicle *vehicle);

/* lights.c */

brz_status brz_add_light(Vehicle *vehicle, const Fitting *fitting, const brz_light_def *def,
                         Part *part);
void brz_remove_light(Vehicle *vehicle, uint32_t index);
/* In the world. */
Vec3 brz_position_of_light(const Vehicle *vehicle, const Light *light);
brz_status brz_damage_lights(Vehicle *vehicle, const Blow *blow);
/* One that shatters becomes a Rigid, which further commands break and scatter. */
brz_status brz_put_out_light(Vehicle *vehicle, uint32_t index, const Blow *blow);
brz_status brz_scatter_shards(Vehicle *vehicle, uint32_t index, double strength);
brz_status brz_restore_lights(Vehicle *vehicle);
/* Shows or hides its mesh, as it and its part require. */
brz_status brz_update_light_visual(Vehicle *vehicle, Light *light);

/* impact.c: from contacts and hits to blows. `part` is the one that is struck, or null. */

void brz_note_contact(Vehicle *vehicle, Part *part, const Contact *contact);
/* BodyRole.family, for a chassis or a part. */
uint64_t brz_family_of_vehicle_body(Body *body);
brz_status brz_note_hit(Vehicle *vehicle, Part *part, const Hit *hit);
/* Applies the impacts that have ended. */
brz_status brz_close_impacts(Vehicle *vehicle, double time_step);

/* damage.c */

/* Applies the limits on strength, and then the blow. */
brz_status brz_apply_blow(Vehicle *vehicle, Blow blow);
/* The event of a blow, and its dents in all that is fixed to the chassis. */
brz_status brz_dent_vehicle(Vehicle *vehicle, const Blow *blow);
/* Dents a part that swings, with its lights. The blow is given as if the part were in its place. */
brz_status brz_dent_loose_part(Part *part, const Blow *blow);
/* What a part loses when it is struck itself with this strength. */
double brz_harm_to_part(const Part *part, double strength);
/* The dent of a blow, with the vehicle's settings for meshes. */
Dent brz_dent_of_blow(const Vehicle *vehicle, const Blow *blow);
brz_status brz_begin_repair(Vehicle *vehicle);
/* Ends a repair early, with this share of each dent left. */
brz_status brz_stop_repair(Vehicle *vehicle, float share);
brz_status brz_finish_repair(Vehicle *vehicle);
/* Moves dents and repairs on. */
brz_status brz_ease_vehicle(Vehicle *vehicle, double time_step);

/* replay.c. A blow is rounded on its way through a record. */

Command brz_command_of_blow(CommandKind kind, uint64_t id, const Blow *blow);
Blow brz_blow_of_command(const Command *command);

#endif
