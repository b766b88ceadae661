#include "trigger/save.h"

#include "rigid/save.h"

/* `twin` is the tool that a load replaces with this one, or null. */
typedef void ToolFn(Archive *archive, void *tool, const void *twin);

static void archive_tools(Archive *archive, Tools *tools, const HandleKind *kind, size_t size,
                          ToolFn *archive_tool) {
    ARCHIVE_ARRAY(archive, &tools->all, 16);
    for (uint32_t i = 0; i < tools->all.count; i++) {
        Tool *tool = tools->all.items[i] = brz_archive_place(archive, tools->all.items[i], 1, size);
        ARCHIVE_U64(archive, tool->id);
        archive_tool(archive, tool,
                     brz_archive_identity(archive, kind, tool->id, tool, &tool->handle));
    }
}

static void archive_gun(Archive *archive, void *tool, const void *twin) {
    Gun *gun = tool;
    brz_archive_def(archive, &brz_gun_def_type, &gun->def);
    gun->def.user_data = twin ? ((const Gun *)twin)->def.user_data : gun->def.user_data;
    brz_archive_body_handle(archive, &gun->def.ignored);
    ARCHIVE_U64(archive, gun->random.state);
    ARCHIVE_VECTOR(archive, gun->origin);
    ARCHIVE_DIRECTION(archive, gun->direction);
    ARCHIVE_INDEX(archive, gun->rounds_left, gun->def.rounds);
    ARCHIVE_AMOUNT(archive, gun->next_round);
    ARCHIVE_CHECK(archive, gun->rounds_left == 0 || v3_length(gun->direction) > 0.99,
                  "one fires in no direction");
}

static void archive_bomb(Archive *archive, void *tool, const void *twin) {
    Bomb *bomb = tool;
    brz_archive_def(archive, &brz_bomb_def_type, &bomb->def);
    bomb->def.user_data = twin ? ((const Bomb *)twin)->def.user_data : bomb->def.user_data;
    brz_archive_body_handle(archive, &bomb->def.body);
    ARCHIVE_POSE(archive, bomb->carrier);
    ARCHIVE_U32(archive, bomb->uses);
    ARCHIVE_BOOL(archive, bomb->is_lit);
    ARCHIVE_AMOUNT(archive, bomb->due);
}

static void archive_blade(Archive *archive, void *tool, const void *twin) {
    (void)twin;
    Blade *blade = tool;
    brz_archive_def(archive, &brz_blade_def_type, &blade->def);
    brz_archive_body_handle(archive, &blade->def.body);
    brz_archive_require(archive, brz_check_blade_def(archive->context, &blade->def));
    ARCHIVE_POSE(archive, blade->pose);
    ARCHIVE_AMOUNT(archive, blade->ready_at);
    ARCHIVE_ARRAY(archive, &blade->wounds, 5);
    for (uint32_t i = 0; i < blade->wounds.count; i++) {
        brz_archive_handle(archive, &blade->wounds.items[i].body.bits);
        ARCHIVE_U32(archive, blade->wounds.items[i].tag);
    }
}

static void archive_travel(Archive *archive, Travel *travel) {
    ARCHIVE_ARRAY(archive, &travel->points, 3);
    for (uint32_t i = 0; i < travel->points.count; i++) {
        ARCHIVE_VECTOR(archive, travel->points.items[i]);
    }
    ARCHIVE_UINT(archive, travel->next, travel->points.count);
    ARCHIVE_CHECK(archive, travel->next > 0, "one travels from nowhere");
    ARCHIVE_AMOUNT(archive, travel->length);
    ARCHIVE_AMOUNT(archive, travel->passed_length);
    ARCHIVE_PAST_TIME(archive, travel->start_time);
    ARCHIVE_REAL(archive, travel->duration, DBL_MIN, VAST);
    ARCHIVE_AMOUNT(archive, travel->start_scale);
    ARCHIVE_AMOUNT(archive, travel->end_scale);
}

static void archive_activator(Archive *archive, void *tool, const void *twin) {
    (void)twin;
    Activator *activator = tool;
    brz_archive_def(archive, &brz_activator_def_type, &activator->def);
    brz_archive_body_handle(archive, &activator->def.body);
    ARCHIVE_POSE(archive, activator->pose);
    ARCHIVE_AMOUNT(archive, activator->scale);
    ARCHIVE_TALLY(archive, activator->activated_count);
    ARCHIVE_BOOL(archive, activator->travel.is_running);
    if (activator->travel.is_running) {
        archive_travel(archive, &activator->travel);
    }
    ARCHIVE_ARRAY(archive, &activator->meetings, 6);
    for (uint32_t i = 0; i < activator->meetings.count; i++) {
        Meeting *meeting = &activator->meetings.items[i];
        ARCHIVE_U64(archive, meeting->id);
        brz_archive_handle(archive, &meeting->rigid.bits);
        ARCHIVE_REAL(archive, meeting->due, 0, INFINITY);
    }
}

void brz_archive_guns(Archive *archive, void *state) {
    archive_tools(archive, state, &brz_gun_kind, sizeof(Gun), archive_gun);
}

void brz_archive_bombs(Archive *archive, void *state) {
    archive_tools(archive, state, &brz_bomb_kind, sizeof(Bomb), archive_bomb);
}

void brz_archive_blades(Archive *archive, void *state) {
    archive_tools(archive, state, &brz_blade_kind, sizeof(Blade), archive_blade);
}

void brz_archive_activators(Archive *archive, void *state) {
    archive_tools(archive, state, &brz_activator_kind, sizeof(Activator), archive_activator);
}
