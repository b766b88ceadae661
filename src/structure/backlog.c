#include "structure/backlog.h"

#include "base/random.h"
#include "base/sort.h"
#include "impact/backlog.h"
#include "physics/physics.h"
#include "rigid/form.h"

/* So many are freed in each substep whatever is left, so that no structure starves. */
enum { LEAST_SHARDS = 2 };

typedef struct WaitingHit {
    Hit hit;
    Blast blast; /* behind a bomb's hit; else zero */
} WaitingHit;

typedef struct WaitingShard {
    uint32_t index;
    uint32_t hit; /* plus 1; or 0 for one that only has to come loose */
    float distance;
    float
        speed; /* m/s that a blast has given it; above 0 for one that only waits to be kept at it */
} WaitingShard;

struct Backlog {
    ARRAY(WaitingHit) hits;
    ARRAY(WaitingShard) shards;
};

static bool reserve_backlog(Structure *structure, uint32_t hits, uint32_t shards) {
    Context *context = context_of_structure(structure);
    structure->backlog = structure->backlog ? structure->backlog : NEW(context, Backlog);
    return structure->backlog && ARRAY_RESERVE(context, &structure->backlog->hits, hits) &&
           ARRAY_RESERVE(context, &structure->backlog->shards, shards);
}

void brz_drop_backlog(Structure *structure) {
    Context *context = context_of_structure(structure);
    if (structure->backlog) {
        ARRAY_FREE(context, &structure->backlog->hits);
        ARRAY_FREE(context, &structure->backlog->shards);
        brz_free(context, structure->backlog);
        structure->backlog = NULL;
    }
}

/* A bomb's hit on one compound is followed by those on others, which may be nearer. So it leaves
 * half of the work for the backlog, which takes them all in order. */
brz_status brz_put_off_hit(Structure *structure, const Hit *hit, bool *waits) {
    bool is_bomb = hit->kind == HIT_BOMB;
    double work = hit->tag_count * (WORK_PER_NEW_BODY + WORK_PER_FREED_SHARD) * (is_bomb ? 2 : 1);
    *waits = (hit->kind == HIT_GUN || (is_bomb && hit->blast)) &&
             has_budget(&structure->stage->budget) &&
             (work > work_left(&structure->stage->budget) || (is_bomb && structure->backlog));
    if (!*waits) {
        return BRZ_OK;
    }
    if (!reserve_backlog(structure, 1, hit->tag_count)) {
        return BRZ_ERROR_MEMORY;
    }
    Backlog *backlog = structure->backlog;
    ARRAY_APPEND(&backlog->hits,
                 (WaitingHit){lasting_hit(*hit), is_bomb ? *hit->blast : (Blast){0}});
    for (uint32_t i = 0; i < hit->tag_count; i++) {
        uint32_t index = hit->tags[i];
        if (index < structure->shards.count && structure->shards.items[index].carrier) {
            double distance = v3_distance(brz_centre_of_shard(structure, index), hit->origin);
            ARRAY_APPEND(&backlog->shards,
                         (WaitingShard){index, backlog->hits.count, (float)distance, 0});
        }
    }
    return BRZ_OK;
}

brz_status brz_put_off_loosening(Structure *structure, uint32_t index, double distance) {
    if (!reserve_backlog(structure, 0, 1)) {
        return BRZ_ERROR_MEMORY;
    }
    ARRAY_APPEND(&structure->backlog->shards, (WaitingShard){index, 0, (float)distance, 0});
    return BRZ_OK;
}

static Vec3 way_out(Structure *structure, const WaitingShard *waiting) {
    Vec3 origin = structure->backlog->hits.items[waiting->hit - 1].hit.origin;
    return v3_sub(brz_centre_of_rigid(structure->shards.items[waiting->index].rigid), origin);
}

/* The tool pushed what was loose at the time. What comes loose now gets that push too. A blast's
 * shard then waits again, until those beyond it have had their turn. */
static brz_status hit_late(Structure *structure, WaitingShard *waiting) {
    Physics *physics = structure->stage->physics;
    const WaitingHit *cause = &structure->backlog->hits.items[waiting->hit - 1];
    const Shard *shard = &structure->shards.items[waiting->index];
    bool stood = !shard->carrier->is_cluster;
    TRY(brz_hit_shard(structure, waiting->index, &cause->hit));
    Body *body = shard->rigid && stood ? shard->rigid->body : NULL;
    if (body && cause->hit.kind == HIT_BOMB) {
        Random random = random_from(mix_seeds(cause->blast.seed, waiting->index));
        brz_push_by_blast(physics, &cause->blast, body, &random);
        Vec3 velocity = brz_read_body(physics, body).velocity.linear;
        waiting->speed =
            (float)larger(v3_dot(velocity, v3_normalize(way_out(structure, waiting))), 0);
        waiting->distance += (float)(brz_size_of_rigid(shard->rigid) / 2);
    } else if (body) {
        Hit share = cause->hit;
        share.impulse /= share.tag_count;
        brz_push_late_pieces(structure->stage, &share, &body, 1);
    }
    return BRZ_OK;
}

