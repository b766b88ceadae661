#include "structure/backlog.h"

#include "base/random.h"
#include "base/sort.h"
#include "impact/backlog.h"
#include "physics/physics.h"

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
    double work = hit->tag_count * WORK_PER_NEW_BODY * (is_bomb ? 2 : 1);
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
    WaitingHit kept = {*hit, is_bomb ? *hit->blast : (Blast){0}};
    kept.hit.tags = NULL;
    kept.hit.blast = NULL;
    ARRAY_APPEND(&backlog->hits, kept);
    for (uint32_t i = 0; i < hit->tag_count; i++) {
        uint32_t index = hit->tags[i];
        if (index < structure->shards.count && structure->shards.items[index].carrier) {
            double distance = v3_distance(brz_centre_of_shard(structure, index), hit->origin);
            ARRAY_APPEND(&backlog->shards,
                         (WaitingShard){index, backlog->hits.count, (float)distance});
        }
    }
    return BRZ_OK;
}

brz_status brz_put_off_loosening(Structure *structure, uint32_t index, double distance) {
    if (!reserve_backlog(structure, 0, 1)) {
        return BRZ_ERROR_MEMORY;
    }
    ARRAY_APPEND(&structure->backlog->shards, (WaitingShard){index, 0, (float)distance});
    return BRZ_OK;
}

/* The tool pushed what was loose at the time. What comes loose now gets that push too. */
static brz_status hit_late(Structure *structure, uint32_t index, const WaitingHit *waiting) {
    const Shard *shard = &structure->shards.items[index];
    bool stood = !shard->carrier->is_cluster;
    TRY(brz_hit_shard(structure, index, &waiting->hit));
    Body *body = shard->rigid && stood ? shard->rigid->body : NULL;
    if (body && waiting->hit.kind == HIT_BOMB) {
        Random random = random_from(mix_seeds(waiting->blast.seed, index));
        brz_push_by_blast(structure->stage->physics, &waiting->blast, body, &random);
    } else if (body) {
        Hit share = waiting->hit;
        share.impulse /= share.tag_count;
        brz_push_late_pieces(structure->stage, &share, &body, 1);
    }
    return BRZ_OK;
}

static brz_status deal_with(Structure *structure, WaitingShard waiting) {
    const Shard *shard = &structure->shards.items[waiting.index];
    if (!shard->carrier) {
        return BRZ_OK;
    }
    if (waiting.hit > 0) {
        return hit_late(structure, waiting.index, &structure->backlog->hits.items[waiting.hit - 1]);
    }
    return shard->phase == BRZ_SHARD_CLUSTERED && shard->rigid->phase == BRZ_RIGID_WHOLE
               ? brz_loosen_shard(structure, waiting.index, BRZ_CAUSE_CONNECTIVITY)
               : BRZ_OK;
}

static brz_status work_off(Arena *arena, void *data) {
    Structure *structure = data;
    Backlog *backlog = structure->backlog;
    uint32_t count = backlog->shards.count, done = 0;
    WaitingShard *all = SCRATCH(arena, WaitingShard, count);
    Keyed *order = SCRATCH(arena, Keyed, count);
    for (uint32_t i = 0; i < count; i++) {
        all[i] = backlog->shards.items[i];
        order[i] = (Keyed){(uint64_t)smaller(1e3 * all[i].distance, UINT32_MAX), i};
    }
    brz_sort_keyed(arena, order, count);
    for (; done < count && (done < LEAST_SHARDS || work_left(&structure->stage->budget) > 0);
         done++) {
        brz_warn_of_structure(structure, deal_with(structure, all[order[done].item]));
    }
    for (backlog->shards.count = 0; done < count; done++) {
        ARRAY_APPEND(&backlog->shards, all[order[done].item]);
    }
    return BRZ_OK;
}

brz_status brz_work_off_backlog(Structure *structure) {
    if (!structure->backlog) {
        return BRZ_OK;
    }
    TRY(brz_arena_run(&context_of_structure(structure)->scratch, work_off, structure));
    brz_tidy_carriers(structure, false);
    put_off_work(&structure->stage->budget, structure->backlog->shards.count);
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
    }
}
