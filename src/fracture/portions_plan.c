/* Deals a solid's parts into portions, and the amount among those. */
#include "fracture/portions.h"

#include "base/sort.h"
#include "fracture/breakage.h"
#include "geometry/solid_parts.h"
#include "geometry/triangles.h"

/* A part goes with its nearest neighbour, as a nail with its plank, if it has less than these
 * shares of the area of the largest part and of a mean piece. */
#define OF_LARGEST 0.1
#define OF_PIECE 0.5
/* So does one that lies on a part with this many times its area, as a label on a bottle. */
#define HOST_AREA 3.0

typedef struct Part {
    Box bounds; /* scale applied */
    double area;
    uint32_t substance;
    uint32_t leader; /* the part that stands for its portion */
    double weight;   /* for a leader: its portion's claim to pieces */
} Part;

typedef struct Planner {
    Mesh *mesh;
    const Solid *solid;
    const brz_fracture_def *def;
    Substances substances;
    Portions *portions;
    Part *parts;
    double area;
} Planner;

static brz_fracture_def def_of_substance(const Planner *planner, uint32_t number) {
    brz_fracture_def def = *planner->def;
    if (number > 0) {
        const Substance *substance = &planner->substances.items[number - 1];
        brz_suit_def_to_breakage(&def, substance->breaks_like, substance->roughness);
        def.inner_material = substance->inner_material;
        if (substance->is_unbreakable) {
            brz_suit_def_to_breakage(&def, BRZ_BREAKAGE_CLEAN, 0);
            def.amount = 1;
        }
    }
    return def;
}

static void measure_parts(Arena *arena, Planner *planner) {
    const Solid *solid = planner->solid;
    Part *parts = planner->parts = SCRATCH(arena, Part, solid->part_count);
    const uint32_t *materials = brz_main_materials(arena, solid);
    for (uint32_t i = 0; i < solid->part_count; i++) {
        parts[i] =
            (Part){box_empty(), 0, substance_of(planner->substances, materials[i]), NO_INDEX, 0};
    }
    for (uint32_t t = 0; t < solid->triangle_count; t++) {
        Part *part = &parts[solid->triangle_parts[t]];
        Vec3 corners[3];
        for (uint32_t k = 0; k < 3; k++) {
            corners[k] = v3_mul(v3_widen(solid->points[solid->triangles[3 * t + k]]),
                                v3_widen(planner->def->scale));
            part->bounds = box_include(part->bounds, corners[k]);
        }
        double area = v3_length(area_normal(corners[0], corners[1], corners[2])) / 2;
        part->area += area;
        planner->area += area;
    }
}

static double distance_to(Box box, Vec3 point) {
    return v3_distance(box_nearest(box, point), point);
}

static bool lies_on_another(const Planner *planner, IndexList members, uint32_t own) {
    const Part *part = &planner->parts[own];
    const uint32_t *groups = planner->solid->part_groups;
    for (uint32_t i = 0; i < members.count; i++) {
        const Part *host = &planner->parts[members.items[i]];
        if (host->area > HOST_AREA * part->area && groups[members.items[i]] == groups[own] &&
            box_holds(box_expand(host->bounds, 0.02 * diagonal_of(part->bounds)), part->bounds)) {
            return true;
        }
    }
    return false;
}

static void choose_leaders(Arena *arena, const Planner *planner, IndexList members, bool is_apart) {
    Part *parts = planner->parts;
    double largest = 0;
    for (uint32_t i = 0; i < members.count; i++) {
        largest = larger(largest, parts[members.items[i]].area);
    }
    double least = smaller(OF_LARGEST * largest, OF_PIECE * planner->area / planner->def->amount);
    IndexList leaders = {SCRATCH(arena, uint32_t, members.count), 0};
    for (uint32_t i = 0; i < members.count; i++) {
        uint32_t own = members.items[i];
        if (is_apart ? parts[own].area >= least && !lies_on_another(planner, members, own)
                     : i == 0) {
            leaders.items[leaders.count++] = parts[own].leader = own;
        }
    }
    for (uint32_t i = 0; i < members.count; i++) {
        Part *part = &parts[members.items[i]];
        double nearest = INFINITY;
        bool is_leader = part->leader != NO_INDEX;
        for (uint32_t k = 0; k < leaders.count && !is_leader; k++) {
            double distance = distance_to(parts[leaders.items[k]].bounds, box_centre(part->bounds));
            part->leader = distance < nearest ? leaders.items[k] : part->leader;
            nearest = smaller(nearest, distance);
        }
    }
}

