/* The loads on joints, and the breaking of those that have a limit. */
#ifndef BRZ_IMPACT_JOINT_LOADS_H
#define BRZ_IMPACT_JOINT_LOADS_H

#include "physics/joint.h"
#include "stage/gate.h"

/* Once a substep: reads the joint, and adds the reading to its mean loads. */
JointReading brz_weigh_joint(Physics *physics, Joint *joint, double time_step, Pose *pivot);

/* Its state is the stage. */
extern const Component brz_joint_loads_component;

/* Does nothing if the joint has gone. */
brz_status brz_replay_on_joints(Stage *stage, const Command *command);

#endif
