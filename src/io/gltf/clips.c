/* Animations. A model joins its keys by straight lines, so a step becomes two keys at one time, and
 * a spline becomes many. */
#include "io/gltf/reader.h"

#include <string.h>

/* A span of a spline is halved until its parts are this short, or this many. */
#define LONGEST_PART (1.0 / 240) /* s */
enum { MOST_PARTS = 64 };

typedef ARRAY(Key) Keys;

static Key key_of(double time, Floats values, size_t index) {
    Key key = {.time = time};
    memcpy(key.value, values.values + index * (size_t)values.width,
           (size_t)values.width * sizeof(float));
    return key;
}

/* The keys after key `i` and before the next. Each key has a slope in, a value and a slope out. */
static void add_spline(Arena *arena, Floats times, Floats values, size_t i, Keys *keys) {
    double span = (double)times.values[i + 1] - times.values[i];
    int parts = 1;
    while (parts < MOST_PARTS && span / parts > LONGEST_PART) {
        parts *= 2;
    }
    size_t width = (size_t)values.width;
    const float *from = values.values + (3 * i + 1) * width;
    for (int part = 1; part < parts; part++) {
        double t = (double)part / parts;
        double rest = 1 - t;
        /* Hermite's weights, of the value and the slope out, then the next slope in and value. */
        const double weights[] = {(1 + 2 * t) * rest * rest, span * t * rest * rest,
                                  -span * t * t * rest, t * t * (3 - 2 * t)};
        Key key = {.time = times.values[i] + t * span};
        for (size_t k = 0; k < 4 * width; k++) {
            key.value[k % width] += (float)(weights[k / width] * from[k]);
        }
        SCRATCH_PUSH(arena, keys, key);
    }
}

static brz_status read_channel(Arena *arena, GltfReader *reader, const char *clip,
                               const GltfChannel *channel, TrackKind kind) {
    bool is_spline = strcmp(channel->interpolation, "CUBICSPLINE") == 0;
    bool is_step = strcmp(channel->interpolation, "STEP") == 0;
    Floats times;
    Floats values;
    TRY(brz_read_floats(arena, reader, plain_floats("animation", channel->input, 1), &times));
    TRY(brz_read_floats(arena, reader,
                        plain_floats("animation", channel->output, kind == TRACK_ROTATIONS ? 4 : 3),
                        &values));
    if (values.count / (is_spline ? 3 : 1) < times.count) {
        return REFUSE(reader->source, "an animation has fewer values than times");
    }
    Keys keys = {0};
    for (size_t i = 0; i < times.count; i++) {
        SCRATCH_PUSH(arena, &keys, key_of(times.values[i], values, is_spline ? 3 * i + 1 : i));
        if (is_step && i + 1 < times.count) {
            SCRATCH_PUSH(arena, &keys, key_of(times.values[i + 1], values, i));
        } else if (is_spline && i + 1 < times.count) {
            add_spline(arena, times, values, i, &keys);
        }
    }
    return brz_import_track(arena, reader->import, clip, reader->nodes[channel->node], kind,
                            keys.items, keys.count);
}

static brz_status read_clip(Arena *arena, GltfReader *reader, size_t index) {
    static const char *const paths[] = {"translation", "rotation", "scale"};
    GltfAnimation animation = brz_gltf_animation(reader->document, index);
    const char *clip = brz_name_clip(arena, reader->import->model, animation.name, index);
    for (size_t c = 0; c < animation.channel_count; c++) {
        GltfChannel channel = brz_gltf_channel(reader->document, index, c);
        if ((size_t)channel.node >= reader->counts.nodes ||
            reader->nodes[channel.node] == BRZ_NODE_NONE) {
            continue;
        }
        for (TrackKind kind = 0; kind <= TRACK_SCALES; kind++) {
            ArenaMark mark = arena_mark(arena);
            TRY(strcmp(channel.path, paths[kind]) == 0
                    ? read_channel(arena, reader, clip, &channel, kind)
                    : BRZ_OK);
            brz_arena_rewind(arena, mark);
        }
    }
    return BRZ_OK;
}

brz_status brz_read_gltf_clips(Arena *arena, GltfReader *reader) {
    for (size_t i = 0; i < reader->counts.animations; i++) {
        TRY(read_clip(arena, reader, i));
    }
    return BRZ_OK;
}
