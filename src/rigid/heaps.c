/* Draws pieces that lie at rest as a few meshes. A piece leaves its heap as soon as it is touched.
 */
#include "rigid/heaps.h"

#include "base/map.h"
#include "base/random.h"
#include "physics/physics.h"
#include "rigid/embody.h"
#include "stage/drawing.h"

/* A heap's pieces lie in one cell of a grid, m, so that the host can cull it. */
#define HEAP_CELL 8.0
enum {
    HEAP_VERTICES = 20000, /* a heap takes no more, which bounds what a waking piece costs */
    LEAST_PIECES = 4,      /* fewer are not worth a rebuild */
    ROUND_STEPS = 4        /* one heap grows in so many substeps */
};

static void add_piece(Draft *draft, const VisualBatch *batch, BatchMember member) {
    Pose pose = brz_pose_of_visual(batch->owner, member.visual);
    pose.position = v3_sub(pose.position, batch->visual.pose.position);
    brz_draft_add_mesh(draft,
                       &(MeshInstance){member.visual->mesh, pose, v3_widen(member.visual->scale)});
}

static const BatchKind heap_batch = {.add_member = add_piece, .needs_stillness = true};

static Vec3 cell_at(Vec3 point) {
    return v3_scale(v3(floor(point.x / HEAP_CELL + 0.5), floor(point.y / HEAP_CELL + 0.5),
                       floor(point.z / HEAP_CELL + 0.5)),
                    HEAP_CELL);
}

static uint64_t key_of_cell(Vec3 cell) {
    uint64_t bits[3];
    memcpy(bits, &cell, sizeof bits);
    return mix_seeds(mix_seeds(bits[0], bits[1]), bits[2]);
}

static bool can_join(const Visual *visual) {
    const Rigid *rigid = visual->body ? brz_rigid_of_body(visual->body) : NULL;
    return rigid && &rigid->visual == visual && is_at_rest(visual->body) &&
           rigid->phase == BRZ_RIGID_WHOLE && visual->lod_count == 0 &&
           visual->mesh->vertex_count <= HEAP_VERTICES / LEAST_PIECES;
}

static uint32_t count_vertices(const VisualBatch *heap) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < heap->members.count; i++) {
        count += heap->members.items[i].visual->mesh->vertex_count;
    }
    return count;
}

/* One of this cell that is no more than half full, or null. */
static VisualBatch *find_open_heap(const Stage *stage, uint64_t key) {
    for (uint32_t i = 0; i < brz_count_drawn(stage); i++) {
        VisualBatch *batch = (VisualBatch *)brz_drawn_at(stage, i);
        if (batch->visual.slot == NO_INDEX && batch->kind == &heap_batch &&
            key_of_cell(batch->visual.pose.position) == key &&
            count_vertices(batch) <= HEAP_VERTICES / 2) {
            return batch;
        }
    }
    return NULL;
}

typedef struct Candidate {
    Visual *visual;
    uint64_t key;
} Candidate;

/* In the cell that has most pieces to give. */
static brz_status grow_a_heap(Arena *arena, void *data) {
    Stage *stage = data;
    ARRAY(Candidate) candidates = {0};
    Map counts = {0};
    Vec3 cell = v3(0, 0, 0);
    uint32_t most = 0;
    for (uint32_t i = 0; i < brz_count_drawn(stage); i++) {
        Visual *visual = brz_drawn_at(stage, i);
        if (can_join(visual)) {
            Vec3 own = cell_at(brz_pose_of_visual(stage, visual).position);
            uint64_t key = key_of_cell(own);
            uint32_t count = map_get(&counts, key) + 1;
            brz_map_set(arena, &counts, key, count);
            SCRATCH_PUSH(arena, &candidates, (Candidate){visual, key});
            cell = count > most ? own : cell;
            most = count > most ? count : most;
        }
    }
    if (most < LEAST_PIECES) {
        stage->heaps.may_grow = false;
        return BRZ_OK;
    }
    uint64_t key = key_of_cell(cell);
    VisualBatch *heap = find_open_heap(stage, key);
    if (!heap) {
        VisualBatch model = {.visual = {.id = mix_seeds(key, stage->step), .pose = pose_at(cell)},
                             .kind = &heap_batch,
                             .owner = stage};
        TRY(brz_start_drawing(stage));
        TRY(brz_create_batch(stage, &model, most, &heap));
    } else if (!ARRAY_RESERVE(stage->context, &heap->members, most)) {
        return BRZ_ERROR_MEMORY;
    }
    uint32_t vertices = count_vertices(heap);
    for (uint32_t i = 0; i < candidates.count && vertices < HEAP_VERTICES; i++) {
        if (candidates.items[i].key == key) {
            brz_join_batch(stage, heap, (BatchMember){candidates.items[i].visual, 0});
            vertices += candidates.items[i].visual->mesh->vertex_count;
        }
    }
    return BRZ_OK;
}

void brz_tend_heaps(Stage *stage) {
    if (!stage->heaps.is_on) {
        return;
    }
    const BodyList *awake = &stage->physics->debris.awake;
    for (uint32_t i = 0; i < awake->count; i++) {
        Rigid *rigid = brz_rigid_of_body(awake->items[i]);
        if (rigid) {
            brz_touch_visual(stage, &rigid->visual);
        }
    }
    if (stage->heaps.may_grow && stage->step % ROUND_STEPS == 0) {
        brz_warn(stage, brz_arena_run(&stage->context->scratch, grow_a_heap, stage),
                 (brz_event){0});
    }
    stage->heaps.may_grow |= awake->count > 0;
}

void brz_batch_heaps(Stage *stage, bool is_on) {
    stage->heaps.is_on = stage->heaps.may_grow = is_on;
    for (uint32_t i = 0; !is_on && i < stage->visuals.count; i++) {
        const VisualBatch *batch = batch_of(stage, stage->visuals.items[i]);
        if (batch && batch->kind == &heap_batch) {
            brz_touch_visual(stage, stage->visuals.items[i]);
        }
    }
}
