#ifndef BRZ_BENCH_STRUCTURE_COUNTED_H
#define BRZ_BENCH_STRUCTURE_COUNTED_H

#include "base/context.h"
#include "support/check.h"

static inline void start_counted_context(Context *context, Ledger *ledger) {
    *ledger = (Ledger){0};
    brz_world_def def = world_def_with_ledger(ledger);
    brz_context_init(context);
    brz_context_configure(context, &def);
}

#endif
