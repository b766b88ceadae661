/* Fields of a Rigid's def that are set, and can do nothing on the kind of thing that it makes. Each
 * gets a warning by name. */
#ifndef BRZ_RIGID_IGNORED_H
#define BRZ_RIGID_IGNORED_H

#include "rigid/rigid.h"

/* Once it has been initialized. */
void brz_warn_of_ignored_fields(const Rigid *rigid);
/* As it joins a structure, or with `in_cluster` a cluster. For a root, it speaks of the children.
 */
void brz_warn_of_ignored_shard_fields(const Rigid *rigid, bool in_cluster);

#endif
