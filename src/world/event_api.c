/* Polling, subscriptions and dispatch. */
#include "base/def.h"
#include "rigid/sounds.h"
#include "world/world.h"

/* Subscribers that answer an event with another could otherwise keep a dispatch going for ever. */
enum { MAX_ROUNDS = 8 };

struct Subscriber {
    brz_subscription_def def;
    uint64_t handle; /* 0 once it has left; it is freed when no dispatch is under way */
};

static const HandleKind subscription_kind = {"subscription", NULL};

static const char *const kind_names[] = {
    [BRZ_EVENT_ANY] = "any",
    [BRZ_EVENT_OVERFLOW] = "overflow",
    [BRZ_EVENT_WARNING] = "warning",
    [BRZ_EVENT_APPEAR] = "appear",
    [BRZ_EVENT_VANISH] = "vanish",
    [BRZ_EVENT_DEMOLITION] = "demolition",
    [BRZ_EVENT_SLICE] = "slice",
    [BRZ_EVENT_ACTIVATION] = "activation",
    [BRZ_EVENT_FADE] = "fade",
    [BRZ_EVENT_RESET] = "reset",
    [BRZ_EVENT_JOINT_DROPPED] = "joint_dropped",
    [BRZ_EVENT_SHOT] = "shot",
    [BRZ_EVENT_EXPLOSION] = "explosion",
    [BRZ_EVENT_BOND_BROKEN] = "bond_broken",
    [BRZ_EVENT_GROUP_FREED] = "group_freed",
    [BRZ_EVENT_VEHICLE_IMPACT] = "vehicle_impact",
    [BRZ_EVENT_PART] = "part",
    [BRZ_EVENT_WHEEL] = "wheel",
    [BRZ_EVENT_LIGHT] = "light",
    [BRZ_EVENT_REPAIR] = "repair",
    [BRZ_EVENT_DEATH] = "death",
    [BRZ_EVENT_EFFECT] = "effect",
    [BRZ_EVENT_JOINT_BROKEN] = "joint_broken",
    [BRZ_EVENT_CHANGED_BOX] = "changed_box",
    [BRZ_EVENT_IMPACT] = "impact",
    [BRZ_EVENT_REST] = "rest",
    [BRZ_EVENT_WAKE] = "wake",
    [BRZ_EVENT_STRAIN] = "strain",
};

enum { LAST_KIND = COUNT_OF(kind_names) - 1 };

static const brz_subscription_def subscription_defaults = {.kind = BRZ_EVENT_ANY};
static const DefField subscription_fields[] = {
    FIELD(brz_subscription_def, kind, UINT, 0, LAST_KIND),
};
static const DefType subscription_def_type =
    DEF_TYPE(brz_subscription_def, subscription_defaults, subscription_fields);

const char *brz_event_kind_name(brz_event_kind kind) {
    return (size_t)kind < COUNT_OF(kind_names) ? kind_names[kind] : "unknown";
}

void brz_subscription_def_init(brz_subscription_def *def, size_t size) {
    brz_def_fill(&subscription_def_type, def, size);
}

brz_status brz_subscription_create(brz_world *world, const brz_subscription_def *def,
                                   brz_subscription *subscription) {
    REQUIRE_WORLD(world);
    Context *context = &world->context;
    Subscriber wanted = {0};
    TRY(brz_def_read(context, &subscription_def_type, def, &wanted.def));
    if (!wanted.def.callback) {
        return FAIL(context, BRZ_ERROR_ARGUMENT, "brz_subscription_def.callback is null");
    }
    if (wanted.def.subject != 0 && !brz_handle_is_live(context, wanted.def.subject)) {
        return FAIL(context, BRZ_ERROR_HANDLE,
                    "brz_subscription_def.subject is stale, or belongs to another world");
    }
    Subscriber *subscriber =
        ARRAY_RESERVE(context, &world->subscribers, 1) ? NEW(context, Subscriber) : NULL;
    if (!subscriber) {
        return BRZ_ERROR_MEMORY;
    }
    brz_status status = brz_handle_add(context, &subscription_kind, subscriber, &wanted.handle);
    if (status != BRZ_OK) {
        brz_free(context, subscriber);
        return status;
    }
    *subscriber = wanted;
    ARRAY_APPEND(&world->subscribers, subscriber);
    world->stage.reports.subscribed |= (uint64_t)1 << wanted.def.kind;
    brz_listen_to_debris(&world->stage);
    if (subscription) {
        subscription->bits = subscriber->handle;
    }
    return BRZ_OK;
}

