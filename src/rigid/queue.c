/* Orders to break. Each runs at once if the substep's limit on pieces and the world's budget allow,
 * else in its turn. */
#include "rigid/internal.h"
#include "rigid/local/internal.h"
#include "rigid/thrift.h"

static bool fits(const Rigids *rigids, uint32_t used, uint32_t pieces) {
    return used == 0 || (uint64_t)used + pieces <= rigids->limits.pieces_per_step;
}

static bool is_caching(const Rigid *rigid, const Order *order) {
    return order->plane_count == 0 && rigid->extras->job &&
           def_of(rigid)->caching != BRZ_CACHING_OFF;
}

static bool needs_caching(const Rigid *rigid, const Order *order) {
    const brz_rigid_def *def = def_of(rigid);
    return (def->caching != BRZ_CACHING_OFF || def->skip_first_demolition) &&
           order->plane_count == 0 && rigid->object == BRZ_OBJECT_MESH &&
           !(rigid->extras && (rigid->extras->prepared || rigid->extras->job));
}

bool brz_order_only_prepares(const Rigid *rigid, const Order *order) {
    return def_of(rigid)->skip_first_demolition && order->cause != BRZ_CAUSE_CALL &&
           needs_caching(rigid, order);
}

static brz_status enqueue(Rigid *rigid, const Order *order, bool has_turn) {
    Context *context = stage_of(rigid)->context;
    Rigids *rigids = stage_of(rigid)->rigids;
    Budget *budget = &stage_of(rigid)->budget;
    Order *kept = ARRAY_RESERVE(context, &rigids->queue, 1) ? NEW(context, Order) : NULL;
    if (!kept) {
        return BRZ_ERROR_MEMORY;
    }
    *kept = *order;
    kept->is_passing = order->is_passing && has_turn;
    kept->is_yielding = order->is_yielding && !has_turn;
    budget->promised += kept->is_passing ? brz_work_to_break(rigid, order) : 0;
    kept->is_late = true;
    kept->slot = rigids->queue.count;
    ARRAY_APPEND(&rigids->queue, rigid);
    rigids->pieces_promised += order->expected;
    rigid->extras->order = kept;
    rigid->phase = BRZ_RIGID_BREAKING;
    return BRZ_OK;
}

typedef struct Preparation {
    Rigid *rigid;
    const Order *order;
} Preparation;

static brz_status prepare(void *subject, Command *command) {
    (void)command;
    const Preparation *preparation = subject;
    return brz_start_caching(preparation->rigid, preparation->order);
}

static brz_status carry_out(Rigid *rigid, const Order *order) {
    spend_work(&stage_of(rigid)->budget, brz_work_to_cut(rigid, order));
    return brz_carry_out_order(rigid, order);
}

static bool is_affordable(const Rigid *rigid, const Order *order) {
    return brz_work_to_break(rigid, order) <= work_left(&stage_of(rigid)->budget);
}

static brz_status run_or_enqueue(Rigid *rigid, const Order *order, bool defer, bool *is_kept) {
    Rigids *rigids = stage_of(rigid)->rigids;
    if (!brz_extras_of(rigid)) {
        return BRZ_ERROR_MEMORY;
    }
    if (needs_caching(rigid, order)) {
        bool only_prepares = brz_order_only_prepares(rigid, order);
        TRY(brz_issue_command(stage_of(rigid),
                              brz_command_of_order(rigid, COMMAND_PREPARATION, order), prepare,
                              &(Preparation){rigid, order}));
        if (only_prepares) {
            return BRZ_OK;
        }
    }
    bool has_turn = !is_caching(rigid, order) &&
                    fits(rigids, rigids->pieces_promised, order->expected) &&
                    is_affordable(rigid, order);
    if (has_turn && !defer) {
        return carry_out(rigid, order);
    }
    TRY(enqueue(rigid, order, has_turn));
    *is_kept = true;
    return BRZ_OK;
}

