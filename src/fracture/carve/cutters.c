#include "fracture/carve/cutters.h"

#include "fracture/carve/section.h"

/* A grain that runs more nearly along the bite than this, as a sine, gives it no direction. */
#define LEAST_ACROSS 0.3
/* Planks whose grains are this nearly parallel, as a cosine, share a cutter. */
#define SAME_GRAIN 0.999

/* The same outline, as nearly as its sides can hold it, with its first side facing another way. */
static Bite turn_bite(const Bite *bite, brz_vec3 across) {
    Section outline = brz_outline_of_bite(bite);
    Bite turned = *bite;
    turned.across = across;
    for (uint32_t side = 0; side < BITE_SIDES; side++) {
        Vec3 way = brz_bite_side(&turned, side);
        way = v3(v3_dot(way, brz_bite_side(bite, 0)), v3_dot(way, brz_bite_side(bite, 2)), 0);
        turned.reach[side] = (float)brz_section_reach(&outline, way);
    }
    return turned;
}

static bool are_parallel(brz_vec3 a, brz_vec3 b) {
    return fabs(v3_dot(v3_widen(a), v3_widen(b))) > SAME_GRAIN;
}

ShellCutter brz_cutter_for(Arena *arena, Cutters *cutters, const CarveJob *job,
                           const Chunk *chunk) {
    Bite bite = *job->bite;
    ShellCutter made = {.across = bite.across};
    made.substance = chunk ? substance_of(job->look.substances, chunk->material) : 0;
    Substance substance = substance_in(&job->look, made.substance);
    bite.pattern = made.substance > 0 ? pattern_of_breakage(substance.breaks_like) : bite.pattern;
    if (chunk && bite.pattern == BITE_SPLINTERS && bite.shape != BITE_KERF) {
        Vec3 axis = v3_widen(bite.axis), grain = v3_widen(chunk->grain);
        grain = v3_add_scaled(grain, axis, -v3_dot(grain, axis));
        made.across =
            v3_length(grain) > LEAST_ACROSS ? v3_narrow(v3_normalize(grain)) : made.across;
    }
    for (uint32_t at = 0; at < cutters->count; at++) {
        const ShellCutter *known = &cutters->items[at];
        if (known->substance == made.substance && are_parallel(known->across, made.across)) {
            return *known;
        }
        made.first_piece += known->cutter.piece_count;
    }
    bite = are_parallel(bite.across, made.across) ? bite : turn_bite(&bite, made.across);
    bool has_chips = substance.breaks_like == BRZ_BREAKAGE_RUBBLE && substance.roughness > 0;
    made.cutter = substance.is_unbreakable ? (Cutter){.root = CUTTER_KEEPS, .bounds = box_empty()}
                                           : brz_make_cutter(arena, &bite, job->course, has_chips);
    SCRATCH_PUSH(arena, cutters, made);
    return made;
}

Box brz_bounds_of_cutters(Arena *arena, Cutters *cutters, const CarveJob *job) {
    Box bounds = brz_cutter_for(arena, cutters, job, NULL).cutter.bounds;
    if (job->look.substances.count == 0 && job->bite->pattern != BITE_SPLINTERS) {
        return bounds;
    }
    /* Splinters stray furthest. */
    Bite ragged = *job->bite;
    ragged.pattern = BITE_SPLINTERS;
    return box_expand(bounds, 3 * brz_bite_raggedness(&ragged));
}
