/* Pieces as a model that an artist would know: with the names and properties of the nodes that
 * they came from, and looks for their cut faces. */
#include "geometry/box_tree.h"
#include "io/file.h"
#include "io/inner_look.h"

#include <brisance/io.h>

#include <stdio.h>
#include <string.h>

/* Of a piece's triangles, at most about this many say where it came from. */
enum { VOTERS = 64 };

typedef struct SourceTriangle {
    Vec3 corner, normal;
    uint32_t node;
} SourceTriangle;

typedef struct Bake {
    brz_world *world;
    brz_pieces pieces;
    Model *source, *baked;
    uint32_t inner;        /* the look of all cut faces, or BRZ_MATERIAL_KEEP */
    ARRAY(uint32_t) nodes; /* of the source, that were broken */
    Box *bounds;           /* for each of those */
    ARRAY(SourceTriangle) triangles;
    BoxTree tree;
    ModelLook *inners; /* for each of the source's looks, unless there is one for all */
} Bake;

static Vec3 corner_of(const Mesh *mesh, Pose pose, size_t index) {
    return pose_apply(pose, v3_widen(mesh->positions[mesh->indices[index]]));
}

static brz_status index_source(Arena *arena, Bake *bake) {
    const Model *source = bake->source;
    for (int pass = 0; pass < 2 && bake->nodes.count == 0; pass++) {
        for (uint32_t i = 0; i < source->nodes.count; i++) {
            if (source->nodes.items[i].mesh &&
                (pass == 1 || source->nodes.items[i].use == BRZ_NODE_DRAWN)) {
                SCRATCH_PUSH(arena, &bake->nodes, i);
            }
        }
    }
    ARRAY(Box) boxes = {0};
    bake->bounds = SCRATCH(arena, Box, bake->nodes.count + 1);
    for (uint32_t n = 0; n < bake->nodes.count; n++) {
        Pose pose = source->nodes.items[bake->nodes.items[n]].model_pose;
        Mesh *mesh;
        TRY(brz_place_node(arena->context, bake->source, bake->nodes.items[n], &mesh));
        bake->bounds[n] = brz_node_bounds(source, bake->nodes.items[n]);
        double slack = 1e-4 * v3_length(box_extent(bake->bounds[n]));
        for (size_t i = 0; bake->nodes.count > 1 && i < mesh->index_count; i += 3) {
            Vec3 a = corner_of(mesh, pose, i), b = corner_of(mesh, pose, i + 1),
                 c = corner_of(mesh, pose, i + 2);
            Box box = {v3_min(a, v3_min(b, c)), v3_max(a, v3_max(b, c))};
            SCRATCH_PUSH(arena, &boxes, box_expand(box, slack));
            SCRATCH_PUSH(
                arena, &bake->triangles,
                (SourceTriangle){a, v3_normalize(v3_cross(v3_sub(b, a), v3_sub(c, a))), n});
        }
    }
    bake->tree =
        boxes.count > 0 ? brz_build_box_tree(arena, boxes.items, boxes.count) : (BoxTree){0};
    return BRZ_OK;
}

/* The place in bake->nodes of the node on whose surface the point is, or BRZ_NODE_NONE. */
static uint32_t node_at(const Bake *bake, Vec3 point) {
    BoxQuery query = box_query(&bake->tree, (Box){point, point});
    uint32_t best = BRZ_NODE_NONE;
    double least = INFINITY;
    for (uint32_t t; box_query_next(&query, &t);) {
        const SourceTriangle *triangle = &bake->triangles.items[t];
        double distance = fabs(v3_dot(triangle->normal, v3_sub(point, triangle->corner)));
        best = distance < least ? triangle->node : best;
        least = smaller(distance, least);
    }
    return best;
}

/* The node that has most of the piece's outside; for a piece that has none, the smallest around it.
 * `votes` is scratch. */
