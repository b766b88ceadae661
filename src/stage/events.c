#include "stage/events.h"

#include <string.h>

static bool make_room(Context *context, EventQueue *queue) {
    if (queue->count >= queue->limit) {
        return false;
    }
    if (queue->count < queue->capacity) {
        return true;
    }
    uint32_t capacity = queue->capacity > 0 ? 2 * queue->capacity : 64;
    QueuedEvent *ring = NEW_ARRAY(context, QueuedEvent, capacity);
    if (!ring) {
        return false;
    }
    for (uint32_t i = 0; i < queue->count; i++) {
        ring[i] = queue->ring[(queue->first + i) & (queue->capacity - 1)];
    }
    brz_free(context, queue->ring);
    queue->ring = ring;
    queue->first = 0;
    queue->capacity = capacity;
    return true;
}

static size_t text_size(const char *text) {
    return text && *text ? strlen(text) + 1 : 0;
}

/* Copies `size` bytes to the cursor and returns the copy, or `otherwise` if there are none. */
static const void *keep(char **cursor, const void *bytes, size_t size, const void *otherwise) {
    if (size == 0) {
        return otherwise;
    }
    char *copy = memcpy(*cursor, bytes, size);
    *cursor += size;
    return copy;
}

static bool copy_event(Context *context, const brz_event *event, QueuedEvent *copy) {
    size_t pieces = event->piece_count * sizeof *event->pieces;
    size_t points = event->point_count * sizeof *event->points;
    size_t name = text_size(event->name);
    size_t effect = text_size(event->effect);
    size_t other_name = text_size(event->other_name);
    size_t size = pieces + points + name + effect + other_name;
    *copy = (QueuedEvent){*event, size > 0 ? brz_allocate(context, size, 1) : NULL};
    if (size > 0 && !copy->payload) {
        return false;
    }
    char *cursor = copy->payload;
    copy->event.pieces = keep(&cursor, event->pieces, pieces, NULL);
    copy->event.points = keep(&cursor, event->points, points, NULL);
    copy->event.name = keep(&cursor, event->name, name, "");
    copy->event.effect = keep(&cursor, event->effect, effect, "");
    copy->event.other_name = keep(&cursor, event->other_name, other_name, "");
    return true;
}

void brz_queue_event(Context *context, EventQueue *queue, const brz_event *event) {
    QueuedEvent copy;
    if (make_room(context, queue) && copy_event(context, event, &copy)) {
        queue->ring[(queue->first + queue->count++) & (queue->capacity - 1)] = copy;
    } else {
        queue->lost += queue->lost < UINT32_MAX;
        queue->lost_in_all++;
    }
}

const brz_event *brz_take_event(Context *context, EventQueue *queue) {
    brz_free(context, queue->taken.payload);
    queue->taken.payload = NULL;
    if (queue->count > 0) {
        queue->taken = queue->ring[queue->first];
        queue->first = (queue->first + 1) & (queue->capacity - 1);
        queue->count--;
    } else if (queue->lost > 0) {
        queue->taken.event = (brz_event){.kind = BRZ_EVENT_OVERFLOW,
                                         .step = queue->taken.event.step,
                                         .time = queue->taken.event.time,
                                         .index = queue->lost,
                                         .name = "raise brz_world_def.max_events",
                                         .effect = "",
                                         .other_name = ""};
        queue->lost = 0;
    } else {
        return NULL;
    }
    return &queue->taken.event;
}

void brz_free_events(Context *context, EventQueue *queue) {
    while (brz_take_event(context, queue)) {
    }
    brz_free(context, queue->ring);
}
