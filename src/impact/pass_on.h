/* How a hitter carries on through what it has broken. */
#ifndef BRZ_IMPACT_PASS_ON_H
#define BRZ_IMPACT_PASS_ON_H

#include "stage/stage.h"

/* After a contact was kept from the solver and `pieces` took the place of contact->body: spends
 * `energy` between the hitter and the pieces near the contact, and pushes those in its way. What
 * the hitter lost is reported to its role's `touched`. */
brz_status brz_pass_on_impact(Stage *stage, const Contact *contact, double energy,
                              Body *const *pieces, uint32_t count);

#endif