static uint32_t find_origin(const Bake *bake, const ModelNode *piece, double *votes) {
    const Mesh *mesh = piece->mesh;
    size_t step = 3 * (size_t)(mesh->index_count / 3 / VOTERS + 1);
    memset(votes, 0, bake->nodes.count * sizeof *votes);
    for (uint32_t r = 0; r < mesh->range_count; r++) {
        brz_mesh_range range = mesh->ranges[r];
        for (size_t i = range.first_index;
             !range.is_cut && i < range.first_index + range.index_count; i += step) {
            Vec3 a = corner_of(mesh, piece->pose, i), b = corner_of(mesh, piece->pose, i + 1),
                 c = corner_of(mesh, piece->pose, i + 2);
            uint32_t node = node_at(bake, v3_scale(v3_add(a, v3_add(b, c)), 1.0 / 3));
            if (node != BRZ_NODE_NONE) {
                votes[node] += v3_length(v3_cross(v3_sub(b, a), v3_sub(c, a)));
            }
        }
    }
    uint32_t best = 0;
    for (uint32_t n = 0; n < bake->nodes.count; n++) {
        Vec3 centre = piece->pose.position;
        double away = v3_distance(box_nearest(bake->bounds[n], centre), centre);
        votes[n] = votes[n] > 0 ? votes[n] : -(1e6 * away + v3_length(box_extent(bake->bounds[n])));
        best = votes[n] > votes[best] ? n : best;
    }
    return bake->nodes.items[best];
}

/* After the node, or the nearest above it that has a name. A name that would mark the piece as a
 * collider or a lower detail is not taken. */
static brz_status name_piece(Arena *arena, const Model *source, uint32_t origin, ModelNode *piece) {
    while (origin != BRZ_NODE_NONE && !*source->nodes.items[origin].name) {
        origin = source->nodes.items[origin].parent;
    }
    const char *stem = origin != BRZ_NODE_NONE ? source->nodes.items[origin].name : source->name;
    size_t length =
        origin != BRZ_NODE_NONE ? strlen(stem) : (size_t)(brz_file_extension(stem) - stem);
    size_t size = length + strlen(piece->name) + 2;
    char *name = SCRATCH(arena, char, size);
    (void)snprintf(name, size, "%.*s_%s", (int)length, stem, piece->name);
    if (length == 0 || brz_name_use(name) != BRZ_NODE_DRAWN) {
        return BRZ_OK;
    }
    char *copy = brz_copy_string(arena->context, name);
    if (!copy) {
        return BRZ_ERROR_MEMORY;
    }
    brz_free(arena->context, piece->name);
    piece->name = copy;
    return BRZ_OK;
}

/* Those of the node and of all above it, the nearest first. The pieces of a node share its mass:
 * `volumes` has the volume of all pieces under each. */
static brz_status inherit_properties(Context *context, const Model *source, uint32_t origin,
                                     const double *volumes, double volume, ModelNode *piece) {
    for (; origin != BRZ_NODE_NONE; origin = source->nodes.items[origin].parent) {
        const ModelNode *node = &source->nodes.items[origin];
        for (uint32_t i = 0; i < node->properties.count; i++) {
            ModelProperty property = node->properties.items[i];
            char share[32];
            double mass;
            if (brz_keys_match(property.key, "mass") && brz_parse_number(property.value, &mass)) {
                (void)snprintf(share, sizeof share, "%.0fe-6",
                               clamp(1e6 * mass * volume / volumes[origin], 1, 1e24));
                property = (ModelProperty){property.key, share, true};
            }
            if (!brz_find_property(piece, property.key)) {
                TRY(brz_set_typed_property(context, piece, property.key, property.value,
                                           property.is_json));
            }
        }
    }
    return BRZ_OK;
}

