/* What demolitions cost, and what Rigids do when the world's budget runs short. */
#ifndef BRZ_RIGID_THRIFT_H
#define BRZ_RIGID_THRIFT_H

#include "rigid/judge.h"

/* prepare.c: the fracture job that both caching and the budget use. */
brz_status brz_start_cutting(Rigid *rigid, const Order *order, bool is_coarse);
brz_status brz_go_on_cutting(Rigid *rigid, uint32_t cells);

/* What is still to be done for the order: the cutting alone, and all of it. */
double brz_work_to_cut(const Rigid *rigid, const Order *order);
double brz_work_to_break(const Rigid *rigid, const Order *order);
/* Does as much of the cutting as there is work left for. False if it cannot be divided. */
bool brz_cut_in_instalments(Rigid *rigid, const Order *order);

/* Whether contact->other would carry on through a Rigid that waits: under a budget, if it runs into
 * the Rigid and not the other way about. */
bool brz_may_carry_on(const Stage *stage, const Contact *contact);
/* Whether a Rigid that has an order keeps a contact from the solver. */
bool brz_lets_pass(const Rigid *rigid, const Contact *contact, bool would_break);
/* For an order that waits while its hitter carries on: takes from the hitter what the pieces would
 * have taken, and leaves that in order->hit for them. */
void brz_charge_in_advance(Rigid *rigid, Order *order);

/* Turns small moving pieces into effects, while debris takes more than its share. */
void brz_shed_crumbs(Stage *stage);

#endif
