#include "impact/encounter.h"

#include "base/archive.h"

/* The cosine of the widest angle between the normals of one collision. */
#define SAME_SIDE 0.7

Opponent brz_size_up(const Stage *stage, const Contact *contact) {
    Body *other = contact->other;
    const BodyRole *role = other->role;
    return (Opponent){.family = role && role->family ? role->family(other) : other->handle,
                      .normal = contact->normal,
                      .is_immovable = brz_read_body(stage->physics, other).mass <= 0,
                      .is_breakable = other->is_debris || (role && role->judge)};
}

/* A wall may be several bodies, and one that breaks becomes many. */
bool brz_is_same_opponent(const Opponent *first, const Opponent *later) {
    if (first->family == later->family) {
        return true;
    }
    bool is_same_kind =
        later->is_immovable ? first->is_immovable : first->is_breakable && later->is_breakable;
    return is_same_kind && v3_dot(first->normal, later->normal) > SAME_SIDE;
}

bool brz_begins_collision(const Stage *stage, Encounter *latest, const Contact *contact) {
    Opponent opponent = brz_size_up(stage, contact);
    /* The substeps in between are the quiet ones. */
    double quiet = stage->time - latest->time - stage->time_step;
    bool goes_on = latest->opponent.family != 0 && !has_fallen_quiet(quiet, stage->time_step) &&
                   (!contact->is_new || brz_is_same_opponent(&latest->opponent, &opponent));
    latest->time = stage->time;
    if (!goes_on) {
        latest->opponent = opponent;
    }
    return !goes_on;
}

void brz_archive_encounter(Archive *archive, Encounter *encounter) {
    if (archive->version >= 2 && brz_archive_flag(archive, encounter->opponent.family != 0)) {
        ARCHIVE_DIRECTION(archive, encounter->opponent.normal);
        ARCHIVE_BOOL(archive, encounter->opponent.is_immovable);
        ARCHIVE_BOOL(archive, encounter->opponent.is_breakable);
    }
}
