#include "trigger/blade.h"

#include "impact/blast.h"
#include "impact/hit.h"

static const brz_blade_def defaults = {.pose.rotation.w = 1,
                                       .half_extents = {0.5F, 0.01F, 0.5F},
                                       .normal = {0, 1, 0},
                                       .cooldown = 0.2F};
static const DefField fields[] = {
    FIELD_ANY(brz_blade_def, key, UINT64),
    FIELD_ANY(brz_blade_def, pose, POSE),
    FIELD(brz_blade_def, half_extents, VEC3, 0, HUGE_VALUE),
    FIELD_ANY(brz_blade_def, normal, VEC3),
    FIELD(brz_blade_def, action, UINT, 0, BRZ_BLADE_DEMOLISH),
    FIELD_ANY(brz_blade_def, on_exit, BOOL),
    FIELD(brz_blade_def, cooldown, FLOAT, 0, HUGE_VALUE),
    FIELD(brz_blade_def, push, FLOAT, 0, HUGE_VALUE),
    FIELD(brz_blade_def, damage, FLOAT, 0, HUGE_VALUE),
    FIELD_ANY(brz_blade_def, mask, BITS),
};
const DefType brz_blade_def_type = DEF_TYPE(brz_blade_def, defaults, fields);
const HandleKind brz_blade_kind = {"blade", NULL};

static bool has_box(const brz_blade_def *def) {
    return v3_length(v3_widen(def->half_extents)) > 0;
}

brz_status brz_check_blade_def(Context *context, const brz_blade_def *def) {
    brz_vec3 half = def->half_extents;
    if (has_box(def) ? half.x == 0 || half.y == 0 || half.z == 0 : def->body.bits == 0) {
        return FAIL(context, BRZ_ERROR_ARGUMENT,
                    "brz_blade_def.half_extents must all be more than 0, or all 0 with a body");
    }
    return brz_check_direction(context, "brz_blade_def.normal", v3_widen(def->normal));
}

bool brz_locate_blade(const Stage *stage, const Blade *blade, Pose *pose) {
    Body *body = brz_find_body(stage->physics, blade->def.body);
    if (blade->def.body.bits != 0 && !(body && brz_read_body(stage->physics, body).in_world)) {
        return false;
    }
    *pose = body ? brz_read_body_pose(stage->physics, body) : pose_identity();
    if (has_box(&blade->def)) {
        *pose = pose_mul(*pose, pose_widen(blade->def.pose));
    }
    return true;
}

void brz_remove_blade(Tools *blades, Blade *blade) {
    ARRAY_FREE(blades->stage->context, &blade->wounds);
    brz_remove_tool(blades, &blade->tool);
}

typedef struct Stroke {
    Tools *blades;
    Blade *blade;
    Pose end;
} Stroke;

/* What the blade meets on its way from `start` to the stroke's end. */
static brz_status sweep(const Stroke *stroke, Vec3 start) {
    Physics *physics = stroke->blades->stage->physics;
    const brz_blade_def *def = &stroke->blade->def;
    FoundList *found = &stroke->blades->found;
    Probe probe = {.body = has_box(def) ? NULL : brz_find_body(physics, def->body),
                   .kind = SHAPE_BOX,
                   .size = v3_widen(def->half_extents),
                   .pose = {start, stroke->end.rotation},
                   .motion = v3_sub(stroke->end.position, start),
                   .layer = {0, def->mask}};
    TRY(brz_probe(physics, &probe, found));
    uint32_t kept = 0;
    for (uint32_t i = 0; i < found->count; i++) {
        if (found->items[i].body->handle != def->body.bits) {
            found->items[kept++] = found->items[i];
        }
    }
    found->count = kept;
    return BRZ_OK;
}

static brz_status note_wounds(const Stroke *stroke) {
    Blade *blade = stroke->blade;
    const FoundList *found = &stroke->blades->found;
    TRY(sweep(stroke, stroke->end.position));
    blade->wounds.count = 0;
    if (!ARRAY_RESERVE(stroke->blades->stage->context, &blade->wounds, found->count)) {
        return BRZ_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < found->count; i++) {
        ARRAY_APPEND(&blade->wounds, (Wound){{found->items[i].body->handle}, found->items[i].tag});
    }
    return BRZ_OK;
}

