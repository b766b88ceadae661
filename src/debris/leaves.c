/* Lists the pairs of leaves that two bodies have near each other.
 *
 * A compound or a mesh is searched with some distance to spare, and the list then holds until the
 * two have moved that far against each other. So its cost does not grow with the shapes. */
#include "debris/rubble.h"

#include "base/random.h"

#include <stdlib.h>
#include <string.h>

/* Substeps between searches of a mesh, whose vertices the host may change unannounced. */
enum { MESH_INTERVAL = 16 };
/* A list is made to last this many substeps, if that takes little distance beside their size. */
enum { SPARE_SUBSTEPS = 3 };

/* Meshes do not all number their triangles apart, so a triangle is known by its corners. */
static uint64_t key_of(const uint32_t leaves[2], const MeshTriangle *triangle) {
    if (!triangle) {
        return (uint64_t)leaves[0] << 32 | leaves[1];
    }
    brz_vec3 parts[3] = {v3_narrow(triangle->corner), triangle->edges[0], triangle->edges[1]};
    uint32_t words[9];
    memcpy(words, parts, sizeof words);
    uint64_t key = leaves[0];
    for (int i = 0; i < 9; i += 3) {
        key = scramble(key + words[i] + ((uint64_t)words[i + 1] << 16) +
                       ((uint64_t)words[i + 2] << 32));
    }
    return key;
}

static void keep_leaves(void *user, const uint32_t leaves[2], const MeshTriangle *triangle) {
    Rubble *rubble = user;
    FoundLeaves found = {.key = key_of(leaves, triangle), .leaves = {leaves[0], leaves[1]}};
    if (triangle) {
        found.triangle = *triangle;
    }
    LIST_PUSH(rubble, &rubble->found, found);
}

/* Entries with one key are alike but for a triangle's number. */
static int compare_found(const void *left, const void *right) {
    const FoundLeaves *a = left;
    const FoundLeaves *b = right;
    return a->key != b->key ? (a->key < b->key ? -1 : 1) : a->triangle.index - b->triangle.index;
}

/* Leaves the pair with one leaf pair for each key that was found. */
static void match_leaves(Rubble *rubble, NearPair *pair) {
    const FoundLeaves *found = rubble->found.items;
    uint32_t old = pair->first;
    uint32_t last = 0;
    pair->first = 0;
    for (uint32_t i = 0; i <= rubble->found.count; i++) {
        bool is_end = i == rubble->found.count;
        for (; old && (is_end || rubble->leaf_pairs.items[old].key < found[i].key);
             old = rubble->leaf_pairs.items[old].next) {
            brz_drop_leaf_pair(rubble, pair, old);
        }
        if (is_end || (i > 0 && found[i].key == found[i - 1].key)) {
            continue;
        }
        bool is_kept = old && rubble->leaf_pairs.items[old].key == found[i].key;
        uint32_t index = is_kept ? old : brz_new_leaf_pair(rubble, pair);
        LeafPair *leaf = &rubble->leaf_pairs.items[index];
        old = is_kept ? leaf->next : old;
        leaf->next = 0;
        leaf->key = found[i].key;
        if (pair->has_mesh) {
            leaf->triangle = found[i].triangle;
        }
        memcpy(leaf->manifold.leaves, found[i].leaves, sizeof found[i].leaves);
        *(last ? &rubble->leaf_pairs.items[last].next : &pair->first) = index;
        last = index;
    }
}

/* A slow pair is searched all round, so that the list lasts. A fast one is searched along its way.
 */
static void search_leaves(Rubble *rubble, NearPair *pair, float ahead) {
    const Actor *actors[2] = {actor_in(rubble, pair, 0), actor_in(rubble, pair, 1)};
    const Movement *a = &rubble->movements.items[pair->actors[0]];
    const Movement *b = &rubble->movements.items[pair->actors[1]];
    float radius = lesser(actors[0]->state.radius, actors[1]->state.radius);
    float pace = pair->is_solved ? ahead : pair->moved;
    float wanted = greater(lesser(greater(0.1F * radius, MAX_REACH), 0.08F),
                           pair->is_solved ? lesser(SPARE_SUBSTEPS * pace, 0.5F * radius) : 0);
    LeafSearch search = {
        {actors[0]->native, actors[1]->native}, {0, 0, 0}, MAX_REACH, keep_leaves, rubble};
    pair->spare = 2 * pace < wanted ? wanted : 0;
    if (pair->spare == 0 && ahead > 0) {
        search.travel = f3_sub(a->travel, b->travel);
        search.distance += lesser(a->swing + b->swing, lesser(radius, MAX_SWING));
    }
    search.distance += pair->spare;
    rubble->found.count = 0;
    rubble->backend->find_leaves(rubble->engine, &search);
    if (rubble->found.count > 1) {
        qsort(rubble->found.items, rubble->found.count, sizeof(FoundLeaves), compare_found);
    }
    match_leaves(rubble, pair);
}

/* A host may give its body another shape and leave the pair as it is. */
static bool can_collide(ContactShapeKind first, ContactShapeKind second) {
    return (first <= CONTACT_BOX || first == CONTACT_COMPOUND) && second != CONTACT_OTHER;
}

static uint32_t shape_changes_of(const Rubble *rubble, const NearPair *pair) {
    return rubble->movements.items[pair->actors[0]].shape_changes +
           rubble->movements.items[pair->actors[1]].shape_changes;
}

bool brz_leaves_hold(const Rubble *rubble, NearPair *pair, float ahead) {
    bool is_due = pair->has_mesh && rubble->physics->step % MESH_INTERVAL == 0;
    pair->spare -= pair->spare == INFINITY ? 0 : pair->moved;
    return pair->shape_changes == shape_changes_of(rubble, pair) && pair->spare > ahead && !is_due;
}

void brz_list_leaves(Rubble *rubble, NearPair *pair, float ahead) {
    bool is_reshaped = pair->shape_changes != shape_changes_of(rubble, pair);
    ContactShapeKind first = actor_in(rubble, pair, 0)->state.shape.kind;
    ContactShapeKind second = actor_in(rubble, pair, 1)->state.shape.kind;
    bool is_simple = first < CONTACT_COMPOUND && second < CONTACT_COMPOUND;
    pair->shape_changes = shape_changes_of(rubble, pair);
    pair->has_mesh = second == CONTACT_MESH;
    pair->spare = 0;
    FOR_EACH_LEAF_PAIR(leaf, rubble, is_reshaped ? pair->first : 0) {
        leaf->clearance = 0;
        leaf->axis = f3(0, 0, 0);
        leaf->contact.is_near = false;
    }
    if (!can_collide(first, second)) {
        brz_drop_leaf_pairs(rubble, pair);
    } else if (is_simple) {
        brz_drop_leaf_pairs(rubble, pair);
        pair->first = brz_new_leaf_pair(rubble, pair);
        pair->spare = INFINITY;
    } else {
        search_leaves(rubble, pair, ahead);
    }
}
