#include "impact/hit.h"

uint32_t brz_group_found(Arena *arena, const FoundList *found, Reached **reached) {
    Found *parts = SCRATCH(arena, Found, found->count);
    uint32_t *tags = SCRATCH(arena, uint32_t, found->count);
    *reached = SCRATCH(arena, Reached, found->count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < found->count; i++) {
        parts[i] = found->items[i];
        tags[i] = parts[i].tag;
        if (i == 0 || parts[i].body != parts[i - 1].body) {
            (*reached)[count++] = (Reached){{parts[i].body->handle}, &parts[i], &tags[i], 0};
        }
        (*reached)[count - 1].count++;
    }
    return count;
}

void brz_deliver_hit(Stage *stage, const Reached *reached, Hit hit) {
    Body *body = brz_find_body(stage->physics, reached->body);
    if (body && !body->is_leaving && body->role && body->role->hit && !stage->gate.is_follower) {
        hit.tags = reached->tags;
        hit.tag_count = reached->count;
        brz_warn(stage, body->role->hit(body, &hit), (brz_event){.source = hit.source});
    }
}
