/* A plan divides the shards into cells of neighbours, and knows which hide each triangle. Shards
 * that move as one are a group: all that stand, or a cluster. There is a batch for each cell of
 * each group, and a triangle is left out while all that hide it are in its group. Every batch is
 * laid out in the plan's frame, on the same welded positions, so there is no seam between two. */
#include "structure/batches.h"

#include "base/random.h"
#include "geometry/box_tree.h"
#include "geometry/cover.h"
#include "rigid/form.h"
#include "stage/drawing.h"

/* Larger cells are fewer draws, and more to rebuild after a hit. */
enum { SHARDS_PER_CELL = 512 };
enum { NO_GROUP = 0, STANDING_GROUP = 1 };
/* Marks a group while its shard is on its way to another. */
#define MOVING 0x80000000U
/* A shard is where the plan has it if it is within this share of the plan's size. */
#define PLACE_TOLERANCE 1e-5

typedef struct PlannedShard {
    Pose pose;     /* of its mesh, in the plan's frame */
    uint32_t cell; /* or NO_INDEX, if the plan has no place for it */
    uint32_t group;
    uint64_t version; /* of the mesh that the covers were found for */
} PlannedShard;

struct BatchPlan {
    Covers *covers;
    Pose frame; /* in the world, for what stands */
    double size;
    PlannedShard *shards;
    uint64_t *standing; /* for each cell, the handle of its batch of standing shards */
    uint32_t shard_count, cell_count;
    uint32_t groups_made;
};

static Visual *visual_at(const Structure *structure, uint32_t index) {
    return &structure->shards.items[index].rigid->visual;
}

static void add_shard(Draft *draft, const VisualBatch *batch, BatchMember member) {
    const BatchPlan *plan = ((const Structure *)batch->owner)->batch_plan;
    const Covers *covers = plan->covers;
    const PlannedShard *shard = &plan->shards[member.tag];
    const Mesh *mesh = member.visual->mesh;
    bool *is_hidden = SCRATCH(draft->arena, bool, mesh->index_count / 3);
    bool is_buried = true;
    for (uint32_t t = 0; t < mesh->index_count / 3; t++) {
        IndexList coverers = bucket_at(&covers->coverers, covers->first_triangles[member.tag] + t);
        uint32_t with = 0;
        while (with < coverers.count && plan->shards[coverers.items[with]].group == shard->group) {
            with++;
        }
        is_hidden[t] = with > 0 && with == coverers.count;
        is_buried &= is_hidden[t];
    }
    if (!is_buried) {
        MeshInstance instance = {mesh, shard->pose, v3_widen(member.visual->scale)};
        brz_draft_add_visible(draft, &instance, is_hidden,
                              covers->positions + covers->first_vertices[member.tag]);
    }
}

static void mark_batch_of(Structure *structure, uint32_t index) {
    VisualBatch *batch = batch_of(structure->stage, visual_at(structure, index));
    if (batch) {
        brz_mark_batch_stale(structure->stage, batch);
    }
}

static void expose_neighbours(VisualBatch *batch, uint32_t index) {
    Structure *structure = batch->owner;
    PlannedShard *shards = structure->batch_plan->shards;
    IndexList neighbours = bucket_at(&structure->batch_plan->covers->neighbours, index);
    for (uint32_t i = 0; i < neighbours.count; i++) {
        if (shards[neighbours.items[i]].group == shards[index].group) {
            mark_batch_of(structure, neighbours.items[i]);
        }
    }
    shards[index].group = NO_GROUP;
}

static const BatchKind shard_batch = {.add_member = add_shard, .left = expose_neighbours};

void brz_unbatch_shard(Structure *structure, uint32_t index) {
    if (structure->def.batch_visuals && structure->shards.items[index].rigid) {
        brz_leave_batch(structure->stage, visual_at(structure, index));
        brz_draw_visual(structure->stage, visual_at(structure, index));
    }
}

