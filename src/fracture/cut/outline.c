/* Finds the outline of each cut face, one part at a time. It is made of the segments in which
 * triangles meet the face, and of the spans of the face's own edges that are inside the part.
 *
 * No ray is cast. The number of times the surface winds round a vertex of the diagram follows
 * from counting crossings along edges, starting at a vertex outside the part's box. As many spans
 * then start on an edge as end there, so outlines close even if the surface crosses itself. */
#include "fracture/cut/cut.h"

#include "base/sets.h"

#include <stdlib.h>

/* Far more than the error of a vertex, or the depth of a probe. */
#define BOX_MARGIN 1e-4

/* A forward edge that the part crosses. */
typedef struct CrossedEdge {
    uint32_t edge;
    uint32_t first_crossing, crossing_count;
    int32_t step;
    uint32_t first_span, span_count;
} CrossedEdge;

typedef struct VertexState {
    uint32_t visit; /* the part's number plus 1, if `winding` is for this part */
    int32_t winding;
} VertexState;

typedef struct FaceState {
    uint32_t visit;
    uint32_t first_segment;
} FaceState;

typedef struct Outliner {
    Cut *cut;
    uint32_t part;
    Box box;
    VertexState *vertices;
    FaceState *faces;
    uint32_t *edge_slots; /* for a forward edge: its place in `edges` plus 1, or 0 */
    uint32_t *next_segments;
    Keyed *crossings; /* the part's, by edge and then along it */
    ARRAY(CrossedEdge) edges;
    ARRAY(uint32_t) reached;
    ARRAY(uint32_t) starts;
    ARRAY(uint32_t) ends;
    ARRAY(Link) spans;
} Outliner;

static const CrossedEdge *crossed_edge(const Outliner *outliner, uint32_t forward) {
    uint32_t slot = outliner->edge_slots[forward];
    return slot > 0 ? &outliner->edges.items[slot - 1] : NULL;
}

static int32_t winding_at(const Outliner *outliner, uint32_t vertex) {
    VertexState state = outliner->vertices[vertex];
    return state.visit == outliner->part + 1 ? state.winding : 0;
}

static void sort_crossings(Outliner *outliner, IndexList list) {
    Cut *cut = outliner->cut;
    const Vec3 *vertices = cut->diagram.vertices;
    for (uint32_t i = 0; i < list.count; i++) {
        const Crossing *crossing = &cut->crossings.items[list.items[i]];
        Vec3 along = v3_sub(vertices[reverse_edge(&cut->diagram, crossing->edge) / 4],
                            vertices[crossing->edge / 4]);
        double place = v3_dot(cut->points[crossing->point], v3_normalize(along));
        uint64_t key = (uint64_t)crossing->edge << 32 | (uint32_t)((place + 2) * 0x1p30);
        outliner->crossings[i] = (Keyed){key, list.items[i]};
    }
    brz_sort_keyed(cut->arena, outliner->crossings, list.count);
    outliner->edges.count = 0;
    for (uint32_t i = 0; i < list.count; i++) {
        const Crossing *crossing = &cut->crossings.items[outliner->crossings[i].item];
        if (outliner->edge_slots[crossing->edge] == 0) {
            ARRAY_APPEND(&outliner->edges, (CrossedEdge){crossing->edge, i, 0, 0, 0, 0});
            outliner->edge_slots[crossing->edge] = outliner->edges.count;
        }
        outliner->edges.items[outliner->edges.count - 1].crossing_count++;
        outliner->edges.items[outliner->edges.count - 1].step += crossing->step;
    }
}

static bool is_in_box(const Outliner *outliner, uint32_t vertex) {
    Vec3 at = outliner->cut->diagram.vertices[vertex];
    return box_overlaps(outliner->box, (Box){at, at});
}

/* Gives a winding to every vertex that can be reached from `start` within the box. */
static void spread_windings(Outliner *outliner, uint32_t start) {
    const Diagram *diagram = &outliner->cut->diagram;
    VertexState *vertices = outliner->vertices;
    uint32_t visit = outliner->part + 1, first = outliner->reached.count;
    if (vertices[start].visit == visit || !is_in_box(outliner, start)) {
        return;
    }
    int32_t outside = 0;
    vertices[start] = (VertexState){visit, 0};
    ARRAY_APPEND(&outliner->reached, start);
    for (uint32_t i = first; i < outliner->reached.count; i++) {
        uint32_t vertex = outliner->reached.items[i];
        for (uint32_t edge = 4 * vertex; edge < 4 * vertex + 4; edge++) {
            uint32_t reverse = reverse_edge(diagram, edge), other = reverse / 4;
            if (vertices[other].visit == visit) {
                continue;
            }
            const CrossedEdge *crossed = crossed_edge(outliner, edge < reverse ? edge : reverse);
            int32_t step = crossed ? crossed->step : 0;
            int32_t winding = vertices[vertex].winding + (edge < reverse ? step : -step);
            if (is_in_box(outliner, other)) {
                vertices[other] = (VertexState){visit, winding};
                ARRAY_APPEND(&outliner->reached, other);
            } else {
                outside = winding;
            }
        }
    }
    for (uint32_t i = first; i < outliner->reached.count; i++) {
        vertices[outliner->reached.items[i]].winding -= outside;
    }
}