/* Gives back what it has lost to neighbours that should have left with it, if it is still there. */
static void keep_at_speed(Structure *structure, const WaitingShard *waiting) {
    Physics *physics = structure->stage->physics;
    const Rigid *rigid = structure->shards.items[waiting->index].rigid;
    if (!rigid || !rigid->body || rigid->phase != BRZ_RIGID_WHOLE) {
        return;
    }
    BodyState state = brz_read_body(physics, rigid->body);
    Vec3 way = way_out(structure, waiting), heading = v3_normalize(way);
    double lost = waiting->speed - v3_dot(state.velocity.linear, heading);
    if (lost > 0 && v3_length(way) < waiting->distance + brz_size_of_rigid(rigid)) {
        brz_push_body(physics, rigid->body, v3_scale(heading, lost * state.mass),
                      state.pose.position);
    }
}

static brz_status deal_with(Structure *structure, WaitingShard *waiting) {
    const Shard *shard = &structure->shards.items[waiting->index];
    if (waiting->speed > 0) {
        keep_at_speed(structure, waiting);
        waiting->speed = 0;
        return BRZ_OK;
    }
    if (!shard->carrier) {
        return BRZ_OK;
    }
    if (waiting->hit > 0) {
        return hit_late(structure, waiting);
    }
    return shard->phase == BRZ_SHARD_CLUSTERED && shard->rigid->phase == BRZ_RIGID_WHOLE
               ? brz_loosen_shard(structure, waiting->index, BRZ_CAUSE_CONNECTIVITY)
               : BRZ_OK;
}

static brz_status work_off(Arena *arena, void *data) {
    Structure *structure = data;
    Backlog *backlog = structure->backlog;
    Budget *budget = &structure->stage->budget;
    uint32_t count = backlog->shards.count, freed = 0;
    WaitingShard *all = SCRATCH(arena, WaitingShard, count);
    Keyed *order = SCRATCH(arena, Keyed, count);
    for (uint32_t i = 0; i < count; i++) {
        all[i] = backlog->shards.items[i];
        order[i] = (Keyed){(uint64_t)smaller(1e3 * all[i].distance, UINT32_MAX), i};
    }
    brz_sort_keyed(arena, order, count);
    backlog->shards.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        WaitingShard waiting = all[order[i].item];
        const Carrier *carrier = structure->shards.items[waiting.index].carrier;
        bool has_turn = freed < LEAST_SHARDS || work_left(budget) > 0;
        if (has_turn) {
            brz_warn_of_structure(structure, deal_with(structure, &waiting));
        }
        if (structure->shards.items[waiting.index].carrier != carrier) {
            spend_work(budget, WORK_PER_FREED_SHARD);
            freed++;
        }
        if (!has_turn || waiting.speed > 0) {
            put_off_work(budget, waiting.speed == 0);
            TRY(ARRAY_PUSH(arena->context, &backlog->shards, waiting) ? BRZ_OK : BRZ_ERROR_MEMORY);
        }
    }
    return BRZ_OK;
}

brz_status brz_work_off_backlog(Structure *structure) {
    if (!structure->backlog) {
        return BRZ_OK;
    }
    TRY(brz_arena_run(&context_of_structure(structure)->scratch, work_off, structure));
    brz_tidy_carriers(structure, false);
    if (structure->backlog->shards.count == 0) {
        brz_drop_backlog(structure);
    }
    return BRZ_OK;
}

void brz_archive_backlog(Archive *archive, Structure *structure) {
    if (archive->version < 2 || !ARCHIVE_OPTIONAL(archive, structure->backlog)) {
        return;
    }
    Backlog *backlog = structure->backlog;
    ARCHIVE_ARRAY(archive, &backlog->hits, 20);
    for (uint32_t i = 0; i < backlog->hits.count; i++) {
        WaitingHit *waiting = &backlog->hits.items[i];
        brz_archive_hit(archive, &waiting->hit);
        ARCHIVE_U32(archive, waiting->hit.tag_count);
        ARCHIVE_CHECK(archive, waiting->hit.tag_count > 0, "a hit that waits has no shards");
        brz_archive_blast(archive, &waiting->blast);
    }
    ARCHIVE_ARRAY(archive, &backlog->shards, 3);
    for (uint32_t i = 0; i < backlog->shards.count; i++) {
        WaitingShard *waiting = &backlog->shards.items[i];
        ARCHIVE_INDEX(archive, waiting->index, structure->shards.count);
        ARCHIVE_UINT(archive, waiting->hit, backlog->hits.count);
        ARCHIVE_AMOUNT(archive, waiting->distance);
        ARCHIVE_AMOUNT(archive, waiting->speed);
        ARCHIVE_CHECK(archive, waiting->speed == 0 || waiting->hit > 0,
                      "a shard has a speed from no blast");
    }
}
