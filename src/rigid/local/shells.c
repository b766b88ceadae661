/* What the shells of a local Rigid are made of. */
#include "rigid/local/internal.h"

#include "rigid/mixture.h"

CutLook brz_look_of_cuts(const Rigid *rigid) {
    const brz_fracture_def *def = &rigid->settings->fracture;
    const brz_material_def *material = &rigid->settings->material->def;
    Substance own = {.inner_material = def->inner_material,
                     .breaks_like = material->breaks_like,
                     .roughness = def->roughness > 0 ? def->roughness : material->break_roughness};
    return (CutLook){own,
                     brz_substances_in(rigid),
                     def->outer_material,
                     def->mapping_scale,
                     def->rough_depth,
                     def->seed};
}

const brz_material_def *brz_material_in(const Rigid *rigid, const Carving *carving, Vec3 point) {
    uint32_t slot = rigid->mean_density > 0
                        ? brz_find_nearest_chunk(carving, point, INFINITY, &point)
                        : NO_INDEX;
    const RigidSettings *settings =
        slot == NO_INDEX
            ? rigid->settings
            : settings_of_shell(rigid->settings, carving->chunks.items[slot]->material);
    return &settings->material->def;
}

const brz_material_def *brz_material_near(Rigid *rigid, Vec3 point) {
    const Carving *carving;
    if (rigid->mean_density == 0 || brz_carving_of(rigid, &carving) != BRZ_OK) {
        return &rigid->settings->material->def;
    }
    return brz_material_in(rigid, carving, pose_unapply(brz_pose_of_rigid(rigid), point));
}

MassProperties brz_weigh_carving(const Rigid *rigid, const Carving *carving, float *mean_density) {
    MassProperties even = brz_mass_of_carving(carving), mixed = {0};
    for (uint32_t slot = 0; rigid->mean_density > 0 && slot < carving->chunks.count; slot++) {
        const Chunk *chunk = carving->chunks.items[slot];
        if (!chunk) {
            continue;
        }
        double density = settings_of_shell(rigid->settings, chunk->material)->material->def.density;
        if (density > 0 && chunk->mass.mass > 0) {
            MassProperties own = brz_mass_times(&chunk->mass, density * carving->fill);
            mixed = mixed.mass > 0 ? brz_mass_add(&mixed, &own) : own;
        }
    }
    if (!(mixed.mass > 0 && even.mass > 0)) {
        *mean_density = rigid->mean_density;
        return even;
    }
    *mean_density = (float)(mixed.mass / even.mass);
    return brz_mass_times(&mixed, even.mass / mixed.mass);
}
