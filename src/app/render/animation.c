/* Core glTF cannot animate visibility, so a node is hidden by a scale of zero, set in a step. */
#include "app/render/animation.h"

#include "app/render/camera.h"
#include "io/gltf/writer.h"
#include "io/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define ASPECT 1.6

typedef struct Export {
    const Gallery *gallery;
    const Tracks *tracks;
    Camera camera;
    Glb glb;
    Arena *arena;
    json_t *animation, *root_node;
    Table meshes;            /* from a figure's serial */
    uint32_t *materials;     /* for each paint, outer and cut: an index plus one, or 0 */
    Table first_tracks;      /* from a visual's id: an index plus one */
    Provenance *provenances; /* for each first track */
    uint32_t *source_uses;   /* see brz_trace_mesh() */
} Export;

static json_t *json_vector(brz_vec3 v) {
    return json_pack("[fff]", v.x, v.y, v.z);
}

static json_t *json_rotation(brz_quat q) {
    return json_pack("[ffff]", q.x, q.y, q.z, q.w);
}

static uint32_t find_material(Export *export, uint32_t paint_index, bool is_cut) {
    const Paint *paint = &export->gallery->palette.items[paint_index];
    const ModelLook *look = brz_face_look(paint, is_cut);
    uint32_t *known = &export->materials[2 * paint_index + (look == &paint->inner)];
    if (!*known) {
        *known = 1 + brz_glb_add_material(&export->glb, look);
    }
    return *known - 1;
}

static brz_status find_mesh(Export *export, const Figure *figure, uint32_t *mesh) {
    Entry *entry = brz_add_entry(export->glb.context, &export->meshes, figure->serial);
    if (!entry) {
        return BRZ_ERROR_MEMORY;
    }
    if (!entry->number) {
        uint32_t *materials = SCRATCH(export->arena, uint32_t, figure->mesh.range_count);
        for (uint32_t i = 0; i < figure->mesh.range_count; i++) {
            materials[i] = find_material(export, figure->paints[i], figure->mesh.ranges[i].is_cut);
        }
        entry->number = 1 + brz_glb_add_mesh(&export->glb, NULL, &figure->mesh, materials);
    }
    *mesh = entry->number - 1;
    return BRZ_OK;
}

/* An accessor of one field of each key. */
static uint32_t add_column(Export *export, const void *first, size_t stride, uint32_t count,
                           uint32_t width) {
    ArenaMark mark = arena_mark(export->arena);
    float *values = SCRATCH(export->arena, float, (size_t)count *width);
    for (size_t i = 0; i < count; i++) {
        memcpy(values + i * width, (const char *)first + i * stride, width * sizeof(float));
    }
    uint32_t accessor = brz_glb_add_floats(&export->glb, values, count, width, false);
    brz_arena_rewind(export->arena, mark);
    return accessor;
}

#define ADD_COLUMN(export, keys, field, width)                                                     \
    add_column(export, &(keys).items->field, sizeof *(keys).items, (keys).count, width)

static void add_channel(Export *export, json_int_t node, const char *path, json_int_t times,
                        json_int_t values, const char *interpolation) {
    json_int_t sampler = brz_glb_append(
        &export->glb, export->animation, "samplers",
        json_pack("{sI sI ss}", "input", times, "output", values, "interpolation", interpolation));
    brz_glb_append(
        &export->glb, export->animation, "channels",
        json_pack("{sI s{sI ss}}", "sampler", sampler, "target", "node", node, "path", path));
}

static uint32_t add_node(Export *export, json_t *node) {
    uint32_t index = brz_glb_append(&export->glb, export->glb.root, "nodes", node);
    brz_glb_append(&export->glb, export->root_node, "children", json_integer(index));
    return index;
}

/* All the tracks of a visual are named as its first is, whose mesh has no dents yet. A piece has
 * its source's properties, but for the mass. */
static brz_status name_node(Export *export, const Track *track, json_t *node) {
    const SourceNodes *sources = export->gallery->subject.sources;
    Entry *entry = brz_add_entry(export->glb.context, &export->first_tracks, track->id);
    if (!entry) {
        return BRZ_ERROR_MEMORY;
    }
    if (!entry->number) {
        entry->number = (uint32_t)(track - export->tracks->tracks.items) + 1;
        export->provenances[entry->number - 1] =
            sources ? brz_trace_mesh(sources, &track->figure->mesh, export->source_uses)
                    : (Provenance){0};
    }
    Provenance from = export->provenances[entry->number - 1];
    char name[300];
    snprintf(name, sizeof name, "%.256s%s%016" PRIx64, from.name ? from.name : "",
             from.name ? "_piece_" : "", track->id);
    brz_glb_set(&export->glb, node, "name",
                brz_json_text(from.name && !from.is_piece ? from.name : name));
    for (uint32_t i = 0; from.node && i < from.node->property_count; i++) {
        if (!from.is_piece || !brz_keys_match(from.node->properties[i].key, "mass")) {
            brz_glb_set_property(&export->glb, node, &from.node->properties[i]);
        }
    }
    return BRZ_OK;
}

static brz_status add_track(Export *export, const Track *track) {
    uint32_t mesh = 0;
    TRY(find_mesh(export, track->figure, &mesh));
    PoseKey first = track->poses.items[0];
    uint32_t node =
        add_node(export, json_pack("{sI so so so}", "mesh", (json_int_t)mesh, "translation",
                                   json_vector(from_vec3s(first.position)), "rotation",
                                   json_rotation(from_versors(first.rotation)), "scale",
                                   json_vector(from_vec3s(track->scales.items[0].scale))));
    TRY(name_node(export, track, json_array_get(json_object_get(export->glb.root, "nodes"), node)));
    if (track->poses.count > 1) {
        uint32_t times = ADD_COLUMN(export, track->poses, time, 1);
        add_channel(export, node, "translation", times,
                    ADD_COLUMN(export, track->poses, position, 3), "LINEAR");
        add_channel(export, node, "rotation", times, ADD_COLUMN(export, track->poses, rotation, 4),
                    "LINEAR");
    }
    if (track->scales.count > 1) {
        uint32_t times = ADD_COLUMN(export, track->scales, time, 1);
        add_channel(export, node, "scale", times, ADD_COLUMN(export, track->scales, scale, 3),
                    "STEP");
    }
    return BRZ_OK;
}

