/* Breaking bonds by a threshold, at once or over time. */
#include "structure/structure.h"

#include "base/random.h"
#include "rigid/form.h"

static double number_of_shard(const Structure *structure, uint32_t index, uint64_t seed) {
    seed = seed != 0 ? mix_seeds(seed, structure->def.seed) : structure->def.seed;
    Random random = random_from(mix_seeds(seed, index));
    return 100 * random_unit(&random);
}

static void break_under(Structure *structure, brz_collapse_kind kind, double threshold,
                        uint64_t seed) {
    const Graph *graph = &structure->graph;
    for (uint32_t i = 0; kind == BRZ_COLLAPSE_AREA && i < graph->bond_count; i++) {
        if (graph->bonds[i].area < threshold) {
            brz_sever_bond(structure, i, BRZ_CAUSE_COLLAPSE);
        }
    }
    for (uint32_t i = 0; kind != BRZ_COLLAPSE_AREA && i < graph->node_count; i++) {
        if (graph->nodes[i].link_count == 0) {
            continue;
        }
        double value = kind == BRZ_COLLAPSE_SIZE
                           ? (float)brz_size_of_rigid(structure->shards.items[i].rigid)
                           : number_of_shard(structure, i, seed);
        if (value < threshold) {
            brz_sever_shard(structure, i, BRZ_CAUSE_COLLAPSE);
        }
    }
}

static double threshold_at(const Structure *structure, brz_collapse_kind kind, double share) {
    Range range = kind == BRZ_COLLAPSE_AREA   ? structure->areas
                  : kind == BRZ_COLLAPSE_SIZE ? structure->sizes
                                              : (Range){0, 100};
    return share >= 1 ? INFINITY : range.low + share * ((double)range.high - range.low);
}

brz_status brz_collapse_structure(Structure *structure, brz_collapse_kind kind, double level,
                                  bool is_share, uint64_t seed) {
    TRY(brz_require_bonds(structure));
    break_under(structure, kind, is_share ? threshold_at(structure, kind, level) : level, seed);
    return brz_settle_structure(structure);
}

void brz_advance_collapse(Structure *structure) {
    TimedCollapse *collapse = &structure->collapse;
    const brz_collapse_def *def = &collapse->def;
    /* The slack keeps rounding from putting a rise off by a substep. */
    double elapsed = structure->stage->time - collapse->start_time + 1e-6;
    uint32_t step =
        elapsed >= def->duration ? def->steps : (uint32_t)(elapsed / def->duration * def->steps);
    if (step < collapse->next_step) {
        return;
    }
    double share = step == def->steps
                       ? def->end
                       : def->start + ((double)def->end - def->start) * step / def->steps;
    break_under(structure, def->kind, threshold_at(structure, def->kind, share), def->seed);
    collapse->next_step = step + 1;
    collapse->is_running = step < def->steps;
}