brz_status brz_place_order(Rigid *rigid, const Order *order, bool defer) {
    Context *context = stage_of(rigid)->context;
    bool is_kept = false;
    brz_status status = run_or_enqueue(rigid, order, defer, &is_kept);
    if (!is_kept) {
        brz_free(context, order->planes);
    }
    return status;
}

static Order dequeue(Rigid *rigid) {
    Rigids *rigids = stage_of(rigid)->rigids;
    Order order = *rigid->extras->order;
    brz_free(stage_of(rigid)->context, rigid->extras->order);
    rigid->extras->order = NULL;
    rigid->phase = BRZ_RIGID_WHOLE;
    rigids->queue.items[order.slot] = NULL;
    rigids->pieces_promised -= order.expected;
    return order;
}

void brz_cancel_order(Rigid *rigid) {
    if (rigid->extras && rigid->extras->order) {
        brz_free(stage_of(rigid)->context, dequeue(rigid).planes);
    }
}

brz_status brz_yield_rigid(Rigid *rigid, const Contact *contact, Yield *yield) {
    if (is_local(rigid)) {
        return brz_yield_locally(rigid, contact, yield);
    }
    if (rigid->phase != BRZ_RIGID_BREAKING || !rigid->extras->order->is_passing) {
        return BRZ_OK;
    }
    Order order = dequeue(rigid);
    order.contact = contact;
    order.yield = yield;
    Stage *stage = stage_of(rigid);
    stage->budget.promised = larger(stage->budget.promised - brz_work_to_break(rigid, &order), 0);
    brz_event subject = event_about(rigid, BRZ_EVENT_WARNING, order.cause);
    brz_warn(stage, carry_out(rigid, &order), subject);
    return BRZ_OK;
}

/* Whether the order can be finished now. If not, it is brought as far as the budget allows. */
static bool gets_ready(Rigid *rigid, const Order *order) {
    const Budget *budget = &stage_of(rigid)->budget;
    if (is_affordable(rigid, order)) {
        return true;
    }
    bool is_unfinished = brz_cut_in_instalments(rigid, order) && !rigid->extras->prepared;
    return !is_unfinished && can_afford(budget, brz_work_to_break(rigid, order));
}

static void run_order(Stage *stage, Rigid *rigid) {
    Order order = dequeue(rigid);
    brz_event subject = event_about(rigid, BRZ_EVENT_WARNING, order.cause);
    brz_warn(stage, carry_out(rigid, &order), subject);
    brz_free(stage->context, order.planes);
}

void brz_run_orders(Stage *stage) {
    Rigids *rigids = stage->rigids;
    bool is_blocked = false, is_short = false;
    stage->budget.promised = 0;
    for (uint32_t i = 0; i < rigids->queue.count; i++) {
        Rigid *rigid = rigids->queue.items[i];
        if (!rigid) {
            continue;
        }
        Order *waiting = rigid->extras->order;
        if (waiting->is_yielding && waiting->hit.impulse == 0) {
            brz_charge_in_advance(rigid, waiting);
        }
        if (is_caching(rigid, waiting)) {
            continue;
        }
        is_blocked = is_blocked || !fits(rigids, rigids->pieces_this_step, waiting->expected);
        if (is_short && !is_blocked) {
            (void)brz_cut_in_instalments(rigid, waiting); /* with what the first could not use */
        }
        if (is_blocked || is_short || !gets_ready(rigid, waiting)) {
            is_short = is_short || !is_blocked;
            put_off_work(&stage->budget, is_short);
            continue;
        }
        run_order(stage, rigid);
    }
}

void brz_renew_budget(Stage *stage) {
    Rigids *rigids = stage->rigids;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < rigids->queue.count; i++) {
        Rigid *rigid = rigids->queue.items[i];
        if (rigid) {
            rigid->extras->order->slot = kept;
            rigid->extras->order->is_passing = false;
            rigids->queue.items[kept++] = rigid;
        }
    }
    rigids->queue.count = kept;
    rigids->counters.pieces_last_step = rigids->pieces_this_step;
    rigids->pieces_promised -= rigids->pieces_this_step;
    rigids->pieces_this_step = 0;
}
