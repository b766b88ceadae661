/* The bookkeeping that the files of this floor share about bodies. */
#ifndef BRZ_PHYSICS_RECORDS_H
#define BRZ_PHYSICS_RECORDS_H

#include "physics/physics.h"
#include "physics/shape.h"

/* The engine gets this share of a one-way body's mass, which is how it comes to push nothing. */
#define ONE_WAY_SHARE 1e-4

static inline double mass_share(const Body *body) {
    return body->is_one_way ? ONE_WAY_SHARE : 1;
}

extern const HandleKind brz_body_kind;

brz_status brz_init_records(Physics *physics);
void brz_free_records(Physics *physics);

/* A blank record with a handle and an id, and room in every list that it may join. */
brz_status brz_new_record(Physics *physics, Body **body);
/* Ends its handle, and its place in the table of the host's bodies. */
void brz_retire_record(Physics *physics, Body *body);
/* Releases what a retired record holds, and pools it. */
void brz_free_record(Physics *physics, Body *body);

/* The record of a live object, or null. */
Body *brz_record_of(Physics *physics, void *native);
/* Frees the records of plain bodies that have left the host's world. */
void brz_collect_records(Physics *physics);

/* admission.c. False, and the body waits, if the broadphase has no room for it. */
bool brz_admit_body(Physics *physics, Body *body);
void brz_stop_waiting(Physics *physics, Body *body);
void brz_admit_waiting_bodies(Physics *physics);
brz_status brz_require_handle(Physics *physics);

/* Ends the bodies of ours that the host has deleted. */
void brz_lose_deleted_bodies(Physics *physics);
/* Tells the role, then destroys the body or the host's record. */
void brz_lose_body(Physics *physics, Body *body);

/* Whether it is in the world, and not about to leave. */
bool brz_body_is_present(Physics *physics, Body *body);
/* Has the batch take a present body out and add it again, after a change that its pairs must see.
 */
void brz_refresh_body(Physics *physics, Body *body);
/* Puts it on, or takes it off, the lists of what moves, to suit its state. */
void brz_relist_body(Physics *physics, Body *body);
/* Gives the engine the shape that the record names. A host's body has its own while it is out. */
void brz_dress_body(Physics *physics, Body *body);
/* Bullet's group and mask, with a group of 0 spelled out. */
Layer brz_effective_layer(const Body *body, Layer layer);

/* The material that the user gave to this part, or null. */
Material *brz_part_override(const Body *body, uint32_t tag);
Vec3 brz_moments_about_origin(const MassProperties *mass);
/* Sets the mass of a body that weighs by density. */
brz_status brz_apply_density(Physics *physics, Body *body);

/* Drops the moved joints that hang on a body which leaves the world. */
void brz_drop_held_joints(Physics *physics, Body *holder);
/* Bullet cannot step with a joint whose body is outside the world, so those that are left on a body
 * which has been taken out are dropped. They come back with it, unless it is debris. */
void brz_suspend_joints(Physics *physics, Body *body);
void brz_resume_joints(Physics *physics, Body *body);
/* A joint that has come back with one of its bodies may have the other outside still. */
void brz_suspend_dangling_joints(Physics *physics);
/* Settles the moved joints of a body whose record goes. */
void brz_forget_moved_joints(Physics *physics, Body *origin);

#endif