/* Only as wide as the action, since viewers frame all that a file holds. */
static void add_ground(Export *export) {
    float half = (float)(0.8 * export->camera.distance);
    brz_vec3 positions[] = {{-half, 0, -half}, {-half, 0, half}, {half, 0, half}, {half, 0, -half}};
    brz_vec3 normals[] = {{0, 1, 0}, {0, 1, 0}, {0, 1, 0}, {0, 1, 0}};
    uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    brz_mesh_range range = {.index_count = 6};
    brz_mesh_view square = {.positions = positions,
                            .normals = normals,
                            .indices = indices,
                            .ranges = &range,
                            .vertex_count = 4,
                            .index_count = 6,
                            .range_count = 1};
    ModelLook look = brz_plain_look();
    look.name = "ground";
    look.color = (brz_vec3){0.214F, 0.223F, 0.233F};
    look.roughness = 1;
    look.is_double_sided = true;
    uint32_t material = brz_glb_add_material(&export->glb, &look);
    json_int_t mesh = brz_glb_add_mesh(&export->glb, "ground", &square, &material);
    Vec3 centre = export->camera.target;
    centre.y = export->tracks->ends[0].ground;
    add_node(export, json_pack("{ss sI so}", "name", "ground", "mesh", mesh, "translation",
                               json_vector(v3_narrow(v3_sub(centre, export->tracks->origin)))));
}

/* The camera does not move. Its channel makes the animation last as long as the run did. */
static void add_camera(Export *export) {
    const Camera *camera = &export->camera;
    json_int_t lens =
        brz_glb_append(&export->glb, export->glb.root, "cameras",
                       json_pack("{ss s{sf sf sf}}", "type", "perspective", "perspective", "yfov",
                                 camera->field_of_view, "znear", camera->distance / 50, "zfar",
                                 camera->distance * 200));
    Quat turn = {0, sin(camera->azimuth / 2), 0, cos(camera->azimuth / 2)};
    Quat tilt = {-sin(camera->elevation / 2), 0, 0, cos(camera->elevation / 2)};
    brz_vec3 eye = v3_narrow(v3_sub(brz_camera_axes(camera).eye, export->tracks->origin));
    brz_quat rotation = pose_narrow((Pose){.rotation = quat_mul(turn, tilt)}).rotation;
    uint32_t node =
        add_node(export, json_pack("{ss sI so so}", "name", "camera", "camera", lens, "translation",
                                   json_vector(eye), "rotation", json_rotation(rotation)));
    PoseKey keys[] = {{0, to_vec3s(eye), to_versors(rotation)},
                      {export->tracks->time, to_vec3s(eye), to_versors(rotation)}};
    uint32_t count = keys[1].time > 0 ? 2 : 1;
    uint32_t times = add_column(export, &keys->time, sizeof *keys, count, 1);
    add_channel(export, node, "translation", times,
                add_column(export, &keys->position, sizeof *keys, count, 3), "LINEAR");
}

static brz_status fill_file(Arena *arena, void *data) {
    Export *export = data;
    Glb *glb = &export->glb;
    const char *name = export->gallery->subject.name ? export->gallery->subject.name : "run";
    Vec3 origin = export->tracks->origin;
    export->arena = arena;
    export->materials = SCRATCH_ZEROED(arena, uint32_t, 2 * export->gallery->palette.count);
    const SourceNodes *sources = export->gallery->subject.sources;
    export->provenances = SCRATCH(arena, Provenance, export->tracks->tracks.count + 1);
    export->source_uses = SCRATCH_ZEROED(arena, uint32_t, sources ? sources->count + 1 : 1);
    export->root_node = json_pack("{so s[fff]}", "name", brz_json_text(name), "translation",
                                  origin.x, origin.y, origin.z);
    brz_glb_append(glb, glb->root, "nodes", export->root_node);
    TRY(glb->status);
    export->animation = json_pack("{so}", "name", brz_json_text(name));
    brz_glb_append(glb, glb->root, "animations", export->animation);
    TRY(glb->status);
    brz_glb_append(glb, glb->root, "scenes", json_pack("{s[i]}", "nodes", 0));
    brz_glb_set(glb, glb->root, "scene", json_integer(0));
    add_camera(export);
    if (export->tracks->ends[0].has_ground) {
        add_ground(export);
    }
    for (uint32_t i = 0; i < export->tracks->tracks.count; i++) {
        TRY(add_track(export, &export->tracks->tracks.items[i]));
    }
    return BRZ_OK;
}

brz_status brz_write_animation(const Gallery *gallery, Tracks *tracks, const char *path) {
    Context *context = gallery->context;
    Export export = {.gallery = gallery, .tracks = tracks};
    brz_level_ground(tracks->ends, 2);
    TRY(brz_place_camera(gallery, tracks->ends, 2, ASPECT, &export.camera));
    brz_glb_begin(&export.glb, context);
    brz_status status = brz_arena_run(&context->scratch, fill_file, &export);
    if (status == BRZ_OK) {
        status = brz_glb_save(&export.glb, path);
    }
    brz_glb_free(&export.glb);
    brz_free_table(context, &export.meshes);
    brz_free_table(context, &export.first_tracks);
    return status;
}
