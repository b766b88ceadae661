/* Tells a host that listens when a structure's worst bond nears its strength. */
#include "physics/material.h"
#include "structure/loading.h"

/* The share of its strength by which the load must rise to be told of again. */
#define STRAIN_STEP 0.05F

void brz_report_strain(Structure *structure) {
    const Reports *reports = &structure->stage->reports;
    const Stress *stress = stress_of(structure);
    float load = stress->worst_share, *told = &structure->loading->told_load;
    *told = load < *told ? load : *told;
    if (!is_wanted(reports, BRZ_EVENT_STRAIN) || load < reports->def.min_load ||
        load < *told + STRAIN_STEP) {
        return;
    }
    *told = load;
    const Bond *bond = &structure->graph.bonds[stress->worst_bond];
    const Rigid *shard = structure->shards.items[bond->first].rigid;
    brz_event event = event_of_structure(structure, BRZ_EVENT_STRAIN, BRZ_CAUSE_STRESS);
    event.point = pose_apply(structure->frame, v3_widen(bond->centre));
    event.strength = load;
    event.name = shard ? shard->settings->material->def.surface : "";
    brz_emit(structure->stage, event);
}
