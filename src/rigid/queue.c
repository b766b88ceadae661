/* Orders to break. Each runs at once if the substep's budget of pieces allows, else in its turn. */
#include "rigid/internal.h"

static bool fits(const Rigids *rigids, uint32_t used, uint32_t pieces) {
    return used == 0 || (uint64_t)used + pieces <= rigids->limits.pieces_per_step;
}

static bool is_caching(const Rigid *rigid, const Order *order) {
    return order->plane_count == 0 && rigid->extras->job;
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
    Order *kept = ARRAY_RESERVE(context, &rigids->queue, 1) ? NEW(context, Order) : NULL;
    if (!kept) {
        return BRZ_ERROR_MEMORY;
    }
    *kept = *order;
    kept->is_passing = order->is_passing && has_turn;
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
    bool has_turn =
        !is_caching(rigid, order) && fits(rigids, rigids->pieces_promised, order->expected);
    if (has_turn && !defer) {
        return brz_carry_out_order(rigid, order);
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
    if (rigid->phase != BRZ_RIGID_BREAKING || !rigid->extras->order->is_passing) {
        return BRZ_OK;
    }
    Order order = dequeue(rigid);
    order.contact = contact;
    order.yield = yield;
    Stage *stage = stage_of(rigid);
    brz_event subject = event_about(rigid, BRZ_EVENT_WARNING, order.cause);
    brz_warn(stage, brz_carry_out_order(rigid, &order), subject);
    return BRZ_OK;
}

void brz_run_orders(Stage *stage) {
    Rigids *rigids = stage->rigids;
    bool is_blocked = false;
    for (uint32_t i = 0; i < rigids->queue.count; i++) {
        Rigid *rigid = rigids->queue.items[i];
        if (!rigid || is_caching(rigid, rigid->extras->order)) {
            continue;
        }
        const Order *waiting = rigid->extras->order;
        is_blocked = is_blocked || !fits(rigids, rigids->pieces_this_step, waiting->expected);
        if (is_blocked) {
            continue;
        }
        Order order = dequeue(rigid);
        brz_event subject = event_about(rigid, BRZ_EVENT_WARNING, order.cause);
        brz_warn(stage, brz_carry_out_order(rigid, &order), subject);
        brz_free(stage->context, order.planes);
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