static void add_span_ends(Outliner *outliner, uint32_t point, int32_t step) {
    for (int32_t i = 0; i < step; i++) {
        SCRATCH_PUSH(outliner->cut->arena, &outliner->starts, point);
    }
    for (int32_t i = 0; i > step; i--) {
        SCRATCH_PUSH(outliner->cut->arena, &outliner->ends, point);
    }
}

/* The nth start along the edge pairs with its nth end. */
static void pair_crossings(Outliner *outliner, CrossedEdge *crossed) {
    const Cut *cut = outliner->cut;
    uint32_t from = crossed->edge / 4, to = reverse_edge(&cut->diagram, crossed->edge) / 4;
    outliner->starts.count = outliner->ends.count = 0;
    add_span_ends(outliner, cut->solid->point_count + from, winding_at(outliner, from));
    for (uint32_t i = 0; i < crossed->crossing_count; i++) {
        const Crossing *crossing =
            &cut->crossings.items[outliner->crossings[crossed->first_crossing + i].item];
        add_span_ends(outliner, crossing->point, crossing->step);
    }
    add_span_ends(outliner, cut->solid->point_count + to, -winding_at(outliner, to));
    crossed->first_span = outliner->spans.count;
    crossed->span_count = outliner->starts.count;
    for (uint32_t i = 0; i < crossed->span_count; i++) {
        SCRATCH_PUSH(cut->arena, &outliner->spans,
                     (Link){outliner->starts.items[i], outliner->ends.items[i]});
    }
}

static void note_face(Outliner *outliner, uint32_t face) {
    if (outliner->faces[face].visit != outliner->part + 1) {
        outliner->faces[face] = (FaceState){outliner->part + 1, NONE};
        SCRATCH_PUSH(outliner->cut->arena, &outliner->cut->outlines,
                     (FaceOutline){.face = face, .part = outliner->part});
    }
}

/* One that lies along an edge of the diagram. */
static void add_link(Cut *cut, Link link, bool forward) {
    if (are_close(cut, link.from, link.to)) {
        brz_weld_points(cut, link.from, link.to);
    }
    SCRATCH_PUSH(cut->arena, &cut->links, forward ? link : (Link){link.to, link.from});
}

static void link_face(const Outliner *outliner, FaceOutline *outline) {
    Cut *cut = outliner->cut;
    const CellFace *face = &cut->diagram.faces[outline->face];
    outline->first_link = cut->links.count;
    uint32_t segment = outliner->faces[outline->face].first_segment;
    if (segment == NONE &&
        winding_at(outliner, cut->diagram.steps[face->first_step].edge / 4) == 1) {
        return;
    }
    for (uint32_t i = 0; i < face->step_count; i++) {
        uint32_t edge = cut->diagram.steps[face->first_step + i].edge;
        uint32_t reverse = reverse_edge(&cut->diagram, edge), own = cut->solid->point_count;
        const CrossedEdge *crossed = crossed_edge(outliner, edge < reverse ? edge : reverse);
        if (crossed) {
            for (uint32_t k = 0; k < crossed->span_count; k++) {
                add_link(cut, outliner->spans.items[crossed->first_span + k], edge < reverse);
            }
            continue;
        }
        int32_t winding = winding_at(outliner, edge / 4);
        for (int32_t k = abs(winding); k > 0; k--) {
            add_link(cut, (Link){own + edge / 4, own + reverse / 4}, winding > 0);
        }
    }
    for (; segment != NONE; segment = outliner->next_segments[segment]) {
        SCRATCH_PUSH(cut->arena, &cut->links, cut->segments[segment].link);
    }
    outline->link_count = cut->links.count - outline->first_link;
}

/* Notes the faces round a vertex that is inside, and welds it along its edges that are. */
static void note_vertex(Outliner *outliner, uint32_t vertex) {
    Cut *cut = outliner->cut;
    for (size_t k = 0; k < 6; k++) {
        note_face(outliner, cut->diagram.vertex_faces[6 * (size_t)vertex + k]);
    }
    for (uint32_t edge = 4 * vertex; edge < 4 * vertex + 4; edge++) {
        uint32_t other = reverse_edge(&cut->diagram, edge) / 4, own = cut->solid->point_count;
        if (are_close(cut, own + vertex, own + other) &&
            !crossed_edge(outliner, forward_edge(&cut->diagram, edge))) {
            brz_weld_points(cut, own + vertex, own + other);
        }
    }
}

