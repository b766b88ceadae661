/* Local damage in snapshots. */
#include "rigid/local/internal.h"

#include "fracture/carve/save.h"
#include "rigid/save.h"

#include <float.h>

static void archive_first_form(Archive *archive, FirstForm *first) {
    brz_archive_held_mesh(archive, &first->mesh);
    if (first->mesh) {
        brz_archive_held_collider(archive, &first->collider);
        ARCHIVE_SCALE(archive, first->scale);
        ARCHIVE_VECTOR(archive, first->centre);
        ARCHIVE_VAST_VECTOR(archive, first->moments);
        ARCHIVE_ROTATION(archive, first->axes);
        ARCHIVE_REAL(archive, first->volume, DBL_MIN, VAST);
        ARCHIVE_AMOUNT(archive, first->own_mass);
        ARCHIVE_AMOUNT(archive, first->mean_density);
    }
}

static void archive_clearing(Archive *archive, Clearing *clearing) {
    Bite *bite = &clearing->bite;
    ARCHIVE_PAST_TIME(archive, clearing->born);
    ARCHIVE_VECTOR(archive, bite->origin);
    ARCHIVE_DIRECTION(archive, bite->axis);
    ARCHIVE_DIRECTION(archive, bite->across);
    brz_archive_floats(archive, "reach", bite->reach, BITE_SIDES);
    ARCHIVE_NUMBER(archive, bite->start);
    ARCHIVE_NUMBER(archive, bite->end);
    ARCHIVE_AMOUNT(archive, bite->piece_size);
    ARCHIVE_UINT(archive, bite->shape, BITE_KERF);
    ARCHIVE_UINT(archive, bite->pattern, BITE_COURSES);
}

static void archive_annex(Archive *archive, Rigid *rigid, Annex *annex) {
    brz_archive_visual(archive, &annex->visual);
    brz_archive_held_mesh(archive, &annex->visual.mesh);
    brz_archive_held_collider(archive, &annex->collider);
    annex->visual.body = annex->body = brz_archive_body(archive, annex->body);
    annex->visual.rigid.bits = rigid->handle;
    ARCHIVE_CHECK(archive, !annex->body == !annex->collider, "a batch has a collider and no body");
    if (annex->body) {
        brz_claim_body(archive, annex->body, false, NULL, rigid);
    }
}

static void finish_annexes(Archive *archive, void *object) {
    (void)archive;
    const Rigid *rigid = object;
    if (is_carved(rigid)) {
        brz_note_harm(object, box_empty());
    }
    for (uint32_t i = 0; i < local_of(rigid)->annexes.count; i++) {
        Annex *annex = local_of(rigid)->annexes.items[i];
        if (annex) {
            annex->visual.user_data = def_of(rigid)->user_data;
        }
    }
}

static void release_plan(Archive *archive, void *plan) {
    brz_release_plan(archive->context, plan);
}

void brz_archive_local(Archive *archive, Rigid *rigid) {
    Local *local = local_of(rigid);
    ARCHIVE_CHECK(archive,
                  def_of(rigid)->demolition == BRZ_DEMOLITION_LOCAL && rigid->visual.mesh &&
                      rigid->handle != 0 && rigid->phase != BRZ_RIGID_INERT,
                  "a Rigid has local damage that it cannot have");
    ARCHIVE_POSE(archive, local->frame);
    ARCHIVE_ARRAY(archive, &local->zones, 8);
    for (uint32_t i = 0; i < local->zones.count; i++) {
        ARCHIVE_POSE(archive, local->zones.items[i].pose);
        ARCHIVE_VECTOR_IN(archive, local->zones.items[i].half_extents, 0, HUGE_VALUE);
        ARCHIVE_BOOL(archive, local->zones.items[i].holds);
    }
    brz_archive_carving(archive, &local->carving);
    if (is_carved(rigid)) {
        archive_first_form(archive, &local->first);
        ARCHIVE_CHECK(archive, !local->first.mesh == rigid->is_piece,
                      "a damaged Rigid has no first form");
        ARCHIVE_CHECK(archive, local->carving.chunk_count > 0 || !is_whole(rigid),
                      "a whole Rigid has no chunks");
        ARCHIVE_INDEX(archive, local->worn, local->carving.batches.count);
        ARCHIVE_U32(archive, local->bites_taken);
        ARCHIVE_U32(archive, local->pieces_made);
        ARCHIVE_BOOL(archive, local->is_stale);
        ARCHIVE_ARRAY(archive, &local->clearings, 40);
        ARCHIVE_ARRAY(archive, &local->annexes, 1);
        ARCHIVE_CHECK(archive, local->annexes.count <= local->carving.batches.count,
                      "a Rigid has more bodies than batches");
    }
    for (uint32_t i = 0; i < local->clearings.count; i++) {
        archive_clearing(archive, &local->clearings.items[i]);
    }
    for (uint32_t i = 0; i < local->annexes.count; i++) {
        if (ARCHIVE_OPTIONAL(archive, local->annexes.items[i])) {
            archive_annex(archive, rigid, local->annexes.items[i]);
        }
    }
    brz_archive_waiting_hits(archive, local);
    brz_archive_duty(archive, ON_SUCCESS, finish_annexes, rigid);
    /* The world's own plan is found again if the mesh has a key. */
    ARCHIVE_BOOL(archive, local->is_prepared);
    if (is_loading(archive) && local->is_prepared && !rigid->is_piece) {
        bool is_first = !is_carved(rigid);
        brz_archive_require(
            archive,
            brz_take_plan(archive->context, is_first ? rigid->visual.mesh : local->first.mesh,
                          is_first ? rigid->visual.scale : local->first.scale, &local->plan));
        brz_archive_duty(archive, ON_FAILURE, release_plan, local->plan);
    }
}
