#include "app/render/tracks.h"

#define KEY_INTERVAL 0.016F   /* s: at most about 60 keys a second */
#define FIGURE_INTERVAL 0.03F /* s; it widens for a mesh that keeps changing, to bound the file */
#define ORIGIN_GRID 1024.0    /* m */

static bool are_same_pose(PoseKey a, PoseKey b) {
    return glms_vec3_eqv(a.position, b.position) && glm_vec4_eqv(a.rotation.raw, b.rotation.raw);
}

static PoseKey key_of(const Tracks *tracks, const Item *item) {
    return (PoseKey){tracks->time, narrow_to_vec3s(v3_sub(item->pose.position, tracks->origin)),
                     to_versors(pose_narrow(item->pose).rotation)};
}

/* Both replace a key of the same time, since glTF wants times that strictly rise. */
static brz_status add_pose(Context *context, Track *track, PoseKey key) {
    track->poses.count -=
        track->poses.count > 0 && track->poses.items[track->poses.count - 1].time >= key.time;
    return ARRAY_PUSH(context, &track->poses, key) ? BRZ_OK : BRZ_ERROR_MEMORY;
}

static brz_status add_scale(Context *context, Track *track, ScaleKey key) {
    track->scales.count -=
        track->scales.count > 0 && track->scales.items[track->scales.count - 1].time >= key.time;
    return ARRAY_PUSH(context, &track->scales, key) ? BRZ_OK : BRZ_ERROR_MEMORY;
}

static brz_status move_track(Context *context, Track *track, PoseKey now, bool is_last) {
    PoseKey key = track->poses.items[track->poses.count - 1];
    if (glms_quat_dot(key.rotation, now.rotation) < 0) {
        glm_vec4_negate(now.rotation.raw);
    }
    PoseKey before = track->latest;
    track->latest = now;
    if (are_same_pose(now, key)) {
        return BRZ_OK;
    }
    if (are_same_pose(before, key)) {
        /* It has been at rest, and must not be seen to creep during that time. */
        TRY(add_pose(context, track, before));
        key = before;
    }
    return is_last || now.time - key.time >= KEY_INTERVAL ? add_pose(context, track, now) : BRZ_OK;
}

static brz_status end_track(Context *context, Track *track, float time) {
    if (!are_same_pose(track->latest, track->poses.items[track->poses.count - 1])) {
        TRY(add_pose(context, track, track->latest));
    }
    return add_scale(context, track, (ScaleKey){.time = time});
}

static brz_status begin_track(Context *context, Tracks *tracks, const Item *item,
                              uint32_t predecessors) {
    Entry *entry = brz_add_entry(context, &tracks->by_id, item->id);
    Track begun = {.id = item->id,
                   .figure = item->levels[0],
                   .latest = key_of(tracks, item),
                   .birth = tracks->time,
                   .predecessors = predecessors};
    if (!entry || !ARRAY_PUSH(context, &tracks->tracks, begun)) {
        return BRZ_ERROR_MEMORY;
    }
    begun.figure->references++;
    entry->number = tracks->tracks.count - 1;
    Track *track = &tracks->tracks.items[entry->number];
    TRY(add_pose(context, track, track->latest));
    TRY(add_scale(context, track, (ScaleKey){0}));
    TRY(add_scale(context, track, (ScaleKey){tracks->time, narrow_to_vec3s(item->scale)}));
    return ARRAY_PUSH(context, &tracks->open, entry->number) ? BRZ_OK : BRZ_ERROR_MEMORY;
}

static bool is_open(const Track *track) {
    return track->scales.items[track->scales.count - 1].scale.x != 0;
}

static brz_status follow_item(Context *context, Tracks *tracks, const Item *item, bool is_last) {
    Entry *entry = brz_find_entry(&tracks->by_id, item->id);
    Track *track = entry ? &tracks->tracks.items[entry->number] : NULL;
    if (!track || !is_open(track)) {
        return begin_track(context, tracks, item, 0);
    }
    TRY(move_track(context, track, key_of(tracks, item), is_last));
    float wait = FIGURE_INTERVAL * (float)track->predecessors;
    if (track->figure != item->levels[0] && (is_last || tracks->time - track->birth >= wait)) {
        TRY(end_track(context, track, tracks->time));
        return begin_track(context, tracks, item, track->predecessors + 1);
    }
    ScaleKey scale = {tracks->time, narrow_to_vec3s(item->scale)};
    bool is_same = glms_vec3_eqv(scale.scale, track->scales.items[track->scales.count - 1].scale);
    return is_same ? BRZ_OK : add_scale(context, track, scale);
}

static brz_status end_unseen(Context *context, Tracks *tracks) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < tracks->open.count; i++) {
        Track *track = &tracks->tracks.items[tracks->open.items[i]];
        if (is_open(track) && track->latest.time < tracks->time) {
            TRY(end_track(context, track, tracks->time));
        }
        if (is_open(track)) {
            tracks->open.items[kept++] = tracks->open.items[i];
        }
    }
    tracks->open.count = kept;
    return BRZ_OK;
}

static Vec3 find_origin(const Frame *frame) {
    Vec3 at = frame->items.count ? frame->items.items[0].pose.position : v3(0, 0, 0);
    Vec3 cell = v3_scale(at, 1 / ORIGIN_GRID);
    return v3_scale(v3(trunc(cell.x), trunc(cell.y), trunc(cell.z)), ORIGIN_GRID);
}

brz_status brz_record_tracks(Tracks *tracks, Gallery *gallery, bool is_last) {
    if (!tracks->has_begun) {
        TRY(brz_take_frame(gallery, &tracks->ends[0]));
        tracks->origin = find_origin(&tracks->ends[0]);
        tracks->has_begun = true;
    }
    Frame *frame = &tracks->ends[1];
    TRY(brz_take_frame(gallery, frame));
    tracks->time = (float)(frame->time - tracks->ends[0].time);
    for (uint32_t i = 0; i < frame->items.count; i++) {
        TRY(follow_item(gallery->context, tracks, &frame->items.items[i], is_last));
    }
    return end_unseen(gallery->context, tracks);
}

void brz_free_tracks(Context *context, Tracks *tracks) {
    for (uint32_t i = 0; i < tracks->tracks.count; i++) {
        Track *track = &tracks->tracks.items[i];
        brz_release_figure(context, track->figure);
        ARRAY_FREE(context, &track->poses);
        ARRAY_FREE(context, &track->scales);
    }
    ARRAY_FREE(context, &tracks->tracks);
    ARRAY_FREE(context, &tracks->open);
    brz_free_table(context, &tracks->by_id);
    brz_free_frame(context, &tracks->ends[0]);
    brz_free_frame(context, &tracks->ends[1]);
}
