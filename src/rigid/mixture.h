/* A Rigid whose shells are of several materials, by the render materials that they are drawn with.
 * Each mapping has settings of its own, which the pieces of its shells take. */
#ifndef BRZ_RIGID_MIXTURE_H
#define BRZ_RIGID_MIXTURE_H

#include "physics/material.h"
#include "rigid/rigid.h"

/* `given` is the caller's def, of which `settings` has all else. Release them also after a
 * failure. */
brz_status brz_make_mappings(RigidSettings *settings, const brz_rigid_def *given);
/* Makes room for def.mapping_count. */
brz_status brz_allocate_mappings(RigidSettings *settings);
void brz_release_mappings(RigidSettings *settings);

/* With their materials as they are now. There are none unless it is mixed. */
Substances brz_substances_in(const Rigid *rigid);

/* `substance` is as in Piece. */
static inline RigidSettings *settings_of_substance(RigidSettings *settings, uint32_t substance) {
    bool is_mapped = substance > 0 && substance <= settings->def.mapping_count;
    return is_mapped ? settings->mapped[substance - 1] : settings;
}

/* Of a shell that is mostly drawn with this material. */
static inline RigidSettings *settings_of_shell(RigidSettings *settings, uint32_t render_material) {
    Substances substances = {settings->substances, settings->def.mapping_count};
    return settings_of_substance(settings, substance_of(substances, render_material));
}

static inline double density_of(const Rigid *rigid) {
    return rigid->mean_density > 0 ? rigid->mean_density : rigid->settings->material->def.density;
}

/* The volume of its parent's stuff that would weigh as much. */
static inline double bulk_of(const Rigid *piece, const Rigid *parent) {
    double own = density_of(piece), whole = density_of(parent);
    return own > 0 && whole > 0 ? piece->volume * (own / whole) : piece->volume;
}

/* For a Rigid that has no body of ours yet. Gives it the mean density, the centre and the inertia
 * of its shells. A child whose shells are all of one mapping takes that mapping's settings instead.
 */
brz_status brz_mix_materials(Rigid *rigid, bool is_child);
/* After a density has been edited. Its centre of mass stays. */
brz_status brz_update_mean_density(Rigid *rigid);
/* For one that has no body yet. */
void brz_take_settings(Rigid *rigid, RigidSettings *settings);

#endif
