#include "trigger/bomb.h"

#include "base/random.h"
#include "impact/backlog.h"

static const brz_bomb_def defaults = {.range = 5,
                                      .falloff = BRZ_FALLOFF_LINEAR,
                                      .impulse = 3000,
                                      .max_speed = 30,
                                      .damage = 100,
                                      .activates = 1};
static const DefField fields[] = {
    FIELD_ANY(brz_bomb_def, key, UINT64),
    FIELD_ANY(brz_bomb_def, seed, UINT64),
    FIELD_ANY(brz_bomb_def, position, DVEC3),
    FIELD(brz_bomb_def, range, FLOAT, TINY, HUGE_VALUE),
    FIELD(brz_bomb_def, falloff, UINT, 0, BRZ_FALLOFF_QUADRATIC),
    FIELD(brz_bomb_def, impulse, FLOAT, 0, HUGE_VALUE),
    FIELD(brz_bomb_def, max_speed, FLOAT, 0, HUGE_VALUE),
    FIELD(brz_bomb_def, variation, FLOAT, 0, 1),
    FIELD(brz_bomb_def, spin, FLOAT, 0, HUGE_VALUE),
    FIELD(brz_bomb_def, damage, FLOAT, 0, HUGE_VALUE),
    FIELD(brz_bomb_def, delay, FLOAT, 0, HUGE_VALUE),
    FIELD_ANY(brz_bomb_def, mask, BITS),
    FIELD_ANY(brz_bomb_def, shielding, BOOL),
    FIELD_ANY(brz_bomb_def, activates, BOOL),
};
const DefType brz_bomb_def_type = DEF_TYPE(brz_bomb_def, defaults, fields);
const HandleKind brz_bomb_kind = {"bomb", NULL};

void brz_follow_carrier(const Stage *stage, Bomb *bomb) {
    Body *body = brz_find_body(stage->physics, bomb->def.body);
    if (body) {
        bomb->carrier = brz_read_body_pose(stage->physics, body);
    }
}

static brz_status go_off(Stage *stage, Bomb *bomb) {
    static const Falloff falloffs[] = {[BRZ_FALLOFF_NONE] = FALLOFF_NONE,
                                       [BRZ_FALLOFF_LINEAR] = FALLOFF_LINEAR,
                                       [BRZ_FALLOFF_QUADRATIC] = FALLOFF_QUADRATIC};
    const brz_bomb_def *def = &bomb->def;
    Blast blast = {.source = bomb->tool.handle,
                   .seed = mix_seeds(def->seed, bomb->uses++),
                   .origin = pose_apply(bomb->carrier, def->position),
                   .radius = def->range,
                   .falloff = falloffs[def->falloff],
                   .damage = def->damage,
                   .impulse = def->impulse,
                   .variation = def->variation,
                   .spin = def->spin,
                   .max_speed = def->max_speed,
                   .mask = def->mask,
                   .is_shielded = def->shielding,
                   .activates = def->activates};
    bomb->is_lit = false;
    brz_emit(stage, (brz_event){.kind = BRZ_EVENT_EXPLOSION,
                                .cause = BRZ_CAUSE_BOMB,
                                .id = bomb->tool.id,
                                .user_data = def->user_data,
                                .source = bomb->tool.handle,
                                .point = blast.origin,
                                .strength = def->range});
    return brz_order_blast(stage, &blast);
}

brz_status brz_light_bomb(Tools *bombs, Bomb *bomb) {
    Stage *stage = bombs->stage;
    if (bomb->is_lit) {
        return FAIL(stage->context, BRZ_ERROR_STATE, "the bomb is waiting out its delay already");
    }
    brz_follow_carrier(stage, bomb);
    bomb->is_lit = true;
    bomb->due = stage->time + bomb->def.delay;
    return bomb->def.delay > 0 ? BRZ_OK : go_off(stage, bomb);
}

static void burn_fuses(void *state, double time_step) {
    Tools *bombs = state;
    for (uint32_t i = 0; i < bombs->all.count; i++) {
        Bomb *bomb = (Bomb *)bombs->all.items[i];
        brz_follow_carrier(bombs->stage, bomb);
        if (bomb->is_lit && bomb->due < bombs->stage->time + time_step / 2) {
            brz_warn(bombs->stage, go_off(bombs->stage, bomb),
                     (brz_event){.source = bomb->tool.handle});
        }
    }
}

const Component brz_bomb_component = {.size = sizeof(Tools),
                                      .init = brz_init_tools,
                                      .free = brz_free_tools,
                                      .phases = {[PHASE_DAMAGE] = burn_fuses}};
