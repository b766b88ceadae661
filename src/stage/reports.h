/* Events that only those who ask are sent. They are gathered and merged through a substep. */
#ifndef BRZ_STAGE_REPORTS_H
#define BRZ_STAGE_REPORTS_H

#include "base/array.h"
#include "base/def.h"

#include <brisance/event.h>
#include <brisance/frame.h>

typedef struct Stage Stage;

enum { MAX_CHANGED_BOXES = 16, MAX_SOUNDS = 32 };

typedef struct Reports {
    brz_reports_def def;
    uint64_t subscribed; /* a bit for each kind that a subscription names */
    Box boxes[MAX_CHANGED_BOXES];
    uint32_t box_count;
    ARRAY(brz_event) sounds; /* their strings last as long as the world */
} Reports;

extern const DefType brz_reports_def_type;

/* False for a kind that is sent on request, unless the def asks for it. */
bool brz_is_sent_to_all(const Reports *reports, brz_event_kind kind);

static inline bool is_wanted(const Reports *reports, brz_event_kind kind) {
    return (reports->subscribed >> kind & 1) || brz_is_sent_to_all(reports, kind);
}

/* Geometry that stands has come, gone or changed within this box of the world. */
void brz_note_changed_box(Stage *stage, Box box);
/* An impact, or a piece that has come to rest or woken. */
void brz_note_sound(Stage *stage, brz_event event);
/* At the end of a substep, and before the host takes events. */
void brz_send_reports(Stage *stage);

#endif