/* Frees those that have left and, once every event is out, those whose subject is gone. */
static void sweep_subscribers(brz_world *world) {
    Context *context = &world->context;
    uint32_t kept = 0;
    world->stage.reports.subscribed = 0;
    for (uint32_t i = 0; i < world->subscribers.count; i++) {
        Subscriber *subscriber = world->subscribers.items[i];
        bool is_orphan = subscriber->def.subject != 0 && world->stage.events.count == 0 &&
                         !brz_handle_is_live(context, subscriber->def.subject);
        if (subscriber->handle == 0 || is_orphan) {
            brz_handle_remove(context, subscriber->handle);
            brz_free(context, subscriber);
        } else {
            world->subscribers.items[kept++] = subscriber;
            world->stage.reports.subscribed |= (uint64_t)1 << subscriber->def.kind;
        }
    }
    world->subscribers.count = kept;
    brz_listen_to_debris(&world->stage);
}

brz_status brz_subscription_destroy(brz_world *world, brz_subscription subscription) {
    REQUIRE_WORLD(world);
    Subscriber *subscriber =
        brz_handle_resolve(&world->context, &subscription_kind, subscription.bits, "subscription");
    if (!subscriber) {
        return BRZ_ERROR_HANDLE;
    }
    brz_handle_remove(&world->context, subscriber->handle);
    subscriber->handle = 0;
    if (!world->is_dispatching) {
        sweep_subscribers(world);
    }
    return BRZ_OK;
}

const brz_event *brz_world_poll_event(brz_world *world) {
    if (!world || world->is_dispatching) {
        return NULL;
    }
    brz_send_reports(&world->stage);
    return brz_take_event(&world->context, &world->stage.events);
}

static bool wants(const brz_world *world, const Subscriber *subscriber, const brz_event *event) {
    uint64_t subject = subscriber->def.subject;
    return subscriber->handle != 0 &&
           (subscriber->def.kind == BRZ_EVENT_ANY
                ? brz_is_sent_to_all(&world->stage.reports, event->kind)
                : subscriber->def.kind == event->kind) &&
           (subject == 0 || subject == event->rigid.bits || subject == event->structure.bits ||
            subject == event->vehicle.bits || subject == event->part.bits ||
            subject == event->prop.bits || subject == event->visual.bits ||
            subject == event->source);
}

static void deliver(brz_world *world, const brz_event *event) {
    /* One that subscribes meanwhile starts with the next event. */
    uint32_t count = world->subscribers.count;
    for (uint32_t i = 0; i < count && !world->is_doomed; i++) {
        const Subscriber *subscriber = world->subscribers.items[i];
        if (wants(world, subscriber, event)) {
            subscriber->def.callback(world, event, subscriber->def.user);
        }
    }
}

uint32_t brz_world_dispatch_events(brz_world *world) {
    if (!world || world->is_dispatching) {
        return 0;
    }
    EventQueue *queue = &world->stage.events;
    uint32_t delivered = 0;
    world->is_dispatching = true;
    for (int round = 0; round < MAX_ROUNDS; round++) {
        brz_send_reports(&world->stage);
        for (uint32_t left = queue->count + (queue->lost > 0); left > 0; left--) {
            deliver(world, brz_take_event(&world->context, queue));
            delivered++;
        }
    }
    world->is_dispatching = false;
    if (world->is_doomed) {
        brz_world_destroy(world);
    } else if (delivered > 0) {
        sweep_subscribers(world);
    }
    return delivered;
}