void brz_drop_batches(Structure *structure) {
    BatchPlan *plan = structure->batch_plan;
    for (uint32_t i = 0; plan && i < plan->shard_count; i++) {
        if (plan->shards[i].group != NO_GROUP) {
            brz_leave_batch(structure->stage, visual_at(structure, i));
        }
    }
    brz_free(context_of_structure(structure), plan ? plan->covers : NULL);
    brz_free(context_of_structure(structure), plan);
    structure->batch_plan = NULL;
}

/* Each cell is a subtree of a tree of the shards' places. */
static void divide_into_cells(Arena *arena, BatchPlan *plan, const MeshInstance *parts) {
    Box *places = SCRATCH(arena, Box, plan->shard_count);
    uint32_t *indices = SCRATCH(arena, uint32_t, plan->shard_count), count = 0;
    for (uint32_t i = 0; i < plan->shard_count; i++) {
        plan->shards[i] =
            (PlannedShard){.pose = parts[i].pose, .cell = NO_INDEX, .group = NO_GROUP};
        if (parts[i].mesh) {
            Vec3 middle = v3_mul(box_centre(parts[i].mesh->bounds), parts[i].scale);
            places[count].low = places[count].high = pose_apply(parts[i].pose, middle);
            plan->size = larger(plan->size,
                                v3_length(places[count].low) +
                                    diagonal_of(parts[i].mesh->bounds) * v3_length(parts[i].scale));
            indices[count++] = i;
        }
    }
    BoxTree tree = brz_build_box_tree(arena, places, count);
    for (uint32_t at = 0, end = 0; at < tree.node_count; at++) {
        if (at >= end && tree.nodes[at].end - at <= 2 * SHARDS_PER_CELL) {
            end = tree.nodes[at].end;
            plan->cell_count++;
        }
        if (tree.nodes[at].item != BOX_TREE_BRANCH) {
            plan->shards[indices[tree.nodes[at].item]].cell = plan->cell_count - 1;
        }
    }
}

static brz_status make_plan(Structure *structure, Arena *arena) {
    uint32_t count = structure->shards.count;
    MeshInstance *parts = SCRATCH_ZEROED(arena, MeshInstance, count);
    BatchPlan *plan = structure->batch_plan = brz_allocate(
        arena->context, 1, sizeof *plan + count * (sizeof(PlannedShard) + sizeof(uint64_t)));
    if (!plan) {
        return BRZ_ERROR_MEMORY;
    }
    *plan = (BatchPlan){.shards = (PlannedShard *)(plan + 1), .shard_count = count};
    plan->standing = (uint64_t *)(plan->shards + count);
    bool has_frame = false;
    for (uint32_t i = 0; i < count; i++) {
        const Shard *shard = &structure->shards.items[i];
        if (shard->carrier || is_bonded(shard)) {
            Pose pose = brz_pose_of_rigid(shard->rigid);
            plan->frame = has_frame ? plan->frame : pose;
            has_frame = true;
            parts[i] =
                (MeshInstance){shard->rigid->visual.mesh, pose_mul(pose_inverse(plan->frame), pose),
                               v3_widen(shard->rigid->visual.scale)};
        }
    }
    divide_into_cells(arena, plan, parts);
    for (uint32_t i = 0; i < count; i++) {
        plan->shards[i].version = parts[i].mesh ? visual_at(structure, i)->version : 0;
    }
    return brz_find_covers(arena, parts, count, &plan->covers);
}

/* Shards that become one group. */
typedef struct Move {
    Structure *structure;
    const uint32_t *shards;
    uint32_t count;
} Move;

static Body *cluster_body_of(const Move *move) {
    const Carrier *carrier = move->structure->shards.items[move->shards[0]].carrier;
    return carrier->is_cluster ? carrier->body : NULL;
}

/* The plan's frame as the shards have it: in their cluster's frame, or else in the world. */
static Pose frame_of(const Move *move) {
    const BatchPlan *plan = move->structure->batch_plan;
    return !cluster_body_of(move) ? plan->frame
                                  : pose_mul(visual_at(move->structure, move->shards[0])->pose,
                                             pose_inverse(plan->shards[move->shards[0]].pose));
}

