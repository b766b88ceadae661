/* A structure's shards and compounds in snapshots. */
#include "structure/save.h"

#include "fracture/save.h"
#include "impact/burden.h"
#include "physics/shape.h"
#include "rigid/save.h"
#include "structure/backlog.h"
#include "structure/structure.h"

static void archive_defs(Archive *archive, Structure *structure) {
    brz_archive_def(archive, &brz_structure_def_type, &structure->def);
    if (archive->version >= 2) {
        brz_archive_def(archive, &brz_stress_def_type, &structure->stress_def);
        brz_archive_handle(archive, &structure->def.ground.bits);
    }
    ARCHIVE_ARRAY(archive, &structure->cluster_defs, 1);
    ARCHIVE_CHECK(archive, structure->cluster_defs.count > 0, "one has no cluster def");
    for (uint32_t i = 0; i < structure->cluster_defs.count; i++) {
        brz_cluster_def *def = &structure->cluster_defs.items[i];
        brz_archive_def(archive, &brz_cluster_def_type, def);
        ARCHIVE_CHECK(archive, def->min_clusters <= def->max_clusters,
                      "min_clusters is more than max_clusters");
    }
    ARCHIVE_ARRAY(archive, &structure->zones, 1);
    for (uint32_t i = 0; i < structure->zones.count; i++) {
        brz_archive_def(archive, &brz_zone_def_type, &structure->zones.items[i]);
    }
}

static void archive_carrier(Archive *archive, Structure *structure, uint32_t slot) {
    Carrier *carrier = ARCHIVE_PLACE(archive, structure->carriers.items[slot], 1);
    if (is_loading(archive)) {
        *carrier = (Carrier){.structure = structure, .slot = slot, .first_leaving = NO_INDEX};
    }
    carrier->body = brz_archive_body(archive, carrier->body);
    ARCHIVE_BOOL(archive, carrier->is_cluster);
    if (carrier->body) {
        brz_claim_body(archive, carrier->body, false,
                       brz_role_of_carrier(structure, carrier->is_cluster), carrier);
        brz_claim_shape(archive, carrier->body);
    }
    if (carrier->is_cluster) {
        ARCHIVE_BOOL(archive, carrier->is_demolishable);
        ARCHIVE_INDEX(archive, carrier->first_shard, structure->shards.count);
        ARCHIVE_AMOUNT(archive, carrier->volume);
        ARCHIVE_AMOUNT(archive, carrier->size);
        ARCHIVE_AMOUNT(archive, carrier->first_size);
        ARCHIVE_REAL(archive, carrier->born, -INFINITY, 2 * LATEST_TIME);
    }
}

static void check_shard(Archive *archive, const Shard *shard) {
    const Rigid *rigid = shard->rigid;
    const Carrier *carrier = shard->carrier;
    ARCHIVE_CHECK(archive, !rigid == (shard->phase == BRZ_SHARD_GONE),
                  "a shard's phase does not suit its Rigid");
    bool is_solid = rigid && is_whole(rigid) && rigid->visual.mesh && !is_root(rigid);
    ARCHIVE_CHECK(archive, !is_bonded(shard) || (is_solid && shard->was_bonded),
                  "a shard is bonded, and not whole");
    ARCHIVE_CHECK(archive,
                  !carrier || (is_solid && carrier->body && !rigid->body &&
                               (carrier->is_cluster ? shard->phase == BRZ_SHARD_CLUSTERED
                                                    : shard->phase != BRZ_SHARD_LOOSE)),
                  "a shard rides in a compound that cannot carry it");
}

static void enrol_shard(Archive *archive, Structure *structure, uint32_t index) {
    Shard *shard = &structure->shards.items[index];
    shard->label = NO_INDEX;
    structure->counts[shard->phase]++;
    if (shard->rigid) {
        ARCHIVE_CHECK(archive, !shard->rigid->holder, "a Rigid is two shards");
        shard->rigid->holder = &structure->holder;
        shard->rigid->holder_index = index;
    }
    if (shard->rigid && shard->carrier) {
        shard->rigid->visual.body = shard->carrier->body;
        shard->carrier->shard_count++;
    }
}

static void archive_shard(Archive *archive, Structure *structure, uint32_t index) {
    Shard *shard = &structure->shards.items[index];
    shard->rigid = brz_archive_rigid_link(archive, shard->rigid);
    uint32_t carrier = shard->carrier ? shard->carrier->slot + 1 : 0;
    ARCHIVE_UINT(archive, carrier, structure->carriers.count);
    shard->carrier = carrier > 0 ? structure->carriers.items[carrier - 1] : NULL;
    ARCHIVE_UINT(archive, shard->phase, BRZ_SHARD_GONE);
    ARCHIVE_INDEX(archive, shard->cluster_def, structure->cluster_defs.count);
    ARCHIVE_BOOL(archive, shard->is_sturdy);
    ARCHIVE_BOOL(archive, shard->was_bonded);
    ARCHIVE_POSE(archive, *shard);
    ARCHIVE_VECTOR(archive, shard->centre);
    check_shard(archive, shard);
    if (is_loading(archive)) {
        enrol_shard(archive, structure, index);
    }
}