static void outline_part(Outliner *outliner, IndexList crossings, IndexList segments) {
    Cut *cut = outliner->cut;
    sort_crossings(outliner, crossings);
    outliner->reached.count = outliner->spans.count = 0;
    for (uint32_t i = 0; i < outliner->edges.count; i++) {
        CrossedEdge *crossed = &outliner->edges.items[i];
        spread_windings(outliner, crossed->edge / 4);
        spread_windings(outliner, reverse_edge(&cut->diagram, crossed->edge) / 4);
        pair_crossings(outliner, crossed);
    }
    uint32_t first = cut->outlines.count;
    for (uint32_t i = 0; i < segments.count; i++) {
        uint32_t segment = segments.items[i], face = cut->segments[segment].face;
        note_face(outliner, face);
        outliner->next_segments[segment] = outliner->faces[face].first_segment;
        outliner->faces[face].first_segment = segment;
    }
    for (uint32_t i = 0; i < outliner->reached.count; i++) {
        if (outliner->vertices[outliner->reached.items[i]].winding != 0) {
            note_vertex(outliner, outliner->reached.items[i]);
        }
    }
    for (uint32_t i = first; i < cut->outlines.count; i++) {
        link_face(outliner, &cut->outlines.items[i]);
    }
    for (uint32_t i = 0; i < outliner->edges.count; i++) {
        outliner->edge_slots[outliner->edges.items[i].edge] = 0;
    }
}

static Box *box_parts(const Cut *cut) {
    const Solid *solid = cut->solid;
    Box *boxes = SCRATCH(cut->arena, Box, solid->part_count);
    for (uint32_t part = 0; part < solid->part_count; part++) {
        boxes[part] = solid->part_count == 1 ? cut->frame.bounds : box_empty();
    }
    for (uint32_t i = 0; solid->part_count > 1 && i < 3 * solid->triangle_count; i++) {
        Box *box = &boxes[solid->triangle_parts[i / 3]];
        *box = box_include(*box, cut->points[cut->triangles[i]]);
    }
    return boxes;
}

static void weld_fragments(Cut *cut) {
    for (const SplitBatch *batch = cut->batches; batch < cut->batches + cut->batch_count; batch++) {
        for (uint32_t i = 0; i < batch->short_sides.count; i++) {
            brz_weld_points(cut, batch->short_sides.items[i].from, batch->short_sides.items[i].to);
        }
    }
}

uint32_t brz_outline_faces(Cut *cut) {
    weld_fragments(cut);
    Arena *arena = cut->arena;
    const Diagram *diagram = &cut->diagram;
    uint32_t part_count = cut->solid->part_count;
    uint32_t *parts = SCRATCH(arena, uint32_t, (size_t)cut->crossings.count + cut->segment_count);
    for (uint32_t i = 0; i < cut->crossings.count; i++) {
        parts[i] = cut->crossings.items[i].part;
    }
    Buckets crossings = brz_fill_buckets(arena, parts, cut->crossings.count, part_count);
    for (uint32_t i = 0; i < cut->segment_count; i++) {
        parts[i] = cut->segments[i].part;
    }
    Buckets segments = brz_fill_buckets(arena, parts, cut->segment_count, part_count);

    Outliner outliner = {.cut = cut, .next_segments = parts};
    outliner.vertices = SCRATCH_ZEROED(arena, VertexState, diagram->vertex_count);
    outliner.faces = SCRATCH_ZEROED(arena, FaceState, diagram->face_count);
    outliner.edge_slots = SCRATCH_ZEROED(arena, uint32_t, 4 * (size_t)diagram->vertex_count);
    outliner.crossings = SCRATCH(arena, Keyed, cut->crossings.count);
    SCRATCH_RESERVE(arena, &outliner.edges, cut->crossings.count);
    SCRATCH_RESERVE(arena, &outliner.reached, diagram->vertex_count);
    SCRATCH_RESERVE(arena, &cut->outlines, diagram->face_count);
    SCRATCH_RESERVE(arena, &cut->links, 4 * (size_t)cut->segment_count);
    const Box *boxes = box_parts(cut);
    for (uint32_t part = 0; part < part_count; part++) {
        outliner.part = part;
        outliner.box = box_expand(boxes[part], BOX_MARGIN);
        outline_part(&outliner, bucket_at(&crossings, part), bucket_at(&segments, part));
    }
    for (uint32_t point = cut->solid->point_count; point < cut->point_count; point++) {
        cut->welded[point] = cut->welded[cut->welded[point]];
    }
    return (cut->outlines.count + OUTLINES_A_BATCH - 1) / OUTLINES_A_BATCH;
}