/* Keeps those of the found that the blade is not in, by its list of wounds. */
static void drop_wounded(const Blade *blade, FoundList *found) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < found->count; i++) {
        bool is_wounded = false;
        for (uint32_t w = 0; w < blade->wounds.count && !is_wounded; w++) {
            const Wound *wound = &blade->wounds.items[w];
            is_wounded = wound->body.bits == found->items[i].body->handle &&
                         wound->tag == found->items[i].tag;
        }
        if (!is_wounded) {
            found->items[kept++] = found->items[i];
        }
    }
    found->count = kept;
}

static double reach_of(const Stage *stage, const Blade *blade) {
    Body *body = brz_find_body(stage->physics, blade->def.body);
    return has_box(&blade->def) || !body
               ? v3_length(v3_widen(blade->def.half_extents))
               : v3_length(box_extent(brz_body_bounds(stage->physics, body))) / 2;
}

static void cut(const Stroke *stroke, const Reached *reached) {
    Stage *stage = stroke->blades->stage;
    const brz_blade_def *def = &stroke->blade->def;
    Pose plane = has_box(def) ? stroke->end : pose_mul(stroke->end, pose_widen(def->pose));
    Vec3 normal = v3_normalize(quat_rotate(plane.rotation, v3_widen(def->normal)));
    /* The plane lies where the blade was when it met the part. */
    Vec3 met =
        v3_lerp(stroke->blade->pose.position, stroke->end.position, reached->parts->fraction);
    Vec3 origin = v3_add(plane.position, v3_sub(met, stroke->end.position));
    Vec3 point = reached->parts->point;
    point = v3_add_scaled(point, normal, -v3_dot(v3_sub(point, origin), normal));
    brz_deliver_hit(stage, reached,
                    (Hit){.kind = HIT_BLADE,
                          .source = stroke->blade->tool.handle,
                          .point = point,
                          .direction = normal,
                          .damage = def->damage,
                          .origin = point,
                          .radius = reach_of(stage, stroke->blade),
                          .slices = def->action == BRZ_BLADE_SLICE,
                          .velocity.linear = v3_scale(normal, def->push)});
    Body *body = brz_find_body(stage->physics, reached->body);
    if (body && !body->is_leaving) {
        BodyState state = brz_read_body(stage->physics, body);
        double side = v3_dot(v3_sub(state.pose.position, point), normal) < 0 ? -0.5 : 0.5;
        brz_push_gently(stage->physics, body, v3_scale(normal, side * def->push * state.mass),
                        state.pose.position, def->push);
    }
}

static brz_status move_blade(Arena *arena, void *data) {
    const Stroke *stroke = data;
    Blade *blade = stroke->blade;
    Stage *stage = stroke->blades->stage;
    if (blade->def.on_exit) {
        /* What it has left is what it was in or passed through, and is in no more. */
        TRY(note_wounds(stroke));
    }
    TRY(sweep(stroke, blade->pose.position));
    drop_wounded(blade, &stroke->blades->found);
    Reached *reached;
    uint32_t count = stage->time < blade->ready_at
                         ? 0
                         : brz_group_found(arena, &stroke->blades->found, &reached);
    for (uint32_t i = 0; i < count; i++) {
        cut(stroke, &reached[i]);
        blade->ready_at = stage->time + blade->def.cooldown;
    }
    /* The halves that it has just made are around it, and it has not entered them. */
    return blade->def.on_exit ? BRZ_OK : note_wounds(stroke);
}

static void move_blades(void *state, double time_step) {
    (void)time_step;
    Tools *blades = state;
    for (uint32_t i = 0; i < blades->all.count; i++) {
        Stroke stroke = {.blades = blades, .blade = (Blade *)blades->all.items[i]};
        if (brz_locate_blade(blades->stage, stroke.blade, &stroke.end)) {
            brz_warn(blades->stage,
                     brz_arena_run(&blades->stage->context->scratch, move_blade, &stroke),
                     (brz_event){.source = stroke.blade->tool.handle});
            stroke.blade->pose = stroke.end;
        }
    }
}

static void free_blades(void *state) {
    Tools *blades = state;
    while (blades->all.count > 0) {
        brz_remove_blade(blades, (Blade *)blades->all.items[blades->all.count - 1]);
    }
    brz_free_tools(blades);
}

const Component brz_blade_component = {.size = sizeof(Tools),
                                       .init = brz_init_tools,
                                       .free = free_blades,
                                       .phases = {[PHASE_DAMAGE] = move_blades}};
