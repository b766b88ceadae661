#include "prop/replay.h"

#include "prop/prop.h"

void brz_note_death(const Prop *prop, const Blow *blow) {
    brz_note(prop->props->stage,
             &(Record){.kind = RECORD_DEATH,
                       .cause = blow->cause,
                       .id = prop->visual.id,
                       .point = v3_narrow(pose_unapply(prop->death_pose, blow->point)),
                       .direction = v3_narrow(blow->impulse)});
}

static brz_status replay_death(Prop *prop, const Record *record) {
    Stage *stage = prop->props->stage;
    if (prop->phase == PROP_DEAD) {
        return brz_refuse_record(stage, record, "it is dead already here");
    }
    BodyState state = brz_read_body(stage->physics, prop->body);
    Blow blow = {.cause = record->cause,
                 .point = pose_apply(brz_pose_of_prop(prop), v3_widen(record->point)),
                 .impulse = v3_widen(record->direction),
                 .contact.pose = state.pose,
                 .velocity = state.velocity};
    return brz_kill_prop(prop, &blow);
}

static brz_status replay_expiry(Prop *prop, const Record *record) {
    for (uint32_t i = 0; i < record->index_count; i++) {
        uint32_t index = record->indices[i];
        if (index >= prop->piece_count || prop->pieces[index].role != BRZ_PROP_PARTICLE) {
            return brz_refuse_record(prop->props->stage, record, "it lacks that particle here");
        }
    }
    for (uint32_t i = 0; i < record->index_count; i++) {
        brz_remove_piece(prop, &prop->pieces[record->indices[i]]);
    }
    return BRZ_OK;
}

brz_status brz_replay_on_props(Props *props, const Record *record, bool *is_found) {
    for (uint32_t i = 0; props && i < props->all.count; i++) {
        Prop *prop = props->all.items[i];
        if (prop->visual.id == record->id) {
            *is_found = true;
            return record->kind == RECORD_DEATH    ? replay_death(prop, record)
                   : record->kind == RECORD_EXPIRY ? replay_expiry(prop, record)
                                                   : brz_reset_prop(prop);
        }
    }
    return BRZ_OK;
}
