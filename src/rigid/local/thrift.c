/* What local damage does when the world's budget runs short: a hole has larger pieces, and a
 * blast's hole waits. A round or a body goes on at once, so its hole cannot wait. */
#include "rigid/local/internal.h"

#include "impact/backlog.h"

/* Pieces grow by no more than this, and so become an eighth as many. */
#define MOST_COARSENING 2.0
/* The share of the budget that a hole may always take, and that a blast's hole waits for. */
#define LEAST_SHARE 0.2

static double work_for_pieces(double count) {
    return WORK_PER_HOLE + count * (WORK_PER_CHIP + WORK_PER_NEW_BODY);
}

void brz_fit_bite_to_budget(Stage *stage, Bite *bite) {
    const Budget *budget = &stage->budget;
    double size = bite->piece_size;
    double layers = larger((bite->end + smaller(bite->start, 0)) / size, 1);
    double work = work_for_pieces(brz_bite_area(bite) / (size * size) * layers);
    double excess = work / larger(work_left(budget), LEAST_SHARE * budget->def.work);
    if (bite->shape != BITE_KERF && excess > 1) {
        double growth = layers > MOST_COARSENING ? brz_cube_root(excess) : sqrt(excess);
        double radius = sqrt(brz_bite_area(bite) / PI);
        bite->piece_size =
            (float)larger(size, smaller(size * smaller(growth, MOST_COARSENING), 0.9 * radius));
    }
}

/* The bodies of the pieces count for themselves. */
void brz_pay_for_bite(Stage *stage, const Carved *carved) {
    spend_work(&stage->budget, WORK_PER_HOLE + carved->pieces.count * WORK_PER_CHIP);
}

static bool has_work_for_hole(const Budget *budget) {
    return can_afford(budget, LEAST_SHARE * budget->def.work);
}

static Hit hit_in_frame(Hit hit, Pose frame) {
    hit.point = pose_apply(frame, hit.point);
    hit.origin = pose_apply(frame, hit.origin);
    hit.direction = quat_rotate(frame.rotation, hit.direction);
    return hit;
}

brz_status brz_put_off_hole(Rigid *rigid, const Hit *hit, bool *waits) {
    Stage *stage = stage_of(rigid);
    *waits = hit->blast && rigid->body && !has_work_for_hole(&stage->budget);
    if (!*waits) {
        return BRZ_OK;
    }
    Hit kept = hit_in_frame(lasting_hit(*hit), pose_inverse(brz_pose_of_rigid(rigid)));
    kept.tag_count = 0;
    return ARRAY_PUSH(stage->context, &local_of(rigid)->waiting_hits, kept) ? brz_watch_rigid(rigid)
                                                                            : BRZ_ERROR_MEMORY;
}

static uint32_t count_waiting(const Rigid *rigid) {
    return rigid && local_of(rigid) ? local_of(rigid)->waiting_hits.count : 0;
}

static void take_waiting_hit(Rigid *rigid) {
    Stage *stage = stage_of(rigid);
    Local *local = local_of(rigid);
    Hit *hits = local->waiting_hits.items;
    Hit hit = hit_in_frame(hits[0], brz_pose_of_rigid(rigid));
    memmove(hits, hits + 1, --local->waiting_hits.count * sizeof *hits);
    local->last_step = UINT64_MAX; /* or it could pass for a hit that has counted already */
    brz_event subject = event_about(rigid, BRZ_EVENT_WARNING, brz_cause_of_hit(&hit));
    brz_warn(stage, brz_hit_locally(rigid, &hit), subject);
}

/* A blast reaches the nearest first, and they are watched in that order. A hole may free any Rigid.
 */
static brz_status take_waiting_hits(Arena *arena, void *data) {
    Stage *stage = data;
    const RigidList *watched = &stage->rigids->watched;
    ARRAY(uint64_t) handles = {0};
    for (uint32_t i = 0; i < watched->count; i++) {
        for (uint32_t k = count_waiting(watched->items[i]); k > 0; k--) {
            SCRATCH_PUSH(arena, &handles, watched->items[i]->handle);
        }
    }
    uint32_t done = 0;
    for (; done < handles.count && (done == 0 || has_work_for_hole(&stage->budget)); done++) {
        Rigid *rigid = brz_handle_find(stage->context, &brz_rigid_kind, handles.items[done]);
        if (count_waiting(rigid) > 0) {
            take_waiting_hit(rigid);
        }
    }
    put_off_work(&stage->budget, handles.count - done);
    return BRZ_OK;
}

void brz_take_waiting_hits(Stage *stage) {
    if (stage->has_local_damage) {
        brz_warn(stage, brz_arena_run(&stage->context->scratch, take_waiting_hits, stage),
                 (brz_event){0});
    }
}

void brz_archive_waiting_hits(Archive *archive, Local *local) {
    ARCHIVE_ARRAY(archive, &local->waiting_hits, 20);
    for (uint32_t i = 0; i < local->waiting_hits.count; i++) {
        brz_archive_hit(archive, &local->waiting_hits.items[i]);
        ARCHIVE_CHECK(archive, local->waiting_hits.items[i].kind == HIT_BOMB,
                      "a hole waits that is not a blast's");
    }
}
