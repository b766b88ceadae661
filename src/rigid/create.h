/* How Rigids are made, reset and destroyed. */
#ifndef BRZ_RIGID_CREATE_H
#define BRZ_RIGID_CREATE_H

#include "rigid/rigid.h"
#include "stage/command.h"

extern const DefType brz_rigid_def_type;
/* Checks a caller's def. The settings come with one user. */
brz_status brz_make_rigid_settings(Stage *stage, const brz_rigid_def *def,
                                   RigidSettings **settings);
void brz_release_rigid_settings(RigidSettings *settings);

/* As the public call. An `id` of 0 takes one from the stage. */
brz_status brz_create_rigid(Stage *stage, const brz_rigid_def *def, uint64_t id, Rigid **rigid);
/* An initialized mesh root with no children, at the def's pose; the def needs no geometry. */
brz_status brz_create_empty_root(Stage *stage, const brz_rigid_def *def, uint64_t id, Rigid **root);
/* A child of a root, initialized and shown, with no body yet: stow or unstow it. */
brz_status brz_add_member(Rigid *root, const RigidForm *form, Rigid **member);
/* A Rigid of its own from geometry that the caller has prepared; `form->pose` is in the world. It
 * is initialized and shown, with no body yet. */
brz_status brz_create_rigid_from_form(RigidSettings *settings, const RigidForm *form, uint64_t id,
                                      Rigid **rigid);
brz_status brz_edit_rigid(Rigid *rigid, const brz_rigid_def *def);
/* With `make_bodies` off, it and its children are left with no bodies, ready to be stowed. */
brz_status brz_initialize_rigid(Rigid *rigid, bool make_bodies);
brz_status brz_reset_rigid(Rigid *rigid, uint32_t keep);

void brz_destroy_rigid(Rigid *rigid);
/* All that it has broken into, however deep. */
void brz_destroy_pieces(Rigid *rigid);
/* The same for the first `count` Rigids of the thing whose id is `maker`, where those have been
 * destroyed and their pieces have not. It visits every Rigid. */
void brz_destroy_orphans(Stage *stage, uint64_t maker, uint32_t count);
/* Issues an initialization, a removal or a destruction. */
brz_status brz_command_rigid(Rigid *rigid, CommandKind kind, brz_cause cause);
/* The Rigids with these settings break into so many pieces, by a pattern that suits a piece. */
void brz_set_piece_amount(RigidSettings *settings, uint32_t amount);

#endif
