/* Whether a contact belongs to a collision that is going on, or begins another. One collision
 * brings many contacts: over several substeps, with several bodies of one wall, and with the pieces
 * of what it breaks. Whoever takes damage from it must count it once. */
#ifndef BRZ_IMPACT_ENCOUNTER_H
#define BRZ_IMPACT_ENCOUNTER_H

#include "stage/stage.h"

/* s without an approach after which a collision has ended. */
#define QUIET_TIME 0.05

/* What a collision is with. */
typedef struct Opponent {
    uint64_t family; /* see BodyRole.family; 0 for no one */
    Vec3 normal;     /* the way in which it pushes */
    bool is_immovable;
    bool is_breakable; /* or a piece of something that was */
} Opponent;

Opponent brz_size_up(const Stage *stage, const Contact *contact);
/* The normals must be in one frame. */
bool brz_is_same_opponent(const Opponent *first, const Opponent *later);

static inline bool has_fallen_quiet(double quiet, double time_step) {
    return quiet > 0 && quiet > QUIET_TIME - time_step / 2 - 1e-6;
}

/* For a thing that remembers one collision, the latest. */
typedef struct Encounter {
    Opponent opponent;
    double time; /* s; of its last approach */
} Encounter;

/* Notes an approach, and returns whether it begins a collision. */
bool brz_begins_collision(const Stage *stage, Encounter *latest, const Contact *contact);

struct Archive;
/* All of it but the family and the time, which older snapshots have in their own way. */
void brz_archive_encounter(struct Archive *archive, Encounter *encounter);

#endif
