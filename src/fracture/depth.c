/* Breaks a set of pieces again. Children of one parent have their bonds from the cut; those of two
 * bonded parents are bonded where their cut faces lie on each other. */
#include "base/array.h"
#include "base/random.h"
#include "fracture/patterns/pattern.h"
#include "fracture/piece_set.h"
#include "geometry/triangles.h"

/* Faces this far apart, as a share of the size of two parents, still lie on each other. */
#define FACE_GAP 2e-5
#define OPPOSITE (-0.9999)
/* Normals of one triangle that differ by more than this are not those of a flat face. */
#define LEAST_BEND 1e-5
/* An overlap this small, as a share of the parents' bond, is a rounding error along an edge. */
#define LEAST_OVERLAP 1e-6

typedef struct Facet {
    Vec3 corners[3], normal;
    uint32_t piece;
} Facet;

typedef struct FacetList {
    ARRAY(Facet) facets;
    ARRAY(Box) boxes;
} FacetList;

typedef struct Refinement {
    Context *context;
    const PieceSet *parents;
    const brz_fracture_def *def;
    ARRAY(Piece) children;
    uint32_t *first_children; /* one more than there are parents */
    PieceSet *finer;
    ARRAY(Contact) contacts;
} Refinement;

static Box bounds_of(const Piece *piece) {
    Box bounds = piece->mesh->bounds;
    return (Box){v3_add(bounds.low, piece->origin), v3_add(bounds.high, piece->origin)};
}

static void add_facet(Arena *arena, FacetList *list, const Piece *piece, uint32_t number,
                      const uint32_t indices[3], Box region) {
    Facet facet = {.normal = v3_widen(piece->mesh->normals[indices[0]]), .piece = number};
    Box box = box_empty();
    for (int k = 0; k < 3; k++) {
        facet.corners[k] = v3_add(v3_widen(piece->mesh->positions[indices[k]]), piece->origin);
        box = box_include(box, facet.corners[k]);
    }
    /* On a rough face, the vertices have the mean normals of several triangles. */
    brz_vec3 second = piece->mesh->normals[indices[1]], third = piece->mesh->normals[indices[2]];
    if (v3_distance(facet.normal, v3_widen(second)) + v3_distance(facet.normal, v3_widen(third)) >
        LEAST_BEND) {
        facet.normal = v3_normalize(indexed_normal(piece->mesh->positions, indices));
    }
    if (box_overlaps(box, region)) {
        SCRATCH_PUSH(arena, &list->facets, facet);
        SCRATCH_PUSH(arena, &list->boxes, box);
    }
}

/* The cut triangles of a parent's children that reach into a region. */
static FacetList list_facets(Arena *arena, const Refinement *refinement, uint32_t parent,
                             Box region) {
    FacetList list = {0};
    for (uint32_t child = refinement->first_children[parent];
         child < refinement->first_children[parent + 1]; child++) {
        const Piece *piece = &refinement->finer->pieces[child];
        for (uint32_t r = 0; r < piece->mesh->range_count; r++) {
            brz_mesh_range range = piece->mesh->ranges[r];
            bool counts = range.is_cut && box_overlaps(bounds_of(piece), region);
            for (uint32_t i = 0; counts && i < range.index_count; i += 3) {
                add_facet(arena, &list, piece, child, &piece->mesh->indices[range.first_index + i],
                          region);
            }
        }
    }
    return list;
}

/* Clips the second facet to the first. */
static Contact overlap_of(const Facet *first, const Facet *second) {
    enum { MOST_CORNERS = 24 };
    Vec3 buffers[2][MOST_CORNERS];
    Vec3 *corners = buffers[0], *clipped = buffers[1], base = first->corners[0];
    int count = 3;
    for (int k = 0; k < 3; k++) {
        corners[k] = v3_sub(second->corners[2 - k], base);
    }
    for (int k = 0; k < 3 && count > 0; k++) {
        Vec3 inward =
            v3_cross(first->normal, v3_sub(first->corners[(k + 1) % 3], first->corners[k]));
        Plane edge = {inward, v3_dot(inward, v3_sub(first->corners[k], base))};
        int kept = 0;
        for (int i = 0; i < count; i++) {
            Vec3 a = corners[i], b = corners[(i + 1) % count];
            double from = plane_distance(edge, a), to = plane_distance(edge, b);
            if (from > 0) {
                clipped[kept++] = a;
            }
            if ((from > 0) != (to > 0)) {
                clipped[kept++] = v3_lerp(a, b, from / (from - to));
            }
        }
        clipped = corners;
        corners = corners == buffers[0] ? buffers[1] : buffers[0];
        count = kept;
    }
    Contact contact = {.first = first->piece, .second = second->piece, .normal = first->normal};
    for (int i = 2; i < count; i++) {
        Vec3 a = corners[0], b = corners[i - 1], c = corners[i];
        double area = v3_dot(first->normal, v3_cross(v3_sub(b, a), v3_sub(c, a))) / 2;
        contact.area += area;
        contact.centre = v3_add_scaled(contact.centre, v3_add(v3_add(a, b), c), area / 3);
    }
    contact.centre = v3_add_scaled(base, contact.centre, contact.area > 0 ? 1 / contact.area : 0);
    return contact;
}

