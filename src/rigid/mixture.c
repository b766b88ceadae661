#include "rigid/mixture.h"

#include "fracture/breakage.h"
#include "geometry/crossing.h"
#include "geometry/solid_parts.h"

#include "rigid/internal.h"

brz_status brz_allocate_mappings(RigidSettings *settings) {
    Context *context = settings->stage->context;
    uint32_t count = settings->def.mapping_count;
    if (count > 0) {
        settings->mapped = NEW_ARRAY(context, RigidSettings *, count);
        settings->substances = NEW_ARRAY(context, Substance, count);
    }
    return count == 0 || (settings->mapped && settings->substances) ? BRZ_OK : BRZ_ERROR_MEMORY;
}

static brz_status make_mapping(RigidSettings *settings, const brz_rigid_def *given,
                               uint32_t index) {
    brz_material_mapping mapping = given->mappings[index];
    const Material *material = brz_resolve_material(settings->stage->physics, mapping.material,
                                                    "a material in brz_rigid_def.mappings");
    if (!material) {
        return BRZ_ERROR_HANDLE;
    }
    if (substance_of((Substances){settings->substances, index}, mapping.render_material) > 0) {
        return FAIL(settings->stage->context, BRZ_ERROR_ARGUMENT,
                    "brz_rigid_def.mappings has the render material %u twice",
                    mapping.render_material);
    }
    settings->substances[index].render_material = mapping.render_material;
    brz_fracture_def fracture = settings->fracture;
    brz_suit_def_to_breakage(&fracture, material->def.breaks_like, material->def.break_roughness);
    fracture.inner_material = mapping.inner_material;
    brz_rigid_def def = *given;
    def.material = mapping.material;
    def.fracture = &fracture;
    def.mappings = NULL;
    def.mapping_count = 0;
    return brz_make_rigid_settings(settings->stage, &def, &settings->mapped[index]);
}

brz_status brz_make_mappings(RigidSettings *settings, const brz_rigid_def *given) {
    if (given->mapping_count > 0 && !given->mappings) {
        return FAIL(settings->stage->context, BRZ_ERROR_ARGUMENT,
                    "brz_rigid_def.mappings is null, but mapping_count is not 0");
    }
    TRY(brz_allocate_mappings(settings));
    for (uint32_t i = 0; i < given->mapping_count; i++) {
        TRY(make_mapping(settings, given, i));
    }
    return BRZ_OK;
}

void brz_release_mappings(RigidSettings *settings) {
    for (uint32_t i = 0; settings->mapped && i < settings->def.mapping_count; i++) {
        brz_release_rigid_settings(settings->mapped[i]);
    }
    brz_free(settings->stage->context, settings->mapped);
    brz_free(settings->stage->context, settings->substances);
}

Substances brz_substances_in(const Rigid *rigid) {
    const RigidSettings *settings = rigid->settings;
    for (uint32_t i = 0; i < settings->def.mapping_count; i++) {
        const RigidSettings *mapped = settings->mapped[i];
        Substance *substance = &settings->substances[i];
        substance->inner_material = mapped->fracture.inner_material;
        substance->breaks_like = mapped->material->def.breaks_like;
        substance->roughness = mapped->material->def.break_roughness;
        substance->is_unbreakable = !mapped->material->def.breakable;
    }
    return (Substances){settings->substances,
                        rigid->mean_density > 0 ? settings->def.mapping_count : 0};
}

void brz_take_settings(Rigid *rigid, RigidSettings *settings) {
    settings->users++;
    brz_release_rigid_settings(rigid->settings);
    rigid->settings = settings;
}

typedef struct Mixture {
    const Rigid *rigid;
    MassProperties mass; /* kg, of the unscaled mesh */
    double volume;
    RigidSettings *only; /* those of all its shells, or null */
} Mixture;

static brz_status weigh_shells(Arena *arena, void *data) {
    Mixture *mixture = data;
    Solid *solid;
    TRY(brz_make_solid(arena->context, mixture->rigid->visual.mesh, &solid));
    const uint32_t *materials = brz_main_materials(arena, solid);
    MassSum *sums = SCRATCH_ZEROED(arena, MassSum, solid->part_count);
    Vec3 origin = box_centre(solid->bounds);
    for (uint32_t t = 0; t < solid->triangle_count; t++) {
        Triangle triangle = triangle_from(solid->points, &solid->triangles[3 * t], origin);
        mass_sum_add(&sums[solid->triangle_parts[t]], triangle.corners[0], triangle.corners[1],
                     triangle.corners[2]);
    }
    for (uint32_t i = 0; i < solid->part_count; i++) {
        RigidSettings *settings = settings_of_shell(mixture->rigid->settings, materials[i]);
        MassProperties part = brz_mass_of_sum(&sums[i], origin);
        mixture->volume += part.mass;
        part = brz_mass_times(&part, settings->material->def.density);
        mixture->only = i == 0 || settings == mixture->only ? settings : NULL;
        if (part.mass > 0) {
            mixture->mass = mixture->mass.mass > 0 ? brz_mass_add(&mixture->mass, &part) : part;
        }
    }
    return BRZ_OK;
}

brz_status brz_mix_materials(Rigid *rigid, bool is_child) {
    if (def_of(rigid)->mapping_count == 0) {
        return BRZ_OK;
    }
    Mixture mixture = {.rigid = rigid};
    TRY(brz_weigh_rigid(rigid));
    TRY(brz_arena_run(&stage_of(rigid)->context->scratch, weigh_shells, &mixture));
    if (mixture.only == rigid->settings || (mixture.only && is_child)) {
        brz_take_settings(rigid, mixture.only);
    } else if (mixture.mass.mass > 0) {
        rigid->mean_density = (float)(mixture.mass.mass / mixture.volume);
        MassProperties mass =
            brz_mass_transform(&mixture.mass, pose_identity(), v3_widen(rigid->visual.scale));
        mass = brz_mass_times(&mass, rigid->volume / mass.mass);
        brz_set_rigid_mass(rigid, &mass);
    }
    return BRZ_OK;
}

brz_status brz_update_mean_density(Rigid *rigid) {
    Mixture mixture = {.rigid = rigid};
    TRY(brz_arena_run(&stage_of(rigid)->context->scratch, weigh_shells, &mixture));
    if (mixture.mass.mass > 0) {
        rigid->mean_density = (float)(mixture.mass.mass / mixture.volume);
    }
    return BRZ_OK;
}
