/* Questions to the engine's world. None finds a body that is waiting to be removed.
 *
 * A Layer filters as in Bullet: each side's group must be in the other's mask. A group of 0 finds
 * the bodies whose group is in `mask`, and {0, 0} finds all. Lists are the caller's: a query
 * empties its list first, and ARRAY_FREE frees it. */
#ifndef BRZ_PHYSICS_QUERY_H
#define BRZ_PHYSICS_QUERY_H

#include "base/array.h"
#include "physics/body.h"

typedef struct Found {
    Body *body; /* null for a ray that hit nothing */
    uint32_t tag;
    double fraction;      /* of the way; 0 for an overlap at the start */
    Vec3 point;           /* on the part, or inside it */
    Vec3 normal;          /* out of the part; may be zero for an overlap */
    double body_fraction; /* the least of its body's parts */
} Found;

typedef ARRAY(Found) FoundList;

typedef struct Ray {
    Vec3 from, to;
    Layer layer;
    bool (*accept)(void *user, Body *body); /* optional: false lets the ray pass */
    void *user;
} Ray;

/* The nearest hit on a body with contact response. */
brz_status brz_cast_ray(Physics *physics, const Ray *ray, Found *hit);

typedef struct Probe {
    Body *body;     /* whose shape it has, and which it never finds; or null, and then */
    ShapeKind kind; /* SHAPE_BOX or SHAPE_SPHERE */
    Vec3 size;      /* half extents; for a sphere x is its radius */
    Pose pose;      /* at the start */
    Vec3 motion;    /* zero asks what overlaps it; else also what lies in its way */
    Layer layer;
    double margin; /* m by which it is grown */
    const struct Convex
        *convex; /* if set, the volume itself, in the world; the box only bounds it */
    bool (*accept)(void *user, Body *body); /* optional: false passes the body over */
    void *user;
} Probe;

/* One entry for each part that the probe meets. A body's entries stand together, by rising tag,
 * and the bodies are in the order in which the probe reaches them. */
brz_status brz_probe(Physics *physics, const Probe *probe, FoundList *found);

/* The same for the path of a hitter: it meets what probe->body collides with, or only `target` if
 * that is given. Each leaf is a little smaller, so as not to catch on what the body slides along.
 */
brz_status brz_probe_path(Physics *physics, const Probe *probe, const Body *target,
                          FoundList *found);
#define PATH_SCALE 0.98

typedef struct ContactPoint {
    Body *body, *other;
    uint32_t tag, other_tag;
    Vec3 point;      /* on `body` */
    Vec3 normal;     /* the way in which `other` pushes `body` */
    double distance; /* negative where they overlap */
    double impulse;  /* along the normal; a sleeping pair keeps its last */
} ContactPoint;

typedef ARRAY(ContactPoint) ContactPointList;

/* The points on `body`, or with null all. Costs in proportion to all contacts in the world. */
brz_status brz_list_contacts(Physics *physics, Body *body, ContactPointList *points);

Vec3 brz_gravity(Physics *physics);
/* Wakes and thaws each dynamic body whose bounds overlap the box. */
void brz_wake_in_box(Physics *physics, Box box);
/* To the host's debug drawer, if it has one. Colours run from 0 to 1. */
void brz_draw_line(Physics *physics, Vec3 from, Vec3 to, Vec3 color);

/* Moves each of the host's joints on `from`, which was at `pose` when the recipients were laid out,
 * to the recipient nearest its pivot. With no recipient, or for an unknown kind of joint, it is
 * dropped: it stays in the host's world, disabled. A joint is also dropped when its recipient is
 * destroyed. */
brz_status brz_move_joints(Physics *physics, Body *from, Pose pose, Body *const *recipients,
                           uint32_t recipient_count, uint32_t *dropped);
/* False leaves the joint with that pivot, in the world, where it is. A null recipient drops it. */
typedef bool RecipientChooser(void *user, Vec3 pivot, Body **recipient);
brz_status brz_move_chosen_joints(Physics *physics, Body *from, Pose pose, RecipientChooser *choose,
                                  void *user, uint32_t *dropped);
/* Gives `origin` back the joints that were first on it, wherever they went, and enables them. */
void brz_restore_joints(Physics *physics, Body *origin);

#endif