static brz_status inherit_bond(Arena *scratch, Refinement *refinement, const PieceBond *bond) {
    Box a = bounds_of(&refinement->parents->pieces[bond->first]);
    Box b = bounds_of(&refinement->parents->pieces[bond->second]);
    double gap = FACE_GAP * v3_length(box_extent(box_union(a, b)));
    FacetList firsts = list_facets(scratch, refinement, bond->first, box_expand(b, gap));
    FacetList seconds = list_facets(scratch, refinement, bond->second, box_expand(a, gap));
    if (seconds.boxes.count == 0) {
        return BRZ_OK;
    }
    BoxTree tree = brz_build_box_tree(scratch, seconds.boxes.items, seconds.boxes.count);
    for (uint32_t i = 0; i < firsts.facets.count; i++) {
        const Facet *first = &firsts.facets.items[i];
        BoxQuery query = box_query(&tree, box_expand(firsts.boxes.items[i], gap));
        for (uint32_t k; box_query_next(&query, &k);) {
            const Facet *second = &seconds.facets.items[k];
            if (v3_dot(first->normal, second->normal) < OPPOSITE &&
                fabs(v3_dot(first->normal, v3_sub(second->corners[0], first->corners[0]))) <= gap) {
                Contact contact = overlap_of(first, second);
                if (contact.area > LEAST_OVERLAP * bond->area &&
                    !ARRAY_PUSH(refinement->context, &refinement->contacts, contact)) {
                    return BRZ_ERROR_MEMORY;
                }
            }
        }
    }
    return BRZ_OK;
}

/* Moves the children of one parent, and their bonds, into the refinement. */
static brz_status adopt(Refinement *refinement, uint32_t parent, PieceSet *brood) {
    Context *context = refinement->context;
    uint32_t first = refinement->children.count;
    if (first + brood->piece_count > MOST_PIECES) {
        return FAIL(context, BRZ_ERROR_LIMIT, "there would be more than 100,000 pieces");
    }
    if (!ARRAY_RESERVE(context, &refinement->children, brood->piece_count) ||
        !ARRAY_RESERVE(context, &refinement->contacts, brood->bond_count)) {
        return BRZ_ERROR_MEMORY;
    }
    Vec3 origin = refinement->parents->pieces[parent].origin;
    for (uint32_t i = 0; i < brood->piece_count; i++) {
        Piece child = brood->pieces[i];
        child.origin = v3_add(child.origin, origin);
        child.parent = parent;
        ARRAY_APPEND(&refinement->children, child);
    }
    for (uint32_t at = 0; at < brood->bond_count; at++) {
        const PieceBond *bond = &brood->bonds[at];
        ARRAY_APPEND(&refinement->contacts,
                     (Contact){first + bond->first, first + bond->second, bond->area,
                               v3_add(bond->centre, origin), v3_widen(bond->normal)});
    }
    brood->piece_count = 0;
    return BRZ_OK;
}

/* The def in a parent's coordinates. */
static brz_fracture_def def_for_parent(Arena *arena, const brz_fracture_def *def, Vec3 origin,
                                       uint32_t parent) {
    brz_fracture_def own = *def;
    own.seed = mix_seeds(def->seed, parent);
    own.impact = v3_sub(def->impact, origin);
    Vec3 *sites = SCRATCH(arena, Vec3, def->site_count);
    for (uint32_t i = 0; i < def->site_count; i++) {
        sites[i] = v3_sub(def->sites[i], origin);
    }
    brz_plane *planes = SCRATCH(arena, brz_plane, def->plane_count);
    for (uint32_t i = 0; i < def->plane_count; i++) {
        planes[i] = (brz_plane){v3_sub(def->planes[i].position, origin), def->planes[i].normal};
    }
    own.sites = sites;
    own.planes = planes;
    return own;
}

static brz_status refine(Arena *arena, void *data) {
    Refinement *refinement = data;
    Context *context = refinement->context;
    const PieceSet *parents = refinement->parents;
    refinement->first_children = SCRATCH_ZEROED(arena, uint32_t, parents->piece_count + 1);
    ArenaMark mark = arena_mark(arena);
    for (uint32_t i = 0; i < parents->piece_count; i++) {
        brz_fracture_def def = def_for_parent(arena, refinement->def, parents->pieces[i].origin, i);
        PieceSet *brood = NULL;
        TRY(brz_fracture_mesh(context, parents->pieces[i].mesh, &def, &brood));
        brz_status status = adopt(refinement, i, brood);
        brz_release_piece_set(context, brood);
        TRY(status);
        refinement->first_children[i + 1] = refinement->children.count;
        brz_arena_rewind(arena, mark);
    }
    TRY(brz_allocate_piece_set(context, refinement->children.count, &refinement->finer));
    for (uint32_t i = 0; i < refinement->children.count; i++) {
        refinement->finer->pieces[i] = refinement->children.items[i];
    }
    refinement->children.count = 0;
    for (uint32_t i = 0; i < parents->bond_count; i++) {
        TRY(inherit_bond(arena, refinement, &parents->bonds[i]));
        brz_arena_rewind(arena, mark);
    }
    return brz_bond_pieces(context, arena, refinement->contacts.items, refinement->contacts.count,
                           refinement->finer);
}

brz_status brz_fracture_pieces(Context *context, const PieceSet *pieces,
                               const brz_fracture_def *def, PieceSet **finer) {
    if (def->scale.x != 1 || def->scale.y != 1 || def->scale.z != 1) {
        return FAIL(context, BRZ_ERROR_ARGUMENT,
                    "scale must be 1: pieces have their scale already");
    }
    Refinement refinement = {.context = context, .parents = pieces, .def = def};
    brz_status status = brz_arena_run(&context->scratch, refine, &refinement);
    for (uint32_t i = 0; i < refinement.children.count; i++) {
        brz_release_piece(context, &refinement.children.items[i]);
    }
    ARRAY_FREE(context, &refinement.children);
    ARRAY_FREE(context, &refinement.contacts);
    if (status == BRZ_OK) {
        *finer = refinement.finer;
    } else {
        brz_release_piece_set(context, refinement.finer);
    }
    return status;
}
