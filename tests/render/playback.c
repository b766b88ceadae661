#include "render/playback.h"

#include "io/file.h"

#include <stdlib.h>
#include <string.h>

Playback play_back(Studio *studio) {
    assert_int_equal(brz_film_write_glb(studio->film, studio->path, &studio->error), BRZ_OK);
    Playback playback = {.context = context_of(studio->world)};
    size_t size = 0;
    assert_ok(studio->world, brz_read_file(playback.context, studio->path, &playback.bytes, &size));
    uint32_t length = 0;
    memcpy(&length, playback.bytes + 12, sizeof length);
    playback.root = json_loadb(playback.bytes + 20, length, 0, NULL);
    playback.binary = playback.bytes + 28 + length;
    assert_non_null(playback.root);
    return playback;
}

void end_playback(Playback *playback) {
    json_decref(playback->root);
    brz_free(playback->context, playback->bytes);
}

size_t count_of(const Playback *playback, const char *list) {
    return json_array_size(json_object_get(playback->root, list));
}

static size_t number_at(const json_t *object, const char *key) {
    return (size_t)json_integer_value(json_object_get(object, key));
}

/* The item of `list` whose index is object[key]. */
static json_t *follow(const json_t *owner, const char *list, const json_t *object,
                      const char *key) {
    return json_array_get(json_object_get(owner, list), number_at(object, key));
}

static const float *floats_of(const Playback *playback, const json_t *accessor) {
    json_t *view = follow(playback->root, "bufferViews", accessor, "bufferView");
    return (const void *)(playback->binary + number_at(view, "byteOffset"));
}

static void sample(const Playback *playback, const json_t *sampler, double time, size_t width,
                   double *values) {
    json_t *input = follow(playback->root, "accessors", sampler, "input");
    const float *times = floats_of(playback, input);
    const float *keys = floats_of(playback, follow(playback->root, "accessors", sampler, "output"));
    size_t key = 0;
    while (key + 1 < number_at(input, "count") && times[key + 1] <= time) {
        key++;
    }
    bool holds = key + 1 == number_at(input, "count") || time <= times[key] ||
                 strcmp(json_string_value(json_object_get(sampler, "interpolation")), "STEP") == 0;
    for (size_t i = 0; i < width; i++) {
        values[i] = keys[key * width + i];
        if (!holds) {
            values[i] += (keys[(key + 1) * width + i] - values[i]) * (time - times[key]) /
                         (times[key + 1] - times[key]);
        }
    }
}

static Quat evaluate(const Playback *playback, size_t node, const char *path, double time) {
    json_t *nodes = json_object_get(playback->root, "nodes");
    json_t *rest = json_object_get(json_array_get(nodes, node), path);
    double values[4] = {0};
    for (size_t i = 0; i < json_array_size(rest); i++) {
        values[i] = json_number_value(json_array_get(rest, i));
    }
    json_t *animation = json_array_get(json_object_get(playback->root, "animations"), 0);
    json_t *channels = json_object_get(animation, "channels");
    for (size_t i = 0; i < json_array_size(channels); i++) {
        json_t *channel = json_array_get(channels, i);
        json_t *target = json_object_get(channel, "target");
        if (number_at(target, "node") == node &&
            strcmp(json_string_value(json_object_get(target, "path")), path) == 0) {
            sample(playback, follow(animation, "samplers", channel, "sampler"), time,
                   json_array_size(rest), values);
        }
    }
    return (Quat){values[0], values[1], values[2], values[3]};
}

static Vec3 xyz(Quat values) {
    return v3(values.x, values.y, values.z);
}

Sighting sight(const Playback *playback, const Visual *visual, double time) {
    Sighting sighting = {0};
    for (size_t i = 1; i < count_of(playback, "nodes"); i++) {
        json_t *node = json_array_get(json_object_get(playback->root, "nodes"), i);
        const char *name = json_string_value(json_object_get(node, "name"));
        Vec3 scale = xyz(evaluate(playback, i, "scale", time));
        if (strtoull(name, NULL, 16) != visual->id || v3_length(scale) == 0) {
            continue;
        }
        sighting.nodes++;
        sighting.scale = scale;
        sighting.position = v3_add(xyz(evaluate(playback, 0, "translation", time)),
                                   xyz(evaluate(playback, i, "translation", time)));
        sighting.rotation = quat_normalize(evaluate(playback, i, "rotation", time));
        json_t *mesh = follow(playback->root, "meshes", node, "mesh");
        json_t *primitive = json_array_get(json_object_get(mesh, "primitives"), 0);
        json_t *positions = follow(playback->root, "accessors",
                                   json_object_get(primitive, "attributes"), "POSITION");
        sighting.top = json_number_value(json_array_get(json_object_get(positions, "max"), 1));
    }
    return sighting;
}