/* False after shards have been added, moved, holed or reset. */
static bool suits_plan(const Move *move) {
    const BatchPlan *plan = move->structure->batch_plan;
    for (uint32_t i = 0; i < move->count; i++) {
        if (!plan || move->shards[i] >= plan->shard_count ||
            plan->shards[move->shards[i]].cell == NO_INDEX ||
            plan->shards[move->shards[i]].version !=
                visual_at(move->structure, move->shards[i])->version) {
            return false;
        }
    }
    Pose frame = frame_of(move);
    for (uint32_t i = 0; i < move->count; i++) {
        const Visual *visual = visual_at(move->structure, move->shards[i]);
        Pose pose = cluster_body_of(move) ? visual->pose
                                          : brz_pose_of_visual(move->structure->stage, visual);
        Pose planned = pose_mul(frame, plan->shards[move->shards[i]].pose);
        Pose error = pose_mul(pose_inverse(planned), pose);
        if (v3_length(error.position) > PLACE_TOLERANCE * plan->size ||
            v3_length(v3(error.rotation.x, error.rotation.y, error.rotation.z)) > PLACE_TOLERANCE) {
            return false;
        }
    }
    return true;
}

/* Puts the shards in the group, and marks the batches in which that hides or bares a face. */
static void regroup(const Move *move, uint32_t group) {
    const BatchPlan *plan = move->structure->batch_plan;
    for (uint32_t i = 0; i < move->count; i++) {
        plan->shards[move->shards[i]].group |= MOVING;
    }
    for (uint32_t i = 0; i < move->count; i++) {
        uint32_t before = plan->shards[move->shards[i]].group & ~MOVING;
        IndexList neighbours = bucket_at(&plan->covers->neighbours, move->shards[i]);
        for (uint32_t k = 0; k < neighbours.count; k++) {
            uint32_t theirs = plan->shards[neighbours.items[k]].group;
            bool were_together = before != NO_GROUP && before == (theirs & ~MOVING);
            if (were_together != (theirs >= MOVING || theirs == group)) {
                mark_batch_of(move->structure, move->shards[i]);
                mark_batch_of(move->structure, neighbours.items[k]);
            }
        }
    }
    for (uint32_t i = 0; i < move->count; i++) {
        plan->shards[move->shards[i]].group = group;
    }
}

/* The batch of which these are all the members, or null. */
static VisualBatch *find_whole_batch(const Structure *structure, const Keyed *shards,
                                     uint32_t count) {
    VisualBatch *batch = batch_of(structure->stage, visual_at(structure, shards[0].item));
    for (uint32_t i = 1; batch && i < count; i++) {
        if (batch_of(structure->stage, visual_at(structure, shards[i].item)) != batch) {
            return NULL;
        }
    }
    return batch && batch->members.count == count ? batch : NULL;
}

/* `shards` are those of the move in one cell. */
static brz_status batch_cell(const Move *move, const Keyed *shards, uint32_t count) {
    Structure *structure = move->structure;
    Stage *stage = structure->stage;
    Body *body = cluster_body_of(move);
    uint64_t *standing = &structure->batch_plan->standing[shards[0].key];
    VisualBatch *batch = body ? find_whole_batch(structure, shards, count) : NULL;
    if (batch) {
        *standing = *standing == batch->visual.handle ? 0 : *standing;
        batch->visual.body = body;
        batch->visual.pose = frame_of(move);
        brz_touch_visual(stage, &batch->visual);
        return BRZ_OK;
    }
    batch = body ? NULL : brz_find_batch(stage, *standing);
    if (!batch) {
        VisualBatch model = {.visual = {.id = mix_seeds(~structure->id, structure->batches_made++),
                                        .body = body,
                                        .pose = frame_of(move),
                                        .user_data = structure->def.user_data},
                             .kind = &shard_batch,
                             .owner = structure};
        TRY(brz_create_batch(stage, &model, count, &batch));
        *standing = body ? *standing : batch->visual.handle;
    } else if (!ARRAY_RESERVE(stage->context, &batch->members, count)) {
        return BRZ_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < count; i++) {
        Visual *visual = visual_at(structure, shards[i].item);
        if (batch_of(stage, visual) != batch) {
            brz_join_batch(stage, batch, (BatchMember){visual, shards[i].item});
        }
    }
    return BRZ_OK;
}