static brz_status inherit_from_nodes(Arena *arena, Bake *bake) {
    const Model *source = bake->source;
    ModelNode *pieces = bake->baked->nodes.items;
    uint32_t count = bake->nodes.count > 0 ? bake->baked->nodes.count : 0;
    double *votes = SCRATCH(arena, double, bake->nodes.count + 1);
    double *volumes = SCRATCH_ZEROED(arena, double, source->nodes.count + 1);
    uint32_t *origins = SCRATCH(arena, uint32_t, count + 1);
    brz_piece piece;
    for (uint32_t i = 0; i < count; i++) {
        TRY(brz_pieces_get_piece(bake->world, bake->pieces, i, &piece));
        origins[i] = find_origin(bake, &pieces[i], votes);
        for (uint32_t up = origins[i]; up != BRZ_NODE_NONE; up = source->nodes.items[up].parent) {
            volumes[up] += piece.volume;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        TRY(brz_pieces_get_piece(bake->world, bake->pieces, i, &piece));
        TRY(name_piece(arena, source, origins[i], &pieces[i]));
        TRY(inherit_properties(arena->context, source, origins[i], volumes, piece.volume,
                               &pieces[i]));
    }
    return BRZ_OK;
}

/* *inner is one more than the material for the cut faces of source look `index`, or 0 until that is
 * known. */
static brz_status find_inner_look(Context *context, const Bake *bake, uint32_t index,
                                  uint32_t *inner) {
    Model *baked = bake->baked;
    if (*inner != 0) {
        return BRZ_OK;
    }
    const ModelLook *look = &bake->inners[index];
    bool is_new = strcmp(look->name, baked->looks.items[index].name) != 0;
    *inner = 1 + baked->first_material + (is_new ? baked->looks.count : index);
    return is_new ? brz_copy_look(context, baked, look) : BRZ_OK;
}

/* A piece's mesh is shared with its set, so the baked model gets a copy. */
static brz_status paint_cut_faces(Arena *arena, const Bake *bake) {
    Model *baked = bake->baked;
    uint32_t *inners = SCRATCH_ZEROED(arena, uint32_t, bake->source->looks.count + 1);
    for (uint32_t i = 0; i < baked->nodes.count; i++) {
        ModelNode *piece = &baked->nodes.items[i];
        Mesh *copy;
        TRY(brz_copy_mesh(arena->context, piece->mesh, &copy));
        brz_release_mesh(arena->context, piece->mesh);
        piece->mesh = copy;
        for (uint32_t r = 0; r < copy->range_count; r++) {
            brz_mesh_range *range = &copy->ranges[r];
            uint32_t index = range->material - baked->first_material;
            if (range->is_cut && bake->inner != BRZ_MATERIAL_KEEP) {
                range->material = bake->inner;
            } else if (range->is_cut && index < bake->source->looks.count) {
                TRY(find_inner_look(arena->context, bake, index, &inners[index]));
                range->material = inners[index] - 1;
            }
        }
    }
    return BRZ_OK;
}

static brz_status finish_pieces(Arena *arena, void *data) {
    Bake *bake = data;
    TRY(index_source(arena, bake));
    TRY(inherit_from_nodes(arena, bake));
    if (bake->inner == BRZ_MATERIAL_KEEP) {
        bake->inners = NEW_ARRAY(arena->context, ModelLook, bake->source->looks.count + 1);
        TRY(bake->inners ? brz_make_inner_looks(arena->context, bake->source, bake->inners)
                         : BRZ_ERROR_MEMORY);
    }
    return paint_cut_faces(arena, bake);
}

brz_status brz_model_bake(brz_world *world, brz_pieces pieces, brz_model source,
                          const brz_model_look_def *inner, brz_model *model) {
    if (!world) {
        return BRZ_ERROR_ARGUMENT;
    }
    Context *context = context_of(world);
    REQUIRE(context, model);
    Bake bake = {world, pieces, brz_resolve_model(context, source, "source"),
                 .inner = BRZ_MATERIAL_KEEP};
    if (!bake.source) {
        return BRZ_ERROR_HANDLE;
    }
    brz_model made;
    TRY(brz_model_create_from_pieces(world, pieces, source, &made));
    bake.baked = brz_resolve_model(context, made, "model");
    brz_status status = inner ? brz_model_add_look(world, made, inner, &bake.inner) : BRZ_OK;
    status = status == BRZ_OK ? brz_arena_run(&context->scratch, finish_pieces, &bake) : status;
    for (uint32_t i = 0; bake.inners && i < bake.source->looks.count; i++) {
        brz_free_look(context, &bake.inners[i]);
    }
    brz_free(context, bake.inners);
    if (status != BRZ_OK) {
        (void)brz_model_destroy(world, made);
        return status;
    }
    *model = made;
    return BRZ_OK;
}
