/* The bounded queue of events. */
#ifndef BRZ_STAGE_EVENTS_H
#define BRZ_STAGE_EVENTS_H

#include "base/context.h"

#include <brisance/event.h>

typedef struct QueuedEvent {
    brz_event event;
    void *payload; /* the copies that the event's lists and strings point to */
} QueuedEvent;

typedef struct EventQueue {
    QueuedEvent *ring;
    uint32_t first, count, capacity, limit;
    uint32_t lost; /* since the last BRZ_EVENT_OVERFLOW was taken */
    uint64_t lost_in_all;
    QueuedEvent taken; /* the one that the user is looking at */
} EventQueue;

/* Copies the event with its lists and strings. One that does not fit is counted as lost. */
void brz_queue_event(Context *context, EventQueue *queue, const brz_event *event);
/* Null if there is none. Valid until the next call. */
const brz_event *brz_take_event(Context *context, EventQueue *queue);
void brz_free_events(Context *context, EventQueue *queue);

#endif