/* By area, so that a thin pane has its share, and under a contact bias by nearness too. */
static double weigh_parts(const Planner *planner) {
    const brz_fracture_def *def = planner->def;
    double total = 0, reach = 0.1 * sqrt(planner->area);
    double bias = def->has_impact ? def->contact_bias : 0;
    for (uint32_t i = 0; i < planner->solid->part_count; i++) {
        const Part *part = &planner->parts[i];
        double far = distance_to(part->bounds, def->impact);
        double weight = part->area * (1 - 0.98 * bias * far / (far + reach));
        planner->parts[part->leader].weight += weight;
        total += weight;
    }
    return total;
}

static uint32_t share_of(uint32_t count, double share) {
    return (uint32_t)larger(count * share + 0.5, count > 0);
}

void brz_give_portion_its_share(Portions *portions, uint32_t index, double share) {
    brz_fracture_def *def = &portions->all.items[index].def;
    def->amount = share_of(def->amount, share);
    def->chunks = share_of(def->chunks, share);
    def->seed += index * 0x9e3779b97f4a7c15U;
    portions->cells_left += def->amount;
}

static brz_status plan(Arena *arena, void *data) {
    Planner *planner = data;
    const Solid *solid = planner->solid;
    Portions *portions = planner->portions;
    measure_parts(arena, planner);
    uint32_t *keys = SCRATCH(arena, uint32_t, solid->triangle_count);
    for (uint32_t i = 0; i < solid->part_count; i++) {
        keys[i] = planner->parts[i].substance;
    }
    Buckets kinds = brz_fill_buckets(arena, keys, solid->part_count, planner->substances.count + 1);
    for (uint32_t i = 0; i <= planner->substances.count; i++) {
        choose_leaders(arena, planner, bucket_at(&kinds, i),
                       def_of_substance(planner, i).each_shell);
    }
    double total = weigh_parts(planner);
    for (uint32_t t = 0; t < solid->triangle_count; t++) {
        keys[t] = planner->parts[solid->triangle_parts[t]].leader;
    }
    Buckets led = brz_fill_buckets(arena, keys, solid->triangle_count, solid->part_count);
    SolidExtractor extractor = brz_start_extracting(arena, solid);
    for (uint32_t i = 0; i < solid->part_count; i++) {
        const Part *leader = &planner->parts[i];
        IndexList triangles = bucket_at(&led, i);
        if (triangles.count == 0) {
            continue;
        }
        Portion portion = {NULL, def_of_substance(planner, leader->substance), leader->substance};
        portion.def.each_shell = false;
        if (!ARRAY_PUSH(arena->context, &portions->all, portion)) {
            return BRZ_ERROR_MEMORY;
        }
        brz_give_portion_its_share(portions, portions->all.count - 1, leader->weight / total);
        Mesh **mesh = &portions->all.items[portions->all.count - 1].mesh;
        if (triangles.count == solid->triangle_count) {
            *mesh = retain_mesh(planner->mesh);
        } else {
            TRY(brz_extract_parts(&extractor, triangles, mesh));
        }
    }
    return BRZ_OK;
}

brz_status brz_plan_portions(Context *context, Mesh *mesh, const brz_fracture_def *def,
                             Substances substances, Portions *portions) {
    Solid *solid = NULL;
    TRY(brz_make_solid(context, mesh, &solid));
    portions->volume = solid->mass.mass * fabs((double)def->scale.x * def->scale.y * def->scale.z);
    Planner planner = {mesh, solid, def, substances, portions, NULL, 0};
    return brz_arena_run(&context->scratch, plan, &planner);
}
