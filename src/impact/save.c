#include "impact/save.h"

static void archive_screw(Archive *archive, Screw *screw) {
    ARCHIVE_VAST_VECTOR(archive, screw->linear);
    ARCHIVE_VAST_VECTOR(archive, screw->angular);
}

/* A body that sleeps reports no contacts, so its weight would not be found again. */
void brz_archive_burdens(Archive *archive, Burdens *burdens, uint32_t node_count) {
    uint32_t count = brz_archive_count(archive, burdens->all.count, 18);
    if (is_loading(archive)) {
        bool has_room = ARRAY_RESERVE(archive->context, &burdens->all, count) &&
                        ARRAY_RESERVE(archive->context, &burdens->firsts, node_count);
        brz_archive_require(archive, has_room ? BRZ_OK : BRZ_ERROR_MEMORY);
        while (burdens->firsts.count < node_count) {
            ARRAY_APPEND(&burdens->firsts, NO_INDEX);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        Burden *burden = &burdens->all.items[i];
        if (is_loading(archive)) {
            ARRAY_APPEND(&burdens->all, (Burden){0});
        }
        brz_archive_handle(archive, &burden->body.bits);
        ARCHIVE_INDEX(archive, burden->node, node_count);
        archive_screw(archive, &burden->load);
        archive_screw(archive, &burden->impulse);
        ARCHIVE_BOOL(archive, burden->is_pressed);
        if (is_loading(archive)) {
            burden->next = burdens->firsts.items[burden->node];
            burdens->firsts.items[burden->node] = i;
        }
    }
}

/* An impact may be over before the solver is. */
static void archive_waiting_loads(Archive *archive, Statics *statics, uint32_t node_count) {
    uint32_t count;
    const NodeLoad *loads = brz_waiting_loads(statics, &count);
    count = brz_archive_count(archive, count, 7);
    for (uint32_t i = 0; i < count; i++) {
        NodeLoad load = is_loading(archive) ? (NodeLoad){0} : loads[i];
        ARCHIVE_INDEX(archive, load.node, node_count);
        archive_screw(archive, &load.load);
        if (is_loading(archive)) {
            bool has_room = ARRAY_PUSH(archive->context, &statics->next_loads, load);
            brz_archive_require(archive, has_room ? BRZ_OK : BRZ_ERROR_MEMORY);
            statics->next_total += v3_length(load.load.linear);
        }
    }
}

void brz_archive_condition(Archive *archive, BondCondition *condition) {
    if (brz_archive_flag(archive, condition->strengthening != 1)) {
        ARCHIVE_REAL(archive, condition->strengthening, 1, 2 * HUGE_VALUE);
    }
    ARCHIVE_UINT(archive, condition->phase, BOND_YIELDED);
    if (condition->phase != BOND_WHOLE) {
        ARCHIVE_REAL(archive, condition->holding, SOFTEST, 1);
        ARCHIVE_REAL(archive, condition->turning, SOFTEST, 1);
        ARCHIVE_NUMBER(archive, condition->pivot[0]);
        ARCHIVE_NUMBER(archive, condition->pivot[1]);
    }
}

void brz_archive_statics(Archive *archive, Statics *statics) {
    const Graph *graph = statics->stress->graph;
    brz_archive_burdens(archive, &statics->burdens, graph->node_count);
    archive_waiting_loads(archive, statics, graph->node_count);
    for (uint32_t i = 0; archive->version >= 2 && i < graph->bond_count; i++) {
        brz_archive_condition(archive, &statics->stress->conditions[i]);
    }
}
