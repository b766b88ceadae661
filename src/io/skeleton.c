/* Joints and animation clips. */
#include "io/import.h"

#include <stdio.h>
#include <string.h>

static bool is_same_affine(const Affine *a, const Affine *b) {
    double difference = v3_distance(a->origin, b->origin);
    for (int i = 0; i < 3; i++) {
        difference += v3_distance(a->axes[i], b->axes[i]);
    }
    return difference == 0;
}

brz_status brz_import_joint(Import *import, uint32_t node, const Affine *inverse_bind,
                            uint16_t *joint) {
    Model *model = import->model;
    if (node == BRZ_NODE_NONE || !affine_is_finite(inverse_bind)) {
        return REFUSE(import->source,
                      "a bone of a skin is missing or damaged; export the skeleton too");
    }
    uint32_t i = 0;
    while (i < model->joints.count &&
           (model->joints.items[i].node != node ||
            !is_same_affine(&model->joints.items[i].inverse_bind, inverse_bind))) {
        i++;
    }
    *joint = (uint16_t)i;
    return i < model->joints.count ? BRZ_OK
                                   : brz_add_joint(import->context, model, node, inverse_bind);
}

void brz_add_weight(Influence *influence, uint16_t joint, float weight) {
    int weakest = 0;
    for (int k = 1; k < 4; k++) {
        weakest = influence->weights[k] < influence->weights[weakest] ? k : weakest;
    }
    if (isfinite(weight) && weight > influence->weights[weakest]) {
        influence->joints[weakest] = joint;
        influence->weights[weakest] = weight;
    }
}

const char *brz_name_clip(Arena *arena, const Model *model, const char *name, size_t number) {
    for (uint32_t i = 0; i < model->clips.count; i++) {
        if (strcmp(model->clips.items[i].name, name) == 0) {
            size_t size = strlen(name) + 24;
            char *numbered = SCRATCH(arena, char, size);
            (void)snprintf(numbered, size, "%s.%03zu", name, number);
            return numbered;
        }
    }
    return name;
}

brz_status brz_import_track(Arena *arena, Import *import, const char *clip, uint32_t node,
                            TrackKind kind, const Key *keys, size_t count) {
    float *times = SCRATCH(arena, float, count + 1);
    brz_vec3 *vectors = SCRATCH(arena, brz_vec3, count + 1);
    brz_quat *rotations = SCRATCH(arena, brz_quat, count + 1);
    brz_model_track_def def = {.clip = clip,
                               .times = times,
                               .positions = kind == TRACK_POSITIONS ? vectors : NULL,
                               .rotations = kind == TRACK_ROTATIONS ? rotations : NULL,
                               .scales = kind == TRACK_SCALES ? vectors : NULL,
                               .node = node};
    for (size_t i = 0; i < count; i++) {
        const float *v = keys[i].value;
        Vec3 vector = v3_scale(v3(v[0], v[1], v[2]), kind == TRACK_POSITIONS ? import->scale : 1);
        float squared = v[0] * v[0] + v[1] * v[1] + v[2] * v[2] + v[3] * v[3];
        if (isfinite(keys[i].time) && isfinite(squared) && (squared > 0 || !def.rotations)) {
            uint32_t k = def.key_count++;
            times[k] = (float)clamp(keys[i].time, k > 0 ? times[k - 1] : 0, 1e9);
            vectors[k] = v3_narrow(vector);
            rotations[k] = (brz_quat){v[0], v[1], v[2], v[3]};
        }
    }
    return def.key_count > 0 ? brz_add_track(import->context, import->model, &def) : BRZ_OK;
}
