/* Activators: volumes that are swept through the world, and activate what they meet. */
#ifndef BRZ_TRIGGER_ACTIVATOR_H
#define BRZ_TRIGGER_ACTIVATOR_H

#include "trigger/tools.h"

#include <brisance/activator.h>

/* A Rigid that it has met. */
typedef struct Meeting {
    uint64_t id;
    brz_rigid rigid;
    double due; /* s; infinite while an Activator that acts on exit still covers it */
} Meeting;

typedef struct Travel {
    ARRAY(Vec3) points;           /* the first is where it set out */
    uint32_t next;                /* the point that it is heading for */
    double length, passed_length; /* in all, and up to the point before `next` */
    double start_time, duration;
    double start_scale, end_scale;
    bool is_running;
} Travel;

typedef struct Activator {
    Tool tool;
    brz_activator_def def; /* its pose is where it is told to be */
    Pose pose;             /* in the world, as far as it has been swept */
    double scale;
    Travel travel;
    ARRAY(Meeting) meetings; /* by rising id */
    uint64_t activated_count;
} Activator;

extern const DefType brz_activator_def_type, brz_travel_def_type;
extern const HandleKind brz_activator_kind;
extern const Component brz_activator_component;

/* False if it follows a body that is gone, or out of the world. */
bool brz_locate_activator(const Stage *stage, const Activator *activator, Pose *pose);
/* The def and its points have been checked. */
brz_status brz_start_travel(Stage *stage, Activator *activator, const brz_travel_def *def);
void brz_remove_activator(Tools *activators, Activator *activator);

#endif