/* One with no shards goes when the structure next settles. */
static void finish_carrier(Archive *archive, Structure *structure, Carrier *carrier) {
    if (carrier->shard_count == 0) {
        carrier->is_stale = true;
        carrier->next_stale = structure->first_stale;
        structure->first_stale = carrier;
        return;
    }
    const BodyPlan *plan = brz_plan_of_body(archive, carrier->body);
    ARCHIVE_CHECK(archive, carrier->is_cluster == (plan->state.motion == MOTION_DYNAMIC),
                  "a compound's motion does not suit it");
    for (uint32_t i = 0; plan->shape && i < plan->shape->part_count; i++) {
        uint32_t tag = plan->shape->parts[i].tag;
        ARCHIVE_CHECK(archive,
                      tag < structure->shards.count &&
                          structure->shards.items[tag].carrier == carrier,
                      "a compound has a part that is none of its shards");
    }
}

static void archive_members(Archive *archive, Structure *structure) {
    brz_archive_rigid_handle(archive, &structure->root.bits);
    ARCHIVE_ARRAY(archive, &structure->shards, 20);
    ARCHIVE_UINT(archive, structure->made_count, structure->shards.count);
    brz_archive_piece_set(archive, &structure->pieces);
    ARCHIVE_CHECK(archive,
                  !structure->pieces || structure->pieces->piece_count <= structure->shards.count,
                  "one has more pieces than shards");
    ARCHIVE_ARRAY(archive, &structure->carriers, 2);
    for (uint32_t i = 0; i < structure->carriers.count; i++) {
        archive_carrier(archive, structure, i);
    }
    for (uint32_t i = 0; i < structure->shards.count; i++) {
        archive_shard(archive, structure, i);
    }
    for (uint32_t i = 0; is_loading(archive) && i < structure->carriers.count; i++) {
        finish_carrier(archive, structure, structure->carriers.items[i]);
    }
}

static void archive_set_up(Archive *archive, Structure *structure) {
    ARCHIVE_BOOL(archive, structure->is_set_up);
    ARCHIVE_BOOL(archive, structure->wants_set_up);
    ARCHIVE_BOOL(archive, structure->is_stale);
    ARCHIVE_BOOL(archive, structure->has_homeless);
    ARCHIVE_POSE(archive, structure->frame);
    if (structure->is_set_up) {
        ARCHIVE_UINT(archive, structure->bonded_count, structure->shards.count);
        ARCHIVE_REAL(archive, structure->size, 0, INFINITY);
        ARCHIVE_REAL(archive, structure->areas.low, 0, INFINITY);
        ARCHIVE_AMOUNT(archive, structure->areas.high);
        ARCHIVE_REAL(archive, structure->sizes.low, 0, INFINITY);
        ARCHIVE_AMOUNT(archive, structure->sizes.high);
        brz_archive_bonds(archive, structure);
    }
    for (uint32_t i = structure->graph.node_count; i < structure->shards.count; i++) {
        ARCHIVE_CHECK(archive, !structure->shards.items[i].was_bonded || !structure->is_set_up,
                      "a shard was bonded, and has no place among the bonds");
        ARCHIVE_CHECK(archive, !is_bonded(&structure->shards.items[i]),
                      "a shard is bonded, and has no place among the bonds");
    }
}

static void archive_velocity(Archive *archive, Velocity *velocity) {
    ARCHIVE_VAST_VECTOR(archive, velocity->linear);
    ARCHIVE_VAST_VECTOR(archive, velocity->angular);
}

static void archive_ground(Archive *archive, Structure *structure) {
    Ground *ground = &structure->ground;
    if (archive->version < 2 || !brz_archive_flag(archive, ground->is_bound)) {
        return;
    }
    ground->is_bound = true;
    ARCHIVE_POSE(archive, ground->pose);
    archive_velocity(archive, &ground->velocity);
    archive_velocity(archive, &ground->acceleration);
    ARCHIVE_BOOL(archive, ground->has_moved);
    for (uint32_t i = 0; i < structure->carriers.count; i++) {
        ARCHIVE_POSE(archive, structure->carriers.items[i]->place);
    }
}

static void archive_collapse(Archive *archive, TimedCollapse *collapse) {
    ARCHIVE_BOOL(archive, collapse->is_running);
    if (collapse->is_running) {
        brz_archive_def(archive, &brz_collapse_def_type, &collapse->def);
        ARCHIVE_PAST_TIME(archive, collapse->start_time);
        ARCHIVE_UINT(archive, collapse->next_step, collapse->def.steps);
    }
}

static void archive_structure(Archive *archive, Structure *structure) {
    ARCHIVE_U64(archive, structure->id);
    const Structure *twin = brz_archive_identity(archive, &brz_structure_handle_kind, structure->id,
                                                 structure, &structure->handle);
    archive_defs(archive, structure);
    if (twin) {
        structure->def.user_data = twin->def.user_data;
        structure->debug_draw = twin->debug_draw;
    }
    archive_members(archive, structure);
    archive_set_up(archive, structure);
    archive_ground(archive, structure);
    archive_collapse(archive, &structure->collapse);
    ARCHIVE_TALLY(archive, structure->breaks);
    brz_archive_backlog(archive, structure);
}

void brz_archive_structures(Archive *archive, void *state) {
    Structures *structures = state;
    ARCHIVE_ARRAY(archive, &structures->all, 20);
    for (uint32_t i = 0; i < structures->all.count; i++) {
        Structure *structure = ARCHIVE_PLACE(archive, structures->all.items[i], 1);
        structure->holder = brz_structure_holder;
        structure->owner = structures;
        structure->stage = structures->stage;
        archive_structure(archive, structure);
    }
}
