#include "rigid/standing.h"

#include "rigid/form.h"

void brz_note_standing_change(const Rigid *rigid) {
    bool stands = rigid->simulation == BRZ_SIMULATION_STATIC ||
                  rigid->simulation == BRZ_SIMULATION_INACTIVE ||
                  rigid->simulation == BRZ_SIMULATION_KINEMATIC;
    if (stands && is_whole(rigid) && rigid->visual.mesh &&
        is_wanted(&stage_of(rigid)->reports, BRZ_EVENT_CHANGED_BOX)) {
        brz_note_changed_box(stage_of(rigid),
                             box_transform(brz_bounds_of_rigid(rigid), brz_pose_of_rigid(rigid)));
    }
}
