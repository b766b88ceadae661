/* A Rigid's geometry and mass. */
#ifndef BRZ_RIGID_FORM_H
#define BRZ_RIGID_FORM_H

#include "rigid/rigid.h"

/* Of its mesh, in the world. */
Pose brz_pose_of_rigid(const Rigid *rigid);
/* The centre of mass, in the world. */
Vec3 brz_centre_of_rigid(const Rigid *rigid);
/* Of its centre of mass, from its own body or its carrier. */
Velocity brz_velocity_of_rigid(const Rigid *rigid);
double brz_weight_of_rigid(const Rigid *rigid);
/* In kg, in the scaled mesh's frame. Needs brz_measure_rigid() if the mesh input is late. */
MassProperties brz_mass_of_rigid(const Rigid *rigid);
/* In the scaled mesh's frame. */
Box brz_bounds_of_rigid(const Rigid *rigid);
double brz_size_of_rigid(const Rigid *rigid);
/* Works out its volume, inertia and collider, if that has not been done. */
brz_status brz_measure_rigid(Rigid *rigid);
/* Its collider and material as a part of a compound, in which its mesh has `pose`. False if it
 * has no collider. It must have been measured. */
bool brz_part_of_rigid(const Rigid *rigid, Pose pose, ShapePart *part);
/* `matrices` is null to take the pose from the clip. */
brz_status brz_pose_skin(Rigid *rigid, const float *matrices, uint32_t count, uint32_t clip,
                         double time);

#endif