static brz_status carry_out(Arena *arena, const Move *move) {
    BatchPlan *plan = move->structure->batch_plan;
    Keyed *order = SCRATCH(arena, Keyed, move->count);
    for (uint32_t i = 0; i < move->count; i++) {
        order[i] = (Keyed){plan->shards[move->shards[i]].cell, move->shards[i]};
    }
    brz_sort_keyed(arena, order, move->count);
    regroup(move, STANDING_GROUP + (cluster_body_of(move) ? ++plan->groups_made : 0));
    for (uint32_t first = 0, end = 0; first < move->count; first = end) {
        while (end < move->count && order[end].key == order[first].key) {
            end++;
        }
        TRY(batch_cell(move, order + first, end - first));
    }
    return BRZ_OK;
}

static brz_status batch_anew(Arena *arena, void *data) {
    Structure *structure = data;
    TRY(brz_start_drawing(structure->stage));
    brz_drop_batches(structure);
    TRY(make_plan(structure, arena));
    uint32_t *keys = SCRATCH(arena, uint32_t, structure->shards.count);
    for (uint32_t i = 0; i < structure->shards.count; i++) {
        const Carrier *carrier = structure->shards.items[i].carrier;
        keys[i] = !carrier ? NO_BUCKET : carrier->is_cluster ? carrier->slot + 1 : 0;
    }
    uint32_t count = structure->carriers.count + 1;
    Buckets groups = brz_fill_buckets(arena, keys, structure->shards.count, count);
    for (uint32_t i = 0; i < count; i++) {
        IndexList group = bucket_at(&groups, i);
        TRY(group.count > 0 ? carry_out(arena, &(Move){structure, group.items, group.count})
                            : BRZ_OK);
    }
    return BRZ_OK;
}

static brz_status batch_moved(Arena *arena, void *data) {
    const Move *move = data;
    return suits_plan(move) ? carry_out(arena, move) : batch_anew(arena, move->structure);
}

static void run_batching(Structure *structure, ArenaJob *job, void *data) {
    brz_status status = brz_arena_run(&context_of_structure(structure)->scratch, job, data);
    if (status != BRZ_OK) {
        brz_drop_batches(structure);
        for (uint32_t i = 0; i < structure->shards.count; i++) {
            brz_unbatch_shard(structure, i);
        }
        brz_warn_of_structure(structure, status);
    }
}

void brz_batch_shards(Structure *structure, const uint32_t *shards, uint32_t count) {
    if (structure->def.batch_visuals && count > 0) {
        run_batching(structure, batch_moved, &(Move){structure, shards, count});
    }
}

void brz_catch_up_batches(Structure *structure) {
    if (structure->def.batch_visuals && !structure->batch_plan && structure->carriers.count > 0) {
        run_batching(structure, batch_anew, structure);
    }
}

void brz_carry_batches(Structure *structure) {
    BatchPlan *plan = structure->batch_plan;
    bool has_frame = false;
    for (uint32_t cell = 0; plan && cell < plan->cell_count; cell++) {
        VisualBatch *batch = brz_find_batch(structure->stage, plan->standing[cell]);
        if (batch && !has_frame) {
            BatchMember first = batch->members.items[0];
            plan->frame = pose_mul(brz_pose_of_visual(structure->stage, first.visual),
                                   pose_inverse(plan->shards[first.tag].pose));
            has_frame = true;
        }
        if (batch) {
            batch->visual.pose = plan->frame;
            brz_touch_visual(structure->stage, &batch->visual);
        }
    }
}
